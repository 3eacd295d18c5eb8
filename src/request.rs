//! What a run is asked for. Its results carry a copy, for the report and `run.json`.

use crate::label::Dimension;
use crate::metric::{Measure, Metric};

/// The newest format of scenario files and of results.
pub(crate) const FORMAT: i64 = 1;

/// How many cases of each matchup, and of each distribution chart, are featured.
/// The matchups together have the square of this at most.
pub(crate) const FEATURED_CASES: usize = 24;

/// How a run gets its figures.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Engine {
    /// The fastest simulation, with the exact figures beside it.
    #[default]
    Auto,
    /// One attack at a time, throwing every die, with the exact figures beside it.
    Dice,
    /// The exact figures alone.
    Exact,
}

impl Engine {
    pub(crate) const ALL: [Self; 3] = [Self::Auto, Self::Dice, Self::Exact];

    /// The name that `--engine` takes.
    pub fn name(self) -> &'static str {
        match self {
            Self::Auto => "auto",
            Self::Dice => "dice",
            Self::Exact => "exact",
        }
    }
}

/// A kind of file to write.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Format {
    /// The tables as CSV.
    Csv,
    /// The tables as Parquet.
    Parquet,
    /// `report.html`.
    Html,
    /// The charts as SVG.
    Svg,
    /// The charts as PNG, at print resolution.
    Png,
}

impl Format {
    pub(crate) const ALL: [Self; 5] = [Self::Csv, Self::Parquet, Self::Html, Self::Svg, Self::Png];

    /// The name that `--format` takes, which is also the files' extension.
    pub fn name(self) -> &'static str {
        match self {
            Self::Csv => "csv",
            Self::Parquet => "parquet",
            Self::Html => "html",
            Self::Svg => "svg",
            Self::Png => "png",
        }
    }
}

/// What it takes to make the same run again.
#[derive(Clone, Debug, Default)]
pub(crate) struct Recipe {
    /// The shell command, less `--engine`, with the scenario's file name and no folder.
    pub command: String,
    /// The name and text of the scenario file, if there is one, then of each script and roster.
    pub files: Vec<(String, String)>,
    /// The scenario with every default filled in.
    pub scenario: serde_json::Value,
    /// What loading remarked on, such as a roster column left out.
    pub notices: Vec<String>,
    pub skipped_rows: Vec<SkippedRow>,
}

/// A roster's row that `bad_rows = "skip"` left out.
#[derive(Clone, Debug, serde::Serialize)]
pub(crate) struct SkippedRow {
    pub matchup: String,
    /// The file, and the sheet if it has several.
    pub roster: String,
    /// Counted from 1.
    pub row: usize,
    /// The letters of the cell at fault, where one is.
    pub column: Option<String>,
    pub name: String,
    pub reason: String,
}

/// What `show` names.
#[derive(Clone, Debug, Default)]
pub(crate) struct Show {
    pub metrics: Vec<Metric>,
    pub measures: Vec<Measure>,
}

/// A checked `[[chart]]`: it selects at least one case, and a heatmap has one case a cell at most.
#[derive(Clone, Debug)]
pub(crate) struct ChartRequest {
    /// The file's stem: safe in a path, and unique among the requests. It replaces a default chart of that name.
    pub file: String,
    pub title: Option<String>,
    pub plot: Plot,
    /// What tells the series apart. Whatever else differs among the selected cases does so too.
    pub series: Option<Dimension>,
    /// The indices of the cases to draw, rising.
    pub cases: Vec<usize>,

    /// Whether the figure's axis, or a heatmap's colour, is logarithmic.
    pub log: bool,
    /// In CSS pixels, 200 to 4,000.
    pub width: Option<u32>,
    pub height: Option<u32>,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Plot {
    /// A metric against a dimension, which may hold text.
    Lines { x: Dimension, y: Metric },
    /// A metric as colour over two dimensions.
    Heatmap { x: Dimension, y: Dimension, colour: Metric },
    /// The shares of a measure, or their sums from each value up.
    Distribution { measure: Measure, at_least: bool },
}
