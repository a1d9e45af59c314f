//! Finds a NaN or an absurd number anywhere in stored data, so that no state struct can forget to.

use serde::{Serialize, ser};

/// No position, timer or attribute comes near this.
const LARGEST: f64 = 1e10;

#[derive(Debug, thiserror::Error)]
#[error("{0}")]
pub(crate) struct Finding(String);

impl ser::Error for Finding {
    fn custom<T: std::fmt::Display>(message: T) -> Self {
        Self(message.to_string())
    }
}

pub(crate) fn audit(value: &impl Serialize) -> Result<(), Finding> {
    value.serialize(Field("a value"))
}

/// A serializer that writes nothing, and knows the name of the field that it is in.
#[derive(Clone, Copy)]
struct Field(&'static str);

macro_rules! accept {
    ($($method:ident($($argument:ty),*);)*) => {$(
        fn $method(self, $(_: $argument),*) -> Result<(), Finding> {
            Ok(())
        }
    )*};
}

macro_rules! descend {
    ($($method:ident($($argument:ty),*) -> $compound:ident;)*) => {$(
        type $compound = Self;

        fn $method(self, $(_: $argument),*) -> Result<Self, Finding> {
            Ok(self)
        }
    )*};
}

macro_rules! unwrap {
    ($($method:ident($($argument:ty),*);)*) => {$(
        fn $method<T: Serialize + ?Sized>(self, $(_: $argument,)* value: &T) -> Result<(), Finding> {
            value.serialize(self)
        }
    )*};
}

impl ser::Serializer for Field {
    type Ok = ();
    type Error = Finding;

    accept! {
        serialize_bool(bool); serialize_char(char); serialize_str(&str); serialize_bytes(&[u8]);
        serialize_i8(i8); serialize_i16(i16); serialize_i32(i32); serialize_i64(i64);
        serialize_u8(u8); serialize_u16(u16); serialize_u32(u32); serialize_u64(u64);
        serialize_none(); serialize_unit(); serialize_unit_struct(&'static str);
        serialize_unit_variant(&'static str, u32, &'static str);
    }

    unwrap! {
        serialize_some();
        serialize_newtype_struct(&'static str);
        serialize_newtype_variant(&'static str, u32, &'static str);
    }

    descend! {
        serialize_seq(Option<usize>) -> SerializeSeq;
        serialize_map(Option<usize>) -> SerializeMap;
        serialize_tuple(usize) -> SerializeTuple;
        serialize_tuple_struct(&'static str, usize) -> SerializeTupleStruct;
        serialize_tuple_variant(&'static str, u32, &'static str, usize) -> SerializeTupleVariant;
        serialize_struct(&'static str, usize) -> SerializeStruct;
        serialize_struct_variant(&'static str, u32, &'static str, usize) -> SerializeStructVariant;
    }

    fn serialize_f32(self, value: f32) -> Result<(), Finding> {
        self.serialize_f64(value.into())
    }

    fn serialize_f64(self, value: f64) -> Result<(), Finding> {
        if value.abs() <= LARGEST {
            Ok(())
        } else {
            Err(Finding(format!("{} is {value:e}", self.0)))
        }
    }
}

macro_rules! compound {
    ($($kind:ident: $($method:ident($($name:ident)?)),*;)*) => {$(
        impl ser::$kind for Field {
            type Ok = ();
            type Error = Finding;

            $(fn $method<T: Serialize + ?Sized>(
                &mut self,
                $($name: &'static str,)?
                value: &T,
            ) -> Result<(), Finding> {
                value.serialize(Field([$($name,)? self.0][0]))
            })*

            fn end(self) -> Result<(), Finding> {
                Ok(())
            }
        }
    )*};
}

compound! {
    SerializeSeq: serialize_element();
    SerializeMap: serialize_key(), serialize_value();
    SerializeTuple: serialize_element();
    SerializeTupleStruct: serialize_field();
    SerializeTupleVariant: serialize_field();
    SerializeStruct: serialize_field(name);
    SerializeStructVariant: serialize_field(name);
}
