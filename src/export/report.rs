//! One self-contained HTML page about a comparison, with the worst frames first.

use std::borrow::Cow;
use std::path::Path;

use base64::Engine;
use base64::prelude::BASE64_STANDARD;

use super::verdict::{Compared, Pair, Verdict};
use crate::Result;
use crate::media::{AtomicFile, Image};

const TEMPLATE: &str = include_str!("report.html");
/// So that the page opens quickly, frames stop getting pictures at this count or this many bytes.
const MAX_CARDS: usize = 12;
const MAX_BYTES: usize = 32 << 20;
/// Larger pictures are halved until they fit.
const MAX_SIDE: u32 = 2560;

/// Gathers verdicts, keeping no pixels, so that any number of frames fits in memory.
pub(crate) struct Report {
    sides: [String; 2],
    rows: Vec<Row>,
}

struct Row {
    pair: Pair,
    passed: bool,
    /// The mean FLIP error, infinite for a missing frame, or `None` if nothing differs.
    badness: Option<f64>,
    cells: String,
}

impl Report {
    pub fn new(sides: [&Path; 2]) -> Self {
        Self { sides: sides.map(|side| escape(&side.display().to_string())), rows: Vec::new() }
    }

    pub fn add(&mut self, pair: &Pair, verdict: &Verdict, passed: bool) {
        let (badness, cells) = match verdict {
            Verdict::OnlyIn(side) => (Some(f64::INFINITY), format!("<td colspan=5>only in {}", self.sides[*side])),
            Verdict::Compared(compared) => {
                let comparison = &compared.comparison;
                let cells = comparison.figures().map(|(_, value)| format!("<td>{value}")).concat();
                ((comparison.changed_pixels > 0).then_some(comparison.flip_mean), cells)
            }
        };
        self.rows.push(Row { pair: pair.clone(), passed, badness, cells });
    }

    pub fn save(mut self, path: &Path) -> Result<()> {
        self.rows.sort_by(|a, b| {
            (a.passed, b.badness).partial_cmp(&(b.passed, a.badness)).unwrap_or(std::cmp::Ordering::Equal)
        });
        let (mut cards, mut shown, mut table) = (String::new(), 0, String::new());
        for row in &self.rows {
            let mut name = escape(&row.pair.title());
            let is_worth_seeing = row.badness.map_or(self.rows.len() == 1, f64::is_finite);
            if is_worth_seeing
                && shown < MAX_CARDS
                && cards.len() < MAX_BYTES
                && let Verdict::Compared(compared) = row.pair.judge()?
            {
                shown += 1;
                cards += &card(shown, &name, row.passed, &compared)?;
                name = format!("<a href=#frame-{shown}>{name}</a>");
            }
            table += &format!("<tr><th>{name}<td>{}{}\n", badge(row.passed), row.cells);
        }

        let (count, failed) = (self.rows.len(), self.rows.iter().filter(|row| !row.passed).count());
        let headline = match (count, failed) {
            (1, 0) => "The frame passes".to_owned(),
            (1, _) => "The frame fails".to_owned(),
            (_, 0) => format!("All {count} frames pass"),
            (_, 1) => format!("1 of {count} frames fails"),
            _ => format!("{failed} of {count} frames fail"),
        };
        let [a, b] = &self.sides;
        let body = format!(
            "<header><h1>{headline}</h1><p><b>A</b> {a}<p><b>B</b> {b}</header>\n{cards}\
             <section><h2>Every frame, worst first</h2><table id=frames>\
             <tr><th>frame<th>result<th>flip_mean<th>flip_p99<th>psnr<th>max_abs<th>changed_pixels\n{table}</table></section>"
        );
        AtomicFile::save(path, TEMPLATE.replacen("<!-- body -->", &body, 1).as_bytes())
    }
}

fn card(number: usize, name: &str, passed: bool, compared: &Compared) -> Result<String> {
    let Compared { pictures: [a, b], comparison, settings } = compared;
    let (badge, width, height) = (badge(passed), a.width, a.height);
    let (a, b, heat) = (embed(a)?, embed(b)?, embed(&comparison.heat_map())?);
    let figures = comparison.figures().map(|(key, value)| format!("<div><dt>{key}<dd>{value}</div>")).concat();
    let cell = |value: &toml::Value| escape(&value.as_str().map_or_else(|| value.to_string(), str::to_owned));
    let rows: String =
        settings.iter().map(|(key, [a, b])| format!("<tr><th>{key}<td>{}<td>{}", cell(a), cell(b))).collect();
    let settings =
        if rows.is_empty() { rows } else { format!("<table class=settings><tr><th>setting<th>A<th>B{rows}</table>") };
    Ok(format!(
        "<article id=frame-{number}><h2>{name} {badge}<label><input type=checkbox> FLIP heat map</label></h2>\
         <div class=wipe style='--aspect: {width} / {height}'>\
         <img class=b alt=B src='{b}'><img class=a alt=A src='{a}'><img class=heat alt='FLIP heat map' src='{heat}'>\
         <input type=range step=0.1 aria-label='Wipe between A and B'><span>A</span><span>B</span></div>\
         <dl>{figures}</dl>{settings}</article>\n"
    ))
}

fn badge(passed: bool) -> &'static str {
    if passed { "<span class=pass>pass</span>" } else { "<span class=fail>fail</span>" }
}

/// A picture as a lossless `data:` address.
fn embed(picture: &Image) -> Result<String> {
    let mut picture = picture.rgb();
    while picture.width.max(picture.height) > MAX_SIDE {
        picture = Cow::Owned(picture.halved());
    }
    Ok(format!("data:image/png;base64,{}", BASE64_STANDARD.encode(picture.to_png()?)))
}

/// Text for between tags. None of the user's goes into an attribute.
fn escape(text: &str) -> String {
    text.replace('&', "&amp;").replace('<', "&lt;").replace('>', "&gt;")
}
