//! What the viewer and the command line ask of the machine. Nothing else may: a frame depends on its scene alone.

use crate::{Error, Result, error::invalid, world::Zone};
use chrono::{DateTime, SubsecRound, Utc};
use std::{
    env,
    fs::{self, File},
    io::{self, BufRead, Read, Write},
    path::{Path, PathBuf},
    sync::LazyLock,
    time::SystemTime,
};

/// The present, to the millisecond.
pub(crate) fn now() -> DateTime<Utc> {
    DateTime::<Utc>::from(SystemTime::now()).trunc_subsecs(3)
}

/// The zone that `--tz local` means: the one in which `date` shows the time.
pub(crate) fn local_zone() -> Result<Zone> {
    let system_file = Path::new("/etc/localtime");
    let zone = match env::var_os("TZ") {
        Some(value) => {
            let value = value.to_string_lossy();
            let file = zone_folder().join(value.trim_start_matches(':'));
            match Zone::from_tz(&value) {
                Err(_) if file.is_file() || value.trim_start_matches(':').starts_with('/') => zone_in(&file),
                zone => zone,
            }
        }
        None if !cfg!(unix) => {
            iana_time_zone::get_timezone().map_err(|cause| invalid!("{cause}")).and_then(|name| name.parse())
        }
        None if system_file.exists() => zone_in(system_file),
        None => Ok(Zone::UTC),
    };
    zone.map_err(|cause| Error::System(format!("cannot find this machine's time zone ({cause}); name it in --tz")))
}

/// The system's TZif file for a zone, if the system's rules are of a later release than the built-in ones.
pub(crate) fn newer_zone_rules(name: &str) -> Option<Vec<u8>> {
    static IS_NEWER: LazyLock<bool> = LazyLock::new(|| {
        // Linux names the release at the end of the first line of one file, and macOS of the other.
        ["tzdata.zi", "+VERSION"].iter().any(|file| {
            let start = read_zone_file(&zone_folder().join(file)).unwrap_or_default();
            let line = start.as_slice().lines().next().and_then(Result::ok).unwrap_or_default();
            let release = line.rsplit(' ').next().unwrap_or_default();
            release.starts_with(|c: char| c.is_ascii_digit()) && release > jiff_tzdb::VERSION
        })
    });
    // Every IANA name starts with a capital, unlike `localtime`, `posixrules` and any path that leaves the folder.
    let is_name = name.split('/').all(|part| part.starts_with(|c: char| c.is_ascii_uppercase()));
    (is_name && *IS_NEWER).then(|| read_zone_file(&zone_folder().join(name)).ok())?
}

fn zone_folder() -> PathBuf {
    env::var_os("TZDIR").filter(|folder| !folder.is_empty()).unwrap_or("/usr/share/zoneinfo".into()).into()
}

fn zone_in(path: &Path) -> Result<Zone> {
    let file = read_zone_file(path).map_err(Error::io(format!("read {}", path.display())))?;
    let target = fs::canonicalize(path).unwrap_or(path.into());
    Zone::from_tzif(&target.to_string_lossy(), &file).ok_or_else(|| invalid!("{} is not a zone file", path.display()))
}

fn read_zone_file(path: &Path) -> io::Result<Vec<u8>> {
    const LONGEST: u64 = 1 << 16;
    let mut bytes = Vec::new();
    File::open(path)?.take(LONGEST).read_to_end(&mut bytes)?;
    Ok(bytes)
}

/// Writes a line of standard error, if anyone is there to read it.
pub(crate) fn warn(message: &str) {
    let _ = writeln!(io::stderr(), "warning: {message}");
}

pub(crate) fn print_warnings(warnings: &[String]) {
    warnings.iter().for_each(|warning| warn(warning));
}

/// Where programs keep this user's data.
pub(crate) fn data_folder() -> Result<PathBuf> {
    let usual = if cfg!(target_os = "macos") { "Library/Application Support" } else { ".local/share" };
    let chosen = env::var_os(if cfg!(windows) { "LOCALAPPDATA" } else { "XDG_DATA_HOME" }).map(PathBuf::from);
    let data = chosen.into_iter().chain(env::home_dir().map(|home| home.join(usual))).find(|path| path.is_absolute());
    data.ok_or_else(|| Error::System("cannot find your home folder; set HOME".into()))
}
