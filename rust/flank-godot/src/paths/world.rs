//! The methods of worlds and actors that belong to navigation.

use flank::paths::Agent;
use flank::{Invalid, Kernel, Vec3};
use godot::prelude::*;

use super::results::{FlankPath, FlankPathGap};
use crate::convert::{ToEngine, ToSim};
use crate::nodes::OfActor;
use crate::nodes::{FlankActor, FlankWorld};
use crate::report::Report;

#[flank_api(secondary)]
impl FlankWorld {
    /// The corners of a person's walk to the floor at `to`. It is empty when there is no way.
    #[func(gd_self)]
    fn find_path(this: Gd<Self>, from: Vector3, to: Vector3) -> PackedVector3Array {
        let corners = Self::ask(&this, |sim| Some(sim.find_path(from.sim(), to.sim())))
            .and_then(|found| found.or_report(&this)?);
        corners.iter().flatten().map(ToEngine::engine).collect()
    }

    /// A path for a person. When there is no way, it is partial and leads to the nearest place that can be reached.
    #[func(gd_self)]
    fn plan_path(this: Gd<Self>, from: Vector3, to: Vector3) -> Option<Gd<FlankPath>> {
        let path = Self::ask(&this, |sim| {
            Some(sim.plan_path(from.sim(), to.sim(), Agent::default()))
        })?;
        Some(FlankPath::from(from.sim(), &path.or_report(&this)?))
    }

    /// Why a person has no way between two places. It is null when there is a way.
    #[func(gd_self)]
    fn find_path_gap(this: Gd<Self>, from: Vector3, to: Vector3) -> Option<Gd<FlankPathGap>> {
        let gap = Self::ask(&this, |sim| {
            Some(sim.find_gap(from.sim(), to.sim(), Agent::default()))
        })?;
        gap.or_report(&this)?.map(FlankPathGap::from)
    }
}

#[flank_api(secondary)]
impl FlankActor {
    /// As [method FlankWorld.plan_path], from where the actor is and for the body of its [FlankMotor].
    #[func(gd_self)]
    fn plan_path(this: Gd<Self>, to: Vector3) -> Option<Gd<FlankPath>> {
        ask_for(&this, |sim, from, agent| {
            Ok(FlankPath::from(
                from,
                &sim.plan_path(from, to.sim(), agent)?,
            ))
        })
    }

    /// As [method FlankWorld.find_path_gap], from where the actor is and for the body of its [FlankMotor].
    #[func(gd_self)]
    fn find_path_gap(this: Gd<Self>, to: Vector3) -> Option<Gd<FlankPathGap>> {
        ask_for(&this, |sim, from, agent| {
            sim.find_gap(from, to.sim(), agent)
        })?
        .map(FlankPathGap::from)
    }
}

fn ask_for<R>(
    actor: &Gd<FlankActor>,
    ask: impl FnOnce(&mut Kernel, Vec3, Agent) -> Result<R, Invalid>,
) -> Option<R> {
    let simulated = actor.simulated()?;
    simulated.bridge.flush_level();
    let (from, agent) =
        simulated.query(|sim, id| Some((sim.actor(id)?.position(), sim.agent(id)?)))?;
    let answer = ask(&mut simulated.bridge.sim.borrow_mut(), from, agent);
    answer.or_report(actor)
}
