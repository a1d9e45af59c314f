//! The telemetry node.

use std::time::Instant;

use flank::telemetry::Telemetry;
use flank::{Event, Kernel};
use flank_online::telemetry::{Destination, Uploader};
use godot::classes::notify::NodeNotification;
use godot::classes::{Crypto, Json, ProjectSettings};
use godot::prelude::*;

use crate::bridge::WorldLink;
use crate::class::Tuned;
use crate::convert::ToSim;
use crate::events::Handle;
use crate::report::{self, Report};

struct Line {
    log: Telemetry,
    uploader: Uploader,
    since: Instant,
}

impl Drop for Line {
    fn drop(&mut self) {
        self.log
            .take_all()
            .into_iter()
            .for_each(|batch| self.uploader.send(batch));
    }
}

flank_class! {
    /// Sends what happens in its world to a file or a URL, as JSON lines. It is off until it has a [member destination].
    ///
    /// The events are `match_start`, `match_end`, `move`, `fire`, `death`, `objective` and a game's own. They go in batches of
    /// up to 256 KiB, at least every 30 s, and wait on disk while the URL does not answer. No line has a player's name.
    class FlankTelemetry: Node {
        target: GString,
        #[init(val = "user://telemetry".into())]
        spool: GString,
        line: Option<Line>,
        world_link: WorldLink,
    }
    tuning {
        /// A path such as `user://events.jsonl`, or a URL that takes POST requests.
        #[export]
        destination: GString => target;
        /// Where batches wait, also from one run to the next.
        #[export]
        spool_folder: GString => spool;
    }
    readings {
        /// How many batches wait on disk.
        waiting_batches: i64 => |this| this.bind().line.as_ref().map_or(0, |line| line.uploader.waiting() as i64);
    }
}

#[flank_api(secondary)]
impl FlankTelemetry {
    /// Adds an event of the game's own, with up to 16 KiB of data as JSON. While it is off, this does nothing.
    #[func]
    fn record(&mut self, event_name: StringName, data: Variant) {
        let this = self.to_gd();
        if let Some(line) = &mut self.line {
            self.world_link.read(|_, sim| {
                line.log
                    .note_own(sim, &event_name.sim(), &Json::stringify(&data).to_string())
                    .or_report(&this)
            });
        }
    }

    /// Sends what it has now. Leaving the tree does so too.
    #[func]
    fn flush(&mut self) {
        self.line.iter_mut().for_each(|line| {
            line.log
                .take_all()
                .into_iter()
                .for_each(|batch| line.uploader.send(batch))
        });
    }
}

impl FlankTelemetry {
    pub fn note(&mut self, sim: &Kernel, event: &Event) {
        self.line
            .iter_mut()
            .for_each(|line| line.log.note(sim, event));
    }

    pub fn end_tick(&mut self, sim: &Kernel) {
        self.line
            .iter_mut()
            .for_each(|line| line.log.note_moves(sim));
    }

    fn dispatch(&mut self) {
        let this = self.to_gd();
        if let Some(line) = &mut self.line {
            line.log
                .take_due(line.since.elapsed())
                .into_iter()
                .for_each(|batch| line.uploader.send(batch));
            line.uploader
                .take_problem()
                .inspect(|problem| report::warn(&this, problem));
        }
    }
}

impl Tuned for FlankTelemetry {
    fn retuned(&mut self) {
        self.line = None;
        let this = self.to_gd();
        let text = self.target.to_string();
        let Some(bridge) = self.world_link.bridge().filter(|_| !text.is_empty()) else {
            return;
        };
        let path = |path: &GString| {
            ProjectSettings::singleton()
                .globalize_path(path)
                .to_string()
                .into()
        };
        let destination = if text.starts_with("http://") || text.starts_with("https://") {
            Destination::Url(text)
        } else {
            Destination::File(path(&self.target))
        };
        let session = Crypto::new_gd()
            .generate_random_bytes(8)
            .hex_encode()
            .to_string();
        let uploader = Uploader::start(destination, path(&self.spool)).or_report(&this);
        self.line = uploader.map(|uploader| Line {
            log: Telemetry::new(&session, Default::default()),
            uploader,
            since: Instant::now(),
        });
        bridge.matches().telemetry.set(Handle::of(Some(&this)));
        self.base_mut().set_process(true);
    }
}

#[flank_api]
impl INode for FlankTelemetry {
    fn on_notification(&mut self, what: NodeNotification) {
        match what {
            NodeNotification::ENTER_TREE => {
                self.world_link.enter(&self.to_gd().upcast());
                self.retuned();
            }
            NodeNotification::PROCESS => self.dispatch(),
            NodeNotification::EXIT_TREE => {
                self.world_link.exit();
                self.line = None;
            }
            _ => {}
        }
    }
}
