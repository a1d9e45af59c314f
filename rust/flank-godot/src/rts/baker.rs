//! From a scene to an RTS map.

use flank::rts::{Cell, Map, Placement};
use flank::{Invalid, Kernel, Vec3};
use godot::classes::INode3D;
use godot::prelude::*;

use super::setup::{FlankBattleMap, open_ground};
use super::{owner, point, within};
use crate::bridge::{Bridge, tree};
use crate::class::Tuned;
use crate::report::{self, Report};

#[derive(Default)]
struct MapMarkerData {
    unit_type: StringName,
    player: i32,
    count: u32,
}

flank_class! {
    /// A player's start, or something that stands on the map, under a [FlankMapBaker].
    class FlankMapMarker: Node3D {
        #[init(val = MapMarkerData { player: -1, count: 1, ..Default::default() })]
        data: MapMarkerData,
    }
    tuning {
        /// The name of what stands here. When it is empty, this is the start of [member player].
        #[export]
        unit_type: StringName => data.unit_type;
        /// Whose it is, or -1 for nobody's, as a deposit is.
        #[export(range = (-1.0, 7.0, 1.0))]
        player: i64 => data.player;
        /// How many stand around it.
        #[export(range = (1.0, 1000.0, 1.0, or_greater))]
        count: i64 => data.count;
    }
}

impl FlankMapMarker {
    fn build(&self) -> Result<Placement, Invalid> {
        let data = &self.data;
        let at = tree::placement(&self.to_gd().upcast()).origin;
        Ok(Placement::new(
            &data.unit_type.to_string(),
            owner("player", data.player)?,
            point("position", at)?.cell(),
            data.count,
        ))
    }
}

impl Tuned for FlankMapMarker {
    fn check(&self) -> Result<(), Invalid> {
        owner("player", self.data.player)
            .and(within("count", self.data.count, 1, 200_000))
            .map(drop)
    }

    fn retuned(&mut self) {
        self.base_mut().update_configuration_warnings();
    }
}

#[flank_api]
impl INode3D for FlankMapMarker {
    fn get_configuration_warnings(&self) -> PackedStringArray {
        report::warnings([
            tree::above::<FlankMapBaker>(&self.to_gd().upcast())
                .is_none()
                .then(|| "Put it under a FlankMapBaker.".into()),
            (self.data.unit_type.is_empty() && self.data.player < 0)
                .then(|| "Set player to make it a start, or unit_type to place something.".into()),
        ])
    }
}

#[derive(Default)]
struct MapBakerData {
    size: Vector2i,
    flatness: f32,
    map: Option<Gd<FlankBattleMap>>,
}

flank_class! {
    /// Turns the collision shapes and the [FlankMapMarker]s under it into a [FlankBattleMap]. Press Bake Map in the inspector.
    ///
    /// The map runs from the world's origin toward +X and +Z, and its ground is at height 0. A cell is cliff if there is no ground in it,
    /// if anything in it is higher or lower than [member flatness], or if its metadata `flank_surface` is `water`. The surface `road` cannot be built on.
    class FlankMapBaker: Node3D {
        #[init(val = MapBakerData { size: Vector2i::splat(64), flatness: 0.3, ..Default::default() })]
        data: MapBakerData,
    }
    tuning {
        /// In metres, each from 8 to 1024.
        #[export]
        size: Vector2i => data.size;
        /// How far open ground can be above or below height 0.
        #[export(range = (0.05, 2.0, 0.05, suffix = "m"))]
        flatness: f32 => data.flatness;
        /// What the button bakes into. Save it as a file, and give that to a [FlankBattleSetup].
        #[export]
        map: Option<Gd<FlankBattleMap>> => data.map;
    }
}

#[flank_api(secondary)]
impl FlankMapBaker {
    /// A new map, named after this node. It is null after an error, such as a start inside a cliff. It leaves [member map] as it is.
    #[func]
    fn bake(&self) -> Option<Gd<FlankBattleMap>> {
        self.survey()
            .or_report(&self.to_gd())
            .map(|map| FlankBattleMap::of(&map))
    }
}

