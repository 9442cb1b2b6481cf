//! `daylit events`

use chrono::{DateTime, TimeDelta, Utc};

use super::{
    almanac::Whereabouts,
    print,
    rows::{Format, Record, append, stream},
    scene_args::SceneArgs,
};
use crate::{
    Result, machine,
    world::{Event, EventKind, LocalEclipse, Observer, Span, TimeSpec, Zone, check_range, dynamical_time, events},
};

/// The range is searched in pieces of this length, side by side.
const PIECE: TimeDelta = TimeDelta::days(366);
/// 2100-01-01, just past the supported years.
const END_OF_TIME: DateTime<Utc> = DateTime::from_timestamp_nanos(4_102_444_800_000_000_000);
const LOCAL_FIELDS: [&str; 8] =
    ["type", "begin", "peak", "end", "central_begin", "central_end", "obscuration", "elevation"];

#[derive(clap::Args)]
#[command(after_help = "Examples:
  daylit events
  daylit events --place Luxor --from 2027-01-01
  daylit events --from 2024-01-01 --to 2030-01-01 --tz Europe/Madrid --format json")]
pub(super) struct Args {
    /// Start of the range [default: now]
    #[arg(long, value_name = "TIME")]
    from: Option<TimeSpec>,
    /// End of the range, which is left out [default: a year after --from]
    #[arg(long, value_name = "TIME")]
    to: Option<TimeSpec>,
    /// How to print the events
    #[arg(long, value_enum, default_value_t, ignore_case = true)]
    format: Format,
    #[command(flatten)]
    scene: SceneArgs<Whereabouts>,
}

impl Args {
    pub(super) fn run(self) -> Result<()> {
        let scene = self.scene.load()?;
        let (now, zone) = (machine::now(), scene.zone());
        let from = self.from.unwrap_or(scene.time).resolve(now, zone)?;
        let to = match self.to {
            Some(to) => to.resolve_end(now, zone)?,
            None => Span::from_months(12).add_to(from, 1, zone).unwrap_or(END_OF_TIME),
        };
        check_range(from, to)?;

        let observer = scene.place.as_ref().map(|place| Observer::above(place.at, scene.altitude));
        let row = |event: &Event, record: &mut Record| {
            fields(event, zone, record);
            if let Some(observer) = &observer {
                match event.seen_by(observer) {
                    Some(local) => record.object("local", |record| local_fields(&local, zone, record)),
                    None if self.format == Format::Csv => {
                        record.object("local", |record| LOCAL_FIELDS.into_iter().for_each(|name| record.blank(name)));
                    }
                    None if is_solar_eclipse(event) => record.null("local"),
                    None => {}
                }
            }
        };

        if self.format == Format::Csv {
            print(&Record::header(|record| row(&Event { time: from, kind: EventKind::Equinox }, record)))?;
        }
        let edge = |piece: usize| (from + PIECE * piece as i32).min(to);
        stream(((to - from).num_days() / PIECE.num_days()) as usize + 1, 1, |pieces, out| {
            for event in events(edge(pieces.start), edge(pieces.end)) {
                match self.format {
                    Format::Text => {
                        line(&event, zone, out);
                        if let Some(observer) = observer.filter(|_| is_solar_eclipse(&event)) {
                            local_line(&event, &observer, zone, out);
                        }
                    }
                    format => Record::write(out, format, |record| row(&event, record)),
                }
            }
        })
    }
}

fn fields(event: &Event, zone: Zone, record: &mut Record) {
    record.word("event", &event.name());
    record.time("time", event.time, zone);
    record.word("tt", &dynamical_time(event.time).format("%Y-%m-%dT%H:%M:%S%.3f"));
    match event.eclipse() {
        Some(eclipse) => {
            record.word("type", &eclipse.kind.name());
            record.number("magnitude", eclipse.magnitude, 4);
        }
        None => ["type", "magnitude"].into_iter().for_each(|name| record.blank(name)),
    }
    match event.kind {
        EventKind::SolarEclipse(eclipse) => {
            record.number("gamma", eclipse.gamma, 4);
            record.number("lat", eclipse.at.lat, 2);
            record.number("lon", eclipse.at.lon, 2);
        }
        _ => ["gamma", "lat", "lon"].into_iter().for_each(|name| record.blank(name)),
    }
}

fn local_fields(local: &LocalEclipse, zone: Zone, record: &mut Record) {
    let [kind, times @ .., obscuration, elevation] = LOCAL_FIELDS;
    record.word(kind, &local.kind.name());
    let [central_begin, central_end] = local.central.map_or([None; 2], |contacts| contacts.map(Some));
    let contacts = [Some(local.begin), Some(local.peak), Some(local.end), central_begin, central_end];
    for (name, time) in times.into_iter().zip(contacts) {
        match time {
            Some(time) => record.time(name, time, zone),
            None => record.null(name),
        }
    }
    record.number(obscuration, local.obscuration, 4);
    record.number(elevation, local.elevation, 2);
}

fn is_solar_eclipse(event: &Event) -> bool {
    matches!(event.kind, EventKind::SolarEclipse(_))
}

fn local_line(event: &Event, observer: &Observer, zone: Zone, out: &mut String) {
    let Some(local) = event.seen_by(observer) else { return out.push_str("    Not seen from here\n") };
    let clock = |time| zone.local(time).time();
    append!(out, "    Here: partial from {} to {}", clock(local.begin), clock(local.end));
    if let Some([begin, end]) = local.central {
        let (kind, seconds) = (local.kind.name(), (end - begin).num_seconds());
        append!(out, ", {kind} from {} to {} ({} min {:02} s)", clock(begin), clock(end), seconds / 60, seconds % 60);
    }
    // Rounded down, so that only totality is 100%.
    append!(out, "; {:.1}% covered at {}", (local.obscuration * 1e3).floor() / 10.0, clock(local.peak));
    if local.elevation > observer.sunrise_deg() {
        append!(out, ", with the Sun at {}°\n", local.elevation.round() as i32);
    } else {
        out.push_str(", when the Sun is below the horizon\n");
    }
}

fn line(event: &Event, zone: Zone, out: &mut String) {
    append!(
        out,
        "{} {:<5} {event}",
        zone.local(event.time).format("%a %Y-%m-%d %H:%M:%S"),
        zone.abbreviation(event.time)
    );
    if let Some(eclipse) = event.eclipse() {
        let place = if is_solar_eclipse(event) { "greatest at" } else { "overhead at" };
        append!(out, ", magnitude {:.3}, {place} {:#.1}", eclipse.magnitude, eclipse.at);
    }
    out.push('\n');
}
