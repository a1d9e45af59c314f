//! What the topics share.

use flank::kit::{Scenario, checked};
use flank::*;

/// The tick rates at which every timer must agree.
pub const RATES: [u32; 3] = [30, 60, 128];

/// Asserts that a number or a vector is within a distance of another.
#[macro_export]
macro_rules! assert_near {
    ($found:expr, $expected:expr, $within:expr $(, $($context:tt)+)?) => {{
        let found = $found;
        let expected = $expected;
        let within = $within;
        assert!(
            $crate::support::Distance::distance_to(found, expected.into()) <= within,
            "{} is {found:?}, not within {within} of {expected:?} {}",
            stringify!($found),
            String::new() $(+ &format!($($context)+))?,
        );
    }};
}

pub trait Distance {
    fn distance_to(self, other: Self) -> f32;
}

impl Distance for f32 {
    fn distance_to(self, other: Self) -> f32 {
        (self - other).abs()
    }
}

impl Distance for Vec2 {
    fn distance_to(self, other: Self) -> f32 {
        self.distance(other)
    }
}

impl Distance for Vec3 {
    fn distance_to(self, other: Self) -> f32 {
        self.distance(other)
    }
}

pub fn dt(scene: &Scenario) -> f32 {
    scene.sim.settings().tick_rate.dt()
}

/// Steps until something holds, and returns the seconds that it took.
#[track_caller]
pub fn time_until(scene: &mut Scenario, done: impl Fn(&Scenario) -> bool) -> f32 {
    for tick in 0..10_000 {
        if done(scene) {
            return tick as f32 * dt(scene);
        }
        scene.step(1);
    }
    panic!("it never happened");
}

/// A scene with no floor.
pub fn void(rate: u32) -> Scenario {
    let mut scene = Scenario::from(Sim::default());
    configure(&mut scene, |settings| {
        settings.tick_rate = TickRate::new(rate).unwrap()
    });
    scene
}

pub fn configure(scene: &mut Scenario, change: impl FnOnce(&mut Settings)) {
    let mut settings = scene.sim.settings().clone();
    change(&mut settings);
    scene.apply(Command::Configure(checked(settings)));
}

/// A soldier who has come to rest on the floor.
pub fn settled(scene: &mut Scenario, at: impl Into<Vec3>) -> ActorId {
    let id = scene.shooter(at);
    time_until(scene, |scene| scene[id].is_on_floor());
    scene.events.clear();
    id
}

pub fn face(scene: &mut Scenario, id: ActorId, yaw: f32) {
    scene.intent(id).set_look([yaw, 0.0]).unwrap();
}

/// Holds forward, looking `yaw` degrees to the left of -Z.
pub fn head(scene: &mut Scenario, id: ActorId, yaw: f32) {
    face(scene, id, yaw);
    scene.steer(id, [0.0, -1.0]);
}

pub fn take_stance(scene: &mut Scenario, id: ActorId, stance: Stance) {
    scene.intent(id).request_stance(stance);
    scene.run(0.5);
}

pub fn tune_motor(scene: &mut Scenario, id: ActorId, change: impl FnOnce(&mut MotorDefinition)) {
    scene.retune(id, |actor| change(actor.motor.as_mut().unwrap()));
}

pub fn tune_weapon(scene: &mut Scenario, id: ActorId, change: impl FnOnce(&mut WeaponDefinition)) {
    scene.retune(id, |actor| {
        let mut weapon = WeaponDefinition::clone(&actor.weapons[0].1);
        change(&mut weapon);
        actor.weapons[0].1 = checked(weapon);
    });
}

/// Presses the trigger for one tick.
pub fn tap(scene: &mut Scenario, id: ActorId) {
    scene.intent(id).pull_trigger();
    scene.intent(id).release_trigger();
    scene.step(1);
}

pub fn count(scene: &Scenario, matches: impl Fn(&Event) -> bool) -> usize {
    scene.events.iter().filter(|event| matches(event)).count()
}

/// Asserts that a press is refused, and that the tick ends as it would have without it.
#[track_caller]
pub fn assert_refused(
    scene: &Scenario,
    id: ActorId,
    reason: &str,
    press: impl FnOnce(&mut Intent),
) {
    let mut pressed = scene.clone();
    let mut idle = scene.clone();
    pressed.events.clear();
    press(pressed.intent(id));
    pressed.step(1);
    let reasons: Vec<_> = pressed.refusals(id).iter().map(|r| r.as_str()).collect();
    assert_eq!(reasons, [reason]);
    // A held request remembers that it was reported until it is let go.
    idle.step(1);
    *pressed.intent(id) = *idle.intent(id);
    pressed.step(1);
    idle.step(1);
    assert_eq!(pressed.sim.state_hash(), idle.sim.state_hash(), "{reason}");
}

