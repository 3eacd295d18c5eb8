//! One quantity against another: lines or bars for exact figures, markers for simulated ones.

use indexmap::IndexMap;

use super::axis::{Ends, Quantity};
use super::canvas::{Canvas, Rect};
use super::frame::{self, Frame, Place};
use super::legend::{self, SAMPLE_WIDTH};
use super::pen::{LINE_WIDTH, MARKER_RADIUS, Pen};
use super::point::Curve;
use super::style::{SHADE, Style};
use super::{Panel, Provenance, extent, items};
use crate::figures::Figure;
use crate::number::close;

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

impl Curves {
    fn figures(&self) -> impl Iterator<Item = Figure> + Clone {
        items(&self.panels).flat_map(|curve| &curve.points).map(|point| point.y)
    }

    /// Whether every figure is the same, so that there is nothing to see.
    pub fn is_flat(&self) -> bool {
        extent(self.figures().filter_map(Figure::best)).is_none_or(|(low, high)| close(low, high))
    }

    pub(super) fn provenance(&self) -> Provenance {
        Provenance::of(self.figures())
    }

    pub(super) fn key(&self) -> String {
        if self.figures().all(|figure| figure.best().is_none()) {
            return "No case has this figure.".into();
        }
        self.provenance().key(if self.mark == Mark::Bar { "Bars" } else { "Lines" }, "markers")
    }

    pub(super) fn draw(&self, canvas: &mut Canvas) {
        let hollow = self.provenance() == Provenance::Exact;
        let styles: IndexMap<&str, Style> = items(&self.panels).map(|curve| (&*curve.name, curve.style)).collect();
        // The caption names a lone series.
        if styles.len() > 1 {
            legend::draw(canvas, &Vec::from_iter(styles), |canvas, style, (x, y)| {
                let ends = [(x - SAMPLE_WIDTH / 2.0, y), (x + SAMPLE_WIDTH / 2.0, y)];
                match self.mark {
                    Mark::Bar => legend::swatch(canvas, &style.tint(), (x, y)),
                    _ => canvas.path(&ends, style.colour, LINE_WIDTH, style.dash),
                }
                canvas.marker(*style, (x, y), MARKER_RADIUS, hollow);
            });
        }
        for (panel, place) in
            self.panels.iter().zip(frame::places(canvas, &self.panels, &self.x, &self.y, frame::FOR_NAMES))
        {
            self.draw_panel(canvas, &panel.items, place, hollow);
        }
    }

    fn draw_panel(&self, canvas: &mut Canvas, curves: &[Curve], place: Place, hollow: bool) {
        // A log scale has no 0, so the curves that reach it each get a lane in a band below the scale.
        let reaches_zero =
            |curve: &Curve| self.y.is_log() && curve.points.iter().any(|point| point.y.exact == Some(0.0));
        let lanes = curves.iter().filter(|curve| reaches_zero(curve)).count() as f64;
        let band = if lanes > 0.0 { (12.0 + 8.0 * lanes).min(place.area.height() / 3.5) } else { 0.0 };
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
        for (place, pen) in pens.clone().enumerate() {
            let twins = |count| pens.clone().take(count).filter(|other| pen.coincides(other)).count();
            pen.markers(canvas, hollow, (twins(place), twins(curves.len())));
        }
    }

    fn frame(&self, canvas: &mut Canvas, curves: &[Curve], place: Place, band: f64) -> Frame {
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
