//! Writing PNG, JPEG and EXR in bands, so that memory does not grow with the picture.

mod exr;
mod jpeg;
mod png;
mod strip;
mod worker;

use std::io;
use std::path::Path;

use self::png::PngEncoder;
use self::worker::Worker;
use super::{AtomicFile, Image};
use crate::error::invalid;
use crate::{Error, Result};

const MAX_SIDE: u32 = 32_768;

/// The kinds of picture that can be written.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum StillFormat {
    /// Lossless 8-bit sRGB, with text.
    Png,
    /// Lossy 8-bit sRGB.
    Jpeg,
    /// Linear half floats with sRGB's primaries.
    Exr,
}

impl StillFormat {
    /// The format that `output` names, having checked its folder too, so that a mistake shows before any work is done.
    /// `-` and devices such as `/dev/stdout` take PNG.
    pub fn of(output: &Path) -> Result<Self> {
        if output == Path::new("-") {
            return Ok(Self::Png);
        }
        AtomicFile::check(output)?;
        let is_stream = output.starts_with("/dev") || output.metadata().is_ok_and(|found| !found.is_file());
        (Self::by_extension(output).or((is_stream && output.extension().is_none()).then_some(Self::Png))).ok_or_else(
            || invalid!("cannot tell what to write to {}; end its name in .png, .jpg or .exr", output.display()),
        )
    }

    pub(crate) fn by_extension(path: &Path) -> Option<Self> {
        match path.extension()?.to_ascii_lowercase().to_str()? {
            "png" => Some(Self::Png),
            "jpg" | "jpeg" => Some(Self::Jpeg),
            "exr" => Some(Self::Exr),
            _ => None,
        }
    }

    /// Whether pixels are linear half floats rather than sRGB bytes.
    pub fn is_linear(self) -> bool {
        self == Self::Exr
    }
}

/// Writes an RGB picture from successive bands of RGBA rows. Dropped before [`finish`](Self::finish), it leaves no file.
pub struct StillWriter {
    encoder: Encoder,
    format: StillFormat,
    /// The output, for messages.
    name: String,
    width: usize,
    rows_left: u32,
}

enum Encoder {
    Png(PngEncoder<AtomicFile>),
    Worker(Worker),
}

impl StillWriter {
    /// Starts a picture in the format that [`StillFormat::of`] finds. A PNG carries `text` as iTXt chunks.
    pub fn create(output: &Path, width: u32, height: u32, text: &[(&str, String)]) -> Result<Self> {
        let format = StillFormat::of(output)?;
        if !(1..=MAX_SIDE).contains(&width) || !(1..=MAX_SIDE).contains(&height) {
            return Err(invalid!("cannot write a {width}x{height} picture; each side must be from 1 to {MAX_SIDE}"));
        }
        let file = AtomicFile::create(output)?;
        let (name, failure) = (file.name().to_owned(), file.failure());
        let encoder = match format {
            StillFormat::Png => PngEncoder::new(file, width, height, text).map(Encoder::Png),
            StillFormat::Jpeg => Worker::start(file, width, height, jpeg::encode).map(Encoder::Worker),
            StillFormat::Exr => Worker::start(file, width, height, exr::encode).map(Encoder::Worker),
        };
        Ok(Self { encoder: encoder.map_err(failure)?, format, name, width: width as usize, rows_left: height })
    }

    /// Whether rows are RGBA half floats in linear light, rather than RGBA bytes in sRGB.
    pub fn is_linear(&self) -> bool {
        self.format.is_linear()
    }

    /// Adds the next `rows` rows, which start `stride` bytes apart in `data`. Alpha is ignored.
    pub fn write_rows(&mut self, data: &[u8], stride: usize, rows: u32) -> Result<()> {
        let length = self.width * if self.is_linear() { 8 } else { 4 };
        let band: Option<Vec<_>> = (0..rows as usize).map(|y| data.get(y * stride..y * stride + length)).collect();
        let (Some(band), Some(rows_left)) = (band, self.rows_left.checked_sub(rows)) else {
            return Err(invalid!("cannot write {}: {rows} rows do not match the data or the picture", self.name));
        };
        self.rows_left = rows_left;
        match &mut self.encoder {
            Encoder::Png(png) => png.write(&band),
            Encoder::Worker(worker) => worker.write(&band),
        }
        .map_err(Error::io(format!("write {}", self.name)))
    }

    /// Completes the file, which appears only now.
    pub fn finish(self) -> Result<()> {
        if self.rows_left > 0 {
            return Err(invalid!("cannot write {}: its last {} rows are missing", self.name, self.rows_left));
        }
        let file: io::Result<AtomicFile> = match self.encoder {
            Encoder::Png(png) => png.finish(),
            Encoder::Worker(worker) => worker.finish(),
        };
        file.map_err(Error::io(format!("write {}", self.name)))?.commit()
    }
}

impl Image {
    /// Writes the picture as a PNG or JPEG, without its alpha.
    pub fn save(&self, output: &Path) -> Result<()> {
        if StillFormat::of(output)?.is_linear() {
            return Err(invalid!(
                "cannot write an 8-bit picture to {}; end its name in .png or .jpg",
                output.display()
            ));
        }
        let mut writer = StillWriter::create(output, self.width, self.height, &[])?;
        let stride = self.width as usize * 4;
        self.rgba_bands().try_for_each(|band| writer.write_rows(&band, stride, (band.len() / stride) as u32))?;
        writer.finish()
    }

    /// The picture as the bytes of a PNG, without its alpha.
    pub fn to_png(&self) -> Result<Vec<u8>> {
        let encode = || {
            let mut png = PngEncoder::new(Vec::new(), self.width, self.height, &[])?;
            for band in self.rgba_bands() {
                png.write(&band.chunks(self.width as usize * 4).collect::<Vec<_>>())?;
            }
            png.finish()
        };
        encode().map_err(Error::io("encode a PNG"))
    }

    fn rgba_bands(&self) -> impl Iterator<Item = Vec<u8>> {
        self.data.chunks(256 * self.stride()).map(|band| {
            let pixels: Vec<[u8; 4]> = match self.channels {
                1 => band.iter().map(|&grey| [grey, grey, grey, 255]).collect(),
                channels => band.chunks_exact(channels).map(|pixel| [pixel[0], pixel[1], pixel[2], 255]).collect(),
            };
            pixels.into_flattened()
        })
    }
}
