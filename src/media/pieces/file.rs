//! Cells of a map that is one picture, taken from its rows as they pass.

use super::grid::{Cell, Grid};
use crate::{
    Result,
    error::invalid,
    media::{
        Image, MapFile, MapKind, MapSource, Picture, Source,
        clouds::CoverCurves,
        map::{blend, blended_whole, differ_in_size, least_halvings, rgba},
    },
};

const CELL_SIDE: u32 = 256;
/// Pieces come from the largest size of a download.
const ANY_WIDTH: u32 = u32::MAX;

pub fn grid(files: &dyn Source, file: &MapFile) -> Result<Grid> {
    let picture = file.open(files, ANY_WIDTH)?;
    let size = picture.size();
    let least_halvings = if picture.is_held_whole() { least_halvings(size.0) } else { 0 };
    Ok(Grid { size, cell_side: CELL_SIDE, least_halvings })
}

/// The cells as the shaders take them.
pub fn read(
    files: &dyn Source,
    (kind, source): (MapKind, &MapSource),
    whole_width: u32,
    grid: Grid,
    cells: &[Cell],
) -> Result<Vec<(Cell, Image)>> {
    let MapSource::Files { first, second, cloud_threshold } = source else { return Ok(Vec::new()) };
    let picture = first.open(files, ANY_WIDTH)?;
    if picture.size() != grid.size {
        return Err(invalid!("{} has changed while it was in use", first.name(ANY_WIDTH)));
    }
    let mut images = cut(picture, grid, cells)?;
    if let Some((path, weight)) = second {
        let other = MapFile::Path(path.clone()).open(files, ANY_WIDTH)?;
        if other.size() != grid.size {
            return Err(differ_in_size(first, path));
        }
        let pairs = images.into_iter().zip(cut(other, grid, cells)?);
        images = pairs.map(|(first, second)| blend(first, second, *weight)).collect::<Result<_>>()?;
    }
    let curves = (kind == MapKind::Clouds)
        .then(|| {
            blended_whole(files, first, second, whole_width).map(|whole| CoverCurves::new(&whole, *cloud_threshold))
        })
        .transpose()?;
    let finish = |(cell, image): (&Cell, Image)| {
        let ([_, rows], (_, height)) = (grid.texels_of(*cell), grid.size_after(cell.halvings));
        let image = match &curves {
            Some(curves) => curves.cover(&image, rows.start, height),
            None if kind == MapKind::Day => rgba(image)?,
            None => image,
        };
        Ok((*cell, image))
    };
    cells.iter().zip(images).map(finish).collect()
}

/// One pass serves every halving, and stops at the last row that is needed. `cells` are in order.
fn cut(picture: Picture, grid: Grid, cells: &[Cell]) -> Result<Vec<Image>> {
    let (Some(sharpest), Some(softest)) = (cells.first(), cells.last()) else { return Ok(Vec::new()) };
    let mut images = Vec::new();
    let mut rows = picture.into_map_rows(sharpest.halvings)?;
    let channels = rows.channels;
    let empty = |cell: &Cell| {
        let [width, height] = grid.texels_of(*cell).map(|texels| texels.len());
        Image {
            width: width as u32,
            height: height as u32,
            channels,
            data: Vec::with_capacity(width * height * channels),
        }
    };
    images.extend(cells.iter().map(empty));
    let mut unfilled = cells.iter().zip(&mut images).peekable();
    for halvings in sharpest.halvings..=softest.halvings {
        if halvings > sharpest.halvings {
            rows = rows.halved();
        }
        let mut own: Vec<_> = std::iter::from_fn(|| unfilled.next_if(|(cell, _)| cell.halvings == halvings)).collect();
        rows = rows.inspect(move |y, row| {
            for (cell, image) in own.iter_mut().filter(|(cell, _)| cell.row == y as u32 / grid.cell_side) {
                let [columns, _] = grid.texels_of(**cell);
                image.data.extend_from_slice(&row[columns.start * channels..columns.end * channels]);
            }
        });
    }
    // An odd side makes a halving a little less than half, so a row either way is added.
    let in_softest = |cell: &Cell| {
        let ([_, rows], halvings) = (grid.texels_of(*cell), softest.halvings - cell.halvings);
        [(rows.start >> halvings).saturating_sub(1), (rows.end >> halvings) + 2]
    };
    let edges = || cells.iter().flat_map(in_softest);
    let mut wanted = edges().min().unwrap_or_default()..edges().max().unwrap_or_default().min(rows.height as usize);
    while !wanted.is_empty() {
        let band = rows.band(wanted.clone());
        wanted.start = band.end;
        rows.get(band)?;
    }
    drop(rows);
    Ok(images)
}
