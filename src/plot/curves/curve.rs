//! The points of one curve.

use crate::figures::Figure;
use crate::plot::style::SeriesStyle;
use crate::statistics::interval::Interval;

#[derive(Clone, Debug)]
pub(crate) struct Curve {
    pub name: String,
    pub style: SeriesStyle,
    /// By rising `x`.
    pub points: Vec<CurvePoint>,
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct CurvePoint {
    pub x: f64,
    pub y: Figure,
    pub interval: Option<Interval>,
    /// In place of its curve's, for a bar that stands for something with a style of its own.
    pub style: Option<SeriesStyle>,
}

impl CurvePoint {
    pub fn new(x: f64, y: Figure) -> Self {
        Self { x, y, interval: None, style: None }
    }
}
