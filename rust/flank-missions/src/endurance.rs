//! Endless waves, with supplies that dwindle.

use flank_combat_ai::SpawnerQueries;
use flank_sim::{Kernel, Rules};

use crate::{Directors, Mission};

/// What is left of the supplies' worth from one wave to the next, and at least.
const DWINDLING: (f32, f32) = (0.85, 0.2);

/// The highest wave that any spawner or director has begun.
pub(crate) fn wave(sim: &Kernel) -> u32 {
    let directors = sim.state::<Directors>().states.values().map(|it| it.wave());
    let spawners = sim.spawners().map(|(_, it)| it.wave());
    directors.chain(spawners).max().unwrap_or(0)
}

pub(crate) fn apply(mission: &Mission, rules: &mut Rules) {
    if mission.is_endurance {
        let earlier = mission.report.waves.saturating_sub(1) as f32;
        rules.supply_scale *= libm::powf(DWINDLING.0, earlier).max(DWINDLING.1);
        rules.has_endless_waves = true;
    }
}
