//! Ties mover nodes to the movers in a simulation.

use flank::{Checked, Command, Kernel, Key, Mount, MoverState, Pose};
use godot::prelude::*;

use super::tree::{self, Keys, same_bits};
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

struct MoverLink {
    node: Gd<FlankMover>,
    /// `None` until the simulation has it.
    carrier: Option<Carrier>,
    outer: Option<Carrier>,
    /// The node's own transform at the near end, and as it was last written.
    rest: Transform3D,
    written: Transform3D,
    /// From the node's parent to the world, or to the mover that carries this one.
    space: Transform3D,
    is_stale: bool,
    /// The state that it brought along, until the simulation has it.
    carried: Option<MoverState>,
}

/// What a mover keeps while it is out of the tree.
pub struct Parked {
    state: MoverState,
    /// From where the node is to its near end.
    to_rest: Transform3D,
}

impl MoverLink {
    fn space(&self) -> Transform3D {
        match (self.node.get_parent_node_3d(), &self.outer) {
            (Some(parent), Some(outer)) => outer.offset_of(&parent),
            (Some(parent), None) => parent.get_global_transform(),
            (None, _) => Transform3D::IDENTITY,
        }
    }
}

/// In the order in which they entered the tree, so a mover comes after the one that carries it.
#[derive(Default)]
pub struct MoverLinks {
    links: Vec<MoverLink>,
    keys: Keys,
}

impl MoverLinks {
    pub fn nodes(&self) -> impl Iterator<Item = Gd<Node>> {
        self.links.iter().map(|link| link.node.clone().upcast())
    }

    pub fn add(&mut self, node: Gd<FlankMover>, parked: Option<Parked>) {
        let written = node.get_transform();
        let rest = parked
            .as_ref()
            .map_or(written, |parked| written * parked.to_rest);
        self.links.push(MoverLink {
            node,
            carrier: None,
            outer: None,
            rest,
            written,
            space: Transform3D::IDENTITY,
            is_stale: true,
            carried: parked.map(|parked| parked.state),
        });
    }

    pub fn remove(&mut self, node: &Gd<FlankMover>, sim: &mut Kernel) -> Option<Parked> {
        let link = self
            .links
            .remove(self.links.iter().position(|link| link.node == *node)?);
        let key = link.carrier.map(|carrier| carrier.key);
        let state = key
            .as_ref()
            .and_then(|key| sim.mover(key).cloned())
            .or(link.carried);
        if let Some(key) = key {
            self.keys.release(&key);
            // It is gone already if the simulation refused it.
            let _ = sim.apply(Command::SetMover(key, None));
        }
        Some(Parked {
            state: state?,
            to_rest: inverse(link.written) * link.rest,
        })
    }

    /// Has one mover's tuning read again, or everyone's.
    pub fn touch(&mut self, node: Option<&Gd<FlankMover>>) {
        self.links
            .iter_mut()
            .filter(|link| node.is_none_or(|node| link.node == *node))
            .for_each(|link| link.is_stale = true);
    }

    pub fn key(&self, node: &Gd<FlankMover>) -> Option<Key> {
        self.carrier_of(node).map(|carrier| carrier.key)
    }

    pub fn node(&self, key: &Key) -> Option<Gd<FlankMover>> {
        self.keys.node(key)
    }

    fn carrier_of(&self, node: &Gd<FlankMover>) -> Option<Carrier> {
        self.links
            .iter()
            .find(|link| link.node == *node)?
            .carrier
            .clone()
    }

    /// The mover that a node rides on: the nearest above it whose transform it inherits.
    pub fn carrier(&self, node: &Gd<Node3D>) -> Option<Carrier> {
        let mut above = std::iter::successors(
            Some(node.clone())
                .filter(|_| !self.links.is_empty())?
                .get_parent_node_3d(),
            |node| node.get_parent_node_3d(),
        );
        self.carrier_of(&above.find_map(|node| node.try_cast().ok())?)
    }

    /// Notices movers that a script has moved. Such a move shifts the whole path. Returns whether there were any.
    pub fn poll(&mut self) -> bool {
        for link in &mut self.links {
            let now = link.node.get_transform();
            if !same_bits(now, link.written) {
                link.rest = if link.rest == link.written {
                    now
                } else {
                    now * inverse(link.written) * link.rest
                };
                (link.written, link.is_stale) = (now, true);
            }
            link.is_stale |= !same_bits(link.space(), link.space);
        }
        self.links.iter().any(|link| link.is_stale)
    }

    pub fn take_in(&mut self, sim: &mut Kernel, level_root: Option<&Gd<Node>>, mirror: &Mirror) {
        if !self.poll() {
            return;
        }
        for place in 0..self.links.len() {
            if !std::mem::take(&mut self.links[place].is_stale) {
                continue;
            }
            let spatial = self.links[place].node.clone().upcast::<Node3D>();
            self.links[place].outer = self.carrier(&spatial);
            let link = &mut self.links[place];
            link.space = link.space();
            let (origin, inner) = split(link.space * link.rest);
            if link.carrier.as_ref().is_none_or(|old| old.inner != inner) {
                let key = link.carrier.take().map_or_else(
                    || self.keys.claim(&spatial, level_root, None),
                    |old| old.key,
                );
                link.carrier = Some(Carrier {
                    key,
                    node: spatial.instance_id(),
                    inner,
                });
                mirror.refresh(&spatial.upcast());
            }
            let mut definition = link.node.bind().build();
            definition.travel = (link.space.basis * definition.travel.engine()).sim();
            (definition.origin, definition.parent) =
                (origin, link.outer.as_ref().map(|outer| outer.key.clone()));
            if let Some((carrier, definition)) = link
                .carrier
                .as_ref()
                .zip(Checked::new(definition).or_report(&link.node))
            {
                sim.apply(Command::SetMover(carrier.key.clone(), Some(definition)))
                    .or_report(&link.node);
                link.carried
                    .take()
                    .inspect(|state| sim.restore_mover(&carrier.key, state));
            }
        }
    }

    /// The nodes that have to move to show the movers `delay` ticks ago, each with its new transform.
    pub fn moves(&mut self, sim: &Kernel, delay: f32) -> Vec<(Gd<FlankMover>, Transform3D)> {
        let moved = self.links.iter_mut().filter_map(|link| {
            let carrier = link.carrier.as_ref()?;
            let transform = inverse(link.space)
                * sim
                    .mover(&carrier.key)?
                    .local_pose_on_screen(delay)
                    .engine()
                * carrier.inner;
            (std::mem::replace(&mut link.written, transform) != transform)
                .then(|| (link.node.clone(), transform))
        });
        moved.collect()
    }
}
