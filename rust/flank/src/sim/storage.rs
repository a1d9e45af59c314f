//! The hash, the save and the level file.

use flank_combat::Anchor;
use flank_core::envelope::{FileError, Format, Reader, Writer, hash};
use flank_core::{Checked, Invalid, Key, Keyed, Validate, limits};
use flank_stealth::{Affairs, Fixture, Lamp, Throng};
use flank_tactics::Party;
use flank_world::MoverDefinition;
use glam::Vec3;
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize, Serializer};

use super::backlog::SavedBacklog;
use super::commands::ENTITIES;
use super::stored_geometry::StoredGeometry;
use super::{MoverState, Prop, PropDefinition, Sim, migrations};
use crate::modes::Playlist;
use crate::{Actor, Command, Intent, Settings};

const SAVE: Format = Format {
    title: "save",
    kind: *b"SAVE",
    migrations: &[migrations::save_to_2],
};
pub(crate) const LEVEL: Format = Format {
    title: "level",
    kind: *b"LEVL",
    migrations: &[migrations::level_to_2],
};

/// A game's own part of a save. [`Sim::load`] leaves it to the game.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct SaveLabel {
    /// The level that the save belongs to.
    pub level: String,
    /// Anything else.
    #[serde(with = "serde_bytes")]
    pub data: Vec<u8>,
    /// Tells one playthrough from another, so that a new game need not write over the saves of an old one.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub playthrough: Option<u64>,
    /// How many ticks that playthrough had run.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub ticks: Option<u64>,
    /// The actors that the level began with. A later build of the game compares its own with these.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub roster: Option<Vec<PlacedActor>>,
}

/// An actor that a level begins with.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct PlacedActor {
    /// Its key.
    pub key: Key,
    /// Where it starts.
    pub position: Vec3,
    /// Its side.
    pub team: i32,
    /// The file of the scene that it is an instance of, or nothing. It is only ever compared.
    pub scene: String,
    /// Whether a player controls it.
    pub is_player: bool,
    /// Whether a script has added it, so that it may come a little later, or under another name.
    pub is_scripted: bool,
}

impl PlacedActor {
    /// The entry for an actor as it is now.
    pub fn of(key: Key, actor: &Actor) -> Self {
        Self {
            key,
            position: actor.position(),
            team: actor.definition().team,
            scene: String::new(),
            is_player: false,
            is_scripted: false,
        }
    }
}

impl SaveLabel {
    /// A label.
    pub fn new(level: impl Into<String>, data: Vec<u8>) -> Self {
        Self {
            level: level.into(),
            data,
            ..Self::default()
        }
    }

    /// The label of a save, whose version and checksum are checked.
    pub fn read(save: &[u8]) -> Result<Self, FileError> {
        Reader::open(save, SAVE)?.section("label")
    }
}

/// A table, stored as a list of keys and values.
struct Rows<'a, I: slotmap::Key, T>(&'a Keyed<I, T>);

impl<I: slotmap::Key, T: Serialize> Serialize for Rows<'_, I, T> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_seq(self.0.iter().map(|(_, key, value)| (key, value)))
    }
}

fn read_rows<T: Serialize + DeserializeOwned>(
    file: &Reader,
    section: &str,
    check: impl Fn(&T) -> Result<(), Invalid>,
) -> Result<Vec<(Key, T)>, FileError> {
    let rows: Vec<(Key, T)> = file.section(section)?;
    limits::count(section, rows.len(), 0..=ENTITIES)?;
    if !rows.is_sorted_by(|a, b| a.0 < b.0) {
        return Err(FileError::Damaged(format!(
            "the keys of section \"{section}\" are out of order"
        )));
    }
    for (key, value) in &rows {
        key.validate()?;
        check(value).map_err(|error| error.within(key))?;
    }
    Ok(rows)
}

impl Sim {
    /// A hash of all state: what [`Sim::save`] stores, less the input for the next tick.
    pub fn state_hash(&self) -> u64 {
        hash(&(
            self.tick,
            &self.settings,
            Rows(&self.actors),
            Rows(&self.movers.0),
            Rows(&self.anchors),
            Rows(&self.props),
            &self.history,
            self.hash_systems(),
            Rows(self.stealth.fixtures.rows()),
            &self.stealth.affairs,
            Rows(&self.stealth.throngs),
            &self.party,
            (&self.works, self.riding.hashed()),
            &self.mission,
            &self.referee,
            self.paths.budget,
        ))
    }

