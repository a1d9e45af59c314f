//! Carries out commands.

use flank_core::{Key, Validate, limits};
use flank_world::{EXTENT, check_point};

use super::{Kernel, MoverState};
use crate::{
    Actor, ActorDefinition, ActorId, Change, Command, CommandError, Event, Noise, Veto, refusal,
};

/// The most actors, movers and anchors, each.
#[doc(hidden)]
pub const ENTITIES: usize = 65_536;

pub(super) fn check_room(what: &str, key: &Key, count: usize) -> Result<(), CommandError> {
    key.validate()?;
    Ok(limits::count(what, count + 1, 0..=ENTITIES)?)
}

impl Kernel {
    /// Carries out a command at once. After an error nothing has changed.
    pub fn apply(&mut self, command: Command) -> Result<(), CommandError> {
        if self.is_sealed {
            return Ok(());
        }
        self.check_authority(&command)?;
        let copy = self.copy_for_journal(&command);
        self.enact(command)?;
        self.note_input(copy);
        Ok(())
    }

    /// The same, for the simulation's own rules.
    #[doc(hidden)]
    pub fn enact(&mut self, command: Command) -> Result<(), CommandError> {
        self.scratch.crowd_is_current = false;
        // A game can send one of these for each actor in each tick.
        let keeps_caches = match &command {
            Command::System(name, payload) => self.is_local_command(name, payload),
            Command::Actor(_, change) => !matches!(change, Change::Retune(_)),
            _ => false,
        };
        let unheard = self.events.len();
        let was_at_work = std::mem::replace(&mut self.scratch.is_at_work, true);
        let outcome = self.carry_out_command(command);
        if !keeps_caches {
            self.note_change();
        }
        if !was_at_work {
            self.tell_plugins(unheard);
        }
        self.scratch.is_at_work = was_at_work;
        outcome
    }

