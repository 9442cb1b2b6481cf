//! The constants that a shader is compiled with. What they switch off costs nothing.

use super::{
    bounds::OUTLINE_SIDES,
    exposure::{TOTALITY_LIGHT, cloud_share, evenness, lamp_gain},
    heavens::{CORONA_SUN_LEFT, GLARE_RADII, Heavens, MOON_GLOW_RADII, STAR_DIMMING},
    passes::{AIR_TEXTURE_SIZE, HAZE_SIZE, SKY_SIZE},
    program::WORKGROUP,
    tables::Table,
};
use crate::{
    media::MapKind,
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
    let share = f64::inverse_lerp(from, to, frame.camera.pixels_per_radian_of_ground()).clamp(0.0, 1.0);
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
    /// Whether the part that is drawn has any ground, and whether the Moon lights the air.
    ground: bool,
    moonlit: bool,
    /// Whether each of [`MapKind::REPLACEABLE`] may have sharper pieces.
    in_pieces: [bool; 3],
    /// Whether so little of the Sun is left that its corona shows.
    corona: bool,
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
        ground: true,
        moonlit: false,
        in_pieces: [false; 3],
        corona: false,
        backdrop: false,
        linear: false,
    };

    /// Leaves out the layers that cannot show in this frame.
    pub fn new(frame: &Frame, heavens: &Heavens, linear: bool) -> Self {
        let scene = &frame.scene;
        let shown = [
            (Layer::Eclipse, heavens.is_eclipse),
            (Layer::Sun, heavens.shows_sun),
            (Layer::Moon, heavens.shows_moon),
            (Layer::Clouds, cloud_share(frame) > 0.0),
            (Layer::Lights, lamp_gain(frame) > 0.0),
        ];
        let absent = shown.into_iter().filter(|(_, shows)| !shows).map(|(layer, _)| layer.into());
        Self {
            view: scene.view(),
            projection: scene.projection(),
            look: scene.look,
            layers: absent.fold(frame.layers.within(Layers::NATURAL), Layers::without).without(Layers::STARRY),
            shaped: scene.power != 1.0,
            built_in: [&scene.day_map, &scene.night_map].map(Option::is_none),
            magnified: magnification(frame) > 0.0,
            evened: !linear && evenness(frame) > 0.0,
            ground: true,
            moonlit: heavens.is_moonlit,
            in_pieces: MapKind::REPLACEABLE.map(|kind| frame.is_in_pieces(kind)),
            corona: heavens.shows_corona,
            backdrop: scene.background != Background::BLACK,
            linear,
        }
    }

    /// For the globe itself. The Sun and the Moon are shaded apart, so that only their own pixels pay for them.
    pub fn without_discs(self) -> Self {
        let discs = Layers::of(if self.view == View::Globe { &[Layer::Sun, Layer::Moon] } else { &[] });
        Self { layers: self.layers.without(discs), ..self }
    }

    /// For the rows of the sky view that are above the horizon.
    pub fn without_ground(self) -> Self {
        Self { ground: false, ..self }
    }

    /// For a pass that reads the ground and the clouds, and draws neither.
    pub fn of_surfaces(self) -> Self {
        let layers = self.layers.without(Layers::of(&[Layer::Sun, Layer::Moon]));
        Self { projection: Projection::Perspective, layers, corona: false, backdrop: false, ..self }
    }

    /// For a pass that draws what lies behind the ground, the air, the Moon and the sky view's clouds.
    pub fn of_deep_sky(self) -> Self {
        let clouds = if self.view == View::Sky { Layer::Clouds.into() } else { Layers::NONE };
        let layers = self.layers.within(Layers::of(&[Layer::Atmosphere, Layer::Moon]).with(clouds));
        let magnified = self.magnified && layers.has(Layer::Clouds);
        Self { view: self.view, projection: self.projection, layers, magnified, ..self.of_target() }
    }

    pub fn has(self, layer: Layer) -> bool {
        self.layers.has(layer)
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
            && self.ground >= other.ground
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
        declare("GROUND", &self.ground);
        declare("MOONLIT", &self.moonlit);
        for (kind, in_pieces) in MapKind::REPLACEABLE.iter().zip(self.in_pieces) {
            declare(&format!("{}-in-pieces", kind.key()), &in_pieces);
        }
        declare("CORONA", &self.corona);
        declare("BACKDROP", &self.backdrop);
        declare("LINEAR", &self.linear);
        Layers::NATURAL.iter().for_each(|layer| declare(&layer.to_string(), &self.layers.has(layer)));

        declare("WORKGROUP", &WORKGROUP);
        declare("OUTLINE_SIDES", &format_args!("{OUTLINE_SIDES}u"));
        for (name, size) in [("HAZE_SIZE", HAZE_SIZE), ("SKY_SIZE", SKY_SIZE), ("AIR_TEXTURE_SIZE", AIR_TEXTURE_SIZE)] {
            declare(name, &format_args!("vec2f({}, {})", size.width, size.height));
        }
        declare("STAR_DIMMING", &format_args!("vec3f{:?}", <(f64, f64, f64)>::from(STAR_DIMMING)));
        declare("DAYLIGHT_COLUMNS", &format_args!("f32({})", Table::DAYLIGHT.size.width));
        for (name, value) in [
            ("RADIUS", EARTH_RADIUS_KM),
            ("GLARE_RADII", GLARE_RADII),
            ("MOON_GLOW_RADII", MOON_GLOW_RADII),
            ("CORONA_SUN_LEFT", CORONA_SUN_LEFT),
            ("TOTALITY_LIGHT", TOTALITY_LIGHT),
            ("LIMB_DARKENING", LIMB_DARKENING),
        ] {
            declare(name, &format_args!("{value:?}"));
        }
        let rows = ROBINSON.map(|[length, height]| format!("vec2f({length:?}, {height:?})"));
        declare("ROBINSON_ROWS", &format_args!("array({})", rows.join(", ")));
        wgsl
    }
}
