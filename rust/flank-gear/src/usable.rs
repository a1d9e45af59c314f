//! Things in the level that an actor uses: switches, terminals, doors that need a key.

use flank_core::limits::SECONDS;
use flank_core::{Hook, Key, Name, Refusal};
use flank_sim::{Actor, ActorId, CommandError, CustomFixture, Event, Kernel, Veto, register};
use flank_world::tuning::{Any, Sound};
use flank_world::{Pose, Ray};
use glam::Vec3;

use crate::actor::Labour;
use crate::items::{self, MOST_ITEMS};
use crate::{Gear, GearEventKind, GearState, ItemQueries, gadget_use, prediction, refusal};

/// The name of the action, in hooks and refusals.
pub(crate) const USE: Name = Name::fixed("use");
/// The cosine of the widest angle between the look and what is used, seen from above.
const IN_FRONT: f32 = 0.3;

flank_world::tuning! {
    /// Something that an actor who has [`Gear`] can use.
    Usable {
        /// Where it is.
        position: Vec3 = Vec3::ZERO, Sound;
        /// How large it is. Nothing within this of its position hides it, and reach counts from there.
        radius: f32 = 0.4, 0.0..=20.0;
        /// What a HUD offers.
        prompt: String = "Use".into(), Sound;
        /// How long using it takes.
        hold_seconds: f32 = 0.0, SECONDS;
        /// Whether it can be used at first.
        is_enabled: bool = true, Any;
        /// Whether it is disabled by its first use.
        is_once: bool = false, Any;
        /// The time between uses, by anyone.
        cooldown_seconds: f32 = 0.0, SECONDS;
        /// What its user must carry.
        required_item: Option<Name> = None, Sound;
        /// How many of that.
        required_count: u32 = 1, 1..=MOST_ITEMS;
        /// Whether a use takes them.
        consumes_item: bool = false, Any;
        /// Its user needs all of these.
        required_tags: Vec<Name> = Vec::new(), Sound;
        /// The only team that can use it.
        team: Option<i32> = None, Any;
        /// A mover that each use sends to its other end. One that starts locked is locked again as it goes back.
        mover: Option<Key> = None, Sound;
        /// Whether a game's own code is called, at [`Hook::CanUse`] and [`Hook::Used`].
        has_hooks: bool = false, Any;
    }
}

impl CustomFixture for Usable {
    const NAME: &'static str = "usable";
    const PLACE: Option<fn(&mut Self, Pose)> = Some(|usable, pose| usable.position = pose.position);
}

register!(fixture Usable);

pub(crate) fn is_enabled(sim: &Kernel, key: &Key, usable: &Usable) -> bool {
    let mut switched = sim.state::<GearState>().shared.switched.iter();
    let own = switched.find(|(other, _)| other == key);
    own.map_or(usable.is_enabled, |(_, is_enabled)| *is_enabled)
        && !(usable.is_once && prediction::is_guessed_away(sim, key.digest()))
}

pub(crate) fn switch(sim: &mut Kernel, key: &Key, is_enabled: bool) -> Result<(), CommandError> {
    let usable = sim.fixtures.find::<Usable>(key);
    let initial = usable
        .ok_or_else(|| CommandError::unknown("usable", key))?
        .is_enabled;
    let switched = &mut sim.state_mut::<GearState>().shared.switched;
    switched.retain(|(other, _)| other != key);
    switched.extend((is_enabled != initial).then(|| (key.clone(), is_enabled)));
    Ok(())
}

/// Whether it is within an actor's reach and some slack, and not behind anything.
fn is_in_reach(sim: &Kernel, actor: &Actor, usable: &Usable, slack: f32) -> bool {
    let reach = actor.definition().tuning_or_default::<Gear>().reach + slack;
    let eye = actor.eye_position();
    let body = eye.with_y(usable.position.y.max(actor.position().y).min(eye.y));
    let (direction, distance) = (usable.position - eye).normalize_and_length();
    let hidden = || {
        let ray = Ray::new(eye, direction);
        sim.level
            .cast(&ray, distance - usable.radius, sim.settings.movement_mask)
    };
    body.distance(usable.position) <= reach + usable.radius
        && (distance <= usable.radius || hidden().is_none())
}

