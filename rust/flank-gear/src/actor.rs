//! An actor's gadgets and the work in its hands, as a component.

use easy_ext::ext;
use flank_combat::{Gadget, GearDefinition};
use flank_core::limits::{self, push_bounded};
use flank_core::{Checked, Invalid, Key, Name};
use flank_sim::{Act, Actor, Component, Status, Support, Tag, register};
use flank_world::{Mount, Pose, check_point};
use glam::Vec3;
use serde::{Deserialize, Serialize};

/// Where a gadget is put.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub(crate) struct Spot {
    /// Its Y is the surface's normal.
    pub pose: Pose,
    /// The body that it is on.
    pub host: Option<Key>,
    /// Only older saves have one. The next tick makes a `support` of it.
    pub mount: Option<Mount>,
    /// What ties it to `host`.
    #[serde(default)]
    pub support: Option<Support>,
    /// The height of the feet of whoever fixed it. A breach reaches down to there.
    pub sill: Option<f32>,
}

impl Spot {
    /// Puts it on another body.
    pub fn rest_on(&mut self, support: Option<Support>) {
        self.host = support.as_ref().map(|support| support.body.clone());
        self.support = support;
    }

    pub fn check_stored(&self) -> Result<(), Invalid> {
        self.mount
            .iter()
            .try_for_each(|mount| mount.offset.validate())?;
        self.support.iter().try_for_each(Support::check_stored)?;
        self.pose.validate()
    }
}

/// Work that takes time.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[expect(
    clippy::large_enum_variant,
    reason = "each tick copies it, and a box would allocate"
)]
pub(crate) enum Labour {
    Place(Name, Spot),
    Revive(Key),
    Cuff(Key),
    Use {
        usable: Key,
        /// Whether it was begun with the control held, so that letting go breaks it off.
        is_held: bool,
    },
}

impl Labour {
    pub fn name(&self) -> Name {
        match self {
            Self::Place(gadget, _) => gadget.clone(),
            Self::Revive(_) => Name::fixed("revive"),
            Self::Cuff(_) => Name::fixed("cuff"),
            Self::Use { .. } => crate::usable::USE,
        }
    }
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Chore {
    pub labour: Labour,
    /// Where the actor stood at its start.
    pub feet: Vec3,
    /// Ties `feet` to the floor, which may move.
    #[serde(default)]
    pub support: Option<Support>,
    /// Its first and last tick.
    pub ticks: [u64; 2],
}

/// What is left of a gadget that has been used.
#[derive(Clone, Debug, Serialize, Deserialize)]
struct Stock {
    gadget: Name,
    charges: u32,
    /// The tick at which it can be used again.
    ready: u64,
}

/// An actor's gadgets. With this it also takes pickups, kicks doors, revives and cuffs.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(default)]
pub struct Gear {
    used: Vec<Stock>,
    /// How many it has used in all its lives. Their ids are made from this.
    pub(crate) count: u32,
    /// The gadget whose fuse burns in its hand, and when that ends.
    pub(crate) cooking: Option<(Name, u64)>,
    /// The id and the place of the gadget that it looks through.
    pub(crate) watching: Option<(u64, Vec3)>,
    /// Where it has driven that gadget. This is the actor's own state, so that its player predicts it.
    pub(crate) driven: Option<Spot>,
    pub(crate) chore: Option<Chore>,
    /// When it can kick or shout again.
    pub(crate) rested: u64,
}

/// What other players are told of an actor's gear: the work that it is at.
#[derive(Serialize, Deserialize)]
pub struct VisibleGear(Option<Chore>);

impl Component for Gear {
    const NAME: &'static str = "gear";
    const TAGS: &'static [Tag<Self>] = &[
        ("state.working", |it, _| it.chore.is_some()),
        ("state.remote_view", |it, _| it.watching.is_some()),
    ];
    const OUTLIVES_TUNING: bool = true;

    type Tuning = GearDefinition;
    type Visible = VisibleGear;

