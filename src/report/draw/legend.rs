//! The legend, which stands above the plot and so covers no data.

use super::canvas::{Canvas, MARGIN, Position, Rect};
use super::style::Colour;
use super::svg::Anchor;
use super::text::Font;
use crate::report::words::capitalised;

/// The width that each entry's sample is given.
pub(super) const SAMPLE_WIDTH: f64 = 30.0;

/// Sets the entries in one line if they fit, or else in columns. `sample` draws an entry's look around a position.
pub(super) fn draw<T>(canvas: &mut Canvas, entries: &[(&str, T)], sample: impl Fn(&mut Canvas, &T, Position)) {
    const GAP: f64 = 14.0;
    let font = Font::TICK;
    let indent = SAMPLE_WIDTH + 5.0;
    let heading = shared_heading(entries);
    canvas.paragraph(&capitalised(heading), font, 2);
    let entries: Vec<_> = entries.iter().map(|(name, look)| (name[heading.len()..].trim_start(), look)).collect();
    let widths: Vec<f64> = entries.iter().map(|(name, _)| indent + font.width(name) + GAP).collect();
    let room = canvas.room() + GAP;
    let one_line = widths.iter().sum::<f64>() <= room;
    let column = widths.iter().copied().fold(0.0, f64::max).min(room);
    let columns = if one_line { entries.len() } else { (room / column) as usize };

    for row in entries.chunks(columns.max(1)) {
        let (mut left, mut height) = (MARGIN, font.line_height());
        for ((name, look), width) in row.iter().zip(&widths) {
            let lines = font.wrapped(name, room - indent - GAP, 2);
            sample(canvas, look, (left + SAMPLE_WIDTH / 2.0, canvas.top + font.line_height() / 2.0));
            canvas.lines(&lines, (left + indent, canvas.top), font, Anchor::Left);
            left += if one_line { *width } else { column };
            height = height.max(lines.len() as f64 * font.line_height());
        }
        canvas.top += height + 2.0;
    }
    canvas.top += 5.0;
}

/// What many entries all say before their last word, such as a sweep key before its values.
fn shared_heading<'a, T>(entries: &[(&'a str, T)]) -> &'a str {
    let mut headings = entries.iter().map(|(name, _)| name.rsplit_once(' ').map_or("", |(heading, _)| heading));
    headings.next().filter(|first| entries.len() > 4 && headings.all(|other| other == *first)).unwrap_or_default()
}

/// The sample of a filled area.
pub(super) fn swatch(canvas: &mut Canvas, colour: &Colour, (x, y): Position) {
    canvas.rects([(Rect::new(x - SAMPLE_WIDTH / 2.0, y - 6.0, SAMPLE_WIDTH, 12.0), *colour)]);
}
