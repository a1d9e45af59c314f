//! The crowd node, which draws through one MultiMesh.

use crate::bridge::Bridge;
use flank::prelude::*;
use flank::stealth::Tier;
use flank::stealth::{Activity, Bystander, CrowdDefinition};
use flank::{Fixture, Kernel, Key};
use godot::classes::multi_mesh::TransformFormat;
use godot::classes::node::{InternalMode, PhysicsInterpolationMode};
use godot::classes::{Material, Mesh, MultiMesh, MultiMeshInstance3D};
use godot::prelude::*;

use super::places::FlankExit;
use super::schedule::FlankSchedule;
use crate::bridge::FixtureKeys;
use crate::convert::{Property, ToEngine};
use crate::lists::List;
use crate::nodes::fixture::{FixtureLink, in_scene};

const FIGURE: &str = "res://addons/flank/art/models/person.obj";
const CLOTHES: &str = "res://addons/flank/art/materials/person.tres";
/// A transform, a colour and the custom data. Without the colour, the Compatibility renderer blackens vertex colours.
const FLOATS: usize = 20;

flank_class! {
    /// Hundreds of people who follow schedules, avoid each other, and panic. They are no nodes, and cannot be hit.
    ///
    /// A shader for [member mesh] gets `INSTANCE_CUSTOM`: the activity, a number from 0 to 1 that is the person's own,
    /// the tier, and the index of the appointment.
    class FlankCrowd: Node3D {
        rules: CrowdDefinition,
        paths: Array<NodePath>,
        figure: Option<Gd<Mesh>>,
        paint: Option<Gd<Material>>,
        fixture_link: FixtureLink,
        canvas: std::cell::RefCell<Canvas>,
    }
    tuning {
        /// How many people it has.
        #[export(range = (0.0, 2000.0, 1.0, or_greater))]
        count: i64 => rules.count;
        /// They watch the enemies of this team, and raise its alarm.
        #[export]
        team: i64 => rules.team;
        /// Those whose schedule gives them no area start this near the node.
        #[export(range = (0.0, 50.0, 0.01, or_greater, suffix = "m"))]
        radius: f32 => rules.radius;
        /// The [FlankSchedule] nodes, which people take in turn.
        #[export]
        schedules: List<NodePath> => paths;
        /// Whether each person starts at another point of their schedule.
        #[export]
        is_staggered: bool => rules.is_staggered;
        /// The mean speed of their walk.
        #[export_group(name = "Motion")]
        #[export(range = (0.1, 10.0, 0.01, suffix = "m/s"))]
        walk_speed: f32 => rules.walk_speed;
        /// The mean speed of their flight.
        #[export(range = (0.1, 10.0, 0.01, suffix = "m/s"))]
        panic_speed: f32 => rules.panic_speed;
        /// How fast panic travels from where it began.
        #[export(range = (0.0, 50.0, 0.01, or_greater, suffix = "m/s"))]
        panic_spread_speed: f32 => rules.panic_spread_speed;
        /// Half the distance that people keep.
        #[export(range = (0.0, 0.5, 0.01, suffix = "m"))]
        person_radius: f32 => rules.person_radius;
        /// Nobody further than this from an enemy is a hero, and nobody twice as far is of the medium tier.
        #[export_group(name = "Tiers")]
        #[export(range = (0.0, 50.0, 0.01, or_greater, suffix = "m"))]
        hero_range: f32 => rules.hero_range;
        /// The nearest people are promoted until this is spent: 10 for a hero, on up to half of it, and 1 for the medium tier.
        #[export(range = (0.0, 2000.0, 1.0, or_greater))]
        work_budget: i64 => rules.work_budget;
        /// How far a hero sees.
        #[export(range = (0.0, 50.0, 0.1, or_greater, suffix = "m"))]
        sight_range: f32 => rules.perception.sight_range;
        /// From calm to panic, for a hero with a whole enemy in plain view.
        #[export(range = (0.01, 60.0, 0.01, or_greater, suffix = "s"))]
        detection_seconds: f32 => rules.perception.detection_seconds;
        /// Scales what a hero sees of the disguised.
        #[export(range = (0.0, 4.0, 0.01, or_greater))]
        disguise_weight: f32 => rules.perception.disguise_weight;
        /// Whether bullets and blasts pass through its people. If not, 50 damage kills one.
        #[export]
        is_invulnerable: bool => rules.is_invulnerable;
        /// One person, with the feet at the origin. When empty, it is an animated figure of the addon.
        #[export_group(name = "Look")]
        #[export]
        mesh: Option<Gd<Mesh>> => figure;
        /// Replaces the mesh's material.
        #[export]
        material_override: Option<Gd<Material>> => paint;
    }
    enums {
        Activity {
            /// Stands.
            ACTIVITY_STANDING = 0 => Standing;
            /// Walks.
            ACTIVITY_WALKING = 1 => Walking;
            /// Sits.
            ACTIVITY_SITTING = 2 => Sitting;
            /// Talks.
            ACTIVITY_TALKING = 3 => Talking;
            /// Acts out the verb of an appointment.
            ACTIVITY_CUSTOM = 4 => Custom;
            /// Runs for an exit.
            ACTIVITY_FLEEING = 5 => Fleeing;
            /// Is in panic, with no exit to run to.
            ACTIVITY_COWERING = 6 => Cowering;
            /// Was put to sleep by gas.
            ACTIVITY_ASLEEP = 7 => Asleep;
            /// Has left by an exit, and is not drawn.
            ACTIVITY_GONE = 8 => Gone;
            /// Was killed, and lies there.
            ACTIVITY_DEAD = 9 => Dead;
        }
        Tier {
            /// Follows paths, and catches panic.
            TIER_BACKGROUND = 0 => Background;
            /// Also hears, with no regard for walls.
            TIER_MEDIUM = 1 => Medium;
            /// Has all the senses.
            TIER_HERO = 2 => Hero;
        }
    }
    signals {
        /// The person of this `number` was hurt at `position`, by `other` if that is not null. With `succeeded` they died of it.
        person_hurt(incident: Gd<crate::events::FlankIncident>);
    }
}

