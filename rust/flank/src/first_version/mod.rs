//! Reads the saves, level files and replays of the first release, in which each genre had a fixed place.

mod files;
mod inputs;

use flank_sim::formats::FirstVersion;

flank_sim::registry::inventory::submit!(FirstVersion {
    save: files::save_to_2,
    level: files::level_to_2,
    inputs: inputs::read
});
