//! Laying out the lines and labels of a whole frame, with no GPU.

mod borders;
mod captions;
mod day;
mod grid;
mod ink;
mod lettering;
mod paint;
mod places;
mod room;
mod sheet;
mod sun;
#[cfg(test)]
mod tests;
mod trace;

pub(crate) use ink::Ink;
pub(crate) use lettering::Lettering;
#[cfg(feature = "viewer")]
pub(crate) use lettering::system_fonts;
pub(super) use paint::{Drawing, Sprite, Stroke};

use self::sheet::Sheet;
use crate::{
    media::Annotations,
    scene::{Frame, Layer, Layers, View},
};

type Draw = fn(&mut Sheet);

/// The layers that go under the markers and arcs, from the top down.
const LAYERS: [(Layer, Draw); 8] = [
    (Layer::Axis, grid::axis),
    (Layer::Sunpath, sun::path),
    (Layer::Circles, grid::circles),
    (Layer::Cities, places::cities),
    (Layer::Terminator, sun::terminator),
    (Layer::Twilight, sun::twilight),
    (Layer::Borders, borders::draw),
    (Layer::Grid, grid::grid),
];

/// Whether the frame has any lines or labels.
pub(super) fn is_overlaid(frame: &Frame) -> bool {
    frame.layers.within(Layers::OVERLAYS) != Layers::NONE || has_annotations(frame)
}

/// Whether the frame shows markers or arcs.
pub(super) fn has_annotations(Frame { scene, .. }: &Frame) -> bool {
    scene.view() != View::Sky && !(scene.markers.is_empty() && scene.arcs.is_empty())
}

pub(super) fn lay_out(frame: &Frame, lettering: &mut Lettering, annotations: &Annotations) -> Drawing {
    let mut sheet = Sheet::new(frame, lettering);
    let annotations = has_annotations(frame).then_some(annotations);
    let layers = frame.layers;
    if layers.has(Layer::Clock) || layers.has(Layer::Readout) {
        captions::draw(&mut sheet);
    }
    // Every symbol comes before any label, so that no label covers one.
    let markers = places::symbols(&mut sheet, annotations.map_or(&[], |files| &files.markers));
    if layers.has(Layer::Subsolar) {
        sun::subsolar(&mut sheet);
    }
    places::labels(&mut sheet, &markers);
    places::arcs(&mut sheet, annotations.map_or(&[], |files| &files.arcs));
    for (_, draw) in LAYERS.into_iter().filter(|(layer, _)| layers.has(*layer)) {
        draw(&mut sheet);
    }
    sheet.finish()
}
