//! An intent as whole numbers, which is how it travels.

use flank_combat::Lean;
use flank_core::Invalid;
use flank_world::{Gait, Stance};
use glam::{IVec2, IVec3};

use super::{Delays, FIELD_WORDS, Intent, LOOK_STEPS, MOVEMENT_STEPS, Presses};
use crate::Act;

/// The words of one intent. Those that change most come first.
pub(crate) const INTENT_WORDS: usize = 22 + FIELD_WORDS;

/// The choice that some bits of a word stand for, or else the first.
pub(crate) fn pick<T: Copy, const N: usize>(word: i32, shift: u32, choices: [T; N]) -> T {
    let place = (word >> shift) as usize & (N.next_power_of_two() - 1);
    choices.get(place).copied().unwrap_or(choices[0])
}

fn sighting_words((look, delays): (glam::Vec2, Delays)) -> [i32; 6] {
    let [yaw, pitch] = (look * LOOK_STEPS).round().as_ivec2().to_array();
    [
        yaw,
        pitch,
        (delays.own * 256.0) as i32,
        (delays.others * 256.0) as i32,
        delays.span[0].into(),
        delays.span[1].into(),
    ]
}

fn sighting_of(words: &[i32]) -> (glam::Vec2, Delays) {
    let delays = Delays {
        own: words[2] as f32 / 256.0,
        others: words[3] as f32 / 256.0,
        span: [words[4] as u16, words[5] as u16],
    };
    (IVec2::from_slice(words).as_vec2() / LOOK_STEPS, delays)
}

/// Every act, with an index for those that have one.
fn acts(index: u8) -> [Act; 24] {
    [
        Act::Takedown(index),
        Act::Gadget(index),
        Act::Drag,
        Act::Drop,
        Act::Hide,
        Act::TakeDisguise,
        Act::Mark,
        Act::Execute,
        Act::Holster,
        Act::Draw,
        Act::UseDoor,
        Act::Cook(index),
        Act::Watch,
        Act::Kick,
        Act::PickUp,
        Act::DropWeapon,
        Act::Revive,
        Act::Suppress,
        Act::Cuff,
        Act::Secure,
        Act::Cancel,
        Act::Strike,
        Act::Use,
        Act::DropItem(index),
    ]
}

fn act_code(act: Act) -> i32 {
    let index = if let Act::Takedown(index)
    | Act::Gadget(index)
    | Act::Cook(index)
    | Act::DropItem(index) = act
    {
        index
    } else {
        0
    };
    acts(index)
        .iter()
        .position(|other| *other == act)
        .map_or(0, |place| place as i32 + 1)
        | i32::from(index) << 5
}

fn act_of(code: i32) -> Option<Act> {
    acts((code >> 5) as u8)
        .get(((code & 31) as usize).checked_sub(1)?)
        .copied()
}

impl Intent {
    pub(crate) fn to_words(self) -> [i32; INTENT_WORDS] {
        let mut words = [0; INTENT_WORDS];
        let presses = self.presses;
        words[..6].copy_from_slice(&sighting_words((self.look, self.delays)));
        (self.movement * MOVEMENT_STEPS)
            .as_ivec2()
            .write_to_slice(&mut words[6..]);
        words[8] = i32::from(self.trigger)
            | (self.gait as i32) << 1
            | (self.lean as i32) << 3
            | i32::from(self.secondary) << 5
            | i32::from(self.moves_in_world_space) << 6
            | i32::from(self.interacts) << 7;
        words[9] = i32::from(presses.trigger)
            | i32::from(presses.sighting.is_some()) << 1
            | i32::from(presses.jump) << 2
            | i32::from(presses.reload) << 3
            | presses.stance.map_or(0, |stance| stance as i32 + 1) << 4
            | presses.cover.map_or(0, |enters| i32::from(enters) + 1) << 6
            | presses.equip.map_or(0, |slot| i32::from(slot) + 1) << 8
            | presses.act.map_or(0, act_code) << 17;
        words[10] = self
            .zoom
            .map_or(0, |zoom| zoom.to_bits().reverse_bits() as i32);
        (self.view_offset * MOVEMENT_STEPS)
            .as_ivec3()
            .write_to_slice(&mut words[11..]);
        (words[14], words[15]) = (presses.abilities as i32, (presses.abilities >> 32) as i32);
        let sighted = sighting_words(self.sighting());
        for place in 0..6 {
            words[16 + place] = sighted[place].wrapping_sub(words[place]);
        }
        words[22..].copy_from_slice(&self.fields);
        words
    }

