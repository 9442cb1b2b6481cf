//! Frames of scenes that ride a satellite, whose place depends on a file.

use super::{Frame, Scene, blend::rounded};
use crate::{
    Result,
    error::invalid,
    media::{Disk, Source},
    world::{LatLon, Satellites, check_year},
};
use glam::DVec3;
use std::{
    path::PathBuf,
    sync::{Arc, Mutex, PoisonError},
};

/// Works out one scene after another as [`Frame::new`] does, but from any source, and reading the elements of a ridden
/// satellite only once. By default it reads the disk.
pub struct Framer {
    files: Arc<dyn Source>,
    last_read: Mutex<(Vec<PathBuf>, Arc<Satellites>)>,
}

impl Default for Framer {
    fn default() -> Self {
        Self::new(Arc::new(Disk))
    }
}

impl Framer {
    /// One that has read nothing yet.
    pub fn new(files: Arc<dyn Source>) -> Self {
        Self { files, last_read: Mutex::default() }
    }

    /// The frame of a scene whose time is an instant. If it rides, the frame's scene has that place and altitude.
    pub fn frame(&self, scene: &Scene) -> Result<Frame> {
        scene.validate()?;
        let time = scene.time.instant().ok_or_else(|| invalid!("time: resolve '{}' before drawing", scene.time))?;
        check_year(time)?;
        let mut scene = scene.starting_at(time);
        let Some(ridden) = &scene.ride else { return Ok(Frame::moving(scene, time, DVec3::ZERO)) };
        let fix = self.satellites(&scene)?.find(ridden)?.at(time)?;
        let LatLon { lat, lon } = fix.spot();
        // A tenth of a metre, so that machines whose last digits differ record the same scene.
        let [lat, lon, altitude] = [lat, lon, fix.altitude_km].map(|number| rounded(number, 6));
        scene.place = Some(LatLon { lat, lon }.into());
        scene.altitude = altitude;
        scene.validate()?;
        Ok(Frame::moving(scene, time, fix.km_per_s))
    }

    /// Refuses a frame with a tracked satellite that cannot be placed.
    pub(crate) fn check_tracked(&self, frame: &Frame) -> Result<()> {
        let Frame { scene, time, .. } = frame;
        if scene.satellites.is_empty() || scene.track.is_empty() {
            return Ok(());
        }
        self.satellites(scene)?.check(&scene.track, *time)
    }

    fn satellites(&self, scene: &Scene) -> Result<Arc<Satellites>> {
        let mut last_read = self.last_read.lock().unwrap_or_else(PoisonError::into_inner);
        if last_read.0 != scene.satellites {
            *last_read = (scene.satellites.clone(), Arc::new(Satellites::read(&*self.files, &scene.satellites)?));
        }
        Ok(last_read.1.clone())
    }
}
