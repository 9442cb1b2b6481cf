//! Which ground a frame shows, and how closely, found by sampling the picture.

use super::{Camera, Frame, Lens, Projection};
use crate::media::Window;
use glam::{DVec2, DVec3, dvec2, dvec3};
use std::f64::consts::{FRAC_PI_2, PI, SQRT_2, TAU};

/// A map is sharp enough with this many texels to a pixel.
const TEXELS_PER_PIXEL: f64 = 0.7;
/// The picture is sampled in this many cells each way. One that is uneven is quartered, up to so many times.
const CELLS: u32 = 16;
const QUARTERINGS: u32 = 5;

/// The ground at one pixel.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct GroundPoint {
    /// An Earth-fixed unit vector.
    pub point: DVec3,
    /// The inverse of the side of a square with the pixel's area on the ground.
    pub pixels_per_radian: f64,
}

impl Camera {
    /// The ground that a pixel shows, if it shows any. Its scale follows `footprint` in `shaders/scene/ray.wgsl`.
    pub fn ground_at(&self, pixel: DVec2) -> Option<GroundPoint> {
        let plane = (pixel - self.origin) / self.scale * dvec2(1.0, -1.0);
        let (direction, pixel_angle) = match self.lens {
            Lens::Globe { distance } => {
                let focal_length = (distance * distance - 1.0).sqrt();
                let direction = dvec3(-focal_length, plane.x, plane.y).normalize();
                (direction, (-direction.x).powf(1.5) / (focal_length * self.scale.x))
            }
            Lens::Sky(projection) => {
                let direction = projection.inverse(plane)?;
                let narrowing = if projection == Projection::Perspective { direction.x.powf(1.5) } else { 1.0 };
                (direction, narrowing / self.scale.y)
            }
            Lens::Map(projection) => {
                let point = projection.inverse(plane)?;
                let slant = if projection == Projection::Orthographic { point.x } else { 1.0 };
                let pixels_per_radian = self.scale.max_element() * slant.sqrt();
                return Some(GroundPoint { point: self.earth_from_camera * point, pixels_per_radian });
            }
        };
        ground_along(self.eye, self.earth_from_camera * direction, pixel_angle)
    }
}

/// Where a line of sight meets the unit sphere, for a pixel that is so many radians wide.
fn ground_along(eye: DVec3, direction: DVec3, pixel_angle: f64) -> Option<GroundPoint> {
    let to_nearest = -eye.dot(direction);
    let cos_view = (1.0 - (eye + direction * to_nearest).length_squared()).sqrt();
    let range = to_nearest - cos_view;
    let pixels_per_radian = cos_view.max(0.02).sqrt() / (pixel_angle * range);
    (range > 0.0).then(|| GroundPoint { point: eye + direction * range, pixels_per_radian })
}

impl Projection {
    /// The unit vector that [`forward`](Self::forward) puts at a point, if there is one.
    pub fn inverse(self, plane: DVec2) -> Option<DVec3> {
        let on_sphere = |lon: f64, lat: f64| dvec3(lat.cos() * lon.cos(), lat.cos() * lon.sin(), lat.sin());
        let from_middle = |angle: f64| {
            let across = plane.normalize_or_zero() * angle.sin();
            (plane.length() <= self.extent().x).then(|| dvec3(angle.cos(), across.x, across.y))
        };
        let lat = match self {
            Self::Perspective => return Some(dvec3(1.0, plane.x, plane.y).normalize()),
            Self::Orthographic => return from_middle(plane.length().asin()),
            Self::Azimuthal | Self::Fisheye => return from_middle(plane.length()),
            _ if plane.y.abs() > self.extent().y => return None,
            Self::Equirectangular => plane.y,
            Self::Mercator => plane.y.sinh().atan(),
            Self::Mollweide => {
                let twice_theta = 2.0 * (plane.y / SQRT_2).asin();
                ((twice_theta + twice_theta.sin()) / PI).asin()
            }
            Self::EqualEarth | Self::Robinson => (1..28).fold(0.0, |lat, halvings| {
                let height = self.forward(on_sphere(0.0, lat)).unwrap_or_default().y;
                lat + (FRAC_PI_2 / f64::from(1 << halvings)).copysign(plane.y - height)
            }),
        };
        let lon = plane.x / self.forward(on_sphere(1.0, lat))?.x;
        (lon.abs() <= PI).then(|| on_sphere(lon, lat))
    }
}

