//! One quantity against another: lines or bars for exact figures, markers for simulated ones.

use indexmap::IndexMap;

use super::axis::{Ends, Quantity};
use super::canvas::{Canvas, Position, Rect};
use super::frame::{self, Frame};
use super::legend::{self, SAMPLE_WIDTH};
use super::style::{SHADE, Style};
use super::{Panel, Source, extent, items};
use crate::figures::{Figure, Interval};

const LINE_WIDTH: f64 = 1.8;
pub(super) const MARKER_RADIUS: f64 = 3.4;
/// Markers are thinned until they are about this far apart.
const MARKER_PITCH: f64 = 11.0;

pub(in crate::report) struct Curves {
    pub x: Quantity,
    pub y: Quantity,
    pub mark: Mark,
    pub panels: Vec<Panel<Curve>>,
}

#[derive(Clone, Copy, PartialEq)]
pub(in crate::report) enum Mark {
    Line,
    /// A line that holds each value until the next.
    Step,
    /// Bars side by side, at values of `x` that are 1 apart.
    Bar,
    /// A short level line at each value of `x`, side by side like bars, for a scale that has no zero to rise from.
    Level,
}

pub(in crate::report) struct Curve {
    pub name: String,
    pub style: Style,
    /// By rising `x`.
    pub points: Vec<Point>,
}

#[derive(Clone, Copy)]
pub(in crate::report) struct Point {
    pub x: f64,
    pub y: Figure,
    pub interval: Option<Interval>,
}

impl Point {
    pub fn new(x: f64, y: Figure) -> Self {
        Self { x, y, interval: None }
    }
}

impl Curves {
    fn figures(&self) -> impl Iterator<Item = Figure> + Clone {
        items(&self.panels).flat_map(|curve| &curve.points).map(|point| point.y)
    }

    /// Whether every figure is the same, so that there is nothing to see.
    pub fn is_flat(&self) -> bool {
        extent(self.figures().filter_map(Figure::best)).is_none_or(|(low, high)| high - low <= 1e-9 * high)
    }

    pub(super) fn key(&self) -> String {
        if self.figures().all(|figure| figure.best().is_none()) {
            return "No case has this figure.".into();
        }
        Source::of(self.figures()).key(if self.mark == Mark::Bar { "Bars" } else { "Lines" }, "markers")
    }

    pub(super) fn draw(&self, canvas: &mut Canvas) {
        let hollow = Source::of(self.figures()) == Source::Exact;
        let styles: IndexMap<&str, Style> = items(&self.panels).map(|curve| (&*curve.name, curve.style)).collect();
        if styles.keys().any(|name| !name.is_empty()) {
            legend::draw(canvas, &Vec::from_iter(styles), |canvas, style, (x, y)| {
                let ends = [(x - SAMPLE_WIDTH / 2.0, y), (x + SAMPLE_WIDTH / 2.0, y)];
                match self.mark {
                    Mark::Bar => legend::swatch(canvas, &style.tint(), (x, y)),
                    _ => canvas.path(&ends, style.colour, LINE_WIDTH, style.dash),
                }
                canvas.marker(*style, (x, y), MARKER_RADIUS, hollow);
            });
        }
        for (panel, place) in self.panels.iter().zip(frame::places(canvas, &self.panels, &self.x, &self.y)) {
            self.draw_panel(canvas, &panel.items, place, hollow);
        }
    }

