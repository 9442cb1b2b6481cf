//! From the Earth to pixels. A pixel's centre is at a half, and y runs down.

use super::{Follow, Heading, Pair, Projection, Scene, View};
use crate::world::{EARTH_RADIUS_KM, Ephemeris, Horizon, LatLon};
use glam::{DMat3, DVec2, DVec3, FloatExt, dvec2, dvec3};

/// The share of the shorter side that a disc spans at zoom 1.
const DISC_SPAN: f64 = 0.9;
/// On the ground, the eye is this high.
const LEAST_HEIGHT_KM: f64 = 0.02;

/// What lies between the camera's frame and the picture's plane.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Lens {
    /// Perspective from this many Earth radii. The limb is at 1 in the plane.
    Globe {
        /// From the Earth's centre.
        distance: f64,
    },
    /// The ground, projected.
    Map(Projection),
    /// Directions from the place, projected.
    Sky(Projection),
}

/// Where things appear in a frame.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Camera {
    /// The kind of projection.
    pub lens: Lens,
    /// Columns: the direction at the middle of the picture, right and up, all Earth-fixed.
    /// For the globe and maps the middle is a point on the ground, and for the sky a line of sight.
    pub earth_from_camera: DMat3,
    /// Where it is, Earth-fixed and in Earth radii. A map's is at the centre.
    pub eye: DVec3,
    /// The pixel at the plane's origin.
    pub origin: DVec2,
    /// Pixels per unit of the plane, across and up.
    pub scale: DVec2,
}

impl Camera {
    /// The sky view may face the light's direction `to_sun`, or that of `travel`. Both are Earth-fixed.
    pub(super) fn new(scene: &Scene, ephemeris: &Ephemeris, to_sun: DVec3, travel: DVec3) -> Self {
        let roll = DMat3::from_rotation_x(-scene.roll.to_radians());
        let size = dvec2(scene.size.width.into(), scene.size.height.into());
        let middle = size / 2.0;
        let shifted = middle + dvec2(scene.shift.0, -scene.shift.1) * size.min_element();
        let disc = DVec2::splat(DISC_SPAN * middle.min_element());
        let center = scene.center().unwrap_or(LatLon { lat: 0.0, lon: 0.0 });
        let projection = scene.projection();
        let extent = projection.extent();
        match scene.view() {
            View::Globe => {
                let earth_from_camera = match scene.follow() {
                    Follow::Earth => facing(center.lon, center.lat),
                    follow => {
                        let sun = ephemeris.world_from_earth * ephemeris.sun_km;
                        let start = if follow == Follow::Sun { sun.y.atan2(sun.x).to_degrees() } else { 0.0 };
                        let Pair(lon, lat) = scene.orbit();
                        ephemeris.world_from_earth.transpose() * facing(start + lon, lat)
                    }
                };
                let distance = scene.distance / EARTH_RADIUS_KM;
                let eye = earth_from_camera.x_axis * distance;
                Self {
                    lens: Lens::Globe { distance },
                    earth_from_camera: earth_from_camera * roll,
                    eye,
                    origin: shifted,
                    scale: disc * scene.zoom,
                }
            }
            View::Map if projection.has_straight_parallels() => {
                let fit = middle / extent;
                let scale = scene.zoom
                    * match projection {
                        Projection::Equirectangular => fit,
                        Projection::Mercator => DVec2::splat(fit.x),
                        _ => DVec2::splat(0.98 * fit.min_element()),
                    };
                // A map taller than the frame slides towards the centre's latitude, until its edge meets the frame's.
                let spare = (extent.y * scale.y - middle.y).max(0.0);
                let height = projection.forward(facing(0.0, center.lat).x_axis).unwrap_or_default().y;
                let origin = shifted + dvec2(0.0, (height * scale.y).clamp(-spare, spare));
                Self {
                    lens: Lens::Map(projection),
                    earth_from_camera: facing(center.lon, 0.0),
                    eye: DVec3::ZERO,
                    origin,
                    scale,
                }
            }
            View::Map => {
                let (earth_from_camera, scale) = (facing(center.lon, center.lat), disc * scene.zoom / extent);
                Self { lens: Lens::Map(projection), earth_from_camera, eye: DVec3::ZERO, origin: shifted, scale }
            }
            View::Sky => {
                let earth_from_local = scene.spot().unwrap_or(center).earth_from_local();
                let horizon = Horizon { height_km: scene.altitude.max(LEAST_HEIGHT_KM) };
                let eye = earth_from_local.z_axis * (1.0 + horizon.height_km / EARTH_RADIUS_KM);
                let toward =
                    |direction: DVec3| aim(earth_from_local.transpose() * direction.normalize(), horizon, scene.fov);
                let lens = DVec2::splat(middle.min_element() / (scene.fov / 2.0).to_radians().tan());
                let (Pair(azimuth, elevation), scale) = match (projection, scene.heading) {
                    (Projection::Equirectangular, _) => (Pair(0.0, 0.0), middle / extent),
                    (Projection::Fisheye, _) => (Pair(180.0, 90.0), 0.98 * middle.min_element() / extent),
                    (_, Heading::Fixed(heading)) => (heading, lens),
                    (_, Heading::Sun) => (toward(to_sun), lens),
                    (_, Heading::Moon) => (toward(ephemeris.moon_km - scene.observer_km()), lens),
                    // Something far below the horizon leaves that in the frame.
                    (_, Heading::Forward) => {
                        (toward(travel.normalize_or(earth_from_local.y_axis) * 1e-3 - earth_from_local.z_axis), lens)
                    }
                };
                // Azimuth runs from north to east, the mirror image of longitude.
                let local_from_compass = DMat3::from_cols(DVec3::Y, DVec3::X, DVec3::Z);
                let earth_from_camera = earth_from_local * local_from_compass * facing(azimuth, elevation) * roll;
                Self { lens: Lens::Sky(projection), earth_from_camera, eye, origin: middle, scale }
            }
        }
    }

