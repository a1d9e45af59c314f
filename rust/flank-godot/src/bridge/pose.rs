//! Keeps an actor's node and the simulated actor in the same place.

use flank::{Actor, Change, Command, Pose, Vec3};
use godot::prelude::*;

use super::proxy::Proxy;
use super::tree::{self, same_bits};
use super::{ActorLink, Bridge, Carrier, SimulatedActor};
use crate::convert::{ToEngine, inverse, split};
use crate::report::Report;

/// Which of the two leads.
#[derive(Default)]
enum Lead {
    /// The node, which something else moves.
    #[default]
    Node,
    /// The node, which rides on a mover.
    Mover(Carrier),
    /// The motor.
    Motor,
}

#[derive(Default)]
pub struct Placement {
    node: Option<Gd<Node3D>>,
    parent: Option<Gd<Node3D>>,
    lead: Lead,
    /// The node's transform when it was last read or written: local under a motor, in the mover's
    /// space on a mover, and otherwise global. A script has moved the node if it now has another.
    seen: Option<Transform3D>,
    /// What the node keeps of its own transform under a motor.
    scale: Option<Vector3>,
    proxy: Option<Proxy>,
    /// The simulation has the truth, and the node has yet to be put there.
    pub is_loaded: bool,
}

impl Placement {
    #[inline]
    fn watched(&self, node: &Gd<Node3D>) -> Transform3D {
        match &self.lead {
            Lead::Node => tree::placement(node),
            Lead::Mover(carrier) => carrier.offset_of(node),
            Lead::Motor => node.get_transform(),
        }
    }
}

/// The space of the latest parent that was asked for. Siblings come in runs, and share it.
#[derive(Default)]
pub struct ParentSpace(Option<InstanceId>, Option<Transform3D>);

impl ParentSpace {
    /// From the world to a parent, unless that changes nothing.
    #[inline]
    fn inverse_of(&mut self, parent: &Gd<Node3D>) -> Option<Transform3D> {
        let id = parent.instance_id_unchecked();
        if self.0.replace(id) != Some(id) {
            let space = parent
                .is_inside_tree()
                .then(|| parent.get_global_transform());
            self.1 = space
                .filter(|space| *space != Transform3D::IDENTITY)
                .map(inverse);
        }
        self.1
    }
}

/// An upright transform that faces `yaw` degrees to the left.
#[inline]
pub fn upright(feet: Vec3, yaw: f32) -> Transform3D {
    let (sin, cos) = yaw.to_radians().sin_cos();
    Transform3D::from_cols(
        Vector3::new(cos, 0.0, -sin),
        Vector3::UP,
        Vector3::new(sin, 0.0, cos),
        feet.engine(),
    )
}

impl ActorLink {
    /// Works out again who leads, after the actor's tuning or its place in the tree has changed.
    pub(super) fn reset_placement(&self, bridge: &Bridge) {
        let Some((node, id)) = self
            .node()
            .map(|node| node.clone().upcast::<Node3D>())
            .zip(self.id.get())
        else {
            return;
        };
        let placement = &mut *self.placement.borrow_mut();
        let sim = bridge.sim.borrow();
        let has_motor = sim
            .actor(id)
            .is_some_and(|actor| actor.definition().motor.is_some());
        let carrier = || {
            bridge
                .movers
                .borrow()
                .carrier(&node)
                .filter(|_| self.host.get().id().is_none())
        };
        let lead = if has_motor {
            Lead::Motor
        } else {
            carrier().map_or(Lead::Node, Lead::Mover)
        };
        if std::mem::discriminant(&lead) != std::mem::discriminant(&placement.lead) {
            placement.seen = None;
        }
        placement.lead = lead;
        placement.parent = node.get_parent_node_3d();
        placement.proxy = (has_motor && bridge.space.is_some())
            .then(|| placement.proxy.take().or_else(|| Proxy::new(&node)))
            .flatten();
        placement.node = Some(node);
        drop(sim);
        if placement.is_loaded {
            placement.seen = placement.node.as_ref().map(|node| placement.watched(node));
        }
    }