    fn status(&self, _: &GearDefinition) -> Status {
        if self.watching.is_some() {
            Status::BUSY
        } else {
            Status::empty()
        }
    }

    fn allows(&self, act: Act) -> bool {
        let is_free = self.chore.is_none() || act == Act::Cancel;
        is_free
            && (self.watching.is_none() || matches!(act, Act::Mark | Act::Gadget(_) | Act::Watch))
    }

    fn respawn(&mut self) {
        *self = Self {
            count: self.count,
            ..Self::default()
        };
    }

    fn visible(&self) -> VisibleGear {
        VisibleGear(self.chore.clone())
    }

    fn mimic(&mut self, VisibleGear(chore): VisibleGear) {
        *self = Self {
            chore,
            ..Self::default()
        };
    }

    fn check_tuning(tuning: &GearDefinition) -> Result<(), Invalid> {
        tuning.check_budget()
    }

    fn validate(&self) -> Result<(), Invalid> {
        self.check_stored()
    }
}

register!(component Gear);

impl Gear {
    pub(crate) fn restock(&mut self, gadget: &Gadget, charges: u32, ready: u64) {
        self.used.retain(|stock| stock.gadget != gadget.name);
        let gadget = gadget.name.clone();
        push_bounded(
            &mut self.used,
            Stock {
                gadget,
                charges,
                ready,
            },
        );
    }

    fn check_stored(&self) -> Result<(), Invalid> {
        limits::count("the number of gadgets", self.used.len(), 0..=256)?;
        self.watching
            .iter()
            .try_for_each(|view| check_point("view", view.1))?;
        if let Some(Chore {
            labour: Labour::Place(_, spot),
            ..
        }) = &self.chore
        {
            spot.check_stored()?;
        }
        self.driven.iter().try_for_each(Spot::check_stored)?;
        let support = self.chore.as_ref().and_then(|chore| chore.support.as_ref());
        support.into_iter().try_for_each(Support::check_stored)
    }
}

/// What an actor carries, and what it is doing with that.
#[ext(GearQueries)]
pub impl Actor {
    /// Its gadgets.
    fn gadgets(&self) -> &[Checked<Gadget>] {
        &self.definition().tuning_or_default::<Gear>().gadgets
    }

    /// The charges that are left of a gadget.
    fn charges(&self, gadget: impl Into<Name>) -> Option<u32> {
        Some(self.stock(self.gadget(&gadget.into())?).0)
    }

    /// The gadget whose fuse burns in its hand, and the tick at which it goes off.
    fn cooking(&self) -> Option<(&Name, u64)> {
        self.component::<Gear>()?
            .cooking
            .as_ref()
            .map(|(name, due)| (name, *due))
    }

    /// What it is working at in a tick (`use`, `revive`, `cuff` or a gadget's name), and how far that has got, from 0 to 1.
    fn work(&self, tick: u64) -> Option<(Name, f32)> {
        let Chore {
            labour,
            ticks: [first, last],
            ..
        } = self.component::<Gear>()?.chore.as_ref()?;
        Some((
            labour.name(),
            (tick.saturating_sub(*first) as f32 / last.saturating_sub(*first).max(1) as f32)
                .min(1.0),
        ))
    }

    /// The place of the gadget that it looks through.
    #[inline]
    fn remote_view(&self) -> Option<Vec3> {
        Some(self.component::<Gear>()?.watching?.1)
    }
}

/// What plug-ins read of an actor's gear.
#[ext(GearAccess)]
pub impl Actor {
    /// The gadget of this name.
    fn gadget(&self, name: &Name) -> Option<&Checked<Gadget>> {
        self.gadgets().iter().find(|gadget| gadget.name == *name)
    }

    /// The charges that a gadget has left, and when it is ready.
    fn stock(&self, gadget: &Gadget) -> (u32, u64) {
        let row = self
            .component::<Gear>()
            .and_then(|gear| gear.used.iter().find(|row| row.gadget == gadget.name));
        row.map_or((gadget.charges, 0), |row| (row.charges, row.ready))
    }
}
