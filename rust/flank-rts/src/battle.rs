//! The RTS as a game for lockstep, with a game's own rule.

use flank_core::Invalid;
use flank_core::envelope::{self, FileError};
use flank_net::Content;
use flank_net::lockstep::{Game, Input, Parts, Snapshot};
use serde::Serialize;
use serde::de::DeserializeOwned;

use crate::tables::title;
use crate::{Order, Setup, TICK_RATE, World};

/// A game's own rule. Its state is hashed and sent with the rest, so it must hold no floats and read nothing else.
pub trait Rule: Clone + Serialize + DeserializeOwned {
    /// Runs after each tick. It reads [`World::events`], and makes changes with [`World::act`].
    fn step(&mut self, world: &mut World);
}

impl Rule for () {
    fn step(&mut self, _: &mut World) {}
}

/// A match.
#[derive(Clone)]
pub struct Battle<R = ()> {
    world: World,
    rule: R,
}

impl Battle {
    /// The start of a match, if the setup is sound.
    pub fn new(setup: Setup) -> Result<Self, Invalid> {
        Self::with_rule(setup, ())
    }
}

impl<R: Rule> Battle<R> {
    /// The same with a rule of the game's own.
    pub fn with_rule(setup: Setup, rule: R) -> Result<Self, Invalid> {
        World::new(setup).map(|world| Self::of(world, rule))
    }

    pub(crate) fn of(world: World, rule: R) -> Self {
        Self { world, rule }
    }

    /// Its state.
    pub fn world(&self) -> &World {
        &self.world
    }

    /// Its state, to set up a test. A change on one peer is a desync.
    pub fn world_mut(&mut self) -> &mut World {
        &mut self.world
    }

    /// The game's own rule.
    pub fn rule(&self) -> &R {
        &self.rule
    }

    /// Runs one tick, with some players' orders.
    pub fn play(&mut self, orders: impl IntoIterator<Item = (u8, Order)>) {
        let inputs: Vec<_> = orders
            .into_iter()
            .map(|(player, order)| Input {
                player,
                bytes: order.encode(),
            })
            .collect();
        self.step(&inputs);
    }

    /// What peers must agree on: a hash for each type, under the name of its file. The players and the seed come from the host.
    pub fn content(&self) -> Content {
        fn digest(value: &impl Serialize) -> String {
            format!("{:016x}", envelope::hash(value))
        }
        let Setup {
            rules,
            map,
            triggers,
            wonder_ticks,
            is_revealed,
            ..
        } = self.world.setup();
        let units = rules
            .units
            .iter()
            .map(|unit| (title(&unit.name, &unit.source), digest(unit)));
        let techs = rules
            .technologies
            .iter()
            .map(|tech| (title(&tech.name, &tech.source), digest(tech)));
        let factions = rules.factions.iter().map(|faction| {
            (
                format!("the faction {}", title(&faction.name, &faction.source)),
                digest(faction),
            )
        });
        let names: Vec<_> = units
            .clone()
            .chain(techs.clone())
            .chain(factions.clone())
            .map(|(name, _)| name)
            .collect();
        let rest = [
            ("the map".into(), digest(map)),
            ("the triggers".into(), digest(triggers)),
            ("the order of the types".into(), digest(&names)),
            (
                "the match's rules".into(),
                digest(&(
                    &rules.resources,
                    rules.supply_limit,
                    wonder_ticks,
                    is_revealed,
                )),
            ),
            ("the built-in rules".into(), digest(&self.world.revision)),
            (
                "the version of Flank".into(),
                env!("CARGO_PKG_VERSION").into(),
            ),
        ];
        units
            .chain(techs)
            .chain(factions)
            .chain(rest)
            .fold(Content::default(), |content, (part, value)| {
                content.with(&part, value)
            })
    }
}

impl<R: Rule> Game for Battle<R> {
    const TICKS_PER_SECOND: u32 = TICK_RATE;

    fn step(&mut self, inputs: &[Input]) {
        let was_over = self.world.is_over();
        self.world.step(inputs);
        if !was_over {
            self.rule.step(&mut self.world);
        }
    }

    fn write(&self, parts: &mut impl Parts) {
        self.world.write(parts);
        parts.part("rule", &self.rule);
    }

    fn read(&mut self, snapshot: &Snapshot) -> Result<(), FileError> {
        (self.world, self.rule) = (self.world.read(snapshot)?, snapshot.part("rule")?);
        Ok(())
    }
}
