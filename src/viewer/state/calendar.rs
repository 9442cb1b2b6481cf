//! Steps of days and months, which remember the clock time and the day of the month that they set out from.

use super::{State, playback::end_of_time};
use crate::world::{Span, Zone};
use chrono::{DateTime, Datelike, Months, NaiveDate, TimeDelta, Utc};

/// A run of steps goes on while time stays this near to where the last one landed, as it does in real-time play.
const NEAR: TimeDelta = TimeDelta::minutes(1);

/// A run of steps. One that lands in a skipped hour or a short month does not throw the next off.
#[derive(Clone, Copy)]
pub(super) struct Stride {
    origin: DateTime<Utc>,
    zone: Zone,
    date: NaiveDate,
    /// The day of the month that steps of months aim at.
    day: u32,
    landed: DateTime<Utc>,
}

impl State {
    pub(in crate::viewer) fn step_days(&mut self, days: i64) {
        let stride = self.stride();
        let date = stride.date.checked_add_signed(TimeDelta::days(days));
        self.land(date.map(|date| Stride { date, day: date.day(), ..stride }));
    }

    pub(super) fn step_months(&mut self, months: i32) {
        let stride = self.stride();
        let count = Months::new(months.unsigned_abs());
        let date =
            if months < 0 { stride.date.checked_sub_months(count) } else { stride.date.checked_add_months(count) };
        let date = date.and_then(|date| date.with_day(stride.day.min(date.num_days_in_month().into())));
        self.land(date.map(|date| Stride { date, ..stride }));
    }

    /// The run that the next step belongs to.
    fn stride(&self) -> Stride {
        let time = self.time();
        let date = self.zone.local(time).date_naive();
        let goes_on = |stride: &Stride| {
            stride.zone == self.zone
                && (time - stride.landed).abs() < NEAR
                && self.zone.local(stride.landed).date_naive() == date
        };
        match self.stride.filter(goes_on) {
            Some(stride) => Stride { origin: stride.origin + (time - stride.landed), ..stride },
            None => Stride { origin: time, zone: self.zone, date, day: date.day(), landed: time },
        }
    }

    fn land(&mut self, stride: Option<Stride>) {
        let landed = stride.and_then(|stride| {
            let days = (stride.date - self.zone.local(stride.origin).date_naive()).num_days();
            Some(Stride { landed: Span::from_days(days).add_to(stride.origin, 1, self.zone).ok()?, ..stride })
        });
        let Some(stride) = landed else { return self.warn(end_of_time()) };
        self.go_to(stride.landed);
        self.stride = Some(stride);
    }
}
