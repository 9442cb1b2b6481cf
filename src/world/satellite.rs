//! Satellites by SGP4, from mean orbital elements.

use std::{collections::BTreeMap, f64::consts::TAU};

use chrono::{DateTime, TimeDelta, Utc};
use glam::{DMat3, DVec3};
use sgp4::{Constants, MinutesSinceEpoch, Orbit, WGS72};

use super::{
    AU_KM, EARTH_RADIUS_KM, LatLon, SUN_RADIUS_KM,
    coords::{EQUATOR_KM, POLAR_RATIO},
    suggest::{did_you_mean, fold},
    timescale::{DAY_S, Epoch},
};
use crate::{Result, error::invalid};

/// Elements serve for this many days before and after their epoch.
const DAYS_SERVED: i64 = 14;
/// Anything lower has burnt up.
const LEAST_ALTITUDE_KM: f64 = 80.0;
const EARTH_RADIANS_PER_S: f64 = 7.292_115e-5;

/// Mean elements, as a TLE or an OMM gives them. Angles are in degrees.
#[derive(Clone, Debug)]
pub(crate) struct Elements {
    pub number: u64,
    pub name: String,
    pub epoch: DateTime<Utc>,
    pub turns_per_day: f64,
    pub eccentricity: f64,
    pub inclination: f64,
    pub ascending_node: f64,
    pub argument_of_perigee: f64,
    pub mean_anomaly: f64,
    /// B*, per Earth radius.
    pub drag: f64,
}

/// Satellites by catalogue number.
#[derive(Clone, Debug, Default)]
pub struct Satellites {
    all: Vec<Satellite>,
    index_of_number: BTreeMap<u64, usize>,
    /// The first and the last.
    epochs: Option<[DateTime<Utc>; 2]>,
}

/// One satellite, with its elements of one or more epochs.
#[derive(Clone, Debug)]
pub struct Satellite {
    /// In the NORAD catalogue.
    pub number: u64,
    /// Its number, if the elements give no name.
    pub name: String,
    models: Vec<Model>,
}

#[derive(Clone, Debug)]
struct Model {
    epoch: DateTime<Utc>,
    constants: Constants,
    period_s: f64,
    /// From the Earth's centre.
    perigee_km: f64,
    apogee_km: f64,
}

/// Where a satellite is at one instant. Vectors are Earth-fixed.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Fix {
    /// From the Earth's centre.
    pub km: DVec3,
    /// Over the turning ground.
    pub km_per_s: DVec3,
    /// The normal of WGS 84 that passes through it.
    pub up: DVec3,
    /// Above WGS 84.
    pub altitude_km: f64,
}

impl Satellites {
    pub(crate) fn add(&mut self, elements: Elements) -> Result<()> {
        let model = Model::new(&elements)?;
        let Elements { number, name, epoch, .. } = elements;
        self.epochs = Some(self.epochs.map_or([epoch; 2], |[first, last]| [first.min(epoch), last.max(epoch)]));
        let index = *self.index_of_number.entry(number).or_insert(self.all.len());
        if index == self.all.len() {
            self.all.push(Satellite { number, name: number.to_string(), models: Vec::with_capacity(1) });
        }
        if !name.is_empty() {
            self.all[index].name = name;
        }
        self.all[index].models.push(model);
        Ok(())
    }