    /// Takes in a move that a script, an animation or Godot's physics has made.
    #[inline]
    pub(super) fn gather(&self, bridge: &Bridge) {
        let placement = &mut *self.placement.borrow_mut();
        let Some(now) = placement.node.as_ref().map(|node| placement.watched(node)) else {
            return;
        };
        if !placement.seen.is_some_and(|seen| same_bits(seen, now)) {
            self.take_move(bridge, placement, now);
        }
    }

    #[cold]
    fn take_move(&self, bridge: &Bridge, placement: &mut Placement, now: Transform3D) {
        let before = placement.seen.replace(now);
        let sim = &mut *bridge.sim.borrow_mut();
        let Some(((node, id), key)) = placement
            .node
            .as_ref()
            .filter(|_| !sim.is_client())
            .zip(self.id.get())
            .zip(self.id.get().and_then(|id| sim.actor_key(id).cloned()))
        else {
            return;
        };
        let pose = match &placement.lead {
            Lead::Mover(carrier) => sim
                .mover(&carrier.key)
                .map_or(Pose::default(), |mover| mover.pose())
                .then(&split(now).0),
            _ => split(tree::placement(node)).0,
        };
        let Some(figure) = sim
            .actor(id)
            .map(Actor::figure)
            .filter(|_| pose.validate().or_report(node).is_some())
        else {
            return;
        };
        let has_moved = before.map_or(figure.feet != pose.position, |before| {
            before.origin != now.origin
        });
        let has_turned = before.is_none_or(|before| before.basis != now.basis)
            && (pose.yaw() - figure.yaw).abs() > 1e-3;
        let teleport = (has_moved && (before.is_none() || matches!(placement.lead, Lead::Motor)))
            .then_some(Change::Teleport(pose.position));
        let changes = match &placement.lead {
            Lead::Motor => [None, None, teleport],
            Lead::Node => [
                Some(Change::Mount(None)),
                Some(Change::Follow(pose)),
                teleport,
            ],
            Lead::Mover(carrier) => [
                Some(Change::Mount(Some(carrier.mount(split(now).0)))),
                Some(Change::Follow(pose)),
                teleport,
            ],
        };
        for change in changes.into_iter().flatten() {
            sim.apply(Command::Actor(key.clone(), change))
                .or_report(node);
        }
        if let Some(intent) = sim.intent_mut(id).filter(|_| has_turned) {
            intent
                .set_look([pose.yaw(), intent.look().y])
                .or_report(node);
        }
        let scale = now.basis.get_scale();
        placement.scale = ((scale - Vector3::ONE).length() > 1e-4).then_some(scale);
    }

    /// Puts the node of an actor with a motor where it was `delay` ticks ago.
    #[inline]
    pub(super) fn draw(&self, bridge: &Bridge, delay: f32, spaces: &mut ParentSpace) {
        let moved = {
            let placement = &mut *self.placement.borrow_mut();
            let sim = bridge.sim.borrow();
            let Some(actor) = self
                .id
                .get()
                .and_then(|id| sim.actor(id))
                .filter(|_| matches!(placement.lead, Lead::Motor))
            else {
                return;
            };
            let figure = actor.figure_on_screen(delay);
            let is_turning = actor.can_act()
                && !actor.is_replica()
                && actor.intent().look().x != actor.figure().yaw;
            let mut transform = upright(
                figure.feet,
                if is_turning {
                    actor.intent().look().x
                } else {
                    figure.yaw
                },
            );
            if let Some(to_local) = placement
                .parent
                .as_ref()
                .and_then(|parent| spaces.inverse_of(parent))
            {
                transform = to_local * transform;
                transform.basis = split(transform).0.engine().basis;
            }
            if let Some(scale) = placement.scale {
                transform = transform.scaled_local(scale);
            }
            (placement.seen.replace(transform) != Some(transform))
                .then(|| placement.node.clone().zip(Some(transform)))
                .flatten()
        };
        if let Some((mut node, transform)) = moved {
            node.set_transform(transform);
        }
    }

