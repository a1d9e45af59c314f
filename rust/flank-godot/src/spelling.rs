//! The tags, attributes and slots that the editor knows of, and the near misses among those that are used.

use std::collections::BTreeSet;

use flank::{Actor, ActorDefinition};
use godot::prelude::*;

use crate::bridge::tree;
use crate::nodes::{FlankActor, FlankWeapon, assembly};
use crate::resources::{FlankAbility, FlankAttribute, FlankEffect, known};

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Kind {
    Tag,
    Attribute,
    Slot,
}

impl Kind {
    fn word(self) -> &'static str {
        match self {
            Self::Tag => "tag",
            Self::Attribute => "attribute",
            Self::Slot => "slot",
        }
    }
}

/// A property that holds names.
struct Field {
    class: &'static str,
    property: &'static str,
    kind: Kind,
    /// Whether it brings its names into being. If not, it refers to those of others.
    declares: bool,
}

#[rustfmt::skip]
const FIELDS: [Field; 9] = [
    Field { class: "FlankAbility", property: "required_tags", kind: Kind::Tag, declares: false },
    Field { class: "FlankAbility", property: "blocking_tags", kind: Kind::Tag, declares: false },
    Field { class: "FlankAbility", property: "granted_tags", kind: Kind::Tag, declares: true },
    Field { class: "FlankAbility", property: "costs", kind: Kind::Attribute, declares: false },
    Field { class: "FlankAbility", property: "slots", kind: Kind::Slot, declares: true },
    Field { class: "FlankEffect", property: "granted_tags", kind: Kind::Tag, declares: true },
    Field { class: "FlankModifier", property: "attribute", kind: Kind::Attribute, declares: false },
    Field { class: "FlankAttribute", property: "attribute_name", kind: Kind::Attribute, declares: true },
    Field { class: "FlankActor", property: "slots", kind: Kind::Slot, declares: true },
];
/// The lists of resources that each class has.
const LISTS: [(&str, &str); 4] = [
    ("FlankActor", "attributes"),
    ("FlankActor", "abilities"),
    ("FlankAbility", "effects"),
    ("FlankEffect", "modifiers"),
];

fn fields(object: &Gd<Object>) -> impl Iterator<Item = &'static Field> {
    FIELDS.iter().filter(|field| object.is_class(field.class))
}

/// The kind of name that a property holds, if it holds any.
pub fn kind_of(object: &Gd<Object>, property: &str) -> Option<Kind> {
    let field = fields(object).find(|field| field.property == property)?;
    Some(field.kind)
}

fn names_in(object: &Gd<Object>, field: &Field) -> Vec<String> {
    let value = object.get(field.property);
    let names: Vec<String> = match value.get_type() {
        VariantType::PACKED_STRING_ARRAY => {
            let list = value.to::<PackedStringArray>();
            list.as_slice().iter().map(GString::to_string).collect()
        }
        VariantType::DICTIONARY => {
            let table = value.to::<AnyDictionary>();
            table
                .iter_shared()
                .map(|(key, _)| key.to_string())
                .collect()
        }
        _ => vec![value.to_string()],
    };
    names.into_iter().filter(|name| !name.is_empty()).collect()
}

/// An object, and every resource that it lists, however deep.
fn with_parts(object: Gd<Object>) -> Vec<Gd<Object>> {
    let lists = LISTS.iter().filter(|(class, _)| object.is_class(*class));
    let parts: Vec<Gd<Object>> = lists
        .filter_map(|(_, property)| object.get(*property).try_to::<AnyArray>().ok())
        .flat_map(|list| list.iter_shared().collect::<Vec<_>>())
        .filter_map(|part| part.try_to().ok())
        .collect();
    let parts = parts.into_iter().flat_map(with_parts);
    std::iter::once(object).chain(parts).collect()
}

fn built_in(kind: Kind) -> BTreeSet<String> {
    let names = match kind {
        Kind::Tag => Actor::built_in_tags().to_vec(),
        Kind::Attribute => ActorDefinition::built_in_attributes(),
        Kind::Slot => Vec::new(),
    };
    names.iter().map(|name| name.as_str().into()).collect()
}

/// A tag stands for all those under it, so `state.stance` is known because `state.stance.prone` is.
fn with_parents(kind: Kind, mut names: BTreeSet<String>) -> BTreeSet<String> {
    if kind == Kind::Tag {
        let parents: Vec<String> = (names.iter())
            .flat_map(|name| name.match_indices('.').map(|(end, _)| name[..end].into()))
            .collect();
        names.extend(parents);
    }
    names
}

/// Everything that can declare a name: the resources that are loaded, and the actors of a scene.
pub struct Vocabulary {
    sources: Vec<Gd<Object>>,
}

