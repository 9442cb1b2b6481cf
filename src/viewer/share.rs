//! A scene as one line of text: the command that opens it, or the part of a link after its `#`.

use super::host;
use crate::{
    Result,
    error::invalid,
    scene::{Form, Key, Layers, Scene, Settings},
    world::Place,
};
use percent_encoding::percent_decode_str;
use std::{borrow::Cow, path::PathBuf};

/// The options of `daylit` and `daylit render` that are no part of a scene, with and without a value.
const OTHER_OPTIONS: [&str; 4] = ["-o", "--output", "--capture-dir", "--adapter"];
const OTHER_SWITCHES: [&str; 3] = ["--paused", "--offline", "--no-metadata"];

/// A scene as it is given, not yet loaded: options over a file.
#[derive(Default)]
pub(super) struct Given {
    pub(super) file: Option<PathBuf>,
    pub(super) options: Settings,
}

/// The options that make this scene from the default one. Those with no effect, which would be refused, are left out.
fn options(scene: &Scene) -> Vec<(&'static Key, String)> {
    let scene = Scene { show: scene.show.within(Layers::of_view(scene.view())), ..scene.clone() };
    let default = Scene::default();
    let counts = |key: &&Key| key.value(&scene) != key.value(&default) && key.lacks(&scene).is_none();
    let texts = |key: &Key| match (key.form, key.name.as_str()) {
        (Form::Files, _) => key.value(&scene).try_into().unwrap_or_default(),
        (_, "place") => scene.place.iter().map(shortest).collect(),
        (_, "center") => scene.center.iter().map(shortest).collect(),
        _ => vec![key.text(&scene)],
    };
    Scene::keys().iter().filter(counts).flat_map(|key| texts(key).into_iter().map(move |text| (key, text))).collect()
}

/// The fewest words that still mean this place.
fn shortest(place: &Place) -> String {
    let name = place.name().unwrap_or_default();
    let town = name.split(',').next().unwrap_or_default();
    let means_it = |text: &&str| text.parse::<Place>().is_ok_and(|found| found == *place);
    [town, name].into_iter().find(means_it).map_or_else(|| place.to_string(), Into::into)
}

/// The same scene from whatever folder it is used in.
#[cfg(not(target_family = "wasm"))]
pub(super) fn with_absolute_files(scene: &Scene) -> Scene {
    let mut moved = scene.clone();
    // A name that is no file may be that of a source to download.
    let is_file = |path: &&mut PathBuf| path.exists() || path.to_string_lossy().contains("{month}");
    for key in Scene::keys() {
        for path in (key.paths)(&mut moved).iter_mut().filter(is_file) {
            *path = std::path::absolute(&path).unwrap_or(path.clone());
        }
    }
    moved
}

/// For a POSIX shell.
#[cfg(not(target_family = "wasm"))]
pub(super) fn command(scene: &Scene) -> String {
    let mut words = vec!["daylit".to_owned()];
    for (key, text) in options(&with_absolute_files(scene)) {
        let is_plain = text.chars().all(|letter| letter.is_ascii_alphanumeric() || "-_.,:/+".contains(letter));
        let quoted = if is_plain { Cow::from(&text) } else { shlex::try_quote(&text).unwrap_or_default() };
        let joint = if key.form == Form::Switch { '=' } else { ' ' };
        words.push(format!("--{}{joint}{quoted}", key.name));
    }
    words.join(" ")
}

/// A link leaves the size to the window that opens it.
#[cfg(any(target_family = "wasm", test))]
pub(super) fn fragment(scene: &Scene) -> String {
    use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, utf8_percent_encode};
    // The rest is left as it is, so that it can be read. A `+` is a plus, as in an offset from UTC.
    const ESCAPED: &AsciiSet =
        &NON_ALPHANUMERIC.remove(b'-').remove(b'.').remove(b'_').remove(b':').remove(b',').remove(b'/').remove(b'+');
    let options = options(scene).into_iter().filter(|(key, _)| key.name != "size");
    options
        .map(|(key, text)| format!("{}={}", key.name, utf8_percent_encode(&text, ESCAPED)))
        .collect::<Vec<_>>()
        .join("&")
}

impl Given {
    pub(super) fn load(&self) -> Result<Scene> {
        Scene::load_from(&*host::files(), self.file.as_deref(), &self.options, host::local_zone)
    }

    /// Reads a `daylit` command, a link or the path of a file.
    pub(super) fn read(text: &str) -> Result<Self> {
        let text = text.trim().trim_start_matches("$ ");
        let words = shlex::split(&text.replace("\r\n", "\n")).unwrap_or_default();
        let is_program = |word: &String| PathBuf::from(word).file_stem().is_some_and(|stem| stem == "daylit");
        let is_file = |word: &str| [".png", ".toml"].iter().any(|end| word.to_lowercase().ends_with(end));
        match text.split_once('#') {
            Some((page, fragment)) if page.is_empty() || page.contains("://") => Self::from_fragment(fragment),
            _ if words.first().is_some_and(|word| is_program(word) && !is_file(word)) => Self::from_words(&words[1..]),
            _ if is_file(text) && !text.contains('\n') => {
                let path = text.strip_prefix("file://").map_or(text.into(), decoded);
                Ok(Self { file: Some(path.as_ref().into()), ..Self::default() })
            }
            _ => Err(invalid!("that is not a daylit command, a link to a scene or the path of a capture")),
        }
    }

