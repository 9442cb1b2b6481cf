//! The maps that come with daylit. A web page leaves out the sharper ones, and fetches them when they are needed.

use super::{Image, MapKind, Source, decode_map};
use crate::Result;
use std::{borrow::Cow, path::Path};

/// One file of `assets/maps`.
pub(crate) struct BuiltIn {
    /// The frame's need, in texels round the equator, that it serves. Soft things need fewer.
    pub serves: u32,
    /// What the host's source calls it, if it is not embedded.
    name: &'static str,
    bytes: Option<&'static [u8]>,
}

macro_rules! maps {
    ($serves:literal: $name:literal $(, $more:literal: $sharper:literal)*) => {
        &[
            BuiltIn { serves: $serves, name: $name, bytes: Some(include_bytes!(concat!("../../assets/maps/", $name))) },
            $(BuiltIn {
                serves: $more,
                name: concat!("maps/", $sharper),
                #[cfg(not(target_family = "wasm"))]
                bytes: Some(include_bytes!(concat!("../../assets/maps/", $sharper))),
                #[cfg(target_family = "wasm")]
                bytes: None,
            }),*
        ]
    };
}

impl BuiltIn {
    /// The smallest that serves a width, or else the largest.
    pub fn for_width(kind: MapKind, width: u32) -> &'static Self {
        let sizes: &[Self] = match kind {
            MapKind::Day => maps!(2700: "day-2700.jpg", 5400: "day-5400.jpg"),
            MapKind::Terrain => maps!(2700: "terrain-1350.jpg", 5400: "terrain-2700.jpg"),
            MapKind::Clouds => maps!(2700: "clouds-2048.jpg", 5400: "clouds-4096.jpg"),
            MapKind::Night => maps!(2700: "lights-2700.jpg", 5400: "lights-5400.jpg"),
            MapKind::Moon => maps!(1024: "moon-1024.jpg"),
            MapKind::Seasons => maps!(2700: "seasons-1024.jpg", 5400: "seasons-2048.jpg"),
            MapKind::Grain => maps!(512: "grain-512.jpg"),
        };
        sizes.iter().find(|size| size.serves >= width).unwrap_or(&sizes[sizes.len() - 1])
    }

    /// The name under which the host must supply it, unless it is embedded.
    pub fn to_fetch(&self) -> Option<&'static str> {
        self.bytes.is_none().then_some(self.name)
    }

    pub fn read(&self, files: &dyn Source) -> Result<Cow<'static, [u8]>> {
        self.bytes
            .map_or_else(|| files.read(Path::new(self.name), usize::MAX).map(Cow::Owned), |bytes| Ok(bytes.into()))
    }

    /// Data in four channels, whole. A JPEG holds three, so a grey one has them one above the other.
    pub fn read_planes(&self, files: &dyn Source) -> Result<Image> {
        let image = decode_map(&self.read(files)?, "a built-in map", 0)?;
        if image.channels == 4 {
            return Ok(image);
        }
        let plane = image.data.len() / 4;
        let texels: Vec<[u8; 4]> = (0..plane).map(|at| [0, 1, 2, 3].map(|nth| image.data[nth * plane + at])).collect();
        Ok(Image { width: image.width, height: image.height / 4, channels: 4, data: texels.into_flattened() })
    }
}
