//! Options by name, for the code that treats them all alike.

use super::{Blend, Scene, View, value::text_of};
use crate::{Error, Result, error::invalid};
use std::{ops::RangeInclusive, path::PathBuf};

/// What an option needs to have an effect: in words, and as a test.
pub(super) type Need = (&'static str, fn(&Scene) -> bool);

/// The kind of input that an option takes.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Form {
    /// Text with a syntax of its own.
    Text,
    /// Any number in the key's range.
    Number,
    /// A whole number in the key's range.
    Count,
    /// On or off.
    Switch,
    /// One of these words.
    Choice(&'static [&'static str]),
    /// Any of the layers.
    Layers,
    /// A file.
    File,
    /// Any number of files.
    Files,
    /// Any number of names, which commas part when they are typed.
    Names,
}

/// One option of a [`Scene`].
pub struct Key {
    /// As in a scene file and, after `--`, on the command line.
    pub name: String,
    /// The heading that it is listed under.
    pub group: &'static str,
    /// One line about it.
    pub help: &'static str,
    /// Stands for the value in help.
    pub placeholder: &'static str,
    /// The kind of input that it takes.
    pub form: Form,
    /// The word for no value, if it may have none.
    pub unset: Option<&'static str>,
    /// The limits of its number, or of each of its pair.
    pub range: Option<RangeInclusive<f64>>,
    /// The units that may follow its number, each with its size in the key's own.
    pub(super) units: &'static [(&'static str, f64)],
    pub(super) above_start: bool,
    pub(super) need: Option<Need>,
    pub(super) blend: Option<Blend>,
    pub(super) read: fn(&Scene) -> Option<toml::Value>,
    pub(super) write: fn(&mut Scene, Option<&toml::Value>) -> Result<()>,
    pub(crate) paths: fn(&mut Scene) -> &mut [PathBuf],
}

