//! What others see of an actor, as the whole numbers of a snapshot.

use flank_combat::{Aim, AimPhase, Lean, WeaponPhase};
use flank_net::{Layout, WORDS};
use flank_world::{EXTENT, Figure, Gait, Stance};
use glam::{IVec3, Vec3};

use super::Actor;
use crate::intent::pick;

pub(crate) type Words = [i32; WORDS];

/// Steps in a metre, a metre a second, a degree and a share.
const METRE: f32 = 256.0;
const SPEED: f32 = 16.0;
const DEGREE: f32 = 4096.0 / 360.0;
const SHARE: f32 = 64.0;

const VELOCITY: [usize; 3] = [0, 14, 1];
const FEET: [usize; 3] = [2, 4, 3];
const YAW: usize = 5;
const PITCH: usize = 6;
const FLAGS: usize = 7;
const PROGRESS: usize = 8;
const AIM: usize = 9;
const PACE: usize = 10;
const EYE_HEIGHT: usize = 11;
const HEIGHT: usize = 12;
const POSTURE: usize = 13;
const LEAN: [usize; 3] = [15, 16, 17];
const LEAN_AMOUNT: usize = 18;
const ZOOM: usize = 19;
const WEAPON: usize = 20;
const STRETCH: usize = 21;

pub(crate) const LAYOUT: Layout = Layout {
    busy: FLAGS,
    rates: &[(FEET[0], VELOCITY[0]), (FEET[2], VELOCITY[2])],
    rate_scale: (METRE / SPEED) as i64,
};

/// The same pose with no velocity.
pub(crate) fn at_rest(words: &Words) -> Words {
    let mut still = *words;
    VELOCITY.iter().for_each(|word| still[*word] = 0);
    still
}

/// One number of a pose, as a replay's track stores it. The name and the meaning last, wherever a snapshot comes to keep it.
pub(crate) struct Column {
    pub name: &'static str,
    /// Its steps in one unit.
    pub steps: f32,
    word: usize,
    shift: u32,
    bits: u32,
}

impl Column {
    const fn whole(name: &'static str, word: usize, steps: f32) -> Self {
        Self {
            name,
            steps,
            word,
            shift: 0,
            bits: 32,
        }
    }

    const fn flag(name: &'static str, shift: u32, bits: u32) -> Self {
        Self {
            name,
            steps: 1.0,
            word: FLAGS,
            shift,
            bits,
        }
    }

    fn mask(&self) -> i32 {
        (u32::MAX >> (32 - self.bits)) as i32
    }

    #[inline]
    pub fn get(&self, words: &Words) -> i32 {
        words[self.word] >> self.shift & self.mask()
    }

    /// Sets it in words that began as zeros.
    pub fn put(&self, words: &mut Words, value: i32) {
        words[self.word] |= (value & self.mask()) << self.shift;
    }
}

/// Those that change most often come first, which keeps the mask of a change short.
pub(crate) const COLUMNS: [Column; 28] = [
    Column::whole("x", FEET[0], METRE),
    Column::whole("z", FEET[2], METRE),
    Column::whole("yaw", YAW, DEGREE),
    Column::whole("pitch", PITCH, DEGREE),
    Column::whole("velocity_x", VELOCITY[0], SPEED),
    Column::whole("velocity_z", VELOCITY[2], SPEED),
    Column::whole("weapon_progress", PROGRESS, METRE),
    Column::whole("y", FEET[1], METRE),
    Column::whole("velocity_y", VELOCITY[1], SPEED),
    Column::whole("pace", PACE, SHARE),
    Column::whole("aim", AIM, SHARE),
    Column::whole("zoom", ZOOM, SHARE),
    Column::whole("eye_height", EYE_HEIGHT, METRE),
    Column::whole("height", HEIGHT, METRE),
    Column::whole("posture", POSTURE, METRE),
    Column::whole("lean_x", LEAN[0], METRE),
    Column::whole("lean_y", LEAN[1], METRE),
    Column::whole("lean_z", LEAN[2], METRE),
    Column::whole("lean_amount", LEAN_AMOUNT, SHARE),
    Column::whole("weapon", WEAPON, 1.0),
    Column::whole("teleports", STRETCH, 1.0),
    Column::flag("weapon_phase", 0, 2),
    Column::flag("is_on_floor", 2, 1),
    Column::flag("aim_phase", 3, 2),
    Column::flag("gait", 5, 2),
    Column::flag("stance", 7, 2),
    Column::flag("lean_side", 9, 2),
    Column::flag("is_dead", 11, 1),
];

