//! When a stage ticks, and the pass around each tick: gather, step, write back, emit.

use std::cell::Cell;
use std::rc::Rc;
use std::time::{Duration, Instant};

use godot::classes::node::PhysicsInterpolationMode;
use godot::prelude::*;

use super::Stage;
use crate::nodes::FlankWorld;
use crate::{input, report};

/// Absorbs the rounding of a frame's length, which would otherwise skip a tick now and then.
const SLACK: f64 = 1e-4;
/// The most ticks that one frame catches up on.
const CATCH_UP: f64 = 256.0;

/// The parts of a pass, as the monitors name them.
pub const PHASES: [&str; 4] = ["gather_ms", "simulate_ms", "write_back_ms", "signals_ms"];

#[derive(Default)]
pub struct Clock {
    /// Ticks that time has earned and that have not run. It is negative when they ran ahead of physics.
    earned: Cell<f64>,
    /// Ticks that the latest physics frame earned.
    per_frame: Cell<f64>,
    /// How far the picture trails the latest tick.
    delay: Cell<f32>,
    was_drawn: Cell<bool>,
    is_ready: Cell<bool>,
    is_stepping: Cell<bool>,
    pub costs: [Cell<Duration>; 4],
}

impl Stage {
    /// How far the picture trails the latest tick, from 0 to 1 tick.
    pub fn view_delay(&self) -> f32 {
        self.clock.delay.get()
    }

    pub(super) fn timed(&self, phase: usize, work: impl FnOnce()) {
        let start = Instant::now();
        work();
        self.clock.costs[phase].set(start.elapsed());
    }

    /// Runs ticks for a script. The nodes then show the last of them exactly.
    pub fn step(self: &Rc<Self>, world: &Gd<FlankWorld>, ticks: u64) {
        if self.clock.is_stepping.get() || self.screening.is_rehearsing() {
            return report::error(
                world,
                "step() cannot be called from a signal or a hook of a tick: use call_deferred",
            );
        }
        self.gather(true);
        self.prepare(false);
        self.announce();
        for _ in 0..ticks {
            self.tick(true);
        }
        self.gather(false);
    }

    fn announce(&self) {
        if let Some(mut world) = self
            .existing_world()
            .filter(|_| !self.clock.is_ready.replace(true))
        {
            self.warn_of_concerns();
            self.warn_of_misspelt_surfaces();
            world.emit_signal("level_ready", &[]);
        }
        self.open_match();
    }

    /// Takes in everything that has changed on Godot's side.
    pub fn gather(self: &Rc<Self>, every_body: bool) {
        if self.screening.is_away() {
            return;
        }
        self.actors
            .borrow()
            .iter()
            .for_each(|link| link.check_lists());
        if self.movers.borrow_mut().poll() {
            self.touch();
        }
        self.flush_level();
        self.show_props();
        if let Some(world) = self.space {
            let sim = &mut self.sim.borrow_mut();
            self.mirror.borrow_mut().poll(sim, world, every_body);
            sim.settle_level();
        }
        if every_body {
            self.flush_level();
        }
        self.anchors
            .borrow_mut()
            .take_in(&mut self.sim.borrow_mut(), None);
        self.fixtures.borrow_mut().poll(
            &mut self.sim.borrow_mut(),
            every_body,
            &self.movers.borrow(),
        );
        self.actors
            .borrow()
            .iter()
            .for_each(|link| _ = link.gather_eyes(self));
        self.actors
            .borrow()
            .iter()
            .for_each(|link| link.gather(self));
    }

    fn tick(self: &Rc<Self>, exactly: bool) {
        self.clock.is_stepping.set(true);
        if self.screening.is_watching() {
            self.show_next();
            return self.finish_tick(exactly);
        }
        if self.sim.borrow().is_replaying() {
            let is_last = self.play_next() == Some(true);
            self.finish_tick(exactly);
            return if is_last {
                self.announce_end()
            };
        }
        self.catch_up();
        self.timed(0, || self.take_input());
        self.close_roster();
        self.timed(1, || {
            self.begin_serving();
            self.simulate();
            self.record();
            self.keep_records();
            self.end_serving();
        });
        self.finish_tick(exactly);
    }

    /// Runs one tick of a client's prediction, if one is due.
    pub(super) fn predict_tick(
        self: &Rc<Self>,
        begin: impl FnOnce() -> bool,
        end: impl FnOnce(),
    ) -> bool {
        self.clock.is_stepping.set(true);
        self.timed(0, || self.take_input());
        let runs = begin();
        if runs {
            self.timed(1, || {
                self.simulate();
                end();
            });
        }
        self.clock.is_stepping.set(false);
        runs
    }

