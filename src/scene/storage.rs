//! Scenes as TOML, in files of their own and inside captures.

use super::{Checksums, Key, Layers, Scene, value::text_of};
use crate::{
    Error, Result,
    error::invalid,
    media::{self, Disk, Source},
    world::Zone,
};
use encoding_rs_io::DecodeReaderBytes;
use std::{
    io::{BufRead, Read},
    path::{Path, PathBuf},
};

/// The PNG text chunk that holds a capture's scene.
pub const METADATA_KEY: &str = "daylit.scene";
const FORMAT: i64 = 1;
const MAX_BYTES: usize = 1_000_000;

/// Some options with their values, not yet checked: a scene file's, or the command line's.
#[derive(Clone, Default)]
pub struct Settings {
    values: Vec<(&'static Key, toml::Value)>,
    /// The exact names of the files among the values.
    paths: Vec<(&'static Key, Vec<PathBuf>)>,
    checksums: toml::Table,
}

impl Settings {
    /// Adds an option.
    pub fn push(&mut self, key: &'static Key, value: impl Into<toml::Value>) {
        self.values.push((key, value.into()));
    }

    /// Adds an option that names files, in any encoding.
    pub fn push_files(&mut self, key: &'static Key, paths: Vec<PathBuf>) {
        self.push(key, paths.iter().map(|path| path.to_string_lossy().into_owned()).collect::<Vec<_>>());
        self.paths.push((key, paths));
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
            if is_xplanet_config(text) {
                return xplanet_config();
            }
            let line = text[..cause.span().map_or(0, |span| span.start)].matches('\n').count() + 1;
            invalid!("line {line} is not valid TOML: {}", cause.message().trim().replace('\n', "; "))
        })?;
        match table.remove("format") {
            None | Some(toml::Value::Integer(FORMAT)) => {}
            Some(toml::Value::Integer(newer)) if newer > FORMAT => {
                return Err(Error::NewerFormat(newer));
            }
            Some(other) => return Err(invalid!("format: {other} is not a scene format; write format = {FORMAT}")),
        }
        let checksums = table.remove("checksums").map(toml::Value::try_into).transpose();
        let checksums = checksums.map_err(|_| invalid!("checksums must be a table"))?.unwrap_or_default();
        let mut settings = Self { checksums, ..Self::default() };
        for (name, value) in table {
            let key = Key::named(&name)
                .map_err(|unknown| if is_xplanet_config(text) { xplanet_config() } else { unknown })?;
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
        for (key, paths) in &self.paths {
            (key.paths)(scene).iter_mut().zip(paths).for_each(|(name, exact)| name.clone_from(exact));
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
        match asked.show.without(scene.possible_layers()).iter().next() {
            Some(layer) if Layers::of_view(scene.view()).has(layer) => {
                Err(invalid!("--show {layer} has no effect here: it needs a background that is not transparent"))
            }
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
        Self::load_from(&Disk, file, options, local_zone)
    }

    /// As [`load`](Self::load), with the scene and its files from any source.
    pub fn load_from(
        files: &dyn Source,
        file: Option<&Path>,
        options: &Settings,
        local_zone: fn() -> Result<Zone>,
    ) -> Result<Self> {
        let mut scene = Self::default();
        if let Some(path) = file {
            scene.apply_file(files, path, options, local_zone)?;
        }
        options.apply(&mut scene, local_zone)?;
        scene.validate()?;
        options.check_effect(&scene)?;
        Ok(scene)
    }

    /// This scene with the keys that a scene file or capture sets.
    pub fn overridden_by(mut self, file: &Path, local_zone: fn() -> Result<Zone>) -> Result<Self> {
        self.apply_file(&Disk, file, &Settings::default(), local_zone)?;
        self.validate().map(|()| self)
    }

    /// Sets a file's keys, and finds the files that `options` will not replace.
    fn apply_file(
        &mut self,
        files: &dyn Source,
        path: &Path,
        options: &Settings,
        local_zone: fn() -> Result<Zone>,
    ) -> Result<()> {
        let text = read_text(files, path)?;
        let mut open = || {
            let stored = Settings::from_toml(&text)?;
            stored.apply(self, local_zone)?;
            self.find_files(files, path.parent().unwrap_or(path), &stored.checksums, options)
        };
        open().map_err(|cause| invalid!("{}: {cause}", path.display()))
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

/// Whether a text has one of xplanet's sections, or one of its commonest keys.
fn is_xplanet_config(text: &str) -> bool {
    const SIGNS: [&str; 8] = ["[default]", "[earth]", "[moon]", "[sun]", "map", "marker_file", "arc_file", "shade"];
    text.lines().filter_map(|line| line.split(['=', '#']).next()).any(|start| SIGNS.contains(&start.trim()))
}

fn xplanet_config() -> Error {
    invalid!(
        "this is an xplanet config, not a scene; \"Coming from xplanet\" (docs/xplanet.md) has a table to convert it"
    )
}

/// The TOML in a scene file or a capture, told apart by content.
fn read_text(files: &dyn Source, path: &Path) -> Result<String> {
    let failed = || Error::io(format!("read the scene {}", path.display()));
    let mut file = files.open(path).map_err(failed())?;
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
    String::from_utf8(bytes).map_err(|fault| match is_xplanet_config(&String::from_utf8_lossy(fault.as_bytes())) {
        true => invalid!("{}: {}", path.display(), xplanet_config()),
        false => invalid!("{} is neither UTF-8 TOML nor a PNG capture", path.display()),
    })
}
