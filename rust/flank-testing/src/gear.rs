//! Actors with gadgets.

use flank::gear::*;
use flank::kit::{Scenario, checked};
use flank::*;

pub fn operator(team: i32, gadgets: &[&str]) -> ActorDefinition {
    let mut soldier = ActorDefinition::soldier().with_gadgets(gadgets).unwrap();
    soldier.team = team;
    soldier
}

/// One who has settled, and faces -Z.
pub fn enlist(scene: &mut Scenario, team: i32, gadgets: &[&str], at: [f32; 3]) -> ActorId {
    let id = scene.spawn(operator(team, gadgets), at);
    scene.step(2);
    id
}

/// Presses for one tick, and says why that was refused.
pub fn press(scene: &mut Scenario, id: ActorId, act: Act) -> Option<&'static str> {
    let before = scene.refusals(id).len();
    scene.intent(id).act(act);
    scene.step(1);
    scene.refusals(id).get(before).map(|reason| reason.as_str())
}

/// Puts a preset on the floor for a team, facing -Z.
pub fn plant(scene: &mut Scenario, name: &str, team: i32, at: [f32; 3]) {
    scene.apply(Command::from(Directive::Place(
        checked(Gadget::preset(name).unwrap()),
        team,
        Pose::at(at),
    )));
}
