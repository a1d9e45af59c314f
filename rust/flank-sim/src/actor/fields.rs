//! A game's own controls, which travel with the intent.

use flank_core::{Invalid, Name, Validate, Value, limits};

use super::Actor;
use crate::CommandError;
use crate::intent::FIELD_WORDS;

/// A value as words, and how many of them it has.
fn words(value: &Value) -> ([i32; 3], usize) {
    let bits = |number: f32| number.to_bits().reverse_bits() as i32;
    match value {
        Value::Bool(flag) => ([(*flag).into(), 0, 0], 1),
        Value::Int(whole) => ([*whole as i32, 0, 0], 1),
        Value::Float(number) => ([bits(*number), 0, 0], 1),
        Value::Vector(axes) => (axes.map(bits), 3),
        _ => ([0; 3], 0),
    }
}

fn check(name: &Name, value: &Value) -> Result<(), Invalid> {
    match value {
        Value::Int(whole) => {
            limits::range(name.as_str(), *whole, i32::MIN.into()..=i32::MAX.into())
        }
        Value::Text(_) => Err(Invalid::new(
            name.as_str(),
            "a text",
            "a bool, an int, a float or a vector",
        )),
        _ => value
            .validate()
            .map_err(|error| error.renamed(name.as_str())),
    }
}

pub(super) fn validate(fields: &[(Name, Value)]) -> Result<(), Invalid> {
    for (name, value) in fields {
        name.validate("intent_fields")?;
        check(name, value).map_err(|error| error.within("intent_fields"))?;
    }
    let count = fields.iter().map(|(_, value)| words(value).1).sum();
    limits::count(
        "the count of numbers in intent_fields",
        count,
        0..=FIELD_WORDS,
    )?;
    limits::distinct("intent_fields", fields.iter().map(|(name, _)| name))
}

impl Actor {
    /// The first word of a field, and its initial value.
    fn find_field(&self, name: &Name) -> Option<(usize, &Value)> {
        let fields = &self.definition.intent_fields;
        let place = fields.iter().position(|(other, _)| other == name)?;
        Some((
            fields[..place]
                .iter()
                .map(|(_, value)| words(value).1)
                .sum(),
            &fields[place].1,
        ))
    }

    /// One of its [`intent_fields`](crate::ActorDefinition::intent_fields). A number that is not finite,
    /// which only a cheating client can send, reads as the initial value.
    pub fn intent_field(&self, name: impl Into<Name>) -> Option<Value> {
        let (first, initial) = self.find_field(&name.into())?;
        let word = |axis: usize| words(initial).0[axis] ^ self.intent.fields[first + axis];
        let number = |axis| f32::from_bits((word(axis) as u32).reverse_bits());
        let value = match initial {
            Value::Bool(_) => Value::Bool(word(0) != 0),
            Value::Int(_) => Value::Int(word(0).into()),
            Value::Float(_) => Value::Float(number(0)),
            _ => Value::Vector([0, 1, 2].map(number)),
        };
        Some(if value.validate().is_ok() {
            value
        } else {
            initial.clone()
        })
    }

    pub(crate) fn set_intent_field(
        &mut self,
        name: &Name,
        value: Value,
    ) -> Result<(), CommandError> {
        let (first, initial) = self
            .find_field(name)
            .ok_or_else(|| CommandError::unknown("intent field", name))?;
        let value = value.like(initial, name)?;
        check(name, &value)?;
        let ((initial, count), new) = (words(initial), words(&value).0);
        (0..count).for_each(|axis| self.intent.fields[first + axis] = initial[axis] ^ new[axis]);
        Ok(())
    }
}
