//! What one player sees of the last two ticks. It is no part of the state.

use std::collections::BTreeMap;

use flank::rts::{Activity, Cell, Event, Kind, Sight, Unit, UnitId, World};
use godot::prelude::*;

use super::ground;

/// The ticks for which one who fell is still drawn.
pub const FALL_TICKS: f32 = 30.0;
/// The ticks for which a blow is drawn.
pub const BLOW_TICKS: f32 = 6.0;

/// Each pair is the tick before, and the latest.
#[derive(Clone, Copy)]
pub struct Figure {
    pub id: UnitId,
    pub kind: Kind,
    pub owner: Option<u8>,
    pub places: [Vector3; 2],
    pub facings: [Vector3; 2],
    /// How much of a walk it is in, from 0 to 1.
    pub gait: f32,
    pub health: f32,
    pub built: f32,
    /// The ticks of its latest blow, and of the latest that it took.
    pub struck: f32,
    pub hurt: f32,
    pub is_seen: bool,
}

impl Figure {
    fn cell(&self) -> Cell {
        Cell(self.places[1].x as i32, self.places[1].z as i32)
    }

    #[inline]
    pub fn place(&self, fraction: f32) -> Vector3 {
        self.places[0].lerp(self.places[1], fraction)
    }
}

#[derive(Clone, Copy)]
pub struct Blow {
    pub striker: Figure,
    pub target: Vector3,
    pub tick: u32,
}

#[derive(Default)]
pub struct Picture {
    pub viewer: Option<u8>,
    /// Goes up whenever it starts anew.
    pub revision: u32,
    pub tick: u32,
    /// By slot.
    figures: Vec<Option<Figure>>,
    /// Others' buildings, as they were last seen.
    remembered: BTreeMap<UnitId, Figure>,
    pub fallen: Vec<(Figure, u32)>,
    pub blows: Vec<Blow>,
}

impl Picture {
    /// After a jump in time, or for another player.
    pub fn restart(&mut self, world: &World, viewer: Option<u8>) {
        *self = Self {
            viewer,
            revision: self.revision.wrapping_add(1),
            ..Self::default()
        };
        self.follow(world);
    }

    /// After each tick.
    pub fn advance(&mut self, world: &World) {
        let tick = world.tick();
        if tick != self.tick.wrapping_add(1) {
            return self.restart(world, self.viewer);
        }
        self.fallen
            .retain(|(_, at)| (tick.wrapping_sub(*at) as f32) < FALL_TICKS);
        self.blows
            .retain(|blow| (tick.wrapping_sub(blow.tick) as f32) < BLOW_TICKS);
        for event in world.events() {
            if let Event::Struck(striker, target) = *event {
                let striker = self.figure_mut(striker).map(|figure| {
                    figure.struck = tick as f32;
                    *figure
                });
                let target = self.figure_mut(target).map(|figure| {
                    figure.hurt = tick as f32;
                    *figure
                });
                if let Some((striker, target)) = striker
                    .zip(target)
                    .filter(|(striker, target)| striker.is_seen || target.is_seen)
                {
                    self.blows.push(Blow {
                        striker,
                        target: target.places[1],
                        tick,
                    });
                }
            }
        }
        for event in world.events() {
            if let Event::Gone(id, ..) = *event
                && let Some(figure) = self.figure(id).copied()
            {
                self.figures[World::slot_of(id)] = None;
                self.fallen.extend(figure.is_seen.then_some((figure, tick)));
            }
        }
        self.follow(world);
    }

    fn follow(&mut self, world: &World) {
        self.tick = world.tick();
        if let Some(viewer) = self.viewer {
            self.remembered.retain(|id, figure| match world.unit(*id) {
                Some(unit) => !world.can_see(viewer, unit),
                None => world.sight(viewer, figure.cell()) != Sight::Visible,
            });
        }
        for unit in world.units() {
            let slot = World::slot_of(unit.id());
            let before = self.figure(unit.id()).copied();
            let (figure, is_building) = self.next(world, unit, before);
            if let Some(before) =
                before.filter(|before| is_building && before.is_seen && !figure.is_seen)
            {
                self.remembered.insert(unit.id(), before);
            }
            if slot >= self.figures.len() {
                self.figures.resize(slot + 1, None);
            }
            self.figures[slot] = Some(figure);
        }
    }

    #[inline]
    fn next(&self, world: &World, unit: &Unit, before: Option<Figure>) -> (Figure, bool) {
        let place = ground(unit.position());
        let data = &world.setup().rules.units[usize::from(unit.kind().0)];
        let mut figure = before.unwrap_or(Figure {
            id: unit.id(),
            kind: unit.kind(),
            owner: unit.owner(),
            places: [place; 2],
            facings: [Vector3::BACK; 2],
            gait: 0.0,
            health: 1.0,
            built: 1.0,
            struck: f32::MIN,
            hurt: f32::MIN,
            is_seen: false,
        });
        let step = place - figure.places[1];
        let facing = figure.facings[1];
        let is_walking = step.length_squared() > 0.001;
        let target = unit.target().and_then(|id| world.unit(id)).filter(|_| {
            !is_walking || (data.fires_on_the_move && unit.activity() == Activity::Fighting)
        });
        let wish = target
            .map(|target| ground(target.position()) - place)
            .or(is_walking.then_some(step))
            .filter(|_| data.footprint == 0);
        // The nudge to the side lets one turn right round.
        let turned = wish.and_then(Vector3::try_normalized).and_then(|wish| {
            (facing.lerp(wish, 0.4)
                + Vector3::UP.cross(facing) * 0.2 * (-facing.dot(wish)).max(0.0))
            .try_normalized()
        });
        (figure.places, figure.facings) = (
            [figure.places[1], place],
            [facing, turned.unwrap_or(facing)],
        );
        figure.gait = (figure.gait + if is_walking { 0.25 } else { -0.25 }).clamp(0.0, 1.0);
        (figure.health, figure.built) = (
            unit.health() as f32 / world.stats(unit).health as f32,
            1.0 - unit.work_left() as f32 / data.build_ticks as f32,
        );
        figure.is_seen = self.viewer.is_none_or(|viewer| world.can_see(viewer, unit));
        let is_working =
            target.is_some() && matches!(unit.activity(), Activity::Gathering | Activity::Building);
        if is_working && self.tick.wrapping_add(unit.id().0).is_multiple_of(15) {
            figure.struck = self.tick as f32;
        }
        (figure, data.footprint > 0)
    }

    #[inline]
    pub fn figure(&self, id: UnitId) -> Option<&Figure> {
        self.figures
            .get(World::slot_of(id))?
            .as_ref()
            .filter(|figure| figure.id == id)
    }

    fn figure_mut(&mut self, id: UnitId) -> Option<&mut Figure> {
        self.figures
            .get_mut(World::slot_of(id))?
            .as_mut()
            .filter(|figure| figure.id == id)
    }

    pub fn seen(&self) -> impl Iterator<Item = &Figure> {
        self.figures
            .iter()
            .flatten()
            .filter(|figure| figure.is_seen)
    }

    /// Whether a building that is remembered under the fog stands on a cell. It may be gone by now.
    pub fn remembers_building_on(&self, world: &World, cell: Cell) -> bool {
        self.remembered.values().any(|figure| {
            world
                .footprint(figure.kind, figure.cell())
                .any(|own| own == cell)
        })
    }

    /// What is seen, and what is remembered.
    pub fn shown(&self) -> impl Iterator<Item = &Figure> {
        self.seen().chain(self.remembered.values())
    }
}
