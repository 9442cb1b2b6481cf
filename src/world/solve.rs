//! Roots and turning points of smooth functions of time, in seconds.

use chrono::{DateTime, Utc};

const TOLERANCE_S: f64 = 0.01;
const MOST_STEPS: usize = 40;

/// A time and a function's value then.
pub(super) type Sample = (f64, f64);

/// The instant at a Unix time.
pub(super) fn instant(unix_s: f64) -> DateTime<Utc> {
    DateTime::from_timestamp_micros((unix_s * 1e6) as i64).unwrap_or_default()
}

/// The root between two samples of opposite sign, by the Illinois form of false position.
pub(super) fn root(mut f: impl FnMut(f64) -> f64, mut old: Sample, mut new: Sample) -> f64 {
    for _ in 0..MOST_STEPS {
        let time = new.0 - new.1 * (new.0 - old.0) / (new.1 - old.1);
        if (time - new.0).abs() < TOLERANCE_S {
            return time;
        }
        let value = f(time);
        old = if (value < 0.0) == (new.1 < 0.0) { (old.0, old.1 / 2.0) } else { new };
        new = (time, value);
    }
    new.0
}

/// The maximum or minimum within about `reach_s` of a guess, from ever narrower parabolas.
pub(super) fn turning_point(mut f: impl FnMut(f64) -> f64, guess: f64, reach_s: f64) -> f64 {
    [reach_s, reach_s / 30.0].into_iter().fold(guess, |time, step| {
        let [before, here, after] = [time - step, time, time + step].map(&mut f);
        let shift = step * (before - after) / (2.0 * (before - 2.0 * here + after));
        if shift.is_finite() { time + shift.clamp(-reach_s, reach_s) } else { time }
    })
}