    fn carry_out_command(&mut self, command: Command) -> Result<(), CommandError> {
        let unknown = CommandError::unknown;
        match command {
            Command::Configure(settings) => self.settings = settings,
            Command::Spawn(key, definition, pose) => {
                check_room("the number of actors", &key, self.actors.ids().len())?;
                pose.validate()?;
                if self.actors.id(&key).is_some() {
                    return Err(CommandError::KeyTaken(key));
                }
                let mut actor = Actor::new(definition, pose);
                actor.link_rig(&self.rigs);
                if self.is_client {
                    actor.become_replica();
                }
                self.actors.insert(key, actor);
            }
            Command::Despawn(key) => {
                self.history.forget(
                    self.actors
                        .id(&key)
                        .ok_or_else(|| CommandError::unknown("actor", &key))?,
                );
                self.actors.remove(&key);
            }
            Command::Actor(key, change) => {
                let id = self.actors.id(&key).ok_or_else(|| unknown("actor", key))?;
                if let Change::Damage(damage) = &change
                    && !self.may_hurt(damage.source.as_ref(), id)
                {
                    return Ok(damage.validate()?);
                }
                if let Change::Veto(action, reason) = &change {
                    reason.validate("reason")?;
                    self.broadcast(&Veto {
                        actor: id,
                        action: action.clone(),
                        reason: reason.clone(),
                    });
                }
                if let Some(actor) = self.actors.get_mut(id) {
                    let retunes = matches!(change, Change::Retune(_));
                    actor.change(id, change, &mut self.events)?;
                    if retunes {
                        actor.link_rig(&self.rigs);
                    }
                }
            }
            Command::SetBody(key, Some(mut body)) => {
                if let Some(mount) = &body.mount {
                    mount.offset.validate()?;
                    body.pose = self.movers.carry(mount).unwrap_or(body.pose);
                }
                self.level.insert(key.clone(), body)?;
                self.match_prop(&key);
            }
            Command::SetBody(key, None) => self
                .level
                .remove(&key)
                .then_some(())
                .ok_or_else(|| unknown("body", key))?,
            Command::EditBody(key, edit) => {
                let id = self.level.id(&key).ok_or_else(|| unknown("body", key))?;
                self.edit_body(id, edit)?;
            }
            Command::PlaceBody(key, pose) => {
                pose.validate()?;
                self.place_body(
                    self.level.id(&key).ok_or_else(|| unknown("body", key))?,
                    pose,
                );
            }
            Command::SetMover(key, Some(definition)) => {
                let movers = &mut self.movers.0;
                if let Some(mover) = movers.id(&key).and_then(|id| movers.get_mut(id)) {
                    mover.definition = definition;
                } else {
                    check_room("the number of movers", &key, movers.ids().len())?;
                    movers.insert(key, MoverState::new(definition));
                }
                self.shift_movers();
            }
            Command::SetMover(key, None) => drop(
                self.movers
                    .0
                    .remove(&key)
                    .ok_or_else(|| unknown("mover", key))?,
            ),
            Command::SendMover(key, outward) => {
                let movers = &mut self.movers.0;
                movers
                    .id(&key)
                    .and_then(|id| movers.get_mut(id))
                    .ok_or_else(|| unknown("mover", key))?
                    .now
                    .send(outward);
            }
            Command::LockMover(key, is_locked) => {
                let movers = &mut self.movers.0;
                movers
                    .id(&key)
                    .and_then(|id| movers.get_mut(id))
                    .ok_or_else(|| unknown("mover", key))?
                    .now
                    .lock(is_locked);
            }
            Command::SetFixture(key, fixture) => self.set_fixture(&key, fixture)?,
            Command::MountFixture(key, mount) => self.mount_fixture(key, mount)?,

            Command::SetAnchor(key, Some(anchor)) => {
                check_room("the number of anchors", &key, self.anchors.ids().len())?;
                anchor.validate()?;
                self.anchors.insert(key, anchor);
            }
            Command::SetAnchor(key, None) => drop(
                self.anchors
                    .remove(&key)
                    .ok_or_else(|| unknown("anchor", key))?,
            ),
            Command::SetRig(name, rig) => {
                name.validate("the name of a rig")?;
                limits::count(
                    "the number of rigs",
                    self.rigs.len() + usize::from(rig.is_some()),
                    0..=ENTITIES,
                )?;
                self.rigs.retain(|(other, _)| *other != name);
                self.rigs.extend(rig.map(|rig| (name, rig)));
                self.rigs.sort_by(|a, b| a.0.cmp(&b.0));
                self.link_rigs();
            }
            Command::SetProp(key, definition) => self.set_prop(key, definition)?,
            Command::DamageProp(key, damage) => {
                damage.validate()?;
                self.prop(&key)
                    .ok_or_else(|| CommandError::unknown("prop", &key))?;
                self.hurt_prop(&key, || damage);
            }
            Command::SetPropHealth(key, health) => self.set_prop_health(&key, health)?,
            Command::Cue(cue) => {
                cue.name.validate("the name of a cue")?;
                check_point("position", cue.position)?;
                cue.value.iter().try_for_each(Validate::validate)?;
                self.events.push(Event::Cue(cue));
            }
            Command::System(name, payload) => self.command_plugin(&name, payload)?,
            Command::MakeNoise(position, radius) => {
                check_point("position", position)?;
                limits::range("radius", radius, 0.0..=EXTENT)?;
                self.events
                    .push(Event::Noise(Noise::new(position, radius, None)));
            }
        }
        Ok(())
    }

    /// The actor that a command names, which must have a component.
    #[doc(hidden)]
    pub fn directed(
        &mut self,
        key: &Key,
        has: fn(&ActorDefinition) -> bool,
    ) -> Result<(ActorId, &mut Actor), CommandError> {
        let id = self.actors.id(key);
        let (id, actor) = id
            .and_then(|id| Some((id, self.actors.get_mut(id)?)))
            .ok_or_else(|| CommandError::unknown("actor", key))?;
        if has(actor.definition()) {
            Ok((id, actor))
        } else {
            Err(refusal::NO_COMPONENT.into())
        }
    }

    pub(super) fn link_rigs(&mut self) {
        self.actors
            .for_each(|_, _, actor| actor.link_rig(&self.rigs));
    }

    /// Makes queries fast again after changes to the level. A tick does this by itself.
    pub fn settle_level(&mut self) {
        self.level.settle();
    }
}
