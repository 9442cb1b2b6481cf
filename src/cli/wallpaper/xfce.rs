//! Xfce, which has settings for each monitor and workspace, and keeps those of monitors that are long gone.

use std::collections::BTreeSet;
use std::ffi::OsStr;
use std::process::Command;

use super::monitor::Monitor;
use super::program::output;
use super::wall::Wall;
use crate::{Error, Result};

const IMAGE: &str = "/last-image";
/// The values of `image-style` that show a picture on its own monitor, from centred to zoomed.
const STYLES: [&str; 5] = ["1", "2", "3", "4", ZOOMED];
const ZOOMED: &str = "5";

pub fn picture(monitors: &[Monitor]) -> Option<String> {
    let existing = backdrops().ok()?;
    monitors.iter().flat_map(|monitor| backdrops_of(monitor, &existing)).find_map(|name| get(&(name + IMAGE)))
}

pub fn show(wall: &Wall) -> Result<()> {
    let existing = backdrops()?;
    for (monitor, file) in wall.save_each()? {
        let backdrops = backdrops_of(monitor, &existing);
        if backdrops.is_empty() {
            return Err(Error::System("cannot tell Xfce which monitor is meant; set DISPLAY as it is there".into()));
        }
        for backdrop in backdrops {
            let style = format!("{backdrop}/image-style");
            if !get(&style).is_some_and(|style| STYLES.contains(&style.as_str())) {
                set(&style, "int", ZOOMED.as_ref())?;
            }
            set(&(backdrop + IMAGE), "string", file.as_ref())?;
        }
    }
    Ok(())
}

/// The folders of settings that name a picture.
fn backdrops() -> Result<Vec<String>> {
    Ok(output(xfconf().arg("--list"))?.lines().filter_map(|name| name.strip_suffix(IMAGE)).map(String::from).collect())
}

/// The folders that a monitor reads, whether or not they exist yet. One with no name may be reading any.
fn backdrops_of(monitor: &Monitor, existing: &[String]) -> Vec<String> {
    if monitor.name.is_empty() {
        return existing.to_vec();
    }
    let count = output(xfconf_of("xfwm4").args(["--property", "/general/workspace_count"]));
    let workspaces: BTreeSet<u32> = (existing.iter())
        .filter_map(|backdrop| backdrop.rsplit_once("/workspace")?.1.parse().ok())
        .chain(0..count.ok().and_then(|count| count.parse().ok()).unwrap_or(1))
        .chain(get("/backdrop/single-workspace-number").and_then(|number| number.parse::<u32>().ok()))
        .collect();
    let name: String = monitor.name.split_whitespace().collect();
    workspaces.iter().map(|workspace| format!("/backdrop/screen0/monitor{name}/workspace{workspace}")).collect()
}

fn get(property: &str) -> Option<String> {
    output(xfconf().args(["--property", property])).ok()
}

fn set(property: &str, kind: &str, value: &OsStr) -> Result<()> {
    output(xfconf().args(["--create", "--type", kind, "--property", property, "--set"]).arg(value)).map(drop)
}

fn xfconf() -> Command {
    xfconf_of("xfce4-desktop")
}

fn xfconf_of(channel: &str) -> Command {
    let mut command = Command::new("xfconf-query");
    // In cron's locale it refuses any name that is not ASCII.
    command.args(["--channel", channel]).env("LC_ALL", "C.UTF-8");
    command
}
