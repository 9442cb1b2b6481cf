//! A game's day: a clock with its own length and its own number of hours.

use std::{fmt, time::Duration};

use chrono::{DateTime, Timelike, Utc};

use super::{Zone, span::from_nanos, timescale::DAY_S};
use crate::{Result, error::invalid};

const DAY_NANOS: u128 = 86_400_000_000_000;

/// How fast a game's day passes and how its clock divides it. One game day is one calendar day of the scene.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct DayCycle {
    length: Duration,
    hours: u32,
    minute_step: u32,
}

impl Default for DayCycle {
    /// A day of 24 hours in 10 minutes, on a clock that moves by 5 minutes.
    fn default() -> Self {
        Self { length: Duration::from_secs(600), hours: 24, minute_step: 5 }
    }
}

impl DayCycle {
    /// A day that passes in `day_length_min` real minutes and has `day_hours` hours, shown every `minute_step` minutes.
    pub fn new(day_length_min: f64, day_hours: u32, minute_step: u32) -> Result<Self> {
        if !(0.001..=1e6).contains(&day_length_min) {
            return Err(invalid!("day-length is {day_length_min}; it must be from 0.001 to 1000000 minutes"));
        }
        if !(1..=1000).contains(&day_hours) {
            return Err(invalid!("day-hours is {day_hours}; it must be from 1 to 1000"));
        }
        if !(1..=60).contains(&minute_step) {
            return Err(invalid!("minute-step is {minute_step}; it must be from 1 to 60"));
        }
        Ok(Self { length: Duration::from_secs_f64(day_length_min * 60.0), hours: day_hours, minute_step })
    }

    /// Scene seconds per real second.
    pub fn rate(&self) -> f64 {
        DAY_S / self.length.as_secs_f64()
    }

    /// What the game's clock shows at an instant of the scene. The arithmetic is in integers, so it is never late.
    pub fn clock(&self, time: DateTime<Utc>, zone: Zone) -> Clock {
        let wall = zone.local(time).time();
        let nanos = u128::from(wall.num_seconds_from_midnight()) * 1_000_000_000 + u128::from(wall.nanosecond());
        let hour_nanos = nanos.min(DAY_NANOS - 1) * u128::from(self.hours);
        let minutes = (hour_nanos * 60 / DAY_NANOS) as u32;
        Clock {
            time_of_day: (hour_nanos * 100) as f64 / DAY_NANOS as f64,
            hour: minutes / 60,
            minute: minutes % 60 / self.minute_step * self.minute_step,
        }
    }
}

/// A reading of the game's clock. It prints as `06:25`.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Clock {
    /// Hundredths of an hour since midnight: 0 up to 2400 in a day of 24 hours.
    pub time_of_day: f64,
    /// The hour, from 0.
    pub hour: u32,
    /// The minute, rounded down to the cycle's step.
    pub minute: u32,
}

impl fmt::Display for Clock {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "{:02}:{:02}", self.hour, self.minute)
    }
}

/// A day cycle that runs. It sums whole nanoseconds, so the frame rate never changes what it shows.
///
/// ```
/// # use daylit::world::{DayCycle, GameClock, Zone};
/// # use std::time::Duration;
/// let mut clock = GameClock::new(DayCycle::default(), chrono::DateTime::UNIX_EPOCH, Zone::UTC);
/// assert_eq!(clock.tick(Duration::from_secs(150)).changed, Some((6, 0)));
/// assert_eq!(clock.tick(Duration::from_millis(16)).changed, None);
/// ```
#[derive(Clone, Debug, PartialEq)]
pub struct GameClock {
    cycle: DayCycle,
    start: DateTime<Utc>,
    zone: Zone,
    elapsed: Duration,
    shown: Option<(u32, u32)>,
}

/// What one frame of a [`GameClock`] brings.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Tick {
    /// The scene's instant, for the Sun.
    pub time: DateTime<Utc>,
    /// Hundredths of an hour since midnight; it comes with every tick.
    pub time_of_day: f64,
    /// The hour and minute, at the first tick and whenever they change.
    pub changed: Option<(u32, u32)>,
}

impl GameClock {
    /// A clock that starts at an instant of the scene and keeps the days of `zone`.
    pub fn new(cycle: DayCycle, start: DateTime<Utc>, zone: Zone) -> Self {
        Self { cycle, start, zone, elapsed: Duration::ZERO, shown: None }
    }

    /// Lets real time pass.
    pub fn tick(&mut self, real: Duration) -> Tick {
        self.elapsed = self.elapsed.saturating_add(real);
        let scene_nanos = self.elapsed.as_nanos().saturating_mul(DAY_NANOS) / self.cycle.length.as_nanos();
        let time = from_nanos(scene_nanos as i128).and_then(|passed| self.start.checked_add_signed(passed));
        let time = time.unwrap_or(DateTime::<Utc>::MAX_UTC);
        let Clock { time_of_day, hour, minute } = self.cycle.clock(time, self.zone);
        let changed = Some((hour, minute)).filter(|&now| self.shown.replace(now) != Some(now));
        Tick { time, time_of_day, changed }
    }
}