    /// The pixel of an Earth-fixed point, in Earth radii, unless the globe hides it or the projection leaves it out.
    pub fn project(&self, point: DVec3) -> Option<DVec2> {
        if let Lens::Sky(_) = self.lens {
            let sight = point - self.eye;
            let is_behind =
                point.dot(sight) > 0.0 && self.eye.dot(sight) < 0.0 && self.eye.cross(sight).length() < sight.length();
            return self.project_direction(sight).filter(|_| !is_behind);
        }
        let point = self.earth_from_camera.transpose() * point;
        let plane = match self.lens {
            Lens::Globe { distance } => {
                let sight = point - DVec3::X * distance;
                let plane = through_globe_lens(sight, distance)?;
                let is_behind = plane.length_squared() < 1.0 && point.dot(sight) > 0.0;
                (!is_behind).then_some(plane)?
            }
            Lens::Map(projection) | Lens::Sky(projection) => projection.forward(point.normalize())?,
        };
        Some(self.pixel(plane))
    }

    /// The pixel at which a line of sight appears, whatever is in its way. A map has none.
    pub fn project_direction(&self, direction: DVec3) -> Option<DVec2> {
        match self.lens {
            Lens::Globe { distance } => {
                Some(self.pixel(through_globe_lens(self.earth_from_camera.transpose() * direction, distance)?))
            }
            Lens::Map(_) => None,
            Lens::Sky(projection) => {
                Some(self.pixel(projection.forward((self.earth_from_camera.transpose() * direction).try_normalize()?)?))
            }
        }
    }

    /// The horizon of the globe's or the sky view's eye.
    pub fn horizon(&self) -> Horizon {
        Horizon { height_km: (self.eye.length() - 1.0).max(0.0) * EARTH_RADIUS_KM }
    }

    /// From 0 in the lower air to 1 in space. The sky view's framing and exposure turn into the globe's by this.
    pub fn in_space(&self) -> f64 {
        if let Lens::Sky(_) = self.lens { in_space(self.horizon()) } else { 1.0 }
    }

    /// The pixel of a point in the picture's plane.
    pub fn pixel(&self, plane: DVec2) -> DVec2 {
        self.origin + plane * self.scale * dvec2(1.0, -1.0)
    }

    /// Pixels per radian of the nearest ground.
    pub fn pixels_per_radian_of_ground(&self) -> f64 {
        let nearest = if let Lens::Sky(_) = self.lens { self.eye.length() - 1.0 } else { 1.0 };
        self.pixels_per_radian() / nearest
    }

    /// Pixels per radian, of the ground or the sky, at the middle of the picture.
    pub fn pixels_per_radian(&self) -> f64 {
        match self.lens {
            Lens::Globe { distance } => self.scale.x * ((distance + 1.0) / (distance - 1.0)).sqrt(),
            Lens::Map(_) | Lens::Sky(_) => self.scale.max_element(),
        }
    }
}

/// The globe's camera sits on the x axis and looks back along it.
fn through_globe_lens(sight: DVec3, distance: f64) -> Option<DVec2> {
    (sight.x < 0.0).then(|| dvec2(sight.y, sight.z) * (distance * distance - 1.0).sqrt() / -sight.x)
}

/// The axes out, east and north at a longitude and latitude in degrees.
fn facing(lon: f64, lat: f64) -> DMat3 {
    DMat3::from_rotation_z(lon.to_radians()) * DMat3::from_rotation_y(-lat.to_radians())
}

fn in_space(horizon: Horizon) -> f64 {
    let share = f64::inverse_lerp(4_f64.ln(), 200_f64.ln(), horizon.height_km.ln()).clamp(0.0, 1.0);
    share * share * (3.0 - 2.0 * share)
}

/// The azimuth and elevation that frame a body in this local direction.
fn aim(body: DVec3, horizon: Horizon, fov: f64) -> Pair {
    let body = LatLon::from_unit(dvec3(body.y, body.x, body.z));
    // A narrow view centres the body. A wide one lets it ride high, to keep the horizon.
    let lead = 0.38 * fov * ((fov - 20.0) / 30.0).clamp(0.0, 1.0);
    // From the ground the sky is the subject, and from space the Earth.
    let lowest = 0.28.lerp(-0.2, in_space(horizon)) * fov - horizon.dip_deg();
    Pair(body.lon, (horizon.apparent_elevation(body.lat) - lead).max(lowest).max(-90.0))
}
