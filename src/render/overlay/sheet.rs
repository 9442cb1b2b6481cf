//! What the layers draw on. They come in order of importance: a line goes under those before it, and a label takes
//! what room they have left. Positions are in pixels.

use std::{f64::consts::TAU, sync::Arc};

use glam::{DVec2, DVec3, dvec2};

use super::{
    ink::Ink,
    lettering::{LONGEST_TEXT, Lettering, Text},
    paint::{Drawing, Point, Sprite, Stroke},
    room::Room,
    trace::{Run, Tracer},
};
use crate::{media::Image, scene::Frame};

/// Units grow with the frame once its shorter side passes this.
const USUAL_SIDE: f64 = 1080.0;
/// In pixels: how far the sides of a ring may stray from its circle, until it has the most that it may.
const RING_TOLERANCE: f64 = 0.15;
const MOST_RING_SIDES: f64 = 72.0;
/// How many pixels of text may be written with no regard to room. This bounds the memory that it takes.
const MOST_PINNED_PIXELS: f64 = 4e6;
/// Steps across and down to where a label may go, best first.
pub(super) const SIDES: [[i8; 2]; 8] = [[1, 0], [-1, 0], [0, -1], [0, 1], [1, -1], [1, 1], [-1, -1], [-1, 1]];

pub(super) struct Sheet<'a> {
    pub frame: &'a Frame,
    pub tracer: Tracer,
    /// The whole frame's, in pixels.
    pub size: DVec2,
    /// Pixels in a unit.
    pub unit: f64,
    pub room: Room,
    pub lettering: &'a mut Lettering,
    pinned_pixels: f64,
    drawing: Drawing,
}

impl<'a> Sheet<'a> {
    pub fn new(frame: &'a Frame, lettering: &'a mut Lettering) -> Self {
        let size = dvec2(frame.scene.size.width.into(), frame.scene.size.height.into());
        let growth = (size.min_element() / USUAL_SIDE).max(1.0);
        let unit = growth * frame.scene.text_scale;
        let (tracer, room) = (Tracer::new(frame.camera, size, 50.0 * unit), Room::new(size, growth));
        Self { frame, tracer, size, unit, room, lettering, pinned_pixels: 0.0, drawing: Drawing::default() }
    }

    pub fn finish(mut self) -> Drawing {
        self.drawing.strokes.reverse();
        self.drawing
    }

    /// The pixel of a point that is in the frame, or within `reach` units of it.
    pub fn spot(&self, point: DVec3, reach: f64) -> Option<DVec2> {
        let is_near = |pixel: &DVec2| (pixel.distance(pixel.clamp(DVec2::ZERO, self.size))) <= reach * self.unit;
        self.tracer.project(point).filter(is_near)
    }

    /// Neighbouring segments meet along the bisector of their joint, so a translucent line is even.
    pub fn lines(&mut self, runs: &[Run], ink: Ink) {
        let pen = self.pen(ink);
        for run in runs {
            let mut points = run.clone();
            points.dedup_by(|next, kept| next.distance_squared(*kept) < 1.0);
            // The end is kept, even where that is all there is to a run.
            points.truncate((points.len() - 1).max(1));
            points.extend(run.last());
            let direction = |at: usize| Some((*points.get(at + 1)? - points[at]).normalize_or_zero());
            // Only an opaque line has round ends, which overlap where it closes on itself.
            let end = |direction: DVec2| if ink.opacity < 1.0 { direction } else { DVec2::ZERO };
            let (mut start_joint, mut along) = (direction(0).map_or(DVec2::ZERO, end), 0.0);
            for (at, &[from, to]) in points.array_windows().enumerate() {
                let (here, length) = (to - from).normalize_and_length();
                let end_joint = match direction(at + 1) {
                    Some(next) if next.dot(here) > 0.0 => (here + next).normalize(),
                    Some(_) => DVec2::ZERO,
                    None => end(here),
                };
                self.drawing.strokes.push(pen.between([from, to], [start_joint, end_joint], along));
                (start_joint, along) = (end_joint, along + length);
            }
        }
    }

    /// Keeps later labels off a line.
    pub fn keep_clear(&mut self, runs: &[Run], ink: Ink) {
        for &[from, to] in runs.iter().flat_map(|run| run.array_windows()) {
            self.room.take(from.midpoint(to), (to - from).abs() + ink.size * self.unit);
        }
    }

    pub fn dot(&mut self, at: DVec2, ink: Ink) {
        self.drawing.strokes.push(self.pen(ink).between([at; 2], [DVec2::ZERO; 2], 0.0));
    }

    /// Dots by the thousand, over all the lines.
    pub fn points(&mut self, points: impl Iterator<Item = Point>) {
        self.drawing.points.extend(points);
    }

