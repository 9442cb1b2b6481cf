#![no_main]

use chrono::DateTime;
use daylit::world::{TimeSpec, check_year};
use daylit_fuzz::{awkward_zone, survives};

libfuzzer_sys::fuzz_target!(|text: &str| {
    if let Some(spec) = survives::<TimeSpec>(text) {
        let _ = spec.resolve_date(DateTime::UNIX_EPOCH, awkward_zone());
        if let Ok(time) = spec.resolve(DateTime::UNIX_EPOCH, awkward_zone()) {
            check_year(time).unwrap();
        }
    }
});