impl GroundPoint {
    /// How many texels a map needs round the equator.
    fn needed_width(self) -> f64 {
        TEXELS_PER_PIXEL * TAU * self.pixels_per_radian
    }

    /// From the map's top left corner, as shares of its sides.
    fn on_map(self) -> DVec2 {
        let DVec3 { x, y, z } = self.point;
        0.5 + dvec2(y.atan2(x) / TAU, -z.atan2(x.hypot(y)) / PI)
    }
}

impl Frame {
    /// The texels round the equator that a map needs where pixels are smallest.
    pub(crate) fn needed_width(&self) -> f64 {
        TEXELS_PER_PIXEL * TAU * self.camera.pixels_per_radian_of_ground()
    }

    fn extent(&self) -> DVec2 {
        dvec2(self.scene.size.width.into(), self.scene.size.height.into())
    }
}

/// The ground in view, as boxes on a map.
pub(super) struct Sight(Vec<Patch>);

struct Patch {
    /// As shares of the map's sides. They may lie past its edges.
    least: DVec2,
    most: DVec2,
    /// The least and the most that its corners need.
    widths: [f64; 2],
}

impl Sight {
    pub fn of(frame: &Frame) -> Self {
        let size = frame.extent() / f64::from(CELLS);
        let mut sight = Self(Vec::new());
        for nth in 0..CELLS * CELLS {
            sight.sample(&frame.camera, size * dvec2((nth % CELLS).into(), (nth / CELLS).into()), size, QUARTERINGS);
        }
        sight
    }

    fn sample(&mut self, camera: &Camera, corner: DVec2, size: DVec2, quarterings: u32) {
        const CORNERS: [DVec2; 4] = [DVec2::ZERO, DVec2::X, DVec2::Y, DVec2::ONE];
        let seen: Vec<_> = CORNERS.iter().filter_map(|share| camera.ground_at(corner + size * *share)).collect();
        let Some(mut patch) = Patch::round(&seen) else { return };
        let span = patch.most - patch.least;
        let is_even = seen.len() == CORNERS.len() && patch.widths[1] < 1.5 * patch.widths[0] && span.x < 0.05;
        if !is_even && quarterings > 0 {
            for share in CORNERS {
                self.sample(camera, corner + size * share / 2.0, size / 2.0, quarterings - 1);
            }
            return;
        }
        // Its sides may bulge, and corners that are so far apart in longitude surround a pole or nearly do.
        (patch.least, patch.most) = (patch.least - span / 4.0, patch.most + span / 4.0);
        if span.x > 0.25 {
            let pole = patch.least.y.round();
            (patch.least, patch.most) = (dvec2(0.0, patch.least.y.min(pole)), dvec2(1.0, patch.most.y.max(pole)));
        }
        self.0.push(patch);
    }

    /// The texels round the equator that a map needs where pixels are largest.
    pub fn least_width(&self) -> f64 {
        self.0.iter().map(|patch| patch.widths[0]).fold(f64::INFINITY, f64::min)
    }

