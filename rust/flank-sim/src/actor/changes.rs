//! Changes that reach an actor from outside.

use flank_combat::{Damage, WeaponDefinition};
use flank_core::{Checked, EffectDefinition, Invalid, Key, Validate, limits};
use flank_world::check_point;
use glam::Vec3;

use super::{Actor, ActorDefinition, ActorId, State};
use crate::attribute::HEALTH;
use crate::{Change, CommandError, Event, refusal};

impl Actor {
    pub(crate) fn change(
        &mut self,
        id: ActorId,
        change: Change,
        events: &mut Vec<Event>,
    ) -> Result<(), CommandError> {
        match change {
            Change::Retune(definition) => self.retune(definition),
            Change::Damage(damage) => {
                damage.validate()?;
                self.hurt(id, damage, 0.0, events);
            }
            Change::Teleport(to) => {
                check_point("position", to)?;
                self.leave_cover(id, events);
                self.teleport(to);
            }
            Change::Respawn(at) => {
                check_point("position", at)?;
                self.respawn(id, at, events);
            }
            Change::Impulse(velocity) => {
                check_point("velocity", velocity)?;
                self.definition
                    .motor
                    .as_ref()
                    .ok_or(refusal::NO_COMPONENT)?;
                self.leave_cover(id, events);
                self.state.motor.add_impulse(velocity);
            }
            Change::Follow(pose) => {
                pose.validate()?;
                self.check_motorless()?;
                self.state.motor.follow(pose.position, self.velocity());
                self.state.yaw = pose.yaw();
            }
            Change::Mount(mount) => {
                if let Some(mount) = &mount {
                    mount.offset.validate()?;
                    self.check_motorless()?;
                }
                self.state.mount = mount;
            }
            Change::SetAttribute(name, value) => {
                limits::range(name.as_str(), value, limits::AMOUNT)?;
                if name == HEALTH {
                    self.living()?;
                }
                if !self.stats.update(&name, |_| value) {
                    return Err(CommandError::unknown("attribute", name));
                }
                self.settle_health(id, || Damage::new(0.0), events);
            }
            Change::SetTag(tag, present) => self.stats.set_tag(&tag, present)?,
            Change::ApplyEffect(effect) => self.take_effect(id, &effect, None, events)?,
            Change::ApplyEffectFrom(effect, source) => {
                source.validate()?;
                self.take_effect(id, &effect, Some(source), events)?;
            }
            Change::EndEffects => self.stats.end_effects(),
            Change::RemoveEffect(name) => self.stats.remove_effect(&name),
            Change::SetSlot(name, value) => self.set_slot(&name, value)?,
            Change::Veto(ability, reason) => {
                reason.validate("reason")?;
                self.veto(id, ability, reason, events);
            }
            Change::Drive(velocity) => {
                check_point("velocity", velocity)?;
                self.check_drivable()?;
                self.state.driven = Some(glam::Vec2::new(velocity.x, velocity.z));
            }
            Change::Fly(velocity) => {
                self.change(id, Change::Drive(velocity), events)?;
                self.state.rise = Some(velocity.y);
            }
            Change::EndAbility(name) => self.end_ability(&name)?,
            Change::HoldFire => self.state.holds_fire = true,
            Change::Fire(damage_scale) => {
                limits::range("damage_scale", damage_scale, 0.0..=1000.0)?;
                self.state.scripted_shot = Some(damage_scale);
            }
            Change::SetGauge(weapon, gauge) => {
                limits::range("gauge", gauge, 0.0..=1.0)?;
                if !self.inventory.set_gauge(&weapon, gauge) {
                    return Err(CommandError::unknown("weapon", weapon));
                }
            }
            Change::PlayRootMotion(motion, degrees) => {
                limits::range("yaw_offset_degrees", degrees, -3600.0..=3600.0)?;
                self.check_drivable()?;
                self.state.playback = Some(flank_world::Playback::new(
                    motion,
                    self.intent.look().x + degrees,
                ));
            }
            Change::PoseHitboxes(hitboxes) => {
                limits::list("hitboxes", &hitboxes)?;
                hitboxes.iter().try_for_each(Validate::validate)?;
                self.posed = hitboxes;
            }
            Change::SetAmmo(weapon, rounds) => {
                if !self.inventory.set_ammo(&weapon, rounds) {
                    return Err(CommandError::unknown("weapon", weapon));
                }
            }
        }
        Ok(())
    }

    #[doc(hidden)]
    pub fn take_effect(
        &mut self,
        id: ActorId,
        effect: &Checked<EffectDefinition>,
        source: Option<Key>,
        events: &mut Vec<Event>,
    ) -> Result<(), flank_core::Refusal> {
        self.living()?;
        self.stats.apply(effect, source.clone())?;
        self.notice_health(id, source, events);
        Ok(())
    }

    /// Whether an instant effect would change any of its attributes.
    #[doc(hidden)]
    pub fn is_changed_by(&self, effect: &Checked<EffectDefinition>) -> bool {
        let mut after = self.stats.clone();
        after.apply(effect, None).is_ok()
            && (effect.modifiers.iter())
                .any(|change| after.base(&change.attribute) != self.stats.base(&change.attribute))
    }

    fn check_drivable(&self) -> Result<(), flank_core::Refusal> {
        self.definition
            .motor
            .as_ref()
            .ok_or(refusal::NO_COMPONENT)
            .and(self.living())
    }

    fn check_motorless(&self) -> Result<(), Invalid> {
        match self.definition.motor {
            Some(_) => Err(Invalid::new(
                "the actor",
                "moved by its motor",
                "without one to be moved from outside",
            )),
            None => Ok(()),
        }
    }

