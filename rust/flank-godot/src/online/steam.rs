//! The Steam singleton.

use std::path::PathBuf;
use std::sync::atomic::{AtomicBool, Ordering};

use flank_online::steam::{self, Call, MOST_ROWS, Notice, Reply, Row, Rows, Steam};
use flank_online::{Problem, Reason};
use godot::classes::{Engine, Os, ProjectSettings, SceneTree};
use godot::global::Error;
use godot::prelude::*;

use super::backend::Backend;
use super::fake::FlankFakeSteam;
use super::results::{self, FlankSteamEvent, FlankSteamPlayer};
use super::{Ticker, error_of, invalid, now, within};
use crate::convert::choose;
use crate::report;

const NOT_STARTED: &str = "the game has not started it";

/// Joins the network's and the simulation's threads when the singleton goes, which is before the library is unloaded.
/// Here it also works for a game that has an entry point of its own.
struct Janitor {
    is_first: bool,
}

impl Default for Janitor {
    fn default() -> Self {
        static EXISTS: AtomicBool = AtomicBool::new(false);
        Self {
            is_first: !EXISTS.swap(true, Ordering::Relaxed),
        }
    }
}

impl Drop for Janitor {
    fn drop(&mut self) {
        if self.is_first {
            flank_online::shut_down();
            flank_core::threads::shut_down();
        }
    }
}

/// Steam, if there is any: friends, rich presence, achievements and leaderboards.
///
/// This singleton is in the main addon, so scripts that name it run in every build. [method start] needs
/// `addons/flank_steam` and a running Steam client. Without them it says why in [member last_error], and
/// every other method fails quietly. Lobbies are in [FlankLobby].
#[derive(GodotClass)]
#[class(tool, init, singleton, base = Object)]
pub struct FlankSteam {
    base: Base<Object>,
    steam: Option<Steam>,
    ticker: Option<Ticker>,
    _janitor: Janitor,
    has_read_arguments: bool,
    /// Why Steam is off, or why the latest call failed, in a sentence.
    #[var(no_set)]
    #[init(val = NOT_STARTED.into())]
    last_error: GString,
    /// The player's Steam id, or 0.
    #[var(get, no_set)]
    steam_id: PhantomVar<i64>,
    /// The player's name on Steam. It is their own text: show it in a [Label], and never as markup.
    #[var(get, no_set)]
    player_name: PhantomVar<GString>,
    /// The join code of a lobby that the player has asked Steam to join, also by starting the game with `+connect_lobby`.
    /// A [FlankLobby] that [member FlankLobby.follows_invites] takes it. So while this is not empty, open a scene that has one.
    #[var(get, no_set)]
    pending_invite: PhantomVar<GString>,
    /// How many calls of [method upload_score] have no answer yet.
    #[var(get, no_set)]
    waiting_scores: PhantomVar<i64>,
}

/// The singleton outlives GDScript, and freeing a lambda after that corrupts memory.
#[cfg(feature = "entry-point")]
pub fn release_steam_handlers() {
    let mut steam = FlankSteam::singleton().upcast::<Object>();
    for signal in steam.get_signal_list().iter_shared() {
        let name = StringName::from(&signal.get_or_nil("name").to_string());
        for connection in steam.get_signal_connection_list(&name).iter_shared() {
            if let Ok(handler) = connection.get_or_nil("callable").try_to::<Callable>() {
                steam.disconnect(&name, &handler);
            }
        }
    }
}

/// The Steam of a fake player, or else the singleton's.
pub fn account(fake: Option<&Gd<FlankFakeSteam>>) -> Result<Steam, Problem> {
    fake.map_or_else(
        || FlankSteam::singleton().bind().running(),
        |fake| fake.bind().steam(),
    )
}

fn keep_scores_on_disk(steam: &Steam) {
    let path = format!("user://steam_scores_{}.bin", steam.player().id);
    let file = PathBuf::from(
        ProjectSettings::singleton()
            .globalize_path(&path)
            .to_string(),
    );
    let stored = std::fs::read(&file).unwrap_or_default();
    steam.keep_scores(&stored, move |bytes| {
        if let Err(error) = flank::write_file(&file, bytes) {
            godot_warn!("FlankSteam: cannot write {path}, so scores wait in memory only ({error})");
        }
    });
}

