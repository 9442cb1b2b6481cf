//! A solar eclipse as one observer sees it, with the Moon as a sphere of its mean radius.

use chrono::{DateTime, Utc};

use super::{
    EclipseType, Ephemerides, Event, EventKind, Observer,
    occultation::Occultation,
    solve::{instant, root, turning_point},
};

/// No place's peak is further than this from the greatest eclipse, and no contact is from that peak.
const REACH_S: f64 = 4.0 * 3600.0;
const SEARCH_STEP_S: f64 = 600.0;
/// How often the Sun's height is looked at between the first and last contacts.
const HORIZON_STEPS: u32 = 200;

/// The local circumstances of a solar eclipse, to the nearest second. Some of them may be below the horizon.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct LocalEclipse {
    /// Total, annular or partial.
    pub kind: EclipseType,
    /// When the Moon first touches the Sun.
    pub begin: DateTime<Utc>,
    /// When their centres are closest.
    pub peak: DateTime<Utc>,
    /// When the Moon leaves the Sun.
    pub end: DateTime<Utc>,
    /// When totality or the ring begins and ends.
    pub central: Option<[DateTime<Utc>; 2]>,
    /// The covered share of the Sun's area at the peak.
    pub obscuration: f64,
    /// The Sun's elevation at the peak, without refraction.
    pub elevation: f64,
}

impl Event {
    /// How an observer sees a solar eclipse. There is nothing for any other event, for a place that the shadow
    /// misses, or where the Sun is down from the first contact to the last.
    ///
    /// ```
    /// # use daylit::world::{LatLon, Observer, next_event};
    /// let eclipse = next_event("2027-08-01T00:00:00Z".parse().unwrap(), true).unwrap();
    /// let in_luxor = eclipse.seen_by(&Observer::new(LatLon::new(25.70, 32.64)?)).unwrap();
    /// let [begin, end] = in_luxor.central.unwrap();
    /// assert_eq!((in_luxor.kind.name(), (end - begin).num_minutes()), ("total", 6));
    /// # Ok::<(), daylit::Error>(())
    /// ```
    pub fn seen_by(&self, observer: &Observer) -> Option<LocalEclipse> {
        let EventKind::SolarEclipse(_) = self.kind else { return None };
        let mut ephemerides = Ephemerides::default();
        let mut discs = |time| observer.occultation(&ephemerides.at(instant(time)));

        let steps = (REACH_S / SEARCH_STEP_S) as i32;
        let times = (-steps..=steps).map(|step| self.time.timestamp() as f64 + f64::from(step) * SEARCH_STEP_S);
        let (near_peak, _) = times.map(|time| (time, discs(time).apart)).min_by(|a, b| a.1.total_cmp(&b.1))?;
        let peak = turning_point(|time| discs(time).apart.powi(2), near_peak, SEARCH_STEP_S);
        let at_peak = discs(peak);
        let mut contacts = |gap: fn(Occultation) -> f64| {
            (gap(at_peak) < 0.0).then(|| {
                [peak - REACH_S, peak + REACH_S].map(|clear| {
                    let outside = (clear, gap(discs(clear)));
                    root(|time| gap(discs(time)), (peak, gap(at_peak)), outside)
                })
            })
        };
        let [begin, end] = contacts(|discs| discs.apart - (1.0 + discs.radius))?;
        let central = contacts(|discs| discs.apart - (1.0 - discs.radius).abs());

        let mut elevation = |time| observer.sees(ephemerides.at(instant(time)).sun_km).elevation();
        let mut times =
            (0..=HORIZON_STEPS).map(|step| begin + (end - begin) * f64::from(step) / f64::from(HORIZON_STEPS));
        let to_second = |time: f64| instant(time.round());
        times.any(|time| elevation(time) > observer.sunrise_deg()).then(|| LocalEclipse {
            kind: match central {
                None => EclipseType::Partial,
                Some(_) if at_peak.radius > 1.0 => EclipseType::Total,
                Some(_) => EclipseType::Annular,
            },
            begin: to_second(begin),
            peak: to_second(peak),
            end: to_second(end),
            central: central.map(|contacts| contacts.map(to_second)),
            obscuration: at_peak.obscuration(),
            elevation: elevation(peak),
        })
    }
}
