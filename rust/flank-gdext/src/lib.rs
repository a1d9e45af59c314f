//! All of gdext, with one function replaced. `flank-godot` depends on this crate under the name `godot`.
//!
//! For each call from a script, gdext makes the method's `Gd<Self>` by a checked cast. That takes three locks and compares
//! class names as text, which costs as much as tracing a ray does. The cast cannot fail, so this leaves it out.
//! Every other check of gdext's stays on.
//!
//! The module `private` is no part of gdext's stable interface, so the workspace names an exact version of gdext.

pub use godot::*;

/// What gdext's macros expand to.
#[doc(hidden)]
pub mod private {
    use std::ops::{Deref, DerefMut};

    use godot::obj::{Gd, GodotClass, bounds};
    use godot::private::Storage as Original;
    pub use godot::private::*;
    use godot::sys::GDExtensionObjectPtr;

    /// Stands for gdext's trait of this name, whose functions the macros call by their paths.
    pub struct Storage;

    impl Storage {
        #[inline]
        pub fn get<S: Original>(storage: &S) -> impl Deref<Target = S::Instance> {
            storage.get()
        }

        #[inline]
        pub fn get_mut<S: Original>(storage: &S) -> impl DerefMut<Target = S::Instance> {
            storage.get_mut()
        }

        /// The object whose method is being called.
        #[inline]
        pub fn get_gd<S: Original<Instance = T>, T: GodotClass>(storage: &S) -> Gd<T> {
            let pointer = storage.base().obj_sys();
            // SAFETY: the storage belongs to an object of the class `T`, which Godot keeps alive while it calls its method.
            // The closure is given the place for a pointer to that object.
            let object = unsafe {
                Gd::<T>::from_sys_init_opt(|place| {
                    place.cast::<GDExtensionObjectPtr>().write(pointer)
                })
            };
            let object = object.expect("a storage has its object");
            if <T::Memory as bounds::Memory>::IS_REF_COUNTED {
                // It will give up a reference when it is dropped, and has taken none yet.
                std::mem::forget(object.clone());
            }
            object
        }
    }
}
