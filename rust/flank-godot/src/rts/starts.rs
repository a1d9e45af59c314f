//! How a `FlankLockstep` comes into a match: alone, as its host or as a guest.

use std::hash::{BuildHasher, RandomState};
use std::time::Duration;

use flank::Invalid;
use flank::lockstep::{Hosting, Session, Wish};
use flank::rts::Setup;
use godot::classes::ENetMultiplayerPeer;
use godot::global::Error;
use godot::prelude::*;

use super::connection::Connection;
use super::rule::AnyRule;
use super::run::{Match, Run, Source};
use super::setup::FlankBattleSetup;
use super::{FlankLockstep, within};
use crate::convert::{bind_address, choose};
use crate::report::{self, Report};

#[flank_api(secondary)]
impl FlankLockstep {
    /// Starts a match on this machine, in place of whatever runs. With null, two computers play the built-in game.
    /// A setup that is not sound is logged, and changes nothing.
    #[func(gd_self)]
    pub(super) fn start_local(this: Gd<Self>, setup: Option<Gd<FlankBattleSetup>>) -> Error {
        let Some(battle) = prepare(setup.as_ref()).or_report(&this) else {
            return Error::ERR_INVALID_DATA;
        };
        let mut session = this.bind().hosting(battle);
        session.start();
        Self::replace(
            this,
            Run::new(
                Source::Live(session),
                None,
                setup.and_then(|setup| setup.bind().catalog()),
            ),
        );
        Error::OK
    }

    /// Waits for guests to a match of [member setup], until [method start_match].
    /// It uses [member MultiplayerAPI.multiplayer_peer] if that is open, and otherwise listens over ENet.
    #[func(gd_self)]
    fn host(mut this: Gd<Self>) -> Error {
        let address = this.bind().address.to_string();
        let port = this.bind().own_port as i32;
        if bind_address(&address).or_report(&this).is_none() {
            return Error::ERR_INVALID_PARAMETER;
        }
        let opened = Self::open(
            &this,
            &format!("listen on {address} port {port}"),
            true,
            |peer| {
                peer.set_bind_ip(&address);
                peer.create_server_ex(port).max_clients(64).done()
            },
        );
        opened.map_or_else(
            |error| error,
            |(battle, connection)| {
                connection
                    .port()
                    .into_iter()
                    .for_each(|port| this.bind_mut().own_port = port);
                let run = Run::new(
                    Source::Live(this.bind().hosting(battle)),
                    Some(connection),
                    this.bind().catalog(),
                );
                Self::replace(this, run);
                Error::OK
            },
        )
    }

    /// Joins a host, before or during the match, in a role such as [constant JOIN_WATCH]. [member setup] must be the host's, but for
    /// its players and its seed. It uses [member MultiplayerAPI.multiplayer_peer] if that is open, and otherwise connects over ENet.
    #[func(gd_self)]
    fn join(
        this: Gd<Self>,
        #[opt(default = "127.0.0.1")] address: GString,
        #[opt(default = 0)] role: i64,
    ) -> Error {
        let token = this.bind().token as u64;
        let Some(wish) = choose(
            "role",
            role,
            &[Wish::Play, Wish::Watch, Wish::Return(token)],
        )
        .or_report(&this) else {
            return Error::ERR_INVALID_PARAMETER;
        };
        Self::join_for(this, &address, wish)
    }

    /// Joins as one player of the host's setup, such as the one that a [FlankLobby] has settled on. Otherwise it is [method join].
    #[func(gd_self)]
    fn join_as(
        this: Gd<Self>,
        player: i64,
        #[opt(default = "127.0.0.1")] address: GString,
    ) -> Error {
        let player = within("player", player, 0, 255).or_report(&this);
        player.map_or(Error::ERR_INVALID_PARAMETER, |player| {
            Self::join_for(this, &address, Wish::PlayAs(player as u8))
        })
    }

    fn join_for(this: Gd<Self>, address: &GString, wish: Wish) -> Error {
        let port = this.bind().own_port as i32;
        let opened = Self::open(
            &this,
            &format!("connect to {:?} port {port}", address.to_string()),
            false,
            |peer| peer.create_client(address, port),
        );
        opened.map_or_else(
            |error| error,
            |(battle, connection)| {
                let content = battle.content();
                let session =
                    Session::join(battle, content, &this.bind().own_name.to_string(), wish);
                let mut run = Run::new(
                    Source::Live(session.into()),
                    Some(connection),
                    this.bind().catalog(),
                );
                run.has_state = false;
                Self::replace(this, run);
                Error::OK
            },
        )
    }
}

pub fn prepare(setup: Option<&Gd<FlankBattleSetup>>) -> Result<Match, Invalid> {
    let built = setup.map_or_else(|| Ok(Setup::skirmish(2)), |setup| setup.bind().build());
    built.and_then(|setup| Match::with_rule(setup, AnyRule::first()))
}

impl FlankLockstep {
    fn hosting(&self, battle: Match) -> Box<Session<Match>> {
        let people = (0..)
            .zip(battle.world().players())
            .filter(|(_, side)| !side.is_computer && !side.is_waves)
            .map(|(player, _)| player);
        let mut hosting = Hosting::new(people.collect(), RandomState::new().hash_one(0));
        let content = battle.content();
        hosting.timeout = Duration::from_secs_f32(self.patience);
        Session::host(battle, content, &self.own_name.to_string(), hosting).into()
    }

    fn open(
        this: &Gd<Self>,
        what: &str,
        is_host: bool,
        create: impl FnOnce(&mut Gd<ENetMultiplayerPeer>) -> Error,
    ) -> Result<(Match, Connection), Error> {
        let setup = this
            .bind()
            .plan
            .clone()
            .unwrap_or_else(FlankBattleSetup::new_gd);
        let patience = this.bind().patience;
        let opened = if this
            .bind()
            .run
            .as_ref()
            .is_some_and(|run| run.connection.is_some())
        {
            Err((
                Error::ERR_ALREADY_IN_USE,
                "there is a connection already. Call leave first".into(),
            ))
        } else {
            let battle =
                prepare(Some(&setup)).map_err(|error| (Error::ERR_INVALID_DATA, error.to_string()));
            battle.and_then(|battle| {
                Ok((
                    battle,
                    Connection::open(&this.clone().upcast(), is_host, patience, create)?,
                ))
            })
        };
        opened.map_err(|(error, reason)| {
            report::error(this, format!("cannot {what}: {reason}"));
            error
        })
    }
}
