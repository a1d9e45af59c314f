//! The traps that a bot lays.

use flank_combat::{Activation, Delivery, Gadget, GadgetEffectKind};
use flank_gear::GearQueries;
use flank_sim::{Act, Kernel};

use super::{Bot, BotState};
use crate::referee::Referee;
use crate::{Objective, Phase, Skill};

/// The time between two traps.
const TRAP_SECONDS: f32 = 12.0;

impl Referee {
    /// Traps are laid during setup, at its post.
    pub(super) fn lay_trap(
        &self,
        sim: &mut Kernel,
        bot: Bot,
        bot_state: &mut BotState,
    ) -> Option<()> {
        let is_due = self.game.phase == Phase::Setup
            && bot.skill != Skill::Easy
            && bot_state.is_idle
            && bot_state.wall.is_none()
            && sim.tick >= bot_state.rested;
        let actor = sim.actor(bot.id).filter(|_| is_due)?;
        let (index, _) = (0..).zip(actor.gadgets()).find(|(index, gadget)| {
            self.is_safe_trap(gadget) && sim.check_act(bot.id, Act::Gadget(*index)).is_ok()
        })?;
        bot_state.rested = sim.clock().after(TRAP_SECONDS);
        sim.actors.get_mut(bot.id)?.intent.act(Act::Gadget(index));
        Some(())
    }

    /// None may kill the hostage.
    fn is_safe_trap(&self, gadget: &Gadget) -> bool {
        let is_trap = gadget.delivery == Delivery::Floor
            && gadget.activation != Activation::Delay
            && !gadget.has(GadgetEffectKind::Barrier)
            && !gadget.opens_view;
        let risks_hostage =
            gadget.has(GadgetEffectKind::Blast) && self.rules.objective == Objective::Hostage;
        is_trap && !risks_hostage
    }
}
