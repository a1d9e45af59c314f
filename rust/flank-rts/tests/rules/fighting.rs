//! Blows, and the fog.

use super::*;

#[test]
fn blows_come_at_their_rate_through_armor_until_one_falls() {
    let mut field = Field::new(plain());
    let pair = [(0, 60), (1, 61)].map(|(player, x)| field.add(player, "soldier", (x, 60), 1));
    field.run(1);
    let orders = [0, 1].map(|player| {
        (
            player,
            Order::new(
                pair[usize::from(player)].clone(),
                Attack(pair[usize::from(1 - player)][0]),
            ),
        )
    });
    field.battle.play(orders);
    field.run(3);
    assert_eq!(field.get(pair[0][0]).health(), 90 - 11 * 4);
    field.until(6, |field| {
        pair.iter().any(|side| field.unit(side[0]).is_none())
    });
}

#[test]
fn a_move_ignores_enemies_an_attack_move_fights_and_goes_on_and_a_hold_stays() {
    for (kind, survives) in [
        (Move(at(90, 60)), true),
        (AttackMove(at(90, 60)), false),
        (Hold, true),
    ] {
        let mut field = Field::new(plain());
        let (army, victim) = (
            field.add(0, "soldier", (56, 60), 3),
            field.add(1, "house", (60, 66), 1)[0],
        );
        field.tell(&army, kind);
        field.run(25);
        assert_eq!(field.unit(victim).is_some(), survives);
        assert!(
            field.furthest(&army, at(if kind == Hold { 56 } else { 90 }, 60)) < Fixed::whole(3)
        );
    }
}

#[test]
fn an_idle_unit_chases_what_it_sees_and_comes_back() {
    let mut field = Field::new(plain());
    let (guard, victim) = (
        field.add(0, "soldier", (60, 60), 1),
        field.add(1, "worker", (66, 60), 1)[0],
    );
    field.until(8, |field| field.unit(victim).is_none());
    field.run(3);
    assert!(field.furthest(&guard, at(60, 60)) < Fixed::whole(1));
}

#[test]
fn splash_hurts_enemies_around_its_target_bounties_are_paid_and_the_wounded_heal() {
    let mut setup = plain();
    (
        tune(&mut setup, "tower").splash,
        tune(&mut setup, "tower").attack,
    ) = (Fixed::whole(2), 45);
    tune(&mut setup, "worker").bounty = vec![("gold".into(), 7)];
    tune(&mut setup, "house").regeneration = 50;
    let mut field = Field::new(setup);
    field.add(0, "tower", (60, 60), 1);
    let (crowd, friend) = (
        field.add(1, "worker", (66, 60), 4),
        field.add(0, "worker", (66, 62), 1)[0],
    );
    field.run(1);
    assert!(crowd.iter().all(|id| field.unit(*id).is_none()));
    assert_eq!((field.gold(0), field.get(friend).health()), (5028, 40));
    let house = field.add(1, "house", (66, 57), 1)[0];
    field.run(20);
    assert!(field.get(house).health() > 150);
}

#[test]
fn fog_is_shared_by_a_team_and_what_cannot_be_seen_cannot_be_targeted() {
    let mut setup = plain();
    setup.map.starts.push(Cell(8, 120));
    setup.players.push(PlayerSetup::new("settlers", 0));
    tune(&mut setup, "archer").range = Fixed::whole(20);
    let mut field = Field::new(setup);
    let (archer, victim) = (
        field.add(0, "archer", (45, 60), 1),
        field.add(1, "house", (60, 60), 1)[0],
    );
    field.run(1);
    assert_eq!(
        (
            field.sight(0, Cell(60, 60)),
            field.tell(&archer, Attack(victim)),
            field.get(victim).health()
        ),
        (Sight::Unexplored, "no-target", 200)
    );
    let spotter = field.add(2, "worker", (60, 66), 1);
    field.run(1);
    assert_eq!(
        (
            field.sight(0, Cell(60, 60)),
            field.tell(&archer, Attack(victim))
        ),
        (Sight::Visible, "")
    );
    field.tell(&spotter, Move(at(60, 100)));
    field.run(3);
    let left = field.get(victim).health();
    field.run(3);
    assert!(left < 200 && field.get(victim).health() == left);
    assert_eq!(
        (field.sight(0, Cell(60, 60)), field.sight(1, Cell(45, 60))),
        (Sight::Explored, Sight::Unexplored)
    );
}

#[test]
fn an_attack_move_passes_buildings_that_it_cannot_reach() {
    let mut setup = plain();
    setup.map.fill(Cell(50, 62), Cell(75, 72), Map::CLIFF);
    setup.map.fill(Cell(52, 64), Cell(73, 70), Map::OPEN);
    let mut field = Field::new(setup);
    field.add(1, "house", (58, 66), 3);
    let (army, victim) = (
        field.add(0, "soldier", (40, 60), 4),
        field.add(1, "house", (85, 64), 1)[0],
    );
    field.tell(&army, AttackMove(at(100, 60)));
    field.until(90, |field| field.are_idle(&army));
    assert!(field.unit(victim).is_none() && field.furthest(&army, at(100, 60)) < Fixed::whole(4));
}

#[test]
fn an_idle_unit_cannot_be_led_across_the_map() {
    let mut field = Field::new(plain());
    let (guard, bait) = (
        field.add(0, "soldier", (20, 60), 1),
        field.add(1, "soldier", (26, 60), 1),
    );
    field.tell(&bait, Move(at(120, 60)));
    let strayed = (0..30).map(|_| {
        field.run(1);
        field.furthest(&guard, at(20, 60)).floor()
    });
    assert!((15..=22).contains(&strayed.max().unwrap()));
    assert!(field.are_idle(&guard) && field.furthest(&guard, at(20, 60)) < Fixed::whole(1));
}
