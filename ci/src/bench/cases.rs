//! The cases, with their targets. Each is declared here once.

use anyhow::{Context, Result};
use serde_json::Value;

/// Where Flank's side runs.
#[derive(Clone, Copy, PartialEq)]
pub enum Interface {
    /// An exported game, through GDScript and nodes.
    Game,
    /// Rust calls Rust, on the load that the game writes out for this case.
    Rust,
    /// The same, for a case that needs only the level.
    RustOnLevel,
    /// `flank serve` or `flank matchmaker`, which need nothing from Godot.
    Hosting,
}

pub const LOAD_ALLOWANCE_MS: f64 = 30.0;

#[derive(Clone, Copy, PartialEq)]
pub enum Target {
    /// Plain Godot's median is at least so many times Flank's.
    Faster(f64),
    /// Flank's median is at most so many times plain Godot's.
    AtMost(f64),
    /// Flank's load takes at most so many times the memory, and that many times the time or [`LOAD_ALLOWANCE_MS`] more.
    Load(f64),
    /// Plain Godot has no side. Of timings, the 95th percentile is at most this.
    Budget(f64),
}

#[derive(Clone, Copy)]
pub struct Case<'a> {
    pub name: &'a str,
    pub n: u32,
    pub variant: &'a str,
    /// The figure that counts.
    pub key: &'static str,
    pub interface: Interface,
    pub target: Target,
}

macro_rules! cases {
    ($($name:literal $n:literal $variant:literal, $key:ident, $interface:ident, $target:ident($figure:literal);)*) => {
        &[$(Case {
            name: $name,
            n: $n,
            variant: $variant,
            key: stringify!($key),
            interface: Interface::$interface,
            target: Target::$target($figure),
        },)*]
    };
}

pub const CASES: &[Case] = cases! {
    "ray" 12 "", ray_ns, Rust, Faster(10.0);
    "ray" 12 "mesh", ray_ns, Rust, Faster(10.0);
    "ray" 12 "script", ray_ns, Game, Faster(4.0);
    "ray" 12 "batch", ray_ns, Game, Faster(10.0);
    "movement" 100 "", frame_ms, Game, Faster(10.0);
    "movement" 100 "mesh", frame_ms, Game, Faster(10.0);
    "movement" 100 "resim", resim8_ms, Rust, Faster(20.0);
    "movement" 100 "resim-mesh", resim8_ms, Rust, Faster(20.0);
    "rewind" 100 "math", shots100_ms, Rust, Faster(20.0);
    "perception" 2000 "100", pass_ms, Rust, Faster(10.0);
    "crowd" 2000 "", frame_ms, Game, Faster(10.0);
    "rts" 10_000 "", tick_ms, Rust, Faster(15.0);
    "order" 200 "shared", order_ms, Rust, Faster(6.0);
    "paths" 1000 "", path_us, Game, Faster(3.0);
    "bandwidth" 12 "60", bytes_per_s, Game, Faster(12.0);
    "bandwidth" 100 "60", bytes_per_s, Game, Faster(12.0);
    "transport" 12 "", server_ms, Game, AtMost(1.0);
    "calls" 100 "", call_ns, Game, AtMost(3.0);
    "hooks" 100 "", frame_ms, Game, AtMost(2.0);
    "spawn" 1000 "", spawn_ms, Game, AtMost(1.5);
    "load" 2048 "terrain", load_ms, Game, Load(1.5);
    "load" 2000 "props", load_ms, Game, Load(1.5);
    "load" 20_000 "bodies", load_ms, Game, Load(1.5);
    "load" 100_000 "grid", load_ms, Game, Load(1.5);
    "server" 12 "", tick_ms, RustOnLevel, Budget(0.15);
    "server" 100 "", tick_ms, RustOnLevel, Budget(1.0);
    "rts" 100_000 "", tick_ms, Rust, Budget(20.0);
    "rts" 10_000 "seek", seek_ms, Rust, Budget(300.0);
    "schedules" 400 "", tick_ms, RustOnLevel, Budget(0.06);
    "enemies" 200 "", tick_ms, RustOnLevel, Budget(1.0);
    "objectives" 1000 "", tick_ms, RustOnLevel, Budget(0.05);
    "preview" 20 "", preview_ms, RustOnLevel, Budget(8.0);
    "mansion" 400 "", frame_ms, Game, Budget(1.0);
    "campaign" 1000 "", frame_ms, Game, Budget(2.0);
    "arena" 12 "", frame_ms, Game, Budget(1.5);
    "arena" 64 "", frame_ms, Game, Budget(5.0);
    "crates" 1000 "static", frame_ms, Game, Budget(0.25);
    "crates" 1000 "asleep", frame_ms, Game, Budget(0.25);
    "save" 400 "", save_ms, Game, Budget(8.0);
    "save" 400 "", load_ms, Game, Budget(8.0);
    "hitches" 1 "", worst_frame_ms, Game, Budget(4.0);
    "matches" 50 "", processor_ms_per_tick, Hosting, Budget(16.0);
    "matchmaking" 10_000 "", wait_p99_s, Hosting, Budget(35.0);
};

