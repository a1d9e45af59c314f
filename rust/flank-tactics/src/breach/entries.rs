//! The doors and walls that a squad can go in by, and the floor plan that shows them.

use flank_combat::{Delivery, Gadget, GadgetEffectKind as Kind};
use flank_core::{Invalid, Key, limits};
use flank_gear::{DeviceQueries, Gear};
use flank_sim::ActorId;
use flank_world::{MoverMode, Pose, check_point};
use glam::{UVec2, Vec3};

use super::Kernel;
use crate::breach::Tile;

/// How near a stack is to its way in.
const NEAR: f32 = 2.2;
/// Between the members of a stack.
const SPACING: f32 = 0.8;

/// A way in, as seen from a stack.
#[derive(Clone)]
pub(super) struct Entry {
    /// Of the mover or the panel.
    pub key: Key,
    pub is_door: bool,
    /// The middle of its threshold.
    pub sill: Vec3,
    /// Toward the stack.
    pub normal: Vec3,
    /// Where the point man waits.
    pub stack: Vec3,
}

impl Entry {
    /// Where a member waits: in a line along the wall, away from the way in.
    pub fn place(&self, rank: usize) -> Vec3 {
        let side = self.normal.cross(Vec3::Y);
        self.stack + side * (SPACING * rank as f32).copysign((self.stack - self.sill).dot(side))
    }

    /// Where the point man works on it.
    pub fn front(&self) -> Vec3 {
        self.sill + self.normal * 0.9
    }
}

/// The nearest door, or else the nearest breakable wall.
pub(super) fn entry_near(sim: &Kernel, stack: Vec3) -> Option<Entry> {
    let (waist, entry) = (
        stack + Vec3::Y,
        |key: &Key, is_door, middle: Vec3, axis: Vec3| {
            let axis = axis.with_y(0.0).normalize_or(Vec3::Z);
            Entry {
                key: key.clone(),
                is_door,
                sill: middle.with_y(stack.y),
                normal: axis * (stack - middle).dot(axis).signum(),
                stack,
            }
        },
    );
    let doors = sim.level.mounted().filter_map(|(_, body)| {
        let mount = body.definition().mount.as_ref()?;
        let door = sim
            .movers
            .find(&mount.mover)
            .filter(|door| door.definition.mode == MoverMode::Door)?;
        let base = door
            .definition
            .parent
            .as_ref()
            .and_then(|key| sim.movers.find(key))
            .map_or(Pose::default(), |parent| parent.pose());
        let shut = base
            .then(&door.now.at_end(false).pose(&door.definition))
            .then(&mount.offset);
        let bounds = body.bounds_at(&shut);
        let own = body.bounds_at(&Pose::default());
        let axis = shut.rotation * Vec3::AXES[(own.max - own.min).min_position()];
        let middle = bounds.min.midpoint(bounds.max);
        Some(entry(&mount.mover, true, middle, axis))
            .filter(|_| (bounds.min.y..bounds.max.y).contains(&waist.y))
    });
    let walls = sim.fixtures().filter_map(|(key, _)| {
        let (panel, _) = sim.panel(key).filter(|(panel, _)| {
            panel.is_upright() && (panel.nearest(waist).y - waist.y).abs() < 0.1
        })?;
        let local = panel.pose.to_local(waist);
        let room = (panel.width * 0.5 - 0.8).max(0.0);
        Some(entry(
            key,
            false,
            panel
                .pose
                .to_world(Vec3::new(local.x.clamp(-room, room), local.y, 0.0)),
            panel.normal(),
        ))
    });
    let near = doors
        .chain(walls)
        .filter(|entry| entry.sill.distance(stack) <= NEAR);
    near.min_by_key(|entry| {
        (
            !entry.is_door,
            entry.sill.distance(stack).to_bits(),
            entry.key.clone(),
        )
    })
}