#[flank_api]
impl FlankSteam {
    /// The best rows.
    #[constant]
    const ROWS_TOP: i64 = 0;
    /// The rows on either side of the player's.
    #[constant]
    const ROWS_AROUND_PLAYER: i64 = 1;
    /// The rows of the player and their friends.
    #[constant]
    const ROWS_FRIENDS: i64 = 2;

    /// The answer to [method upload_score].
    #[signal]
    fn score_uploaded(event: Gd<FlankSteamEvent>);
    /// The answer to [method fetch_leaderboard].
    #[signal]
    fn leaderboard_fetched(event: Gd<FlankSteamEvent>);

    #[func]
    fn get_steam_id(&self) -> i64 {
        self.steam
            .as_ref()
            .map_or(0, |steam| steam.player().id as i64)
    }

    #[func]
    fn get_player_name(&self) -> GString {
        self.steam
            .as_ref()
            .map(|steam| GString::from(&steam.player().name))
            .unwrap_or_default()
    }

    #[func]
    fn get_pending_invite(&self) -> GString {
        self.steam
            .as_ref()
            .and_then(|steam| *steam.invitation())
            .map(|room| GString::from(&room.to_string()))
            .unwrap_or_default()
    }

    #[func]
    fn get_waiting_scores(&self) -> i64 {
        self.steam.as_ref().map_or(0, Steam::waiting_scores) as i64
    }

    /// Connects to the Steam client, as your game's app. Valve's 480 is for tests. It gives `ERR_UNAVAILABLE` without
    /// the second addon, and `ERR_CANT_CONNECT` without a client. It does nothing while Steam is running.
    #[func]
    pub(super) fn start(&mut self, app_id: i64) -> Error {
        if self.is_running() {
            return Error::OK;
        }
        self.begin(
            within("app_id", app_id, 1, u32::MAX.into())
                .and_then(Backend::start)
                .and_then(Steam::new)
                .inspect(keep_scores_on_disk),
        )
    }

    /// Runs on a fake Steam instead.
    #[func]
    fn start_fake(&mut self, fake: Option<Gd<FlankFakeSteam>>) -> Error {
        self.begin(
            fake.ok_or_else(|| Reason::Invalid.because("start_fake needs a FlankFakeSteam"))
                .and_then(|fake| fake.bind().steam()),
        )
    }

    /// Lets go of Steam. Lobbies and peers that are open keep it until they close.
    #[func]
    fn stop(&mut self) {
        (self.steam, self.ticker, self.last_error) = (None, None, NOT_STARTED.into());
    }

    /// Whether Steam has started, real or fake.
    #[func]
    fn is_running(&self) -> bool {
        self.steam.is_some()
    }

    /// The player's friends.
    #[func]
    fn get_friends(&self) -> Array<Gd<FlankSteamPlayer>> {
        let friends = self
            .running()
            .and_then(|steam| steam.people(Call::Friends))
            .unwrap_or_default();
        friends
            .into_iter()
            .map(|person| {
                results::player(Row {
                    person,
                    rank: 0,
                    score: 0,
                })
            })
            .collect()
    }

    /// Sets one of at most 30 keys that friends can see. A key has up to 63 bytes and a value 255, and an empty value removes it.
    ///
    /// The friends list shows the key `status`, once Steamworks has `addons/flank_steam/rich_presence.vdf`. To show a token
    /// of your own instead, set `steam_display`.
    #[func]
    fn set_rich_presence(&mut self, key: GString, value: GString) -> Error {
        self.ask(Ok(Call::Presence(key.to_string(), value.to_string())))
    }

    /// Unlocks an achievement by its API name, and stores that. With `false` it is locked again.
    #[func]
    fn set_achievement(
        &mut self,
        achievement: GString,
        #[opt(default = true)] unlocked: bool,
    ) -> Error {
        self.ask(Ok(Call::Achieve(achievement.to_string(), unlocked)))
    }

    /// Whether the player has unlocked it.
    #[func]
    fn has_achievement(&self, achievement: GString) -> bool {
        matches!(
            self.running()
                .and_then(|steam| steam.call(Call::HasAchieved(achievement.to_string()))),
            Ok(Reply::Done)
        )
    }