/// The middle says what the ground is, and the diagonals find thin walls.
fn terrain(level: &Kernel, Cell(x, z): Cell, flatness: f32) -> u8 {
    let middle = Vec3::new(x as f32 + 0.5, flatness, z as f32 + 0.5);
    let cast = |from: Vec3, to: Vec3| level.cast_ray(middle + from, middle + to, u32::MAX);
    let is_walled = [0.499, -0.499]
        .into_iter()
        .any(|z| cast(Vec3::new(0.499, 0.0, z), Vec3::new(-0.499, 0.0, -z)).is_some());
    let floor = cast(Vec3::Y * 200.0, Vec3::Y * -2.0 * flatness)
        .filter(|hit| !is_walled && hit.position.y <= flatness);
    match floor.as_ref().map(|hit| hit.surface.as_str()) {
        None | Some("water") => Map::CLIFF,
        Some("road") => Map::ROAD,
        Some(_) => Map::OPEN,
    }
}

impl FlankMapBaker {
    fn survey(&self) -> Result<Map, String> {
        let this = self.to_gd().upcast::<Node>();
        let mut markers = Vec::new();
        let level = Bridge::snapshot_of(&this).ok_or("it bakes only inside the scene tree")?;
        let mut map = open_ground(self.data.size).map_err(|error| error.to_string())?;
        for (at, cell) in (0..).zip(&mut map.terrain) {
            *cell = terrain(
                &level,
                Cell(at % self.data.size.x, at / self.data.size.x),
                self.data.flatness,
            );
        }
        if map.terrain.iter().all(|cell| *cell == Map::CLIFF) {
            return Err("there is no ground. Put a floor with collision under it, at height 0, from the world's origin toward +X and +Z".into());
        }
        tree::walk(&this, &mut |node| {
            markers.extend(node.clone().try_cast::<FlankMapMarker>());
            true
        });
        let mut starts = [None; 8];
        for marker in markers {
            let name = this.get_path_to(&marker);
            let placed = marker
                .bind()
                .build()
                .map_err(|error| error.within(&name).to_string())?;
            match (placed.unit.is_empty(), placed.player) {
                _ if map.terrain_at(placed.cell) == Map::CLIFF => {
                    return Err(format!(
                        "the marker {name} is at {}, inside a cliff or off the map. Move it onto open ground",
                        placed.cell
                    ));
                }
                (false, _) => map.placements.push(placed),
                (true, None) => {
                    return Err(format!("the marker {name} needs a player or a unit_type"));
                }
                (true, Some(player))
                    if starts[usize::from(player)].replace(placed.cell).is_some() =>
                {
                    return Err(format!(
                        "the marker {name} is a second start of player {player}"
                    ));
                }
                (true, _) => {}
            }
        }
        (map.name, map.starts) = (
            this.get_name().to_string(),
            starts.iter().map_while(|start| *start).collect(),
        );
        if map.starts.len() < starts.iter().flatten().count().max(1) {
            return Err(format!(
                "player {0} has no start. Add a FlankMapMarker with player {0}",
                map.starts.len()
            ));
        }
        Ok(map)
    }
}

impl Tuned for FlankMapBaker {
    fn check(&self) -> Result<(), Invalid> {
        open_ground(self.data.size)
            .and(within("flatness", self.data.flatness, 0.01, 10.0))
            .map(drop)
    }

    fn retuned(&mut self) {
        self.base_mut().update_configuration_warnings();
    }
}

#[flank_api]
impl INode3D for FlankMapBaker {
    fn get_configuration_warnings(&self) -> PackedStringArray {
        report::warnings([self
            .data
            .map
            .is_none()
            .then(|| "Press Bake Map in the inspector.".into())])
    }
}
