//! The lobby node: its properties, and its work in each frame.

use crate::enums::Choice;
use std::collections::BTreeMap;

use flank::Invalid;
use flank_online::lan::{DISCOVERY_PORT, Lan, Reach};
use flank_online::lobby::{Event, Lobby, Settings, State, View};
use flank_online::quic::Identity;
use flank_online::rooms::{Distance, Visibility};
use flank_online::{Problem, Reason};
use godot::classes::notify::NodeNotification;
use godot::classes::{MultiplayerPeer, OfflineMultiplayerPeer, ProjectSettings};
use godot::prelude::*;

use super::fake::FlankFakeSteam;
use super::player_key::PlayerKey;
use super::quic_peer::FlankQuicPeer;
use super::results::{self, FlankLobbyEvent, FlankLobbyListing, FlankLobbyMember, Texts};
use super::steam::{self, FlankSteam};
use super::steam_peer::FlankSteamPeer;
use super::{LOBBY_NAME, Ticker, now};
use crate::bridge::online::wire;
use crate::class::Tuned;
use crate::convert::Property;
use crate::report;

impl Property<GString> for String {
    fn show(&self) -> GString {
        self.into()
    }

    fn read(_: &str, value: GString) -> Result<Self, Invalid> {
        Ok(value.to_string())
    }
}

