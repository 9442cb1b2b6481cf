//! macOS, through AppKit in `osascript`. daylit itself never becomes an application, which would take the keyboard's
//! focus and a place in the Dock.

use std::ffi::OsStr;
use std::path::PathBuf;
use std::process::Command;

use super::monitor::{Area, Monitor};
use super::program::output;
use super::wall::Wall;
use crate::{Error, Result};

const PRELUDE: &str = "ObjC.import('AppKit');
    const screens = ObjC.unwrap($.NSScreen.screens);
    const workspace = $.NSWorkspace.sharedWorkspace;";
/// AppKit's y runs up.
const MONITORS: &str = "return JSON.stringify(screens.map(screen => {
    const { origin, size } = screen.frame;
    const start = [origin.x, -origin.y - size.height].map(Math.round);
    return [screen.localizedName.js, start, [size.width, size.height].map(Math.round), screen.backingScaleFactor];
}));";
const PICTURE: &str = "return workspace.desktopImageURLForScreen(screens[0]).path.js;";
/// The words are each monitor's file, then each one's name.
const SHOW: &str = "const names = words.splice(words.length / 2);
    for (const screen of screens) {
        const url = $.NSURL.fileURLWithPath(words[Math.max(names.indexOf(screen.localizedName.js), 0)]);
        if (!workspace.setDesktopImageURLForScreenOptionsError(url, screen, $({}), null)) {
            throw new Error('macOS refused the picture');
        }
    }";

pub fn monitors() -> Result<Vec<Monitor>> {
    let screens: Vec<(String, [i32; 2], [i32; 2], f64)> = serde_json::from_str(&output(&mut script(MONITORS))?)
        .map_err(|cause| Error::System(format!("osascript gave no list of monitors: {cause}")))?;
    let monitor = |(name, start, size, scale)| {
        let area = Area::new(start, size);
        Monitor { name, area, pixels: area.pixels(scale) }
    };
    Ok(screens.into_iter().map(monitor).collect())
}

pub fn picture() -> Option<String> {
    output(&mut script(PICTURE)).ok()
}

pub fn show(wall: &Wall) -> Result<()> {
    let (names, files): (Vec<&OsStr>, Vec<PathBuf>) =
        wall.save_each()?.into_iter().map(|(monitor, file)| (OsStr::new(&monitor.name), file)).unzip();
    output(script(SHOW).args(files).args(names)).map(drop)
}

/// Runs a function's body on the `words` that follow it.
fn script(body: &str) -> Command {
    let mut command = Command::new("osascript");
    command.args(["-l", "JavaScript", "-e", &format!("function run(words) {{ {PRELUDE} {body} }}")]);
    command
}