impl<'a> Case<'a> {
    /// A listed case, at any size. Of two that differ only in size, it is the first.
    pub fn find(name: &str, n: u32, variant: &'a str) -> Result<Self> {
        let fits = |case: &&Case| match name {
            "perception" => variant.is_empty() || variant.parse::<u8>().is_ok_and(|it| it <= 100),
            // These have one variant, which can be left out.
            "rewind" | "order" | "bandwidth" if variant.is_empty() => true,
            _ => case.variant == variant,
        };
        let found = CASES.iter().filter(|case| case.name == name).find(fits);
        let found = found.with_context(|| {
            let mut titles: Vec<_> = CASES.iter().map(Case::title).collect();
            titles.dedup();
            format!(
                "there is no benchmark `{name} {n} {variant}`. At any size, there are: {}, members 1000",
                titles.join(", ")
            )
        })?;
        Ok(Self {
            n,
            variant,
            ..*found
        })
    }

    pub fn title(&self) -> String {
        let title = format!("{} {} {}", self.name, self.n, self.variant);
        title.trim_end().into()
    }

    pub fn arguments(&self) -> [String; 3] {
        let variant = if self.variant.is_empty() {
            "-"
        } else {
            self.variant
        };
        [self.name.into(), self.n.to_string(), variant.into()]
    }

    pub fn has_stock_side(&self) -> bool {
        !matches!(self.target, Target::Budget(_))
    }

    /// The figure that counts: a median, a rate, or for a budget the 95th percentile.
    pub fn figure(&self, line: &str) -> Result<f64> {
        let result: Value = serde_json::from_str(line)?;
        let figure = &result[self.key];
        let part = if self.has_stock_side() {
            "median"
        } else {
            "p95"
        };
        let figure = figure.get(part).unwrap_or(figure).as_f64();
        (figure.filter(|figure| *figure > 0.0))
            .with_context(|| format!("no figure for {} in {line}", self.key))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_result_without_the_compared_timing_is_an_error() -> Result<()> {
        let case = Case::find("ray", 12, "mesh")?;
        assert_eq!(case.figure(r#"{"ray_ns":{"median":250.0}}"#)?, 250.0);
        assert!(case.figure(r#"{"frame_ms":{"median":1.0}}"#).is_err());
        assert!(Case::find("ray", 12, "resim").is_err());
        Ok(())
    }

    #[test]
    fn a_budget_counts_the_95th_percentile() -> Result<()> {
        let line = r#"{"frame_ms":{"median":1.0,"p95":3.0}}"#;
        assert_eq!(Case::find("arena", 20, "")?.figure(line)?, 3.0);
        Ok(())
    }
}
