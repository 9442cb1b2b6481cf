//! Asking each desktop for its background, and setting it. Paths travel as arguments, never inside a script.

use std::ffi::OsStr;
use std::io::ErrorKind;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::{env, fs};

use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, percent_decode_str, percent_encode};

use super::{variable, x11};
use crate::{Error, Result};

const ESCAPED_IN_URI: &AsciiSet = &NON_ALPHANUMERIC.remove(b'/').remove(b'.').remove(b'-').remove(b'_');
/// These cover the X11 root window with a background of their own.
const UNSUPPORTED: [&str; 6] = ["mate", "lxde", "lxqt", "deepin", "ukui", "enlightenment"];

const MACOS_GET: &str = r#"tell application "System Events" to get picture of current desktop"#;
const MACOS_SET: &str = r#"on run arguments
    tell application "System Events" to set picture of every desktop to item 1 of arguments
end run"#;
const WINDOWS_GET: &str = r"[Console]::OutputEncoding = [Text.UTF8Encoding]::new($false)
    (Get-ItemProperty 'HKCU:\Control Panel\Desktop').WallPaper";
/// 20 is `SPI_SETDESKWALLPAPER`, and 3 saves and announces the change.
const WINDOWS_SET: &str = r#"$user = Add-Type -Name User -PassThru -MemberDefinition '[DllImport("user32", CharSet = CharSet.Unicode)]
    public static extern bool SystemParametersInfo(uint action, uint number, string path, uint flags);'
    if (-not $user::SystemParametersInfo(20, 0, $env:DAYLIT_WALLPAPER, 3)) { exit 1 }"#;

#[derive(Clone, Copy)]
pub enum Desktop {
    /// GNOME or a relative, with the settings schema that holds its background.
    Gnome(&'static str),
    Kde,
    Xfce,
    Sway,
    X11,
    MacOs,
    Windows,
}

impl Desktop {
    /// The desktop that the environment names.
    pub fn find() -> Result<Self> {
        if cfg!(any(windows, target_os = "macos")) {
            return Ok(if cfg!(windows) { Self::Windows } else { Self::MacOs });
        }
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
                "cannot set the background of this desktop ({}); use `daylit render -o FILE` and its own wallpaper tool",
                if names.is_empty() { "Wayland" } else { &names }
            ))),
            None if variable("DISPLAY").is_some() => Ok(Self::X11),
            None => Err(Error::System(
                "found no desktop session; log in to one, or set DISPLAY and XDG_CURRENT_DESKTOP as they are there"
                    .into(),
            )),
        }
    }

    /// The picture that is showing, if the desktop tells.
    pub fn picture(self) -> Option<PathBuf> {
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
            Self::Xfce => output(xfconf().args(["--property", xfce_backdrops().ok()?.first()?])).ok()?,
            Self::MacOs => output(Command::new("osascript").args(["-e", MACOS_GET])).ok()?,
            Self::Windows => output(&mut powershell(WINDOWS_GET)).ok()?,
            Self::Sway | Self::X11 => return None,
        };
        let path = text
            .strip_prefix("file://")
            .map_or(text.as_str().into(), |uri| percent_decode_str(uri).decode_utf8_lossy());
        (!path.is_empty()).then(|| path.into_owned().into())
    }

    /// Shows the picture at this absolute path.
    pub fn show(self, path: &Path) -> Result<()> {
        match self {
            Self::Gnome(schema) => show_on_gnome(schema, path),
            Self::Kde => output(Command::new("plasma-apply-wallpaperimage").arg(path)).map(drop),
            Self::Xfce => xfce_backdrops()?
                .iter()
                .try_for_each(|backdrop| output(xfconf().args(["--property", backdrop, "--set"]).arg(path)).map(drop)),
            Self::Sway => output(Command::new("swaymsg").arg(sway_command(path)?)).map(drop),
            Self::X11 => x11::show(path),
            Self::MacOs => output(Command::new("osascript").args(["-e", MACOS_SET]).arg(path)).map(drop),
            Self::Windows => output(powershell(WINDOWS_SET).env("DAYLIT_WALLPAPER", path)).map(drop),
        }
    }
}

fn show_on_gnome(schema: &str, path: &Path) -> Result<()> {
    let set = |key, value: &str| output(Command::new("gsettings").args(["set", schema, key, &format!("'{value}'")]));
    let uri = format!("file://{}", percent_encode(path.as_os_str().as_encoded_bytes(), ESCAPED_IN_URI));
    set("picture-uri", &uri)?;
    // Dark mode has had its own key since GNOME 42.
    if gsettings_get(schema, "picture-uri-dark").is_ok() {
        set("picture-uri-dark", &uri)?;
    }
    if gsettings_get(schema, "picture-options")? == "none" {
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

fn xfconf() -> Command {
    let mut command = Command::new("xfconf-query");
    command.args(["--channel", "xfce4-desktop"]);
    command
}

/// Xfce has a property for each monitor and workspace.
fn xfce_backdrops() -> Result<Vec<String>> {
    let properties = output(xfconf().arg("--list"))?;
    let backdrops: Vec<_> =
        properties.lines().filter(|name| name.ends_with("/last-image")).map(str::to_owned).collect();
    if backdrops.is_empty() {
        return Err(Error::System(
            "Xfce has no background setting yet; choose any picture once in its Desktop settings".into(),
        ));
    }
    Ok(backdrops)
}

/// sway expands the path as a shell would, even inside quotes, so only a plain one is passed.
fn sway_command(path: &Path) -> Result<String> {
    let is_plain = |path: &&str| path.chars().all(|c| c.is_alphanumeric() || "/.-_+@ ".contains(c));
    let plain = path.to_str().filter(is_plain).ok_or_else(|| {
        Error::System(format!("sway would misread the name {}; set XDG_DATA_HOME to a plainer one", path.display()))
    })?;
    Ok(format!("output * bg \"{plain}\" fill"))
}

fn powershell(script: impl AsRef<OsStr>) -> Command {
    let mut command = Command::new("powershell");
    command.args(["-NoProfile", "-NonInteractive", "-Command"]).arg(script);
    command
}

/// What a program prints, without the last line break.
pub fn output(command: &mut Command) -> Result<String> {
    let program = command.get_program().display().to_string();
    let result = command.stdin(Stdio::null()).output().map_err(|cause| match cause.kind() {
        ErrorKind::NotFound => Error::System(format!("this desktop's background is set through {program}; install it")),
        _ => Error::io(format!("start {program}"))(cause),
    })?;
    let [printed, complaint] = [&result.stdout, &result.stderr].map(|text| String::from_utf8_lossy(text));
    if !result.status.success() {
        let cause = complaint.lines().chain(printed.lines()).find(|line| !line.is_empty()).unwrap_or("no message");
        return Err(Error::System(format!("{program} failed ({}): {cause}", result.status)));
    }
    Ok(printed.trim_end_matches(['\r', '\n']).to_owned())
}
