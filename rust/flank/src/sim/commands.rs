//! Carries out commands.

use flank_core::{Key, Validate, limits};
use flank_world::{EXTENT, check_point};

use super::{MoverState, Sim};
use crate::{Actor, ActorId, Change, Command, CommandError, Event, Noise};

/// The most actors, movers and anchors, each.
pub(super) const ENTITIES: usize = 65_536;

pub(super) fn check_room(what: &str, key: &Key, count: usize) -> Result<(), CommandError> {
    key.validate()?;
    Ok(limits::count(what, count + 1, 0..=ENTITIES)?)
}

impl Sim {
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
    pub(super) fn enact(&mut self, command: Command) -> Result<(), CommandError> {
        self.scratch.crowd_is_current = false;
        if !matches!(command, Command::Actor(_, crate::Change::Follow(_))) {
            self.scratch.stealth.is_needed = None;
        }
        let unheard = self.events.len();
        self.carry_out_command(command)?;
        if !self.scratch.stealth.is_in_part {
            self.listen(unheard);
            self.follow_match(unheard);
        }
        Ok(())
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
            Command::SetFixture(key, fixture) => {
                match &fixture {
                    Some(fixture) => {
                        check_room("the number of fixtures", &key, self.fixtures().len())?;
                        fixture.validate()?;
                    }
                    None => drop(
                        self.fixture(&key)
                            .ok_or_else(|| CommandError::unknown("fixture", &key))?,
                    ),
                }
                self.set_fixture(key, fixture);
            }
            Command::MountFixture(key, mount) => self.mount_fixture(key, mount)?,
            Command::Tactics(directive) => self.direct_party(directive)?,
            Command::Stealth(directive) => self.direct(directive)?,
            Command::Gear(directive) => self.direct_gear(directive)?,
            Command::Breach(directive) => self.direct_mission(directive)?,
            Command::Match(directive) => self.direct_match(directive)?,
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
            Command::System(name, command) => self.command_system(&name, &command)?,
            Command::MakeNoise(position, radius) => {
                check_point("position", position)?;
                limits::range("radius", radius, 0.0..=EXTENT)?;
                self.events.push(Event::Noise(Noise {
                    position,
                    radius,
                    source: None,
                    kind: crate::NoiseKind::Other,
                }));
            }
        }
        Ok(())
    }

    pub(super) fn link_rigs(&mut self) {
        self.actors
            .for_each(|_, _, actor| actor.link_rig(&self.rigs));
    }

    /// Makes queries fast again after changes to the level. A tick does this by itself.
    pub fn settle_level(&mut self) {
        self.level.settle();
    }

    /// Whether a match and the rule on friendly fire let damage from `source` through. Anyone can hurt themselves.
    pub(super) fn may_hurt(&self, source: Option<&Key>, victim: ActorId) -> bool {
        let team = |id| self.actors.get(id).map(|actor| actor.definition().team);
        if self.has_truce() {
            return false;
        }
        self.has_friendly_fire() || {
            let source = source.and_then(|key| self.actors.id(key)).filter(|id| {
                *id != victim
                    && self
                        .actors
                        .get(*id)
                        .is_some_and(|actor| actor.master().is_none())
            });
            source
                .and_then(team)
                .zip(team(victim))
                .is_none_or(|(a, b)| self.settings.is_hostile(a, b))
        }
    }
}
