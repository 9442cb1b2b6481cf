//! What the renderer can say of the satellites that it has installed.

use super::Renderer;
use crate::{
    Result,
    scene::{Frame, Lens},
};

impl Renderer {
    /// At most how many pixels a satellite, or the ground under a ridden one, moves in a second of the frame's time.
    /// It is 0 for a frame with none.
    pub fn satellite_speed(&self, frame: &Frame) -> f64 {
        if frame.scene.satellites.is_empty() {
            return 0.0;
        }
        let [central, overhead] = self.satellites.fastest_turns();
        frame.camera.pixels_per_radian() * if let Lens::Sky(_) = frame.camera.lens { overhead } else { central }
    }

    /// Warns of elements that are too old for the frame, and refuses a tracked satellite that cannot be placed.
    pub(super) fn check_satellites(&mut self, frame: &Frame) -> Result<()> {
        let wanted = super::Input::Satellites(frame.scene.satellites.clone());
        if !self.installed.contains(&wanted) {
            return Ok(());
        }
        self.satellites.check(&frame.scene.track, frame.time)?;
        self.warn(self.satellites.staleness(frame.time));
        Ok(())
    }
}