type Look = (Option<Gd<Mesh>>, Option<Gd<Material>>);

#[derive(Default)]
struct Canvas {
    node: crate::events::Handle,
    buffer: PackedFloat32Array,
    /// What the node was last told to show.
    look: Option<Look>,
}

#[flank_api(secondary)]
impl FlankCrowd {
    /// Everyone's feet. The people appear in the first tick.
    #[func]
    fn get_positions(&self) -> PackedVector3Array {
        self.list(|person| person.position.engine())
    }

    /// What each does, such as [constant ACTIVITY_WALKING].
    #[func]
    fn get_activities(&self) -> PackedInt32Array {
        self.list(|person| Property::<i64>::show(&person.activity) as i32)
    }

    /// Each one's tier, such as [constant TIER_HERO]. Only the server knows them.
    #[func]
    fn get_tiers(&self) -> PackedInt32Array {
        self.list(|person| Property::<i64>::show(&person.tier) as i32)
    }
}

impl FlankCrowd {
    fn list<T, L: FromIterator<T> + Default>(&self, pick: fn(Bystander) -> T) -> L {
        self.fixture_link
            .read(&self.node(), |sim, key| {
                sim.people(key, 0.0).map(pick).collect()
            })
            .unwrap_or_default()
    }

    fn listed(&self) -> impl Iterator<Item = Result<Gd<FlankSchedule>, NodePath>> {
        self.paths
            .iter_shared()
            .filter(|path| !path.is_empty())
            .map(|path| self.base().try_get_node_as(&path).ok_or(path))
    }

    fn build(&self, keys: FixtureKeys) -> Fixture {
        let mut crowd = self.rules.clone();
        crowd.position = self.pose().position;
        crowd.schedules = self
            .listed()
            .flatten()
            .filter_map(|schedule| keys(&schedule.upcast()))
            .take(64)
            .collect();
        Fixture::new(
            Some(crowd)
                .filter(|crowd| flank::Validate::validate(crowd).is_ok())
                .unwrap_or_default(),
        )
    }

