//! A Rust game's own rule, behind one type for every `FlankLockstep`.

use std::any::Any;
use std::cell::RefCell;

use flank::rts::{Rule, World};
use serde::de::Error;
use serde::{Deserialize, Deserializer, Serialize, Serializer};

trait Erased: Any + erased_serde::Serialize {
    fn run(&mut self, world: &mut World);
    fn copy(&self) -> Box<dyn Erased>;
    fn read(
        &self,
        from: &mut dyn erased_serde::Deserializer,
    ) -> Result<Box<dyn Erased>, erased_serde::Error>;
}

impl<R: Rule + 'static> Erased for R {
    fn run(&mut self, world: &mut World) {
        self.step(world);
    }

    fn copy(&self) -> Box<dyn Erased> {
        Box::new(self.clone())
    }

    fn read(
        &self,
        from: &mut dyn erased_serde::Deserializer,
    ) -> Result<Box<dyn Erased>, erased_serde::Error> {
        Ok(Box::new(erased_serde::deserialize::<R>(from)?))
    }
}

thread_local! {
    static FIRST: RefCell<Option<AnyRule>> = const { RefCell::new(None) };
}

/// It is written as the rule inside it is, so hashes and replays are those of a `Battle` of that rule.
pub struct AnyRule(Box<dyn Erased>);

impl AnyRule {
    pub fn install(rule: impl Rule + 'static) {
        FIRST.set(Some(Self(Box::new(rule))));
    }

    /// As a match starts.
    pub fn first() -> Self {
        FIRST
            .with_borrow(Option::clone)
            .unwrap_or_else(|| Self(Box::new(())))
    }

    pub fn get<R: 'static>(&self) -> Option<&R> {
        (&*self.0 as &dyn Any).downcast_ref()
    }
}

impl Clone for AnyRule {
    fn clone(&self) -> Self {
        Self((*self.0).copy())
    }
}

impl Serialize for AnyRule {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        erased_serde::serialize(&*self.0, serializer)
    }
}

impl<'de> Deserialize<'de> for AnyRule {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        (*Self::first().0)
            .read(&mut <dyn erased_serde::Deserializer>::erase(deserializer))
            .map(Self)
            .map_err(D::Error::custom)
    }
}

impl Rule for AnyRule {
    fn step(&mut self, world: &mut World) {
        (*self.0).run(world);
    }
}
