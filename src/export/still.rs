//! One frame, to a file or to memory.

use super::bands::draw_bands;
use crate::{
    Result,
    media::{Image, StillWriter},
    render::{Gpu, Renderer},
    scene::{Checksums, Frame, METADATA_KEY, Scene, Size},
};
use std::path::Path;

/// The PNG text chunks of a capture: its scene, and what else its pixels depend on.
pub(super) fn describe(gpu: &Gpu, scene: &Scene, checksums: &mut Checksums) -> Result<Vec<(&'static str, String)>> {
    let mut text = vec![
        (METADATA_KEY, scene.record(checksums)?),
        ("daylit.version", env!("CARGO_PKG_VERSION").into()),
        ("daylit.adapter", gpu.description()),
    ];
    let credits = scene.credits().join("\n");
    text.extend((!credits.is_empty()).then_some(("Copyright", credits)));
    Ok(text)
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
    let text = if metadata {
        describe(renderer.gpu(), &frame.scene, &mut Checksums::new(&**renderer.source()))?
    } else {
        Vec::new()
    };
    let size = frame.scene.size;
    let mut writer = StillWriter::with_alpha(path, size.width, size.height, &text, frame.scene.background.alpha())?;
    draw_bands(renderer, [Ok(frame)], size, writer.is_linear(), progress, |band| band.write_to(&mut writer))?;
    writer.finish()
}

/// The frame in memory, as RGBA with straight alpha.
pub fn read_pixels(renderer: &mut Renderer, frame: &Frame) -> Result<Image> {
    let size @ Size { width, height } = frame.scene.size;
    let mut image = Image { width, height, channels: 4, data: Vec::new() };
    image.data.reserve(image.stride() * height as usize);
    draw_bands(renderer, [Ok(frame)], size, false, drop, |band| {
        image.data.extend_from_slice(&band.straight(frame.scene.background.alpha()));
        Ok(())
    })?;
    Ok(image)
}

/// The bytes of a capture, from the pixels that were drawn for its scene, for a host with no disk.
#[cfg(target_family = "wasm")]
pub(crate) fn capture_png(
    gpu: &Gpu,
    scene: &Scene,
    drawn: &Image,
    files: &dyn crate::media::Source,
) -> Result<Vec<u8>> {
    let text = describe(gpu, scene, &mut Checksums::new(files))?;
    crate::media::Rows::of(drawn).into_png_with(&text, scene.background.alpha())
}