    /// Sends a score, of which Steam keeps the player's best. A leaderboard that is missing is made. [signal score_uploaded] follows.
    ///
    /// Steam takes 10 scores in 10 minutes, so a score may have to wait. One that waits or has failed is kept on disk, and sent later.
    #[func]
    fn upload_score(
        &mut self,
        leaderboard: GString,
        score: i64,
        #[opt(default = false)] lower_is_better: bool,
    ) -> Error {
        self.ask(
            within("score", score, i32::MIN.into(), i32::MAX.into())
                .map(|score| Call::Score(leaderboard.to_string(), score, lower_is_better)),
        )
    }

    /// Asks for up to 100 rows, such as [constant ROWS_TOP]. [signal leaderboard_fetched] follows.
    #[func]
    fn fetch_leaderboard(
        &mut self,
        leaderboard: GString,
        #[opt(default = 0)] rows: i64,
        #[opt(default = 10)] count: i64,
    ) -> Error {
        let rows = choose("rows", rows, &[Rows::Top, Rows::Around, Rows::Friends]).map_err(invalid);
        self.ask(rows.and_then(|rows| {
            Ok(Call::Leaderboard(
                leaderboard.to_string(),
                rows,
                within("count", count, 1, MOST_ROWS.into())?,
            ))
        }))
    }
}

impl FlankSteam {
    fn running(&self) -> Result<Steam, Problem> {
        self.steam
            .clone()
            .ok_or_else(|| Reason::Offline.because(format!("Steam is off: {}", self.last_error)))
    }

    /// Only a mistake of the script's is logged. That Steam is off is none.
    fn fail(&mut self, problem: Problem) -> Error {
        if problem.reason == Reason::Invalid {
            report::error(&self.to_gd(), &problem);
        }
        self.last_error = GString::from(&problem.message);
        error_of(&problem)
    }

    fn ask(&mut self, call: Result<Call, Problem>) -> Error {
        let Some(steam) = &self.steam else {
            return Error::ERR_UNAVAILABLE;
        };
        call.and_then(|call| steam.call(call))
            .map_or_else(|problem| self.fail(problem), |_| Error::OK)
    }

    fn begin(&mut self, started: Result<Steam, Problem>) -> Error {
        let steam = match started {
            Ok(steam) => steam,
            Err(problem) => return self.fail(problem),
        };
        let os = Os::singleton();
        let mut arguments: Vec<_> = [os.get_cmdline_args(), os.get_cmdline_user_args()]
            .iter()
            .flat_map(|list| list.as_slice())
            .map(GString::to_string)
            .collect();
        if let Ok(Reply::Text(more)) = steam.call(Call::LaunchArguments) {
            arguments.push(more);
        }
        if !std::mem::replace(&mut self.has_read_arguments, true) {
            *steam.invitation() = steam::invitation(arguments.iter().map(String::as_str));
        }
        (self.steam, self.last_error) = (Some(steam), GString::new());
        // A main loop of the game's own is not Godot's main loop yet while it is being made.
        Callable::from_fn("start_steam", |_| {
            let mut this = Self::singleton();
            let tree = Engine::singleton()
                .get_main_loop()
                .and_then(|main| main.try_cast::<SceneTree>().ok());
            let ticker = tree
                .filter(|_| this.bind().is_running())
                .map(|tree| Ticker::start(tree, &this, Self::tick));
            this.bind_mut().ticker = ticker;
        })
        .call_deferred(&[]);
        Error::OK
    }

    fn tick(mut this: Gd<Self>) {
        let steam = this.bind().steam.clone();
        for notice in steam.map(|steam| steam.notices(now())).unwrap_or_default() {
            let (signal, event) = match notice {
                Notice::Scored(board, rank) => (
                    "score_uploaded",
                    results::steam_event(&board, rank.map(|rank| (rank, Vec::new()))),
                ),
                Notice::Rows(board, rows) => (
                    "leaderboard_fetched",
                    results::steam_event(&board, rows.map(|rows| (0, rows))),
                ),
                _ => continue,
            };
            this.emit_signal(signal, &[event.to_variant()]);
        }
    }
}
