//! Lets every actor who has a motor use ladders and water, with or without tuning for that.

use flank_sim::{Callbacks, CommandError, Kernel, Plugin, Scratch, Stage, TickStep};
use serde::{Deserialize, Serialize};

use crate::{Ladder, Traversal, Water};

/// Hands out the [`Traversal`] component in a level that has a use for it. Elsewhere it would only cost time.
#[derive(Clone, Default, Serialize, Deserialize)]
pub struct TraversalPlugin {
    /// The [revision](Kernel::revision) at which it last did so.
    #[serde(skip)]
    revision: Scratch<Option<u64>>,
}

impl Plugin for TraversalPlugin {
    const NAME: &'static str = "traversal";
    const CALLBACKS: Callbacks = Callbacks {
        steps: &[TickStep::predicted(Stage::Start, equip_actors)],
        ..Callbacks::NONE
    };

    type Command = ();

    fn apply(_: &mut Kernel, (): ()) -> Result<(), CommandError> {
        Err(CommandError::unknown("command for", Self::NAME))
    }
}

fn equip_actors(sim: &mut Kernel) {
    let revision = sim.revision();
    let is_current = sim
        .state_mut::<TraversalPlugin>()
        .revision
        .replace(revision)
        == Some(revision);
    let is_needed = || {
        sim.fixtures.all::<Ladder>().next().is_some()
            || sim.fixtures.all::<Water>().next().is_some()
    };
    if is_current || !is_needed() {
        return;
    }
    sim.actors.for_each(|_, _, actor| {
        if actor.definition().motor.is_some() && actor.component::<Traversal>().is_none() {
            actor.component_mut::<Traversal>();
        }
    });
}
