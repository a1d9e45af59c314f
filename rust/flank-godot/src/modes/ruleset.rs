//! The ruleset resource.

use crate::enums::Choice;
use flank::modes::Objective;
use flank::modes::Ruleset;
use flank::modes::Skill;
use flank::{Checked, Hook, Invalid, Validate};
use godot::prelude::*;

use super::loadout::{FlankLoadout, FlankReward};
use crate::bridge::Bridge;
use crate::class::Tuned;
use crate::combat_ai::FlankWaveEntry;
use crate::gear::FlankGadget;
use crate::lists::{AnyTable, Resources};
use crate::report::Report;
use crate::resources::{Slots, build_all, has_hooks};

const HOOKS: [(Hook, &str); 6] = [
    (Hook::RoundStart, "_round_started"),
    (Hook::RoundTick, "_tick"),
    (Hook::PlayerSpawn, "_player_spawned"),
    (Hook::PlayerDeath, "_player_killed"),
    (Hook::TimeUp, "_time_up"),
    (Hook::StateEnd, "_state_ended"),
];

flank_class! {
    /// The rules of a [FlankMatch]. The defaults are team deathmatch, and `res://addons/flank/presets/rulesets` has the others.
    ///
    /// A script that extends it can have these hooks, each of which gets a [FlankMatchContext] first:
    /// `_round_started(context)`, `_tick(context)`, `_player_spawned(context, player_id: int)`,
    /// `_player_killed(context, victim_id: int, killer_id: int)` with 0 for no killer, `_time_up(context)` and
    /// `_state_ended(context, state: StringName)`. They run only where the match is decided.
    ///
    /// A match keeps the rules that it was started with. Changes count from the next [method FlankMatch.start].
    class FlankRuleset: Resource {
        rules: Ruleset,
        blurb: GString,
        loadout_slots: Slots<FlankLoadout>,
        reward_slots: Slots<FlankReward>,
        enemy_slots: Slots<FlankWaveEntry>,
        scout: Option<Gd<FlankGadget>>,
        declared: Dictionary<StringName, Variant>,
    }
    tuning {
        /// What menus, servers and queues call it.
        #[export]
        ruleset_name: StringName => rules.name;
        /// A line for menus.
        #[export(multiline)]
        description: GString => blurb;
        /// What a round is won by.
        #[export]
        objective: Choice<Objective> => rules.objective;
        /// Whether only lamps and torches give light. Bots then see nobody in the dark.
        #[export]
        is_night: bool => rules.is_night;
        /// With 0, everyone is a team of their own.
        #[export_group(name = "Teams")]
        #[export(range = (0.0, 20.0, 1.0, or_greater))]
        team_count: i64 => rules.team_count;
        /// The seats in a team, or without teams in all.
        #[export(range = (0.0, 20.0, 1.0, or_greater))]
        team_size: i64 => rules.team_size;
        /// Whether allies can hurt each other.
        #[export]
        friendly_fire: bool => rules.friendly_fire;
        /// Whether bots take the seats that are empty.
        #[export]
        fills_with_bots: bool => rules.fills_with_bots;
        /// How well those play, and waves of bots.
        #[export]
        bot_skill: Choice<Skill> => rules.bot_skill;
        /// From the first player to the first round.
        #[export_group(name = "Rounds")]
        #[export(range = (0.0, 600.0, 0.1, or_greater, suffix = "s"))]
        warm_up_seconds: f32 => rules.warm_up_seconds;
        /// The start of each round, in which nobody is hurt, and attackers are frozen. Without sides everyone is.
        #[export(range = (0.0, 600.0, 0.1, or_greater, suffix = "s"))]
        setup_seconds: f32 => rules.setup_seconds;
        /// The length of a round. With 0 it has no limit.
        #[export(range = (0.0, 600.0, 0.1, or_greater, suffix = "s"))]
        round_seconds: f32 => rules.round_seconds;
        /// After a tie, the time in which the first to lead wins.
        #[export(range = (0.0, 600.0, 0.1, or_greater, suffix = "s"))]
        overtime_seconds: f32 => rules.overtime_seconds;
        /// Between rounds, and between waves.
        #[export(range = (0.0, 600.0, 0.1, or_greater, suffix = "s"))]
        break_seconds: f32 => rules.break_seconds;
        /// The rounds that win the match. It has at most twice as many, less one.
        #[export(range = (0.0, 20.0, 1.0, or_greater))]
        rounds_to_win: i64 => rules.rounds_to_win;
        /// Sides swap after each so many rounds. With 0 they never do.
        #[export(range = (0.0, 20.0, 1.0, or_greater))]
        swap_rounds: i64 => rules.swap_rounds;
        /// The score that wins a round, or the terminals to hack. With 0 there is none.
        #[export_group(name = "Scoring")]
        #[export(range = (0.0, 500.0, 1.0, or_greater))]
        score_limit: i64 => rules.score_limit;
        /// What a kill adds to a team's score.
        #[export(range = (0.0, 20.0, 1.0, or_greater))]
        points_per_kill: i64 => rules.points_per_kill;
        /// What a tag, or a payout of a point or the hill, adds.
        #[export(range = (0.0, 20.0, 1.0, or_greater))]
        points_per_goal: i64 => rules.points_per_goal;
        /// How long the dead wait.
        #[export_group(name = "Lives")]
        #[export(range = (0.0, 600.0, 0.1, or_greater, suffix = "s"))]
        respawn_seconds: f32 => rules.respawn_seconds;
        /// Each player's lives in a round or a wave. With 0 there is no limit.
        #[export(range = (0.0, 20.0, 1.0, or_greater))]
        lives: i64 => rules.lives;
        /// The time to capture a point, plant, free the hostage, secure the area or hack a terminal.
        #[export_group(name = "Objectives")]
        #[export(range = (0.0, 600.0, 0.1, or_greater, suffix = "s"))]
        work_seconds: f32 => rules.work_seconds;
        /// Whether work that is broken off counts toward the next try.
        #[export]
        keeps_progress: bool => rules.keeps_progress;
        /// The time between payouts of points and the hill.
        #[export(range = (0.0, 600.0, 0.1, or_greater, suffix = "s"))]
        payout_seconds: f32 => rules.payout_seconds;
        /// How long a tag lies.
        #[export(range = (0.0, 600.0, 0.1, or_greater, suffix = "s"))]
        tag_seconds: f32 => rules.tag_seconds;
        /// How long the hill stays.
        #[export(range = (0.0, 600.0, 0.1, or_greater, suffix = "s"))]
        hill_seconds: f32 => rules.hill_seconds;
        /// From planting to the blast.
        #[export(range = (0.0, 600.0, 0.1, or_greater, suffix = "s"))]
        fuse_seconds: f32 => rules.fuse_seconds;
        /// The time to defuse.
        #[export(range = (0.0, 600.0, 0.1, or_greater, suffix = "s"))]
        defuse_seconds: f32 => rules.defuse_seconds;
        /// The waves to outlast.
        #[export_group(name = "Waves")]
        #[export(range = (0.0, 20.0, 1.0, or_greater))]
        waves: i64 => rules.waves;
        /// What the waves are made of, against one player. Each further player adds half. With none, they are bots in the defenders' loadouts.
        /// In a level that has a [FlankSpawner], the waves are its own instead.
        #[export]
        enemies: Resources<FlankWaveEntry> => enemy_slots;
        /// The size of the first wave of bots against one player. Each further player adds half.
        #[export(range = (0.0, 20.0, 1.0, or_greater))]
        first_wave: i64 => rules.first_wave;
        /// What each later wave adds to that.
        #[export(range = (0.0, 20.0, 1.0, or_greater))]
        wave_growth: i64 => rules.wave_growth;
        /// The share of supplies and pickups that each wave leaves.
        #[export(range = (0.0, 1.0, 0.01))]
        scarcity: f32 => rules.scarcity;
        /// What players choose from. With none they keep the player scene's weapons.
        #[export_group(name = "Loadouts")]
        #[export]
        loadouts: Resources<FlankLoadout> => loadout_slots;
        /// Whether those are operators: each is in a team once, and players cannot make their own.
        #[export]
        has_operators: bool => rules.has_operators;
        /// The most that a loadout may cost.
        #[export(range = (0.0, 20.0, 1.0, or_greater))]
        budget: i64 => rules.budget;
        /// What a weapon costs.
        #[export(range = (0.0, 20.0, 1.0, or_greater))]
        weapon_cost: i64 => rules.weapon_cost;
        /// What an attachment costs.
        #[export(range = (0.0, 20.0, 1.0, or_greater))]
        attachment_cost: i64 => rules.attachment_cost;
        /// What each attacker throws as setup begins, such as a drone.
        #[export]
        setup_gadget: Option<Gd<FlankGadget>> => scout;
        /// What streaks earn.
        #[export]
        rewards: Resources<FlankReward> => reward_slots;
        /// The state that its hooks keep, each with its value at the start of a round, which fixes its type.
        #[export_group(name = "Hooks")]
        #[export]
        slots: AnyTable => declared;
    }
    enums {
        Objective {
            /// Kills alone, or whatever hooks give points for.
            OBJECTIVE_KILLS = 0 => Kills;
            /// A kill leaves a tag. An enemy of the fallen scores it, and a friend denies it.
            OBJECTIVE_TAGS = 1 => Tags;
            /// Points are captured, and pay for as long as they are owned.
            OBJECTIVE_POINTS = 2 => Points;
            /// One zone moves on a timer, and pays the team that has it alone.
            OBJECTIVE_HILL = 3 => Hill;
            /// Attackers plant a bomb, and defenders defuse it.
            OBJECTIVE_BOMB = 4 => Bomb;
            /// Attackers free a hostage and lead him to an exit.
            OBJECTIVE_HOSTAGE = 5 => Hostage;
            /// Attackers hold an area with no defender in it.
            OBJECTIVE_AREA = 6 => Area;
            /// Attackers hack terminals.
            OBJECTIVE_TERMINALS = 7 => Terminals;
            /// One team outlasts waves.
            OBJECTIVE_WAVES = 8 => Waves;
            /// Attackers do the [FlankObjective]s that the level has for team 0, and lose when one of those fails.
            OBJECTIVE_LEVEL = 9 => Level;
        }
        Skill {
            /// Slow and wide of the mark. It fires from the hip and stands still.
            SKILL_EASY = 0 => Easy;
            /// It uses its sights, side-steps and throws grenades.
            SKILL_NORMAL = 1 => Normal;
            /// Quick and exact.
            SKILL_HARD = 2 => Hard;
        }
    }
}