impl Vocabulary {
    pub fn of_scene(root: Option<Gd<Node>>) -> Self {
        let mut sources: Vec<Gd<Object>> = Vec::new();
        sources.extend(known::all::<FlankAbility>().into_iter().map(Gd::upcast));
        sources.extend(known::all::<FlankEffect>().into_iter().map(Gd::upcast));
        sources.extend(known::all::<FlankAttribute>().into_iter().map(Gd::upcast));
        if let Some(root) = root {
            tree::walk(&root, &mut |node| {
                let actor = node.clone().try_cast::<FlankActor>();
                sources.extend(actor.ok().map(Gd::upcast));
                true
            });
        }
        Self { sources }
    }

    /// The names that are built in, or that anything but `except` declares.
    pub fn names(&self, kind: Kind, except: Option<&Gd<Object>>) -> BTreeSet<String> {
        let mut names = built_in(kind);
        for source in self.sources.iter().filter(|source| Some(*source) != except) {
            let declaring = fields(source).filter(|field| field.declares && field.kind == kind);
            names.extend(declaring.flat_map(|field| names_in(source, field)));
            if kind == Kind::Attribute {
                names.extend(reserves(source));
            }
        }
        with_parents(kind, names)
    }

    pub fn slot_value(&self, slot: &StringName) -> Option<Variant> {
        let mut tables = (self.sources.iter())
            .map(|source| source.get("slots"))
            .filter(|slots| slots.get_type() == VariantType::DICTIONARY)
            .map(|slots| slots.to::<AnyDictionary>());
        tables.find_map(|table| table.get(slot))
    }

    /// A warning for each near miss in an object, and in the resources that it lists.
    pub fn misspellings(&self, object: Gd<Object>) -> Vec<String> {
        let mut warnings = Vec::new();
        for part in with_parts(object) {
            for field in fields(&part) {
                for warning in self.check(&part, field) {
                    if !warnings.contains(&warning) {
                        warnings.push(warning);
                    }
                }
            }
        }
        warnings
    }

    fn check(&self, part: &Gd<Object>, field: &Field) -> Vec<String> {
        let written = names_in(part, field);
        if written.is_empty() {
            return Vec::new();
        }
        let known = match (field.declares, field.kind) {
            (false, kind) => self.names(kind, None),
            // Abilities share a slot by declaring it twice.
            (true, Kind::Slot) => self.names(Kind::Slot, Some(part)),
            // Two names of a game's own may well be alike.
            (true, kind) => with_parents(kind, built_in(kind)),
        };
        let warn = |name: &String| {
            let meant = near_miss(name, &known)?;
            Some(format!(
                "The {} \"{name}\" in {} of {} looks misspelt. Did you mean \"{meant}\"?",
                field.kind.word(),
                field.property,
                title(part),
            ))
        };
        written.iter().filter_map(warn).collect()
    }
}

/// The configuration warnings of an actor.
pub fn warnings_of(actor: Gd<FlankActor>) -> Vec<String> {
    // Most actors name nothing, and a level can have too many for each to go through the scene.
    let has_names = |part: &Gd<Object>| fields(part).any(|field| !names_in(part, field).is_empty());
    if !with_parts(actor.clone().upcast()).iter().any(has_names) {
        return Vec::new();
    }
    let root = tree::scene_root(&actor.clone().upcast());
    Vocabulary::of_scene(Some(root)).misspellings(actor.upcast())
}

/// The attributes that hold the spare rounds of an actor's weapons.
fn reserves(source: &Gd<Object>) -> Vec<String> {
    let Ok(actor) = source.clone().try_cast::<FlankActor>() else {
        return Vec::new();
    };
    let weapons = assembly::components::<FlankWeapon>(&actor).into_iter();
    weapons
        .filter_map(|weapon| weapon.bind().build().ok())
        .map(|weapon| weapon.reserve_attribute().as_str().into())
        .collect()
}

fn title(part: &Gd<Object>) -> String {
    let class = part.get_class();
    let names = ["ability_name", "effect_name"].map(|property| part.get(property));
    match names.iter().find(|name| name.booleanize()) {
        Some(name) => format!("the {class} \"{name}\""),
        None => format!("a {class}"),
    }
}

/// The known name that an unknown one is a slip of the fingers away from.
fn near_miss<'a>(written: &str, known: &'a BTreeSet<String>) -> Option<&'a String> {
    if known.contains(written) {
        return None;
    }
    let written = written.to_lowercase();
    let slips = |name: &'a String| Some((slips_between(&written, &name.to_lowercase())?, name));
    known.iter().filter_map(slips).min().map(|(_, name)| name)
}

/// The edits between two names, unless there are too many for a slip.
fn slips_between(written: &str, known: &str) -> Option<usize> {
    let letters = |name: &str| name.replace(|letter: char| letter.is_ascii_digit(), "");
    if written != known && letters(written) == letters(known) {
        return None;
    }
    // Only the word that differs counts, or `status.ice` would be a slip for `status.fire`.
    let mut words = known.split('.').zip(written.split('.'));
    let differing = words.find(|(known, written)| known != written);
    let allowed = match differing.map_or(0, |(word, _)| word.len()) {
        0..4 => 0,
        4..8 => 1,
        _ => 2,
    };
    Some(strsim::osa_distance(written, known)).filter(|edits| *edits <= allowed)
}
