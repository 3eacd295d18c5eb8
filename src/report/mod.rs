//! Charts and the HTML page, drawn from the figures alone.
