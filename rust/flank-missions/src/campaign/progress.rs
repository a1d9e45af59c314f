//! How far a run of a campaign has got, and its file.

use std::collections::BTreeMap;

use flank_core::envelope::{FileError, Format, Reader, Writer};
use flank_core::{Invalid, Key, Name, Validate, limits};
use flank_sim::Kernel;
use serde::{Deserialize, Serialize};
use serde_bytes::ByteBuf;

use super::{Campaign, CampaignError, Mode};
use crate::carry_over::{self, LEAST_HEALTH, Members, check_members, member_name};
use crate::mission::FLAGS;
use crate::{Difficulty, MissionQueries, Report};

const FORMAT: Format = Format {
    title: "campaign save",
    kind: *b"CAMP",
    migrations: &[],
};
/// What the party calls the player who owns the save, whose key can differ from level to level.
const LEAD: &str = "@lead";
/// A difficulty is suggested from this many of the latest missions.
const RECENT: usize = 3;
/// A failure counts as this many falls. From the second number of falls a mission, it suggests an easier one.
const STRUGGLE: (u32, u32) = (2, 5);
/// The longest record that is kept.
const RECORD: usize = 4096;

/// A mission that was finished.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Played {
    /// Its name.
    pub mission: Name,
    /// The difficulty that it was finished on.
    pub difficulty: Option<Name>,
    /// How often it failed first.
    pub failures: u32,
    /// Its tally.
    pub report: Report,
}

/// What a mission is told before its first tick, by [`Directive::Brief`](crate::Directive::Brief).
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Briefing {
    /// The flags that it begins with.
    pub flags: BTreeMap<Name, i64>,
    /// What its members bring.
    pub party: Members,
    /// The run's difficulty, with its modifiers.
    pub difficulty: Difficulty,
    /// Whether endless waves take the place of its objectives.
    pub is_endurance: bool,
}

impl Validate for Briefing {
    fn validate(&self) -> Result<(), Invalid> {
        limits::count("the number of flags", self.flags.len(), 0..=FLAGS)?;
        self.flags
            .keys()
            .try_for_each(|flag| flag.validate("flag"))?;
        check_members(&self.party)?;
        self.difficulty.validate()
    }
}

/// How far a run of a campaign has got.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
#[non_exhaustive]
pub struct Progress {
    /// The campaign's name.
    pub campaign: Option<Name>,
    /// What tells this run's saves from another's.
    pub playthrough: u64,
    /// How it is played.
    pub mode: Mode,
    /// What its modifiers and its slate were drawn by.
    pub seed: i64,
    /// The mission that is to be played. With `None` the run is over.
    pub mission: Option<Name>,
    /// The missions after that, unless flags choose them.
    pub to_come: Vec<Name>,
    /// The flags, as that mission begins with them.
    pub flags: BTreeMap<Name, i64>,
    /// The party, as it comes to that mission.
    pub party: Members,
    /// The name of its difficulty.
    pub difficulty: Option<Name>,
    /// The names of its modifiers.
    pub modifiers: Vec<Name>,
    /// The missions that were finished, in order.
    pub record: Vec<Played>,
    /// How often the present one has failed.
    pub failures: u32,
    /// The time of play, with every failed try.
    pub seconds: f64,
    /// Whether the clock has ended it.
    pub is_out_of_time: bool,
}

fn find<'a>(all: &'a [Difficulty], name: &Name) -> Option<&'a Difficulty> {
    all.iter().find(|it| it.name == *name)
}

fn rename(party: &mut Members, from: &Key, to: Key) {
    if let Some(member) = party.remove(from) {
        party.insert(to, member);
    }
}

