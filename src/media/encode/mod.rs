//! Writing PNG, JPEG and EXR in bands, so that memory does not grow with the picture.

mod exr;
mod jpeg;
mod png;
mod stamp;
mod strip;
mod worker;

use std::io;
use std::path::Path;

use self::png::PngEncoder;
pub(crate) use self::stamp::Stamp;
use self::worker::Worker;
use super::{AtomicFile, Image, Rows};
use crate::error::invalid;
use crate::{Error, Result};

const MAX_SIDE: u32 = 32_768;
/// Rows that are written at a time, enough to be compressed side by side.
const BAND: usize = 256;

/// The kinds of picture that can be written.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum StillFormat {
    /// Lossless 8-bit sRGB, with text.
    Png,
    /// Lossy 8-bit sRGB.
    Jpeg,
    /// Linear floats with sRGB's primaries.
    Exr,
}

/// What becomes of the fourth channel of the rows that are written.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Alpha {
    /// The picture is opaque.
    Ignored,
    /// Rows are premultiplied: bytes in their sRGB values, as a browser blends them. A PNG stores straight alpha, and an
    /// EXR premultiplied.
    Kept,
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

    /// Refuses to keep alpha in a format that has none. `output` is for the message.
    pub fn check_alpha(self, alpha: Alpha, output: &Path) -> Result<()> {
        if (self, alpha) == (Self::Jpeg, Alpha::Kept) {
            return Err(invalid!(
                "cannot write {}: a JPEG cannot be transparent; end its name in .png",
                output.display()
            ));
        }
        Ok(())
    }

    /// Whether pixels are linear floats rather than sRGB bytes.
    pub fn is_linear(self) -> bool {
        self == Self::Exr
    }
}

/// Writes a picture from successive bands of RGBA rows. Dropped before [`finish`](Self::finish), it leaves no file.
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
    /// Starts an opaque picture in the format that [`StillFormat::of`] finds. A PNG carries `text` as iTXt chunks,
    /// and the others only a checksum of its first entry.
    pub fn create(output: &Path, width: u32, height: u32, text: &[(&str, String)]) -> Result<Self> {
        Self::with_alpha(output, width, height, text, Alpha::Ignored)
    }

    /// As [`create`](Self::create), for a picture that may be transparent.
    pub fn with_alpha(output: &Path, width: u32, height: u32, text: &[(&str, String)], alpha: Alpha) -> Result<Self> {
        let format = StillFormat::of(output)?;
        format.check_alpha(alpha, output)?;
        if !(1..=MAX_SIDE).contains(&width) || !(1..=MAX_SIDE).contains(&height) {
            return Err(invalid!("cannot write a {width}x{height} picture; each side must be from 1 to {MAX_SIDE}"));
        }
        let file = AtomicFile::create(output)?;
        let (name, failure) = (file.name().to_owned(), file.failure());
        let stamp = text.first().map(|(_, first)| Stamp::of(first));
        let encoder = match format {
            StillFormat::Png => PngEncoder::new(file, width, height, text, alpha).map(Encoder::Png),
            StillFormat::Jpeg => Worker::start(file, move |file, rows| jpeg::encode(file, width, height, stamp, rows))
                .map(Encoder::Worker),
            StillFormat::Exr => {
                Worker::start(file, move |file, rows| exr::encode(file, width, height, alpha, stamp, rows))
                    .map(Encoder::Worker)
            }
        };
        Ok(Self { encoder: encoder.map_err(failure)?, format, name, width: width as usize, rows_left: height })
    }

    /// Whether rows are RGBA floats in linear light, rather than RGBA bytes in sRGB.
    pub fn is_linear(&self) -> bool {
        self.format.is_linear()
    }

    /// Adds the next `rows` rows, which start `stride` bytes apart in `data`.
    pub fn write_rows(&mut self, data: &[u8], stride: usize, rows: u32) -> Result<()> {
        let length = self.width * if self.is_linear() { 16 } else { 4 };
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
        Rows::of(self).save(output)
    }

    /// The picture as the bytes of a PNG, without its alpha.
    pub fn to_png(&self) -> Result<Vec<u8>> {
        Rows::of(self).into_png(Alpha::Ignored)
    }
}

impl Rows<'_> {
    /// As [`Image::save`].
    pub fn save(self, output: &Path) -> Result<()> {
        if StillFormat::of(output)?.is_linear() {
            return Err(invalid!(
                "cannot write an 8-bit picture to {}; end its name in .png or .jpg",
                output.display()
            ));
        }
        let mut writer = StillWriter::create(output, self.width, self.height, &[])?;
        self.in_rgba_bands(|band, stride| writer.write_rows(band, stride, (band.len() / stride) as u32))?;
        writer.finish()
    }

    pub fn into_png(self, alpha: Alpha) -> Result<Vec<u8>> {
        self.into_png_with(&[], alpha)
    }

    pub fn into_png_with(self, text: &[(&str, String)], alpha: Alpha) -> Result<Vec<u8>> {
        let failed = || Error::io("encode a PNG");
        let mut png = PngEncoder::new(Vec::new(), self.width, self.height, text, alpha).map_err(failed())?;
        self.in_rgba_bands(|band, stride| png.write(&band.chunks(stride).collect::<Vec<_>>()).map_err(failed()))?;
        png.finish().map_err(failed())
    }

    /// Gives `write` each band, with the length of its rows.
    fn in_rgba_bands(self, mut write: impl FnMut(&[u8], usize) -> Result<()>) -> Result<()> {
        let mut rows = self.rgba();
        let (height, stride) = (rows.height as usize, rows.stride());
        (0..height).step_by(BAND).try_for_each(|top| write(rows.get(top..height.min(top + BAND))?, stride))
    }
}
