//! A sheet that plotters draws on, filled from the top down.

use std::collections::BTreeMap;

use plotters::coord::Shift;
use plotters::prelude::*;
use plotters::style::text_anchor::{HPos, Pos, VPos};

use super::axis::Axis;
use super::style::{GRID, INK, MUTED, PAPER, Style};
use super::text::{FAMILY, Font};
use crate::report::words::printable;

pub(super) const MARGIN: f64 = 12.0;
pub(super) const TICK_LENGTH: f64 = 4.0;
/// plotters takes whole coordinates, which would make curves ragged at one to a pixel.
const UNITS_PER_PIXEL: f64 = 10.0;
/// plotters divides font sizes by this.
const FONT_SCALE: f64 = 1.24;

pub(super) type Position = (f64, f64);
type Area<'a> = DrawingArea<SVGBackend<'a>, Shift>;
type Drawn = Result<(), DrawingAreaErrorKind<std::io::Error>>;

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

fn units(length: f64) -> i32 {
    (length * UNITS_PER_PIXEL).round() as i32
}

fn coordinates((x, y): Position) -> (i32, i32) {
    (units(x), units(y))
}

fn hex(RGBColor(red, green, blue): RGBColor) -> String {
    format!("#{red:02X}{green:02X}{blue:02X}")
}

fn stroke(colour: RGBColor, width: f64) -> ShapeStyle {
    colour.stroke_width(units(width) as u32)
}

fn text_style(font: Font) -> TextStyle<'static> {
    let weight = if font.bold { FontStyle::Bold } else { FontStyle::Normal };
    FontDesc::new(FontFamily::SansSerif, font.size * UNITS_PER_PIXEL * FONT_SCALE, weight).color(&font.colour)
}

pub(super) struct Canvas {
    pub width: f64,
    /// Where the free part of the sheet starts.
    pub top: f64,
    /// The height asked for. The sheet grows if that cannot hold the headings and the legend.
    height: Option<f64>,
    elements: String,
    failure: Option<String>,
}

impl Canvas {
    pub fn new(width: f64, height: Option<f64>) -> Self {
        Self { width, top: MARGIN, height, elements: String::new(), failure: None }
    }

    /// The width between the margins.
    pub fn room(&self) -> f64 {
        self.width - 2.0 * MARGIN
    }

    /// The height that is still free, if one was asked for.
    pub fn height_left(&self) -> Option<f64> {
        self.height.map(|height| height - MARGIN - self.top)
    }

    /// Keeps the elements that plotters writes, so that they can be grouped and set in a root of our own.
    fn draw(&mut self, paint: impl FnOnce(Area) -> Drawn) {
        const BOUNDLESS: u32 = 1 << 24;
        let mut document = String::new();
        if let Err(error) = paint(SVGBackend::with_string(&mut document, (BOUNDLESS, BOUNDLESS)).into_drawing_area()) {
            self.failure.get_or_insert(error.to_string());
        }
        let inside = document.split_once('\n').and_then(|(_, rest)| rest.strip_suffix("</svg>\n"));
        self.elements.push_str(inside.unwrap_or_default());
    }

    fn write(&mut self, text: &str, at: Position, style: TextStyle, anchor: HPos) {
        let style = style.pos(Pos::new(anchor, VPos::Center));
        self.draw(|area| area.draw_text(text, &style, coordinates(at)));
    }

    /// One line, centred on the height of `at`.
    pub fn text(&mut self, text: &str, at: Position, font: Font, anchor: HPos) {
        self.write(text, at, text_style(font), anchor);
    }

    /// One line that reads upwards.
    pub fn upright_text(&mut self, text: &str, at: Position, font: Font, anchor: HPos) {
        self.write(text, at, text_style(font).transform(FontTransform::Rotate270), anchor);
    }

    /// Lines of text from `top` down.
    pub fn lines(&mut self, lines: &[String], (x, top): Position, font: Font, anchor: HPos) {
        for (place, line) in lines.iter().enumerate() {
            self.text(line, (x, top + (place as f64 + 0.5) * font.line_height()), font, anchor);
        }
    }

    /// Text across the sheet, which takes up its height.
    pub fn paragraph(&mut self, text: &str, font: Font, most_lines: usize) {
        let lines = font.wrapped(text, self.room(), most_lines);
        self.lines(&lines, (MARGIN, self.top), font, HPos::Left);
        self.top += lines.len() as f64 * font.line_height();
    }

    pub fn path(&mut self, points: &[Position], colour: RGBColor, width: f64, dash: &[f64]) {
        let points: Vec<_> = points.iter().copied().map(coordinates).collect();
        // plotters would write an element for every dash.
        if !dash.is_empty() {
            let lengths: Vec<_> = dash.iter().map(|length| units(*length).to_string()).collect();
            self.elements += &format!("<g stroke-dasharray=\"{}\">", lengths.join(" "));
        }
        self.draw(|area| area.draw(&PathElement::new(points, stroke(colour, width))));
        if !dash.is_empty() {
            self.elements += "</g>";
        }
    }

