//! Turns the simulation's events into signals.

use flank::{ActorId, Damage, Event, Hit, Key, Name, Shot, Step, Struck, Verdict, WeaponChange};
use godot::prelude::*;
use std::collections::VecDeque;

use super::{Bridge, Components, tree};
use crate::convert::{Property, ToEngine};
use crate::events::*;

const PROP_METHOD: &str = "_on_flank_hit";

/// Emits a signal, if the node is still there and anyone listens.
pub fn emit<const N: usize>(
    node: Handle,
    signal: &'static str,
    arguments: impl FnOnce() -> [Variant; N],
) {
    let Some(mut node) = node.get::<Object>() else {
        return;
    };
    let signal = crate::names::fixed(signal);
    if node.has_connections(&signal) {
        node.emit_signal(&signal, &arguments());
    }
}

impl Bridge {
    /// Moves the simulation's events to the queue, and passes them on to a server's clients.
    pub(super) fn collect_events(&self) {
        let mut sim = self.sim.borrow_mut();
        let mut queue = self.queue.borrow_mut();
        // In a hook, a client's events are not yet known to be new.
        if !(sim.is_client() && sim.is_mid_tick()) {
            queue.extend(sim.drain_events().inspect(|event| {
                self.online.report(event);
                if self.plugins().any(|plugin| plugin.changes_weapons(event)) {
                    self.has_new_weapons.set(true);
                }
            }));
        }
    }

    /// Reads the events whose signals are yet to come.
    pub fn read_queue(&self, read: impl FnOnce(&VecDeque<Event>)) {
        self.collect_events();
        read(&self.queue.borrow());
    }

    /// Has signals emitted for events that the simulation has not raised.
    pub fn enqueue(&self, events: impl IntoIterator<Item = Event>) {
        self.queue.borrow_mut().extend(events);
    }

    /// Emits what has happened. What a handler causes is emitted after the rest, by the same loop.
    pub fn deliver(self: &std::rc::Rc<Self>) {
        self.deliver_after(Self::follow_spawned);
    }

    /// The same after a change to one actor, which spawns nobody. Its time does not grow with the number of actors.
    pub fn deliver_change(self: &std::rc::Rc<Self>) {
        self.deliver_after(|_| {});
    }

    fn deliver_after(self: &std::rc::Rc<Self>, prepare: impl FnOnce(&std::rc::Rc<Self>)) {
        if self.is_delivering.replace(true) {
            return;
        }
        prepare(self);
        loop {
            self.collect_events();
            if self.has_new_weapons.take() {
                self.follow_weapons();
            }
            // Scripts connect to a new weapon before its first signal.
            let rearmed = self.rearmed.borrow_mut().pop_front();
            if let Some(actor) = rearmed {
                emit(actor, "weapons_changed", || []);
                continue;
            }
            let Some(event) = self.queue.borrow_mut().pop_front() else {
                break;
            };
            self.trace(&event);
            self.listeners.tell(&event);
            self.plugins()
                .for_each(|plugin| plugin.signal(self, &event));
            self.signal(event);
        }
        if self.has_leavers.take() {
            self.links_by_id
                .borrow_mut()
                .retain(|id, _| self.sim.borrow().actor(*id).is_some());
        }
        self.is_delivering.set(false);
    }

    pub fn actor(&self, id: ActorId) -> Handle {
        self.link(id)
            .map_or_else(Handle::default, |link| Handle::of(link.node()))
    }

    pub fn keyed_actor(&self, key: Option<&Key>) -> Handle {
        Handle::of(
            key.and_then(|key| self.actor_keys.borrow().node::<Node>(key))
                .as_ref(),
        )
    }

    pub fn component(&self, id: ActorId, pick: impl FnOnce(&Components) -> Handle) -> Handle {
        self.link(id)
            .map_or_else(Handle::default, |link| pick(&link.components.borrow()))
    }

    fn weapon(&self, id: ActorId, name: &Name) -> Handle {
        self.component(id, |components| components.weapon(name))
    }

