//! The legend. It stands above the plots, where it can neither cover data nor be taken for it.

use plotters::prelude::*;
use plotters_backend::BackendCoord;
use plotters_backend::text_anchor::HPos;

use super::backend::ShapeGroup;
use super::canvas::{Canvas, Drawn, stroke, write};
use super::marker::{MARKER_RADIUS, Marker};
use super::shared;
use super::style::{LINE_WIDTH, SeriesStyle};
use super::text::{Font, units};
use crate::figures::words::capitalised;

const KEY_WIDTH: f64 = 28.0;
const INDENT: f64 = KEY_WIDTH + 4.0;
const FONT: Font = Font::PLAIN;

/// What stands before a series' name: a patch of colour or else a line, with its marker if it has one.
#[derive(Clone, Copy, Default)]
pub(super) struct LegendKey {
    pub fill: Option<RGBColor>,
    pub style: Option<SeriesStyle>,
    pub is_hollow: bool,
}

impl LegendKey {
    pub fn patch(colour: RGBColor) -> Self {
        Self { fill: Some(colour), ..Self::default() }
    }

    fn draw(self, canvas: &Canvas, (left, middle): BackendCoord) -> Drawn {
        let (right, half) = (left + units(KEY_WIDTH), units(5.5));
        if let Some(fill) = self.fill {
            canvas.root.draw(&Rectangle::new([(left, middle - half), (right, middle + half)], fill.filled()))?;
        }
        let Some(style) = self.style else { return Ok(()) };
        if self.fill.is_none() {
            let line = PathElement::new([(left, middle), (right, middle)], stroke(style.colour, LINE_WIDTH));
            canvas.dashed(style.dash, || canvas.root.draw(&line))?;
        }
        let marker = Marker::new((left.midpoint(right), middle), style, MARKER_RADIUS);
        let rim = if self.fill.is_some() { 0.8 } else { 0.0 };
        Marker { is_hollow: self.is_hollow, rim, ..marker }.elements().try_for_each(|layer| canvas.root.draw(&layer))
    }
}

/// What several names all start with, and is said once: a sweep key before its values, or the side that they are on.
fn shared_start<'a>(entries: &[(&'a str, LegendKey)]) -> &'a str {
    let keys = entries.iter().map(|(name, _)| name.rsplit_once(' ').map_or("", |(key, _)| key));
    let side = ["attacker ", "defender "].into_iter().find(|side| entries.iter().all(|it| it.0.starts_with(side)));
    shared(keys).or(side).filter(|_| entries.len() > 1).unwrap_or_default()
}

/// Sets the entries in one line if they fit, or else in columns. A paper's run on like text, to save room.
pub(super) fn draw(canvas: &mut Canvas, entries: &[(&str, LegendKey)], heading: Option<&str>) -> Drawn {
    let is_paper = canvas.appearance.is_paper();
    let (gap, pitch) = if is_paper { (8.0, 14.0) } else { (14.0, FONT.line_height() + 2.0) };
    let (room, shared) = (canvas.inner_width() + gap, shared_start(entries));
    let label = |name: &str| FONT.wrapped(&name[shared.len()..], room - INDENT - gap, 2);
    let labels = Vec::from_iter(entries.iter().map(|(name, _)| label(name)));
    let widths = Vec::from_iter(labels.iter().map(|label| INDENT + FONT.width(label) + gap));
    let in_columns = !is_paper && widths.iter().sum::<f64>() > room;
    let column = if in_columns { widths.iter().copied().fold(0.0, f64::max) } else { 0.0 };

    let heading = heading.map_or_else(|| capitalised(shared.trim_end_matches([' ', '·'])), str::to_owned);
    canvas.paragraph(&heading, FONT, 2)?;
    let (mut used, mut row_height) = (0.0, 0.0_f64);
    for (((name, key), label), width) in entries.iter().zip(labels).zip(widths) {
        let width = width.max(column);
        if used + width > room + 1e-6 {
            canvas.top += row_height;
            (used, row_height) = (0.0, 0.0);
        }
        let (left, top) = (canvas.margin + used, canvas.top);
        let height = pitch + (FONT.height(&label) - FONT.line_height()).max(0.0);
        let target = [(units(left), units(top)), (units(left + width - gap), units(top + height))];
        canvas.group(ShapeGroup::Entry(name.to_string(), target), || {
            key.draw(canvas, (units(left), units(top + pitch / 2.0)))?;
            write(&canvas.root, &label, (left + INDENT, top + height / 2.0), FONT, HPos::Left)
        })?;
        (used, row_height) = (used + width, row_height.max(height));
    }
    canvas.top += row_height + if is_paper { 2.0 } else { 5.0 };
    Ok(())
}
