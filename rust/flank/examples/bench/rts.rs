//! The RTS, on the grid and with the squads of `tests/bench/armies.gd`.

use flank::rts::*;
use flank::{Invalid, Vec3};
use serde_json::{Value, json};

use crate::{Workload, rounded, spread, timed};

const SQUAD: u32 = 200;

fn cell(at: &Vec3) -> Cell {
    Cell(at.x as i32, at.z as i32)
}

/// As on the stock side, a unit goes 0.2 m a tick, and deals 1 a tick within 8 m. Nobody dies, so that N stays fixed.
fn field(load: &Workload) -> Result<Battle, Invalid> {
    let (mut setup, mut unit) = (Setup::skirmish(2), UnitType::new("walker"));
    (
        unit.health,
        unit.attack,
        unit.attack_ticks,
        unit.fires_on_the_move,
    ) = (1_000_000, 1, 1, true);
    (unit.speed, unit.range) = (Fixed::whole(5), Fixed::hundredths(720));
    setup.rules.units.push(unit);
    setup.rules.factions[0].units = vec![("house".into(), 1)];
    setup
        .players
        .iter_mut()
        .for_each(|player| player.is_computer = false);
    let side = load.solid.len().isqrt() as i32;
    setup.map = Map::new(side as _, side as _);
    (setup.map.terrain, setup.map.starts) = (
        load.solid.clone(),
        vec![Cell(5, 5), Cell(side - 6, side - 6)],
    );
    Battle::new(setup)
}

fn squad(battle: &mut Battle, player: u8, at: &Vec3, count: u32) -> Result<Vec<UnitId>, Invalid> {
    let before: std::collections::BTreeSet<_> = battle.world().units().map(Unit::id).collect();
    battle.world_mut().act(&Action::Spawn(
        Placement::new("walker", Some(player), cell(at), count),
        None,
    ))?;
    Ok(battle
        .world()
        .units()
        .map(Unit::id)
        .filter(|id| !before.contains(id))
        .collect())
}

/// The orders come in the first timed tick, so their paths count.
pub fn armies(load: &Workload, n: u32) -> Result<Value, Invalid> {
    let (mut battle, mut orders) = (field(load)?, Vec::new());
    for ((number, start), end) in (0..).zip(&load.starts).zip(&load.ends) {
        let units = squad(
            &mut battle,
            number as u8 % 2,
            start,
            SQUAD.min(n - number * SQUAD),
        )?;
        orders.push((
            number as u8 % 2,
            Order::new(units, OrderKind::Move(cell(end).centre())),
        ));
    }
    let (mut times, mut blows) = (Vec::new(), 0);
    for _ in 0..800 {
        timed(&mut times, || battle.play(orders.drain(..)));
        blows += battle
            .world()
            .events()
            .iter()
            .filter(|event| matches!(event, Event::Struck(..)))
            .count();
    }
    let walkers = battle
        .world()
        .units()
        .filter(|unit| battle.world().stats(unit).attack > 0);
    Ok(json!({
        "worst_tick_ms": rounded(times.iter().copied().fold(0.0, f64::max) * 1e3, 3),
        "tick_ms": spread(times, 1e3),
        "ticks": 800,
        "units": walkers.clone().count(),
        "arrivals": walkers.filter(|unit| unit.destinations().next().is_none()).count(),
        // The stock side's units die of 100 blows.
        "kills": blows / 100,
        "engaged_share": rounded(blows as f64 / f64::from(n * 800), 2),
    }))
}

/// Walks each order to its end, and counts the order's tick and what a tick with a search takes beyond the latest one without.
/// `whole_ticks_ms` takes nothing off, so it has the walking in those ticks too.
pub fn orders(load: &Workload, n: u32) -> Result<Value, Invalid> {
    let (mut battle, mut times, mut found, mut metres) = (field(load)?, Vec::new(), 0, 0.0);
    let mut wholes = Vec::new();
    for (start, end) in load.starts.iter().zip(&load.ends) {
        let (mut walking, mut whole) = (0.0, 0.0);
        let units = squad(&mut battle, 0, start, n)?;
        let (mut order, mut counted) = (
            Some((
                0,
                Order::new(units.clone(), OrderKind::Move(cell(end).centre())),
            )),
            0.0,
        );
        let places = |battle: &Battle| {
            units
                .iter()
                .filter_map(|id| battle.world().unit(*id))
                .map(Unit::position)
                .collect::<Vec<_>>()
        };
        for tick in 0..2000 {
            let (before, mut time) = (places(&battle), Vec::new());
            timed(&mut time, || battle.play(order.take()));
            if tick == 0 || battle.world().search_work() > 0 {
                counted += (time[0] - walking).max(0.0);
                whole += time[0];
            } else {
                walking = time[0];
            }
            metres += before
                .iter()
                .zip(places(&battle))
                .map(|(from, to)| f64::from(from.distance(to).to_f32()))
                .sum::<f64>();
            if battle
                .world()
                .units()
                .all(|unit| unit.activity() == Activity::Idle)
            {
                break;
            }
        }
        times.push(counted);
        wholes.push(whole);
        found += places(&battle)
            .iter()
            .filter(|place| {
                place.distance(cell(end).centre()) < Fixed::whole(10 + n.isqrt() as i32)
            })
            .count();
        battle
            .world_mut()
            .act(&Action::Remove(0, Cell(128, 128), 130))?;
    }
    let asked = n as usize * times.len();
    Ok(
        json!({"ticks": times.len(), "order_ms": spread(times, 1e3), "whole_ticks_ms": spread(wholes, 1e3), "paths_asked": asked, "paths_found": found, "mean_path_cells": rounded(metres / asked as f64, 1)}),
    )
}
