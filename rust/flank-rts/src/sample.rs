//! A small game that is built in, for a first match and for tests.

use crate::{
    Cell, Faction, Fixed, Map, Placement, PlayerSetup, Rules, Setup, Stat, Technology, UnitType,
    Upgrade,
};

fn names(list: &[&str]) -> Vec<String> {
    list.iter().map(|name| name.to_string()).collect()
}

fn gold(amount: u32) -> Vec<(String, u32)> {
    vec![("gold".into(), amount)]
}

impl Rules {
    /// One faction, `settlers`, with the units `worker`, `soldier` and `archer`; the buildings `hall`, `house`, `barracks`, `tower` and
    /// `wonder`; the deposit `mine`; and the technologies `iron_age` and `steel`.
    pub fn sample() -> Self {
        let unit = |name, health, attack, cost| UnitType {
            health,
            attack,
            cost: gold(cost),
            supply_used: 1,
            build_ticks: 150,
            ..UnitType::new(name)
        };
        let building = |name, health, footprint, cost| UnitType {
            health,
            footprint,
            cost: gold(cost),
            armor: 1,
            ..UnitType::new(name)
        };
        let units = vec![
            UnitType {
                carry: 10,
                produces: names(&["hall", "house", "barracks", "tower", "wonder"]),
                ..unit("worker", 40, 3, 50)
            },
            UnitType {
                armor: 1,
                ..unit("soldier", 90, 12, 60)
            },
            UnitType {
                range: Fixed::whole(6),
                age: 1,
                ..unit("archer", 45, 9, 70)
            },
            UnitType {
                is_depot: true,
                supply_given: 10,
                sight: 14,
                produces: names(&["worker", "iron_age"]),
                ..building("hall", 900, 4, 400)
            },
            UnitType {
                supply_given: 8,
                ..building("house", 200, 2, 60)
            },
            UnitType {
                produces: names(&["soldier", "archer", "steel"]),
                ..building("barracks", 500, 3, 150)
            },
            UnitType {
                attack: 14,
                range: Fixed::whole(7),
                sight: 10,
                requires: names(&["barracks"]),
                ..building("tower", 300, 2, 150)
            },
            UnitType {
                is_wonder: true,
                age: 1,
                build_ticks: 1500,
                ..building("wonder", 1500, 5, 1500)
            },
            UnitType {
                footprint: 3,
                deposit: Some(("gold".into(), 6000)),
                ..UnitType::new("mine")
            },
        ];
        let tech = |name: &str, cost| Technology {
            name: name.into(),
            cost: gold(cost),
            ticks: 300,
            ..Technology::default()
        };
        let sharper = Upgrade {
            units: names(&["soldier", "archer"]),
            stat: Stat::Attack,
            amount: Fixed::whole(3),
        };
        Self {
            resources: names(&["gold"]),
            units,
            technologies: vec![
                Technology {
                    advances_age: true,
                    requires: names(&["barracks"]),
                    ..tech("iron_age", 250)
                },
                Technology {
                    age: 1,
                    upgrades: vec![sharper],
                    ..tech("steel", 150)
                },
            ],
            factions: vec![Faction {
                name: "settlers".into(),
                units: vec![("hall".into(), 1), ("worker".into(), 4)],
                resources: gold(200),
                source: String::new(),
            }],
            supply_limit: 60,
        }
    }
}

impl Setup {
    /// Up to eight computer players of [`Rules::sample`], each on a team of their own, around a rock in a field of 96 m.
    pub fn skirmish(players: usize) -> Self {
        let mut map = Map::new(96, 96);
        map.name = "field".into();
        map.fill(Cell(40, 40), Cell(55, 55), Map::CLIFF);
        map.starts = [
            (16, 16),
            (80, 80),
            (80, 16),
            (16, 80),
            (48, 14),
            (48, 82),
            (14, 48),
            (82, 48),
        ]
        .map(|(x, y)| Cell(x, y))
        .into();
        map.placements = map
            .starts
            .iter()
            .take(players)
            .map(|start| {
                Placement::new(
                    "mine",
                    None,
                    start.by((start.0 - 48).signum() * 8, (start.1 - 48).signum() * 8),
                    1,
                )
            })
            .collect();
        let players = (0..players as u8)
            .map(|team| PlayerSetup::new("settlers", team).computer())
            .collect();
        Self {
            rules: Rules::sample(),
            map,
            players,
            wonder_ticks: 4500,
            ..Self::default()
        }
    }
}
