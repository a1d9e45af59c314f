//! The benchmark of the Showdown's preview.

use flank::Fixture;
use flank::kit::checked;
use flank::stealth::{Guard, Route, Waypoint};
use flank::tactics::{Order, OrderKind};

use super::*;

/// Guards patrol a circle among the boxes. Two specialists shoot, one throws a coin and one runs.
pub fn preview(load: &Workload, count: u32) -> Result<Value, Box<dyn Error>> {
    let mut scene = load.level();
    let place = |scene: &mut Scenario, turn: f32, radius: f32| {
        let wanted = |out: u8| {
            Quat::from_rotation_y(turn * std::f32::consts::TAU)
                * Vec3::X
                * (radius + f32::from(out))
        };
        (0..9)
            .find_map(|out| scene.sim.nearest_floor(wanted(out)))
            .ok_or("there is no floor")
    };
    let mut route = Route::default();
    for stop in 0..12_u8 {
        let position = place(&mut scene, f32::from(stop) / 12.0, 22.0)?;
        route
            .waypoints
            .push(tuned(|stop: &mut Waypoint| stop.position = position));
    }
    scene.apply(Command::SetFixture(
        "beat".into(),
        Some(Fixture::new(route)),
    ));
    let mut sentry = ActorDefinition::sentry();
    sentry.tuning_mut::<Guard>().route = Some("beat".into());
    let mut guards = Vec::new();
    for number in 0..count {
        let at = place(&mut scene, number as f32 / count as f32, 22.0)?;
        guards.push(scene.spawn(sentry.clone(), at));
    }
    scene.run(5.0);
    let mut spy = ActorDefinition::spy();
    spy.weapons[0].1 = checked(tuned(|rifle: &mut WeaponDefinition| {
        rifle.primary.noise_radius = 4.0
    }));
    for (number, kind) in (0_u8..).zip([
        OrderKind::Attack,
        OrderKind::Attack,
        OrderKind::Distraction,
        OrderKind::Move,
    ]) {
        let at = place(&mut scene, f32::from(number) / 4.0, 6.0)?;
        let id = scene.spawn(spy.clone(), at);
        let order = Order::new(scene.key(id), kind);
        let choices: Vec<_> = match kind {
            OrderKind::Attack => guards
                .iter()
                .map(|guard| order.clone().on(scene.key(*guard)))
                .cycle()
                .skip(usize::from(number) * guards.len() / 4)
                .take(guards.len())
                .collect(),
            OrderKind::Move => vec![order.at(place(&mut scene, 0.6, 12.0)?)],
            _ => (2..14_u8)
                .rev()
                .map(|far| {
                    order
                        .clone()
                        .verb("coin")
                        .at(at + at.normalize() * f32::from(far))
                })
                .collect(),
        };
        choices
            .into_iter()
            .find_map(|order| scene.sim.plan_order(order).ok())
            .ok_or("an order was refused")?;
    }
    let (mut times, mut outcome) = (Vec::new(), Default::default());
    for _ in 0..WARM_UP + TICKS {
        timed(&mut times, || {
            let mut preview = scene.sim.preview();
            preview.play(60);
            outcome = preview.outcome().clone();
        });
    }
    Ok(json!({
        "preview_ms": summary(&times, 1e3),
        "ordered": outcome.resolution.ordered.len(),
        "falls": outcome.falls.len(),
        "notices": outcome.notices.len(),
        "trails": outcome.trails.len(),
    }))
}
