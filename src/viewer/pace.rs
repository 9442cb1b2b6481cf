//! When a picture is worth drawing again, and at what resolution.

use crate::{
    scene::{Follow, Frame, Layer, Layers, Lens, Pipeline, Scene, Size},
    world::SunModel,
};
use std::{f64::consts::TAU, time::Duration};

/// Motion of less than this many pixels is not drawn while time runs.
const UNSEEN_PIXELS: f64 = 0.25;
/// The path tracer, which starts again at every change, may lag by this many.
const TRACED_PIXELS: f64 = 4.0;
/// The shares of the window's width and height that a picture may be drawn at.
const SCALES: [f64; 6] = [1.0, 0.75, 0.6, 0.5, 0.35, 0.25];
/// What drawing may take in the midst of motion, and after a rest.
const BUDGETS: [Duration; 2] = [Duration::from_millis(16), Duration::from_millis(80)];

/// The scene seconds after which a frame has visibly changed.
pub(super) fn lifetime_s(frame: &Frame) -> f64 {
    let turn_s: f64 = match frame.scene.sun_model() {
        SunModel::Region(region) if !region.fixed => region.day_s.min(region.year_s).min(86_400.0),
        _ => 86_400.0,
    };
    // A low satellite goes round in 90 minutes, and the ground below it passes at a degree a second.
    let turn_s = match (&frame.scene.ride, frame.scene.satellites.is_empty()) {
        (Some(_), _) => turn_s.min(360.0),
        (None, false) => turn_s.min(5400.0),
        (None, true) => turn_s,
    };
    let ground = frame.camera.pixels_per_radian();
    let pixels_per_radian = match frame.camera.lens {
        Lens::Globe { distance } if frame.scene.follow() == Follow::Earth && has_any(frame, HEAVENS) => {
            ground.max(frame.camera.scale.x * distance)
        }
        _ => ground,
    };
    let is_traced = frame.scene.pipeline == Pipeline::Reference;
    let moving = if is_traced { TRACED_PIXELS } else { UNSEEN_PIXELS } / pixels_per_radian * turn_s / TAU;
    let shows_time = !is_traced && (has_any(frame, CLOCKS) || !frame.scene.markers.is_empty());
    // Whole seconds end as the status line changes, so that one frame serves for both.
    moving.min(if shows_time { 1.0 } else { moving.floor().max(1.0) })
}

const HEAVENS: Layers = Layers::of(&[Layer::Stars, Layer::Moon, Layer::Sun]);
const CLOCKS: Layers = Layers::of(&[Layer::Clock, Layer::Readout]);

fn has_any(frame: &Frame, layers: Layers) -> bool {
    frame.layers.within(layers) != Layers::NONE
}

/// The same picture with fewer pixels.
pub(super) fn reduced(scene: &Scene, scale: f64) -> Scene {
    let side = |pixels: u32| (f64::from(pixels) * scale).round().max(1.0) as u32;
    let size = Size { width: side(scene.size.width), height: side(scene.size.height) };
    Scene { size, text_scale: (scene.text_scale * scale).max(0.1), ..scene.clone() }
}

/// Picks the resolution of a moving picture from what the last few cost.
#[derive(Default)]
pub(super) struct Governor {
    /// Seconds that the last three pictures would have taken at full size.
    costs: [f64; 3],
    /// Which of [`SCALES`] was picked last.
    level: usize,
}

impl Governor {
    pub(super) fn record(&mut self, scale: f64, took: Duration) {
        self.costs.rotate_left(1);
        self.costs[2] = took.as_secs_f64() / (scale * scale);
    }

    /// A picture may take as long as the pause before it, so slow changes stay sharp.
    pub(super) fn scale(&mut self, pause: Duration) -> f64 {
        // The median ignores the one picture that had to compile a shader.
        let mut costs = self.costs;
        costs.sort_by(f64::total_cmp);
        let budget = pause.clamp(BUDGETS[0], BUDGETS[1]).as_secs_f64();
        // A step up needs room to spare, or the picture would flicker between two sizes.
        let fits =
            |level: &usize| costs[1] * SCALES[*level].powi(2) < budget * if *level < self.level { 0.85 } else { 1.15 };
        self.level = (0..SCALES.len()).find(fits).unwrap_or(SCALES.len() - 1);
        SCALES[self.level]
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn governor(costs_ms: [u64; 3]) -> Governor {
        let mut governor = Governor::default();
        costs_ms.iter().for_each(|ms| governor.record(1.0, Duration::from_millis(*ms)));
        governor
    }

    #[test]
    fn resolution_drops_only_for_slow_pictures_in_motion() {
        assert_eq!(governor([2, 300, 2]).scale(Duration::ZERO), 1.0);
        assert_eq!(governor([60; 3]).scale(Duration::ZERO), 0.5);
        assert_eq!(governor([60; 3]).scale(Duration::from_secs(1)), 1.0);
        assert_eq!(governor([9000; 3]).scale(Duration::from_secs(1)), 0.25);
    }

    #[test]
    fn a_picture_lasts_until_it_has_moved_a_quarter_of_a_pixel() {
        let lifetime = |more: &str| {
            let scene =
                Scene::from_toml(&format!("time = '2024-06-21T12:00Z'\nview = 'map'\nsize = '1400x700'\n{more}"));
            lifetime_s(&Frame::new(&scene.unwrap()).unwrap())
        };
        // A quarter of a pixel of this map is 15.4 s of a real day and 2.6 s of a region's.
        assert_eq!(lifetime(""), 15.0);
        assert_eq!(lifetime("sun-model = 'region'"), 2.0);
        assert_eq!(lifetime("show = 'clock'"), 1.0);
    }
}
