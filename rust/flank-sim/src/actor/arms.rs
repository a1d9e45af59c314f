//! Aim, recoil and weapons, for one actor.

use flank_combat::{AimPhase, Hands, Weapon, WeaponDefinition, WeaponEvent, WeaponPhase, scatter};
use flank_core::{Checked, Hook, Key, Name, Random};
use flank_world::wrap_degrees;
use glam::{Vec2, Vec3};

use super::abilities::call_weapon;
use super::tags::gate;
use super::{Actor, ActorId, ActorTurn};
use crate::names::action::{AIM, FIRE, RELOAD, SWITCH};
use crate::{Event, Noise, Shot, WeaponChange, attribute, intent, refusal};

/// A shot that has left, and is not yet traced.
#[doc(hidden)]
pub struct Round {
    pub shot: Shot,
    pub weapon: Checked<WeaponDefinition>,
    pub delays: intent::Delays,
    /// Where the shooter's camera is and which way it points, if that is not at the eye.
    pub camera: Option<(Vec3, Vec3)>,
    /// The index of its `Fired` event.
    pub event: usize,
    /// Scales what it does to actors.
    pub damage_scale: f32,
    /// Scatters its pellets.
    pub random: Random,
}

impl Round {
    /// One that has left in an earlier tick along `direction`. `delay` is how many ticks ago its shooter saw the others.
    pub fn in_flight(
        shooter: ActorId,
        (name, weapon): (Name, Checked<WeaponDefinition>),
        number: u64,
        secondary: bool,
        [origin, direction]: [Vec3; 2],
        delay: f32,
    ) -> Self {
        Self {
            shot: Shot {
                shooter,
                weapon: name,
                number,
                secondary,
                origin,
                direction,
            },
            weapon,
            delays: intent::Delays {
                others: delay,
                ..Default::default()
            },
            camera: None,
            event: 0,
            damage_scale: 1.0,
            random: Random::keyed(0, &[]),
        }
    }
}

/// The event for anything that a weapon does but firing.
fn report(id: ActorId, weapon: Option<&Weapon>, event: WeaponEvent) -> Option<Event> {
    let change = match event {
        WeaponEvent::Refused(action, reason) => {
            return Some(Event::Refused(id, action.name.clone(), reason));
        }
        WeaponEvent::Fired { .. } => return None,
        WeaponEvent::FiringStopped => WeaponChange::FiringStopped,
        WeaponEvent::DryFired => WeaponChange::DryFired,
        WeaponEvent::ReloadStarted => WeaponChange::ReloadStarted,
        WeaponEvent::ReloadFinished => WeaponChange::ReloadFinished,
        WeaponEvent::Equipped => WeaponChange::Equipped,
    };
    Some(Event::Weapon(id, weapon?.name().clone(), change))
}

impl Actor {
    /// Takes the look, and works the sights and the weapons.
    #[inline]
    pub(crate) fn step_arms(&mut self, key: &Key, turn: &mut ActorTurn) {
        let looked =
            self.intent.look() - std::mem::replace(&mut self.state.look, self.intent.look());
        (self.state.previous_recoil, self.state.previous_aim) = (self.recoil(), self.aim_alpha());
        if self.intent.aim().is_some()
            || self.state.aim_refused
            || self.aim_phase() != AimPhase::Hip
        {
            self.step_aim(turn);
        }
        let presses = self.intent.presses;
        if self.check_arms().is_err() {
            for (action, pressed) in [
                (&FIRE, presses.trigger),
                (&RELOAD, presses.reload),
                (&SWITCH, presses.equip.is_some()),
            ] {
                turn.allowed(action, if pressed { self.check_arms() } else { Ok(()) });
            }
        } else if !self.weapons().is_empty()
            || presses.trigger
            || presses.reload
            || presses.equip.is_some()
        {
            self.step_weapons(key, turn);
        }
        (self.state.holds_fire, self.state.scripted_shot) = (false, None);
        if !self.state.recoil.is_at_rest() {
            self.step_recoil(looked.with_x(wrap_degrees(looked.x)), turn);
        }
    }

