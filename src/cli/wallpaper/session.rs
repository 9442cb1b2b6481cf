//! Finding the desktop session from cron, whose jobs inherit nothing from it.

use std::os::unix::process::CommandExt;
use std::path::PathBuf;
use std::process::Command;

use super::program::output;
use super::{this_command, variable};
use crate::{Error, Result};

/// What desktops tell the user's systemd about themselves at login.
const VARIABLES: [&str; 7] = [
    "XDG_CURRENT_DESKTOP",
    "DBUS_SESSION_BUS_ADDRESS",
    "DISPLAY",
    "XAUTHORITY",
    "WAYLAND_DISPLAY",
    "SWAYSOCK",
    "HYPRLAND_INSTANCE_SIGNATURE",
];

/// If the user's session has variables that this process lacks, starts again with them and does not return.
pub fn join() -> Result<()> {
    let inherited = variable("XDG_RUNTIME_DIR").map(PathBuf::from).filter(|folder| folder.is_dir());
    let is_inside = inherited.is_some() && variable("XDG_CURRENT_DESKTOP").is_some();
    let runtime = inherited.unwrap_or_else(|| format!("/run/user/{}", rustix::process::getuid().as_raw()).into());
    if is_inside || !runtime.is_dir() {
        return Ok(());
    }
    let mut systemctl = Command::new("systemctl");
    let listing = output(systemctl.args(["--user", "show-environment"]).env("XDG_RUNTIME_DIR", &runtime));
    let session = || listing.as_deref().unwrap_or_default().lines().filter_map(|line| line.split_once('='));

    // A display that was asked for by name stands, even if it is not the session's.
    let display = session().find(|(name, _)| *name == "DISPLAY").map(|(_, value)| value.into());
    let is_elsewhere = variable("DISPLAY").is_some() && variable("DISPLAY") != display;
    let lacks =
        |(name, value): &(&str, &str)| VARIABLES.contains(name) && !value.is_empty() && variable(name).is_none();
    if is_elsewhere || !session().any(|entry| lacks(&entry)) {
        return Ok(());
    }
    let cause = this_command()?.env("XDG_RUNTIME_DIR", runtime).envs(session().filter(lacks)).exec();
    Err(Error::io("start daylit in the desktop session")(cause))
}