    /// The part of a map of this width that holds all the ground for which one half as wide will not do.
    ///
    /// Its edges are multiples of `step`, so that it stays the same while the camera moves a little.
    pub fn window(&self, width: u32, step: u32) -> Option<Window> {
        /// Texels that filtering reaches for.
        const RIM: f64 = 2.0;
        let size = dvec2(width.into(), (width / 2).into());
        let mut is_seen = vec![false; width.div_ceil(step) as usize];
        let (mut top, mut bottom) = (u32::MAX, 0);
        for patch in self.0.iter().filter(|patch| patch.widths[1] > size.x / 2.0) {
            let (least, most) = (patch.least * size - RIM, patch.most * size + RIM);
            (top, bottom) = (top.min(least.y as u32), bottom.max(most.y as u32));
            for turn in [-size.x, 0.0, size.x] {
                let (west, east) = ((least.x + turn).max(0.0), (most.x + turn).min(size.x - 1.0));
                if west <= east {
                    is_seen[(west as u32 / step) as usize..=(east as u32 / step) as usize].fill(true);
                }
            }
        }
        // The window is all but the widest gap between the columns that are seen.
        let seen: Vec<u32> = (0..).zip(&is_seen).filter_map(|(column, seen)| seen.then_some(column * step)).collect();
        let next = seen.iter().skip(1).copied().chain(seen.first().map(|first| first + width));
        let gaps = seen.iter().map(|start| (start + step).min(width)).zip(next);
        let (gap_start, gap_end) = gaps.max_by_key(|(start, end)| end - start)?;
        let west = gap_end % width;
        Some(Window {
            map_width: width,
            columns: west..west + width - (gap_end - gap_start),
            rows: top / step * step..(bottom + 1).next_multiple_of(step).min(width / 2),
        })
    }
}

impl Patch {
    fn round(points: &[GroundPoint]) -> Option<Self> {
        let first = points.first()?.on_map();
        let mut patch = Self { least: first, most: first, widths: [f64::INFINITY, 0.0] };
        for point in points {
            let place = point.on_map();
            let place = place - DVec2::X * (place.x - first.x).round();
            (patch.least, patch.most) = (patch.least.min(place), patch.most.max(place));
            patch.widths = [patch.widths[0].min(point.needed_width()), patch.widths[1].max(point.needed_width())];
        }
        Some(patch)
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::scene::{Scene, View};

    #[test]
    fn every_pixel_projects_back_and_lies_in_the_window_of_its_sharpness() {
        const OTHERS: [&str; 4] = [
            "distance = 6900",
            "roll = 30",
            "view = 'sky'\naltitude = 420\nheading = '40,-25'",
            "projection = 'equirectangular'\nview = 'sky'\naltitude = 11",
        ];
        let maps = Projection::ALL.iter().filter(|projection| projection.suits(View::Map));
        let lenses = maps.map(|name| format!("projection = '{name}'")).chain(OTHERS.map(String::from));
        for lens in lenses {
            for (centre, zoom) in [("0,180", 40), ("90,0", 9), ("-84,-170", 30), ("41,12", 3), ("70,175", 300)] {
                let keys = format!("time = '2024-01-01T00:00Z'\n{lens}\nplace = '{centre}'\nzoom = {zoom}");
                let frame = Frame::new(&Scene::from_toml(&keys).unwrap()).unwrap();
                let sight = Sight::of(&frame);
                let windows: Vec<_> = (0..14).map(|doublings| sight.window(674 << doublings, 64)).collect();
                let pixels =
                    (0..37 * 23).map(|nth| dvec2(f64::from(nth % 37) * 53.0, f64::from(nth / 37) * 49.0) + 0.5);
                let seen: Vec<_> = pixels.filter_map(|pixel| Some((pixel, frame.camera.ground_at(pixel)?))).collect();
                assert!(seen.len() > 100, "{keys}");
                for (pixel, ground) in seen {
                    assert!(frame.camera.project(ground.point).unwrap().distance(pixel) < 0.05, "{keys}");
                    let window = windows[(ground.needed_width() / 674.0).log2().ceil() as usize].as_ref().unwrap();
                    let width = window.map_width;
                    let texel = (ground.on_map() * dvec2(width.into(), (width / 2).into())).as_uvec2();
                    let has_column = window.columns.contains(&texel.x) || window.columns.contains(&(texel.x + width));
                    assert!(has_column && window.rows.contains(&texel.y), "{keys}: {texel} in {window:?}");
                }
            }
        }
    }
}
