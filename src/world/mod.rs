//! Times, places, the Sun, the Moon and the light, with no GPU, no files and no clock.
//!
//! Angles are in degrees unless their name says otherwise. Vectors are in one of three right-handed frames:
//!
//! | Frame | Axes |
//! |---|---|
//! | Earth-fixed | x to 0°N 0°E, y to 0°N 90°E, z to the north pole |
//! | Local | x east, y north, z up |
//! | World | The ecliptic of date: x to the March equinox, z to ecliptic north |
//!
//! ```
//! use daylit::world::{Ephemeris, LightColor, Observer, Place};
//!
//! let tokyo: Place = "Tokyo".parse()?;
//! let ephemeris = Ephemeris::at("2024-06-21T09:30:00Z".parse().unwrap());
//! let sun = Observer::new(tokyo.at).sees(ephemeris.sun_km);
//! let [red, _, blue] = LightColor::Auto.linear(Some(sun.elevation()));
//! assert!(sun.local.x < 0.0 && red > 2.0 * blue, "a low, orange Sun in the west");
//! # Ok::<(), daylit::Error>(())
//! ```

pub mod air;
mod albedo;
mod almanac;
mod angle;
mod cities;
mod color;
mod coords;
mod day_cycle;
mod eclipse;
mod ephemeris;
mod events;
mod horizon;
mod knots;
mod libration;
mod light;
mod local_eclipse;
mod moonlight;
mod observer;
mod occultation;
mod place;
mod planets;
#[cfg(feature = "render")]
mod satellite;
mod series;
mod shadow;
mod sky_light;
mod sky_table;
mod solve;
mod span;
mod suggest;
mod sun;
mod time;
mod timescale;
mod years;
mod zone;

pub use almanac::{Almanac, Day, DayEvent, SunState};
pub use angle::{parse_latitude, parse_longitude};
pub use cities::{City, cities};
#[cfg(feature = "render")]
pub(crate) use color::black_body;
pub use color::{linear_to_srgb, srgb_to_linear};
pub use coords::{EARTH_RADIUS_KM, LatLon};
pub use day_cycle::{Clock, DayCycle, GameClock, Tick};
pub use eclipse::{Eclipse, EclipseType};
pub use ephemeris::{AU_KM, Ephemerides, Ephemeris, MOON_RADIUS_KM, SUN_RADIUS_KM};
pub use events::{Event, EventKind, events, next_event};
pub use horizon::Horizon;
pub use light::{Beam, LightColor};
pub use local_eclipse::LocalEclipse;
pub use moonlight::FULL_MOON;
pub use observer::{Observer, SUNRISE_DEG, Sighting, refraction_deg};
#[cfg(feature = "render")]
pub(crate) use occultation::{LIMB_DARKENING, Occultation};
pub use place::{Place, search_cities};
pub use planets::{Planet, PlanetSight};
#[cfg(feature = "render")]
pub(crate) use satellite::Elements;
#[cfg(feature = "render")]
pub use satellite::{Fix, Satellite, Satellites};
pub use series::{Series, check_range};
pub use shadow::{EclipsePath, Shadow};
pub use sky_light::SkyLight;
pub use span::Span;
pub use sun::{NightSwitch, Region, RegionSun, SunModel};
pub use time::TimeSpec;
pub use timescale::dynamical_time;
pub use years::{YEARS, check_year};
pub use zone::Zone;
#[cfg(all(target_family = "wasm", feature = "viewer"))]
pub(crate) use zone::outlines as zone_outlines;
