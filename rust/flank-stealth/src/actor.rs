//! An actor's clothes, and what a game can read of its part in stealth.

use easy_ext::ext;
use flank_ai::Disguise;
use flank_core::{Checked, Key};
use flank_sim::{Actor, Component, register};
use serde::{Deserialize, Serialize};

use crate::infiltrator::Deed;
use crate::{Guard, Infiltrator, Struggle};

/// What an actor wears. Its tuning is what it wears at first, which others can take.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(default)]
pub struct Clothes {
    /// What it wears, once that has changed.
    #[serde(with = "change")]
    pub(crate) worn: Option<Option<Checked<Disguise>>>,
}

impl Component for Clothes {
    const NAME: &'static str = "disguise";
    const IS_PASSIVE: bool = true;
    const OUTLIVES_TUNING: bool = true;

    type Tuning = Checked<Disguise>;
    type Visible = Self;

    fn visible(&self) -> Self {
        self.clone()
    }

    fn mimic(&mut self, visible: Self) {
        *self = visible;
    }
}

register!(component Clothes);

/// An actor's part in stealth.
#[ext(InfiltratorQueries)]
pub impl Actor {
    /// What it does as a guard, if it is one.
    #[inline]
    fn guard(&self) -> Option<&Guard> {
        self.component()
            .filter(|_| self.definition().has::<Guard>())
    }

    /// What it wears.
    fn disguise(&self) -> Option<&Checked<Disguise>> {
        match &self.component::<Clothes>()?.worn {
            Some(worn) => worn.as_ref(),
            None => self.definition().tuning::<Clothes>(),
        }
    }

    /// The takedown or change of clothes that it is busy with at a tick.
    fn struggle(&self, tick: u64) -> Option<Struggle<'_>> {
        let Deed {
            takedown,
            victim,
            ticks: [first, last],
            ..
        } = self.component::<Infiltrator>()?.deed.as_ref()?;
        let takedown = takedown.and_then(|index| {
            self.definition()
                .tuning_or_default::<Infiltrator>()
                .takedowns
                .get(usize::from(index))
        });
        let progress = (tick.saturating_sub(*first) as f32
            / last.saturating_sub(*first).max(1) as f32)
            .min(1.0);
        Some(Struggle {
            victim,
            takedown,
            progress,
        })
    }

    /// Whether its weapon is out of sight.
    #[doc(hidden)]
    fn is_holstered(&self) -> bool {
        let chosen = self
            .component::<Infiltrator>()
            .and_then(|kit| kit.holstered);
        self.definition()
            .tuning::<Infiltrator>()
            .is_some_and(|kit| chosen.unwrap_or(kit.starts_holstered))
    }

    /// The marks that it holds, including those that it has placed.
    fn marks(&self) -> u32 {
        let earned = self.component::<Infiltrator>().and_then(|kit| kit.marks);
        self.definition().tuning::<Infiltrator>().map_or(0, |kit| {
            earned.unwrap_or(kit.starting_marks).min(kit.max_marks)
        })
    }

    /// Whom it has marked.
    fn marked(&self) -> &[Key] {
        self.component::<Infiltrator>()
            .map_or(&[], |kit| &kit.marked)
    }

    /// The body that it has in tow.
    #[inline]
    fn dragging(&self) -> Option<&Key> {
        self.component::<Infiltrator>()?.dragging.as_ref()
    }
}

/// Stores a change to nothing apart from no change.
mod change {
    use serde::{Deserialize, Deserializer, Serialize, Serializer};

    pub fn serialize<T: Serialize, S: Serializer>(
        value: &Option<T>,
        to: S,
    ) -> Result<S::Ok, S::Error> {
        value.as_ref().map(|value| (value,)).serialize(to)
    }

    pub fn deserialize<'a, T: Deserialize<'a>, D: Deserializer<'a>>(
        from: D,
    ) -> Result<Option<T>, D::Error> {
        Ok(Option::<(T,)>::deserialize(from)?.map(|(value,)| value))
    }
}
