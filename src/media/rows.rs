//! Pictures that are read from the top down, and so can be converted, reduced and compared without ever existing whole.

use std::ops::Range;

use super::Image;
use super::image::{over_black, to_rgba};
use crate::error::invalid;
use crate::{Error, Result};

/// A stage takes about this many bytes at a time, which stay in the cache for the next.
const BAND_BYTES: usize = 1 << 20;

/// Appends rows to a buffer, from the first of a range: at least that one, and more than the range if it has them.
type Supply<'a> = Box<dyn FnMut(Range<usize>, &mut Vec<u8>) -> Result<()> + Send + 'a>;

/// A picture whose rows are made when they are asked for.
pub(crate) struct Rows<'a> {
    pub width: u32,
    pub height: u32,
    /// Bytes in a pixel.
    pub channels: usize,
    supply: Supply<'a>,
    held: Vec<u8>,
    /// The number of the first row that is held.
    top: usize,
    /// Whether the supply can start at any later row.
    can_skip: bool,
}

impl<'a> Rows<'a> {
    pub fn new(
        (width, height): (u32, u32),
        channels: usize,
        supply: impl FnMut(Range<usize>, &mut Vec<u8>) -> Result<()> + Send + 'a,
    ) -> Self {
        Self { width, height, channels, supply: Box::new(supply), held: Vec::new(), top: 0, can_skip: false }
    }

    /// For a supply that need not make the rows that are passed over.
    pub fn skipping(self) -> Self {
        Self { can_skip: true, ..self }
    }

    pub fn of(image: &'a Image) -> Self {
        Self::new((image.width, image.height), image.channels, |wanted, rows| {
            rows.extend_from_slice(&image.data[wanted.start * image.stride()..wanted.end * image.stride()]);
            Ok(())
        })
    }

    pub fn size(&self) -> (u32, u32) {
        (self.width, self.height)
    }

    /// Bytes in a row.
    pub fn stride(&self) -> usize {
        self.width as usize * self.channels
    }

    /// These rows. Those above them are gone for good, and any that were never asked for are not kept on the way.
    pub fn get(&mut self, wanted: Range<usize>) -> Result<&[u8]> {
        let stride = self.stride();
        loop {
            let end = self.top + self.held.len() / stride;
            if end >= wanted.end {
                return Ok(&self.held[(wanted.start - self.top) * stride..(wanted.end - self.top) * stride]);
            }
            let top = wanted.start.min(end);
            self.held.drain(..(top - self.top) * stride);
            self.top = if self.can_skip { wanted.start } else { top };
            let next = match self.top < wanted.start {
                true => self.band(end..wanted.start),
                false => end.max(self.top)..wanted.end,
            };
            (self.supply)(next, &mut self.held)?;
        }
    }

    /// As many of the first of `rows` as a stage should take at once.
    pub fn band(&self, rows: Range<usize>) -> Range<usize> {
        rows.start..rows.end.min(rows.start + BAND_BYTES.div_ceil(self.stride()))
    }

    /// The whole picture, of which no row may have been asked for yet.
    pub fn into_image(mut self) -> Result<Image> {
        let (height, stride) = (self.height as usize, self.stride());
        let mut data = Vec::new();
        while data.len() < height * stride {
            (self.supply)(data.len() / stride..height, &mut data)?;
            // Room is made only now, because a codec that holds the whole picture hands over its own buffer.
            let missing = height * stride - data.len();
            data.try_reserve_exact(missing).map_err(|_| out_of_memory(missing))?;
        }
        Ok(Image { width: self.width, height: self.height, channels: self.channels, data })
    }

    /// The picture with new pixels of `channels` bytes, which `change` makes from the old ones, whole rows at a time.
    pub fn map(mut self, channels: usize, change: impl Fn(&[u8], &mut [u8]) + Send + 'a) -> Self {
        let stride = self.width as usize * channels;
        Self::new(self.size(), channels, move |wanted, rows| {
            let band = self.band(wanted);
            change(self.get(band.clone())?, extend(rows, band.len() * stride)?);
            Ok(())
        })
        .skipping()
    }

    /// The same picture, each of whose rows is shown to `look`, with its number, when it is asked for.
    pub fn inspect(mut self, mut look: impl FnMut(usize, &[u8]) + Send + 'a) -> Self {
        let stride = self.stride();
        Self::new(self.size(), self.channels, move |wanted, rows| {
            let band = self.band(wanted);
            let new = self.get(band.clone())?;
            band.zip(new.chunks(stride)).for_each(|(y, row)| look(y, row));
            rows.extend_from_slice(new);
            Ok(())
        })
        .skipping()
    }

    /// The picture laid over black, in grey or RGB.
    pub fn over_black(self) -> Self {
        match self.channels {
            2 => self.map(1, over_black::<2, 1>),
            4 => self.map(3, over_black::<4, 3>),
            _ => self,
        }
    }

    /// The picture in RGBA, opaque unless it has alpha.
    pub fn rgba(self) -> Self {
        match self.channels {
            4 => self,
            channels => self.map(4, move |old, new| to_rgba(channels, old, new)),
        }
    }

    /// The picture in RGBA, with its colours multiplied by its alpha.
    pub fn premultiplied(self) -> Self {
        match self.channels {
            2 | 4 => self.rgba().map(4, over_black::<4, 4>),
            _ => self.rgba(),
        }
    }
}

/// Adds `length` zeros to `rows`, and returns them.
pub(crate) fn extend(rows: &mut Vec<u8>, length: usize) -> Result<&mut [u8]> {
    let start = rows.len();
    if rows.capacity() == 0 {
        // Fresh zeros take no memory until they are written, so a header that claims too much costs nothing.
        *rows = bytemuck::try_zeroed_vec(length).map_err(|()| out_of_memory(length))?;
    } else {
        rows.try_reserve_exact(length).map_err(|_| out_of_memory(length))?;
        rows.resize(start + length, 0);
    }
    Ok(&mut rows[start..])
}

fn out_of_memory(bytes: usize) -> Error {
    invalid!(
        "a picture needs another {} MB of memory, which is more than is free; scale it down",
        bytes.div_ceil(1_000_000)
    )
}

#[test]
fn rows_that_are_passed_over_are_not_held() {
    let tall =
        Image { width: 1000, height: 5000, channels: 1, data: (0..5_000_000).map(|at| (at / 1000) as u8).collect() };
    let mut rows = Rows::of(&tall);
    for wanted in [2..5, 4..6, 4900..4903] {
        assert_eq!(rows.get(wanted.clone()).unwrap(), &tall.data[wanted.start * 1000..wanted.end * 1000]);
    }
    assert!(rows.held.capacity() < tall.data.len() / 2);
}
