//! Whole matches, victory, and a game's own rules.

use flank_net::lockstep::self_check;

use super::*;

#[test]
fn two_computer_players_gather_build_research_fight_and_finish() {
    for seed in 0..6 {
        let mut setup = Setup::skirmish(2);
        setup.seed = seed;
        let mut field = Field::new(setup);
        field.until(1800, |field| field.is_over());
        let winner = &field.players()[usize::from(field.winner().unwrap())];
        assert!(
            winner.gathered[0] > 2000 && winner.researched.len() == 2,
            "{winner:?}"
        );
        assert!(
            field
                .events
                .iter()
                .filter(|event| matches!(event, Event::Gone(..)))
                .count()
                > 30
        );
        assert!(
            !field
                .events
                .iter()
                .any(|event| matches!(event, Event::Refused(..)))
        );
    }
}

#[test]
fn a_match_passes_the_self_check() {
    let mut battle = Battle::new(Setup::skirmish(3)).unwrap();
    for _ in 0..12 {
        (0..600).for_each(|_| battle.play([]));
        assert_eq!(self_check(&mut battle, vec![Vec::new(); 12]), Ok(()));
    }
}

#[test]
fn a_wonder_that_stands_long_enough_wins_and_resigning_loses() {
    let mut setup = plain();
    setup.wonder_ticks = 250;
    let mut field = Field::new(setup.clone());
    field.add(1, "wonder", (100, 100), 1);
    assert_eq!(
        (field.until(12, |field| field.is_over()), field.winner()),
        (10, Some(1))
    );
    assert_eq!(field.give(0, Order::new([], Resign)), "out-of-play");
    let mut field = Field::new(setup);
    field.give(1, Order::new([], Resign));
    field.run(1);
    assert!(
        field
            .events
            .ends_with(&[Event::Defeated(1), Event::Ended(Some(0))])
    );
}

fn siege() -> Setup {
    let mut setup = plain();
    let (mut nobody, mut waves) = (Faction::default(), Trigger::default());
    nobody.name = "raiders".into();
    setup.rules.factions.push(nobody);
    (setup.players[1].faction, setup.players[1].is_waves) = ("raiders".into(), true);
    waves.actions = vec![
        Action::Spawn(
            Placement::new("soldier", Some(1), Cell(60, 8), 4),
            Some(Cell(12, 8)),
        ),
        Action::Announce("wave".into()),
    ];
    (waves.first_tick, waves.repeats, waves.interval_ticks) = (100, 2, 500);
    setup.triggers.push(waves);
    setup
}

#[test]
fn surviving_every_wave_wins_and_the_waves_break_through_a_wall() {
    let mut field = Field::new(siege());
    field.add(0, "tower", (16, 8), 5);
    field.until(90, |field| field.is_over());
    assert_eq!(
        (
            field.winner(),
            field
                .events
                .iter()
                .filter(|event| matches!(event, Event::Announced(_)))
                .count()
        ),
        (Some(0), 3)
    );
    let mut field = Field::new(siege());
    for along in (2..24).step_by(2) {
        field.add(0, "house", (22, along), 1);
        field.add(0, "house", (along, 24), 1);
    }
    let hall = field.all(0, "hall")[0];
    field.until(120, |field| field.unit(hall).is_none());
}

#[test]
fn triggers_wait_for_their_conditions() {
    let mut setup = plain();
    for (condition, actions) in [
        (
            Condition::InArea(0, Some("soldier".into()), 2, Cell(60, 60), 3),
            vec![
                Action::Give(0, "gold".into(), -1000),
                Action::Remove(0, Cell(60, 60), 9),
            ],
        ),
        (
            Condition::OwnsAtMost(0, Some("soldier".into()), 0),
            vec![Action::Win(1)],
        ),
    ] {
        let mut trigger = Trigger::default();
        (trigger.condition, trigger.actions) = (condition, actions);
        setup.triggers.push(trigger);
    }
    let mut field = Field::new(setup);
    let pair = field.add(0, "soldier", (40, 60), 2);
    field.run(3);
    assert!(!field.is_over());
    field.tell(&pair, Move(at(60, 60)));
    field.run(6);
    assert_eq!((field.gold(0), field.winner()), (4000, Some(1)));
}

#[test]
fn a_games_own_rule_acts_and_its_state_is_restored() {
    /// Pays player 0 more for each unit that is completed.
    #[derive(Clone, serde::Serialize, serde::Deserialize)]
    struct Subsidy(i32);
    impl Rule for Subsidy {
        fn step(&mut self, world: &mut World) {
            if world
                .events()
                .iter()
                .any(|event| matches!(event, Event::Completed(_)))
            {
                self.0 += 1;
                world
                    .act(&Action::Give(0, "gold".into(), self.0 * 1000))
                    .unwrap();
            }
        }
    }
    let mut battle = Battle::with_rule(Setup::skirmish(2), Subsidy(0)).unwrap();
    assert_eq!(self_check(&mut battle, vec![Vec::new(); 200]), Ok(()));
    assert!(battle.rule().0 == 2 && battle.world().players()[0].stock[0] > 2500);
}

#[test]
fn the_computer_raises_an_army_under_other_designers_rules() {
    let designs: [fn(&mut Setup); 5] = [
        |setup| tune(setup, "hall").sight = 2,
        |setup| tune(setup, "soldier").age = 1,
        |setup| {
            let mut shrine = UnitType::new("shrine");
            shrine.footprint = 2;
            setup.rules.units.push(shrine);
            tune(setup, "worker").produces.push("shrine".into());
            tune(setup, "barracks").requires = vec!["shrine".into()];
        },
        |setup| {
            let mut mason = UnitType::new("mason");
            (mason.attack, mason.produces) =
                (0, std::mem::take(&mut tune(setup, "worker").produces));
            setup.rules.units.push(mason);
            tune(setup, "hall").produces.push("mason".into());
        },
        |setup| {
            let mut grove = tune(setup, "mine").clone();
            (grove.name, grove.deposit) = ("grove".into(), Some(("wood".into(), 6000)));
            setup.rules.units.push(grove);
            setup.rules.resources.push("wood".into());
            setup
                .map
                .placements
                .push(Placement::new("grove", None, Cell(38, 12), 1));
            tune(setup, "barracks").cost.push(("wood".into(), 50));
        },
    ];
    for (at, design) in designs.into_iter().enumerate() {
        let mut setup = Setup::skirmish(2);
        setup.players[1].is_computer = false;
        setup.map.placements[0].cell = Cell(4, 28);
        design(&mut setup);
        let mut field = Field::new(setup);
        field.run(360);
        assert!(field.all(0, "soldier").len() > 3, "design {at}");
    }
}