/// The enabled one in reach that is nearest to the middle of an actor's view, whether or not its terms are met.
pub(crate) fn nearest<'a>(sim: &'a Kernel, actor: &Actor) -> Option<(&'a Key, &'a Usable)> {
    let eye = actor.eye_position();
    let is_ahead = |usable: &Usable| {
        let (direction, distance) = (usable.position - eye).with_y(0.0).normalize_and_length();
        let ahead = actor.look_direction().with_y(0.0).normalize_or_zero();
        distance <= usable.radius || direction.dot(ahead) >= IN_FRONT
    };
    let near = sim.fixtures.all::<Usable>().filter(|(key, usable)| {
        is_in_reach(sim, actor, usable, 0.0) && is_ahead(usable) && is_enabled(sim, key, usable)
    });
    near.min_by_key(|(_, usable)| {
        let toward = (usable.position - eye).normalize_or_zero();
        toward.distance(actor.look_direction()).to_bits()
    })
}

fn check_terms(sim: &Kernel, actor: &Actor, key: &Key, usable: &Usable) -> Result<(), Refusal> {
    let lacks = |item: &Name| actor.item_count(item.clone()) < usable.required_count;
    if usable
        .team
        .is_some_and(|team| team != actor.definition().team)
    {
        Err(refusal::WRONG_TEAM)
    } else if usable.required_item.as_ref().is_some_and(lacks) {
        Err(refusal::MISSING_ITEM)
    } else if !usable
        .required_tags
        .iter()
        .all(|tag| actor.has_tag(tag.clone()))
    {
        Err(refusal::MISSING_TAG)
    } else if crate::plugin::is_away(sim, key) {
        Err(refusal::COOLDOWN)
    } else {
        Ok(())
    }
}

pub(crate) fn plan(sim: &Kernel, actor: &Actor) -> Result<Key, Refusal> {
    let (key, usable) = nearest(sim, actor).ok_or(refusal::NOTHING_TO_USE)?;
    check_terms(sim, actor, key, usable).map(|()| key.clone())
}

pub(crate) fn begin(sim: &mut Kernel, id: ActorId, key: Key) {
    let Some((usable, actor)) = sim.fixtures.find::<Usable>(&key).zip(sim.actor(id)) else {
        return;
    };
    let labour = Labour::Use {
        usable: key.clone(),
        is_held: actor.intent().interacts && usable.hold_seconds > 0.0,
    };
    let mut seconds = usable.hold_seconds;
    if usable.has_hooks {
        // The hook answers when this part of the tick is over.
        seconds = seconds.max(sim.clock().rate.dt());
        sim.call_hook(id, Hook::CanUse, USE, key);
    }
    gadget_use::begin_chore(sim, id, labour, seconds);
}

/// Whether an actor can go on using it.
pub(crate) fn can_go_on(sim: &Kernel, actor: &Actor, key: &Key, slack: f32) -> bool {
    sim.fixtures.find::<Usable>(key).is_some_and(|usable| {
        is_enabled(sim, key, usable)
            && is_in_reach(sim, actor, usable, slack)
            && check_terms(sim, actor, key, usable).is_ok()
    })
}

pub(crate) fn obey_veto(sim: &mut Kernel, veto: &Veto) {
    let actor = sim
        .actors
        .get_mut(veto.actor)
        .filter(|_| veto.action == USE);
    let Some(actor) = actor.filter(|actor| actor.component::<Gear>().is_some()) else {
        return;
    };
    let chore = &mut actor.component_mut::<Gear>().chore;
    if chore
        .take_if(|chore| matches!(chore.labour, Labour::Use { .. }))
        .is_some()
    {
        sim.events
            .push(Event::Vetoed(veto.actor, USE, veto.reason.clone()));
    }
}

pub(crate) fn finish(sim: &mut Kernel, id: ActorId, key: &Key) {
    let Some(usable) = sim.fixtures.find::<Usable>(key).cloned() else {
        return;
    };
    if let Some(item) = usable
        .required_item
        .as_ref()
        .filter(|_| usable.consumes_item)
    {
        // Its terms have just been checked.
        _ = items::change_count(sim, id, item, -i64::from(usable.required_count));
    }
    if usable.is_once && !sim.is_client {
        _ = switch(sim, key, false);
    } else if usable.is_once || usable.cooldown_seconds > 0.0 {
        let seconds = if usable.is_once {
            0.0
        } else {
            usable.cooldown_seconds
        };
        crate::plugin::take_away(sim, key, seconds);
    }
    let movers = &mut sim.movers.0;
    if let Some(mover) = usable
        .mover
        .as_ref()
        .and_then(|key| movers.get_mut(movers.id(key)?))
    {
        let opens = !mover.now.is_outward();
        mover.now.lock(!opens && mover.definition.starts_locked);
        mover.now.send(opens);
    }
    let event = GearEventKind::UsedThing.at(usable.position);
    sim.raise(event.by(sim.key_of(id)).to(key.clone()));
    if usable.has_hooks {
        sim.call_hook(id, Hook::Used, USE, key.clone());
    }
}
