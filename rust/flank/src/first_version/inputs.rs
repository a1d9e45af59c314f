//! Reads the inputs of a replay of the first release.
//!
//! They have no names, only the number of each variant and its fields in order. Most are still written so.
//! The rest, which named a genre or held a definition, are read here part by part.

use flank_core::envelope::{self, FileError};
use flank_sim::formats::Input;
use serde::Serialize;
use serde::de::DeserializeOwned;

use crate::ai::{Light, Perception};
use crate::gear::{self, Captive, Gear, Panel, Pickup, Revivable};
use crate::plugin::{Component, CustomFixture};
#[cfg(feature = "stealth")]
use crate::stealth;
use crate::{ActorDefinition, Change, Checked, Command, Fixture, Settings, modes};

// The numbers of the variants that have changed.
const COMMAND: u32 = 2;
const CONFIGURE: u32 = 0;
const SPAWN: u32 = 1;
const ACTOR: u32 = 3;
const RETUNE: u32 = 0;
const SET_FIXTURE: u32 = 16;
const STEALTH: u32 = 18;
const TACTICS: u32 = 19;
const GEAR: u32 = 20;
const BREACH: u32 = 21;
const MATCH: u32 = 22;
const START: u32 = 0;

type Reading<T> = Result<T, FileError>;

struct Cursor<'a>(&'a [u8]);

fn lacking() -> FileError {
    FileError::Damaged("its inputs need a genre that this build lacks".into())
}

