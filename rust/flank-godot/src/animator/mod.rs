//! The node that animates a character from its actor.

mod activity;
mod bake;
mod body;
mod detail;
mod feet;
mod fit;
mod hands;
mod limbs;
mod values;

use std::cell::{Cell, RefCell};

use flank::{Change, Checked, HitboxRig, Invalid};
use godot::classes::animation_mixer::AnimationCallbackModeProcess as CallbackMode;
use godot::classes::{AnimationTree, Skeleton3D};
use godot::prelude::*;

use crate::bridge::{Visibility, emit, tree};
use crate::convert::{ToEngine, ToSim, check_point, split};
use crate::events::Handle;
use crate::lists::Table;
use crate::nodes::OfActor;
use crate::nodes::component::Membership;
use crate::nodes::{FlankActor, assembly};
use crate::report::{self, Report};
use crate::resources::FlankHitboxRig;
use body::{Bent, Body};
use detail::{LevelOfDetail, PoseTimer};
use feet::{Feet, Ground};
use values::{Hold, Values};

/// After Flank has placed the actors, and before any `AnimationTree` with the usual priority.
const PRIORITY: i32 = -1000;

flank_class! {
    /// Animates a character from its [FlankActor], and gives the actor that character's hitboxes.
    ///
    /// Each frame it sets the [member parameters] of an [AnimationTree]. Then it bends the bones
    /// for the aim and the lean, so those need no clips, and puts the hands on the weapon and the feet on the ground. The bones have the names of
    /// [SkeletonProfileHumanoid], and the character faces the actor's -Z.
    class FlankAnimator: Node {
        rules: LevelOfDetail,
        membership: Membership,
        chosen_tree: Handle,
        chosen_skeleton: Handle,
        routes: Dictionary<StringName, StringName>,
        #[init(val = true)]
        aims: bool,
        #[init(val = true)]
        leans: bool,
        chosen_grip: Handle,
        hold: Cell<Hold>,
        plants: bool,
        feet: Cell<Feet>,
        /// The time since the feet were last put on the ground, or `None` where they are not.
        footing_seconds: Cell<Option<f32>>,
        trunk_depth: Cell<f32>,
        rig: Option<Gd<FlankHitboxRig>>,
        is_live: bool,
        /// The tree, the skeleton and the actor that it works with.
        found: Cell<Option<[Handle; 3]>>,
        values: Cell<Values>,
        bent: RefCell<Bent>,
        pose_timer: PoseTimer,
        /// The tree that it advances itself, and the callback mode that the tree had before.
        driven: Cell<Option<(Handle, CallbackMode)>>,
    }
    live {
        /// Whether the hands are on the weapon. Turn it off while a clip needs them for something else.
        holds_weapon: bool => |this| this.bind().hold.get().is_held,
            |this, is_held| this.bind().change_hold(|hold| hold.is_held = is_held);
        /// Where the left wrist goes, in the space of the [member grip]. An arm that is too short holds the weapon further back.
        foregrip: Vector3 => |this| this.bind().hold.get().foregrip.engine(),
            |this, point| if check_point("foregrip", point).or_report(&this).is_some() {
                this.bind().change_hold(|hold| hold.foregrip = point.sim());
            };
    }
    tuning {
        /// The tree to feed. When empty, the first one under the actor.
        #[export]
        animation_tree: Option<Gd<AnimationTree>> => chosen_tree;
        /// The skeleton to bend and to fit hitboxes to. When empty, the first one under the actor.
        #[export]
        skeleton: Option<Gd<Skeleton3D>> => chosen_skeleton;
        /// For each parameter of the tree, such as `parameters/move/blend_position`, the name of the
        /// value that it gets. [method get_value] lists the names.
        #[export]
        parameters: Table<StringName> => routes;
        /// Whether the spine, the arms and the head follow the aim up and down.
        #[export]
        bends_to_aim: bool => aims;
        /// Whether the hips and the spine follow the lean.
        #[export]
        bends_to_lean: bool => leans;
        /// The node that carries the weapon, with the barrel along its -Z. It is a child of a [BoneAttachment3D] on `RightHand`.
        /// The arms then keep the barrel on the aim and the left hand on the [member foregrip]. When empty, they follow their clips.
        #[export_group(name = "Inverse Kinematics")]
        #[export]
        grip: Option<Gd<Node3D>> => chosen_grip;
        /// Whether the feet are put on slopes and steps. With [member level_of_detail], that is only done on
        /// the screen and within three times the [member full_rate_distance].
        #[export]
        plants_feet: bool => plants;
        /// Whether a character that is far from every camera, or off the screen, is posed less often. It still moves smoothly.
        /// The animator then advances the tree itself. It has no effect with [member hitboxes_follow_bones], or in a world with no camera.
        #[export_group(name = "Level of Detail")]
        #[export]
        level_of_detail: bool => rules.is_on;
        /// Within this distance, a character on the screen is posed in every frame. A zoom counts as being nearer.
        #[export(range = (1.0, 100.0, 0.1, or_greater, suffix = "m"))]
        full_rate_distance: f32 => rules.full_rate_distance;
        /// The actor's hitboxes, in place of a human's. Press **Fit Hitboxes** to make it, and again
        /// after changing the character or its clips.
        #[export_group(name = "Hitboxes")]
        #[export]
        hitbox_rig: Option<Gd<FlankHitboxRig>> => rig;
        /// Whether the rig's hitboxes follow the live bones instead of their baked poses. They then
        /// match every clip, but depend on the frame rate: they are not saved, not hashed, not traced
        /// between ticks, and not there without the engine.
        #[export]
        hitboxes_follow_bones: bool => is_live;
    }
    signals {
        /// The character is about to be posed, so many seconds after its last pose. Set your own parameters of the
        /// tree here, and not in `_process`, and they follow the [member level_of_detail] too.
        posing(seconds: f32);
    }
}