    fn draw_panel(&self, canvas: &mut Canvas, curves: &[Curve], place: Rect, hollow: bool) {
        // A log scale has no 0, so the curves that reach it each get a lane in a band below the scale.
        let reaches_zero =
            |curve: &Curve| self.y.is_log() && curve.points.iter().any(|point| point.y.exact == Some(0.0));
        let lanes = curves.iter().filter(|curve| reaches_zero(curve)).count() as f64;
        let band = if lanes > 0.0 { (12.0 + 8.0 * lanes).min(place.height() / 4.0) } else { 0.0 };
        let frame = self.frame(canvas, curves, place, band);
        if lanes > 0.0 {
            let plot = frame.plot;
            canvas.rects([(Rect::new(plot.left + 0.5, plot.bottom - band, plot.width(), band - 0.5), SHADE)]);
        }

        let side_by_side = matches!(self.mark, Mark::Bar | Mark::Level);
        let slot = ((frame.at(1.0, 1.0).0 - frame.at(0.0, 1.0).0) * 0.8 / curves.len() as f64).min(36.0);
        let pens = curves.iter().enumerate().map(|(place, curve)| {
            let lane = curves[..place].iter().filter(|curve| reaches_zero(curve)).count() as f64;
            Pen {
                frame: &frame,
                curve,
                log: self.y.is_log(),
                slot: side_by_side.then_some(slot),
                shift: if side_by_side { (place as f64 - (curves.len() - 1) as f64 / 2.0) * slot } else { 0.0 },
                lane: frame.plot.bottom - band + band * (lane + 1.0) / (lanes + 1.0),
                stagger: place as f64 / curves.len() as f64,
            }
        });
        for pen in pens.clone() {
            match self.mark {
                Mark::Bar => pen.bars(canvas),
                Mark::Level => pen.levels(canvas),
                Mark::Line | Mark::Step => pen.line(canvas, self.mark == Mark::Step),
            }
        }
        pens.for_each(|pen| pen.markers(canvas, hollow));
    }

    fn frame(&self, canvas: &mut Canvas, curves: &[Curve], place: Rect, band: f64) -> Frame {
        const BAND_GAP: f64 = 10.0;
        let points = curves.iter().flat_map(|curve| &curve.points);
        let (left, right) = extent(points.clone().map(|point| point.x)).unwrap_or((0.0, 1.0));
        let margin = if self.mark == Mark::Bar { 0.4 } else { 0.0 };
        let values =
            points.flat_map(|point| [point.y.simulated, point.y.exact, point.interval.map(|range| range.high)]);
        let (low, high) = extent(values.flatten().filter(|value| *value > 0.0)).unwrap_or((1.0, 1.0));
        let vertical = |height: f64| {
            if !self.y.is_log() {
                return self.y.axis((0.0, high), (height / 30.0).min(8.0) as usize, Ends::AtTicks);
            }
            let mut axis = self.y.axis((low, high), ((height - band) / 22.0) as usize, Ends::AtTicks);
            if band > 0.0 {
                axis.padding.0 = (band + BAND_GAP) / height;
                axis.zero = band / 2.0 / height;
                axis.ticks.push((0.0, self.y.unit.zero().into()));
            }
            axis
        };
        Frame::draw(canvas, place, (&self.x, (left - margin, right + margin)), vertical, true)
    }
}

/// Draws one curve of a panel.
struct Pen<'a> {
    frame: &'a Frame,
    curve: &'a Curve,
    log: bool,
    /// The width of its bars, and how far they stand from their value of `x`.
    slot: Option<f64>,
    shift: f64,
    /// The height at which a log scale shows its exact zeros.
    lane: f64,
    /// From 0 to 1. Thinned markers start this far into their first gap, so that equal curves all show some.
    stagger: f64,
}

