//! The RTS. It has a simulation of its own, and needs no `FlankWorld`.

use flank::Invalid;
use flank::rts::{Cell, Fixed, Point, TICK_RATE};
use godot::prelude::*;

/// Implements [`Tuned`](crate::class::Tuned) for a resource that is converted when a match starts.
macro_rules! battle_resource {
    ($($class:ident),+) => {$(
        impl $crate::class::Tuned for $class {
            fn check(&self) -> Result<(), flank::Invalid> {
                self.build().map(drop)
            }

            fn retuned(&mut self) {
                self.base_mut().emit_changed();
            }
        }
    )+};
}

mod baker;
mod connection;
pub mod game;
mod layers;
mod lockstep;
mod orders;
mod picture;
mod queries;
mod readings;
mod replays;
pub mod rule;
mod run;
mod setup;
mod starts;
mod textures;
mod trigger;
mod types;
mod view;

pub use lockstep::FlankLockstep;

fn within<T: PartialOrd + std::fmt::Display>(
    field: &str,
    value: T,
    least: T,
    most: T,
) -> Result<T, Invalid> {
    if least <= value && value <= most {
        Ok(value)
    } else {
        Err(Invalid::new(
            field,
            value,
            format!("from {least} to {most}"),
        ))
    }
}

fn fixed(field: &str, value: f32, least: f32, most: f32) -> Result<Fixed, Invalid> {
    Ok(Fixed::from_f32(within(field, value, least, most)?).unwrap_or_default())
}

fn ticks(field: &str, seconds: f32) -> Result<u32, Invalid> {
    Ok((within(field, seconds, 0.0, 40_000.0)? * TICK_RATE as f32).round() as u32)
}

/// A player, or with -1 nobody.
fn owner(field: &str, player: i32) -> Result<Option<u8>, Invalid> {
    Ok(u8::try_from(within(field, player, -1, 7)?).ok())
}

fn index(player: Option<u8>) -> i64 {
    player.map_or(-1, i64::from)
}

fn texts(names: &PackedStringArray) -> Vec<String> {
    names
        .as_slice()
        .iter()
        .filter(|name| !name.is_empty())
        .map(GString::to_string)
        .collect()
}

fn amounts(
    field: &str,
    table: &Dictionary<StringName, i64>,
) -> Result<Vec<(String, u32)>, Invalid> {
    let entry = |(name, amount): (StringName, i64)| {
        Ok((
            name.to_string(),
            within(&format!("{field}.{name}"), amount, 0, 1_000_000)? as u32,
        ))
    };
    table.iter_shared().map(entry).collect()
}

fn cell(at: Vector2i) -> Cell {
    Cell(at.x, at.y)
}

fn point(field: &str, at: Vector3) -> Result<Point, Invalid> {
    let near = |value: f32| Fixed::from_f32(value).filter(|_| value.abs() <= 1e6);
    let (x, y) = near(at.x)
        .zip(near(at.z))
        .ok_or_else(|| Invalid::new(field, at, "within 1,000 km"))?;
    Ok(Point { x, y })
}

#[inline]
fn ground(at: Point) -> Vector3 {
    Vector3::new(at.x.to_f32(), 0.0, at.y.to_f32())
}