    /// All state, in the versioned save format. The level's geometry is not state: see [`Sim::save_level`].
    pub fn save(&self) -> Vec<u8> {
        self.save_with(&SaveLabel::default())
    }

    /// A save that carries a game's own part.
    pub fn save_with(&self, label: &SaveLabel) -> Vec<u8> {
        let intents: Vec<&Intent> = self
            .actors
            .iter()
            .map(|(.., actor)| actor.intent())
            .collect();
        Writer::default()
            .section("label", label)
            .section("tick", &self.tick)
            .section("settings", &self.settings)
            .section("actors", &Rows(&self.actors))
            .section("intents", &intents)
            .section("movers", &Rows(&self.movers.0))
            .section("anchors", &Rows(&self.anchors))
            .section("props", &Rows(&self.props))
            .section("fixtures", &Rows(self.stealth.fixtures.rows()))
            .section("affairs", &self.stealth.affairs)
            .section("crowds", &Rows(&self.stealth.throngs))
            .section("party", &self.party)
            .section("works", &self.works)
            .section("mission", &self.mission)
            .section("match", &self.referee)
            .section("history", &self.history)
            .section("searches", &self.paths.budget)
            .section("systems", &self.save_systems())
            .section("riding", &self.riding)
            .section("backlog", &self.save_backlog())
            .seal(SAVE)
    }

    /// Takes on a saved state, in the level that it has. Actors that stay keep their ids. After an
    /// error nothing has changed.
    pub fn load(&mut self, bytes: &[u8]) -> Result<(), FileError> {
        self.load_with(bytes, &[])
    }

    /// The same, with more actors, such as those that a patch has added to the level since the save.
    /// Where the save has an actor of the same key, that one counts.
    pub fn load_with(&mut self, bytes: &[u8], added: &[(Key, Actor)]) -> Result<(), FileError> {
        let file = Reader::open(bytes, SAVE)?;
        let (tick, settings) = (file.section("tick")?, file.section("settings")?);
        let mut actors = read_rows(&file, "actors", Actor::check_stored)?;
        let intents: Vec<Intent> = file.section("intents")?;
        limits::count(
            "the number of intents",
            intents.len(),
            actors.len()..=actors.len(),
        )?;
        intents.iter().try_for_each(Intent::check_stored)?;
        actors
            .iter_mut()
            .zip(intents)
            .for_each(|((_, actor), intent)| actor.intent = intent);
        let saved_keys: Vec<Key> = actors.iter().map(|(key, _)| key.clone()).collect();
        actors.extend_from_slice(added);
        actors.sort_by(|a, b| a.0.cmp(&b.0));
        actors.dedup_by(|a, b| a.0 == b.0);
        limits::count("the number of actors", actors.len(), 0..=ENTITIES)?;
        let movers = read_rows::<MoverState>(&file, "movers", |_| Ok(()))?;
        let anchors = read_rows(&file, "anchors", Anchor::validate)?;
        let props = read_rows(&file, "props", Prop::check_stored)?;
        let history: super::history::History = file.section("history")?;
        history.check_stored()?;
        let fixtures = read_rows::<(Fixture, Lamp)>(&file, "fixtures", |row| row.0.validate())?;
        let affairs: Affairs = file.section("affairs")?;
        affairs.check_stored()?;
        let throngs = read_rows(&file, "crowds", Throng::check_stored)?;
        let party: Party = file.section("party")?;
        party.check_stored()?;
        let works: super::Works = file.section("works")?;
        works.check_stored()?;
        let riding: Option<super::riding::Riding> = file.optional_section("riding")?;
        riding.iter().try_for_each(|riding| riding.check_stored())?;
        let mission: Option<Box<flank_tactics::Mission>> = file.section("mission")?;
        mission
            .iter()
            .try_for_each(|mission| mission.check_stored())?;
        let referee: Option<Box<super::Referee>> = file.section("match")?;
        referee
            .iter()
            .try_for_each(|referee| referee.check_stored())?;
        let searches = file.section("searches")?;
        let backlog: SavedBacklog = file.optional_section("backlog")?.unwrap_or_default();
        backlog.check_stored()?;
        self.systems = self.read_systems(&file.section("systems")?)?;

        (self.tick, self.settings, self.progress) = (tick, settings, Default::default());
        let keys: Vec<Key> = self
            .props()
            .map(|(key, _)| key)
            .chain(props.iter().map(|(key, _)| key))
            .cloned()
            .collect();
        self.props.replace(props);
        keys.iter().for_each(|key| self.match_prop(key));
        self.actors.replace(actors);
        self.movers.0.replace(movers);
        self.anchors.replace(anchors);
        let mut panels = self.panel_keys();
        self.stealth.fixtures.replace(fixtures);
        panels.extend(self.panel_keys());
        self.take_riding(riding);
        self.take_works(works);
        panels.iter().for_each(|key| self.match_panel(key));
        (self.mission, self.referee) = (mission, referee);
        self.note_cut();
        self.stealth.affairs = affairs;
        self.party = party;
        self.paths.budget = searches;
        self.stealth.throngs.replace(throngs);
        self.scratch.stealth.is_needed = None;
        self.history = history;
        self.history.relink(&self.actors);
        self.link_rigs();
        let ids = saved_keys.iter().filter_map(|key| self.actors.id(key));
        self.take_backlog(backlog, &ids.collect::<Vec<_>>());
        self.scratch.crowd_is_current = false;
        self.place_movers();
        Ok(())
    }

