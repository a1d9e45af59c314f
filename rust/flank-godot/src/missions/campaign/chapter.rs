//! The resources that a campaign's graph is made of.

use flank::Name;
use flank::missions::{Branch, Chapter};
use godot::classes::{ResourceLoader, ResourceUid};
use godot::prelude::*;

use crate::class::Tuned;
use crate::lists::Resources;
use crate::resources::{Slots, Usage};

flank_class! {
    /// A way on from a [FlankChapter].
    class FlankBranch: Resource { rules: Branch, usage: Usage, }
    tuning {
        /// The [member FlankChapter.mission_name] that it leads to. When this is empty, it ends the campaign.
        #[export]
        to: StringName => rules.to;
        /// The flag that opens it. When this is empty, it is always open.
        #[export]
        flag: StringName => rules.flag;
        /// What that flag must be at least.
        #[export]
        flag_value: i64 => rules.flag_value;
    }
}

tuned_resource!(FlankBranch);

flank_class! {
    /// One mission of a [FlankCampaign].
    class FlankChapter: Resource { given_name: Option<Name>, path: GString, heading: GString, words: GString, slots: Slots<FlankBranch>, }
    tuning {
        /// The level. It is loaded only when its turn comes.
        #[export(file = "*.tscn,*.scn")]
        scene: GString => path;
        /// What branches and saves call it. When this is empty, that is the name of the scene's file, without its ending.
        #[export]
        mission_name: StringName => given_name;
        /// What the loading screen calls it.
        #[export]
        title: GString => heading;
        /// What the loading screen tells the players.
        #[export(multiline)]
        briefing: GString => words;
        /// The first of these that is open is taken. When none is, the next mission of the list follows.
        #[export]
        branches: Resources<FlankBranch> => slots;
    }
}

impl FlankChapter {
    /// The scene's file. The editor stores an id in its place.
    pub fn scene_path(&self) -> GString {
        let ids = ResourceUid::singleton();
        let id = self
            .path
            .begins_with("uid://")
            .then(|| ids.text_to_id(&self.path));
        id.filter(|id| ids.has_id(*id))
            .map_or_else(|| self.path.clone(), |id| ids.get_id_path(id))
    }

    pub fn name(&self) -> Name {
        let stem = self.scene_path().get_file().get_basename().to_string();
        let of_file = || {
            if stem.is_empty() {
                Chapter::default().name
            } else {
                stem.into()
            }
        };
        self.given_name.clone().unwrap_or_else(of_file)
    }

    pub fn missing_scene(&self) -> Option<String> {
        let path = self.scene_path();
        let exists = !path.is_empty()
            && ResourceLoader::singleton()
                .exists_ex(&path)
                .type_hint("PackedScene")
                .done();
        (!exists).then(|| {
            format!(
                "the mission {:?} has no scene at {:?}",
                self.name().as_str(),
                path.to_string()
            )
        })
    }

    pub fn build(&self) -> Chapter {
        let mut chapter = Chapter::default();
        chapter.name = self.name();
        chapter.branches = self
            .slots
            .iter_shared()
            .flatten()
            .map(|it| it.bind().rules.clone())
            .collect();
        chapter
    }
}

impl Tuned for FlankChapter {
    fn retuned(&mut self) {
        self.base_mut().emit_changed();
    }
}
