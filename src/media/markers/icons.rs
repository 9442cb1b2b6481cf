//! The pictures that markers show, each decoded once.

use std::{
    collections::HashMap,
    path::{Path, PathBuf},
    sync::Arc,
};

use super::{Reader, Symbol};
use crate::{
    Result,
    error::invalid,
    media::{Image, decode, dimensions},
};

const LONGEST_SIDE: u32 = 2048;
const MOST_BYTES: usize = 100_000_000;
/// Of all the pictures together.
const MOST_MEGAPIXELS: usize = 16;

#[derive(Default)]
pub(super) struct Icons {
    /// By the name as seen from its marker file, and the colour that is left out.
    known: HashMap<(PathBuf, Option<[u8; 3]>), Symbol>,
    pixels: usize,
}

impl Reader<'_> {
    /// A picture that cannot be read is a warning and a dot. Too many are an error.
    pub(super) fn icon(&mut self, name: &str, transparent: Option<[u8; 3]>) -> Result<Symbol> {
        if name.eq_ignore_ascii_case("none") {
            return Ok(Symbol::None);
        }
        let key = (self.path.with_file_name(name), transparent);
        if let Some(known) = self.icons.known.get(&key) {
            return Ok(known.clone());
        }
        let symbol =
            self.image(name, transparent).map(|image| Symbol::Image(Arc::new(image))).unwrap_or_else(|cause| {
                self.warn(format_args!("a dot is drawn for the image: {cause}"));
                Symbol::Dot
            });
        if self.icons.pixels > MOST_MEGAPIXELS * 1_000_000 {
            return Err(invalid!(
                "the markers' images are over the limit of {MOST_MEGAPIXELS} million pixels in all; scale them down"
            ));
        }
        Ok(self.icons.known.entry(key).or_insert(symbol).clone())
    }

    /// xplanet keeps `images` beside `markers`, so that folder is tried too.
    fn image(&mut self, name: &str, transparent: Option<[u8; 3]>) -> Result<Image> {
        let folder = self.path.parent().unwrap_or(Path::new(""));
        let path = [folder.join(name), folder.join("../images").join(name), name.into()]
            .into_iter()
            .find(|path| self.files.has(path))
            .ok_or_else(|| invalid!("there is no {name} beside this file, in ../images or in the current folder"))?;
        let bytes = self.files.read(&path, MOST_BYTES)?;
        self.found.images.push(path);
        let (width, height) = dimensions(&bytes, name)?;
        if width.max(height) > LONGEST_SIDE {
            return Err(invalid!("{name} is {width}x{height}, over the limit of {LONGEST_SIDE} a side; scale it down"));
        }
        self.icons.pixels += (width * height) as usize;
        let image = decode(&bytes, name)?;
        let rgba = |pixel: &[u8]| {
            let color = if let [r, g, b, ..] = *pixel { [r, g, b] } else { [pixel[0]; 3] };
            let alpha = if Some(color) == transparent { 0 } else { pixel.get(3).copied().unwrap_or(255) };
            [color[0], color[1], color[2], alpha]
        };
        Ok(Image { channels: 4, data: image.data.chunks(image.channels).flat_map(rgba).collect(), ..image })
    }
}
