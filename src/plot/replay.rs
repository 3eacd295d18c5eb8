//! Recorded shapes on any plotters backend, in its whole pixels.

use plotters::coord::Shift;
use plotters::element::DashedPathElement;
use plotters::prelude::*;
use plotters_backend::BackendCoord;

use super::backend::{Shape, ShapeGroup};
use super::text::{Font, UNITS_PER_PIXEL};

/// plotters' backends take a font's size as its height, which is this many ems.
const FONT_HEIGHT: f64 = 1.24;

/// Draws the shapes, magnified by `zoom`.
pub(super) fn replay<B: DrawingBackend>(
    shapes: &[Shape],
    zoom: f64,
    area: &DrawingArea<B, Shift>,
) -> Result<(), DrawingAreaErrorKind<B::ErrorType>> {
    let scaled = |length: f64| (length * zoom / UNITS_PER_PIXEL).round() as i32;
    let pixel = |&(x, y): &BackendCoord| (scaled(x.into()), scaled(y.into()));
    let pixels = |points: &[BackendCoord]| Vec::from_iter(points.iter().map(pixel));
    let mut dashes: &[f64] = &[];
    area.fill(&WHITE)?;
    for shape in shapes {
        match shape {
            Shape::Path(points, width, colour) => {
                let style = colour.stroke_width(scaled((*width).into()).max(1) as u32);
                match dashes {
                    [] => area.draw(&PathElement::new(pixels(points), style))?,
                    // plotters' dashes have one length, so a dot between two of ours becomes part of the gap.
                    [dash, rest @ ..] => {
                        let [dash, gap] = [*dash, rest.iter().sum()].map(|length| (length * zoom).ceil());
                        area.draw(&DashedPathElement::new(pixels(points), dash, gap, style))?;
                    }
                }
            }
            Shape::Polygon(corners, colour) => area.draw(&Polygon::new(pixels(corners), colour))?,
            Shape::Circle(centre, radius, colour) => {
                area.draw(&Circle::new(pixel(centre), scaled((*radius).into()), colour.filled()))?;
            }
            Shape::Rect(corners, colour) => {
                area.draw(&Rectangle::new(corners.each_ref().map(pixel), colour.filled()))?
            }
            Shape::Text(text, at, font, anchor, is_upright) => {
                let style = Font { size: font.size * zoom * FONT_HEIGHT / UNITS_PER_PIXEL, ..*font }.style(*anchor);
                let style = if *is_upright { style.transform(FontTransform::Rotate270) } else { style };
                area.draw_text(text, &style, pixel(at))?;
            }
            Shape::Open(ShapeGroup::Dashed(lengths)) => dashes = lengths,
            Shape::Open(_) | Shape::Close => dashes = &[],
        }
    }
    Ok(())
}
