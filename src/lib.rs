//! The Earth as the Sun lights it at any moment.
//!
//! [`world`] has the times, places and astronomy, and is all that there is with `default-features = false`.
#![cfg_attr(
    feature = "app",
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

#[cfg(feature = "app")]
#[doc(hidden)]
pub mod cli;
mod error;
#[cfg(feature = "app")]
pub mod export;
#[cfg(feature = "app")]
mod machine;
#[cfg(feature = "app")]
pub mod media;
#[cfg(feature = "app")]
pub mod render;
#[cfg(feature = "app")]
pub mod scene;
#[cfg(feature = "app")]
mod viewer;
pub mod world;

pub use error::{Error, GpuError, Result};
