#![no_main]

use daylit::world::{LatLon, Place};
use daylit_fuzz::survives;

libfuzzer_sys::fuzz_target!(|text: &str| {
    if let Some(at) = survives::<LatLon>(text) {
        assert!(at.lat.abs() <= 90.0 && at.lon.abs() <= 180.0);
        assert_eq!(survives::<Place>(text), Some(at.into()));
    }
});
