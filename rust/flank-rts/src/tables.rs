//! A setup that has been checked, with its names turned into numbers.

use std::collections::BTreeMap;

use flank_core::limits::{count, range};
use flank_core::{Invalid, Name};
use serde::{Deserialize, Serialize};

use crate::number::GRAIN;
use crate::{
    Action, Cell, Condition, Fixed, Map, Placement, Rules, Setup, Stat, TICK_RATE, Technology,
    UnitType,
};

/// The most resources.
pub const RESOURCES: usize = 4;
pub(crate) const PLAYERS: usize = 8;
pub(crate) const UNITS: usize = 200_000;
const TYPES: usize = 1024;
pub(crate) const MOST: u32 = 1_000_000;

pub(crate) type Stock = [u32; RESOURCES];

/// The index of a type in [`Rules::units`].
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Kind(pub u16);

/// An index in [`Rules::technologies`].
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Tech(pub u16);

/// A type's numbers for one player, with their upgrades.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Stats {
    /// When it is whole.
    pub health: u32,
    /// Taken off each blow.
    pub armor: u32,
    /// The damage of a blow.
    pub attack: u32,
    /// From its edge to its target's.
    pub range: Fixed,
    /// In a second.
    pub speed: Fixed,
    /// How far it sees.
    pub sight: u32,
    /// How much it carries.
    pub carry: u32,
    /// In grains: its way in a tick, and its radius or half its side.
    pub(crate) stride: i32,
    pub(crate) half: i32,
    pub(crate) is_building: bool,
    pub(crate) fires_on_the_move: bool,
}

/// What something costs and needs.
#[derive(Clone, Default)]
pub(crate) struct Terms {
    pub cost: Stock,
    pub age: u32,
    pub techs: Vec<Tech>,
    pub buildings: Vec<Kind>,
}

#[derive(Clone, Default)]
pub(crate) struct Row {
    pub terms: Terms,
    pub bounty: Stock,
    pub makes: Vec<Kind>,
    pub researches: Vec<Tech>,
    pub deposit: Option<(u8, u32)>,
}

pub(crate) struct Tables {
    pub setup: Setup,
    pub rows: Vec<Row>,
    pub techs: Vec<Terms>,
}

fn find<'a>(
    field: &str,
    name: &str,
    what: &str,
    mut names: impl Iterator<Item = &'a String>,
) -> Result<u16, Invalid> {
    names
        .position(|other| other == name)
        .map(|at| at as u16)
        .ok_or_else(|| Invalid::new(field, format!("{name:?}"), format!("the name of {what}")))
}

/// What an error calls a type.
pub(crate) fn title(name: &str, source: &str) -> String {
    if source.is_empty() {
        name.into()
    } else {
        format!("{name} ({source})")
    }
}

impl Rules {
    /// A unit type by its name.
    pub fn kind(&self, name: &str) -> Result<Kind, Invalid> {
        find(
            "unit",
            name,
            "a unit type",
            self.units.iter().map(|unit| &unit.name),
        )
        .map(Kind)
    }

    /// A technology by its name.
    pub fn tech(&self, name: &str) -> Result<Tech, Invalid> {
        find(
            "technology",
            name,
            "a technology",
            self.technologies.iter().map(|tech| &tech.name),
        )
        .map(Tech)
    }

    /// The index of a resource.
    pub fn resource(&self, name: &str) -> Result<usize, Invalid> {
        find("resource", name, "a resource", self.resources.iter()).map(usize::from)
    }

    pub(crate) fn faction(&self, name: &str) -> Result<u16, Invalid> {
        find(
            "faction",
            name,
            "a faction",
            self.factions.iter().map(|faction| &faction.name),
        )
    }

