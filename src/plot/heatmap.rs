//! A figure as colour over two dimensions.

use indexmap::IndexMap;
use plotters::prelude::*;
use plotters_backend::text_anchor::HPos;

use super::axis::{AxisEnds, PlotAxis, Quantity, figure_text, zero_label};
use super::backend::ShapeGroup;
use super::canvas::{AXIS_HEIGHT, Area, Canvas, Drawn, LABEL_GAP, frame, mesh, size, stroke, write};
use super::legend::{self, LegendKey};
use super::panels::{NAME_PITCH, PanelArea, PanelGrid};
use super::style::{GRID, INK, diverging, legible_on, viridis};
use super::text::{Font, units};
use super::tooltips::{Tooltips, tooltip};
use super::{FigureSource, Panel, extent, items};
use crate::common::number::{decimals_for, fixed, grouped, significant};
use crate::figures::{Figure, words};
use crate::metric::{Metric, Unit};

/// How many colours the scale is cut into: too many to tell apart, yet neighbouring cells often merge.
const SHADES: f64 = 96.0;
/// The scale starts at this share of its top at most, so that figures that hardly differ look alike.
const HIGHEST_START: f64 = 0.75;
/// A scale of correlations reaches at least so far each way, for the same reason.
const LEAST_CORRELATION: f64 = 0.1;
const BAR_HEIGHT: f64 = 13.0 + AXIS_HEIGHT;
const OUTLINE_WIDTH: f64 = 1.4;
const FONT: Font = Font::PLAIN;

/// The panels of one metric.
#[derive(Clone, Debug)]
pub(crate) struct Heatmap {
    pub x: Quantity,
    pub y: Quantity,
    pub colour: Quantity,
    pub metric: Metric,
    /// Each panel's cells, row by row.
    pub panels: Vec<Panel<Figure>>,
    /// Each panel's cells that miss a target, alone or in a mean.
    pub missed: Vec<Vec<usize>>,
}

/// Every panel of a chart, with what it belongs to.
pub(super) fn panels(all: &[Heatmap]) -> impl Iterator<Item = (&Heatmap, &Panel<Figure>)> + Clone {
    all.iter().flat_map(|heatmap| heatmap.panels.iter().map(move |panel| (heatmap, panel)))
}

pub(super) fn grid(all: &[Heatmap]) -> PanelGrid<'_> {
    // Names against names get cells with room for their figures, since no trend can be read across them.
    let labels = panels(all).flat_map(|(heatmap, panel)| heatmap.labels(panel)).flatten();
    let name_size = match all[0].x.is_named() && all[0].y.is_named() {
        true => (FONT.widest(labels) + 8.0, FONT.line_height() + 5.0),
        false => (NAME_PITCH, NAME_PITCH),
    };
    let panels = panels(all).map(|(heatmap, panel)| (&*panel.title, &heatmap.x, &heatmap.y)).collect();
    let header = if all.len() > 1 { FONT.line_height() + BAR_HEIGHT } else { 0.0 };
    PanelGrid { panels, metrics: all.len(), name_size, header }
}

/// A cell shows its simulated figure only for want of the exact one.
pub(super) fn source(all: &[Heatmap]) -> FigureSource {
    let source = FigureSource::of(all.iter().flat_map(|heatmap| items(&heatmap.panels)).copied());
    if source == FigureSource::Both { FigureSource::Exact } else { source }
}

pub(super) fn explanation(all: &[Heatmap]) -> String {
    let is_cut = all.iter().any(|heatmap| heatmap.colour.cuts_off(heatmap.values_on_scale()));
    let cut = if is_cut { " Figures beyond the scale have the colour of its end." } else { "" };
    let has_misses = all.iter().flat_map(|heatmap| &heatmap.missed).any(|cells| !cells.is_empty());
    let missed = if has_misses { " Outlined cells miss a target, alone or in a mean." } else { "" };
    source(all).explained("Cells", "the others") + cut + missed
}

/// One metric has its colour bar above all its panels. Of several, each panel has its own.
pub(super) fn draw(canvas: &mut Canvas, all: &[Heatmap]) -> Drawn<Vec<Tooltips>> {
    if let [heatmap] = all {
        let is_short = FONT.width(&heatmap.colour.title) + 2.0 * LABEL_GAP < canvas.inner_width() / 2.0;
        let title_height = if canvas.appearance.is_paper() && is_short { 0.0 } else { FONT.line_height() };
        let area = canvas.take(title_height + BAR_HEIGHT);
        heatmap.draw_colour_bar(canvas, &area, title_height)?;
    }
    let specials = all.iter().flat_map(|own| items(&own.panels).filter_map(|figure| own.special(*figure)));
    let entries = IndexMap::<_, _>::from_iter(specials.map(|(name, colour)| (name, LegendKey::patch(colour))));
    legend::draw(canvas, &Vec::from_iter(entries), None)?;
    let mut tooltips = Vec::new();
    let missed = all.iter().flat_map(|heatmap| &heatmap.missed);
    for (((heatmap, panel), missed), area) in panels(all).zip(missed).zip(grid(all).split(canvas)?) {
        if all.len() > 1 {
            heatmap.draw_colour_bar(canvas, &area.header, FONT.line_height())?;
        }
        tooltips.push(heatmap.draw_panel(canvas, panel, missed, &area)?);
    }
    Ok(tooltips)
}

