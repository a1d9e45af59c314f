//! The node that keeps a game's saves in files.

mod autosave;
pub mod folder;

use std::hash::{BuildHasher, RandomState};
use std::io;
use std::rc::Rc;

use flank::{Invalid, SaveLabel};
use flank_core::files;
use godot::classes::ProjectSettings;
use godot::classes::notify::NodeNotification;
use godot::global::{Error, bytes_to_var, var_to_bytes};
use godot::prelude::*;

use crate::bridge::{Bridge, LevelMatch, LoadError, WorldLink, tree};
use crate::class::Tuned;
use crate::report;
use autosave::Autosave;
use folder::Folder;

/// How deeply the game's data can be nested.
const DEPTH: u32 = 32;

event! {
    /// A save that is written or read.
    FlankSaveEvent {
        /// Its name, such as `quick`, `checkpoint` or `auto`.
        slot: GString,
    }
    nodes {}
}

/// What a call returns when it fails, and why it has.
pub struct Failure(pub Error, pub String);

impl From<LoadError> for Failure {
    fn from(error: LoadError) -> Self {
        Self(error.code(), error.to_string())
    }
}

/// Where a save goes, and its label.
struct Save {
    files: Folder,
    slot: String,
    label: SaveLabel,
    kept: u32,
}

impl Save {
    fn write(&self, sim: &flank::Kernel) -> Result<(), Failure> {
        let bytes = sim.save_with(&self.label);
        write_slot(&self.files, &self.slot, &self.label, &bytes, self.kept)
    }
}

flank_class! {
    /// Quick saves, checkpoints and autosaves, in files. A save holds the whole simulation and your own [member data].
    ///
    /// Online it works on the server, which makes no autosaves. After an error the game and the files are as they were, and [member last_error] says why.
    class FlankSaves: Node {
        #[init(val = "user://saves".into())]
        directory: GString,
        level: GString,
        #[init(val = 60.0)]
        period: f32,
        #[init(val = 3)]
        kept: u32,
        /// A load takes on that of its save.
        #[init(val = Some(RandomState::new().hash_one(std::process::id())))]
        playthrough: Option<u64>,
        own: VarDictionary,
        problem: GString,
        /// The tick of the latest save or load.
        saved_at: Option<u64>,
        under_way: Vec<&'static str>,
        autosave: Option<Autosave>,
        world_link: WorldLink,
    }
    tuning {
        /// Where the files go.
        #[export]
        folder: GString => directory;
        /// A save of another level is refused. When this is empty, the level is known by its scene's file, so moving that file orphans its saves.
        #[export]
        level_name: GString => level;
        /// The game time from one save or load to the next save in the slot `auto`. With 0 there is none. It waits while every player is down.
        /// It is written on another thread, so [signal saved] comes a few frames after [signal saving].
        #[export(range = (0.0, 600.0, 1.0, or_greater, suffix = "s"))]
        autosave_seconds: f32 => period;
        /// How many autosaves are kept. The newest is `auto`, and the earlier ones are `auto.2`, `auto.3` and so on.
        #[export(range = (1.0, 32.0))]
        autosave_count: i64 => kept;
        /// Your own state: any values but objects, callables and signals. A load replaces it.
        data: VarDictionary => own;
    }
    readings {
        /// Why the latest save or load was refused. Otherwise it is empty.
        last_error: GString => |this| this.bind().problem.clone();
    }
    signals {
        /// A save is about to be made. Bring [member data] up to date here.
        saving(event: Gd<FlankSaveEvent>);
        /// A save was written.
        saved(event: Gd<FlankSaveEvent>);
        /// A save was loaded, and [member data] is its data.
        loaded(event: Gd<FlankSaveEvent>);
    }
}

#[flank_api(secondary)]
impl FlankSaves {
    /// Writes a save. A slot's name has up to 64 characters of any language, with no dot and none that a file's name cannot have.
    /// A failed mission or a replay gives `ERR_SKIP`, and logs nothing. So do the slots `quick`, `checkpoint` and `auto` while every player is down.
    #[func(gd_self)]
    fn save_slot(this: Gd<Self>, slot: GString) -> Error {
        Self::attempt(this, Self::write, "saved", &slot)
    }

    /// Returns to a save, as [method FlankWorld.load_state] does. A slot that is empty gives `ERR_FILE_NOT_FOUND`, and logs nothing.
    /// When another level has taken over `quick`, `checkpoint` or `auto`, it loads the save that this level last had there.
    #[func(gd_self)]
    fn load_slot(this: Gd<Self>, slot: GString) -> Error {
        Self::attempt(this, Self::restore, "loaded", &slot)
    }

