//! Reads the terrain addon Terrain3D. Its own collision covers only the ground near one camera, so its maps are read instead.

use std::collections::BTreeMap;

use flank::{
    Affine3A, BodyDefinition, BodyEdit, Command, HeightField, Kernel, Key, Name, Part, Pose, Shape,
    Vec3,
};
use godot::classes::image::Format;
use godot::classes::{Image, Script};
use godot::prelude::*;

use super::watcher::Watcher;
use super::{heights, leave_out};

const CLASS: &str = "Terrain3D";
/// In the bits of a control map's value.
const HOLE: u32 = 1 << 2;
/// The signals of its data that say that anything may have changed.
const SIGNALS: [&str; 3] = [
    "region_map_changed",
    "height_maps_changed",
    "control_maps_changed",
];

pub fn is_terrain(node: &Gd<Node>) -> bool {
    let is_named = |script: Gd<Script>| script.get_global_name() == CLASS;
    node.is_class(CLASS) || node.get_script().is_some_and(is_named)
}

struct Region {
    heights: PackedByteArray,
    controls: PackedByteArray,
}

/// The maps of every region, by its location.
struct Maps {
    /// The heights along a region, and the metres between two.
    side: i32,
    spacing: f32,
    regions: BTreeMap<(i32, i32), Region>,
}

impl Maps {
    fn read(data: &mut Gd<Object>) -> Result<Self, String> {
        let mut maps = Self {
            side: 0,
            spacing: 1.0,
            regions: BTreeMap::new(),
        };
        let list = data.try_call("get_regions_active", &[]).ok();
        let list = list
            .and_then(|list| list.try_to::<AnyArray>().ok())
            .ok_or("its data has no list of regions")?;
        for region in list
            .iter_shared()
            .filter_map(|region| region.try_to::<Gd<Object>>().ok())
        {
            let (Ok(Vector2i { x, y }), Ok(side @ 1..=4096), Ok(spacing)) = (
                region.get("location").try_to(),
                region.get("region_size").try_to::<i32>(),
                region.get("vertex_spacing").try_to_relaxed::<f32>(),
            ) else {
                return Err("a region lacks its location, its size or its spacing".into());
            };
            let map = |name: &str| {
                let image = region.get(name).try_to::<Gd<Image>>().ok();
                let fits = |image: &Gd<Image>| {
                    image.get_format() == Format::RF && image.get_size() == Vector2i::splat(side)
                };
                let problem = || {
                    format!(
                        "the {name} of the region at ({x}, {y}) is no FORMAT_RF image of {side} a side"
                    )
                };
                image
                    .filter(fits)
                    .map(|image| image.get_data())
                    .ok_or_else(problem)
            };
            let heights = map("height_map")?;
            let controls = map("control_map")?;
            if !maps.regions.is_empty() && side != maps.side {
                return Err("its regions differ in size".into());
            }
            (maps.side, maps.spacing) = (side, spacing);
            maps.regions.insert((x, y), Region { heights, controls });
        }
        Ok(maps)
    }

    /// A rectangle of the heights of a region, which go on into the regions at its +X and +Z.
    fn heights(&self, (x, z): (i32, i32), first: Vector2i, last: Vector2i) -> Vec<f32> {
        let mut heights =
            Vec::with_capacity(((last.x - first.x + 1) * (last.y - first.y + 1)) as usize);
        for row in first.y..=last.y {
            for (next, columns) in [
                (0, first.x..(last.x + 1).min(self.side)),
                (1, 0..i32::from(last.x == self.side)),
            ] {
                let start = row % self.side * self.side;
                let range = (start + columns.start) as usize
                    ..(start + columns.end.max(columns.start)) as usize;
                let Some(region) = self
                    .regions
                    .get(&(x.saturating_add(next), z.saturating_add(row / self.side)))
                else {
                    heights.extend(range.map(|_| f32::NAN));
                    continue;
                };
                let [own, controls] = [&region.heights, &region.controls]
                    .map(|map| &map.as_slice().as_chunks().0[range.clone()]);
                heights.extend(own.iter().zip(controls).map(|(height, control)| {
                    if u32::from_le_bytes(*control) & HOLE == 0 {
                        f32::from_le_bytes(*height)
                    } else {
                        f32::NAN
                    }
                }));
            }
        }
        heights
    }
}

/// One terrain node. Each of its regions is a body.
pub struct Terrain {
    pub node: Gd<Node3D>,
    pub key: Key,
    surface: Name,
    /// Its data, its layers and its spacing, when it was last read.
    seen: Option<(Option<InstanceId>, u32, Variant)>,
    regions: BTreeMap<(i32, i32), Key>,
}

impl Terrain {
    pub fn new(node: Gd<Node3D>, key: Key, surface: Name) -> Self {
        Self {
            node,
            key,
            surface,
            seen: None,
            regions: BTreeMap::new(),
        }
    }

    pub fn has(&self, key: &Key) -> bool {
        self.regions.values().any(|own| own == key)
    }

    fn data(&self) -> Option<Gd<Object>> {
        self.node.get("data").try_to().ok()
    }

