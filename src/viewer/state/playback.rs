//! How the scene's time moves, and how it reads.

use super::{FPS, State};
use crate::{scene::Key, world::YEARS};
use chrono::{DateTime, NaiveDate, TimeDelta, Utc};
use std::time::Duration;

/// The rates that Slower and Faster go through, forwards and in reverse.
const RATES: [f64; 9] = [1.0, 10.0, 60.0, 600.0, 3600.0, 21_600.0, DAY_S, 7.0 * DAY_S, 30.0 * DAY_S];
const DAY_S: f64 = 86_400.0;
/// A key is held once it has been down for this long.
const HOLD: TimeDelta = TimeDelta::milliseconds(300);
/// The steps of a held key in a real second.
const SCRUB_STEPS: f64 = 18.0;
/// Above this rate the seconds would be a blur, so they are not shown.
const FASTEST_WITH_SECONDS: f64 = 20.0;

/// An arrow key that is down.
pub(super) struct Scrub {
    step_s: i64,
    from: DateTime<Utc>,
    /// How far it has moved time since then.
    micros: i64,
}

pub(super) fn end_of_time() -> String {
    format!("daylit knows the years {} to {}", YEARS.start, YEARS.end - 1)
}

impl State {
    /// The scene's instant.
    pub(in crate::viewer) fn time(&self) -> DateTime<Utc> {
        self.scene.time.instant().unwrap_or(self.now)
    }

    /// Scene seconds per real second at this moment.
    pub(in crate::viewer) fn speed(&self) -> f64 {
        match &self.scrub {
            Some(scrub) if scrub.from <= self.now => scrub.step_s as f64 * SCRUB_STEPS,
            _ if self.playing => self.scene.rate(),
            _ => 0.0,
        }
    }

    /// Lets real time pass.
    pub(in crate::viewer) fn tick(&mut self, now: DateTime<Utc>) {
        let last = std::mem::replace(&mut self.now, now);
        let since = self.scrub.as_ref().map(|scrub| scrub.from).filter(|from| (last..=now).contains(from));
        let micros = ((now - since.unwrap_or(last)).as_seconds_f64() * self.speed() * 1e6).round();
        if micros != 0.0 {
            // Further than this is past the last year from anywhere, and may be past what a date can hold.
            let micros = micros.clamp(-1e16, 1e16) as i64;
            let was_settled = self.history.settled.time == self.scene.time;
            self.go_to(self.time() + TimeDelta::microseconds(micros));
            match self.scrub.as_mut().filter(|scrub| scrub.from <= now) {
                Some(scrub) => scrub.micros += micros,
                None if was_settled => self.history.settled.time = self.scene.time,
                None => {}
            }
        }
        self.advance_preview();
        self.toasts.retain(|toast| toast.until > now);
    }

    /// Sets the time. At either end of the supported years it stops.
    pub(in crate::viewer) fn go_to(&mut self, time: DateTime<Utc>) {
        let start_of = |year| NaiveDate::from_yo_opt(year, 1).unwrap_or_default().and_time(<_>::default()).and_utc();
        let within = time.clamp(start_of(YEARS.start), start_of(YEARS.end) - TimeDelta::milliseconds(1));
        self.scene.time = within.into();
        if within != time {
            (self.playing, self.scrub) = (false, None);
            self.warn(end_of_time());
        }
    }

    pub(super) fn start_scrub(&mut self, step_s: i64) {
        self.scrub = Some(Scrub { step_s, from: self.now + HOLD, micros: 0 });
        self.go_to(self.time() + TimeDelta::seconds(step_s));
    }

    /// Changes the step of the key that is held, as when Shift joins it.
    pub(in crate::viewer) fn keep_scrubbing(&mut self, step_s: i64) {
        if let Some(scrub) = self.scrub.take_if(|scrub| scrub.step_s != step_s) {
            self.scrub = Some(Scrub { step_s, micros: 0, ..scrub });
            self.finish_step(&scrub);
        }
    }