/// Rounds half away from zero, without the call that `round` is on older CPUs.
#[inline]
fn steps(value: f32, unit: f32) -> i32 {
    (value * unit + 0.5_f32.copysign(value)) as i32
}

#[inline]
fn put(words: &mut Words, places: [usize; 3], vector: Vec3, unit: f32) {
    (0..3).for_each(|axis| words[places[axis]] = steps(vector[axis], unit));
}

#[inline]
fn vector(words: &Words, places: [usize; 3], unit: f32, most: f32) -> Vec3 {
    (IVec3::from(places.map(|place| words[place])).as_vec3() / unit)
        .clamp(Vec3::splat(-most), Vec3::splat(most))
}

#[inline]
fn number(word: i32, unit: f32, least: f32, most: f32) -> f32 {
    (word as f32 / unit).clamp(least, most)
}

#[inline]
fn of_figure(figure: &Figure) -> Words {
    let mut words = Words::default();
    put(&mut words, FEET, figure.feet, METRE);
    put(&mut words, LEAN, figure.lean, METRE);
    (words[YAW], words[PITCH]) = (steps(figure.yaw, DEGREE), steps(figure.pitch, DEGREE));
    (words[HEIGHT], words[EYE_HEIGHT]) =
        (steps(figure.height, METRE), steps(figure.eye_height, METRE));
    (words[POSTURE], words[PACE]) = (steps(figure.posture, METRE), steps(figure.pace, SHARE));
    words
}

#[inline]
pub(crate) fn figure(words: &Words) -> Figure {
    let mut figure = Figure::default();
    (figure.feet, figure.lean) = (
        vector(words, FEET, METRE, EXTENT),
        vector(words, LEAN, METRE, 10.0),
    );
    (figure.yaw, figure.pitch) = (
        number(words[YAW], DEGREE, -180.0, 180.0),
        number(words[PITCH], DEGREE, -90.0, 90.0),
    );
    (figure.height, figure.eye_height) = (
        number(words[HEIGHT], METRE, 0.01, 1e3),
        number(words[EYE_HEIGHT], METRE, -1e3, 1e3),
    );
    (figure.posture, figure.pace) = (
        number(words[POSTURE], METRE, 0.0, 2.0),
        number(words[PACE], SHARE, 0.0, 1.0),
    );
    figure
}

pub(crate) fn velocity(words: &Words) -> Vec3 {
    vector(words, VELOCITY, SPEED, 1e3)
}

pub(crate) fn stance(words: &Words) -> Stance {
    pick(
        words[FLAGS],
        7,
        [Stance::Standing, Stance::Crouched, Stance::Prone],
    )
}

pub(crate) fn stretch(words: &Words) -> u32 {
    words[STRETCH] as u32
}

pub(crate) fn is_dead(words: &Words) -> bool {
    pick(words[FLAGS], 11, [false, true])
}

pub(crate) fn aim(words: &Words) -> f32 {
    number(words[AIM], SHARE, 0.0, 1.0)
}

/// Whether an actor moved from the one to the other without a jump, and without coming to life.
pub(crate) fn is_continuous(older: &Words, newer: &Words) -> bool {
    older[STRETCH] == newer[STRETCH]
}

