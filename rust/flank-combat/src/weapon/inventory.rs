//! An actor's weapons, and what its hands are doing with the equipped one.

use flank_core::{Action, Checked, Gate, Name, Refusal, Stats, TickRate, Timer, refusal::COOLDOWN};
use serde::{Deserialize, Serialize};

use super::{FiringState, Trigger, Weapon, WeaponDefinition};
use crate::action::{FIRE, RELOAD, SWITCH, refusal::*};

/// What the equipped weapon is doing.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub enum WeaponPhase {
    /// Nothing.
    #[default]
    Idle,
    /// From the first shot until the trigger is released, the burst ends or the magazine is empty.
    Firing,
    /// Being reloaded.
    Reloading,
    /// Being drawn.
    Equipping,
}

/// What an actor asks of its weapons for one tick.
#[derive(Clone, Copy, Default)]
pub struct Hands {
    /// The trigger is down.
    pub held: bool,
    /// The trigger went down since the last tick, even if it is up again.
    pub pulled: bool,
    /// Use the secondary fire mode.
    pub secondary: bool,
    /// Start a reload.
    pub reload: bool,
    /// Draw the weapon at this index.
    pub equip: Option<usize>,
}

/// Something that a weapon did. It is reported before a shot changes the weapon.
#[derive(Clone, Copy)]
pub enum WeaponEvent {
    /// A round leaves.
    Fired {
        /// By the secondary mode.
        secondary: bool,
    },
    /// The last round of a run has left.
    FiringStopped,
    /// The trigger met an empty magazine.
    DryFired,
    /// A reload began.
    ReloadStarted,
    /// A reload filled the magazine.
    ReloadFinished,
    /// The weapon is drawn and ready.
    Equipped,
    /// A request changed nothing.
    Refused(&'static Action, Refusal),
}

/// What a save, a snapshot or a rollback holds.
#[derive(Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Inventory {
    weapons: Vec<Weapon>,
    hold: Hold,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
struct Hold {
    equipped: usize,
    phase: WeaponPhase,
    /// Until the reload or the draw is done.
    busy: Timer,
    /// Rounds that the last pull still owes, and the mode that it began in.
    burst: u32,
    secondary: bool,
}

impl Clone for Inventory {
    fn clone(&self) -> Self {
        Self {
            weapons: self.weapons.clone(),
            hold: self.hold,
        }
    }

    fn clone_from(&mut self, source: &Self) {
        self.weapons.clone_from(&source.weapons);
        self.hold = source.hold;
    }
}

impl Inventory {
    /// Takes on a list of weapons. Those that it had keep their state, and new ones come loaded.
    /// If the equipped one is gone, the first is ready at once.
    pub fn stock(&mut self, weapons: &[(Name, Checked<WeaponDefinition>)]) {
        let equipped = self
            .equipped()
            .and_then(|held| weapons.iter().position(|(name, _)| *name == held.name));
        let restock = |(name, definition): &(Name, Checked<WeaponDefinition>)| {
            let Weapon {
                name,
                definition,
                reserve,
                ammo,
                ..
            } = Weapon::new(name.clone(), WeaponDefinition::fitted(definition));
            match self.find(&name) {
                Some(old) if old.ammo < old.definition.magazine_size => Weapon {
                    name,
                    definition,
                    reserve,
                    ammo: old.ammo.min(ammo),
                    ..*old
                },
                Some(old) => Weapon {
                    name,
                    definition,
                    reserve,
                    ammo,
                    ..*old
                },
                None => Weapon::new(name, definition),
            }
        };
        self.weapons = weapons.iter().map(restock).collect();
        self.hold = match equipped {
            Some(equipped) => Hold {
                equipped,
                ..self.hold
            },
            None if weapons.is_empty() => Hold::default(),
            None => Hold {
                phase: WeaponPhase::Equipping,
                ..Hold::default()
            },
        };
    }

    /// Fills and cools every weapon. The count of shots goes on, so that a new life repeats no spread.
    pub fn reset(&mut self) {
        for weapon in &mut self.weapons {
            *weapon = Weapon {
                shots: weapon.shots,
                ..Weapon::new(weapon.name.clone(), weapon.definition.clone())
            };
        }
        self.hold = Hold {
            equipped: self.hold.equipped,
            ..Hold::default()
        };
    }

    /// Every weapon, in the order of the definition.
    #[inline]
    pub fn weapons(&self) -> &[Weapon] {
        &self.weapons
    }

    /// The weapon of this name.
    pub fn find(&self, name: &Name) -> Option<&Weapon> {
        self.weapons.iter().find(|weapon| weapon.name == *name)
    }

    /// The weapon in hand, or being drawn.
    #[inline]
    pub fn equipped(&self) -> Option<&Weapon> {
        self.weapons.get(self.hold.equipped)
    }

    /// What the equipped weapon is doing.
    #[inline]
    pub fn phase(&self) -> WeaponPhase {
        match self.hold.phase {
            WeaponPhase::Equipping if !self.hold.busy.is_running() => WeaponPhase::Idle,
            phase => phase,
        }
    }

