//! Caches names that have crossed between Godot and the simulation, since converting one allocates.

use std::cell::RefCell;

use flank::Name;
use godot::prelude::*;
use rustc_hash::FxHashMap;

use crate::convert::{Property, ToEngine, ToSim};

/// Past this many, it starts over. A game that makes up names cannot fill the memory.
const MOST_NAMES: usize = 4096;

#[derive(Default)]
struct Cache {
    to_sim: FxHashMap<StringName, Name>,
    to_engine: FxHashMap<Name, StringName>,
    fixed: FxHashMap<&'static str, StringName>,
}

thread_local! {
    static CACHE: RefCell<Option<Cache>> = const { RefCell::new(None) };
}

/// Names are cached only while a game runs, because a `StringName` must not outlive the engine.
pub fn set_caching(is_on: bool) {
    CACHE.set(is_on.then(Cache::default));
}

#[inline]
fn convert<A: Clone + Eq + std::hash::Hash, B: Clone>(
    name: &A,
    table: fn(&mut Cache) -> &mut FxHashMap<A, B>,
    make: fn(&A) -> B,
) -> B {
    CACHE.with_borrow_mut(|cache| {
        let Some(table) = cache.as_mut().map(table) else {
            return make(name);
        };
        if let Some(found) = table.get(name) {
            return found.clone();
        }
        if table.len() >= MOST_NAMES {
            table.clear();
        }
        table.entry(name.clone()).or_insert(make(name)).clone()
    })
}

impl ToSim for StringName {
    type Sim = Name;

    #[inline]
    fn sim(&self) -> Name {
        convert(
            self,
            |cache| &mut cache.to_sim,
            |name| name.to_string().into(),
        )
    }
}

impl ToEngine for Name {
    type Engine = StringName;

    #[inline]
    fn engine(&self) -> StringName {
        convert(
            self,
            |cache| &mut cache.to_engine,
            |name| name.as_str().into(),
        )
    }
}

impl Property<StringName> for Name {
    fn show(&self) -> StringName {
        self.engine()
    }

    fn read(_: &str, value: StringName) -> Result<Self, flank::Invalid> {
        Ok(value.sim())
    }
}

/// A name of Flank's own, such as a signal's.
#[inline]
pub fn fixed(text: &'static str) -> StringName {
    convert(&text, |cache| &mut cache.fixed, |text| (*text).into())
}
