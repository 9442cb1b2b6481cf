//! Asking each desktop for its background, and setting it. Names travel as arguments or are escaped.

use std::path::{Path, PathBuf};
use std::process::Command;
use std::{env, fs};

use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, percent_decode_str, percent_encode};

use super::monitor::Monitor;
use super::program::{Setter, output};
use super::wall::Wall;
use super::{macos, variable, x11, xfce};
use crate::{Error, Result};

const ESCAPED_IN_URI: &AsciiSet = &NON_ALPHANUMERIC.remove(b'/').remove(b'.').remove(b'-').remove(b'_');
/// These cover the X11 root window with a background of their own.
const UNSUPPORTED: [&str; 6] = ["mate", "lxde", "lxqt", "deepin", "ukui", "enlightenment"];

/// Gives each of Plasma's desktops the picture of the nearest of `monitors`, which are `[x, y, uri]`.
const PLASMA_SCRIPT: &str = "for (const desktop of desktops().filter(desktop => desktop.screen >= 0)) {
    const screen = screenGeometry(desktop.screen);
    const distance = monitor => Math.hypot(monitor[0] - screen.left, monitor[1] - screen.top);
    desktop.wallpaperPlugin = 'org.kde.image';
    desktop.currentConfigGroup = ['Wallpaper', 'org.kde.image', 'General'];
    desktop.writeConfig('Image', monitors.reduce((a, b) => distance(b) < distance(a) ? b : a)[2]);
}";

pub enum Desktop {
    /// GNOME or a relative, with the settings schema that holds its background.
    Gnome(&'static str),
    Kde,
    Xfce,
    Sway,
    X11,
    MacOs,
    #[cfg(windows)]
    Windows,
    Other(Setter),
}

impl Desktop {
    /// The desktop that the environment names.
    pub fn find() -> Result<Self> {
        match env::consts::OS {
            #[cfg(windows)]
            "windows" => Ok(Self::Windows),
            "macos" => Ok(Self::MacOs),
            _ => Self::of_session(),
        }
    }

    fn of_session() -> Result<Self> {
        let names = variable("XDG_CURRENT_DESKTOP").unwrap_or_default().to_string_lossy().to_lowercase();
        let named = names.split(':').find_map(|name| match name {
            "gnome" | "unity" | "budgie" | "pantheon" => Some(Self::Gnome("org.gnome.desktop.background")),
            "cinnamon" | "x-cinnamon" => Some(Self::Gnome("org.cinnamon.desktop.background")),
            "kde" => Some(Self::Kde),
            "xfce" => Some(Self::Xfce),
            "sway" => Some(Self::Sway),
            _ => None,
        });
        let has_its_own = names.split(':').any(|name| UNSUPPORTED.contains(&name));
        match named {
            Some(desktop) => Ok(desktop),
            None if variable("SWAYSOCK").is_some() => Ok(Self::Sway),
            None if has_its_own || variable("WAYLAND_DISPLAY").is_some() => Err(Error::System(format!(
                "cannot set the background of this desktop ({}); give its own wallpaper tool in --set-with",
                if names.is_empty() { "Wayland" } else { &names }
            ))),
            None if variable("DISPLAY").is_some() => Ok(Self::X11),
            None => Err(Error::System(
                "found no desktop session; log in to one, or set DISPLAY and XDG_CURRENT_DESKTOP as they are there"
                    .into(),
            )),
        }
    }

    /// Whether it takes one picture of all the monitors.
    pub fn takes_layout(&self) -> bool {
        match self {
            Self::Gnome(_) => true,
            Self::Other(setter) => setter.takes_layout(),
            _ => false,
        }
    }

    /// The picture that is showing, if the desktop tells.
    pub fn picture(&self, monitors: &[Monitor]) -> Option<PathBuf> {
        let text = match self {
            Self::Gnome(schema) => {
                let is_dark =
                    gsettings_get("org.gnome.desktop.interface", "color-scheme").is_ok_and(|s| s == "prefer-dark");
                let dark = is_dark.then(|| gsettings_get(schema, "picture-uri-dark").ok()).flatten();
                dark.or_else(|| gsettings_get(schema, "picture-uri").ok())?
            }
            Self::Kde => {
                let folder = variable("XDG_CONFIG_HOME")
                    .map(PathBuf::from)
                    .or_else(|| Some(env::home_dir()?.join(".config")))?;
                let settings = fs::read_to_string(folder.join("plasma-org.kde.plasma.desktop-appletsrc")).ok()?;
                settings.lines().find_map(|line| line.strip_prefix("Image="))?.to_owned()
            }
            Self::Xfce => xfce::picture(monitors)?,
            Self::MacOs => macos::picture()?,
            #[cfg(windows)]
            Self::Windows => super::windows::picture()?,
            Self::Sway | Self::X11 | Self::Other(_) => return None,
        };
        let path = text
            .strip_prefix("file://")
            .map_or(text.as_str().into(), |uri| percent_decode_str(uri).decode_utf8_lossy());
        (!path.is_empty()).then(|| path.into_owned().into())
    }

