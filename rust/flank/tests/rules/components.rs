//! What a game's own component gets from the kernel. The example crate has its saves, replays and signals.

use flank::kit::{Match, Scenario, checked};
use flank::net::Conditions;
use flank::plugin::{Component, Movement, MovementMode, Status, Turn, TurnWorld};
use flank::{ActorDefinition, ActorId, Change, Damage, Invalid, Name, Validate, Value, Vec2, Vec3};
use serde::{Deserialize, Serialize};

const GO: Name = Name::fixed("stunt.go");

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
enum Trick {
    #[default]
    Slide,
    Fly,
    Sit,
    Vanish,
}

impl Validate for Trick {
    fn validate(&self) -> Result<(), Invalid> {
        Ok(())
    }
}

/// Does its trick while its control is held.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
struct Stunt(bool);

impl Component for Stunt {
    const NAME: &'static str = "stunt";
    type Tuning = Trick;
    type Visible = bool;

    fn inputs() -> Vec<(Name, Value)> {
        vec![(GO, Value::Bool(false))]
    }

    fn step(&mut self, _: &Trick, turn: &mut Turn, _: TurnWorld) {
        self.0 = turn.actor.intent_field(GO) == Some(Value::Bool(true));
    }

    fn movement(&mut self, trick: &Trick, _: &mut Turn, _: TurnWorld) -> Movement {
        match (self.0, trick) {
            (true, Trick::Slide) => Movement::taken_over(MovementMode::Slide(Vec2::X * 6.0)),
            (true, Trick::Fly) => Movement::taken_over(MovementMode::Fly(Vec3::Y * 2.0)),
            (true, Trick::Sit) => Movement::taken_over(MovementMode::Carry(SEAT)),
            _ => Movement::FREE,
        }
    }

    fn status(&self, trick: &Trick) -> Status {
        match (self.0, trick) {
            (true, Trick::Vanish) => Status::HIDDEN,
            _ => Status::empty(),
        }
    }

    fn visible(&self) -> bool {
        self.0
    }

    fn mimic(&mut self, is_on: bool) {
        self.0 = is_on;
    }
}

flank::register!(component Stunt);

const SEAT: Vec3 = Vec3::new(5.0, 1.5, 0.0);

fn performer(trick: Trick) -> ActorDefinition {
    ActorDefinition::soldier().with::<Stunt>(trick)
}

fn hold(scene: &mut Scenario, id: ActorId, is_held: bool) {
    let held = Value::Bool(is_held);
    scene.sim.set_intent_field(id, GO, held).unwrap();
}

/// The controls ask for a walk to the north all the while.
fn performing(trick: Trick, at: [f32; 3]) -> (Scenario, ActorId) {
    let mut scene = Scenario::new();
    let id = scene.spawn(performer(trick), at);
    scene.steer(id, [0.0, -1.0]);
    hold(&mut scene, id, true);
    (scene, id)
}

#[test]
fn a_slide_ignores_the_controls_and_falls_and_stops_at_a_wall() {
    let (mut scene, id) = performing(Trick::Slide, [0.0, 1.0, 0.0]);
    scene.wall([9.0, 0.0, -5.0], [10.0, 3.0, 5.0], "concrete");
    scene.run(1.0);
    let position = scene[id].position();
    assert!(position.distance(Vec3::X * 6.0) < 0.05, "{position}");
    scene.run(1.0);
    assert!((8.5..9.0).contains(&scene[id].position().x));
}

#[test]
fn a_flight_has_no_gravity_until_it_ends_and_stops_at_a_ceiling() {
    let (mut scene, id) = performing(Trick::Fly, [0.0; 3]);
    scene.wall([-5.0, 5.0, -5.0], [5.0, 6.0, 5.0], "concrete");
    scene.run(1.0);
    let position = scene[id].position();
    assert!(position.distance(Vec3::Y * 2.0) < 0.05, "{position}");
    scene.run(2.0);
    assert!((3.0..3.4).contains(&scene[id].position().y));

    hold(&mut scene, id, false);
    scene.run(1.5);
    assert!(scene[id].is_on_floor() && scene[id].position().y < 0.05);
}