    /// Moves its stand-in in Godot's physics.
    #[inline]
    pub(super) fn move_proxy(&self, bridge: &Bridge) {
        let sim = bridge.sim.borrow();
        if let Some((proxy, actor)) = self
            .placement
            .borrow_mut()
            .proxy
            .as_mut()
            .zip(self.id.get().and_then(|id| sim.actor(id)))
        {
            proxy.follow(
                actor,
                if actor.presence() == flank::Presence::Here {
                    self.components.borrow().layers
                } else {
                    0
                },
            );
        }
    }

    /// Puts the node where the simulation has the actor, whoever leads. A body that it lives under comes along.
    pub(super) fn snap(&self, bridge: &Bridge) {
        self.placement.borrow_mut().is_loaded = false;
        self.draw(bridge, 0.0, &mut ParentSpace::default());
        self.move_proxy(bridge);
        self.bring_along(bridge);
    }

    /// Moves a node that normally leads, and the body that it lives under, to the simulated actor.
    pub fn bring_along(&self, bridge: &Bridge) {
        let figure = self
            .id
            .get()
            .and_then(|id| Some(bridge.sim.borrow().actor(id)?.figure()));
        let node = Some(self.placement.borrow())
            .filter(|placement| matches!(placement.lead, Lead::Node))
            .and_then(|placement| placement.node.clone());
        let Some((node, figure)) = node.zip(figure) else {
            return;
        };
        let now = tree::placement(&node);
        // A client knows a figure only to a few millimetres, and a node that is placed more exactly keeps that.
        let turned = (figure.yaw - split(now).0.yaw() + 180.0).rem_euclid(360.0) - 180.0;
        if bridge.sim.borrow().is_client()
            && now.origin.distance_to(figure.feet.engine()) < 0.004
            && turned.abs() < 0.05
        {
            return;
        }
        let turn = upright(Vec3::ZERO, figure.yaw - split(now).0.yaw()).basis;
        let shift = Transform3D::new(turn, figure.feet.engine() - turn * now.origin);
        let mut moved = self
            .host
            .get()
            .get::<Node3D>()
            .filter(|host| host.is_inside_tree())
            .unwrap_or_else(|| node.clone());
        let target = shift * tree::placement(&moved);
        if moved.is_inside_tree() {
            moved.set_global_transform(target);
            moved.reset_physics_interpolation();
        } else {
            moved.set_transform(target);
        }
        self.placement.borrow_mut().seen = Some(tree::placement(&node));
    }
}

impl SimulatedActor {
    /// Teleports or respawns the actor, and brings its node along.
    pub fn relocate(&self, change: Change) {
        if self.change(change).is_empty() && !self.bridge.screening.is_rehearsing() {
            self.link.snap(&self.bridge);
        }
    }

    /// Where the eye is, `delay` ticks ago, and where it looks.
    pub fn eye(&self, delay: f32) -> Transform3D {
        self.read(|actor| {
            let view = actor.view_before(delay);
            upright(actor.figure_on_screen(delay).eye(), view.x)
                .rotated_local(Vector3::RIGHT, view.y.to_radians())
        })
    }

    /// Where its player looks from in this frame: the eye, or a sticky camera or an optic cable.
    pub fn view(&self) -> Transform3D {
        let eye = self.eye(self.bridge.view_delay());
        self.read(|actor| {
            self.bridge
                .plugins()
                .find_map(|plugin| plugin.remote_view(actor))
        })
        .map_or(eye, |place| Transform3D::new(eye.basis, place.engine()))
    }
}
