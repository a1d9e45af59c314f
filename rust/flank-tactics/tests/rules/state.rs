//! Tactics saves and restores.

use proptest::prelude::*;

use super::showdown::{plan, ring};
use super::*;
use flank_testing::samples::{GoldenRun, VERSIONS, read};

/// A Showdown under way, with a coin in the air, a guard under control and an order that waits.
fn showdown() -> Scenario {
    let (mut scene, pairs) = ring();
    let control = against(&scene, pairs[3].0, Distraction, pairs[3].1).verb("mind_control");
    carry_out(&mut scene, control);
    let coin = order(&scene, pairs[0].0, Distraction)
        .verb("coin")
        .at([0.0, 0.0, 6.0]);
    let coin = plan(&mut scene, coin);
    for order in [
        against(&scene, pairs[1].0, Attack, pairs[1].1).after(coin),
        order(&scene, pairs[2].0, Move).at([9.0, 0.0, -9.0]),
    ] {
        plan(&mut scene, order);
    }
    direct(&mut scene, Directive::Trigger);
    scene.step(20);
    scene
}

const SHOWDOWN: GoldenRun = GoldenRun {
    name: "showdown",
    since: 1,
    has_level: false,
    stretches: 1,
    play: |scene| scene.run(8.0),
};

#[test]
#[ignore = "writes into the repository"]
fn rewrite_the_samples() {
    let sim = showdown().sim;
    SHOWDOWN.rewrite(&sim, &sim.save_with(&SaveLabel::new("ring", vec![1, 2])));
}

#[test]
fn the_samples_open_and_play_on_to_the_golden_hash() {
    for version in VERSIONS {
        assert_eq!(
            SaveLabel::read(&read(version, "showdown.save")),
            Ok(SaveLabel::new("ring", vec![1, 2]))
        );
    }
    SHOWDOWN.assert_plays_on(|scene| {
        assert_eq!(
            (
                scene.sim.party().orders.len(),
                scene.sim.party().lures.len()
            ),
            (3, 2)
        );
    });
}

proptest! {
    #![proptest_config(flank_testing::support::seeded(24))]

    #[test]
    fn random_orders_all_end_and_play_on_alike_from_a_save(
        steps in prop::collection::vec((0..8_usize, 0..16_usize, 0..8_usize, -20.0..20.0_f32, 0..4_u8, 1..60_u32), 12),
    ) {
        let (mut scene, pairs) = ring();
        let (keys, mut last) = (pairs.map(|(id, guard)| [id, guard].map(|id| scene.key(id))).concat(), OrderId::default());
        let verbs = VerbEffect::BUILT_IN.map(|effect| Verb::of(effect).name);
        for (actor, what, target, x, how, ticks) in steps {
            let order = |kind| Order::new(keys[actor & 6].clone(), kind).at([x, 0.0, 7.0]);
            let order = match what {
                0..8 => order(Distraction).verb(&verbs[what]).on(keys[target].clone()),
                8..11 => order(Move),
                11 => order(Move).after(last),
                12 => order(Item).verb("drag").on(keys[target].clone()),
                13 => order(Attack).on(keys[target | 1].clone()),
                _ => order(Takedown).on(keys[target | 1].clone()),
            };
            last = if how < 2 { scene.sim.queue_order(order) } else { scene.sim.plan_order(order) }.unwrap_or(last);
            if how == 3 {
                direct(&mut scene, Directive::Trigger);
            }
            let mut copy = Scenario::new();
            copy.sim.load(&scene.sim.save()).unwrap();
            scene.step(ticks);
            copy.step(ticks);
            prop_assert_eq!(copy.sim.state_hash(), scene.sim.state_hash());
        }
        direct(&mut scene, Directive::Trigger);
        until(&mut scene, 60.0, |scene| scene.sim.party().orders.is_empty() && !scene.sim.party().is_firing);
    }
}
