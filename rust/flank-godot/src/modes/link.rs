//! A bridge's match: its people and its signals.

use std::cell::{Cell, RefCell};
use std::rc::Rc;

use flank::modes::{Directive, MatchEvent, MatchEventKind, Player, PlayerKind, Seat};
use flank::net::PeerId;
use flank::prelude::*;
use flank::{CommandError, HookCall, Kernel, Key, Name, refusal};
use godot::prelude::*;

use crate::bridge::Bridge;
use crate::bridge::emit;
use crate::bridge::online::{Member, NAMELESS};
use crate::events::Handle;
use crate::modes::{FlankMatch, FlankMatchEvent, FlankRuleset};

/// What saves and packets call a match's player scene.
pub const FIGHTER: Name = Name::fixed("@fighter");

#[derive(Default)]
pub struct Matches {
    node: Cell<Handle>,
    /// The resource that the match was started from, for its hooks.
    pub script: RefCell<Option<Gd<FlankRuleset>>>,
    pub has_started: Cell<bool>,
    pub(super) telemetry: Cell<Handle>,
}

impl Matches {
    pub fn node(&self) -> Option<Gd<FlankMatch>> {
        self.node.get().get()
    }

    pub fn attach(&self, node: Handle) {
        self.node.set(node);
        self.script.take();
    }

    /// After a load, the ruleset is the one of its name.
    pub fn script_of(&self, sim: &Kernel) -> Option<Gd<FlankRuleset>> {
        let name = &sim.ruleset()?.name;
        self.script
            .borrow()
            .clone()
            .filter(|script| script.bind().name() == name)
            .or_else(|| self.node()?.bind().find_ruleset(name))
    }
}

/// The arguments of a ruleset's hook, after its context.
pub fn arguments(call: &HookCall) -> Vec<Variant> {
    let [first, second] = call.players.map(|player| player.unwrap_or(0).to_variant());
    match call.hook {
        flank::Hook::PlayerSpawn => vec![first],
        flank::Hook::PlayerDeath => vec![first, second],
        flank::Hook::StateEnd => vec![StringName::from(call.name.as_str()).to_variant()],
        _ => Vec::new(),
    }
}

impl Bridge {
    /// On a client, a request goes to the server.
    pub fn direct_match(self: &Rc<Self>, directive: Directive) -> Result<(), CommandError> {
        if self.sim.borrow().is_replaying() {
            return Err(refusal::NOT_AUTHORITY.into());
        }
        if let Directive::Ask(player, request) = &directive
            && self.online.ask(*player, request)
        {
            return Ok(());
        }
        self.flush_level();
        let outcome = self.sim.borrow_mut().apply(directive.into());
        self.follow_spawned();
        outcome
    }

    pub fn local_players<'a>(&self, sim: &'a Kernel) -> impl Iterator<Item = &'a Player> {
        let own = Some(self.online.own_peer()).filter(|_| !sim.is_replaying());
        sim.contest()
            .into_iter()
            .flat_map(|game| &game.players)
            .filter(move |player| own.is_some() && player.peer == own)
    }

    /// Starts the match with the level.
    pub fn open_match(&self) {
        let Some(node) = self
            .matches()
            .node()
            .filter(|node| node.bind().starts && !self.matches().has_started.get())
        else {
            return;
        };
        if self.online.is_free() || self.online.is_serving() {
            FlankMatch::start(node);
        }
        self.matches().has_started.set(
            self.matches().has_started.get()
                || self.online.is_free()
                || self.online.is_serving()
                || self.sim.borrow().is_client(),
        );
    }

    fn seat_person(&self, id: i64, name: &str, peer: PeerId) {
        let join = Directive::Join(id, name.into(), Some(peer), Seat::AnyOrSpectator);
        // One who is in the match already stays as they are.
        let _ = self.sim.borrow_mut().apply(join.into());
    }

    pub fn seat_everyone(&self) -> Option<()> {
        let node = self.matches().node()?;
        let count = node.bind().locals;
        let name = self.host_name()?;
        let is_short = || self.local_players(&self.sim.borrow()).count() < count as usize;
        for id in (1..=count).filter(|_| !self.online.is_dedicated() && is_short()) {
            self.seat_person(
                id.into(),
                &if id == 1 {
                    name.clone()
                } else {
                    format!("Player {id}")
                },
                self.online.own_peer(),
            );
        }
        self.online
            .members()
            .iter()
            .for_each(|(peer, member)| _ = self.seat_peer(*peer, member));
        Some(())
    }

    /// The name of the first person at this machine: the match's, or if that has none the network's.
    fn host_name(&self) -> Option<String> {
        let given = self.matches().node()?.bind().own_name.to_string();
        Some(if given == NAMELESS && self.online.is_serving() {
            self.online.own_name()
        } else {
            given
        })
    }

    /// A match can have started before its machine began to serve.
    pub fn name_host(&self) -> Option<()> {
        let name = self.host_name()?;
        let sim = &mut *self.sim.borrow_mut();
        sim.contest()?
            .player(1)
            .filter(|host| host.name == NAMELESS && name != NAMELESS)?;
        sim.apply(Directive::Rename(1, name).into()).ok()
    }

    pub fn seat_peer(&self, peer: PeerId, member: &Member) -> Option<()> {
        self.matches()
            .node()
            .filter(|node| node.bind().seats_peers && peer != self.online.own_peer())?;
        let is_new = self
            .sim
            .borrow()
            .contest()?
            .players
            .iter()
            .all(|player| player.peer != Some(peer));
        is_new.then(|| self.seat_person(member.id, &member.name, peer))
    }

    /// Has the people of some peers leave.
    pub fn unseat_where(&self, is_gone: impl Fn(PeerId) -> bool) {
        let sim = &mut *self.sim.borrow_mut();
        let gone: Vec<_> = sim
            .contest()
            .into_iter()
            .flat_map(|game| &game.players)
            .filter(|player| player.kind == PlayerKind::Human && player.peer.is_some_and(&is_gone))
            .map(|player| player.id)
            .collect();
        gone.into_iter()
            .for_each(|id| _ = sim.apply(Directive::Leave(id).into()));
    }

    /// Where the actor of one who shares the screen goes.
    pub fn screen_for(&self, key: &Key) -> Option<Gd<Node>> {
        let node = self.matches().node()?;
        let place = self
            .local_players(&self.sim.borrow())
            .position(|player| player.actor() == Some(key))?;
        let path = node.bind().screen_paths.get(place)?;
        node.get_node_or_null(&path)
    }

    pub(super) fn match_signal(&self, news: &MatchEvent) {
        let signal = match news.kind {
            MatchEventKind::PhaseChanged => "phase_changed",
            MatchEventKind::Joined => "player_joined",
            MatchEventKind::Left => "player_left",
            MatchEventKind::Spawned => "player_spawned",
            MatchEventKind::Killed => "player_killed",
            MatchEventKind::Objective => "objective_changed",
            MatchEventKind::RewardEarned => "reward_earned",
            MatchEventKind::RewardUsed => "reward_used",
            MatchEventKind::RoundEnded => "round_ended",
            MatchEventKind::Ended => "ended",
            MatchEventKind::Refused => "request_refused",
            _ => return,
        };
        emit(self.matches().node.get(), signal, || {
            [FlankMatchEvent::read(self, &self.sim.borrow(), news).to_variant()]
        });
    }
}
