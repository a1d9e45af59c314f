#![no_main]

libfuzzer_sys::fuzz_target!(|data: &[u8]| flank_fuzz::track(data));
