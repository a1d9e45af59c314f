//! Saves in the middle of it all.

use proptest::prelude::*;

use super::*;
use flank_testing::samples::GoldenRun;
use flank_testing::skirmish::{fidget, random_bits};

fn yard() -> Scenario {
    let mut scene = Scenario::new();
    panel(&mut scene, "drywall");
    for (x, kind) in [
        (-1.0, PickupKind::Weapon),
        (1.0, PickupKind::Attachment),
        (0.0, PickupKind::Charges),
    ] {
        let pickup = tuned(|pickup: &mut Pickup| {
            (
                pickup.position,
                pickup.kind,
                pickup.weapon,
                pickup.respawn_seconds,
            ) = (
                Vec3::new(x, 0.3, 2.0),
                kind,
                WeaponDefinition::preset("launcher").unwrap(),
                2.0,
            )
        });
        place(&mut scene, &format!("pickup{x}"), Fixture::new(pickup));
    }
    [(-5.0, 0.0), (5.0, 0.0), (0.0, -5.0), (0.0, 5.0)]
        .into_iter()
        .for_each(|(x, z): (f32, f32)| {
            let half = Vec3::new(z.abs() + 0.2, 0.0, x.abs() + 0.2);
            scene.wall(
                Vec3::new(x, 0.0, z) - half,
                Vec3::new(x, 4.0, z) + half,
                "concrete",
            );
        });
    scene
}

fn populated() -> Scenario {
    let mut scene = yard();
    scene.apply(Command::from(Directive::SetSetup(60.0)));
    for seat in 0..4_u8 {
        let mut definition = operator(i32::from(seat % 2), Gadget::PRESETS);
        definition.set::<Revivable>(Some(Revival::default()));
        definition.set::<Captive>(Some(Occupant::default()));
        definition.max_health = 2000.0;
        scene.spawn(definition, [f32::from(seat) - 1.5, 0.0, 1.5]);
    }
    scene
}

fn fumble(intent: &mut Intent, random_bits: u64) {
    let index = ((random_bits >> 24) % Gadget::PRESETS.len() as u64) as u8;
    let acts = [
        Act::Gadget(index),
        Act::Gadget(index),
        Act::Gadget(index),
        Act::Cook(index),
        Act::Watch,
        Act::Kick,
        Act::PickUp,
        Act::PickUp,
        Act::DropWeapon,
        Act::Revive,
        Act::Suppress,
        Act::Cuff,
    ];
    match acts.get((random_bits >> 32) as usize % 150) {
        Some(act) => intent.act(*act),
        None if random_bits % 64 == 2 => intent.set_movement([0.0; 2]).unwrap(),
        None if random_bits % 64 > 1 => fidget(intent, random_bits),
        None if random_bits >> 60 == 0 => fidget(intent, random_bits),
        None => {}
    }
}

fn play(scene: &mut Scenario, seed: u64, ticks: u32) {
    let ids: Vec<_> = scene.sim.actors().map(|(id, ..)| id).collect();
    for _ in 0..ticks {
        for (seat, id) in ids.iter().enumerate() {
            let random_bits = random_bits(seed, scene.sim.tick(), seat);
            fumble(scene.intent(*id), random_bits);
        }
        scene.step(1);
    }
}

const GEAR: GoldenRun = GoldenRun {
    name: "gear",
    since: 1,
    has_level: true,
    stretches: 10,
    play: |scene| play(scene, 3, 60),
};

fn midway() -> Scenario {
    let mut scene = populated();
    play(&mut scene, 3, 900);
    scene
}

#[test]
#[ignore = "writes into the repository"]
fn rewrite_the_samples() {
    GEAR.rewrite(&yard().sim, &midway().sim.save());
}

#[test]
fn the_samples_open_and_play_on_to_the_golden_hashes() {
    GEAR.assert_plays_on(|scene| assert!(scene.sim.devices().count() > 2));
}

proptest! {
    #![proptest_config(seeded(24))]

    #[test]
    fn a_save_at_any_tick_plays_on_alike_in_a_fresh_level_and_in_a_later_one(seed: u64, ticks in 0_u32..1200) {
        let mut scene = populated();
        play(&mut scene, seed, ticks);
        let save = scene.sim.save();
        play(&mut scene, seed, 400);
        for mut other in [yard(), scene.clone()] {
            other.sim.load(&save).unwrap();
            play(&mut other, seed, 400);
            prop_assert_eq!(other.sim.state_hash(), scene.sim.state_hash());
            prop_assert!(other.sim.bodies().map(|body| (body.0, body.1)).eq(scene.sim.bodies().map(|body| (body.0, body.1))));
        }
    }

    #[test]
    fn clients_end_with_the_servers_gadgets_holes_and_weapons(seed: u64) {
        let mut game = flank::kit::Match::new(yard());
        game.server.set_options(checked(tuned(|options: &mut flank::net::ServerOptions| options.hides_unseen = false)));
        let ids = [0, 1].map(|team| game.join(flank::net::Conditions::POOR, tuned(|actor: &mut ActorDefinition| { *actor = operator(team, Gadget::PRESETS); actor.max_health = 1e4 }), [team as f32, 0.0, 1.5]));
        game.run(4.0);
        for tick in 0..900 {
            (0..2).for_each(|seat| fumble(game.players[seat].intent(), random_bits(seed, tick, seat)));
            game.step(1);
        }
        game.players.iter_mut().for_each(|player| *player.intent() = Intent::default());
        game.run(12.0);
        let summary = |sim: &Sim| {
            let mut devices: Vec<_> = sim.devices().map(Device::id).collect();
            devices.sort_unstable();
            (devices, sim.bodies().len(), sim.panel(&"panel".into()).unwrap().1.clone(), sim.dropped_weapons().to_vec())
        };
        for (player, id) in game.players.iter().zip(ids) {
            prop_assert_eq!(summary(&player.scene.sim), summary(&game.scene.sim));
            prop_assert_eq!(player.actor().definition(), game.scene[id].definition());
        }
    }
}
