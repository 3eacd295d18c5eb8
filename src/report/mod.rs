//! Charts and the HTML page, drawn from the figures alone.
//!
//! `charts` decides what to show, `draw` turns that into SVG and PNG, and `page` sets the findings, the tables and the
//! charts in one HTML file.

mod cases;
mod charts;
mod draw;
mod findings;
mod page;
mod words;

use indexmap::{IndexMap, IndexSet};
use rayon::prelude::*;

use crate::figures::{Format, Results};
use crate::input::listed;
use draw::{Chart, Drawing};

pub(crate) const PAGE: &str = "report.html";

/// The charts and the page of one run.
#[derive(Debug, Default)]
pub(crate) struct Rendered {
    /// Each file's path inside the output folder, with its bytes.
    pub files: Vec<(String, Vec<u8>)>,
    /// What the reader should know about them, such as series left out.
    pub notes: Vec<String>,
}

/// Draws whichever of the page, the SVGs and the PNGs `formats` asks for.
pub(crate) fn render(results: &Results, formats: &[Format]) -> Result<Rendered, String> {
    let [html, svg, png] = [Format::Html, Format::Svg, Format::Png].map(|format| formats.contains(&format));
    if !(html || svg || png) {
        return Ok(Rendered::default());
    }
    let charts = charts::plan(results);
    let drawings: Vec<Drawing> = charts.par_iter().map(Chart::draw).collect();
    let path = |chart: &Chart, extension: &str| format!("charts/{}.{extension}", chart.file);

    let mut rendered = Rendered { files: Vec::new(), notes: omissions(&charts) };
    if html {
        rendered.files.push((PAGE.into(), page::html(results, &drawings)?.into_bytes()));
    }
    if svg {
        let images = drawings.iter().map(|drawing| drawing.svg.clone().into_bytes());
        rendered.files.extend(charts.iter().map(|chart| path(chart, "svg")).zip(images));
    }
    if png {
        let images: Vec<_> = drawings.par_iter().map(Drawing::png).collect::<Result<_, _>>()?;
        rendered.files.extend(charts.iter().map(|chart| path(chart, "png")).zip(images));
        rendered.notes.extend(missing_glyphs(&drawings));
    }
    Ok(rendered)
}

/// One note for all the charts that left out the same thing.
fn omissions(charts: &[Chart]) -> Vec<String> {
    let mut files: IndexMap<&str, Vec<&str>> = IndexMap::new();
    for chart in charts {
        for omission in &chart.omissions {
            files.entry(omission).or_default().push(&chart.file);
        }
    }
    let note = |(omission, files): (&str, Vec<&str>)| {
        let subject = if files.len() == 1 { "chart" } else { "charts" };
        format!("{subject} {}: {omission}; a [[chart]] with `only` can show others", listed(&files, "and"))
    };
    files.into_iter().map(note).collect()
}

fn missing_glyphs(drawings: &[Drawing]) -> Option<String> {
    const NAMED: usize = 8;
    let missing: IndexSet<char> = drawings.iter().flat_map(Drawing::missing_glyphs).collect();
    let named: String = missing.iter().take(NAMED).collect();
    let more = if missing.len() > NAMED { "…" } else { "" };
    (!missing.is_empty()).then(|| {
        format!(
            "the PNG charts show boxes for \"{named}{more}\", which their font lacks; \
             the SVG charts and the report use your own fonts for them"
        )
    })
}