flank_class! {
    /// Gets players into a match together, over Steam or a LAN: a browser, quick match, invitations, teams, ready checks and chat.
    ///
    /// Give it to `res://addons/flank/lobby/screen.tscn`, or call [method open] and build your own screen. It sends nothing before that.
    /// When the match starts it sets [member MultiplayerAPI.multiplayer_peer], with the lobby's owner as the server, and a
    /// [FlankNetwork] then runs by itself. It closes when it leaves the tree, so make it an autoload if the match is another scene.
    ///
    /// Most methods return why they were refused, with a sentence in [member last_error], or else nothing. Signals tell the rest.
    class FlankLobby: Node {
        pub(super) lobby: Option<Lobby>,
        pub(super) chosen: Service,
        #[init(val = Settings { game: String::new(), ..Settings::default() })]
        settings: Settings,
        /// The player's data outlasts the service.
        pub(super) own_data: BTreeMap<String, String>,
        /// The title and the visibility that the open lobby was last given.
        presented: (Visibility, String),
        #[init(val = DISCOVERY_PORT.into())]
        port: u32,
        app_id: u32,
        #[init(val = true)]
        takes_invites: bool,
        #[init(val = true)]
        sets_peer: bool,
        fake: Option<Gd<FlankFakeSteam>>,
        peer: Option<Gd<MultiplayerPeer>>,
        found: Array<Gd<FlankLobbyListing>>,
        pub(super) error: GString,
        /// What a lobby that has closed still had to say.
        unsaid: Vec<Event>,
        ticker: Option<Ticker>,
        /// Who the player is on a LAN.
        lan_key: Option<PlayerKey>,
    }
    live {
        /// Whether the player is ready. It goes back to false after each match. Setting it during a match that the player is not in joins that.
        is_ready: bool => |this| this.bind().lobby.as_ref().is_some_and(Lobby::is_ready), |mut this, is_ready| _ = this.bind_mut().act(|lobby| lobby.set_ready(is_ready));
    }
    tuning {
        /// The player's name on a LAN. Steam has its own.
        #[export]
        player_name: GString => settings.player_name;
        /// Only lobbies of the same game are found. When it is empty, it is the project's name.
        #[export_group(name = "Game")]
        #[export]
        game_name: GString => settings.game;
        /// A lobby with another cannot be joined.
        #[export]
        game_version: GString => settings.version;
        /// What is played. Quick match finds only the same, and so does a search unless this is empty. An invitation can lead to
        /// another: see [member current].
        #[export]
        mode: GString => settings.mode;
        /// Whether a match's peer becomes this node's [member MultiplayerAPI.multiplayer_peer]. Replacing it there ends the match.
        /// Without this, poll [member match_peer] yourself or call [method end_match].
        #[export]
        sets_multiplayer_peer: bool => sets_peer;
        /// The name of the player's own lobby. When it is empty, that is named after them.
        #[export_group(name = "Hosting")]
        #[export]
        title: GString => settings.title;
        /// Who finds the player's own lobby. One that quick match made is always public.
        #[export]
        visibility: Choice<Visibility> => settings.visibility;
        /// The seats of a lobby that this player makes from now on, also by quick match.
        #[export(range = (1.0, 250.0, 1.0))]
        max_players: i64 => settings.max_players;
        /// The fewest that its match starts with.
        #[export(range = (1.0, 250.0, 1.0))]
        min_players: i64 => settings.min_players;
        /// Its teams, which share the seats evenly. With 1 there are none to choose.
        #[export(range = (1.0, 64.0, 1.0))]
        team_count: i64 => settings.team_count;
        /// Whether it can be found and joined during its match.
        #[export]
        allows_late_join: bool => settings.allows_late_join;
        /// The player's rating. A lobby's is the mean of its players.
        #[export_group(name = "Quick match")]
        #[export(range = (0.0, 3000.0, 1.0, or_greater, or_less))]
        skill: i64 => settings.skill;
        /// How far from the player's a lobby's rating may be at first.
        #[export(range = (0.0, 1000.0, 1.0, or_greater))]
        skill_range: i64 => settings.skill_range;
        /// How much further with each second of searching.
        #[export(range = (0.0, 200.0, 1.0, or_greater))]
        skill_range_per_second: i64 => settings.skill_range_per_second;
        /// The furthest that any search on Steam looks.
        #[export]
        max_distance: Choice<Distance> => settings.max_distance;
        /// How long quick match looks at each distance before it adds the next.
        #[export(range = (0.0, 60.0, 0.5, or_greater, suffix = "s"))]
        widen_seconds: f32 => settings.widen_seconds;
        /// How long a quick match with [member min_players] waits for one more, before it starts without being full.
        #[export(range = (0.0, 60.0, 0.5, or_greater, suffix = "s"))]
        fill_seconds: f32 => settings.fill_seconds;
        /// Unless it is 0, the node calls [method FlankSteam.start] with this when it is ready. Valve's 480 is for tests.
        #[export_group(name = "Services")]
        #[export]
        steam_app_id: i64 => app_id;
        /// Whether it opens Steam and joins when the player accepts an invitation, or has started the game by one.
        #[export]
        follows_invites: bool => takes_invites;
        /// The first of the eight UDP ports on which LAN lobbies are found. It counts from the next [method open].
        #[export(range = (1024.0, 65528.0, 1.0))]
        discovery_port: i64 => port;
        /// A player of a fake Steam to be, instead of the player of [FlankSteam].
        fake_steam: Option<Gd<FlankFakeSteam>> => fake;
    }
    readings {
        /// What is open, such as [constant SERVICE_STEAM].
        service: i64 => |this| this.bind().chosen as i64;
        /// What the player is doing, such as [constant STATE_IN_LOBBY].
        state: i64 => |this| this.bind().lobby.as_ref().map_or(State::Idle, Lobby::state) as i64;
        /// The lobby that the player is in, with its join code, title and data. Otherwise null.
        current: Option<Gd<FlankLobbyListing>> => |this| this.bind().view().filter(|view| view.id != 0).map(|view| results::listing(&view.listing));
        /// How many teams that lobby has.
        current_team_count: i64 => |this| this.bind().view().map_or(0, |view| view.teams.into());
        /// Everyone in it, in the order that they came.
        members: Array<Gd<FlankLobbyMember>> => |this| this.bind().members_where(|_| true).collect();
        /// The player's own entry in [member members], or null.
        local_member: Option<Gd<FlankLobbyMember>> => |this| this.bind().members_where(|member| member.id == this.bind().me()).next();
        /// What the player has set with [method set_member_data].
        member_data: Texts => |this| results::texts(&this.bind().own_data);
        /// What the latest [method search] found.
        listings: Array<Gd<FlankLobbyListing>> => |this| this.bind().found.duplicate_shallow();
        /// The peer of the player's match, or null: a [FlankSteamPeer] or a [FlankQuicPeer].
        match_peer: Option<Gd<MultiplayerPeer>> => |this| this.bind().peer.clone();
        /// Why the latest call was refused, in a sentence.
        last_error: GString => |this| this.bind().error.clone();
    }
    constants {
        /// In no lobby.
        STATE_IDLE = 0;
        /// Making or joining one.
        STATE_JOINING = 1;
        /// Quick match is finding or filling one. [member members] has those found so far.
        STATE_SEARCHING = 2;
        /// In one.
        STATE_IN_LOBBY = 3;
        /// Its match starts once every member's game has answered.
        STATE_STARTING = 4;
        /// In its match.
        STATE_PLAYING = 5;
    }
    enums {
        #[declare] Service {
            /// Nothing is open.
            SERVICE_NONE = 0 => None;
            /// Steam's lobbies and relays.
            SERVICE_STEAM = 1 => Steam;
            /// The local network, by broadcast and QUIC.
            SERVICE_LAN = 2 => Lan;
            /// The same among the programs of this computer. Nothing leaves it.
            SERVICE_LOOPBACK = 3 => Loopback;
        }
        Visibility {
            /// Searches find it.
            VISIBILITY_PUBLIC = 0 => Public;
            /// Steam friends can join it. On a LAN it is private.
            VISIBILITY_FRIENDS = 1 => Friends;
            /// It takes an invitation or the join code.
            VISIBILITY_PRIVATE = 2 => Private;
        }
        Distance {
            /// The player's region.
            DISTANCE_CLOSE = 0 => Close;
            /// Also the regions beside it.
            DISTANCE_NEAR = 1 => Near;
            /// Up to half way around the world.
            DISTANCE_FAR = 2 => Far;
            /// Anywhere.
            DISTANCE_WORLDWIDE = 3 => Worldwide;
        }
    }
    signals {
        /// [member listings] is new.
        search_finished(event: Gd<FlankLobbyEvent>);
        /// The player is in a lobby: one that they made, joined, were matched into, or came back to as a party.
        entered(event: Gd<FlankLobbyEvent>);
        /// They are no longer in it.
        left(event: Gd<FlankLobbyEvent>);
        /// A search, a join or a start did not work.
        failed(event: Gd<FlankLobbyEvent>);
        /// [member service], [member state], [member current] or [member members] is different. A screen can redraw on this alone.
        changed(event: Gd<FlankLobbyEvent>);
        /// Someone has come.
        member_joined(event: Gd<FlankLobbyEvent>);
        /// Someone has gone.
        member_left(event: Gd<FlankLobbyEvent>);
        /// Someone else owns the lobby now.
        owner_changed(event: Gd<FlankLobbyEvent>);
        /// A member has written a line, the player too.
        chat_received(event: Gd<FlankLobbyEvent>);
        /// [member match_peer] is set. A guest's is still connecting.
        match_started(event: Gd<FlankLobbyEvent>);
        /// The player's match is over, or would not have them. The lobby goes on.
        match_ended(event: Gd<FlankLobbyEvent>);
    }
}

