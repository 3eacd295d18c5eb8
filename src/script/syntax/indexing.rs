//! Checks each index, since Rhai would count a negative one from the end, and read a whole number's bits as its items.

use rhai::{Dynamic, Engine, Token};

use super::rewrite::SpanRewrite;
use super::tokens::Tokens;
use crate::script::runtime::{Fallible, work_limit};

/// `list[i]` is compiled as `list[tohit_index(list, false, i)]`. The flag says whether the index is a written number.
const FUNCTION: &str = "tohit_index";
const OPERATIONS_ADDED: u64 = 3;
/// The methods whose first argument is an index.
const METHODS: [&str; 6] = ["get", "set", "insert", "remove", "extract", "sub_string"];
const LONGEST_PATH: usize = 16;

pub fn register(engine: &mut Engine, tokens: &Tokens<'_>) -> Vec<SpanRewrite> {
    engine.register_fn(FUNCTION, check);
    let methods = Vec::from_iter(METHODS.into_iter().filter(|method| !tokens.defines(method)));
    let (collections, mut edits) = (tokens.collections(), Vec::new());
    for open in tokens.all().skip(1) {
        let is_method = tokens[open] == *"(" && tokens.is_member(open - 1) && methods.contains(&&tokens[open - 1]);
        if !is_method && !tokens.opens_index(open) {
            continue;
        }
        let inside = tokens.inside(open);
        let end = tokens.outermost(inside.clone()).find(|at| tokens[*at] == *",").unwrap_or(inside.end);
        let first = open + 1 + usize::from(tokens[open + 1] == *"-");
        let is_literal = end == first + 1 && tokens.is_literal(first);
        let container = if is_method { None } else { path_before(tokens, open) };
        let container = container.filter(|path| !collections.contains(path.as_str()));
        let is_key = is_literal && matches!(tokens.kind(first), Token::StringConstant(_));
        if end > first && !is_key && (container.is_some() || !is_literal) {
            let call = format!("{FUNCTION}({}, {is_literal}, ", container.as_deref().unwrap_or("()"));
            edits.extend([SpanRewrite::around(tokens, open, "", &call), SpanRewrite::around(tokens, end, ")", "")]);
        }
    }
    edits
}

fn check(container: &mut Dynamic, is_literal: bool, index: Dynamic) -> Fallible<Dynamic> {
    work_limit::waive(OPERATIONS_ADDED);
    if let Ok(whole) = container.as_int() {
        let remedy = "give it as a list, or test a bit with `get_bit`";
        return Err(format!("the whole number {whole} has no items to index; {remedy}").into());
    }
    match index.as_int() {
        Ok(negative @ ..0) if !is_literal => Err(format!(
            "the index is {negative}, but items are counted from 0; cap it with max(i, 0), or count from the end as \
            `list[list.len() - n]`"
        )
        .into()),
        _ => Ok(index),
    }
}

/// What is indexed, if it is a path such as `attacker.bonus[rank]`, which can be read twice to no effect.
fn path_before(tokens: &Tokens<'_>, open: usize) -> Option<String> {
    let mut start = open - 1;
    while open - start < LONGEST_PATH {
        start = match &tokens[start] {
            "]" => tokens.enclosing(start).filter(|open| tokens.opens_index(*open))?.checked_sub(1)?,
            _ if tokens.is_member(start) => start.checked_sub(2)?,
            _ => break,
        };
    }
    let is_plain = |at: usize| match tokens.kind(at) {
        Token::Identifier(_) | Token::IntegerConstant(_) => true,
        _ => matches!(&tokens[at], "." | "[" | "]") || (tokens[at] == *"this" && at == start),
    };
    let is_path = open - start < LONGEST_PATH && (start..open).all(is_plain);
    is_path.then(|| (start..open).map(|at| &tokens[at]).collect())
}
