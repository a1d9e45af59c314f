//! Gadgets, projectiles, pickups, panels and custody: their state, and their part of a tick.

use std::any::Any;
use std::collections::BTreeMap;

use flank_core::limits::{self, push_bounded};
use flank_core::{Invalid, Key};
use flank_sim::net::SharedContent;
use flank_sim::{
    ActorDefinition, ActorId, Callbacks, CommandError, ENTITIES, Event, Fixture, Fixtures, Kernel,
    Plugin, Scratch, Stage, TickStep,
};
use serde::{Deserialize, Serialize};

use crate::loose_pickups::{self, LoosePickup};
use crate::{
    Captive, Device, DeviceQueries, Directive, DroppedItem, DroppedWeapon, Gear, Panel, Revivable,
    Ruin, StrikeEvent, acts, aid, device_damage, devices, directives, gadget_use, items, net,
    panels, pickups, prediction, projectiles, resting, strike, usable,
};

/// The most gadgets in a level, and the most of each other list. The oldest makes room.
const ROOM: usize = 256;

/// An actor whom a gadget shows to a team.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Revealed {
    pub actor: Key,
    pub team: i32,
    pub until: u64,
}

/// What clients are told as one fact.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub(crate) struct Shared {
    /// The pickups that are away and the usable things that cool down, and when each is back.
    pub(crate) taken: Vec<(Key, u64)>,

    pub(crate) revealed: Vec<Revealed>,
    pub(crate) setup_until: u64,
    /// The usable things that are not enabled or disabled as they were placed.
    #[serde(default)]
    pub(crate) switched: Vec<(Key, bool)>,
    /// How many things have been made that belong to no actor.
    pub(crate) count: u64,
}

impl Shared {
    pub fn check_stored(&self) -> Result<(), Invalid> {
        limits::count("the length of a list", self.revealed.len(), 0..=ROOM)?;
        limits::count(
            "the number of usable things",
            self.switched.len(),
            0..=ENTITIES,
        )?;
        limits::count("the number of pickups", self.taken.len(), 0..=ENTITIES)
    }
}

/// The state that belongs to no actor.
#[derive(Clone, Default, Serialize, Deserialize)]
#[serde(default)]
pub struct GearState {
    pub(crate) devices: Vec<Device>,
    pub(crate) projectiles: Vec<projectiles::Projectile>,
    /// The panels that are not as they were built, in key order.
    pub(crate) ruins: Vec<(Key, Ruin)>,
    pub(crate) dropped: Vec<DroppedWeapon>,
    pub(crate) heaps: Vec<DroppedItem>,
    pub(crate) shared: Shared,
    /// The pickups that lie on a floor and have no mount, in key order.
    pub(crate) pickups: Vec<LoosePickup>,
    /// Set by a save of the first release, which has no such list.
    lacks_pickups: bool,
    /// On a client, what the server said of each panel, by the digest of its key. The panel may come later.
    #[serde(skip)]
    pub(crate) received: BTreeMap<u64, Ruin>,
    #[serde(skip)]
    pub(crate) guessed_away: Vec<prediction::GuessedAway>,
    #[serde(skip)]
    users: Scratch<Users>,
}

/// The actors who have gear, can be revived or are occupants, as of some [revision](Kernel::revision).
#[derive(Default)]
struct Users {
    revision: Option<u64>,
    ids: Vec<ActorId>,
}

impl Plugin for GearState {
    const NAME: &'static str = "gear";
    const CALLBACKS: Callbacks = Callbacks {
        steps: &[
            TickStep::on_server(Stage::AfterShots, loose_pickups::find_pickup_floors),
            TickStep::on_server(Stage::AfterMovers, resting::scrape_devices),
            TickStep::on_server(Stage::AfterMovers, loose_pickups::raise_fallen_pickups),
            TickStep::predicted(Stage::Items, step_users),
            TickStep::predicted(Stage::Items, projectiles::step_projectiles),
            TickStep::predicted(Stage::Items, step_things),
        ],
        listen: Some(listen),
        handle: Some(|sim, message| {
            if let Some(veto) = message.downcast_ref() {
                usable::obey_veto(sim, veto);
            }
        }),
        answer: Some(answer),
        check_act: Some(acts::check_act),
        act: Some(acts::act),
        launch_round: Some(projectiles::launch_round),
        bullet_hit_body: Some(device_damage::bullet_hit_body),
        bullet_ended: Some(device_damage::graze_devices),
        fixture_changed: Some(fixture_changed),
        fixture_as_placed: Some(loose_pickups::as_placed),
        owns_body: Some(|sim, key| {
            sim.panel(key).is_some() || key.as_str().starts_with(devices::PREFIX)
        }),
        visit_lying: Some(loose_pickups::visit_lying),
        carry: Some(resting::carry_devices),
        lift: Some(resting::lift_devices),
        loaded: Some(loaded),
        publish: Some(net::publish),
        items: Some(net::items),
        viewpoint: Some(net::viewpoint),
        revealed: Some(net::revealed),
        role_changed: Some(|sim| {
            if sim.is_client {
                clear(sim);
            }
        }),
        receive: Some(net::receive),
        forget_guesses: Some(prediction::forget_guesses),
        told_round: Some(|sim, shot| _ = projectiles::mimic_round(sim, shot)),
        ..Callbacks::NONE
    };

