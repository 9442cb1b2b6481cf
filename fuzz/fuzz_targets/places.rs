#![no_main]

use daylit::world::{LatLon, Place};
use daylit_fuzz::survives;

libfuzzer_sys::fuzz_target!(|text: &str| {
    if let Some(at) = survives::<LatLon>(text) {
        assert!(at.lat.abs() <= 90.0 && at.lon.abs() <= 180.0);
    }
    // A name that is not a city is slow to refuse, as near names are sought, so only some inputs are tried as one.
    if text.ends_with(')') {
        survives::<Place>(text);
        survives::<Place>(&text[..text.len() - 1]);
    }
});