    #[doc(hidden)]
    pub fn retune(&mut self, definition: Checked<ActorDefinition>) {
        let mut attributes = definition.all_attributes();
        // Rounds stay in the pouch when their weapon is dropped.
        let kept = self.stats.attributes().filter(|old| {
            old.name.as_str().starts_with("ammo.")
                && attributes.iter().all(|new| new.name != old.name)
        });
        attributes.extend(kept.take(limits::LIST).cloned().collect::<Vec<_>>());
        // An attribute that play has not touched follows its initial value, so the order of tuning makes no difference.
        let untouched = |new: &&flank_core::AttributeDefinition| {
            self.stats
                .attributes()
                .any(|old| old.name == new.name && Some(old.initial) == self.stats.base(&old.name))
        };
        let initial: Vec<_> = attributes
            .iter()
            .filter(untouched)
            .map(|new| (new.name.clone(), new.initial))
            .collect();
        self.stats.declare(attributes);
        for (name, value) in initial {
            self.stats.update(&name, |_| value);
        }
        self.state.told_health = self.stats.base(&HEALTH).unwrap_or_default();
        self.stats
            .end_abilities_if(|name| definition.repertoire().find(name).is_none());
        self.inventory.stock(&definition.weapons);
        if definition.motor.is_some() {
            self.state.mount = None;
        } else if self.definition.motor.is_some() {
            self.state.followed = self.position();
        }
        let kept = |(name, initial): &(_, flank_core::Value)| {
            self.slot(name)
                .filter(|old| old.kind() == initial.kind())
                .unwrap_or(initial)
                .clone()
        };
        self.slots = definition.all_slots().map(kept).collect();
        if definition.intent_fields != self.definition.intent_fields {
            self.intent.fields = Default::default();
        }
        // Requests name places in lists, which may now hold something else.
        let old = &self.definition;
        let presses = &mut self.intent.presses;
        let is_asked = |name| {
            old.abilities
                .iter()
                .position(|ability| ability.name == name)
                .is_some_and(|slot| presses.abilities >> slot & 1 == 1)
        };
        presses.abilities = definition.abilities.iter().rev().fold(0, |bits, ability| {
            bits << 1 | u64::from(is_asked(ability.name.clone()))
        });
        let asked = presses
            .equip
            .and_then(|slot| old.weapons.get(usize::from(slot)));
        presses.equip = asked
            .and_then(|(asked, _)| {
                definition
                    .weapons
                    .iter()
                    .position(|(name, _)| name == asked)
            })
            .map(|slot| slot as u8);
        self.components
            .retune(&self.definition.components, &definition.components);
        self.definition = definition;
    }

    /// Lifts it with the ground that it is on, unless the game moves it.
    pub(crate) fn raise_to(&mut self, height: f32) {
        if self.definition.motor.is_some() {
            self.state.motor.raise_to(height);
        }
    }

    pub(super) fn teleport(&mut self, to: Vec3) {
        self.state.motor.teleport(to);
        self.state.stretch = self.state.stretch.wrapping_add(1);
        (self.state.cover, self.state.playback) = Default::default();
        (self.state.followed, self.state.previous) = (to, self.figure());
    }

    fn respawn(&mut self, id: ActorId, at: Vec3, events: &mut Vec<Event>) {
        self.leave_cover(id, events);
        self.put_down_work(id, events);
        if self.stance() != Default::default() {
            events.push(Event::StanceChanged(id, Default::default()));
        }
        if self.aim_phase() != Default::default() {
            events.push(Event::AimChanged(id, Default::default()));
        }
        self.stats.reset();
        self.inventory.reset();
        self.intent.presses = Default::default();
        self.slots = self
            .definition
            .all_slots()
            .map(|(_, initial)| initial.clone())
            .collect();
        self.state = State {
            told_health: self.stats.base(&HEALTH).unwrap_or_default(),
            look: self.state.look,
            yaw: self.state.yaw,
            calls: self.state.calls,
            stretch: self.state.stretch,
            kept_recoil: self.state.kept_recoil,
            mount: self.state.mount.take(),
            ..State::default()
        };
        self.components.respawn();
        self.teleport(at);
        events.push(Event::Respawned(id));
    }

    /// Gives an actor that was read from a file the state of each component that it lacks.
    pub(crate) fn complete(&mut self) {
        self.components.add_missing(&self.definition.components);
    }

    /// Checks what decoding alone cannot, in an actor that was read from a file.
    pub(crate) fn check_stored(&self) -> Result<(), Invalid> {
        self.stats.validate()?;
        limits::list("unfelt", &self.state.unfelt)?;
        self.state.motor.check_stored()?;
        let scale = self.state.scripted_shot.unwrap_or_default();
        limits::range("damage_scale", scale, 0.0..=1000.0)?;
        self.components.check()?;
        self.weapons().iter().try_for_each(|weapon| {
            limits::range("ammo", weapon.ammo(), 0..=weapon.definition().magazine_size)
        })?;
        self.state
            .mount
            .iter()
            .try_for_each(|mount| mount.offset.validate())?;
        if !self
            .slots
            .iter()
            .map(|value| value.kind())
            .eq(self.definition.all_slots().map(|(_, value)| value.kind()))
        {
            return Err(Invalid::new(
                "the list of slots",
                "another",
                "that of the actor's tuning",
            ));
        }
        let carried = self
            .weapons()
            .iter()
            .map(|weapon| (weapon.name(), weapon.definition().clone()));
        if !carried.eq(self
            .definition
            .weapons
            .iter()
            .map(|(name, weapon)| (name, WeaponDefinition::fitted(weapon))))
        {
            return Err(Invalid::new(
                "the list of weapons",
                "another",
                "that of the actor's tuning",
            ));
        }
        Ok(())
    }
}
