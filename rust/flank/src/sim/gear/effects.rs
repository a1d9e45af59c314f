//! What a gadget does when it goes off.

use flank_combat::{Damage, Delivery, Gadget, GadgetEffect, GadgetEffectKind as Kind};
use flank_core::{EffectKind, Name};
use flank_stealth::{LightKind, Sense, Stimulus, add};
use glam::Vec3;

use super::blasts::Reach;
use super::{Device, Sim};
use crate::sim::stealth::is_machine;
use crate::{Actor, ActorId};

const WATER: Name = Name::fixed("water");
/// The share of a flash that blinds one who looks away.
const AVERTED: f32 = 0.2;

impl Sim {
    fn reach_of(&self, device: &Device, radius: f32) -> Reach {
        Reach {
            middle: self.heart(device),
            radius,
            ahead: self.device_pose(device, 0.0).rotation * Vec3::NEG_Z,
            half_angle_degrees: device.gadget.half_angle_degrees,
            passes_walls: false,
            is_sight: false,
            spared_team: None,
        }
    }

    /// Whether an enemy is near enough to set it off.
    pub(super) fn is_tripped(&self, device: &Device) -> bool {
        let reach = Reach {
            spared_team: Some(device.team),
            is_sight: true,
            ..self.reach_of(device, device.gadget.radius)
        };
        self.actors.iter().any(|(.., actor)| {
            !actor.is_down()
                && !actor.is_captive()
                && self.is_hostile_to(device.team, actor)
                && self.reaches(&reach, actor).is_some()
        })
    }

    /// Whether a gadget that acts at once from the hand only changes attributes, and would leave them all as they are.
    pub(super) fn is_wasted(&self, gadget: &Gadget, at: Vec3) -> bool {
        let is_idle = |part: &GadgetEffect| {
            let effect = part.effect.as_ref().filter(|effect| {
                part.kind == Kind::Apply && effect.kind == EffectKind::Instant && !effect.has_hooks
            });
            let reach = Reach {
                passes_walls: part.passes_walls,
                ..Reach::ball(at, gadget.radius * part.radius_scale)
            };
            effect.is_some_and(|effect| {
                !self.actors.iter().any(|(.., actor)| {
                    self.reaches(&reach, actor).is_some() && actor.is_changed_by(effect)
                })
            })
        };
        gadget.delivery == Delivery::Carried
            && gadget.activation == flank_combat::Activation::Delay
            && !gadget.effects.is_empty()
            && gadget.effects.iter().all(is_idle)
    }

    /// With `is_news` it is not just another pulse of one that lasts.
    pub(super) fn go_off(&mut self, device: &Device, victim: Option<ActorId>, is_news: bool) {
        let (gadget, owner) = (
            &device.gadget,
            device.owner.as_ref().and_then(|key| self.actors.id(key)),
        );
        if is_news {
            self.scratch.stealth.is_needed = None;
            self.announce(device);
            owner
                .filter(|_| gadget.opens_view)
                .and_then(|id| self.watch(id, Some(device.id)));
        }
        for effect in &gadget.effects {
            let reach = Reach {
                passes_walls: effect.passes_walls,
                spared_team: effect.spares_allies.then_some(device.team),
                ..self.reach_of(device, gadget.radius * effect.radius_scale)
            };
            self.have_effect(device, effect, reach, victim, is_news);
        }
        if is_news {
            self.make_noise(self.heart(device), gadget.noise_radius, None);
        }
    }

    /// Visits the living whom an effect reaches, with how far away each is.
    pub(super) fn for_reached(
        &mut self,
        reach: &Reach,
        mut visit: impl FnMut(&mut Self, ActorId, f32) -> Option<()>,
    ) {
        for seat in 0..self.actors.ids().len() {
            let id = self.actors.ids()[seat];
            if let Some(distance) = self
                .actors
                .get(id)
                .and_then(|actor| self.reaches(reach, actor))
            {
                visit(self, id, distance);
            }
        }
    }

