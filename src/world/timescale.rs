//! From civil time to dynamical time (TT), which moves the Sun and Moon, and to UT1, which turns the Earth.

use chrono::{DateTime, Datelike, NaiveDateTime, TimeDelta, Timelike, Utc};

/// 2000-01-01 12:00 in Unix time. Days in this module count from then.
const J2000_UNIX: i64 = 946_728_000;
pub(super) const DAY_S: f64 = 86_400.0;
const TT_MINUS_TAI_S: f64 = 32.184;

/// ΔT = TT - UT1 from the IERS, in seconds as little-endian `f32`, at 00:00 on every tenth day from 1962-01-01.
const DELTA_T: &[[u8; 4]] = include_bytes!("../../assets/delta_t.bin").as_chunks().0;
const TABLE_START_DAYS: f64 = -13_879.5;
const TABLE_STEP_DAYS: f64 = 10.0;

/// One instant on both scales, in days from J2000.
#[derive(Clone, Copy)]
pub(super) struct Epoch {
    pub tt: f64,
    pub ut1: f64,
}

impl Epoch {
    pub fn of(time: DateTime<Utc>) -> Self {
        let civil = ((time.timestamp() - J2000_UNIX) as f64 + f64::from(time.nanosecond()) * 1e-9) / DAY_S;
        let row = (civil - TABLE_START_DAYS) / TABLE_STEP_DAYS;
        if row < 0.0 {
            // Before atomic clocks, civil time followed the Earth. The fit is Espenak and Meeus's.
            let delta_t = solar_positioning::delta_t::estimate(2000.0 + civil / 365.2425).unwrap_or(0.0);
            return Self { tt: civil + delta_t / DAY_S, ut1: civil };
        }
        let tt = civil + (TT_MINUS_TAI_S + tai_minus_utc_s(time)) / DAY_S;
        match DELTA_T.get(row as usize..) {
            Some(&[before, after, ..]) => {
                let [before, after] = [before, after].map(|bytes| f64::from(f32::from_le_bytes(bytes)));
                Self { tt, ut1: tt - (before + (after - before) * row.fract()) / DAY_S }
            }
            _ => Self { tt, ut1: civil },
        }
    }
}

fn tai_minus_utc_s(time: DateTime<Utc>) -> f64 {
    let day_share = f64::from(time.num_seconds_from_midnight()) / DAY_S;
    sofars::ts::dat(time.year(), time.month() as i32, time.day() as i32, day_share).unwrap_or(0.0)
}

/// Whether UTC gained a second at the end of the second that holds `time`.
pub(super) fn is_leap_second(time: DateTime<Utc>) -> bool {
    DateTime::from_timestamp(time.timestamp() + 1, 0)
        .is_some_and(|next| tai_minus_utc_s(next) - tai_minus_utc_s(time) == 1.0)
}

/// What a clock that keeps dynamical time (TT) shows at an instant, to the millisecond.
pub fn dynamical_time(time: DateTime<Utc>) -> NaiveDateTime {
    let since_j2000 = TimeDelta::milliseconds((Epoch::of(time).tt * DAY_S * 1e3).round() as i64);
    let tt = DateTime::from_timestamp(J2000_UNIX, 0).and_then(|j2000| j2000.checked_add_signed(since_j2000));
    tt.unwrap_or(time).naive_utc()
}
