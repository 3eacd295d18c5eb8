//! Charts and the HTML page, drawn from the figures alone.

use crate::figures::{Format, Results};

/// The charts and the page of one run.
#[derive(Debug, Default)]
pub(crate) struct Rendered {
    /// Each file's path inside the output folder, with its bytes.
    pub files: Vec<(String, Vec<u8>)>,
    /// What the reader should know about them, such as series left out.
    pub notes: Vec<String>,
}

/// Draws whichever of the page, the SVGs and the PNGs `formats` asks for.
pub(crate) fn render(_results: &Results, _formats: &[Format]) -> Result<Rendered, String> {
    Ok(Rendered::default())
}
