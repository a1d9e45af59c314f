//! The rules of the RTS and of lockstep, through their public API.

mod bad_input;
mod economy;
mod fighting;
mod fog;
mod lockstep;
mod matches;
mod movement;
mod reachability;

use flank_rts::OrderKind::*;
use flank_rts::*;

/// Two people with the sample's types on open ground. Each has a hall in a corner, and plenty of gold.
fn plain() -> Setup {
    let mut setup = Setup::skirmish(2);
    setup.map = Map::new(128, 128);
    setup.map.starts = vec![Cell(8, 8), Cell(120, 120)];
    setup.rules.factions[0].units.truncate(1);
    setup.rules.factions[0].resources[0].1 = 5000;
    setup
        .players
        .iter_mut()
        .for_each(|player| player.is_computer = false);
    setup
}

fn tune<'a>(setup: &'a mut Setup, name: &str) -> &'a mut UnitType {
    setup
        .rules
        .units
        .iter_mut()
        .find(|unit| unit.name == name)
        .unwrap()
}

fn at(x: i32, y: i32) -> Point {
    Cell(x, y).centre()
}

struct Field {
    battle: Battle,
    events: Vec<Event>,
}

impl std::ops::Deref for Field {
    type Target = World;

    fn deref(&self) -> &World {
        self.battle.world()
    }
}

impl Field {
    fn new(setup: Setup) -> Self {
        Self {
            battle: Battle::new(setup).unwrap(),
            events: Vec::new(),
        }
    }

    fn kind(&self, name: &str) -> Kind {
        self.setup().rules.kind(name).unwrap()
    }

    fn all(&self, player: u8, name: &str) -> Vec<UnitId> {
        self.units()
            .filter(|unit| unit.kind() == self.kind(name) && unit.owner() == Some(player))
            .map(Unit::id)
            .collect()
    }

    /// Adds units. Player 8 is nobody.
    fn add(&mut self, player: u8, name: &str, (x, y): (i32, i32), count: u32) -> Vec<UnitId> {
        let before: Vec<_> = self.units().map(Unit::id).collect();
        self.battle
            .world_mut()
            .act(&Action::Spawn(
                Placement::new(name, (player < 8).then_some(player), Cell(x, y), count),
                None,
            ))
            .unwrap();
        self.units()
            .map(Unit::id)
            .filter(|id| !before.contains(id))
            .collect()
    }

    fn get(&self, id: UnitId) -> &Unit {
        self.unit(id).unwrap()
    }

    fn gold(&self, player: usize) -> u32 {
        self.players()[player].stock[0]
    }

    /// Runs a tick with an order, and returns why it was refused.
    fn give(&mut self, player: u8, order: Order) -> &'static str {
        self.battle.play([(player, order)]);
        self.events.extend_from_slice(self.battle.world().events());
        self.battle
            .world()
            .events()
            .iter()
            .find_map(|event| {
                if let Event::Refused(_, reason) = event {
                    Some(reason.as_str())
                } else {
                    None
                }
            })
            .unwrap_or("")
    }

    fn tell(&mut self, units: &[UnitId], kind: OrderKind) -> &'static str {
        self.give(
            self.get(units[0]).owner().unwrap(),
            Order::new(units.to_vec(), kind),
        )
    }

    fn run(&mut self, seconds: u32) {
        for _ in 0..seconds * TICK_RATE {
            self.battle.play([]);
            self.events.extend_from_slice(self.battle.world().events());
        }
    }

    /// The seconds until something holds, which it must within a limit.
    #[track_caller]
    fn until(&mut self, limit: u32, holds: impl Fn(&Self) -> bool) -> u32 {
        (0..=limit)
            .find(|_| {
                holds(self) || {
                    self.run(1);
                    false
                }
            })
            .expect("it did not happen in time")
    }

    fn are_idle(&self, units: &[UnitId]) -> bool {
        units
            .iter()
            .all(|id| self.get(*id).activity() == Activity::Idle)
    }

    fn places(&self, units: &[UnitId]) -> Vec<Point> {
        units.iter().map(|id| self.get(*id).position()).collect()
    }

    /// The distance of the unit that is furthest from a point.
    fn furthest(&self, units: &[UnitId], from: Point) -> Fixed {
        self.places(units)
            .into_iter()
            .map(|place| place.distance(from))
            .max()
            .unwrap()
    }
}
