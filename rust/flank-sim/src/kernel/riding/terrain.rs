//! Terrain that is raised takes along whoever and whatever is on it.

use flank_core::Invalid;
use flank_world::{BodyEdit, BodyId, Pose, Ray, Shape};
use glam::{Vec2, Vec3, Vec3Swizzles};

use super::Kernel;

/// A thing that is this far under the ground still counts as on it.
const SUNK: f32 = 0.1;

impl Kernel {
    /// Changes a little of a body.
    pub(in crate::kernel) fn edit_body(
        &mut self,
        id: BodyId,
        edit: BodyEdit,
    ) -> Result<(), Invalid> {
        let BodyEdit::Heights { part, first, patch } = &edit else {
            return self.level.edit(id, edit);
        };
        let part = *part;
        let first = Vec2::from(first.map(|at| at as f32));
        let span = [
            first - 1.0,
            first + Vec2::new(patch.width() as f32, patch.depth() as f32),
        ];
        let mut points = self.places_on_ground(id);
        points.retain(|point| {
            self.is_within(id, part, span, *point)
                && (self.ground_under(id, part, *point + Vec3::Y * SUNK)).is_some()
        });
        self.level.edit(id, edit)?;

        let top = self.level.body(id).map_or(0.0, |body| body.bounds().max.y) + SUNK;
        let raised = |point: Vec3| Some((point, self.ground_under(id, part, point.with_y(top))?));
        let mut moves: Vec<(Vec3, Vec3)> = points.into_iter().filter_map(raised).collect();
        moves.retain(|(from, to)| to.y > from.y);
        if !moves.is_empty() {
            self.lift_all(id, |point| {
                Some(moves.iter().find(|(from, _)| *from == point)?.1)
            });
        }
        Ok(())
    }

    /// Where every actor is, and every thing that rests on something.
    fn places_on_ground(&mut self, ground: BodyId) -> Vec<Vec3> {
        let places = std::cell::RefCell::new(Vec::new());
        self.lift_all(ground, |place| {
            places.borrow_mut().push(place);
            None
        });
        places.into_inner()
    }

    fn lift_all(&mut self, ground: BodyId, lifted: impl Fn(Vec3) -> Option<Vec3>) {
        for place in 0..self.actors.ids().len() {
            if let Some(actor) = self.actors.get_mut(self.actors.ids()[place])
                && let Some(to) = lifted(actor.position())
            {
                actor.raise_to(to.y);
            }
        }
        self.call_each(|it| it.lift, |sim, lift| lift(sim, ground, &lifted));
        self.for_each_lying(|sim, position, support| {
            if let Some(to) = lifted(*position) {
                (*position, *support) = (to, sim.support_on(ground, Pose::at(to)));
            }
        });
    }

    /// Whether a point is over or under some columns and rows of a height field.
    fn is_within(&self, id: BodyId, part: u32, [first, end]: [Vec2; 2], point: Vec3) -> bool {
        let place = self.level.body(id).and_then(|body| {
            let part = body.definition().parts.get(part as usize)?;
            let Shape::HeightField(field) = &*part.shape else {
                return None;
            };
            let local = (part.transform.inverse()).transform_point3(body.pose().to_local(point));
            Some(local.xz() + (Vec2::new(field.width() as f32, field.depth() as f32) - 1.0) * 0.5)
        });
        place.is_some_and(|place| place.cmpge(first).all() && place.cmple(end).all())
    }

    /// Where a line down from a point meets a body, if that is in this part of it.
    fn ground_under(&self, id: BodyId, part: u32, point: Vec3) -> Option<Vec3> {
        let ray = Ray::new(point, Vec3::NEG_Y);
        let mask = self.settings.movement_mask;
        let reach = point.y - self.level.body(id)?.bounds().min.y + SUNK;
        let hit = (self.level).cast_among(&ray, reach.max(0.0), mask, |body| body == id)?;
        (hit.part == part).then(|| ray.at(hit.distance))
    }
}