    fn step_aim(&mut self, turn: &mut ActorTurn) {
        let outcome = match self.intent.aim() {
            None => Ok(()),
            Some(_) if self.definition.aim.is_none() => Err(refusal::NO_COMPONENT),
            Some(_) if self.state.aim.is_raised() => {
                self.check_arms().and_then(|()| self.gate().sustain(&AIM))
            }
            Some(_) => self.check_arms().and_then(|()| self.gate().begin(&AIM)),
        };
        if !std::mem::replace(&mut self.state.aim_refused, outcome.is_err()) && self.is_alive() {
            turn.allowed(&AIM, outcome);
        }
        let scale = self.attribute(attribute::AIM_TIME).unwrap_or(1.0)
            * self
                .weapon()
                .map_or(1.0, |weapon| weapon.definition().aim_time_scale);
        let definition = self.definition.aim.clone().unwrap_or_default();
        let wanted = self.intent.aim().filter(|_| outcome.is_ok());
        let changed = self
            .state
            .aim
            .step(&definition, wanted, scale, turn.settings.tick_rate);
        turn.events
            .extend(changed.map(|phase| Event::AimChanged(turn.id, phase)));
    }

    fn step_weapons(&mut self, key: &Key, turn: &mut ActorTurn) {
        let intent = self.intent;
        let settings = turn.settings;
        let id = turn.id;
        let scripted_shot = self.state.scripted_shot;
        let obeys_trigger = !self.state.holds_fire && scripted_shot.is_none();
        let hands = Hands {
            held: intent.is_trigger_held() && obeys_trigger,
            pulled: (intent.presses.trigger && obeys_trigger) || scripted_shot.is_some(),
            secondary: intent.secondary,
            reload: intent.presses.reload,
            equip: intent.requested_weapon(),
        };
        let (look, delays) = intent.sighting();
        let origin = self.figure_before(delays.own).eye();
        let steadiness = self.steadiness();
        let stance = self.stance();
        let held = self.weapon_slot();
        let status = self.gate_tags();
        let calls = &mut self.state.calls;
        let recoil = &mut self.state.recoil;
        self.inventory.step(
            hands,
            &mut gate(&mut self.stats, &self.definition, status),
            settings.tick_rate,
            &mut |weapon, event| {
                let (Some(weapon), WeaponEvent::Fired { secondary }) = (weapon, event) else {
                    return turn.events.extend(report(id, weapon, event));
                };
                let definition = weapon.definition();
                let mode = definition.mode(secondary).unwrap_or(&definition.primary);
                let kick = recoil.fire(
                    &definition.recoil,
                    mode.interval(),
                    stance,
                    steadiness.moving,
                );
                let purpose = [
                    settings.spread_secret as u64,
                    definition.spread.spread_seed as u64,
                    key.digest(),
                    weapon.name().digest(),
                    weapon.shots(),
                ];
                let mut random = Random::keyed(settings.seed as u64, &purpose);
                let view = intent::direction(look + kick);
                let offset = intent.view_offset();
                let event = turn.events.len();
                let right = flank_world::turn(Vec3::X, look.x + kick.x);
                let camera = (offset != Vec3::ZERO).then(|| {
                    (
                        origin + right * offset.x + right.cross(view) * offset.y - view * offset.z,
                        view,
                    )
                });
                let direction = scatter(
                    view,
                    definition.spread.degrees(weapon.heat(), steadiness),
                    &mut random,
                );
                let shot = Shot {
                    shooter: id,
                    weapon: weapon.name().clone(),
                    number: weapon.shots(),
                    secondary,
                    origin,
                    direction,
                };
                turn.events.push(Event::Fired(shot.clone()));
                if mode.noise_radius > 0.0 {
                    turn.events.push(Event::Noise(Noise {
                        position: origin,
                        radius: mode.noise_radius,
                        source: Some(id),
                        kind: crate::NoiseKind::Shot,
                    }));
                }
                turn.rounds.push(Round {
                    shot,
                    weapon: definition.clone(),
                    delays,
                    camera,
                    event,
                    damage_scale: scripted_shot.unwrap_or(1.0),
                    random,
                });
                call_weapon(calls, Hook::WeaponFired, weapon, key, turn);
            },
        );
        if held != self.weapon_slot() {
            self.state.recoil.restart();
            if let Some(weapon) = held.and_then(|slot| self.inventory.weapons().get(slot)) {
                call_weapon(
                    &mut self.state.calls,
                    Hook::WeaponPutAway,
                    weapon,
                    key,
                    turn,
                );
            }
        }
    }

