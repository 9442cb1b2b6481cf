//! A chart of daylight and twilight: dates across, the clock down, and below it the length of each day.

mod canvas;

use std::{f64::consts::TAU, path::Path};

use chrono::{Datelike, NaiveDate, TimeDelta, Timelike};
use glam::{DVec2, FloatExt, Vec2, Vec3, vec2};

use self::canvas::{Canvas, LEFT, RIGHT, Style, rgb};
use crate::{
    Result,
    media::StillFormat,
    world::{Almanac, Day, Ephemerides, LatLon, Observer, Place, SUNRISE_DEG, SunState, Zone},
};

const WIDTH: u32 = 1920;
const HEIGHT: u32 = 1080;
const MARGIN: u32 = 112;
const COLUMNS: u32 = WIDTH - MARGIN - 72;
const SKY_TOP: u32 = 176;
const SKY_ROWS: u32 = 624;
const LENGTH_TOP: u32 = 860;
const LENGTH_ROWS: u32 = 132;
/// About how far the Sun's height moves from one column of a year to the next, which smooths upright edges.
const COLUMN_BLUR_DEG: f32 = 0.07;

const BACKGROUND: Vec3 = rgb(0x0b0f1c);
const WHITE: Vec3 = rgb(0xffffff);
const GOLD: Vec3 = rgb(0xffc65c);
const NOON: Vec3 = rgb(0xc2571a);
const TITLE: Style = Style { size: 49.0, color: rgb(0xf4f6fb) };
const FIGURE: Style = Style { size: 31.0, color: GOLD };
const LABEL: Style = Style { size: 19.0, color: rgb(0xa9b3cc) };