    /// Saves in the slot `quick`.
    #[func(gd_self)]
    fn quick_save(this: Gd<Self>) -> Error {
        Self::save_slot(this, folder::QUICK.into())
    }

    /// Loads the slot `quick`.
    #[func(gd_self)]
    fn quick_load(this: Gd<Self>) -> Error {
        Self::load_slot(this, folder::QUICK.into())
    }

    /// Saves in the slot `checkpoint`.
    #[func(gd_self)]
    fn save_checkpoint(this: Gd<Self>) -> Error {
        Self::save_slot(this, folder::CHECKPOINT.into())
    }

    /// The slots that have a file, newest first.
    #[func]
    fn get_slots(&self) -> PackedStringArray {
        self.files().slots().iter().map(GString::from).collect()
    }

    /// The [member level_name] or the scene file that a save was made in, or an empty text when it cannot be read.
    /// A player can edit a save, so look the result up in your own list of levels.
    #[func]
    fn get_level_of(&self, slot: GString) -> GString {
        let label = check_slot(&slot, false)
            .ok()
            .and_then(|slot| self.files().label(&slot));
        label
            .map(|label| GString::from(&label.level))
            .unwrap_or_default()
    }

    /// Writes any file of your game's as a save is written: whole or not at all, so that neither a crash nor a full disk costs the earlier one.
    /// The folder must exist. With `is_private`, on Linux and macOS, only its owner can read a new file. It logs nothing.
    #[func]
    fn write_file(
        path: GString,
        bytes: PackedByteArray,
        #[opt(default = false)] is_private: bool,
    ) -> Error {
        let file = ProjectSettings::singleton()
            .globalize_path(&path)
            .to_string();
        let write = if is_private {
            files::write_private_file
        } else {
            files::write_file
        };
        match write(file.as_ref(), bytes.as_slice()).map_err(|error| error.kind()) {
            Ok(()) => Error::OK,
            Err(io::ErrorKind::NotFound) => Error::ERR_FILE_BAD_PATH,
            Err(io::ErrorKind::PermissionDenied) => Error::ERR_FILE_NO_PERMISSION,
            Err(_) => Error::ERR_FILE_CANT_WRITE,
        }
    }
}

pub fn check_slot(slot: &GString, is_new: bool) -> Result<String, Failure> {
    let slot = slot.to_string();
    folder::check_name(&slot, is_new)
        .map(|()| slot)
        .map_err(|problem| Failure(Error::ERR_INVALID_PARAMETER, problem.into()))
}

pub fn read_slot(files: &Folder, slot: &str) -> Result<Vec<u8>, Failure> {
    files.read(slot).map_err(|error| match error.kind() {
        io::ErrorKind::NotFound => {
            Failure(Error::ERR_FILE_NOT_FOUND, "there is no such save".into())
        }
        _ => Failure(
            Error::ERR_FILE_CANT_READ,
            format!("cannot read {}: {error}", files.file(slot).display()),
        ),
    })
}

pub fn write_slot(
    files: &Folder,
    slot: &str,
    label: &SaveLabel,
    bytes: &[u8],
    kept: u32,
) -> Result<(), Failure> {
    files.write(slot, label, bytes, kept).map_err(|error| {
        Failure(
            Error::ERR_FILE_CANT_WRITE,
            format!("cannot write {}: {error}", files.file(slot).display()),
        )
    })
}

/// Where the data has a value that a file cannot hold.
fn find_unstorable(value: &Variant, depth: u32) -> Option<String> {
    let inside = |key: &Variant, value: &Variant| {
        find_unstorable(key, depth + 1)
            .or_else(|| find_unstorable(value, depth + 1))
            .map(|rest| format!("[{key}]{rest}"))
    };
    match value.get_type() {
        _ if depth > DEPTH => Some(" is nested too deeply".into()),
        VariantType::OBJECT | VariantType::CALLABLE | VariantType::SIGNAL | VariantType::RID => {
            Some(" is an object, a callable, a signal or an RID".into())
        }
        VariantType::ARRAY => (0..)
            .zip(value.try_to::<AnyArray>().ok()?.iter_shared())
            .find_map(|(at, value): (i64, _)| inside(&at.to_variant(), &value)),
        VariantType::DICTIONARY => value
            .try_to::<AnyDictionary>()
            .ok()?
            .iter_shared()
            .find_map(|(key, value)| inside(&key, &value)),
        _ => None,
    }
}

