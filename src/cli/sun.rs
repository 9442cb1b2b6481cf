//! `daylit sun`

mod text;

use std::sync::OnceLock;

use chrono::{DateTime, Utc};
use glam::DVec3;

use super::{
    print,
    rows::{Format, Quoted, Record, stream},
    scene_args::{SceneArgs, Subset},
};
use crate::{
    Result,
    error::invalid,
    machine,
    media::Disk,
    scene::Key,
    world::{
        AU_KM, Beam, Clock, DayCycle, Ephemerides, Horizon, LatLon, LightColor, Observer, Place, RegionSun, Satellite,
        Satellites, Series, Sighting, SkyLight, Span, SunModel, TimeSpec, Zone, refraction_deg,
    },
};

const ROWS_PER_BATCH: usize = 512;
const ANGLE_DECIMALS: usize = 7;
const VECTOR_DECIMALS: usize = 9;

#[derive(clap::Args)]
#[command(after_help = "Examples:
  daylit sun --place Tokyo
  daylit sun --place 48.2,16.4 --from 2024-06-21 --to 2024-06-22 --step 10m --format csv
  daylit sun --sun-model region --sun-hour 18 --axes unity --format json
  daylit sun --satellites celestrak:stations --ride ISS")]
pub(super) struct Args {
    /// First instant of a series, spelled as --time is
    #[arg(long, value_name = "TIME", requires_all = ["to", "step"], conflicts_with = "time")]
    from: Option<TimeSpec>,
    /// End of the series, which is left out
    #[arg(long, value_name = "TIME", requires = "from")]
    to: Option<TimeSpec>,
    /// Time between rows: 90s, 10m, 1h30m, 7d, 1mo, 1y
    #[arg(long, value_name = "DURATION", requires = "from", allow_hyphen_values = true)]
    step: Option<Span>,
    /// Order of the vectors' components
    #[arg(long, value_enum, default_value_t, ignore_case = true)]
    axes: Axes,
    /// How to print the rows
    #[arg(long, value_enum, default_value_t, ignore_case = true)]
    format: Format,
    #[command(flatten)]
    scene: SceneArgs<Lighting>,
}

struct Lighting;

impl Subset for Lighting {
    fn takes(key: &Key) -> bool {
        let is_named = ["time", "tz", "place", "altitude", "satellites", "ride", "light-color", "light-floor", "haze"]
            .contains(&key.name.as_str());
        is_named || key.group == "Sun" || key.group.starts_with("Day cycle")
    }
}

#[derive(Clone, Copy, Default, clap::ValueEnum)]
enum Axes {
    /// x, y, z
    #[default]
    ZUp,
    /// x, z, y
    Unity,
    /// y, x, z
    Unreal,
    /// x, z, -y
    Gltf,
    /// The same as gltf
    Godot,
    /// The same as gltf
    Bevy,
}

impl Axes {
    fn reorder(self, DVec3 { x, y, z }: DVec3) -> [f64; 3] {
        match self {
            Self::ZUp => [x, y, z],
            Self::Unity => [x, z, y],
            Self::Unreal => [y, x, z],
            Self::Gltf | Self::Godot | Self::Bevy => [x, z, -y],
        }
    }
}

