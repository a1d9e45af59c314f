//! What a designer writes: types, a map, players and triggers. Lengths are metres, and times are ticks.

use serde::{Deserialize, Serialize};

use crate::{Cell, Fixed};

/// Amounts, by the name of their resource.
type Amounts = Vec<(String, u32)>;

/// A kind of unit, building or deposit.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct UnitType {
    /// What other data calls it.
    pub name: String,
    /// The file that it came from, for errors.
    pub source: String,
    /// When it is whole.
    pub health: u32,
    /// Taken off each blow, which still does at least 1.
    pub armor: u32,
    /// The damage of a blow. With 0 it does not fight.
    pub attack: u32,
    /// From its edge to its target's.
    pub range: Fixed,
    /// From one blow to the next.
    pub attack_ticks: u32,
    /// Enemies this near to its target are hurt too.
    pub splash: Fixed,
    /// Whether it keeps moving while it fights.
    pub fires_on_the_move: bool,
    /// In a second.
    pub speed: Fixed,
    /// How far it sees.
    pub sight: u32,
    /// The health that it regains in a second.
    pub regeneration: u32,
    /// Of a unit's body.
    pub radius: Fixed,
    /// The side of a building or a deposit. With 0 it is a unit.
    pub footprint: u32,
    /// What it costs.
    pub cost: Amounts,
    /// What its killer gets.
    pub bounty: Amounts,
    /// The time to train it, or for one worker to build it.
    pub build_ticks: u32,
    /// The supply that it takes.
    pub supply_used: u32,
    /// The supply that it gives.
    pub supply_given: u32,
    /// The technologies and the buildings that a player needs for it.
    pub requires: Vec<String>,
    /// The age that a player needs for it. Players start in age 0.
    pub age: u32,
    /// What a building trains and researches, or what a unit builds.
    pub produces: Vec<String>,
    /// How much a worker carries. With 0 it does not gather.
    pub carry: u32,
    /// The time to gather one load.
    pub gather_ticks: u32,
    /// Whether workers bring their loads here.
    pub is_depot: bool,
    /// Whether holding it wins.
    pub is_wonder: bool,
    /// The resource that can be gathered from it, and how much.
    pub deposit: Option<(String, u32)>,
}

impl UnitType {
    /// An unarmed unit.
    pub fn new(name: &str) -> Self {
        Self {
            name: name.into(),
            source: String::new(),
            health: 100,
            armor: 0,
            attack: 0,
            range: Fixed::hundredths(30),
            attack_ticks: 25,
            splash: Fixed::ZERO,
            fires_on_the_move: false,
            speed: Fixed::whole(4),
            sight: 8,
            regeneration: 0,
            radius: Fixed::hundredths(40),
            footprint: 0,
            cost: Vec::new(),
            bounty: Vec::new(),
            build_ticks: 250,
            supply_used: 0,
            supply_given: 0,
            requires: Vec::new(),
            age: 0,
            produces: Vec::new(),
            carry: 0,
            gather_ticks: 50,
            is_depot: false,
            is_wonder: false,
            deposit: None,
        }
    }
}

/// What an upgrade raises.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub enum Stat {
    /// [`UnitType::attack`].
    #[default]
    Attack,
    /// [`UnitType::armor`].
    Armor,
    /// [`UnitType::health`], of those that are there too.
    Health,
    /// [`UnitType::range`].
    Range,
    /// [`UnitType::speed`].
    Speed,
    /// [`UnitType::sight`].
    Sight,
    /// [`UnitType::carry`].
    Carry,
}

/// One effect of a technology.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Upgrade {
    /// The types that get it.
    pub units: Vec<String>,
    /// What it raises.
    pub stat: Stat,
    /// By how much.
    pub amount: Fixed,
}

/// Something to research, once.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Technology {
    /// What other data calls it.
    pub name: String,
    /// The file that it came from, for errors.
    pub source: String,
    /// What it costs.
    pub cost: Amounts,
    /// How long it takes.
    pub ticks: u32,
    /// The technologies and the buildings that a player needs for it.
    pub requires: Vec<String>,
    /// The age that a player needs for it.
    pub age: u32,
    /// Whether it takes the player to the age after that.
    pub advances_age: bool,
    /// What it improves.
    pub upgrades: Vec<Upgrade>,
}

/// What a player starts with. What they can make follows from that.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Faction {
    /// What other data calls it.
    pub name: String,
    /// The file that it came from, for errors.
    pub source: String,
    /// How many of each type.
    pub units: Vec<(String, u32)>,
    /// The first stock.
    pub resources: Amounts,
}