impl Progress {
    /// A new run, with so many modifiers. A weekly run has as many as the campaign says, and its seed is the [week](super::week_of).
    pub fn start(
        campaign: &Campaign,
        mode: Mode,
        seed: i64,
        modifiers: u32,
    ) -> Result<Self, CampaignError> {
        campaign.check()?;
        let mut slate = campaign.slate(mode, seed)?.into_iter();
        let count = if mode == Mode::Weekly {
            campaign.weekly_modifiers
        } else {
            modifiers
        };
        Ok(Self {
            campaign: Some(campaign.name.clone()),
            mode,
            seed,
            mission: slate.next(),
            to_come: slate.collect(),
            difficulty: campaign.usual_difficulty(),
            modifiers: campaign.draw_modifiers(count, seed),
            ..Self::default()
        })
    }

    /// Says why it cannot go on in a campaign, as after a patch that took its mission away. A difficulty or a modifier that is gone only stops counting.
    pub fn check_against(&self, campaign: &Campaign) -> Result<(), CampaignError> {
        campaign.check()?;
        if self.campaign.as_ref() != Some(&campaign.name) {
            let own = self
                .campaign
                .as_ref()
                .map(Name::to_string)
                .unwrap_or_default();
            return Err(CampaignError::Foreign(own, campaign.name.to_string()));
        }
        let mut missions = self.mission.iter().chain(&self.to_come);
        missions.try_for_each(|mission| campaign.require("the save", mission).map(drop))
    }

    /// The value of a flag. One that was never set has 0.
    pub fn flag(&self, name: impl Into<Name>) -> i64 {
        self.flags.get(&name.into()).copied().unwrap_or(0)
    }

    /// Its difficulty, with its modifiers.
    pub fn whole_difficulty(&self, campaign: &Campaign) -> Difficulty {
        let own = self
            .difficulty
            .as_ref()
            .and_then(|name| find(&campaign.difficulties, name));
        let modifiers = self
            .modifiers
            .iter()
            .filter_map(|name| find(&campaign.modifiers, name));
        modifiers.fold(own.cloned().unwrap_or_default(), Difficulty::with)
    }

    /// What the present mission is to be told. `lead` is the key that the owner of the save has in its level. Each modifier is a flag there.
    pub fn briefing(&self, campaign: &Campaign, lead: &Key) -> Briefing {
        let mut party = self.party.clone();
        rename(&mut party, &LEAD.into(), member_name(lead));
        let modifiers = self.modifiers.iter().map(|name| (name.clone(), 1));
        Briefing {
            flags: self.flags.clone().into_iter().chain(modifiers).collect(),
            party,
            difficulty: self.whole_difficulty(campaign),
            is_endurance: self.mode == Mode::Endurance,
        }
    }

    /// Counts time of play. A marathon is over when its clock has run out.
    pub fn pass(&mut self, campaign: &Campaign, seconds: f64) {
        if self.mission.is_none() {
            return;
        }
        self.seconds += seconds;
        if self.seconds_left(campaign) == Some(0.0) {
            (self.mission, self.is_out_of_time) = (None, true);
        }
    }

    /// What a marathon has left on its clock, if that has a limit.
    pub fn seconds_left(&self, campaign: &Campaign) -> Option<f64> {
        let has_limit = self.mode == Mode::Marathon && campaign.marathon_seconds > 0.0;
        has_limit.then(|| (f64::from(campaign.marathon_seconds) - self.seconds).max(0.0))
    }

