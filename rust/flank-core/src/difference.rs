//! Where two stored values differ.

use rmpv::Value;

fn brief(value: Option<&impl ToString>) -> String {
    value.map_or("missing".into(), |value| {
        value.to_string().chars().take(120).collect()
    })
}

/// The first index at which two lists differ.
fn parting<T: PartialEq>(ours: &[T], theirs: &[T]) -> usize {
    ours.iter()
        .zip(theirs)
        .take_while(|(ours, theirs)| ours == theirs)
        .count()
}

/// The path of the first leaf that differs, and its value in each.
pub(crate) fn first(path: String, ours: &Value, theirs: &Value) -> (String, [String; 2]) {
    match (ours, theirs) {
        (Value::Array(ours), Value::Array(theirs)) => {
            let at = parting(ours, theirs);
            match (format!("{path}[{at}]"), ours.get(at), theirs.get(at)) {
                (path, Some(ours), Some(theirs)) => first(path, ours, theirs),
                (path, ours, theirs) => (path, [brief(ours), brief(theirs)]),
            }
        }
        (Value::Binary(ours), Value::Binary(theirs)) => {
            let at = parting(ours, theirs);
            (
                format!("{path}[{at}]"),
                [brief(ours.get(at)), brief(theirs.get(at))],
            )
        }
        (Value::Map(left), Value::Map(right)) => {
            match left.iter().zip(right).find(|(ours, theirs)| ours != theirs) {
                Some(((key, ours), (other, theirs))) if key == other => first(
                    format!(
                        "{path}.{}",
                        key.as_str().map_or_else(|| key.to_string(), String::from)
                    ),
                    ours,
                    theirs,
                ),
                _ => (path, [brief(Some(ours)), brief(Some(theirs))]),
            }
        }
        _ => (path, [brief(Some(ours)), brief(Some(theirs))]),
    }
}
