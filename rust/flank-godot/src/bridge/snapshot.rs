//! Copies of a scene's level, for tools that run no game.

use flank::{Command, Kernel};
use godot::prelude::*;

use super::{Bridge, MoverLinks, tree};

use crate::mirror::{Context, Mirror};
use crate::nodes::{FlankMover, FlankWorld};
use crate::paths::FlankPathArea;

impl Bridge {
    /// The collision at and under a node that stays where it is.
    pub fn snapshot_of(root: &Gd<Node>) -> Option<Kernel> {
        snapshot(root, false)
    }

    /// The same, with all else that bears on paths: doors, lifts, areas and the world's masks.
    pub fn snapshot_for_paths(root: &Gd<Node>) -> Option<Kernel> {
        let mut sim = snapshot(root, true)?;
        let mut commands = Vec::new();
        tree::walk(root, &mut |node| {
            let key = format!("area{}", commands.len()).into();
            commands.extend(match_class! { node.clone(),
                area @ FlankPathArea => Some(Command::SetFixture(key, Some(area.bind().build(&|_| None)))),
                world @ FlankWorld => world.bind().build(0.0, None).ok().map(Command::Configure),
                _ => None,
            });
            true
        });
        // What is refused has a warning of its own.
        commands
            .into_iter()
            .for_each(|command| _ = sim.apply(command));
        Some(sim)
    }
}

fn snapshot(root: &Gd<Node>, with_movers: bool) -> Option<Kernel> {
    let mut sim = Kernel::from(flank::Sim::default());
    let mut mirror = Mirror::default();
    let mut movers = MoverLinks::default();
    let world = tree::world_of(root)?;
    tree::walk(root, &mut |node| {
        if let Some(mover) = node
            .clone()
            .try_cast::<FlankMover>()
            .ok()
            .filter(|_| with_movers)
        {
            movers.add(mover, None);
        }
        with_movers
    });
    movers.take_in(&mut sim, Some(root), &mirror);
    mirror.refresh(root);
    mirror.take_in(&mut Context {
        sim: &mut sim,
        world,
        level_root: Some(root.clone()),
        movers: &movers,
        hosts: &[],
    });
    mirror.withdraw_moving(&mut sim, !with_movers);
    let mut count = 0;
    tree::walk(root, &mut |node| {
        if let Some(solid) = super::plugins::solid_fixture(node) {
            count += 1;
            // What is refused has a warning of its own.
            let _ = sim.apply(Command::SetFixture(
                format!("solid:{count}").into(),
                Some(solid),
            ));
        }
        with_movers || node.clone().try_cast::<FlankMover>().is_err()
    });
    sim.settle_level();
    Some(sim)
}
