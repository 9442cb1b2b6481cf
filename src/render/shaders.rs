//! Each pass's WGSL, joined from its parts, and the constants that specialise it.

use super::heavens::Heavens;
use crate::scene::{Frame, Layer, Layers, Look, Projection, View};

macro_rules! wgsl {
    ($($name:literal)*) => { concat!($(include_str!(concat!("../../shaders/", $name, ".wgsl"))),*) };
}

const COMMON: &str = wgsl!("lib/color" "lib/sphere" "lib/air" "lib/tables" "scene/bindings");
const PIXEL: &str = wgsl!("lib/eclipse" "scene/projection" "scene/sight" "scene/surface" "scene/heavens");
const SCATTERING: &str = wgsl!("scene/scattering");
const SHADE: &str = wgsl!("scene/shade");

/// A file in `shaders/passes`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) enum Pass {
    Haze,
    Raster,
    Compute,
    Reference,
    Stars,
    /// With the name of the table to build.
    #[cfg(test)]
    Bake(&'static str),
}

impl Pass {
    /// Its WGSL, for writing to a texture of this format.
    pub fn source(self, output: wgpu::TextureFormat) -> String {
        let parts: &[&str] = match self {
            Self::Haze => &[COMMON, SCATTERING, wgsl!("passes/haze")],
            Self::Raster => &[COMMON, PIXEL, SCATTERING, SHADE, wgsl!("passes/raster")],
            Self::Compute => &[COMMON, PIXEL, SCATTERING, SHADE, wgsl!("passes/compute")],
            Self::Reference => &[COMMON, PIXEL, wgsl!("passes/reference")],
            Self::Stars => &[wgsl!("lib/color" "passes/stars")],
            #[cfg(test)]
            Self::Bake(_) => &[COMMON, SCATTERING, wgsl!("passes/bake")],
        };
        // A storage texture's format is part of its type, which no override can change.
        parts.concat().replace("OUTPUT_FORMAT", &format!("{output:?}").to_lowercase())
    }

    /// Its entry point, if it has several.
    pub fn entry_point(self) -> Option<&'static str> {
        match self {
            #[cfg(test)]
            Self::Bake(table) => Some(table),
            _ => None,
        }
    }
}

/// What a shader is compiled for.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) struct Variant {
    pub view: View,
    projection: Projection,
    look: Look,
    layers: Layers,
    shaped: bool,
    pub linear: bool,
}

impl Variant {
    /// Leaves out the layers that cannot show in this frame.
    pub fn new(frame: &Frame, heavens: &Heavens, linear: bool) -> Self {
        let scene = &frame.scene;
        let shown =
            [(Layer::Eclipse, heavens.is_eclipse), (Layer::Sun, heavens.shows_sun), (Layer::Moon, heavens.shows_moon)];
        let absent = shown.into_iter().filter(|(_, shows)| !shows).map(|(layer, _)| layer.into());
        let layers = absent.fold(frame.layers.within(Layers::NATURAL), Layers::without).without(Layer::Stars.into());
        Self {
            view: scene.view(),
            projection: scene.projection(),
            look: scene.look,
            layers,
            shaped: scene.power != 1.0,
            linear,
        }
    }

    /// For the globe itself. The Sun and the Moon are shaded apart, so that only their own pixels pay for them.
    pub fn without_discs(self) -> Self {
        let discs =
            if self.view == View::Globe { Layers::from(Layer::Sun).with(Layer::Moon.into()) } else { Layers::NONE };
        Self { layers: self.layers.without(discs), ..self }
    }

    /// For the haze table and the stars, which do not depend on the look or the layers.
    pub fn plain(self, linear: bool) -> Self {
        let (projection, look, layers) = (Projection::Perspective, Look::Natural, Layers::NONE);
        Self { view: self.view, projection, look, layers, shaped: false, linear }
    }

    /// The values of the `override` constants.
    pub fn constants(self) -> Vec<(String, f64)> {
        let named = [
            ("VIEW", self.view as u8),
            ("PROJECTION", self.projection as u8),
            ("NATURAL", (self.look == Look::Natural).into()),
            ("SHAPED", self.shaped.into()),
            ("LINEAR", self.linear.into()),
        ];
        let layers = self.layers.iter().map(|layer| (layer.to_string().to_uppercase(), 1.0));
        named.into_iter().map(|(name, value)| (name.into(), value.into())).chain(layers).collect()
    }
}
