//! The one description of a frame, and what follows from it: the light and the camera.

mod background;
mod blend;
mod camera;
mod choices;
mod files;
mod frame;
mod framer;
mod keyframes;
mod keys;
mod layers;
mod maps;
mod months;
mod options;
mod projection;
mod sight;
mod storage;
mod value;

pub use background::Background;
use blend::Blend;
pub use blend::Ease;
pub use camera::{Camera, Lens};
pub use choices::{Follow, Look, Pipeline, Projection, SunKind, View};
pub use files::Checksums;
pub use frame::Frame;
pub use framer::Framer;
pub use keyframes::Keyframes;
pub use keys::{Form, Key};
pub use layers::{Layer, Layers};
pub(crate) use maps::{MapPlan, download_film};
pub(crate) use months::Months;
pub use options::Scene;
pub(crate) use projection::ROBINSON;
pub use sight::GroundPoint;
pub use storage::{METADATA_KEY, Settings};
pub use value::{Heading, Pair, Size};

use crate::{
    Result,
    world::{DayCycle, LatLon, Region, SunModel, Zone},
};
use chrono::{DateTime, Utc};

/// The values that the options left at `auto` stand for.
impl Scene {
    /// The zone that reads and shows times.
    pub fn zone(&self) -> Zone {
        self.tz
            .or_else(|| self.place.as_ref().filter(|_| self.ride.is_none()).map(|place| place.zone()))
            .unwrap_or(Zone::UTC)
    }

    /// The place's coordinates.
    pub fn spot(&self) -> Option<LatLon> {
        self.place.as_ref().map(|place| place.at)
    }

    /// The place at its altitude above WGS 84, Earth-fixed.
    fn observer_km(&self) -> glam::DVec3 {
        let spot = self.spot().unwrap_or_default();
        spot.wgs84_km() + spot.unit() * self.altitude
    }

    /// What the globe or map is centred on.
    pub fn center(&self) -> Option<LatLon> {
        self.center.as_ref().map(|center| center.at).or(self.spot())
    }

    /// The view, which a projection implies.
    pub fn view(&self) -> View {
        self.view.unwrap_or(match self.projection {
            None => View::Globe,
            Some(projection) if projection.suits(View::Map) => View::Map,
            Some(_) => View::Sky,
        })
    }

    /// The projection, if it suits the view, and otherwise the view's own.
    pub fn projection(&self) -> Projection {
        let view = self.view();
        let usual = if view == View::Map { Projection::Equirectangular } else { Projection::Perspective };
        self.projection.filter(|projection| projection.suits(view)).unwrap_or(usual)
    }

    /// What the globe's camera moves with.
    pub fn follow(&self) -> Follow {
        self.follow.unwrap_or(if self.center().is_some() || self.ride.is_some() { Follow::Earth } else { Follow::Sun })
    }

    /// The camera's ecliptic longitude and latitude when it follows the Sun or the stars.
    pub fn orbit(&self) -> Pair {
        self.orbit.unwrap_or(Pair(if self.follow() == Follow::Sun { 50.0 } else { 0.0 }, 0.0))
    }

    /// The floor under the ground's lighting.
    pub fn ambient(&self) -> f64 {
        self.ambient.unwrap_or(if self.look == Look::Lambert { 0.2 } else { 0.022 })
    }

    /// The layers that are drawn.
    pub fn layers(&self) -> Layers {
        let usual = match (self.look, self.view()) {
            // From the ground the sky is clear, and the map's lights are far too coarse.
            (Look::Natural, View::Sky) if self.altitude == 0.0 => {
                Layers::NATURAL.without(Layers::of(&[Layer::Clouds, Layer::Lights]))
            }
            (Look::Natural, _) => Layers::NATURAL,
            (Look::Lambert, View::Sky) => Layers::HEAVENS,
            (Look::Lambert, _) => Layers::NONE,
        };
        let clock = if self.has_day_cycle() && self.view() == View::Sky { Layer::Clock.into() } else { Layers::NONE };
        let usual = if self.shows_mosaic() { usual.without(maps::IN_A_MOSAIC) } else { usual };
        let has_stars = usual.with(self.show).without(self.hide).has(Layer::Stars);
        let usual = if has_stars { usual.with(Layers::STARRY) } else { usual.without(Layers::STARRY) };
        usual.with(clock).with(self.show).without(self.hide).within(self.possible_layers())
    }

    /// The layers that the view and the background allow.
    pub fn possible_layers(&self) -> Layers {
        let has_stars = self.background != Background::Transparent;
        Layers::of_view(self.view()).without(if has_stars { Layers::NONE } else { Layers::STARRY })
    }

    /// Switches one layer on or off.
    pub fn set_layer(&mut self, layer: Layer, on: bool) {
        let (add, remove) = if on { (&mut self.show, &mut self.hide) } else { (&mut self.hide, &mut self.show) };
        *add = add.with(layer.into());
        *remove = remove.without(layer.into());
    }

    fn region(&self) -> Region {
        let (day_s, year_s) = (self.region_day.seconds(), self.region_year.seconds());
        Region { day_s, year_s, offset: self.region_offset, fixed: self.fixed_sun }
    }

    /// The model that gives the light's direction. `sun-hour` counts only once the scene is [resolved](Self::resolve).
    pub fn sun_model(&self) -> SunModel {
        match self.sun_model {
            SunKind::Precise => SunModel::Precise,
            SunKind::Simple => SunModel::Simple,
            SunKind::Region => SunModel::Region(self.region()),
        }
    }

    fn has_day_cycle(&self) -> bool {
        self.day_length.is_some() || self.day_hours.is_some() || self.minute_step.is_some()
    }

    /// The day cycle, if any of its options is set.
    pub fn day_cycle(&self) -> Result<Option<DayCycle>> {
        let (length, hours, step) = (self.day_length, self.day_hours, self.minute_step);
        let cycle = || DayCycle::new(length.unwrap_or(10.0), hours.unwrap_or(24), step.unwrap_or(5));
        self.has_day_cycle().then(cycle).transpose()
    }

    /// Scene seconds per real second: the day cycle's, if it is on.
    pub fn rate(&self) -> f64 {
        self.day_cycle().ok().flatten().map_or(self.rate, |cycle| cycle.rate())
    }

    /// This scene with its time made an instant, and `sun-hour` turned into `region-offset` at that instant.
    pub fn resolve(&self, now: DateTime<Utc>) -> Result<Self> {
        let time = self.time.instant().map_or_else(|| self.time.resolve(now, self.zone()), Ok)?;
        crate::world::check_year(time).map_err(|cause| crate::error::invalid!("time: {cause}"))?;
        Ok(self.starting_at(time))
    }

    /// This scene at `time`. The first call fixes `sun-hour`, so a later one moves the Sun on from there.
    pub fn starting_at(&self, time: DateTime<Utc>) -> Self {
        let region_offset = self.sun_hour.map_or(self.region_offset, |h| self.region().with_sun_hour(h, time).offset);
        Self { time: time.into(), sun_hour: None, region_offset, ..self.clone() }
    }
}
