//! Makes `switch` agree with `==`. Rhai matches cases by hash, so it would take 1.0 for something other than 1.

use std::ops::Range;

use rhai::{Dynamic, Engine};

use super::rewrite::SpanRewrite;
use super::tokens::Tokens;
use crate::script::runtime::{Fallible, ValueKind, equal, matches, work_limit};

/// `switch x {` is compiled as `switch tohit_case(x, N) {`, where N counts the script's switches.
const FUNCTION: &str = "tohit_case";
const OPERATIONS_ADDED: u64 = 3;

pub fn register(engine: &mut Engine, tokens: &Tokens<'_>) -> Vec<SpanRewrite> {
    let (mut edits, mut switches) = (Vec::new(), Vec::new());
    for (keyword, body) in find(tokens) {
        edits.push(SpanRewrite::insert(tokens.span(keyword + 1).start, format!(" {FUNCTION}(")));
        edits.push(SpanRewrite::insert(tokens.span(body).start, format!(", {}) ", switches.len())));
        // Rhai refuses a case that is no literal, and says why.
        let values = cases(tokens, body).filter_map(|case| engine.eval_expression(tokens.text(case)).ok());
        let values: Vec<Dynamic> = values.collect();
        let are_whole = values.iter().all(|case| matches!(ValueKind::of(case), ValueKind::Whole | ValueKind::Range));
        switches.push((values, are_whole));
    }
    engine.register_fn(FUNCTION, move |value: Dynamic, switch: i64| {
        work_limit::waive(OPERATIONS_ADDED);
        match switches.get(switch as usize) {
            // A long table of whole numbers is common, and Rhai's hash is right for it.
            Some((cases, are_whole)) if !(*are_whole && value.is_int()) => as_case(value, cases),
            _ => Ok(value),
        }
    });
    edits
}

/// The value, as the case that equals it is written.
fn as_case(value: Dynamic, cases: &[Dynamic]) -> Fallible<Dynamic> {
    let equals = matches(&value, cases)?.into_iter().map(|at| &cases[at]);
    let equals = equals.filter(|case| ValueKind::of(case) != ValueKind::Range);
    if let Some(case) = equals.min_by_key(|case| case.type_id() != value.type_id()) {
        return Ok(case.clone());
    }
    // A range must hold 5.000000000000001 if it holds 5.
    Ok(match value.as_float() {
        Ok(decimal) if equal(&value, &decimal.round().into())? == Some(true) => decimal.round().into(),
        _ => value,
    })
}

/// Each `switch`, and the brace that opens its cases.
fn find(tokens: &Tokens<'_>) -> Vec<(usize, usize)> {
    let (mut waiting, mut found) = (Vec::new(), Vec::new());
    for at in tokens.all() {
        if tokens[at] == *"switch" && !tokens.is_member(at) {
            waiting.push(at);
        } else if tokens.opens_cases(at) {
            found.extend(waiting.pop().map(|keyword| (keyword, at)));
        }
    }
    found
}

/// The tokens of each case but `_`.
fn cases(tokens: &Tokens<'_>, body: usize) -> impl Iterator<Item = Range<usize>> {
    let parts: Vec<usize> = tokens.outermost(tokens.inside(body)).collect();
    let mut cases = Vec::new();
    for arm in parts.split_inclusive(|at| tokens[*at] == *"=>") {
        let Some((_, head)) = arm.split_last().filter(|(arrow, _)| tokens[**arrow] == *"=>") else { continue };
        // The arm before this one ends in a comma or a block.
        let head = head.rsplit(|at| matches!(&tokens[*at], "," | ";" | "{")).next().unwrap_or_default();
        let unguarded = head.split(|at| tokens[*at] == *"if").next().unwrap_or_default();
        for case in unguarded.split(|at| tokens[*at] == *"|") {
            cases.extend(case.first().zip(case.last()).map(|(first, last)| *first..tokens.after(*last)));
        }
    }
    // Only literals are worked out, so that no script can make this slow.
    let is_literal = |at: usize| {
        tokens[at] != *"_" && !tokens[at].starts_with('`') && !(tokens.is_word(at) && tokens.opens_call(at + 1))
    };
    cases.into_iter().filter(move |case| case.clone().all(is_literal))
}
