//! The level that every match of a server is a copy of.

use std::path::Path;
use std::time::Duration;

use anyhow::{Context, Result, ensure};
use flank::modes::{Directive, Playlist, Ruleset};
use flank::net::{Content, NetworkOptions, content_of};
use flank::paths::Preparation;
use flank::prelude::*;
use flank::{Checked, Command, Sim};

use crate::protocol::MOST_MODES;

pub struct Level {
    /// The stem of its file.
    pub name: String,
    pub content: Content,
    template: Sim,
    playlist: Playlist,
}

impl Level {
    pub fn read(path: &Path) -> Result<Self> {
        let read = || {
            let bytes = std::fs::read(path)?;
            anyhow::Ok((Sim::from_level(&bytes)?, Playlist::read(&bytes)?))
        };
        let (mut template, playlist) =
            read().with_context(|| format!("cannot use {}", path.display()))?;
        let content = playlist
            .content
            .iter()
            .fold(content_of(&template), |content, (part, value)| {
                content.with(part, value)
            });
        // So that no match has to bake a part of the navigation mesh in a tick.
        template.preparation().inspect(Preparation::run);
        Ok(Self {
            name: path
                .file_stem()
                .unwrap_or_default()
                .to_string_lossy()
                .into(),
            content,
            template,
            playlist,
        })
    }

    pub fn tick_length(&self) -> Duration {
        Duration::from_secs(1) / self.template.settings().tick_rate.per_second()
    }

    /// Those of the level's `FlankNetwork`. Without one, only the seats limit the clients.
    pub fn network(&self) -> NetworkOptions {
        self.playlist
            .network
            .as_deref()
            .cloned()
            .unwrap_or_else(|| {
                let mut options = NetworkOptions::default();
                options.server.max_clients = Ruleset::SEATS;
                options
            })
    }

    /// The level's own ruleset of a name, or else the preset.
    pub fn ruleset(&self, name: &str) -> Result<Ruleset> {
        let own = self
            .playlist
            .rulesets
            .iter()
            .find(|rules| rules.name.as_str() == name);
        let rules = own
            .map(|rules| Ruleset::clone(rules))
            .or_else(|| Ruleset::preset(name))
            .with_context(|| {
                let own = self
                    .playlist
                    .rulesets
                    .iter()
                    .map(|rules| rules.name.as_str());
                let known: std::collections::BTreeSet<_> =
                    own.chain(Ruleset::PRESETS.iter().copied()).collect();
                format!(
                    "there is no ruleset {name:?}, only {}",
                    Vec::from_iter(known).join(", ")
                )
            })?;
        ensure!(
            !rules.has_hooks,
            "the ruleset {name:?} has hooks, which are a game's own code and need a headless Godot export"
        );
        self.template.check_ruleset(&rules)?;
        Ok(rules)
    }

    /// What is hosted when the settings name nothing: the playlist without its hooks, or else team deathmatch.
    pub fn own_rulesets(&self) -> Result<Vec<Ruleset>> {
        let (hooked, plain): (Vec<_>, Vec<_>) = self
            .playlist
            .rulesets
            .iter()
            .partition(|rules| rules.has_hooks);
        if plain.is_empty() {
            return Ok(vec![
                self.ruleset(
                    hooked
                        .first()
                        .map_or("team_deathmatch", |rules| rules.name.as_str()),
                )?,
            ]);
        }
        for rules in hooked {
            tracing::warn!(
                "the ruleset {} is left out, since its hooks need a headless Godot export",
                rules.name
            );
        }
        plain
            .iter()
            .take(MOST_MODES)
            .map(|rules| self.ruleset(rules.name.as_str()))
            .collect()
    }

    /// A simulation for one group of players.
    pub fn stage(&self) -> Sim {
        self.template.clone()
    }

    /// Opens a match in it, with luck of its own.
    pub fn start(&self, sim: &mut Sim, rules: &Checked<Ruleset>) -> Result<()> {
        let mut settings = sim.settings().clone();
        (settings.rewind_seconds, settings.seed) = (
            self.network().rewind_seconds,
            i64::from_le_bytes(flank_online::random()?),
        );
        // A level whose designer wants spread kept from clients gets a secret that is not in its file.
        if settings.spread_secret != 0 {
            settings.spread_secret = i64::from_le_bytes(flank_online::random()?);
        }
        sim.apply(Command::Configure(Checked::new(settings)?))?;
        Ok(sim.apply(Directive::Start(rules.clone(), self.playlist.fighter.clone()).into())?)
    }
}
