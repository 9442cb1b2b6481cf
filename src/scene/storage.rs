//! Scenes as TOML, in files of their own and inside captures.

use super::{Checksums, Key, Layers, Scene, value::text_of};
use crate::{Error, Result, error::invalid, media, world::Zone};
use encoding_rs_io::DecodeReaderBytes;
use std::{
    fs::File,
    io::{BufRead, BufReader, Read},
    path::Path,
};

/// The PNG text chunk that holds a capture's scene.
pub const METADATA_KEY: &str = "daylit.scene";
const FORMAT: i64 = 1;
const MAX_BYTES: usize = 1_000_000;

/// Some options with their values, not yet checked: a scene file's, or the command line's.
#[derive(Clone, Default)]
pub struct Settings {
    values: Vec<(&'static Key, toml::Value)>,
    checksums: toml::Table,
}

impl Settings {
    /// Adds an option.
    pub fn push(&mut self, key: &'static Key, value: impl Into<toml::Value>) {
        self.values.push((key, value.into()));
    }

    /// Whether the option is among them.
    pub fn has(&self, name: &str) -> bool {
        self.values.iter().any(|(key, _)| key.name == name)
    }

    fn from_toml(text: &str) -> Result<Self> {
        if text.len() > MAX_BYTES {
            return Err(invalid!("a scene may have at most 1 MB of TOML"));
        }
        let mut table: toml::Table = text.parse().map_err(|cause: toml::de::Error| {
            let line = text[..cause.span().map_or(0, |span| span.start)].matches('\n').count() + 1;
            invalid!("line {line} is not valid TOML: {}", cause.message().trim().replace('\n', "; "))
        })?;
        match table.remove("format") {
            None | Some(toml::Value::Integer(FORMAT)) => {}
            Some(toml::Value::Integer(newer)) if newer > FORMAT => {
                return Err(invalid!("this scene has format {newer}, so it needs a newer daylit"));
            }
            Some(other) => return Err(invalid!("format: {other} is not a scene format; write format = {FORMAT}")),
        }
        let checksums = table.remove("checksums").map(toml::Value::try_into).transpose();
        let checksums = checksums.map_err(|_| invalid!("checksums must be a table"))?.unwrap_or_default();
        let mut settings = Self { checksums, values: Vec::new() };
        for (name, value) in table {
            let key = Key::named(&name)?;
            if settings.has(&key.name) {
                return Err(invalid!("{} is set twice", key.name));
            }
            settings.push(key, value);
        }
        Ok(settings)
    }

    /// Sets these options in the scene. Layers add to what it already shows and hides.
    fn apply(&self, scene: &mut Scene, local_zone: fn() -> Result<Zone>) -> Result<()> {
        let (shown, hidden) = (scene.show, scene.hide);
        (scene.show, scene.hide) = (Layers::NONE, Layers::NONE);
        for (key, value) in &self.values {
            if key.name == "tz" && text_of(value).trim().eq_ignore_ascii_case("local") {
                scene.tz = Some(local_zone()?);
            } else {
                key.set(scene, value.clone())?;
            }
        }
        if let Some(layer) = scene.show.within(scene.hide).iter().next() {
            return Err(invalid!("the {layer} layer is in both show and hide"));
        }
        (scene.show, scene.hide) =
            (shown.without(scene.hide).with(scene.show), hidden.without(scene.show).with(scene.hide));
        Ok(())
    }

    /// Refuses an option that can have no effect on the scene.
    fn check_effect(&self, scene: &Scene) -> Result<()> {
        let mut lacking = self.values.iter().filter_map(|(key, _)| Some((&key.name, key.lacks(scene)?)));
        if let Some((name, need)) = lacking.next() {
            return Err(invalid!("--{name} has no effect here: it needs {need}"));
        }
        let mut asked = Scene::default();
        self.values.iter().filter(|(key, _)| key.name == "show").try_for_each(|(k, v)| k.set(&mut asked, v.clone()))?;
        match asked.show.without(Layers::of_view(scene.view())).iter().next() {
            Some(layer) => {
                Err(invalid!("--show {layer} has no effect here: the {} view has no such layer", scene.view()))
            }
            None => Ok(()),
        }
    }
}

impl Scene {
    /// The defaults, overridden by a scene file or capture, and that by `options`, each of which must have an effect.
    ///
    /// The user's files are looked for beside the scene file and then in the current folder, and a capture's are
    /// checked against their checksums. `local_zone` is called for `tz = "local"`.
    pub fn load(file: Option<&Path>, options: &Settings, local_zone: fn() -> Result<Zone>) -> Result<Self> {
        let mut scene = Self::default();
        if let Some(path) = file {
            let text = read_text(path)?;
            let mut open = || {
                let stored = Settings::from_toml(&text)?;
                stored.apply(&mut scene, local_zone)?;
                scene.find_files(path.parent().unwrap_or(path), &stored.checksums, options)
            };
            open().map_err(|cause| invalid!("{}: {cause}", path.display()))?;
        }
        options.apply(&mut scene, local_zone)?;
        scene.validate()?;
        options.check_effect(&scene)?;
        Ok(scene)
    }

    /// A scene from its TOML, with the names of files left as they are written.
    pub fn from_toml(text: &str) -> Result<Self> {
        let mut scene = Self::default();
        Settings::from_toml(text)?.apply(&mut scene, || "local".parse())?;
        scene.validate()?;
        Ok(scene)
    }

    /// Every option, as TOML.
    pub fn to_toml(&self) -> String {
        let mut text = format!("format = {FORMAT}\n");
        text.extend(Self::keys().iter().map(|key| format!("{} = {}\n", key.name, key.value(self))));
        text
    }

    /// The TOML that a capture carries: the user's files by base name and checksum, never by path.
    pub fn record(&self, checksums: &mut Checksums) -> Result<String> {
        let (bare, sums) = self.without_folders(checksums)?;
        Ok(if sums.is_empty() { bare.to_toml() } else { format!("{}\n[checksums]\n{sums}", bare.to_toml()) })
    }
}

/// The TOML in a scene file or a capture, told apart by content.
fn read_text(path: &Path) -> Result<String> {
    let failed = || Error::io(format!("read the scene {}", path.display()));
    let mut file = BufReader::new(File::open(path).map_err(failed())?);
    let start = file.fill_buf().map_err(failed())?;
    let no_scene = || invalid!("{} carries no scene; only daylit's own PNG captures do", path.display());
    if start.starts_with(b"\xff\xd8\xff") {
        return Err(no_scene());
    }
    if start.starts_with(b"\x89PNG") {
        let mut bytes = Vec::new();
        file.read_to_end(&mut bytes).map_err(failed())?;
        let text = media::png_text(&bytes, METADATA_KEY).map_err(|cause| invalid!("{}: {cause}", path.display()))?;
        return text.ok_or_else(no_scene);
    }
    let mut bytes = Vec::new();
    DecodeReaderBytes::new(file).take(MAX_BYTES as u64 + 1).read_to_end(&mut bytes).map_err(failed())?;
    String::from_utf8(bytes).map_err(|_| invalid!("{} is neither UTF-8 TOML nor a PNG capture", path.display()))
}
