//! PNG.

use std::io::Cursor;

use png::{Decoder, Reader, Transformations};

use super::rows::{Rows, append_with};
use super::{Decoded, OUT_OF_MEMORY};

pub struct Png<'a> {
    reader: Reader<Cursor<&'a [u8]>>,
    rows_read: u32,
}

pub fn dimensions(bytes: &[u8]) -> Decoded<(u32, u32)> {
    Ok(Decoder::new(Cursor::new(bytes)).read_header_info()?.size())
}

pub fn open(bytes: &[u8]) -> Decoded<Png<'_>> {
    let mut decoder = Decoder::new(Cursor::new(bytes));
    decoder.set_transformations(Transformations::normalize_to_color8());
    decoder.set_ignore_text_chunk(true);
    decoder.set_ignore_iccp_chunk(true);
    Ok(Png { reader: decoder.read_info()?, rows_read: 0 })
}

impl Rows for Png<'_> {
    fn size(&self) -> (u32, u32) {
        self.reader.info().size()
    }

    fn samples(&self) -> usize {
        self.reader.output_color_type().0.samples()
    }

    fn append(&mut self, rows: &mut Vec<u8>) -> Decoded<()> {
        let (_, height) = self.size();
        if self.reader.info().interlaced {
            let length = self.reader.output_buffer_size().ok_or(OUT_OF_MEMORY)?;
            append_with(rows, length, |all| self.reader.next_frame(all))??;
            self.rows_read = height;
        } else {
            rows.extend_from_slice(self.reader.next_row()?.ok_or("rows are missing")?.data());
            self.rows_read += 1;
        }
        if self.rows_read == height {
            self.reader.finish()?;
        }
        Ok(())
    }
}

/// Other programs may store a text again in another kind of chunk, or after the pixels.
pub fn text(bytes: &[u8], key: &str) -> Decoded<Option<String>> {
    let mut reader = Decoder::new(Cursor::new(bytes)).read_info()?;
    reader.finish()?;
    let info = reader.info();
    let utf8 = info.utf8_text.iter().find(|chunk| chunk.keyword == key).cloned();
    let packed = info.compressed_latin1_text.iter().find(|chunk| chunk.keyword == key).cloned();
    // `decompress_text` has a limit on its output, which `get_text` lacks.
    Ok(match (utf8, packed) {
        (Some(mut chunk), _) => Some(chunk.decompress_text().and_then(|()| chunk.get_text())?),
        (_, Some(mut chunk)) => Some(chunk.decompress_text().and_then(|()| chunk.get_text())?),
        _ => info.uncompressed_latin1_text.iter().find(|chunk| chunk.keyword == key).map(|chunk| chunk.text.clone()),
    })
}
