//! Gathering, building, training and research.

use super::*;

fn income(workers: u32) -> u32 {
    let mut setup = plain();
    tune(&mut setup, "mine").deposit = Some(("gold".into(), 100_000));
    let mut field = Field::new(setup);
    let (mine, workers) = (
        field.add(8, "mine", (20, 10), 1)[0],
        field.add(0, "worker", (14, 16), workers),
    );
    field.tell(&workers, Gather(mine));
    field.run(120);
    assert_eq!(
        field.get(mine).load()
            + field.players()[0].gathered[0]
            + workers.iter().map(|id| field.get(*id).load()).sum::<u32>(),
        100_000
    );
    field.gold(0) - 5000
}

#[test]
fn thirty_workers_on_one_mine_and_one_depot_earn_thirty_times_what_one_does() {
    assert!(
        income(1) > 180 && income(30) > income(1) * 27,
        "{} {}",
        income(1),
        income(30)
    );
}

#[test]
fn a_worker_moves_on_from_a_mine_that_is_used_up_and_finds_its_open_side() {
    let mut setup = plain();
    tune(&mut setup, "mine").deposit = Some(("gold".into(), 25));
    setup.map.fill(Cell(16, 15), Cell(22, 16), Map::CLIFF);
    let mut field = Field::new(setup);
    let mines = [(20, 8), (19, 18)].map(|place| field.add(8, "mine", place, 1)[0]);
    let worker = field.add(0, "worker", (14, 8), 1);
    field.run(1);
    field.tell(&worker, Gather(mines[0]));
    field.until(90, |field| field.are_idle(&worker));
    assert_eq!(
        (
            field.gold(0),
            field.unit(mines[1]),
            field.is_open(Cell(20, 8))
        ),
        (5050, None, true)
    );
}

#[test]
fn a_building_is_paid_for_laid_out_and_built_sooner_by_two() {
    let seconds = [1, 2].map(|count| {
        let mut field = Field::new(plain());
        let workers = field.add(0, "worker", (16, 16), count);
        assert_eq!(
            field.tell(&workers, Build(field.kind("house"), Cell(16, 16))),
            ""
        );
        let house = field.all(0, "house")[0];
        assert!(
            field.gold(0) == 4940
                && !field.is_open(Cell(15, 15))
                && field.is_open(field.get(workers[0]).position().cell())
        );
        assert_eq!(field.supply(0), (count, 10));
        let seconds = field.until(12, |field| field.events.contains(&Event::Completed(house)));
        assert_eq!((field.get(house).health(), field.supply(0).1), (200, 18));
        seconds
    });
    assert_eq!(seconds, [10, 5]);
}

#[test]
fn a_building_needs_explored_free_ground_and_a_cancelled_one_is_refunded() {
    let mut setup = plain();
    setup.map.fill(Cell(14, 4), Cell(14, 4), Map::ROAD);
    let mut field = Field::new(setup);
    let (worker, house) = (field.add(0, "worker", (14, 14), 1), field.kind("house"));
    field.add(1, "worker", (4, 16), 1);
    for place in [
        Cell(8, 8),
        Cell(60, 60),
        Cell(14, 4),
        Cell(4, 16),
        Cell(1, 1),
        Cell(i32::MAX, 0),
    ] {
        assert_eq!(
            field.tell(&worker, Build(house, place)),
            "no-room",
            "{place}"
        );
    }
    field.tell(&worker, Build(house, Cell(16, 10)));
    assert_eq!(field.tell(&field.all(0, "house"), Cancel(0)), "");
    assert!(field.gold(0) == 5000 && field.is_open(Cell(16, 10)));
}

#[test]
fn a_queue_trains_in_order_within_supply_and_sends_units_to_its_rally_point() {
    let mut field = Field::new(plain());
    let (hall, mine, worker) = (
        field.all(0, "hall"),
        field.add(8, "mine", (18, 8), 1)[0],
        field.kind("worker"),
    );
    field.add(0, "soldier", (30, 30), 7);
    assert_eq!(
        [(); 4].map(|()| field.tell(&hall, Train(worker))),
        ["", "", "", "no-supply"]
    );
    field.tell(&hall, Cancel(2));
    field.tell(&hall, Rally(at(8, 20)));
    assert_eq!((field.gold(0), field.get(hall[0]).queue().len()), (4900, 2));
    field.run(10);
    field.tell(&hall, Rally(at(18, 8)));
    field.run(3);
    let workers = field.all(0, "worker");
    assert_eq!(
        (
            field.get(workers[0]).position().cell(),
            field.get(workers[1]).target()
        ),
        (Cell(8, 20), Some(mine))
    );
}

#[test]
fn technologies_need_their_buildings_and_ages_and_upgrade_only_their_owner() {
    let mut field = Field::new(plain());
    let [age, steel] = ["iron_age", "steel"].map(|name| field.setup().rules.tech(name).unwrap());
    let hall = field.all(0, "hall");
    assert_eq!(field.tell(&hall, Research(age)), "locked");
    let (barracks, archer) = (field.add(0, "barracks", (20, 20), 1), field.kind("archer"));
    assert_eq!(
        [Research(steel), Train(archer), Research(age)].map(|order| field.tell(&barracks, order)),
        ["locked", "locked", "unable"]
    );
    assert_eq!(
        [(); 2].map(|()| field.tell(&hall, Research(age))),
        ["", "known"]
    );
    field.until(12, |field| field.players()[0].age == 1);
    assert_eq!(
        [Research(steel), Train(archer)].map(|order| field.tell(&barracks, order)),
        ["", ""]
    );
    let soldiers =
        [(0, 30), (1, 90)].map(|(player, x)| field.add(player, "soldier", (x, 60), 1)[0]);
    field.until(12, |field| {
        field.events.contains(&Event::Researched(0, steel))
    });
    assert_eq!(
        soldiers.map(|id| field.stats(field.get(id)).attack),
        [15, 12]
    );
}
