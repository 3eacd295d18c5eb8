//! A drawing as PNG, from its SVG and the built-in font alone.

use std::error::Error;

use indexmap::IndexSet;
use png::{ColorType, Encoder, EncodingError, Filter, PixelDimensions, Unit};
use resvg::tiny_skia::{Pixmap, Transform};
use resvg::usvg::{Font, FontData, FontKey, FontResolver, Options, Resolvers, Tree};

use crate::error::{self, Result};
use crate::report::{Drawing, font_file};

/// Print resolution: 300 dots to the inch.
const DOTS_PER_METRE: u32 = 11_811;
/// An inch has 96 CSS pixels.
const SCALE: f32 = 300.0 / 96.0;
/// A larger chart is scaled less, to bound the memory it takes.
const MOST_PIXELS: f32 = 32e6;

struct BuiltIn;

impl FontResolver for BuiltIn {
    fn select_font(&self, font: &Font) -> Option<FontKey> {
        Some(FontKey((font.weight() > 400).into()))
    }

    fn select_fallback(&self, _: char, _: &Font, _: &[FontKey]) -> Option<FontKey> {
        Some(FontKey(0))
    }

    fn load(&self, FontKey(bold): FontKey) -> Option<FontData> {
        Some(FontData::new(font_file(bold == 1), 0))
    }
}

pub(super) fn png(drawing: &Drawing) -> Result<Vec<u8>> {
    let encoded = pixels(&drawing.svg).and_then(|pixels| Ok(encoded(&pixels)?));
    encoded.map_err(|error| error::Error::system(format!("cannot make a PNG chart: {error}")))
}

fn pixels(svg: &str) -> Result<Pixmap, Box<dyn Error>> {
    let resolvers = Resolvers { font: &BuiltIn, ..Resolvers::default() };
    let tree = Tree::from_str(svg, &Options::default(), &resolvers)?;
    let (width, height) = (tree.size().width(), tree.size().height());
    let scale = SCALE.min((MOST_PIXELS / (width * height)).sqrt());
    let mut pixels = Pixmap::new((width * scale) as u32, (height * scale) as u32).ok_or("it has no area")?;
    resvg::render(&tree, Transform::from_scale(scale, scale), &mut pixels.as_mut());
    Ok(pixels)
}

/// A chart is opaque, so it needs no alpha channel.
fn encoded(pixels: &Pixmap) -> Result<Vec<u8>, EncodingError> {
    let rgb: Vec<[u8; 3]> =
        pixels.data().as_chunks().0.iter().map(|&[red, green, blue, _]| [red, green, blue]).collect();
    let mut file = Vec::new();
    let mut encoder = Encoder::new(&mut file, pixels.width(), pixels.height());
    encoder.set_color(ColorType::Rgb);
    encoder.set_filter(Filter::Up);
    encoder.set_pixel_dims(Some(PixelDimensions { xppu: DOTS_PER_METRE, yppu: DOTS_PER_METRE, unit: Unit::Meter }));
    let mut writer = encoder.write_header()?;
    writer.write_image_data(rgb.as_flattened())?;
    writer.finish()?;
    Ok(file)
}

/// A note on the characters that come out as boxes.
pub(super) fn missing_glyphs(drawings: &[Drawing]) -> Option<String> {
    const NAMED: usize = 8;
    let missing: IndexSet<char> = drawings.iter().flat_map(Drawing::missing_glyphs).collect();
    let named: String = missing.iter().take(NAMED).collect();
    let more = if missing.len() > NAMED { "…" } else { "" };
    (!missing.is_empty()).then(|| {
        format!(
            "the PNG charts show boxes for \"{named}{more}\", which their font lacks; \
             the SVG charts and the report use your own fonts for them"
        )
    })
}
