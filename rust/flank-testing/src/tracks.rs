//! Changing the tracks of a replay, which a file has deflated. The fuzz targets use this file too.

use flank::replay::Replay;
use flank_core::envelope::{decode_named, deflate, encode_named, inflate};
use rmpv::Value;

fn visit(value: &mut Value, edit: &mut dyn FnMut(&mut Vec<u8>)) {
    match value {
        Value::Array(items) => items.iter_mut().for_each(|item| visit(item, edit)),
        Value::Map(fields) => {
            for (name, field) in fields {
                match field {
                    Value::Binary(bytes) if name.as_str() == Some("track") => {
                        let mut track = inflate(bytes).expect("the replay is sound");
                        edit(&mut track);
                        *bytes = deflate(&track);
                    }
                    other => visit(other, edit),
                }
            }
        }
        _ => {}
    }
}

/// A sound replay with each of its tracks changed. It claims later rules, so that it plays from them.
pub fn edit_tracks(replay: &Replay, mut edit: impl FnMut(&mut Vec<u8>)) -> Replay {
    let mut tree =
        rmpv::decode::read_value(&mut &*encode_named(replay)).expect("it was just written");
    visit(&mut tree, &mut edit);
    let mut edited: Replay =
        decode_named("replay", &encode_named(&tree)).expect("only tracks have changed");
    edited.simulation_version += 1;
    edited
}
