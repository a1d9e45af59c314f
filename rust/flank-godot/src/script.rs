//! The variables of an object's script.

use godot::global::var_to_str;
use godot::prelude::*;
use godot::register::info::PropertyUsageFlags;

/// The name and the value of each variable that has all of these flags.
fn variables(object: &Object, flags: PropertyUsageFlags) -> Vec<(String, Variant)> {
    let flags = (flags | PropertyUsageFlags::SCRIPT_VARIABLE).ord();
    let has_flags = |property: &VarDictionary| {
        property
            .at("usage")
            .try_to::<i64>()
            .is_ok_and(|usage| usage as u64 & flags == flags)
    };
    let properties = object.get_property_list();
    let names = properties
        .iter_shared()
        .filter(has_flags)
        .map(|property| property.at("name").to_string());
    names
        .map(|name| (object.get(&name), name))
        .map(|(value, name)| (name, value))
        .collect()
}

/// A hash of each variable, to compare within one run.
pub fn state(object: &Object) -> Vec<(String, u32)> {
    variables(object, PropertyUsageFlags::NONE)
        .into_iter()
        .map(|(name, value)| (name, value.hash_u32()))
        .collect()
}

/// A number for a script and its exported variables, which is the same in every run.
pub fn tuning(object: &Object) -> u64 {
    let describe = |value: &Variant| match value.try_to::<Gd<Resource>>() {
        Ok(resource) => resource.get_path(),
        Err(_) => var_to_str(value),
    };
    let script = object
        .get_script()
        .map(|script| script.get_path())
        .unwrap_or_default();
    let text = variables(object, PropertyUsageFlags::STORAGE)
        .iter()
        .fold(script.to_string(), |text, (name, value)| {
            format!("{text}\n{name}={}", describe(value))
        });
    flank::Name::from(text).digest()
}
