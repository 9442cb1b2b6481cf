//! Lines and labels over a shaded frame. They are laid out once for the whole frame, and then put on each tile.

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

pub(crate) use lettering::system_fonts;

use self::{
    lettering::Lettering,
    paint::{Drawing, Painter},
    sheet::Sheet,
};
use super::{Gpu, Target, Tile};
use crate::{
    Result,
    media::Annotations,
    scene::{Frame, Layer, Layers, Scene, View},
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

/// Holds nothing until a frame has an overlay.
#[derive(Default)]
pub(super) struct Overlay {
    annotations: Annotations,
    lettering: Lettering,
    painter: Painter,
    /// The last layout, with its scene.
    last: Option<(Scene, Drawing)>,
}

impl Overlay {
    /// Replaces the markers and arcs.
    pub fn install(&mut self, annotations: Annotations) {
        (self.annotations, self.last) = (annotations, None);
    }

    /// Submits the work of drawing over a shaded tile.
    pub fn draw(&mut self, gpu: &Gpu, frame: &Frame, tile: Tile, target: &Target) -> Result<()> {
        let annotations = has_annotations(frame).then_some(&self.annotations);
        if frame.layers.within(Layers::OVERLAYS) == Layers::NONE && annotations.is_none() {
            return Ok(());
        }
        self.last.take_if(|(scene, _)| *scene != frame.scene);
        let lay_out = || (frame.scene.clone(), lay_out(Sheet::new(frame, &mut self.lettering), annotations));
        self.painter.paint(gpu, &self.last.get_or_insert_with(lay_out).1, tile, target)
    }
}

/// Whether the frame shows markers or arcs.
pub(super) fn has_annotations(Frame { scene, .. }: &Frame) -> bool {
    scene.view() != View::Sky && !(scene.markers.is_empty() && scene.arcs.is_empty())
}

fn lay_out(mut sheet: Sheet, annotations: Option<&Annotations>) -> Drawing {
    let layers = sheet.frame.layers;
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
