//! Matches.

use flank::kit::{Scenario, checked};
use flank::modes::*;
use flank::*;

/// The showcase's map, with one of its rulesets started and nobody in it.
pub fn docks(name: &str, seed: i64, change: impl FnOnce(&mut Ruleset)) -> Scenario {
    let mut scene = Scenario::from(Sim::from_level(DOCKS).unwrap());
    let playlist = Playlist::read(DOCKS).unwrap();
    let mut rules = Ruleset::clone(
        playlist
            .rulesets
            .iter()
            .find(|rules| rules.name.as_str() == name)
            .unwrap(),
    );
    change(&mut rules);
    crate::support::configure(&mut scene, |settings| settings.seed = seed);
    scene.apply(Directive::Start(checked(rules), playlist.fighter).into());
    scene
}

/// A deathmatch of bots that does not end.
pub fn start_bots(scene: &mut Scenario, team_size: u32) {
    let rules = rules("team_deathmatch", |rules| {
        (rules.fills_with_bots, rules.team_size) = (true, team_size);
        (rules.score_limit, rules.round_seconds) = (0, 0.0);
    });
    scene.apply(Directive::Start(rules, fighter()).into());
    scene.apply(Directive::Begin.into());
}

pub const DOCKS: &[u8] = include_bytes!("../../../scenes/arena/maps/docks.level");

/// A preset with no bots, no warm-up and no setup, unless `change` says otherwise.
pub fn rules(name: &str, change: impl FnOnce(&mut Ruleset)) -> Checked<Ruleset> {
    let mut rules = Ruleset::preset(name).unwrap();
    (
        rules.fills_with_bots,
        rules.warm_up_seconds,
        rules.setup_seconds,
    ) = (false, 0.0, 0.0);
    change(&mut rules);
    checked(rules)
}

pub fn fighter() -> Checked<ActorDefinition> {
    checked(ActorDefinition::soldier().with_gadgets(&[]).unwrap())
}
