//! A scene worked out at its instant.

use super::{Camera, Framer, Layers, Look, Scene, View};
use crate::{Result, world::Ephemeris};
use chrono::{DateTime, Utc};
use glam::{DVec3, Vec3};

/// A valid scene with the astronomy done: all that drawing needs, apart from files.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Frame {
    /// What was asked for.
    pub scene: Scene,
    /// The scene's instant.
    pub time: DateTime<Utc>,
    /// Where the Earth, Sun and Moon really are.
    pub ephemeris: Ephemeris,
    /// The Earth-fixed unit vector towards the light, by the scene's Sun model.
    pub to_sun: DVec3,
    /// The light's colour in linear sRGB, with its floor.
    pub light_color: Vec3,
    /// The layers that are drawn.
    pub layers: Layers,
    /// Where things appear.
    pub camera: Camera,
}

impl Frame {
    /// Works out a scene whose time is an instant; see [`Scene::resolve`].
    ///
    /// A scene that rides a satellite has its elements read from the disk. For many such frames, keep a [`Framer`].
    pub fn new(scene: &Scene) -> Result<Self> {
        Framer::default().frame(scene)
    }

    /// Of a valid scene at `time`, whose place moves in the Earth-fixed direction `travel`.
    pub(super) fn moving(scene: Scene, time: DateTime<Utc>, travel: DVec3) -> Self {
        let ephemeris = Ephemeris::at(time);
        let to_sun = scene.sun_model().to_sun(&ephemeris, scene.spot());

        // Under the natural look the air tints each pixel, and a map shows every hour at once.
        let tinted = scene.look == Look::Lambert && scene.view() != View::Map;
        let under = scene.spot().or(scene.center()).filter(|_| tinted);
        let elevation = under.map(|at| at.unit().dot(to_sun).clamp(-1.0, 1.0).asin().to_degrees());
        let light_color =
            Vec3::from(scene.light_color.linear_in(scene.haze, elevation)).max(Vec3::splat(scene.light_floor as f32));

        let camera = Camera::new(&scene, &ephemeris, to_sun, travel);
        Self { layers: scene.layers(), scene, time, ephemeris, to_sun, light_color, camera }
    }

    /// Where the camera is, Earth-fixed. The sky view's is above WGS 84, for the parallax of the Moon.
    pub fn eye_km(&self) -> DVec3 {
        if self.scene.view() == View::Sky {
            self.scene.observer_km()
        } else {
            self.camera.eye * crate::world::EARTH_RADIUS_KM
        }
    }
}
