//! What bots do in a siege, on the showcase's map.

use flank::gear::{GearEvent, GearEventKind, Panel};

use super::*;

fn after_setup(seed: i64) -> Scenario {
    let mut scene = docks("siege_bomb", seed, |_| {});
    scene.direct(Directive::Begin).unwrap();
    scene.run(59.0);
    assert_eq!(scene.game().phase, Phase::Setup);
    scene
}

fn sites(scene: &Scenario) -> Vec<Vec3> {
    let bombs = scene
        .game()
        .goals
        .iter()
        .filter(|goal| goal.kind == GoalKind::Bomb);
    bombs.map(|goal| goal.position).collect()
}

#[test]
fn defenders_reinforce_walls_and_attackers_drive_drones_to_both_sites() {
    for seed in 1..=3 {
        let scene = after_setup(seed);
        let panels = scene
            .sim
            .fixtures()
            .filter(|(_, fixture)| fixture.get::<Panel>().is_some());
        let reinforced = panels.filter(|(key, _)| scene.sim.panel(key).unwrap().1.is_reinforced());
        assert!(reinforced.count() >= 2, "seed {seed}");
        let drones = || {
            scene
                .sim
                .devices()
                .filter(|device| device.gadget().drive_speed > 0.0)
        };
        for site in sites(&scene) {
            let is_near = |drone| scene.sim.device_pose(drone, 0.0).position.distance(site) < 5.0;
            assert!(drones().any(is_near), "seed {seed}");
        }
    }
}

#[test]
fn attackers_split_between_the_sites_and_breach() {
    let mut breaches = 0;
    for seed in 1..=4 {
        let mut scene = after_setup(seed);
        let (attackers, sites) = (scene.game().attackers, sites(&scene));
        // The defenders are out of the way, and nobody finishes a plant in the time.
        for player in scene
            .game()
            .players
            .clone()
            .iter()
            .filter(|player| player.team != Some(attackers))
        {
            let hideout = Vec3::new(400.0 + player.id as f32 * 10.0, 0.0, 400.0);
            scene.wall(
                hideout - Vec3::new(2.0, 1.0, 2.0),
                hideout + Vec3::new(2.0, 0.0, 2.0),
                "concrete",
            );
            scene.put(player.id, hideout);
        }
        let mut nearest = [f32::MAX; 2];
        for _ in 0..160 {
            scene.run(0.25);
            for (.., actor) in scene
                .sim
                .actors()
                .filter(|(.., actor)| actor.definition().team == attackers)
            {
                nearest =
                    [0, 1].map(|site| nearest[site].min(actor.position().distance(sites[site])));
            }
        }
        assert!(
            nearest.iter().all(|distance| *distance < 12.0),
            "seed {seed}: {nearest:?}"
        );
        let gear = scene.events.iter().filter_map(Event::get::<GearEvent>);
        breaches += gear
            .filter(|event| event.kind == GearEventKind::Breached)
            .count();
    }
    assert!(breaches >= 2, "{breaches}");
}
