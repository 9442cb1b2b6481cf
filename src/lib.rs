//! The Earth as the Sun lights it at any moment.
//!
//! [`world`] has the times, places and astronomy, and is all that there is with `default-features = false`.
#![cfg_attr(
    feature = "render",
    doc = r#"
To draw, work a [`scene::Scene`] out into a [`scene::Frame`], and give that to a [`render::Renderer`]:

```
use daylit::{export::read_pixels, render::Renderer, scene::{Frame, Scene}};

let scene = Scene::from_toml("time = '2024-06-21T12:00Z'\nplace = 'Cairo'\nsize = '320x180'")?;
let frame = Frame::new(&scene)?;
let mut renderer = Renderer::open(None, &frame)?;
let image = read_pixels(&mut renderer, &frame)?;
let [red, _, blue, _] = image.data.as_chunks().0[100 * 320 + 150];
assert!(red > blue, "the Sahara");
# Ok::<(), daylit::Error>(())
```
"#
)]
#![warn(missing_docs)]
// Some of the crate's own helpers serve only the program.
#![cfg_attr(all(feature = "render", not(feature = "cli")), allow(dead_code, unused_imports))]

#[cfg(feature = "cli")]
#[doc(hidden)]
pub mod cli;
mod error;
#[cfg(feature = "render")]
pub mod export;
#[cfg(all(feature = "viewer", not(target_family = "wasm")))]
mod machine;
#[cfg(feature = "render")]
pub mod media;
#[cfg(feature = "render")]
pub mod render;
#[cfg(feature = "render")]
pub mod scene;
#[cfg(feature = "viewer")]
mod viewer;
pub mod world;

pub use error::{Error, GpuError, Result};
// The crates whose types are in this one's interface, at the versions that it uses.
pub use {chrono, glam};
#[cfg(feature = "render")]
pub use {toml, wgpu};
