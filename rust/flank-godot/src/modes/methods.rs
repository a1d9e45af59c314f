//! The methods of the match node.

use crate::bridge::Scan;
use crate::nodes::OfActor;
use flank::modes::{Directive, Playlist, Request, Seat, Side, Skill};
use flank::prelude::*;
use flank::{Checked, CommandError, Invalid};
use godot::global::Error;
use godot::prelude::*;

use super::loadout::FlankLoadout;
use super::readings::{self, FlankGoal, FlankMatchPlayer};
use super::{FlankMatch, FlankRuleset};
use crate::bridge::INVALID;
use crate::convert::{Property, ToEngine, ToSim};
use crate::nodes::FlankActor;
use crate::report::{self, Report};

fn seat(team: i64) -> Result<Seat, Invalid> {
    Ok(match team {
        -2 => Seat::Spectator,
        -1 => Seat::Any,
        _ => Seat::Team(i32::read("team", team)?),
    })
}

impl FlankMatch {
    /// A bad value is logged, and refused as `invalid`.
    fn direct(this: &Gd<Self>, directive: Result<Directive, Invalid>) -> StringName {
        let bridge = this.bind().world_link.bridge_or_report(this);
        let Some(bridge) = bridge else {
            return INVALID.as_str().into();
        };
        match directive
            .map_err(CommandError::from)
            .and_then(|directive| bridge.direct_match(directive))
        {
            Ok(()) => StringName::default(),
            Err(CommandError::Refused(reason)) => reason.as_str().into(),
            Err(error) => {
                report::error(this, error);
                INVALID.as_str().into()
            }
        }
    }

    fn ask(this: &Gd<Self>, player: i64, request: Result<Request, Invalid>) -> StringName {
        Self::direct(this, request.map(|request| Directive::Ask(player, request)))
    }

    fn key_of(actor: Option<Gd<FlankActor>>) -> Option<flank::Key> {
        actor?.simulated()?.key()
    }
}

#[flank_api(secondary)]
impl FlankMatch {
    /// Opens a match under [member ruleset], in place of any that is under way. Its people stay, so set another ruleset and
    /// call this to go on with that.
    #[func(gd_self)]
    pub(crate) fn start(this: Gd<Self>) -> StringName {
        let bridge = this.bind().world_link.bridge_or_report(&this);
        let ruleset = this
            .bind()
            .first
            .clone()
            .or_else(|| this.bind().known().into_iter().next());
        let rules = ruleset.as_ref().map_or_else(
            || Some(Checked::default()),
            |ruleset| ruleset.bind().build().or_report(ruleset),
        );
        let Some((bridge, rules, fighter)) = bridge.zip(rules).and_then(|(bridge, rules)| {
            Some((bridge.clone(), rules, Self::fighter(&this, &bridge)?))
        }) else {
            return INVALID.as_str().into();
        };
        ruleset
            .iter()
            .for_each(|ruleset| FlankRuleset::prepare(ruleset, &bridge));
        bridge.matches().has_started.set(true);
        let refusal = Self::direct(&this, Ok(Directive::Start(rules, fighter)));
        if refusal.is_empty() {
            bridge.matches().script.replace(ruleset);
            bridge.seat_everyone();
        }
        refusal
    }

    /// Takes the match and its actors away.
    #[func(gd_self)]
    fn stop(this: Gd<Self>) -> StringName {
        Self::direct(&this, Ok(Directive::Stop))
    }

    /// Ends the wait and the warm-up. The first round needs two teams, or bots to fill them.
    #[func(gd_self)]
    fn begin(this: Gd<Self>) -> StringName {
        Self::direct(&this, Ok(Directive::Begin))
    }

    /// Seats a person, with a positive id of your choice. A bot gives up its seat for them. It is refused as `full` or `repeated-id`.
    #[func(gd_self)]
    fn add_player(
        this: Gd<Self>,
        player_id: i64,
        player_name: GString,
        #[opt(default = -1)] team: i64,
        #[opt(default = 1)] peer_id: i64,
    ) -> StringName {
        let peer = u32::read("peer_id", peer_id).map(|peer| Some(peer).filter(|peer| *peer > 0));
        Self::direct(
            &this,
            peer.and_then(|peer| {
                Ok(Directive::Join(
                    player_id,
                    player_name.to_string(),
                    peer,
                    seat(team)?,
                ))
            }),
        )
    }

