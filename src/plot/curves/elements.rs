//! The lines, bars, whiskers and markers of one curve, as plotters elements in the chart's own coordinates.

use plotters::prelude::*;

use super::curve::{Curve, CurvePoint};
use crate::plot::axis::{PlotAxis, SLACK};
use crate::plot::canvas::stroke;
use crate::plot::marker::{MARKER_RADIUS, Marker};
use crate::plot::style::{LINE_WIDTH, SeriesStyle};
use crate::plot::text::{UNITS_PER_PIXEL, units};

/// Markers are thinned until they are this far apart along their line.
const MARKER_PITCH: f64 = 15.0;

type Position = (f64, f64);

/// A curve with its place in a panel.
pub(super) struct PlacedCurve<'a> {
    pub axes: &'a Cartesian2d<PlotAxis, PlotAxis>,
    pub curve: &'a Curve,
    /// Its points along the horizontal axis. Its line runs on towards the others.
    pub points: &'a [CurvePoint],
    /// The width of its bars, and how far they stand from their value of `x`.
    pub bar_width: Option<f64>,
    pub offset: f64,
    /// Where in the band below a log scale its exact zeros lie.
    pub zero: f64,
    /// From 0 to 1. Thinned markers start this far into their first gap, so that curves that meet each show some.
    pub stagger: f64,
    /// Whether other curves run just where it does, so that its markers need room to nest.
    pub coincides: bool,
}

/// A marker, with the point that it marks.
pub(super) type Marked<'a> = (&'a CurvePoint, Marker<Position>);

impl<'a> PlacedCurve<'a> {
    fn is_in_band(&self, point: &CurvePoint) -> bool {
        self.axes.y_spec().is_log && point.y.exact == Some(0.0)
    }

    /// Where one of a point's values lies. A zero that was merely simulated has no place on a log scale.
    fn position(&self, point: &CurvePoint, value: Option<f64>) -> Option<Position> {
        let is_off_log_scale = self.axes.y_spec().is_log && value? <= 0.0;
        let y = if is_off_log_scale { self.is_in_band(point).then_some(self.zero) } else { value };
        Some((point.x + self.offset, y?))
    }

    /// As [`position`](Self::position), unless it is off the scale.
    fn visible(&self, point: &CurvePoint, value: Option<f64>) -> Option<Position> {
        let is_shown = |(_, y): &Position| self.is_in_band(point) || self.axes.y_spec().holds(*y);
        self.position(point, value).filter(is_shown).filter(|_| self.axes.x_spec().holds(point.x))
    }

    fn pixels_between(&self, from: Position, to: Position) -> f64 {
        let [from, to] = [from, to].map(|position| self.axes.translate(&position));
        libm::hypot(f64::from(to.0 - from.0), f64::from(to.1 - from.1)) / UNITS_PER_PIXEL
    }

    fn style(&self, point: &CurvePoint) -> SeriesStyle {
        point.style.unwrap_or(self.curve.style)
    }

    pub fn bars(&self, fill: impl Fn(SeriesStyle) -> RGBColor) -> impl Iterator<Item = Rectangle<Position>> {
        let half = self.bar_width.unwrap_or_default() / 2.0;
        self.points.iter().filter_map(move |point| {
            let (x, y) = self.position(point, point.y.best())?;
            let mut bar = Rectangle::new([(x - half, 0.0), (x + half, y)], fill(self.style(point)).filled());
            // Clear of the axis.
            bar.set_margin(0, units(0.5) as u32, 0, 0);
            Some(bar)
        })
    }

    pub fn levels(&self) -> impl Iterator<Item = PathElement<Position>> {
        let half = self.bar_width.unwrap_or_default() / 2.0;
        self.points.iter().filter_map(move |point| {
            let (x, y) = self.visible(point, point.y.best())?;
            Some(PathElement::new([(x - half, y), (x + half, y)], stroke(self.style(point).colour, LINE_WIDTH)))
        })
    }

    /// The thin lines that lead from a log scale to the band of zeros, and back.
    pub fn links(&self) -> impl Iterator<Item = PathElement<Position>> {
        let crossings = self.points.array_windows().filter(|[from, to]| self.is_in_band(from) != self.is_in_band(to));
        crossings.filter_map(|[from, to]| {
            let ends = [self.visible(from, from.y.best())?, self.visible(to, to.y.best())?];
            Some(PathElement::new(ends, stroke(self.curve.style.colour, 0.8)))
        })
    }

    /// The unbroken stretches of its line. plotters would bend a line along the edge that it crosses, so we clip it.
    pub fn stretches(&self, is_stepped: bool) -> Vec<Vec<Position>> {
        let mut stretches: Vec<Vec<Position>> = Vec::new();
        for ends in self.curve.points.array_windows::<2>() {
            let [Some(from), Some(to)] = ends.map(|point| self.position(&point, point.y.best())) else { continue };
            let corner = (to.0, from.1);
            let segments = match ends.map(|point| self.is_in_band(&point)) {
                [false, false] if is_stepped => [self.clipped(from, corner), self.clipped(corner, to)],
                [false, false] | [true, true] => [self.clipped(from, to), None],
                _ => continue,
            };
            for (from, to) in segments.into_iter().flatten() {
                match stretches.last_mut().filter(|stretch| stretch.last() == Some(&from)) {
                    Some(stretch) => stretch.push(to),
                    None => stretches.push(vec![from, to]),
                }
            }
        }
        stretches
    }

