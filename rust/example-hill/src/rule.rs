//! The rule. It knows no engine.

use std::collections::BTreeMap;

use flank::{Command, Context, Cue, Invalid, Stage, System, Value, Vec3};
use serde::{Deserialize, Serialize};

/// A team gets a point for each whole second in which it alone has someone alive on the hill.
#[derive(Clone, Default, Serialize, Deserialize)]
pub struct Hill {
    centre: Vec3,
    radius: f32,
    /// The team that holds it, and for how many ticks since its last point.
    holder: Option<(i32, u32)>,
    scores: BTreeMap<i32, u32>,
}

/// What a game can ask of the hill.
#[derive(Serialize, Deserialize)]
pub enum HillCommand {
    /// Moves it to a centre, with a radius.
    Place(Vec3, f32),
}

impl Hill {
    /// A team's points.
    pub fn score(&self, team: i32) -> u32 {
        self.scores.get(&team).copied().unwrap_or(0)
    }
}

impl System for Hill {
    const NAME: &'static str = "hill";
    const STAGE: Stage = Stage::AfterMovement;
    type Command = HillCommand;

    fn step(&mut self, context: &mut Context) {
        let mut teams = context
            .actors()
            .filter(|(.., actor)| {
                actor.is_alive() && actor.position().distance(self.centre) < self.radius
            })
            .map(|(.., actor)| actor.definition().team);
        let alone = teams
            .next()
            .filter(|first| teams.all(|team| team == *first));
        drop(teams);
        let held = self
            .holder
            .filter(|(team, _)| Some(*team) == alone)
            .map_or(0, |(_, ticks)| ticks);
        let second = context.settings().tick_rate.per_second();
        self.holder = alone.map(|team| (team, held.saturating_add(1) % second));

        if let Some((team, 0)) = self.holder {
            self.scores.insert(team, self.score(team).saturating_add(1));
            let mut cue = Cue::new("hill.scored", self.centre);
            cue.value = Some(Value::Int(team.into()));
            // Only a hill outside the world could be refused, and nobody stands on that.
            let _ = context.apply(Command::Cue(cue));
        }
    }

    fn apply(&mut self, HillCommand::Place(centre, radius): HillCommand) -> Result<(), Invalid> {
        if radius < 0.0 {
            return Err(Invalid::new("radius", radius, "at least 0"));
        }
        (self.centre, self.radius) = (centre, radius);
        Ok(())
    }
}

#[cfg(test)]
mod tests {
    use flank::kit::Scenario;

    use super::*;

    fn on_a_hill() -> Scenario {
        let mut scene = Scenario::new();
        scene.sim.add_system(Hill::default()).unwrap();
        scene.apply(Command::for_system::<Hill>(&HillCommand::Place(
            Vec3::ZERO,
            3.0,
        )));
        scene.shooter([1.0, 0.0, 0.0]);
        scene
    }

    #[test]
    fn a_team_scores_only_while_it_is_alone() {
        let mut scene = on_a_hill();
        scene.run(2.5);
        scene.target([-1.0, 0.0, 0.0]);
        scene.run(5.0);
        let hill = scene.sim.system::<Hill>().unwrap();
        assert_eq!((hill.score(0), hill.score(1)), (2, 0));
    }

    #[test]
    fn a_save_from_the_middle_of_a_second_repeats() {
        let mut scene = on_a_hill();
        scene.run(1.5);
        let saved = scene.sim.save();
        scene.run(0.5);
        let mut again = on_a_hill();
        again.sim.load(&saved).unwrap();
        again.run(0.5);
        assert_eq!(again.sim.system::<Hill>().unwrap().score(0), 2);
        assert_eq!(again.sim.state_hash(), scene.sim.state_hash());
    }
}
