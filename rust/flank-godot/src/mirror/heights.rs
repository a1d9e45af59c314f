//! Passes new heights on as edits of the height field that the simulation has.

use flank::{BodyEdit, Command, Kernel, Key, Shape};

/// Makes a part of a body have these heights. Says whether that was possible: the part must be a height field of their size.
pub fn update(sim: &mut Kernel, key: &Key, part: usize, width: i32, heights: &[f32]) -> bool {
    let own = sim.body(key).and_then(|body| body.parts.get(part));
    let patches = match own.map(|part| &*part.shape) {
        Some(Shape::HeightField(field)) if field.width() as i32 == width => {
            field.differences(heights).ok()
        }
        _ => None,
    };
    let part = part as u32;
    patches.is_some_and(|patches| {
        let mut edits =
            patches
                .into_iter()
                .map(|(first, patch)| BodyEdit::Heights { part, first, patch });
        edits.all(|edit| sim.apply(Command::EditBody(key.clone(), edit)).is_ok())
    })
}
