//! Makes the library look for Steam's: in an addon that is in the folder of its CPU, and in an exported game beside it.
//!
//! Windows and macOS have one of Steam's each, and look beside the library unasked.

use std::env;

fn main() {
    if env::var("CARGO_CFG_TARGET_OS").is_ok_and(|os| os == "linux") {
        let cpu = env::var("CARGO_CFG_TARGET_ARCH").unwrap_or_default();
        let folder = if cpu == "aarch64" { "arm64" } else { &cpu };
        println!("cargo:rustc-link-arg-cdylib=-Wl,-rpath,$ORIGIN/{folder}");
        println!("cargo:rustc-link-arg-cdylib=-Wl,-rpath,$ORIGIN");
    }
}
