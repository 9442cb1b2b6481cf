//! The user's markers and arcs, and the built-in cities.

use glam::{DVec2, DVec3, dvec2};

use super::{
    ink::Ink,
    sheet::{SIDES, Sheet, beside},
};
use crate::{
    media::{Marker, Position, Route, Style, Symbol},
    scene::{Camera, Lens, Projection},
    world::cities as all_cities,
};

const DOT: Ink = Ink { halo: 0.7, ..Ink::line([255, 122, 96], 1.0, 6.0) };
const LABEL: Ink = Ink::text([255; 3], 14.0);
/// The `fontsize` that gives [`LABEL`].
const USUAL_POINTS: f64 = 12.0;
const ARC: Ink = Ink::line([255, 150, 122], 1.0, 1.4);
/// Units from a symbol to its label. Past the first, a thin line joins the two.
const GAPS: [f64; 3] = [4.0, 22.0, 42.0];

const CITY_DOT: Ink = Ink { halo: 0.7, ..Ink::line([240, 242, 246], 1.0, 3.6) };
const CITY_NAME: Ink = Ink::text([232, 236, 242], 12.5);
/// Units kept clear round a city's name, which is what thins them out.
const CITY_MARGIN: f64 = 12.0;
/// How many cities compete for room, for each square unit that the whole Earth would cover.
const CITY_DENSITY: f64 = 3e-4;

/// All symbols come first, so that no label covers one.
pub(super) fn markers(sheet: &mut Sheet, markers: &[Marker]) {
    let shown: Vec<_> = markers.iter().filter_map(|marker| Some((marker, symbol(sheet, marker)?))).collect();
    for (marker, (spot, size)) in shown.into_iter().filter(|(marker, _)| !marker.label.is_empty()) {
        if spot.clamp(DVec2::ZERO, sheet.size) == spot {
            label(sheet, marker, spot, size);
        }
    }
}

/// Draws the symbol, and gives its centre and size in pixels, unless it is out of sight.
fn symbol(sheet: &mut Sheet, Marker { position, style, .. }: &Marker) -> Option<(DVec2, DVec2)> {
    let frame = sheet.frame;
    let limits = style.min_radius.map_or(0.0, f64::from)..=style.max_radius.map_or(f64::INFINITY, f64::from);
    if matches!(frame.camera.lens, Lens::Globe { .. }) && !limits.contains(&(frame.camera.scale.y / sheet.size.y)) {
        return None;
    }
    let ink = styled(DOT, style, style.symbol_size.map(f64::from));
    let size = match &style.symbol {
        Symbol::Dot => DVec2::splat(ink.size),
        Symbol::Image(image) => dvec2(image.width.into(), image.height.into()),
        Symbol::None => DVec2::ZERO,
    };
    let above = |point| sheet.spot(point * style.radius.map_or(1.0, f64::from), size.length());
    let spot = match *position {
        Position::Ground(at) => above(at.unit())?,
        Position::Sun => above(frame.to_sun)?,
        Position::Moon => above(frame.ephemeris.moon_km.normalize())?,
        Position::Pixel([x, y]) => dvec2(x, y) + DVec2::select(dvec2(x, y).cmplt(DVec2::ZERO), sheet.size, DVec2::ZERO),
        Position::Absolute(pixel) => pixel.into(),
    };
    match &style.symbol {
        Symbol::Dot => sheet.dot(spot, ink),
        Symbol::Image(image) => sheet.image(spot, image.clone(), sheet.unit, ink.opacity),
        Symbol::None => {}
    }
    // A label that was asked to lie on its symbol may.
    if style.align != Some([0, 0]) && size != DVec2::ZERO {
        sheet.room.take(spot, size * sheet.unit);
    }
    Some((spot, size * sheet.unit))
}

/// Tries the side that was asked for, then the others, and then further out.
fn label(sheet: &mut Sheet, marker: &Marker, spot: DVec2, symbol_size: DVec2) {
    let style = &marker.style;
    let ink = styled(LABEL, style, style.font_size.map(|points| LABEL.size * f64::from(points) / USUAL_POINTS));
    // Cells of the room are a pixel wide, however small the text.
    let gaps = GAPS.map(|units| symbol_size / 2.0 + (units * sheet.unit).max(3.0));
    let centers = |size| {
        let near = style.align.into_iter().chain(SIDES).map(|side| (gaps[0], side));
        // A line to a corner passes between the nearer labels.
        let far = gaps[1..].iter().flat_map(|&gap| SIDES[4..].iter().map(move |&side| (gap, side)));
        near.chain(far).map(move |(gap, side)| beside(spot, gap, size, side))
    };
    let Some((center, size)) = sheet.label(&marker.text(sheet.frame.time), ink, 1.0, centers) else { return };
    let nearest = spot.clamp(center - size / 2.0, center + size / 2.0);
    if style.symbol != Symbol::None && (nearest - spot).abs().cmpgt(gaps[0] + 1.0).any() {
        let end = nearest.move_towards(spot, 2.0 * sheet.unit);
        let start = spot.move_towards(end, symbol_size.max_element() / 2.0);
        sheet.lines(&[vec![start, end]], Ink::line(ink.color, 0.6 * ink.opacity, 1.0));
    }
}

pub(super) fn arcs(sheet: &mut Sheet, arcs: &[Route]) {
    for Route { points, style } in arcs {
        let runs = sheet.tracer.path(points.iter().map(|at| at.unit()));
        sheet.lines(&runs, styled(ARC, style, style.thickness.map(f64::from)));
    }
}

fn styled(usual: Ink, style: &Style, size: Option<f64>) -> Ink {
    Ink {
        color: style.color.unwrap_or(usual.color),
        opacity: style.opacity.map_or(usual.opacity, |percent| percent / 100.0),
        size: size.unwrap_or(usual.size),
        halo: if style.bare { 0.0 } else { usual.halo },
        ..usual
    }
}

/// The most populous first, each only if its name has room; zooming in brings smaller ones.
pub(super) fn cities(sheet: &mut Sheet) {
    let area = 4.0 * std::f64::consts::PI * (sheet.frame.camera.pixels_per_radian() / sheet.unit).powi(2);
    let (gap, dot) = (DVec2::splat(5.0 * sheet.unit), DVec2::splat(CITY_DOT.size * sheet.unit));
    for city in all_cities().take((area * CITY_DENSITY) as usize) {
        let point = city.at.unit();
        let Some(spot) = sheet.spot(point, 0.0).filter(|_| !is_at_limb(&sheet.frame.camera, point)) else { continue };
        let centers = |size| SIDES[..4].iter().map(move |&side| beside(spot, gap, size, side));
        if sheet.room.has_space(spot, dot, CITY_MARGIN * sheet.unit)
            && sheet.label(city.name, CITY_NAME, CITY_MARGIN, centers).is_some()
        {
            sheet.dot(spot, CITY_DOT);
            sheet.room.take(spot, dot);
        }
    }
}

/// Whether the ground there is seen so nearly edge on that a name would not say where it belongs.
fn is_at_limb(camera: &Camera, point: DVec3) -> bool {
    let toward = camera.earth_from_camera.x_axis;
    let to_eye = match camera.lens {
        Lens::Globe { distance } => (toward * distance - point).normalize(),
        Lens::Map(Projection::Orthographic) => toward,
        _ => point,
    };
    point.dot(to_eye) < 0.25
}