#[test]
fn a_seat_takes_an_actor_through_a_wall() {
    let (mut scene, id) = performing(Trick::Sit, [0.0; 3]);
    scene.wall([2.0, 0.0, -5.0], [3.0, 5.0, 5.0], "concrete");
    scene.run(0.5);
    assert_eq!(scene[id].position(), SEAT);
}

#[test]
fn bullets_miss_an_actor_whom_a_component_hides() {
    let (mut scene, id) = performing(Trick::Vanish, [0.0, 0.0, -5.0]);
    scene.steer(id, [0.0, 0.0]);
    scene.retune(id, |actor| actor.team = 1);
    scene.step(1);
    let shooter = scene.shooter([0.0; 3]);
    scene.aim_at(shooter, [0.0, 1.0, -5.0]);
    scene.intent(shooter).pull_trigger();
    scene.run(0.3);
    assert_eq!(scene[id].health(), 100.0);

    hold(&mut scene, id, false);
    scene.run(0.3);
    assert!(scene[id].health() < 100.0);
}

#[test]
fn every_movement_mode_is_predicted_with_no_correction() {
    for trick in [Trick::Slide, Trick::Fly, Trick::Sit] {
        let mut game = Match::new(Scenario::new());
        let id = game.join(Conditions::AVERAGE, performer(trick.clone()), [0.0; 3]);
        game.run(2.0);
        let corrections = |game: &Match| {
            let player = &game.players[0];
            player.client.stats(&player.scene.sim).corrections
        };
        let (own, before) = (game.players[0].id(), corrections(&game));
        let mut furthest = 0.0f32;
        for round in 0..12 {
            hold(&mut game.players[0].scene, own, round % 2 == 0);
            game.run(0.6);
            furthest = furthest.max(game.scene[id].position().length());
        }
        assert!(furthest > 0.5, "{trick:?} did not move the server's actor");
        assert_eq!(corrections(&game), before, "{trick:?}");
    }
}

#[test]
fn a_save_in_the_middle_of_each_movement_mode_plays_on_alike() {
    for trick in [Trick::Slide, Trick::Fly, Trick::Sit] {
        let (mut scene, _) = performing(trick, [0.0; 3]);
        scene.run(0.5);
        let mut loaded = Scenario::new();
        loaded.sim.load(&scene.sim.save()).unwrap();
        scene.run(0.5);
        loaded.run(0.5);
        assert_eq!(loaded.sim.state_hash(), scene.sim.state_hash());
    }
}

#[test]
fn a_component_and_its_control_go_with_its_tuning() {
    let (mut scene, id) = performing(Trick::Vanish, [0.0; 3]);
    scene.step(1);
    scene.change(id, Change::Retune(checked(ActorDefinition::soldier())));
    assert!(scene[id].component::<Stunt>().is_none());
    assert_eq!(scene[id].intent_field(GO), None);
    scene.change(id, Change::Damage(Damage::new(10.0)));
    assert_eq!(scene[id].health(), 90.0);
}

/// Reads the same control as a stunt.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
struct Fanfare;

impl Component for Fanfare {
    const NAME: &'static str = "fanfare";
    type Tuning = ();
    type Visible = ();

    fn inputs() -> Vec<(Name, Value)> {
        Stunt::inputs()
    }

    fn visible(&self) {}

    fn mimic(&mut self, (): ()) {}
}

flank::register!(component Fanfare);

#[test]
fn a_control_stays_while_another_component_has_it() {
    let mut definition = performer(Trick::Fly).with::<Fanfare>(());
    definition.set::<Stunt>(None);
    assert_eq!(definition.intent_fields, Stunt::inputs());
    definition.set::<Fanfare>(None);
    assert_eq!(definition.intent_fields, []);
}