impl Args {
    pub(super) fn run(self) -> Result<()> {
        let scene = self.scene.load()?;
        let (now, zone) = (machine::now(), scene.zone());
        let start = self.from.unwrap_or(scene.time).resolve(now, zone)?;
        let series = match self.to.zip(self.step) {
            Some((to, step)) => Series::by_step(start, to.resolve_end(now, zone)?, step, zone)?,
            None => Series::single(start),
        };
        let model = scene.starting_at(start).sun_model();
        let in_region = matches!(model, SunModel::Region(_));
        let place =
            scene.place.clone().or(in_region.then(|| LatLon::default().into())).filter(|_| scene.ride.is_none());
        if scene.ride.is_none() && self.scene.options.has("satellites") {
            return Err(invalid!("--satellites has no effect here: it needs --ride"));
        }
        let satellites = Satellites::read(&Disk, if scene.ride.is_some() { &scene.satellites } else { &[] })?;
        let ridden = scene.ride.as_ref().map(|name| satellites.find(name).cloned()).transpose()?;
        let name =
            place.as_ref().map(|place| format!("{place:#}")).or(ridden.as_ref().map(|ridden| ridden.name.clone()));
        let query = Query {
            station: place.as_ref().map(|place| Station::new(place.at, scene.altitude)),
            ridden,
            quoted_place: Quoted::new(&name.unwrap_or_default(), self.format),
            color: scene.light_color,
            floor: if self.scene.options.has("light-floor") { scene.light_floor } else { 0.0 },
            haze: scene.haze,
            cycle: scene.day_cycle()?,
            axes: self.axes,
            place,
            model,
            zone,
        };

        let first = query.row(&mut Ephemerides::default(), start)?;
        // Orbital elements go out of date, which nearly always shows at one end or the other.
        series.get(series.len() - 1).map(|last| query.station(last)).transpose()?;
        match self.format {
            Format::Text if self.from.is_none() => return print(&text::sheet(&query, &first)),
            Format::Text => print(&text::heading(&query, &first))?,
            Format::Csv => print(&Record::header(|record| query.fields(&first, record)))?,
            Format::Json => {}
        }
        let fault = OnceLock::new();
        stream(series.len(), ROWS_PER_BATCH, |indices, out| {
            let ephemerides = &mut Ephemerides::default();
            for row in indices.filter_map(|index| series.get(index)).map(|time| query.row(ephemerides, time)) {
                match (row, self.format) {
                    (Ok(row), Format::Text) => text::line(&query, &row, out),
                    (Ok(row), format) => Record::write(out, format, |record| query.fields(&row, record)),
                    (Err(error), _) => _ = fault.set(error),
                }
            }
        })?;
        fault.into_inner().map_or(Ok(()), Err)
    }
}

/// Where the observer is.
#[derive(Clone, Copy)]
struct Station {
    at: LatLon,
    altitude_km: f64,
    observer: Observer,
}

impl Station {
    fn new(at: LatLon, altitude_km: f64) -> Self {
        Self { at, altitude_km, observer: Observer::above(at, altitude_km) }
    }

    /// The horizon, unless it is level.
    fn horizon(&self) -> Option<Horizon> {
        (self.altitude_km > 0.0).then_some(Horizon { height_km: self.altitude_km })
    }
}

/// The Sun and the sky from a station.
struct Sunlight {
    sun: Sighting,
    apparent_elevation: f64,
    beam: Beam,
    obscuration: f64,
    sky: SkyLight,
}

/// What stays the same from row to row.
struct Query {
    model: SunModel,
    zone: Zone,
    place: Option<Place>,
    quoted_place: Quoted,
    station: Option<Station>,
    ridden: Option<Satellite>,
    color: LightColor,
    floor: f64,
    haze: f64,
    cycle: Option<DayCycle>,
    axes: Axes,
}

/// One instant. Vectors are local where there is an observer, and Earth-fixed otherwise.
struct Row {
    time: DateTime<Utc>,
    subsolar: LatLon,
    to_sun: DVec3,
    color: [f64; 3],
    real: Option<RealSky>,
    local: Option<Sunlight>,
    aboard: Option<Station>,
    region: Option<RegionSun>,
    clock: Option<Clock>,
}

/// What only the precise model knows.
struct RealSky {
    distance_au: f64,
    sublunar: LatLon,
    moon_km: f64,
    to_moon: DVec3,
    moon_lit: f64,
}

impl Query {
    fn station(&self, time: DateTime<Utc>) -> Result<Option<Station>> {
        let fix = self.ridden.as_ref().map(|satellite| satellite.at(time)).transpose()?;
        Ok(fix.map(|fix| Station::new(fix.spot(), fix.altitude_km)).or(self.station))
    }

