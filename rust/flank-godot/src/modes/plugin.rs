//! How matches and telemetry join the bridge.

use std::rc::Rc;

use flank::modes::Site;
use flank::net::PeerId;
use flank::prelude::*;
use flank::{Event, Fixture, HookCall, Kernel, Key, Name, Vec3};
use godot::prelude::*;

use super::context::FlankMatchContext;
use super::link::{Matches, arguments};
use super::telemetry::FlankTelemetry;
use super::{FIGHTER, FlankRuleset};
use crate::bridge::debug::{Draw, circle};
use crate::bridge::online::Member;
use crate::bridge::{Bridge, BridgePlugin};
use crate::context::Visit;

/// The peer of an actor whom no machine drives.
const NOBODY: PeerId = 0;

register_bridge_plugin!(Matches);

impl Bridge {
    pub(super) fn matches(&self) -> &Matches {
        self.plugin()
    }
}

impl Matches {
    /// Only live play is told of.
    fn telemetry(&self, bridge: &Bridge) -> Option<Gd<FlankTelemetry>> {
        let node = self.telemetry.get().get()?;
        (!bridge.sim.borrow().is_replaying() && !bridge.screening.is_away()).then_some(node)
    }
}

impl BridgePlugin for Matches {
    fn before_play(&self, bridge: &Bridge) {
        bridge.open_match();
    }

    fn after_tick(&self, bridge: &Bridge) {
        if let Some(mut node) = self.telemetry(bridge) {
            node.bind_mut().end_tick(&bridge.sim.borrow());
        }
    }

    fn debug_lines(&self, sim: &mut Kernel, _: Option<Vec3>, draw: Draw) {
        for (_, fixture) in sim.fixtures() {
            if let Some(site) = fixture.get::<Site>() {
                circle(site.position, site.radius, Color::ORANGE, draw);
            } else if let Fixture::Spawn(point) = fixture {
                circle(point.pose.position, 0.4, Color::SKY_BLUE, draw);
            }
        }
    }

    fn signal(&self, bridge: &Bridge, event: &Event) {
        if let Some(mut node) = self.telemetry(bridge) {
            node.bind_mut().note(&bridge.sim.borrow(), event);
        }
        if let Some(event) = event.get() {
            bridge.match_signal(event);
        }
    }

    fn hook_script(&self, bridge: &Bridge, call: &HookCall) -> Option<(Gd<Object>, &'static str)> {
        let method = FlankRuleset::method(call.hook)?;
        Some((self.script_of(&bridge.sim.borrow())?.upcast(), method))
    }

    fn hook_arguments(&self, visit: &Rc<Visit>, call: &HookCall) -> Option<Vec<Variant>> {
        let all = || {
            [
                vec![FlankMatchContext::of(visit).to_variant()],
                arguments(call),
            ]
            .concat()
        };
        call.is_of_ruleset().then(all)
    }

    fn player_prefab(&self) -> Option<Name> {
        self.node().map(|_| FIGHTER)
    }

    fn scene(&self, prefab: &Name) -> Option<Gd<PackedScene>> {
        self.node()
            .filter(|_| *prefab == FIGHTER)?
            .bind()
            .scene
            .clone()
    }

    fn parent_of(&self, bridge: &Bridge, key: &Key) -> Option<Gd<Node>> {
        bridge.screen_for(key)
    }

    fn peer_of(&self, sim: &Kernel, key: &Key) -> Option<PeerId> {
        let player = sim.contest()?.player_of(key)?;
        Some(
            player
                .peer
                .filter(|_| !sim.is_replaying())
                .unwrap_or(NOBODY),
        )
    }

    fn serving_began(&self, bridge: &Bridge) {
        bridge.name_host();
    }

    fn peer_joined(&self, bridge: &Bridge, peer: PeerId, member: &Member) {
        bridge.seat_peer(peer, member);
    }

    fn peers_left(&self, bridge: &Bridge, is_gone: &dyn Fn(PeerId) -> bool) {
        bridge.unseat_where(is_gone);
    }
}
