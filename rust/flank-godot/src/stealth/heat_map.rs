//! Where a level is dark and unwatched.

use flank::ai::{Brightness, Perception, PerceptionSettings};
use flank::prelude::*;
use flank::stealth::Directive;
use flank::{ActorDefinition, ActorId, Checked, Command, Invalid, Kernel, Key, Pose, Vec3};
use godot::classes::node::InternalMode;
use godot::prelude::*;

use super::paint::{ground_paint, paint};
use super::{FlankGuard, FlankLight, FlankPerception, eyes_of};
use crate::bridge::{Bridge, tree};
use crate::class::Tuned;
use crate::convert::{ToSim, split};
use crate::events::Handle;
use crate::nodes::component_table::ComponentNode;
use crate::nodes::fixture::in_scene;
use crate::nodes::{FlankActor, FlankWorld, assembly};

/// The most cells along a side.
const CELLS: f32 = 400.0;
/// A patrol is looked from at every so many metres.
const STRIDE: f32 = 2.0;

flank_class! {
    /// Paints the floor around it by how safe it is, in the editor or in a game.
    ///
    /// Blue is dark and unwatched, grey is lit and unwatched, and yellow to red is watched for a growing share of some guard's
    /// patrol. It takes the scene as it is placed, with doors open, and paints the storey that it stands on.
    class FlankHeatMap: Node3D {
        #[init(val = Vector2::new(40.0, 40.0))]
        extent: Vector2,
        #[init(val = 0.5)]
        cell: f32,
        canvas: Handle,
        samples: Vec<Sample>,
        is_wanted: bool,
    }
    live {
        /// Turn it on to paint, and off to clear. In the editor, toggle it after a change to the level.
        /// A game starts with it off.
        #[export]
        is_painted: bool => |this| this.bind().is_wanted, Self::set_painted;
    }
    tuning {
        /// Its sides along the world's X and Z.
        #[export]
        size: Vector2 => extent;
        /// The side of a cell. A map has at most 400 along a side.
        #[export(range = (0.1, 4.0, 0.05, suffix = "m"))]
        cell_size: f32 => cell;
    }
}

#[derive(Clone, Copy)]
struct Sample {
    feet: Vec3,
    is_dark: bool,
    /// The greatest share of one watcher's places from which it is seen.
    watched: f32,
}

#[flank_api(secondary)]
impl FlankHeatMap {
    /// The painted cells that are dark and unwatched.
    #[func]
    fn get_safe_spots(&self) -> PackedVector3Array {
        let safe = self
            .samples
            .iter()
            .filter(|sample| sample.is_dark && sample.watched == 0.0);
        safe.map(|sample| Vector3::from_array(sample.feet.to_array()))
            .collect()
    }
}

/// The poses from which an actor looks: along his route, or where he stands.
fn lookouts(actor: &Gd<FlankActor>, sim: &mut Kernel) -> Vec<Pose> {
    let route = assembly::components::<FlankGuard>(actor)
        .first()
        .and_then(|guard| guard.bind().patrol())
        .map(|route| route.bind().route());
    let Some(route) = route.filter(|route| !route.waypoints.is_empty()) else {
        return vec![split(tree::placement(&actor.clone().upcast())).0];
    };
    let stops = &route.waypoints;
    let mut poses = Vec::new();
    let back = stops.iter().rev().skip(1).filter(|_| !route.is_loop);
    let mut at = stops[0].position;
    for stop in stops.iter().skip(1).chain(back).chain(&stops[..1]) {
        for corner in sim
            .find_path(at, stop.position)
            .ok()
            .flatten()
            .unwrap_or_default()
        {
            let leg = corner - at;
            let steps = (at.distance(corner) / STRIDE).ceil();
            poses.extend((0..steps as u32).map(|step| {
                Pose::at(at + leg * (step as f32 / steps))
                    .turned((-leg.x).atan2(-leg.z).to_degrees())
            }));
            at = corner;
        }
        poses.extend(
            (stop.wait_seconds > 0.0 || stops.len() == 1)
                .then(|| Pose::at(at).turned(stop.yaw_degrees)),
        );
    }
    poses
}