/// Declares [`Scene`], its default and its keys from one list.
macro_rules! options {
    ($($group:literal {$(
        #[doc = $help:literal]
        $field:ident: $type:ty = $default:expr, $placeholder:literal $(, $rule:ident($($argument:expr),*))*;
    )*})*) => {
        /// Everything that a frame depends on. `None` is `auto`, `none` or `built-in`; the methods say what it means.
        #[derive(Clone, Debug, PartialEq)]
        #[non_exhaustive]
        pub struct Scene {$($(#[doc = $help] pub $field: $type,)*)*}

        impl Default for Scene {
            fn default() -> Self {
                Self {$($($field: $default,)*)*}
            }
        }

        impl Scene {
            /// Every option, in the order of the manual.
            pub fn keys() -> &'static [Key] {
                use super::value::Value;
                static KEYS: std::sync::LazyLock<Vec<Key>> = std::sync::LazyLock::new(|| vec![$($(Key {
                    name: stringify!($field).replace('_', "-"),
                    group: $group,
                    help: $help.trim(),
                    placeholder: $placeholder,
                    form: <$type>::FORM,
                    unset: <$type>::unset().map(|_| "auto"),
                    range: None,
                    units: &[],
                    above_start: false,
                    need: None,
                    blend: None,
                    read: |scene| scene.$field.to_toml(),
                    paths: |scene| scene.$field.paths(),
                    write: |scene, value| {
                        scene.$field = value.map(<$type>::from_toml).transpose()?.or_else(<$type>::unset).unwrap_or($default);
                        Ok(())
                    },
                }$(.$rule($($argument),*))*,)*)*]);
                &KEYS
            }
        }
    };
}
pub(super) use options;

impl Key {
    pub(super) fn unset(self, word: &'static str) -> Self {
        Self { unset: Some(word), ..self }
    }

    pub(super) fn range(self, low: f64, high: f64) -> Self {
        Self { range: Some(low..=high), ..self }
    }

    pub(super) fn units(self, units: &'static [(&'static str, f64)]) -> Self {
        Self { units, ..self }
    }

    pub(super) fn above_start(self) -> Self {
        Self { above_start: true, ..self }
    }

    pub(super) fn needs(self, need: Need) -> Self {
        Self { need: Some(need), ..self }
    }

    pub(super) fn blends(self, blend: Blend) -> Self {
        Self { blend: Some(blend), ..self }
    }

    /// The key of this name, in any letter case and with `_` for `-`.
    pub fn named(name: &str) -> Result<&'static Self> {
        let wanted = name.trim().to_lowercase().replace('_', "-");
        Scene::keys().iter().find(|key| key.name == wanted).ok_or_else(|| {
            let nearest = Scene::keys().iter().min_by_key(|key| strsim::damerau_levenshtein(&key.name, &wanted));
            let nearest = nearest.map_or("", |key| &key.name);
            Error::UnknownKey { name: name.into(), nearest: nearest.into() }
        })
    }

    /// Its value as a scene file holds it.
    pub fn value(&self, scene: &Scene) -> toml::Value {
        (self.read)(scene).unwrap_or_else(|| self.unset.unwrap_or_default().into())
    }

    /// Its value as it is typed.
    pub fn text(&self, scene: &Scene) -> String {
        text_of(&self.value(scene))
    }

    /// Sets it from text or from a scene file's value. On an error the scene is unchanged.
    pub fn set(&self, scene: &mut Scene, value: impl Into<toml::Value>) -> Result<()> {
        let value = self.in_own_unit(value.into());
        let is_unset = self.unset.is_some_and(|word| text_of(&value).trim().eq_ignore_ascii_case(word));
        let mut changed = scene.clone();
        (self.write)(&mut changed, (!is_unset).then_some(&value)).map_err(|cause| self.refusal(cause))?;
        self.check_range(&changed)?;
        *scene = changed;
        Ok(())
    }

    /// What is missing for it to have an effect on this scene, if anything is.
    pub fn lacks(&self, scene: &Scene) -> Option<&'static str> {
        self.need.filter(|(_, is_met)| !is_met(scene)).map(|(words, _)| words)
    }

    fn in_own_unit(&self, value: toml::Value) -> toml::Value {
        let convert = |(unit, size): &(&str, f64)| {
            let number: f64 = text_of(&value).trim().to_lowercase().strip_suffix(unit)?.trim().parse().ok()?;
            // Rounding keeps 1500m as 1.5.
            Some(((number * size * 1e9).round() / 1e9).into())
        };
        self.units.iter().find_map(convert).unwrap_or(value)
    }

    fn refusal(&self, cause: impl ToString) -> Error {
        Error::BadValue { key: self.name.clone(), cause: cause.to_string() }
    }

    fn check_range(&self, scene: &Scene) -> Result<()> {
        let (Some(range), Some(value)) = (&self.range, (self.read)(scene)) else { return Ok(()) };
        let text = text_of(&value);
        let allowed = |number: f64| range.contains(&number) && !(self.above_start && number == *range.start());
        if text.split(',').all(|number| number.parse().is_ok_and(allowed)) {
            return Ok(());
        }
        let (from, to) = if self.above_start { ("above", "and up to") } else { ("from", "to") };
        Err(self.refusal(format!("{text} is out of range; it must be {from} {} {to} {}", range.start(), range.end())))
    }
}

impl Scene {
    /// Checks every limit.
    pub fn validate(&self) -> Result<()> {
        Self::keys().iter().try_for_each(|key| key.check_range(self))?;
        self.size.check()?;
        self.heading.check()?;
        self.day_cycle()?;
        if self.orbit.is_some_and(|orbit| orbit.1.abs() > 90.0) {
            return Err(invalid!("orbit: the latitude, which comes second, must be from -90 to 90"));
        }
        for (name, span) in [("region-day", self.region_day), ("region-year", self.region_year)] {
            if span.seconds() < 1.0 {
                return Err(invalid!("{name}: {span} is too short; it must be at least 1s"));
            }
        }
        if self.view() == View::Sky && self.place.is_none() && self.ride.is_none() {
            return Err(invalid!("the sky view needs somewhere to stand; add --place"));
        }
        if self.view() == View::Sky && self.heading == super::Heading::Forward && self.ride.is_none() {
            return Err(invalid!("heading: forward is ahead of a satellite; add --ride, or give sun, moon or AZ,EL"));
        }
        Ok(())
    }

    /// Each key whose value differs, with its value here and in `other`.
    pub fn differences(&self, other: &Self) -> Vec<(&'static str, [toml::Value; 2])> {
        let values = Self::keys().iter().map(|key| (key.name.as_str(), [key.value(self), key.value(other)]));
        values.filter(|(_, [a, b])| a != b).collect()
    }
}
