//! Laying out the lines and labels of a whole frame, with no GPU.

mod borders;
mod captions;
mod day;
mod eclipse;
mod ecliptic;
mod grid;
mod ink;
mod lettering;
mod paint;
mod places;
mod room;
mod satellites;
mod sheet;
mod sun;
mod sun_tracks;
#[cfg(test)]
mod tests;
mod trace;

pub(crate) use ink::Ink;
pub(crate) use lettering::Lettering;
#[cfg(feature = "viewer")]
pub(crate) use lettering::system_fonts;
pub(super) use paint::{Drawing, Point, Sprite, Stroke};

use self::{sheet::Sheet, trace::Space};
use crate::{
    media::Annotations,
    scene::{Frame, Layer, Layers},
    world::Satellites,
};

type Draw = fn(&mut Sheet);

/// The layers that go under the markers and arcs, from the top down.
const LAYERS: [(Layer, Space, Draw); 11] = [
    (Layer::Axis, Space::Ground, grid::axis),
    (Layer::SunDirection, Space::Ground, ecliptic::draw),
    (Layer::EclipsePath, Space::Ground, eclipse::draw),
    (Layer::Analemma, Space::Sky, sun_tracks::analemma),
    (Layer::Sunpath, Space::Sky, sun_tracks::path),
    (Layer::Circles, Space::Ground, grid::circles),
    (Layer::Cities, Space::Ground, places::cities),
    (Layer::Terminator, Space::Ground, sun::terminator),
    (Layer::Twilight, Space::Ground, sun::twilight),
    (Layer::Borders, Space::Ground, borders::draw),
    (Layer::Grid, Space::Sky, grid::grid),
];

/// Whether the frame has any lines or labels.
pub(super) fn is_overlaid(frame: &Frame) -> bool {
    frame.layers.within(Layers::OVERLAYS) != Layers::NONE
        || has_annotations(frame)
        || !frame.scene.satellites.is_empty()
}

/// Whether the frame shows markers or arcs.
pub(super) fn has_annotations(Frame { scene, .. }: &Frame) -> bool {
    !(scene.markers.is_empty() && scene.arcs.is_empty())
}

pub(super) fn lay_out(
    frame: &Frame,
    lettering: &mut Lettering,
    annotations: &Annotations,
    satellites: &Satellites,
) -> Drawing {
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
    if !frame.scene.satellites.is_empty() {
        satellites::draw(&mut sheet, satellites);
    }
    places::labels(&mut sheet, &markers);
    places::arcs(&mut sheet, annotations.map_or(&[], |files| &files.arcs));
    for (_, space, draw) in LAYERS.into_iter().filter(|(layer, ..)| layers.has(*layer)) {
        sheet.tracer.space = space;
        draw(&mut sheet);
    }
    sheet.finish()
}
