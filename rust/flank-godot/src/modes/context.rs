//! What a ruleset's hook can see and do.

use std::rc::Rc;

use flank::modes::Directive;
use flank::prelude::*;
use flank::{Command, Cue, Invalid, Kernel};
use godot::prelude::*;

use super::readings::{self, FlankGoal, FlankMatchPlayer};
use crate::bridge::Bridge;
use crate::context::{FlankContext, Visit};
use crate::convert::{Property, ToEngine, ToSim, value};
use crate::report::Report;

flank_class! {
    /// The match, as a hook of a [FlankRuleset] sees it.
    ///
    /// A hook keeps no state and touches no node: it has the ruleset's slots, and those of the actors. So a match goes on the same
    /// after a load. A context works only until its hook returns.
    class FlankMatchContext: RefCounted {
        visit: Option<Rc<Visit>>,
    }
    readings {
        /// How many ticks have run before this one.
        tick: i64 => |this| this.bind().read(|_, sim| sim.tick() as i64);
        /// The length of a tick, in seconds.
        delta: f32 => |this| this.bind().read(|_, sim| sim.settings().tick_rate.dt());
        /// As [member FlankMatch.seconds_left].
        seconds_left: f32 => |this| this.bind().read(|_, sim| sim.match_seconds()).unwrap_or(-1.0);
        /// As [member FlankMatch.round_number].
        round_number: i64 => |this| this.bind().read(|_, sim| sim.contest().map_or(0, |game| game.round.into()));
        /// As [member FlankMatch.attacking_team].
        attacking_team: i64 => |this| this.bind().read(|_, sim| sim.contest().map_or(0, |game| game.attackers.into()));
        /// As [member FlankMatch.state].
        state: StringName => |this| this.bind().read(|_, sim| Some(sim.contest()?.interlude.as_ref()?.name.engine())).unwrap_or_default();
    }
}

fn winner(team: i64) -> Result<Option<i32>, Invalid> {
    (team != -1).then(|| i32::read("team", team)).transpose()
}

impl FlankMatchContext {
    pub fn of(visit: &Rc<Visit>) -> Gd<Self> {
        let mut context = Self::new_gd();
        context.bind_mut().visit = Some(visit.clone());
        context
    }

    fn visit(&self) -> Option<&Rc<Visit>> {
        self.visit
            .as_ref()
            .filter(|visit| !visit.is_over.get())
            .ok_or("a context works only during the hook that got it")
            .or_report(&self.to_gd())
    }

    fn read<R: Default>(&self, read: impl FnOnce(&Bridge, &Kernel) -> R) -> R {
        self.visit()
            .and_then(|visit| visit.bridge.upgrade())
            .map(|bridge| read(&bridge, &bridge.sim.borrow()))
            .unwrap_or_default()
    }

    /// An earlier hook of the tick may have ended the round, which is no mistake.
    fn command(&self, command: Result<impl Into<Command>, Invalid>) {
        if let Some((bridge, command)) = self
            .visit()
            .and_then(|visit| visit.bridge.upgrade())
            .zip(command.or_report(&self.to_gd()))
        {
            let outcome = bridge.sim.borrow_mut().apply(command.into());
            outcome
                .or_else(|error| {
                    if error == flank::refusal::NO_ROUND.into() {
                        Ok(())
                    } else {
                        Err(error)
                    }
                })
                .or_report(&self.to_gd());
        }
    }
}

#[flank_api(secondary)]
impl FlankMatchContext {
    /// As [method FlankMatch.get_players].
    #[func]
    fn get_players(&self) -> Array<Gd<FlankMatchPlayer>> {
        self.read(FlankMatchPlayer::all)
    }

    /// As [method FlankMatch.get_player].
    #[func]
    fn get_player(&self, player_id: i64) -> Option<Gd<FlankMatchPlayer>> {
        self.read(|bridge, sim| FlankMatchPlayer::find(bridge, sim, player_id))
    }

    /// A player's actor, to read, heal, hurt or move it. It is null while they have none.
    #[func]
    fn get_actor(&self, player_id: i64) -> Option<Gd<FlankContext>> {
        let id = self.read(|_, sim| sim.actor_id(sim.contest()?.player(player_id)?.actor()?))?;
        Some(self.visit()?.context(id))
    }

    /// As [method FlankMatch.get_goals].
    #[func]
    fn get_goals(&self) -> Array<Gd<FlankGoal>> {
        self.read(|_, sim| FlankGoal::all(sim))
    }

    /// As [method FlankMatch.get_score].
    #[func]
    fn get_score(&self, team: i64) -> i64 {
        self.read(|_, sim| readings::standing(sim, team).score.into())
    }

    /// Adds to a team's score. The round is judged after the hooks of the tick.
    #[func]
    fn add_score(&self, team: i64, points: i64) {
        self.command(
            i32::read("team", team)
                .and_then(|team| Ok(Directive::AddScore(team, i32::read("points", points)?))),
        );
    }

    /// Adds to a player's own points.
    #[func]
    fn add_points(&self, player_id: i64, points: i64) {
        self.command(
            i32::read("points", points).map(|points| Directive::AddPoints(player_id, points)),
        );
    }

    /// Gives a player the weapons and gadgets of one of the ruleset's loadouts at once, and all of it in their later lives.
    #[func]
    fn equip(&self, player_id: i64, loadout_name: StringName) {
        self.command(Ok(Directive::Equip(player_id, loadout_name.sim())));
    }

    /// One of the ruleset's slots.
    #[func]
    fn get_slot(&self, slot: StringName) -> Variant {
        self.read(|_, sim| readings::slot(sim, &slot).or_report(&self.to_gd()))
            .unwrap_or_default()
    }

    /// Sets it to a value of its type.
    #[func]
    fn set_slot(&self, slot: StringName, value: Variant) {
        self.command(
            value::from_variant(&slot.to_string(), &value)
                .map(|value| Directive::SetSlot(slot.sim(), value)),
        );
    }

    /// Enters a state of the ruleset's own, in which the round's clock stands. `_state_ended` follows.
    #[func]
    fn enter_state(&self, state: StringName, seconds: f32, #[opt(default = false)] freezes: bool) {
        self.command(Ok(Directive::EnterState(state.sim(), seconds, freezes)));
    }

    /// Ends the round, with a winning team or -1.
    #[func]
    fn end_round(&self, team: i64, reason: StringName) {
        self.command(winner(team).map(|team| Directive::EndRound(team, reason.sim())));
    }

    /// Ends the whole match likewise.
    #[func]
    fn end_match(&self, team: i64, reason: StringName) {
        self.command(winner(team).map(|team| Directive::End(team, reason.sim())));
    }

    /// As [method FlankContext.randf].
    #[func]
    fn randf(&self) -> f32 {
        self.visit()
            .map_or(0.0, |visit| visit.random.borrow_mut().unit())
    }

    /// As [method FlankContext.randi_range].
    #[func]
    fn randi_range(&self, from: i64, to: i64) -> i64 {
        self.visit()
            .map_or(from, |visit| visit.random.borrow_mut().between(from, to))
    }

    /// Asks for something to be shown on every machine, as [signal FlankWorld.cue_raised].
    #[func]
    fn cue(&self, cue_name: StringName, #[opt(default = Vector3::ZERO)] position: Vector3) {
        self.command(Ok(Command::Cue(Cue::new(cue_name.sim(), position.sim()))));
    }
}
