//! Declares a class whose properties are validated as they are set.

use flank::Invalid;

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
/// - `live` properties have a getter, and a setter that runs with the object unbound.
/// - `tuning` properties name the field that holds them, and go through [`Tuned`].
/// - `readings` have a getter only.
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
                    #[func]
                    fn [<get_ $live>](&self) -> $live_ty {
                        let get: fn(&Self) -> $live_ty = $live_get;
                        get(self)
                    }

                    #[func]
                    fn [<set_ $live>](&mut self, value: $live_ty) {
                        let (set, this): (fn(Gd<Self>, $live_ty), _) = ($live_set, self.to_gd());
                        let _unbound = self.base_mut();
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
                    #[func]
                    fn [<get_ $read>](&self) -> $read_ty {
                        let get: fn(&Self) -> $read_ty = $read_get;
                        get(self)
                    }
                )*)?
            }
        }
    };
}
