//! Every option, declared once: its field, default, help, limits, when it has an effect and how a film blends it.
//! The command line, scene files, captures and the panel are all made from this list.

use super::{
    Background, Follow, Heading, Key, Layer, Layers, Look, Pair, Pipeline, Projection, Size, SunKind, View,
    blend::Blend::*,
    keys::{Need, options},
};
use crate::world::{LightColor, Place, Span, TimeSpec, Zone, air::USUAL_HAZE};
use std::path::PathBuf;

const LENGTHS: &[(&str, f64)] = &[("km", 1.0), ("m", 1e-3), ("ft", 0.3048e-3)];

const PLACED: Need = ("--place", |s| s.place.is_some() && s.ride.is_none());
const AFOOT: Need = ("--ride none, as that sets the place", |s| s.ride.is_none());
const SATELLITES: Need = ("--satellites", |s| !s.satellites.is_empty());
const THROUGH_A_LENS: Need = ("--view globe or sky", |s| s.view() != View::Map);
const GLOBE: Need = ("--view globe", |s| s.view() == View::Globe);
const FROM_ABOVE: Need = ("--view globe or map", |s| s.view() != View::Sky);
const ORBITING: Need = ("--view globe and --follow sun or stars", |s| GLOBE.1(s) && s.follow() != Follow::Earth);
const ITS_VIEW: Need = ("a view that has this projection", |s| s.projection.is_none_or(|p| p.suits(s.view())));
const LOOKING: Need =
    ("--view sky in perspective", |s| s.view() == View::Sky && s.projection() == Projection::Perspective);
const REGION: Need = ("--sun-model region", |s| s.sun_model == SunKind::Region);
const FREE_RATE: Need = ("the day cycle off, as that sets the rate", |s| !s.has_day_cycle());
const LIGHTS: Need = ("the lights layer", |s| s.layers().has(Layer::Lights));
const CLOUDS: Need = ("the clouds layer", |s| s.layers().has(Layer::Clouds));
const OWN_CLOUDS: Need = ("--cloud-map", |s| s.cloud_map.is_some());
const REFERENCE: Need = ("--pipeline reference", |s| s.pipeline == Pipeline::Reference);
const OVERLAID: Need = ("an overlay layer, markers, arcs or satellites", |s| {
    s.layers().within(Layers::OVERLAYS) != Layers::NONE
        || !s.markers.is_empty()
        || !s.arcs.is_empty()
        || SATELLITES.1(s)
});

