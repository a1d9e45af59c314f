//! Holes in panels, and doors that are blown open.

use flank_combat::{OccurrenceKind, Panel, Ruin};
use flank_core::Key;
use flank_stealth::Fixture;
use flank_world::MoverMode;
use glam::Vec3;

use super::Sim;
use super::blasts::Reach;
use crate::actor::gear::Spot;

/// How high the hole of a charge on a wall is.
const DOORWAY: f32 = 2.15;
/// How far from its wall such a charge cuts.
const DEPTH: f32 = 0.6;
/// A panel whose middle is less far behind such a charge is a part of the same wall.
const FLUSH: f32 = 0.25;

impl Sim {
    /// A panel, and what has been done to it.
    pub fn panel(&self, key: &Key) -> Option<(&Panel, &Ruin)> {
        match self.fixture(key)? {
            Fixture::Panel(panel) => Some((panel, self.works.ruin(key))),
            _ => None,
        }
    }

    pub(crate) fn panel_keys(&self) -> Vec<Key> {
        self.fixtures()
            .filter(|(_, fixture)| matches!(fixture, Fixture::Panel(_)))
            .map(|(key, _)| key.clone())
            .collect()
    }

    /// Makes the body of a key what is left of its panel, or takes it out if the panel is gone.
    pub(in crate::sim) fn match_panel(&mut self, key: &Key) {
        match self.panel(key).map(|(panel, ruin)| panel.body(ruin)) {
            // A panel that is checked makes a sound body.
            Some(mut body) => {
                body.mount = self.fixture_mount(key).cloned();
                let carried = body
                    .mount
                    .as_ref()
                    .and_then(|mount| self.movers.carry(mount));
                body.pose = carried.unwrap_or(body.pose);
                _ = self.level.insert(key.clone(), body);
            }
            None => _ = self.level.remove(key),
        }
    }

    pub(crate) fn set_ruin(&mut self, key: &Key, ruin: Ruin) {
        self.works.set_ruin(key, ruin);
        self.match_panel(key);
    }

    /// Takes in what the server says of a panel.
    pub(crate) fn mimic_ruin(&mut self, digest: u64, ruin: Ruin) {
        if let Some(key) = self.panel_keys().iter().find(|key| key.digest() == digest) {
            self.set_ruin(key, ruin.clone());
        }
        self.works.told.insert(digest, ruin);
    }

    pub(in crate::sim) fn cut_panel(
        &mut self,
        key: &Key,
        at: Vec3,
        is_in: impl Fn(Vec3) -> bool,
    ) -> Option<()> {
        let (panel, ruin) = self.panel(key)?;
        let (mut ruin, place) = (ruin.clone(), panel.nearest(at));
        let lost = Some(panel.cut(&mut ruin, is_in)).filter(|lost| *lost > 0)?;
        self.set_ruin(key, ruin);
        self.lower_lying();
        self.occur(
            OccurrenceKind::Breached
                .at(place)
                .to(key.clone())
                .of(lost as f32),
        );
        Some(())
    }

    /// A pellet's hole in a soft panel, which is at least the cell that it hit.
    pub(in crate::sim) fn chip_panel(&mut self, key: &Key, point: Vec3, radius: f32) -> Option<()> {
        let (panel, _) = self
            .panel(key)
            .filter(|(panel, ruin)| panel.is_soft(ruin, &self.settings.surfaces))?;
        let (middle, radius) = (
            panel.nearest(point),
            radius.max(panel.cell().truncate().length() * 0.5),
        );
        self.cut_panel(key, point, |cell| cell.distance(middle) <= radius)
    }

    pub(super) fn reinforce(&mut self, key: &Key, at: Vec3) {
        if self
            .panel(key)
            .is_some_and(|(panel, ruin)| panel.can_be_reinforced && !ruin.is_reinforced())
        {
            self.set_ruin(key, Ruin::REINFORCED);
            self.occur(OccurrenceKind::Reinforced.at(at).to(key.clone()));
        }
    }

    /// Cuts a ball. A charge that someone fixed cuts a doorway in a wall, or a square in a floor.
    pub(super) fn breach(&mut self, middle: Vec3, radius: f32, is_hard: bool, spot: Option<&Spot>) {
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
        for key in self.panel_keys() {
            let yields = self.panel(&key).is_some_and(|(panel, ruin)| {
                let nearest = panel.nearest(middle);
                // What stands firm shields what is behind it.
                let is_firm = |body: &Key| {
                    *body != key
                        && self.panel(body).is_none_or(|(other, ruin)| {
                            !is_hard && !other.is_soft(ruin, &self.settings.surfaces)
                        })
                };
                let is_shielded = || {
                    self.cast_ray(
                        middle,
                        nearest.move_towards(middle, panel.thickness),
                        self.settings.bullet_mask,
                    )
                    .is_some_and(|hit| is_firm(&hit.body))
                };
                nearest.distance(middle) <= radius + DOORWAY
                    && (is_hard || panel.is_soft(ruin, &self.settings.surfaces))
                    && normal.map_or_else(
                        || !is_shielded(),
                        |normal| {
                            normal.dot(panel.normal()).abs() > 0.7
                                && ((middle - nearest).dot(normal) < FLUSH || !is_shielded())
                        },
                    )
            });
            if yields {
                self.cut_panel(&key, middle, is_in);
            }
        }
        let barrier = spot
            .and_then(|spot| spot.host.as_ref())
            .filter(|_| is_hard && fixed.is_some());
        if let Some(at) = barrier.and_then(|key| self.barrier_at(key)) {
            self.destroy_device(at);
        }
        let reach = Reach::ball(middle, radius);
        let doors = self
            .level
            .mounted()
            .filter(|(id, _)| {
                self.level
                    .key(*id)
                    .is_some_and(|key| self.reaches_body(&reach, key).is_some())
            })
            .filter_map(|(_, body)| self.movers.0.id(&body.definition().mount.as_ref()?.mover));
        for id in doors.collect::<Vec<_>>() {
            if let Some(door) = self.movers.0.get_mut(id).filter(|door| {
                door.definition.mode == MoverMode::Door && (is_hard || !door.is_locked())
            }) {
                door.now.fling();
            }
        }
    }
}
