#![no_main]

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| daylit_fuzz::read_annotations(bytes, true));
