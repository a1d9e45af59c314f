//! Keeps a campaign's guests in the host's mission. The connection belongs to the campaign, so it outlives each level.

use std::collections::{BTreeMap, BTreeSet};

use flank::missions::Progress;
use godot::classes::multiplayer_api::RpcMode;
use godot::classes::multiplayer_peer::TransferMode;
use godot::classes::{MultiplayerPeer, SceneMultiplayer};
use godot::global::Error;
use godot::prelude::*;

use super::{FlankCampaign, Run};
use crate::bridge::online::wire::{self, SERVER};
use crate::nodes::Connection;
use crate::online::player_key::PlayerKey;

const METHOD: &str = "_receive";
/// The largest progress that a guest takes.
const LARGEST: usize = 1 << 20;

/// What the machines say to each other. Each message has the number of the level change that it is about.
#[derive(Clone, Copy, PartialEq)]
pub enum Message {
    /// From the host: leave your level, and load that of this progress.
    Load,
    /// From a guest: it is loaded.
    Loaded,
    /// From the host: put it in the tree.
    Enter,
    /// From the host: this is what follows the mission, or with no bytes, nothing does yet.
    Outcome,
    /// From a guest: do not wait for me any more.
    Goodbye,
    /// From the host: the run is given up.
    End,
}

#[derive(Default)]
pub struct Session {
    /// The connection that it has made or taken over, and so closes.
    pub made: Option<Gd<MultiplayerPeer>>,
    /// The connection to close when the run stops.
    pub closing: Option<Gd<MultiplayerPeer>>,
    /// On the host, each guest with the number of the latest level change whose scene they have loaded.
    pub guests: BTreeMap<i32, i64>,
    /// Those who have said goodbye, and are still connected.
    departed: BTreeSet<i32>,
    /// What this machine's player is known by, while no level has it. Another program on the machine could otherwise claim it.
    pub key: Option<PlayerKey>,
    pub is_guest: bool,
    pub change_number: i64,
}

impl FlankCampaign {
    pub(super) fn listen_to_peers(&mut self) {
        let config =
            vdict! { "rpc_mode" => RpcMode::ANY_PEER, "transfer_mode" => TransferMode::RELIABLE };
        self.base_mut().rpc_config(METHOD, &config.to_variant());
        wire::stop_relaying(self.base().get_multiplayer());
    }

    fn api(&self) -> Option<Gd<SceneMultiplayer>> {
        self.base().get_multiplayer()?.try_cast().ok()
    }

    fn transport(&self) -> Option<Gd<MultiplayerPeer>> {
        wire::transport_of(&self.api()?)
    }

    /// Whether this machine is offline or the host.
    pub(super) fn decides(&self) -> bool {
        !self.session.is_guest
            && self
                .transport()
                .is_none_or(|it| it.get_unique_id() == SERVER as i32)
    }

    pub(super) fn is_online(&self) -> bool {
        self.transport().is_some()
    }

    pub(super) fn connect(mut this: Gd<Self>, connection: &Connection) -> Error {
        let Some(mut api) = this.bind().api() else {
            crate::report::error(
                &this,
                "it works only inside the scene tree of a running game",
            );
            return Error::ERR_UNCONFIGURED;
        };
        let (mut tuning, is_free) = (this.bind().network.clone(), !this.bind().is_online());
        match tuning.open(&this.clone().upcast(), connection, is_free) {
            Ok(peer) => {
                this.bind_mut().network.port = tuning.port;
                this.bind_mut().session.made = Some(peer.clone().upcast());
                api.set_multiplayer_peer(&peer);
                Error::OK
            }
            Err(error) => error,
        }
    }

    pub(super) fn hang_up(mut this: Gd<Self>) {
        let made = this.bind_mut().session.closing.take();
        let api = this.bind().api();
        if let Some((api, transport)) = api.zip(made) {
            wire::close(api, transport);
        }
    }

