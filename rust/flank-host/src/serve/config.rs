//! A server's settings.

use std::collections::BTreeMap;
use std::net::{IpAddr, Ipv4Addr, SocketAddr};
use std::path::{Path, PathBuf};
use std::time::Duration;

use anyhow::{Context, Result, bail};
use flank::modes::{Ruleset, Skill};
use flank::{Checked, Validate};
use flank_online::web::Site;
use serde::Deserialize;
use toml::Spanned;

use super::level::Level;
use crate::config::{Source, Within};
use crate::protocol::{MOST_MATCHES, MOST_MODES, is_word};
use crate::secret;

#[derive(Deserialize)]
#[serde(default, deny_unknown_fields)]
struct File {
    bind: IpAddr,
    port: Within<0, 65_535>,
    public_address: Option<Spanned<String>>,
    level: Option<Spanned<PathBuf>>,
    rulesets: Option<Spanned<Vec<Spanned<String>>>>,
    overrides: BTreeMap<String, Spanned<Overrides>>,
    max_matches: Within<1, MOST_MATCHES>,
    threads: Option<Within<1, 256>>,
    key_file: Option<PathBuf>,
    metrics: Option<SocketAddr>,
    drain_seconds: Within<0, 86_400>,
    result_pause_seconds: Within<0, 600>,
    replays: Option<PathBuf>,
    matchmaker: Option<MatchmakerTable>,
}

impl Default for File {
    fn default() -> Self {
        Self {
            bind: Ipv4Addr::LOCALHOST.into(),
            port: Within(24_680),
            public_address: None,
            level: None,
            rulesets: None,
            overrides: BTreeMap::new(),
            max_matches: Within(16),
            threads: None,
            key_file: None,
            metrics: None,
            drain_seconds: Within(900),
            result_pause_seconds: Within(10),
            replays: None,
            matchmaker: None,
        }
    }
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct MatchmakerTable {
    url: Spanned<String>,
    secret_file: Spanned<PathBuf>,
    region: Option<Spanned<String>>,
    results: Option<PathBuf>,
    arrival_seconds: Option<Within<1, 3600>>,
}

#[derive(Clone, Copy, Deserialize)]
#[serde(rename_all = "snake_case")]
enum SkillWord {
    Easy,
    Normal,
    Hard,
}

impl From<SkillWord> for Skill {
    fn from(word: SkillWord) -> Self {
        match word {
            SkillWord::Easy => Self::Easy,
            SkillWord::Normal => Self::Normal,
            SkillWord::Hard => Self::Hard,
        }
    }
}

macro_rules! overrides {
    ($($field:ident: $kind:ty,)+) => {
        #[derive(Deserialize)]
        #[serde(deny_unknown_fields)]
        struct Overrides {
            $($field: Option<Spanned<$kind>>,)+
        }

        impl Overrides {
            /// The ruleset is checked after each, so that the one at fault is named.
            fn apply(&self, rules: &mut Ruleset, source: &Source) -> Result<()> {
                $(if let Some(value) = &self.$field {
                    rules.$field = (*value.get_ref()).into();
                    let key = format!("overrides.{}.{}", rules.name, stringify!($field));
                    rules.validate().map_err(|error| source.blame(value.span().start, &key, error))?;
                })+
                Ok(())
            }
        }
    };
}

overrides! {
    team_size: u32,
    friendly_fire: bool,
    fills_with_bots: bool,
    bot_skill: SkillWord,
    warm_up_seconds: f32,
    setup_seconds: f32,
    round_seconds: f32,
    overtime_seconds: f32,
    break_seconds: f32,
    respawn_seconds: f32,
    rounds_to_win: u32,
    swap_rounds: u32,
    score_limit: i32,
    lives: u32,
    waves: u32,
}

/// How a server works for a matchmaker.
pub struct Matchmaker {
    pub site: Site,
    pub secret: String,
    pub region: String,
    /// The folder in which results wait.
    pub results: PathBuf,
    /// How long a match waits for its players to come, or to come back.
    pub arrival: Duration,
}

impl MatchmakerTable {
    fn check(self, source: &Source) -> Result<Matchmaker> {
        let site = Site::new(self.url.get_ref().trim_end_matches('/'))
            .and_then(|site| site.ensure_private("the servers' secret").map(|()| site))
            .map_err(|error| source.blame(self.url.span().start, "matchmaker.url", error))?;
        if let Some(region) = self
            .region
            .as_ref()
            .filter(|region| !is_word(region.get_ref()))
        {
            let mistake =
                "it must be one word of letters, digits, `_`, `-` and `.`, of up to 128 bytes";
            return Err(source.blame(region.span().start, "matchmaker.region", mistake));
        }
        let secret = secret::read(&source.locate(self.secret_file.get_ref())).map_err(|error| {
            let mistake =
                format!("{error:#}. The matchmaker writes this file when it first starts");
            source.blame(
                self.secret_file.span().start,
                "matchmaker.secret_file",
                mistake,
            )
        })?;
        Ok(Matchmaker {
            site,
            secret,
            region: self.region.map_or("default".into(), Spanned::into_inner),
            results: source.locate(self.results.unwrap_or("results".into())),
            arrival: self.arrival_seconds.unwrap_or(Within(45)).seconds(),
        })
    }
}

impl File {
    fn level(&self, given: Option<&Path>, source: &Source) -> Result<Level> {
        match (given, &self.level) {
            (Some(path), _) => Level::read(path),
            (None, Some(path)) => Level::read(&source.locate(path.get_ref()))
                .map_err(|error| source.blame(path.span().start, "level", format!("{error:#}"))),
            (None, None) => bail!(
                "there is no level to serve: name its file on the command line, or as `level` in the settings"
            ),
        }
    }