    /// Refuses numbers that the setters would not have let in.
    pub(crate) fn from_words(words: &[i32; INTENT_WORDS]) -> Result<Self, Invalid> {
        let ((look, delays), held, pressed) = (sighting_of(words), words[8], words[9]);
        let sighted: [i32; 6] =
            std::array::from_fn(|place| words[place].wrapping_add(words[16 + place]));
        let flag = |word, shift| pick(word, shift, [false, true]);
        let intent = Self {
            gait: pick(held, 1, [Gait::Walk, Gait::Run, Gait::Sprint]),
            lean: pick(held, 3, [Lean::None, Lean::Left, Lean::Right]),
            secondary: flag(held, 5),
            moves_in_world_space: flag(held, 6),
            interacts: flag(held, 7),
            movement: IVec2::from_slice(&words[6..]).as_vec2() / MOVEMENT_STEPS,
            view_offset: IVec3::from_slice(&words[11..]).as_vec3() / MOVEMENT_STEPS,
            look,
            zoom: (words[10] != 0).then(|| f32::from_bits((words[10] as u32).reverse_bits())),
            trigger: flag(held, 0),
            delays,
            presses: Presses {
                trigger: flag(pressed, 0),
                sighting: flag(pressed, 1).then(|| sighting_of(&sighted)),
                jump: flag(pressed, 2),
                reload: flag(pressed, 3),
                stance: pick(
                    pressed,
                    4,
                    [
                        None,
                        Some(Stance::Standing),
                        Some(Stance::Crouched),
                        Some(Stance::Prone),
                    ],
                ),
                cover: pick(pressed, 6, [None, Some(false), Some(true)]),
                equip: u8::try_from((pressed >> 8 & 511) - 1).ok(),
                act: act_of(pressed >> 17),
                abilities: u64::from(words[14] as u32) | u64::from(words[15] as u32) << 32,
            },
            fields: std::array::from_fn(|place| words[22 + place]),
        };
        intent.check_stored().map(|()| intent)
    }

    /// Sets the look from the first two words of another intent.
    pub(crate) fn set_look_words(&mut self, words: [i32; 2]) {
        self.look = super::quantize_look(IVec2::from(words).as_vec2() / LOOK_STEPS);
    }

    pub(crate) fn has_presses(&self) -> bool {
        self.presses != Presses::default()
    }

    /// Adds the presses of an intent that came `ticks` too late for its own tick.
    pub(crate) fn catch_up(&mut self, late: &Self, ticks: u16) {
        let (now, then, (look, mut delays)) = (&mut self.presses, late.presses, late.sighting());
        delays.others += f32::from(ticks);
        delays.span = delays.span.map(|age| age.saturating_add(ticks));
        *now = Presses {
            trigger: now.trigger || then.trigger,
            sighting: now.sighting.or(then.trigger.then_some((look, delays))),
            jump: now.jump || then.jump,
            reload: now.reload || then.reload,
            stance: now.stance.or(then.stance),
            cover: now.cover.or(then.cover),
            equip: now.equip.or(then.equip),
            act: now.act.or(then.act),
            abilities: now.abilities | then.abilities,
        };
    }

    /// Stops moving and firing, for a player who is not heard from.
    #[doc(hidden)]
    pub fn let_go(&mut self) {
        (self.movement, self.trigger, self.interacts, self.presses) = Default::default();
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    proptest! {
        #[test]
        fn every_intent_survives_as_words(look in (-400.0..400.0_f32, -100.0..100.0_f32), share in 0.0..1.0_f32, bits: u64) {
            let mut intent = Intent::default();
            let word = bits as i32;
            intent.set_look(look).unwrap();
            intent.set_others_delay(share * 20.0).unwrap();
            intent.pull_trigger_as_seen();
            intent.set_look([look.1, look.0]).unwrap();
            intent.set_view_delay(share).unwrap();
            intent.set_movement([share, -0.7]).unwrap();
            intent.set_view_offset([share, -2.0, 3.0]).unwrap();
            intent.begin_aim(share * 8.0).unwrap();
            intent.gait = pick(word, 0, [Gait::Sprint, Gait::Walk, Gait::Run]);
            intent.lean = pick(word, 2, [Lean::Right, Lean::Left, Lean::None]);
            intent.request_stance(pick(word, 4, [Stance::Prone, Stance::Standing, Stance::Crouched]));
            intent.equip(bits as usize % 300);
            (intent.presses.abilities, intent.fields[11], intent.presses.cover) = (bits, word, pick(word, 6, [None, Some(true), Some(false)]));
            prop_assert_eq!(Intent::from_words(&intent.to_words()), Ok(intent));
        }
    }
}
