//! PNG, filtered and compressed in strips side by side.

use std::io::{self, Write};

use adler32furious::Adler32;
use rayon::prelude::*;
use sirocco::Format;
use sirocco::deflate::{Encoder, Flush, Level, compress_bound};

const SIGNATURE: &[u8] = b"\x89PNG\r\n\x1a\n";
/// A strip of about this many bytes stays in a core's cache from filtering to checksum.
const STRIP_BYTES: usize = 1 << 18;
/// The number of the filter that subtracts the row above.
const UP: u8 = 2;

pub struct PngEncoder<W> {
    output: W,
    /// The last RGBA row so far.
    above: Vec<u8>,
    checksum: Adler32,
}

/// Some rows as a complete IDAT chunk.
struct Strip {
    chunk: Vec<u8>,
    checksum: Adler32,
    filtered_length: usize,
}

impl<W: Write> PngEncoder<W> {
    pub fn new(mut output: W, width: u32, height: u32, text: &[(&str, String)]) -> io::Result<Self> {
        let mut start = SIGNATURE.to_vec();
        // Eight bits of RGB, not interlaced.
        start.extend(chunk(b"IHDR", &[&width.to_be_bytes(), &height.to_be_bytes(), &[8, 2, 0, 0, 0]]));
        start.extend(chunk(b"sRGB", &[&[0]]));
        for (key, text) in text {
            // Not compressed, and in no particular language.
            start.extend(chunk(b"iTXt", &[key.as_bytes(), &[0; 5], text.as_bytes()]));
        }
        // The zlib header.
        start.extend(chunk(b"IDAT", &[&[0x78, 0x01]]));
        output.write_all(&start)?;
        Ok(Self { output, above: vec![0; width as usize * 4], checksum: Adler32::new() })
    }

    /// Adds RGBA rows.
    pub fn write(&mut self, rows: &[&[u8]]) -> io::Result<()> {
        let height = STRIP_BYTES.div_ceil(self.above.len());
        let strips: Vec<Strip> = (rows.par_chunks(height).enumerate())
            .map_init(Compressor::new, |compressor, (index, strip)| {
                compressor.strip(if index == 0 { &self.above } else { rows[index * height - 1] }, strip)
            })
            .collect();
        for strip in strips {
            self.checksum.combine(strip.checksum, strip.filtered_length as u64);
            self.output.write_all(&strip.chunk)?;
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

/// One thread's buffers.
struct Compressor {
    deflate: Encoder,
    filtered: Vec<u8>,
    compressed: Vec<u8>,
}

impl Compressor {
    fn new() -> Self {
        Self { deflate: Encoder::new(Format::Deflate, Level::FASTEST), filtered: Vec::new(), compressed: Vec::new() }
    }

    fn strip<'a>(&mut self, mut above: &'a [u8], rows: &[&'a [u8]]) -> Strip {
        let length = 1 + above.len() / 4 * 3;
        self.filtered.resize(rows.len() * length, 0);
        for (filtered, row) in self.filtered.chunks_exact_mut(length).zip(rows) {
            filtered[0] = UP;
            let pixels = row.as_chunks::<4>().0.iter().zip(above.as_chunks::<4>().0);
            for (difference, (pixel, above)) in filtered[1..].as_chunks_mut::<3>().0.iter_mut().zip(pixels) {
                *difference = std::array::from_fn(|c| pixel[c].wrapping_sub(above[c]));
            }
            above = row;
        }
        let mut checksum = Adler32::new();
        checksum.update(&self.filtered);

        // A sync flush ends on a byte boundary without ending the stream, so strips can simply follow each other.
        self.compressed.resize(compress_bound(Format::Deflate, self.filtered.len()) + 16, 0);
        self.deflate.reset();
        let compressed = self.deflate.compress(&self.filtered, &mut self.compressed, Flush::Sync).output;
        Strip { chunk: chunk(b"IDAT", &[compressed]), checksum, filtered_length: self.filtered.len() }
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
