//! The node that sends waves.

use flank::combat_ai::{Directive, Spawner, SpawnerEvent, SpawnerState};
use flank::prelude::*;
use flank::{Fixture, Key};
use godot::classes::Marker3D;
use godot::prelude::*;

use super::FlankWaveEntry;
use crate::bridge::{Bridge, FixtureKeys, Prepare, emit, tree};
use crate::convert::split;
use crate::events::Handle;
use crate::lists::Resources;
use crate::nodes::FlankActor;
use crate::nodes::fixture::{FixtureLink, children};
use crate::report::{self, Report};
use crate::resources::Slots;

event! {
    /// Something that a [FlankSpawner] has done.
    FlankWaveEvent {
        /// The number of its latest wave. The first is 1.
        wave: i64,
    }
    nodes {
        /// The enemy whom it has sent, or null.
        actor: FlankActor,
    }
}

flank_class! {
    /// Sends waves of enemies, each when the one before has fallen. They are saved, and clients get them.
    ///
    /// They come out at its [Marker3D] children, where possible at one that none of their enemies sees. With none they come out at the node.
    /// Freeing it takes away those whom it has sent. In a match against waves it starts with each round, and the players win when the last wave of every spawner has fallen.
    class FlankSpawner: Node3D { rules: Spawner, entry_slots: Slots<FlankWaveEntry>, fixture_link: FixtureLink, }
    tuning {
        /// What the waves are made of. After a change in place, assign the list again.
        #[export]
        enemies: Resources<FlankWaveEntry> => entry_slots;
        /// How many waves it sends. With 0 there is no end.
        #[export(range = (0.0, 20.0, 1.0, or_greater))]
        waves: i64 => rules.waves;
        /// The most of them who stand at once.
        #[export(range = (1.0, 20.0, 1.0, or_greater))]
        max_alive: i64 => rules.max_alive;
        /// The time from one of a wave to the next.
        #[export(range = (0.0, 60.0, 0.01, or_greater, suffix = "s"))]
        interval_seconds: f32 => rules.interval_seconds;
        /// The time between two waves.
        #[export(range = (0.0, 60.0, 0.01, or_greater, suffix = "s"))]
        break_seconds: f32 => rules.break_seconds;
        /// How long the dead lie before they are taken away.
        #[export(range = (0.0, 60.0, 0.01, or_greater, suffix = "s"))]
        corpse_seconds: f32 => rules.corpse_seconds;
        /// Whether it begins by itself.
        #[export]
        starts_by_itself: bool => rules.starts_by_itself;
        /// Whether those whom it sends know where their enemies are. If not, they stand guard where they come out.
        #[export]
        hunts: bool => rules.hunts;
    }
    readings {
        /// The number of the latest wave, or 0 before the first.
        wave: i64 => |this| Self::ask(this, SpawnerState::wave).into();
        /// Those of that wave who stand, or have yet to come.
        enemies_left: i64 => |this| Self::ask(this, SpawnerState::enemies_left).into();
        /// Whether it is sending a wave, or waiting to send the next.
        is_running: bool => |this| Self::ask(this, SpawnerState::is_running);
        /// Whether its last wave has fallen.
        is_finished: bool => |this| Self::ask(this, SpawnerState::is_finished);
    }
    signals {
        /// A wave has begun.
        wave_started(event: Gd<FlankWaveEvent>);
        /// It has sent `actor`. On a client that is null until the actor has arrived.
        enemy_spawned(event: Gd<FlankWaveEvent>);
        /// All of a wave have fallen.
        wave_cleared(event: Gd<FlankWaveEvent>);
        /// So has the last wave.
        finished(event: Gd<FlankWaveEvent>);
    }
}

#[flank_api(secondary)]
impl FlankSpawner {
    /// Begins with the first wave, unless it is running.
    #[func(gd_self)]
    fn start(this: Gd<Self>) {
        Self::direct(&this, Directive::StartSpawner);
    }

    /// Sends nobody more. With `clears`, those whom it has sent are taken away too.
    #[func(gd_self)]
    fn stop(this: Gd<Self>, #[opt(default = false)] clears: bool) {
        Self::direct(&this, |key| Directive::StopSpawner(key, clears));
    }

    /// Those whom it has sent and not yet taken away, the dead included. A client is not told.
    #[func(gd_self)]
    fn get_actors(this: Gd<Self>) -> Array<Gd<FlankActor>> {
        let keys: Vec<Key> = Self::ask(&this, |state| state.actors().cloned().collect());
        let bridge = this.bind().fixture_link.bridge().cloned();
        keys.iter()
            .filter_map(|key| bridge.as_ref()?.keyed_actor(Some(key)).get())
            .collect()
    }
}

impl FlankSpawner {
    fn ask<R: Default>(this: &Gd<Self>, read: impl FnOnce(&SpawnerState) -> R) -> R {
        let found = this
            .bind()
            .fixture_link
            .read(&this.bind().node(), |sim, key| sim.spawner(key).map(read));
        found.flatten().unwrap_or_default()
    }

    fn direct(this: &Gd<Self>, make: impl FnOnce(Key) -> Directive) {
        let node = this.bind().node();
        let found = this
            .bind()
            .fixture_link
            .simulated(&node)
            .map(|(bridge, key)| (bridge.clone(), key));
        if let Some((bridge, key)) = found.ok_or("it is not in a running game").or_report(this) {
            bridge.apply(this, make(key).into());
            bridge.deliver();
        }
    }

    fn prepare(node: Gd<Node3D>, bridge: &Bridge) {
        let entries = node.cast::<Self>().bind().entry_slots.clone();
        FlankWaveEntry::prepare_all(&entries, bridge);
    }

    fn build(&self, _: FixtureKeys) -> Fixture {
        let mut spawner = self.rules.clone();
        spawner.pose = self.pose();
        let markers = children::<Marker3D>(&self.node());
        spawner.points = markers
            .map(|marker| split(tree::placement(&marker.upcast())).0)
            .collect();
        spawner.entries = FlankWaveEntry::build_usable(&self.entry_slots);
        Fixture::new(spawner)
    }

    fn problems(&self) -> [Option<String>; 1] {
        [FlankWaveEntry::problem_of(&self.entry_slots)]
    }
}

fixture!(FlankSpawner {
    const PREPARE: Option<Prepare> = Some(Self::prepare);
});

impl Bridge {
    pub(super) fn spawner_signal(&self, event: &SpawnerEvent) {
        let (key, signal, wave, actor) = match event {
            SpawnerEvent::Blocked(key) => {
                let node = self.fixtures.borrow().node(key);
                node.inspect(|node| report::error(node, "it has stopped, since neither it nor any of its markers is on a floor with room to stand"));
                return;
            }
            SpawnerEvent::WaveStarted(key, wave) => (key, "wave_started", Some(*wave), None),
            SpawnerEvent::Spawned(key, actor) => (key, "enemy_spawned", None, Some(actor)),
            SpawnerEvent::WaveCleared(key, wave) => (key, "wave_cleared", Some(*wave), None),
            SpawnerEvent::Finished(key) => (key, "finished", None, None),
            _ => return,
        };
        let node = Handle::of(self.fixtures.borrow().node(key).as_ref());
        emit(node, signal, || {
            let wave = wave.or_else(|| Some(self.sim.borrow().spawner(key)?.wave()));
            [
                FlankWaveEvent::of((wave.unwrap_or(0).into(),), (self.keyed_actor(actor),))
                    .to_variant(),
            ]
        });
    }
}
