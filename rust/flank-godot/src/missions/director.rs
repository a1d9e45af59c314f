//! The node that paces a fight.

use flank::Fixture;
use flank::missions::{Directive, Director, DirectorState, Pace};
use flank::prelude::*;
use godot::prelude::*;

use super::MissionNode;
use super::events::FlankDirectorEvent;
use crate::bridge::{Bridge, FixtureKeys, Prepare};
use crate::combat_ai::FlankWaveEntry;
use crate::enums::number_of;
use crate::gear::FlankPickup;
use crate::lists::Resources;
use crate::nodes::FlankActor;
use crate::nodes::fixture::{FixtureLink, children};
use crate::resources::Slots;

flank_class! {
    /// Sends enemies by the players' stress: it builds up, holds the peak, lets that fade, and gives a rest.
    ///
    /// They appear where no player could see them, mostly on the way to the objective. It keeps its [FlankPickup] children back, and in a rest puts out those that are needed.
    /// It never changes anyone's damage or aim, and stops if there are players on both sides.
    class FlankDirector: Node3D { rules: Director, entry_slots: Slots<FlankWaveEntry>, pub(super) fixture_link: FixtureLink, }
    tuning {
        /// Whom it sends. Each build-up counts as the next wave, and the counts set how the kinds are mixed. After a change in place, assign the list again.
        #[export]
        enemies: Resources<FlankWaveEntry> => entry_slots;
        /// The players' team.
        #[export(range = (0.0, 16.0, 1.0, or_greater))]
        team: i64 => rules.team;
        /// The most of its enemies who stand at once, against one player. Each further player adds half.
        #[export(range = (1.0, 20.0, 1.0, or_greater))]
        max_alive: i64 => rules.max_alive;
        /// The time from one enemy to the next.
        #[export(range = (0.0, 60.0, 0.01, or_greater, suffix = "s"))]
        interval_seconds: f32 => rules.interval_seconds;
        /// The shortest walk from a player to where an enemy appears.
        #[export(range = (0.0, 100.0, 0.01, or_greater, suffix = "m"))]
        least_distance: f32 => rules.least_distance;
        /// The longest walk from the nearest player to there.
        #[export(range = (1.0, 500.0, 0.01, or_greater))]
        most_distance: f32 => rules.most_distance;
        /// The stress of any one player at which the peak is reached.
        #[export(range = (0.0, 1.0, 0.01))]
        peak_stress: f32 => rules.peak_stress;
        /// The shortest peak.
        #[export(range = (0.0, 60.0, 0.01, or_greater, suffix = "s"))]
        least_peak_seconds: f32 => rules.least_peak_seconds;
        /// The longest peak.
        #[export(range = (0.0, 60.0, 0.01, or_greater, suffix = "s"))]
        most_peak_seconds: f32 => rules.most_peak_seconds;
        /// The shortest rest.
        #[export(range = (0.0, 60.0, 0.01, or_greater, suffix = "s"))]
        least_rest_seconds: f32 => rules.least_rest_seconds;
        /// The longest rest.
        #[export(range = (0.0, 60.0, 0.01, or_greater, suffix = "s"))]
        most_rest_seconds: f32 => rules.most_rest_seconds;
        /// Whether it begins by itself.
        #[export]
        starts_by_itself: bool => rules.starts_by_itself;
    }
    readings {
        /// Where it is in its rhythm, such as [constant PACE_REST].
        pace: i64 => |this| number_of(Self::progress(this, DirectorState::pace));
        /// The highest stress of any player, from 0 to 1. Let it drive your music.
        intensity: f32 => |this| Self::progress(this, DirectorState::intensity);
    }
    enums {
        Pace {
            /// It is not running.
            PACE_STOPPED = 0 => Stopped;
            /// It sends enemies until a player's stress peaks.
            PACE_BUILD_UP = 1 => BuildUp;
            /// It goes on sending them for a few seconds.
            PACE_PEAK = 2 => Peak;
            /// It sends none, and waits for the fight to end.
            PACE_FADE = 3 => Fade;
            /// It sends none, and puts out supplies.
            PACE_REST = 4 => Rest;
        }
    }
    signals {
        /// It has taken up another pace.
        pace_changed(event: Gd<FlankDirectorEvent>);
        /// It has sent `actor`. On a client that is null until the actor has arrived.
        enemy_spawned(event: Gd<FlankDirectorEvent>);
        /// It has put out `pickup`.
        supplied(event: Gd<FlankDirectorEvent>);
    }
}

#[flank_api(secondary)]
impl FlankDirector {
    /// Begins to build up, unless it is running.
    #[func(gd_self)]
    fn start(this: Gd<Self>) {
        Self::direct(&this, |key| Directive::SwitchDirector(key, true));
    }

    /// Sends nobody more.
    #[func(gd_self)]
    fn stop(this: Gd<Self>) {
        Self::direct(&this, |key| Directive::SwitchDirector(key, false));
    }

    /// The stress of one player, from 0 to 1.
    #[func(gd_self)]
    fn get_stress(this: Gd<Self>, player: Option<Gd<FlankActor>>) -> f32 {
        let key = player.and_then(|player| player.bind().link().key());
        key.map_or(0.0, |key| Self::progress(&this, |state| state.stress(&key)))
    }
}

impl FlankDirector {
    fn progress<R: Default>(this: &Gd<Self>, read: impl FnOnce(&DirectorState) -> R) -> R {
        Self::ask(this, |sim, key| sim.director(key).map(read)).unwrap_or_default()
    }

    fn prepare(node: Gd<Node3D>, bridge: &Bridge) {
        let entries = node.cast::<Self>().bind().entry_slots.clone();
        FlankWaveEntry::prepare_all(&entries, bridge);
    }

    fn build(&self, keys: FixtureKeys) -> Fixture {
        let mut director = self.rules.clone();
        director.entries = FlankWaveEntry::build_usable(&self.entry_slots);
        director.supplies = children::<FlankPickup>(&self.node())
            .filter_map(|pickup| keys(&pickup.upcast()))
            .collect();
        Fixture::new(director)
    }

    fn problems(&self) -> [Option<String>; 2] {
        let has_no_range = self.rules.least_distance >= self.rules.most_distance;
        [
            FlankWaveEntry::problem_of(&self.entry_slots),
            has_no_range.then(|| "Make most_distance more than least_distance.".into()),
        ]
    }
}

fixture!(FlankDirector {
    const PREPARE: Option<Prepare> = Some(Self::prepare);
});
