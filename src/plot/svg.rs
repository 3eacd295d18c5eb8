//! Recorded shapes as SVG.

use std::fmt::{self, Write};

use indexmap::{IndexMap, IndexSet};
use plotters::style::RGBColor;
use plotters_backend::BackendCoord;
use plotters_backend::text_anchor::HPos;
use quick_xml::escape::escape;

use super::backend::{Shape, ShapeGroup};
use super::style::INK;
use super::text::{Font, units};
use crate::common::number::trimmed;
use crate::common::printable::printable;

/// Verdana is about as wide as DejaVu Sans, and is found where that is not.
const FAMILY: &str = "'DejaVu Sans', Verdana, sans-serif";

/// The whole file, for a canvas of so many pixels that is then magnified.
pub(super) fn document(shapes: &[Shape], title: &str, (width, height): (f64, f64), zoom: f64) -> String {
    let (right, bottom, size, title) = (units(width), units(height), units(Font::PLAIN.size), escape(title));
    let [width, height] = [width, height].map(|length| trimmed(length * zoom, 3));
    let elements = fmt::from_fn(|svg| {
        let mut runs = shapes.chunk_by(|a, b| matches!((a, b), (Shape::Rect(..), Shape::Rect(..))));
        let mut series = IndexSet::new();
        runs.try_for_each(|run| element(svg, run, &mut series))
    });
    printable(&format!(
        "<svg xmlns=\"http://www.w3.org/2000/svg\" role=\"img\" width=\"{width}\" height=\"{height}\" \
         viewBox=\"0 0 {right} {bottom}\" font-family=\"{FAMILY}\" font-size=\"{size}\"{} \
         stroke-linejoin=\"round\">\n<title>{title}</title>\n\
         <rect width=\"{right}\" height=\"{bottom}\" fill=\"#FFFFFF\"/>\n{elements}</svg>\n",
        paint("fill", INK),
    ))
}

/// One shape, or a run of rectangles, which take one path for each colour. A series goes by its place in `series`.
fn element<'a>(svg: &mut impl Write, run: &'a [Shape], series: &mut IndexSet<&'a str>) -> fmt::Result {
    match &run[0] {
        Shape::Rect(..) => {
            let mut paths = IndexMap::<RGBColor, String>::new();
            for shape in run {
                let Shape::Rect(corners, colour) = shape else { continue };
                write!(paths.entry(*colour).or_default(), "{}", outline(*corners))?;
            }
            paths.iter().try_for_each(|(colour, path)| writeln!(svg, r#"<path{} d="{path}"/>"#, paint("fill", *colour)))
        }
        Shape::Path(points, width, colour) => {
            let (stroke, points) = (paint("stroke", *colour), listed(points));
            writeln!(svg, r#"<polyline fill="none"{stroke} stroke-width="{width}" points="{points}"/>"#)
        }
        Shape::Polygon(corners, colour) => {
            writeln!(svg, r#"<polygon{} points="{}"/>"#, paint("fill", *colour), listed(corners))
        }
        Shape::Circle((x, y), radius, colour) => {
            writeln!(svg, r#"<circle cx="{x}" cy="{y}" r="{radius}"{}/>"#, paint("fill", *colour))
        }
        Shape::Text(text, (x, y), font, anchor, is_upright) => {
            // Only what differs from the document's own font is said, which halves the file.
            let attributes = [
                matches!(anchor, HPos::Center).then(|| r#" text-anchor="middle""#.into()),
                matches!(anchor, HPos::Right).then(|| r#" text-anchor="end""#.into()),
                (font.size != Font::PLAIN.size).then(|| format!(r#" font-size="{}""#, units(font.size))),
                (font.colour != INK).then(|| paint("fill", font.colour)),
                font.bold.then(|| r#" font-weight="bold""#.into()),
                is_upright.then(|| format!(r#" transform="rotate(270, {x}, {y})""#)),
            ];
            let attributes = String::from_iter(attributes.into_iter().flatten());
            writeln!(svg, r#"<text x="{x}" y="{y}" dy="0.5ex"{attributes}>{}</text>"#, escape(text))
        }
        Shape::Open(ShapeGroup::Series(name)) => write!(svg, r#"<g data-series="{}">"#, series.insert_full(name).0),
        Shape::Open(ShapeGroup::Entry(name, area)) => {
            let (series, _) = series.insert_full(name);
            writeln!(svg, r#"<g data-entry="{series}"><path fill="none" pointer-events="all" d="{}"/>"#, outline(*area))
        }
        Shape::Open(ShapeGroup::Dashed(lengths)) => {
            let lengths = Vec::from_iter(lengths.iter().map(|length| units(*length).to_string()));
            write!(svg, r#"<g stroke-dasharray="{}">"#, lengths.join(" "))
        }
        Shape::Open(ShapeGroup::Tiles) => svg.write_str(r#"<g shape-rendering="crispEdges">"#),
        Shape::Close => svg.write_str("</g>"),
    }
}

fn paint(attribute: &str, RGBColor(red, green, blue): RGBColor) -> String {
    format!(" {attribute}=\"#{red:02X}{green:02X}{blue:02X}\"")
}

fn outline([(left, top), (right, bottom)]: [BackendCoord; 2]) -> impl fmt::Display {
    fmt::from_fn(move |path| write!(path, "M{left} {top}H{right}V{bottom}H{left}z"))
}

fn listed(points: &[BackendCoord]) -> impl fmt::Display {
    fmt::from_fn(move |list| points.iter().try_for_each(|(x, y)| write!(list, "{x},{y} ")))
}