    fn take_input(self: &Rc<Self>) {
        input::poll_all(self);
        self.gather(false);
    }

    fn finish_tick(self: &Rc<Self>, exactly: bool) {
        self.timed(2, || {
            self.follow_fighters();
            self.actors
                .borrow()
                .iter()
                .for_each(|link| link.move_proxy(self));
            if exactly || !self.clock.was_drawn.take() {
                self.draw(0.0);
            } else {
                // The picture is as it was, and so further behind.
                self.clock.delay.set(1.0);
            }
        });
        self.timed(3, || {
            self.match_time();
            self.deliver();
        });
        self.clock.is_stepping.set(false);
    }

    /// Moves the nodes to where things were `delay` ticks ago.
    pub(super) fn draw(&self, delay: f32) {
        self.clock.delay.set(delay);
        let moves = self.movers.borrow_mut().moves(&self.sim.borrow(), delay);
        for (mut node, transform) in moves
            .into_iter()
            .filter(|(node, _)| node.is_instance_valid())
        {
            node.set_transform(transform);
        }
        let mut spaces = super::pose::ParentSpace::default();
        // Moving a node can run a script, and that can add or remove actors.
        for link in (0..).map_while(|place| self.actors.borrow().get(place).cloned()) {
            link.draw(self, delay, &mut spaces);
            link.show_condition(self);
        }
        self.show_fixtures(Some(delay));
    }

    fn run_earned(self: &Rc<Self>, ahead: f64, exactly: bool) {
        while self.clock.earned.get() + ahead >= 1.0 - SLACK && self.running_world().is_some() {
            self.clock.earned.set(self.clock.earned.get() - 1.0);
            self.tick(exactly);
        }
    }

    /// Runs the ticks that a physics frame of `delta` scaled seconds has earned.
    pub(super) fn on_physics_frame(self: &Rc<Self>, delta: f64) {
        self.catch_up();
        self.match_time();
        let running = self.running_world();
        self.flush_level();
        self.pass_time(delta);
        // The first tick waits for the level. Later ones wait for nothing.
        let is_ready = self.prepare(true) || self.clock.is_ready.get() || self.online.is_overdue();
        if is_ready {
            self.announce();
        }
        let Some(world) = running.filter(|world| {
            is_ready && world.is_instance_valid() && !self.sim.borrow().is_client()
        }) else {
            self.clock.per_frame.set(0.0);
            return self.deliver();
        };
        let ticks =
            delta * self.pace() * f64::from(self.sim.borrow().settings().tick_rate.per_second());
        self.clock.per_frame.set(ticks);
        // A sum that is a whole number but for rounding becomes one, so that no error builds up.
        let earned = (self.clock.earned.get() + ticks).min(CATCH_UP);
        self.clock
            .earned
            .set(if (earned - earned.round()).abs() < SLACK {
                earned.round()
            } else {
                earned
            });
        let is_smooth = world.bind().is_smooth();
        self.run_earned(0.0, !is_smooth);
    }

    /// Draws a frame that lies `fraction` of a physics frame after the latest one.
    pub(super) fn on_frame(self: &Rc<Self>, fraction: f64) {
        self.exchange(fraction);
        let Some(world) = self
            .running_world()
            .filter(|_| self.clock.per_frame.get() > 0.0)
        else {
            return self.draw_debug();
        };
        if world.bind().is_smooth() {
            let ahead = self.clock.per_frame.get() * fraction.clamp(0.0, 1.0 - 100.0 * SLACK);
            // Only a tick rate that does not divide the physics rate has ticks between its frames.
            self.run_earned(ahead, false);
            self.flush();
            if self.movers.borrow_mut().poll() {
                self.touch();
                self.flush();
            }
            self.actors
                .borrow()
                .iter()
                .for_each(|link| link.gather(self));
            self.draw((1.0 - self.clock.earned.get() - ahead).clamp(0.0, 1.0) as f32);
            self.clock.was_drawn.set(true);
        }
        self.draw_debug();
    }
}

/// Flank smooths the nodes that it moves, and Godot's own interpolation would add a frame of lag.
pub fn opt_out_of_interpolation(node: &mut Gd<Node3D>) {
    if node.is_physics_interpolated_and_enabled() {
        node.set_physics_interpolation_mode(PhysicsInterpolationMode::OFF);
    }
}
