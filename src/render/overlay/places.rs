//! The user's markers and arcs, and the built-in cities.

use glam::{DVec2, DVec3, dvec2};

use super::{
    ink::Ink,
    sheet::{SIDES, Sheet, beside},
    trace::spans,
};
use crate::{
    media::{Course, Marker, Position, Route, Style, Symbol},
    scene::{Camera, Lens, Projection},
    world::cities as all_cities,
};

const DOT: Ink = Ink { halo: 0.7, ..Ink::line([255, 104, 112], 1.0, 6.0) };
const RING: Ink = Ink { size: 1.4, halo: 0.9, ..DOT };
/// In units. A ring with a smaller radius has no hole to be seen, and is drawn as a dot.
const SMALLEST_RING: f64 = 2.0;
const LABEL: Ink = Ink::text([255; 3], 14.0);
/// The `fontsize` that gives [`LABEL`].
const USUAL_POINTS: f64 = 12.0;
const ARC: Ink = Ink::line([255, 134, 146], 1.0, 1.4);
/// In units. A shorter piece of an arc has no halo, which would dim the pieces next to it.
const SHORTEST_HALOED: f64 = 6.0;
/// Units from a symbol to its label. Past the first, a thin line joins the two.
const GAPS: [f64; 3] = [4.0, 22.0, 42.0];
/// The same in pixels, for a marker that is placed by pixel.
const PINNED_GAP: f64 = 2.0;
/// Shares of its size by which a label moves along the side that was asked for, before it gives that side up.
const SLIDES: [f64; 3] = [0.0, 0.4, -0.4];

const CITY_DOT: Ink = Ink { halo: 0.7, ..Ink::line([240, 242, 246], 1.0, 3.6) };
const CITY_NAME: Ink = Ink::text([232, 236, 242], 12.5);
/// Units kept clear round a city's name, which is what thins them out.
const CITY_MARGIN: f64 = 15.0;
/// How many cities compete for room, for each unit of the Earth's radius in the picture.
const CITY_DENSITY: f64 = 1.2;

/// A marker that is in sight, with the centre and size of its symbol in pixels.
pub(super) struct Shown<'a>(&'a Marker, DVec2, DVec2);

/// Later markers lie over earlier ones.
pub(super) fn symbols<'a>(sheet: &mut Sheet, markers: &'a [Marker]) -> Vec<Shown<'a>> {
    let shown: Vec<_> = markers.iter().filter_map(|marker| locate(sheet, marker)).collect();
    for &Shown(marker, spot, size) in shown.iter().rev() {
        draw_dot_or_ring(sheet, &marker.style, spot, size.x / sheet.unit);
    }
    for &Shown(Marker { style, .. }, spot, size) in &shown {
        if let Symbol::Image(image) = &style.symbol {
            sheet.image(spot, image.clone(), size.x / f64::from(image.width), styled(DOT, style, None).opacity);
        }
        // A label may lie in or across a ring, and on its own symbol if it was asked to.
        let solid = if style.symbol == Symbol::Ring { size.min(DVec2::splat(DOT.size * sheet.unit)) } else { size };
        if style.align != Some([0, 0]) && solid != DVec2::ZERO {
            sheet.room.take(spot, solid);
        }
    }
    shown
}

/// Text that is placed by pixel cannot give way, so it comes first.
pub(super) fn labels(sheet: &mut Sheet, shown: &[Shown]) {
    let labelled = || shown.iter().filter(|Shown(marker, ..)| !marker.label.is_empty());
    for &Shown(marker, spot, size) in labelled().filter(|Shown(marker, ..)| is_pinned(marker)) {
        pinned_label(sheet, marker, spot, size);
    }
    for &Shown(marker, spot, size) in labelled().filter(|Shown(marker, ..)| !is_pinned(marker)) {
        if spot.clamp(DVec2::ZERO, sheet.size) == spot {
            label(sheet, marker, spot, size);
        }
    }
}

fn is_pinned(marker: &Marker) -> bool {
    matches!(marker.position, Position::Pixel(_) | Position::Absolute(_))
}

/// Pixels for each of a marker's own. What is laid out by pixel would run together if it grew with the frame.
fn scale(sheet: &Sheet, marker: &Marker) -> f64 {
    if is_pinned(marker) { sheet.frame.scene.text_scale } else { sheet.unit }
}

fn locate<'a>(sheet: &Sheet, marker: &'a Marker) -> Option<Shown<'a>> {
    let (frame, Marker { position, style, .. }) = (sheet.frame, marker);
    let limits = style.min_radius.map_or(0.0, f64::from)..=style.max_radius.map_or(f64::INFINITY, f64::from);
    if matches!(frame.camera.lens, Lens::Globe { .. }) && !limits.contains(&(frame.camera.scale.y / sheet.size.y)) {
        return None;
    }
    let asked = style.symbol_size.map_or(DOT.size, f64::from);
    let size = match &style.symbol {
        Symbol::Dot => DVec2::splat(asked),
        Symbol::Ring => DVec2::splat(2.0 * asked),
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
    Some(Shown(marker, spot, size * scale(sheet, marker)))
}