    /// Seats a bot, of a skill such as [constant FlankRuleset.SKILL_HARD].
    #[func(gd_self)]
    fn add_bot(
        this: Gd<Self>,
        #[opt(default = -1)] team: i64,
        #[opt(default = 1)] skill: i64,
    ) -> StringName {
        Self::direct(
            &this,
            seat(team).and_then(|seat| Ok(Directive::AddBot(seat, Skill::read("skill", skill)?))),
        )
    }

    /// Takes a person or a bot out.
    #[func(gd_self)]
    fn remove_player(this: Gd<Self>, player_id: i64) -> StringName {
        Self::direct(&this, Ok(Directive::Leave(player_id)))
    }

    /// Asks for a loadout or an operator, from the player's next life on. It is refused as `not-offered` or `taken`.
    ///
    /// This and the next four work on a client too, for its own players. The refusal then comes as [signal request_refused].
    #[func(gd_self)]
    fn choose_loadout(this: Gd<Self>, player_id: i64, loadout_name: StringName) -> StringName {
        Self::ask(&this, player_id, Ok(Request::Loadout(loadout_name.sim())))
    }

    /// Asks for a loadout of the player's own, made of parts that the ruleset's loadouts have. Only their names count.
    /// It is refused as `not-offered`, `over-budget` or `bad-loadout`.
    #[func(gd_self)]
    fn choose_own_loadout(
        this: Gd<Self>,
        player_id: i64,
        loadout: Option<Gd<FlankLoadout>>,
    ) -> StringName {
        let picks = loadout
            .ok_or_else(|| Invalid::new("loadout", "null", "a FlankLoadout"))
            .and_then(|loadout| loadout.bind().picks());
        Self::ask(&this, player_id, picks.map(Request::Picks))
    }

    /// Uses the player's oldest reward, where they look.
    #[func(gd_self)]
    fn use_reward(this: Gd<Self>, player_id: i64) -> StringName {
        Self::ask(&this, player_id, Ok(Request::Reward))
    }

    /// Asks to give up. A team does so once all its people have asked.
    #[func(gd_self)]
    fn forfeit(this: Gd<Self>, player_id: i64) -> StringName {
        Self::ask(&this, player_id, Ok(Request::Forfeit))
    }

    /// Moves a person to a team, to [constant TEAM_ANY] or to [constant TEAM_SPECTATORS].
    #[func(gd_self)]
    fn change_team(this: Gd<Self>, player_id: i64, team: i64) -> StringName {
        Self::ask(&this, player_id, seat(team).map(Request::Seat))
    }

    /// Everyone, in the order of joining.
    #[func]
    fn get_players(&self) -> Array<Gd<FlankMatchPlayer>> {
        self.world_link.read(FlankMatchPlayer::all)
    }

    /// A player, or null.
    #[func]
    fn get_player(&self, player_id: i64) -> Option<Gd<FlankMatchPlayer>> {
        self.world_link
            .read(|bridge, sim| FlankMatchPlayer::find(bridge, sim, player_id))
    }

    /// The player of an actor, or null.
    #[func]
    fn get_player_of(&self, actor: Option<Gd<FlankActor>>) -> Option<Gd<FlankMatchPlayer>> {
        let key = Self::key_of(actor)?;
        self.world_link.read(|bridge, sim| {
            Some(FlankMatchPlayer::read(
                bridge,
                sim,
                sim.contest()?.player_of(&key)?,
            ))
        })
    }

    /// One of the people at this machine, or null. A replay has none.
    #[func]
    fn get_local_player(&self, #[opt(default = 0)] index: i64) -> Option<Gd<FlankMatchPlayer>> {
        self.world_link.read(|bridge, sim| {
            Some(FlankMatchPlayer::read(
                bridge,
                sim,
                bridge
                    .local_players(sim)
                    .nth(usize::try_from(index).ok()?)?,
            ))
        })
    }

    /// The sites of the round, and the tags and crates.
    #[func]
    fn get_goals(&self) -> Array<Gd<FlankGoal>> {
        self.world_link.read(|_, sim| FlankGoal::all(sim))
    }

    /// The goal that a player would work on by holding [member FlankActor.interacts], or null.
    #[func]
    fn get_goal_in_reach(&self, player_id: i64) -> Option<Gd<FlankGoal>> {
        self.world_link
            .read(|_, sim| Some(FlankGoal::read(sim, sim.goal_in_reach(player_id)?)))
    }

