//! What the members of the party bring to a level, and what one who leaves it has when they come back.

use std::collections::BTreeMap;

use flank_combat_ai::Combatant;
use flank_core::{Invalid, Key, Name, limits};
use flank_gear::{Belongings, Usable};
use flank_sim::{
    Actor, ActorId, Callbacks, Change, Command, CommandError, ENTITIES, Kernel, Plugin, Scratch,
    Stage, TickStep, attribute,
};
use flank_world::tuning::SHARE;
use serde::{Deserialize, Serialize};

use crate::players::{Players, players_team};
use crate::{MissionQueries, Objective};

/// The share of their health that one who was dead or down comes back with, and that anyone begins a mission with at least.
pub(crate) const LEAST_HEALTH: f32 = 0.5;
/// Guests come into a mission a moment after the host. One who is not there after this long is not waited for.
const ARRIVAL_SECONDS: f32 = 3.0;

/// What one member of the party carries over. They keep what their level gives them for a part that is `None`.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
#[non_exhaustive]
pub struct Member {
    /// Their weapons, rounds, charges and items.
    pub belongings: Option<Belongings>,
    /// The share of their health that they have left.
    pub health: Option<f32>,
    /// Whether this is a companion who has died, and so is left out of later missions.
    pub is_lost: bool,
}

/// The members, each under the last part of their key. So one can be anywhere in each level's tree.
pub type Members = BTreeMap<Key, Member>;

/// The name under which an actor carries over.
pub fn member_name(key: &Key) -> Key {
    key.as_str().rsplit('/').next().unwrap_or_default().into()
}

pub(crate) fn check_members(members: &Members) -> Result<(), Invalid> {
    limits::count("the size of the party", members.len(), 0..=ENTITIES)?;
    members.values().try_for_each(|member| {
        limits::range("health", member.health.unwrap_or(1.0), SHARE)?;
        member
            .belongings
            .iter()
            .try_for_each(Belongings::check_stored)
    })
}

impl Member {
    fn of(actor: &Actor, is_player: bool) -> Self {
        let share = (actor.health() / actor.definition().max_health).clamp(0.0, 1.0);
        Self {
            belongings: Some(Belongings::of(actor)),
            health: Some(if actor.is_down() { LEAST_HEALTH } else { share }),
            is_lost: !is_player && !actor.is_alive(),
        }
    }

    fn arrive(&self, sim: &mut Kernel, key: &Key) -> Result<(), CommandError> {
        if let Some(share) = self.health {
            let most = sim.directed(key, |_| true)?.1.definition().max_health;
            let change = Change::SetAttribute(attribute::HEALTH, (most * share).max(most.min(1.0)));
            sim.enact(Command::Actor(key.clone(), change))?;
        }
        self.belongings
            .iter()
            .try_for_each(|it| it.give_to(sim, key))
    }
}

/// The members who are not in the level.
#[derive(Clone, Default, Serialize, Deserialize)]
#[serde(default)]
pub struct CarryOver {
    pub(crate) absent: Members,
    /// The revision at which it last looked for them.
    #[serde(skip)]
    pub(crate) looked: Scratch<Option<u64>>,
}

impl Plugin for CarryOver {
    const NAME: &'static str = "carry_over";
    const CALLBACKS: Callbacks = Callbacks {
        steps: &[TickStep::on_server(Stage::Start, step)],
        ..Callbacks::NONE
    };

    type Command = ();

    fn apply(_: &mut Kernel, (): ()) -> Result<(), CommandError> {
        Err(CommandError::unknown("command for", Self::NAME))
    }

    fn validate(&self) -> Result<(), Invalid> {
        check_members(&self.absent)
    }
}

fn step(sim: &mut Kernel) {
    if sim.state::<CarryOver>().absent.is_empty() {
        return;
    }
    welcome(sim);
    let clock = sim.clock();
    if clock.is_turn(0, clock.interval(1.0)) && sim.mission_seconds() >= ARRIVAL_SECONDS {
        hand_over_items(sim);
    }
}