/// A simulation of a scene with its lamps, and a copy of each watcher at each of his lookouts.
fn survey(node: &Gd<Node>) -> Option<(Kernel, Vec<Vec<ActorId>>)> {
    let mut sim = Bridge::snapshot_of(&tree::scene_root(node))?;
    if let Some(settings) = in_scene::<FlankWorld>(node)
        .first()
        .and_then(|world| world.bind().build(0.0, None).ok())
    {
        sim.apply(Command::Configure(settings)).ok()?;
    }
    for (number, light) in in_scene::<FlankLight>(node).into_iter().enumerate() {
        let _ = sim.apply(Command::SetFixture(
            number.to_string().into(),
            Some(light.bind().build(&|_| None)),
        ));
    }
    let mut watchers = Vec::new();
    for senses in in_scene::<FlankPerception>(node) {
        let Some(actor) = tree::above::<FlankActor>(&senses.clone().upcast()) else {
            continue;
        };
        let mut definition = ActorDefinition::default();
        definition.set::<Perception>(senses.bind().tuning().ok());
        let definition = Checked::new(definition).ok()?;
        let eyes = eyes_of(Handle::of(Some(&senses)), actor.instance_id());
        let copies = lookouts(&actor, &mut sim).into_iter().filter_map(|pose| {
            let key = Key::from(sim.actors().len().to_string());
            sim.apply(Command::Spawn(key.clone(), definition.clone(), pose))
                .ok()?;
            sim.apply(Command::from(Directive::PlaceEyes(key.clone(), eyes)))
                .ok()?;
            sim.actor_id(&key)
        });
        watchers.push(copies.collect());
    }
    Some((sim, watchers))
}

impl FlankHeatMap {
    fn step(&self) -> f32 {
        self.cell.max(self.extent.x.max(self.extent.y) / CELLS)
    }

    fn sample(&self) -> Option<Vec<Sample>> {
        let (mut sim, watchers) = survey(&self.to_gd().upcast())?;
        let step = self.step();
        let half = Vec3::new(self.extent.x, 0.0, self.extent.y) * 0.5;
        let first = self.base().get_global_position().sim() - half;
        let count = (half * 2.0 / step).as_uvec3();
        let places = (0..count.x * count.z).map(|at| {
            first
                + Vec3::new(
                    (at % count.x) as f32 + 0.5,
                    0.0,
                    (at / count.x) as f32 + 0.5,
                ) * step
        });
        let samples = places.filter_map(|place| {
            let feet = place.with_y(
                sim.nearest_floor(place)
                    .filter(|floor| floor.with_y(place.y).distance(place) < 0.2)?
                    .y,
            );
            let share = |copies: &Vec<ActorId>| {
                copies
                    .iter()
                    .filter(|id| sim.sighting_at(**id, feet, 1.8).is_some())
                    .count() as f32
                    / copies.len().max(1) as f32
            };
            Some(Sample {
                feet,
                is_dark: sim
                    .settings()
                    .custom::<PerceptionSettings>()
                    .brightness(sim.light_at(feet, 1.8))
                    == Brightness::Dark,
                watched: watchers.iter().map(share).fold(0.0, f32::max),
            })
        });
        Some(samples.collect())
    }

    fn set_painted(mut this: Gd<Self>, is_painted: bool) {
        let samples = (is_painted && this.is_inside_tree())
            .then(|| this.bind().sample())
            .flatten()
            .unwrap_or_default();
        let existing = this.bind().canvas.get();
        let canvas = existing.unwrap_or_else(|| {
            let canvas = ground_paint();
            this.add_child_ex(&canvas)
                .internal(InternalMode::BACK)
                .done();
            canvas
        });
        let half = this.bind().step() * 0.47;
        let corners = samples.iter().flat_map(|sample| {
            let color = match sample {
                Sample { watched, .. } if *watched > 0.0 => {
                    Color::from_rgba(1.0, 0.85 * (1.0 - watched.sqrt()), 0.05, 0.55)
                }
                Sample { is_dark: true, .. } => Color::from_rgba(0.1, 0.35, 1.0, 0.55),
                _ => Color::from_rgba(0.8, 0.8, 0.8, 0.3),
            };
            [[-1.0, -1.0], [1.0, -1.0], [1.0, 1.0], [-1.0, 1.0]]
                .map(|[x, z]| (sample.feet + Vec3::new(x, 0.0, z) * half, color))
        });
        paint(
            &canvas,
            &corners.collect::<Vec<_>>(),
            (0..samples.len()).map(|at| [0, 1, 2, 3].map(|corner| at * 4 + corner)),
        );
        let mut this = this.bind_mut();
        (this.canvas, this.samples, this.is_wanted) =
            (Handle::of(Some(&canvas)), samples, is_painted);
    }
}

impl Tuned for FlankHeatMap {
    fn check(&self) -> Result<(), Invalid> {
        let is_sound = [self.extent.x, self.extent.y, self.cell]
            .iter()
            .all(|length| (0.01..=10_000.0).contains(length));
        is_sound.then_some(()).ok_or_else(|| {
            Invalid::new(
                "size or cell_size",
                format!("{} and {}", self.extent, self.cell),
                "from 0.01 to 10000",
            )
        })
    }

    fn retuned(&mut self) {
        self.base_mut().update_gizmos();
    }
}

#[flank_api]
impl INode3D for FlankHeatMap {
    fn ready(&mut self) {
        if std::mem::take(&mut self.is_wanted) && crate::in_editor() {
            self.base_mut()
                .set_deferred("is_painted", &true.to_variant());
        }
    }
}
