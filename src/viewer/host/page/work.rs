//! Slow work: in turns with the frames, on the network, or in a worker.

use super::{files::FILES, js, notify};
use crate::{
    Error, Result,
    export::{Figures, compare},
    media::{Image, Source},
    render::{Finished, Job},
    scene::Scene,
    viewer::errands::Notice,
    world::zone_outlines,
};
use wasm_bindgen::prelude::*;
use wasm_bindgen_futures::js_sys::Uint8Array;

pub(in crate::viewer) trait Portable: 'static {}

impl<T: 'static> Portable for T {}

pub(in crate::viewer) fn spawn(work: impl AsyncFnOnce() + 'static) {
    block_or_spawn(async move {
        pause().await;
        work().await;
    });
}

pub(in crate::viewer) fn block_or_spawn(work: impl Future<Output = ()> + 'static) {
    wasm_bindgen_futures::spawn_local(work);
}

pub(in crate::viewer) async fn pause() {
    js::pause().await;
}

/// Nothing can keep a page from being closed.
pub(in crate::viewer) struct Unsaved;

impl Unsaved {
    pub(in crate::viewer) fn new() -> Self {
        Self
    }
}

/// One at a time, with a turn for the frames after each, fetching the sharper maps as they are needed.
pub(in crate::viewer) async fn run_jobs(jobs: &[Job]) -> Vec<Result<Finished>> {
    let mut finished = Vec::new();
    for job in jobs {
        let fetched = match job.to_fetch() {
            Some(name) if !FILES.has(name.as_ref()) => fetch(name).await.map(|bytes| FILES.insert(name, bytes)),
            _ => Ok(()),
        };
        finished.push(fetched.and_then(|()| job.run()));
        pause().await;
    }
    finished
}

/// Fetches the zones' outlines if the scene's zone depends on them.
pub(super) async fn know_zone(scene: &Scene) {
    scene.zone();
    fetch_zones_if_missed().await;
}

/// Until they come, and if they cannot, a point has its nautical zone.
pub(super) async fn fetch_zones_if_missed() {
    if zone_outlines::are_missed() {
        let fetched = fetch("maps/zones.tzb").await;
        if zone_outlines::are_missed() {
            zone_outlines::supply(fetched.map_err(|error| notify(Notice::Failure(error))).unwrap_or_default());
            notify(Notice::Zones);
        }
    }
}

async fn fetch(name: &str) -> Result<Vec<u8>> {
    bytes(js::fetch_bytes(name).await, &format!("fetch {name}"))
}

fn bytes(answer: Result<JsValue, JsValue>, action: &str) -> Result<Vec<u8>> {
    let failure = |cause: JsValue| Error::System(format!("cannot {action}: {}", cause.as_string().unwrap_or_default()));
    answer.map(|bytes| Uint8Array::new(&bytes).to_vec()).map_err(failure)
}

/// The figures as they pass between threads, before the heat map. An infinite PSNR is that of equal pictures.
type Packed = [f64; 5];

/// The figures and the heat map of two pictures of one size, by way of `web/worker.js`.
pub(in crate::viewer) async fn measure(first: &Image, second: &Image) -> Result<(Figures, Image)> {
    let Image { width, height, .. } = *first;
    let mut packed = bytes(js::measure_in_worker(width, height, &first.data, &second.data).await, "compare them")?;
    let data = packed.split_off(size_of::<Packed>());
    let [flip_mean, flip_p99, psnr, max_abs, changed]: Packed = bytemuck::pod_read_unaligned(&packed);
    let psnr = psnr.is_finite().then_some(psnr);
    let figures = Figures { flip_mean, flip_p99, psnr, max_abs: max_abs as u8, changed_pixels: changed as u64 };
    Ok((figures, Image { width, height, channels: 3, data }))
}

/// The worker's part.
#[wasm_bindgen(js_name = measure)]
pub fn measure_packed(width: u32, height: u32, first: Vec<u8>, second: Vec<u8>) -> Result<Vec<u8>, JsError> {
    let image = |data: Vec<u8>| Image { width, height, channels: data.len() / (width * height) as usize, data };
    let comparison = compare(&image(first), &image(second))?;
    let Figures { flip_mean, flip_p99, psnr, max_abs, changed_pixels } = *comparison;
    let packed: Packed = [flip_mean, flip_p99, psnr.unwrap_or(f64::INFINITY), max_abs.into(), changed_pixels as f64];
    Ok([bytemuck::bytes_of(&packed), &comparison.heat_map().data].concat())
}
