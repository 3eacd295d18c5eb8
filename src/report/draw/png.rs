//! A drawing as PNG, from its SVG and the built-in font alone.

use resvg::tiny_skia::{Pixmap, Transform};
use resvg::usvg::{Font, FontData, FontKey, FontResolver, Options, Resolvers, Tree};

use super::Drawing;
use super::text::font_file;

/// 300 dots to the inch, which has 96 CSS pixels.
const SCALE: f32 = 300.0 / 96.0;
/// A larger chart is scaled less, to bound the memory it takes.
const MOST_PIXELS: f32 = 32e6;
/// The chunk that declares 11,811 dots to the metre, with its length and checksum.
const RESOLUTION: &[u8] = b"\0\0\0\x09pHYs\0\0\x2E\x23\0\0\x2E\x23\x01\x78\xA5\x3F\x76";
/// The length of a PNG's signature and header.
const HEADER: usize = 33;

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
        let failed = |error: &dyn std::fmt::Display| format!("cannot make a PNG chart: {error}");
        let resolvers = Resolvers { font: &BuiltIn, ..Resolvers::default() };
        let tree = Tree::from_str(&self.svg, &Options::default(), &resolvers).map_err(|error| failed(&error))?;
        let (width, height) = (tree.size().width(), tree.size().height());
        let scale = SCALE.min((MOST_PIXELS / (width * height)).sqrt());
        let mut image =
            Pixmap::new((width * scale) as u32, (height * scale) as u32).ok_or_else(|| failed(&"it has no area"))?;
        resvg::render(&tree, Transform::from_scale(scale, scale), &mut image.as_mut());
        let png = image.encode_png().map_err(|error| failed(&error))?;
        Ok([&png[..HEADER], RESOLUTION, &png[HEADER..]].concat())
    }
}