options! {
    "Time and place" {
        /// now, now+3h, RFC 3339, "2024-06-21 12:00", a date, @SECONDS or xplanet's 20240621.120000
        time: TimeSpec = TimeSpec::default(), "TIME";
        /// Zone that reads and shows times: an IANA name, +09:00 or local; auto is the place's, else UTC
        tz: Option<Zone> = None, "ZONE";
        /// LAT,LON, "35.68N 139.69E" or a city such as Tokyo or "Paris, US"
        place: Option<Place> = None, "PLACE", unset("none"), needs(AFOOT), blends(OnSphere);
        /// Height of the place above the ground, in km or with a unit: 1500m, 35000ft, 420km
        altitude: f64 = 0.0, "KM", range(0.0, 1e5), units(LENGTHS), needs(PLACED), blends(AsHeight);
        /// Scene seconds per real second in the viewer, of either sign
        rate: f64 = 1.0, "X", range(-1e9, 1e9), needs(FREE_RATE), blends(Evenly);
    }
    "Camera" {
        /// The Earth from space, a world map, or the view from the place and its altitude
        view: Option<View> = None, "VIEW";
        /// What the globe or map is centred on; auto is the place
        center: Option<Place> = None, "PLACE", needs(FROM_ABOVE), blends(OnSphere);
        /// What the camera moves with; auto is earth when there is a place or centre, else sun
        follow: Option<Follow> = None, "WHAT", needs(GLOBE);
        /// The camera's ecliptic direction, east from the Sun (auto: 50,0) or the March equinox (0,0)
        orbit: Option<Pair> = None, "LON,LAT", range(-360.0, 360.0), needs(ORBITING), blends(Turning);
        /// Kilometres from the Earth's centre
        distance: f64 = 42_164.0, "KM", range(6500.0, 5e6), units(LENGTHS), needs(GLOBE), blends(ByRatio);
        /// At 1 the disc spans 90% of the shorter side, and a map fits the frame
        zoom: f64 = 1.0, "X", range(0.01, 1000.0), needs(FROM_ABOVE), blends(ByRatio);
        /// Moves the picture right and up, in shorter sides
        shift: Pair = Pair(0.0, 0.0), "X,Y", range(-1000.0, 1000.0), needs(FROM_ABOVE), blends(Evenly);
        /// Of a map, or of the sky: perspective, fisheye or equirectangular
        projection: Option<Projection> = None, "NAME", needs(ITS_VIEW);
        /// Where to look in the sky: sun, moon, forward, or degrees from north and above the horizon
        heading: Heading = Heading::Sun, "AZ,EL", needs(LOOKING), blends(Turning);
        /// Degrees of sky across the shorter side
        fov: f64 = 70.0, "DEG", range(0.5, 170.0), needs(LOOKING), blends(ByRatio);
        /// Degrees by which the picture turns anticlockwise
        roll: f64 = 0.0, "DEG", range(-360.0, 360.0), needs(THROUGH_A_LENS), blends(Turning);
        /// Pixels, up to 32768 a side
        size: Size = Size { width: 1920, height: 1080 }, "WxH";
    }
    "Light" {
        /// A physical Earth, or plain Lambert shading
        look: Look = Look::Natural, "LOOK";
        /// Floor under the ground's lighting; auto is 0.2 under lambert and 0.022 under natural
        ambient: Option<f64> = None, "X", range(0.0, 1.0), blends(Evenly);
        /// Exponent that shapes the lighting
        power: f64 = 1.0, "X", range(0.0, 16.0), above_start(), blends(Evenly);
        /// auto (from the Sun's height), white, #rrggbb or 3200K
        light_color: LightColor = LightColor::default(), "COLOR";
        /// Floor under each channel of the light's colour
        light_floor: f64 = 0.1, "X", range(0.0, 1.0), blends(Evenly);
        /// The aerosols' optical depth at 500 nm
        haze: f64 = USUAL_HAZE, "X", range(0.0, 1.0), blends(Evenly);
        /// In stops
        exposure: f64 = 0.0, "EV", range(-16.0, 16.0), blends(Evenly);
    }
    "Sun" {
        /// The real Sun, a clockwork one, or a game region's
        sun_model: SunKind = SunKind::Precise, "MODEL";
        /// Length of the region's day
        region_day: Span = Span::from_seconds(4 * 3600), "DURATION", needs(REGION);
        /// Length of the region's year
        region_year: Span = Span::from_days(11), "DURATION", needs(REGION);
        /// Phase added to the region's Sun, in radians
        region_offset: f64 = 0.0, "RAD", range(-1e6, 1e6), needs(REGION), blends(Evenly);
        /// Starts the region's Sun at this hour
        sun_hour: Option<f64> = None, "H", unset("none"), range(0.0, 24.0), needs(REGION), blends(Evenly);
        /// Holds the region's Sun still
        fixed_sun: bool = false, "BOOL", needs(REGION);
    }
    "Day cycle (any one switches it on)" {
        /// Real minutes in a game day, 10 unless given
        day_length: Option<f64> = None, "MIN", range(0.01, 1e6);
        /// Hours on the game's clock, 24 unless given
        day_hours: Option<u32> = None, "N", range(1.0, 99.0);
        /// Minutes by which the game's clock steps, 5 unless given
        minute_step: Option<u32> = None, "N", range(1.0, 60.0);
    }
    "Layers" {
        /// Comma-separated layers to switch on
        show: Layers = Layers::NONE, "LAYERS";
        /// Comma-separated layers to switch off
        hide: Layers = Layers::NONE, "LAYERS";
        /// Size of labels and lines
        text_scale: f64 = 1.0, "X", range(0.1, 10.0), needs(OVERLAID), blends(ByRatio);
        /// Markers: an xplanet marker file, CSV, GeoJSON, GPX or KML; repeatable
        markers: Vec<PathBuf> = Vec::new(), "FILE";
        /// Arcs: an xplanet arc file, CSV, GeoJSON, GPX or KML; repeatable
        arcs: Vec<PathBuf> = Vec::new(), "FILE";
    }
    "Satellites" {
        /// Orbital elements: a file of TLEs, or of OMM as JSON or CSV, or celestrak:GROUP; repeatable
        satellites: Vec<PathBuf> = Vec::new(), "FILE";
        /// Label a satellite, and draw its track and footprint: its number, or its name or the start of it; repeatable
        track: Vec<String> = Vec::new(), "SATELLITE", needs(SATELLITES);
        /// Take the place and altitude from a satellite, named in the same way
        ride: Option<String> = None, "SATELLITE", unset("none"), needs(SATELLITES);
    }
    "Maps (equirectangular JPEG, PNG, TIFF or WebP; {month} stands for 01 or 1 to 12)" {
        /// The ground by day; or nasa, the month's Blue Marble; or nasa-daily, the day's satellite mosaic
        day_map: Option<PathBuf> = None, "FILE", unset("built-in");
        /// The lights at night; or nasa, the Black Marble
        night_map: Option<PathBuf> = None, "FILE", unset("built-in"), needs(LIGHTS);
        /// The clouds, white on black; or live, the newest
        cloud_map: Option<PathBuf> = None, "FILE", unset("built-in"), needs(CLOUDS);
        /// Darker pixels of your cloud map are clear sky; auto gives any map the real Earth's cover
        cloud_threshold: Option<u32> = None, "N", range(0.0, 255.0), needs(OWN_CLOUDS);
    }
    "Drawing" {
        /// Vertex and fragment shaders, a compute shader, or the path tracer
        pipeline: Pipeline = Pipeline::Auto, "NAME";
        /// Paths per pixel
        samples: u32 = 256, "N", range(1.0, 65_536.0), needs(REFERENCE);
        /// black, #rrggbb, or transparent, which gives the picture alpha and switches the stars off
        background: Background = Background::BLACK, "COLOR";
    }
}