/// The types of a game.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Rules {
    /// The names of up to four resources.
    pub resources: Vec<String>,
    /// Units, buildings and deposits.
    pub units: Vec<UnitType>,
    /// Technologies.
    pub technologies: Vec<Technology>,
    /// Factions.
    pub factions: Vec<Faction>,
    /// The most supply that buildings can give a player.
    pub supply_limit: u32,
}

/// Something that is on a map from the start.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Placement {
    /// Its type.
    pub unit: String,
    /// Whose it is. It is left out of a match without that player.
    pub player: Option<u8>,
    /// Its middle.
    pub cell: Cell,
    /// How many.
    pub count: u32,
}

impl Placement {
    /// Some of a type, around a cell.
    pub fn new(unit: &str, player: Option<u8>, cell: Cell, count: u32) -> Self {
        Self {
            unit: unit.into(),
            player,
            cell,
            count,
        }
    }
}

/// A flat map. Its outermost cells are always cliff.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Map {
    /// What a game calls it.
    pub name: String,
    /// In cells, from 8 to 1024.
    pub width: u32,
    /// In cells, from 8 to 1024.
    pub height: u32,
    /// Row by row: [`Map::OPEN`], [`Map::CLIFF`] or [`Map::ROAD`].
    #[serde(with = "serde_bytes")]
    pub terrain: Vec<u8>,
    /// Where each player starts.
    pub starts: Vec<Cell>,
    /// Deposits, and anything else that stands there.
    pub placements: Vec<Placement>,
}

impl Map {
    /// Can be walked and built on.
    pub const OPEN: u8 = 0;
    /// Can be neither.
    pub const CLIFF: u8 = 1;
    /// Can be walked on.
    pub const ROAD: u8 = 2;

    /// Open ground.
    pub fn new(width: u32, height: u32) -> Self {
        Self {
            width,
            height,
            terrain: vec![Self::OPEN; width.min(1024) as usize * height.min(1024) as usize],
            ..Self::default()
        }
    }

    /// Sets the terrain from one corner to another, both included.
    pub fn fill(&mut self, first: Cell, last: Cell, terrain: u8) {
        let width = self.width.max(1) as usize;
        for (at, cell) in self.terrain.iter_mut().enumerate() {
            if (first.0..=last.0).contains(&((at % width) as i32))
                && (first.1..=last.1).contains(&((at / width) as i32))
            {
                *cell = terrain;
            }
        }
    }
}

/// One side of a match.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct PlayerSetup {
    /// Their faction.
    pub faction: String,
    /// From 0 to 7. A team shares its sight, and wins together.
    pub team: u8,
    /// Whether the computer gives their orders.
    pub is_computer: bool,
    /// Whether they are the waves: nobody leads them, and they lose once every trigger that spawns for them is over and their units are dead.
    pub is_waves: bool,
}

impl PlayerSetup {
    /// A person.
    pub fn new(faction: &str, team: u8) -> Self {
        Self {
            faction: faction.into(),
            team,
            is_computer: false,
            is_waves: false,
        }
    }

    /// The same, played by the computer.
    pub fn computer(self) -> Self {
        Self {
            is_computer: true,
            ..self
        }
    }
}

/// What a trigger waits for. With no type, any counts.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub enum Condition {
    /// Nothing.
    #[default]
    Always,
    /// A player has at least so many of a type, within some cells of a cell.
    InArea(u8, Option<String>, u32, Cell, u32),
    /// A player has at most so many of a type.
    OwnsAtMost(u8, Option<String>, u32),
    /// A player has a technology.
    Researched(u8, String),
}

/// What a trigger or a [`Rule`](crate::Rule) does.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub enum Action {
    /// Adds units, who attack toward a cell if there is one.
    Spawn(Placement, Option<Cell>),
    /// Gives a player some of a resource, or takes it.
    Give(u8, String, i32),
    /// Removes a player's units within some cells of a cell.
    Remove(u8, Cell, u32),
    /// A player loses.
    Defeat(u8),
    /// A player's team wins.
    Win(u8),
    /// Only reports this text.
    Announce(String),
}

/// A rule that is data.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Trigger {
    /// It waits until this tick.
    pub first_tick: u32,
    /// And then for this, which is looked at five times a second.
    pub condition: Condition,
    /// What it does.
    pub actions: Vec<Action>,
    /// How often it fires again.
    pub repeats: u32,
    /// The least time between two firings.
    pub interval_ticks: u32,
}

/// All that a match starts from.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Setup {
    /// The types.
    pub rules: Rules,
    /// The map.
    pub map: Map,
    /// From 1 to 8.
    pub players: Vec<PlayerSetup>,
    /// The rules that are data.
    pub triggers: Vec<Trigger>,
    /// How long a wonder must stand to win. With 0 none wins.
    pub wonder_ticks: u32,
    /// Whether everyone sees everything.
    pub is_revealed: bool,
    /// Keys the computer's choices.
    pub seed: u64,
}
