//! Runs the crowds, and acts on what their heroes find.

use flank_stealth::{Finding, Fixture, Incident, Surround, add};
use glam::Vec3;

use super::{Sim, scene};

/// A wave of panic has passed after this long.
const PANIC_SECONDS: f32 = 60.0;
/// A new wave this near an old one adds nothing.
const SAME_PANIC: f32 = 5.0;

impl Sim {
    pub(super) fn start_panic(&mut self, position: Vec3) {
        let panics = &mut self.stealth.affairs.panics;
        if panics
            .iter()
            .all(|(origin, _)| origin.distance(position) > SAME_PANIC)
        {
            add(panics, (position, self.tick));
            self.report(Incident::PanicStarted(position));
        }
    }

    pub(super) fn step_crowds(&mut self) {
        let clock = self.clock();
        self.stealth
            .affairs
            .panics
            .retain(|(_, since)| clock.since(*since) < PANIC_SECONDS);
        if self.stealth.throngs.ids().is_empty() {
            return;
        }
        let (grid, throngs) = (&mut self.scratch.stealth.grid, &self.stealth.throngs);
        grid.reset(
            self.actors.ids().len()
                + throngs
                    .iter()
                    .map(|(.., throng)| throng.strides().len())
                    .sum::<usize>(),
        );
        throngs.iter().for_each(|(.., throng)| throng.mark(grid));
        self.actors
            .iter()
            .filter(|(.., actor)| actor.pillar().radius > 0.0)
            .for_each(|(.., actor)| grid.add(actor.position()));

        for place in 0..self.stealth.throngs.ids().len() {
            let mut departures = std::mem::take(&mut self.stealth.affairs.departures);
            let (scene, work) = (scene!(self), &mut self.scratch.stealth);
            let (_, key, throng) = self.stealth.throngs.at_mut(place);
            let mut team = 0;
            if let Some(Fixture::Crowd(definition)) = scene.fixtures.get(key) {
                team = definition.team;
                let mut around = Surround {
                    definition,
                    subjects: &work.subjects,
                    is_enemy: &|other| self.settings.is_hostile(team, other),
                    grid: &work.grid,
                    seed: self.settings.seed as u64 ^ key.digest(),
                    ranks: &mut work.ranks,
                    departures: &mut departures,
                    findings: &mut work.findings,
                };
                throng.step(&mut around, &scene, &mut self.paths.for_crowd(&self.level));
            }
            self.stealth.affairs.departures = departures;
            while let Some(finding) = self.scratch.stealth.findings.pop() {
                match finding {
                    Finding::Body(body, from) => self
                        .find_body(&body, None)
                        .into_iter()
                        .for_each(|()| self.start_panic(from)),
                    Finding::Enemy(place, from) => {
                        self.raise_alarm(team, place);
                        self.start_panic(from);
                    }
                }
            }
        }
    }
}