#[flank_api(secondary)]
impl FlankAnimator {
    /// One of the values that it feeds to the tree.
    ///
    /// - `velocity`: a [Vector2] in metres a second, x to the right and y forward. `speed` is its length, and there is `vertical_speed`.
    /// - `gait`, `stance` and `weapon_state`: the constants of [FlankMotor] and [FlankWeapon].
    /// - `posture`: 0 standing, 1 crouched and 2 prone. `crouched` is its first half and `prone` its second, each from 0 to 1.
    /// - `aim_pitch` and `lean`: from -1, down or left, to 1. `aiming`: from 0 to 1.
    /// - `weapon_progress`: of a reload or a draw, from 0 to 1. `reload_progress`: of the latest reload.
    /// - `reloading`, `equipping`, `sprinting`, `airborne`, `striking` and `dead`: weights that ease between 0 and 1.
    /// - `fired`, `hit` and `struck`: for the `request` of a one-shot node. They are null until they fire. `struck` fires as the tag `state.striking` begins.
    /// - `activity`: `climb`, `vault`, `mantle`, `slide`, `swim` or `dive`, by the tags under `state.traversal`, or else an empty name.
    /// - `hands`: `grapple`, `struggle`, `tow`, `stroll` or `hang`, or an empty name while they hold a weapon.
    #[func]
    fn get_value(&self, value_name: StringName) -> Variant {
        self.values
            .get()
            .get(value_name.sim().as_str())
            .ok_or_else(|| format!("there is no value \"{value_name}\""))
            .or_report(&self.to_gd())
            .unwrap_or_default()
    }

    /// Fits hitboxes to the skeleton and bakes them, by posing the tree. Give the result to
    /// [member hitbox_rig]. It is null after an error.
    #[func(gd_self)]
    fn fit_hitboxes(this: Gd<Self>) -> Option<Gd<FlankHitboxRig>> {
        this.bind().found.take();
        let parts = this
            .bind()
            .tree()
            .filter(|tree| tree.is_inside_tree())
            .zip(this.bind().body());
        let (tree, body) = parts
            .ok_or("fitting needs an AnimationTree and a Skeleton3D, inside the scene tree")
            .or_report(&this)?;
        bake::bake(&this, tree, body).or_report(&this)
    }
}

impl FlankAnimator {
    pub fn build(&self) -> Result<Option<Checked<HitboxRig>>, Invalid> {
        self.rig
            .as_ref()
            .map(|rig| rig.bind().build())
            .transpose()
            .map_err(|error| error.within("hitbox_rig"))
    }

    /// A character that is edited in a scene of its own has no actor, and its root stands for one.
    fn search(&self) -> [Handle; 3] {
        let this = self.to_gd().upcast::<Node>();
        let Some(root) = tree::above::<FlankActor>(&this)
            .map(Gd::upcast)
            .or_else(|| this.get_owner())
            .or_else(|| this.get_parent())
        else {
            return Default::default();
        };
        let tree = self.chosen_tree.get().or_else(|| {
            assembly::components::<AnimationTree>(&root)
                .into_iter()
                .next()
        });
        let skeleton = self
            .chosen_skeleton
            .get()
            .or_else(|| assembly::components::<Skeleton3D>(&root).into_iter().next());
        [
            Handle::of(tree.as_ref()),
            Handle::of(skeleton.as_ref()),
            Handle::of(Some(&root)),
        ]
    }

