//! One kind of enemy in a series of waves.

use std::cell::RefCell;

use flank::combat_ai::WaveEntry;
use flank::{Invalid, Name};
use godot::prelude::*;

use crate::bridge::{Bridge, SceneTuning};
use crate::resources::{Slots, Usage, build_all, epoch, known};

/// What the name of an entry's prefab begins with, in saves and packets.
const PREFIX: &str = "@wave";

flank_class! {
    /// One kind of enemy, for [member FlankSpawner.enemies] or [member FlankRuleset.enemies].
    ///
    /// Saves and clients know its scene by the path, so a client needs the same entry in its own level or ruleset.
    class FlankWaveEntry: Resource {
        rules: WaveEntry,
        packed: Option<Gd<PackedScene>>,
        last_read: RefCell<Option<Reading>>,
        reported: RefCell<Option<Invalid>>,
        usage: Usage,
    }
    tuning {
        /// A scene whose root is a [FlankActor], such as one in `addons/flank/prefabs/enemies`.
        #[export]
        scene: Option<Gd<PackedScene>> => packed;
        /// The first wave that has any. The first of all is 1.
        #[export(range = (1.0, 20.0, 1.0, or_greater))]
        first_wave: i64 => rules.first_wave;
        /// How many that wave has.
        #[export(range = (1.0, 20.0, 1.0, or_greater))]
        count: i64 => rules.count;
        /// How many each later wave adds. With 0.5 it is one more in every other wave.
        #[export(range = (0.0, 500.0, 0.01, or_greater))]
        growth: f32 => rules.growth;
    }
}

/// What an instance of a scene had, while the resources were of some epoch.
#[derive(Clone)]
struct Reading {
    of: (Option<InstanceId>, u64),
    tuning: Result<SceneTuning, Invalid>,
}

impl FlankWaveEntry {
    fn prefab(&self) -> Option<Name> {
        let scene = self.packed.as_ref()?;
        // A scene that a script has packed has no path, and goes by its root's name.
        let root = || {
            Some(
                scene
                    .get_state()
                    .filter(|state| state.get_node_count() > 0)?
                    .get_node_name(0)
                    .to_string(),
            )
        };
        let name = Some(scene.get_path().to_string())
            .filter(|path| !path.is_empty())
            .or_else(root)?;
        Some(format!("{PREFIX}{:x}", Name::from(name).digest()).into())
    }

    pub(super) fn is_prefab(prefab: &Name) -> bool {
        prefab.as_str().starts_with(PREFIX)
    }

    /// The scene of a loaded entry.
    pub(super) fn scene_of(prefab: &Name) -> Option<Gd<PackedScene>> {
        let is_it = |entry: &Self| entry.prefab().as_ref() == Some(prefab);
        Self::is_prefab(prefab)
            .then(|| known::find(is_it))??
            .bind()
            .packed
            .clone()
    }

    /// This makes an instance of the scene unless it has done so before, so nothing may be borrowed the first time.
    pub fn read_scene(&self) -> Result<SceneTuning, Invalid> {
        let of = (self.packed.as_ref().map(Gd::instance_id), epoch());
        let known = self
            .last_read
            .borrow()
            .clone()
            .filter(|reading| reading.of == of);
        let reading = known.unwrap_or_else(|| Reading {
            of,
            tuning: SceneTuning::read("scene", self.packed.as_ref(), self.prefab()),
        });
        self.last_read.replace(Some(reading.clone()));
        reading.tuning
    }

    /// Reads its scene, and adds that one's rig to a level. A scene that will not do is reported once.
    pub fn prepare(this: &Gd<Self>, bridge: &Bridge) {
        let tuning = this.bind().read_scene();
        let problem = tuning.as_ref().err().cloned();
        let is_new = this.bind().reported.replace(problem.clone()) != problem;
        match tuning {
            Ok(tuning) => tuning.add_rig(this, bridge),
            Err(problem) if is_new => crate::report::error(this, problem),
            Err(_) => {}
        }
    }

    pub fn prepare_all(entries: &Slots<Self>, bridge: &Bridge) {
        entries
            .iter_shared()
            .flatten()
            .for_each(|entry| Self::prepare(&entry, bridge));
    }

    /// Leaves out those whose scene will not do, which were reported as they were prepared.
    pub fn build_usable(entries: &Slots<Self>) -> Vec<WaveEntry> {
        entries
            .iter_shared()
            .flatten()
            .filter_map(|entry| entry.bind().build().ok())
            .collect()
    }

    /// The editor's warning of a node's `enemies`.
    pub fn problem_of(entries: &Slots<Self>) -> Option<String> {
        match build_all(entries, Self::build) {
            Ok(entries) => entries
                .is_empty()
                .then(|| "Add a FlankWaveEntry to enemies. As it is, it sends nobody.".into()),
            Err(error) => Some(format!("Change its enemies: {error}.")),
        }
    }

    pub fn build(&self) -> Result<WaveEntry, Invalid> {
        let mut entry = self.usage.read(&self.rules).clone();
        entry.enemy = self.read_scene()?.definition;
        Ok(entry)
    }
}

tuned_resource!(FlankWaveEntry then known::note);
