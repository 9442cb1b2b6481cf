//! The named sources: what each is called, where it is and whom to credit. The host does the downloading.

use super::{Picture, TILE};
use crate::{Error, Result, error::invalid};
use chrono::{DateTime, Days, Month, NaiveDate, NaiveTime, TimeDelta, Utc};
use std::{io::Cursor, path::Path, sync::Arc};

const NASA: &str = "https://assets.science.nasa.gov/content/dam/science/esd/eo/images";
const GIBS: &str = "https://gibs.earthdata.nasa.gov/wmts/epsg4326/best";
const LIVE_CLOUDS: &str = "https://clouds.matteason.co.uk/images";
const CELESTRAK: &str = "https://celestrak.org/NORAD/elements/gp.php";

/// Each instrument with the first day on which it is used. VIIRS leaves no gaps between its swaths.
const INSTRUMENTS: [(&str, NaiveDate); 3] =
    [("MODIS_Terra", day(2000, 2, 24)), ("VIIRS_SNPP", day(2015, 11, 24)), ("VIIRS_NOAA20", day(2018, 1, 5))];

const fn day(year: i32, month: u32, day: u32) -> NaiveDate {
    NaiveDate::from_ymd_opt(year, month, day).unwrap()
}

/// Something that a scene can name in place of a file.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
#[non_exhaustive]
pub enum Service {
    /// The ground in each month.
    BlueMarble,
    /// The ground and clouds on each day, in tiles.
    Mosaics,
    /// The lights at night.
    BlackMarble,
    /// The newest clouds.
    LiveClouds,
    /// The newest orbital elements of a group of satellites.
    Celestrak,
}

impl Service {
    /// Each with the scene key that takes it, and its name there.
    pub const ALL: [(Self, &str, &str); 5] = [
        (Self::BlueMarble, "day-map", "nasa"),
        (Self::Mosaics, "day-map", "nasa-daily"),
        (Self::BlackMarble, "night-map", "nasa"),
        (Self::LiveClouds, "cloud-map", "live"),
        (Self::Celestrak, "satellites", "celestrak:stations"),
    ];

    /// The one that a key's value names. A file of such a name is written `./nasa`.
    pub fn named(key: &str, name: &Path) -> Option<Self> {
        let stem = |name: &str| name.split_inclusive(':').next().unwrap_or_default().to_lowercase();
        let name = stem(name.to_str()?);
        Self::ALL.iter().find(|(_, its_key, its_name)| *its_key == key && stem(its_name) == name).map(|row| row.0)
    }

    /// The words that should go with a picture made from it.
    pub fn credit(self) -> &'static str {
        match self {
            Self::BlueMarble => "Blue Marble Next Generation: NASA Earth Observatory",
            Self::BlackMarble => "Black Marble: NASA Earth Observatory",
            Self::Mosaics => "Imagery from NASA's Global Imagery Browse Services (GIBS), part of NASA's ESDIS",
            Self::LiveClouds => "Live clouds by Matt Eason. Contains modified EUMETSAT data",
            Self::Celestrak => "Orbital elements from CelesTrak",
        }
    }

    /// The server that it comes from.
    pub fn host(self) -> &'static str {
        let base = match self {
            Self::BlueMarble | Self::BlackMarble => NASA,
            Self::Mosaics => GIBS,
            Self::LiveClouds => LIVE_CLOUDS,
            Self::Celestrak => CELESTRAK,
        };
        base.split('/').nth(2).unwrap_or_default()
    }

    /// Whether each of its files is replaced by a newer one, with no archive.
    pub fn is_live(self) -> bool {
        matches!(self, Self::LiveClouds | Self::Celestrak)
    }
}

/// A map that is one file, in two sizes.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Imagery {
    BlueMarble { month: u32 },
    BlackMarble,
    LiveClouds,
}

impl Imagery {
    /// The file for a frame that needs this width.
    pub fn download(self, width: u32) -> Download {
        let (service, address, megabytes) = match self {
            Self::BlueMarble { month } => {
                let name = Month::try_from(month as u8).map_or(String::new(), |month| month.name().to_lowercase());
                let (size, megabytes) = if width > 5400 { ("21600x10800", 25) } else { ("5400x2700", 2) };
                let address = format!("{NASA}/bmng/bmng-base/{name}/world.2004{month:02}.3x{size}.jpg");
                (Service::BlueMarble, address, megabytes)
            }
            Self::BlackMarble => {
                let (size, megabytes) = if width > 3600 { ("3km", 3) } else { ("01deg", 1) };
                let address = format!("{NASA}/imagerecords/144000/144897/BlackMarble_2016_{size}_gray.jpg");
                (Service::BlackMarble, address, megabytes)
            }
            Self::LiveClouds => {
                let (size, megabytes) = if width > 5400 { ("8192x4096", 6) } else { ("4096x2048", 2) };
                (Service::LiveClouds, format!("{LIVE_CLOUDS}/{size}/clouds.jpg"), megabytes)
            }
        };
        Download { service, date: None, address, usual_bytes: megabytes * 1_000_000 }
    }
}