/// Whether someone could walk through.
pub(super) fn is_passable(sim: &Kernel, entry: &Entry) -> bool {
    let is_clear = |height: f32| {
        let middle = entry.sill + Vec3::Y * height;
        sim.level.is_line_clear(
            middle + entry.normal * 0.4,
            middle - entry.normal * 0.4,
            sim.settings.movement_mask,
        )
    };
    sim.movers
        .find(&entry.key)
        .filter(|_| entry.is_door)
        .is_none_or(|door| door.progress() > 0.85)
        && [0.4, 1.0, 1.6].into_iter().all(is_clear)
}

/// A barricade there that a member can kick down, and where it stands.
pub(super) fn barricade(sim: &Kernel, entry: &Entry, member: ActorId) -> Option<(Key, Vec3)> {
    flank_gear::barrier_near(
        sim,
        entry.sill,
        sim.actors
            .get(member)?
            .definition()
            .tuning_or_default::<Gear>()
            .kick_damage,
    )
}

/// What is shut at an entry.
pub(super) fn obstacle(sim: &Kernel, entry: &Entry) -> Tile {
    tile_of(sim, &entry.key, entry.is_door)
}

fn tile_of(sim: &Kernel, key: &Key, is_mover: bool) -> Tile {
    match (
        sim.movers
            .find(key)
            .filter(|mover| is_mover && mover.definition.mode == MoverMode::Door),
        sim.panel(key),
    ) {
        (Some(door), _) if door.is_locked() => Tile::LockedDoor,
        (Some(_), _) => Tile::Door,
        (_, Some((panel, ruin))) if panel.is_soft(ruin, &sim.settings.surfaces) => Tile::SoftWall,
        (_, Some(_)) => Tile::HardWall,
        _ => Tile::Wall,
    }
}

pub(crate) fn floor_plan(
    sim: &Kernel,
    corner: Vec3,
    tile_size: f32,
    tiles: [u32; 2],
) -> Result<Vec<Tile>, Invalid> {
    check_point("corner", corner).and(limits::range("tile_size", tile_size, 0.01..=10.0))?;
    tiles
        .into_iter()
        .try_for_each(|side| limits::range("the tiles along a side", side, 1..=2048))?;
    let mask = sim.settings.movement_mask;
    let half = tile_size * 0.5;
    let tile = |at: UVec2| {
        let middle = corner
            + Vec3::new(
                at.x as f32 * tile_size + half,
                1.0,
                at.y as f32 * tile_size + half,
            );
        let hit = [Vec3::X, Vec3::Z]
            .into_iter()
            .find_map(|axis| sim.cast_ray(middle - axis * half, middle + axis * half, mask));
        let Some(key) = hit.map(|hit| hit.body) else {
            return if sim
                .level
                .is_line_clear(middle, middle - Vec3::Y * 1.6, mask)
            {
                Tile::Void
            } else {
                Tile::Floor
            };
        };
        let mount = sim
            .level
            .id(&key)
            .and_then(|id| sim.level.body(id)?.definition().mount.as_ref());
        tile_of(
            sim,
            mount.map_or(&key, |mount| &mount.mover),
            mount.is_some(),
        )
    };
    Ok((0..tiles[0] * tiles[1])
        .map(|at| tile(UVec2::new(at % tiles[0], at / tiles[0])))
        .collect())
}

/// How well a gadget suits an obstacle, lowest first. A doorway needs a wide cut, and a lock does not.
pub(super) fn opens(gadget: &Gadget, obstacle: Tile) -> Option<u8> {
    let cuts = |kind| {
        gadget
            .effect(kind)
            .filter(|_| gadget.delivery == Delivery::Surface)
            .map(|effect| effect.radius_scale * gadget.radius >= 0.7)
    };
    match (obstacle, cuts(Kind::SoftBreach), cuts(Kind::HardBreach)) {
        (Tile::SoftWall, Some(true), _) | (Tile::LockedDoor, _, Some(false)) => Some(0),
        (Tile::SoftWall | Tile::HardWall | Tile::LockedDoor, _, Some(true)) => Some(1),
        _ => None,
    }
}

/// How well a gadget serves as the flash of a breach.
pub(super) fn flashes(gadget: &Gadget) -> Option<u8> {
    (gadget.is_thrown() && gadget.has(Kind::Blind)).then_some(0)
}
