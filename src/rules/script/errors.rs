//! Rhai's errors, as messages that point into the script.

use std::sync::Arc;

use rhai::{EvalAltResult, Position};

use crate::error::Error;
use crate::input::{Place, Source};
use crate::limits;
use crate::number::grouped;

pub(super) fn is_limit(error: &EvalAltResult) -> bool {
    use EvalAltResult::{ErrorDataTooLarge, ErrorStackOverflow, ErrorTooManyOperations};
    matches!(error.unwrap_inner(), ErrorStackOverflow(_) | ErrorTooManyOperations(_) | ErrorDataTooLarge(..))
}

pub(super) fn describe(source: &Arc<Source>, error: &EvalAltResult) -> Error {
    let cause = error.unwrap_inner();
    let position = if cause.position().is_none() { error.position() } else { cause.position() };
    let place = place_at(source, position);
    match cause {
        EvalAltResult::ErrorParsing(problem, _) => place.error(format!("syntax error: {problem}")),
        EvalAltResult::ErrorRuntime(message, _) => place.error(message.to_string()),
        EvalAltResult::ErrorTooManyOperations(_) => place
            .error(format!(
                "the script passed its limit of {} operations in one call",
                grouped(limits::SCRIPT_OPERATIONS)
            ))
            .help("look for a loop that never ends"),
        EvalAltResult::ErrorStackOverflow(_) => place
            .error(format!("the script passed its limit of {} nested calls", limits::SCRIPT_DEPTH))
            .help("look for a recursion that never ends"),
        EvalAltResult::ErrorDataTooLarge(..) => place
            .error(format!(
                "the script passed its limit on memory: {} bytes a string, {} items an array or map",
                grouped(limits::SCRIPT_STRING_BYTES),
                grouped(limits::SCRIPT_ITEMS)
            ))
            .help("look for a value that keeps growing"),
        EvalAltResult::ErrorPropertyNotFound(name, _) => place
            .error(format!("there is no `{name}` here"))
            .help("if it belongs to `this`, give it a value in `start`"),
        other => {
            let text = other.to_string();
            place.error(text.strip_suffix(&format!(" ({})", other.position())).unwrap_or(&text))
        }
    }
}

fn place_at(source: &Arc<Source>, position: Position) -> Place {
    let Some(line) = position.line() else { return Place::Described(source.name.as_str().into()) };
    let line_start: usize = source.text.split_inclusive('\n').take(line - 1).map(str::len).sum();
    let before = source.text[line_start..].chars().take(position.position().unwrap_or(1) - 1);
    let at = line_start + before.map(char::len_utf8).sum::<usize>();
    source.place(at..at + 1)
}

/// Where some text first stands outside a comment, or else the script as a whole.
pub(super) fn place_of(source: &Arc<Source>, text: &str) -> Place {
    let in_code = |at: usize| !source.text[..at].rsplit('\n').next().is_some_and(|line| line.contains("//"));
    match source.text.match_indices(text).find(|(at, _)| in_code(*at)) {
        Some((at, _)) => source.place(at..at + text.len()),
        None => Place::Described(source.name.as_str().into()),
    }
}
