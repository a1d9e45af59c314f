//! Turns the state of a player's actions into an actor's intent.

use flank::{Actor, Gait, Lean, Stance, Vec2};

use super::bindings::{Action, COUNT};
use super::{Options, stick};
use crate::bridge::SimulatedActor;

/// A trigger goes down past the first of these, and comes up below the second, so it never flutters.
const PRESS: f32 = 0.4;
const RELEASE: f32 = 0.3;

/// It writes only what changes, so a script can drive the same actor in between.
#[derive(Default)]
pub struct Controls {
    strengths: [f32; COUNT],
    held: [bool; COUNT],
    was_held: [bool; COUNT],
    movement: Vec2,
    aims: bool,
    /// A held crouch was let go where there is no room to stand.
    wants_to_stand: bool,
}

impl Controls {
    fn held(&self, action: Action) -> bool {
        self.held[action as usize]
    }

    fn changed(&self, action: Action) -> bool {
        self.held(action) != self.was_held[action as usize]
    }

    fn pressed(&self, action: Action) -> bool {
        self.held(action) && self.changed(action)
    }

    fn stick(&self, [less_x, more_x, less_y, more_y]: [Action; 4]) -> Vec2 {
        let axis = |less: Action, more: Action| {
            self.strengths[more as usize] - self.strengths[less as usize]
        };
        Vec2::new(axis(less_x, more_x), axis(less_y, more_y))
    }

    /// The look stick, positive to the left and up.
    pub fn look_stick(&self) -> Vec2 {
        self.stick([
            Action::LookRight,
            Action::LookLeft,
            Action::LookDown,
            Action::LookUp,
        ])
    }

    pub fn is_moving(&self) -> bool {
        self.movement != Vec2::ZERO
    }

    pub fn is_in_use(&self) -> bool {
        self.is_moving() || self.aims || self.held.contains(&true)
    }

    /// Lets go of everything, toggles included.
    pub fn release(&mut self, simulated: &SimulatedActor) {
        self.update([0.0; COUNT], &Options::default(), simulated);
    }

    pub fn update(
        &mut self,
        strengths: [f32; COUNT],
        options: &Options,
        simulated: &SimulatedActor,
    ) {
        (self.strengths, self.was_held) = (strengths, self.held);
        self.held = std::array::from_fn(|action| {
            strengths[action]
                > if self.was_held[action] {
                    RELEASE
                } else {
                    PRESS
                }
        });
        if simulated.read(|actor| actor.definition().motor.is_some()) {
            self.walk(options, simulated);
            self.change_stance(options, simulated);
        }
        self.handle_weapons(options, simulated);
    }

    fn walk(&mut self, options: &Options, simulated: &SimulatedActor) {
        let movement = stick::shape(
            self.stick([Action::Left, Action::Right, Action::Forward, Action::Back]),
            options.dead_zone,
            1.0,
        );
        if std::mem::replace(&mut self.movement, movement) != movement {
            simulated.try_control(|intent| intent.set_movement(movement));
        }
        let in_cover = simulated.read(|actor| actor.anchor().is_some());
        simulated.control(|intent| {
            if self.changed(Action::Sprint) || self.changed(Action::Walk) {
                intent.gait = match (self.held(Action::Sprint), self.held(Action::Walk)) {
                    (true, _) => Gait::Sprint,
                    (_, true) => Gait::Walk,
                    _ => Gait::Run,
                };
            }
            if self.changed(Action::LeanLeft) || self.changed(Action::LeanRight) {
                intent.lean = match (self.held(Action::LeanLeft), self.held(Action::LeanRight)) {
                    (true, false) => Lean::Left,
                    (false, true) => Lean::Right,
                    _ => Lean::None,
                };
            }
            if self.changed(Action::Interact) {
                intent.interacts = self.held(Action::Interact);
            }
            if self.pressed(Action::Strike) {
                intent.act(flank::Act::Strike);
            }
            if self.pressed(Action::Jump) {
                intent.jump();
            }
            match (self.pressed(Action::Cover), in_cover) {
                (true, true) => intent.leave_cover(),
                (true, false) => intent.enter_cover(),
                _ => {}
            }
        });
    }

    fn change_stance(&mut self, options: &Options, simulated: &SimulatedActor) {
        let now = simulated.read(Actor::stance);
        let toggle = |stance| {
            Some(if now == stance {
                Stance::Standing
            } else {
                stance
            })
        };
        self.wants_to_stand |= !options.toggle_crouch && self.changed(Action::Crouch);
        let wanted = if self.pressed(Action::Prone) {
            toggle(Stance::Prone)
        } else if self.pressed(Action::Crouch) {
            if options.toggle_crouch {
                toggle(Stance::Crouched)
            } else {
                Some(Stance::Crouched)
            }
        } else if self.pressed(Action::Sprint)
            && now != Stance::Standing
            && (options.toggle_crouch || !self.held(Action::Crouch))
        {
            Some(Stance::Standing)
        } else {
            (self.wants_to_stand && simulated.query(|sim, id| sim.has_room(id, Stance::Standing)))
                .then_some(Stance::Standing)
        };
        if let Some(stance) = wanted {
            self.wants_to_stand = false;
            simulated.control(|intent| intent.request_stance(stance));
        }
    }

    fn handle_weapons(&mut self, options: &Options, simulated: &SimulatedActor) {
        let (count, slot, zoom, has_secondary) = simulated.read(|actor| {
            let held = actor.weapons().iter().position(|weapon| {
                actor
                    .weapon()
                    .is_some_and(|held| held.name() == weapon.name())
            });
            let tuning = actor.weapon().map(|weapon| weapon.definition());
            let slot = actor
                .intent()
                .requested_weapon()
                .or(held)
                .unwrap_or_default();
            (
                actor.weapons().len(),
                slot,
                tuning.map_or(1.0, |tuning| tuning.aim_zoom),
                tuning.is_some_and(|tuning| tuning.secondary.is_some()),
            )
        });
        let numbered = [
            Action::Weapon1,
            Action::Weapon2,
            Action::Weapon3,
            Action::Weapon4,
        ]
        .into_iter()
        .position(|action| self.pressed(action));
        let turned = [
            (Action::NextWeapon, slot + 1),
            (Action::PreviousWeapon, (slot + count).saturating_sub(1)),
        ]
        .into_iter()
        .find(|(action, _)| self.pressed(*action));
        let chosen = numbered
            .filter(|slot| *slot < count)
            .or_else(|| turned?.1.checked_rem(count));

        let aimed = self.aims;
        self.aims = if options.toggle_aim {
            (aimed != self.pressed(Action::Aim)) && !self.pressed(Action::Sprint)
        } else {
            self.held(Action::Aim)
        };
        simulated.try_control(|intent| {
            if let Some(chosen) = chosen.filter(|chosen| *chosen != slot) {
                intent.equip(chosen);
                intent.secondary = false;
            } else if self.pressed(Action::FireMode) {
                intent.secondary = has_secondary && !intent.secondary;
            }
            if self.pressed(Action::Reload) {
                intent.reload();
            }
            intent.set_view_delay(simulated.bridge.view_delay())?;
            if self.pressed(Action::Fire) {
                intent.pull_trigger_as_seen();
            } else if self.changed(Action::Fire) {
                intent.release_trigger();
            }
            if aimed && !self.aims {
                intent.end_aim();
            }
            if self.aims {
                intent.begin_aim(zoom)
            } else {
                Ok(())
            }
        });
    }
}