/// A figure as clients get it. The server traces shots against this, so that both sides test the same hitboxes.
#[inline]
pub(crate) fn quantized(exact: &Figure) -> Figure {
    figure(&of_figure(exact))
}

/// How far a moment is from an older snapshot to a newer one.
#[inline]
pub(crate) fn share(ticks_since_older: f32, ticks_between: f32) -> f32 {
    if ticks_between > 0.0 {
        ticks_since_older / ticks_between
    } else {
        1.0
    }
}

/// Past a share of 1, only the feet go on.
#[inline]
pub(crate) fn blend(older: &Figure, newer: &Figure, share: f32) -> Figure {
    let mut figure = newer.lerp(older, (1.0 - share).clamp(0.0, 1.0));
    figure.feet += (newer.feet - older.feet) * (share - 1.0).max(0.0);
    figure
}

impl Actor {
    pub(crate) fn snapshot_words(&self) -> Words {
        let mut words = of_figure(&self.figure());
        put(&mut words, VELOCITY, self.velocity(), SPEED);
        words[FLAGS] = self.weapon_phase() as i32
            | i32::from(self.is_on_floor()) << 2
            | (self.aim_phase() as i32) << 3
            | (self.gait() as i32) << 5
            | (self.stance() as i32) << 7
            | (self.state.cover.side() as i32) << 9
            | i32::from(self.state.dead) << 11;
        (words[PROGRESS], words[AIM]) = (
            steps(self.weapon_progress(), METRE),
            steps(self.aim_alpha(), SHARE),
        );
        (words[LEAN_AMOUNT], words[ZOOM]) =
            (steps(self.lean_amount(), SHARE), steps(self.zoom(), SHARE));
        (words[WEAPON], words[STRETCH]) = (self.inventory.slot() as i32, self.state.stretch as i32);
        words
    }

    /// Takes on what its events tell of: these come from the newest snapshot, so that a handler finds them as the event says.
    pub(crate) fn mimic_state(&mut self, words: &Words) {
        let flags = words[FLAGS];
        let state = &mut self.state;
        let phases = [
            WeaponPhase::Idle,
            WeaponPhase::Firing,
            WeaponPhase::Reloading,
            WeaponPhase::Equipping,
        ];
        self.inventory.mimic(
            words[WEAPON] as usize,
            pick(flags, 0, phases),
            number(words[PROGRESS], METRE, 0.0, 1.0),
        );
        state.motor.set_stance(stance(words));
        let phase = pick(
            flags,
            3,
            [
                AimPhase::Hip,
                AimPhase::Entering,
                AimPhase::Aimed,
                AimPhase::Exiting,
            ],
        );
        state.aim = Aim::mimic(phase, aim(words), words[ZOOM] as f32 / SHARE);
        state.previous_aim = state.aim.alpha();
        state.dead = is_dead(words);
        state.stretch = stretch(words);
    }

    /// Takes on a figure, and what goes with it in the snapshot that it leads to.
    pub(super) fn mimic_motion(&mut self, figure: &Figure, words: &Words) {
        let flags = words[FLAGS];
        let state = &mut self.state;
        let posture = (state.motor.stance(), figure.posture);
        state.motor.mimic(
            figure.feet,
            velocity(words),
            posture,
            pick(flags, 2, [false, true]),
        );
        (state.yaw, state.gait) = (
            figure.yaw,
            pick(flags, 5, [Gait::Walk, Gait::Run, Gait::Sprint]),
        );
        let side = pick(flags, 9, [Lean::None, Lean::Left, Lean::Right]);
        state.cover.mimic_lean(
            side,
            number(words[LEAN_AMOUNT], SHARE, -1.0, 1.0),
            figure.lean,
        );
        // A figure's angles are finite.
        let _ = self.intent.set_look([figure.yaw, figure.pitch]);
        state.look = self.intent.look();
    }
}
