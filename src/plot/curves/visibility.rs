//! What the axes of a panel let be seen of its curves, and which of those hide each other.

use super::curve::{Curve, CurvePoint};
use crate::common::number::close;
use crate::figures::Figure;
use crate::input::listed;
use crate::plot::axis::{AxisEnds, Quantity};
use crate::plot::extent;
use crate::request::AxisRange;

pub(super) struct Viewport<'a> {
    y: &'a Quantity,
    pub curves: &'a [Curve],
    pub across: AxisRange,
    /// With `ends`, what the vertical axis is made from.
    pub up: AxisRange,
    pub ends: AxisEnds,
}

impl<'a> Viewport<'a> {
    /// The vertical axis also holds the curves of `peers`.
    pub fn new(x: &Quantity, y: &'a Quantity, curves: &'a [Curve], peers: impl Iterator<Item = &'a Curve>) -> Self {
        let places = curves.iter().flat_map(|curve| &curve.points).map(|point| point.x);
        let across = x.range.or(extent(places)).unwrap_or((0.0, 1.0));
        let points = (curves.iter().chain(peers).flat_map(|curve| &curve.points))
            .filter(|point| x.range.is_none_or(|(low, high)| (low..=high).contains(&point.x)))
            .filter(|point| point.y.best() != Some(0.0) || !y.is_log());
        let values = points.flat_map(|point| {
            let (low, high) = point.interval.map(|interval| (interval.low, interval.high)).unzip();
            [point.y.simulated, point.y.exact, low.filter(|_| !y.is_log()), high]
        });
        let usual = match y.is_log() {
            true => extent(values.flatten().filter(|value| *value > 0.0)),
            false => extent(values.flatten().chain([0.0])),
        };
        let (up, ends) = y.range_or(usual.unwrap_or((1.0, 1.0)), AxisEnds::AtTicks);
        Self { y, curves, across, up, ends }
    }

    /// A curve's points along the horizontal axis.
    pub fn points<'c>(&self, curve: &'c Curve) -> &'c [CurvePoint] {
        let first = curve.points.partition_point(|point| point.x < self.across.0);
        &curve.points[first..curve.points.partition_point(|point| point.x <= self.across.1)]
    }

    /// How far up the scale one kind of figure of each curve's points is seen, if it is. The band of zeros is at -1.
    fn seen(&self, kind: fn(Figure) -> Option<f64>) -> Vec<Vec<Option<f64>>> {
        let axis = self.y.axis(self.up, 8, self.ends);
        let seen = |point: &CurvePoint| match kind(point.y)? {
            _ if axis.is_log && point.y.exact == Some(0.0) => Some(-1.0),
            value => axis.holds(value).then(|| axis.fraction(value)),
        };
        self.curves.iter().map(|curve| self.points(curve).iter().map(seen).collect()).collect()
    }

    /// For each curve, the first that runs within about a pixel of it all the way. That may be itself.
    pub fn first_coinciding(&self) -> Vec<usize> {
        const NEAR: f64 = 0.004;
        let seen = self.seen(Figure::best);
        let places = |curve: usize| self.points(&self.curves[curve]).iter().map(|point| point.x);
        let near = |(a, b): (&Option<f64>, &Option<f64>)| a.zip(*b).map_or(a == b, |(a, b)| (a - b).abs() < NEAR);
        let mut firsts: Vec<usize> = Vec::new();
        for (curve, ours) in seen.iter().enumerate() {
            let coincides = |&other: &usize| {
                firsts[other] == other && places(curve).eq(places(other)) && ours.iter().zip(&seen[other]).all(near)
            };
            let is_on_scale = ours.iter().flatten().any(|height| *height > -1.0);
            firsts.push((0..curve).filter(|_| is_on_scale).find(coincides).unwrap_or(curve));
        }
        firsts
    }

    /// Names each set of curves that look like one.
    pub fn coincidence_notes(&self) -> Vec<String> {
        let firsts = self.first_coinciding();
        let note = |first: usize| {
            let set = self.curves.iter().zip(&firsts).filter(|(_, own)| **own == first);
            let set = Vec::from_iter(set.map(|(curve, _)| curve));
            let same = |(a, b): (&CurvePoint, &CurvePoint)| {
                close(a.y.best().unwrap_or_default(), b.y.best().unwrap_or_default())
            };
            let are_same = set.iter().all(|curve| self.points(curve).iter().zip(self.points(set[0])).all(same));
            let verb = if are_same { "coincide" } else { "nearly coincide" };
            match set.len() {
                0 | 1 => None,
                2 if self.curves.len() == 2 => Some(format!("The two curves {verb}")),
                count if count == self.curves.len() => Some(format!("All {count} curves {verb}")),
                _ => Some(format!("{} {verb}", quoted_names(&set))),
            }
        };
        (0..firsts.len()).filter_map(note).collect()
    }

    /// Names the curves of which no point is on the chart.
    pub fn off_scale_note(&self) -> Option<String> {
        let seen = self.curves.iter().zip(self.seen(Figure::best));
        let unseen = seen.filter(|(_, seen)| seen.iter().all(Option::is_none));
        match Vec::from_iter(unseen.map(|(curve, _)| curve)) {
            unseen if unseen.is_empty() => None,
            _ if self.curves.len() == 1 => Some("No point is on the scale".into()),
            unseen => Some(format!("No point of {} is on the scale", quoted_names(&unseen))),
        }
    }

    /// Says if a range that was asked for cuts off figures. A log scale is known to end above the rarest.
    pub fn cut_off_note(&self) -> Option<String> {
        let (low, high) = self.y.range?;
        let is_outside = |value: f64| value > high && !close(value, high) || value < low && !self.y.is_log();
        let mut values = self.curves.iter().flat_map(|curve| self.points(curve)).filter_map(|point| point.y.best());
        values.any(is_outside).then(|| "Some figures lie beyond the scale".into())
    }

    /// Whether an exact figure gets a marker, for want of a simulated one at its point or anywhere on its curve.
    pub fn marks_exact(&self) -> bool {
        let (exact, simulated) = (self.seen(|figure| figure.exact), self.seen(|figure| figure.simulated));
        self.curves.iter().zip(exact).zip(simulated).any(|((curve, exact), simulated)| {
            let has_none = simulated.iter().all(Option::is_none);
            let mut points = self.points(curve).iter().zip(exact);
            points.any(|(point, seen)| seen.is_some() && (has_none || point.y.simulated.is_none()))
        })
    }
}

fn quoted_names(curves: &[&Curve]) -> String {
    let names = Vec::from_iter(curves.iter().map(|curve| format!("“{}”", curve.name)));
    if names.len() > 5 { format!("{} and {} more", names[0], names.len() - 1) } else { listed(&names, "and") }
}
