//! Finds the surfaces of a level whose names look misspelt.

use flank::{Name, Surface};
use godot::prelude::*;
use rustc_hash::FxHashSet;

use super::Bridge;
use crate::report;

impl Bridge {
    /// A name that is like no known one is left alone: a game may use it only to choose a sound.
    pub(super) fn warn_of_misspelt_surfaces(&self) {
        let sim = self.sim.borrow();
        let known = || sim.settings().surfaces.iter().chain(Surface::built_in());
        let mut seen: FxHashSet<u64> = known().map(|surface| surface.name.digest()).collect();
        for (key, body, _) in sim.bodies() {
            for part in body
                .parts
                .iter()
                .filter(|part| seen.insert(part.surface.digest()))
            {
                let meant = known().find(|surface| is_slip(&part.surface, &surface.name));
                let node = meant.and_then(|_| self.mirror.borrow().node(key));
                if let Some((node, meant)) = node.zip(meant) {
                    let written = &part.surface;
                    let meant = &meant.name;
                    report::warn::<Node3D>(
                        &node,
                        format!(
                            "there is no surface {written:?}, so it counts as concrete. Did you mean {meant:?}?"
                        ),
                    );
                }
            }
        }
    }
}

fn is_slip(written: &Name, known: &Name) -> bool {
    strsim::osa_distance(&written.as_str().to_lowercase(), known.as_str())
        <= usize::from(known.as_str().len() > 3)
}