/// One file of a [`Service`].
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
#[non_exhaustive]
pub struct Download {
    /// Whose it is.
    pub service: Service,
    /// The day that a tile shows.
    date: Option<NaiveDate>,
    /// Its URL.
    pub address: String,
    /// About how large it is.
    pub usual_bytes: u64,
}

impl Download {
    /// The address under which a day's tiles lie.
    pub(crate) fn mosaic_address(date: NaiveDate) -> String {
        let (instrument, _) = INSTRUMENTS.iter().rfind(|(_, first)| *first <= date).unwrap_or(&INSTRUMENTS[0]);
        format!("{GIBS}/{instrument}_CorrectedReflectance_TrueColor/default/{date}/250m")
    }

    pub(crate) fn tile(date: NaiveDate, level: u32, row: u32, column: u32) -> Self {
        let address = format!("{}/{level}/{row}/{column}.jpg", Self::mosaic_address(date));
        Self { service: Service::Mosaics, date: Some(date), address, usual_bytes: 70_000 }
    }

    /// The OMM JSON for a name such as `celestrak:stations`, if it is such a name.
    pub(crate) fn elements(name: &Path) -> Option<Result<Self>> {
        Service::named("satellites", name)?;
        let group = name.to_str()?.split_once(':')?.1.trim().to_lowercase();
        if !(1..=64).contains(&group.len()) || !group.chars().all(|c| c.is_ascii_alphanumeric() || c == '-') {
            return Some(Err(invalid!("'{group}' is not one of CelesTrak's groups, such as stations or gps-ops")));
        }
        let address = format!("{CELESTRAK}?GROUP={group}&FORMAT=JSON");
        Some(Ok(Self { service: Service::Celestrak, date: None, address, usual_bytes: 1_000_000 }))
    }

    /// Refuses a day for which there can be no tile.
    pub fn check_date(&self, now: DateTime<Utc>) -> Result<()> {
        let days = INSTRUMENTS[0].1..=now.date_naive();
        let Some(date) = self.date.filter(|date| !days.contains(date)) else { return Ok(()) };
        Err(self.failure(format!("nasa-daily runs from {} to today, so it has no {date}", days.start())))
    }

    /// A longer reply is refused.
    pub fn most_bytes(&self) -> u64 {
        if self.service == Service::Mosaics { 4_000_000 } else { 100_000_000 }
    }

    /// How long a copy that was fetched at this time stays current, unless it does so for good.
    pub fn lifetime(&self, fetched: DateTime<Utc>) -> Option<TimeDelta> {
        // A mosaic fills in until the day has ended all round the Earth and has been processed.
        let is_filling = |date: NaiveDate| fetched < (date + Days::new(2)).and_time(NaiveTime::MIN).and_utc();
        match self.service {
            Service::LiveClouds => Some(TimeDelta::hours(1)),
            Service::Celestrak => Some(TimeDelta::hours(2)),
            _ => self.date.is_some_and(is_filling).then_some(TimeDelta::hours(1)),
        }
    }

    /// Says what is wrong with a reply, unless it is whole and of the right kind.
    pub fn check(&self, bytes: &[u8]) -> Result<(), String> {
        if self.service == Service::Celestrak {
            let records: Vec<serde_json::Value> = serde_json::from_slice(bytes).unwrap_or_default();
            let are_elements = !records.is_empty() && records.iter().all(|record| record.get("EPOCH").is_some());
            return are_elements.then_some(()).ok_or("the reply is not a list of orbital elements".into());
        }
        let picture = Picture::open_map(Box::new(Cursor::new(bytes)), "the reply");
        let picture = picture.map_err(|_| "the reply is not a picture")?;
        let (width, height) = picture.size();
        if self.service == Service::Mosaics && (width, height) != (TILE, TILE) {
            return Err(format!("the reply is {width}x{height}, and a tile is {TILE}x{TILE}"));
        }
        picture.verify().map_err(|cause| cause.to_string())
    }

    /// The error for when it cannot be had.
    pub fn failure(&self, cause: impl ToString) -> Error {
        Error::Download { address: self.address.clone(), cause: cause.to_string() }
    }
}

/// How a host gets the named sources.
pub trait Downloader: Send + Sync {
    /// The file's bytes. Those of a live service stay the same from one call to the next.
    fn get(&self, download: &Download) -> Result<Arc<[u8]>>;

    /// Gets several at once, so that [`get`](Self::get) has them at hand.
    fn prefetch(&self, _downloads: &[Download]) -> Result<()> {
        Ok(())
    }

    /// Makes `get` give the version of a live file that has this CRC-32, if that is still kept.
    fn recall(&self, _address: &str, _checksum: u32) -> bool {
        false
    }

    /// How many bytes it can keep.
    fn room(&self) -> u64 {
        u64::MAX
    }

    /// Says where an old copy has stood in for a download that failed. Each is given once.
    fn take_warnings(&self) -> Vec<String> {
        Vec::new()
    }
}