    fn row(&self, ephemerides: &mut Ephemerides, time: DateTime<Utc>) -> Result<Row> {
        let station = self.station(time)?;
        let observer = station.map(|station| station.observer);
        let horizon = station.and_then(|station| station.horizon());
        let ephemeris = ephemerides.at(time);
        let earth_fixed = self.model.to_sun(&ephemeris, station.map(|station| station.at));
        let sun = observer.map(|observer| self.model.seen_by(&ephemeris, &observer));
        let over_horizon = sun.map(|sun| sun.elevation() + horizon.map_or(0.0, Horizon::dip_deg));
        let moon_km = ephemeris.moon_km;
        let real = (self.model == SunModel::Precise).then(|| RealSky {
            distance_au: ephemeris.sun_km.length() / AU_KM,
            sublunar: LatLon::from_unit(moon_km),
            moon_km: moon_km.length(),
            to_moon: observer.map_or(moon_km.normalize(), |observer| observer.sees(moon_km).local),
            moon_lit: ephemeris.moon_lit(),
        });
        let distance_au = real.as_ref().map_or(1.0, |real| real.distance_au);
        let obscuration = observer.filter(|_| real.is_some()).map_or(0.0, |observer| observer.obscuration(&ephemeris));
        let sunlight = |(sun, observer): (Sighting, Observer)| {
            let elevation = sun.elevation();
            let (apparent_elevation, beam) = match horizon {
                Some(horizon) => {
                    (horizon.apparent_elevation(elevation), Beam::over(horizon, self.haze, elevation, distance_au))
                }
                None => (elevation + refraction_deg(elevation), Beam::in_haze(self.haze, elevation, distance_au)),
            };
            let sky = SkyLight::in_haze(self.haze, self.model, &ephemeris, &observer);
            Sunlight { sun, apparent_elevation, beam: beam.eclipsed(obscuration), obscuration, sky }
        };
        Ok(Row {
            time,
            subsolar: LatLon::from_unit(earth_fixed),
            to_sun: sun.map_or(earth_fixed, |sun| sun.local),
            color: self
                .color
                .linear_in(self.haze, over_horizon.map(|elevation| elevation.min(90.0)))
                .map(|channel| f64::from(channel).max(self.floor)),
            local: sun.zip(observer).map(sunlight),
            aboard: station.filter(|_| self.ridden.is_some()),
            region: if let SunModel::Region(region) = self.model { Some(region.at(time)) } else { None },
            clock: self.cycle.map(|cycle| cycle.clock(time, self.zone)),
            real,
        })
    }

    fn fields(&self, row: &Row, record: &mut Record) {
        let direction =
            |record: &mut Record, name, vector| record.vector(name, "xyz", self.axes.reorder(vector), VECTOR_DECIMALS);
        record.time("time", row.time, self.zone);
        record.number("subsolar_lat", row.subsolar.lat, ANGLE_DECIMALS);
        record.number("subsolar_lon", row.subsolar.lon, ANGLE_DECIMALS);
        direction(record, "to_sun", row.to_sun);
        direction(record, "forward", -row.to_sun);
        record.vector("color", "rgb", row.color, 6);
        if let Some(real) = &row.real {
            record.number("distance_au", real.distance_au, 9);
            record.number("sublunar_lat", real.sublunar.lat, ANGLE_DECIMALS);
            record.number("sublunar_lon", real.sublunar.lon, ANGLE_DECIMALS);
            record.number("moon_km", real.moon_km, 1);
            direction(record, "to_moon", real.to_moon);
            record.number("moon_lit", real.moon_lit, 6);
        }
        if let Some(Sunlight { sun, apparent_elevation, beam, .. }) = &row.local {
            record.text("place", &self.quoted_place);
            record.number("elevation", sun.elevation(), ANGLE_DECIMALS);
            record.number("apparent_elevation", *apparent_elevation, ANGLE_DECIMALS);
            record.number("azimuth", sun.azimuth(), ANGLE_DECIMALS);
            record.flag("lights_on", sun.lights_on());
            record.vector("xy", "xy", beam.xy, 5);
            record.number("kelvin", beam.kelvin, 0);
            record.number("lux", beam.lux, 1);
        }
        if let Some(region) = &row.region {
            record.number("phase", region.phase, 9);
            record.vector("angular_velocity", "xyz", self.axes.reorder(region.angular_velocity), 13);
        }
        if let Some(clock) = &row.clock {
            record.number("time_of_day", clock.time_of_day, 6);
            record.word("clock", clock);
        }
        if let Some(Sunlight { obscuration, sky, .. }) = &row.local {
            record.number("obscuration", *obscuration, 5);
            record.number("sky_lux", sky.lux, lux_decimals(sky.lux));
            record.vector("sky_color", "rgb", sky.color.map(f64::from), 4);
            record.vector("horizon_color", "rgb", sky.horizon_color.map(f64::from), 4);
            if let Some(real) = &row.real {
                let moon = Sighting { local: real.to_moon };
                record.number("moon_lux", sky.moon_lux, lux_decimals(sky.moon_lux));
                record.number("moon_elevation", moon.elevation(), ANGLE_DECIMALS);
                record.number("moon_azimuth", moon.azimuth(), ANGLE_DECIMALS);
            }
        }
        if let Some(aboard) = &row.aboard {
            record.number("lat", aboard.at.lat, ANGLE_DECIMALS);
            record.number("lon", aboard.at.lon, ANGLE_DECIMALS);
            record.number("altitude_km", aboard.altitude_km, 4);
        }
    }
}

/// Enough for four figures, from noon down to starlight.
fn lux_decimals(lux: f64) -> usize {
    if lux > 0.0 { (4.0 - lux.log10()).clamp(1.0, 9.0) as usize } else { 1 }
}
