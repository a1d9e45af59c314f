//! Bad data, bad orders and damaged files.

use flank_net::lockstep::{Game, Hosting, Input, Session, state_hash};
use proptest::prelude::*;

use super::*;

pub fn seeded(cases: u32) -> ProptestConfig {
    let cases = std::env::var("PROPTEST_CASES").map_or(cases, |cases| cases.parse().unwrap());
    ProptestConfig {
        cases,
        rng_seed: prop::test_runner::RngSeed::Fixed(7),
        failure_persistence: None,
        ..Default::default()
    }
}

#[test]
fn bad_data_is_named() {
    type Spoil = fn(&mut Setup);
    let faults: [(Spoil, &str); 11] = [
        (
            |setup| tune(setup, "barracks").age = 1,
            "a loop (iron_age requires barracks requires iron_age)",
        ),
        (
            |setup| setup.rules.factions.push(setup.rules.factions[0].clone()),
            "used by only one faction",
        ),
        (
            |setup| tune(setup, "barracks").requires = vec!["iron_age".into()],
            "a loop (iron_age requires barracks requires iron_age)",
        ),
        (
            |setup| tune(setup, "hall").produces.push("dragon".into()),
            "hall.produces is \"dragon\", but must be the name of a unit type",
        ),
        (
            |setup| setup.rules.factions[0].units[0].0 = "castle".into(),
            "settlers.unit is \"castle\"",
        ),
        (
            |setup| setup.map.fill(Cell(119, 119), Cell(121, 121), Map::CLIFF),
            "the start of player 1 is (120, 120), inside a cliff",
        ),
        (
            |setup| tune(setup, "soldier").cost[0].0 = "oil".into(),
            "soldier.cost is \"oil\"",
        ),
        (
            |setup| tune(setup, "soldier").speed = Fixed::whole(99),
            "soldier.speed is 99.000",
        ),
        (
            |setup| tune(setup, "house").name = "hall".into(),
            "\"hall\", but must be used by only one",
        ),
        (|setup| setup.map.starts.truncate(1), "starts is 1"),
        (
            |setup| {
                setup
                    .map
                    .placements
                    .push(Placement::new("soldier", Some(0), Cell(9, 20), 90_000))
            },
            "room",
        ),
    ];
    for (spoil, words) in faults {
        let mut setup = plain();
        spoil(&mut setup);
        let error = Battle::new(setup).err().unwrap().to_string();
        assert!(error.contains(words), "{error}");
    }
}

#[test]
fn an_order_that_is_refused_changes_nothing_but_says_why() {
    let mut setup = plain();
    setup.rules.factions[0].resources.clear();
    let mut field = Field::new(setup);
    let (ours, theirs, hall) = (
        field.add(0, "worker", (20, 20), 1)[0],
        field.add(1, "worker", (90, 90), 1)[0],
        field.all(0, "hall"),
    );
    for (player, bytes, reason) in [
        (0, Order::new([ours, theirs], Stop).encode(), "not-yours"),
        (
            0,
            Order::new(hall.clone(), Train(field.kind("worker"))).encode(),
            "too-costly",
        ),
        (0, Order::new(hall, Train(Kind(999))).encode(), "unable"),
        (
            0,
            Order::new([ours], Move(at(-1, 5000))).encode(),
            "off-the-map",
        ),
        (0, Order::new([ours], Gather(ours)).encode(), "no-target"),
        (7, Order::new([], Resign).encode(), "out-of-play"),
        (0, vec![200, 1, 2], "malformed"),
    ] {
        let mut untouched = field.battle.clone();
        untouched.play([]);
        field.battle.step(&[Input { player, bytes }]);
        assert!(
            matches!(field.battle.world().events(), [Event::Refused(who, why)] if (*who, why.as_str()) == (player, reason)),
            "{reason}"
        );
        assert_eq!(state_hash(&field.battle), state_hash(&untouched));
    }
}

fn replay() -> Vec<u8> {
    let mut setup = Setup::skirmish(2);
    setup.map.terrain.truncate(96 * 90);
    setup.map.height = 90;
    setup.map.placements.truncate(1);
    let battle = Battle::new(setup).unwrap();
    let mut host = Session::host(
        battle.clone(),
        battle.content(),
        "",
        Hosting::new(vec![0], 0),
    );
    host.submit(Order::new([UnitId(3)], Move(at(30, 30))).encode())
        .unwrap();
    (0..30).for_each(|_| _ = host.step());
    Replay::of(&host).save()
}

#[test]
fn a_damaged_replay_is_refused_with_the_reason() {
    let (whole, mut altered) = (replay(), replay());
    altered[300] ^= 1;
    for (bytes, words) in [
        (&whole[..whole.len() - 9], "bytes long"),
        (&altered, "checksum"),
        (b"FLNKSAVE", "not a Flank replay"),
    ] {
        let error = Replay::load(bytes).unwrap_err().to_string();
        assert!(error.contains(words), "{error}");
    }
}

pub fn any_order() -> impl Strategy<Value = Order> {
    let (id, point) = (
        (0..40_u32).prop_map(UnitId),
        (-2..99, -2..99).prop_map(|(x, y)| at(x, y)),
    );
    let kind = (0..13_usize, id.clone(), point, 0..10_u16).prop_map(
        |(which, id, point, number): (usize, _, _, _)| {
            [
                Move(point),
                AttackMove(point),
                Attack(id),
                Stop,
                Hold,
                Patrol(point),
                Gather(id),
                Build(Kind(number), Cell(point.cell().0 / 3, point.cell().1 / 3)),
                Construct(id),
                Train(Kind(number)),
                Research(Tech(number)),
                Cancel(number as u8),
                Rally(point),
            ][which]
        },
    );
    (prop::collection::vec(id, 0..3), kind, any::<bool>()).prop_map(|(units, kind, is_queued)| {
        if is_queued {
            Order::new(units, kind).queued()
        } else {
            Order::new(units, kind)
        }
    })
}

proptest! {
    #![proptest_config(seeded(100))]

    #[test]
    fn any_orders_leave_a_state_that_restores(orders in prop::collection::vec((0..2_u8, any_order()), 200), noise in prop::collection::vec(any::<u8>(), 0..30)) {
        let mut battle = Battle::new(Setup::skirmish(2)).unwrap();
        for order in orders {
            battle.play([order]);
            (0..4).for_each(|_| battle.play([]));
        }
        prop_assert_eq!(flank_net::lockstep::self_check(&mut battle, [vec![Input { player: 0, bytes: noise }], Vec::new()]), Ok(()));
    }
}