/// A name, the elevations that it spans, and its colours at those.
type Band = (&'static str, [f32; 2], [Vec3; 2]);

/// From the darkest, at sea level.
const BANDS: [Band; 5] = [
    ("Night", [-50.0, -18.0], [rgb(0x0f1530), rgb(0x161e45)]),
    ("Astronomical twilight", [-18.0, -12.0], [rgb(0x222a63), rgb(0x2d3377)]),
    ("Nautical twilight", [-12.0, -6.0], [rgb(0x454293), rgb(0x664d9f)]),
    ("Civil twilight", [-6.0, SUNRISE_DEG as f32], [rgb(0xa85c9c), rgb(0xe8737c)]),
    ("Day", [SUNRISE_DEG as f32, 70.0], [rgb(0xffa94d), rgb(0xfff6d5)]),
];

/// Draws `count` local days from `first`, at a height above the place, into a PNG or JPEG file. It needs no GPU.
pub fn plot_daylight(
    place: &Place,
    altitude_km: f64,
    zone: Zone,
    first: NaiveDate,
    count: u32,
    output: &Path,
) -> Result<()> {
    StillFormat::of(output)?;
    let observer = Observer::above(place.at, altitude_km);
    let mut almanac = Almanac::of(observer, zone);
    let mut bands = BANDS;
    let [.., (_, [sunrise, _], _)] = &mut bands;
    *sunrise = observer.sunrise_deg() as f32;
    let dates = first.iter_days().take(count as usize);
    let days: Vec<Day> = dates.map(|date| almanac.day(date)).collect();
    let mut canvas = Canvas::new(WIDTH, HEIGHT, BACKGROUND);

    let mut ephemerides = Ephemerides::default();
    for column in 0..COLUMNS {
        let days_in = (f64::from(column) + 0.5) / f64::from(COLUMNS) * f64::from(count);
        let path = SunPath::new(&mut ephemerides, place.at, zone, first, days_in);
        paint_column(&mut canvas, MARGIN + column, &path, &bands);
    }
    rule_hours(&mut canvas);
    rule_dates(&mut canvas, &days);
    write_heading(&mut canvas, place, zone, &days);
    write_legend(&mut canvas);
    canvas.image.save(output)
}

/// The Sun's circle across one day's sky. It changes smoothly between dates, so the curves have no steps.
struct SunPath {
    /// The sine of the elevation is `middle + swing · cos(hour angle)`.
    middle: f64,
    swing: f64,
    /// Solar noon as a share of the clock's day.
    noon: f64,
}

impl SunPath {
    fn new(ephemerides: &mut Ephemerides, at: LatLon, zone: Zone, first: NaiveDate, days_in: f64) -> Self {
        let start = zone.start_of(first);
        let time = start + TimeDelta::seconds((days_in * 86_400.0) as i64);
        let sun = LatLon::from_unit(ephemerides.at(time).sun_km);
        // Clocks change at night, so midday's offset is the one that a date's daylight has.
        let offset = zone.local(start + TimeDelta::hours(24 * days_in as i64 + 12)).offset().local_minus_utc();
        let clock = (f64::from(time.num_seconds_from_midnight()) + f64::from(offset)) / 86_400.0;
        let [swing, middle] =
            (DVec2::from_angle(at.lat.to_radians()) * DVec2::from_angle(sun.lat.to_radians())).to_array();
        Self { middle, swing, noon: (clock + (sun.lon - at.lon) / 360.0).rem_euclid(1.0) }
    }

    fn elevation(&self, day_share: f64) -> f32 {
        (self.middle + self.swing * (TAU * (day_share - self.noon)).cos()).clamp(-1.0, 1.0).asin().to_degrees() as f32
    }

    /// The share of the day for which the Sun is above an elevation.
    fn share_above(&self, elevation: f32) -> f32 {
        let cosine = (f64::from(elevation).to_radians().sin() - self.middle) / self.swing;
        (cosine.clamp(-1.0, 1.0).acos() / (TAU / 2.0)) as f32
    }
}

/// The sky's colour at an elevation, with the bands' edges smoothed over `blur` degrees.
fn sky_color(bands: &[Band], elevation: f32, blur: f32) -> Vec3 {
    bands.iter().fold(BANDS[0].2[0], |below, (_, [low, high], [dark, light])| {
        let share = f32::inverse_lerp(*low, *high, elevation).clamp(0.0, 1.0);
        below.lerp(dark.lerp(*light, share * (2.0 - share)), (0.5 + (elevation - low) / blur).clamp(0.0, 1.0))
    })
}

fn paint_column(canvas: &mut Canvas, x: u32, path: &SunPath, bands: &[Band]) {
    let edges: Vec<f32> = (0..=SKY_ROWS).map(|row| path.elevation(f64::from(row) / f64::from(SKY_ROWS))).collect();
    for (y, [above, below]) in (SKY_TOP..).zip(edges.array_windows()) {
        canvas.blend(x, y, sky_color(bands, above.midpoint(*below), (above - below).abs() + COLUMN_BLUR_DEG), 1.0);
    }
    let noon = SKY_TOP as f32 + path.noon as f32 * SKY_ROWS as f32;
    canvas.fill(vec2(x as f32, noon - 0.75), vec2(1.0, 1.5), NOON, 0.7);

    for (index, (_, [low, high], _)) in BANDS.iter().enumerate() {
        let height = LENGTH_ROWS as f32 * if index == 0 { 1.0 } else { path.share_above(bands[index].1[0]) };
        let top = (LENGTH_TOP + LENGTH_ROWS) as f32 - height;
        canvas.fill(vec2(x as f32, top), vec2(1.0, height), swatch(*low, *high), 1.0);
    }
}

/// One colour that stands for a band.
fn swatch(low: f32, high: f32) -> Vec3 {
    sky_color(&BANDS, low.lerp(high, 0.25), 0.01)
}

/// A line that shows on both day and night.
fn rule(canvas: &mut Canvas, min: Vec2, size: Vec2) {
    canvas.fill(min, size, WHITE.lerp(BACKGROUND, 0.45), 0.22);
}

fn rule_hours(canvas: &mut Canvas) {
    let mut mark = |y: u32, text: String| {
        rule(canvas, vec2(MARGIN as f32, y as f32), vec2(COLUMNS as f32, 1.0));
        canvas.write(&text, vec2(MARGIN as f32 - 14.0, y as f32 + 7.0), RIGHT, LABEL);
    };
    for hour in (0..=24).step_by(3) {
        mark(SKY_TOP + SKY_ROWS * hour / 24, format!("{hour:02}:00"));
    }
    for hours in (0..=24).step_by(6) {
        mark(LENGTH_TOP + LENGTH_ROWS - LENGTH_ROWS * hours / 24, format!("{hours} h"));
    }
}

/// Marks days, weeks, months, years or decades: the finest that leave room for their names.
fn rule_dates(canvas: &mut Canvas, days: &[Day]) {
    let (starts, pattern): (fn(NaiveDate) -> bool, _) = match days.len() {
        ..=18 => (|_| true, "%-d %b"),
        19..=120 => (|date| date.weekday() == chrono::Weekday::Mon, "%-d %b"),
        121..=400 => (|date| date.day() == 1, "%B"),
        401..=1500 => (|date| date.day() == 1 && date.month0() % 3 == 0, "%b %Y"),
        1501..=9000 => (|date| date.ordinal() == 1, "%Y"),
        _ => (|date| date.ordinal() == 1 && date.year() % 10 == 0, "%Y"),
    };
    for (index, day) in days.iter().enumerate().filter(|(_, day)| starts(day.date)) {
        let x = (MARGIN as f32 + COLUMNS as f32 * index as f32 / days.len() as f32).floor();
        rule(canvas, vec2(x, SKY_TOP as f32), vec2(1.0, (LENGTH_TOP + LENGTH_ROWS - SKY_TOP) as f32));
        let text = day.date.format(pattern).to_string();
        if x + canvas.width_of(&text, LABEL.size) + 20.0 < WIDTH as f32 {
            canvas.write(&text, vec2(x + 10.0, (SKY_TOP + SKY_ROWS + LENGTH_TOP) as f32 / 2.0 + 7.0), LEFT, LABEL);
        }
    }
}

fn write_heading(canvas: &mut Canvas, place: &Place, zone: Zone, days: &[Day]) {
    let lengths = days.iter().filter(|day| zone.has_date(day.date));
    let (Some(first), Some(last)) = (days.first(), days.last()) else { return };
    let mut right = (MARGIN + COLUMNS) as f32;
    for (polar, title, extreme) in [
        (SunState::DownAllDay, ["Polar night", "Shortest"], lengths.clone().min_by_key(|day| day.daylight_s)),
        (SunState::UpAllDay, ["Midnight Sun", "Longest"], lengths.clone().max_by_key(|day| day.daylight_s)),
    ] {
        let (figure, label) = match (lengths.clone().filter(|day| day.sun == polar).count(), extreme) {
            (0, Some(day)) => (day.length(), format!("{}, {}", title[1], day.date.format("%-d %B"))),
            (count, _) => (format!("{count} day{}", if count == 1 { "" } else { "s" }), title[0].into()),
        };
        let widths = [(figure, 92.0, FIGURE), (label, 132.0, LABEL)];
        let widths = widths.map(|(text, y, style)| canvas.write(&text, vec2(right, y), RIGHT, style));
        right -= widths[0].max(widths[1]) + 64.0;
    }

    let position = format!("{:#.2}", place.at);
    let title = match place.name() {
        Some(name) => format!("Daylight in {name}"),
        None => format!("Daylight at {position}"),
    };
    let fitting = TITLE.size * (right - MARGIN as f32) / canvas.width_of(&title, TITLE.size);
    canvas.write(&title, vec2(MARGIN as f32, 92.0), LEFT, Style { size: fitting.min(TITLE.size), ..TITLE });
    let [first, last] = [first, last].map(|day| day.date.format("%-d %B %Y"));
    canvas.write(&format!("{first} to {last}  ·  {position}  ·  {zone}"), vec2(MARGIN as f32, 132.0), LEFT, LABEL);
}

fn write_legend(canvas: &mut Canvas) {
    const BASELINE: f32 = HEIGHT as f32 - 36.0;
    const GAP: f32 = 80.0;
    let mut x = MARGIN as f32;
    for (name, [low, high], _) in BANDS.into_iter().rev() {
        let corner = vec2(x.round(), BASELINE - 17.0);
        rule(canvas, corner - 1.0, Vec2::splat(22.0));
        canvas.fill(corner, Vec2::splat(20.0), swatch(low, high), 1.0);
        x += canvas.write(name, vec2(x + 32.0, BASELINE), LEFT, LABEL) + GAP;
    }
    canvas.fill(vec2(x, BASELINE - 8.0), vec2(20.0, 2.0), NOON, 1.0);
    canvas.write("Solar noon", vec2(x + 32.0, BASELINE), LEFT, LABEL);
}