    fn found(&self) -> [Handle; 3] {
        self.found.get().unwrap_or_else(|| self.search())
    }

    fn tree(&self) -> Option<Gd<AnimationTree>> {
        self.found()[0].get()
    }

    fn body(&self) -> Option<Body> {
        let [_, skeleton, root] = self.found();
        Some(Body::new(skeleton.get()?, root.id()?))
    }

    fn feed(&self, tree: &mut Gd<AnimationTree>) {
        let values = self.values.get();
        for (path, name) in self.routes.iter_shared() {
            values
                .get(name.sim().as_str())
                .filter(|value| !value.is_nil())
                .inspect(|value| tree.set(&path, value));
        }
    }

    fn bend(&self) {
        let (Some(mut body), values, bent) =
            (self.body(), self.values.get(), &mut *self.bent.borrow_mut())
        else {
            return;
        };
        body.straighten(bent);
        body.lie_on_floor(&values, self.trunk_depth.get(), bent);
        if self.leans {
            body.lean(&values, bent);
        }
        if self.aims {
            body.pitch(&values, bent);
        }
        self.plant_feet(&mut body, &values, bent);
        if let Some(grip) = self.chosen_grip.get::<Node3D>() {
            hands::hold(&mut body, &values, split(grip.get_transform()).0, bent);
        }
    }

    fn plant_feet(&self, body: &mut Body, values: &Values, bent: &mut Bent) {
        let Some(seconds) = self.footing_seconds.get() else {
            return;
        };
        let Some((simulated, actor)) = self.simulated().zip(self.found()[2].get::<Node3D>()) else {
            return;
        };
        let sim = simulated.bridge.sim.borrow();
        let ground = values.is_on_its_feet().then(|| Ground {
            sim: &sim,
            actor: split(tree::placement(&actor)).0,
        });
        let mut feet = self.feet.get();
        feet.plant(body, ground.as_ref(), values.stillness(), seconds, bent);
        self.feet.set(feet);
    }

    fn change_hold(&self, change: impl FnOnce(&mut Hold)) {
        let mut hold = self.hold.get();
        change(&mut hold);
        self.hold.set(hold);
    }

    fn pose_hitboxes(&self) {
        let parts = self
            .rig
            .as_ref()
            .filter(|_| self.is_live)
            .and_then(|rig| rig.bind().parts().ok());
        if let Some(((parts, body), simulated)) = parts
            .and_then(|parts| Some((parts, self.body()?)))
            .zip(self.simulated())
        {
            simulated.change(Change::PoseHitboxes(bake::place(&body, &parts)));
        }
    }

    /// Finds its tree and skeleton, and listens to those that are new.
    fn attach(&self) {
        let found = self.search();
        let this = self.to_gd();
        let earlier = self.found.replace(Some(found)).unwrap_or_default();
        if found[1] != earlier[1] {
            self.bent.take();
        }
        let parts = self.rig.as_ref().and_then(|rig| rig.bind().parts().ok());
        self.trunk_depth
            .set(fit::trunk_depth(&parts.unwrap_or_default()));
        let listeners = [
            ("mixer_applied", Self::bend as fn(&Self)),
            ("skeleton_updated", Self::pose_hitboxes),
        ];
        for (place, (signal, listen)) in listeners
            .into_iter()
            .enumerate()
            .filter(|(place, _)| found[*place] != earlier[*place])
        {
            let source = found[place];
            let handle = Handle::of(Some(&this));
            let listener = this.linked_callable(signal, move |_| {
                handle
                    .get::<Self>()
                    .filter(|this| this.bind().found()[place] == source)
                    .inspect(|this| listen(&this.bind()));
            });
            source
                .get::<Object>()
                .map(|mut source| source.connect(signal, &listener));
        }
        if found != earlier {
            self.problem()
                .inspect(|problem| report::warn(&this, problem));
        }
    }

    fn start(&mut self) {
        if !crate::in_editor() {
            self.pose_timer = PoseTimer::starting_at(self.base().instance_id().to_i64());
            self.base_mut().set_process_priority(PRIORITY);
            self.base_mut().set_process_internal(true);
        }
    }

