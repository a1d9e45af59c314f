//! The addon's gadget resources are the presets of the rules.

use std::collections::BTreeMap;
use std::fmt::Debug;

use super::*;

type Fields = BTreeMap<String, String>;

/// The numbers and switches among lines of `name = value`.
fn plain<'a>(pairs: impl Iterator<Item = (&'a str, &'a str)>) -> Fields {
    let is_plain = |value: &str| value.parse::<f32>().is_ok() || value.parse::<bool>().is_ok();
    pairs
        .filter(|(_, value)| is_plain(value))
        .map(|(name, value)| (name.into(), value.into()))
        .collect()
}

/// What differs from the default, as Godot stores it. `choices` are the enums.
fn tuning<T: Debug + Default>(value: &T, choices: &[(&str, u8)]) -> Fields {
    let [all, usual] = [value, &T::default()].map(|value| {
        let text = format!("{value:#?}");
        plain(
            text.lines()
                .filter_map(|line| {
                    line.strip_prefix("    ")?
                        .strip_suffix(',')?
                        .split_once(": ")
                })
                .filter(|(name, _)| !name.starts_with(' ')),
        )
    });
    let choices = choices
        .iter()
        .filter(|choice| choice.1 > 0)
        .map(|(name, index)| (name.to_string(), index.to_string()));
    all.into_iter()
        .filter(|(name, value)| usual[name] != *value)
        .chain(choices)
        .collect()
}

#[test]
fn each_resource_has_the_tuning_of_its_preset() {
    let folder = concat!(
        env!("CARGO_MANIFEST_DIR"),
        "/../../addons/flank/presets/gadgets"
    );
    assert_eq!(
        std::fs::read_dir(folder).unwrap().count(),
        Gadget::PRESETS.len()
    );
    for name in Gadget::PRESETS {
        let (text, gadget) = (
            std::fs::read_to_string(format!("{folder}/{name}.tres")).unwrap(),
            Gadget::preset(name).unwrap(),
        );
        let stored: Vec<_> = text
            .split("\n\n")
            .filter(|section| {
                section.starts_with("[resource]") || section.contains("type=\"FlankGadgetEffect\"")
            })
            .map(|section| plain(section.lines().filter_map(|line| line.split_once(" = "))))
            .collect();
        let expected: Vec<_> = gadget
            .effects
            .iter()
            .map(|effect| tuning(effect, &[("kind", effect.kind as u8)]))
            .chain([tuning(
                &gadget,
                &[
                    ("delivery", gadget.delivery as u8),
                    ("activation", gadget.activation as u8),
                ],
            )])
            .collect();
        assert_eq!(stored, expected, "{name}");
    }
}