    /// In the files' order.
    pub fn iter(&self) -> std::slice::Iter<'_, Satellite> {
        self.all.iter()
    }

    /// The one with this catalogue number, or name, or start of a name. Of several that fit as well it is the oldest,
    /// so `ISS` is the station and not what was let go from it.
    pub fn find(&self, wanted: &str) -> Result<&Satellite> {
        if let Some(&index) = wanted.parse().ok().and_then(|number| self.index_of_number.get(&number)) {
            return Ok(&self.all[index]);
        }
        let letters: Vec<char> = fold(wanted).collect();
        let is_name = !letters.iter().all(char::is_ascii_digit);
        let starts_so = |name: &str| fold(name).take(letters.len()).eq(letters.iter().copied());
        let misfit = |name: &str| {
            let mut word_ends = name.match_indices(|c: char| !c.is_alphanumeric()).map(|(end, _)| end);
            let is_all = |text: &str| fold(text).count() == letters.len();
            (!is_all(name), !word_ends.any(|end| is_all(&name[..end])))
        };
        let fitting = self.iter().filter(|satellite| is_name && starts_so(&satellite.name));
        fitting.min_by_key(|satellite| (misfit(&satellite.name), satellite.number)).ok_or_else(|| {
            let names = self.iter().map(|satellite| (satellite.name.as_str(), &satellite.name));
            let hint = did_you_mean(wanted, names, String::clone);
            let hint = hint.unwrap_or_else(|| "give a catalogue number, a name or the start of one".into());
            invalid!("--satellites holds no `{wanted}`; {hint}")
        })
    }

    /// Each one that is in orbit at `time` by elements that serve then.
    pub fn at(&self, time: DateTime<Utc>) -> impl Iterator<Item = Fix> {
        let earth_from_teme = earth_from_teme(time);
        let models = self.iter().map(move |satellite| satellite.model(time));
        models.filter(move |model| serves(model.epoch, time)).filter_map(move |model| model.fix(time, earth_from_teme))
    }

    /// Refuses the first of these that cannot be found, or placed at `time`.
    pub(crate) fn check(&self, wanted: &[String], time: DateTime<Utc>) -> Result<()> {
        wanted.iter().try_for_each(|name| self.find(name)?.at(time).map(drop))
    }

    /// A warning if any has no elements that serve at `time`. Its words are the same at any such time.
    pub(crate) fn staleness(&self, time: DateTime<Utc>) -> Option<String> {
        let [first, last] = self.epochs.filter(|epochs| !epochs.iter().all(|&epoch| serves(epoch, time)))?;
        self.all.iter().find(|satellite| !serves(satellite.model(time).epoch, time))?;
        Some(format!(
            "satellites whose elements are more than {DAYS_SERVED} days from the scene's time are not drawn; \
             the elements date from {} to {}",
            first.date_naive(),
            last.date_naive()
        ))
    }

    /// The most radians a second by which any can move, as seen from the Earth's centre and from the ground under it.
    pub(crate) fn fastest_turns(&self) -> [f64; 2] {
        self.all.iter().flat_map(|satellite| &satellite.models).fold([0.0; 2], |[central, overhead], model| {
            let Model { period_s, perigee_km, apogee_km, .. } = *model;
            let mean_km_per_s = TAU * perigee_km.midpoint(apogee_km) / period_s;
            let km_per_s = mean_km_per_s * (apogee_km / perigee_km).sqrt() + EARTH_RADIANS_PER_S * perigee_km;
            let height_km = (perigee_km - EQUATOR_KM).max(LEAST_ALTITUDE_KM);
            [central.max(km_per_s / EARTH_RADIUS_KM), overhead.max(km_per_s / height_km)]
        })
    }
}

impl Satellite {
    /// Where it is. It is an error if its elements are more than 14 days off, or if it has come down.
    pub fn at(&self, time: DateTime<Utc>) -> Result<Fix> {
        let model = self.model(time);
        let (name, epoch) = (&self.name, model.epoch.format("%Y-%m-%d %H:%M UTC"));
        if !serves(model.epoch, time) {
            return Err(invalid!(
                "the elements of {name} are from {epoch}, more than {DAYS_SERVED} days from the scene's time; \
                 give a nearer time, or other elements"
            ));
        }
        let fix = model.fix(time, earth_from_teme(time));
        fix.ok_or_else(|| invalid!("{name} is not in orbit at the scene's time, by its elements from {epoch}"))
    }

    /// Where it is at so many orbits from `time`, by the elements that serve at `time`.
    pub(crate) fn orbits_from(&self, time: DateTime<Utc>, orbits: f64) -> Option<Fix> {
        let model = self.model(time);
        let then = time + TimeDelta::milliseconds((orbits * model.period_s * 1e3) as i64);
        model.fix(then, earth_from_teme(then))
    }

    fn model(&self, time: DateTime<Utc>) -> &Model {
        self.models
            .iter()
            .min_by_key(|model| (model.epoch - time).abs())
            .expect("a satellite is added with its elements")
    }
}

