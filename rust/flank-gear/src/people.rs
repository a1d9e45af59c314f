//! What can be done to people: they are revived, or taken into custody.

use easy_ext::ext;
use flank_combat::Damage;
use flank_core::limits::SECONDS;
use flank_core::{Key, Name, Timer};
use flank_sim::{Actor, Component, Event, Status, Tag, Turn, TurnWorld, register};
use flank_world::tuning::Any;
use serde::{Deserialize, Serialize};

flank_world::tuning! {
    /// Has an actor go down in place of dying, until it is revived, finished or bleeds out.
    Revival {
        /// How long it lasts without help.
        bleed_seconds: f32 = 30.0, SECONDS;
        /// The damage that finishes it.
        downed_health: f32 = 40.0, 0.001..=1e6;
        /// The time that a revive takes. It does not bleed meanwhile.
        revive_seconds: f32 = 4.0, SECONDS;
        /// Its health afterwards.
        revive_health: f32 = 25.0, 0.001..=1e6;
        /// How often it can go down in one life.
        max_downs: u32 = 2, 0..=1_000_000;
    }
}

flank_world::tuning! {
    /// Someone whom a squad can take into custody: a hostile who may give up, or a hostage.
    Occupant {
        /// Whether they are to be secured.
        is_hostage: bool = false, Any;
        /// A shout makes a hostile give up under this much pressure: suppression, 60 if blinded, and 40 below half health.
        nerve: f32 = 75.0, 0.0..=1000.0;
        /// One who gave up and is not cuffed fights again after this long.
        patience_seconds: f32 = 30.0, SECONDS;
    }
}

/// What a squad has made of an occupant.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub enum Custody {
    /// Nothing yet.
    #[default]
    Free,
    /// A hostile has given up.
    Surrendered,
    /// A hostile is cuffed.
    Cuffed,
    /// A hostage is safe.
    Secured,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Wound {
    pub left: Timer,
    pub by: Option<Key>,
    pub is_tended: bool,
}

/// With this an actor goes down before it dies.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(default)]
pub struct Revivable {
    pub(crate) wound: Option<Wound>,
    downs: u32,
}

/// What other players are told of a wound.
#[derive(Serialize, Deserialize)]
pub struct VisibleWound {
    whole_seconds: u32,
    is_tended: bool,
}

impl Component for Revivable {
    const NAME: &'static str = "revival";
    const OUTLIVES_TUNING: bool = true;

    type Tuning = Revival;
    type Visible = Option<VisibleWound>;

    /// One whom nobody helps bleeds out.
    fn step(&mut self, _: &Revival, turn: &mut Turn, world: TurnWorld) {
        let bleeds = |wound: &&mut Wound| !wound.is_tended && turn.actor.is_alive();
        let Some(wound) = self.wound.as_mut().filter(bleeds) else {
            return;
        };
        wound.left.step(world.clock.rate);
        if !wound.left.is_running() {
            let mut damage = Damage::new(0.0);
            damage.source.clone_from(&wound.by);
            damage.kind = Name::fixed("bleeding");
            damage.position = turn.actor.position();
            turn.actor.die(turn.id, damage, turn.events);
        }
    }

    fn survive(&mut self, revival: &Revival, turn: &mut Turn, cause: &Damage) -> bool {
        let can_go_down = turn.actor.definition().has::<Self>() && self.downs < revival.max_downs;
        if !can_go_down || self.wound.is_some() || turn.actor.is_down() {
            return false;
        }
        self.wound = Some(Wound {
            left: Timer::new(revival.bleed_seconds),
            by: cause.source.clone(),
            is_tended: false,
        });
        self.downs += 1;
        turn.actor.end_effects();
        turn.actor.set_health(revival.downed_health);
        turn.actor.collapse(turn.id, turn.events);
        turn.events.push(Event::Downed(turn.id, cause.clone()));
        true
    }

    fn status(&self, _: &Revival) -> Status {
        if self.wound.is_some() {
            Status::DOWNED
        } else {
            Status::empty()
        }
    }

    fn visible(&self) -> Option<VisibleWound> {
        self.wound.as_ref().map(|wound| VisibleWound {
            whole_seconds: wound.left.left().ceil() as u32,
            is_tended: wound.is_tended,
        })
    }

    fn mimic(&mut self, visible: Option<VisibleWound>) {
        let wound = visible.map(|visible| Wound {
            left: Timer::new(visible.whole_seconds as f32),
            by: None,
            is_tended: visible.is_tended,
        });
        *self = Self { wound, downs: 0 };
    }
}

register!(component Revivable);

pub(crate) fn get_up(actor: &mut Actor) {
    actor.component_mut::<Revivable>().wound = None;
    actor.set_health(
        actor
            .definition()
            .tuning_or_default::<Revivable>()
            .revive_health,
    );
    actor.set_lying(false);
}

/// With this an actor can give up, or is a hostage.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(default)]
pub struct Captive {
    pub(crate) custody: Custody,
    /// When one who gave up fights again.
    pub(crate) patient_until: u64,
}

impl Component for Captive {
    const NAME: &'static str = "occupant";
    const TAGS: &'static [Tag<Self>] = &[
        ("state.surrendered", |it, _| {
            it.custody == Custody::Surrendered
        }),
        ("state.cuffed", |it, _| it.custody == Custody::Cuffed),
    ];
    const OUTLIVES_TUNING: bool = true;

    type Tuning = Occupant;
    type Visible = Custody;

    fn status(&self, occupant: &Occupant) -> Status {
        let mut status = match self.custody {
            Custody::Free => Status::empty(),
            Custody::Surrendered | Custody::Cuffed => Status::HELPLESS | Status::PASSABLE,
            Custody::Secured => Status::PASSABLE,
        };
        status.set(Status::NEUTRAL, occupant.is_hostage);
        status
    }

    fn visible(&self) -> Custody {
        self.custody
    }

    fn mimic(&mut self, custody: Custody) {
        *self = Self {
            custody,
            patient_until: 0,
        };
    }
}

register!(component Captive);

/// Whether an actor is wounded or in custody.
#[ext(PeopleQueries)]
pub impl Actor {
    /// Whether it is downed, and somebody is at work on it.
    fn is_being_revived(&self) -> bool {
        wound_of(self).is_some_and(|wound| wound.is_tended)
    }

    /// The seconds until it bleeds out, if it is downed.
    fn bleed_seconds(&self) -> Option<f32> {
        Some(wound_of(self)?.left.left())
    }

    /// What a squad has made of it.
    #[inline]
    fn custody(&self) -> Custody {
        self.component::<Captive>()
            .map_or(Custody::Free, |captive| captive.custody)
    }

    /// Whether it has given up or is cuffed.
    #[inline]
    fn is_captive(&self) -> bool {
        matches!(self.custody(), Custody::Surrendered | Custody::Cuffed)
    }

    /// Whether it is to be secured.
    fn is_hostage(&self) -> bool {
        self.definition()
            .tuning::<Captive>()
            .is_some_and(|occupant| occupant.is_hostage)
    }
}

fn wound_of(actor: &Actor) -> Option<&Wound> {
    actor
        .component::<Revivable>()?
        .wound
        .as_ref()
        .filter(|_| actor.is_alive())
}