    /// Saves the pictures and shows them.
    pub fn show(&self, wall: &Wall) -> Result<()> {
        match self {
            Self::Gnome(schema) => show_on_gnome(schema, wall),
            Self::Kde => show_on_kde(wall),
            Self::Xfce => xfce::show(wall),
            Self::Sway => show_on_sway(wall),
            Self::X11 => x11::show(wall),
            Self::MacOs => macos::show(wall),
            #[cfg(windows)]
            Self::Windows => super::windows::show(wall),
            Self::Other(setter) => setter.show(wall),
        }
    }
}

fn uri_of(path: &Path) -> String {
    format!("file://{}", percent_encode(path.as_os_str().as_encoded_bytes(), ESCAPED_IN_URI))
}

fn show_on_gnome(schema: &str, wall: &Wall) -> Result<()> {
    let set = |key, value: &str| output(Command::new("gsettings").args(["set", schema, key, &format!("'{value}'")]));
    let uri = uri_of(&if wall.is_uniform() { wall.save_first()? } else { wall.save_layout()? });
    set("picture-uri", &uri)?;
    // Dark mode has had its own key since GNOME 42.
    if gsettings_get(schema, "picture-uri-dark").is_ok() {
        set("picture-uri-dark", &uri)?;
    }
    if !wall.is_uniform() {
        set("picture-options", "spanned")?;
    } else if ["none", "spanned"].contains(&gsettings_get(schema, "picture-options")?.as_str()) {
        set("picture-options", "zoom")?;
    }
    // Without the session's bus, `gsettings set` stores nothing and still succeeds.
    if gsettings_get(schema, "picture-uri")? != uri {
        return Err(Error::System(
            "gsettings cannot reach the desktop; set DBUS_SESSION_BUS_ADDRESS as it is there".into(),
        ));
    }
    Ok(())
}

/// A string setting, without its quotes.
fn gsettings_get(schema: &str, key: &str) -> Result<String> {
    Ok(output(Command::new("gsettings").args(["get", schema, key]))?.trim_matches(['\'', '"']).to_owned())
}

/// Plasma's own tool gives every monitor the same picture. Anything else takes a script.
fn show_on_kde(wall: &Wall) -> Result<()> {
    if wall.is_uniform() {
        return output(Command::new("plasma-apply-wallpaperimage").arg(wall.save_first()?)).map(drop);
    }
    let describe = |(monitor, file): (&Monitor, PathBuf)| (monitor.area.start.x, monitor.area.start.y, uri_of(&file));
    let monitors = serde_json::json!(wall.save_each()?.into_iter().map(describe).collect::<Vec<_>>());
    let mut command = Command::new("dbus-send");
    command.args(["--session", "--print-reply", "--dest=org.kde.plasmashell", "/PlasmaShell"]);
    command.arg("org.kde.PlasmaShell.evaluateScript");
    output(command.arg(format!("string:var monitors = {monitors};\n{PLASMA_SCRIPT}"))).map(drop)
}

fn show_on_sway(wall: &Wall) -> Result<()> {
    let command = |(monitor, file): (&Monitor, PathBuf)| {
        let name = if wall.is_uniform() { "*".into() } else { sway_word(monitor.name.as_ref(), "use --set-with")? };
        Ok(format!("output {name} bg {} fill", sway_word(&file, "set XDG_DATA_HOME to a plainer one")?))
    };
    let mut commands = wall.save_each()?.into_iter().map(command).collect::<Result<Vec<_>>>()?;
    commands.dedup();
    output(Command::new("swaymsg").arg(commands.join("; "))).map(drop)
}

/// sway expands a name as a shell would, even inside quotes, so only a plain one is passed.
fn sway_word(name: &Path, remedy: &str) -> Result<String> {
    let is_plain = |name: &&str| name.chars().all(|c| c.is_alphanumeric() || "/.-_+@ ".contains(c));
    let plain = name.to_str().filter(is_plain);
    let plain =
        plain.ok_or_else(|| Error::System(format!("sway would misread the name {}; {remedy}", name.display())))?;
    Ok(format!("\"{plain}\""))
}
