//! One quantity against another: lines or bars for exact figures, markers for simulated ones.

mod curve;
mod elements;
mod visibility;

pub(crate) use curve::{Curve, CurvePoint};
use elements::PlacedCurve;
use indexmap::{IndexMap, IndexSet};
use plotters::prelude::*;
use visibility::Viewport;

use super::axis::{Quantity, zero_label};
use super::canvas::{Canvas, Drawn, Frame, size, stroke};
use super::legend::{self, LegendKey};
use super::panels::{NAME_PITCH, PanelArea, PanelGrid};
use super::style::{LINE_WIDTH, SHADE, SeriesStyle, graded};
use super::text::units;
use super::tooltips::{Tooltips, tooltip};
use super::{FigureSource, Panel, extent, items, panel_name};
use crate::common::number::close;
use crate::figures::Figure;
use crate::input::listed;

/// The panels of one metric or distribution.
#[derive(Clone, Debug)]
pub(crate) struct Curves {
    pub x: Quantity,
    pub y: Quantity,
    pub kind: CurveKind,
    pub panels: Vec<Panel<Curve>>,
    /// Whether all its panels have the same vertical axis.
    pub shares_scale: bool,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum CurveKind {
    Line,
    /// A line that holds each value until the next.
    Step,
    /// Bars side by side, at values of `x` that are evenly spaced.
    Bar,
    /// A short level line at each value of `x`, side by side like bars, for a scale that has no zero to rise from.
    Level,
}

/// Gives the colour of a series' bars.
type Fill<'a> = &'a dyn Fn(SeriesStyle) -> RGBColor;

/// Every panel of a chart, with what it belongs to.
pub(super) fn panels(all: &[Curves]) -> impl Iterator<Item = (&Curves, &Panel<Curve>)> + Clone {
    all.iter().flat_map(|curves| curves.panels.iter().map(move |panel| (curves, panel)))
}

pub(super) fn grid(all: &[Curves]) -> PanelGrid<'_> {
    let panels = panels(all).map(|(curves, panel)| (&*panel.title, &curves.x, &curves.y)).collect();
    PanelGrid { panels, metrics: all.len(), name_size: (NAME_PITCH, NAME_PITCH), header: 0.0 }
}

pub(super) fn source(all: &[Curves]) -> FigureSource {
    FigureSource::of(all.iter().flat_map(Curves::figures))
}

pub(super) fn explanation(all: &[Curves]) -> String {
    if all.iter().flat_map(Curves::figures).all(|figure| figure.best().is_none()) {
        return "No case has this figure.".into();
    }
    let mut sentences =
        vec![source(all).explained(if all[0].kind == CurveKind::Bar { "Bars" } else { "Lines" }, "markers")];
    if source(all) != FigureSource::Exact && panels(all).any(|(curves, panel)| curves.viewport(panel).marks_exact()) {
        sentences.push("Hollow markers are exact.".into());
    }
    // What cannot be seen is said once for all the panels that it holds for.
    let mut notes = IndexMap::<String, IndexSet<String>>::new();
    for (curves, panel) in panels(all) {
        let viewport = curves.viewport(panel);
        let coinciding = if curves.is_side_by_side() { Vec::new() } else { viewport.coincidence_notes() };
        for note in coinciding.into_iter().chain(viewport.off_scale_note()).chain(viewport.cut_off_note()) {
            notes.entry(note).or_default().insert(panel_name(panel, &curves.y, all.iter().map(|own| &own.y)));
        }
    }
    sentences.extend(notes.into_iter().map(|(note, names)| match panels(all).count() {
        1 => format!("{note}."),
        count if count == names.len() => format!("{note} in each panel."),
        _ => format!("{note} for {}.", listed(&Vec::from_iter(names), "and")),
    }));
    sentences.join(" ")
}

