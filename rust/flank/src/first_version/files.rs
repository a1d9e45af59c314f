//! Turns a save or a level file of version 1 into version 2. A field that version 1 lacks takes its default.

use flank_sim::formats::plugin_section;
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

/// Takes a field out of a struct.
fn take(value: &mut Value, name: &str) -> Option<Value> {
    let Value::Map(fields) = value else {
        return None;
    };
    let place = fields
        .iter()
        .position(|(key, _)| key.as_str() == Some(name))?;
    Some(fields.remove(place).1)
}

fn put(value: &mut Value, name: &str, new: Value) -> Option<()> {
    let Value::Map(fields) = value else {
        return None;
    };
    fields.push((name.into(), new));
    Some(())
}

fn record<const N: usize>(fields: [(&str, Value); N]) -> Value {
    Value::Map(
        fields
            .into_iter()
            .map(|(name, value)| (name.into(), value))
            .collect(),
    )
}

/// Takes some fields out of a struct, and makes another of them.
fn split<const N: usize>(value: &mut Value, names: [&str; N]) -> Option<Value> {
    let fields = names
        .into_iter()
        .map(|name| Some((name.into(), take(value, name)?)));
    fields.collect::<Option<_>>().map(Value::Map)
}

fn pair(first: impl Into<Value>, second: Value) -> Value {
    Value::Array(vec![first.into(), second])
}

/// Whether a value holds nothing but empty lists, `None`, `false` and 0.
fn is_blank(value: &Value) -> bool {
    match value {
        Value::Map(fields) => fields.iter().all(|(_, value)| is_blank(value)),
        Value::Array(items) => items.is_empty(),
        other => other.is_nil() || other.as_bool() == Some(false) || other.as_u64() == Some(0),
    }
}

/// The list of an actor's components, in the order of their names. Those that are `None` are left out.
fn components(mut all: Vec<(&str, Value)>) -> Value {
    all.retain(|(_, value)| !value.is_nil());
    all.sort_by_key(|(name, _)| *name);
    Value::Array(
        all.into_iter()
            .map(|(name, value)| pair(name, pair(1, value)))
            .collect(),
    )
}

/// Each of these fields of an actor's definition is now the tuning of the component of the same name.
const TUNINGS: [&str; 8] = [
    "perception",
    "guard",
    "infiltrator",
    "disguise",
    "specialist",
    "gear",
    "revival",
    "occupant",
];

fn convert_definition(definition: &mut Value) -> Option<()> {
    let tunings = TUNINGS.map(|name| Some((name, take(definition, name)?)));
    put(
        definition,
        "components",
        components(tunings.into_iter().collect::<Option<_>>()?),
    )
}

/// The components that an actor's share of stealth has become. `has` says which it has the tuning of.
fn convert_stealth(
    mut old: Value,
    has: impl Fn(&str) -> bool,
) -> Option<Vec<(&'static str, Value)>> {
    let mut condition = take(&mut old, "condition")?;
    let clothes = split(&mut condition, ["worn"])?;
    put(&mut condition, "is_held", take(&mut old, "is_held")?)?;
    let mut guard = take(&mut old, "guard")?;
    put(&mut guard, "wish", take(&mut old, "wish")?)?;
    let tuned = |name, state| (name, if has(name) { state } else { Value::Nil });
    let used = |name, state| (name, if is_blank(&state) { Value::Nil } else { state });
    Some(vec![
        tuned("perception", take(&mut old, "perception")?),
        tuned("guard", guard),
        used("condition", condition),
        used("disguise", clothes),
        used("infiltrator", take(&mut old, "kit")?),
        ("eyes", take(&mut old, "eyes")?),
        used("walking", split(&mut old, ["squeezes"])?),
    ])
}

/// The same for its share of gear.
fn convert_gear(mut gear: Value, is_in_mission: bool) -> Option<Vec<(&'static str, Value)>> {
    let revival = split(&mut gear, ["wound", "downs"])?;
    let occupant = split(&mut gear, ["custody", "patient_until"])?;
    let member = split(&mut gear, ["walker", "facing"])?;
    let member = if is_in_mission { member } else { Value::Nil };
    Some(vec![
        ("gear", gear),
        ("revival", revival),
        ("occupant", occupant),
        ("squad", member),
    ])
}

fn convert_actor(actor: &mut Value, is_in_mission: bool) -> Option<()> {
    let state = field(actor, "state")?;
    let stealth = take(state, "covert")?;
    let gear = take(state, "gear")?;
    let definition = field(actor, "definition")?;
    let mut states = Vec::new();
    if !stealth.is_nil() {
        states.extend(convert_stealth(stealth, |name| !definition[name].is_nil())?);
    }
    if !gear.is_nil() {
        states.extend(convert_gear(gear, is_in_mission)?);
    }
    convert_definition(definition)?;
    put(actor, "components", components(states))
}

fn convert_settings(sections: &mut Sections) -> Option<()> {
    let settings = sections.get_mut("settings")?;
    let perception = pair("perception", take(settings, "stealth")?);
    put(settings, "custom", Value::Array(vec![perception]))
}

