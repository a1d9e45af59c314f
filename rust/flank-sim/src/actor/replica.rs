//! An actor that a client shows, and does not simulate.

use flank_core::{Invalid, Key, Name, Validate, Value, envelope, limits};
use flank_world::{Figure, Mount};
use glam::Vec3;
use serde::{Deserialize, Serialize, Serializer};

use super::snapshot::{self, Words};
use super::{Actor, ActorTurn};
use crate::attribute::{HEALTH, STAMINA, SUPPRESSION};

/// How much a client is told of an actor.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Presence {
    /// All that can be seen of it. Outside a client, every actor is here.
    #[default]
    Here,
    /// Only roughly where it is. It is not drawn.
    Ping,
    /// Nothing. It is not drawn, and its state is as it was last told.
    Absent,
}

#[derive(Clone, Debug)]
pub(super) struct Replica {
    presence: Presence,
    /// As it is drawn.
    figure: Figure,
    /// Whether the server, looking back to the moment on screen, would find it there.
    is_target: bool,
    /// Where it is likely to be in the predicted tick, and so in the way.
    bulk: Vec3,
    /// Its figure a tick ago, if a replay's track poses it. A client poses its replicas for each frame instead.
    previous: Option<Figure>,
}

/// Its attributes, tags, slots, mount and cover anchor.
type Details = (Vec<f32>, Vec<Name>, Vec<Value>, Option<Mount>, Option<Key>);

/// The same, as a replay's track stores it.
#[derive(Default, Serialize, Deserialize)]
#[serde(default)]
pub(crate) struct NamedDetails {
    attributes: Vec<(Name, f32)>,
    tags: Vec<Name>,
    slots: Vec<Value>,
    mount: Option<Mount>,
    anchor: Option<Key>,
}

/// A list that is written without being collected.
struct Listed<F>(F);

impl<F: Fn() -> I, I: Iterator<Item: Serialize>> Serialize for Listed<F> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        use serde::ser::SerializeSeq;
        let mut list = serializer.serialize_seq(Some(self.0().count()))?;
        self.0().try_for_each(|item| list.serialize_element(&item))?;
        list.end()
    }
}

/// What changes all the time, or would help an enemy, is told only to the actor's own player.
fn is_public(attribute: &Name) -> bool {
    *attribute != STAMINA && *attribute != SUPPRESSION && !attribute.as_str().starts_with("ammo.")
}

impl Actor {
    /// Whether this machine only shows it, as a client does with the actors of others.
    #[inline]
    pub fn is_replica(&self) -> bool {
        self.replica.is_some()
    }

    /// How much this machine is told of it.
    #[inline]
    pub fn presence(&self) -> Presence {
        self.replica
            .as_ref()
            .map_or(Presence::Here, |replica| replica.presence)
    }

    /// One that is fixed to a mover goes with the mover, which the client predicts.
    #[inline]
    fn unmounted_replica(&self) -> Option<&Replica> {
        self.replica
            .as_deref()
            .filter(|_| self.state.mount.is_none())
    }

    #[inline]
    pub(super) fn shown(&self) -> Option<Figure> {
        self.unmounted_replica().map(|replica| replica.figure)
    }

    #[inline]
    pub(super) fn bulk(&self) -> Option<Vec3> {
        self.unmounted_replica().map(|replica| replica.bulk)
    }

    #[inline]
    #[doc(hidden)]
    pub fn is_target(&self) -> bool {
        self.presence() == Presence::Here
            && !self.is_hidden()
            && self
                .unmounted_replica()
                .is_none_or(|replica| replica.is_target)
    }

    pub(crate) fn become_replica(&mut self) {
        let figure = self.figure();
        self.replica = Some(Box::new(Replica {
            presence: Presence::Absent,
            figure,
            is_target: false,
            bulk: figure.feet,
            previous: None,
        }));
        (
            self.state.recoil,
            self.state.previous_recoil,
            self.state.turned,
            self.smoothing,
        ) = Default::default();
    }

    pub(crate) fn stop_being_replica(&mut self) {
        (self.replica, self.smoothing) = Default::default();
        self.state.told_health = self.stats.base(&HEALTH).unwrap_or_default();
    }

    pub(crate) fn set_presence(&mut self, presence: Presence) {
        self.replica
            .iter_mut()
            .for_each(|replica| replica.presence = presence);
    }

    pub(crate) fn set_bulk(&mut self, feet: Vec3) {
        self.replica
            .iter_mut()
            .for_each(|replica| replica.bulk = feet);
    }

    pub(crate) fn show(&mut self, mut figure: Figure, words: &Words, is_target: bool) {
        if self.state.mount.is_some() {
            (figure.feet, figure.yaw) = (self.position(), self.state.yaw);
        }
        self.mimic_motion(&figure, words);
        if let Some(replica) = &mut self.replica {
            (replica.figure, replica.is_target) = (figure, is_target);
        }
    }

    /// Poses a replica for one tick of a replay's track.
    pub(crate) fn show_next(&mut self, figure: Figure, words: &Words, presence: Presence) {
        let has_walked =
            self.presence() == Presence::Here && self.stretch() == snapshot::stretch(words);
        let previous = self.shown().filter(|_| has_walked);
        self.mimic_state(words);
        self.show(figure, words, true);
        if let Some(replica) = &mut self.replica {
            replica.presence = presence;
            replica.bulk = figure.feet;
            replica.previous = previous;
        }
    }