    /// How far the reload or the draw has come, from 0 to 1.
    pub fn progress(&self) -> f32 {
        (1.0 - self.hold.busy.left() / self.busy_seconds().max(1e-6)).clamp(0.0, 1.0)
    }

    fn busy_seconds(&self) -> f32 {
        self.equipped().map_or(0.0, |weapon| match self.hold.phase {
            WeaponPhase::Reloading => weapon.definition.reload_seconds,
            _ => weapon.definition.equip_seconds,
        })
    }

    /// The index of the weapon in hand.
    pub fn slot(&self) -> usize {
        self.hold.equipped
    }

    /// Shows what another machine has the hands doing.
    pub fn mimic(&mut self, equipped: usize, phase: WeaponPhase, progress: f32) {
        self.hold = Hold {
            equipped,
            phase,
            ..Hold::default()
        };
        self.hold.busy = Timer::new((1.0 - progress) * self.busy_seconds());
    }

    /// Counts a shot that a weapon fired on another machine.
    pub fn mimic_shot(&mut self, name: &Name) {
        for weapon in self
            .weapons
            .iter_mut()
            .filter(|weapon| weapon.name == *name)
        {
            weapon.shots = weapon.shots.wrapping_add(1);
        }
    }

    /// Spends a round of the weapon in hand, whatever its cycle. Returns the weapon and the number of the shot.
    pub fn fire_now(&mut self) -> Option<(&Weapon, u64)> {
        let weapon = self
            .weapons
            .get_mut(self.hold.equipped)
            .filter(|weapon| weapon.ammo > 0)?;
        let number = weapon.shots;
        weapon.discharge(weapon.definition.primary.interval());
        Some((weapon, number))
    }

    /// Sets a magazine, up to its size. Returns whether the weapon exists.
    pub fn set_ammo(&mut self, name: &Name, ammo: u32) -> bool {
        let weapon = self.weapons.iter_mut().find(|weapon| weapon.name == *name);
        weapon
            .map(|weapon| weapon.ammo = ammo.min(weapon.definition.magazine_size))
            .is_some()
    }

    /// Sets a weapon's gauge. Returns whether the weapon exists.
    pub fn set_gauge(&mut self, name: &Name, gauge: f32) -> bool {
        let weapon = self.weapons.iter_mut().find(|weapon| weapon.name == *name);
        weapon.map(|weapon| weapon.gauge = gauge).is_some()
    }

    /// Why a pull of the trigger would fire nothing in the coming step.
    pub fn check_fire(&self, rate: TickRate) -> Result<(), Refusal> {
        let weapon = self.equipped().ok_or(NO_WEAPON)?;
        let runs_on = |mut timer: Timer| {
            timer.step(rate);
            timer.is_running()
        };
        match self.phase() {
            WeaponPhase::Reloading => Err(RELOADING),
            WeaponPhase::Equipping => Err(EQUIPPING),
            _ if weapon.ammo == 0 => Err(NO_AMMO),
            _ if runs_on(weapon.cycle) => Err(COOLDOWN),
            _ => Ok(()),
        }
    }

    /// Has the weapon in hand go on from how it was some seconds ago.
    pub fn resume(&mut self, state: FiringState, seconds: f32) {
        if let Some(weapon) = self.weapons.get_mut(self.hold.equipped) {
            weapon.resume(state, seconds);
        }
    }

    /// Drops whatever the hands were doing. A reload that is cut short moves no rounds.
    pub fn interrupt(&mut self, emit: &mut impl FnMut(Option<&Weapon>, WeaponEvent)) {
        if self.hold.phase == WeaponPhase::Firing {
            emit(self.equipped(), WeaponEvent::FiringStopped);
        }
        self.hold = Hold {
            equipped: self.hold.equipped,
            ..Hold::default()
        };
    }

    /// Advances one tick.
    pub fn step(
        &mut self,
        hands: Hands,
        gate: &mut Gate,
        rate: TickRate,
        emit: &mut impl FnMut(Option<&Weapon>, WeaponEvent),
    ) {
        self.weapons.iter_mut().for_each(|weapon| weapon.step(rate));
        self.hold.busy.step(rate);
        self.finish(gate.stats, emit);
        if let Some(Err(reason)) = hands.equip.map(|index| self.switch(index, gate, emit)) {
            emit(None, WeaponEvent::Refused(&SWITCH, reason));
        }
        if let Some(Err(reason)) = hands.reload.then(|| self.reload(gate, emit)) {
            emit(None, WeaponEvent::Refused(&RELOAD, reason));
        }
        self.finish(gate.stats, emit);

        let was_firing = self.hold.phase == WeaponPhase::Firing;
        let stopped = self.fire(hands, gate, emit);
        if stopped.is_err() && self.hold.phase == WeaponPhase::Firing {
            self.interrupt(emit);
        }
        // A trigger that is held against a refusal hears of it once.
        if let Err(Some(reason)) = stopped
            && (hands.pulled || was_firing)
        {
            if reason == NO_AMMO {
                emit(self.equipped(), WeaponEvent::DryFired);
            }
            emit(None, WeaponEvent::Refused(&FIRE, reason));
        }
        if self.equipped().is_some_and(|weapon| {
            weapon.definition.auto_reload && weapon.ammo == 0 && !weapon.cycle.is_running()
        }) {
            // Nobody asked for this reload, so nobody hears that it was refused.
            let _ = self.reload(gate, emit);
        }
    }