    fn problems(&self) -> Vec<Option<String>> {
        let mut problems: Vec<_> = self
            .listed()
            .map(|found| {
                found.err().map(|path| {
                    format!("Point the schedule {path} at a FlankSchedule, or remove it.")
                })
            })
            .collect();
        problems.push(
            in_scene::<FlankExit>(&self.node().upcast())
                .is_empty()
                .then(|| {
                    "Add a FlankExit to the level. Without one, the crowd cowers in a panic.".into()
                }),
        );
        problems
    }

    /// Returns the node that draws, when it has yet to be added as a child.
    fn draw(&self, sim: &Kernel, key: &Key, delay: f32) -> Option<Gd<MultiMeshInstance3D>> {
        let canvas = &mut *self.canvas.borrow_mut();
        let existing = canvas.node.get::<MultiMeshInstance3D>();
        let mut node = existing.clone().unwrap_or_else(new_canvas);
        canvas.node = crate::events::Handle::of(Some(&node));
        let mut batch = node.get_multimesh()?;
        let look = Some((self.figure.clone(), self.paint.clone()));
        if canvas.look != look || existing.is_none() {
            canvas.look = look;
            let clothes = || try_load(CLOTHES).ok().filter(|_| self.figure.is_none());
            node.set_material_override(self.paint.clone().or_else(clothes).as_ref());
            batch.set_mesh(
                self.figure
                    .clone()
                    .or_else(|| try_load(FIGURE).ok())
                    .as_ref(),
            );
        }
        let count = self.rules.count as usize;
        if batch.get_instance_count() as usize != count {
            batch.set_instance_count(count as i32);
        }
        canvas.buffer.resize(count * FLOATS);
        let mut rows = canvas.buffer.as_mut_slice().chunks_exact_mut(FLOATS);
        let mut shown = 0;
        let mut min = flank::Vec3::MAX;
        let mut max = flank::Vec3::MIN;
        let present = sim
            .people(key, delay)
            .enumerate()
            .filter(|(_, person)| person.activity != Activity::Gone);
        for ((simulated, person), row) in present.zip(&mut rows) {
            let ((sin, cos), at) = (person.yaw_degrees.to_radians().sin_cos(), person.position);
            let custom = [
                person.activity as u8 as f32,
                ((simulated * 633) % 1024) as f32 / 1024.0,
                person.tier as u8 as f32,
                person.appointment.unwrap_or(0) as f32,
            ];
            row[..12].copy_from_slice(&[
                cos, 0.0, sin, at.x, 0.0, 1.0, 0.0, at.y, -sin, 0.0, cos, at.z,
            ]);
            row[12..16].fill(1.0);
            row[16..].copy_from_slice(&custom);
            (min, max, shown) = (min.min(at), max.max(at), shown + 1);
        }
        if shown > 0 {
            // With bounds given, Godot does not go through the instances for them.
            batch.set_custom_aabb(Aabb::new((min - 3.0).engine(), (max - min + 6.0).engine()));
            batch.set_buffer(&canvas.buffer);
        }
        batch.set_visible_instance_count(shown);
        existing.is_none().then_some(node)
    }
}

fn new_canvas() -> Gd<MultiMeshInstance3D> {
    let mut node = MultiMeshInstance3D::new_alloc();
    let mut batch = MultiMesh::new_gd();
    batch.set_transform_format(TransformFormat::TRANSFORM_3D);
    batch.set_use_colors(true);
    batch.set_use_custom_data(true);
    node.set_name("People");
    node.set_multimesh(&batch);
    node.set_as_top_level(true);
    node.set_physics_interpolation_mode(PhysicsInterpolationMode::OFF);
    node
}

fixture!(FlankCrowd {
    const IS_SHOWN: bool = true;

    fn show(mut this: Gd<Self>, bridge: &Bridge, key: &Key, delay: Option<f32>) {
        let sim = bridge.sim.borrow();
        let delay = delay.filter(|_| sim.fixture(key).is_some());
        let new = delay.and_then(|delay| this.bind().draw(&sim, key, delay));
        drop(sim);
        if let Some(canvas) = new {
            this.add_child_ex(&canvas).internal(InternalMode::BACK).done();
        }
    }
});