    /// The figure that a replica is drawn with, from 0 to 1 tick ago.
    #[inline]
    pub(super) fn shown_before(&self, ticks: f32) -> Option<Figure> {
        let replica = self.unmounted_replica()?;
        let blend = |previous| replica.figure.lerp(&previous, ticks.clamp(0.0, 1.0));
        Some(replica.previous.map_or(replica.figure, blend))
    }

    /// Keeps a replica on the mover that it is fixed to.
    pub(crate) fn ride(&mut self, turn: &mut ActorTurn) {
        if self.state.mount.is_some() {
            self.state.previous = self.figure();
            self.follow(turn);
            turn.crowd.set(turn.seat, self.pillar());
        }
    }

    pub(crate) fn mimic_shot(&mut self, weapon: &Name) {
        self.inventory.mimic_shot(weapon);
    }

    /// Takes the state of the same actor from the server. Its controls, and what the engine has posed, stay.
    pub(crate) fn take_state(&mut self, mut server: Self) {
        if self.is_replica() {
            self.intent.presses = Default::default();
            self.intent.turn(server.state.look - self.intent.look());
        }
        (server.intent, server.smoothing) = (self.intent, self.smoothing);
        server.posed = std::mem::take(&mut self.posed);
        *self = server;
    }

    fn public_attributes(&self) -> impl Iterator<Item = &Name> {
        self.stats
            .attributes()
            .map(|known| &known.name)
            .filter(|name| is_public(name))
    }

    /// Appends what others are told of it, beside its pose.
    pub(crate) fn write_details(&self, bytes: &mut Vec<u8>) {
        self.write_own_details(bytes);
        self.write_visible_components(bytes);
    }

    pub(crate) fn write_visible_components(&self, bytes: &mut Vec<u8>) {
        self.components.write_visible(bytes);
    }

    /// Appends those of its details that are in no component.
    pub(crate) fn write_own_details(&self, bytes: &mut Vec<u8>) {
        let values = Listed(|| {
            self.public_attributes()
                .filter_map(|name| self.stats.value(name))
        });
        let tags = Listed(|| self.stats.tags().take(limits::LIST));
        envelope::append(
            &(values, tags, &self.slots, &self.state.mount, self.anchor()),
            bytes,
        );
    }

    /// It fails while the details are of other tuning than the actor has.
    pub(crate) fn read_details(&mut self, bytes: &[u8]) -> Result<(), envelope::FileError> {
        let ((values, tags, slots, mount, anchor), visible): (Details, _) =
            envelope::take("details", bytes)?;
        let names: Vec<Name> = self.public_attributes().cloned().collect();
        limits::count(
            "the number of attributes",
            values.len(),
            names.len()..=names.len(),
        )?;
        let attributes = names.into_iter().zip(values).collect();
        let mut components = self.components.clone();
        components.read_visible(visible)?;
        self.take_details(NamedDetails {
            attributes,
            tags,
            slots,
            mount,
            anchor,
        })?;
        self.components = components;
        Ok(())
    }

    pub(crate) fn named_details(&self) -> NamedDetails {
        let named = |name: &Name| Some((name.clone(), self.stats.value(name)?));
        NamedDetails {
            attributes: self.public_attributes().filter_map(named).collect(),
            tags: self.stats.tags().take(limits::LIST).cloned().collect(),
            slots: self.slots.clone(),
            mount: self.state.mount.clone(),
            anchor: self.anchor().cloned(),
        }
    }

    /// After an error nothing has changed.
    pub(crate) fn take_details(&mut self, details: NamedDetails) -> Result<(), Invalid> {
        let NamedDetails {
            attributes,
            tags,
            slots,
            mount,
            anchor,
        } = details;
        limits::names("tags", &tags)?;
        mount.iter().try_for_each(|mount| mount.offset.validate())?;
        slots.iter().try_for_each(Validate::validate)?;
        if !slots
            .iter()
            .map(Value::kind)
            .eq(self.slots.iter().map(Value::kind))
        {
            return Err(Invalid::new(
                "the list of slots",
                "another",
                "that of the actor's tuning",
            ));
        }
        self.stats.mimic(tags);
        for (name, value) in attributes {
            self.stats.update(&name, |_| value);
        }
        self.state.cover.mimic_anchor(anchor);
        self.slots = slots;
        self.state.mount = mount;
        Ok(())
    }

    /// The state of its components, as a save has it.
    pub(crate) fn save_components(&self) -> Vec<u8> {
        envelope::encode_named(&self.components)
    }

    /// After an error nothing has changed.
    pub(crate) fn load_components(&mut self, bytes: &[u8]) -> Result<(), envelope::FileError> {
        let mut components: super::components::States =
            envelope::decode_named("components", bytes)?;
        components.check()?;
        components.add_missing(&self.definition.components);
        self.components = components;
        Ok(())
    }

    pub(crate) fn shared_definition(&self) -> &flank_core::Checked<super::ActorDefinition> {
        &self.definition
    }
}
