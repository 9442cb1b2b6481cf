//! The Earth as the Sun lights it at any moment.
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

pub use error::{Error, Result};
