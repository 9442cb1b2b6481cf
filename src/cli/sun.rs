//! `daylit sun`

mod text;

use chrono::{DateTime, Utc};
use glam::DVec3;

use super::{
    print,
    rows::{Format, Quoted, Record, stream},
    scene_args::{SceneArgs, Subset},
};
use crate::{
    Result, machine,
    scene::Key,
    world::{
        AU_KM, Beam, Clock, DayCycle, Ephemerides, LatLon, LightColor, Observer, Place, RegionSun, Series, Sighting,
        Span, SunModel, TimeSpec, Zone,
    },
};

const ROWS_PER_BATCH: usize = 512;
const ANGLE_DECIMALS: usize = 7;
const VECTOR_DECIMALS: usize = 9;

#[derive(clap::Args)]
#[command(after_help = "Examples:
  daylit sun --place Tokyo
  daylit sun --place 48.2,16.4 --from 2024-06-21 --to 2024-06-22 --step 10m --format csv
  daylit sun --sun-model region --sun-hour 18 --axes unity --format json")]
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
        let is_named = ["time", "tz", "place", "light-color", "light-floor", "haze"].contains(&key.name.as_str());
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
        let place = scene.place.clone().or(in_region.then(|| LatLon::default().into()));
        let query = Query {
            observer: place.as_ref().map(|place| Observer::new(place.at)),
            quoted_place: Quoted::new(&place.as_ref().map_or(String::new(), |place| format!("{place:#}")), self.format),
            color: scene.light_color,
            floor: if self.scene.options.has("light-floor") { scene.light_floor } else { 0.0 },
            haze: scene.haze,
            cycle: scene.day_cycle()?,
            axes: self.axes,
            place,
            model,
            zone,
        };

        let first = query.row(&mut Ephemerides::default(), start);
        match self.format {
            Format::Text if self.from.is_none() => return print(&text::sheet(&query, &first)),
            Format::Text => print(&text::heading(&query, &first))?,
            Format::Csv => print(&Record::header(|record| query.fields(&first, record)))?,
            Format::Json => {}
        }
        stream(series.len(), ROWS_PER_BATCH, |indices, out| {
            let ephemerides = &mut Ephemerides::default();
            for row in indices.filter_map(|index| series.get(index)).map(|time| query.row(ephemerides, time)) {
                match self.format {
                    Format::Text => text::line(&query, &row, out),
                    format => Record::write(out, format, |record| query.fields(&row, record)),
                }
            }
        })
    }
}

/// What stays the same from row to row.
struct Query {
    model: SunModel,
    zone: Zone,
    place: Option<Place>,
    quoted_place: Quoted,
    observer: Option<Observer>,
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
    ground: Option<(Sighting, Beam)>,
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
    fn row(&self, ephemerides: &mut Ephemerides, time: DateTime<Utc>) -> Row {
        let ephemeris = ephemerides.at(time);
        let earth_fixed = self.model.to_sun(&ephemeris, self.place.as_ref().map(|place| place.at));
        let sun = self.observer.map(|observer| self.model.seen_by(&ephemeris, &observer));
        let elevation = sun.map(|sun| sun.elevation());
        let moon_km = ephemeris.moon_km;
        let real = (self.model == SunModel::Precise).then(|| RealSky {
            distance_au: ephemeris.sun_km.length() / AU_KM,
            sublunar: LatLon::from_unit(moon_km),
            moon_km: moon_km.length(),
            to_moon: self.observer.map_or(moon_km.normalize(), |observer| observer.sees(moon_km).local),
            moon_lit: ephemeris.moon_lit(),
        });
        let distance_au = real.as_ref().map_or(1.0, |real| real.distance_au);
        let obscuration =
            self.observer.filter(|_| real.is_some()).map_or(0.0, |observer| observer.obscuration(&ephemeris));
        Row {
            time,
            subsolar: LatLon::from_unit(earth_fixed),
            to_sun: sun.map_or(earth_fixed, |sun| sun.local),
            color: self.color.linear_in(self.haze, elevation).map(|channel| f64::from(channel).max(self.floor)),
            ground: sun
                .zip(elevation.map(|elevation| Beam::in_haze(self.haze, elevation, distance_au).eclipsed(obscuration))),
            region: if let SunModel::Region(region) = self.model { Some(region.at(time)) } else { None },
            clock: self.cycle.map(|cycle| cycle.clock(time, self.zone)),
            real,
        }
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
        if let Some((sun, beam)) = &row.ground {
            record.text("place", &self.quoted_place);
            record.number("elevation", sun.elevation(), ANGLE_DECIMALS);
            record.number("apparent_elevation", sun.apparent_elevation(), ANGLE_DECIMALS);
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
    }
}
