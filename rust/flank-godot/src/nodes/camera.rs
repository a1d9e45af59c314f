//! The camera that joins a game's own controller to an actor.

use flank::{Stance, Vec2};
use godot::classes::Camera3D;
use godot::classes::notify::Node3DNotification;
use godot::prelude::*;

use super::{FlankActor, assembly};
use crate::bridge::{SimulatedActor, opt_out_of_interpolation, tree};
use crate::class::Tuned;
use crate::convert::{ToSim, inverse, split};
use crate::events::Handle;
use crate::nodes::OfActor;
use crate::report;

/// After the game's own scripts, and before the tick.
const PRIORITY: i32 = 1000;
/// How quickly recoil that was pulled down is given back, in degrees a second.
const DRIFT_SPEED: f32 = 18.0;

flank_class! {
    /// Gives a game's own first-person controller aim, recoil and zoom, with no script.
    ///
    /// Put it under the controller's camera or head, and a [FlankActor] without a motor under the
    /// controller's body. It becomes the current camera if the actor is locally controlled, with the
    /// lens of the camera above it. The actor looks where its parent points,
    /// shots go to the middle of its picture, and recoil and zoom are added on top. When the
    /// controller lowers it below 80% of its greatest height the actor crouches, and below 40% lies down.
    /// Under physics interpolation it makes itself top level, and follows its parent as that is drawn.
    class FlankCamera: Camera3D {
        chosen: Handle,
        turns_parent: bool,
        /// The field of view from the hip, and the one that was last set here.
        fovs: [f32; 2],
        /// The actor's kept recoil when it was last seen, and how much of that the picture still has.
        kept: Option<Vec2>,
        drift: Vec2,
        /// Its greatest height above the actor's feet so far.
        tallest: f32,
        /// How many states the bridge had loaded in the last frame.
        loads: u32,
        found: Handle,
        /// While it is top level: its place in its parent, and the one in the world that was last set here.
        detached: Option<(Vector3, Vector3)>,
    }
    tuning {
        /// The actor. When empty, the nearest one under a node above this.
        #[export]
        actor: Option<Gd<FlankActor>> => chosen;
        /// Whether recoil that the player has pulled down is passed on to the parent's pitch, so
        /// that the view stays where they hold it. Leave it off for a controller that keeps its
        /// pitch in a variable: the view then sinks back by all of the recoil.
        #[export]
        writes_back: bool => turns_parent;
    }
}

impl FlankCamera {
    fn find_actor(&self) -> Option<Gd<FlankActor>> {
        let near = |node: Gd<Node>| {
            node.clone()
                .try_cast()
                .ok()
                .or_else(|| assembly::components::<FlankActor>(&node).into_iter().next())
        };
        // Only as far up as the controller's body, so that it never picks some other actor of the level.
        let this = self.to_gd().upcast::<Node>();
        let top = tree::above::<godot::classes::PhysicsBody3D>(&this)
            .map(Gd::upcast)
            .or_else(|| this.get_owner());
        self.chosen.get().or_else(|| {
            tree::lineage(&this)
                .skip(1)
                .filter(|node| {
                    top.as_ref()
                        .is_some_and(|top| top == node || top.is_ancestor_of(node))
                })
                .find_map(near)
        })
    }

    fn start(&mut self) {
        let is_local = self
            .find_actor()
            .is_none_or(|actor| actor.bind().is_locally_controlled());
        self.problem()
            .inspect(|problem| report::warn(&self.to_gd(), problem));
        let mut this = self.base_mut();
        this.set_process_priority(PRIORITY);
        this.set_physics_process_priority(PRIORITY);
        this.set_process(true);
        this.set_physics_process(true);
        if let Some(parent) = this
            .get_parent()
            .and_then(|parent| parent.try_cast::<Camera3D>().ok())
        {
            for property in [
                "near",
                "far",
                "cull_mask",
                "keep_aspect",
                "environment",
                "attributes",
                "compositor",
            ] {
                this.set(property, &parent.get(property));
            }
        }
        if is_local {
            this.make_current();
        }
    }

    /// Takes over the recoil that has passed into the actor's look, which the parent knows nothing of.
    fn absorb_recoil(&mut self, simulated: &SimulatedActor, parent: &mut Gd<Node3D>, seconds: f32) {
        let kept = simulated.read(flank::Actor::kept_recoil);
        if std::mem::replace(&mut self.loads, simulated.bridge.loads.get()) != self.loads {
            (self.kept, self.drift) = Default::default();
        }
        let new = kept - self.kept.replace(kept).unwrap_or(kept);
        self.drift = self.drift.move_towards(Vec2::ZERO, DRIFT_SPEED * seconds) + new;
        if self.turns_parent && self.drift.y != 0.0 {
            parent.rotate_object_local(
                Vector3::RIGHT,
                std::mem::take(&mut self.drift.y).to_radians(),
            );
        }
    }

