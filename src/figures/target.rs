//! How a case, or a group of cases, stands with a target.

use crate::statistics::interval::Interval;

/// One target (`expect`), held against one case or against the mean of a group of them.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct TargetCheck {
    /// As in `45% <= win_chance <= 55% per unit`.
    pub target: String,
    /// The case or the group, in few words.
    pub who: String,
    /// The numbers of its cases, from 1.
    pub cases: Vec<usize>,
    /// The exact figure where there is one, else the simulated one. A wait that may never end is infinite.
    pub figure: Option<f64>,
    /// Whether that figure is exact. A mean is only if each of its parts is.
    pub is_exact: bool,
    /// The 95% interval around a simulated figure.
    pub interval: Option<Interval>,
    /// Whether the figure meets the target.
    pub met: bool,
    /// The figure less the end that it misses: below 0 if it is too low.
    pub missed_by: Option<f64>,
    /// The figure and that difference as tables print them, in the target's own unit.
    pub(crate) figure_text: String,
    pub(crate) missed_by_text: String,
}

impl TargetCheck {
    /// The figure as tables print it, in the target's own unit.
    pub fn figure_text(&self) -> &str {
        &self.figure_text
    }

    /// The table of missed targets: the headings, and then a row for each.
    pub(crate) fn table(misses: &[Self]) -> Vec<Vec<String>> {
        let is_numbered = misses.iter().any(|miss| miss.cases.len() == 1);
        let row = |miss: &Self| {
            let number = if let [number] = miss.cases[..] { number.to_string() } else { String::new() };
            [number, miss.who.clone(), miss.figure_text.clone(), miss.target.clone(), miss.missed_by_text.clone()]
        };
        let rows = [["#", "who", "figure", "target", "missed by"].map(str::to_owned)].into_iter();
        rows.chain(misses.iter().map(row)).map(|row| row[usize::from(!is_numbered)..].to_vec()).collect()
    }
}
