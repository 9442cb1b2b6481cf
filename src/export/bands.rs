//! Frames drawn in bands, so that any size fits the adapter and memory stays flat.

use crate::{
    Result,
    media::{Alpha, StillWriter, unpremultiply},
    render::{Readback, Renderer, Target, Tile},
    scene::{Frame, Size},
};
use std::{
    borrow::{Borrow, Cow},
    sync::mpsc,
    thread,
};

/// A band has about this many pixels.
const BAND_PIXELS: u32 = 2_100_000;

/// Some whole rows of a frame, still in the device's memory.
pub(super) struct Band<'a> {
    padded: &'a [u8],
    stride: usize,
    /// Bytes of pixels in a row.
    length: usize,
    rows: u32,
    /// Whether it is in half floats, from a device that cannot draw in whole ones.
    is_half: bool,
    /// Whether it completes its frame.
    pub is_last: bool,
}

impl Band<'_> {
    pub fn write_to(&self, writer: &mut StillWriter) -> Result<()> {
        if !self.is_half {
            return writer.write_rows(self.padded, self.stride, self.rows);
        }
        let widen = |half: &[u8; 2]| half::f16::from_le_bytes(*half).to_f32().to_le_bytes();
        let floats: Vec<u8> = self.padded.as_chunks().0.iter().flat_map(widen).collect();
        writer.write_rows(&floats, 2 * self.stride, self.rows)
    }

    /// Its bytes with no padding, and with straight alpha.
    pub fn straight(&self, alpha: Alpha) -> Cow<'_, [u8]> {
        let mut pixels = self.unpadded();
        if alpha == Alpha::Kept {
            unpremultiply::<4>(pixels.to_mut());
        }
        pixels
    }

    fn unpadded(&self) -> Cow<'_, [u8]> {
        let padded = &self.padded[..self.stride * self.rows as usize];
        if self.stride == self.length {
            return padded.into();
        }
        padded.chunks(self.stride).map(|row| &row[..self.length]).collect::<Vec<_>>().concat().into()
    }
}

/// Draws frames of one size in turn, each from top to bottom. Another thread consumes each band while the next, even
/// of the next frame, is drawn. `progress` is told the share of the present frame that is done.
pub(super) fn draw_bands(
    renderer: &mut Renderer,
    frames: impl IntoIterator<Item = Result<impl Borrow<Frame>>>,
    Size { width, height }: Size,
    linear: bool,
    mut progress: impl FnMut(f64),
    mut consume: impl FnMut(Band) -> Result<()> + Send,
) -> Result<()> {
    let gpu = renderer.gpu().clone();
    let limit = gpu.device.limits().max_texture_dimension_2d;
    let bands = height.div_ceil((BAND_PIXELS / width).min(limit));
    let columns = width.div_ceil(width.div_ceil(limit)).next_multiple_of(Readback::COLUMN_ALIGNMENT).min(width);
    let size = Size { width: columns, height: height.div_ceil(bands) };
    let tiles = f64::from(height.div_ceil(size.height) * width.div_ceil(size.width));
    let target = if linear { Target::precise(&gpu, size) } else { Target::new(&gpu, size, false) };

    let length = (width * target.pixel_bytes()) as usize;
    let is_half = target.texture.format() == wgpu::TextureFormat::Rgba16Float;
    let (drawn, to_consume) = mpsc::channel::<(Readback, u32)>();
    let (consumed, spares) = mpsc::channel();
    let consume_all = move || {
        to_consume.into_iter().try_for_each(|(mut readback, y)| {
            let rows = size.height.min(height - y);
            readback.wait()?;
            readback.lend(|padded, stride| {
                consume(Band { padded, stride, length, rows, is_half, is_last: y + rows == height })
            })?;
            _ = consumed.send(readback);
            Ok(())
        })
    };
    let draw_all = move || {
        // Two take turns, which bounds both queues. They stop coming back if the consumer fails.
        let mut readbacks = (0..2).map(|_| Readback::new(&gpu, Size { width, ..size }, &target)).chain(spares);
        for frame in frames {
            let frame = frame?;
            let frame = frame.borrow();
            renderer.prepare(frame)?;
            let mut tiles_done = 0.0;
            for y in (0..height).step_by(size.height as usize) {
                let Some(mut readback) = readbacks.next() else { return Ok(()) };
                for x in (0..width).step_by(size.width as usize) {
                    let submission = renderer.draw_then(frame, Tile { x, y, size }, &target, |encoder, share| {
                        progress((tiles_done + share) / tiles);
                        if share == 1.0 {
                            readback.copy(encoder, &target, x, size.width.min(width - x));
                        }
                    })?;
                    readback.submission = submission;
                    tiles_done += 1.0;
                }
                _ = drawn.send((readback, y));
            }
        }
        Ok(())
    };
    thread::scope(|scope| {
        let consumer = scope.spawn(consume_all);
        let drew = draw_all();
        consumer.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic)).and(drew)
    })
}
