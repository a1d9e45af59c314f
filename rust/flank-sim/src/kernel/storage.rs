//! The hash, the save and the level file.

use flank_combat::Anchor;
use flank_core::envelope::{FileError, Reader, Writer, hash};
use flank_core::{Checked, Invalid, Key, Keyed, Validate, limits};
use flank_world::MoverDefinition;
use glam::Vec3;
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize, Serializer};
use serde_bytes::{ByteBuf, Bytes};

use super::backlog::SavedBacklog;
use super::commands::ENTITIES;
use super::plugins::Plugins;
use super::stored_geometry::StoredGeometry;
use super::{Kernel, MoverState, Prop, PropDefinition};
use crate::formats::{self, LEVEL, SAVE};
use crate::{Actor, Command, Fixture, Fixtures, Intent};

/// A game's own part of a save. [`Kernel::load`] leaves it to the game.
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

impl Kernel {
    /// A hash of all state: what [`Kernel::save`] stores, less the input for the next tick.
    pub fn state_hash(&self) -> u64 {
        hash(&(
            self.tick,
            &self.settings,
            Rows(&self.actors),
            Rows(&self.movers.0),
            Rows(&self.anchors),
            Rows(&self.props),
            &self.history,
            Rows(&self.fixtures.rows),
            &self.riding.mounts,
            self.plugins.hash(),
            self.paths.budget,
        ))
    }

    /// All state, in the versioned save format. The level's geometry is not state: see [`Kernel::save_level`].
    pub fn save(&self) -> Vec<u8> {
        self.save_with(&SaveLabel::default())
    }

    /// A save that carries a game's own part.
    #[doc(hidden)]
    pub fn save_with(&self, label: &SaveLabel) -> Vec<u8> {
        let intents: Vec<&Intent> = self
            .actors
            .iter()
            .map(|(.., actor)| actor.intent())
            .collect();
        let file = Writer::default()
            .section("label", label)
            .section("tick", &self.tick)
            .section("settings", &self.settings)
            .section("actors", &Rows(&self.actors))
            .section("intents", &intents)
            .section("movers", &Rows(&self.movers.0))
            .section("anchors", &Rows(&self.anchors))
            .section("props", &Rows(&self.props))
            .section("fixtures", &Rows(&self.fixtures.rows))
            .section("history", &self.history)
            .section("searches", &self.paths.budget)
            .section("riding", &self.riding)
            .section("backlog", &self.save_backlog());
        self.write_plugins(file).seal(SAVE)
    }

    /// A copy that saves as this does, for another thread to do that. It has no level, so it is quick to make, and cannot be played.
    #[doc(hidden)]
    pub fn copy_to_save(&mut self) -> Self {
        let level = std::mem::take(&mut self.level);
        let copy = self.clone();
        self.level = level;
        copy
    }

    fn write_plugins(&self, file: Writer) -> Writer {
        let rows = self.plugins.rows.iter();
        let used = rows.filter(|row| row.hash_if_used().is_some());
        used.fold(file, |file, row| {
            let name = formats::plugin_section(row.kind.name, row.kind.version);
            let bytes = row.state.encode(row.kind.is_compact);
            if row.kind.is_compact {
                file.section(&name, &Bytes::new(&bytes))
            } else {
                file.encoded_section(name, bytes)
            }
        })
    }

    /// The plug-ins as a save has them. One that it lacks goes back to how it was added.
    fn read_plugins(&self, file: &Reader) -> Result<Plugins, FileError> {
        let mut plugins = self.plugins.restarted();
        for (section, bytes) in file.sections() {
            let Some((name, version)) = formats::plugin_of(section) else {
                continue;
            };
            let row = plugins.rows.iter_mut().find(|row| row.kind.name == name);
            let row = row.ok_or_else(|| FileError::UnknownSystem(name.into()))?;
            row.state = if row.kind.is_compact {
                row.read(version, &file.section::<ByteBuf>(section)?, true)?
            } else {
                row.read(version, bytes, false)?
            };
        }
        Ok(plugins)
    }

    /// Takes on a saved state, in the level that it has. Actors that stay keep their ids. After an
    /// error nothing has changed.
    pub fn load(&mut self, bytes: &[u8]) -> Result<(), FileError> {
        self.load_with(bytes, &[])
    }

    /// The same, with more actors, such as those that a patch has added to the level since the save.
    /// Where the save has an actor of the same key, that one counts.
    #[doc(hidden)]
    pub fn load_with(&mut self, bytes: &[u8], added: &[(Key, Actor)]) -> Result<(), FileError> {
        let file = Reader::open(bytes, SAVE)?;
        let tick = file.section("tick")?;
        let settings = file.section("settings")?;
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
            .for_each(|((_, actor), intent)| {
                actor.intent = intent;
                actor.complete();
            });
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
        let fixtures = read_rows(&file, "fixtures", Fixture::validate)?;
        let riding: Option<super::riding::Riding> = file.optional_section("riding")?;
        riding.iter().try_for_each(|riding| riding.check_stored())?;
        let searches = file.optional_section("searches")?.unwrap_or_default();
        let backlog: SavedBacklog = file.optional_section("backlog")?.unwrap_or_default();
        backlog.check_stored()?;
        let plugins = self.read_plugins(&file)?;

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
        let old_fixtures = std::mem::replace(&mut self.fixtures, Fixtures::of_rows(fixtures));
        self.take_riding(riding);
        self.take_plugins(plugins, &old_fixtures);
        self.note_cut();
        self.paths.budget = searches;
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
        self.write_level().seal(LEVEL)
    }

    /// Takes the geometry of a level file. The state has to be loaded next.
    pub(crate) fn take_level(&mut self, bytes: &[u8]) -> Result<(), FileError> {
        let mut other = Self::new(self.settings.clone());
        other.plugins = self.plugins.restarted();
        let other = other.with_level(bytes)?;
        self.level = other.level;
        self.rigs = other.rigs;
        self.riding = other.riding;
        self.fixtures = other.fixtures;
        self.paths = other.paths;
        self.plugins = other.plugins;
        Ok(())
    }

    /// The sections of a level file, for a plug-in to add its own to.
    #[doc(hidden)]
    pub fn write_level(&self) -> Writer {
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
            .section("fixtures", &self.fixtures_as_placed())
            .section("mounts", &self.riding.mounts)
    }

    /// Gives an empty simulation the level that [`Kernel::save_level`] or Godot stored.
    #[doc(hidden)]
    pub fn with_level(self, bytes: &[u8]) -> Result<Self, FileError> {
        let file = Reader::open(bytes, LEVEL)?;
        let mut sim = self;
        sim.settings = file.section("settings")?;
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
            sim.set_fixture(&key, Some(fixture))
                .map_err(|error| FileError::Damaged(format!("a fixture: {error}")))?;
        }
        let mounts: Option<Vec<super::fixtures::MountedFixture>> =
            file.optional_section("mounts")?;
        for row in mounts.unwrap_or_default() {
            sim.mount_fixture(row.key, Some(row.mount))
                .map_err(|error| FileError::Damaged(format!("a mount: {error}")))?;
        }
        sim.settle_level();
        Ok(sim)
    }
}
