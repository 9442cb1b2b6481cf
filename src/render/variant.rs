//! The constants that a shader is compiled with. What they switch off costs nothing.

use super::{
    bounds::OUTLINE_SIDES,
    exposure::evenness,
    heavens::{GLARE_RADII, Heavens},
    passes::HAZE_SIZE,
    program::WORKGROUP,
    tables::Table,
};
use crate::{
    scene::{Background, Frame, Layer, Layers, Look, Projection, ROBINSON, View},
    world::{EARTH_RADIUS_KM, LIMB_DARKENING},
};
use glam::FloatExt;
use std::fmt::{Display, Write};

/// From 0 to 1: how much grain the frame needs, because the built-in maps' texels would show.
pub(super) fn magnification(frame: &Frame) -> f64 {
    const PIXELS_PER_RADIAN: [f64; 2] = [1200.0, 2400.0];
    let grainy = Layers::of(&[Layer::Clouds, Layer::Lights, Layer::Seasons]);
    let [from, to] = PIXELS_PER_RADIAN;
    let share = f64::inverse_lerp(from, to, frame.camera.pixels_per_radian()).clamp(0.0, 1.0);
    if frame.layers.within(grainy) == Layers::NONE { 0.0 } else { share }
}

/// What a shader is compiled for.
#[derive(Clone, Copy, PartialEq)]
pub(super) struct Variant {
    pub view: View,
    projection: Projection,
    look: Look,
    layers: Layers,
    /// Whether `power` is other than 1.
    shaped: bool,
    /// Whether the day map and the night map are daylit's own.
    built_in: [bool; 2],
    /// Whether there is any [`magnification`], and any [`evenness`].
    magnified: bool,
    evened: bool,
    /// Whether the background is other than black.
    backdrop: bool,
    /// Whether the target takes linear light instead of sRGB.
    pub linear: bool,
}

impl Variant {
    /// For a pass that depends on nothing, such as the ones that build tables.
    pub const PLAIN: Self = Self {
        view: View::Globe,
        projection: Projection::Perspective,
        look: Look::Natural,
        layers: Layers::NONE,
        shaped: false,
        built_in: [true; 2],
        magnified: false,
        evened: false,
        backdrop: false,
        linear: false,
    };

    /// Leaves out the layers that cannot show in this frame.
    pub fn new(frame: &Frame, heavens: &Heavens, linear: bool) -> Self {
        let scene = &frame.scene;
        let shown =
            [(Layer::Eclipse, heavens.is_eclipse), (Layer::Sun, heavens.shows_sun), (Layer::Moon, heavens.shows_moon)];
        let absent = shown.into_iter().filter(|(_, shows)| !shows).map(|(layer, _)| layer.into());
        Self {
            view: scene.view(),
            projection: scene.projection(),
            look: scene.look,
            layers: absent.fold(frame.layers.within(Layers::NATURAL), Layers::without).without(Layer::Stars.into()),
            shaped: scene.power != 1.0,
            built_in: [&scene.day_map, &scene.night_map].map(Option::is_none),
            magnified: magnification(frame) > 0.0,
            evened: !linear && evenness(frame) > 0.0,
            backdrop: scene.background != Background::BLACK,
            linear,
        }
    }

    /// For the globe itself. The Sun and the Moon are shaded apart, so that only their own pixels pay for them.
    pub fn without_discs(self) -> Self {
        let discs = Layers::of(if self.view == View::Globe { &[Layer::Sun, Layer::Moon] } else { &[] });
        Self { layers: self.layers.without(discs), ..self }
    }

    /// For a pass that depends on the view alone.
    pub fn of_view(self) -> Self {
        Self { view: self.view, ..Self::PLAIN }
    }

    /// For a pass that depends on the target alone.
    pub fn of_target(self) -> Self {
        Self { linear: self.linear, ..Self::PLAIN }
    }

    /// Whether the two put everything in the same place.
    pub fn is_like(self, other: Self) -> bool {
        (self.view, self.projection, self.look) == (other.view, other.projection, other.look)
    }

    /// WGSL that declares these constants, and those that Rust and WGSL share.
    ///
    /// Shaders join the switches with `|` and `&`, because `||` and `&&` hide from the compiler that a branch is dead.
    pub fn constants(self) -> String {
        let mut wgsl = String::new();
        let mut declare = |name: &str, value: &dyn Display| {
            _ = writeln!(wgsl, "const {} = {value};", name.to_uppercase().replace('-', "_"));
        };
        for words in [View::WORDS, Projection::WORDS] {
            words.iter().enumerate().for_each(|(index, word)| declare(word, &format_args!("{index}u")));
        }
        declare("VIEW", &self.view.to_string().to_uppercase());
        declare("PROJECTION", &format_args!("{}u", self.projection as u8));
        declare("NATURAL", &(self.look == Look::Natural));
        declare("SHAPED", &self.shaped);
        declare("BUILT_IN_GROUND", &self.built_in[0]);
        declare("BUILT_IN_LIGHTS", &self.built_in[1]);
        declare("MAGNIFIED", &self.magnified);
        declare("EVENED", &self.evened);
        declare("BACKDROP", &self.backdrop);
        declare("LINEAR", &self.linear);
        Layers::NATURAL.iter().for_each(|layer| declare(&layer.to_string(), &self.layers.has(layer)));

        declare("WORKGROUP", &WORKGROUP);
        declare("OUTLINE_SIDES", &format_args!("{OUTLINE_SIDES}u"));
        declare("HAZE_SIZE", &format_args!("vec2f({}, {})", HAZE_SIZE.width, HAZE_SIZE.height));
        declare("DAYLIGHT_COLUMNS", &format_args!("f32({})", Table::DAYLIGHT.size.width));
        for (name, value) in
            [("RADIUS", EARTH_RADIUS_KM), ("GLARE_RADII", GLARE_RADII), ("LIMB_DARKENING", LIMB_DARKENING)]
        {
            declare(name, &format_args!("{value:?}"));
        }
        let rows = ROBINSON.map(|[length, height]| format!("vec2f({length:?}, {height:?})"));
        declare("ROBINSON_ROWS", &format_args!("array({})", rows.join(", ")));
        wgsl
    }
}