    pub(super) fn from_fragment(fragment: &str) -> Result<Self> {
        let pairs = fragment.split('&').filter(|pair| !pair.is_empty());
        let pairs = pairs.map(|pair| pair.split_once('=').unwrap_or((pair, "true")));
        let options = pairs.map(|(name, value)| Ok((Key::named(&decoded(name))?, decoded(value).into_owned())));
        Ok(Self { file: None, options: settings(options.collect::<Result<_>>()?) })
    }

    fn from_words(words: &[String]) -> Result<Self> {
        let mut words = words.iter().map(String::as_str).peekable();
        words.next_if(|word| ["render", "scene"].contains(word));
        let mut file = None;
        let mut options = Vec::new();
        while let Some(word) = words.next() {
            let (name, joined) = word.split_once('=').map_or((word, None), |(name, value)| (name, Some(value)));
            let mut value = || joined.or_else(|| words.next()).ok_or_else(|| invalid!("{name} needs a value"));
            match name.strip_prefix("--") {
                // A continued line leaves an empty word.
                _ if name.is_empty() || OTHER_SWITCHES.contains(&name) => {}
                _ if OTHER_OPTIONS.contains(&name) => _ = value()?,
                Some("scene") => file = Some(value()?.into()),
                Some(name) => {
                    let key = Key::named(name)?;
                    let text = if key.form == Form::Switch { joined.unwrap_or("true") } else { value()? };
                    options.push((key, text.to_owned()));
                }
                None => file = Some(word.into()),
            }
        }
        Ok(Self { file, options: settings(options) })
    }
}

fn decoded(text: &str) -> Cow<'_, str> {
    percent_decode_str(text).decode_utf8_lossy()
}

/// As on the command line, lists may be given piece by piece. Of other options the last counts.
fn settings(options: Vec<(&'static Key, String)>) -> Settings {
    let mut settings = Settings::default();
    for key in Scene::keys() {
        let values: Vec<_> = options.iter().filter(|(given, _)| given.name == key.name).map(|(_, text)| text).collect();
        match (key.form, values.last()) {
            (_, None) => {}
            (Form::Files | Form::Layers | Form::Names, _) => {
                settings.push(key, values.into_iter().cloned().collect::<Vec<_>>())
            }
            (_, Some(last)) => settings.push(key, last.as_str()),
        }
    }
    settings
}

#[cfg(test)]
mod tests {
    use super::*;

    fn scene(lines: &str) -> Scene {
        Scene::from_toml(&lines.replace("; ", "\n")).unwrap()
    }

    fn read(text: &str) -> Result<Scene> {
        Given::read(text)?.load()
    }

    #[test]
    fn a_command_and_a_link_say_only_what_counts() {
        let tokyo = scene("time = '2024-06-21T12:00Z'; place = 'Tokyo'; look = 'lambert'; fov = 3; samples = 9");
        assert_eq!(command(&tokyo), "daylit --time 2024-06-21T12:00:00Z --place Tokyo --look lambert");
        assert_eq!(fragment(&tokyo), "time=2024-06-21T12:00:00Z&place=Tokyo&look=lambert");
    }

    #[test]
    fn a_command_and_a_link_give_their_scene_back() {
        for lines in [
            "time = '2024-06-21T12:00:00.123Z'; tz = '+09:00'; place = 'Paris, US'; center = '-33.5,-70.25'",
            "place = \"N'Djamena\"; view = 'sky'; heading = '-20,5'; fov = 3.5; show = 'grid,clock'; hide = 'stars'",
            "place = 'São Paulo'; light-color = '#ff8000'; exposure = -1.5; shift = '-0.5,0.25'",
            "sun-model = 'region'; fixed-sun = true; region-day = '1h30m'; day-length = 2.5",
            "markers = ['/a b/100% & $more.csv', '/c,d=#.csv']; day-map = '/maps/{month}.jpg'",
        ] {
            let scene = scene(lines);
            assert_eq!(read(&command(&scene)).unwrap(), scene);
            assert_eq!(read(&format!("https://example.org/daylit/#{}", fragment(&scene))).unwrap(), scene);
        }
    }

    #[test]
    fn commands_are_read_as_people_copy_them() {
        let expected = scene("time = '2024-06-21 19:00'; place = 'Tokyo'; show = 'grid,axis'");
        for text in [
            "$ daylit render --time '2024-06-21 19:00' --place Tokyo --show grid --show axis -o dusk.png\n",
            "./target/daylit --paused --time=\"2024-06-21 19:00\" \\\r\n  --place Tokyo --show grid,axis # dusk",
            "#time=2024-06-21%2019:00&place=Oslo&place=Tokyo&show=grid&show=axis&",
        ] {
            assert_eq!(read(text).unwrap(), expected, "{text}");
        }
        for (text, cause) in [
            ("hello", "not a daylit command"),
            ("daylit --zoom", "needs a value"),
            ("daylit --zom 2", "the nearest is 'zoom'"),
            ("#zoom=big", "'big' is not"),
            ("/no such/capture.png", "/no such/capture.png"),
        ] {
            let error = read(text).unwrap_err().to_string();
            assert!(error.contains(cause), "{text}: {error}");
        }
    }
}
