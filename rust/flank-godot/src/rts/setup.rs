//! A map, its players, and all that a match starts from.

use crate::enums::Choice;
use flank::Invalid;
use flank::rts::{Map, Placement, PlayerSetup, Setup};
use godot::prelude::*;

use super::trigger::FlankTrigger;
use super::types::FlankBattleRules;
use super::{cell, owner, ticks, within};
use crate::lists::{List, Resources};
use crate::resources::{Slots, build_all};

#[derive(Default)]
struct PlacementData {
    unit_type: StringName,
    player: i32,
    cell: Vector2i,
    count: u32,
}

flank_class! {
    /// Something that is on a [FlankBattleMap] from the start. A [FlankMapMarker] is baked into one.
    class FlankPlacement: Resource {
        #[init(val = PlacementData { player: -1, count: 1, ..Default::default() })]
        data: PlacementData,
    }
    tuning {
        /// The name of its type.
        #[export]
        unit_type: StringName => data.unit_type;
        /// Whose it is, or -1 for nobody's. It is left out of a match without that player.
        #[export(range = (-1.0, 7.0, 1.0))]
        player: i64 => data.player;
        /// The x and z of its middle.
        #[export]
        cell: Vector2i => data.cell;
        /// How many.
        #[export(range = (1.0, 1000.0, 1.0, or_greater))]
        count: i64 => data.count;
    }
}

impl FlankPlacement {
    fn build(&self) -> Result<Placement, Invalid> {
        let data = &self.data;
        Ok(Placement::new(
            &data.unit_type.to_string(),
            owner("player", data.player)?,
            cell(data.cell),
            data.count,
        ))
    }
}

#[derive(Default)]
struct BattleMapData {
    map_name: GString,
    size: Vector2i,
    terrain: PackedByteArray,
    starts: Array<Vector2i>,
    placements: Slots<FlankPlacement>,
}

flank_class! {
    /// A flat map in cells of a square metre, from the world's origin toward +X and +Z. A [FlankMapBaker] makes one.
    ///
    /// Its outermost cells are always cliff.
    class FlankBattleMap: Resource {
        #[init(val = BattleMapData { size: Vector2i::splat(64), ..Default::default() })]
        data: BattleMapData,
    }
    tuning {
        /// A replay keeps it, so that a game can show the right scenery.
        #[export]
        map_name: GString => data.map_name;
        /// In cells, each from 8 to 1024.
        #[export]
        size: Vector2i => data.size;
        /// A byte for each cell, row by row, such as [constant TERRAIN_CLIFF]. When it is empty, all is open.
        #[export]
        terrain: PackedByteArray => data.terrain;
        /// The cell where each player starts.
        #[export]
        starts: List<Vector2i> => data.starts;
        /// Deposits, and anything else that stands there.
        #[export]
        placements: Resources<FlankPlacement> => data.placements;
    }
    constants {
        /// Can be walked and built on.
        TERRAIN_OPEN = 0;
        /// Can be neither.
        TERRAIN_CLIFF = 1;
        /// Can be walked on.
        TERRAIN_ROAD = 2;
    }
}

impl FlankBattleMap {
    pub fn of(map: &Map) -> Gd<Self> {
        let placement = |placed: &Placement| {
            let mut resource = FlankPlacement::new_gd();
            resource.bind_mut().data = PlacementData {
                unit_type: placed.unit.as_str().into(),
                player: placed.player.map_or(-1, i32::from),
                cell: Vector2i::new(placed.cell.0, placed.cell.1),
                count: placed.count,
            };
            Some(resource)
        };
        let mut resource = Self::new_gd();
        resource.bind_mut().data = BattleMapData {
            map_name: map.name.as_str().into(),
            size: Vector2i::new(map.width as i32, map.height as i32),
            terrain: map.terrain.as_slice().into(),
            starts: map
                .starts
                .iter()
                .map(|start| Vector2i::new(start.0, start.1))
                .collect(),
            placements: map.placements.iter().map(placement).collect(),
        };
        resource
    }

    fn build(&self) -> Result<Map, Invalid> {
        let data = &self.data;
        let mut map = open_ground(self.data.size)?;
        if !data.terrain.is_empty() {
            map.terrain = data.terrain.to_vec();
        }
        (map.name, map.starts) = (
            data.map_name.to_string(),
            data.starts.iter_shared().map(cell).collect(),
        );
        map.placements = build_all(&data.placements, FlankPlacement::build)?;
        Ok(map)
    }
}

pub fn open_ground(size: Vector2i) -> Result<Map, Invalid> {
    Ok(Map::new(
        within("size", size.x, 8, 1024)? as u32,
        within("size", size.y, 8, 1024)? as u32,
    ))
}

#[derive(Default)]
struct BattlePlayerData {
    faction: StringName,
    team: i32,
    control: Control,
}

