//! Follows Godot's `NavigationLink3D`s.

use flank::paths::PathLink;
use flank::{Command, Fixture, Kernel, Key};
use godot::prelude::*;

use crate::bridge::tree::Keys;
use crate::convert::ToSim;

/// The metadata that names the ability by which a link is crossed.
const ACTION: &str = "flank_action";
/// How many are looked at in each tick.
const TURNS: usize = 8;

/// The bindings lack the class, because Godot marks it as experimental.
pub fn is_link(node: &Gd<Node>) -> bool {
    node.is_class("NavigationLink3D")
}

struct Link {
    node: Gd<Node3D>,
    key: Key,
    is_refused: bool,
}

#[derive(Default)]
pub struct Links {
    links: Vec<Link>,
    turn: usize,
}

impl Link {
    fn poll(&mut self, sim: &mut Kernel) {
        let node = Some(&self.node).filter(|node| {
            node.is_instance_valid() && node.is_inside_tree() && node.get("enabled").booleanize()
        });
        let fixture = node.map(|node| {
            let mut link = PathLink::default();
            let end = |name: &str| {
                node.to_global(node.get(name).try_to().unwrap_or_default())
                    .sim()
            };
            let cost = |name: &str| node.get(name).try_to().unwrap_or_default();
            (link.from, link.to) = (end("start_position"), end("end_position"));
            (link.enter_cost, link.travel_cost) = (cost("enter_cost"), cost("travel_cost"));
            link.is_two_way = node.get("bidirectional").booleanize();
            let action = node
                .has_meta(ACTION)
                .then(|| node.get_meta(ACTION).to_string());
            link.action = action.filter(|action| !action.is_empty()).map(Into::into);
            Fixture::PathLink(link)
        });
        if sim.fixture(&self.key) != fixture.as_ref() {
            let refusal = sim
                .apply(Command::SetFixture(self.key.clone(), fixture))
                .err();
            if let (false, Some(error)) = (
                std::mem::replace(&mut self.is_refused, refusal.is_some()),
                refusal,
            ) {
                super::leave_out(&self.node, "link", error);
            }
        }
    }
}

impl Links {
    pub fn admit(
        &mut self,
        node: Gd<Node3D>,
        keys: &mut Keys,
        level_root: Option<&Gd<Node>>,
        sim: &mut Kernel,
    ) {
        let place = self
            .links
            .iter()
            .position(|link| link.node == node)
            .unwrap_or_else(|| {
                self.links.push(Link {
                    key: keys.claim(&node, level_root, None),
                    node,
                    is_refused: false,
                });
                self.links.len() - 1
            });
        self.links[place].poll(sim);
    }

    pub fn remove(&mut self, id: InstanceId, keys: &mut Keys, sim: &mut Kernel) {
        for link in self
            .links
            .extract_if(.., |link| link.node.instance_id_unchecked() == id)
        {
            keys.release(&link.key);
            // It is not there if it was switched off.
            let _ = sim.apply(Command::SetFixture(link.key, None));
        }
    }

    pub fn poll(&mut self, sim: &mut Kernel, all: bool) {
        for _ in 0..self.links.len().min(if all { usize::MAX } else { TURNS }) {
            self.turn = (self.turn + 1) % self.links.len();
            self.links[self.turn].poll(sim);
        }
    }
}
