//! The node of one thing that a trigger does.

use flank::missions::{Action, ActionKind};
use godot::classes::AnimationPlayer;
use godot::prelude::*;

use super::targets::Targets;
use super::trigger::FlankLevelTrigger;
use crate::bridge::{FixtureKeys, tree};
use crate::convert::split;
use crate::enums::Choice;
use crate::events::Handle;
use crate::nodes::fixture::FixtureLink;

flank_class! {
    /// One thing that its parent, a [FlankLevelTrigger], does.
    class FlankLevelAction: Node3D {
        rules: Action,
        words: GString,
        path: NodePath,
        keys: Targets,
        player: Handle,
        clip_name: StringName,
    }
    tuning {
        /// What it does.
        #[export]
        kind: Choice<ActionKind> => rules.kind;
        /// What it is done to, or who speaks.
        #[export]
        target: NodePath => path;
        /// What is announced or said.
        #[export(multiline)]
        text: GString => words;
        /// The flag that it changes.
        #[export]
        flag: StringName => rules.flag;
        /// The length of a cutscene or a line. With 0, a cutscene lasts as long as its animation, and a line as long as reading it takes.
        #[export(range = (0.0, 60.0, 0.01, or_greater, suffix = "s"))]
        seconds: f32 => rules.seconds;
        /// The size of the area around the node that it crushes.
        #[export(range = (0.0, 100.0, 0.01, or_greater, suffix = "m"))]
        radius: f32 => rules.radius;
        /// What it sets [member flag] to, or adds.
        #[export]
        value: i64 => rules.value;
        /// Shows the action on every machine, as the fall of a load or a cutscene. After a skip, a load or a late join it is put where it should be.
        #[export]
        animation_player: Option<Gd<AnimationPlayer>> => player;
        /// What that plays.
        #[export]
        animation: StringName => clip_name;
    }
    enums {
        ActionKind {
            /// Tells the players its text.
            KIND_ANNOUNCE = 0 => Announce;
            /// Has its target, if it has one, say its text.
            KIND_SAY = 1 => Say;
            /// Starts its target: a spawner, a director or an objective. It enables a usable thing.
            KIND_START = 2 => Start;
            /// Stops a spawner or a director, or disables a usable thing.
            KIND_STOP = 3 => Stop;
            /// Unlocks a mover, and sends it to its far end.
            KIND_OPEN = 4 => Open;
            /// Sends a mover back.
            KIND_CLOSE = 5 => Close;
            /// Sets its flag to its value.
            KIND_SET_FLAG = 6 => SetFlag;
            /// Adds its value to its flag.
            KIND_ADD_TO_FLAG = 7 => AddToFlag;
            /// Has the objective that is its target be done.
            KIND_COMPLETE = 8 => Complete;
            /// Has that objective fail.
            KIND_FAIL = 9 => Fail;
            /// Marks a moment to return to.
            KIND_CHECKPOINT = 10 => Checkpoint;
            /// Holds everyone still for its seconds, while the game shows something. The actions after it wait for its end.
            KIND_CUTSCENE = 11 => Cutscene;
            /// Kills whoever is in its area, with nobody to blame.
            KIND_CRUSH = 12 => Crush;
            /// Ends the mission as a success.
            KIND_WIN = 13 => Win;
            /// Ends it as a failure.
            KIND_LOSE = 14 => Lose;
            /// Only plays its [member animation].
            KIND_SHOW = 15 => Show;
        }
    }
}

impl FlankLevelAction {
    /// Its animation's player, name and length.
    pub(super) fn clip(&self) -> Option<(Gd<AnimationPlayer>, StringName, f32)> {
        let player = self
            .player
            .get::<AnimationPlayer>()
            .filter(|player| player.has_animation(&self.clip_name))?;
        let length = player.get_animation(&self.clip_name)?.get_length();
        Some((player, self.clip_name.clone(), length))
    }

    /// What keeps its animation from being played.
    pub(super) fn fault(&self) -> Option<String> {
        let wants_one =
            !self.clip_name.is_empty() || (self.is_cutscene() && self.rules.seconds == 0.0);
        (wants_one && self.clip().is_none()).then(|| {
            let name = tree::path(&self.to_gd().upcast(), self.base().get_owner().as_ref());
            format!(
                "{name:?} needs an animation_player that has the animation {:?}",
                self.clip_name.to_string()
            )
        })
    }

    pub(super) fn is_cutscene(&self) -> bool {
        self.rules.kind == ActionKind::Cutscene
    }

    pub(super) fn build(&self, trigger: (&Gd<Node3D>, &FixtureLink), keys: FixtureKeys) -> Action {
        let (node, mut action) = (self.to_gd().upcast(), self.rules.clone());
        (action.position, action.text) = (
            split(tree::placement(&node)).0.position,
            self.words.to_string(),
        );
        action.target = self.keys.key(trigger, &node, &self.path, keys);
        if let Some((.., length)) = self
            .clip()
            .filter(|_| self.is_cutscene() && action.seconds == 0.0)
        {
            action.seconds = length;
        }
        action
    }
}

entry!(FlankLevelAction of FlankLevelTrigger);
