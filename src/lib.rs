//! The Earth as the Sun lights it at any moment.

mod error;

pub use error::{Error, Result};