    fn signal(&self, event: Event) {
        let world = || Handle::of(self.existing_world().as_ref());
        match event {
            Event::Refused(id, action, reason) => {
                self.refusal_signal(id, action, Name::fixed(reason.as_str()))
            }
            Event::Vetoed(id, ability, reason) => self.refusal_signal(id, ability, reason),
            Event::Cue(cue) => self.cue_signals(&cue, world()),
            Event::PropDamaged(key, damage) => self.prop_signal(&key, "damaged", &damage),
            Event::PropBroken(key, damage) => self.prop_signal(&key, "broken", &damage),
            Event::Damaged(id, damage) => emit(self.actor(id), "damaged", || {
                [self.damage(&damage, self.dies_next(id))]
            }),
            Event::Died(id, damage) => {
                self.refresh_respawner(id);
                emit(self.actor(id), "died", || [self.damage(&damage, true)]);
            }
            Event::Respawned(id) => {
                if let Some(link) = self.link(id) {
                    link.bring_along(self);
                }
                emit(self.actor(id), "respawned", || {
                    [FlankRespawn::of((self.position(id),), (self.actor(id),)).to_variant()]
                });
            }
            Event::Activated(id, ability) => emit(self.actor(id), "ability_activated", || {
                [FlankActivation::of((ability.engine(),), (self.actor(id),)).to_variant()]
            }),
            Event::AimChanged(id, phase) => {
                self.state_signal(id, |parts| parts.aim, "state_changed", phase.show())
            }
            Event::StanceChanged(id, stance) => {
                self.state_signal(id, |parts| parts.motor, "stance_changed", stance.show())
            }
            Event::CoverChanged(id, key) => self.cover_signal(id, key),
            Event::Footstep(id, step) => self.step_signal(id, "footstep", &step),
            Event::Jumped(id, step) => self.step_signal(id, "jumped", &step),
            Event::Landed(id, step) => self.step_signal(id, "landed", &step),
            Event::Weapon(id, name, change) => self.weapon_signal(id, &name, change),
            Event::Fired(shot) => emit(self.weapon(shot.shooter, &shot.weapon), "fired", || {
                [self.shot(&shot).to_variant()]
            }),
            Event::Hit(hit) => self.hit_signals(&hit, world()),
            Event::Noise(noise) => emit(world(), "noise_made", || {
                let source = noise.source.map(|id| self.actor(id)).unwrap_or_default();
                [FlankNoise::of((noise.position.engine(), noise.radius), (source,)).to_variant()]
            }),

            Event::Component(id, event) => {
                let nodes = self
                    .link(id)
                    .map(|link| link.components.borrow().nodes.clone());
                nodes.unwrap_or_default().tell(&event);
            }
            Event::MoverArrived(key) => self.mover_signal(&key),
            _ => {}
        }
    }

    /// Has the spawn points of one who has died read again, since they give no notice of a move.
    fn refresh_respawner(&self, id: ActorId) {
        let respawns = self
            .sim
            .borrow()
            .actor(id)
            .is_some_and(|actor| actor.definition().has::<flank::Respawner>());
        if let Some(link) = self.link(id).filter(|_| respawns) {
            link.touch();
        }
    }

    /// Whether the actor's death is the next thing that happens to its health.
    fn dies_next(&self, id: ActorId) -> bool {
        let queue = self.queue.borrow();
        let next = queue.iter().find(|event| matches!(event, Event::Damaged(other, _) | Event::Died(other, _) if *other == id));
        matches!(next, Some(Event::Died(..)))
    }

    pub fn damage(&self, damage: &Damage, lethal: bool) -> Variant {
        FlankDamage::of(damage, self.keyed_actor(damage.source.as_ref()), lethal).to_variant()
    }

    fn refusal_signal(&self, id: ActorId, action: Name, reason: Name) {
        let arguments = [&action, &reason].map(|name| name.engine().to_variant());
        self.note_refusal(id, action, reason);
        emit(self.actor(id), "refused", || arguments);
    }

    fn cue_signals(&self, cue: &flank::Cue, world: Handle) {
        let actor = self.keyed_actor(cue.actor.as_ref());
        let value = cue
            .value
            .as_ref()
            .map(crate::convert::value::to_variant)
            .unwrap_or_default();
        let arguments = [
            FlankCue::of((cue.name.engine(), cue.position.engine(), value), (actor,)).to_variant(),
        ];
        [actor, world]
            .into_iter()
            .for_each(|node| emit(node, "cue_raised", || arguments.clone()));
    }

    fn prop_signal(&self, key: &Key, signal: &'static str, damage: &Damage) {
        let prop = self.props.borrow().node(key);
        let next = self.queue.borrow().front().cloned();
        let is_lethal = signal == "broken"
            || matches!(next, Some(Event::PropBroken(other, _)) if other == *key);
        prop.iter()
            .filter(|_| is_lethal)
            .for_each(crate::nodes::FlankProp::show);
        emit(Handle::of(prop.as_ref()), signal, || {
            [self.damage(damage, is_lethal)]
        });
    }

    fn position(&self, id: ActorId) -> Vector3 {
        self.sim
            .borrow()
            .actor(id)
            .map(|actor| actor.position().engine())
            .unwrap_or_default()
    }

    /// The rounds in the magazine of an actor's weapon.
    pub(super) fn ammo(&self, id: ActorId, name: &Name) -> Option<u32> {
        let sim = self.sim.borrow();
        let weapons = sim.actor(id)?.weapons();
        Some(weapons.iter().find(|weapon| weapon.name() == name)?.ammo())
    }

    fn state_signal(
        &self,
        id: ActorId,
        pick: fn(&Components) -> Handle,
        signal: &'static str,
        state: i64,
    ) {
        emit(self.component(id, pick), signal, || {
            [FlankStateChange::of((state,), (self.actor(id),)).to_variant()]
        });
    }

    fn cover_signal(&self, id: ActorId, key: Option<Key>) {
        let anchor = Handle::of(
            key.and_then(|key| self.anchors.borrow().node(&key))
                .as_ref(),
        );
        emit(
            self.component(id, |parts| parts.cover),
            "anchor_changed",
            || [FlankCoverSpot::of((self.position(id),), (anchor,)).to_variant()],
        );
    }

