//! How one key's value moves through its keyframes.
//!
//! Each leg is a cubic Bézier curve, on a line or on the sphere. The velocity at a keyframe is van Leer's mean of the
//! legs on either side, which is smooth, never overshoots, and is zero where a value is held or turns back.

use super::choices::choice;
use crate::world::{LatLon, Place};
use glam::DVec3;

/// Few enough for a scene to read well, and for machines whose last digits differ to agree on it.
const DECIMALS: i32 = 8;
/// Added to a height, so that a ratio can reach the ground.
const HEIGHT_OFFSET_KM: f64 = 1.0;
/// A direction that no round coordinates point in.
const SLANT: DVec3 = DVec3::new(0.31, 0.47, 0.83);

choice! {
    /// How a move starts and ends.
    Ease {
        /// At rest.
        Smooth = "smooth",
        /// At full speed.
        Linear = "linear",
    }
}

/// What lies between two values of a key.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Blend {
    /// Equal steps of each number.
    Evenly,
    /// Equal ratios.
    ByRatio,
    /// Equal ratios of kilometres, slowing to equal steps near 0.
    AsHeight,
    /// Degrees the short way round, and a second number evenly.
    Turning,
    /// A place, along the great circle.
    OnSphere,
}

impl Blend {
    /// The value, as it is typed, at a `share` of one leg through `values`. There is none if one of them is a word,
    /// such as `none`.
    pub fn value(self, values: &[String], leg: usize, share: f64, ease: Ease) -> Option<String> {
        if self == Self::OnSphere {
            let points = values.iter().map(|text| Some(text.parse::<Place>().ok()?.at.unit()));
            let point = Space::Sphere.curve(&points.collect::<Option<Vec<_>>>()?, leg, share, ease);
            let LatLon { lat, lon } = LatLon::from_unit(point);
            return Some(format!("{},{}", rounded(lat, DECIMALS), rounded(lon, DECIMALS)));
        }
        let number = |part: usize| {
            let numbers = values.iter().map(|text| text.split(',').nth(part)?.parse().ok());
            let blend = if self == Self::Turning && part > 0 { Self::Evenly } else { self };
            Some(blend.number(&numbers.collect::<Option<Vec<_>>>()?, leg, share, ease).to_string())
        };
        Some((0..values[0].split(',').count()).map(number).collect::<Option<Vec<_>>>()?.join(","))
    }

    fn number(self, numbers: &[f64], leg: usize, share: f64, ease: Ease) -> f64 {
        let along = |space: Space, scale: &dyn Fn(f64) -> f64| {
            let points: Vec<_> = numbers.iter().map(|&number| DVec3::X * scale(number)).collect();
            space.curve(&points, leg, share, ease).x
        };
        let by_ratio = |offset: f64| along(Space::Line, &|number| (number + offset).ln()).exp() - offset;
        let least = numbers[leg].min(numbers[leg + 1]);
        let most = numbers[leg].max(numbers[leg + 1]);
        let number = match self {
            Self::Turning => {
                let start = if least < 0.0 { -180.0 } else { 0.0 };
                return rounded((along(Space::Circle, &|degrees| degrees) - start).rem_euclid(360.0) + start, DECIMALS);
            }
            Self::ByRatio => by_ratio(0.0),
            Self::AsHeight => by_ratio(HEIGHT_OFFSET_KM),
            Self::Evenly | Self::OnSphere => along(Space::Line, &|number| number),
        };
        rounded(number, DECIMALS).clamp(least, most)
    }
}

/// To so many decimals, with no sign on a zero.
pub(super) fn rounded(number: f64, decimals: i32) -> f64 {
    let scale = 10_f64.powi(decimals);
    (number * scale).round() / scale + 0.0
}

/// Where a curve lies. On a line or a circle only x is used.
#[derive(Clone, Copy)]
enum Space {
    Line,
    /// Of 360 degrees.
    Circle,
    Sphere,
}

impl Space {
    fn curve(self, points: &[DVec3], leg: usize, share: f64, ease: Ease) -> DVec3 {
        let velocity = |at: usize| {
            let arriving = at.checked_sub(1).map(|before| -self.step(points[at], points[before]));
            let leaving = points.get(at + 1).map(|&next| self.step(points[at], next));
            match (arriving, leaving) {
                (Some(a), Some(b)) => (a * b.length() + b * a.length()) / (a.length() + b.length()).max(1e-300),
                (Some(only), None) | (None, Some(only)) if ease == Ease::Linear => only,
                _ => DVec3::ZERO,
            }
        };
        let start = points[leg];
        let end = points[leg + 1];
        let mut controls =
            [start, self.advance(start, velocity(leg) / 3.0), self.advance(end, velocity(leg + 1) / -3.0), end];
        for count in (1..controls.len()).rev() {
            for at in 0..count {
                controls[at] = self.advance(controls[at], self.step(controls[at], controls[at + 1]) * share);
            }
        }
        controls[0]
    }

    /// The direction and length of the shortest way.
    fn step(self, from: DVec3, to: DVec3) -> DVec3 {
        match self {
            Self::Line => to - from,
            Self::Circle => {
                let turn = (to.x - from.x) % 360.0;
                DVec3::X * if turn.abs() > 180.0 { turn - 360_f64.copysign(turn) } else { turn }
            }
            Self::Sphere => {
                let (across, sine) = to.reject_from_normalized(from).normalize_and_length();
                // Between opposite points every way is as short. This one is the same from either end.
                let way = if sine > 1e-9 { across } else { SLANT.reject_from_normalized(from).normalize() };
                way * sine.atan2(from.dot(to))
            }
        }
    }

    fn advance(self, from: DVec3, step: DVec3) -> DVec3 {
        match self {
            Self::Line | Self::Circle => from + step,
            Self::Sphere => from * step.length().cos() + step.normalize_or_zero() * step.length().sin(),
        }
    }
}
