//! A place's days: rising, setting and twilight.

use chrono::{DateTime, NaiveDate, Utc};

use super::{
    Ephemerides, LatLon, MOON_RADIUS_KM, Observer, Zone,
    solve::{Sample, instant, root, turning_point},
};

const HORIZON_REFRACTION_DEG: f64 = 34.0 / 60.0;
const SAMPLE_S: f64 = 3600.0;

/// The Sun's elevations that divide the twilights, with the events of crossing each upward and downward.
const TWILIGHTS: [(f64, DayEvent, DayEvent); 3] = [
    (-6.0, DayEvent::CivilDawn, DayEvent::CivilDusk),
    (-12.0, DayEvent::NauticalDawn, DayEvent::NauticalDusk),
    (-18.0, DayEvent::AstronomicalDawn, DayEvent::AstronomicalDusk),
];

/// Something that happens in the sky of one place.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum DayEvent {
    /// The Sun climbs past -18°.
    AstronomicalDawn,
    /// The Sun climbs past -12°.
    NauticalDawn,
    /// The Sun climbs past -6°.
    CivilDawn,
    /// The Sun's upper edge appears.
    Sunrise,
    /// The Sun crosses the meridian, whether or not it is up.
    Noon,
    /// The Sun's upper edge disappears.
    Sunset,
    /// The Sun sinks past -6°.
    CivilDusk,
    /// The Sun sinks past -12°.
    NauticalDusk,
    /// The Sun sinks past -18°.
    AstronomicalDusk,
    /// The Moon's upper edge appears.
    Moonrise,
    /// The Moon's upper edge disappears.
    Moonset,
}

impl DayEvent {
    /// Every kind, with the Sun's in the order of an ordinary day.
    pub const ALL: [Self; 11] = [
        Self::AstronomicalDawn,
        Self::NauticalDawn,
        Self::CivilDawn,
        Self::Sunrise,
        Self::Noon,
        Self::Sunset,
        Self::CivilDusk,
        Self::NauticalDusk,
        Self::AstronomicalDusk,
        Self::Moonrise,
        Self::Moonset,
    ];

    /// Its name in `daylit almanac`, such as `civil_dawn`.
    pub fn name(self) -> &'static str {
        match self {
            Self::AstronomicalDawn => "astronomical_dawn",
            Self::NauticalDawn => "nautical_dawn",
            Self::CivilDawn => "civil_dawn",
            Self::Sunrise => "sunrise",
            Self::Noon => "noon",
            Self::Sunset => "sunset",
            Self::CivilDusk => "civil_dusk",
            Self::NauticalDusk => "nautical_dusk",
            Self::AstronomicalDusk => "astronomical_dusk",
            Self::Moonrise => "moonrise",
            Self::Moonset => "moonset",
        }
    }
}

/// Whether the Sun rises or sets on a day.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum SunState {
    /// It does at least one of the two.
    Normal,
    /// The midnight Sun.
    UpAllDay,
    /// The polar night.
    DownAllDay,
}

impl SunState {
    /// Its name in `daylit almanac`, such as `up all day`.
    pub fn name(self) -> &'static str {
        match self {
            Self::Normal => "normal",
            Self::UpAllDay => "up all day",
            Self::DownAllDay => "down all day",
        }
    }
}

/// One local day at one place.
#[derive(Clone, Debug, PartialEq)]
pub struct Day {
    /// The local date.
    pub date: NaiveDate,
    /// The seconds of that date for which the Sun is up.
    pub daylight_s: u32,
    /// Whether the Sun rises or sets.
    pub sun: SunState,
    /// The events in order, to the nearest second. Each may occur twice or not at all.
    pub events: Vec<(DayEvent, DateTime<Utc>)>,
}

impl Day {
    /// The daylight to the nearest minute, as in `14 h 05 min`.
    pub fn length(&self) -> String {
        let minutes = (self.daylight_s + 30) / 60;
        format!("{} h {:02} min", minutes / 60, minutes % 60)
    }

    /// When an event occurs: never, once or twice.
    pub fn times(&self, event: DayEvent) -> impl Iterator<Item = DateTime<Utc>> {
        self.events.iter().filter(move |(kind, _)| *kind == event).map(|(_, time)| *time)
    }
}

/// The days of one place, with a clear horizon.
///
/// ```
/// # use daylit::world::{Almanac, DayEvent, LatLon, Zone};
/// let day = Almanac::new(LatLon::new(0.0, 0.0)?, Zone::UTC).day("2026-03-20".parse().unwrap());
/// assert_eq!(day.times(DayEvent::Sunrise).next().unwrap().time().to_string(), "06:04:11");
/// # Ok::<(), daylit::Error>(())
/// ```
#[derive(Clone, Debug)]
pub struct Almanac {
    observer: Observer,
    zone: Zone,
    ephemerides: Ephemerides,
}

impl Almanac {
    /// For a point at sea level, with days that run from midnight to midnight in `zone`.
    pub fn new(at: LatLon, zone: Zone) -> Self {
        Self::of(Observer::new(at), zone)
    }

