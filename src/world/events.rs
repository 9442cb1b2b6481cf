//! Seasons, Moon phases and eclipses.

use std::{
    f64::consts::{FRAC_PI_2, PI},
    fmt, iter,
};

use chrono::{DateTime, TimeDelta, Utc};
use glam::{DVec2, Vec3Swizzles};

use super::{
    Eclipse, Ephemerides, Ephemeris, LatLon, check_year, eclipse,
    solve::{instant, root},
    timescale::DAY_S,
};

/// Something that happens to the whole Earth at once. It prints as a title, such as `Total solar eclipse`.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Event {
    /// When, to the nearest second; for an eclipse, its greatest.
    pub time: DateTime<Utc>,
    /// What.
    pub kind: EventKind,
}

/// What an [`Event`] is.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum EventKind {
    /// The Sun's apparent longitude is 0° or 180°.
    Equinox,
    /// The Sun's apparent longitude is 90° or 270°.
    Solstice,
    /// The Moon and the Sun have the same apparent longitude.
    NewMoon,
    /// The Moon's apparent longitude is opposite the Sun's.
    FullMoon,
    /// The Moon's shadow falls on the Earth.
    SolarEclipse(Eclipse),
    /// The Earth's shadow falls on the Moon.
    LunarEclipse(Eclipse),
}

impl Event {
    /// Its name in `daylit events`, such as `solar_eclipse`.
    pub fn name(&self) -> &'static str {
        match self.kind {
            EventKind::Equinox => "equinox",
            EventKind::Solstice => "solstice",
            EventKind::NewMoon => "new_moon",
            EventKind::FullMoon => "full_moon",
            EventKind::SolarEclipse(_) => "solar_eclipse",
            EventKind::LunarEclipse(_) => "lunar_eclipse",
        }
    }

    /// The figures of an eclipse.
    pub fn eclipse(&self) -> Option<Eclipse> {
        match self.kind {
            EventKind::SolarEclipse(eclipse) | EventKind::LunarEclipse(eclipse) => Some(eclipse),
            _ => None,
        }
    }

    /// The best place to see an eclipse from.
    pub fn facing(&self) -> Option<LatLon> {
        self.eclipse().map(|eclipse| eclipse.at)
    }
}

impl fmt::Display for Event {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let month = self.time.format("%B");
        let mut title = match self.kind {
            EventKind::Equinox | EventKind::Solstice => format!("{month} {}", self.name()),
            EventKind::NewMoon => "new Moon".into(),
            EventKind::FullMoon => "full Moon".into(),
            EventKind::SolarEclipse(eclipse) => format!("{} solar eclipse", eclipse.kind.name()),
            EventKind::LunarEclipse(eclipse) => format!("{} lunar eclipse", eclipse.kind.name()),
        };
        title[..1].make_ascii_uppercase();
        f.pad(&title)
    }
}

/// An angle that grows nearly evenly, with an event at each of its multiples. Events are numbered from a known one
/// and each is sought near its mean time, so its answer does not depend on the range that was asked for.
struct Cycle {
    first_unix_s: f64,
    period_s: f64,
    /// The farthest that an event falls from its mean time.
    reach_s: f64,
    step: f64,
    /// The angle, as a vector of any length.
    angle: fn(&Ephemeris) -> DVec2,
}

const SEASONS: Cycle = Cycle {
    first_unix_s: 953_680_000.0,
    period_s: 365.242_19 / 4.0 * DAY_S,
    reach_s: 2.9 * DAY_S,
    step: FRAC_PI_2,
    angle: |ephemeris| (ephemeris.world_from_earth * ephemeris.sun_km).xy(),
};

const SYZYGIES: Cycle = Cycle {
    first_unix_s: 947_168_400.0,
    period_s: 29.530_588_86 / 2.0 * DAY_S,
    reach_s: 0.7 * DAY_S,
    step: PI,
    angle: |ephemeris| {
        let [sun, moon] = [ephemeris.sun_km, ephemeris.moon_km].map(|body| (ephemeris.world_from_earth * body).xy());
        DVec2::new(sun.dot(moon), sun.perp_dot(moon))
    },
};