    fn listed_rulesets(&self, level: &Level, source: &Source) -> Result<Vec<Ruleset>> {
        let Some(names) = &self.rulesets else {
            return level.own_rulesets();
        };
        if !(1..=MOST_MODES).contains(&names.get_ref().len()) {
            return Err(source.blame(
                names.span().start,
                "rulesets",
                format!("it must list from 1 to {MOST_MODES}"),
            ));
        }
        let find = |name: &Spanned<String>| {
            level
                .ruleset(name.get_ref())
                .map_err(|error| source.blame(name.span().start, "rulesets", error))
        };
        names.get_ref().iter().map(find).collect()
    }

    fn rulesets(&self, level: &Level, source: &Source) -> Result<Vec<Checked<Ruleset>>> {
        let mut rulesets = self.listed_rulesets(level, source)?;
        for (name, overrides) in &self.overrides {
            let is_meant = |rules: &Ruleset| rules.name.as_str() == name;
            if !rulesets.iter().any(is_meant) {
                let key = format!("overrides.{name}");
                return Err(source.blame(
                    overrides.span().start,
                    &key,
                    "this server hosts no ruleset of that name",
                ));
            }
            rulesets
                .iter_mut()
                .filter(|rules| is_meant(rules))
                .try_for_each(|rules| overrides.get_ref().apply(rules, source))?;
        }
        let checked = |rules: Ruleset| {
            let rules = Checked::new(rules)?;
            level
                .start(&mut level.stage(), &rules)
                .with_context(|| format!("cannot host {}", rules.name))?;
            Ok(rules)
        };
        rulesets.into_iter().map(checked).collect()
    }

    fn public_address(&self, source: &Source) -> Result<Option<SocketAddr>> {
        let read = |text: &Spanned<String>| {
            let bare = text
                .get_ref()
                .parse::<IpAddr>()
                .map(|address| (address, 0).into());
            let address = bare.or(text.get_ref().parse::<SocketAddr>()).ok();
            let mistake = "it must be the IP address that players reach, such as \"203.0.113.5\" or \"203.0.113.5:24680\"";
            address
                .filter(|address| !address.ip().is_unspecified())
                .ok_or_else(|| source.blame(text.span().start, "public_address", mistake))
        };
        self.public_address.as_ref().map(read).transpose()
    }
}

/// Checked settings, with the level that they name.
pub struct Config {
    pub(super) address: SocketAddr,
    /// With port 0 it has the port that the server listens on.
    pub(super) public_address: Option<SocketAddr>,
    pub(super) level: Level,
    /// At least one.
    pub(super) rulesets: Vec<Checked<Ruleset>>,
    pub(super) max_matches: usize,
    /// The most that run matches.
    pub(super) threads: usize,
    pub(super) key_file: Option<PathBuf>,
    pub(super) metrics: Option<SocketAddr>,
    pub(super) drain: Duration,
    pub(super) result_pause: Duration,
    pub(super) replays: Option<PathBuf>,
    pub(super) matchmaker: Option<Matchmaker>,
}

impl Config {
    /// Those of a TOML file, or the defaults. A level that is given here counts before the file's.
    pub fn read(level: Option<&Path>, path: Option<&Path>) -> Result<Self> {
        let source = Source::open(path)?;
        let file: File = source.parse()?;
        let level = file.level(level, &source)?;
        let public_address = file.public_address(&source)?;
        let rulesets = file.rulesets(&level, &source)?;
        let cores = std::thread::available_parallelism().map_or(1, usize::from);
        // A result that waits through a restart is signed with the key of the run before.
        let key_file = file
            .key_file
            .or(file.matchmaker.as_ref().map(|_| "server.key".into()));
        Ok(Self {
            address: (file.bind, file.port.0 as u16).into(),
            public_address,
            level,
            rulesets,
            max_matches: file.max_matches.0 as usize,
            threads: file.threads.map_or(cores, |threads| threads.0 as usize),
            key_file: key_file.map(|path| source.locate(path)),
            metrics: file.metrics,
            drain: file.drain_seconds.seconds(),
            result_pause: file.result_pause_seconds.seconds(),
            replays: file.replays.map(|path| source.locate(path)),
            matchmaker: file
                .matchmaker
                .map(|table| table.check(&source))
                .transpose()?,
        })
    }
}