    fn mover_signal(&self, key: &Key) {
        let mover = Handle::of(self.movers.borrow().node(key).as_ref());
        let is_far_end = self
            .sim
            .borrow()
            .mover(key)
            .is_some_and(|mover| mover.progress() > 0.5);
        emit(mover, "arrived", || {
            [FlankArrival::of((is_far_end,), (mover,)).to_variant()]
        });
    }

    fn step_signal(&self, id: ActorId, signal: &'static str, step: &Step) {
        emit(self.component(id, |parts| parts.motor), signal, || {
            [FlankStep::of(
                (step.position.engine(), step.surface.engine(), step.speed),
                (self.actor(id),),
            )
            .to_variant()]
        });
    }

    fn weapon_signal(&self, id: ActorId, name: &Name, change: WeaponChange) {
        let signal = match change {
            WeaponChange::FiringStopped => "firing_stopped",
            WeaponChange::DryFired => "dry_fired",
            WeaponChange::ReloadStarted => "reload_started",
            WeaponChange::ReloadFinished => "reload_finished",
            WeaponChange::Equipped => "equipped",
            _ => return,
        };
        let weapon = self.weapon(id, name);
        emit(weapon, signal, || {
            let ammo = self.ammo(id, name);
            [FlankWeaponEvent::of((ammo.unwrap_or_default().into(),), (weapon,)).to_variant()]
        });
    }

    /// A shot, with the hits that are still in the queue.
    fn shot(&self, shot: &Shot) -> Gd<FlankShot> {
        let mut hits = Array::new();
        let mut ends = PackedVector3Array::new();
        for event in self.queue.borrow().iter() {
            match event {
                Event::Hit(hit) if hit.shot == *shot => hits.push(&self.hit(hit)),
                Event::BulletEnded(other, end) if other == shot => ends.push(end.engine()),
                _ => {}
            }
        }
        FlankShot::of(
            (
                shot.origin.engine(),
                shot.direction.engine(),
                hits,
                ends,
                shot.secondary,
            ),
            (self.weapon(shot.shooter, &shot.weapon),),
        )
    }

    pub fn collider(&self, key: &Key) -> Option<Gd<Node3D>> {
        self.mirror
            .borrow()
            .node(key)
            .or_else(|| self.fixtures.borrow().node(key))
    }

    fn hit(&self, hit: &Hit) -> Gd<FlankHit> {
        let (collider, actor, zone, surface) = match &hit.struck {
            Struck::Actor(id, zone) => (
                self.actor(*id),
                self.actor(*id),
                zone.show(),
                StringName::default(),
            ),
            Struck::Body(key, surface) => (
                Handle::of(self.collider(key).as_ref()),
                Handle::default(),
                -1,
                surface.engine(),
            ),
            _ => Default::default(),
        };
        let direction = (hit.position - hit.shot.origin)
            .normalize_or(hit.shot.direction)
            .engine();
        FlankHit::of(
            (
                hit.position.engine(),
                hit.normal.engine(),
                direction,
                zone,
                surface,
                hit.damage,
                hit.lethal,
            ),
            (collider, actor, self.actor(hit.shot.shooter)),
        )
    }

    fn hit_signals(&self, hit: &Hit, world: Handle) {
        let body = if let Struck::Body(key, _) = &hit.struck {
            Some(key)
        } else {
            None
        };
        let is_new = hit.verdict != Verdict::Confirmed;
        let counts_now = hit.verdict != Verdict::Predicted;
        if let Some(mut rigid) = body
            .filter(|_| is_new)
            .and_then(|key| {
                self.collider(key)?
                    .try_cast::<godot::classes::RigidBody3D>()
                    .ok()
            })
            .filter(|rigid| rigid.is_inside_tree())
        {
            let arm = hit.position.engine() - rigid.get_global_position();
            rigid
                .apply_impulse_ex(hit.impulse.engine())
                .position(arm)
                .done();
        }
        let has_health = body.is_none_or(|key| self.sim.borrow().prop(key).is_some());
        let method = crate::names::fixed(PROP_METHOD);
        let prop = match &hit.struck {
            Struck::Body(key, _) => self.collider(key).and_then(|node| {
                tree::lineage(&node.upcast()).find(|node| node.has_method(&method))
            }),
            _ => None,
        };
        let counts = prop.is_some() || has_health;
        let prop = Handle::of(prop.as_ref());
        let weapon = self.weapon(hit.shot.shooter, &hit.shot.weapon);
        let arguments = [self.hit(hit).to_variant()];
        let shooter = if counts { weapon } else { Handle::default() };
        let is_remote = self
            .sim
            .borrow()
            .actor(hit.shot.shooter)
            .is_some_and(flank::Actor::is_replica);
        if is_new && !is_remote && !self.screening.is_watching() {
            emit(shooter, "hit_predicted", || arguments.clone());
        }
        if let Some(mut prop) = prop.get::<Object>().filter(|_| counts_now) {
            prop.call(&method, &arguments);
        }
        if is_new {
            emit(world, "bullet_hit", || arguments.clone());
        }
        if counts_now {
            emit(shooter, "hit_confirmed", || arguments.clone());
        }
    }
}