pub fn flat(vector: Vec3) -> f32 {
    vector.with_y(0.0).length()
}

/// The ways in which a designer can make the same boxes.
#[derive(Clone, Copy, Debug)]
pub enum Build {
    Boxes,
    Hulls,
    Mesh,
}

pub const BUILDS: [Build; 3] = [Build::Boxes, Build::Hulls, Build::Mesh];

impl Build {
    /// Adds boxes, each between two opposite corners in the space of `pose`.
    pub fn add(self, scene: &mut Scenario, pose: Pose, blocks: &[[[f32; 3]; 2]]) {
        let triangles = |block: &[[f32; 3]; 2]| box_mesh(block[0].into(), block[1].into());
        if let Self::Mesh = self {
            let mesh = Shape::Mesh(blocks.iter().flat_map(triangles).collect());
            scene.body(BodyDefinition::new(mesh, pose));
            return;
        }
        for block in blocks {
            let mut body = match self {
                Self::Boxes => BodyDefinition::block(block[0], block[1]),
                _ => BodyDefinition::new(Shape::Convex(triangles(block).concat()), Pose::default()),
            };
            body.pose = pose.then(&body.pose);
            scene.body(body);
        }
    }
}

pub fn box_mesh(from: Vec3, to: Vec3) -> Vec<[Vec3; 3]> {
    let centre = (from + to) * 0.5;
    let half = (to - from).abs() * 0.5;
    let face = |face: usize| {
        let arm = |step: usize| Vec3::AXES[(face + step) % 3] * half;
        let sign = if face < 3 { 1.0 } else { -1.0 };
        let middle = centre + arm(0) * sign;
        let u = arm(1) * sign;
        let v = arm(2);
        [
            [middle - u - v, middle + u - v, middle + u + v],
            [middle - u - v, middle + u + v, middle - u + v],
        ]
    };
    (0..6).flat_map(face).collect()
}

/// Adds a mover that carries a box, given in the mover's space.
pub fn mover(scene: &mut Scenario, key: &str, definition: MoverDefinition, block: [[f32; 3]; 2]) {
    scene.apply(Command::SetMover(key.into(), Some(checked(definition))));
    let mut body = BodyDefinition::block(block[0], block[1]);
    body.mount = Some(Mount {
        mover: key.into(),
        offset: body.pose,
    });
    scene.body(body);
}

/// Fails with the first few of many cases, which shows a pattern that one case would not.
#[track_caller]
pub fn assert_none(failures: &[String]) {
    let shown = failures.iter().step_by(failures.len() / 12 + 1);
    let shown: Vec<_> = shown.map(String::as_str).collect();
    assert!(
        failures.is_empty(),
        "{} cases failed:\n{}",
        failures.len(),
        shown.join("\n")
    );
}

pub fn effect(
    name: &str,
    kind: EffectKind,
    attribute: &str,
    operation: Operation,
    value: f32,
) -> EffectDefinition {
    let mut effect = EffectDefinition::new(name, kind);
    effect
        .modifiers
        .push(Modifier::new(attribute, operation, value));
    effect
}

/// A soldier at the origin whose rifle has neither recoil nor spread, with changes.
pub fn marksman(rate: u32, change: impl FnOnce(&mut WeaponDefinition)) -> (Scenario, ActorId) {
    let mut scene = Scenario::at_rate(rate);
    let id = settled(&mut scene, [0.0; 3]);
    tune_weapon(&mut scene, id, |weapon| {
        weapon.recoil = RecoilCurve::default();
        (
            weapon.spread.min_spread_degrees,
            weapon.spread.max_spread_degrees,
        ) = (0.0, 0.0);
        change(weapon);
    });
    (scene, id)
}

/// The same cases on every run. `PROPTEST_CASES` asks for more.
pub fn seeded(cases: u32) -> proptest::test_runner::Config {
    let asked = std::env::var("PROPTEST_CASES").ok();
    proptest::test_runner::Config {
        cases: asked.map_or(cases, |cases| cases.parse().unwrap()),
        rng_seed: proptest::test_runner::RngSeed::Fixed(1),
        failure_persistence: None,
        ..Default::default()
    }
}