    /// Ends a scrub, unless the step that was let go has the other direction.
    pub(in crate::viewer) fn stop_scrubbing(&mut self, step_s: Option<i64>) {
        let ends = |scrub: &mut Scrub| step_s.is_none_or(|step_s| step_s.signum() == scrub.step_s.signum());
        if let Some(scrub) = self.scrub.take_if(ends) {
            self.finish_step(&scrub);
        }
    }

    /// Goes on to the end of the step that a scrub is in.
    fn finish_step(&mut self, scrub: &Scrub) {
        let rest = (-scrub.micros.abs()).rem_euclid(scrub.step_s.abs() * 1_000_000);
        self.go_to(self.time() + TimeDelta::microseconds(rest * scrub.step_s.signum()));
    }

    pub(super) fn change_rate(&mut self, faster: bool) {
        let (rate, sign) = (self.scene.rate(), if faster { 1.0 } else { -1.0 });
        // The day cycle's rate comes back from its length a little rounded.
        let beyond = |other: &f64| (other - rate) * sign > rate.abs() * 1e-6;
        let rates = RATES.iter().flat_map(|&rate| [rate, -rate]).filter(beyond);
        self.play_at(rates.min_by(|a, b| (a * sign).total_cmp(&(b * sign))).unwrap_or(rate));
    }

    /// A day cycle keeps its clock and takes the rate as its length, so it has no reverse.
    pub(super) fn play_at(&mut self, rate: f64) {
        self.playing = true;
        if !matches!(self.scene.day_cycle(), Ok(Some(_))) {
            self.scene.rate = rate;
        } else if rate > 0.0 {
            // Too short a day is refused, which leaves the fastest rate that there is.
            Key::named("day-length").and_then(|key| key.set(&mut self.scene, DAY_S / 60.0 / rate)).ok();
        }
    }

    fn shows_seconds(&self) -> bool {
        self.speed().abs() <= FASTEST_WITH_SECONDS
    }

    /// The real time until this state changes by itself, in a way that the status line or a toast shows.
    pub(in crate::viewer) fn changes_in(&self) -> Option<Duration> {
        let unit_ms = if self.shows_seconds() { 1000 } else { 60_000 };
        let past_ms = self.time().timestamp_millis().rem_euclid(unit_ms);
        let ahead_ms = if self.speed() > 0.0 { unit_ms - past_ms } else { past_ms + 1 };
        let clock = Duration::try_from_secs_f64(ahead_ms as f64 / 1000.0 / self.speed().abs()).ok();
        let moments = self.toasts.iter().map(|toast| toast.until).chain(self.scrub.iter().map(|scrub| scrub.from));
        let frame = self.preview.as_ref().map(|_| Duration::from_secs_f64(1.0 / FPS));
        moments.filter_map(|moment| (moment - self.now).to_std().ok()).chain(clock).chain(frame).min()
    }

    /// The local date, time and zone.
    pub(in crate::viewer) fn clock_words(&self) -> [String; 3] {
        let (time, local) = (self.time(), self.zone.local(self.time()));
        let of_day = local.format(if self.shows_seconds() { "%T" } else { "%R" });
        [local.format("%a %-d %b %Y").to_string(), of_day.to_string(), self.zone.abbreviation(time)]
    }

    /// The rate, such as `10 min/s`.
    pub(in crate::viewer) fn rate_words(&self) -> String {
        let rate = self.scene.rate();
        let units = [(DAY_S, " d/s"), (3600.0, " h/s"), (60.0, " min/s")];
        let (size, unit) = units.into_iter().find(|(size, _)| rate.abs() >= *size).unwrap_or((1.0, "×"));
        if rate == 1.0 { "real time".into() } else { format!("{}{unit}", (rate / size * 1000.0).round() / 1000.0) }
    }

    /// The window's title. It has the time only when that stands still, so that it seldom changes.
    pub(in crate::viewer) fn title(&self) -> String {
        match self.speed() {
            0.0 => format!("daylit – {}", self.clock_words().join(" ")),
            _ if self.playing => format!("daylit – {}", self.rate_words()),
            _ => "daylit".into(),
        }
    }
}
