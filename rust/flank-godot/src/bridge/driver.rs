//! The one node that gets the engine's callbacks, and passes them to every bridge.
//!
//! It lives under the tree's root, so no signal handler frees it by changing the scene.

use std::cell::Cell;

use godot::classes::node::{InternalMode, ProcessMode};
use godot::classes::{Engine, InputEvent, Performance};
use godot::prelude::*;

use super::tick::PHASES;
use super::{Bridge, bridges};
use crate::events::Handle;
use crate::input;

/// Ticks come after scripts have set their intents, and drawing before they place their cameras.
const PRIORITY: i32 = 1_000_000;

thread_local! {
    static DRIVER: Cell<Handle> = Cell::default();
}

fn node() -> Option<Gd<Node>> {
    DRIVER.get().get()
}

/// Adds the driver at the end of the frame, since the root may be busy adding a scene now.
pub fn ensure(tree: &Gd<SceneTree>) {
    let root = Handle::of(tree.get_root().as_ref());
    let add = Callable::from_fn("add_flank_driver", move |_| {
        if let Some(mut root) = root
            .get::<Node>()
            .filter(|root| node().is_none() && root.is_inside_tree())
        {
            let mut driver = FlankDriver::new_alloc();
            driver.set_name("FlankDriver");
            driver.set_process_mode(ProcessMode::ALWAYS);
            driver.set_physics_process_priority(PRIORITY);
            driver.set_process_priority(-PRIORITY);
            DRIVER.set(Handle::of(Some(&driver)));
            root.add_child_ex(&driver)
                .internal(InternalMode::BACK)
                .done();
        }
    });
    if node().is_none() {
        add.call_deferred(&[]);
    }
}

#[derive(GodotClass)]
#[class(init, internal, base = Node)]
struct FlankDriver;

fn monitors() -> impl Iterator<Item = String> {
    PHASES
        .into_iter()
        .chain(["actors", "bodies"])
        .chain(super::online::MONITORS)
        .map(|name| format!("Flank/{name}"))
}

fn measure(bridge: &Bridge, monitor: usize) -> f64 {
    match bridge.clock.costs.get(monitor) {
        Some(cost) => cost.get().as_secs_f64() * 1e3,
        None if monitor == PHASES.len() => bridge.sim.borrow().actors().len() as f64,
        None if monitor == PHASES.len() + 1 => bridge.sim.borrow().bodies().len() as f64,
        None => bridge.online.monitor(monitor - PHASES.len() - 2),
    }
}

#[godot_api]
impl INode for FlankDriver {
    fn enter_tree(&mut self) {
        crate::names::set_caching(true);
        super::debugger::start();
        for (monitor, name) in monitors().enumerate() {
            let total = Callable::from_fn("measure", move |_| {
                bridges()
                    .iter()
                    .map(|bridge| measure(bridge, monitor))
                    .sum::<f64>()
            });
            Performance::singleton().add_custom_monitor(&name, &total);
        }
    }

    fn exit_tree(&mut self) {
        crate::names::set_caching(false);
        super::debugger::stop();
        monitors().for_each(|name| Performance::singleton().remove_custom_monitor(&name));
    }

    #[func(gd_self)]
    fn physics_process(_this: Gd<Self>, delta: f64) {
        bridges()
            .iter()
            .for_each(|bridge| bridge.on_physics_frame(delta));
    }

    #[func(gd_self)]
    fn process(_this: Gd<Self>, delta: f64) {
        let fraction = Engine::singleton().get_physics_interpolation_fraction();
        input::on_frame(delta);
        bridges()
            .iter()
            .for_each(|bridge| bridge.on_frame(fraction));
    }

    #[func(gd_self)]
    fn input(_this: Gd<Self>, event: Gd<InputEvent>) {
        input::on_event(&event);
    }
}