    pub(crate) fn stock(&self, field: &str, amounts: &[(String, u32)]) -> Result<Stock, Invalid> {
        let mut stock = Stock::default();
        for (name, amount) in amounts {
            range(name, *amount, 0..=MOST).map_err(|error| error.within(field))?;
            stock[self.resource(name).map_err(|error| error.renamed(field))?] = *amount;
        }
        Ok(stock)
    }

    /// The unit types and the technologies among some names.
    fn sort(&self, field: &str, names: &[String]) -> Result<(Vec<Kind>, Vec<Tech>), Invalid> {
        count(field, names.len(), 0..=64)?;
        let kinds = names.iter().flat_map(|name| self.kind(name));
        let techs = names.iter().flat_map(|name| self.tech(name));
        match names
            .iter()
            .find(|name| self.kind(name).is_err() && self.tech(name).is_err())
        {
            Some(name) => Err(Invalid::new(
                field,
                format!("{name:?}"),
                "the name of a unit type or a technology",
            )),
            None => Ok((kinds.collect(), techs.collect())),
        }
    }

    fn terms(
        &self,
        cost: &[(String, u32)],
        requires: &[String],
        age: u32,
    ) -> Result<Terms, Invalid> {
        let (buildings, techs) = self.sort("requires", requires)?;
        Ok(Terms {
            cost: self.stock("cost", cost)?,
            age,
            techs,
            buildings,
        })
    }

    fn row(&self, unit: &UnitType) -> Result<Row, Invalid> {
        let metres = |most| Fixed::ZERO..=Fixed::whole(most);
        for (field, value) in [
            ("health", unit.health),
            ("attack_ticks", unit.attack_ticks),
            ("build_ticks", unit.build_ticks),
            ("gather_ticks", unit.gather_ticks),
        ] {
            range(field, value, 1..=MOST)?;
        }
        for (field, value) in [
            ("armor", unit.armor),
            ("attack", unit.attack),
            ("regeneration", unit.regeneration),
            ("carry", unit.carry),
        ] {
            range(field, value, 0..=MOST)?;
        }
        range("supply_used", unit.supply_used, 0..=1000).and(range(
            "supply_given",
            unit.supply_given,
            0..=1000,
        ))?;
        range("range", unit.range, metres(32)).and(range("splash", unit.splash, metres(8)))?;
        range("speed", unit.speed, metres(12)).and(range(
            "radius",
            unit.radius,
            Fixed::hundredths(10)..=Fixed::whole(1),
        ))?;
        range("sight", unit.sight, 0..=32).and(range(
            "footprint",
            unit.footprint,
            u32::from(unit.deposit.is_some())..=8,
        ))?;
        let (makes, researches) = self.sort("produces", &unit.produces)?;
        let misfits = makes
            .iter()
            .map(|kind| &self.units[usize::from(kind.0)])
            .filter(|made| (made.footprint > 0) == (unit.footprint > 0));
        let unlearnt = researches
            .iter()
            .filter(|_| unit.footprint == 0)
            .map(|tech| &self.technologies[usize::from(tech.0)].name);
        if let Some(name) = misfits.map(|made| &made.name).chain(unlearnt).next() {
            return Err(Invalid::new(
                "produces",
                format!("{name:?}"),
                if unit.footprint > 0 {
                    "a unit or a technology, in a building"
                } else {
                    "a building, in a unit"
                },
            ));
        }
        let deposit = unit.deposit.as_ref().map(|(name, amount)| {
            range("deposit", *amount, 1..=MOST)
                .and(
                    self.resource(name)
                        .map_err(|error| error.renamed("deposit")),
                )
                .map(|at| (at as u8, *amount))
        });
        Ok(Row {
            terms: self.terms(&unit.cost, &unit.requires, unit.age)?,
            bounty: self.stock("bounty", &unit.bounty)?,
            makes,
            researches,
            deposit: deposit.transpose()?,
        })
    }

