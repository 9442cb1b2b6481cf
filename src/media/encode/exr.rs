//! OpenEXR: losslessly compressed scan lines of whole floats, because the night sky is too dim for halves.

use std::io::{self, Seek, Write};
use std::sync::mpsc::Receiver;

use exr::block::writer::ChunksWriter;
use exr::block::{UncompressedBlock, enumerate_ordered_header_block_indices};
use exr::meta::BlockDescription;
use exr::meta::attribute::{ChannelDescription, Chromaticities, LineOrder, SampleType};
use exr::meta::header::Header;
use exr::prelude::{Compression, Error, Vec2};
use rayon::prelude::*;

use super::{Alpha, Stamp};

/// The format stores channels in alphabetical order. Each is given with its place in an RGBA pixel.
const CHANNELS: [(&str, usize); 4] = [("A", 3), ("B", 2), ("G", 1), ("R", 0)];
const SRGB_PRIMARIES: Chromaticities = Chromaticities {
    red: Vec2(0.64, 0.33),
    green: Vec2(0.30, 0.60),
    blue: Vec2(0.15, 0.06),
    white: Vec2(0.3127, 0.3290),
};
/// Blocks of 16 rows that are compressed side by side.
const BATCH: usize = 8;

pub fn encode(
    file: &mut (impl Write + Seek),
    width: u32,
    height: u32,
    alpha: Alpha,
    stamp: Option<Stamp>,
    rows: Receiver<Vec<u8>>,
) -> io::Result<()> {
    let kept = &CHANNELS[usize::from(alpha == Alpha::Ignored)..];
    let channels = kept.iter().map(|&(name, _)| ChannelDescription::new(name, SampleType::F32, false)).collect();
    let mut header = Header::new("daylit".into(), (width as usize, height as usize), channels).with_encoding(
        Compression::ZIP16,
        BlockDescription::ScanLines,
        LineOrder::Increasing,
    );
    header.own_attributes.layer_name = None;
    header.own_attributes.comments = stamp.map(|stamp| stamp.to_string().as_str().into());
    header.shared_attributes.chromaticities = Some(SRGB_PRIMARIES);

    let written = exr::block::write(file, std::iter::once(header).collect(), true, |meta, writer| {
        let indices: Vec<_> = enumerate_ordered_header_block_indices(&meta.headers).collect();
        for batch in indices.chunks(BATCH) {
            let mut blocks = Vec::new();
            for &(number, index) in batch {
                let mut data = Vec::with_capacity(index.pixel_size.area() * 4 * kept.len());
                for _ in 0..index.pixel_size.height() {
                    let row = rows.recv().map_err(|_| Error::Aborted)?;
                    let pixels = row.as_chunks::<4>().0.as_chunks::<4>().0;
                    for &(_, channel) in kept {
                        data.extend(pixels.iter().flat_map(|pixel| pixel[channel]));
                    }
                }
                blocks.push((number, UncompressedBlock { index, data }));
            }
            let compress =
                |(number, block): (usize, UncompressedBlock)| (number, block.compress_to_chunk(&meta.headers));
            for (number, chunk) in blocks.into_par_iter().map(compress).collect::<Vec<_>>() {
                writer.write_chunk(number, chunk?)?;
            }
        }
        Ok(())
    });
    written.map_err(|error| match error {
        Error::Io(error) => error,
        other => io::Error::other(other),
    })
}
