//! The scene's keys as command-line options.

use super::download::{self, Network};
use crate::{
    Result, machine,
    scene::{Form, Key, Layer, Scene, Settings},
};
use clap::{
    Arg, ArgAction, ArgMatches, Command, ValueHint,
    builder::{OsStringValueParser, PossibleValue},
    value_parser,
};
use std::{
    ffi::{OsStr, OsString},
    marker::PhantomData,
    path::PathBuf,
};

/// Which of the scene's options a command takes.
pub(super) trait Subset {
    fn takes(key: &Key) -> bool;
}

/// All of them.
pub(super) struct Whole;

impl Subset for Whole {
    fn takes(_: &Key) -> bool {
        true
    }
}

/// `--scene` and the options that override it, to be flattened into a command.
pub(super) struct SceneArgs<S = Whole> {
    pub(super) file: Option<PathBuf>,
    pub(super) options: Settings,
    network: Network,
    subset: PhantomData<S>,
}

impl<S> SceneArgs<S> {
    pub(super) fn load(&self) -> Result<Scene> {
        download::allow(self.network);
        Scene::load(self.file.as_deref(), &self.options, machine::local_zone)
    }
}

fn keys<S: Subset>() -> impl Iterator<Item = &'static Key> {
    Scene::keys().iter().filter(|key| S::takes(key))
}

fn can_download<S: Subset>() -> bool {
    keys::<S>().any(|key| key.suggestions().next().is_some())
}

fn option(key: &'static Key, defaults: &Scene) -> Arg {
    let notes = match (key.form, &key.range) {
        (Form::Layers, _) if key.name == "show" => format!(": {}", Layer::WORDS.join(" ")),
        (Form::Layers | Form::Files | Form::Names | Form::Switch, _) => String::new(),
        (Form::Choice(words), _) => format!(" [{}; default: {}]", words.join(", "), key.text(defaults)),
        (Form::Number | Form::Count, Some(range)) => {
            format!(" [{} to {}; default: {}]", range.start(), range.end(), key.text(defaults))
        }
        _ => format!(" [default: {}]", key.text(defaults)),
    };
    let name = key.name.as_str();
    let arg = Arg::new(name).long(name).value_name(key.placeholder).help_heading(key.group);
    let arg = arg.help(format!("{}{notes}", key.help));
    match key.form {
        Form::Switch => arg.num_args(0..=1).require_equals(true).default_missing_value("true"),
        Form::Layers => arg.action(ArgAction::Append).value_parser(Suggest(Layer::WORDS)).hide_possible_values(true),
        Form::Choice(words) => arg.value_parser(Suggest(words)).hide_possible_values(true),
        Form::File => arg.value_parser(OsStringValueParser::new()).value_hint(ValueHint::FilePath),
        Form::Files => {
            arg.value_parser(OsStringValueParser::new()).value_hint(ValueHint::FilePath).action(ArgAction::Append)
        }
        Form::Names => arg.action(ArgAction::Append),
        Form::Text | Form::Number | Form::Count => arg.allow_hyphen_values(true),
    }
}

/// Offers words to shell completion, and leaves checking them to the scene.
#[derive(Clone)]
struct Suggest(&'static [&'static str]);

impl clap::builder::TypedValueParser for Suggest {
    type Value = String;

    fn parse_ref(&self, _: &Command, _: Option<&Arg>, value: &OsStr) -> Result<String, clap::Error> {
        Ok(value.to_string_lossy().into_owned())
    }

    fn possible_values(&self) -> Option<Box<dyn Iterator<Item = PossibleValue> + '_>> {
        Some(Box::new(self.0.iter().map(PossibleValue::new)))
    }
}

impl<S: Subset> clap::Args for SceneArgs<S> {
    fn augment_args(command: Command) -> Command {
        let file = Arg::new("scene").long("scene").value_name("FILE").value_parser(value_parser!(PathBuf));
        let defaults = Scene::default();
        let command = command.arg(file.help("A TOML scene or a PNG capture; other options override it"));
        let offline = Arg::new("offline").long("offline").action(ArgAction::SetTrue);
        let command = command.args(can_download::<S>().then(|| offline.help("Take named sources from the cache only")));
        command.args(keys::<S>().map(|key| option(key, &defaults)))
    }

    fn augment_args_for_update(command: Command) -> Command {
        Self::augment_args(command)
    }
}

impl<S: Subset> clap::FromArgMatches for SceneArgs<S> {
    fn from_arg_matches(matches: &ArgMatches) -> Result<Self, clap::Error> {
        let mut options = Settings::default();
        for key in keys::<S>() {
            if matches!(key.form, Form::File | Form::Files) {
                if let Some(names) = matches.get_many::<OsString>(&key.name) {
                    options.push_files(key, names.map(PathBuf::from).collect());
                }
            } else if let Some(values) = matches.get_many::<String>(&key.name) {
                options.push(key, values.cloned().collect::<Vec<_>>());
            }
        }
        let network =
            if can_download::<S>() && matches.get_flag("offline") { Network::Offline } else { Network::Online };
        Ok(Self { file: matches.get_one("scene").cloned(), options, network, subset: PhantomData })
    }

    fn update_from_arg_matches(&mut self, matches: &ArgMatches) -> Result<(), clap::Error> {
        *self = Self::from_arg_matches(matches)?;
        Ok(())
    }
}