pub(super) fn draw(canvas: &mut Canvas, all: &[Curves]) -> Drawn<Vec<Tooltips>> {
    let curves = || panels(all).flat_map(|(_, panel)| &panel.items);
    let styles: IndexMap<&str, SeriesStyle> = curves().map(|curve| (&*curve.name, curve.style)).collect();
    let is_graded = canvas.appearance.is_paper() && styles.len() > 1;
    let fill = |style: SeriesStyle| match styles.values().position(|other| *other == style) {
        Some(place) if is_graded => graded(style.colour, place + 1, styles.len() + 1),
        _ => style.tint(),
    };
    // The caption names a lone series.
    if styles.len() > 1 {
        let are_bars = all[0].kind == CurveKind::Bar;
        let is_hollow = source(all) == FigureSource::Exact;
        let key = |style| LegendKey { fill: are_bars.then(|| fill(style)), style: Some(style), is_hollow };
        let entries = Vec::from_iter(styles.iter().map(|(name, style)| (*name, key(*style))));
        legend::draw(canvas, &entries, canvas.appearance.series_label.as_deref())?;
    }
    let areas = grid(all).split(canvas)?;
    panels(all).zip(&areas).map(|((curves, panel), area)| curves.draw_panel(canvas, panel, area, &fill)).collect()
}

impl Curves {
    pub fn new(x: Quantity, y: Quantity, kind: CurveKind, panels: Vec<Panel<Curve>>) -> Self {
        Self { x, y, kind, panels, shares_scale: false }
    }

    fn figures(&self) -> impl Iterator<Item = Figure> + Clone {
        items(&self.panels).flat_map(|curve| &curve.points).map(|point| point.y)
    }

    /// Whether every figure is the same, so that there is nothing to see.
    pub fn is_flat(&self) -> bool {
        extent(self.figures().filter_map(Figure::best)).is_none_or(|(low, high)| close(low, high))
    }

    fn is_side_by_side(&self) -> bool {
        matches!(self.kind, CurveKind::Bar | CurveKind::Level)
    }

    fn viewport<'a>(&'a self, panel: &'a Panel<Curve>) -> Viewport<'a> {
        Viewport::new(&self.x, &self.y, &panel.items, items(&self.panels).filter(|_| self.shares_scale))
    }

    /// A log scale has no 0, so the curves that reach it each get a lane in a band below the scale.
    fn lanes(&self, viewport: &Viewport, curves: &[Curve]) -> f64 {
        let reaches_zero = |curve: &&Curve| viewport.points(curve).iter().any(|point| point.y.exact == Some(0.0));
        curves.iter().filter(|_| self.y.is_log()).filter(reaches_zero).count() as f64
    }

    fn draw_axes(&self, canvas: &Canvas, viewport: &Viewport, area: &PanelArea, step: f64) -> Drawn<Frame> {
        let peers = self.panels.iter().filter(|_| self.shares_scale).map(|panel| self.lanes(viewport, &panel.items));
        let (lanes, height) = (peers.fold(self.lanes(viewport, viewport.curves), f64::max), area.plot_height());
        let band = if lanes > 0.0 { (8.0 + 8.0 * lanes).min(height / 3.5) } else { 0.0 };
        let steps = if self.y.is_log() { (height - band) / 20.0 } else { (height / 28.0).min(8.0) };
        let mut y = self.y.axis(viewport.up, steps as usize, viewport.ends);
        if band > 0.0 {
            y.add_zero_band(band, zero_label(self.y.unit));
        }
        let margin = if self.kind == CurveKind::Bar { 0.4 * step } else { 0.0 };
        let frame = area.draw_axes(canvas, &self.x, (viewport.across.0 - margin, viewport.across.1 + margin), y)?;
        let plot = frame.plotting_area().strip_coord_spec();
        plot.margin(units(height - band), units(0.5), units(0.5), 0).fill(&SHADE)?;
        Ok(frame)
    }