#[flank_api(secondary)]
impl FlankRuleset {
    /// What a loadout takes of [member budget].
    #[func]
    fn get_cost(&self, loadout: Option<Gd<FlankLoadout>>) -> i64 {
        let built = loadout
            .ok_or_else(|| Invalid::new("loadout", "null", "a FlankLoadout"))
            .and_then(|loadout| loadout.bind().build());
        built
            .or_report(&self.to_gd())
            .map_or(0, |loadout| self.rules.cost(&loadout) as i64)
    }

    /// Whether one team attacks and the other defends.
    #[func]
    fn has_sides(&self) -> bool {
        self.rules.objective.has_sides()
    }
}

impl FlankRuleset {
    pub fn method(hook: Hook) -> Option<&'static str> {
        HOOKS
            .iter()
            .find(|(other, _)| *other == hook)
            .map(|(_, method)| *method)
    }

    pub fn build(&self) -> Result<Checked<Ruleset>, Invalid> {
        let mut rules = self.rules.clone();
        rules.loadouts = build_all(&self.loadout_slots, FlankLoadout::build)?;
        rules.rewards = build_all(&self.reward_slots, FlankReward::build)?;
        rules.enemies = build_all(&self.enemy_slots, FlankWaveEntry::build)?;
        rules.setup_gadget = self
            .scout
            .as_ref()
            .map(|gadget| gadget.bind().build())
            .transpose()?;
        rules.slots = crate::convert::value::slots(&self.declared)?;
        rules.has_hooks = has_hooks(&self.base(), &HOOKS.map(|(_, method)| method));
        Checked::new(rules)
    }

    /// Adds the rigs of its enemies to a level.
    pub fn prepare(this: &Gd<Self>, bridge: &Bridge) {
        let entries = this.bind().enemy_slots.clone();
        entries
            .iter_shared()
            .flatten()
            .for_each(|entry| FlankWaveEntry::prepare(&entry, bridge));
    }

    pub fn name(&self) -> &flank::Name {
        &self.rules.name
    }

    /// The numbers of a match that is under way, with the loadouts and the text of the resource that it is known by.
    pub fn showing(rules: &Ruleset, known: Option<Gd<Self>>) -> Gd<Self> {
        let mut shown = known.map_or_else(Self::new_gd, |known| known.duplicate_resource());
        shown.bind_mut().rules = rules.clone();
        shown
    }
}

/// The teams have to fit the objective only once a match starts, since they are set one after the other.
impl Tuned for FlankRuleset {
    fn check(&self) -> Result<(), Invalid> {
        let mut alone = self.rules.clone();
        (alone.objective, alone.loadouts) = Default::default();
        alone.team_count = 0;
        alone.team_size = if alone.team_size == 1 {
            2
        } else {
            alone.team_size
        };
        alone.validate()
    }

    fn retuned(&mut self) {
        self.base_mut().emit_changed();
    }
}
