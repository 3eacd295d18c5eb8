//! Our plotters backend. It records shapes, which then become SVG or go to a backend of the user's.

use std::convert::Infallible;

use plotters::style::RGBColor;
use plotters_backend::text_anchor::{HPos, VPos};
use plotters_backend::{
    BackendColor, BackendCoord, BackendStyle, BackendTextStyle, DrawingBackend, DrawingErrorKind, FontStyle,
    FontTransform,
};

use super::text::{Font, UNITS_PER_PIXEL, UPRIGHT_LINE_HEIGHT, units};

/// Lengths are in [`units`].
pub(super) enum Shape {
    /// With its width.
    Path(Vec<BackendCoord>, u32, RGBColor),
    Polygon(Vec<BackendCoord>, RGBColor),
    Circle(BackendCoord, u32, RGBColor),
    /// By its top left and bottom right corners. Those that follow each other must not overlap.
    Rect([BackendCoord; 2], RGBColor),
    /// One line, whose middle runs through the position. It reads upwards if the flag is set.
    Text(String, BackendCoord, Font, HPos, bool),
    Open(ShapeGroup),
    Close,
}

/// What some shapes have in common, and plotters has no word for.
pub(super) enum ShapeGroup {
    /// The series of this name, which a page can set apart.
    Series(String),
    /// The legend's entry for a series, and the area in which it can be clicked.
    Entry(String, [BackendCoord; 2]),
    /// The lengths of dashes and gaps, in pixels.
    Dashed(&'static [f64]),
    /// Rectangles that touch, and must show no seams.
    Tiles,
}

#[derive(Default)]
pub(super) struct ShapeRecorder {
    pub size: (u32, u32),
    pub shapes: Vec<Shape>,
}

type Recorded<T = ()> = Result<T, DrawingErrorKind<Infallible>>;

impl ShapeRecorder {
    fn record(&mut self, colour: BackendColor, shape: impl FnOnce(RGBColor) -> Shape) -> Recorded {
        let (red, green, blue) = colour.rgb;
        if colour.alpha > 0.0 {
            self.shapes.push(shape(RGBColor(red, green, blue)));
        }
        Ok(())
    }
}

fn font_of(style: &impl BackendTextStyle) -> Font {
    Font { size: style.size() / UNITS_PER_PIXEL, bold: matches!(style.style(), FontStyle::Bold), ..Font::PLAIN }
}

/// Charts have no outlines, so every rectangle and circle is filled.
impl DrawingBackend for ShapeRecorder {
    type ErrorType = Infallible;

    fn get_size(&self) -> (u32, u32) {
        self.size
    }

    fn ensure_prepared(&mut self) -> Recorded {
        Ok(())
    }

    fn present(&mut self) -> Recorded {
        Ok(())
    }

    fn draw_pixel(&mut self, (x, y): BackendCoord, colour: BackendColor) -> Recorded {
        self.draw_rect((x, y), (x + 1, y + 1), &colour, true)
    }

    fn draw_line<S: BackendStyle>(&mut self, from: BackendCoord, to: BackendCoord, style: &S) -> Recorded {
        self.draw_path([from, to], style)
    }

    fn draw_path<S: BackendStyle, I: IntoIterator<Item = BackendCoord>>(&mut self, path: I, style: &S) -> Recorded {
        self.record(style.color(), |colour| Shape::Path(Vec::from_iter(path), style.stroke_width(), colour))
    }

    fn draw_rect<S: BackendStyle>(&mut self, from: BackendCoord, to: BackendCoord, style: &S, _: bool) -> Recorded {
        let is_empty = to.0 <= from.0 || to.1 <= from.1;
        if is_empty { Ok(()) } else { self.record(style.color(), |colour| Shape::Rect([from, to], colour)) }
    }

    fn draw_circle<S: BackendStyle>(&mut self, centre: BackendCoord, radius: u32, style: &S, _: bool) -> Recorded {
        self.record(style.color(), |colour| Shape::Circle(centre, radius, colour))
    }

    fn fill_polygon<S: BackendStyle, I: IntoIterator<Item = BackendCoord>>(&mut self, all: I, style: &S) -> Recorded {
        self.record(style.color(), |colour| Shape::Polygon(Vec::from_iter(all), colour))
    }

    /// Text may have several lines. What is anchored at its top hangs below its position, upright text too.
    fn draw_text<S: BackendTextStyle>(&mut self, text: &str, style: &S, (x, y): BackendCoord) -> Recorded {
        let (font, hangs) = (font_of(style), matches!(style.anchor().v_pos, VPos::Top));
        let is_upright = matches!(style.transform(), FontTransform::Rotate270);
        let anchor = if is_upright && hangs { HPos::Right } else { style.anchor().h_pos };
        let middle_line = (text.lines().count() as f64 - 1.0) / 2.0;
        for (line, text) in (0..).map(f64::from).zip(text.lines()) {
            let at = match (is_upright, hangs) {
                (true, _) => (x + units((line - middle_line) * UPRIGHT_LINE_HEIGHT), y),
                (false, true) => (x, y + units(line * font.line_height() + font.size / 2.0)),
                (false, false) => (x, y + units((line - middle_line) * font.line_height())),
            };
            self.record(style.color(), |colour| {
                Shape::Text(text.into(), at, Font { colour, ..font }, anchor, is_upright)
            })?;
        }
        Ok(())
    }

    /// plotters' own estimate differs between systems, and on the web needs a window.
    fn estimate_text_size<S: BackendTextStyle>(&self, text: &str, style: &S) -> Recorded<(u32, u32)> {
        Ok((units(font_of(style).width(text)) as u32, units(font_of(style).height(text)) as u32))
    }
}
