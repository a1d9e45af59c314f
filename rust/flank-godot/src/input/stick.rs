//! Shapes what a gamepad's sticks give, and helps them aim.

use flank::{ActorId, Intent, Kernel, Vec2, Vec3};

/// How far off the view a target still slows and pulls it, in metres at the target and at most in degrees.
const ASSIST_METRES: f32 = 1.0;
const ASSIST_DEGREES: f32 = 8.0;
const ASSIST_RANGE: f32 = 80.0;
/// At full strength and on target: the share of the speed that is lost, and of the gap that closes each second.
const FRICTION: f32 = 0.6;
const PULL: f32 = 4.0;

/// Takes out a round dead zone, and bends the rest by an exponent.
pub fn shape(stick: Vec2, dead_zone: f32, exponent: f32) -> Vec2 {
    stick.normalize_or_zero()
        * ((stick.length() - dead_zone) / (1.0 - dead_zone))
            .clamp(0.0, 1.0)
            .powf(exponent)
}

/// A turn of the look, slowed near a visible enemy and drawn toward it.
pub fn assist(sim: &Kernel, id: ActorId, turn: Vec2, strength: f32, seconds: f32) -> Vec2 {
    let Some(player) = sim.actor(id) else {
        return turn;
    };
    let eye = player.figure().eye();
    let view = player.view_before(0.0);
    let team = player.definition().team;
    let enemies = sim.actors().filter(|(other, _, actor)| {
        *other != id && actor.is_alive() && sim.settings().is_hostile(team, actor.definition().team)
    });
    let near = enemies.filter_map(|(.., enemy)| {
        let figure = enemy.figure();
        let chest = figure.feet + figure.lean + Vec3::Y * figure.height * 0.7;
        let mut toward = Intent::default();
        toward.look_along(chest - eye).ok()?;
        let gap = toward.look() - view;
        let gap = gap.with_x((gap.x + 180.0).rem_euclid(360.0) - 180.0);
        let closeness = 1.0
            - gap.length()
                / (ASSIST_METRES / eye.distance(chest))
                    .atan()
                    .to_degrees()
                    .min(ASSIST_DEGREES);
        (closeness > 0.0 && eye.distance(chest) < ASSIST_RANGE && sim.is_line_clear(eye, chest))
            .then_some((closeness, gap))
    });
    let Some((closeness, gap)) = near.max_by(|a, b| a.0.total_cmp(&b.0)) else {
        return turn;
    };
    // Only yaw is pulled, so that the player still chooses between the head and the chest.
    turn * (1.0 - FRICTION * strength * closeness)
        + Vec2::X * gap.x * (PULL * strength * closeness * seconds).min(1.0)
}

#[cfg(test)]
mod tests {
    use flank::kit::Scenario;

    use super::*;

    #[test]
    fn a_stick_is_still_in_its_dead_zone_and_full_at_its_rim() {
        assert_eq!(shape(Vec2::new(0.1, 0.1), 0.2, 2.0), Vec2::ZERO);
        assert!(shape(Vec2::X * 0.6, 0.2, 2.0).abs_diff_eq(Vec2::X * 0.25, 1e-6));
        assert!((shape(Vec2::ONE, 0.2, 2.0).length() - 1.0).abs() < 1e-6);
    }

    #[test]
    fn assist_slows_and_pulls_only_near_an_enemy_in_sight() {
        let mut scene = Scenario::new();
        let player = scene.shooter([0.0; 3]);
        scene.target([0.3, 0.4, -10.0]);
        let helped = assist(&scene.sim, player, Vec2::Y, 1.0, 0.02);
        assert!(helped.y < 0.7 && helped.x < 0.0, "{helped}");
        assert_eq!(assist(&scene.sim, player, Vec2::Y, 0.0, 0.02), Vec2::Y);
        scene.wall([-2.0, 0.0, -5.0], [2.0, 3.0, -5.2], "concrete");
        assert_eq!(assist(&scene.sim, player, Vec2::Y, 1.0, 0.02), Vec2::Y);
    }
}