    /// Rectangles that do not overlap, as one path for each colour: plotters' elements would be four times the size.
    pub fn rects(&mut self, rects: impl IntoIterator<Item = (Rect, RGBColor)>) {
        let mut paths: BTreeMap<String, String> = BTreeMap::new();
        for (rect, colour) in rects {
            let [left, top, right, bottom] = [rect.left, rect.top, rect.right, rect.bottom].map(units);
            *paths.entry(hex(colour)).or_default() += &format!("M{left} {top}H{right}V{bottom}H{left}z");
        }
        self.elements.extend(paths.iter().map(|(fill, path)| format!("<path fill=\"{fill}\" d=\"{path}\"/>\n")));
    }

    /// Rectangles that touch, without the seams that smoothing would leave between them.
    pub fn tiles(&mut self, tiles: impl IntoIterator<Item = (Rect, RGBColor)>) {
        self.elements += "<g shape-rendering=\"crispEdges\">";
        self.rects(tiles);
        self.elements += "</g>";
    }

    pub fn marker(&mut self, style: Style, (x, y): Position, radius: f64, hollow: bool) {
        let layers = [(radius, style.colour), (radius * 0.55, PAPER)];
        self.draw(|area| {
            layers.into_iter().take(1 + usize::from(hollow)).try_for_each(|(radius, colour)| match style.marker {
                [] => area.draw(&Circle::new(coordinates((x, y)), units(radius), colour.filled())),
                corners => {
                    let corners = corners.iter().map(|(dx, dy)| coordinates((x + dx * radius, y + dy * radius)));
                    area.draw(&Polygon::new(corners.collect::<Vec<_>>(), colour.filled()))
                }
            })
        });
    }

    /// The axes along `plot`, with their ticks and labels. Without `y`, there is only the one below.
    pub fn axes(&mut self, plot: Rect, x: &Axis, y: Option<&Axis>, grid: bool) {
        const LABEL_AREA: f64 = 30.0;
        self.draw(|sheet| {
            let area = sheet.shrink((0, units(plot.top)), coordinates((plot.right, plot.height() + LABEL_AREA)));
            let mut chart = ChartBuilder::on(&area)
                .x_label_area_size(units(LABEL_AREA))
                .y_label_area_size(units(plot.left))
                .build_cartesian_2d(x.clone(), y.unwrap_or(x).clone())?;
            let mut mesh = chart.configure_mesh();
            if y.is_none() {
                mesh.disable_y_axis();
            }
            mesh.disable_x_mesh()
                .light_line_style(TRANSPARENT)
                .bold_line_style(if grid { stroke(GRID, 1.0) } else { TRANSPARENT.into() })
                .axis_style(stroke(MUTED, 1.0))
                .set_all_tick_mark_size(units(TICK_LENGTH))
                .label_style(text_style(Font::TICK))
                .draw()
        });
    }

    pub fn finish(self, title: &str) -> Result<String, String> {
        if let Some(failure) = self.failure {
            return Err(failure);
        }
        let (width, height) = (self.width, (self.top + MARGIN).round().max(self.height.unwrap_or_default()));
        let (right, bottom) = coordinates((width, height));
        let title = title.replace('&', "&amp;").replace('<', "&lt;").replace('>', "&gt;");
        let (size, ink) = (units(Font::TICK.size), hex(INK));
        // These say nothing new, and are half of the file. No text can match them, since its quotes are escaped.
        let defaults = [
            ("opacity", "1"),
            ("stroke", "none"),
            ("stroke-width", "1"),
            ("text-anchor", "start"),
            ("font-family", "sans-serif"),
            ("font-size", &(text_style(Font::TICK).font.get_size() / FONT_SCALE).to_string()),
            ("fill", &ink),
        ];
        let stripped = |elements: String, (name, value)| elements.replace(&format!(" {name}=\"{value}\""), "");
        let elements = defaults.into_iter().fold(self.elements, stripped);
        let elements = elements.replace("\n</text>", "</text>").replace("\">\n", "\">");
        Ok(printable(&format!(
            "<svg xmlns=\"http://www.w3.org/2000/svg\" role=\"img\" width=\"{width}\" height=\"{height}\" \
             viewBox=\"0 0 {right} {bottom}\" font-family=\"{FAMILY}\" font-size=\"{size}\" fill=\"{ink}\" \
             stroke-linejoin=\"round\">\n<title>{title}</title>\n\
             <rect width=\"{right}\" height=\"{bottom}\" fill=\"#FFFFFF\"/>\n{elements}</svg>\n"
        )))
    }
}
