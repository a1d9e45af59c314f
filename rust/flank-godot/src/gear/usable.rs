//! The node that makes something usable.

use flank::gear::{Directive, Usable};
use flank::prelude::*;
use flank::{Fixture, Hook, Kernel, Key};
use godot::prelude::*;

use super::FlankGearEvent;
use crate::bridge::FixtureKeys;
use crate::context::FlankContext;
use crate::events::Handle;
use crate::nodes::FlankMover;
use crate::nodes::fixture::FixtureLink;

const HOOKS: [(Hook, &str); 2] = [(Hook::CanUse, "_can_use"), (Hook::Used, "_used")];

flank_class! {
    /// Makes its parent something that an actor with a [FlankGear] can use: a switch, a terminal, a door that needs a key.
    ///
    /// Put it where the hand goes. The shipped controls show its [member prompt], and use it on `flank_interact`.
    /// A script on it can have the hooks `_can_use` and `_used`, which are predicted. Under a [FlankMover] it rides that.
    class FlankUsable: Node3D {
        rules: Usable,
        #[init(val = "Use".into())]
        text: GString,
        #[init(val = -1)]
        side: i32,
        door: Handle,
        fixture_link: FixtureLink,
    }
    tuning {
        /// What a HUD offers.
        #[export]
        prompt: GString => text;
        /// How large it is. Nothing within this of its position hides it, and reach counts from there.
        #[export(range = (0.0, 20.0, 0.01, suffix = "m"))]
        radius: f32 => rules.radius;
        /// How long the key must be held.
        #[export(range = (0.0, 60.0, 0.01, or_greater, suffix = "s"))]
        hold_seconds: f32 => rules.hold_seconds;
        /// Whether it can be used at first. In play, call [method set_usable].
        #[export]
        is_enabled: bool => rules.is_enabled;
        /// Whether it is disabled by its first use.
        #[export]
        is_once: bool => rules.is_once;
        /// The time between uses, by anyone.
        #[export(range = (0.0, 60.0, 0.01, or_greater, suffix = "s"))]
        cooldown_seconds: f32 => rules.cooldown_seconds;
        /// What its user must carry.
        #[export]
        required_item: StringName => rules.required_item;
        /// How many of that.
        #[export(range = (1.0, 20.0, 1.0, or_greater))]
        required_count: i64 => rules.required_count;
        /// Whether a use takes them.
        #[export]
        consumes_item: bool => rules.consumes_item;
        /// Its user needs all of these.
        #[export]
        required_tags: PackedStringArray => rules.required_tags;
        /// The only team that can use it. With -1 any can.
        #[export(range = (-1.0, 16.0, 1.0, or_greater))]
        team: i64 => side;
        /// A door or a lift that each use sends to its other end. One that starts locked is locked again as it goes back.
        #[export]
        mover: Option<Gd<FlankMover>> => door;
    }
    signals {
        /// `actor` has used it. This comes on every machine, so change the game in the hook `_used`, or only on the server.
        used(event: Gd<FlankGearEvent>);
    }
}

#[flank_api(secondary)]
impl FlankUsable {
    /// Whether it is enabled now.
    #[func]
    fn is_usable(&self) -> bool {
        self.fixture_link
            .read(&self.node(), |sim, key| sim.is_usable(key))
            .unwrap_or(self.rules.is_enabled)
    }

    /// Enables or disables it in play. That is saved, and clients follow.
    #[func]
    fn set_usable(&self, is_usable: bool) {
        if let Some((bridge, key)) = self.fixture_link.simulated(&self.node()) {
            bridge.apply(&self.node(), Directive::EnableUsable(key, is_usable).into());
        }
    }
}

// Declared for the editor's help and completion. The bridge calls a script's own by name.
#[flank_api(secondary)]
#[allow(dead_code, unused_variables)]
impl FlankUsable {
    /// An actor who meets its terms has begun to use it. Return a reason to refuse that, or an empty name.
    #[func(virtual)]
    fn can_use(&self, context: Gd<FlankContext>) -> StringName {
        StringName::default()
    }

    /// An actor has used it.
    #[func(virtual, rename = _used)]
    fn on_used(&self, context: Gd<FlankContext>) {}
}

impl FlankUsable {
    pub(super) fn method(hook: Hook) -> Option<&'static str> {
        HOOKS
            .iter()
            .find(|(other, _)| *other == hook)
            .map(|(_, method)| *method)
    }

    fn build(&self, _: FixtureKeys) -> Fixture {
        let mut usable = self.rules.clone();
        (usable.position, usable.prompt) = (self.pose().position, self.text.to_string());
        usable.team = Some(self.side).filter(|team| *team >= 0);
        usable.mover = self
            .door
            .get()
            .and_then(|door| self.fixture_link.bridge()?.movers.borrow().key(&door));
        usable.has_hooks = HOOKS
            .iter()
            .any(|(_, method)| self.base().has_method(*method));
        Fixture::new(usable)
    }

    fn problems(&self) -> [Option<String>; 1] {
        let takes_nothing = self.rules.consumes_item && self.rules.required_item.is_none();
        [takes_nothing.then(|| "Set required_item, or turn consumes_item off.".into())]
    }
}

fixture!(FlankUsable {
    const CAN_RIDE: bool = true;

    fn is_known(sim: &Kernel, key: &Key, built: &Fixture, is_mounted: bool) -> bool {
        let known = sim.fixture(key).and_then(Fixture::get::<Usable>);
        built.get::<Usable>().zip(known).is_some_and(|(built, known)| {
            let mut known = known.clone();
            known.position = if is_mounted { built.position } else { known.position };
            *built == known
        })
    }
});
