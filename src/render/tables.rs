//! The tables that depend on the air alone. `passes/bake.wgsl` builds them, which takes seconds in software,
//! so those for the usual haze are embedded as half floats. After a change to the air, rewrite them with `DAYLIT_BLESS=1 cargo test tables`.

use super::Gpu;
use crate::{scene::Size, world::air::USUAL_HAZE};
use std::borrow::Cow;

/// The tables on the device.
#[derive(Default)]
pub(super) struct Tables {
    /// What they were built for, once there are any.
    pub haze: Option<f64>,
    /// In the order of [`Table::ALL`].
    pub views: [Option<wgpu::TextureView>; Table::ALL.len()],
}

impl Tables {
    pub fn embedded(gpu: &Gpu) -> Self {
        Self { haze: Some(USUAL_HAZE), views: Table::ALL.map(|table| Some(table.upload(gpu))) }
    }
}

pub(super) struct Table {
    pub size: Size,
    pub texels: &'static [u8],
}

macro_rules! table {
    ($name:literal, $width:expr, $height:expr) => {
        Table {
            size: Size { width: $width, height: $height },
            texels: include_bytes!(concat!("../../assets/air/", $name, ".bin")),
        }
    };
}

impl Table {
    pub const DAYLIGHT: Self = table!("daylight", 4096, 5);
    pub const ALL: [Self; 4] =
        [table!("depth", 128, 64), table!("skylight", 64, 24 * 6 * 3), Self::DAYLIGHT, table!("aureole", 16, 12 * 24)];

    fn upload(&self, gpu: &Gpu) -> wgpu::TextureView {
        let texture = gpu.texture("air table", self.size, 1, gpu.table_format(), wgpu::TextureUsages::COPY_DST);
        let widen = |half: &[u8; 2]| half::f16::from_le_bytes(*half).to_f32().to_le_bytes();
        let texels: Cow<[u8]> = match texture.format() {
            wgpu::TextureFormat::Rgba16Float => self.texels.into(),
            _ => self.texels.as_chunks().0.iter().map(widen).collect::<Vec<_>>().into_flattened().into(),
        };
        let bytes_per_row = Some(texels.len() as u32 / self.size.height);
        let layout = wgpu::TexelCopyBufferLayout { bytes_per_row, ..Default::default() };
        gpu.queue.write_texture(texture.as_image_copy(), &texels, layout, texture.size());
        texture.create_view(&Default::default())
    }
}
