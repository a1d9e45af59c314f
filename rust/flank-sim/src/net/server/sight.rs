//! Whether a player could see something now, or could before the next news reaches them.

use flank_world::{BodyId, MoverMode, Ray};
use glam::Vec3;

use crate::{Actor, Kernel};

/// A player is taken to step this far aside, or to rise by this much, beyond what their velocity foretells.
const PEEK: f32 = 0.9;
/// For how many seconds movement is followed: a slow round trip, and the wait for the next look.
const FORESIGHT: f32 = 0.4;
/// A door this near to an eye hides nothing, since its player sees it open before the server does.
const DOOR_REACH: f32 = 4.0;
/// How far a body and its weapon reach from its middle, and a little more for a first step.
const BODY_RADIUS: f32 = 0.9;
/// A point that a wall has stopped is kept this far from it.
const CLEARANCE: f32 = 0.05;

/// A place that a player looks from.
#[derive(Clone, Copy)]
pub(super) struct Lookout {
    pub eye: Vec3,
    velocity: Vec3,
    /// From the eye to the camera, as it is now.
    camera: Vec3,
    /// How far from the eye the camera can swing.
    orbit: f32,
}

impl Lookout {
    pub fn at(eye: Vec3, orbit: f32) -> Self {
        Self {
            eye,
            velocity: Vec3::ZERO,
            camera: Vec3::ZERO,
            orbit,
        }
    }

    /// A client says where its camera is, so that counts only up to `furthest`.
    pub fn of(actor: &Actor, orbit: f32, furthest: f32) -> Self {
        let look = actor.look_direction();
        let right = look.cross(Vec3::Y).normalize_or_zero();
        let offset = actor.intent().view_offset().clamp_length_max(furthest);
        Self {
            eye: actor.figure().eye(),
            velocity: actor.velocity(),
            camera: right * offset.x + right.cross(look) * offset.y - look * offset.z,
            orbit: orbit.max(offset.length()),
        }
    }
}

/// Something to be seen, as an upright cylinder.
#[derive(Clone, Copy)]
pub struct Target {
    /// Its middle.
    pub middle: Vec3,
    /// How far it reaches sideways.
    pub radius: f32,
    /// How far it reaches up and down.
    pub half_height: f32,
    /// How it moves.
    pub velocity: Vec3,
}

impl Target {
    /// One that is as high as it is wide, and stands still.
    pub fn ball(middle: Vec3, radius: f32) -> Self {
        Self {
            middle,
            radius,
            half_height: radius,
            velocity: Vec3::ZERO,
        }
    }

    pub(super) fn of(actor: &Actor) -> Self {
        let figure = actor.figure();
        Self {
            middle: figure.feet + figure.lean + Vec3::Y * (figure.height * 0.5),
            // One who lies down is long.
            radius: BODY_RADIUS * figure.posture.max(1.0),
            half_height: figure.height * 0.5 + 0.3,
            velocity: actor.velocity(),
        }
    }
}

/// The level as it stands between one lookout and one target.
struct Sightlines<'a> {
    sim: &'a Kernel,
    eye: Vec3,
    /// The bodies that either is inside of, as a barrier is in its own. Those hide nothing.
    enclosing: [Option<BodyId>; 2],
}

