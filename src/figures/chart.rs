//! A figure that a scenario asks for with `[[chart]]`.

use super::{Dimension, Measure, Metric};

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
