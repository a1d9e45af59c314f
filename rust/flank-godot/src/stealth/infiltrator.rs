//! The node with a player's stealth moves.

use flank::ai::Brightness;
use flank::ai::PerceptionSettings;
use flank::prelude::*;
use flank::stealth::{Infiltrator, InfiltratorDefinition};
use flank::{Act, Actor, Name};
use godot::prelude::*;

use super::events::FlankTakedownStart;
use crate::convert::{Property, ToSim, choose};
use crate::events::FlankIncident;
use crate::lists::Resources;
use crate::nodes::FlankActor;
use crate::nodes::OfActor;
use crate::nodes::component::Membership;
use crate::nodes::component_table::ComponentNode;
use crate::resources::{Slots, build_all};
use crate::stealth::FlankTakedown;

flank_class! {
    /// Lets a [FlankActor] take enemies down, drag and hide bodies, take clothes, use doors, and mark and execute.
    ///
    /// Each is a request for the next tick, and the last one of a tick counts. A refusal arrives as [signal FlankActor.refused].
    /// [method check] says beforehand what it would be, for a prompt.
    class FlankInfiltrator: Node {
        rules: InfiltratorDefinition,
        takedown_slots: Slots<FlankTakedown>,
        membership: Membership,
    }
    tuning {
        /// The takedowns. When empty, they are `choke`, `garrote` and `knife`. After a change in place, assign the list again.
        #[export]
        takedowns: Resources<FlankTakedown> => takedown_slots;
        /// Whether their weapon is out of sight at first.
        #[export]
        starts_holstered: bool => rules.starts_holstered;
        /// How near a body, a container or a door must be.
        #[export_group(name = "Bodies")]
        #[export(range = (0.0, 20.0, 0.01, suffix = "m"))]
        reach: f32 => rules.reach;
        /// Their speed with a body in tow.
        #[export(range = (0.0, 1.0, 0.01))]
        drag_speed_scale: f32 => rules.drag_speed_scale;
        /// The time to change clothes, which is at least 2 s.
        #[export(range = (2.0, 60.0, 0.01, or_greater, suffix = "s"))]
        swap_seconds: f32 => rules.swap_seconds;
        /// The most marks that they can hold.
        #[export_group(name = "Marks")]
        #[export(range = (0.0, 20.0, 1.0, or_greater))]
        max_marks: i64 => rules.max_marks;
        /// The marks that they start with.
        #[export(range = (0.0, 20.0, 1.0, or_greater))]
        starting_marks: i64 => rules.starting_marks;
        /// How far they can mark and execute.
        #[export(range = (0.0, 50.0, 0.01, or_greater, suffix = "m"))]
        mark_range: f32 => rules.mark_range;
        /// Scales the damage of the rounds of an execution.
        #[export(range = (0.0, 10.0, 0.01, or_greater))]
        execute_damage_scale: f32 => rules.execute_damage_scale;
    }
    readings {
        /// The light on the actor, from 0 to 1.
        light: f32 => |this| this.simulated().and_then(|simulated| simulated.look(flank::Kernel::light_on)).unwrap_or(1.0);
        /// The class of the light on its actor, such as [constant BRIGHTNESS_DARK].
        brightness: i64 => |this| this.simulated().and_then(|simulated| simulated.look(|sim, id| Some(sim.settings().custom::<PerceptionSettings>().brightness(sim.light_on(id)?).show()))).unwrap_or(2);
        /// How fast suspicion of the actor grows for their clothes and conduct. It is 1 without a disguise.
        suspicion_scale: f32 => |this| this.simulated().map_or(1.0, |simulated| simulated.look(flank::Kernel::suspicion_scale));
        /// Whether the actor is in a [FlankZone] that their clothes do not allow.
        is_trespassing: bool => |this| this.simulated().is_some_and(|simulated| simulated.look(flank::Kernel::is_trespassing));
        /// Whether the weapon is out of sight.
        is_holstered: bool => |this| this.read(Actor::is_holstered);
        /// The body in tow, or null.
        dragged_body: Option<Gd<FlankActor>> => |this| this.simulated()?.bridge.keyed_actor(this.read(|actor| actor.dragging().cloned()).as_ref()).get();
        /// How far a takedown or a change of clothes has got, from 0 to 1. It is -1 when there is none.
        progress: f32 => |this| this.simulated().and_then(|simulated| simulated.query(|sim, id| Some(sim.actor(id)?.struggle(sim.tick())?.progress))).unwrap_or(-1.0);
        /// The marks that the actor holds, including those that are placed.
        marks: i64 => |this| this.read(Actor::marks).into();
    }
    constants {
        /// See [method take_down].
        ACT_TAKEDOWN = 0;
        /// See [method drag_body].
        ACT_DRAG = 1;
        /// See [method drop_body].
        ACT_DROP = 2;
        /// See [method hide_body].
        ACT_HIDE = 3;
        /// See [method take_disguise].
        ACT_TAKE_DISGUISE = 4;
        /// See [method mark].
        ACT_MARK = 5;
        /// See [method execute].
        ACT_EXECUTE = 6;
        /// See [method use_door].
        ACT_USE_DOOR = 7;
    }
    enums {
        Brightness {
            /// Seen only from very near.
            BRIGHTNESS_DARK = 0 => Dark;
            /// Noticed slowly.
            BRIGHTNESS_DIM = 1 => Dim;
            /// In plain view.
            BRIGHTNESS_LIT = 2 => Lit;
        }
    }
    signals {
        /// A takedown began.
        takedown_started(start: Gd<FlankTakedownStart>);
        /// The takedown of `other` is over. `succeeded` is false when it was broken off.
        takedown_ended(incident: Gd<FlankIncident>);
        /// The actor took hold of the body `other`, or let go when that is null.
        drag_changed(incident: Gd<FlankIncident>);
        /// The actor hid the body `other`.
        body_hidden(incident: Gd<FlankIncident>);
        /// [member marks] or the marked enemies changed.
        marks_changed(incident: Gd<FlankIncident>);
        /// The actor fired at `number` marked enemies.
        executed(incident: Gd<FlankIncident>);
    }
}

