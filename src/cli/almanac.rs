//! `daylit almanac`

use std::path::{Path, PathBuf};

use chrono::{DateTime, Datelike, Days, DurationRound, NaiveDate, TimeDelta, Utc};

use super::{
    print,
    rows::{Format, Record, append, stream},
    scene_args::{SceneArgs, Subset},
};
use crate::{
    Result,
    error::invalid,
    export, machine,
    media::AtomicFile,
    scene::Key,
    world::{Almanac, Day, DayEvent, Observer, SunState, TimeSpec, YEARS, Zone},
};

const DAYS_PER_BATCH: usize = 64;

/// The columns of the table for several days.
const COLUMNS: [(&str, DayEvent); 7] = [
    ("Dawn", DayEvent::CivilDawn),
    ("Sunrise", DayEvent::Sunrise),
    ("Noon", DayEvent::Noon),
    ("Sunset", DayEvent::Sunset),
    ("Dusk", DayEvent::CivilDusk),
    ("Moonrise", DayEvent::Moonrise),
    ("Moonset", DayEvent::Moonset),
];

#[derive(clap::Args)]
#[command(after_help = "Examples:
  daylit almanac --place Tromsø
  daylit almanac --place \"Paris, US\" --date 2024-06-01 --days 30 --format csv
  daylit almanac --place Reykjavik --plot daylight.png")]
pub(super) struct Args {
    /// First local day [default: today; with --plot and no --days, 1 January]
    #[arg(long, value_name = "DATE")]
    date: Option<TimeSpec>,
    /// Number of days [default: 1; with --plot, a year]
    #[arg(long, value_name = "N", allow_hyphen_values = true, value_parser = clap::value_parser!(u32).range(1..))]
    days: Option<u32>,
    /// Draw the days as a PNG or JPEG chart, and print them only if --format is given
    #[arg(long, value_name = "FILE")]
    plot: Option<PathBuf>,
    /// How to print the days [default: text]
    #[arg(long, value_enum, ignore_case = true)]
    format: Option<Format>,
    #[command(flatten)]
    scene: SceneArgs<Whereabouts>,
}

/// The place, its altitude and the zone.
pub(super) struct Whereabouts;

impl Subset for Whereabouts {
    fn takes(key: &Key) -> bool {
        ["place", "altitude", "tz"].contains(&key.name.as_str())
    }
}

impl Args {
    pub(super) fn run(self) -> Result<()> {
        let scene = self.scene.load()?;
        let place = scene
            .place
            .as_ref()
            .ok_or_else(|| invalid!("an almanac needs a place; add --place Tokyo or --place LAT,LON"))?;
        let zone = scene.zone();
        let observer = Observer::above(place.at, scene.altitude);
        let (first, count) = self.dates(self.date.unwrap_or(scene.time).resolve_date(machine::now(), zone)?)?;

        if let Some(output) = &self.plot {
            if output == Path::new("-") && self.format.is_some() {
                return Err(invalid!("--plot - and --format both need standard output; give --plot a file name"));
            }
            AtomicFile::check_not_input(output, &self.scene.file)?;
            export::plot_daylight(place, scene.altitude, zone, first, count, output)?;
        }
        let Some(format) = self.format.or(self.plot.is_none().then_some(Format::Text)) else { return Ok(()) };

        let days = |indices: std::ops::Range<usize>| {
            let mut almanac = Almanac::of(observer, zone);
            let dates = indices.map(move |index| first + Days::new(index as u64));
            dates.filter(move |&date| zone.has_date(date)).map(move |date| almanac.day(date))
        };
        let height = if scene.altitude > 0.0 { format!(", {} km up", scene.altitude) } else { String::new() };
        match format {
            Format::Text if count == 1 => print(&format!("{place:#.4}{height}, zone {zone}\n"))?,
            Format::Text => print(&format!("{place:#.4}{height}, zone {zone}\n\n{}", table_heading()))?,
            Format::Csv => {
                print(&Record::header(|record| fields(&Almanac::of(observer, zone).day(first), zone, format, record)))?
            }
            Format::Json => {}
        }
        stream(count as usize, DAYS_PER_BATCH, |indices, out| {
            for day in days(indices) {
                match format {
                    Format::Text if count == 1 => sheet(&day, zone, out),
                    Format::Text => table_line(&day, zone, out),
                    _ => Record::write(out, format, |record| fields(&day, zone, format, record)),
                }
            }
        })
    }

    /// The first day and the number of days.
    fn dates(&self, date: NaiveDate) -> Result<(NaiveDate, u32)> {
        let (first, count) = match (self.days, &self.plot) {
            (Some(days), _) => (date, days),
            (None, None) => (date, 1),
            (None, Some(_)) => {
                let first = date.with_ordinal(1).filter(|_| self.date.is_none()).unwrap_or(date);
                (first, ((first + chrono::Months::new(12)) - first).num_days() as u32)
            }
        };
        match first.checked_add_days(Days::new(u64::from(count) - 1)) {
            Some(last) if YEARS.contains(&last.year()) => Ok((first, count)),
            _ => Err(invalid!(
                "{count} days from {first} run past {}, the last supported year; lower --days",
                YEARS.end - 1
            )),
        }
    }
}

/// In CSV each kind of event has a column, which holds none, one or two times.
fn fields(day: &Day, zone: Zone, format: Format, record: &mut Record) {
    record.word("date", &day.date);
    record.word("tz", &zone);
    record.number("daylight_s", day.daylight_s.into(), 0);
    record.word("sun", &day.sun.name());
    if format == Format::Json {
        return record.objects("events", &day.events, |record, (event, time)| {
            record.word("event", &event.name());
            record.time("time", *time, zone);
        });
    }
    for event in DayEvent::ALL {
        let times: Vec<String> = day.times(event).map(|time| TimeSpec::from(zone.local(time)).to_string()).collect();
        record.word(event.name(), &times.join(" "));
    }
}

fn daylight(day: &Day) -> String {
    match day.sun {
        SunState::Normal => day.length(),
        polar => polar.name().into(),
    }
}

fn sheet(day: &Day, zone: Zone, out: &mut String) {
    let summary = if day.sun == SunState::Normal { "daylight" } else { "the Sun is" };
    append!(out, "{}: {summary} {}\n\n", day.date.format("%A %Y-%m-%d"), daylight(day));
    for (event, time) in &day.events {
        let mut title = event.name().replace('_', " ");
        title[..1].make_ascii_uppercase();
        append!(out, "  {} {:<5} {title}\n", zone.local(*time).time(), zone.abbreviation(*time));
    }
}

fn table_heading() -> String {
    format!("Date          {}  Daylight\n", COLUMNS.map(|(title, _)| format!("{title:>9}")).concat())
}

fn table_line(day: &Day, zone: Zone, out: &mut String) {
    let to_minute = |time: DateTime<Utc>| {
        let local = zone.local(time);
        let rounded = local.duration_round(TimeDelta::minutes(1)).unwrap_or(local);
        if rounded.date_naive() == day.date { rounded.format("%H:%M").to_string() } else { "24:00".into() }
    };
    append!(out, "{}", day.date.format("%a %Y-%m-%d"));
    for (_, event) in COLUMNS {
        let times: Vec<String> = day.times(event).map(to_minute).collect();
        append!(out, " {:>8}", if times.is_empty() { "-".into() } else { times.join("/") });
    }
    append!(out, "  {}\n", daylight(day));
}