    /// The settings, geometry, movers, anchors, props and rigs, in the versioned level format. It has no actors.
    pub fn save_level(&self) -> Vec<u8> {
        self.write_level(None)
    }

    /// A level file that carries the matches which `flank serve` hosts on it.
    pub fn save_level_with(&self, playlist: &Playlist) -> Vec<u8> {
        self.write_level(Some(playlist))
    }

    /// Takes the geometry of a level file. The state has to be loaded next.
    pub(crate) fn take_level(&mut self, bytes: &[u8]) -> Result<(), FileError> {
        let other = Self::from_level(bytes)?;
        (self.level, self.rigs, self.works) = (other.level, other.rigs, other.works);
        self.riding = other.riding;
        (self.stealth.fixtures, self.paths) = (other.stealth.fixtures, other.paths);
        Ok(())
    }

    fn write_level(&self, playlist: Option<&Playlist>) -> Vec<u8> {
        let lasting = self.bodies().filter(|(key, ..)| !self.is_made_in_play(key));
        let geometry = StoredGeometry::of(lasting);
        let movers: Vec<_> = self
            .movers
            .0
            .iter()
            .map(|(_, key, mover)| (key, &mover.definition))
            .collect();
        Writer::default()
            .section("settings", &self.settings)
            .section("shapes", &geometry.shapes)
            .section("bodies", &geometry.bodies)
            .section("movers", &movers)
            .section("anchors", &Rows(&self.anchors))
            .section(
                "props",
                &self
                    .props()
                    .map(|(key, prop)| (key, &prop.definition))
                    .collect::<Vec<_>>(),
            )
            .section("rigs", &self.rigs)
            .section("fixtures", &self.fixtures_as_set())
            .section("playlist", &playlist)
            .section("mounts", &self.riding.mounts)
            .seal(LEVEL)
    }

    /// A simulation with no actors, in a level that [`Sim::save_level`] or Godot stored.
    pub fn from_level(bytes: &[u8]) -> Result<Self, FileError> {
        let file = Reader::open(bytes, LEVEL)?;
        let mut sim = Self::new(file.section::<Checked<Settings>>("settings")?);
        sim.anchors
            .replace(read_rows(&file, "anchors", Anchor::validate)?);
        let movers = read_rows::<Checked<MoverDefinition>>(&file, "movers", |_| Ok(()))?;
        sim.movers.0.replace(
            movers
                .into_iter()
                .map(|(key, mover)| (key, MoverState::new(mover)))
                .collect(),
        );
        sim.place_movers();
        let geometry = StoredGeometry {
            shapes: file.section("shapes")?,
            bodies: file.section("bodies")?,
        };
        for (key, body) in geometry.into_bodies()? {
            let damaged = |error| FileError::Damaged(format!("body {key:?}: {error}"));
            sim.apply(Command::SetBody(key.clone(), Some(body)))
                .map_err(damaged)?;
        }
        let props = read_rows::<Checked<PropDefinition>>(&file, "props", |_| Ok(()))?;
        sim.props.replace(
            props
                .into_iter()
                .map(|(key, prop)| (key, Prop::new(prop)))
                .collect(),
        );
        sim.rigs = file.section("rigs")?;
        for (key, fixture) in read_rows(&file, "fixtures", Fixture::validate)? {
            sim.set_fixture(key, Some(fixture));
        }
        let mounts: Option<Vec<super::riding::MountedFixture>> = file.optional_section("mounts")?;
        for row in mounts.unwrap_or_default() {
            sim.mount_fixture(row.key, Some(row.mount))
                .map_err(|error| FileError::Damaged(format!("a mount: {error}")))?;
        }
        sim.settle_level();
        Ok(sim)
    }
}
