//! Internal to Flank: objectives, triggers, the director and campaigns. Games use the `flank` crate.
//!
//! Objectives and triggers are fixtures, and their progress is the state of the [`Mission`] plug-in.

mod actions;
mod barks;
mod campaign;
mod carry_over;
mod check;
mod clearing;
mod difficulty;
mod directive;
mod director;
mod endurance;
mod escort;
mod event;
mod goals;
mod ground;
mod intensity;
mod layout;
mod mission;
mod objective;
mod players;
mod plugin;
mod queries;
mod report;
mod rounds;
mod tree;
mod trigger;

pub use actions::{Action, ActionKind, Cutscene};
pub use barks::{Bark, BarkChooser, ChosenBark};
pub use campaign::{
    Branch, Briefing, Campaign, CampaignError, Chapter, Mode, Played, Progress, week_of,
};
pub use carry_over::{CarryOver, Member, Members, member_name};
pub use check::Fault;
pub use clearing::{Clearing, awaits_cuffs, awaits_rescue, is_threat};
pub use difficulty::Difficulty;
pub use directive::Directive;
pub use director::{Director, DirectorEvent, DirectorState, Directors, Pace};
pub use escort::{ESCORT_RANGE, follow_escort};
pub use event::MissionEvent;
pub use ground::{Claim, DONE, Occupancy, is_in_cylinder};
pub use mission::{Mission, Operation};
pub use objective::{Objective, ObjectiveKind, ObjectiveState, Status};
pub use queries::MissionQueries;
pub use report::Report;
pub use rounds::{begin_round, level_outcome, reset_for_round};
pub use trigger::{Condition, Trigger};