    /// The part of a segment that lies on both scales, by the Liang–Barsky algorithm.
    fn clipped(&self, from: Position, to: Position) -> Option<(Position, Position)> {
        let (x, y) = (self.axes.x_spec(), self.axes.y_spec());
        // A line along the band of zeros is below the scale, and stays there.
        let is_in_band = y.is_log && from.1 <= 0.0;
        let heights = if is_in_band { (0.5, 0.5) } else { (y.fraction(from.1), y.fraction(to.1)) };
        let spans = [(x.fraction(from.0), x.fraction(to.0)), heights];
        let (mut enters, mut leaves) = (0.0_f64, 1.0_f64);
        for (start, end) in spans {
            if start.max(end) < -SLACK || start.min(end) > 1.0 + SLACK {
                return None;
            } else if start != end {
                let [a, b] = [-SLACK, 1.0 + SLACK].map(|edge| (edge - start) / (end - start));
                (enters, leaves) = (enters.max(a.min(b)), leaves.min(a.max(b)));
            }
        }
        let at = |share: f64| {
            let [across, up] = spans.map(|(start, end)| start + share * (end - start));
            (x.value_at(across), if is_in_band { from.1 } else { y.value_at(up) })
        };
        let ends = (if enters > 0.0 { at(enters) } else { from }, if leaves < 1.0 { at(leaves) } else { to });
        (enters <= leaves).then_some(ends)
    }

    /// Markers for the simulated figures. Exact ones stand in, hollow, where there is none, or if none can be seen.
    pub fn markers(&self) -> Vec<Marked<'a>> {
        let start = self.axes.get_x_range().start;
        let room = |width: f64| self.pixels_between((start, 1.0), (start + width, 1.0));
        let radius = self.bar_width.map_or(MARKER_RADIUS, |width| (room(width) * 0.45).clamp(2.0, MARKER_RADIUS));
        let has_none = self.points.iter().all(|point| self.visible(point, point.y.simulated).is_none());
        let marked = |point: &'a CurvePoint| {
            let is_hollow = has_none || point.y.simulated.is_none();
            let at = self.visible(point, if is_hollow { point.y.exact } else { point.y.simulated })?;
            // A white rim parts nested markers, in greyscale too.
            let rim = if self.coincides && !is_hollow { 0.6 } else { 0.0 };
            Some((point, Marker { at, style: self.style(point), radius, is_hollow, rim }))
        };
        let mut markers = Vec::from_iter(self.points.iter().filter_map(marked));
        // Distributions are padded with zeros, whose markers would pile up along the axis.
        let is_padding = |(point, marker): &Marked| point.interval.is_none() && marker.at.1 == 0.0;
        if !markers.iter().all(is_padding) {
            markers.retain(|marker| !is_padding(marker));
        }
        let pitch = MARKER_PITCH * if self.coincides { 1.5 } else { 1.0 };
        let width = self.axes.get_x_axis_pixel_range().len() as f64 / UNITS_PER_PIXEL;
        if self.bar_width.is_none() && self.points.len() as f64 * pitch > 1.5 * width {
            self.thin(&mut markers, pitch);
        }
        markers
    }

    /// Keeps markers `pitch` apart along the line, counting from its highest point, which may be all there is to see.
    fn thin(&self, markers: &mut Vec<Marked>, pitch: f64) {
        let on_line = |(point, marker): &Marked| self.position(point, point.y.best()).unwrap_or(marker.at);
        let line = Vec::from_iter(markers.iter().map(on_line));
        let pixel_row = |place: &usize| (self.axes.translate(&line[*place]).1 + units(0.5)) / units(1.0);
        let Some(peak) = (0..line.len()).min_by_key(pixel_row) else { return };
        let mut kept = vec![false; line.len()];
        kept[peak] = true;
        for side in [Vec::from_iter(peak..line.len()), Vec::from_iter((0..=peak).rev())] {
            let mut due = (1.0 + self.stagger) * pitch;
            for &[last, next] in side.array_windows() {
                due -= self.pixels_between(line[last], line[next]);
                if due <= 0.0 {
                    (kept[next], due) = (true, pitch);
                }
            }
        }
        let mut kept = kept.into_iter();
        markers.retain(|_| kept.next().unwrap_or_default());
    }

    /// The 95% interval of a simulated figure, where it outgrows its marker.
    pub fn whisker(&self, (point, marker): &Marked) -> Option<PathElement<Position>> {
        let interval = point.interval.filter(|_| !marker.is_hollow && !self.is_in_band(point))?;
        let scale = self.axes.get_y_range();
        let [low, high] = [interval.low, interval.high].map(|end| (marker.at.0, end.max(scale.start).min(scale.end)));
        let is_long = self.pixels_between(low, high) > 2.0 * marker.radius;
        is_long.then(|| PathElement::new([low, high], stroke(marker.style.colour, 1.0)))
    }

    /// Enlarges its markers where those of later curves would hide them, if it coincides or would show none at all.
    pub fn nest(&self, own: &mut [Marked], later: &[Vec<Marked>]) {
        const RING: f64 = 2.0;
        const LARGEST: f64 = 11.0;
        let covering_radius = |marker: &Marker<Position>| {
            let covers =
                |other: &&Marker<_>| self.pixels_between(other.at, marker.at) < other.radius - marker.radius + RING;
            later.iter().flatten().map(|(_, other)| other).filter(covers).map(|other| other.radius).reduce(f64::max)
        };
        if self.bar_width.is_none() && (self.coincides || own.iter().all(|(_, own)| covering_radius(own).is_some())) {
            for (_, marker) in own {
                if let Some(radius) = covering_radius(marker) {
                    marker.radius = radius + RING.min((LARGEST - radius) / 3.0);
                }
            }
        }
    }
}
