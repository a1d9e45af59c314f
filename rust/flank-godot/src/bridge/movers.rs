//! Links mover nodes to the movers in a simulation.

use super::links::{Link, LinkTable};
use flank::{Checked, Command, Kernel, Key, Mount, MoverState, Pose};
use godot::prelude::*;

use super::tree::{self, same_bits};
use crate::convert::{ToEngine, ToSim, inverse, split};
use crate::mirror::Mirror;
use crate::nodes::FlankMover;
use crate::report::Report;

/// A mover, as the nodes that ride on it need to know it.
#[derive(Clone)]
pub struct Carrier {
    pub key: Key,
    node: InstanceId,
    /// The scale that the mover's node has beyond its pose.
    inner: Transform3D,
}

impl Carrier {
    /// Where a node under the mover is, in the space of the mover's pose.
    pub fn offset_of(&self, node: &Gd<Node3D>) -> Transform3D {
        self.inner * tree::relative(node, self.node)
    }

    pub fn mount(&self, offset: Pose) -> Mount {
        Mount {
            mover: self.key.clone(),
            offset,
        }
    }
}

pub struct MoverPlacement {
    /// `None` until the simulation has it.
    carrier: Option<Carrier>,
    outer: Option<Carrier>,
    /// The node's own transform at the near end, and as it was last written.
    rest: Transform3D,
    written: Transform3D,
    /// From the node's parent to the world, or to the mover that carries this one.
    space: Transform3D,

    /// The state that it brought along, until the simulation has it.
    carried: Option<MoverState>,
}

/// What a mover keeps while it is out of the tree.
pub struct Parked {
    state: MoverState,
    /// From where the node is to its near end.
    to_rest: Transform3D,
}

impl Link<FlankMover, MoverPlacement> {
    fn space(&self) -> Transform3D {
        match (self.node.get_parent_node_3d(), &self.state.outer) {
            (Some(parent), Some(outer)) => outer.offset_of(&parent),
            (Some(parent), None) => parent.get_global_transform(),
            (None, _) => Transform3D::IDENTITY,
        }
    }
}

/// A mover enters the tree after the one that carries it, and so is taken in after that.
pub type MoverLinks = LinkTable<FlankMover, MoverPlacement>;

impl MoverLinks {
    pub fn add(&mut self, node: Gd<FlankMover>, parked: Option<Parked>) {
        let written = node.get_transform();
        let placement = MoverPlacement {
            carrier: None,
            outer: None,
            rest: parked
                .as_ref()
                .map_or(written, |parked| written * parked.to_rest),
            written,
            space: Transform3D::IDENTITY,
            carried: parked.map(|parked| parked.state),
        };
        self.insert(node, placement);
    }

    pub fn remove(&mut self, node: &Gd<FlankMover>, sim: &mut Kernel) -> Option<Parked> {
        let Link {
            key,
            state: placement,
            ..
        } = self.unlink(node)?;
        let state = key
            .as_ref()
            .and_then(|key| sim.mover(key).cloned())
            .or(placement.carried);
        if let Some(key) = key {
            // It is gone already if the simulation refused it.
            let _ = sim.apply(Command::SetMover(key, None));
        }
        Some(Parked {
            state: state?,
            to_rest: inverse(placement.written) * placement.rest,
        })
    }

    /// The mover that a node rides on: the nearest above it whose transform it inherits.
    pub fn carrier(&self, node: &Gd<Node3D>) -> Option<Carrier> {
        if self.is_empty() {
            return None;
        }
        let mut above =
            std::iter::successors(node.get_parent_node_3d(), |node| node.get_parent_node_3d());
        let mover = above.find_map(|node| node.try_cast().ok())?;
        self[self.row(&mover)?].state.carrier.clone()
    }

    /// Notices movers that a script has moved, which shifts their whole path. Returns whether any mover is due.
    ///
    /// Flank moves these nodes in every frame, so a notification would not tell whose move it was.
    pub fn poll(&mut self) -> bool {
        self.update_each(|link| {
            let now = link.node.get_transform();
            let placement = &mut link.state;
            let was_moved = !same_bits(now, placement.written);
            if was_moved {
                placement.rest = if placement.rest == placement.written {
                    now
                } else {
                    now * inverse(placement.written) * placement.rest
                };
                placement.written = now;
            }
            was_moved || !same_bits(link.space(), link.state.space)
        });
        self.has_due()
    }

    pub fn take_in(&mut self, sim: &mut Kernel, level_root: Option<&Gd<Node>>, mirror: &Mirror) {
        if !self.poll() {
            return;
        }
        self.claim_keys(level_root);
        for row in self.take_due() {
            self[row].state.outer = self.carrier(&self[row].node.clone().upcast());
            self[row].send(sim, mirror);
        }
    }

    /// The nodes that have to move to show the movers `delay` ticks ago, each with its new transform.
    pub fn moves(&mut self, sim: &Kernel, delay: f32) -> Vec<(Gd<FlankMover>, Transform3D)> {
        let mut moves = Vec::new();
        self.update_each(|link| {
            if let Some(transform) = link.state.transform(sim, delay)
                && std::mem::replace(&mut link.state.written, transform) != transform
            {
                moves.push((link.node.clone(), transform));
            }
            false
        });
        moves
    }
}

impl MoverPlacement {
    /// The transform at which its node shows the mover as it was `delay` ticks ago.
    fn transform(&self, sim: &Kernel, delay: f32) -> Option<Transform3D> {
        let carrier = self.carrier.as_ref()?;
        let pose = sim.mover(&carrier.key)?.local_pose_on_screen(delay);
        Some(inverse(self.space) * pose.engine() * carrier.inner)
    }
}

impl Link<FlankMover, MoverPlacement> {
    fn send(&mut self, sim: &mut Kernel, mirror: &Mirror) {
        let Some(key) = self.key.clone() else { return };
        self.state.space = self.space();
        let placement = &mut self.state;
        let (origin, inner) = split(placement.space * placement.rest);
        if placement
            .carrier
            .as_ref()
            .is_none_or(|old| old.inner != inner)
        {
            placement.carrier = Some(Carrier {
                key: key.clone(),
                node: self.node.instance_id(),
                inner,
            });
            mirror.refresh(&self.node.clone().upcast());
        }
        let mut definition = self.node.bind().build();
        definition.travel = (placement.space.basis * definition.travel.engine()).sim();
        definition.origin = origin;
        definition.parent = placement.outer.as_ref().map(|outer| outer.key.clone());
        if let Some(definition) = Checked::new(definition).or_report(&self.node) {
            sim.apply(Command::SetMover(key.clone(), Some(definition)))
                .or_report(&self.node);
            if let Some(state) = placement.carried.take() {
                sim.restore_mover(&key, &state);
            }
        }
    }
}
