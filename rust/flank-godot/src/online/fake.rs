//! The fake Steam, for scripts.

use std::cell::OnceCell;
use std::time::Duration;

use flank::Invalid;
use flank_online::Problem;
use flank_online::steam::Steam;
use flank_online::steam::fake::FakeSteam;
use godot::prelude::*;

use super::within;
use crate::report::Report;

struct Account {
    fake: FakeSteam,
    steam: OnceCell<Result<Steam, Problem>>,
}

impl Account {
    fn of(fake: FakeSteam) -> Self {
        Self {
            fake,
            steam: OnceCell::new(),
        }
    }
}

fn number(this: &Gd<FlankFakeSteam>, field: &str, value: f32, most: f32) -> Option<f32> {
    (0.0..=most)
        .contains(&value)
        .then_some(value)
        .ok_or_else(|| Invalid::new(field, value, format!("from 0 to {most}")))
        .or_report(this)
}

flank_class! {
    /// One player of a Steam that lives in memory, for building and testing lobby screens without a Steam client.
    ///
    /// It keeps Steam's limits, answers late and out of order, and can fail. A new one has a Steam of its own, and
    /// [method add_player] puts more players into that, who are friends unless [member is_stranger] is set. Pass one to [method FlankSteam.start_fake],
    /// or set it as [member FlankLobby.fake_steam].
    class FlankFakeSteam: RefCounted {
        #[init(val = Account::of(FakeSteam::new(0, "Player")))]
        account: Account,
    }
    live {
        /// The player's name.
        player_name: GString => |this| this.bind().fake().profile(|profile| GString::from(&profile.name)), |this, name| this.bind().fake().profile(|profile| profile.name = name.to_string());
        /// Where they are. Regions lie in a row: the same one is close, the next is near, and up to three away is far.
        region: i64 => |this| this.bind().fake().profile(|profile| profile.region.into()), |this, region| {
            if let Some(region) = within("region", region, -1000, 1000).or_report(&this) {
                this.bind().fake().profile(|profile| profile.region = region);
            }
        };
        /// Whether hosts are told that the player's auth ticket is no good.
        is_banned: bool => |this| this.bind().fake().profile(|profile| profile.is_banned), |this, is_banned| this.bind().fake().profile(|profile| profile.is_banned = is_banned);
        /// Whether the player has lost Steam, with their lobbies and connections.
        is_cut_off: bool => |this| this.bind().fake().is_cut_off(), |this, is_cut_off| this.bind().fake().set_cut_off(is_cut_off);
        /// Whether the player has lost Steam's servers. They are then out of their lobbies, and their connections stay up.
        is_offline: bool => |this| this.bind().fake().is_offline(), |this, is_offline| this.bind().fake().set_offline(is_offline);
        /// Whether the player is nobody's friend.
        is_stranger: bool => |this| this.bind().fake().profile(|profile| profile.is_stranger), |this, is_stranger| this.bind().fake().profile(|profile| profile.is_stranger = is_stranger);
        /// For all players, the usual time of a trip to Steam or to each other. Each takes from half of it to one and a half times.
        delay_seconds: f32 => |this| this.bind().fake().conditions(|conditions| conditions.delay.as_secs_f32()), |this, seconds| {
            if let Some(seconds) = number(&this, "delay_seconds", seconds, 60.0) {
                this.bind().fake().conditions(|conditions| conditions.delay = Duration::from_secs_f32(seconds));
            }
        };
        /// For all players, the share of lobby and leaderboard calls that fail, and of unreliable packets that are lost.
        failure_rate: f32 => |this| this.bind().fake().conditions(|conditions| conditions.failure_rate), |this, rate| {
            if let Some(rate) = number(&this, "failure_rate", rate, 1.0) {
                this.bind().fake().conditions(|conditions| conditions.failure_rate = rate);
            }
        };
    }
    readings {
        /// The player's Steam id.
        steam_id: i64 => |this| this.bind().fake().id() as i64;
        /// What friends would read beside the player's name. A token of the game's own is given as it is.
        friends_list_text: GString => |this| GString::from(&this.bind().fake().friends_list_text());
    }
}

#[flank_api(secondary)]
impl FlankFakeSteam {
    /// Another player of the same Steam.
    #[func]
    fn add_player(&self, player_name: GString) -> Gd<Self> {
        let mut other = Self::new_gd();
        other.bind_mut().account = Account::of(self.fake().add_player(&player_name.to_string()));
        other
    }

    /// Accepts the player's latest invitation, as they would in Steam's overlay. It is false if there is none.
    #[func]
    fn accept_invite(&self) -> bool {
        self.fake().accept_invitation()
    }

    /// What [method FlankSteam.set_rich_presence] has set for the player.
    #[func]
    fn get_rich_presence(&self, key: GString) -> GString {
        GString::from(&self.fake().presence(&key.to_string()))
    }

    fn fake(&self) -> &FakeSteam {
        &self.account.fake
    }

    pub(super) fn steam(&self) -> Result<Steam, Problem> {
        self.account
            .steam
            .get_or_init(|| Steam::new(self.fake().clone()))
            .clone()
    }
}
