//! A player who works every control at random.

use flank::{Act, Gait, Intent, Lean, Stance, Vec3};

use super::rng::Rng;

/// One tick of it. `prey` is the way to somebody, at whom it aims now and then.
pub fn fidget(intent: &mut Intent, rng: &mut Rng, prey: impl FnOnce(&mut Rng) -> Option<Vec3>) {
    let share = rng.between(-1.0, 1.0);
    match rng.below(160) {
        0..3 => _ = intent.set_movement([share, -1.0]),
        3 => _ = intent.set_movement([0.0, 0.0]),
        4..8 => _ = intent.set_look([intent.look().x + share * 60.0, rng.between(-40.0, 20.0)]),
        8..14 => _ = prey(rng).map(|way| intent.look_along(way)),
        14 => intent.jump(),
        15 => intent.request_stance(rng.pick(&[
            Stance::Standing,
            Stance::Standing,
            Stance::Crouched,
            Stance::Prone,
        ])),
        16 => intent.gait = rng.pick(&[Gait::Walk, Gait::Run, Gait::Sprint]),
        17 | 18 => intent.pull_trigger_as_seen(),
        19..24 => intent.release_trigger(),
        24 if share > 0.6 => intent.reload(),
        24 if share < -0.6 => intent.equip(rng.below(3)),
        25 if share > 0.0 => _ = intent.begin_aim(2.0),
        25 => intent.end_aim(),
        26 if share > 0.0 => intent.enter_cover(),
        26 => intent.leave_cover(),
        27 => intent.lean = rng.pick(&[Lean::None, Lean::None, Lean::Left, Lean::Right]),
        28 => intent.interacts = share > 0.0,
        29..32 => intent.act(act(rng)),
        _ => {}
    }
}

fn act(rng: &mut Rng) -> Act {
    use Act::*;

    let index = rng.below(4) as u8;
    rng.pick(&[
        Takedown(index),
        Gadget(index),
        Gadget(index),
        Gadget(index),
        Cook(index),
        Drag,
        Drop,
        Hide,
        TakeDisguise,
        Mark,
        Execute,
        Holster,
        Draw,
        Draw,
        UseDoor,
        Watch,
        Kick,
        PickUp,
        DropWeapon,
        Revive,
        Suppress,
        Cuff,
        Secure,
        Cancel,
        Strike,
        Use,
        DropItem(index),
    ])
}
