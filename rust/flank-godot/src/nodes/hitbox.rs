//! The hitbox node.

use flank::{Hitbox, HitboxShape, Invalid, Pose, Validate, Vec3, Zone};
use godot::prelude::*;

use super::component::Membership;
use crate::convert::{ToSim, split};
use crate::stage::tree;

flank_class! {
    /// A volume that takes hits for a [FlankActor]. The first one replaces the actor's human hitboxes.
    /// Beside a [FlankHitboxRig], it adds to that.
    ///
    /// Place it for a standing actor. It sinks with the stance and moves with the lean. It follows
    /// its own transform, but not an animation of the nodes between it and the actor.
    class FlankHitbox: Node3D {
        #[init(val = Hitbox::new(HitboxShape::Box, Vec3::splat(0.5), Pose::default(), Zone::Chest))]
        rules: Hitbox,
        membership: Membership,
    }
    tuning {
        /// What a hit on it counts as.
        #[export(enum = (Head, Chest, Limb))]
        zone: i64 => rules.zone;
        /// Its form.
        #[export(enum = (Box, Sphere, Capsule))]
        shape: i64 => rules.shape;
        /// Its full extent, in metres.
        #[export]
        size: Vector3 => rules.size;
    }
    constants {
        /// The head.
        ZONE_HEAD = 0;
        /// The trunk.
        ZONE_CHEST = 1;
        /// An arm or a leg.
        ZONE_LIMB = 2;
        /// A box of the whole size.
        SHAPE_BOX = 0;
        /// A sphere whose diameter is the size's x.
        SHAPE_SPHERE = 1;
        /// An upright capsule whose diameter is the size's x, and whose height is its y.
        SHAPE_CAPSULE = 2;
    }
}

impl FlankHitbox {
    pub fn build(&self, actor: InstanceId) -> Result<Hitbox, Invalid> {
        let (pose, inner) = split(tree::relative(&self.to_gd().upcast(), actor));
        let mut hitbox = self.rules;
        (hitbox.pose, hitbox.size) = (pose, hitbox.size * inner.basis.get_scale().abs().sim());
        hitbox.validate().map(|()| hitbox)
    }

    fn problem(&self) -> Option<String> {
        let is_squat =
            self.rules.shape == HitboxShape::Capsule && self.rules.size.y < self.rules.size.x;
        is_squat.then(|| "Make the size's y at least its x. A capsule that is lower than it is wide is a sphere.".into())
    }
}

component!(FlankHitbox: INode3D, Node3DNotification,
    POST_ENTER_TREE => |this| this.base_mut().set_notify_local_transform(true),
    LOCAL_TRANSFORM_CHANGED => crate::class::Tuned::retuned);
