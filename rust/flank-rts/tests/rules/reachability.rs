//! Nobody is sent to a place that is cut off, or put into one.

use super::*;

/// A cliff at x = 32 and 33 cuts the map in two. Player 0's hall is west of it.
fn divided() -> Setup {
    let mut setup = plain();
    setup.is_revealed = true;
    setup.map.fill(Cell(32, 0), Cell(33, 127), Map::CLIFF);
    setup
}

/// Shuts in the cells from `first` to `last` with cliffs, except where a building from `keep.0` to `keep.1` will stand.
fn enclose(map: &mut Map, first: Cell, last: Cell, keep: (Cell, Cell)) {
    map.fill(
        Cell(first.0 - 1, first.1 - 1),
        Cell(last.0 + 1, last.1 + 1),
        Map::CLIFF,
    );
    map.fill(first, last, Map::OPEN);
    map.fill(keep.0, keep.1, Map::OPEN);
}

fn gets_away(field: &mut Field, units: &[UnitId]) -> bool {
    field.tell(units, Move(at(90, 90)));
    field.run(60);
    field.furthest(units, at(90, 90)) < Fixed::whole(4)
}

fn train(field: &mut Field, hall: &[UnitId]) -> Vec<UnitId> {
    assert_eq!(field.tell(hall, Train(field.kind("worker"))), "");
    field.until(10, |field| !field.all(0, "worker").is_empty());
    field.all(0, "worker")
}

#[test]
fn a_nearer_depot_across_a_cliff_changes_no_income() {
    let incomes = [false, true].map(|has_other| {
        let mut field = Field::new(divided());
        let mine = field.add(8, "mine", (27, 20), 1)[0];
        let workers = field.add(0, "worker", (24, 20), 3);
        if has_other {
            field.add(0, "hall", (37, 20), 1);
        }
        field.tell(&workers, Gather(mine));
        field.run(60);
        field.players()[0].gathered[0]
    });
    assert!(incomes[0] > 0 && incomes[0] == incomes[1], "{incomes:?}");
}

#[test]
fn a_worker_whose_depot_is_walled_off_on_the_way_delivers_once_there_is_another() {
    let mut setup = divided();
    setup.map.fill(Cell(32, 20), Cell(33, 21), Map::OPEN);
    let mut field = Field::new(setup);
    let mine = field.add(8, "mine", (60, 20), 1)[0];
    let worker = field.add(0, "worker", (57, 20), 1);
    field.tell(&worker, Gather(mine));
    field.until(20, |field| field.get(worker[0]).load() > 0);
    field.run(1);
    field.add(0, "house", (33, 21), 1);
    field.run(30);
    assert_eq!(field.players()[0].gathered[0], 0);
    field.add(0, "hall", (60, 40), 1);
    field.until(60, |field| field.players()[0].gathered[0] >= 20);
}

#[test]
fn the_next_deposit_is_one_that_the_worker_can_reach() {
    let mut setup = divided();
    tune(&mut setup, "mine").deposit = Some(("gold".into(), 10));
    let mut field = Field::new(setup);
    let mines = [(29, 20), (36, 20), (29, 31)].map(|place| field.add(8, "mine", place, 1)[0]);
    let worker = field.add(0, "worker", (24, 20), 1);
    field.tell(&worker, Gather(mines[0]));
    field.until(90, |field| field.are_idle(&worker));
    assert_eq!(field.players()[0].gathered[0], 20);
}

#[test]
fn the_computer_gathers_and_builds_though_its_nearest_deposit_and_a_worker_are_cut_off() {
    let mut setup = divided();
    setup.map.starts[0] = Cell(27, 20);
    setup.map.fill(Cell(20, 17), Cell(22, 19), Map::CLIFF);
    setup.map.fill(Cell(21, 18), Cell(21, 18), Map::OPEN);
    setup.players[0].is_computer = true;
    let mut field = Field::new(setup);
    field.add(0, "worker", (21, 18), 1);
    field.add(0, "worker", (10, 50), 2);
    field.add(8, "mine", (36, 20), 1);
    field.add(8, "mine", (27, 40), 1);
    field.until(120, |field| {
        let is_built = |id: &UnitId| field.get(*id).work_left() == 0;
        field.players()[0].gathered[0] > 0 && field.all(0, "barracks").iter().any(is_built)
    });
}

#[test]
fn a_new_unit_avoids_a_sealed_gap_on_any_side_of_its_building() {
    // The hall covers the cells 58 to 61.
    let hall = (Cell(58, 58), Cell(61, 61));
    for (first, last, beyond) in [
        (Cell(59, 62), Cell(60, 63), at(60, 80)),
        (Cell(59, 56), Cell(60, 57), at(60, 40)),
        (Cell(62, 59), Cell(63, 60), at(80, 60)),
        (Cell(56, 59), Cell(57, 60), at(40, 60)),
    ] {
        for rally in [None, Some(beyond)] {
            let mut setup = plain();
            enclose(&mut setup.map, first, last, hall);
            let mut field = Field::new(setup);
            let hall = field.add(0, "hall", (60, 60), 1);
            rally.map(|to| field.tell(&hall, Rally(to)));
            let worker = train(&mut field, &hall);
            assert!(gets_away(&mut field, &worker), "{first} {rally:?}");
        }
    }
}

#[test]
fn a_rally_point_in_a_walled_yard_brings_new_units_out_there() {
    for has_mine in [false, true] {
        let mut setup = plain();
        setup.is_revealed = true;
        let hall = (Cell(58, 58), Cell(61, 61));
        enclose(&mut setup.map, Cell(50, 62), Cell(70, 75), hall);
        let mut field = Field::new(setup);
        let hall = field.add(0, "hall", (60, 60), 1);
        if has_mine {
            field.add(8, "mine", (66, 70), 1);
        }
        field.tell(&hall, Rally(at(66, 70)));
        let worker = train(&mut field, &hall);
        field.until(20, |field| {
            field.furthest(&worker, at(66, 70)) < Fixed::whole(4)
        });
    }
}

#[test]
fn a_unit_that_a_building_moves_aside_is_not_sealed_in_by_it() {
    let mut setup = plain();
    let site = (Cell(58, 58), Cell(61, 61));
    enclose(&mut setup.map, Cell(59, 62), Cell(60, 62), site);
    let mut field = Field::new(setup);
    let worker = field.add(0, "worker", (60, 61), 1);
    field.add(0, "hall", (60, 60), 1);
    assert!(gets_away(&mut field, &worker));
}

#[test]
fn units_that_are_spawned_on_a_building_avoid_a_sealed_gap() {
    let mut setup = plain();
    let hall = (Cell(58, 58), Cell(61, 61));
    enclose(&mut setup.map, Cell(59, 62), Cell(62, 63), hall);
    let mut field = Field::new(setup);
    field.add(0, "hall", (60, 60), 1);
    let workers = field.add(0, "worker", (60, 61), 4);
    assert_eq!(workers.len(), 4);
    assert!(gets_away(&mut field, &workers));
}

/// In it a worker idles at a depot across a cliff, and the computer's workers come out in a sealed gap.
#[test]
fn a_replay_of_the_first_release_plays_as_it_was_recorded_also_when_saved_again() {
    let stored = Replay::load(include_bytes!("cut_off_v1.replay")).unwrap();
    for replay in [Replay::load(&stored.save()).unwrap(), stored] {
        let mut playback = replay.play(()).unwrap();
        while playback.step() {}
        let world = playback.game().world();
        assert_eq!((playback.parted_at(), playback.tick()), (None, 2000));
        assert_eq!(world.players()[0].gathered[0], 0);
    }
}