impl Heatmap {
    pub(super) fn centre_of(&self, cell: usize) -> (f64, f64) {
        let columns = self.x.bands().len().max(1);
        ((cell % columns) as f64, (cell / columns) as f64)
    }

    fn values_on_scale(&self) -> impl Iterator<Item = f64> {
        items(&self.panels).filter(|figure| self.special(**figure).is_none()).filter_map(|figure| figure.best())
    }

    /// The name and the colour of a cell that has no place on the scale.
    fn special(&self, figure: Figure) -> Option<(&'static str, RGBColor)> {
        let is_log = self.colour.is_log();
        match figure.best() {
            Some(0.0) if is_log && figure.exact.is_some() => Some((zero_label(self.colour.unit), BLACK)),
            Some(0.0) | None if is_log => Some(("no figure, or never seen", GRID)),
            Some(f64::INFINITY) => Some(("death is not certain", RGBColor(0xB0, 0xB6, 0xBD))),
            Some(_) => None,
            None => Some(("no figure", GRID)),
        }
    }

    /// Where the colours part: at 50%, where neither side is the favourite, or at no correlation.
    fn midpoint(&self) -> Option<f64> {
        match self.metric {
            _ if self.colour.is_log() => None,
            Metric::WinChance | Metric::LossChance => Some(0.5),
            Metric::Autocorrelation(_) => Some(0.0),
            _ => None,
        }
    }

    /// The scale of the colours, with ticks for a bar of this width.
    fn scale(&self, width: f64) -> PlotAxis {
        let (low, high) = extent(self.values_on_scale()).unwrap_or((1.0, 1.0));
        let usual = match self.midpoint() {
            None => (low.min(HIGHEST_START * high), high),
            Some(_) if self.colour.unit == Unit::Chance => (0.0, 1.0),
            Some(_) => {
                let furthest = high.max(-low).max(LEAST_CORRELATION);
                (-furthest, furthest)
            }
        };
        let (range, ends) = self.colour.range_or(usual, AxisEnds::AtData);
        self.colour.axis_across(range, width, ends)
    }

    /// The colour so far along the scale. In greyscale, colours that part in the middle would give both sides the same.
    fn shade(&self, canvas: &Canvas, scale: &PlotAxis, fraction: f64) -> RGBColor {
        let fraction = (fraction * SHADES).round() / SHADES;
        let Some(midpoint) = self.midpoint().filter(|_| !canvas.appearance.is_paper()) else {
            return viridis(fraction);
        };
        let furthest = (scale.range().end - midpoint).max(midpoint - scale.range().start);
        let lead = (scale.value_at(fraction) - midpoint) / furthest / 2.0;
        diverging(if self.metric == Metric::LossChance { 0.5 - lead } else { 0.5 + lead })
    }

    /// The figures that a panel's cells show, all with the same decimals. Only a log scale's rare chances get more.
    fn labels(&self, panel: &Panel<Figure>) -> impl Iterator<Item = Option<String>> {
        let (low, high) = extent(self.values_on_scale().filter(|value| *value > 0.0)).unwrap_or_default();
        let decimals = decimals_for(low.max(high / 20.0), 2).max(usize::from(low < 100.0));
        let least = libm::exp10(-(decimals as f64));
        // Many names stay on one screen only with the shortest figures.
        let is_crowded = self.x.is_named() && self.x.bands().len() > 14;
        let (places, near) = if is_crowded { (0, 0.01) } else { (1, 0.001) };
        let label = move |value: f64| match self.colour.unit {
            Unit::Chance if self.colour.is_log() => words::chance(value, 2),
            Unit::Chance if (near..=1.0 - near).contains(&significant(value)) => fixed(100.0 * value, places) + "%",
            Unit::Chance => words::bounded_chance(value, places, near),
            Unit::Mean if value >= 1e5 && value.is_finite() => format!("{value:.1e}"),
            Unit::Mean if value > 0.0 && value < least / 2.0 => format!("<{}", fixed(least, decimals)),
            Unit::Mean if value.is_finite() => grouped(fixed(value, decimals)),
            unit => figure_text(value, unit),
        };
        let shortened = move |label: String| if is_crowded { label.replace('%', "") } else { label };
        panel.items.iter().map(move |figure| figure.best().map(label).map(shortened))
    }