    fn follow_height(&mut self, simulated: &SimulatedActor, height: f32) {
        self.tallest = self.tallest.max(height);
        let stance = match height / self.tallest.max(0.1) {
            ..0.4 => Stance::Prone,
            ..0.8 => Stance::Crouched,
            _ => Stance::Standing,
        };
        if simulated.read(|actor| actor.is_alive() && actor.stance() != stance) {
            simulated.control(|intent| intent.request_stance(stance));
        }
    }

    fn local_transform(&self) -> Transform3D {
        let mut local = self.base().get_transform();
        if let Some((offset, _)) = self
            .detached
            .filter(|(_, written)| *written == local.origin)
        {
            local.origin = offset;
        }
        local
    }

    /// Under physics interpolation it follows its parent by itself, as that is drawn. Godot would smooth recoil a
    /// second time, and for a camera that only opts out, it projects points from where the parent is not drawn yet.
    fn place(&mut self, space: Transform3D, local: Transform3D) {
        let mut this = self.to_gd().upcast::<Node3D>();
        if self.detached.is_none() && !this.is_physics_interpolated_and_enabled() {
            return self.base_mut().set_transform(local);
        }
        let global = space * local;
        let is_new = self
            .detached
            .replace((local.origin, global.origin))
            .is_none();
        let _unbound = self.base_mut();
        if is_new {
            opt_out_of_interpolation(&mut this);
            this.set_as_top_level(true);
        }
        this.set_transform(global);
    }

    fn follow(&mut self, seconds: f32) {
        if self.found.get::<FlankActor>().is_none() {
            (self.found, self.kept) = (Handle::of(self.find_actor().as_ref()), None);
        }
        let simulated = self
            .found
            .get::<FlankActor>()
            .and_then(|actor| actor.simulated());
        let parent = self
            .base()
            .get_parent()
            .and_then(|parent| parent.try_cast::<Node3D>().ok());
        let Some((simulated, mut parent)) = simulated.zip(parent) else {
            return;
        };
        simulated.link.camera.set(Handle::of(Some(&self.to_gd())));
        self.absorb_recoil(&simulated, &mut parent, seconds);
        let space = parent.get_global_transform_interpolated();
        simulated.try_control(|intent| {
            intent
                .look_along(-space.basis.col_c().sim())
                .and_then(|()| intent.set_look(intent.look() + self.drift))
        });

        let delay = simulated.bridge.view_delay();
        let mut local = self.local_transform();
        self.follow_height(
            &simulated,
            (parent.get_global_transform() * local.origin).y
                - simulated.read(flank::Actor::position).y,
        );
        let eye = simulated.eye(delay);
        simulated.try_control(|intent| {
            intent.set_view_offset((inverse(eye) * (space * local.origin)).sim())
        });
        // The parent's roll is kept, for controllers that tilt the head.
        let forward = split(space).0.rotation.conjugate() * -eye.basis.col_c().sim();
        local.basis = Basis::from_euler(
            EulerOrder::YXZ,
            Vector3::new(
                forward.y.clamp(-1.0, 1.0).asin(),
                (-forward.x).atan2(-forward.z),
                0.0,
            ),
        );
        self.place(space, local);

        let own = Some(self.base().get_fov())
            .filter(|fov| *fov != self.fovs[1])
            .unwrap_or(self.fovs[0]);
        let hip = parent
            .try_cast::<Camera3D>()
            .map_or(own, |camera| camera.get_fov());
        let zoom = simulated.magnification(delay);
        let fov = (((hip.to_radians() / 2.0).tan() / zoom).atan().to_degrees() * 2.0).max(1.0);
        self.fovs = [own, fov];
        self.base_mut().set_fov(fov);
    }

    fn problem(&self) -> Option<String> {
        self.find_actor()
            .is_none()
            .then(|| "Put a FlankActor under the controller's body, or choose one here.".into())
    }
}

impl Tuned for FlankCamera {
    fn retuned(&mut self) {
        self.found = Handle::default();
    }
}

#[flank_api]
impl godot::classes::ICamera3D for FlankCamera {
    fn on_notification(&mut self, what: Node3DNotification) {
        match what {
            _ if ![
                Node3DNotification::READY,
                Node3DNotification::PROCESS,
                Node3DNotification::PHYSICS_PROCESS,
            ]
            .contains(&what)
                || crate::in_editor() => {}
            Node3DNotification::READY => self.start(),
            Node3DNotification::PROCESS => {
                let seconds = self.base().get_process_delta_time() as f32;
                self.follow(seconds);
            }
            _ => self.follow(0.0),
        }
    }

    fn get_configuration_warnings(&self) -> PackedStringArray {
        report::warnings([self.problem()])
    }
}
