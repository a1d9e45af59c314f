//! The node that a designer places: a thin handle on the rule.

use flank::{Command, Event, Value, Vec3};
use flank_godot::game::{Listener, Simulation};
use godot::prelude::*;

use crate::{Hill, HillCommand};

/// The hill. A level has one.
#[derive(GodotClass)]
#[class(init, base = Node3D)]
struct ExampleHill {
    base: Base<Node3D>,
    /// In metres. It is read as the node enters the tree.
    #[export(range = (0.0, 50.0))]
    #[init(val = 3.0)]
    radius: f32,
    simulation: Option<Simulation>,
    listener: Option<Listener>,
}

#[godot_api]
impl ExampleHill {
    /// A team got a point.
    #[signal]
    fn scored(team: i64);

    /// A team's points.
    #[func]
    fn get_score(&self, team: i32) -> u32 {
        let score = |simulation: &Simulation| {
            simulation.read(|sim| Some(sim.system::<Hill>()?.score(team)))
        };
        self.simulation.as_ref().and_then(score).unwrap_or(0)
    }
}

#[godot_api]
impl INode3D for ExampleHill {
    fn enter_tree(&mut self) {
        let centre = Vec3::from(self.base().get_global_position().to_array());
        let place = Command::for_system::<Hill>(&HillCommand::Place(centre, self.radius));
        let Some(simulation) = Simulation::of(&self.base()) else {
            return;
        };
        let this = self.to_gd();
        self.listener = Some(simulation.listen(move |event| {
            if let Event::Cue(cue) = event
                && let ("hill.scored", Some(Value::Int(team))) = (cue.name.as_str(), &cue.value)
            {
                this.signals().scored().emit(*team);
            }
        }));
        match simulation
            .add_system(Hill::default())
            .and_then(|()| simulation.apply(place))
        {
            Ok(()) => self.simulation = Some(simulation),
            Err(error) => {
                self.listener = None;
                godot_error!("{}: {error}", self.base().get_path());
            }
        }
    }

    fn exit_tree(&mut self) {
        self.listener = None;
        if let Some(simulation) = self.simulation.take() {
            simulation.remove_system::<Hill>();
        }
    }
}