    fn check_technology(&self, tech: &Technology) -> Result<Terms, Invalid> {
        range("ticks", tech.ticks, 1..=MOST)?;
        count("upgrades", tech.upgrades.len(), 0..=64)?;
        for upgrade in &tech.upgrades {
            range(
                "amount",
                upgrade.amount,
                Fixed::ZERO..=Fixed::whole(MOST as i32),
            )?;
            upgrade
                .units
                .iter()
                .try_for_each(|name| self.kind(name).map(drop))?;
        }
        self.terms(&tech.cost, &tech.requires, tech.age)
    }

    /// Refuses something that needs itself, and names the loop. An age needs one of the technologies that lead to it.
    fn check_tree(&self) -> Result<(), Invalid> {
        let units = self
            .units
            .iter()
            .map(|unit| (&unit.name, (&unit.requires, unit.age)));
        let techs = self
            .technologies
            .iter()
            .map(|tech| (&tech.name, (&tech.requires, tech.age)));
        let mut left: BTreeMap<_, _> = units.chain(techs).collect();
        let mut ways: BTreeMap<_, Vec<_>> = BTreeMap::new();
        for tech in self.technologies.iter().filter(|tech| tech.advances_age) {
            ways.entry(tech.age.saturating_add(1))
                .or_default()
                .push(&tech.name);
        }
        let lack = |name: &String, left: &BTreeMap<&String, (&Vec<String>, u32)>| {
            let (needs, age) = left[name];
            let ways = ways
                .get(&age)
                .filter(|ways| ways.iter().all(|way| left.contains_key(way)));
            needs
                .iter()
                .chain(ways.into_iter().flatten().copied())
                .find(|need| left.contains_key(need))
                .cloned()
        };
        while let Some(name) = left
            .keys()
            .find(|name| lack(name, &left).is_none())
            .copied()
        {
            left.remove(name);
        }
        let mut trail: Vec<String> = Vec::new();
        let mut next = left.keys().next().map(|name| name.to_string());
        while let Some(name) = next {
            if let Some(start) = trail.iter().position(|other| *other == name) {
                return Err(Invalid::new(
                    "the technology tree",
                    format!(
                        "a loop ({} requires {name})",
                        trail[start..].join(" requires ")
                    ),
                    "free of loops",
                ));
            }
            next = lack(&name, &left);
            trail.push(name);
        }
        Ok(())
    }

    fn check_names(&self) -> Result<(), Invalid> {
        count(
            "the number of resources",
            self.resources.len(),
            0..=RESOURCES,
        )?;
        count(
            "the number of types",
            self.units.len() + self.technologies.len() + self.factions.len(),
            0..=TYPES,
        )?;
        let types = self
            .units
            .iter()
            .map(|unit| &unit.name)
            .chain(self.technologies.iter().map(|tech| &tech.name));
        let lists: [(_, Vec<_>); 3] = [
            ("type or technology", types.collect()),
            ("resource", self.resources.iter().collect()),
            (
                "faction",
                self.factions.iter().map(|faction| &faction.name).collect(),
            ),
        ];
        for (what, mut names) in lists {
            names
                .iter()
                .try_for_each(|name| Name::from(name.as_str()).validate("name"))?;
            names.sort();
            if let Some(pair) = names.windows(2).find(|pair| pair[0] == pair[1]) {
                return Err(Invalid::new(
                    "name",
                    format!("{:?}", pair[0]),
                    format!("used by only one {what}"),
                ));
            }
        }
        Ok(())
    }
}

impl Map {
    /// The terrain of a cell. Off the map, and at its rim, that is cliff.
    pub fn terrain_at(&self, Cell(x, y): Cell) -> u8 {
        let is_inside =
            (1..self.width as i32 - 1).contains(&x) && (1..self.height as i32 - 1).contains(&y);
        is_inside
            .then(|| {
                self.terrain
                    .get(y as usize * self.width as usize + x as usize)
                    .copied()
            })
            .flatten()
            .unwrap_or(Self::CLIFF)
    }