impl Cursor<'_> {
    fn next<T: Serialize + DeserializeOwned>(&mut self) -> Reading<T> {
        let (value, rest) = envelope::take("inputs", self.0)?;
        self.0 = rest;
        Ok(value)
    }

    /// Passes over the number of a variant, if it is this one.
    fn is(&mut self, variant: u32) -> Reading<bool> {
        let mut ahead = Cursor(self.0);
        let is_it = ahead.next::<u32>()? == variant;
        if is_it {
            *self = ahead;
        }
        Ok(is_it)
    }

    fn input(&mut self) -> Reading<Input> {
        if self.is(COMMAND)? {
            Ok(Input::Command(Box::new(self.command()?)))
        } else {
            self.next()
        }
    }

    fn command(&mut self) -> Reading<Command> {
        let start = self.0;
        Ok(match self.next()? {
            CONFIGURE => Command::Configure(self.settings()?),
            SPAWN => Command::Spawn(self.next()?, self.definition()?, self.next()?),
            ACTOR => Command::Actor(self.next()?, self.change()?),
            SET_FIXTURE => Command::SetFixture(
                self.next()?,
                self.next::<bool>()?.then(|| self.fixture()).transpose()?,
            ),
            GEAR => self.next::<gear::Directive>()?.into(),
            MATCH if self.is(START)? => {
                modes::Directive::Start(self.next()?, self.definition()?).into()
            }
            MATCH => self.next::<modes::Directive>()?.into(),
            genre @ (STEALTH | TACTICS | BREACH) => self.genre_command(genre)?,
            _ => {
                self.0 = start;
                self.next()?
            }
        })
    }

    fn genre_command(&mut self, variant: u32) -> Reading<Command> {
        match variant {
            #[cfg(feature = "stealth")]
            STEALTH => self.next::<stealth::Directive>().map(Command::from),
            #[cfg(feature = "tactics")]
            TACTICS => self.next::<crate::tactics::Directive>().map(Command::from),
            #[cfg(feature = "tactics")]
            BREACH => self.next::<crate::breach::Directive>().map(Command::from),
            _ => Err(lacking()),
        }
    }

    fn change(&mut self) -> Reading<Change> {
        if self.is(RETUNE)? {
            self.definition().map(Change::Retune)
        } else {
            self.next()
        }
    }

    fn settings(&mut self) -> Reading<Checked<Settings>> {
        let mut settings = Settings::default();
        settings.tick_rate = self.next()?;
        settings.seed = self.next()?;
        settings.spread_secret = self.next()?;
        settings.movement_mask = self.next()?;
        settings.bullet_mask = self.next()?;
        settings.sight_mask = self.next()?;
        settings.friendly_fire = self.next()?;
        settings.defending_team = self.next()?;
        settings.rewind_seconds = self.next()?;
        settings.surfaces = self.next()?;
        *settings.custom_mut::<crate::ai::PerceptionSettings>() = self.next()?;
        let exceptions: Vec<(i32, i32)> = self.next()?;
        flank_core::limits::count(
            "the number of changed pairs of teams",
            exceptions.len(),
            0..=4096,
        )?;
        exceptions
            .into_iter()
            .for_each(|(a, b)| settings.set_hostile(a, b, a == b));
        Ok(Checked::new(settings)?)
    }

    fn definition(&mut self) -> Reading<Checked<ActorDefinition>> {
        let mut actor = ActorDefinition::default();
        actor.team = self.next()?;
        actor.max_health = self.next()?;
        actor.armor = self.next()?;
        actor.genres = self.next()?;
        actor.attributes = self.next()?;
        actor.abilities = self.next()?;
        actor.slots = self.next()?;
        actor.intent_fields = self.next()?;
        actor.root_motions = self.next()?;
        actor.rig = self.next()?;
        actor.hitboxes = self.next()?;
        actor.motor = self.next()?;
        actor.aim = self.next()?;
        actor.cover = self.next()?;
        actor.weapons = self.next()?;
        actor.prefab = self.next()?;
        self.tuning::<Perception>(&mut actor)?;
        self.stealth_tunings(&mut actor)?;
        self.specialist(&mut actor)?;
        self.tuning::<Gear>(&mut actor)?;
        self.tuning::<Revivable>(&mut actor)?;
        self.tuning::<Captive>(&mut actor)?;
        actor.is_rearmed = self.next()?;
        Ok(Checked::new(actor)?)
    }

    fn tuning<C: Component>(&mut self, actor: &mut ActorDefinition) -> Reading<()> {
        self.next().map(|tuning| actor.set::<C>(tuning))
    }

    #[cfg(feature = "stealth")]
    fn stealth_tunings(&mut self, actor: &mut ActorDefinition) -> Reading<()> {
        self.tuning::<stealth::Guard>(actor)?;
        self.tuning::<stealth::Infiltrator>(actor)?;
        self.tuning::<stealth::Clothes>(actor)
    }

    #[cfg(not(feature = "stealth"))]
    fn stealth_tunings(&mut self, _: &mut ActorDefinition) -> Reading<()> {
        (0..3).try_for_each(|_| self.absent())
    }

    #[cfg(feature = "tactics")]
    fn specialist(&mut self, actor: &mut ActorDefinition) -> Reading<()> {
        self.tuning::<crate::tactics::Specialist>(actor)
    }

    #[cfg(not(feature = "tactics"))]
    fn specialist(&mut self, _: &mut ActorDefinition) -> Reading<()> {
        self.absent()
    }

    /// Passes over tuning that must be `None`.
    #[cfg(not(feature = "tactics"))]
    fn absent(&mut self) -> Reading<()> {
        if self.next()? { Err(lacking()) } else { Ok(()) }
    }

    fn custom<T: CustomFixture>(&mut self) -> Reading<Fixture> {
        self.next::<T>().map(Fixture::new)
    }

    fn fixture(&mut self) -> Reading<Fixture> {
        match self.next::<u32>()? {
            0 => self.custom::<Light>(),
            #[cfg(feature = "stealth")]
            1 => self.custom::<stealth::Area>(),
            #[cfg(feature = "stealth")]
            2 => self.custom::<stealth::Container>(),
            #[cfg(feature = "stealth")]
            3 => self.custom::<stealth::Route>(),
            #[cfg(feature = "stealth")]
            4 => self.custom::<stealth::Schedule>(),
            #[cfg(feature = "stealth")]
            5 => self.custom::<stealth::Exit>(),
            #[cfg(feature = "stealth")]
            6 => self.custom::<stealth::CrowdDefinition>(),
            7 => self.custom::<Panel>(),
            8 => self.custom::<Pickup>(),
            9 => self.custom::<modes::Site>(),
            10 => self.next().map(Fixture::Spawn),
            _ => Err(lacking()),
        }
    }
}

pub(super) fn read(bytes: &[u8]) -> Reading<Vec<Input>> {
    let mut cursor = Cursor(bytes);
    let inputs = std::iter::from_fn(|| (!cursor.0.is_empty()).then(|| cursor.input()));
    envelope::as_first_release(|| inputs.collect())
}