impl Sightlines<'_> {
    /// A client draws movers ahead of the server, so one that moves, or soon may, is not counted on.
    fn can_hide(&self, id: BodyId) -> bool {
        let Some(body) = self
            .sim
            .level()
            .body(id)
            .filter(|_| !self.enclosing.contains(&Some(id)))
        else {
            return false;
        };
        let mount = body.definition().mount.as_ref();
        let Some(mover) = mount.and_then(|mount| self.sim.mover(&mount.mover)) else {
            return true;
        };
        let nearest = self.eye.clamp(body.bounds().min, body.bounds().max);
        let is_at_hand = mover.definition.mode == MoverMode::Door
            && !mover.is_locked()
            && nearest.distance(self.eye) < DOOR_REACH;
        !is_at_hand && !mover.is_moving()
    }

    fn is_clear(&self, from: Vec3, to: Vec3) -> bool {
        let level = self.sim.level();
        let settings = self.sim.settings();
        let counts = |id| self.can_hide(id);
        level.clarity_among(from, to, settings.sight_mask, &settings.surfaces, counts) > 0.0
    }

    /// Goes from a point as far as the level allows.
    fn reach(&self, from: Vec3, by: Vec3) -> Vec3 {
        let Some(direction) = by.try_normalize() else {
            return from;
        };
        let ray = Ray::new(from, direction);
        let mask = self.sim.settings().sight_mask;
        let wall = self
            .sim
            .level()
            .cast_among(&ray, by.length(), mask, |id| self.can_hide(id));
        wall.map_or(from + by, |wall| {
            ray.at((wall.distance - CLEARANCE).max(0.0))
        })
    }
}

/// Three numbers from -1 to 1 that fill their cube evenly as `index` counts up (the R3 sequence).
fn scatter(index: u64) -> Vec3 {
    const STEPS: [u32; 3] = [0xd1b5_4a33, 0xabc9_8389, 0x8cb9_2ba7];
    Vec3::from(STEPS.map(|step| step.wrapping_mul(index as u32) as i32 as f32 / i32::MAX as f32))
}

/// Whether a line is clear from the eye as it is.
pub(super) fn sees_point(sim: &Kernel, lookout: &Lookout, point: Vec3) -> bool {
    let lines = Sightlines {
        sim,
        eye: lookout.eye,
        enclosing: [None; 2],
    };
    lines.is_clear(lookout.eye, point)
}

/// Tests lines between the outermost places of the camera and of the target. Some lie between those, and are
/// others for each `attempt`, which finds narrow gaps.
pub(super) fn may_see(sim: &Kernel, lookout: &Lookout, target: &Target, attempt: u64) -> bool {
    let (eye, middle) = (lookout.eye, target.middle);
    if sees_point(sim, lookout, middle) {
        return true;
    }
    let enclosing = [eye, middle].map(|point| {
        let hit = sim
            .level()
            .cast(&Ray::new(point, Vec3::Y), 1e-3, sim.settings().sight_mask)?;
        (hit.distance == 0.0).then_some(hit.body)
    });
    let lines = Sightlines {
        sim,
        eye,
        enclosing,
    };
    let back = (eye - middle).with_y(0.0).normalize_or(Vec3::Z);
    let side = back.cross(Vec3::Y);

    let soon = lines.reach(middle, target.velocity * (FORESIGHT * 0.5));
    let wide = side * target.radius;
    let tall = Vec3::Y * target.half_height;
    let stray = scatter(attempt ^ 0x5555);
    let targets = [
        lines.reach(middle, tall),
        lines.reach(soon, wide + tall * stray.x),
        lines.reach(soon, -wide + tall * stray.y),
        lines.reach(middle, wide * (stray.z * 0.4) - tall * stray.x.abs()),
    ];
    let sees_from = |start: Vec3, by: Vec3| {
        let from = lines.reach(start, by);
        targets.iter().any(|to| lines.is_clear(from, *to))
    };

    // A camera that has the target on screen is behind the eye, and at most this far aside or up.
    let behind = back * (lookout.orbit * 0.45);
    let aside = side * (lookout.orbit * 0.85 + PEEK);
    let up = Vec3::Y * (lookout.orbit * 0.55 + PEEK);
    let ahead = lines.reach(eye, lookout.velocity * FORESIGHT);
    let strays = [0, 1].map(|which| scatter(attempt * 2 + which));
    sees_from(eye, lookout.camera)
        || sees_from(ahead, behind + up)
        || [aside, -aside]
            .iter()
            .any(|aside| sees_from(ahead, behind + *aside + up * stray.z.max(0.0)))
        || strays.iter().zip([eye, ahead]).any(|(stray, start)| {
            sees_from(
                start,
                behind * (1.0 + stray.z) + aside * stray.x + up * stray.y,
            )
        })
}