    /// A circle with a radius in pixels.
    pub fn ring(&mut self, center: DVec2, radius: f64, ink: Ink) {
        let pen = self.pen(ink);
        // A side strays from the circle by r·θ²/8. The corners lie outside it by as much as the middles lie inside.
        let sides = (TAU * (radius / (16.0 * RING_TOLERANCE)).sqrt()).clamp(6.0, MOST_RING_SIDES).ceil();
        let corner_radius = 2.0 * radius / (1.0 + (TAU / sides / 2.0).cos());
        let (turn, mut spoke) = (DVec2::from_angle(TAU / sides), DVec2::X);
        for side in 1..=sides as u32 {
            let spokes = [spoke, if f64::from(side) == sides { DVec2::X } else { turn.rotate(spoke) }];
            let ends = spokes.map(|spoke| center + spoke * corner_radius);
            self.drawing.strokes.push(pen.between(ends, spokes.map(DVec2::perp), 0.0));
            spoke = spokes[1];
        }
    }

    /// An RGBA picture with `scale` pixels for each of its own.
    pub fn image(&mut self, at: DVec2, image: Arc<Image>, scale: f64, opacity: f32) {
        self.drawing.sprites.push(Sprite::centered(image, at, scale, opacity));
    }

    /// Writes a text at the first of the centres, given for a size in pixels, that leaves it whole and `margin` units
    /// clear of all else. Gives that centre and the size, or nothing if there is no room.
    pub fn label<Centers: IntoIterator<Item = DVec2>>(
        &mut self,
        text: &str,
        ink: Ink,
        margin: f64,
        centers: impl Fn(DVec2) -> Centers,
    ) -> Option<(DVec2, DVec2)> {
        let (font_size, halo) = (ink.size * self.unit, DVec2::splat(2.0 * self.unit));
        let find = |room: &Room, size: DVec2| {
            centers(size).into_iter().find(|&center| room.has_space(center, size + halo, margin * self.unit))
        };
        // Laying text out is the slow part, so a crowded spot is first tried with a box that is surely smaller.
        let letters = text.lines().map(|line| line.chars().count()).max()?;
        find(&self.room, dvec2(0.3 * letters as f64, 1.0) * font_size)?;
        let text = self.lettering.set(Some(text).filter(|text| text.chars().nth(LONGEST_TEXT).is_none())?, font_size);
        let center = find(&self.room, text.size())?;
        self.room.take(center, text.size());
        self.drawing.sprites.push(sprite(&text, ink, center));
        Some((center, text.size()))
    }

    /// Writes a text at whichever of the centres shows most of it, over whatever is there. Once a frame has too much of
    /// such text, the rest needs room as labels do.
    pub fn pin<Centers: IntoIterator<Item = DVec2>>(
        &mut self,
        text: &str,
        ink: Ink,
        centers: impl Fn(DVec2) -> Centers,
    ) {
        if self.pinned_pixels > MOST_PINNED_PIXELS || text.chars().nth(LONGEST_TEXT).is_some() {
            self.label(text, ink, 0.0, centers);
            return;
        }
        let text = self.lettering.set(text, ink.size * self.unit);
        let size = text.size();
        self.pinned_pixels += (size / text.magnification).element_product();
        let lost = |center: &DVec2| {
            let overhang = ((*center - self.size / 2.0).abs() + (size - self.size) / 2.0).clamp(DVec2::ZERO, size);
            size.element_product() - (size - overhang).element_product()
        };
        if let Some(center) = centers(size).into_iter().min_by(|a, b| lost(a).total_cmp(&lost(b))) {
            self.room.take(center, size);
            self.drawing.sprites.push(sprite(&text, ink, center));
        }
    }

    /// Writes a text on the first side of a spot that has room, `gap` pixels from it.
    pub fn label_beside(&mut self, text: &str, ink: Ink, spot: DVec2, gap: f64, sides: &[[i8; 2]]) {
        self.label(text, ink, 1.0, |size| sides.iter().map(move |&side| beside(spot, DVec2::splat(gap), size, side)));
    }

    /// Writes a text over a spot, moved just enough to be whole.
    pub fn label_on(&mut self, text: &str, ink: Ink, spot: DVec2) {
        let (frame, border) = (self.size, 4.0 * self.unit);
        self.label(text, ink, 3.0, |size| [spot.min(frame - size / 2.0 - border).max(size / 2.0 + border)]);
    }

    fn pen(&self, ink: Ink) -> Stroke {
        let width = ink.size * self.unit;
        // A line thinner than a pixel is a paler one.
        let byte = |share: f32| (share * ink.opacity * width.min(1.0) as f32 * 255.0).round() as u8;
        let ([red, green, blue], grey) = (ink.color, ink.halo_grey());
        Stroke {
            color: [red, green, blue, byte(1.0)],
            halo_color: [grey, grey, grey, byte(ink.halo)],
            radius: width.max(1.0) as f32 / 2.0,
            halo_width: if ink.halo > 0.0 { (1.2 * self.unit).max(1.0) as f32 } else { 0.0 },
            dash: (ink.dash * self.unit) as f32,
            ..Stroke::default()
        }
    }
}

fn sprite(text: &Text, ink: Ink, center: DVec2) -> Sprite {
    Sprite::centered(Arc::new(text.picture(ink)), center, text.magnification, ink.opacity)
}

/// The centre of a box of `size` on one of the [`SIDES`] of a spot, `gap` pixels from it.
pub(super) fn beside(spot: DVec2, gap: DVec2, size: DVec2, [across, down]: [i8; 2]) -> DVec2 {
    spot + dvec2(across.into(), down.into()) * (gap + size / 2.0)
}
