//! Paths, groups and crowds.

use proptest::prelude::*;

use super::*;

#[test]
fn a_unit_walks_at_its_speed_around_a_cliff_and_does_queued_orders_in_turn() {
    let mut setup = plain();
    setup.map.fill(Cell(50, 20), Cell(52, 60), Map::CLIFF);
    let mut field = Field::new(setup);
    let scout = field.add(0, "soldier", (20, 40), 1);
    let (before, path) = (
        flank_net::lockstep::state_hash(&field.battle),
        field.preview_path(at(40, 40), at(60, 40)),
    );
    assert!(
        path.len() > 2
            && path.last() == Some(&at(60, 40))
            && flank_net::lockstep::state_hash(&field.battle) == before
    );
    field.tell(&scout, Move(at(40, 40)));
    field.give(0, Order::new(scout.clone(), Move(at(60, 40))).queued());
    field.run(4);
    assert_eq!(field.get(scout[0]).position().cell(), Cell(36, 40));
    assert!((11..=14).contains(&field.until(20, |field| field.are_idle(&scout))));
    assert!(field.furthest(&scout, at(60, 40)) < Fixed::hundredths(30));
}

#[test]
fn a_group_keeps_together_arrives_apart_and_stands_still() {
    let mut field = Field::new(plain());
    let army = field.add(0, "soldier", (20, 30), 100);
    field.tell(&army, Move(at(100, 80)));
    field.run(12);
    assert!(field.furthest(&army, field.places(&army)[0]) < Fixed::whole(12));
    field.until(20, |field| field.are_idle(&army));
    field.run(2);
    let places = field.places(&army);
    field.run(5);
    assert_eq!(field.places(&army), places);
    assert!(field.furthest(&army, at(100, 80)) < Fixed::whole(8));
    assert!((0..100).all(|first| {
        (0..first).all(|second| places[first].distance(places[second]) > Fixed::hundredths(65))
    }));
}

#[test]
fn a_hundred_units_cross_one_bridge_and_none_walks_around() {
    let mut setup = plain();
    setup.map.fill(Cell(60, 1), Cell(68, 118), Map::CLIFF);
    setup.map.fill(Cell(60, 40), Cell(68, 41), Map::ROAD);
    let mut field = Field::new(setup);
    let army = field.add(0, "soldier", (40, 45), 100);
    field.tell(&army, Move(at(90, 45)));
    field.until(50, |field| {
        assert!(
            field
                .places(&army)
                .iter()
                .all(|place| place.y < Fixed::whole(60))
        );
        field.are_idle(&army)
    });
    assert!(field.furthest(&army, at(90, 45)) < Fixed::whole(9));
}

#[test]
fn two_groups_pass_through_each_other_and_a_wall_of_holding_units_is_not_pushed() {
    let mut field = Field::new(plain());
    let [east, west, wall] = [(30, 60), (90, 60), (60, 60)]
        .map(|place| field.add(0, "soldier", place, if place.0 == 60 { 5 } else { 40 }));
    field.tell(&wall, Hold);
    let posts = field.places(&wall);
    field.tell(&east, Move(at(90, 60)));
    field.tell(&west, Move(at(30, 60)));
    field.until(30, |field| field.are_idle(&east) && field.are_idle(&west));
    assert!(
        field
            .furthest(&east, at(90, 60))
            .max(field.furthest(&west, at(30, 60)))
            < Fixed::whole(6)
    );
    assert_eq!(field.places(&wall), posts);
}

#[test]
fn hundreds_who_are_walled_in_go_to_the_wall_and_stop_searching() {
    let mut setup = plain();
    setup.map.fill(Cell(20, 20), Cell(50, 50), Map::CLIFF);
    setup.map.fill(Cell(21, 21), Cell(49, 49), Map::OPEN);
    let mut field = Field::new(setup);
    let army = field.add(0, "soldier", (35, 35), 400);
    field.tell(&army, Move(at(110, 35)));
    for _ in 0..500 {
        field.battle.play([]);
        assert!(field.search_work() < 7000);
    }
    field.until(20, |field| field.are_idle(&army));
    assert!(
        field.search_work() == 0
            && field
                .places(&army)
                .iter()
                .all(|place| place.x > Fixed::whole(32))
    );
}

#[test]
fn a_group_goes_around_a_building_that_rises_in_its_way() {
    let mut field = Field::new(plain());
    let army = field.add(0, "soldier", (20, 60), 30);
    field.tell(&army, Move(at(110, 60)));
    field.run(3);
    for y in (40..85).step_by(5) {
        field.add(0, "wonder", (60, y), 1);
    }
    field.until(45, |field| field.are_idle(&army));
    assert!(field.furthest(&army, at(110, 60)) < Fixed::whole(6));
}

#[test]
fn a_patrol_goes_back_and_forth_until_it_is_stopped() {
    let mut field = Field::new(plain());
    let guard = field.add(0, "soldier", (40, 40), 1);
    field.tell(&guard, Patrol(at(60, 40)));
    for end in [60, 40, 60] {
        field.until(6, |field| {
            field.furthest(&guard, at(end, 40)) < Fixed::whole(2)
        });
    }
    field.tell(&guard, Stop);
    let place = field.places(&guard);
    field.run(2);
    assert_eq!(field.places(&guard), place);
}

proptest! {
    #![proptest_config(crate::bad_input::seeded(40))]

    #[test]
    fn groups_get_through_any_scatter_of_rocks_and_never_into_one(rocks in prop::collection::vec((34..90, 14..110, 0..7, 0..7), 60), count in 1..60_u32) {
        let mut setup = plain();
        rocks.into_iter().for_each(|(x, y, width, height)| setup.map.fill(Cell(x, y), Cell(x + width, y + height), Map::CLIFF));
        let mut field = Field::new(setup);
        let army = field.add(0, "soldier", (20, 60), count);
        field.tell(&army, Move(at(108, 64)));
        field.until(50, |field| {
            assert!(field.places(&army).iter().all(|place| field.is_open(place.cell())));
            field.are_idle(&army)
        });
        prop_assert!(field.furthest(&army, at(108, 64)) < Fixed::whole(8));
    }
}

#[test]
fn orders_behind_a_queued_stop_or_hold_are_carried_out() {
    let mut field = Field::new(plain());
    let unit = field.add(0, "soldier", (30, 30), 1);
    for kind in [Move(at(35, 30)), Stop, Hold, Move(at(35, 40))] {
        field.give(0, Order::new(unit.clone(), kind).queued());
    }
    field.run(10);
    assert_eq!(field.places(&unit)[0].cell(), Cell(35, 40));
}

#[test]
fn a_building_moves_nobody_across_a_cliff() {
    let mut setup = plain();
    setup.map.fill(Cell(0, 40), Cell(127, 40), Map::CLIFF);
    let mut field = Field::new(setup);
    let unit = field.add(0, "soldier", (60, 41), 1);
    field.add(0, "wonder", (60, 43), 1);
    let place = field.places(&unit)[0].cell();
    assert!(place.1 > 40 && field.is_open(place), "{place}");
}