flank_class! {
    /// One side of a match. Its place in [member FlankBattleSetup.players] is its number.
    class FlankBattlePlayer: Resource {
        #[init(val = BattlePlayerData { team: -1, ..Default::default() })]
        data: BattlePlayerData,
    }
    tuning {
        /// The name of a faction. When it is empty, the first.
        #[export]
        faction: StringName => data.faction;
        /// A team shares its sight, and wins together. With -1, the team is the player's own number.
        #[export(range = (-1.0, 7.0, 1.0))]
        team: i64 => data.team;
        /// Who gives its orders.
        #[export]
        control: Choice<Control> => data.control;
    }
    enums {
        #[declare] Control {
            /// Someone at a screen. The host is the first of these.
            CONTROL_PERSON = 0 => Person;
            /// The computer, which sees only what its fog allows.
            CONTROL_COMPUTER = 1 => Computer;
            /// Nobody. It loses once every trigger that spawns for it is over, and its units are dead.
            CONTROL_WAVES = 2 => Waves;
        }
    }
}

impl FlankBattlePlayer {
    /// The setup fills in a missing team or faction.
    fn build(&self) -> Result<PlayerSetup, Invalid> {
        let mut player = PlayerSetup::new(
            &self.data.faction.to_string(),
            owner("team", self.data.team)?.unwrap_or(u8::MAX),
        );
        player.is_computer = self.data.control == Control::Computer;
        player.is_waves = self.data.control == Control::Waves;
        Ok(player)
    }
}

#[derive(Default)]
struct BattleSetupData {
    rules: Option<Gd<FlankBattleRules>>,
    map: Option<Gd<FlankBattleMap>>,
    players: Slots<FlankBattlePlayer>,
    triggers: Slots<FlankTrigger>,
    wonder_seconds: f32,
    is_revealed: bool,
    random_seed: i64,
}

flank_class! {
    /// All that an RTS match starts from. It is read once, as the match starts.
    class FlankBattleSetup: Resource {
        #[init(val = BattleSetupData { wonder_seconds: 180.0, ..Default::default() })]
        data: BattleSetupData,
    }
    tuning {
        /// Without them, a small built-in game.
        #[export]
        rules: Option<Gd<FlankBattleRules>> => data.rules;
        /// Without one, a field of 96 m with eight starts, each with a deposit of every resource.
        #[export]
        map: Option<Gd<FlankBattleMap>> => data.map;
        /// Up to eight. With none, a person plays against the computer.
        #[export]
        players: Resources<FlankBattlePlayer> => data.players;
        /// Waves, rewards and goals.
        #[export]
        triggers: Resources<FlankTrigger> => data.triggers;
        /// How long a wonder must stand to win. With 0 none wins.
        #[export(range = (0.0, 1800.0, 1.0, or_greater, suffix = "s"))]
        wonder_seconds: f32 => data.wonder_seconds;
        /// Whether there is no fog.
        #[export]
        is_revealed: bool => data.is_revealed;
        /// Keys the computer's choices.
        #[export]
        random_seed: i64 => data.random_seed;
    }
}

impl FlankBattleSetup {
    pub fn catalog(&self) -> Option<Gd<FlankBattleRules>> {
        self.data.rules.clone()
    }

    pub fn build(&self) -> Result<Setup, Invalid> {
        let data = &self.data;
        let mut players = build_all(&self.data.players, FlankBattlePlayer::build)?;
        if let Some(at) = data
            .players
            .iter_shared()
            .take(players.len())
            .position(|slot| slot.is_none())
        {
            return Err(Invalid::new(
                &format!("players[{at}]"),
                "empty",
                "a player, since it numbers those after it",
            ));
        }
        if players.is_empty() {
            players = vec![PlayerSetup::new("", 0), PlayerSetup::new("", 1).computer()];
        }
        // The field has all its mines however many play, so that a guest's is the host's.
        let mut setup = Setup::skirmish(8);
        if let Some(rules) = &data.rules {
            setup.rules = rules.bind().build()?;
            let deposits = setup.rules.resources.iter().filter_map(|name| {
                setup
                    .rules
                    .units
                    .iter()
                    .find(|unit| unit.deposit.as_ref().is_some_and(|(held, _)| held == name))
            });
            let mines = std::mem::take(&mut setup.map.placements);
            for unit in deposits {
                setup.map.placements.extend(
                    mines
                        .iter()
                        .map(|mine| Placement::new(&unit.name, None, mine.cell, 1)),
                );
            }
        }
        if let Some(map) = &data.map {
            setup.map = map.bind().build()?;
        }
        for (number, player) in players.iter_mut().enumerate() {
            if player.team == u8::MAX {
                player.team = number as u8;
            }
            if let Some(first) = setup
                .rules
                .factions
                .first()
                .filter(|_| player.faction.is_empty())
            {
                player.faction.clone_from(&first.name);
            }
        }
        (setup.players, setup.triggers) =
            (players, build_all(&data.triggers, FlankTrigger::build)?);
        (setup.wonder_ticks, setup.is_revealed, setup.seed) = (
            ticks("wonder_seconds", data.wonder_seconds)?,
            data.is_revealed,
            data.random_seed as u64,
        );
        Ok(setup)
    }
}

battle_resource!(
    FlankPlacement,
    FlankBattleMap,
    FlankBattlePlayer,
    FlankBattleSetup
);
