//! Each pass's WGSL, joined from its parts, and the constants that specialise it.

use super::{Gpu, heavens::Heavens};
use crate::scene::{Frame, Layer, Layers, Look, Projection, View};

macro_rules! wgsl {
    ($($name:literal)*) => { concat!($(include_str!(concat!("../../shaders/", $name, ".wgsl"))),*) };
}

const COMMON: &str = wgsl!("lib/color" "lib/sphere" "lib/air" "lib/tables" "lib/projection" "scene/bindings");
const PIXEL: &str = wgsl!("lib/eclipse" "scene/sight" "scene/surface" "scene/heavens");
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
    pub fn source(self, linear: bool) -> String {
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
        if linear { parts.concat().replace("rgba8unorm", "rgba16float") } else { parts.concat() }
    }

    /// Its entry point, if it has several.
    pub fn entry_point(self) -> Option<&'static str> {
        match self {
            #[cfg(test)]
            Self::Bake(table) => Some(table),
            _ => None,
        }
    }

    pub fn module(self, gpu: &Gpu, linear: bool) -> wgpu::ShaderModule {
        let source = wgpu::ShaderSource::Wgsl(self.source(linear).into());
        gpu.device.create_shader_module(wgpu::ShaderModuleDescriptor { label: Some(&format!("{self:?}")), source })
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

    /// The haze table depends on the view alone.
    pub fn for_haze(self) -> Self {
        let (projection, look, layers) = (Projection::Perspective, Look::Natural, Layers::NONE);
        Self { view: self.view, projection, look, layers, shaped: false, linear: false }
    }

    /// Hands the values of the `override` constants to whatever builds the pipeline.
    pub fn compile<T>(self, build: impl FnOnce(wgpu::PipelineCompilationOptions) -> T) -> T {
        let layers: Vec<String> = self.layers.iter().map(|layer| layer.to_string().to_uppercase()).collect();
        let switches = [("NATURAL", self.look == Look::Natural), ("SHAPED", self.shaped), ("LINEAR", self.linear)];
        let mut constants =
            vec![("VIEW", f64::from(self.view as u8)), ("PROJECTION", f64::from(self.projection as u8))];
        constants.extend(switches.map(|(name, on)| (name, f64::from(u8::from(on)))));
        constants.extend(layers.iter().map(|name| (name.as_str(), 1.0)));
        build(wgpu::PipelineCompilationOptions { constants: &constants, zero_initialize_workgroup_memory: false })
    }
}
