//! What the page shows of a report. The core fills its templates with untyped values, and these are read from them.

use serde::de::{Deserializer, Error};
use serde::{Deserialize, Serialize};
use tsify::Tsify;

/// What a run's report is filled with.
#[derive(Deserialize, Serialize, Tsify)]
pub struct Contents {
    title: String,
    scope: String,
    findings: Vec<Finding>,
    /// How many of them stand beside the first chart.
    leading_findings: usize,
    targets: usize,
    missed_count: usize,
    /// The headings, and then a row for each of the first.
    missed_targets: Vec<Vec<String>>,
    disagreements: Excerpt,
    summary: Summary,
    tables: Vec<PivotTable>,
    /// Of those of them that are the scenario's own.
    pivot_names: Vec<String>,
    lead: Option<Chart>,
    charts: Vec<Chart>,
    case_count: usize,
    cards: Vec<CaseCard>,
    notices: Excerpt,
    other_notes: Excerpt,
}

/// What a log's report is filled with.
#[derive(Deserialize, Serialize, Tsify)]
pub struct FitContents {
    scope: String,
    verdict: Vec<String>,
    /// Each one's title and rows, the headers first.
    tables: Vec<(String, Vec<Vec<String>>)>,
    /// A tally has none.
    chart: Option<Chart>,
    notes: Vec<String>,
}

#[derive(Deserialize, Serialize, Tsify)]
struct Finding {
    subject: String,
    sentences: Vec<String>,
}

/// The start of a list, and how many are left out.
#[derive(Deserialize, Serialize, Tsify)]
struct Excerpt {
    shown: Vec<String>,
    more: Option<String>,
}

#[derive(Deserialize, Serialize, Tsify)]
struct CaseCard {
    number: usize,
    notes: Vec<String>,
}

#[derive(Deserialize, Serialize, Tsify)]
struct Summary {
    labels: Vec<String>,
    metrics: Vec<String>,
    rows: Vec<SummaryRow>,
    csv: String,
}

#[derive(Deserialize, Serialize, Tsify)]
struct SummaryRow {
    number: usize,
    labels: Vec<LabelCell>,
    figures: Vec<FigureCell>,
}

#[derive(Deserialize, Serialize, Tsify)]
struct LabelCell {
    text: String,
    key: Option<f64>,
    why: Option<String>,
}

#[derive(Deserialize, Serialize, Tsify)]
struct FigureCell {
    exact: Option<String>,
    simulated: Option<String>,
    key: Option<f64>,
    lack: Option<String>,
    why: Option<String>,
}

/// A `[[table]]`, or the grid of two rosters.
#[derive(Deserialize, Serialize, Tsify)]
struct PivotTable {
    name: String,
    title: String,
    caption: String,
    label_headings: Vec<String>,
    headings: Vec<String>,
    rows: Vec<PivotRow>,
    omitted: Option<String>,
    csv: Option<String>,
}

#[derive(Deserialize, Serialize, Tsify)]
struct PivotRow {
    labels: Vec<String>,
    figures: Vec<String>,
}

#[derive(Deserialize, Serialize, Tsify)]
struct Chart {
    name: String,
    svg: String,
    narrow_svg: String,
    width: f64,
    least_width: f64,
    least_narrow_width: f64,
    caption: Option<String>,
    #[serde(deserialize_with = "from_json_text")]
    data: ChartData,
}

#[derive(Deserialize, Serialize, Tsify)]
struct ChartData {
    csv: String,
    /// Of the wide drawing and of the narrow one, which leaves out the texts that are the same.
    readings: (Vec<Reading>, Vec<Reading>),
}

/// What a tooltip shows within one area of a chart.
#[derive(Deserialize, Serialize, Tsify)]
struct Reading {
    grid: ReadingGrid,
    texts: Option<ReadingTexts>,
}

#[derive(Deserialize, Serialize, Tsify)]
struct ReadingGrid {
    /// Left, top, right and bottom.
    area: (f64, f64, f64, f64),
    xs: Vec<f64>,
    ys: Vec<f64>,
}

#[derive(Deserialize, Serialize, Tsify)]
struct ReadingTexts {
    columns: Vec<String>,
    rows: Vec<String>,
    cells: Vec<String>,
}

#[derive(Deserialize, Serialize, Tsify)]
pub struct Diff {
    headline: String,
    notes: Vec<String>,
    changes: Vec<Change>,
}

#[derive(Deserialize, Serialize, Tsify)]
struct Change {
    case: usize,
    metric: String,
    old: String,
    change: String,
}

fn from_json_text<'a, D: Deserializer<'a>>(text: D) -> Result<ChartData, D::Error> {
    serde_json::from_str(&String::deserialize(text)?).map_err(Error::custom)
}
