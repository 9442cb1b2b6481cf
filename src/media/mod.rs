//! Files: image codecs, maps and markers.

mod atomic_file;
mod built_in;
mod clouds;
mod decode;
mod download;
mod elements;
mod encode;
mod halve;
mod image;
mod map;
mod markers;
mod pieces;
mod rows;
mod source;

pub use self::image::Image;
pub(crate) use self::image::unpremultiply;
pub use atomic_file::AtomicFile;
pub(crate) use atomic_file::create_folder;
pub(crate) use built_in::BuiltIn;
pub(crate) use decode::{Picture, read_png_text};
pub use decode::{decode, decode_map, dimensions, png_text};
pub(crate) use download::Imagery;
pub use download::{Download, Downloader, Service};
pub(crate) use encode::Stamp;
pub use encode::{Alpha, StillFormat, StillWriter};
pub(crate) use map::{MapFile, MapKind, MapSource, Mipmap};
pub use markers::{Annotations, Course, Marker, Position, Route, Style, Symbol};
pub(crate) use pieces::{Piece, Spares, TILE, Window};
pub(crate) use rows::Rows;
pub use source::{Disk, Memory, Source, Stream};
