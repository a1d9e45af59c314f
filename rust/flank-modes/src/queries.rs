//! What a game can ask about a match. None of it changes state.

use easy_ext::ext;
use flank_core::{Checked, Invalid};
use flank_sim::{Actor, Kernel, PlayerId};
use flank_world::turn;
use glam::Vec3;

use crate::referee::queries::{DEATH_DISTANCE, DEATH_TURNS};
use crate::referee::{self, Referee};
use crate::{Goal, MatchState, Matches, Playlist, Ruleset};

/// How the match stands.
#[ext(MatchQueries)]
pub impl Kernel {
    /// A level file that carries the matches which `flank serve` hosts on it.
    fn save_level_with(&self, playlist: &Playlist) -> Vec<u8> {
        self.write_level()
            .section("playlist", &Some(playlist))
            .seal(flank_sim::formats::LEVEL)
    }

    /// Checks that the level has what a ruleset needs.
    #[doc(hidden)]
    fn check_ruleset(&self, ruleset: &Ruleset) -> Result<(), Invalid> {
        crate::referee::directives::check_ruleset(self, ruleset)
    }

    /// How the match stands, from [`Directive::Start`](crate::modes::Directive::Start) until it is stopped.
    fn contest(&self) -> Option<&MatchState> {
        self.state::<Matches>()
            .referee
            .as_ref()
            .map(|referee| &referee.game)
    }

    /// Its rules.
    fn ruleset(&self) -> Option<&Checked<Ruleset>> {
        self.state::<Matches>()
            .referee
            .as_ref()
            .map(|referee| &referee.rules)
    }

    /// The seconds on the match's clock, if it has one.
    fn match_seconds(&self) -> Option<f32> {
        Some(self.clock().until(self.contest()?.deadline()?))
    }

    /// The goal that a player would work on by holding [`Intent::interacts`](crate::Intent::interacts).
    fn goal_in_reach(&self, player: PlayerId) -> Option<&Goal> {
        let referee = self.state::<Matches>().referee.as_ref()?;
        let player = referee
            .game
            .player(player)
            .filter(|player| player.team.is_some())?;
        let (_, actor) = referee::body_of(self, player)?;
        referee.game.goals.iter().find(|goal| {
            referee.crew_of(goal) == player.team && Referee::can_reach(self, goal, actor)
        })
    }

    /// Where to look at a body from: the first spot around it that has a clear view, or else above it.
    fn death_view(&self, actor: &Actor) -> Vec3 {
        let body = actor.position() + Vec3::Y * 0.6;
        let reach = |to: Vec3| self.cast_ray(body, body + to * 1.1, self.settings.sight_mask);
        let mut around = DEATH_TURNS.into_iter().map(|degrees| {
            turn(
                Vec3::new(0.0, 0.45, 1.0) * DEATH_DISTANCE,
                actor.figure().yaw + degrees,
            )
        });
        let above = Vec3::new(0.0, DEATH_DISTANCE, 0.3);
        around.find(|to| reach(*to).is_none()).map_or_else(
            || reach(above).map_or(body + above, |roof| body.lerp(roof.position, 0.85)),
            |to| body + to,
        )
    }
}