    fn send(this: &Gd<Self>, peer: i32, message: Message) {
        let (change_number, bytes) = {
            let this = this.bind();
            let progress = this.run.as_ref().and_then(|run| match message {
                Message::Load => Some(&run.progress),
                Message::Outcome => run.next.as_ref(),
                _ => None,
            });
            (
                this.session.change_number,
                progress.map(|it| it.save(None)).unwrap_or_default(),
            )
        };
        this.clone().rpc_id(
            peer.into(),
            METHOD,
            vslice![message as i64, change_number, PackedByteArray::from(bytes)],
        );
    }

    fn peers(&self) -> Vec<i32> {
        self.api()
            .map(|api| wire::peers_of(&api).to_vec())
            .unwrap_or_default()
    }

    pub(super) fn tell_guests(this: &Gd<Self>, message: Message) {
        let peers = this.bind().peers();
        for peer in peers
            .into_iter()
            .filter(|peer| this.bind().session.guests.contains_key(peer))
        {
            Self::send(this, peer, message);
        }
    }

    pub(super) fn tell_host(this: &Gd<Self>, message: Message) {
        if this.bind().peers().contains(&(SERVER as i32)) {
            Self::send(this, SERVER as i32, message);
        }
    }

    /// Tells each new guest where things stand, and notices that a guest has lost its host.
    pub(super) fn follow_session(mut this: Gd<Self>) {
        let (is_online, peers) = (this.bind().is_online(), this.bind().peers());
        if !is_online && this.bind().session.is_guest && !this.bind().is_stopping {
            let has_joined = this.bind().run.as_ref().is_some_and(|run| run.is_remote);
            let cause = if has_joined {
                "the host is gone"
            } else {
                "no host answered"
            };
            return this.bind_mut().end_run(cause);
        }
        if !this.bind().decides() {
            this.bind_mut().session.is_guest = true;
            return;
        }
        this.bind_mut()
            .session
            .guests
            .retain(|peer, _| peers.contains(peer));
        this.bind_mut()
            .session
            .departed
            .retain(|peer| peers.contains(peer));
        for peer in peers {
            if this.bind().session.guests.contains_key(&peer)
                || this.bind().session.departed.contains(&peer)
            {
                continue;
            }
            this.bind_mut().session.guests.insert(peer, -1);
            if this.bind().run.is_some() {
                Self::send(&this, peer, Message::Load);
                Self::send(&this, peer, Message::Outcome);
            }
            if this.bind().loaded.is_some() && !this.bind().is_leaving {
                Self::send(&this, peer, Message::Enter);
            }
        }
    }

    pub(super) fn hear(
        &mut self,
        message: i64,
        change_number: i64,
        bytes: &[u8],
    ) -> Result<(), String> {
        let sender = self.api().map_or(0, |api| api.get_remote_sender_id());
        let is = |kind: Message| message == kind as i64;
        if self.decides() {
            if let Some(loaded) = self
                .session
                .guests
                .get_mut(&sender)
                .filter(|_| is(Message::Loaded))
            {
                *loaded = change_number;
            } else if is(Message::Goodbye) && self.session.guests.remove(&sender).is_some() {
                self.session.departed.insert(sender);
            }
            return Ok(());
        }
        if sender != SERVER as i32 || bytes.len() > LARGEST {
            return Ok(());
        }
        let read = || Ok::<_, String>(Progress::load(bytes).map_err(|error| error.to_string())?.0);
        if is(Message::End) {
            return Err("the host has ended the run".into());
        } else if is(Message::Load) {
            let (progress, campaign) = (read()?, self.playable().map_err(|failure| failure.1)?);
            progress
                .check_against(&campaign)
                .map_err(|error| format!("the host plays another campaign: {error}"))?;
            self.run = Some(Run {
                is_remote: true,
                ..Run::new(campaign, progress)
            });
            (self.session.change_number, self.is_leaving) = (change_number, true);
        } else if let Some(run) = self
            .run
            .as_mut()
            .filter(|run| run.is_remote && change_number == self.session.change_number)
        {
            run.may_enter |= is(Message::Enter);
            if is(Message::Outcome) {
                run.next = (!bytes.is_empty()).then(read).transpose()?;
            }
        }
        Ok(())
    }
}
