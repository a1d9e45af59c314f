//! Two processes find each other through the lobby screen, and play over QUIC.

use std::process::Command;
use std::sync::mpsc;
use std::thread;

use anyhow::{Context, Result, ensure};

use crate::godot::{self, Godot};
use crate::{arena, files, process};

/// Plays one game. `place` says where the first and the second process run.
fn meet(
    godot: &Godot,
    arguments: &[&str],
    place: impl Fn(usize, Command) -> Command,
) -> Result<()> {
    // Another run on this machine has lobbies of another game.
    let game = format!("--game=test-{}", std::process::id());
    let results = thread::scope(|scope| {
        let runs = [(0, "Ada"), (1, "Bo")].map(|(index, name)| {
            let mut command = godot.headless(&files::root());
            command
                .args([
                    "--max-fps",
                    "120",
                    "--",
                    "--lobby",
                    "--no-bots",
                    &game,
                    &format!("--player={name}"),
                ])
                .args(arguments);
            let command = place(index, command);
            scope.spawn(move || {
                let log = arena::follow(name, command, godot::TIME_LIMIT, &mpsc::channel().0)?;
                let result = log
                    .lines
                    .iter()
                    .find(|line| line.starts_with("autoplay: result"))
                    .cloned();
                log.check_reached("autoplay: done")
                    .and(result.context("it has no result"))
                    .context(name)
            })
        });
        runs.map(|run| run.join().ok().context("a thread panicked")?)
    });
    let [first, second] = results;
    ensure!(first? == second?, "the two disagree about the result");
    Ok(())
}

/// The arena by quick match, and the RTS through the browser.
pub fn on_loopback(godot: &Godot) -> Result<()> {
    meet(godot, &["--mode=arena", "--quick"], |_, command| command)?;
    meet(godot, &["--mode=battle"], |_, command| command)
}

/// Two network namespaces with a cable between them and nothing else. They go when this is dropped.
struct Machines([String; 2]);

fn ip(arguments: &str) -> Result<()> {
    process::run(Command::new("ip").args(arguments.split(' ')))
        .with_context(|| format!("`ip {arguments}` needs Linux, iproute2 and root"))
}

impl Machines {
    fn make() -> Result<Self> {
        let machines =
            Self(["a", "b"].map(|letter| format!("flank-{}-{letter}", std::process::id())));
        let [first, second] = &machines.0;
        machines
            .0
            .iter()
            .try_for_each(|name| ip(&format!("netns add {name}")))?;
        ip(&format!(
            "-n {first} link add cable type veth peer name cable netns {second}"
        ))?;
        for (name, host) in machines.0.iter().zip(1..) {
            for step in [
                &format!("address add 192.168.77.{host}/24 dev cable"),
                "link set cable up",
                "link set lo up",
            ] {
                ip(&format!("-n {name} {step}"))?;
            }
        }
        Ok(machines)
    }
}

impl Drop for Machines {
    fn drop(&mut self) {
        self.0
            .iter()
            .for_each(|name| _ = ip(&format!("netns delete {name}")));
    }
}

/// The other way round, with real broadcast.
pub fn on_a_lan() -> Result<()> {
    let godot = Godot::with_showcase()?;
    let machines = Machines::make()?;
    let place = |index: usize, command| {
        process::through(&["ip", "netns", "exec", &machines.0[index]], &command)
    };
    meet(&godot, &["--lan", "--mode=arena"], place)?;
    meet(&godot, &["--lan", "--mode=battle", "--quick"], place)
}
