#![no_main]

use chrono::{DateTime, TimeDelta};
use daylit::world::{Series, Span};
use daylit_fuzz::{awkward_zone, survives};

libfuzzer_sys::fuzz_target!(|text: &str| {
    let (from, to) = (DateTime::UNIX_EPOCH, DateTime::UNIX_EPOCH + TimeDelta::days(20_000));
    if let Some(Ok(series)) = survives::<Span>(text).map(|step| Series::by_step(from, to, step, awkward_zone())) {
        assert!((from..to).contains(&series.get(series.len() - 1).unwrap()));
    }
});
