//! How charts look. Lengths are in CSS pixels, and nothing here knows what a case is.

mod axis;
mod canvas;
mod curves;
mod frame;
mod heatmap;
mod legend;
mod pen;
mod point;
mod rows;
mod shifts;
mod style;
mod svg;
mod text;

pub(super) use axis::{Quantity, Spacing, Unit};
pub(super) use curves::{Curves, Mark};
pub(super) use heatmap::Heatmap;
pub(super) use point::{Curve, Point};
pub(super) use rows::{CaseRow, Mix, Rate, Strip};
pub(super) use shifts::{Shift, Shifts};
pub(super) use style::Style;
pub(crate) use text::font_file;

use crate::figures::Figure;
use canvas::Canvas;
use text::Font;

/// About the width of a page's text, and still legible on a phone.
const WIDTH: f64 = 560.0;

/// A chart, ready to draw.
pub(super) struct Chart {
    /// The file's stem.
    pub file: String,
    pub title: String,
    /// What all its cases have in common.
    pub context: String,
    /// What it had no room for, such as `shows 24 of 30 series`.
    pub omissions: Vec<String>,
    pub width: Option<u32>,
    pub height: Option<u32>,
    pub body: Body,
}

pub(super) enum Body {
    Curves(Curves),
    Heatmap(Heatmap),
    Rates(Vec<Panel<CaseRow<Rate>>>),
    Mixes(Vec<Panel<CaseRow<Mix>>>),
    Strips(Vec<Panel<CaseRow<Strip>>>),
    Shifts(Shifts),
}

impl Body {
    fn width(&self) -> f64 {
        match self {
            Self::Curves(Curves { x, y, .. }) => frame::width_for_names(x, y, frame::FOR_NAMES).ceil().max(WIDTH),
            Self::Heatmap(heatmap) => frame::width_for_names(&heatmap.x, &heatmap.y, heatmap.band()).ceil().max(WIDTH),
            _ => WIDTH,
        }
    }

    pub fn shows_simulation(&self) -> bool {
        match self {
            Self::Curves(curves) => curves.provenance() != Provenance::Exact,
            Self::Heatmap(heatmap) => heatmap.provenance() != Provenance::Exact,
            Self::Rates(panels) => rows::rate_provenance(panels) != Provenance::Exact,
            Self::Mixes(panels) => rows::mix_provenance(panels) != Provenance::Exact,
            Self::Strips(_) => true,
            Self::Shifts(shifts) => shifts.has_simulated,
        }
    }
}

/// A part of a chart with a heading of its own, which may be empty.
pub(super) struct Panel<T> {
    pub title: String,
    pub items: Vec<T>,
}

impl<T> Panel<T> {
    pub fn map<U>(&self, convert: impl FnMut(&T) -> U) -> Panel<U> {
        Panel { title: self.title.clone(), items: self.items.iter().map(convert).collect() }
    }
}

/// Every item of every panel.
pub(super) fn items<T>(panels: &[Panel<T>]) -> impl Iterator<Item = &T> + Clone {
    panels.iter().flat_map(|panel| &panel.items)
}

/// A drawn chart.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Drawing {
    /// The stem of its file, such as `hit-rate`.
    pub name: String,
    /// Its title.
    pub title: String,
    /// The chart itself.
    pub svg: String,
    /// Its width in CSS pixels.
    pub width: f64,
}

impl Drawing {
    /// The characters in it that the built-in font cannot draw.
    pub(crate) fn missing_glyphs(&self) -> impl Iterator<Item = char> {
        self.svg.chars().filter(|&character| !character.is_ascii() && !text::has_glyph(character))
    }
}

impl Chart {
    pub fn draw(&self) -> Drawing {
        let mut canvas =
            Canvas::new(self.width.map_or_else(|| self.body.width(), f64::from), self.height.map(f64::from));
        let key = match &self.body {
            Body::Curves(curves) => curves.key(),
            Body::Heatmap(heatmap) => heatmap.key(),
            Body::Rates(panels) => rows::rates_key(panels),
            Body::Mixes(panels) => rows::mixes_key(panels),
            Body::Strips(panels) => rows::strips_key(panels),
            Body::Shifts(shifts) => shifts.key(),
        };
        let omissions = self.omissions.iter().map(|omission| format!(" It {omission}."));
        canvas.paragraph(&self.title, Font::TITLE, 3);
        canvas.paragraph(&self.context, Font::CAPTION, 3);
        canvas.paragraph(&(key + omissions.collect::<String>().as_str()), Font::CAPTION, 6);
        canvas.top += 8.0;
        match &self.body {
            Body::Curves(curves) => curves.draw(&mut canvas),
            Body::Heatmap(heatmap) => heatmap.draw(&mut canvas),
            Body::Rates(panels) => rows::rates(&mut canvas, panels),
            Body::Mixes(panels) => rows::mixes(&mut canvas, panels),
            Body::Strips(panels) => rows::strips(&mut canvas, panels),
            Body::Shifts(shifts) => shifts.draw(&mut canvas),
        }
        Drawing {
            name: self.file.clone(),
            title: self.title.clone(),
            width: canvas.width,
            svg: canvas.finish(&self.title),
        }
    }
}

/// Where a chart's figures come from.
#[derive(Clone, Copy, PartialEq)]
enum Provenance {
    Simulated,
    Exact,
    Both,
    /// Simulated throughout, and exact in places.
    PartlyExact,
}

impl Provenance {
    fn of(figures: impl Iterator<Item = Figure> + Clone) -> Self {
        let any = |test: fn(Figure) -> bool| figures.clone().any(test);
        if !any(|figure| figure.simulated.is_some()) {
            Self::Exact
        } else if !any(|figure| figure.exact.is_some()) {
            Self::Simulated
        } else if any(|figure| figure.exact.is_none() && figure.simulated.is_some()) {
            Self::PartlyExact
        } else {
            Self::Both
        }
    }

    /// Says which marks stand for which figures.
    fn key(self, exact: &str, simulated: &str) -> String {
        match self {
            Self::Simulated => "Simulated figures.".into(),
            Self::Exact => "Exact figures.".into(),
            Self::Both => format!("{exact} are exact; {simulated} are simulated."),
            Self::PartlyExact => format!("{exact} are exact where that is known; {simulated} are simulated."),
        }
    }
}

/// The least and the greatest of some numbers.
fn extent(values: impl Iterator<Item = f64>) -> Option<(f64, f64)> {
    values.map(|value| (value, value)).reduce(|(low, high), (value, _)| (low.min(value), high.max(value)))
}