    fn check_ground(&self, field: &str, cell: Cell) -> Result<(), Invalid> {
        (self.terrain_at(cell) != Self::CLIFF)
            .then_some(())
            .ok_or_else(|| {
                Invalid::new(
                    field,
                    format!("{cell}, inside a cliff or off the map"),
                    "on open ground",
                )
            })
    }

    /// Checks its size, and that its starts and placements are on open ground.
    pub fn check(&self) -> Result<(), Invalid> {
        range("width", self.width, 8..=1024).and(range("height", self.height, 8..=1024))?;
        let cells = (self.width * self.height) as usize;
        count("the length of terrain", self.terrain.len(), cells..=cells)?;
        count(
            "the number of placements",
            self.placements.len(),
            0..=16_384,
        )?;
        self.starts.iter().enumerate().try_for_each(|(at, start)| {
            self.check_ground(&format!("the start of player {at}"), *start)
        })?;
        self.placements.iter().try_for_each(|placed| {
            self.check_ground(&format!("the place of a {}", placed.unit), placed.cell)
        })
    }
}

fn check_player(player: u8, players: usize) -> Result<(), Invalid> {
    count("player", player.into(), 0..=players.saturating_sub(1))
}

impl Tables {
    pub fn new(setup: Setup) -> Result<Self, Invalid> {
        let rules = &setup.rules;
        rules.check_names()?;
        let rows = rules.units.iter().map(|unit| {
            rules
                .row(unit)
                .map_err(|error| error.within(title(&unit.name, &unit.source)))
        });
        let techs = rules.technologies.iter().map(|tech| {
            rules
                .check_technology(tech)
                .map_err(|error| error.within(title(&tech.name, &tech.source)))
        });
        let (rows, techs) = (
            rows.collect::<Result<_, _>>()?,
            techs.collect::<Result<_, _>>()?,
        );
        rules.check_tree()?;
        for faction in &rules.factions {
            let units = faction.units.iter().try_for_each(|(name, number)| {
                rules.kind(name).and(range(name, *number, 0..=UNITS as u32))
            });
            units
                .and(count("units", faction.units.len(), 0..=64))
                .and(rules.stock("resources", &faction.resources))
                .map_err(|error| error.within(title(&faction.name, &faction.source)))?;
        }
        count("the number of factions", rules.factions.len(), 1..=TYPES)?;
        setup.map.check().map_err(|error| error.within("map"))?;
        count("the number of players", setup.players.len(), 1..=PLAYERS)?;
        count(
            "the number of the map's starts",
            setup.map.starts.len(),
            setup.players.len()..=PLAYERS,
        )?;
        for (at, player) in setup.players.iter().enumerate() {
            rules
                .faction(&player.faction)
                .and(range("team", player.team, 0..=7))
                .map_err(|error| error.within(format!("players[{at}]")))?;
        }
        count("the number of triggers", setup.triggers.len(), 0..=TYPES)?;
        let tables = Self { setup, rows, techs };
        tables
            .setup
            .map
            .placements
            .iter()
            .try_for_each(|placed| tables.check_placement(placed))
            .map_err(|error| error.within("map"))?;
        for (at, trigger) in tables.setup.triggers.iter().enumerate() {
            let actions = trigger
                .actions
                .iter()
                .try_for_each(|action| tables.check_action(action, tables.setup.players.len()))
                .and(count("actions", trigger.actions.len(), 0..=64));
            actions
                .and(tables.check_condition(&trigger.condition))
                .map_err(|error| error.within(format!("triggers[{at}]")))?;
        }
        Ok(tables)
    }

    fn check_placement(&self, placed: &Placement) -> Result<(), Invalid> {
        let kind = self.setup.rules.kind(&placed.unit)?;
        range(
            "count",
            placed.count,
            1..=if self.unit(kind).footprint > 0 {
                64
            } else {
                UNITS as u32
            },
        )?;
        self.setup.map.check_ground("cell", placed.cell)
    }