/// Gives each member who has appeared what they carry.
pub(crate) fn welcome(sim: &mut Kernel) {
    let state = sim.state::<CarryOver>();
    if state.absent.is_empty() || *state.looked == Some(sim.revision()) {
        return;
    }
    let team = players_team(sim);
    let ours = sim.actors().filter(|(_, key, actor)| {
        actor.definition().team == team && state.absent.contains_key(&member_name(key))
    });
    for key in ours.map(|(_, key, _)| key.clone()).collect::<Vec<_>>() {
        let absent = &mut sim.state_mut::<CarryOver>().absent;
        // Neither can fail for an actor who is there, with belongings that were checked.
        if absent.get(&member_name(&key)).is_some_and(|it| it.is_lost) {
            _ = sim.enact(Command::Despawn(key));
        } else if let Some(member) = absent.remove(&member_name(&key)) {
            _ = member.arrive(sim, &key);
        }
    }
    *sim.state_mut::<CarryOver>().looked = Some(sim.revision());
}

fn players(sim: &Kernel) -> Vec<ActorId> {
    let mut players = Players::default();
    players.follow(sim, sim.fixtures.all::<Objective>().map(|(_, it)| it), true);
    players.of(players_team(sim)).map(|it| it.id).collect()
}

/// The players and their companions as they are now, and those who are absent as they last were.
pub(crate) fn party(sim: &Kernel) -> Members {
    let (team, players) = (players_team(sim), players(sim));
    let mut members = sim.state::<CarryOver>().absent.clone();
    for (id, key, actor) in sim
        .actors()
        .filter(|(.., actor)| actor.definition().team == team)
    {
        let is_player = players.contains(&id);
        let is_companion = actor
            .definition()
            .tuning::<Combatant>()
            .is_some_and(|it| it.leader.is_some());
        if is_player || is_companion {
            members.insert(member_name(key), Member::of(actor, is_player));
        }
    }
    members
}

fn is_needed(sim: &Kernel, item: &Name) -> bool {
    let wanted = sim.fixtures.all::<Objective>().map(|(_, it)| &it.item);
    let keys = sim
        .fixtures
        .all::<Usable>()
        .map(|(_, it)| &it.required_item);
    wanted.chain(keys).any(|it| it.as_ref() == Some(item))
}

/// Gives a player the items that the mission needs, and that someone has who is absent.
fn hand_over_items(sim: &mut Kernel) -> Option<()> {
    let absent = sim.state::<CarryOver>().absent.iter();
    let held = absent.flat_map(|(name, member)| {
        member
            .belongings
            .iter()
            .flat_map(Belongings::items)
            .map(move |it| (name, it))
    });
    let needed = held.filter(|(_, (item, count))| *count > 0 && is_needed(sim, item));
    for (name, (item, count)) in needed
        .map(|(name, it)| (name.clone(), it.clone()))
        .collect::<Vec<_>>()
    {
        let heir = players(sim)
            .into_iter()
            .min_by_key(|id| sim.actor(*id).is_none_or(Actor::is_down))?;
        let gift = flank_gear::Directive::GiveItem(sim.key_of(heir), item.clone(), count.into());
        if sim.enact(gift.into()).is_ok() {
            sim.state_mut::<CarryOver>()
                .absent
                .get_mut(&name)?
                .belongings
                .as_mut()?
                .give_up(&item);
        }
    }
    Some(())
}

/// Takes a player out of the level. Another gets the items that the mission needs, and the rest is kept for their return.
pub(crate) fn leave(sim: &mut Kernel, key: &Key) -> Result<(), CommandError> {
    let member = Member::of(sim.directed(key, |_| true)?.1, true);
    let absent = &mut sim.state_mut::<CarryOver>().absent;
    if absent.len() < ENTITIES {
        absent.insert(member_name(key), member);
    }
    sim.enact(Command::Despawn(key.clone()))?;
    hand_over_items(sim);
    Ok(())
}

/// Whether a key is that of a companion who has died in an earlier mission.
pub(crate) fn is_lost(sim: &Kernel, key: &Key) -> bool {
    let absent = &sim.state::<CarryOver>().absent;
    !absent.is_empty() && absent.get(&member_name(key)).is_some_and(|it| it.is_lost)
}
