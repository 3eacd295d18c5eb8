//! The lines, bars and markers of one curve.

use super::canvas::{Canvas, Position, Rect};
use super::frame::Frame;
use super::point::{Curve, Point};
use super::style::Style;

pub(super) const LINE_WIDTH: f64 = 1.8;
pub(super) const MARKER_RADIUS: f64 = 3.4;
/// Markers are thinned until they are this far apart along their line.
const MARKER_PITCH: f64 = 15.0;

/// Draws one curve of a panel.
pub(super) struct Pen<'a> {
    pub frame: &'a Frame,
    pub curve: &'a Curve,
    pub log: bool,
    /// The width of its bars, and how far they stand from their value of `x`.
    pub slot: Option<f64>,
    pub shift: f64,
    /// The height at which a log scale shows its exact zeros.
    pub lane: f64,
    /// From 0 to 1. Thinned markers start this far into their first gap, so that curves that meet each show some.
    pub stagger: f64,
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

    fn style(&self, point: &Point) -> Style {
        point.style.unwrap_or(self.curve.style)
    }

    /// Whether the two draw the same line, so that one would hide the other.
    pub fn coincides(&self, other: &Self) -> bool {
        let place = |pen: &Self, point: &Point| pen.position(point, point.y.best());
        let near = |(ours, theirs)| match (place(self, ours), place(other, theirs)) {
            (Some(ours), Some(theirs)) => distance(ours, theirs) < 1.0,
            (ours, theirs) => ours == theirs,
        };
        let (ours, theirs) = (&self.curve.points, &other.curve.points);
        ours.len() == theirs.len() && ours.iter().zip(theirs).all(near)
    }

    pub fn bars(&self, canvas: &mut Canvas) {
        let (half, bottom) = (self.slot.unwrap_or_default() / 2.0, self.floor() - 0.5);
        canvas.rects(self.curve.points.iter().filter_map(|point| {
            let (x, top) = self.position(point, point.y.best()).filter(|(_, top)| *top < bottom)?;
            Some((Rect { left: x - half, top, right: x + half, bottom }, self.style(point).tint()))
        }));
    }

    pub fn levels(&self, canvas: &mut Canvas) {
        let half = self.slot.unwrap_or_default() / 2.0;
        for point in &self.curve.points {
            let Some((x, y)) = self.visible(point, point.y.best()) else { continue };
            canvas.path(&[(x - half, y), (x + half, y)], self.style(point).colour, LINE_WIDTH, &[]);
        }
    }

    pub fn line(&self, canvas: &mut Canvas, stepped: bool) {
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

    /// Marks the simulated figures, or the exact ones if the chart has no others. Curves that coincide take turns.
    pub fn markers(&self, canvas: &mut Canvas, hollow: bool, (turn, twins): (usize, usize)) {
        let points = &self.curve.points;
        let crowded = self.slot.is_none() && points.len() as f64 * MARKER_PITCH > 1.5 * self.frame.plot.width();
        let pitch = if crowded { MARKER_PITCH } else { 0.0 };
        let (mut travelled, mut due, mut last) = (0.0, self.stagger * pitch, None);
        let turns = twins.min(points.len()).max(1);
        for (place, point) in points.iter().enumerate() {
            let value = if hollow { point.y.exact } else { point.y.simulated };
            let Some(position) = self.visible(point, value) else { continue };
            travelled += last.replace(position).map_or(0.0, |last| distance(last, position));
            // Distributions are padded with zeros, whose markers would pile up along the axis.
            let padding = value == Some(0.0) && !self.log && point.interval.is_none();
            if travelled >= due && place % turns == turn % turns && !padding {
                due = travelled + pitch;
                self.marker(canvas, point, position, hollow);
            }
        }
    }

    fn marker(&self, canvas: &mut Canvas, point: &Point, position: Position, hollow: bool) {
        let radius = self.slot.map_or(MARKER_RADIUS, |slot| (slot * 0.45).clamp(2.0, MARKER_RADIUS));
        let end = |value| self.visible(point, Some(value)).unwrap_or((position.0, self.floor()));
        let whisker = point.interval.map(|interval| [end(interval.low), end(interval.high)]);
        if let Some(ends) = whisker.filter(|[low, high]| low.1 - high.1 > 2.0 * radius) {
            canvas.path(&ends, self.style(point).colour, 1.0, &[]);
        }
        canvas.marker(self.style(point), position, radius, hollow);
    }
}

fn distance(from: Position, to: Position) -> f64 {
    libm::hypot(to.0 - from.0, to.1 - from.1)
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