impl FlankSaves {
    /// An autosave that is being written is waited for.
    fn files(&self) -> Folder {
        self.autosave.iter().for_each(Autosave::wait);
        let path = ProjectSettings::singleton().globalize_path(&self.directory);
        Folder {
            path: path.to_string().into(),
            extension: "flanksave",
            read_label: |bytes| SaveLabel::read(bytes).ok(),
        }
    }

    fn own_level(&self) -> String {
        let scene = || {
            tree::lineage(&self.to_gd().upcast())
                .skip(1)
                .map(|node| node.get_scene_file_path())
                .find(|file| !file.is_empty())
        };
        Some(self.level.clone())
            .filter(|name| !name.is_empty())
            .or_else(scene)
            .unwrap_or_default()
            .to_string()
    }

    fn read(&self, slot: &GString) -> Result<Vec<u8>, Failure> {
        let mut slot = check_slot(slot, false)?;
        let files = self.files();
        let level = self.own_level();
        let is_foreign = |slot: &str| files.label(slot).is_some_and(|label| label.level != level);
        if folder::is_shared(&slot) && (!files.file(&slot).exists() || is_foreign(&slot)) {
            let none = || {
                Failure(
                    Error::ERR_FILE_NOT_FOUND,
                    "this level has no such save".into(),
                )
            };
            slot = files.find_displaced(&slot, &level).ok_or_else(none)?;
        }
        read_slot(&files, &slot)
    }

    fn deciding(this: &Gd<Self>) -> Result<Rc<Bridge>, Failure> {
        let unavailable = |problem: &str| Failure(Error::ERR_UNAVAILABLE, problem.into());
        let bridge =
            this.bind().world_link.bridge().ok_or_else(|| {
                unavailable("it works only inside the scene tree of a running game")
            })?;
        if bridge.sim.borrow().is_client() {
            return Err(unavailable("online, only the server saves and loads"));
        }
        bridge.settle().map_err(unavailable).map(|()| bridge)
    }

    fn write(this: &Gd<Self>, slot: &GString) -> Result<(), Failure> {
        let (bridge, save) = Self::prepare(this, slot)?;
        save.write(&bridge.sim.borrow())
    }

    /// All of a save that must be done on the main thread.
    fn prepare(this: &Gd<Self>, slot: &GString) -> Result<(Rc<Bridge>, Save), Failure> {
        let name = check_slot(slot, true)?;
        Self::deciding(this)?;
        Self::announce(this, "saving", slot);
        let gone = || Failure(Error::ERR_UNAVAILABLE, "the node was freed".into());
        let bridge = Self::deciding(
            Some(this)
                .filter(|this| this.is_instance_valid())
                .ok_or_else(gone)?,
        )?;
        if bridge.sim.borrow().is_replaying() {
            return Err(Failure(Error::ERR_SKIP, "a replay is playing".into()));
        }
        if bridge.has_failed() {
            return Err(Failure(Error::ERR_SKIP, "the mission has failed".into()));
        }
        if folder::is_shared(&name) && bridge.are_players_down() {
            return Err(Failure(Error::ERR_SKIP, "every player is down".into()));
        }
        let data = this.bind().own.to_variant();
        if let Some(problem) = find_unstorable(&data, 0) {
            return Err(Failure(Error::ERR_INVALID_DATA, format!("data{problem}")));
        }
        let this = this.bind();
        let mut label = SaveLabel::new(this.own_level(), var_to_bytes(&data).to_vec());
        label.playthrough = this.playthrough;
        label.ticks = Some(bridge.sim.borrow().tick());
        label.roster = Some(bridge.placed_actors());
        let save = Save {
            kept: if name == folder::AUTO { this.kept } else { 1 },
            files: this.files(),
            slot: name,
            label,
        };
        Ok((bridge, save))
    }