/// The diameter is in units. A ring's is to the middle of its line.
fn draw_dot_or_ring(sheet: &mut Sheet, style: &Style, spot: DVec2, diameter: f64) {
    match style.symbol {
        Symbol::Dot => sheet.dot(spot, styled(DOT, style, Some(diameter))),
        Symbol::Ring if diameter >= 2.0 * SMALLEST_RING => {
            sheet.ring(spot, diameter / 2.0 * sheet.unit, styled(RING, style, None));
        }
        Symbol::Ring if diameter > 0.0 => sheet.dot(spot, styled(DOT, style, Some(diameter + RING.size))),
        Symbol::Ring | Symbol::Image(_) | Symbol::None => {}
    }
}

fn label_ink(sheet: &Sheet, marker: &Marker) -> Ink {
    let points = marker.style.font_size.map_or(USUAL_POINTS, f64::from);
    styled(LABEL, &marker.style, Some(LABEL.size * (points / USUAL_POINTS) * (scale(sheet, marker) / sheet.unit)))
}

/// On the side that was asked for, or else on the one where least of it is out of the frame.
fn pinned_label(sheet: &mut Sheet, marker: &Marker, spot: DVec2, symbol_size: DVec2) {
    let sides = marker.style.align.as_ref().map_or(&SIDES[..4], std::slice::from_ref);
    let centers = |size| sides.iter().map(move |&side| beside(spot, symbol_size / 2.0 + PINNED_GAP, size, side));
    sheet.pin(&marker.text(sheet.frame.time), label_ink(sheet, marker), centers);
}

/// Tries the side that was asked for, then the others, and then further out.
fn label(sheet: &mut Sheet, marker: &Marker, spot: DVec2, symbol_size: DVec2) {
    let style = &marker.style;
    let ink = label_ink(sheet, marker);
    // Cells of the room are a pixel wide, however small the text.
    let gaps = GAPS.map(|units| symbol_size / 2.0 + (units * sheet.unit).max(3.0));
    let centers = |size: DVec2| {
        let slid = move |side: [i8; 2]| {
            let along = dvec2(side[1].into(), side[0].into()) * size;
            SLIDES.map(|share| beside(spot, gaps[0], size, side) + along * share)
        };
        let near = SIDES.into_iter().map(|side| (gaps[0], side));
        // A line to a corner passes between the nearer labels.
        let far = gaps[1..].iter().flat_map(|&gap| SIDES[4..].iter().map(move |&side| (gap, side)));
        let others = near.chain(far).map(move |(gap, side)| beside(spot, gap, size, side));
        style.align.into_iter().flat_map(slid).chain(others)
    };
    let Some((center, size)) = sheet.label(&marker.text(sheet.frame.time), ink, 1.0, centers) else { return };
    let nearest = spot.clamp(center - size / 2.0, center + size / 2.0);
    if style.symbol != Symbol::None && (nearest - spot).abs().cmpgt(gaps[0] + 1.0).any() {
        let end = nearest.move_towards(spot, 2.0 * sheet.unit);
        let start = spot.move_towards(end, symbol_size.max_element() / 2.0);
        sheet.lines(&[vec![start, end]], Ink::line(ink.color, 0.6 * ink.opacity, 1.0));
    }
}

/// Later arcs lie over earlier ones. Files have one row for each piece of a line, and those are drawn as one.
pub(super) fn arcs(sheet: &mut Sheet, arcs: &[Route]) {
    for pieces in arcs.chunk_by(continues).rev() {
        let Route { points: first, course, style } = &pieces[0];
        let rest = pieces[1..].iter().flat_map(|piece| piece.points.iter().skip(1));
        let points = first.iter().chain(rest).map(|at| at.unit());
        let runs = match (course, style.radius, &first[..]) {
            (_, Some(radius), [from, to]) => sheet
                .tracer
                .raised(from.unit() * f64::from(radius), to.unit() * style.end_radius.map_or(1.0, f64::from)),
            (Course::GreatCircle, ..) => sheet.tracer.path(points),
            (Course::Straight, ..) => sheet.tracer.plotted(points),
        };
        let ink = styled(ARC, style, style.thickness.map(f64::from));
        let has_halo = runs.iter().any(|run| spans(run, SHORTEST_HALOED * sheet.unit));
        sheet.lines(&runs, if has_halo { ink } else { Ink { halo: 0.0, ..ink } });
    }
}

fn continues(arc: &Route, next: &Route) -> bool {
    arc.points.last() == next.points.first()
        && arc.course == next.course
        && arc.style == next.style
        && arc.style.radius.is_none()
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
    let count = CITY_DENSITY * sheet.tracer.pixels_per_radian() / sheet.unit;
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
    let (to_eye, least_sine) = match camera.lens {
        Lens::Globe { .. } => ((camera.eye - point).normalize(), 0.25),
        // From low down, nearly all of the ground is seen aslant.
        Lens::Sky(_) => ((camera.eye - point).normalize(), 0.25 * camera.horizon().dip_deg().to_radians().sin()),
        Lens::Map(Projection::Orthographic) => (camera.earth_from_camera.x_axis, 0.25),
        Lens::Map(_) => return false,
    };
    point.dot(to_eye) < least_sine
}