#[flank_api(secondary)]
impl FlankInfiltrator {
    /// Begins the takedown of this name, or else the first, on the nearest enemy in front. It earns a mark.
    #[func]
    fn take_down(&self, #[opt(default = "")] takedown_name: StringName) {
        self.request(Act::Takedown(self.index(&takedown_name)));
    }

    /// Takes hold of the nearest body.
    #[func(gd_self)]
    fn drag_body(this: Gd<Self>) {
        this.request(Act::Drag);
    }

    /// Lets go of the body.
    #[func(gd_self)]
    fn drop_body(this: Gd<Self>) {
        this.request(Act::Drop);
    }

    /// Puts the body in tow into the nearest [FlankHidingPlace].
    #[func(gd_self)]
    fn hide_body(this: Gd<Self>) {
        this.request(Act::Hide);
    }

    /// Swaps clothes with the nearest wearer of a disguise, who must have been brought down, dragged and hidden.
    #[func(gd_self)]
    fn take_disguise(this: Gd<Self>) {
        this.request(Act::TakeDisguise);
    }

    /// Marks or unmarks the enemy nearest to the middle of the view.
    #[func(gd_self)]
    fn mark(this: Gd<Self>) {
        this.request(Act::Mark);
    }

    /// Fires a round at the head of each marked enemy in sight, and spends the marks that were placed.
    #[func(gd_self)]
    fn execute(this: Gd<Self>) {
        this.request(Act::Execute);
    }

    /// Puts the weapon out of sight, or takes it out. Aiming and firing take it out too.
    #[func(gd_self)]
    fn holster(this: Gd<Self>, #[opt(default = true)] is_away: bool) {
        this.request(if is_away { Act::Holster } else { Act::Draw });
    }

    /// Opens or shuts the nearest [FlankMover] that is a door.
    #[func(gd_self)]
    fn use_door(this: Gd<Self>) {
        this.request(Act::UseDoor);
    }

    /// Why an act such as [constant ACT_DRAG] would be refused now, or an empty name. `takedown_name` picks the takedown.
    #[func]
    fn check(&self, act: i64, #[opt(default = "")] takedown_name: StringName) -> StringName {
        let index = self.index(&takedown_name);
        let acts = [
            Act::Takedown(index),
            Act::Drag,
            Act::Drop,
            Act::Hide,
            Act::TakeDisguise,
            Act::Mark,
            Act::Execute,
            Act::UseDoor,
        ];
        self.check_act(choose("act", act, &acts))
    }

    /// The enemies that are marked.
    #[func(gd_self)]
    fn get_marked(this: Gd<Self>) -> Array<Gd<FlankActor>> {
        let simulated = this.simulated();
        let keys = this.read(|actor| actor.marked().to_vec());
        keys.iter()
            .filter_map(|key| simulated.as_ref()?.bridge.keyed_actor(Some(key)).get())
            .collect()
    }

    /// Every [FlankPerception] that suspects this actor, for an indicator.
    #[func(gd_self)]
    fn get_watchers(this: Gd<Self>) -> Array<Gd<super::FlankPerception>> {
        let Some(simulated) = this.simulated() else {
            return Array::new();
        };
        let watchers: Vec<_> = simulated.query(|sim, id| {
            let key = sim.actor_key(id);
            let suspects = |perception: &flank::ai::Perception| {
                perception.suspicion() > 0.0
                    && (perception.target() == key
                        || perception
                            .causes()
                            .iter()
                            .any(|cause| cause.stimulus.source.as_ref() == key))
            };
            sim.actors()
                .filter(|(.., actor)| actor.perception().is_some_and(suspects))
                .map(|(id, ..)| id)
                .collect()
        });
        watchers
            .into_iter()
            .filter_map(|id| {
                simulated
                    .bridge
                    .component(id, |parts| parts.nodes.of::<flank::ai::Perception>())
                    .get()
            })
            .collect()
    }
}

impl FlankInfiltrator {
    /// An unknown name gets an index that is refused.
    fn index(&self, name: &StringName) -> u8 {
        let wanted: Name = name.sim();
        let found = self.read(|actor| {
            let kit = actor.definition().tuning::<Infiltrator>()?;

            kit.takedowns
                .iter()
                .position(|takedown| takedown.name == wanted)
        });
        found.map_or(if name.is_empty() { 0 } else { u8::MAX }, |index| {
            index as u8
        })
    }

    fn problem(&self) -> Option<String> {
        self.tuning()
            .err()
            .map(|error| format!("In the takedowns, {error}."))
    }
}

impl ComponentNode for FlankInfiltrator {
    type Component = flank::stealth::Infiltrator;

    fn tuning(&self) -> Result<InfiltratorDefinition, flank::Invalid> {
        let mut kit = self.rules.clone();
        let takedowns = build_all(&self.takedown_slots, FlankTakedown::build)?;
        if !takedowns.is_empty() {
            kit.takedowns = takedowns;
        }
        Ok(kit)
    }
}

crate::register_component_node!(FlankInfiltrator);
component!(FlankInfiltrator: INode, NodeNotification);