    /// A team's score in this round.
    #[func]
    fn get_score(&self, team: i64) -> i64 {
        self.world_link
            .read(|_, sim| readings::standing(sim, team).score.into())
    }

    /// The rounds that a team has won.
    #[func]
    fn get_rounds_won(&self, team: i64) -> i64 {
        self.world_link
            .read(|_, sim| readings::standing(sim, team).wins.into())
    }

    /// The part that a team has now, such as [constant FlankLoadout.FOR_ATTACK].
    #[func]
    fn get_side(&self, team: i64) -> i64 {
        let side: Side = self.world_link.read(|_, sim| {
            sim.contest()
                .zip(i32::try_from(team).ok().filter(|team| *team >= 0))
                .map(|(game, team)| game.side(team))
                .unwrap_or_default()
        });
        side.show()
    }

    /// The part that a team chooses loadouts for. In a break it is that of the next round.
    #[func]
    fn get_next_side(&self, team: i64) -> i64 {
        let team = i32::try_from(team).ok().filter(|team| *team >= 0);
        let side = self
            .world_link
            .read(|_, sim| Some(sim.contest()?.next_side(sim.ruleset()?, team?)));
        side.unwrap_or_default().show()
    }

    /// One of the ruleset's slots.
    #[func]
    fn get_slot(&self, slot: StringName) -> Variant {
        self.world_link
            .read(|_, sim| readings::slot(sim, &slot).or_report(&self.to_gd()))
            .unwrap_or_default()
    }

    /// Whether a radar or a gadget shows an actor to a team.
    #[func]
    fn is_revealed(&self, actor: Option<Gd<FlankActor>>, team: i64) -> bool {
        Self::key_of(actor)
            .zip(i32::try_from(team).ok())
            .is_some_and(|(key, team)| self.world_link.read(|_, sim| sim.is_revealed(&key, team)))
    }

    /// Where to look at an actor's body from: the first spot around it that has a clear view, or else above it.
    #[func]
    fn get_death_view(&self, actor: Option<Gd<FlankActor>>) -> Vector3 {
        let seat = actor
            .ok_or("get_death_view needs an actor, and got null")
            .or_report(&self.to_gd())
            .and_then(|actor| actor.simulated());
        seat.and_then(|seat| seat.query(|sim, id| Some(sim.death_view(sim.actor(id)?).engine())))
            .unwrap_or_default()
    }

    /// Writes the level, the player scene's tuning, the rulesets and the [FlankNetwork]'s options to a file for `flank serve`. Call it before any play.
    #[func(gd_self)]
    fn save_level(this: Gd<Self>, path: GString) -> Error {
        let bridge = this.bind().world_link.bridge_or_report(&this);
        let known = this.bind().known();
        let mut playlist = Playlist::default();
        let Some(bridge) = bridge else {
            return Error::ERR_UNCONFIGURED;
        };
        bridge.gather(Scan::Everything);
        known
            .iter()
            .for_each(|ruleset| FlankRuleset::prepare(ruleset, &bridge));
        let rulesets: Option<Vec<_>> = known
            .iter()
            .map(|ruleset: &Gd<FlankRuleset>| ruleset.bind().build().or_report(ruleset))
            .collect();
        let Some((rulesets, fighter)) = rulesets.zip(Self::fighter(&this, &bridge)) else {
            return Error::ERR_INVALID_DATA;
        };
        let is_playable = rulesets.iter().enumerate().try_for_each(|(place, rules)| {
            if rulesets[..place]
                .iter()
                .any(|other| other.name == rules.name)
            {
                return Err(Invalid::new(
                    "ruleset_name",
                    format!("{:?} in two rulesets", rules.name),
                    "different in each",
                ));
            }
            bridge.sim.borrow().check_ruleset(rules)
        });
        if is_playable.or_report(&this).is_none() {
            return Error::ERR_INVALID_DATA;
        }
        (playlist.rulesets, playlist.fighter, playlist.content) =
            (rulesets, fighter, bridge.own_content());
        playlist.network = bridge.online.options();
        let bytes = bridge.sim.borrow().save_level_with(&playlist);
        report::write_file(&this, &path, &bytes)
    }
}
