//! PNG, filtered and compressed in strips side by side.

use std::io::{self, Write};

use adler32furious::Adler32;
use png::ColorType;
use rayon::prelude::*;

use super::Alpha;
use super::strip::Compressor;

const SIGNATURE: &[u8] = b"\x89PNG\r\n\x1a\n";
/// A strip of about this many bytes stays in a core's cache from filtering to checksum.
const STRIP_BYTES: usize = 1 << 19;

pub struct PngEncoder<W> {
    output: W,
    alpha: Alpha,
    /// The last RGBA row so far.
    above: Vec<u8>,
    checksum: Adler32,
}

impl<W: Write> PngEncoder<W> {
    pub fn new(mut output: W, width: u32, height: u32, text: &[(&str, String)], alpha: Alpha) -> io::Result<Self> {
        let mut start = SIGNATURE.to_vec();
        let colour_type = if alpha == Alpha::Kept { ColorType::Rgba } else { ColorType::Rgb } as u8;
        // Eight bits a sample, not interlaced.
        start.extend(chunk(b"IHDR", &[&width.to_be_bytes(), &height.to_be_bytes(), &[8, colour_type, 0, 0, 0]]));
        start.extend(chunk(b"sRGB", &[&[0]]));
        for (key, text) in text {
            // Not compressed, and in no particular language.
            start.extend(chunk(b"iTXt", &[key.as_bytes(), &[0; 5], text.as_bytes()]));
        }
        // The zlib header.
        start.extend(chunk(b"IDAT", &[&[0x78, 0x01]]));
        output.write_all(&start)?;
        Ok(Self { output, alpha, above: vec![0; width as usize * 4], checksum: Adler32::new() })
    }

    /// Adds RGBA rows.
    pub fn write(&mut self, rows: &[&[u8]]) -> io::Result<()> {
        let height = STRIP_BYTES.div_ceil(self.above.len());
        let compress = |compressor: &mut Compressor, (index, strip): (usize, &[&[u8]])| {
            let above = if index == 0 { &self.above } else { rows[index * height - 1] };
            let strip = compressor.compress(above, strip);
            (chunk(b"IDAT", &[strip.deflated]), strip.checksum, strip.length)
        };
        let alpha = self.alpha;
        let strips: Vec<_> =
            rows.par_chunks(height).enumerate().map_init(|| Compressor::new(alpha), compress).collect();
        for (chunk, checksum, length) in strips {
            self.checksum.combine(checksum, length as u64);
            self.output.write_all(&chunk)?;
        }
        if let Some(last) = rows.last() {
            self.above.copy_from_slice(last);
        }
        Ok(())
    }

    pub fn finish(mut self) -> io::Result<W> {
        // An empty final block ends the deflate stream.
        let end = chunk(b"IDAT", &[&[0x03, 0x00], &self.checksum.checksum().to_be_bytes()]);
        self.output.write_all(&[end, chunk(b"IEND", &[])].concat())?;
        Ok(self.output)
    }
}

fn chunk(kind: &[u8; 4], parts: &[&[u8]]) -> Vec<u8> {
    let length: usize = parts.iter().map(|part| part.len()).sum();
    let mut chunk = Vec::with_capacity(length + 12);
    chunk.extend((length as u32).to_be_bytes());
    chunk.extend(kind);
    parts.iter().for_each(|part| chunk.extend_from_slice(part));
    chunk.extend(crc32fast::hash(&chunk[4..]).to_be_bytes());
    chunk
}
