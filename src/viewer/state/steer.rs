//! Moving the camera: what is under the pointer follows it.

use super::State;
use crate::{
    scene::{Camera, Follow, Frame, Heading, Key, Lens, Pair, Projection, Scene, View},
    world::{LatLon, Sighting},
};
use glam::{DVec2, dvec2};

impl State {
    /// Drags the picture by some pixels: turns the globe, pans a map or looks around the sky.
    pub(in crate::viewer) fn drag(&mut self, pixels: DVec2) {
        let Ok(Frame { camera, .. }) = crate::viewer::frame_of(&Scene { size: self.shown_size, ..self.scene.clone() })
        else {
            return;
        };
        let scene = &mut self.scene;
        let roll = if scene.view() == View::Map { 0.0 } else { scene.roll };
        let pixels = DVec2::from_angle(roll.to_radians()).rotate(pixels);
        let degrees = (pixels / camera.pixels_per_radian()).map(f64::to_degrees);
        let center = scene.center().unwrap_or_default();
        match camera.lens {
            Lens::Globe { .. } if scene.follow() != Follow::Earth => {
                let Pair(lon, lat) = scene.orbit();
                let LatLon { lat, lon } = turned(LatLon { lat, lon }, degrees);
                scene.orbit = Some(Pair(lon, lat));
            }
            Lens::Map(projection) if projection.has_straight_parallels() => {
                scene.center = Some(panned(center, pixels, &camera, projection, self.shown_size.height.into()).into());
            }
            Lens::Globe { .. } | Lens::Map(_) => scene.center = Some(turned(center, degrees).into()),
            Lens::Sky(Projection::Perspective) => {
                let local_from_earth = scene.spot().unwrap_or_default().earth_from_local().transpose();
                let ahead = Sighting { local: local_from_earth * camera.earth_from_camera.x_axis };
                let Pair(lon, lat) = match scene.heading {
                    Heading::Fixed(heading) => heading,
                    _ => Pair(ahead.azimuth(), ahead.elevation()),
                };
                let LatLon { lat, lon } = turned(LatLon { lat, lon }, degrees);
                scene.heading = Heading::Fixed(Pair(rounded(lon.rem_euclid(360.0)), lat));
            }
            Lens::Sky(_) => {}
        }
    }

    /// Moves the whole picture by some pixels.
    pub(in crate::viewer) fn slide(&mut self, pixels: DVec2) {
        let by = pixels / self.shown_pixels().min_element();
        let Pair(x, y) = self.scene.shift;
        self.set_if_it_counts("shift", Pair(rounded(x + by.x), rounded(y - by.y)).to_string());
    }

    /// Magnifies the picture. A map keeps the pixel `about` where it is.
    pub(in crate::viewer) fn zoom(&mut self, factor: f64, about: Option<DVec2>) {
        let before = self.scene.zoom;
        for (name, value) in [("zoom", before * factor), ("fov", self.scene.fov / factor)] {
            if let Ok(Key { range: Some(range), .. }) = Key::named(name) {
                self.set_if_it_counts(name, rounded(value).clamp(*range.start(), *range.end()));
            }
        }
        if let Some(pixel) = about.filter(|_| self.scene.view() == View::Map) {
            let (size, Pair(x, y)) = (self.shown_pixels(), self.scene.shift);
            self.drag((pixel - size / 2.0 - dvec2(x, -y) * size.min_element()) * (1.0 - self.scene.zoom / before));
        }
    }

    /// Multiplies the height of the sky view's eye. The first step up from the ground starts at a metre.
    pub(in crate::viewer) fn climb(&mut self, factor: f64) {
        const LOWEST_KM: f64 = 0.001;
        let Ok(Key { range: Some(range), .. }) = Key::named("altitude") else { return };
        let height = (self.scene.altitude.max(LOWEST_KM) * factor).min(*range.end());
        self.set_if_it_counts("altitude", if height < LOWEST_KM { 0.0 } else { rounded(height) });
    }

    pub(super) fn reset_camera(&mut self) {
        let Scene { center, orbit, zoom, shift, heading, fov, roll, .. } = Scene::default();
        self.scene = Scene { center, orbit, zoom, shift, heading, fov, roll, ..self.scene.clone() };
    }

    /// Sets an option that has an effect in this view. Past its limit the camera just stops.
    fn set_if_it_counts(&mut self, name: &str, value: impl Into<toml::Value>) {
        if let Some(key) = Key::named(name).ok().filter(|key| key.lacks(&self.scene).is_none()) {
            key.set(&mut self.scene, value).ok();
        }
    }

    fn shown_pixels(&self) -> DVec2 {
        dvec2(self.shown_size.width.into(), self.shown_size.height.into())
    }
}

/// The middle of a sphere's picture after it is dragged right and down by some degrees.
fn turned(middle: LatLon, degrees: DVec2) -> LatLon {
    // Parallels shrink to nothing, so near a pole the drag becomes a spin.
    let parallel = middle.lat.to_radians().cos().max(0.3);
    tidy(LatLon { lat: middle.lat + degrees.y, lon: middle.lon - degrees.x / parallel })
}

/// The centre of a map with straight parallels after a drag. It moves up and down only until the map's edge is seen.
fn panned(center: LatLon, pixels: DVec2, camera: &Camera, projection: Projection, rows: f64) -> LatLon {
    let plane = |lat, lon| projection.forward(LatLon { lat, lon }.unit()).unwrap_or_default();
    let (by, reach) = (pixels / camera.scale, projection.extent().y - rows / 2.0 / camera.scale.y);
    let (mut lat, mut seen) = (center.lat, 0.0);
    if reach > 1e-9 {
        let height = (plane(lat, 0.0).y.clamp(-reach, reach) + by.y).clamp(-reach, reach);
        let bisect = |lat: f64, halvings| lat + (90.0 / 2_f64.powi(halvings)).copysign(height - plane(lat, 0.0).y);
        lat = (1..32).fold(0.0, bisect);
        seen = lat;
    }
    tidy(LatLon { lat, lon: center.lon - by.x / plane(seen, 1.0).x })
}

/// Within range, and short enough to read in a scene file.
pub(super) fn tidy(at: LatLon) -> LatLon {
    LatLon { lat: rounded(at.lat.clamp(-90.0, 90.0)), lon: rounded((at.lon + 180.0).rem_euclid(360.0) - 180.0) }
}

fn rounded(number: f64) -> f64 {
    (number * 1e5).round() / 1e5 + 0.0
}
