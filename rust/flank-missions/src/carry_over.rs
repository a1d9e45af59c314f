//! What the members of the party bring to a level, and what one who leaves it has when they come back.

use std::collections::BTreeMap;

use flank_combat_ai::Combatant;
use flank_core::{Invalid, Key, Name, limits};
use flank_gear::{Belongings, ItemQueries, Usable};
use flank_sim::{
    Actor, ActorId, Callbacks, Change, Command, CommandError, ENTITIES, Kernel, Plugin, Scratch,
    Stage, TickStep, attribute,
};
use flank_world::tuning::SHARE;
use serde::{Deserialize, Serialize};

use crate::Objective;
use crate::players::{Players, players_team};

/// The share of their health that one who was dead or down comes back with, and that anyone begins a mission with at least.
pub(crate) const LEAST_HEALTH: f32 = 0.5;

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
        steps: &[TickStep::on_server(Stage::Start, welcome)],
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
        let is_companion =
            actor.definition().has::<Combatant>() && actor.definition().prefab.is_none();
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

/// Takes a player out of the level. Another gets the items that the mission needs, and the rest is kept for their return.
pub(crate) fn leave(sim: &mut Kernel, key: &Key) -> Result<(), CommandError> {
    let (id, actor) = sim
        .find_actor(key)
        .ok_or_else(|| CommandError::unknown("actor", key))?;
    let needed: Vec<_> = actor
        .items()
        .iter()
        .filter(|(item, _)| is_needed(sim, item))
        .cloned()
        .collect();
    let others = players(sim).into_iter().filter(|other| *other != id);
    if let Some(heir) = others.min_by_key(|id| sim.actor(*id).is_none_or(Actor::is_down)) {
        for (item, count) in needed {
            let give =
                |to: Key, by: i64| flank_gear::Directive::GiveItem(to, item.clone(), by).into();
            if sim.enact(give(sim.key_of(heir), count.into())).is_ok() {
                sim.enact(give(key.clone(), -i64::from(count)))?;
            }
        }
    }
    let member = Member::of(sim.directed(key, |_| true)?.1, true);
    let absent = &mut sim.state_mut::<CarryOver>().absent;
    if absent.len() < ENTITIES {
        absent.insert(member_name(key), member);
    }
    sim.enact(Command::Despawn(key.clone()))
}