    /// Takes the flags, the party and the tally from the present mission's level, and goes on to the next mission.
    pub fn finish(&mut self, campaign: &Campaign, sim: &Kernel, lead: &Key) {
        let Some(mission) = self.mission.take() else {
            return;
        };
        for name in campaign.lasting_flags() {
            match sim.operation().flag(name.clone()) {
                0 => self.flags.remove(name),
                value => self.flags.insert(name.clone(), value),
            };
        }
        let earlier = std::mem::replace(&mut self.party, carry_over::party(sim));
        rename(&mut self.party, &member_name(lead), LEAD.into());
        self.party.retain(|name, member| {
            let brought = earlier.get(name).and_then(|it| it.belongings.as_ref());
            if let Some((belongings, brought)) = member.belongings.as_mut().zip(brought) {
                belongings.remember(brought);
            }
            member.belongings.take_if(|_| !campaign.carries_inventory);
            member.health = member
                .health
                .filter(|_| campaign.carries_health)
                .map(|share| share.max(LEAST_HEALTH));
            campaign.carries_party || !member.is_lost
        });
        self.mission = match campaign.place_of(&mission) {
            Some(at) if self.mode == Mode::Story => {
                campaign.after(at, |name| self.flag(name.clone()))
            }
            _ => (!self.to_come.is_empty()).then(|| self.to_come.remove(0)),
        };
        self.record
            .drain(..self.record.len().saturating_sub(RECORD - 1));
        self.record.push(Played {
            mission,
            difficulty: self.difficulty.clone(),
            failures: std::mem::take(&mut self.failures),
            report: sim.operation().report().clone(),
        });
    }

    /// Has another mission come first. In a run with a slate, the one that was due follows it, and it is not played a second time.
    pub fn go_to(&mut self, mission: Name) {
        let due = self.mission.replace(mission.clone());
        self.to_come
            .splice(..0, due.filter(|_| self.mode != Mode::Story));
        self.to_come.retain(|other| *other != mission);
    }

    /// The difficulty that suits the record: the next easier one after a struggle, the next harder one after two missions with no fall, and otherwise the present one.
    pub fn suggested_difficulty(&self, campaign: &Campaign) -> Option<Name> {
        let all = &campaign.difficulties;
        let at = all
            .iter()
            .position(|it| Some(&it.name) == self.difficulty.as_ref())?;
        let recent = self
            .record
            .iter()
            .rev()
            .take(RECENT)
            .take_while(|it| it.difficulty == self.difficulty);
        let falls_of = |failures: u32, deaths: u32| {
            u64::from(failures) * u64::from(STRUGGLE.0) + u64::from(deaths)
        };
        let missions = recent.clone().count() as u64;
        let falls = recent
            .map(|it| falls_of(it.failures, it.report.deaths))
            .sum::<u64>()
            + falls_of(self.failures, 0);
        let suggested = if falls >= u64::from(STRUGGLE.1) * missions.max(1) {
            at.saturating_sub(1)
        } else {
            at + usize::from(falls == 0 && missions >= 2)
        };
        Some(all.get(suggested).unwrap_or(&all[at]).name.clone())
    }

    /// Its file, with a [save](Kernel::save) of the present mission if there is one to go on from.
    pub fn save(&self, checkpoint: Option<&[u8]>) -> Vec<u8> {
        let writer = Writer::default().section("progress", self);
        writer
            .section("checkpoint", &checkpoint.map(serde_bytes::Bytes::new))
            .seal(FORMAT)
    }

    /// Reads that file.
    pub fn load(bytes: &[u8]) -> Result<(Self, Option<Vec<u8>>), FileError> {
        let reader = Reader::open(bytes, FORMAT)?;
        let progress: Self = reader.section("progress")?;
        progress.check_stored()?;
        let checkpoint: Option<ByteBuf> = reader.section("checkpoint")?;
        Ok((progress, checkpoint.map(ByteBuf::into_vec)))
    }

    fn check_stored(&self) -> Result<(), Invalid> {
        limits::count("the length of the record", self.record.len(), 0..=RECORD)?;
        limits::count(
            "the number of flags",
            self.flags.len(),
            0..=FLAGS - limits::LIST,
        )?;
        limits::range("seconds", self.seconds, 0.0..=f64::MAX)?;
        limits::names("missions", &self.to_come)?;
        limits::names("modifiers", &self.modifiers)?;
        self.flags
            .keys()
            .try_for_each(|flag| flag.validate("flag"))?;
        check_members(&self.party)
    }
}