/// All but a spawn point are now fixtures of plug-ins, whose names are those of the variants in lower case.
fn convert_fixture(fixture: &mut Value) -> Option<()> {
    let Value::Map(variant) = fixture else {
        return None;
    };
    let (name, fields) = variant.first_mut()?;
    if name.as_str()? != "Spawn" {
        *fields = pair(
            name.as_str()?.to_lowercase(),
            std::mem::replace(fields, Value::Nil),
        );
        *name = "Custom".into();
    }
    Some(())
}

/// Each fixture had the state of a lamp beside it. Returns the states of those that are lamps.
fn convert_saved_fixtures(sections: &mut Sections) -> Option<Value> {
    let mut lamps = Vec::new();
    for row in items(sections.get_mut("fixtures")?)? {
        let [key, both] = items(row)?.as_mut_slice() else {
            return None;
        };
        let [mut fixture, lamp] = std::mem::take(items(both)?).try_into().ok()?;
        if field(&mut fixture, "Light").is_some() {
            lamps.push(record([("key", key.clone()), ("lamp", lamp)]));
        }
        convert_fixture(&mut fixture)?;
        *both = fixture;
    }
    Some(Value::Array(lamps))
}

/// A list of keys and values, as a map.
fn keyed(mut rows: Value) -> Option<Value> {
    let entry = |row: &mut Value| {
        let [key, value] = std::mem::take(items(row)?).try_into().ok()?;
        Some((key, value))
    };
    items(&mut rows)?
        .iter_mut()
        .map(entry)
        .collect::<Option<_>>()
        .map(Value::Map)
}

/// A game's own systems were one list of names, versions and bytes.
fn convert_systems(sections: &mut Sections) -> Option<()> {
    for row in items(&mut sections.remove("systems")?)? {
        let [name, version, bytes] = std::mem::take(items(row)?).try_into().ok()?;
        sections.insert(
            plugin_section(name.as_str()?, version.as_u64()?.try_into().ok()?),
            bytes,
        );
    }
    Some(())
}

/// In version 2 each plug-in has its own section, and each actor a list of components.
pub(super) fn save_to_2(sections: &mut Sections) -> Option<()> {
    convert_settings(sections)?;
    convert_systems(sections)?;
    let lights = convert_saved_fixtures(sections)?;
    let mission = sections.remove("mission")?;
    for row in items(sections.get_mut("actors")?)? {
        convert_actor(items(row)?.get_mut(1)?, !mission.is_nil())?;
    }
    let mut alerts = sections.remove("affairs")?;
    let ai = record([("lights", lights), ("clouds", take(&mut alerts, "clouds")?)]);
    let stealth = record([
        ("alerts", alerts),
        ("crowds", keyed(sections.remove("crowds")?)?),
    ]);
    let mut gear = sections.remove("works")?;
    put(&mut gear, "lacks_pickups", true.into())?;
    let mut referee = sections.remove("match")?;
    if let Some(fighter) = field(&mut referee, "fighter") {
        convert_definition(fighter)?;
    }
    // A bot looks for its enemy again at its next thought.
    for bot in field(&mut referee, "minds")
        .and_then(items)
        .into_iter()
        .flatten()
    {
        *field(bot, "enemy")? = Value::Nil;
    }
    let party = sections.remove("party")?;
    // A game that is built without a genre can still open a save that made no use of it.
    let has_party = cfg!(feature = "tactics")
        || !["members", "errands", "lures"]
            .iter()
            .all(|list| is_blank(&party[*list]));
    let plugins = [
        ("ai", true, ai),
        ("gear", true, gear),
        ("stealth", !is_blank(&stealth), stealth),
        ("party", has_party, party),
        ("breach", !mission.is_nil(), record([("mission", mission)])),
        ("match", true, record([("referee", referee)])),
    ];
    for (name, is_used, state) in plugins {
        if is_used {
            sections.insert(plugin_section(name, 1), state);
        }
    }
    Some(())
}

pub(super) fn level_to_2(sections: &mut Sections) -> Option<()> {
    convert_settings(sections)?;
    for row in items(sections.get_mut("fixtures")?)? {
        convert_fixture(items(row)?.get_mut(1)?)?;
    }
    if let Some(fighter) = field(sections.get_mut("playlist")?, "fighter") {
        convert_definition(fighter)?;
    }
    share_shapes(sections)
}

/// Version 2 keeps each shape once, and its parts name it by its index.
fn share_shapes(sections: &mut Sections) -> Option<()> {
    let mut shapes = Vec::new();
    let mut indices = HashMap::new();
    for row in items(sections.get_mut("bodies")?)? {
        for part in items(field(items(row)?.get_mut(1)?, "parts")?)? {
            let shape = field(part, "shape")?;
            let mut bytes = Vec::new();
            rmpv::encode::write_value(&mut bytes, shape).ok()?;
            let index = *indices.entry(bytes).or_insert(shapes.len());
            let own = std::mem::replace(shape, index.into());
            shapes.extend((index == shapes.len()).then_some(own));
        }
    }
    sections.insert("shapes".into(), Value::Array(shapes));
    Some(())
}