impl FlankLobby {
    fn view(&self) -> Option<&View> {
        self.lobby.as_ref().map(Lobby::view)
    }

    fn me(&self) -> u64 {
        self.lobby.as_ref().map_or(0, Lobby::me)
    }

    fn own_name(&self) -> Option<&str> {
        let mut members = self.view()?.members.iter();
        Some(&members.find(|member| member.id == self.me())?.name)
    }

    pub(super) fn members_where(
        &self,
        is_wanted: impl Fn(&flank_online::lobby::Member) -> bool,
    ) -> impl Iterator<Item = Gd<FlankLobbyMember>> {
        let members = self.view().into_iter().flat_map(|view| &view.members);
        members
            .filter(move |member| is_wanted(member))
            .map(|member| results::member(member, self.me()))
    }

    fn full_settings(&self) -> Settings {
        let project = || {
            ProjectSettings::singleton()
                .get_setting("application/config/name")
                .to_string()
        };
        Settings {
            game: Some(self.settings.game.clone())
                .filter(|game| !game.is_empty())
                .unwrap_or_else(project),
            ..self.settings.clone()
        }
    }

    fn lan(&mut self, reach: Reach) -> Result<Lan, Problem> {
        let key = self
            .lan_key
            .take()
            .map_or_else(|| PlayerKey::claim("lan"), Ok)?;
        let identity = Identity::from_seed(self.lan_key.insert(key).secret_for(&[]))?;
        Ok(Lan::with_identity(reach, self.port as u16, identity))
    }

