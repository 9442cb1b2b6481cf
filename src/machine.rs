//! What the viewer and the command line ask of the machine. Nothing else may: a frame depends on its scene alone.

use crate::{Error, Result, world::Zone};
use chrono::{DateTime, SubsecRound, Utc};
use std::{env, io::Write, path::PathBuf, time::SystemTime};

/// The present, to the millisecond.
pub(crate) fn now() -> DateTime<Utc> {
    DateTime::<Utc>::from(SystemTime::now()).trunc_subsecs(3)
}

/// The zone that `--tz local` means.
pub(crate) fn local_zone() -> Result<Zone> {
    match env::var("TZ") {
        Ok(name) if !name.is_empty() && !name.contains("localtime") => name.trim_start_matches(':').parse(),
        _ => iana_time_zone::get_timezone()
            .map_err(|cause| Error::System(format!("cannot find this machine's time zone ({cause}); name it in --tz")))?
            .parse(),
    }
}

/// Writes a line of standard error, if anyone is there to read it.
pub(crate) fn warn(message: &str) {
    let _ = writeln!(std::io::stderr(), "warning: {message}");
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