    fn finish(&mut self, stats: &mut Stats, emit: &mut impl FnMut(Option<&Weapon>, WeaponEvent)) {
        let Some(weapon) = self
            .weapons
            .get_mut(self.hold.equipped)
            .filter(|_| !self.hold.busy.is_running())
        else {
            return;
        };
        let event = match self.hold.phase {
            WeaponPhase::Equipping => WeaponEvent::Equipped,
            WeaponPhase::Reloading => {
                let moved = weapon
                    .definition
                    .magazine_size
                    .saturating_sub(weapon.ammo)
                    .min(reserve(weapon, stats));
                stats.update(&weapon.reserve, |reserve| reserve - moved as f32);
                weapon.ammo += moved;
                WeaponEvent::ReloadFinished
            }
            _ => return,
        };
        self.hold.phase = WeaponPhase::Idle;
        emit(Some(weapon), event);
    }

    fn switch(
        &mut self,
        index: usize,
        gate: &mut Gate,
        emit: &mut impl FnMut(Option<&Weapon>, WeaponEvent),
    ) -> Result<(), Refusal> {
        let seconds = self
            .weapons
            .get(index)
            .ok_or(NO_WEAPON)?
            .definition
            .equip_seconds;
        if index != self.hold.equipped {
            gate.begin(&SWITCH)?;
            self.interrupt(emit);
            self.hold = Hold {
                equipped: index,
                phase: WeaponPhase::Equipping,
                busy: Timer::new(seconds),
                ..Hold::default()
            };
        }
        Ok(())
    }

    fn ready(&self, action: &Action, gate: &Gate) -> Result<&Weapon, Refusal> {
        gate.sustain(action)?;
        match self.hold.phase {
            WeaponPhase::Reloading => Err(RELOADING),
            WeaponPhase::Equipping => Err(EQUIPPING),
            _ => self.equipped().ok_or(NO_WEAPON),
        }
    }

    fn reload(
        &mut self,
        gate: &mut Gate,
        emit: &mut impl FnMut(Option<&Weapon>, WeaponEvent),
    ) -> Result<(), Refusal> {
        let weapon = self.ready(&RELOAD, gate)?;
        if weapon.ammo >= weapon.definition.magazine_size {
            return Err(MAGAZINE_FULL);
        }
        if reserve(weapon, gate.stats) == 0 {
            return Err(RELOAD_EMPTY);
        }
        let busy = Timer::new(weapon.definition.reload_seconds);
        gate.begin(&RELOAD)?;
        self.interrupt(emit);
        (self.hold.phase, self.hold.busy) = (WeaponPhase::Reloading, busy);
        emit(self.equipped(), WeaponEvent::ReloadStarted);
        Ok(())
    }

    /// Fires the rounds that are due. An error ends the run: with a reason, or because it is complete.
    fn fire(
        &mut self,
        hands: Hands,
        gate: &mut Gate,
        emit: &mut impl FnMut(Option<&Weapon>, WeaponEvent),
    ) -> Result<(), Option<Refusal>> {
        if !hands.held && !hands.pulled && self.hold.burst == 0 {
            return Err(None);
        }
        let definition = self.ready(&FIRE, gate)?.definition.clone();
        let weapon = &mut self.weapons[self.hold.equipped];
        let hold = &mut self.hold;
        let secondary = if hold.burst > 0 {
            hold.secondary
        } else {
            hands.secondary
        };
        let mode = definition.mode(secondary).ok_or(NO_FIRE_MODE)?;
        let automatic = mode.trigger == Trigger::Auto;
        if automatic {
            hold.burst = 0;
        } else if hold.burst == 0 && !hands.pulled {
            return Err(None);
        }
        let mut owed = match mode.trigger {
            _ if hold.burst > 0 => hold.burst,
            Trigger::Auto if hands.held => u32::MAX,
            Trigger::Burst => mode.burst_rounds,
            _ => 1,
        };
        if weapon.cycle.is_running() && hold.burst == 0 && owed != u32::MAX {
            return Err(Some(COOLDOWN));
        }
        while owed > 0 && !weapon.cycle.is_running() {
            if weapon.ammo == 0 {
                return Err(Some(NO_AMMO));
            }
            gate.begin(&FIRE)?;
            owed -= 1;
            if !automatic {
                (hold.burst, hold.secondary) = (owed, secondary);
            }
            hold.phase = WeaponPhase::Firing;
            emit(Some(weapon), WeaponEvent::Fired { secondary });
            let is_last = !automatic && (owed == 0 || weapon.ammo == 1);
            weapon.discharge(if is_last {
                mode.interval().max(mode.delay_seconds)
            } else {
                mode.interval()
            });
        }
        Ok(())
    }
}

fn reserve(weapon: &Weapon, stats: &Stats) -> u32 {
    stats.base(&weapon.reserve).unwrap_or(0.0) as u32
}