    /// The title stands above the bar, or beside it if it is given no height.
    fn draw_colour_bar(&self, canvas: &Canvas, area: &Area, title_height: f64) -> Drawn {
        const INSET: f64 = 24.0;
        const LONGEST: f64 = 488.0;
        let title = FONT.wrapped(&self.colour.title, size(area).0, 1);
        write(area, &title, (0.0, FONT.line_height() / 2.0), FONT, HPos::Left)?;
        let indent = if title_height > 0.0 { INSET } else { FONT.width(&title) + 2.0 * LABEL_GAP };
        let width = (size(area).0 - indent - INSET).min(LONGEST);
        let bar = area.margin(units(title_height + 3.0), 0, units(indent), units(size(area).0 - indent - width));
        let scale = self.scale(width);
        let mut frame = frame(&bar, (scale.clone(), AXIS_HEIGHT), (PlotAxis::labelled((0.0, 1.0), Vec::new()), 0.0))?;
        let tiles = (0..=SHADES as u32).map(f64::from).map(|shade| {
            let [from, to] = [shade - 0.5, shade + 0.5].map(|edge| scale.value_at(edge / SHADES));
            Rectangle::new([(from, 0.0), (to, 1.0)], self.shade(canvas, &scale, shade / SHADES).filled())
        });
        canvas.group(ShapeGroup::Tiles, || frame.draw_series(tiles))?;
        mesh(&mut frame).draw()
    }

    fn draw_panel(
        &self,
        canvas: &Canvas,
        panel: &Panel<Figure>,
        missed: &[usize],
        area: &PanelArea,
    ) -> Drawn<Tooltips> {
        let pitch = if self.y.is_named() { NAME_PITCH } else { 24.0 };
        let y = self.y.axis((0.0, 0.0), (area.plot_height() / pitch) as usize, AxisEnds::AtData);
        // Names are read from the top down, as in their roster, and numbers rise.
        let y = if self.y.is_named() { PlotAxis::labelled((y.range().end, y.range().start), y.ticks) } else { y };
        let mut frame = area.draw_axes(canvas, &self.x, (0.0, 0.0), y)?;

        let (scale, columns, rows) = (self.scale(f64::MAX), self.x.bands().len().max(1), self.y.bands().len());
        let shaded =
            |figure: Figure| ("", self.shade(canvas, &scale, scale.fraction(figure.best().unwrap_or_default())));
        let fills = Vec::from_iter(panel.items.iter().map(|&figure| self.special(figure).unwrap_or(shaded(figure))));
        // Neighbours of one colour are one tile, in the series that the legend has for that colour.
        let (mut tiles, mut cell) = (IndexMap::<&str, Vec<_>>::new(), 0);
        for run in fills.chunks(columns).flat_map(|row| row.chunk_by(PartialEq::eq)) {
            let ((x, y), (series, colour)) = (self.centre_of(cell), run[0]);
            let corners = [(x - 0.5, y - 0.5), (x - 0.5 + run.len() as f64, y + 0.5)];
            tiles.entry(series).or_default().push(Rectangle::new(corners, colour.filled()));
            cell += run.len();
        }
        for (series, tiles) in tiles {
            canvas.series(series, || canvas.group(ShapeGroup::Tiles, || frame.draw_series(tiles)))?;
        }

        let (width, height) = size(frame.plotting_area());
        let (cell_width, cell_height) = (width / columns as f64, height / rows as f64);
        let line = (cell_width.min(cell_height) / 8.0).min(OUTLINE_WIDTH);
        // It lies within its cell, so that a cell among outlined ones does not look outlined. White sets it off.
        for (colour, inset) in [(WHITE, 2.0 * line), (INK, line)] {
            let (across, up) = (0.5 - inset / cell_width, 0.5 - inset / cell_height);
            let corners = [(0.0, -up), (across, -up), (across, up), (-across, up), (-across, -up), (0.0, -up)];
            let outline = |(x, y)| PathElement::new(corners.map(|(dx, dy)| (x + dx, y + dy)), stroke(colour, line));
            frame.draw_series(missed.iter().map(|cell| outline(self.centre_of(*cell))))?;
        }

        let is_high_enough = cell_height >= FONT.line_height();
        if is_high_enough && FONT.widest(self.labels(panel).flatten()) + 4.0 <= cell_width {
            frame.draw_series(self.labels(panel).enumerate().filter_map(|(cell, label)| {
                let font = Font { colour: legible_on(fills[cell].1), ..FONT };
                Some(Text::new(label?, self.centre_of(cell), font.style(HPos::Center)))
            }))?;
        }
        let headings = |along: &Quantity| (0..along.bands().len()).map(|band| along.heading_at(band as f64)).collect();
        let cells = panel.items.iter().map(|figure| tooltip("", *figure, self.colour.unit)).collect();
        Ok(Tooltips::new(&frame, headings(&self.x), headings(&self.y), cells))
    }
}
