//! What the viewer and the command line ask of the machine. Nothing else may: a frame depends on its scene alone.

use crate::{Error, Result, world::Zone};
use chrono::{DateTime, SubsecRound, Utc};
use std::{env, time::SystemTime};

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
