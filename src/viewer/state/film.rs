//! The range of time that is chosen for a film.

use super::{Errand, State};
use crate::{
    Result,
    world::{Series, Span, Zone},
};
use chrono::{DateTime, Datelike, Days, Months, NaiveDate, Utc};
use std::ops::Range;

pub(in crate::viewer) const FPS: f64 = 30.0;
/// Unless a step is given, it is the shortest that makes no more frames than this.
const MOST_FRAMES: f64 = 400.0;
/// Past an hour the Earth would spin too fast to follow, so the next steps keep the time of day.
const STEPS_S: [i64; 13] = [1, 2, 5, 10, 15, 30, 60, 120, 300, 600, 1200, 1800, 3600];
const LONG_STEPS: [Span; 4] = [Span::from_days(1), Span::from_days(7), Span::from_months(1), Span::from_months(12)];

/// How much time the film's timeline shows.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(in crate::viewer) enum Scope {
    Day,
    Year,
}

/// What a film is saved as.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(in crate::viewer) enum Reel {
    /// With the ending of its name.
    Video(&'static str),
    Frames,
}

#[derive(Clone, Debug)]
pub(in crate::viewer) struct Film {
    pub(in crate::viewer) range: Range<DateTime<Utc>>,
    pub(in crate::viewer) step: Option<Span>,
    pub(in crate::viewer) scope: Scope,
    pub(in crate::viewer) reel: Reel,
}

impl Scope {
    /// The day or the year that holds a date.
    pub(in crate::viewer) fn dates(self, date: NaiveDate) -> Range<NaiveDate> {
        match self {
            Self::Day => date..date + Days::new(1),
            Self::Year => {
                let first = date - Days::new(date.ordinal0().into());
                first..first + Months::new(12)
            }
        }
    }
}

impl Film {
    pub(in crate::viewer) fn step(&self) -> Span {
        let seconds = (self.range.end - self.range.start).as_seconds_f64();
        let mut steps = STEPS_S.map(Span::from_seconds).into_iter().chain(LONG_STEPS);
        self.step.or_else(|| steps.find(|step| seconds / step.seconds() <= MOST_FRAMES)).unwrap_or_default()
    }

    pub(in crate::viewer) fn times(&self, zone: Zone) -> Result<Series> {
        Series::by_step(self.range.start, self.range.end, self.step(), zone)
    }
}

impl State {
    /// Chooses the whole of the present day, or each day of the year at this time of day.
    pub(in crate::viewer) fn choose_film(&mut self, scope: Scope) {
        let today = self.zone.local(self.time()).date_naive();
        let dates = scope.dates(today);
        let start_of = |date| match scope {
            Scope::Day => self.zone.start_of(date),
            Scope::Year => self.same_time_on(date),
        };
        let reel = self.film.as_ref().map_or(Reel::Video("mp4"), |film| film.reel);
        self.film = Some(Film { range: start_of(dates.start)..start_of(dates.end), step: None, scope, reel });
    }

    /// The scene's time of day on another date.
    pub(in crate::viewer) fn same_time_on(&self, date: NaiveDate) -> DateTime<Utc> {
        let days = (date - self.zone.local(self.time()).date_naive()).num_days();
        Span::from_days(days).add_to(self.time(), 1, self.zone).unwrap_or_else(|_| self.zone.start_of(date))
    }

    /// Moves the film's start. An end that it passes moves on, so that the film keeps its length.
    pub(in crate::viewer) fn start_film_at(&mut self, start: DateTime<Utc>) {
        self.change_range(|old| start..if start < old.end { old.end } else { start + (old.end - old.start) });
    }

    pub(in crate::viewer) fn end_film_at(&mut self, end: DateTime<Utc>) {
        self.change_range(|old| (if old.start < end { old.start } else { end - (old.end - old.start) })..end);
    }

    pub(super) fn change_range(&mut self, change: impl FnOnce(&Range<DateTime<Utc>>) -> Range<DateTime<Utc>>) {
        if self.film.is_none() {
            self.choose_film(Scope::Day);
        }
        let Some(film) = &mut self.film else { return };
        film.range = change(&film.range);
        let midnight = self.zone.start_of(Scope::Day.dates(self.zone.local(film.range.start).date_naive()).end);
        film.scope = if film.range.end <= midnight { Scope::Day } else { Scope::Year };
    }

    pub(in crate::viewer) fn record(&mut self) {
        match (self.course(), &self.film) {
            (Ok(Some((keyframes, times))), Some(film)) => {
                self.errands.push(Errand::Record(keyframes, times, film.reel));
                self.recording = Some(0.0);
            }
            (Err(error), _) => self.warn(error),
            _ => {}
        }
    }
}
