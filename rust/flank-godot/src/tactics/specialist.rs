//! The node that says how an actor carries out orders.

use flank::prelude::*;
use flank::tactics::{Specialist, SpecialistDefinition, VerbEffect};
use flank::{Checked, Invalid};
use godot::classes::Texture2D;
use godot::prelude::*;

use crate::convert::ToSim;
use crate::lists::Resources;
use crate::nodes::OfActor;
use crate::nodes::component::Membership;
use crate::report::Report;
use crate::resources::{FlankAbility, Slots, build_all};
use crate::tactics::FlankVerb;

flank_class! {
    /// Gives a [FlankActor] their own verbs, their skill with orders, and their look in the interface.
    ///
    /// Any actor can take orders. One without this node has its defaults. Takedowns come from a [FlankInfiltrator], and gadgets from a [FlankGear].
    class FlankSpecialist: Node {
        rules: SpecialistDefinition,
        verb_slots: Slots<FlankVerb>,
        seat_number: u32,
        #[init(val = Color::from_rgb(0.3, 0.7, 1.0))]
        tint: Color,
        picture: Option<Gd<Texture2D>>,
        membership: Membership,
    }
    tuning {
        /// The verbs. When empty, they are the eight presets. After a change in place, assign the list again.
        #[export]
        verbs: Resources<FlankVerb> => verb_slots;
        /// The hot-seat player who leads them, when they join as a child of a [FlankParty].
        #[export(range = (0.0, 5.0, 1.0, or_greater))]
        player: i64 => seat_number;
        /// Their orders are drawn in this.
        #[export_group(name = "Look")]
        #[export]
        color: Color => tint;
        /// Their picture.
        #[export]
        portrait: Option<Gd<Texture2D>> => picture;
        /// The time to turn to a target before a shot or a throw.
        #[export_group(name = "Skill")]
        #[export(range = (0.0, 5.0, 0.01, or_greater, suffix = "s"))]
        aim_seconds: f32 => rules.aim_seconds;
        /// How far they shoot, if the weapon does.
        #[export(range = (0.0, 100.0, 0.01, or_greater, suffix = "m"))]
        attack_range: f32 => rules.attack_range;
        /// Scales the damage of the shots that they are ordered to fire.
        #[export(range = (0.0, 10.0, 0.01, or_greater))]
        damage_scale: f32 => rules.damage_scale;
        /// How far they run to a victim or a body in a Showdown.
        #[export(range = (0.0, 50.0, 0.01, or_greater, suffix = "m"))]
        rush_range: f32 => rules.rush_range;
    }
}

#[flank_api(secondary)]
impl FlankSpecialist {
    /// The verbs that they have: [member verbs], or new copies of the eight presets.
    #[func]
    fn list_verbs(&self) -> Array<Gd<FlankVerb>> {
        let own: Array<_> = self.verb_slots.iter_shared().flatten().collect();
        if own.is_empty() {
            VerbEffect::BUILT_IN
                .into_iter()
                .map(FlankVerb::of)
                .collect()
        } else {
            own
        }
    }

    /// The uses that are left of a verb, or -1 when it has no limit.
    #[func]
    fn get_charges(&self, verb: StringName) -> i64 {
        self.stock(&verb)
            .map_or(0, |(left, _)| left.map_or(-1, i64::from))
    }

    /// The seconds until a verb is ready again.
    #[func]
    fn get_cooldown(&self, verb: StringName) -> f32 {
        self.stock(&verb).map_or(0.0, |(_, seconds)| seconds)
    }
}

impl FlankSpecialist {
    pub fn build(&self) -> Result<Checked<SpecialistDefinition>, Invalid> {
        let mut skills = self.rules.clone();
        let verbs = build_all(&self.verb_slots, FlankVerb::build)?;
        if !verbs.is_empty() {
            skills.verbs = verbs;
        }
        Checked::new(skills)
    }

    pub fn abilities(&self) -> Vec<Gd<FlankAbility>> {
        self.verb_slots
            .iter_shared()
            .flatten()
            .filter_map(|verb| verb.bind().own_ability())
            .collect()
    }

    pub(super) fn leader(&self) -> u32 {
        self.seat_number
    }

    fn stock(&self, name: &StringName) -> Option<(Option<u32>, f32)> {
        let simulated = self.simulated_or_report()?;
        let wanted = name.sim();
        let sim = simulated.bridge.sim.borrow();
        let verbs = &sim
            .actor(simulated.id)?
            .definition()
            .tuning::<Specialist>()?
            .verbs;
        let verb = verbs
            .iter()
            .find(|verb| verb.name == wanted)
            .ok_or_else(|| format!("there is no verb \"{name}\""))
            .or_report(&self.to_gd())?;
        let (left, ready) = sim.party().stock(sim.actor_key(simulated.id)?, verb);
        Some((
            left,
            ready.saturating_sub(sim.tick()) as f32 * sim.settings().tick_rate.dt(),
        ))
    }

    fn problem(&self) -> Option<String> {
        let verbs = match self.build() {
            Ok(skills) => skills.verbs.clone(),
            Err(invalid) => return Some(invalid.to_string()),
        };
        let twice = verbs
            .iter()
            .enumerate()
            .find(|(at, verb)| verbs[..*at].iter().any(|other| other.name == verb.name));
        let idle = verbs
            .iter()
            .find(|verb| verb.effect == VerbEffect::None && verb.ability.is_none());
        twice
            .map(|(_, verb)| format!("Two verbs are called {:?}. Rename one.", verb.name))
            .or(idle.map(|verb| {
                format!(
                    "The verb {:?} does nothing. Give it an effect or an ability.",
                    verb.name
                )
            }))
    }
}

component!(FlankSpecialist: INode, NodeNotification);
