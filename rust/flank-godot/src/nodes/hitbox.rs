//! The hitbox node.

use crate::enums::Choice;
use flank::{Hitbox, HitboxShape, Invalid, Pose, Validate, Vec3, Zone};
use godot::prelude::*;

use super::component::Membership;
use crate::bridge::tree;
use crate::convert::{ToSim, split};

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
        #[export]
        zone: Choice<Zone> => rules.zone;
        /// Its form.
        #[export]
        shape: Choice<HitboxShape> => rules.shape;
        /// Its full extent, in metres.
        #[export]
        size: Vector3 => rules.size;
    }
    enums {
        Zone {
            /// The head.
            ZONE_HEAD = 0 => Head;
            /// The trunk.
            ZONE_CHEST = 1 => Chest;
            /// An arm or a leg.
            ZONE_LIMB = 2 => Limb;
        }
        HitboxShape {
            /// A box of the whole size.
            SHAPE_BOX = 0 => Box;
            /// A sphere whose diameter is the size's x.
            SHAPE_SPHERE = 1 => Sphere;
            /// An upright capsule whose diameter is the size's x, and whose height is its y.
            SHAPE_CAPSULE = 2 => Capsule;
        }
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
