//! A drawing as PNG, from its SVG and the built-in font alone.

use std::error::Error;

use png::{ColorType, Encoder, EncodingError, Filter, PixelDimensions, Unit};
use resvg::tiny_skia::{Pixmap, Transform};
use resvg::usvg::{Font, FontData, FontKey, FontResolver, Options, Resolvers, Tree};

use super::Drawing;
use super::text::font_file;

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

impl Drawing {
    pub fn png(&self) -> Result<Vec<u8>, String> {
        let encoded = self.pixels().and_then(|pixels| Ok(encoded(&pixels)?));
        encoded.map_err(|error| format!("cannot make a PNG chart: {error}"))
    }

    fn pixels(&self) -> Result<Pixmap, Box<dyn Error>> {
        let resolvers = Resolvers { font: &BuiltIn, ..Resolvers::default() };
        let tree = Tree::from_str(&self.svg, &Options::default(), &resolvers)?;
        let (width, height) = (tree.size().width(), tree.size().height());
        let scale = SCALE.min((MOST_PIXELS / (width * height)).sqrt());
        let mut pixels = Pixmap::new((width * scale) as u32, (height * scale) as u32).ok_or("it has no area")?;
        resvg::render(&tree, Transform::from_scale(scale, scale), &mut pixels.as_mut());
        Ok(pixels)
    }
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
