//! An RTS's rules that are data.

use crate::enums::Choice;
use flank::Invalid;
use flank::rts::{Action, Condition, Placement, Trigger};
use godot::prelude::*;

use super::{cell, owner, ticks, within};
use crate::lists::Resources;
use crate::resources::{Slots, build_all};

#[derive(Default)]
struct TriggerActionData {
    kind: ActionKind,
    player: i32,
    subject: StringName,
    amount: i32,
    cell: Vector2i,
    radius: u32,
    goal: Vector2i,
    text: GString,
}

flank_class! {
    /// One thing that a [FlankTrigger] does. Each kind names the properties that it reads.
    class FlankTriggerAction: Resource {
        #[init(val = TriggerActionData { amount: 1, radius: 5, ..Default::default() })]
        data: TriggerActionData,
    }
    tuning {
        /// What it does.
        #[export]
        kind: Choice<ActionKind> => data.kind;
        /// Whom it is about. Only a spawn can have -1, for nobody.
        #[export(range = (-1.0, 7.0, 1.0))]
        player: i64 => data.player;
        /// The name of a unit type or a resource.
        #[export]
        subject: StringName => data.subject;
        /// How many, or how much.
        #[export(range = (-1000.0, 1000.0, 1.0, or_greater))]
        amount: i64 => data.amount;
        /// The x and z of a square metre of the map.
        #[export]
        cell: Vector2i => data.cell;
        /// Around [member cell].
        #[export(range = (0.0, 200.0, 1.0, or_greater, suffix = "m"))]
        radius: i64 => data.radius;
        /// The cell that spawned units attack toward. With (0, 0) they stay.
        #[export]
        goal: Vector2i => data.goal;
        /// What is announced.
        #[export]
        text: GString => data.text;
    }
    enums {
        #[declare] ActionKind {
            /// Adds [member amount] of [member subject] for [member player] at [member cell], and sends them to [member goal].
            KIND_SPAWN = 0 => Spawn;
            /// Gives [member player] [member amount] of the resource [member subject], or takes it.
            KIND_GIVE = 1 => Give;
            /// Removes what [member player] has within [member radius] of [member cell].
            KIND_REMOVE = 2 => Remove;
            /// [member player] loses.
            KIND_DEFEAT = 3 => Defeat;
            /// The team of [member player] wins.
            KIND_WIN = 4 => Win;
            /// Emits [signal FlankLockstep.announced] with [member text].
            KIND_ANNOUNCE = 5 => Announce;
        }
    }
}

impl FlankTriggerAction {
    fn build(&self) -> Result<Action, Invalid> {
        let data = &self.data;
        let player = owner("player", data.player)?;
        let subject = data.subject.to_string();

        let lowest = if matches!(data.kind, ActionKind::Spawn | ActionKind::Announce) {
            -1
        } else {
            0
        };
        let someone = within("player", data.player, lowest, 7)? as u8;
        Ok(match data.kind {
            ActionKind::Spawn => Action::Spawn(
                Placement::new(&subject, player, cell(data.cell), data.amount.max(0) as u32),
                (data.goal != Vector2i::ZERO).then(|| cell(data.goal)),
            ),
            ActionKind::Give => Action::Give(someone, subject, data.amount),
            ActionKind::Remove => Action::Remove(someone, cell(data.cell), data.radius),
            ActionKind::Defeat => Action::Defeat(someone),
            ActionKind::Win => Action::Win(someone),
            ActionKind::Announce => Action::Announce(data.text.to_string()),
        })
    }
}

#[derive(Default)]
struct TriggerData {
    start_seconds: f32,
    repeats: u32,
    interval_seconds: f32,
    actions: Slots<FlankTriggerAction>,
    condition: ConditionKind,
    player: u32,
    subject: StringName,
    count: u32,
    cell: Vector2i,
    radius: u32,
}

flank_class! {
    /// A rule of a match that needs no code: after a time, when a condition holds, some actions. It runs alike on every peer.
    class FlankTrigger: Resource {
        #[init(val = TriggerData { count: 1, radius: 5, ..Default::default() })]
        data: TriggerData,
    }
    tuning {
        /// It waits until then.
        #[export(range = (0.0, 3600.0, 0.2, or_greater, suffix = "s"))]
        start_seconds: f32 => data.start_seconds;
        /// How often it fires again.
        #[export(range = (0.0, 100.0, 1.0, or_greater))]
        repeats: i64 => data.repeats;
        /// The least time between two firings.
        #[export(range = (0.0, 600.0, 0.2, or_greater, suffix = "s"))]
        interval_seconds: f32 => data.interval_seconds;
        /// What it does.
        #[export]
        actions: Resources<FlankTriggerAction> => data.actions;
        /// What it waits for. It is looked at five times a second.
        #[export_group(name = "Condition")]
        #[export]
        condition: Choice<ConditionKind> => data.condition;
        /// Whom the condition is about.
        #[export(range = (0.0, 7.0, 1.0))]
        player: i64 => data.player;
        /// The name of a unit type or a technology. Without one, any unit or building counts.
        #[export]
        subject: StringName => data.subject;
        /// How many.
        #[export(range = (0.0, 200.0, 1.0, or_greater))]
        count: i64 => data.count;
        /// The x and z of a square metre of the map.
        #[export]
        cell: Vector2i => data.cell;
        /// Around [member cell].
        #[export(range = (0.0, 200.0, 1.0, or_greater, suffix = "m"))]
        radius: i64 => data.radius;
    }
    enums {
        #[declare] ConditionKind {
            /// Only the time counts.
            CONDITION_ALWAYS = 0 => Always;
            /// [member player] has at least [member count] of [member subject] within [member radius] of [member cell].
            CONDITION_IN_AREA = 1 => InArea;
            /// [member player] has at most [member count] of [member subject].
            CONDITION_OWNS_AT_MOST = 2 => OwnsAtMost;
            /// [member player] has the technology [member subject].
            CONDITION_RESEARCHED = 3 => Researched;
        }
    }
}

impl FlankTrigger {
    pub fn build(&self) -> Result<Trigger, Invalid> {
        let data = &self.data;
        let mut trigger = Trigger::default();
        let player = within("player", data.player, 0, 7)? as u8;
        let subject = (!data.subject.is_empty()).then(|| data.subject.to_string());
        (trigger.first_tick, trigger.interval_ticks) = (
            ticks("start_seconds", data.start_seconds)?,
            ticks("interval_seconds", data.interval_seconds)?,
        );
        (trigger.repeats, trigger.actions) = (
            data.repeats,
            build_all(&data.actions, FlankTriggerAction::build)?,
        );
        trigger.condition = match data.condition {
            ConditionKind::Always => Condition::Always,
            ConditionKind::InArea => {
                Condition::InArea(player, subject, data.count, cell(data.cell), data.radius)
            }
            ConditionKind::OwnsAtMost => Condition::OwnsAtMost(player, subject, data.count),
            ConditionKind::Researched => Condition::Researched(player, subject.unwrap_or_default()),
        };
        Ok(trigger)
    }
}

battle_resource!(FlankTriggerAction, FlankTrigger);
