//! One self-contained HTML page about a comparison, with the worst frames first.

use std::path::Path;

use base64::Engine;
use base64::prelude::BASE64_STANDARD;

use super::compare::Comparer;
use super::verdict::{Compared, Pair, Verdict};
use crate::Result;
use crate::media::{Alpha, AtomicFile, Rows};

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
    verdict: Verdict,
    passed: bool,
}

impl Row {
    /// The mean FLIP error, infinite for a missing frame, or `None` if nothing differs.
    fn badness(&self) -> Option<f64> {
        match &self.verdict {
            Verdict::OnlyIn(_) => Some(f64::INFINITY),
            Verdict::Compared(Compared { figures, .. }) => (figures.changed_pixels > 0).then_some(figures.flip_mean),
        }
    }
}

impl Report {
    pub fn new(sides: [&Path; 2]) -> Self {
        Self { sides: sides.map(|side| escape(&side.display().to_string())), rows: Vec::new() }
    }

    pub fn add(&mut self, pair: &Pair, verdict: &Verdict, passed: bool) {
        self.rows.push(Row { pair: pair.clone(), verdict: verdict.clone(), passed });
    }

    pub fn save(mut self, path: &Path) -> Result<()> {
        self.rows.sort_by(|a, b| {
            (a.passed, b.badness()).partial_cmp(&(b.passed, a.badness())).unwrap_or(std::cmp::Ordering::Equal)
        });
        let (mut cards, mut shown, mut table) = (String::new(), 0, String::new());
        for row in &self.rows {
            let mut name = escape(&row.pair.title());
            if let Verdict::Compared(compared) = &row.verdict
                && (row.badness().is_some() || self.rows.len() == 1)
                && shown < MAX_CARDS
                && cards.len() < MAX_BYTES
            {
                shown += 1;
                cards += &card(shown, &name, row, compared)?;
                name = format!("<a href=#frame-{shown}>{name}</a>");
            }
            let cells = match &row.verdict {
                Verdict::OnlyIn(side) => format!("<td colspan=5>only in {}", self.sides[*side]),
                Verdict::Compared(compared) => {
                    compared.figures.named().map(|(_, value)| format!("<td>{value}")).concat()
                }
            };
            table += &format!("<tr><th>{name}<td>{}{cells}\n", badge(row.passed));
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

fn card(number: usize, name: &str, row: &Row, Compared { figures, settings }: &Compared) -> Result<String> {
    let [a, b] = row.pair.open()?;
    let (badge, (width, height)) = (badge(row.passed), a.size());
    let (a, b) = rayon::join(|| embed(a), || embed(b));
    let (a, b, heat) = (a?, b?, embed(Comparer::new(row.pair.open()?)?.heat_map())?);
    let figures = figures.named().map(|(key, value)| format!("<div><dt>{key}<dd>{value}</div>")).concat();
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
fn embed(picture: Rows) -> Result<String> {
    let (mut picture, alpha) =
        if picture.channels == 4 { (picture.premultiplied(), Alpha::Kept) } else { (picture, Alpha::Ignored) };
    while picture.width.max(picture.height) > MAX_SIDE {
        picture = picture.halved();
    }
    Ok(format!("data:image/png;base64,{}", BASE64_STANDARD.encode(picture.into_png(alpha)?)))
}

/// Text for between tags. None of the user's goes into an attribute.
fn escape(text: &str) -> String {
    text.replace('&', "&amp;").replace('<', "&lt;").replace('>', "&gt;")
}