impl Model {
    fn new(elements: &Elements) -> Result<Self> {
        let &Elements { epoch, turns_per_day, eccentricity, drag, .. } = elements;
        for (name, value, range) in [
            ("mean motion", turns_per_day, 0.01..=20.0),
            ("eccentricity", eccentricity, 0.0..=0.999),
            ("inclination", elements.inclination, 0.0..=180.0),
            ("ascending node", elements.ascending_node, -360.0..=360.0),
            ("argument of perigee", elements.argument_of_perigee, -360.0..=360.0),
            ("mean anomaly", elements.mean_anomaly, -360.0..=360.0),
            ("drag term", drag, -1000.0..=1000.0),
        ] {
            if !range.contains(&value) {
                return Err(invalid!("the {name} is {value}; it must be from {} to {}", range.start(), range.end()));
            }
        }
        let radians_per_minute = turns_per_day * TAU / 1440.0;
        // Elements are fitted with WGS 72's gravity, so only that gives their orbit back.
        let orbit = Orbit::from_kozai_elements(
            &WGS72,
            elements.inclination.to_radians(),
            elements.ascending_node.to_radians(),
            eccentricity,
            elements.argument_of_perigee.to_radians(),
            elements.mean_anomaly.to_radians(),
            radians_per_minute,
        );
        let orbit = orbit.map_err(|cause| invalid!("{cause}"))?;
        let years = sgp4::julian_years_since_j2000(&epoch.naive_utc());
        let constants = Constants::new(WGS72, sgp4::iau_epoch_to_sidereal_time, years, drag, orbit);
        let axis_km = WGS72.ae * (WGS72.ke / radians_per_minute).powf(2.0 / 3.0);
        Ok(Self {
            epoch,
            constants: constants.map_err(|cause| invalid!("{cause}"))?,
            period_s: DAY_S / turns_per_day,
            perigee_km: axis_km * (1.0 - eccentricity),
            apogee_km: axis_km * (1.0 + eccentricity),
        })
    }

    fn fix(&self, time: DateTime<Utc>, earth_from_teme: DMat3) -> Option<Fix> {
        let state = self.constants.propagate(MinutesSinceEpoch((time - self.epoch).as_seconds_f64() / 60.0)).ok()?;
        let km = earth_from_teme * DVec3::from(state.position);
        let km_per_s = earth_from_teme * DVec3::from(state.velocity) - DVec3::Z.cross(km) * EARTH_RADIANS_PER_S;
        let (up, altitude_km) = geodetic(km);
        // Once drag has brought it down, SGP4's polynomials can throw it far out again.
        let is_in_orbit = altitude_km > LEAST_ALTITUDE_KM && altitude_km + EQUATOR_KM < 1.5 * self.apogee_km;
        is_in_orbit.then_some(Fix { km, km_per_s, up, altitude_km })
    }
}

impl Fix {
    /// The point on the ground under it.
    pub fn spot(&self) -> LatLon {
        LatLon::from_unit(self.up)
    }

    /// The share of the Sun's width, in an Earth-fixed direction, that the Earth leaves it: 0 in the shadow.
    pub fn sunlit(&self, to_sun: DVec3) -> f64 {
        let behind_km = -self.km.dot(to_sun);
        if behind_km <= 0.0 {
            return 1.0;
        }
        let clearance_km = self.km.cross(to_sun).length() - EARTH_RADIUS_KM;
        (0.5 + 0.5 * clearance_km / (behind_km * SUN_RADIUS_KM / AU_KM)).clamp(0.0, 1.0)
    }
}

fn serves(epoch: DateTime<Utc>, time: DateTime<Utc>) -> bool {
    (time - epoch).abs() <= TimeDelta::days(DAYS_SERVED)
}

/// SGP4 works in axes of the true equator and the mean equinox, which turn by the sidereal time of 1982.
fn earth_from_teme(time: DateTime<Utc>) -> DMat3 {
    DMat3::from_rotation_z(-sofars::erst::gmst82(sofars::consts::DJ00, Epoch::of(time).ut1))
}

/// The normal and the height of an Earth-fixed point, by Bowring's formula (1976), which is good to a metre.
fn geodetic(km: DVec3) -> (DVec3, f64) {
    const ECCENTRICITY_SQUARED: f64 = 1.0 - POLAR_RATIO * POLAR_RATIO;
    let parametric = (km * DVec3::new(POLAR_RATIO, POLAR_RATIO, 1.0)).normalize();
    let sine_squared = parametric.z * parametric.z;
    let across = sine_squared - 1.0;
    let from_evolute = parametric * DVec3::new(across, across, sine_squared / POLAR_RATIO);
    let up = (km + from_evolute * ECCENTRICITY_SQUARED * EQUATOR_KM).normalize();
    (up, km.dot(up) - EQUATOR_KM * (1.0 - ECCENTRICITY_SQUARED * up.z * up.z).sqrt())
}
