//! Rhai's errors, as messages that point into the script.

use std::ops::Range;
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
    let place = place_at(source, position).or_else(|| suspect(source, cause)).unwrap_or_else(|| whole(source));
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
        EvalAltResult::ErrorFunctionNotFound(signature, _) if signature.contains("(()") => place
            .error(format!("something here has no value yet: {signature}"))
            .help("if it belongs to `this`, give it a value in `start`"),
        other => {
            let text = other.to_string();
            place.error(text.strip_suffix(&format!(" ({})", other.position())).unwrap_or(&text))
        }
    }
}

fn whole(source: &Source) -> Place {
    Place::Described(source.name.as_str().into())
}

fn place_at(source: &Arc<Source>, position: Position) -> Option<Place> {
    let line_start: usize = source.text.split_inclusive('\n').take(position.line()? - 1).map(str::len).sum();
    let before = source.text[line_start..].chars().take(position.position().unwrap_or(1) - 1);
    let at = line_start + before.map(char::len_utf8).sum::<usize>();
    Some(source.place(at..at + 1))
}

/// Rhai does not say where a limit was passed. If only one loop or one recursive call can be at fault, this is it.
fn suspect(source: &Arc<Source>, cause: &EvalAltResult) -> Option<Place> {
    let is_recursion = matches!(cause, EvalAltResult::ErrorStackOverflow(_));
    let (mut function, mut previous, mut suspects) = ("", "", Vec::new());
    for span in words(&source.text).filter(|span| is_code(source, span.start)) {
        let word = &source.text[span.clone()];
        let recurses = word == function && source.text[span.end..].starts_with('(');
        let repeats = if is_recursion { recurses } else { ["loop", "while", "until", "for"].contains(&word) };
        if previous == "fn" {
            function = word;
        } else if repeats {
            suspects.push(span);
        }
        previous = word;
    }
    suspects.pop().filter(|_| suspects.is_empty() && is_limit(cause)).map(|span| source.place(span))
}

fn words(text: &str) -> impl Iterator<Item = Range<usize>> {
    let is_letter = |c: char| c.is_alphanumeric() || c == '_';
    let mut end = 0;
    std::iter::from_fn(move || {
        let start = end + text[end..].find(is_letter)?;
        end = text[start..].find(|c| !is_letter(c)).map_or(text.len(), |length| start + length);
        Some(start..end)
    })
}

fn is_code(source: &Source, at: usize) -> bool {
    // Looking back no further keeps a script of one huge line quick.
    const LINE_BYTES: usize = 200;
    let before = &source.text[source.text.floor_char_boundary(at.saturating_sub(LINE_BYTES))..at];
    !before.rsplit('\n').next().is_some_and(|line| line.contains("//"))
}

/// Where some text first stands outside a comment, or else the script as a whole.
pub(super) fn place_of(source: &Arc<Source>, text: &str) -> Place {
    let found = source.text.match_indices(text).find(|(at, _)| is_code(source, *at));
    found.map_or_else(|| whole(source), |(at, _)| source.place(at..at + text.len()))
}