    /// Takes over the advancing of its tree, or gives that back.
    fn drive(&self, wanted: bool) {
        let tree = self.tree().filter(|_| wanted && self.rules.is_on);
        let driven = self.driven.get();
        if driven.map(|(tree, _)| tree).unwrap_or_default() == Handle::of(tree.as_ref()) {
            return;
        }
        if let Some((mut old, mode)) =
            driven.and_then(|(old, mode)| Some((old.get::<AnimationTree>()?, mode)))
        {
            old.set_callback_mode_process(mode);
        }
        self.driven.set(tree.map(|mut tree| {
            let mode = tree.get_callback_mode_process();
            tree.set_callback_mode_process(CallbackMode::MANUAL);
            (Handle::of(Some(&tree)), mode)
        }));
    }

    fn stop(&mut self) {
        self.drive(false);
    }

    fn animate(&mut self) {
        let this = self.to_gd();
        let frame = self.base().get_process_delta_time() as f32;
        let is_retuned = self.membership.take_change();
        let may_skip = self.rules.is_on && !self.is_live && !is_retuned;
        let visibility = (self.membership.link())
            .filter(|_| may_skip)
            .map_or(Visibility::UNKNOWN, |link| link.visibility(detail::RADIUS));
        let Some(seconds) =
            self.pose_timer
                .advance(frame, visibility, self.rules.full_rate_distance)
        else {
            return;
        };
        let shows_feet = self.plants && self.rules.shows_feet(visibility);
        self.footing_seconds.set(shows_feet.then_some(seconds));
        let _unbound = self.base_mut();
        let driven = this.bind().pose(seconds, is_retuned);
        // The signal and the tree's tracks can call scripts, so nothing is bound.
        emit(Handle::of(Some(&this)), "posing", || [seconds.to_variant()]);
        let is_running = |tree: &Gd<AnimationTree>| {
            tree.is_instance_valid() && tree.is_active() && tree.can_process()
        };
        if let Some(mut tree) = driven.filter(is_running) {
            tree.advance(seconds.into());
        }
    }

    /// Feeds the tree, and returns it if the animator has to advance it.
    fn pose(&self, seconds: f32, is_retuned: bool) -> Option<Gd<AnimationTree>> {
        if is_retuned || self.tree().is_none() || self.found()[1].get::<Skeleton3D>().is_none() {
            self.attach();
            self.drive(true);
        }
        if let Some(simulated) = self.simulated() {
            let mut values = self.values.get();
            simulated.read(|actor| {
                values.follow(
                    actor,
                    self.hold.get(),
                    simulated.bridge.view_delay(),
                    seconds,
                )
            });
            self.values.set(values);
            self.feed(&mut self.tree()?);
        }
        self.driven.get()?.0.get()
    }

    fn problem(&self) -> Option<String> {
        let [tree, skeleton, _] = self.search();
        let Some(tree) = tree
            .get::<AnimationTree>()
            .filter(|_| skeleton.id().is_some())
        else {
            return Some(
                "Put an AnimationTree and a Skeleton3D under the actor, or choose them here."
                    .into(),
            );
        };
        let wrong = self.routes.iter_shared().find_map(|(path, name)| {
            match Values::default().get(&name.to_string()) {
                None => Some(format!(
                    "Change \"{name}\" in the parameters: FlankAnimator.get_value lists the names."
                )),
                Some(_) => tree.get(&path).is_nil().then(|| {
                    format!("Change \"{path}\" in the parameters: the tree has no such parameter.")
                }),
            }
        });
        wrong
            .or_else(|| self.missing_bones(&skeleton.get()?))
            .or_else(|| self.build().err().map(|error| error.to_string()))
    }

    fn missing_bones(&self, skeleton: &Gd<Skeleton3D>) -> Option<String> {
        let arms = hands::ARMS
            .iter()
            .filter(|_| self.chosen_grip.id().is_some());
        let legs = feet::LEGS.iter().filter(|_| self.plants);
        let missing: Vec<_> = (arms.chain(legs).flatten().copied())
            .filter(|name| skeleton.find_bone(*name) < 0)
            .collect();
        (!missing.is_empty()).then(|| {
            format!(
                "Inverse kinematics needs bones that the skeleton does not have: {}. Map them to SkeletonProfileHumanoid as the model is imported.",
                missing.join(", ")
            )
        })
    }
}

component!(FlankAnimator: INode, NodeNotification, POST_ENTER_TREE => Self::start, INTERNAL_PROCESS => Self::animate, UNPARENTED => Self::stop);