    /// For an observer at any height. Rising and setting are over the [dipped](super::Horizon::dip_deg) horizon, while
    /// the twilights keep their elevations.
    pub fn of(observer: Observer, zone: Zone) -> Self {
        Self { observer, zone, ephemerides: Ephemerides::default() }
    }

    /// One day. Consecutive days share most of their work.
    pub fn day(&mut self, date: NaiveDate) -> Day {
        // Half a second early, so that each event still falls on this date once it is rounded.
        let [start, end] =
            [date, date.succ_opt().unwrap_or(date)].map(|date| self.zone.start_of(date).timestamp() as f64 - 0.5);
        // The samples reach one step past either end, to catch a turning point close to midnight.
        let steps = ((end - start) / SAMPLE_S).ceil().max(1.0);
        let times = (-1..=steps as i32 + 1).map(|step| start + (end - start) * f64::from(step) / steps);
        let skies: Vec<(f64, Sky)> = times.map(|time| (time, self.sky(time))).collect();
        let mut events = Vec::new();

        let sun = self.curve(&skies, |sky| sky.sun_up);
        let sunrise = self.observer.sunrise_deg();
        for (elevation, rising, setting) in
            TWILIGHTS.into_iter().chain([(sunrise, DayEvent::Sunrise, DayEvent::Sunset)])
        {
            let found = self.crossings(&sun, |sky| sky.sun_up, elevation.to_radians().sin());
            events.extend(found.map(|(time, upward)| (if upward { rising } else { setting }, time)));
        }
        let moon = self.curve(&skies, |sky| sky.moon_edge_up);
        let moonrise = -HORIZON_REFRACTION_DEG - self.observer.horizon().dip_deg();
        let found = self.crossings(&moon, |sky| sky.moon_edge_up, moonrise.to_radians().sin());
        events.extend(found.map(|(time, upward)| (if upward { DayEvent::Moonrise } else { DayEvent::Moonset }, time)));
        let eastward: Vec<Sample> = skies[1..skies.len() - 1].iter().map(|(time, sky)| (*time, sky.sun_east)).collect();
        let found = self.crossings(&eastward, |sky| sky.sun_east, 0.0);
        events.extend(found.filter(|(_, upward)| !upward).map(|(time, _)| (DayEvent::Noon, time)));
        events.sort_by(|a, b| a.1.total_cmp(&b.1));

        let starts_up = skies[1].1.sun_up >= sunrise.to_radians().sin();
        let changes = events.iter().filter_map(|&(event, time)| match event {
            DayEvent::Sunrise => Some(end.ceil() - time.round()),
            DayEvent::Sunset => Some(time.round() - end.ceil()),
            _ => None,
        });
        Day {
            date,
            daylight_s: (changes.clone().sum::<f64>() + if starts_up { end - start } else { 0.0 }) as u32,
            sun: match (changes.count(), starts_up) {
                (0, true) => SunState::UpAllDay,
                (0, false) => SunState::DownAllDay,
                _ => SunState::Normal,
            },
            events: events.into_iter().map(|(event, time)| (event, instant(time.round()))).collect(),
        }
    }

    fn sky(&mut self, unix_s: f64) -> Sky {
        let ephemeris = self.ephemerides.at(instant(unix_s));
        let [sun, moon] = [ephemeris.sun_km, ephemeris.moon_km].map(|body| self.observer.sees(body).local);
        let moon_radius = MOON_RADIUS_KM / ephemeris.moon_km.distance(self.observer.position_km);
        Sky { sun_up: sun.z, sun_east: sun.x, moon_edge_up: moon.z + moon_radius * moon.truncate().length() }
    }

    /// The day's samples of a height with its turning points added, so that it is monotonic between any two and even
    /// the briefest dip below a horizon is seen.
    fn curve(&mut self, skies: &[(f64, Sky)], height: fn(&Sky) -> f64) -> Vec<Sample> {
        let day = skies[1].0..=skies[skies.len() - 2].0;
        let mut samples = Vec::new();
        for [(_, before), (time, here), (_, after)] in skies.array_windows() {
            samples.push((*time, height(here)));
            if (height(before) < height(here)) != (height(here) < height(after)) {
                let turn = turning_point(|time| height(&self.sky(time)), *time, SAMPLE_S);
                samples.extend(day.contains(&turn).then(|| (turn, height(&self.sky(turn)))));
            }
        }
        samples.sort_by(|a, b| a.0.total_cmp(&b.0));
        samples
    }

    /// When a height passes a level, and whether upward.
    fn crossings(
        &mut self,
        samples: &[Sample],
        height: fn(&Sky) -> f64,
        level: f64,
    ) -> impl Iterator<Item = (f64, bool)> {
        let brackets = samples.array_windows().filter(move |[a, b]| (a.1 < level) != (b.1 < level));
        brackets.map(move |[a, b]| {
            (root(|time| height(&self.sky(time)) - level, (a.0, a.1 - level), (b.0, b.1 - level)), a.1 < level)
        })
    }
}

/// Components of local unit vectors: the sines of angles above the horizon or east of the meridian.
struct Sky {
    sun_up: f64,
    sun_east: f64,
    moon_edge_up: f64,
}