    pub(super) fn switch_to(&mut self, service: Service) -> Result<(), Problem> {
        if service == self.chosen {
            return Ok(());
        }
        if self.ticker.is_none() {
            return Err(Reason::Offline
                .because("a lobby works only inside the scene tree of a running game"));
        }
        let settings = self.full_settings();
        let mut lobby = match service {
            Service::None => None,
            Service::Steam => Some(Lobby::new(
                steam::account(self.fake.as_ref())?.rooms()?,
                settings,
                now(),
            )),
            Service::Lan => Some(Lobby::new(self.lan(Reach::Network)?, settings, now())),
            Service::Loopback => Some(Lobby::new(self.lan(Reach::Loopback)?, settings, now())),
        };
        if let Some(lobby) = &mut lobby {
            self.own_data
                .iter()
                .try_for_each(|(key, value)| lobby.set_member_data(key, value))?;
        }
        if let Some(mut old) = std::mem::replace(&mut self.lobby, lobby) {
            old.leave_all();
            self.unsaid.extend(
                old.update(now())
                    .into_iter()
                    .filter(|event| matches!(event, Event::Left(_) | Event::MatchEnded(_))),
            );
        }
        self.unsaid.push(Event::Changed);
        (self.chosen, self.found) = (service, Array::new());
        Ok(())
    }

    fn follow_invite(&mut self) {
        let Ok(steam) = steam::account(self.fake.as_ref()) else {
            return;
        };
        if self.chosen != Service::Steam {
            steam.refresh(now());
        }
        let room = steam.invitation().take();
        if let Some(Err(why)) = room.map(|room| {
            self.switch_to(Service::Steam).and_then(|()| {
                self.lobby
                    .as_mut()
                    .map_or(Ok(()), |lobby| lobby.join(&room.to_string()))
            })
        }) {
            self.unsaid.push(Event::Failed(why));
        }
    }

    fn tick(mut this: Gd<Self>) {
        let api = this.get_multiplayer().filter(|_| this.bind().sets_peer);
        let peer = this.bind().peer.clone();
        if peer.is_some() && api.is_some_and(|api| api.get_multiplayer_peer() != peer) {
            this.bind_mut().lobby.iter_mut().for_each(Lobby::end_match);
        }
        let events = {
            let node = &mut *this.bind_mut();
            if node.takes_invites && node.ticker.is_some() {
                node.follow_invite();
            }
            let mut events = std::mem::take(&mut node.unsaid);
            events.extend(node.lobby.iter_mut().flat_map(|lobby| lobby.update(now())));
            events
        };
        for event in events {
            // A handler can free the node, or take it out of the tree.
            if this.is_instance_valid() && this.bind().ticker.is_some() {
                Self::emit(&mut this, &event);
            }
        }
    }

