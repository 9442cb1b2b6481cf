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

const DOT: Ink = Ink { halo: 0.7, ..Ink::line([255, 104, 112], 1.0, 6.0) };
const LABEL: Ink = Ink::text([255; 3], 14.0);
/// The `fontsize` that gives [`LABEL`].
const USUAL_POINTS: f64 = 12.0;
const ARC: Ink = Ink::line([255, 134, 146], 1.0, 1.4);
/// Units from a symbol to its label. Past the first, a thin line joins the two.
const GAPS: [f64; 3] = [4.0, 22.0, 42.0];

const CITY_DOT: Ink = Ink { halo: 0.7, ..Ink::line([240, 242, 246], 1.0, 3.6) };
const CITY_NAME: Ink = Ink::text([232, 236, 242], 12.5);
/// Units kept clear round a city's name, which is what thins them out.
const CITY_MARGIN: f64 = 15.0;
/// How many cities compete for room, for each unit of the Earth's radius in the picture.
const CITY_DENSITY: f64 = 1.2;

/// A marker that is in sight, with the centre and size of its symbol in pixels.
pub(super) struct Shown<'a>(&'a Marker, DVec2, DVec2);

pub(super) fn symbols<'a>(sheet: &mut Sheet, markers: &'a [Marker]) -> Vec<Shown<'a>> {
    markers.iter().filter_map(|marker| symbol(sheet, marker)).collect()
}

pub(super) fn labels(sheet: &mut Sheet, shown: &[Shown]) {
    for &Shown(marker, spot, size) in shown {
        if !marker.label.is_empty() && spot.clamp(DVec2::ZERO, sheet.size) == spot {
            label(sheet, marker, spot, size);
        }
    }
}

fn symbol<'a>(sheet: &mut Sheet, marker: &'a Marker) -> Option<Shown<'a>> {
    let (frame, Marker { position, style, .. }) = (sheet.frame, marker);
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
    Some(Shown(marker, spot, size * sheet.unit))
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
    let count = CITY_DENSITY * sheet.frame.camera.pixels_per_radian() / sheet.unit;
    let (gap, dot) = (DVec2::splat(5.0 * sheet.unit), DVec2::splat(CITY_DOT.size * sheet.unit));
    for city in all_cities().take(count as usize) {
        let point = city.at.unit();
        let Some(spot) = sheet.spot(point, 0.0).filter(|_| !is_at_limb(&sheet.frame.camera, point)) else { continue };
        let centers = |size| SIDES[..4].iter().map(move |&side| beside(spot, gap, size, side));
        if sheet.room.has_space(spot, dot, CITY_MARGIN * sheet.unit)
            && sheet.label(&in_built_in_letters(city.name), CITY_NAME, CITY_MARGIN, centers).is_some()
        {
            sheet.dot(spot, CITY_DOT);
            sheet.room.take(spot, dot);
        }
    }
}

/// Drops the accents beyond Latin Extended-A, for which some machines have no font.
fn in_built_in_letters(name: &str) -> String {
    let plain = |c: char| deunicode::deunicode_char(c).filter(|_| c > '\u{17f}').map_or_else(|| c.into(), String::from);
    name.chars().map(plain).collect()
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
