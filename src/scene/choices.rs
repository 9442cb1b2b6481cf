//! The options that are one word from a list.

/// Declares an enum whose variants are written as the given words.
macro_rules! choice {
    ($(#[doc = $doc:literal])* $name:ident {$(#[doc = $about:literal] $variant:ident = $word:literal $(| $alias:literal)*,)*}) => {
        $(#[doc = $doc])*
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
        #[non_exhaustive]
        pub enum $name {$(#[doc = $about] $variant,)*}

        impl $name {
            /// Every variant.
            pub const ALL: &[Self] = &[$(Self::$variant),*];
            /// The word for each of [`Self::ALL`].
            pub const WORDS: &[&str] = &[$($word),*];
        }

        impl std::str::FromStr for $name {
            type Err = crate::Error;
            fn from_str(text: &str) -> crate::Result<Self> {
                match text.trim().to_lowercase().replace(['_', ' '], "-").as_str() {
                    $($word $(| $alias)* => Ok(Self::$variant),)*
                    _ => Err(crate::error::invalid!("'{text}' is not one of {}", Self::WORDS.join(", "))),
                }
            }
        }

        impl std::fmt::Display for $name {
            fn fmt(&self, f: &mut std::fmt::Formatter) -> std::fmt::Result {
                f.pad(Self::WORDS[*self as usize])
            }
        }

        impl super::value::Value for $name {
            const FORM: super::Form = super::Form::Choice(Self::WORDS);
            fn from_toml(value: &toml::Value) -> crate::Result<Self> {
                super::value::text_of(value).parse()
            }
            fn to_toml(&self) -> Option<toml::Value> {
                Some(self.to_string().into())
            }
        }
    };
}
pub(super) use choice;

choice! {
    /// From where the Earth is seen.
    View {
        /// From space.
        Globe = "globe",
        /// All of it at once.
        Map = "map",
        /// From the ground at the place.
        Sky = "sky",
    }
}

choice! {
    /// What the globe's camera moves with.
    Follow {
        /// Above the centre, north up.
        Earth = "earth",
        /// Ecliptic north up, turning with the Sun.
        Sun = "sun",
        /// Ecliptic north up, fixed in space.
        Stars = "stars",
    }
}

choice! {
    /// How light becomes colour.
    Look {
        /// A physical Earth, tone-mapped and dithered.
        Natural = "natural",
        /// The Lambert formula and nothing else.
        Lambert = "lambert",
    }
}

choice! {
    /// Which [`SunModel`](crate::world::SunModel) gives the light's direction.
    SunKind {
        /// The real Sun.
        Precise = "precise",
        /// A clockwork Sun.
        Simple = "simple",
        /// A game region's Sun.
        Region = "region",
    }
}

choice! {
    /// Which shaders draw the frame.
    Pipeline {
        /// The one that suits the adapter, which is raster wherever the two have been timed.
        Auto = "auto",
        /// A mesh through vertex and fragment shaders.
        Raster = "raster",
        /// A compute shader.
        Compute = "compute",
        /// The path tracer.
        Reference = "reference",
    }
}

choice! {
    /// How a sphere, the Earth or the sky, is laid flat.
    Projection {
        /// Longitude across and latitude up, filling the frame.
        Equirectangular = "equirectangular" | "rectangular",
        /// Conformal and cylindrical.
        Mercator = "mercator",
        /// Equal-area, with flat poles.
        EqualEarth = "equal-earth",
        /// Robinson's compromise.
        Robinson = "robinson",
        /// Equal-area, in an ellipse.
        Mollweide = "mollweide",
        /// True distance and direction from the centre.
        Azimuthal = "azimuthal",
        /// One hemisphere from infinitely far.
        Orthographic = "orthographic",
        /// The sky through an ordinary lens.
        Perspective = "perspective",
        /// The whole sky in a circle: north up, east left.
        Fisheye = "fisheye",
    }
}

impl Projection {
    /// Whether the view offers this projection.
    pub fn suits(self, view: View) -> bool {
        match self {
            Self::Equirectangular => view != View::Globe,
            Self::Perspective | Self::Fisheye => view == View::Sky,
            _ => view == View::Map,
        }
    }
}
