//! The Earth as the Sun lights it at any moment.

mod error;
#[cfg(feature = "app")]
pub mod export;
#[cfg(feature = "app")]
pub mod media;
pub mod world;

pub use error::{Error, Result};
