//! A player who strafes, jumps and fires bursts at what their own screen shows.

use flank::kit::Player;
use flank::*;

/// Works the controls for one frame, by a number that stands for a whim. It drifts toward `middle`.
pub fn play(player: &mut Player, middle: Vec3, random_bits: u64) {
    let me = player.actor();
    let sim = &player.scene.sim;
    let eye = me.figure_before(player.view_delay).eye();
    let feet = me.position() - middle;
    let enemies = sim
        .actors()
        .filter(|(.., other)| other.is_alive() && other.definition().team != me.definition().team);
    let chests = enemies
        .map(|(.., other)| other.figure())
        .map(|figure| figure.feet + Vec3::Y * figure.height * 0.65);
    let target = chests
        .filter(|chest| chest.distance(eye) < 150.0 && sim.is_line_clear(eye, *chest))
        .min_by(|a, b| a.distance(eye).total_cmp(&b.distance(eye)));
    let share = |shift: u32| (random_bits >> shift & 0xff) as f32 / 128.0 - 1.0;
    let is_alive = me.is_alive();
    let is_empty = me.weapon().unwrap().ammo() == 0;
    let intent = player.intent();
    intent.moves_in_world_space = true;
    if let Some(target) = target {
        intent
            .look_along(target + Vec3::new(share(8), share(16), share(24)) * 0.35 - eye)
            .unwrap();
    }
    match random_bits % 256 {
        _ if !is_alive => intent.release_trigger(),
        0..8 => intent
            .set_movement([share(32) - feet.x / 40.0, share(40) - feet.z / 40.0])
            .unwrap(),
        8 => intent.jump(),
        9 => intent.request_stance(if share(32) < 0.0 {
            Stance::Crouched
        } else {
            Stance::Standing
        }),
        10 | 11 => {
            intent.gait = if share(32) < 0.0 {
                Gait::Run
            } else {
                Gait::Sprint
            }
        }
        12 => intent.begin_aim(2.0).unwrap(),
        13 | 14 => intent.end_aim(),
        15..21 if target.is_some() => intent.pull_trigger_as_seen(),
        21..33 => intent.release_trigger(),
        33..50 if is_empty => intent.reload(),
        _ => {}
    }
}
