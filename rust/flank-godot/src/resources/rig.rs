//! Hitboxes that were fitted to a skeleton and baked.

use flank::{
    Checked, Figure, Hitbox, HitboxRig, HitboxShape, Invalid, MotorDefinition, Pose, Quat, Stance,
    Validate, Vec3, Zone,
};
use godot::prelude::*;

use super::Usage;
use crate::convert::{Property, ToEngine, ToSim};
use crate::report::Report;

/// A position and a quaternion.
const POSE: usize = 7;

struct Scales {
    head: f32,
    body: f32,
}

impl Validate for Scales {
    fn validate(&self) -> Result<(), Invalid> {
        let wrong = [("head_scale", self.head), ("body_scale", self.body)]
            .into_iter()
            .find(|(_, scale)| !(0.1..=4.0).contains(scale));
        wrong.map_or(Ok(()), |(field, scale)| {
            Err(Invalid::new(field, scale, "from 0.1 to 4"))
        })
    }
}

flank_class! {
    /// A character's hitboxes, baked in a few poses so that no skeleton is needed to trace them.
    ///
    /// [method FlankAnimator.fit_hitboxes] makes one. It has each stance at rest, moving, leaning
    /// four ways and looking up and down, and any other pose is a blend of those. Limbs are where
    /// they are on average, so they do not swing with a stride or a reload.
    class FlankHitboxRig: Resource {
        #[init(val = Scales { head: 1.0, body: 1.0 })]
        rules: Scales,
        names: PackedStringArray,
        kinds: PackedInt32Array,
        forms: PackedInt32Array,
        extents: PackedVector3Array,
        on_bones: PackedFloat32Array,
        baked: PackedFloat32Array,
        usage: Usage,
    }
    tuning {
        /// Scales the size of the head.
        #[export(range = (0.1, 4.0, 0.01))]
        head_scale: f32 => rules.head;
        /// Scales the size of the rest.
        #[export(range = (0.1, 4.0, 0.01))]
        body_scale: f32 => rules.body;
        /// The bone of each hitbox.
        #[export_group(name = "Fitted")]
        #[export]
        bones: PackedStringArray => names;
        /// The zone of each, such as [constant FlankHitbox.ZONE_HEAD].
        #[export]
        zones: PackedInt32Array => kinds;
        /// The shape of each, such as [constant FlankHitbox.SHAPE_CAPSULE].
        #[export]
        shapes: PackedInt32Array => forms;
        /// The size of each, as [member FlankHitbox.size].
        #[export]
        sizes: PackedVector3Array => extents;
        /// Where each lies on its bone: a position and a quaternion.
        #[export(storage)]
        offsets: PackedFloat32Array => on_bones;
        /// The same in the actor's space, for each baked pose in turn.
        #[export(storage)]
        poses: PackedFloat32Array => baked;
    }
}

fn pack(poses: impl Iterator<Item = Pose>) -> PackedFloat32Array {
    // Rounded, so that a bake that changes nothing changes no file.
    poses
        .flat_map(|pose| {
            pose.position
                .to_array()
                .into_iter()
                .chain(pose.rotation.to_array())
        })
        .map(|number| (number * 1e4).round() / 1e4 + 0.0)
        .collect()
}

fn unpack(numbers: &PackedFloat32Array) -> impl Iterator<Item = Pose> {
    numbers
        .as_slice()
        .as_chunks::<POSE>()
        .0
        .iter()
        .map(|pose| Pose {
            position: Vec3::from_slice(pose),
            rotation: Quat::from_slice(&pose[3..]).normalize(),
        })
}

impl FlankHitboxRig {
    /// A rig from hitboxes in the spaces of their bones, and their baked poses.
    pub fn of(parts: &[(GString, Hitbox)], poses: Vec<Pose>) -> Gd<Self> {
        let mut rig = Self::new_gd();
        let mut this = rig.bind_mut();
        let hitboxes = || parts.iter().map(|(_, hitbox)| hitbox);
        this.names = parts.iter().map(|(bone, _)| bone.clone()).collect();
        this.kinds = hitboxes()
            .map(|hitbox| Property::<i64>::show(&hitbox.zone) as i32)
            .collect();
        this.forms = hitboxes()
            .map(|hitbox| Property::<i64>::show(&hitbox.shape) as i32)
            .collect();
        this.extents = hitboxes()
            .map(|hitbox| ((hitbox.size * 1e4).round() / 1e4).engine())
            .collect();
        (this.on_bones, this.baked) = (
            pack(hitboxes().map(|hitbox| hitbox.pose)),
            pack(poses.into_iter()),
        );
        drop(this);
        rig
    }

    /// Each hitbox in the space of its bone.
    pub fn parts(&self) -> Result<Vec<(GString, Hitbox)>, Invalid> {
        let scales = self.usage.read(&self.rules);
        let count = self.names.len();
        if [
            self.kinds.len(),
            self.forms.len(),
            self.extents.len(),
            self.on_bones.len() / POSE,
        ] != [count; 4]
        {
            return Err(Invalid::new(
                "the length of its lists",
                "uneven",
                "one for each bone: fit the hitboxes again",
            ));
        }
        let part = |(index, pose)| {
            let zone = Zone::read("a zone", i64::from(self.kinds[index]))?;
            let shape = HitboxShape::read("a shape", i64::from(self.forms[index]))?;
            let size = self.extents[index].sim()
                * if zone == Zone::Head {
                    scales.head
                } else {
                    scales.body
                };
            Ok((
                self.names[index].clone(),
                Hitbox::new(shape, size, pose, zone),
            ))
        };
        unpack(&self.on_bones).enumerate().map(part).collect()
    }

    pub fn build(&self) -> Result<Checked<HitboxRig>, Invalid> {
        let shapes = self.parts()?.into_iter().map(|(_, hitbox)| hitbox);
        Checked::new(HitboxRig::new(
            shapes.collect(),
            unpack(&self.baked).collect(),
        ))
    }
}

#[flank_api(secondary)]
impl FlankHitboxRig {
    /// The height that suits this character in a stance such as [constant FlankMotor.STANCE_CROUCHED], for
    /// [member FlankMotor.crouched_height] and the like. It clears the head, and puts the eye no lower than its middle.
    #[func]
    fn get_height(&self, stance: i64) -> f32 {
        let height = Stance::read("stance", stance).and_then(|stance| {
            let mut figure = Figure::default();
            figure.posture = stance.posture();
            let motor = MotorDefinition::default();
            let height_per_eye = motor.height(figure.posture) / motor.eye_height(figure.posture);
            let needed = |head: Hitbox| {
                let middle = head.pose.position.y;
                (middle + head.size.y / 2.0).max(middle * height_per_eye)
            };
            let rig = self.build()?;
            let head = rig.place(&figure).find(|part| part.zone == Zone::Head);
            head.map(needed)
                .ok_or_else(|| Invalid::new("zones", "without a head", "fitted to a humanoid"))
        });
        height.or_report(&self.to_gd()).unwrap_or_default()
    }
}

tuned_resource!(FlankHitboxRig);
