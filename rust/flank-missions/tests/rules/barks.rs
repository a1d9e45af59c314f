//! Which bark is heard.

use super::*;

#[test]
fn a_bark_waits_for_its_cooldown_and_gives_way_by_priority() {
    let bark = |cue: &str, priority, lines: &[&str]| {
        tuned(|it: &mut Bark| {
            (it.cue, it.priority, it.lines) = (
                cue.into(),
                priority,
                lines.iter().map(|it| it.to_string()).collect(),
            )
        })
    };
    let barks = [
        bark("reloading", 1, &["Reloading", "Changing"]),
        bark("grenade", 5, &["Grenade"]),
        bark("mute", 9, &[]),
    ];
    let mut chooser = BarkChooser::default();
    let mut say = |cue: &str, now| {
        chooser
            .choose(barks.iter().enumerate(), &cue.into(), now)
            .map(|it| barks[it.bark].lines[it.line].as_str())
    };
    assert_eq!(say("mute", 0.0), None);
    assert_eq!(say("reloading", 0.0), Some("Reloading"));
    assert_eq!(say("grenade", 0.5), Some("Grenade"));
    assert_eq!(say("reloading", 7.9), None);
    assert_eq!(say("grenade", 8.5), Some("Grenade"));
    assert_eq!(say("reloading", 9.0), None);
    assert_eq!(say("reloading", 11.0), Some("Changing"));
    chooser.hush_until(30.0);
    assert_eq!(
        chooser.choose(barks.iter().enumerate(), &"grenade".into(), 29.0),
        None
    );
}
