//! A game's own systems.

use flank::kit::Scenario;
use flank::*;
use serde::{Deserialize, Serialize};

/// Counts the hits that it sees at its stage. `STAGE` 0 is the start of a tick.
#[derive(Clone, Default, Serialize, Deserialize)]
struct Tally<const STAGE: u8>(u32);

impl<const STAGE: u8> System for Tally<STAGE> {
    const NAME: &'static str = if STAGE == 0 { "early" } else { "tally" };
    const STAGE: Stage = if STAGE == 0 {
        Stage::Start
    } else {
        Stage::AfterShots
    };
    type Command = u32;

    fn step(&mut self, context: &mut Context) {
        self.0 += context
            .events()
            .iter()
            .filter(|event| matches!(event, Event::Hit(_)))
            .count() as u32;
    }

    fn apply(&mut self, count: u32) -> Result<(), Invalid> {
        self.0 = count;
        Ok(())
    }

    fn validate(&self) -> Result<(), Invalid> {
        if self.0 < 1000 {
            Ok(())
        } else {
            Err(Invalid::new("count", self.0, "less than 1000"))
        }
    }
}

/// The next version of the tally.
#[derive(Clone, Default, Serialize, Deserialize)]
struct Score {
    points: f32,
}

impl System for Score {
    const NAME: &'static str = "tally";
    const STAGE: Stage = Stage::Start;
    const VERSION: u32 = 2;
    type Command = ();

    fn step(&mut self, context: &mut Context) {
        self.points += context.random(0).unit();
    }

    fn apply(&mut self, (): ()) -> Result<(), Invalid> {
        Ok(())
    }

    fn migrate(stored: Stored) -> Result<Self, FileError> {
        Ok(Self {
            points: stored.read::<u32>()? as f32 * 10.0,
        })
    }
}

fn with(system: impl System) -> Sim {
    let mut sim = Sim::default();
    sim.add_system(system).unwrap();
    sim
}

#[test]
fn a_system_sees_the_events_before_and_after_its_stage() {
    let mut scene = Scenario::new();
    scene.sim.add_system(Tally::<1>(0)).unwrap();
    scene.sim.add_system(Tally::<0>(0)).unwrap();
    let shooter = scene.shooter([0.0; 3]);
    scene.aim_at(shooter, [0.0, 0.0, -2.0]);
    scene.intent(shooter).pull_trigger();
    scene.run(1.0);
    assert_eq!(
        (
            scene.sim.system::<Tally<0>>().unwrap().0,
            scene.sim.system::<Tally<1>>().unwrap().0
        ),
        (11, 11)
    );
    assert_eq!(
        scene.sim.add_system(Score::default()),
        Err(CommandError::SystemExists("tally"))
    );
}

#[test]
fn its_state_is_hashed_cloned_and_saved() {
    let mut sim = with(Tally::<1>(4));
    let (copy, saved) = (sim.clone(), sim.save());
    sim.apply(Command::for_system::<Tally<1>>(&9)).unwrap();
    assert_ne!(sim.state_hash(), copy.state_hash());
    sim.load(&saved).unwrap();
    assert_eq!(sim.state_hash(), copy.state_hash());
}

#[test]
fn an_older_state_is_migrated_and_a_missing_one_starts_afresh() {
    let mut sim = with(Score { points: 1.0 });
    sim.load(&with(Tally::<1>(4)).save()).unwrap();
    assert_eq!(sim.system::<Score>().unwrap().points, 40.0);
    sim.load(&Sim::default().save()).unwrap();
    assert_eq!(sim.system::<Score>().unwrap().points, 1.0);
}

#[test]
fn a_state_that_is_unknown_newer_or_wrong_is_refused_and_changes_nothing() {
    let mut sim = with(Tally::<1>(4));
    let before = sim.state_hash();
    for (other, complaint) in [
        (with(Tally::<0>(0)), "\"early\""),
        (with(Score::default()), "version 2"),
        (with(Tally::<1>(5000)), "tally.count is 5000"),
    ] {
        let error = sim.load(&other.save()).unwrap_err();
        assert!(error.to_string().contains(complaint), "{error}");
        assert_eq!(sim.state_hash(), before);
    }
}

/// Lists who has died, as the manual's counter counts them.
#[derive(Clone, Default, Serialize, Deserialize)]
struct Deaths(Vec<Key>);

impl System for Deaths {
    const NAME: &'static str = "deaths";
    const STAGE: Stage = Stage::AfterShots;
    type Command = ();

    fn step(&mut self, context: &mut Context) {
        for event in context.events() {
            if let Event::Died(id, _) = event {
                self.0.extend(context.actor_key(*id).cloned());
            }
        }
    }

    fn apply(&mut self, (): ()) -> Result<(), Invalid> {
        Ok(())
    }
}

#[test]
fn a_system_sees_each_death_once_whatever_caused_it_and_wherever_a_save_falls() {
    let mut scene = Scenario::new();
    scene.sim.add_system(Deaths::default()).unwrap();
    let scripted = scene.target([50.0, 0.0, 0.0]);
    let knifed = scene.target([-50.0, 0.0, -1.0]);
    let spy = scene.spawn(ActorDefinition::spy(), [-50.0, 0.0, 0.0]);
    let clumsy = flank_testing::gear::enlist(&mut scene, 0, &["frag"], [0.0; 3]);
    let keys = [scripted, knifed, clumsy].map(|id| scene.key(id));
    scene.change(scripted, Change::Damage(Damage::new(1000.0)));
    scene.sim.drain_events().for_each(drop);
    scene.intent(spy).act(Act::Takedown(2));
    scene.intent(clumsy).act(Act::Cook(0));
    let mut resumed = scene.sim.clone();
    for _ in 0..300 {
        // A new simulation has other ids for the same actors.
        let mut fresh = Scenario::new();
        fresh.target([0.0; 3]);
        fresh.sim.add_system(Deaths::default()).unwrap();
        fresh.sim.load(&resumed.save()).unwrap();
        resumed = fresh.sim;
        resumed.step().for_each(drop);
        scene.step(1);
    }
    for sim in [&scene.sim, &resumed] {
        assert_eq!(sim.system::<Deaths>().unwrap().0, keys);
    }
}
