//! Holes in panels, and doors that are blown open.

use flank_core::Key;
use flank_sim::Kernel;
use flank_world::MoverMode;
use glam::Vec3;

use super::blasts::Reach;
use crate::actor::Spot;
use crate::{DeviceQueries, GearEventKind, GearState, Panel, Ruin, blasts, device_damage};

/// How high the hole of a charge on a wall is.
const DOORWAY: f32 = 2.15;
/// How far from its wall such a charge cuts.
const DEPTH: f32 = 0.6;
/// A panel whose middle is less far behind such a charge is a part of the same wall.
const FLUSH: f32 = 0.25;

pub(crate) fn panel_keys(sim: &Kernel) -> Vec<Key> {
    sim.fixtures
        .all::<Panel>()
        .map(|(key, _)| key.clone())
        .collect()
}

/// Makes the body of a key what is left of its panel, or takes it out if the panel is gone.
pub(crate) fn match_panel(sim: &mut Kernel, key: &Key) {
    match sim.panel(key).map(|(panel, ruin)| panel.body(ruin)) {
        // A panel that is checked makes a sound body.
        Some(mut body) => {
            body.mount = sim.fixture_mount(key).cloned();
            let carried = body
                .mount
                .as_ref()
                .and_then(|mount| sim.movers.carry(mount));
            body.pose = carried.unwrap_or(body.pose);
            _ = sim.level.insert(key.clone(), body);
        }
        None => _ = sim.level.remove(key),
    }
}

pub(crate) fn set_ruin(sim: &mut Kernel, key: &Key, ruin: Ruin) {
    sim.state_mut::<GearState>().set_ruin(key, ruin);
    match_panel(sim, key);
}

/// Takes in what the server says of a panel.
pub(crate) fn mimic_ruin(sim: &mut Kernel, digest: u64, ruin: Ruin) {
    if let Some(key) = panel_keys(sim).iter().find(|key| key.digest() == digest) {
        set_ruin(sim, key, ruin.clone());
    }
    sim.state_mut::<GearState>().received.insert(digest, ruin);
}

/// Breaks the cells of a panel whose middles pass a test. `None` if none did.
pub fn cut_panel(
    sim: &mut Kernel,
    key: &Key,
    at: Vec3,
    is_in: impl Fn(Vec3) -> bool,
) -> Option<()> {
    let (panel, ruin) = sim.panel(key)?;
    let mut ruin = ruin.clone();
    let place = panel.nearest(at);
    let lost = Some(panel.cut(&mut ruin, is_in)).filter(|lost| *lost > 0)?;
    set_ruin(sim, key, ruin);
    sim.lower_lying();
    sim.raise(
        GearEventKind::Breached
            .at(place)
            .to(key.clone())
            .of(lost as f32),
    );
    Some(())
}

/// A pellet's hole in a soft panel, which is at least the cell that it hit.
pub(crate) fn chip_panel(sim: &mut Kernel, key: &Key, point: Vec3, radius: f32) -> Option<()> {
    let (panel, _) = sim
        .panel(key)
        .filter(|(panel, ruin)| panel.is_soft(ruin, &sim.settings.surfaces))?;
    let middle = panel.nearest(point);
    let radius = radius.max(panel.cell().truncate().length() * 0.5);
    cut_panel(sim, key, point, |cell| cell.distance(middle) <= radius)
}

pub(crate) fn reinforce(sim: &mut Kernel, key: &Key, at: Vec3) {
    if sim
        .panel(key)
        .is_some_and(|(panel, ruin)| panel.can_be_reinforced && !ruin.is_reinforced())
    {
        set_ruin(sim, key, Ruin::REINFORCED);
        sim.raise(GearEventKind::Reinforced.at(at).to(key.clone()));
    }
}

