//! Internal to Flank: the entry point of its two Godot extensions, which turns down a double-precision Godot.
//!
//! Vectors and variants have other sizes there, so gdext must not start at all. This uses only Godot's C interface.

use std::ffi::{CStr, c_char, c_int, c_void};
use std::mem::transmute;

/// Godot's way to look up a function of its C interface by name.
pub type GetProcAddress = unsafe extern "C" fn(*const c_char) -> Option<Function>;
type Function = unsafe extern "C" fn();
type GetConstructor = unsafe extern "C" fn(c_int, i32) -> Option<Constructor>;
type Constructor = unsafe extern "C" fn(*mut c_void, *const *const c_void);
type PrintError = unsafe extern "C" fn(*const c_char, *const c_char, *const c_char, i32, u8);

/// Its place in `Variant::Type`.
const VECTOR2: c_int = 5;
const MESSAGE: &CStr = c"Flank cannot run in this Godot, which was built with precision=double. Use a single-precision editor and export templates, such as the official ones.";

/// Has Godot make a zero `Vector2`, and looks at how many bytes that wrote.
unsafe fn is_double_precision(get_proc_address: GetProcAddress) -> Option<bool> {
    let mut vector = [u64::MAX; 2];
    // SAFETY: the functions have the types that Godot's header gives them, and two doubles fit the buffer.
    unsafe {
        let lookup = get_proc_address(c"variant_get_ptr_constructor".as_ptr())?;
        let construct = transmute::<Function, GetConstructor>(lookup)(VECTOR2, 0)?;
        construct(vector.as_mut_ptr().cast(), std::ptr::null());
    }
    Some(vector[1] != u64::MAX)
}

/// Whether Flank can run in this Godot. If not, Godot's log says why.
///
/// # Safety
///
/// `get_proc_address` is what Godot passed to the entry point.
pub unsafe fn check_engine(get_proc_address: GetProcAddress) -> bool {
    // SAFETY: the caller vouches for the lookup, and `print_error` has the type that Godot's header gives it.
    unsafe {
        let is_double = is_double_precision(get_proc_address) == Some(true);
        if is_double && let Some(print) = get_proc_address(c"print_error".as_ptr()) {
            let function = c"gdext_rust_init".as_ptr();
            let file = c"Flank".as_ptr();
            transmute::<Function, PrintError>(print)(MESSAGE.as_ptr(), function, file, 0, 1);
        }
        !is_double
    }
}

/// Defines the symbol that the manifests name. It checks the engine, and then calls gdext's own entry point, `$start`.
#[macro_export]
macro_rules! entry_point {
    ($start:ident) => {
        #[unsafe(no_mangle)]
        unsafe extern "C" fn gdext_rust_init(
            get_proc_address: $crate::GetProcAddress,
            library: *mut ::std::ffi::c_void,
            initialization: *mut ::std::ffi::c_void,
        ) -> u8 {
            // SAFETY: Godot's arguments are passed on as they came.
            unsafe {
                match $crate::check_engine(get_proc_address) {
                    true => $start(
                        Some(get_proc_address),
                        library.cast(),
                        initialization.cast(),
                    ),
                    false => 0,
                }
            }
        }
    };
}

#[cfg(test)]
mod tests {
    use std::cell::RefCell;
    use std::ptr::null_mut;

    use super::*;

    thread_local!(static LOG: RefCell<Vec<String>> = RefCell::default());

    unsafe extern "C" fn zero_vector<Real: Default>(vector: *mut c_void, _: *const *const c_void) {
        unsafe { vector.cast::<[Real; 2]>().write(Default::default()) };
    }

    unsafe extern "C" fn constructor<Real: Default>(
        kind: c_int,
        index: i32,
    ) -> Option<Constructor> {
        ((kind, index) == (5, 0)).then_some(zero_vector::<Real>)
    }

    unsafe extern "C" fn print(
        text: *const c_char,
        _: *const c_char,
        _: *const c_char,
        _: i32,
        _: u8,
    ) {
        let text = unsafe { CStr::from_ptr(text) }.to_string_lossy();
        LOG.with_borrow_mut(|log| log.push(text.into()));
    }

    /// A Godot whose vectors are made of `Real`s.
    unsafe extern "C" fn engine<Real: Default>(name: *const c_char) -> Option<Function> {
        unsafe {
            match CStr::from_ptr(name).to_bytes() {
                b"variant_get_ptr_constructor" => {
                    Some(transmute::<GetConstructor, Function>(constructor::<Real>))
                }
                b"print_error" => Some(transmute::<PrintError, Function>(print)),
                _ => None,
            }
        }
    }

    unsafe fn start(_: Option<GetProcAddress>, _: *mut u8, _: *mut u8) -> u8 {
        LOG.with_borrow_mut(|log| log.push("started".into()));
        1
    }

    entry_point!(start);

    #[test]
    fn a_double_precision_godot_is_told_why_and_gdext_never_starts() {
        assert_eq!(
            unsafe { gdext_rust_init(engine::<f64>, null_mut(), null_mut()) },
            0
        );
        let log = LOG.take();
        assert!(
            log.len() == 1 && log[0].contains("precision=double"),
            "{log:?}"
        );
    }

    #[test]
    fn a_single_precision_godot_starts_gdext() {
        assert_eq!(
            unsafe { gdext_rust_init(engine::<f32>, null_mut(), null_mut()) },
            1
        );
        assert_eq!(LOG.take(), ["started"]);
    }
}
