//! What a run found, as plain structs. Tables, charts, the report and the terminal read only these.

mod case;
mod chart;
mod label;
mod metric;

use indexmap::IndexMap;

pub use case::{AttackerRow, CaseFigures, DerivedRow, Details, DistributionRow, Figure, Interval, OutcomeRow};
pub(crate) use chart::{ChartRequest, Plot};
pub use label::Label;
pub(crate) use label::{ColumnKind, Dimension, SweepColumn, Swept};
pub use metric::{Measure, Metric};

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

/// The figures of a whole scenario.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Results {
    /// The scenario's title.
    pub title: String,
    /// The seed of every random stream.
    pub seed: u64,
    /// The engine that ran.
    pub engine: Engine,
    /// Every case, in the scenario's order.
    pub cases: Vec<CaseFigures>,
    /// How many targets (`expect`) were judged, counting each once for every case.
    pub targets: usize,
    /// A sentence for each target that a case missed, naming the case, the target and the figure.
    pub missed_targets: Vec<String>,
    /// A sentence for each case whose simulation differs from its exact figures beyond chance. Any is a bug in tohit.
    pub disagreements: Vec<String>,
    pub(crate) columns: Vec<SweepColumn>,
    pub(crate) charts: Vec<ChartRequest>,
    pub(crate) recipe: Recipe,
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
}

impl Results {
    /// The shell command that makes these results again.
    pub(crate) fn command(&self) -> String {
        match self.engine {
            Engine::Auto => self.recipe.command.clone(),
            other => format!("{} --engine {}", self.recipe.command, other.name()),
        }
    }

    pub(crate) fn attacks_in_all(&self) -> u128 {
        self.cases.iter().map(|case| u128::from(case.fights) * u128::from(case.attacks)).sum()
    }

    /// The names of the sweep columns, in the order of [`CaseFigures::point`].
    pub fn sweep_keys(&self) -> impl Iterator<Item = &str> {
        self.columns.iter().map(|column| column.name.as_str())
    }
}

/// Each note once, with the numbers of the cases that carry it.
pub(crate) fn carriers<'a>(cases: impl Iterator<Item = (usize, &'a Vec<String>)>) -> IndexMap<&'a str, Vec<usize>> {
    let mut carriers = IndexMap::<&str, Vec<usize>>::new();
    for (number, notes) in cases {
        notes.iter().for_each(|note| carriers.entry(note).or_default().push(number));
    }
    carriers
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
