//! Interpolation between four evenly spaced knots, with a memory of the last few.

use std::ops::{Add, Mul};

use glam::DVec3;

const SLOTS: usize = 8;

/// A position and its velocity.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(super) struct Motion {
    pub km: DVec3,
    pub km_per_day: DVec3,
}

/// A point among four consecutive knots, and what each of them counts for there.
pub(super) struct Stencil {
    /// The index of the first knot.
    pub first: i64,
    /// The point's distance past each knot, in spacings.
    past: [f64; 4],
    /// Lagrange's weights.
    weights: [f64; 4],
}

impl Stencil {
    /// With two knots on either side of a fractional index, except that none is beyond `±reach`.
    pub fn around(index: f64, reach: i64) -> Self {
        let first = (index.floor() as i64 - 1).clamp(-reach, reach - 3);
        let past @ [a, b, c, d] = [0, 1, 2, 3].map(|knot| index - (first + knot) as f64);
        Self { first, past, weights: [-b * c * d / 6.0, a * c * d / 2.0, -a * b * d / 2.0, a * b * c / 6.0] }
    }

    /// The cubic through the knots' values.
    pub fn cubic<T: Mul<f64, Output = T> + Add<Output = T>>(&self, [a, b, c, d]: [T; 4]) -> T {
        a * self.weights[0] + b * self.weights[1] + c * self.weights[2] + d * self.weights[3]
    }

    /// Hermite's polynomial of degree 7, which also has the knots' velocities and so lets them be far apart.
    pub fn motion(&self, knots: [&Motion; 4], spacing_days: f64) -> Motion {
        /// The slope of each weight at its own knot.
        const SLOPES: [f64; 4] = [-11.0 / 6.0, -0.5, 0.5, 11.0 / 6.0];
        let terms = (0..4).map(|knot| {
            let (Motion { km, km_per_day }, past) = (knots[knot], self.past[knot]);
            (km * (1.0 - 2.0 * SLOPES[knot] * past) + km_per_day * (past * spacing_days)) * self.weights[knot].powi(2)
        });
        Motion { km: terms.sum(), km_per_day: self.cubic(knots.map(|knot| knot.km_per_day)) }
    }
}

/// The last few knots used, each in the slot that its index gives.
#[derive(Clone, Debug, Default)]
pub(super) struct Knots<T>([(Option<i64>, T); SLOTS]);

impl<T> Knots<T> {
    /// A stencil's knots. `evaluate` makes those that are not remembered, from their index.
    pub fn of(&mut self, stencil: &Stencil, evaluate: impl Fn(f64) -> T) -> [&T; 4] {
        let slots = [0, 1, 2, 3].map(|offset| {
            let knot = stencil.first + offset;
            let slot = knot.rem_euclid(SLOTS as i64) as usize;
            if self.0[slot].0 != Some(knot) {
                self.0[slot] = (Some(knot), evaluate(knot as f64));
            }
            slot
        });
        slots.map(|slot| &self.0[slot].1)
    }
}