    type Command = Directive;

    fn apply(sim: &mut Kernel, directive: Directive) -> Result<(), CommandError> {
        directives::direct_gear(sim, directive)
    }

    fn predicted_actor(directive: &Directive) -> Option<&Key> {
        match directive {
            Directive::GiveItem(key, ..) => Some(key),
            _ => None,
        }
    }

    fn validate(&self) -> Result<(), Invalid> {
        self.check_stored()?;
        loose_pickups::check_pickups(&self.pickups)
    }
}

fn listen(sim: &mut Kernel, events: std::ops::Range<usize>) {
    for place in events {
        match &sim.events[place] {
            Event::Died(id, _) => items::drop_on_death(sim, *id),
            Event::Component(id, event) if event.get() == Some(&StrikeEvent::Swung) => {
                strike::land(sim, *id)
            }
            _ => {}
        }
    }
}

/// Whether a pickup has been taken and is not back yet, or a usable thing cools down.
pub(crate) fn is_away(sim: &Kernel, key: &Key) -> bool {
    let mut taken = sim.state::<GearState>().shared.taken.iter();
    taken.any(|(other, back)| other == key && sim.tick <= *back)
        || prediction::is_guessed_away(sim, key.digest())
}

/// Has it be so for some seconds, or with 0 for good.
pub(crate) fn take_away(sim: &mut Kernel, key: &Key, seconds: f32) {
    if sim.is_client {
        return prediction::guess_away(sim, key.digest(), seconds);
    }
    let back = if seconds > 0.0 {
        sim.clock().after(seconds)
    } else {
        u64::MAX
    };
    sim.state_mut::<GearState>()
        .shared
        .taken
        .push((key.clone(), back));
}

/// A client steps only its own.
fn step_users(sim: &mut Kernel) {
    let revision = Some(sim.revision());
    let mut users = std::mem::take(&mut *sim.state_mut::<GearState>().users);
    if std::mem::replace(&mut users.revision, revision) != revision {
        let uses_gear =
            |it: &ActorDefinition| it.has::<Gear>() || it.has::<Captive>() || it.has::<Revivable>();
        let actors = sim
            .actors()
            .filter(|(.., actor)| uses_gear(actor.definition()));
        users.ids.clear();
        users.ids.extend(actors.map(|(id, ..)| id));
    }
    for &id in &users.ids {
        gadget_use::step_cooking(sim, id);
        if sim.actor(id).is_some_and(|actor| !actor.is_replica()) {
            aid::step_chore(sim, id);
            gadget_use::step_view(sim, id);
            if !sim.is_client {
                aid::step_custody(sim, id);
            }
            pickups::touch_pickups(sim, id);
        }
    }
    *sim.state_mut::<GearState>().users = users;
}

/// A client only flies what is in the air.
fn step_things(sim: &mut Kernel) {
    if sim.is_client {
        return prediction::foresee_devices(sim);
    }
    devices::step_devices(sim);
    let tick = sim.tick;
    let state = sim.state_mut::<GearState>();
    state.shared.taken.retain(|(_, back)| tick < *back);
    state.dropped.retain(|weapon| tick < weapon.until);
    state
        .shared
        .revealed
        .retain(|revealed| tick < revealed.until);
}

/// A server and its clients must cut each panel into the same cells.
fn answer(sim: &Kernel, question: &mut dyn Any) {
    if let Some(SharedContent(hashes)) = question.downcast_mut() {
        let panels = sim.fixtures.all::<Panel>();
        hashes.extend(panels.map(|(key, panel)| flank_core::envelope::hash(&(key, panel.grid()))));
    }
}

/// Makes the state fit a fixture that was just set, removed, mounted or freed.
fn fixture_changed(sim: &mut Kernel, key: &Key, old: Option<&Fixture>) {
    if sim.fixture(key).is_none() && !sim.is_client {
        let shared = &mut sim.state_mut::<GearState>().shared;
        shared.taken.retain(|(taken, _)| taken != key);
        shared.switched.retain(|(switched, _)| switched != key);
    }
    loose_pickups::refit_pickup(sim, key);
    panels::refit_panel(sim, key, old.and_then(Fixture::get));
}

/// Makes the level match a state that has replaced another.
fn loaded(sim: &mut Kernel, old: &dyn Any, old_fixtures: &Fixtures) {
    if std::mem::take(&mut sim.state_mut::<GearState>().lacks_pickups) {
        loose_pickups::refit_pickups(sim);
    }
    if let Some(old) = old.downcast_ref() {
        match_level(sim, old, old_fixtures);
    }
}

