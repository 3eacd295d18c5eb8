//! A sheet to draw on, filled from the top down.

use super::axis::Axis;
use super::style::{Colour, GRID, MUTED, PAPER, Style};
use super::svg::{Anchor, Lie, Spot, Svg, units};
use super::text::Font;

pub(super) const MARGIN: f64 = 12.0;
pub(super) const TICK_LENGTH: f64 = 4.0;
/// From an axis to its labels.
pub(super) const LABEL_GAP: f64 = 2.0 * TICK_LENGTH;

pub(super) type Position = (f64, f64);

#[derive(Clone, Copy)]
pub(super) struct Rect {
    pub left: f64,
    pub top: f64,
    pub right: f64,
    pub bottom: f64,
}

impl Rect {
    pub fn new(left: f64, top: f64, width: f64, height: f64) -> Self {
        Self { left, top, right: left + width, bottom: top + height }
    }

    pub fn width(self) -> f64 {
        self.right - self.left
    }

    pub fn height(self) -> f64 {
        self.bottom - self.top
    }

    pub fn centre(self) -> Position {
        (self.left.midpoint(self.right), self.top.midpoint(self.bottom))
    }
}

fn spot((x, y): Position) -> Spot {
    (units(x), units(y))
}

fn corners((rect, colour): (Rect, Colour)) -> ([Spot; 2], Colour) {
    ([(rect.left, rect.top), (rect.right, rect.bottom)].map(spot), colour)
}

pub(super) struct Canvas {
    pub width: f64,
    /// Where the free part of the sheet starts.
    pub top: f64,
    /// The height asked for. The sheet grows if that cannot hold the headings and the legend.
    height: Option<f64>,
    svg: Svg,
}

impl Canvas {
    pub fn new(width: f64, height: Option<f64>) -> Self {
        Self { width, top: MARGIN, height, svg: Svg::default() }
    }

    /// The width between the margins.
    pub fn room(&self) -> f64 {
        self.width - 2.0 * MARGIN
    }

    /// The height that is still free, if one was asked for.
    pub fn height_left(&self) -> Option<f64> {
        self.height.map(|height| height - MARGIN - self.top)
    }

    /// One line, centred on the height of `at`.
    pub fn text(&mut self, text: &str, at: Position, font: Font, anchor: Anchor) {
        self.svg.text(text, spot(at), font, anchor, Lie::Level);
    }

    /// One line that reads upwards.
    pub fn upright_text(&mut self, text: &str, at: Position, font: Font, anchor: Anchor) {
        self.svg.text(text, spot(at), font, anchor, Lie::Upright);
    }

    /// Lines of text from `top` down.
    pub fn lines(&mut self, lines: &[String], (x, top): Position, font: Font, anchor: Anchor) {
        for (place, line) in lines.iter().enumerate() {
            self.text(line, (x, top + (place as f64 + 0.5) * font.line_height()), font, anchor);
        }
    }

    /// Text across the sheet, which takes up its height.
    pub fn paragraph(&mut self, text: &str, font: Font, most_lines: usize) {
        let lines = font.wrapped(text, self.room(), most_lines);
        self.lines(&lines, (MARGIN, self.top), font, Anchor::Left);
        self.top += lines.len() as f64 * font.line_height();
    }

    pub fn path(&mut self, points: &[Position], colour: Colour, width: f64, dash: &[f64]) {
        let draw = |svg: &mut Svg| svg.polyline(points.iter().copied().map(spot), colour, width);
        if dash.is_empty() {
            return draw(&mut self.svg);
        }
        let lengths: Vec<_> = dash.iter().map(|length| units(*length).to_string()).collect();
        self.svg.group("stroke-dasharray", &lengths.join(" "), draw);
    }

    /// Rectangles that do not overlap.
    pub fn rects(&mut self, rects: impl IntoIterator<Item = (Rect, Colour)>) {
        self.svg.rects(rects.into_iter().map(corners));
    }

    /// Rectangles that touch, without the seams that smoothing would leave between them.
    pub fn tiles(&mut self, tiles: impl IntoIterator<Item = (Rect, Colour)>) {
        self.svg.group("shape-rendering", "crispEdges", |svg| svg.rects(tiles.into_iter().map(corners)));
    }

    pub fn marker(&mut self, style: Style, (x, y): Position, radius: f64, hollow: bool) {
        let layers = [(radius, style.colour), (radius * 0.55, PAPER)];
        for (radius, colour) in layers.into_iter().take(1 + usize::from(hollow)) {
            let corner = |(dx, dy): &(f64, f64)| spot((x + dx * radius, y + dy * radius));
            match style.marker {
                [] => self.svg.circle(spot((x, y)), radius, colour),
                corners => self.svg.polygon(corners.iter().map(corner), colour),
            }
        }
    }

    /// The axes along `plot`, with their ticks and labels. Without `y`, there is only the one below.
    pub fn axes(&mut self, plot: Rect, x: &Axis, y: Option<&Axis>, grid: bool) {
        // The plot's last units lie inside it, and the axes just outside.
        let (left, top) = spot((plot.left, plot.top));
        let (right, bottom) = (units(plot.right) - 1, top + units(plot.height()) - 1);
        let (beside, below, tick, gap) = (left - 1, bottom + 1, units(TICK_LENGTH), units(LABEL_GAP));
        if let Some(y) = y {
            for (place, _) in y.ticks_along(bottom, top).filter(|_| grid) {
                self.svg.line((left, place), (right, place), GRID, 1.0);
            }
            self.rule((beside, top), (beside, bottom));
            for (place, label) in y.ticks_along(bottom, top) {
                self.svg.text(label, (left - gap, place), Font::TICK, Anchor::Right, Lie::Level);
                self.rule((beside - tick, place), (beside, place));
            }
        }
        self.rule((left, below), (right, below));
        for (place, label) in x.ticks_along(left, right) {
            self.svg.text(label, (place, below + gap), Font::TICK, Anchor::Centre, Lie::Hanging);
            self.rule((place, below), (place, below + tick));
        }
    }

    fn rule(&mut self, from: Spot, to: Spot) {
        self.svg.polyline([from, to], MUTED, 1.0);
    }

    pub fn finish(self, title: &str) -> String {
        self.svg.document(title, self.width, (self.top + MARGIN).round().max(self.height.unwrap_or_default()))
    }
}
