//! The RTS, on the grid and with the squads of `tests/bench/armies.gd`.

use std::error::Error;

use flank::lockstep::{Hosting, Session};
use flank::rts::*;
use flank::{Invalid, Vec3};
use serde_json::{Value, json};

use crate::{Workload, rounded, spread, timed};

const SQUAD: u32 = 200;
const MARCH_TICKS: u32 = 800;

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

/// Each squad with its player and its units, and the two places that it marches between.
type Squads = Vec<(u8, Vec<UnitId>, [Cell; 2])>;

fn deploy(load: &Workload, n: u32) -> Result<(Battle, Squads), Invalid> {
    let mut battle = field(load)?;
    let mut squads = Vec::new();
    for ((number, start), end) in (0..).zip(&load.starts).zip(&load.ends) {
        let player = number as u8 % 2;
        let units = squad(&mut battle, player, start, SQUAD.min(n - number * SQUAD))?;
        squads.push((player, units, [cell(end), cell(start)]));
    }
    Ok((battle, squads))
}

fn marches(squads: &Squads, leg: usize) -> impl Iterator<Item = (u8, Order)> {
    squads.iter().map(move |(player, units, places)| {
        let kind = OrderKind::Move(places[leg % 2].centre());
        (*player, Order::new(units.clone(), kind))
    })
}

/// Records half an hour in which one army marches to and fro through the other, and seeks to random ticks of it.
pub fn seek(load: &Workload, n: u32) -> Result<Value, Box<dyn Error>> {
    const LENGTH: u32 = 30 * 60 * TICK_RATE;
    let mut setup = field(load)?.world().setup().clone();
    let (_, squads) = deploy(load, n)?;
    let placed = |(player, units, [_, start]): &(u8, Vec<UnitId>, [Cell; 2])| {
        Placement::new("walker", Some(*player), *start, units.len() as u32)
    };
    setup.map.placements = squads.iter().map(placed).collect();
    let battle = Battle::new(setup)?;
    let mut walkers = battle
        .world()
        .units()
        .filter(|unit| battle.world().stats(unit).attack > 0)
        .map(Unit::id);
    let squads: Squads = (squads.into_iter())
        .map(|(player, units, places)| {
            (player, walkers.by_ref().take(units.len()).collect(), places)
        })
        .collect();
    drop(walkers);
    let content = battle.content();
    let mut session = Session::host(battle, content, "", Hosting::new(vec![0], 1));
    session.start();
    for tick in 0..LENGTH {
        if tick % MARCH_TICKS == 0 {
            let orders = marches(&squads, (tick / MARCH_TICKS) as usize);
            for (_, order) in orders.filter(|(player, _)| *player == 0) {
                session.submit(order.encode())?;
            }
        }
        session.step();
    }
    let file = Replay::of(&session).save();
    let mut playback = Replay::load(&file)?.play(())?;
    let mut times = Vec::new();
    for turn in 0..20_u8 {
        let tick = xxhash_rust::xxh3::xxh3_64(&[turn]) as u32 % LENGTH;
        timed(&mut times, || {
            playback.skip_toward(tick);
            playback.seek(tick, u32::MAX);
        });
    }
    Ok(
        json!({"seek_ms": spread(times, 1e3), "ticks": session.tick(), "bytes": file.len(), "parted_at": playback.parted_at()}),
    )
}

/// The orders come in the first timed tick, so their paths count.
pub fn armies(load: &Workload, n: u32) -> Result<Value, Invalid> {
    let (mut battle, squads) = deploy(load, n)?;
    let mut orders: Vec<_> = marches(&squads, 0).collect();
    let (mut times, mut blows) = (Vec::new(), 0);
    for _ in 0..MARCH_TICKS {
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
        "ticks": MARCH_TICKS,
        "units": walkers.clone().count(),
        "arrivals": walkers.filter(|unit| unit.destinations().next().is_none()).count(),
        // The stock side's units die of 100 blows.
        "kills": blows / 100,
        "engaged_share": rounded(blows as f64 / f64::from(n * MARCH_TICKS), 2),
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