/// Takes away all gadgets, rounds in flight and dropped weapons, and mends all panels.
pub(crate) fn clear(sim: &mut Kernel) {
    let state = sim.state_mut::<GearState>();
    let pickups = std::mem::take(&mut state.pickups);
    let old = std::mem::replace(
        state,
        GearState {
            pickups,
            ..GearState::default()
        },
    );
    match_barriers(sim, &old);
    for (key, _) in &old.ruins {
        if sim.panel(key).is_some() {
            panels::match_panel(sim, key);
        }
    }
}

fn match_barriers(sim: &mut Kernel, old: &GearState) {
    old.devices
        .iter()
        .for_each(|device| _ = sim.level.remove(&device.key()));
    (0..sim.state::<GearState>().devices.len())
        .for_each(|place| devices::match_barrier(sim, place));
}

fn match_level(sim: &mut Kernel, old: &GearState, old_fixtures: &Fixtures) {
    match_barriers(sim, old);
    let keys = old_fixtures
        .all::<Panel>()
        .chain(sim.fixtures.all::<Panel>());
    let has_changed = |key: &&Key| {
        let before = old_fixtures
            .find::<Panel>(key)
            .map(|panel| (panel, old.ruin(key)));
        sim.panel(key) != before
            || sim.body(key).map(|body| body.mount.as_ref()) != Some(sim.fixture_mount(key))
    };
    let changed: Vec<Key> = keys
        .map(|(key, _)| key)
        .filter(has_changed)
        .cloned()
        .collect();
    changed.iter().for_each(|key| panels::match_panel(sim, key));
}

impl GearState {
    pub(crate) fn ruin(&self, key: &Key) -> &Ruin {
        static NONE: Ruin = Ruin::NONE;
        self.ruins
            .iter()
            .find(|row| row.0 == *key)
            .map_or(&NONE, |row| &row.1)
    }

    pub(crate) fn set_ruin(&mut self, key: &Key, ruin: Ruin) {
        self.ruins.retain(|row| row.0 != *key);
        if ruin != Ruin::NONE {
            self.ruins.insert(
                self.ruins.partition_point(|row| row.0 < *key),
                (key.clone(), ruin),
            );
        }
    }

    fn check_stored(&self) -> Result<(), Invalid> {
        limits::count("the number of gadgets", self.devices.len(), 0..=ROOM)?;
        limits::count(
            "the number of projectiles",
            self.projectiles.len(),
            0..=projectiles::ROOM,
        )?;
        limits::count("the number of panels", self.ruins.len(), 0..=ENTITIES)?;
        self.devices.iter().try_for_each(Device::check_stored)?;
        self.projectiles
            .iter()
            .try_for_each(projectiles::Projectile::check_stored)?;
        self.ruins.iter().try_for_each(|row| row.1.check_stored())?;
        limits::count(
            "the number of dropped weapons",
            self.dropped.len(),
            0..=ROOM,
        )?;
        self.dropped
            .iter()
            .try_for_each(DroppedWeapon::check_stored)?;
        limits::count(
            "the number of dropped items",
            self.heaps.len(),
            0..=items::MOST_HEAPS,
        )?;
        self.heaps.iter().try_for_each(DroppedItem::check_stored)?;
        self.shared.check_stored()
    }
}

/// Takes in what the server says of a dropped weapon.
pub(crate) fn mimic_dropped(sim: &mut Kernel, id: u64, received: Option<DroppedWeapon>) {
    sim.state_mut::<GearState>()
        .dropped
        .retain(|weapon| weapon.id != id);
    received
        .into_iter()
        .for_each(|weapon| push_bounded(&mut sim.state_mut::<GearState>().dropped, weapon));
    // They come in the order in which the player sees them.
    sim.state_mut::<GearState>()
        .dropped
        .sort_by_key(|weapon| weapon.id);
}

/// The same, for a heap of items.
pub(crate) fn mimic_heap(sim: &mut Kernel, id: u64, received: Option<DroppedItem>) {
    let heaps = &mut sim.state_mut::<GearState>().heaps;
    heaps.retain(|heap| heap.id != id);
    if let Some(heap) = received.filter(|_| heaps.len() < items::MOST_HEAPS) {
        heaps.insert(
            heaps.partition_point(|other| other.id < id),
            DroppedItem { id, ..heap },
        );
    }
}

/// Brings a pickup back at once, or takes it away until that is asked for.
pub fn offer_pickup(sim: &mut Kernel, key: &Key, is_offered: bool) {
    sim.state_mut::<GearState>()
        .shared
        .taken
        .retain(|(other, _)| other != key);
    if !is_offered {
        take_away(sim, key, 0.0);
    }
}
