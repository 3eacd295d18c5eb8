//! A series' marker, composed of plotters' elements.

use plotters::prelude::*;

use super::backend::ShapeRecorder;
use super::style::SeriesStyle;
use super::text::units;

pub(super) const MARKER_RADIUS: f64 = 3.4;

pub(super) struct Marker<C> {
    pub at: C,
    pub style: SeriesStyle,
    pub radius: f64,
    pub is_hollow: bool,
    /// The width of a white rim, which parts it from what lies beneath.
    pub rim: f64,
}

impl<C: Copy + 'static> Marker<C> {
    pub fn new(at: C, style: SeriesStyle, radius: f64) -> Self {
        Self { at, style, radius, is_hollow: false, rim: 0.0 }
    }

    pub fn elements(self) -> impl Iterator<Item = DynElement<'static, ShapeRecorder, C>> {
        let rim = (self.rim > 0.0).then_some((self.radius + self.rim, WHITE));
        let hole = self.is_hollow.then_some((self.radius - 1.5_f64.min(0.45 * self.radius), WHITE));
        [rim, Some((self.radius, self.style.colour)), hole].into_iter().flatten().map(move |(radius, colour)| {
            let corners = self.style.marker.iter().map(|(x, y)| (units(x * radius), units(y * radius)));
            match self.style.marker {
                [] => Circle::new(self.at, units(radius), colour.filled()).into_dyn(),
                _ => (EmptyElement::at(self.at) + Polygon::new(Vec::from_iter(corners), colour)).into_dyn(),
            }
        })
    }
}