    fn have_effect(
        &mut self,
        device: &Device,
        effect: &GadgetEffect,
        reach: Reach,
        victim: Option<ActorId>,
        is_news: bool,
    ) {
        let (until, by, Reach { middle, radius, .. }) =
            (self.clock().after(effect.seconds), &device.owner, reach);
        match effect.kind {
            Kind::Blast => {
                let mut damage = Damage::new(effect.amount);
                (damage.source, damage.kind) = (by.clone(), device.gadget.name.clone());
                self.blast(&reach, &damage, device.team, Some(device.id));
            }
            Kind::SoftBreach | Kind::HardBreach if is_news => self.breach(
                middle,
                radius,
                effect.kind == Kind::HardBreach,
                Some(&device.spot),
            ),
            Kind::Blind => self.for_reached(&reach, |sim, id, distance| {
                sim.blind(
                    id,
                    middle,
                    effect.seconds * (1.0 - 0.5 * distance / radius.max(1e-3)),
                )
            }),
            Kind::Smoke if is_news => self.release_cloud(
                self.risen(middle, radius * 0.3),
                radius,
                until,
                None,
                by.clone(),
            ),
            Kind::Gas if is_news => self.release_cloud(
                middle,
                radius,
                until,
                Some(effect.amount.min(86_400.0)),
                by.clone(),
            ),
            Kind::Shock => match victim {
                Some(victim) => _ = self.knock_out(victim, effect.seconds, by.clone()),
                None if self.is_on_water(device) => {
                    self.knock_out_around(middle, radius, effect.seconds, by)
                }
                None => {}
            },
            Kind::Disable => self.disable(device.id, &reach, until),
            Kind::Reveal => self.for_reached(
                &Reach {
                    spared_team: Some(device.team),
                    ..reach
                },
                |sim, id, _| sim.reveal(id, device.team, &reach, until),
            ),
            Kind::Reinforce if is_news => {
                _ = device
                    .spot
                    .host
                    .as_ref()
                    .map(|key| self.reinforce(key, middle))
            }
            Kind::Apply => self.for_reached(&reach, |sim, id, _| {
                let actor = sim.actors.get_mut(id).filter(|actor| !actor.is_downed())?;
                actor
                    .take_effect(id, effect.effect.as_ref()?, by.clone(), &mut sim.events)
                    .ok()
            }),
            _ => {}
        }
    }

    fn is_on_water(&self, device: &Device) -> bool {
        let (middle, below) = (
            self.heart(device),
            self.device_pose(device, 0.0).to_world(Vec3::NEG_Y * 0.1),
        );
        self.cast_ray(middle, below, self.settings.bullet_mask)
            .is_some_and(|hit| hit.surface == WATER)
    }

    /// A guard who looks into it is stunned too.
    fn blind(&mut self, id: ActorId, from: Vec3, seconds: f32) -> Option<()> {
        let actor = self
            .actors
            .get(id)
            .filter(|actor| !actor.is_down() && !is_machine(actor))?;
        let eye = actor.figure().eye();
        let faces = actor.look_direction().with_y(0.0).dot(from - eye) >= 0.0
            || from.with_y(0.0).distance(eye.with_y(0.0)) < 1.5;
        let is_seen = |light: Vec3| self.scene().clarity(light, eye) > 0.0;
        let detours = || self.detours(from, eye, self.settings.sight_mask);
        let until = (is_seen(from) || detours().into_iter().flatten().any(is_seen)).then(|| {
            self.clock()
                .after(seconds * if faces { 1.0 } else { AVERTED })
        })?;
        let is_guard = actor.definition().guard.is_some();
        let covert = self.actors.get_mut(id)?.covert_mut();
        covert.condition.dazzled_until = covert.condition.dazzled_until.max(until);
        if is_guard {
            (covert.is_held, covert.condition.helpless_until) =
                (true, covert.condition.helpless_until.max(until));
        }
        Some(())
    }

    fn disable(&mut self, source: u64, reach: &Reach, until: u64) {
        for at in 0..self.works.devices.len() {
            let device = &self.works.devices[at];
            if device.gadget.is_electronic
                && device.id != source
                && !self.spares(reach, device.team)
                && self.reaches_point(reach, self.heart(device))
            {
                self.works.devices[at].disabled_until = device.disabled_until.max(until);
            }
        }
        self.for_reached(reach, |sim, id, _| {
            let covert = sim
                .actors
                .get_mut(id)
                .filter(|actor| is_machine(actor))?
                .covert_mut();
            (covert.is_held, covert.condition.helpless_until) =
                (true, covert.condition.helpless_until.max(until));
            Some(())
        });
        let (level, mask) = (&self.level, self.settings.bullet_mask);
        self.stealth.fixtures.for_each_lamp(|_, light, lamp| {
            let is_near = light.kind != LightKind::Directional
                && light.position.distance(reach.middle) <= reach.radius;
            if is_near
                && reach.spared_team.is_none()
                && (reach.passes_walls || level.is_line_clear(reach.middle, light.position, mask))
            {
                lamp.out_until = lamp.out_until.max(until);
            }
        });
    }

    /// Shows an enemy to a team. Its guards come to look.
    fn reveal(&mut self, id: ActorId, team: i32, reach: &Reach, until: u64) -> Option<()> {
        let is_clear = |actor: &Actor| {
            reach.passes_walls || self.scene().clarity(reach.middle, actor.figure().eye()) > 0.0
        };
        let place = self
            .actors
            .get(id)
            .filter(|actor| !actor.is_down() && !is_machine(actor) && is_clear(actor))?
            .position();
        let (key, clock, revealed) = (
            self.key_of(id),
            self.clock(),
            &mut self.works.shared.revealed,
        );
        if let Some(row) = revealed
            .iter_mut()
            .find(|row| row.0 == key && row.1 == team)
        {
            row.2 = row.2.max(until);
            return None;
        }
        add(revealed, (key.clone(), team, until));
        let word = Stimulus::new(Sense::Faction, Name::fixed("revealed"), place, 0.7).by(Some(key));
        self.actors.for_each(|_, _, actor| {
            if actor.definition().team == team {
                actor.notice(&word, 0.7, clock);
            }
        });
        Some(())
    }
}