    fn emit(this: &mut Gd<Self>, event: &Event) {
        let (signal, member, problem, line) = match event {
            Event::Listed(found) => {
                this.bind_mut().found = found.iter().map(results::listing).collect();
                ("search_finished", None, None, "")
            }
            Event::MatchStarted => {
                let shared = this
                    .bind()
                    .lobby
                    .as_ref()
                    .and_then(|lobby| lobby.peer().cloned());
                let service = this.bind().chosen;
                // A handler of an earlier signal has ended it already.
                let Some(shared) = shared else { return };
                let mut peer = if service == Service::Steam {
                    FlankSteamPeer::around(shared)
                } else {
                    FlankQuicPeer::around(shared)
                };
                if let Some(name) = this.bind().own_name() {
                    peer.set_meta(LOBBY_NAME, &name.to_variant());
                }
                Self::use_peer(this, Some(peer));
                ("match_started", None, None, "")
            }
            Event::MatchEnded(why) => {
                Self::use_peer(this, None);
                ("match_ended", None, Some(why), "")
            }
            Event::Entered => ("entered", None, None, ""),
            Event::Changed => ("changed", None, None, ""),
            Event::Left(why) => ("left", None, Some(why), ""),
            Event::Failed(why) => ("failed", None, Some(why), ""),
            Event::MemberJoined(member) => ("member_joined", Some(member), None, ""),
            Event::MemberLeft(member) => ("member_left", Some(member), None, ""),
            Event::OwnerChanged(member) => ("owner_changed", Some(member), None, ""),
            Event::Said(member, line) => ("chat_received", Some(member), None, line.as_str()),
        };
        let member = member.map(|member| results::member(member, this.bind().me()));
        this.emit_signal(
            signal,
            &[results::lobby_event(member, problem, line).to_variant()],
        );
    }

    fn use_peer(this: &mut Gd<Self>, peer: Option<Gd<MultiplayerPeer>>) {
        let old = std::mem::replace(&mut this.bind_mut().peer, peer.clone());
        let Some(mut api) = this.get_multiplayer().filter(|_| this.bind().sets_peer) else {
            return;
        };
        if peer.is_some() || (old.is_some() && api.get_multiplayer_peer() == old) {
            api.set_multiplayer_peer(
                &peer.unwrap_or_else(|| OfflineMultiplayerPeer::new_gd().upcast()),
            );
        }
    }
}

impl Tuned for FlankLobby {
    fn check(&self) -> Result<(), Invalid> {
        let within = |field, value: f64, least: f64, most: f64| {
            (least..=most)
                .contains(&value)
                .then_some(())
                .ok_or_else(|| Invalid::new(field, value, format!("from {least} to {most}")))
        };
        within("discovery_port", self.port.into(), 1024.0, 65_528.0)?;
        self.settings
            .limits()
            .into_iter()
            .try_for_each(|(field, value, least, most)| within(field, value, least, most))
    }

    fn retuned(&mut self) {
        let settings = self.full_settings();
        let presented = (settings.visibility, settings.title.clone());
        if let Some(lobby) = &mut self.lobby {
            if self.presented != presented {
                // Anyone but an owner keeps them for a lobby of their own.
                let _ = lobby.present(presented.0, &presented.1);
            }
            lobby.settings = settings;
        } else if crate::in_editor() {
            self.base_mut().update_configuration_warnings();
        }
        self.presented = presented;
    }
}

#[flank_api]
impl INode for FlankLobby {
    fn on_notification(&mut self, what: NodeNotification) {
        match what {
            NodeNotification::ENTER_TREE if !crate::in_editor() => {
                wire::stop_relaying(self.base().get_multiplayer());
                self.ticker = Some(Ticker::start(
                    self.base().get_tree(),
                    &self.to_gd(),
                    Self::tick,
                ))
            }
            NodeNotification::READY if self.ticker.is_some() && self.app_id != 0 => {
                _ = FlankSteam::singleton().bind_mut().start(self.app_id.into())
            }
            NodeNotification::EXIT_TREE => {
                (self.lobby, self.chosen, self.ticker, self.unsaid) =
                    (None, Service::None, None, Vec::new());
                self.lan_key = None;
                let mut this = self.to_gd();
                let _unbound = self.base_mut();
                Self::use_peer(&mut this, None);
            }
            _ => {}
        }
    }

    fn get_configuration_warnings(&self) -> PackedStringArray {
        let settings = &self.settings;
        report::warnings([
            (settings.min_players > settings.max_players).then(|| {
                "Lower min_players, or raise max_players. A match starts once it is full.".into()
            }),
            (!settings.max_players.is_multiple_of(settings.team_count)).then(|| {
                "Make max_players a multiple of team_count, or a full match has uneven teams."
                    .into()
            }),
        ])
    }
}
