//! From each version of the save and of the level file to the next. A field that a version lacks takes its default.

use std::collections::HashMap;

use flank_core::envelope::Sections;
use rmpv::Value;

fn items(value: &mut Value) -> Option<&mut Vec<Value>> {
    match value {
        Value::Array(items) => Some(items),
        _ => None,
    }
}

fn field<'a>(value: &'a mut Value, name: &str) -> Option<&'a mut Value> {
    let Value::Map(fields) = value else {
        return None;
    };
    let found = fields
        .iter_mut()
        .find(|(key, _)| key.as_str() == Some(name));
    found.map(|(_, value)| value)
}

/// Version 2 has the budget that searches for paths share.
pub(super) fn save_to_2(sections: &mut Sections) -> Option<()> {
    sections.insert(
        "searches".into(),
        Value::Map(vec![("spent".into(), 0.into())]),
    );
    Some(())
}

/// Version 2 keeps each shape once, and its parts name it by its index.
pub(super) fn level_to_2(sections: &mut Sections) -> Option<()> {
    let (mut shapes, mut indices) = (Vec::new(), HashMap::new());
    for row in items(sections.get_mut("bodies")?)? {
        for part in items(field(items(row)?.get_mut(1)?, "parts")?)? {
            let (shape, mut bytes) = (field(part, "shape")?, Vec::new());
            rmpv::encode::write_value(&mut bytes, shape).ok()?;
            let index = *indices.entry(bytes).or_insert(shapes.len());
            let own = std::mem::replace(shape, index.into());
            shapes.extend((index == shapes.len()).then_some(own));
        }
    }
    sections.insert("shapes".into(), Value::Array(shapes));
    Some(())
}