impl Cycle {
    /// The numbers of all events that might fall in a range.
    fn numbers(&self, from: DateTime<Utc>, to: DateTime<Utc>) -> std::ops::RangeInclusive<i64> {
        let number = |unix_s: f64| (unix_s - self.first_unix_s) / self.period_s;
        number(from.timestamp() as f64 - self.reach_s).ceil() as i64
            ..=number(to.timestamp() as f64 + self.reach_s) as i64
    }

    fn unix_s(&self, ephemerides: &mut Ephemerides, number: i64) -> f64 {
        let target = DVec2::from_angle(number as f64 * self.step);
        let mut past = |time| {
            let angle = (self.angle)(&ephemerides.at(instant(time)));
            target.perp_dot(angle).atan2(target.dot(angle))
        };
        let mean = self.first_unix_s + number as f64 * self.period_s;
        let [early, late] = [mean - self.reach_s, mean + self.reach_s].map(|time| (time, past(time)));
        root(past, early, late)
    }
}

fn event(unix_s: f64, kind: EventKind) -> Event {
    Event { time: instant(unix_s.round()), kind }
}

fn season(number: i64) -> Event {
    let kind = if number % 2 == 0 { EventKind::Equinox } else { EventKind::Solstice };
    event(SEASONS.unix_s(&mut Ephemerides::default(), number), kind)
}

/// A new or full Moon and its eclipse, if any, in order.
fn syzygy(number: i64) -> Vec<Event> {
    let ephemerides = &mut Ephemerides::default();
    let time = SYZYGIES.unix_s(ephemerides, number);
    let (phase, eclipse) = if number % 2 == 0 {
        (EventKind::NewMoon, eclipse::solar(ephemerides, time).map(|(time, e)| event(time, EventKind::SolarEclipse(e))))
    } else {
        (
            EventKind::FullMoon,
            eclipse::lunar(ephemerides, time).map(|(time, e)| event(time, EventKind::LunarEclipse(e))),
        )
    };
    let mut both: Vec<Event> = iter::once(event(time, phase)).chain(eclipse).collect();
    both.sort_by_key(|event| event.time);
    both
}

/// Every event from `from` up to but not including `to`, in order, each computed when it is asked for.
///
/// ```
/// let [from, to] = ["2024-04-01T00:00:00Z", "2024-05-01T00:00:00Z"].map(|time| time.parse().unwrap());
/// let titles: Vec<_> = daylit::world::events(from, to).map(|event| event.to_string()).collect();
/// assert_eq!(titles, ["Total solar eclipse", "New Moon", "Full Moon"]);
/// ```
pub fn events(from: DateTime<Utc>, to: DateTime<Utc>) -> impl Iterator<Item = Event> {
    let mut seasons = SEASONS.numbers(from, to).map(season).peekable();
    let mut moons = SYZYGIES.numbers(from, to).flat_map(syzygy).peekable();
    let merged = iter::from_fn(move || {
        seasons.next_if(|season| moons.peek().is_none_or(|moon| season.time <= moon.time)).or_else(|| moons.next())
    });
    merged.filter(move |event| (from..to).contains(&event.time))
}

/// The nearest equinox, solstice or eclipse after `time`, or before it, within the supported years.
pub fn next_event(time: DateTime<Utc>, forward: bool) -> Option<Event> {
    let longest_season = TimeDelta::days(95);
    let notable = |event: &Event| event.time != time && !matches!(event.kind, EventKind::NewMoon | EventKind::FullMoon);
    let found = if forward {
        events(time, time.checked_add_signed(longest_season)?).find(notable)
    } else {
        events(time.checked_sub_signed(longest_season)?, time).filter(notable).last()
    };
    found.filter(|event| check_year(event.time).is_ok())
}
