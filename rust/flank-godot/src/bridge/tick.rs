//! When a bridge ticks, and the pass around each tick: gather, step, write back, emit.

use std::cell::Cell;
use std::rc::Rc;
use std::time::{Duration, Instant};

use godot::classes::node::PhysicsInterpolationMode;
use godot::prelude::*;

use super::Bridge;
use crate::nodes::FlankWorld;
use crate::{input, report};

/// Absorbs the rounding of a frame's length, which would otherwise skip a tick now and then.
const SLACK: f64 = 1e-4;
/// The most ticks that one frame catches up on.
const CATCH_UP: f64 = 256.0;

/// The parts of a pass, as the monitors name them.
pub const PHASES: [&str; 4] = ["gather_ms", "simulate_ms", "write_back_ms", "signals_ms"];

/// How much of Godot's side is looked at.
#[derive(Clone, Copy, PartialEq, PartialOrd)]
pub enum Scan {
    /// What has given notice of a change, and some of what cannot.
    Notified,
    /// Also where every anchor and fixture is. Godot gives notice of a move above a node only between frames.
    Transforms,
    /// Also every body of the level, and the tuning of every fixture.
    Everything,
}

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
    /// Whether a script has asked for the ticks that are running.
    is_scripted: Cell<bool>,
    /// How often it has gathered. What is polled takes turns by this.
    gatherings: Cell<usize>,
    pub costs: [Cell<Duration>; 4],
}

impl Bridge {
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
        self.gather(Scan::Everything);
        self.prepare(false);
        self.announce();
        self.clock.is_scripted.set(true);
        for _ in 0..ticks {
            self.tick(true);
        }
        self.clock.is_scripted.set(false);
        self.gather(Scan::Transforms);
    }

    fn announce(&self) {
        if let Some(mut world) = self
            .existing_world()
            .filter(|_| !self.clock.is_ready.replace(true))
        {
            self.plugins().for_each(|plugin| plugin.review_level(self));
            self.warn_of_misspelt_surfaces();
            world.emit_signal("level_ready", &[]);
        }
        self.plugins().for_each(|plugin| plugin.before_play(self));
    }

    /// Takes in everything that has changed on Godot's side.
    pub fn gather(self: &Rc<Self>, scan: Scan) {
        let every_body = scan == Scan::Everything;
        if self.screening.is_away() {
            return;
        }
        self.actors
            .borrow()
            .iter()
            .for_each(|link| link.check_lists());
        if self.has_joiners.take() {
            self.evict_doomed();
        }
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
        self.gather_placed(scan);
        for plugin in self.plugins() {
            plugin.gather(self, &self.actors.borrow());
        }
        self.actors
            .borrow()
            .iter()
            .for_each(|link| link.gather(self));
    }

    fn gather_placed(&self, scan: Scan) {
        let sim = &mut self.sim.borrow_mut();
        let mut anchors = self.anchors.borrow_mut();
        let mut fixtures = self.fixtures.borrow_mut();
        if scan >= Scan::Transforms {
            anchors.update_each(|_| true);
            fixtures.update_each(|_| true);
        }
        if scan == Scan::Everything {
            fixtures.touch_all();
        }
        let turn = self.clock.gatherings.get();
        self.clock.gatherings.set(turn.wrapping_add(1));
        fixtures.poll(turn);
        anchors.take_in(sim, None);
        fixtures.take_in(sim, None, &self.movers.borrow());
    }

    /// Brings the game's own simulation up to date with the nodes, unless a hook has stopped it.
    pub fn settle(self: &Rc<Self>) -> Result<(), &'static str> {
        if self.sim.borrow().is_mid_tick() {
            return Err("a hook cannot give orders, preview, save, load or hash the state");
        }
        self.insist_on_game();
        self.gather(Scan::Transforms);
        Ok(())
    }

    fn tick(self: &Rc<Self>, exactly: bool) {
        self.clock.is_stepping.set(true);
        if self.screening.is_watching() {
            self.plugins().for_each(|plugin| plugin.screen_next(self));
            return self.finish_tick(exactly);
        }
        if self.sim.borrow().is_replaying() {
            let is_last = self.play_next() == Some(true);
            self.follow_spawned();
            self.follow_track();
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
            self.keep_records(&[]);
            self.plugins().for_each(|plugin| plugin.after_tick(self));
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
        self.gather(if self.clock.is_scripted.get() {
            Scan::Transforms
        } else {
            Scan::Notified
        });
    }

    fn finish_tick(self: &Rc<Self>, exactly: bool) {
        self.timed(2, || {
            self.follow_spawned();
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
            self.follow_state();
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
        for link in self.each_actor() {
            link.draw(self, delay, &mut spaces);
        }
        self.plugins().for_each(|plugin| plugin.draw(self));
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
        self.follow_state();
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
        self.views.expire();
        self.exchange(fraction);
        self.follow_control();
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
