//! Telemetry's lines and batches.

use std::collections::BTreeSet;
use std::time::Duration;

use flank::telemetry::*;
use serde_json::Value;

use super::*;

fn lines(batches: &[Vec<u8>]) -> Vec<Value> {
    String::from_utf8(batches.concat())
        .unwrap()
        .lines()
        .map(|line| serde_json::from_str(line).unwrap())
        .collect()
}

#[test]
fn a_match_gives_each_kind_of_line_and_no_players_name() {
    let (mut scene, mut log) = (
        docks("kill_confirmed", 7, |rules| {
            (rules.score_limit, rules.warm_up_seconds) = (3, 0.0)
        }),
        Telemetry::new("run", Duration::ZERO),
    );
    scene
        .direct(Directive::Join(1, "Secret".into(), None, Seat::Any))
        .unwrap();
    while scene.game().phase != Phase::Over {
        scene.step(1);
        std::mem::take(&mut scene.events)
            .iter()
            .for_each(|event| log.note(&scene.sim, event));
        log.note_moves(&scene.sim);
    }
    log.note_own(&scene.sim, &"emote".into(), "{\n\"text\": \"a\\nb\"}")
        .unwrap();
    let lines = lines(&log.take_all());
    let kinds: BTreeSet<_> = lines
        .iter()
        .map(|line| line["event"].as_str().unwrap())
        .collect();
    assert_eq!(
        Vec::from_iter(kinds),
        [
            "death",
            "emote",
            "fire",
            "match_end",
            "match_start",
            "move",
            "objective"
        ]
    );
    assert_eq!(
        (
            &lines[0]["data"]["ruleset"],
            &lines[lines.len() - 1]["data"]["text"]
        ),
        (&"kill_confirmed".into(), &"a\nb".into())
    );
    assert!(
        lines
            .iter()
            .all(|line| !line.to_string().contains("Secret"))
    );
}

#[test]
fn a_batch_goes_when_it_has_256_kib_and_the_rest_after_30_seconds() {
    let (sim, mut log, data) = (
        Sim::default(),
        Telemetry::new("run", Duration::ZERO),
        format!("{:?}", "x".repeat(1000)),
    );
    (0..300).for_each(|_| log.note_own(&sim, &"filler".into(), &data).unwrap());
    let [full, early, rest] = [1, 29, 30].map(|seconds| log.take_due(Duration::from_secs(seconds)));
    assert!(
        full.len() == 1 && (255 << 10..=256 << 10).contains(&full[0].len()) && early.is_empty()
    );
    assert_eq!(lines(&[full, rest].concat()).len(), 300);
    assert!(
        log.note_own(&sim, &"filler".into(), &data.repeat(20))
            .unwrap_err()
            .to_string()
            .contains("16384")
    );
}
