//! One frame, drawn in bands so that any size fits the adapter and memory stays flat.

use crate::{
    Result,
    media::{Image, StillWriter},
    render::{Readback, Renderer, Target, Tile},
    scene::{Checksums, Frame, METADATA_KEY, Size},
};
use std::path::Path;

/// A band has about this many pixels.
const BAND_PIXELS: u32 = 2_100_000;

/// Draws the frame from top to bottom, handing over each band's padded rows with their stride and count.
/// The next band is drawn while one is being consumed.
fn draw_bands(
    renderer: &mut Renderer,
    frame: &Frame,
    linear: bool,
    mut progress: impl FnMut(f64),
    mut consume: impl FnMut(&[u8], usize, u32) -> Result<()>,
) -> Result<()> {
    renderer.prepare(frame)?;
    let gpu = renderer.gpu().clone();
    let Size { width, height } = frame.scene.size;
    let limit = gpu.device.limits().max_texture_dimension_2d;
    let bands = height.div_ceil((BAND_PIXELS / width).min(limit));
    let size = Size { width: width.div_ceil(width.div_ceil(limit)), height: height.div_ceil(bands) };
    let target = Target::new(&gpu, size, linear);
    let steps = renderer.steps(frame);
    let total = f64::from(steps) * f64::from(height.div_ceil(size.height) * width.div_ceil(size.width));

    let (mut done, mut spare, mut drawn) = (0.0, None, None);
    let mut finish = |(mut readback, rows): (Readback, u32)| {
        readback.read(|bytes, stride| consume(bytes, stride, rows)).map(|()| readback)
    };
    for y in (0..height).step_by(size.height as usize) {
        let mut readback = spare.take().unwrap_or_else(|| Readback::new(&gpu, Size { width, ..size }, &target));
        for x in (0..width).step_by(size.width as usize) {
            for step in 0..steps {
                renderer.draw_step(frame, Tile { x, y, size }, &target, step)?;
                done += 1.0;
                progress(done / total);
            }
            readback.copy(&target, x, size.width.min(width - x));
        }
        spare = drawn.replace((readback, size.height.min(height - y))).map(&mut finish).transpose()?;
    }
    drawn.map(finish).transpose().map(drop)
}

/// The PNG text chunks of a capture: its scene, and what else its pixels depend on.
fn describe(renderer: &Renderer, frame: &Frame, checksums: &mut Checksums) -> Result<Vec<(&'static str, String)>> {
    Ok(vec![
        (METADATA_KEY, frame.scene.record(checksums)?),
        ("daylit.version", env!("CARGO_PKG_VERSION").into()),
        ("daylit.adapter", renderer.gpu().description()),
    ])
}

/// Saves the frame as PNG, JPEG or EXR by the path's extension, or as PNG on standard output for `-`.
///
/// With `metadata` a PNG carries its scene. `progress` is told the share that is done.
pub fn save_still(
    renderer: &mut Renderer,
    frame: &Frame,
    path: &Path,
    metadata: bool,
    progress: impl FnMut(f64),
) -> Result<()> {
    renderer.prepare(frame)?;
    let text = if metadata { describe(renderer, frame, &mut Checksums::default())? } else { Vec::new() };
    let mut writer = StillWriter::create(path, frame.scene.size.width, frame.scene.size.height, &text)?;
    draw_bands(renderer, frame, writer.is_linear(), progress, |rows, stride, count| {
        writer.write_rows(rows, stride, count)
    })?;
    writer.finish()
}

/// The frame as RGBA in memory.
pub fn read_pixels(renderer: &mut Renderer, frame: &Frame) -> Result<Image> {
    let Size { width, height } = frame.scene.size;
    let mut image = Image { width, height, channels: 4, data: Vec::new() };
    let length = image.stride();
    image.data.reserve(length * height as usize);
    draw_bands(renderer, frame, false, drop, |rows, stride, count| {
        rows.chunks(stride).take(count as usize).for_each(|row| image.data.extend(&row[..length]));
        Ok(())
    })?;
    Ok(image)
}
