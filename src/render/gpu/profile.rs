//! Every choice that depends on whether a processor or a graphics card does the drawing.

use crate::error::invalid;
use std::str::FromStr;

/// How the work is arranged for a device. Either profile draws the same picture on any.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Profile {
    /// For drivers that run on the processor, such as lavapipe, SwiftShader and WARP.
    Software,
    /// For graphics cards, with nothing unusual.
    Hardware,
}

impl Profile {
    /// The one that suits an adapter.
    pub fn of(adapter: &wgpu::AdapterInfo) -> Self {
        if adapter.device_type == wgpu::DeviceType::Cpu { Self::Software } else { Self::Hardware }
    }

    /// Small blocks fit the holes that loading the maps leaves in the heap.
    pub(super) fn memory_hints(self) -> wgpu::MemoryHints {
        match self {
            Self::Software => wgpu::MemoryHints::Manual { suballocated_device_memory_block_size: 4 << 20..4 << 20 },
            Self::Hardware => wgpu::MemoryHints::MemoryUsage,
        }
    }

    /// A map goes up in pieces of about this many bytes, two at a time.
    pub(in crate::render) fn upload_bytes(self) -> usize {
        match self {
            Self::Software => 2 << 20,
            Self::Hardware => 32 << 20,
        }
    }

    /// A processor reads whole floats much sooner than halves.
    pub(super) fn table_format(self, features: wgpu::Features) -> wgpu::TextureFormat {
        match self {
            Self::Software if features.contains(wgpu::Features::FLOAT32_FILTERABLE) => wgpu::TextureFormat::Rgba32Float,
            _ => wgpu::TextureFormat::Rgba16Float,
        }
    }

    /// How a map's mip levels meet. In software, blending two would double the cost of a sample.
    pub(in crate::render) fn between_levels(self) -> wgpu::MipmapFilterMode {
        match self {
            Self::Software => wgpu::MipmapFilterMode::Nearest,
            Self::Hardware => wgpu::MipmapFilterMode::Linear,
        }
    }
}

impl FromStr for Profile {
    type Err = crate::Error;

    fn from_str(text: &str) -> crate::Result<Self> {
        match text.trim().to_lowercase().as_str() {
            "software" => Ok(Self::Software),
            "hardware" => Ok(Self::Hardware),
            _ => Err(invalid!("DAYLIT_PROFILE: '{text}' is not one of software, hardware")),
        }
    }
}