    fn layers(&self) -> u32 {
        let is_off = self
            .node
            .get("collision_mode")
            .try_to::<i64>()
            .is_ok_and(|mode| mode == 0);
        let layers = self.node.get("collision_layer").try_to().unwrap_or(1);
        if is_off { 0 } else { layers }
    }

    pub fn reread(&mut self, surface: Name, watcher: &Watcher, sim: &mut Kernel) {
        if std::mem::replace(&mut self.surface, surface) != self.surface {
            self.withdraw(sim);
        }
        let is_known = self.seen.is_some();
        self.poll(watcher, sim);
        if is_known {
            self.read(None, sim);
        }
    }

    /// Reads it anew if it has other data, layers or spacing.
    pub fn poll(&mut self, watcher: &Watcher, sim: &mut Kernel) {
        let mut data = self.data();
        let now = (
            data.as_ref().map(Gd::instance_id),
            self.layers(),
            self.node.get("vertex_spacing"),
        );
        if self.seen.as_ref() == Some(&now) {
            return;
        }
        let id = self.node.instance_id();
        if let Some(data) = data
            .as_mut()
            .filter(|_| self.seen.as_ref().is_none_or(|seen| seen.0 != now.0))
        {
            for signal in SIGNALS.into_iter().chain(["maps_edited"]) {
                if data.has_signal(signal) {
                    watcher.listen(data, signal, move |inbox, area| {
                        inbox
                            .terrains
                            .push((id, area.and_then(|area| area.try_to().ok())))
                    });
                }
            }
        }
        self.seen = Some(now);
        self.withdraw(sim);
        self.read(None, sim);
    }

    /// Takes in the heights within a box, or all of them.
    pub fn read(&mut self, area: Option<Aabb>, sim: &mut Kernel) {
        let Some(mut data) = self.data().filter(|_| self.layers() != 0) else {
            return;
        };
        let outcome = Maps::read(&mut data).and_then(|maps| {
            let has_same_regions = maps.regions.keys().eq(self.regions.keys());
            match area.filter(|_| has_same_regions) {
                Some(area) => self.read_area(&maps, area, sim),
                None => self.read_all(&maps, sim),
            }
        });
        if let Err(problem) = outcome {
            leave_out(&self.node, "terrain", problem);
            self.withdraw(sim);
        }
    }

    fn read_all(&mut self, maps: &Maps, sim: &mut Kernel) -> Result<(), String> {
        for (_, key) in self
            .regions
            .extract_if(.., |at, _| !maps.regions.contains_key(at))
        {
            let _ = sim.apply(Command::SetBody(key, None));
        }
        let layers = self.layers();
        for &(x, z) in maps.regions.keys() {
            let heights = maps.heights((x, z), Vector2i::ZERO, Vector2i::splat(maps.side));
            let key = self
                .regions
                .entry((x, z))
                .or_insert_with(|| format!("{}#{x},{z}", self.key).into());
            if heights::update(sim, key, 0, maps.side + 1, &heights) {
                continue;
            }
            let field = HeightField::new(maps.side as u32 + 1, &heights)
                .map_err(|invalid| invalid.to_string())?;
            let scale = Affine3A::from_scale(Vec3::new(maps.spacing, 1.0, maps.spacing));
            let middle =
                Vec3::new(x as f32 + 0.5, 0.0, z as f32 + 0.5) * (maps.side as f32 * maps.spacing);
            let mut body = BodyDefinition::of_parts(
                vec![Part::new(Shape::HeightField(field.flipped(true)), scale)],
                Pose::at(middle),
            );
            body.layers = layers;
            (sim.apply(Command::SetBody(
                key.clone(),
                Some(body.made_of(&self.surface)),
            )))
            .map_err(|error| error.to_string())?;
        }
        Ok(())
    }

    fn read_area(&self, maps: &Maps, area: Aabb, sim: &mut Kernel) -> Result<(), String> {
        let area = area.abs();
        for (&(x, z), key) in &self.regions {
            let corner = Vector2::new(x as f32, z as f32) * maps.side as f32;
            let [first, last] = [area.position, area.end()]
                .map(|point| Vector2::new(point.x, point.z) / maps.spacing - corner);
            let first = first.floor().to_vector2i().coord_max(Vector2i::ZERO);
            let last = last
                .ceil()
                .to_vector2i()
                .coord_min(Vector2i::splat(maps.side));
            if first.x <= last.x && first.y <= last.y {
                let patch = HeightField::new(
                    (last.x - first.x + 1) as u32,
                    &maps.heights((x, z), first, last),
                );
                let edit = BodyEdit::Heights {
                    part: 0,
                    first: [first.x as u32, first.y as u32],
                    patch: patch.map_err(|invalid| invalid.to_string())?,
                };
                sim.apply(Command::EditBody(key.clone(), edit))
                    .map_err(|error| error.to_string())?;
            }
        }
        Ok(())
    }

    pub fn withdraw(&mut self, sim: &mut Kernel) {
        for key in std::mem::take(&mut self.regions).into_values() {
            // It is not there if it was refused.
            let _ = sim.apply(Command::SetBody(key, None));
        }
    }
}
