//! A log of real attacks, and under it its longest streaks against those that some lucks give.

use std::ops::Range;

use plotters::prelude::*;
use plotters_backend::text_anchor::HPos;

use super::axis::{AxisEnds, PlotAxis, Quantity};
use super::canvas::{AXIS_HEIGHT, Canvas, Drawn, LABEL_GAP, stroke, write};
use super::legend::{self, LegendKey};
use super::marker::{MARKER_RADIUS, Marker};
use super::rows::{CaseRow, ROOMY, RowLayout};
use super::style::{INK, SeriesStyle, outcome_colour};
use super::text::{Font, units};
use crate::common::number::grouped;
use crate::metric::Unit;
use crate::model::outcome::{Landing, Outcome, PerLanding};

pub(super) const STREAK_TITLES: PerLanding<&str> = ["Longest miss streak", "Longest hit streak"];
const FONT: Font = Font::PLAIN;

#[derive(Clone, Debug)]
pub(crate) struct LogChart {
    /// The attacks that there is room for.
    pub landings: Vec<Landing>,
    /// Those among them that start a fight, but for the first.
    pub breaks: Vec<usize>,
    /// The attacks of the longest streaks in the whole log, from 0.
    pub longest: PerLanding<Range<usize>>,
    /// The low end, the median and the high end of each luck's longest streaks.
    pub lucks: Vec<CaseRow<PerLanding<[u64; 3]>>>,
}

impl LogChart {
    pub(super) fn explanation(&self) -> String {
        let bars = " A bar holds the longest streak of 95% of a luck's simulated logs, and its marker is their median.";
        let breaks = if self.breaks.is_empty() { "" } else { ", and a line starts a new fight" };
        format!("A cell is an attack{breaks}.{}", if self.lucks.is_empty() { "" } else { bars })
    }

    pub(super) fn draw(&self, canvas: &mut Canvas) -> Drawn {
        self.draw_attacks(canvas)?;
        if self.lucks.is_empty() { Ok(()) } else { self.draw_streaks(canvas) }
    }

    fn draw_attacks(&self, canvas: &mut Canvas) -> Drawn {
        let [miss, hit] = [Outcome::Miss, Outcome::Hit].map(outcome_colour);
        let (highlight, attacks) = (SeriesStyle::nth(1).colour, self.landings.len());
        let marked = Some(&self.longest[Landing::Miss]).filter(|streak| streak.len() > 1 && streak.start < attacks);
        let mut entries = vec![("hit", LegendKey::patch(hit)), ("miss", LegendKey::patch(miss))];
        entries.extend(marked.map(|_| ("the longest miss streak", LegendKey::patch(highlight))));
        legend::draw(canvas, &entries, None)?;

        let across = if attacks > 300 && canvas.inner_width() > ROOMY { 100 } else { 50 };
        let left = canvas.margin + FONT.width(&grouped(attacks)) + LABEL_GAP;
        let mut layout = RowLayout::new(canvas, left, canvas.width - canvas.margin);
        let middles = (0..attacks).step_by(across).map(|first| layout.add(canvas, grouped(first + 1), 17.0));
        let middles = Vec::from_iter(middles);
        let mut frame = layout.draw_axes(canvas, PlotAxis::labelled((0.0, across as f64), Vec::new()))?;
        let place = |attack: usize| ((attack % across) as f64, middles[attack / across]);
        frame.draw_series(self.landings.iter().enumerate().map(|(attack, landing)| {
            let is_marked = marked.is_some_and(|streak| streak.contains(&attack));
            let ((x, y), colour) = (place(attack), if is_marked { highlight } else { [miss, hit][*landing] });
            let mut cell = Rectangle::new([(x, y - 5.5), (x + 1.0, y + 5.5)], colour.filled());
            cell.set_margin(0, 0, units(0.5) as u32, units(0.5) as u32);
            cell
        }))?;
        let breaks = self.breaks.iter().map(|attack| place(*attack));
        frame.draw_series(breaks.map(|(x, y)| PathElement::new([(x, y - 8.0), (x, y + 8.0)], stroke(INK, 1.4))))?;
        Ok(())
    }

    fn draw_streaks(&self, canvas: &mut Canvas) -> Drawn {
        const GUTTER: f64 = 26.0;
        let names = FONT.widest(self.lucks.iter().map(|luck| &luck.name)).min(canvas.inner_width() * 0.32);
        let left = canvas.margin + names + LABEL_GAP;
        let width = (canvas.width - canvas.margin - LABEL_GAP - left - GUTTER) / 2.0;
        canvas.top += FONT.line_height() + 11.0;
        let mut layout = RowLayout::new(canvas, left, left + width);
        let middles = Vec::from_iter(self.lucks.iter().map(|luck| {
            let name = FONT.wrapped(&luck.name, names, 2);
            let height = FONT.height(&name) + 7.0;
            layout.add(canvas, name, height)
        }));
        canvas.top += 4.0;

        let titles = STREAK_TITLES.map(|title| FONT.wrapped(title, width + GUTTER / 2.0, 2));
        for landing in Landing::BOTH {
            let observed = self.longest[landing].len() as f64;
            let ranges = self
                .lucks
                .iter()
                .zip(&middles)
                .map(|(luck, y)| (luck.content[landing].map(|it| it as f64), luck.style, *y));
            let highest = ranges.clone().map(|([.., high], ..)| high).fold(observed, f64::max);
            let x = Quantity::linear("", Unit::Whole).axis_across((0.0, highest + 1.0), width, AxisEnds::AtTicks);
            // A bar reaches a little past its ends, so that one of a single length shows.
            let (reach, line) = (x.value_at(2.0 / width), layout.left + x.fraction(observed) * width);
            let mut frame = layout.draw_axes(canvas, x)?;
            frame.draw_series(ranges.clone().map(|([low, _, high], style, y)| {
                Rectangle::new([(low - reach, y - 6.0), (high + reach, y + 6.0)], style.tint().filled())
            }))?;
            frame.draw_series(LineSeries::new([(observed, layout.top), (observed, canvas.top)], stroke(INK, 1.2)))?;
            let medians = ranges.map(|([_, median, _], style, y)| Marker::new((median, y), style, MARKER_RADIUS + 0.6));
            frame.draw_series(medians.flat_map(Marker::elements))?;

            let label = format!("this log: {}", grouped(observed));
            let inset = FONT.width(&label) / 2.0 - LABEL_GAP;
            let above = (line.max(layout.left + inset).min(layout.right - inset), layout.top - 10.0);
            write(&canvas.root, &label, above, FONT, HPos::Center)?;
            let below = (layout.left + width / 2.0, canvas.top + AXIS_HEIGHT + FONT.height(&titles[landing]) / 2.0);
            write(&canvas.root, &titles[landing], below, FONT, HPos::Center)?;
            let left = layout.right + GUTTER;
            layout = RowLayout { left, right: left + width, labels: Vec::new(), ..layout };
        }
        canvas.top += AXIS_HEIGHT + FONT.height(&titles[Landing::Miss]);
        Ok(())
    }
}
