//! The drawing area of one chart, which is filled from the top down, and the plotters charts on it.

use std::cell::RefCell;
use std::convert::Infallible;
use std::rc::Rc;

use plotters::chart::MeshStyle;
use plotters::coord::Shift;
use plotters::prelude::*;
use plotters_backend::text_anchor::HPos;

use super::axis::PlotAxis;
use super::backend::{Shape, ShapeGroup, ShapeRecorder};
use super::style::{GRID, MUTED};
use super::text::{Font, UNITS_PER_PIXEL, units};
use crate::request::Appearance;

const TICK_LENGTH: f64 = 4.0;
/// From an axis to its labels, as plotters sets them.
pub(super) const LABEL_GAP: f64 = 2.0 * TICK_LENGTH;
/// The height of a horizontal axis with a line of labels.
pub(super) const AXIS_HEIGHT: f64 = 22.0;

pub(super) type Area = DrawingArea<ShapeRecorder, Shift>;
/// A plotting area with its two axes.
pub(super) type Frame = ChartContext<'static, ShapeRecorder, Cartesian2d<PlotAxis, PlotAxis>>;
type RecordedShapes<T> = (Vec<Shape>, (f64, f64), T);
pub(super) type Drawn<T = ()> = Result<T, DrawingAreaErrorKind<Infallible>>;

/// The space around all that is drawn. A paper has margins of its own.
pub(super) fn margin(appearance: &Appearance) -> f64 {
    if appearance.is_paper() { 2.0 } else { 12.0 }
}

pub(super) struct Canvas<'a> {
    pub appearance: &'a Appearance,
    pub width: f64,
    pub margin: f64,
    /// Where the free part starts.
    pub top: f64,
    /// All of it. It is far higher than any chart, since what is drawn decides the height.
    pub root: Area,
    recorder: Rc<RefCell<ShapeRecorder>>,
}

impl<'a> Canvas<'a> {
    /// Gives the shapes that `draw` leaves, their size, and its result. They may be higher than was asked for.
    pub fn record<T>(
        appearance: &'a Appearance,
        width: f64,
        draw: impl FnOnce(&mut Self) -> Drawn<T>,
    ) -> RecordedShapes<T> {
        let recorder =
            Rc::new(RefCell::new(ShapeRecorder { size: (units(width) as u32, 1 << 30), shapes: Vec::new() }));
        let (margin, root) = (margin(appearance), Area::from(&recorder));
        let mut canvas = Self { appearance, width, margin, top: margin, root, recorder };
        let result = draw(&mut canvas).expect("recording shapes cannot fail");
        let (used, spare) = (canvas.top + margin, canvas.height_left().filter(|spare| *spare >= -0.5));
        (canvas.recorder.take().shapes, (width, spare.map_or(used.round(), |spare| used + spare)), result)
    }

    /// The width between the margins.
    pub fn inner_width(&self) -> f64 {
        self.width - 2.0 * self.margin
    }

    /// The height that is still free, if one was asked for.
    pub fn height_left(&self) -> Option<f64> {
        self.appearance.height.map(|height| height / self.appearance.zoom() - self.margin - self.top)
    }

    /// Takes so much of the free height, between the margins.
    pub fn take(&mut self, height: f64) -> Area {
        let corner = (units(self.margin), units(self.top));
        self.top += height;
        self.root.clone().shrink(corner, (units(self.inner_width()), units(height)))
    }

    /// Text between the margins, which takes up its height.
    pub fn paragraph(&mut self, text: &str, font: Font, most_lines: usize) -> Drawn {
        let text = font.wrapped(text, self.inner_width(), most_lines);
        write(&self.take(font.height(&text)), &text, (0.0, font.height(&text) / 2.0), font, HPos::Left)
    }

    /// Draws what belongs to the series of this name.
    pub fn series<T>(&self, name: &str, draw: impl FnOnce() -> Drawn<T>) -> Drawn {
        self.group(ShapeGroup::Series(name.into()), draw)
    }

    pub fn dashed<T>(&self, lengths: &'static [f64], draw: impl FnOnce() -> Drawn<T>) -> Drawn {
        if lengths.is_empty() { draw().map(drop) } else { self.group(ShapeGroup::Dashed(lengths), draw) }
    }

    pub fn group<T>(&self, group: ShapeGroup, draw: impl FnOnce() -> Drawn<T>) -> Drawn {
        self.recorder.borrow_mut().shapes.push(Shape::Open(group));
        draw()?;
        self.recorder.borrow_mut().shapes.push(Shape::Close);
        Ok(())
    }
}

/// An area's width and height in pixels.
pub(super) fn size<C: CoordTranslate>(area: &DrawingArea<ShapeRecorder, C>) -> (f64, f64) {
    let (across, down) = area.get_pixel_range();
    (across.len() as f64 / UNITS_PER_PIXEL, down.len() as f64 / UNITS_PER_PIXEL)
}

/// Writes lines of text whose middle is at the height of the position.
pub(super) fn write(area: &Area, text: &str, (x, y): (f64, f64), font: Font, anchor: HPos) -> Drawn {
    area.draw_text(text, &font.style(anchor), (units(x), units(y)))
}

pub(super) fn stroke(colour: impl Color, width: f64) -> ShapeStyle {
    colour.stroke_width(units(width) as u32)
}

/// Each axis comes with the room for its labels.
pub(super) fn frame(area: &Area, (x, below): (PlotAxis, f64), (y, beside): (PlotAxis, f64)) -> Drawn<Frame> {
    ChartBuilder::on(area).x_label_area_size(units(below)).y_label_area_size(units(beside)).build_cartesian_2d(x, y)
}

/// The axes of a frame in our style, with a horizontal grid.
pub(super) fn mesh(frame: &mut Frame) -> MeshStyle<'static, '_, PlotAxis, PlotAxis, ShapeRecorder> {
    let mut mesh = frame.configure_mesh();
    mesh.disable_x_mesh().bold_line_style(stroke(GRID, 1.0)).axis_style(stroke(MUTED, 1.0));
    mesh.set_all_tick_mark_size(units(TICK_LENGTH)).label_style(Font::PLAIN.style(HPos::Left));
    mesh
}