/// Cuts a ball. A charge that someone fixed cuts a doorway in a wall, or a square in a floor.
pub(crate) fn breach(
    sim: &mut Kernel,
    middle: Vec3,
    radius: f32,
    is_hard: bool,
    spot: Option<&Spot>,
) {
    let fixed = spot.and_then(|spot| Some((spot.pose, spot.sill?)));
    let is_in = |cell: Vec3| match fixed {
        Some((pose, sill)) => {
            let local = pose.to_local(cell).abs();
            let is_wall = (pose.rotation * Vec3::Y).y.abs() < 0.5;
            local.x <= radius
                && local.y <= DEPTH
                && if is_wall {
                    (sill..sill + DOORWAY).contains(&cell.y)
                } else {
                    local.z <= radius
                }
        }
        None => cell.distance(middle) <= radius,
    };
    let normal = fixed.map(|(pose, _)| pose.rotation * Vec3::Y);
    for key in panel_keys(sim) {
        let yields = sim.panel(&key).is_some_and(|(panel, ruin)| {
            let nearest = panel.nearest(middle);
            // What stands firm shields what is behind it.
            let is_firm = |body: &Key| {
                *body != key
                    && sim.panel(body).is_none_or(|(other, ruin)| {
                        !is_hard && !other.is_soft(ruin, &sim.settings.surfaces)
                    })
            };
            let is_shielded = || {
                sim.cast_ray(
                    middle,
                    nearest.move_towards(middle, panel.thickness),
                    sim.settings.bullet_mask,
                )
                .is_some_and(|hit| is_firm(&hit.body))
            };
            nearest.distance(middle) <= radius + DOORWAY
                && (is_hard || panel.is_soft(ruin, &sim.settings.surfaces))
                && normal.map_or_else(
                    || !is_shielded(),
                    |normal| {
                        normal.dot(panel.normal()).abs() > 0.7
                            && ((middle - nearest).dot(normal) < FLUSH || !is_shielded())
                    },
                )
        });
        if yields {
            cut_panel(sim, &key, middle, is_in);
        }
    }
    let barrier = spot
        .and_then(|spot| spot.host.as_ref())
        .filter(|_| is_hard && fixed.is_some());
    if let Some(at) = barrier.and_then(|key| device_damage::barrier_at(sim, key)) {
        device_damage::destroy_device(sim, at);
    }
    let reach = Reach::ball(middle, radius);
    let doors = sim
        .level
        .mounted()
        .filter(|(id, _)| {
            sim.level
                .key(*id)
                .is_some_and(|key| blasts::reaches_body(sim, &reach, key).is_some())
        })
        .filter_map(|(_, body)| sim.movers.0.id(&body.definition().mount.as_ref()?.mover));
    for id in doors.collect::<Vec<_>>() {
        if let Some(door) = sim.movers.0.get_mut(id).filter(|door| {
            door.definition.mode == MoverMode::Door && (is_hard || !door.is_locked())
        }) {
            door.now.fling();
        }
    }
}

/// Makes the state and the body fit a fixture that was just set, removed, mounted or freed. `old` is the panel that it was.
pub(crate) fn refit_panel(sim: &mut Kernel, key: &Key, old: Option<&Panel>) {
    let new = sim.fixtures.find::<Panel>(key);
    // One that differs only in its pose travels, and its body is not made anew.
    if let Some((new, old)) = new.zip(old)
        && *new
            == (Panel {
                pose: new.pose,
                ..old.clone()
            })
        && sim.fixture_mount(key).is_none()
        && sim.body(key).is_some_and(|body| body.mount.is_none())
        && let Some(body) = sim.level.id(key)
    {
        return sim.place_body(body, new.pose);
    }
    let before = old.map(Panel::grid);
    let now = new.map(Panel::grid);
    if now != before {
        let is_received = sim.is_client && now.is_some();
        let state = sim.state_mut::<GearState>();
        let received = state.received.get(&key.digest()).filter(|_| is_received);
        if let Some(ruin) = received.cloned().or(before.map(|_| Ruin::NONE)) {
            state.set_ruin(key, ruin);
        }
    }
    if now.or(before).is_some() {
        match_panel(sim, key);
    }
}
