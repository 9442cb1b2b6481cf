//! The parts of a picture that can be switched on and off.

use super::{
    Form, View,
    choices::choice,
    value::{Value, text_of},
};
use crate::Result;

choice! {
    /// One part of the picture.
    Layer {
        /// Haze, the blue limb, twilight and the sky.
        Atmosphere = "atmosphere",
        /// Clouds and their shadows.
        Clouds = "clouds",
        /// City lights.
        Lights = "lights",
        /// The Sun's reflection in water.
        Glint = "glint",
        /// Shading by mountains.
        Relief = "relief",
        /// Snow, sea ice and vegetation by date.
        Seasons = "seasons",
        /// The Moon's shadow.
        Eclipse = "eclipse",
        /// The Moon, and its light on the night side.
        Moon = "moon",
        /// Stars to the sixth magnitude.
        Stars = "stars",
        /// The five planets that the naked eye sees.
        Planets = "planets",
        /// The Milky Way, in a dark sky.
        MilkyWay = "milky-way",
        /// The Sun's disc.
        Sun = "sun",
        /// The Earth's axis.
        Axis = "axis",
        /// Latitude and longitude, or elevation and azimuth.
        Grid = "grid",
        /// The equator, the tropics and the polar circles.
        Circles = "circles",
        /// Countries.
        Borders = "borders",
        /// The line between day and night.
        Terminator = "terminator",
        /// Where civil, nautical and astronomical twilight end.
        Twilight = "twilight",
        /// The point under the Sun.
        Subsolar = "subsolar",
        /// Large cities.
        Cities = "cities",
        /// The Sun's path through the day.
        Sunpath = "sunpath",
        /// Where the Sun stands at this time of day through the year.
        Analemma = "analemma",
        /// An arrow to the Sun, and the plane of the Earth's orbit.
        SunDirection = "sun-direction",
        /// The path of the day's solar eclipse, and the edges of the Moon's shadow.
        EclipsePath = "eclipse-path",
        /// The time.
        Clock = "clock",
        /// The Sun's height and the day's length at the place.
        Readout = "readout",
    }
}

/// A set of layers.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Layers(u32);

impl Layers {
    /// No layer.
    pub const NONE: Self = Self(0);
    /// The layers that the shaders draw, all on under the natural look.
    pub const NATURAL: Self = Self((1 << Layer::Axis as u32) - 1);
    /// The lines and labels that go on top.
    pub const OVERLAYS: Self = Self((1 << Layer::ALL.len()) - 1).without(Self::NATURAL);
    /// The stars, and the layers that are on wherever they are.
    pub const STARRY: Self = Self::of(&[Layer::Stars, Layer::Planets, Layer::MilkyWay]);
    /// What there is to see in the sky.
    pub(super) const HEAVENS: Self =
        Self::of(&[Layer::Atmosphere, Layer::Eclipse, Layer::Moon, Layer::Stars, Layer::Sun]);

    /// The set of these layers.
    pub const fn of(layers: &[Layer]) -> Self {
        match layers {
            [] => Self::NONE,
            [first, rest @ ..] => Self(1 << *first as u32).with(Self::of(rest)),
        }
    }

    /// The layers that a view can show.
    pub fn of_view(view: View) -> Self {
        use Layer::*;
        Self::NATURAL.with(Self::OVERLAYS).without(Self::of(match view {
            View::Globe => &[],
            View::Map => &[Stars, Planets, MilkyWay, Sun, Axis, SunDirection],
            View::Sky => &[SunDirection],
        }))
    }

    /// Whether the set holds the layer.
    pub fn has(self, layer: Layer) -> bool {
        self.within(layer.into()) != Self::NONE
    }

    /// The union.
    pub const fn with(self, other: Self) -> Self {
        Self(self.0 | other.0)
    }

    /// The difference.
    pub const fn without(self, other: Self) -> Self {
        Self(self.0 & !other.0)
    }

    /// The intersection.
    pub const fn within(self, other: Self) -> Self {
        Self(self.0 & other.0)
    }

    /// The layers in the set.
    pub fn iter(self) -> impl Iterator<Item = Layer> {
        Layer::ALL.iter().copied().filter(move |layer| self.has(*layer))
    }
}

impl From<Layer> for Layers {
    fn from(layer: Layer) -> Self {
        Self::of(&[layer])
    }
}

impl Value for Layers {
    const FORM: Form = Form::Layers;

    fn from_toml(value: &toml::Value) -> Result<Self> {
        let text = text_of(value);
        let mut words = text.split([',', ' ']).filter(|word| !word.is_empty());
        words.try_fold(Self::NONE, |set, word| Ok(set.with(word.parse::<Layer>()?.into())))
    }

    fn to_toml(&self) -> Option<toml::Value> {
        Some(toml::Value::Array(self.iter().filter_map(|layer| layer.to_toml()).collect()))
    }
}
