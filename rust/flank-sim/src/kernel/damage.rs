//! Who may hurt whom. What damage then does to an actor is in `actor/vitals.rs`.

use flank_combat::Damage;
use flank_core::Key;

use super::Kernel;
use crate::ActorId;

impl Kernel {
    /// Whether the [rules](Kernel::rules) let damage from `source` through. Anyone can hurt themselves.
    pub fn may_hurt(&self, source: Option<&Key>, victim: ActorId) -> bool {
        self.rules_allow_harm(victim, || {
            let source = self.actors.id(source?).filter(|id| *id != victim)?;
            let source = self.actors.get(source)?;
            let is_loyal = !source.status().contains(crate::Status::CONTROLLED);
            is_loyal.then_some(source.definition().team)
        })
    }

    /// The same, for damage of a team whose source is not there.
    pub fn team_may_hurt(&self, team: i32, victim: ActorId) -> bool {
        self.rules_allow_harm(victim, || Some(team))
    }

    fn rules_allow_harm(&self, victim: ActorId, team: impl FnOnce() -> Option<i32>) -> bool {
        let rules = self.rules();
        let is_enemy = || {
            let teams = team().zip(self.actors.get(victim));
            teams.is_none_or(|(team, victim)| {
                self.settings.is_hostile(team, victim.definition().team)
            })
        };
        !rules.is_truce && (rules.friendly_fire || is_enemy())
    }

    /// What the [handicap](crate::Handicap) makes of a shot, a blast or a blow.
    pub fn handicapped(&self, mut damage: Damage, victim: ActorId) -> Damage {
        let handicap = self.rules().handicap;
        let team_of = |id| Some(self.actors.get(id)?.definition().team);
        let source = damage.source.as_ref().and_then(|key| self.actors.id(key));
        let teams = source.and_then(team_of).zip(team_of(victim));
        damage.amount *= match teams.filter(|(from, to)| self.settings.is_hostile(*from, *to)) {
            Some((_, to)) if to == handicap.team => handicap.taken_damage_scale,
            Some((from, _)) if from == handicap.team => handicap.dealt_damage_scale,
            _ => 1.0,
        };
        damage
    }

    /// For a plug-in: deals damage whatever the rules say, through the actor's components and armor. Returns what got through.
    pub fn hurt(&mut self, victim: ActorId, damage: Damage, suppression: f32) -> f32 {
        let actor = self.actors.get_mut(victim);
        actor.map_or(0.0, |actor| {
            actor.hurt(victim, damage, suppression, &mut self.events)
        })
    }
}