    fn draw_panel(&self, canvas: &Canvas, panel: &Panel<Curve>, area: &PanelArea, fill: Fill) -> Drawn<Tooltips> {
        const WIDEST_BAR: f64 = 36.0;
        let (viewport, curves, count) = (&self.viewport(panel), &panel.items, panel.items.len() as f64);
        let gaps = curves.iter().flat_map(|curve| curve.points.array_windows()).map(|[a, b]| b.x - a.x);
        let step = gaps.reduce(f64::min).filter(|_| self.x.bands().is_empty()).unwrap_or(1.0);
        let mut frame = self.draw_axes(canvas, viewport, area, step)?;

        let (axes, firsts) = (frame.as_coord_spec().clone(), viewport.first_coinciding());
        let per_pixel = (frame.x_range().end - frame.x_range().start) / size(frame.plotting_area()).0;
        let bar_width = self.is_side_by_side().then(|| (0.8 * step / count).min(WIDEST_BAR * per_pixel));
        let placed = Vec::from_iter(curves.iter().enumerate().map(|(place, curve)| PlacedCurve {
            axes: &axes,
            curve,
            points: viewport.points(curve),
            bar_width,
            offset: (place as f64 - (count - 1.0) / 2.0) * bar_width.unwrap_or_default(),
            zero: -(self.lanes(viewport, &curves[..place]) + 1.0) / (self.lanes(viewport, curves) + 1.0),
            // Curves that coincide mark the same points. If they took turns, each would seem to have values of its own.
            stagger: firsts[place] as f64 / count,
            coincides: bar_width.is_none() && firsts.iter().filter(|first| **first == firsts[place]).count() > 1,
        }));
        for own in &placed {
            canvas.series(&own.curve.name, || match self.kind {
                CurveKind::Bar => frame.draw_series(own.bars(fill)).map(drop),
                CurveKind::Level => frame.draw_series(own.levels()).map(drop),
                CurveKind::Line | CurveKind::Step => {
                    let SeriesStyle { colour, dash, .. } = own.curve.style;
                    own.links().try_for_each(|link| canvas.dashed(&[1.5, 2.5], || frame.draw_series([link])))?;
                    let stretches = own.stretches(self.kind == CurveKind::Step).into_iter();
                    let lines = stretches.flat_map(|stretch| LineSeries::new(stretch, stroke(colour, LINE_WIDTH)));
                    canvas.dashed(dash, || frame.draw_series(lines))
                }
            })?;
        }
        let mut markers = Vec::from_iter(placed.iter().map(PlacedCurve::markers));
        for (place, own) in placed.iter().enumerate().rev() {
            let (earlier, later) = markers.split_at_mut(place + 1);
            own.nest(&mut earlier[place], later);
        }
        for (own, markers) in placed.iter().zip(markers) {
            canvas.series(&own.curve.name, || {
                frame.draw_series(markers.iter().filter_map(|marked| own.whisker(marked)))?;
                frame.draw_series(markers.into_iter().flat_map(|(_, marker)| marker.elements()))
            })?;
        }
        Ok(self.tooltips(&frame, &placed))
    }

    /// At each value of `x`, the figures of all the curves.
    fn tooltips(&self, frame: &Frame, curves: &[PlacedCurve]) -> Tooltips {
        let mut points =
            Vec::from_iter(curves.iter().flat_map(|own| own.points.iter().map(|point| (own.curve, point))));
        points.sort_by(|a, b| a.1.x.total_cmp(&b.1.x));
        let column = |points: &[(&Curve, &CurvePoint)]| {
            let lines = Vec::from_iter(points.iter().map(|(curve, point)| tooltip(&curve.name, point.y, self.y.unit)));
            (self.x.heading_at(points[0].1.x), lines.join("\n"))
        };
        let (columns, cells) = points.chunk_by(|a, b| a.1.x == b.1.x).map(column).unzip();
        Tooltips::new(frame, columns, Vec::new(), cells)
    }
}