impl Pen<'_> {
    /// Where one of a point's values lies. A zero that was merely simulated has no place on a log scale.
    fn position(&self, point: &Point, value: Option<f64>) -> Option<Position> {
        let (x, y) = self.frame.at(point.x, value?);
        match (self.log && value? <= 0.0, point.y.exact) {
            (false, _) => Some((x + self.shift, y)),
            (true, Some(0.0)) => Some((x + self.shift, self.lane)),
            (true, _) => None,
        }
    }

    /// The height of the scale's lower end.
    fn floor(&self) -> f64 {
        self.frame.plot.bottom - self.frame.y.padding.0 * self.frame.plot.height()
    }

    /// As [`position`](Self::position), unless it is below the scale.
    fn visible(&self, point: &Point, value: Option<f64>) -> Option<Position> {
        self.position(point, value).filter(|(_, y)| value == Some(0.0) || *y <= self.floor() + 0.5)
    }

    fn bars(&self, canvas: &mut Canvas) {
        let (half, bottom) = (self.slot.unwrap_or_default() / 2.0, self.floor() - 0.5);
        let tops = self.curve.points.iter().filter_map(|point| self.position(point, point.y.best()));
        let bar = |(x, top)| (Rect { left: x - half, top, right: x + half, bottom }, self.curve.style.tint());
        canvas.rects(tops.filter(|(_, top)| *top < bottom).map(bar));
    }

    fn levels(&self, canvas: &mut Canvas) {
        let half = self.slot.unwrap_or_default() / 2.0;
        for (x, y) in self.curve.points.iter().filter_map(|point| self.visible(point, point.y.best())) {
            canvas.path(&[(x - half, y), (x + half, y)], self.curve.style.colour, LINE_WIDTH, &[]);
        }
    }

    fn line(&self, canvas: &mut Canvas, stepped: bool) {
        let Style { colour, dash, .. } = self.curve.style;
        let in_lane = |point: &Point| self.log && point.y.exact == Some(0.0);
        let mut runs: Vec<Vec<Position>> = Vec::new();
        for pair in self.curve.points.windows(2) {
            let [from, to] = [&pair[0], &pair[1]];
            let ends = |place: fn(&Self, &Point, Option<f64>) -> Option<Position>| {
                place(self, from, from.y.best()).zip(place(self, to, to.y.best()))
            };
            let segment = match (in_lane(from), in_lane(to)) {
                (false, false) => ends(Self::position).and_then(|(from, to)| clipped(from, to, self.floor() + 0.5)),
                (true, true) => ends(Self::position),
                _ => {
                    if let Some((from, to)) = ends(Self::visible) {
                        canvas.path(&[from, to], colour, 0.8, &[1.5, 2.5]);
                    }
                    None
                }
            };
            let Some((from, to)) = segment else { continue };
            let onward = stepped.then_some((to.0, from.1)).into_iter().chain([to]);
            match runs.last_mut().filter(|run| run.last() == Some(&from)) {
                Some(run) => run.extend(onward),
                None => runs.push([from].into_iter().chain(onward).collect()),
            }
        }
        runs.iter().for_each(|run| canvas.path(run, colour, LINE_WIDTH, dash));
    }

    /// Marks the simulated figures, or the exact ones if the chart has no others.
    fn markers(&self, canvas: &mut Canvas, hollow: bool) {
        let (style, points) = (self.curve.style, &self.curve.points);
        let crowding = (points.len() as f64 * MARKER_PITCH / self.frame.plot.width()).ceil();
        let stride = if self.slot.is_some() || crowding <= 1.0 { 1.0 } else { 2.0 * crowding - 2.0 };
        let radius = self.slot.map_or(MARKER_RADIUS, |slot| (slot * 0.45).clamp(2.0, MARKER_RADIUS));
        for point in points.iter().skip((self.stagger * stride) as usize).step_by(stride as usize) {
            let value = if hollow { point.y.exact } else { point.y.simulated };
            let Some(position) = self.visible(point, value) else { continue };
            // Distributions are padded with zeros, whose markers would pile up along the axis.
            if value == Some(0.0) && !self.log && point.interval.is_none() {
                continue;
            }
            let end = |value| self.visible(point, Some(value)).unwrap_or((position.0, self.floor()));
            let whisker = point.interval.map(|interval| [end(interval.low), end(interval.high)]);
            if let Some(ends) = whisker.filter(|[low, high]| low.1 - high.1 > 2.0 * radius) {
                canvas.path(&ends, style.colour, 1.0, &[]);
            }
            canvas.marker(style, position, radius, hollow);
        }
    }
}

/// The part of a segment that lies above the height `floor`.
fn clipped(from: Position, to: Position, floor: f64) -> Option<(Position, Position)> {
    let crossing = (from.0 + (to.0 - from.0) * (floor - from.1) / (to.1 - from.1), floor);
    match (from.1 <= floor, to.1 <= floor) {
        (true, true) => Some((from, to)),
        (true, false) => Some((from, crossing)),
        (false, true) => Some((crossing, to)),
        (false, false) => None,
    }
}