    /// Why the weapon in hand would fire nothing if its trigger were pulled for the coming step.
    pub fn check_fire(&self, rate: flank_core::TickRate) -> Result<(), flank_core::Refusal> {
        self.check_arms().and(self.inventory.check_fire(rate))
    }

    /// The place of its first weapon that has any rounds, in the magazine or in reserve.
    #[doc(hidden)]
    pub fn first_usable_weapon(&self) -> Option<usize> {
        self.weapons()
            .iter()
            .position(|weapon| weapon.ammo() + self.reserve(weapon) > 0)
    }

    /// Asks for what any fighter does unbidden: to reload, or to draw another weapon when this one is spent.
    #[doc(hidden)]
    pub fn keep_loaded(&self, is_fighting: bool, intent: &mut crate::Intent) {
        let is_idle = self.weapon_phase() == WeaponPhase::Idle;
        let Some(weapon) = self.weapon().filter(|_| is_idle) else {
            return;
        };
        let is_low = !is_fighting && weapon.ammo() * 2 < weapon.definition().magazine_size;
        if self.reserve(weapon) > 0 {
            if weapon.ammo() == 0 || is_low {
                intent.reload();
            }
        } else if weapon.ammo() == 0
            && let Some(slot) = self.first_usable_weapon()
        {
            intent.equip(slot);
        }
    }

    /// Fires one round at a point, at once and with no spread or kick.
    pub(crate) fn fire_at(
        &mut self,
        id: ActorId,
        point: Vec3,
        damage_scale: f32,
        events: &mut Vec<Event>,
        rounds: &mut Vec<Round>,
    ) -> Option<()> {
        let origin = self.figure().eye();
        let (weapon, number) = self.inventory.fire_now()?;
        let shot = Shot {
            shooter: id,
            weapon: weapon.name().clone(),
            number,
            secondary: false,
            origin,
            direction: (point - origin).normalize_or(Vec3::NEG_Z),
        };
        let event = events.len();
        let radius = weapon.definition().primary.noise_radius;
        events.push(Event::Fired(shot.clone()));
        events.extend((radius > 0.0).then_some(Event::Noise(Noise {
            position: origin,
            radius,
            source: Some(id),
            kind: crate::NoiseKind::Shot,
        })));
        rounds.push(Round {
            shot,
            weapon: weapon.definition().clone(),
            delays: Default::default(),
            camera: None,
            event,
            damage_scale,
            random: Random::keyed(number, &[]),
        });
        Some(())
    }

    /// Drops to the floor, and stops whatever its hands were doing.
    #[doc(hidden)]
    pub fn collapse(&mut self, id: ActorId, events: &mut Vec<Event>) {
        self.set_lying(true);
        self.state.playback = None;
        self.put_down_work(id, events);
        self.leave_cover(id, events);
    }

    /// Whether a match holds it still.
    pub fn is_frozen(&self) -> bool {
        self.state.is_frozen
    }

    #[inline]
    #[doc(hidden)]
    pub fn freeze(&mut self, id: ActorId, is_frozen: bool, events: &mut Vec<Event>) {
        if !std::mem::replace(&mut self.state.is_frozen, is_frozen) && is_frozen {
            self.put_down_work(id, events);
        }
    }

    /// Stops firing, reloading and drawing.
    #[doc(hidden)]
    pub fn put_down_work(&mut self, id: ActorId, events: &mut Vec<Event>) {
        self.inventory
            .interrupt(&mut |weapon, event| events.extend(report(id, weapon, event)));
    }

    fn step_recoil(&mut self, looked: Vec2, turn: &ActorTurn) {
        let stance = self.stance();
        let moving = self.is_moving();
        let unarmed = Default::default();
        let curve = self
            .inventory
            .equipped()
            .map_or(&unarmed, |weapon| &weapon.definition().recoil);
        let countered =
            self.state
                .recoil
                .step(curve, looked, stance, moving, turn.settings.tick_rate);
        self.state.previous_recoil -= countered;
        self.state.kept_recoil += countered;
        self.turn_look(countered);
    }

    /// Turns the look by something other than the controls.
    pub(super) fn turn_look(&mut self, by: Vec2) {
        if by != Vec2::ZERO {
            self.intent.turn(by);
            self.state.look = intent::quantize_look(self.state.look + by);
        }
    }
}
