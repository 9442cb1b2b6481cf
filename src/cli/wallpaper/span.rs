//! One picture across several monitors. Each draws its own part at its own scale, so no label is cut by a bezel and
//! nothing is drawn for the gaps.

use glam::ivec2;

use super::monitor::{Area, Monitor};
use crate::Result;
use crate::scene::{Frame, Layer, Lens, Projection, Scene};

/// What `monitor` shows of a scene that spans `monitors`, which are in order from the left.
pub fn part(scene: &Scene, monitor: &Monitor, monitors: &[&Monitor]) -> Result<Frame> {
    let mut own = Scene { size: monitor.pixels, ..scene.clone() };
    if monitors.iter().any(|first| first.area.start.to_array() < monitor.area.start.to_array()) {
        own.set_layer(Layer::Clock, false);
        own.set_layer(Layer::Readout, false);
    }
    let mut frame = Frame::new(&own)?;
    let stage =
        if is_disc(frame.camera.lens) { room_for_a_disc(monitors) } else { Area::round(monitors.iter().copied()) };
    let whole = Frame::new(&Scene { size: stage.pixels(1.0), ..scene.clone() })?.camera;
    frame.camera = whole;
    frame.camera.origin = (whole.origin + (stage.start - monitor.area.start).as_dvec2()) * monitor.scale();
    frame.camera.scale = whole.scale * monitor.scale();
    Ok(frame)
}

fn is_disc(lens: Lens) -> bool {
    match lens {
        Lens::Globe { .. } => true,
        Lens::Map(projection) | Lens::Sky(projection) => {
            projection != Projection::Perspective && !projection.has_straight_parallels()
        }
    }
}

/// The whole layout if it has no gaps, and otherwise the monitor that shows a disc largest, nearest the middle.
fn room_for_a_disc(monitors: &[&Monitor]) -> Area {
    let whole = Area::round(monitors.iter().copied());
    let areas = || monitors.iter().map(|monitor| monitor.area);
    // A gap's top left corner lies on the edges of monitors.
    let edges = || areas().flat_map(|area| [area.start, area.end]);
    let mut corners = edges().flat_map(|across| edges().map(move |down| ivec2(across.x, down.y)));
    if corners.all(|corner| !whole.contains(corner) || areas().any(|area| area.contains(corner))) {
        return whole;
    }
    let merit = |area: &Area| (area.size().min_element() as i64, -area.middle().distance(whole.middle()) as i64);
    areas().max_by_key(merit).unwrap_or(whole)
}
