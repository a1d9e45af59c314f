//! The world's lines of sight and rays, and what its cameras see.

use flank::Invalid;
use flank_core::{limits, threads};
use godot::prelude::*;

use super::{FlankActor, FlankWorld, OfActor};
use crate::bridge::Visibility;
use crate::convert::{ToEngine, ToSim, check_point};
use crate::events::Handle;
use crate::report::{self, Report};

/// The lines of a batch that a thread takes at a time.
const PIECE: usize = 64;
/// Fewer pieces than this are done before another thread has woken.
const LEAST_SHARED_PIECES: usize = 64;

event! {
    /// Where a ray of [method FlankWorld.cast_ray] met an actor or the level.
    FlankRayHit {
        /// The point.
        position: Vector3,
        /// Of the surface or the hitbox, toward the ray.
        normal: Vector3,
    }
    nodes {
        /// The actor, or the node of the level. It is null for a shape that has no node.
        collider: Node3D,
        /// The actor, or null for the level.
        actor: FlankActor,
    }
}

#[inline]
fn check_ends(from: Vector3, to: Vector3) -> Result<(), Invalid> {
    check_point("from", from)?;
    check_point("to", to)
}

fn visibility(world: &Gd<FlankWorld>, centre: Vector3, radius: f32) -> Visibility {
    FlankWorld::running(world).map_or(Visibility::UNKNOWN, |bridge| {
        bridge.visibility_of(centre, radius)
    })
}

#[flank_api(secondary)]
impl FlankWorld {
    /// Whether no collider on [member sight_mask] lies between two points. Actors do not block it.
    #[func(gd_self)]
    fn is_line_clear(this: Gd<Self>, from: Vector3, to: Vector3) -> bool {
        check_ends(from, to).or_report(&this).is_some()
            && Self::ask(&this, |sim| sim.is_line_clear(from.sim(), to.sim()))
    }

    /// [method is_line_clear] for many lines in one call: 1 for each that is clear, and 0 for the others.
    /// Lists of different lengths give an error and an empty result. A line that is not finite gives 0, and the first such line an error.
    #[func(gd_self)]
    fn are_lines_clear(
        this: Gd<Self>,
        starts: PackedVector3Array,
        ends: PackedVector3Array,
    ) -> PackedByteArray {
        if starts.len() != ends.len() {
            let wanted = format!("{}, as that of starts is", starts.len());
            report::error(
                &this,
                Invalid::new("the length of ends", ends.len(), wanted),
            );
            return PackedByteArray::new();
        }
        let lines = starts.as_slice().iter().zip(ends.as_slice());
        let check_line = |(line, (from, to)): (usize, (&Vector3, &Vector3))| {
            let checked = check_ends(*from, *to);
            checked.map_err(|error| {
                let list = if from.is_finite() { "ends" } else { "starts" };
                error.renamed(&format!("{list}[{line}]"))
            })
        };
        let checked = lines.enumerate().try_for_each(check_line);
        checked.or_report(&this);
        let answers: Vec<u8> = Self::ask(&this, |sim| {
            let mut answers = vec![0; starts.len()];
            let lines = starts
                .as_slice()
                .chunks(PIECE)
                .zip(ends.as_slice().chunks(PIECE));
            let pieces = answers.chunks_mut(PIECE).zip(lines);
            threads::for_each(pieces, LEAST_SHARED_PIECES, |(answers, (starts, ends))| {
                for (answer, (from, to)) in answers.iter_mut().zip(starts.iter().zip(ends)) {
                    *answer = sim.is_line_clear(from.sim(), to.sim()).into();
                }
            });
            answers
        });
        answers.into()
    }

    /// Whether a part of a sphere is in the picture of any camera of this world, whatever walls are between. With no camera it is true.
    /// The cameras are read once in each frame, so a later move of one counts from the next frame.
    #[func(gd_self)]
    fn is_on_screen(this: Gd<Self>, centre: Vector3, radius: f32) -> bool {
        let checked = check_point("centre", centre)
            .and_then(|()| limits::range("radius", radius, 0.0..=f32::INFINITY));
        checked.or_report(&this).is_some() && visibility(&this, centre, radius).is_on_screen
    }

    /// How far a point is from the nearest camera of this world, or 0 with no camera. Use it to leave out effects that are too small to see.
    /// A camera that magnifies the point counts as being nearer: it gives the distance at which a view of 72° would show things as large.
    #[func(gd_self)]
    fn get_view_distance(this: Gd<Self>, point: Vector3) -> f32 {
        let checked = check_point("point", point).or_report(&this);
        checked.map_or(0.0, |()| visibility(&this, point, 0.0).distance)
    }

    /// The first thing between two points that would stop a bullet, or null: a collider on [member bullet_mask], or a
    /// living actor's hitbox.
    #[func(gd_self)]
    fn cast_ray(this: Gd<Self>, from: Vector3, to: Vector3) -> Option<Gd<FlankRayHit>> {
        Self::cast_ray_ignoring(this, from, to, None)
    }

    /// As [method cast_ray], but it passes through one actor, such as the one from whose eye it starts.
    #[func(gd_self)]
    fn cast_ray_ignoring(
        this: Gd<Self>,
        from: Vector3,
        to: Vector3,
        ignored: Option<Gd<FlankActor>>,
    ) -> Option<Gd<FlankRayHit>> {
        check_ends(from, to).or_report(&this)?;
        let bridge = Self::running(&this)?;
        bridge.flush_level();
        let ignored = ignored.and_then(|actor| Some(actor.simulated_in(&bridge)?.id));
        let hit = bridge
            .sim
            .borrow()
            .trace_line(from.sim(), to.sim(), ignored)?;
        let (collider, actor) = match &hit.struck {
            flank::Struck::Actor(id, _) => (bridge.actor(*id), bridge.actor(*id)),
            flank::Struck::Body(key, _) => {
                (Handle::of(bridge.collider(key).as_ref()), Handle::default())
            }
            _ => Default::default(),
        };
        Some(FlankRayHit::of(
            (hit.position.engine(), hit.normal.engine()),
            (collider, actor),
        ))
    }
}
