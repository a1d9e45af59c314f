//! Declares a class whose properties are validated as they are set.

use flank::Invalid;
use godot::obj::bounds::{MemManual, MemRefCounted};
use godot::prelude::*;

/// Lets go of the object that a getter was called on.
pub trait Release<Memory> {
    fn release(self);
}

impl<T: GodotClass> Release<MemManual> for Gd<T> {
    #[inline]
    fn release(self) {}
}

impl<T: Inherits<RefCounted>> Release<MemRefCounted> for Gd<T> {
    /// Godot reads a class's defaults from an object that it holds no reference to, and then frees that itself.
    #[inline]
    fn release(self) {
        if self.upcast_ref::<RefCounted>().get_reference_count() == 1 {
            std::mem::forget(self);
        }
    }
}

/// Runs a property's getter, and lets go of its object.
#[inline]
pub fn call_getter<T: GodotClass, R>(this: Gd<T>, get: fn(&Gd<T>) -> R) -> R
where
    Gd<T>: Release<T::Memory>,
{
    let value = get(&this);
    this.release();
    value
}

/// A class with tuning.
pub trait Tuned {
    /// A property that makes this fail is put back as it was.
    fn check(&self) -> Result<(), Invalid> {
        Ok(())
    }

    /// Passes a change on.
    fn retuned(&mut self);
}

/// Declares a class, its properties and its signals. Methods go in a secondary `impl` block.
///
/// - `live` properties have a getter and a setter, which both get the object unbound.
/// - `tuning` properties name the field that holds them, and go through [`Tuned`].
/// - `readings` have such a getter only.
/// - `enums` give each variant its constant and its number. A [`Choice`](crate::enums::Choice) of one is a list in the inspector.
///   `#[declare]` makes the enum too.
macro_rules! flank_class {
    (
        $(#[$($class_attr:tt)*])*
        class $class:ident: $base:ident { $($fields:tt)* }
        $(live { $($(#[$($live_attr:tt)*])* $live:ident: $live_ty:ty => $live_get:expr, $live_set:expr;)* })?
        $(tuning { $($(#[$($attr:tt)*])* $name:ident: $ty:ty => $($path:ident).+;)* })?
        $(readings { $($(#[$($read_attr:tt)*])* $read:ident: $read_ty:ty => $read_get:expr;)* })?
        $(constants { $($(#[$($const_attr:tt)*])* $constant:ident = $value:expr;)* })?
        $(enums { $(
            $(#[$declare:ident])? $enum:ident {
                $($(#[$($variant_attr:tt)*])* $variant_constant:ident = $number:literal => $variant:ident;)+
            }
        )* })?
        $(signals { $($(#[$($signal_attr:tt)*])* $signal:ident $arguments:tt;)* })?
    ) => {
        $($(numbered!([$($declare)?] $enum { $($number => $variant;)+ });)*)?

        pastey::paste! {
            $(#[$($class_attr)*])*
            #[derive(GodotClass)]
            #[class(tool, init, base = $base)]
            pub struct $class {
                base: Base<$base>,
                $($fields)*
                $($($(#[$($live_attr)*])* #[var(get, set)] $live: PhantomVar<$live_ty>,)*)?
                $($($(#[$($attr)*])* #[var(get, set)] $name: PhantomVar<$ty>,)*)?
                $($($(#[$($read_attr)*])* #[var(get, no_set)] $read: PhantomVar<$read_ty>,)*)?
            }

            #[flank_api($base)]
            impl $class {
                $($($(#[$($const_attr)*])* #[constant] const $constant: i64 = $value;)*)?
                $($($($(#[$($variant_attr)*])* #[constant] const $variant_constant: i64 = $number;)+)*)?
                $($($(#[$($signal_attr)*])* #[signal] fn $signal $arguments;)*)?
                $($(
                    #[accessor]
                    fn [<get_ $live>](this: Gd<Self>) -> $live_ty {
                        $crate::class::call_getter(this, $live_get)
                    }

                    #[accessor]
                    fn [<set_ $live>](this: Gd<Self>, value: $live_ty) {
                        let set: fn(Gd<Self>, $live_ty) = $live_set;
                        set(this, value);
                    }
                )*)?
                $($(
                    #[func]
                    fn [<get_ $name>](&self) -> $ty {
                        $crate::convert::Property::<$ty>::show(&self.$($path).+)
                    }

                    #[func]
                    fn [<set_ $name>](&mut self, value: $ty) {
                        let outcome = $crate::convert::Property::<$ty>::read(stringify!($name), value).and_then(|new| {
                            let old = std::mem::replace(&mut self.$($path).+, new);
                            $crate::class::Tuned::check(self).inspect_err(|_| self.$($path).+ = old)
                        });
                        match outcome {
                            Ok(()) => $crate::class::Tuned::retuned(self),
                            Err(invalid) => $crate::report::error(&self.to_gd(), invalid),
                        }
                    }
                )*)?
                $($(
                    #[accessor]
                    fn [<get_ $read>](this: Gd<Self>) -> $read_ty {
                        $crate::class::call_getter(this, $read_get)
                    }
                )*)?
            }
        }
    };
}
