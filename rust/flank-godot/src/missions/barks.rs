//! The node that chooses what people call out, and the resource of one such call.

use flank::missions::{Bark, BarkChooser};
use godot::classes::AudioStream;
use godot::prelude::*;

use crate::class::Tuned;
use crate::convert::ToSim;
use crate::events::Handle;
use crate::lists::Resources;
use crate::nodes::FlankActor;
use crate::report;
use crate::resources::{Slots, Usage};

flank_class! {
    /// Something that a guard, an enemy or a companion calls out, for [member FlankBarks.barks].
    class FlankBark: Resource { rules: Bark, words: PackedStringArray, recordings: Slots<AudioStream>, usage: Usage, }
    tuning {
        /// What it answers, such as `spotted` or `reloading`.
        #[export]
        cue: StringName => rules.cue;
        /// The ways of saying it, which are taken in turn.
        #[export]
        lines: PackedStringArray => words;
        /// A recording for each line. With fewer, they are used again.
        #[export]
        sounds: Resources<AudioStream> => recordings;
        /// It cuts off one that has a lower priority, and gives way to any other.
        #[export(range = (0.0, 10.0, 1.0, or_greater))]
        priority: i64 => rules.priority;
        /// How long nobody says it again.
        #[export(range = (0.0, 60.0, 0.1, or_greater, suffix = "s"))]
        cooldown_seconds: f32 => rules.cooldown_seconds;
    }
}

impl FlankBark {
    fn build(&self) -> Bark {
        let mut bark = self.rules.clone();
        bark.lines = self
            .words
            .as_slice()
            .iter()
            .map(GString::to_string)
            .collect();
        bark
    }
}

tuned_resource!(FlankBark);

event! {
    /// A [FlankBark] that is to be heard.
    FlankBarkEvent {
        /// What it answers.
        cue: StringName,
        /// The words, for a subtitle.
        text: GString,
        /// How long to show them.
        seconds: f32,
    }
    nodes {
        /// Who calls them out.
        speaker: FlankActor,
        /// Their recording, or null.
        sound: AudioStream,
    }
}

flank_class! {
    /// Lets one bark be heard at a time, by their priorities and cooldowns. It only presents, so each machine chooses for itself.
    ///
    /// `addons/flank/prefabs/missions/voices.tscn` is one that has lines, listens to the level's people, and shows subtitles.
    class FlankBarks: Node { slots: Slots<FlankBark>, chooser: BarkChooser, now: f64, }
    tuning {
        /// All that can be called out.
        #[export]
        barks: Resources<FlankBark> => slots;
    }
    signals {
        /// A bark is to be heard now, in place of any other.
        barked(bark: Gd<FlankBarkEvent>);
    }
}

#[flank_api(secondary)]
impl FlankBarks {
    /// Has an actor call out the bark that answers a cue. It returns false if there is none, if that is cooling down, or if another is being heard that matters as much.
    #[func(gd_self)]
    fn say(mut this: Gd<Self>, speaker: Option<Gd<FlankActor>>, cue: StringName) -> bool {
        let Some(event) = this.bind_mut().choose(speaker, cue) else {
            return false;
        };
        this.emit_signal("barked", vslice![event]);
        true
    }

    /// Lets none be heard for some seconds, as while a line of the story is said.
    #[func]
    fn hush(&mut self, seconds: f64) {
        self.chooser.hush_until(self.now + seconds);
    }
}

impl FlankBarks {
    fn choose(
        &mut self,
        speaker: Option<Gd<FlankActor>>,
        cue: StringName,
    ) -> Option<Gd<FlankBarkEvent>> {
        let name = cue.sim();
        let slots = self.slots.iter_shared().enumerate();
        let answers = slots.filter_map(|(at, bark)| {
            Some((
                at,
                bark.filter(|it| it.bind().rules.cue == name)?
                    .bind()
                    .build(),
            ))
        });
        let answers: Vec<_> = answers.collect();
        let chosen = self.chooser.choose(
            answers.iter().map(|(at, bark)| (*at, bark)),
            &name,
            self.now,
        )?;
        let bark = self.slots.at(chosen.bark)?;
        let bark = bark.bind();
        let sound = chosen
            .line
            .checked_rem(bark.recordings.len())
            .and_then(|at| bark.recordings.at(at));
        let fields = (cue, bark.words.get(chosen.line)?, chosen.seconds);
        Some(FlankBarkEvent::of(
            fields,
            (Handle::of(speaker.as_ref()), Handle::of(sound.as_ref())),
        ))
    }
}

impl Tuned for FlankBarks {
    fn retuned(&mut self) {
        self.chooser = BarkChooser::default();
        self.base_mut().update_configuration_warnings();
    }
}

#[flank_api]
impl INode for FlankBarks {
    fn physics_process(&mut self, delta: f64) {
        self.now += delta;
    }

    fn get_configuration_warnings(&self) -> PackedStringArray {
        report::warnings([self
            .slots
            .is_empty()
            .then(|| "Add a FlankBark to barks. As it is, nothing is said.".into())])
    }
}