    fn restore(this: &Gd<Self>, slot: &GString) -> Result<(), Failure> {
        let bytes = this.bind().read(slot)?;
        let label = SaveLabel::read(&bytes).map_err(LoadError::from)?;
        let level = this.bind().own_level();
        if label.level != level {
            return Err(Failure(
                Error::ERR_DOES_NOT_EXIST,
                format!(
                    "the save is of the level {:?}, and this is {level:?}",
                    label.level
                ),
            ));
        }
        let data = if label.data.is_empty() {
            Ok(VarDictionary::new())
        } else {
            bytes_to_var(&label.data.into()).try_to()
        };
        let data = data.map_err(|_| {
            Failure(
                Error::ERR_FILE_CORRUPT,
                "the game's data in it is damaged".into(),
            )
        })?;
        let bridge = Self::deciding(this)?;
        if bridge.sim.borrow().is_replaying() {
            let problem = "a replay cannot load a save: take it over first";
            return Err(Failure(Error::ERR_UNAVAILABLE, problem.into()));
        }
        let world = bridge
            .world()
            .ok_or_else(|| Failure(Error::ERR_UNAVAILABLE, "the level has no world".into()))?;
        // The handlers of `state_loaded` read the new data.
        let before = std::mem::replace(&mut this.clone().bind_mut().own, data);
        let left = std::mem::replace(&mut this.clone().bind_mut().playthrough, label.playthrough);
        let undo = |_: &LoadError| {
            let mut this = this.clone();
            this.bind_mut().own = before;
            this.bind_mut().playthrough = left;
        };
        Ok(bridge
            .load(&world, &bytes, LevelMatch::Known)
            .inspect_err(undo)?)
    }

    fn announce(this: &Gd<Self>, signal: &str, slot: &GString) {
        this.clone()
            .emit_signal(signal, vslice![FlankSaveEvent::of((slot.clone(),), ())]);
    }

    /// A handler cannot begin the same work again, which would never end.
    fn attempt(
        mut this: Gd<Self>,
        work: fn(&Gd<Self>, &GString) -> Result<(), Failure>,
        signal: &'static str,
        slot: &GString,
    ) -> Error {
        Self::finish_autosave(&this);
        if !this.is_instance_valid() {
            return Error::ERR_UNAVAILABLE;
        }
        if this.bind().under_way.contains(&signal) {
            return Self::conclude(
                this,
                Err(Failure(
                    Error::ERR_BUSY,
                    "a handler of its signals asked for it again".into(),
                )),
                signal,
                slot,
            );
        }
        this.bind_mut().under_way.push(signal);
        let code = Self::conclude(this.clone(), work(&this, slot), signal, slot);
        if this.is_instance_valid() {
            this.bind_mut().under_way.pop();
        }
        code
    }

    fn conclude(
        mut this: Gd<Self>,
        outcome: Result<(), Failure>,
        signal: &str,
        slot: &GString,
    ) -> Error {
        let (code, problem) = outcome.map_or_else(
            |failure| (failure.0, failure.1),
            |()| (Error::OK, String::new()),
        );
        if !this.is_instance_valid() {
            return code;
        }
        this.bind_mut().problem = GString::from(&problem);
        if code == Error::OK {
            let tick = this.bind().world_link.read(|_, sim| sim.tick());
            this.bind_mut().saved_at = Some(tick);
            Self::announce(&this, signal, slot);
        } else if ![Error::ERR_FILE_NOT_FOUND, Error::ERR_SKIP].contains(&code) {
            report::error(
                &this,
                format!("the slot {:?} is not {signal}: {problem}", slot.to_string()),
            );
        }
        code
    }
}

impl Tuned for FlankSaves {
    fn check(&self) -> Result<(), Invalid> {
        let is_sound = (0.0..=86_400.0).contains(&self.period);
        is_sound
            .then_some(())
            .ok_or_else(|| Invalid::new("autosave_seconds", self.period, "from 0 to 86400"))?;
        flank_core::limits::range("autosave_count", self.kept, 1..=32)?;
        (!self.directory.is_empty())
            .then_some(())
            .ok_or_else(|| Invalid::new("folder", "empty", "a path, such as user://saves"))
    }

    fn retuned(&mut self) {
        self.base_mut().update_configuration_warnings();
    }
}

#[flank_api]
impl INode for FlankSaves {
    fn on_notification(&mut self, what: NodeNotification) {
        if what == NodeNotification::ENTER_TREE {
            let node = self.to_gd().upcast();
            self.world_link.enter(&node);
        } else if what == NodeNotification::EXIT_TREE {
            self.world_link.exit();
            self.leave_autosave();
        }
    }

    #[func(gd_self)]
    fn physics_process(this: Gd<Self>, _delta: f64) {
        Self::step_autosave(this);
    }

    fn get_configuration_warnings(&self) -> PackedStringArray {
        report::warnings([self
            .directory
            .begins_with("res://")
            .then(|| "An exported game cannot write to res://. Use a folder in user://.".into())])
    }
}
