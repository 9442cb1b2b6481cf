//! Apart from the other targets, because suggesting near names makes each run slow.
#![no_main]

use daylit::world::{Place, Zone};
use daylit_fuzz::survives;

libfuzzer_sys::fuzz_target!(|text: &str| {
    survives::<Zone>(text);
    survives::<Place>(text);
});