    fn check_area(&self, cell: Cell, radius: u32) -> Result<(), Invalid> {
        range("x", cell.0, 0..=1024)
            .and(range("y", cell.1, 0..=1024))
            .and(range("radius", radius, 0..=2048))
    }

    fn check_condition(&self, condition: &Condition) -> Result<(), Invalid> {
        let rules = &self.setup.rules;
        let players = self.setup.players.len();
        let known =
            |name: &Option<String>| name.iter().try_for_each(|name| rules.kind(name).map(drop));
        match condition {
            Condition::Always => Ok(()),
            Condition::InArea(player, name, _, cell, radius) => check_player(*player, players)
                .and(known(name))
                .and(self.check_area(*cell, *radius)),
            Condition::OwnsAtMost(player, name, _) => {
                check_player(*player, players).and(known(name))
            }
            Condition::Researched(player, name) => {
                rules.tech(name).and(check_player(*player, players))
            }
        }
    }

    /// A guest's own setup can have other players than its match.
    pub fn check_action(&self, action: &Action, players: usize) -> Result<(), Invalid> {
        match action {
            Action::Spawn(placed, goal) => {
                placed
                    .player
                    .map_or(Ok(()), |player| check_player(player, players))?;
                self.check_placement(placed)
                    .and(goal.map_or(Ok(()), |goal| self.setup.map.check_ground("goal", goal)))
            }
            Action::Give(player, name, _) => self
                .setup
                .rules
                .resource(name)
                .and(check_player(*player, players)),
            Action::Remove(player, cell, radius) => {
                check_player(*player, players).and(self.check_area(*cell, *radius))
            }
            Action::Defeat(player) | Action::Win(player) => check_player(*player, players),
            Action::Announce(text) => count("the length of the text", text.len(), 0..=1024),
        }
    }

    #[inline]
    pub fn unit(&self, kind: Kind) -> &UnitType {
        &self.setup.rules.units[usize::from(kind.0)]
    }

    #[inline]
    pub fn row(&self, kind: Kind) -> &Row {
        &self.rows[usize::from(kind.0)]
    }

    pub fn tech(&self, tech: Tech) -> &Technology {
        &self.setup.rules.technologies[usize::from(tech.0)]
    }

    /// Every type's numbers, with some technologies.
    pub fn stats(&self, researched: &[Tech]) -> impl Iterator<Item = Stats> {
        self.setup.rules.units.iter().map(move |unit| {
            let upgrades = researched
                .iter()
                .flat_map(|tech| &self.tech(*tech).upgrades)
                .filter(|upgrade| upgrade.units.contains(&unit.name));
            let bonus = |stat| {
                upgrades
                    .clone()
                    .filter(|upgrade| upgrade.stat == stat)
                    .fold(Fixed::ZERO, |sum, upgrade| sum + upgrade.amount)
            };
            let whole = |base: u32, stat| base.saturating_add(bonus(stat).floor() as u32).min(MOST);
            let is_building = unit.footprint > 0;
            let speed = if is_building {
                Fixed::ZERO
            } else {
                (unit.speed + bonus(Stat::Speed)).min(Fixed::whole(12))
            };
            Stats {
                health: whole(unit.health, Stat::Health),
                armor: whole(unit.armor, Stat::Armor),
                attack: whole(unit.attack, Stat::Attack),
                range: (unit.range + bonus(Stat::Range)).min(Fixed::whole(32)),
                speed,
                sight: whole(unit.sight, Stat::Sight).min(32),
                carry: whole(unit.carry, Stat::Carry),
                stride: (speed.grains() + TICK_RATE as i32 / 2) / TICK_RATE as i32,
                half: if is_building {
                    unit.footprint as i32 * GRAIN / 2
                } else {
                    unit.radius.grains()
                },
                is_building,
                fires_on_the_move: unit.fires_on_the_move,
            }
        })
    }
}
