//! Finds loops that only try again, as `while face < 3 { face = roll(d(12)); }` does: rejection sampling.
//!
//! Every try of such a loop is like the first, so the dice are told where one begins, and need enumerate only one.

use std::collections::BTreeSet;
use std::ops::Range;

use rhai::Engine;

use super::rewrite::SpanRewrite;
use super::tokens::Tokens;
use crate::script::runtime::dice;

/// Beside the dice functions, those that change nothing.
const PURE_FUNCTIONS: [&str; 5] = ["min", "max", "abs", "print", "health_left"];
/// Bounds the time that looking at the loops takes.
const LONGEST_LOOP: usize = 500;

/// `has_effects` says whether the script deals a blow or changes a unit anywhere.
pub fn register(engine: &mut Engine, tokens: &Tokens<'_>, has_effects: bool) -> Vec<SpanRewrite> {
    engine.register_fn("tohit_begin_try", dice::begin_retry);
    // A script's own function gets copies, so it can change nothing but the blow and the units.
    let own = tokens.all().filter(|at| tokens.before(*at, 1) == "fn").map(|at| &tokens[at]);
    let (harmless, harmful): (Vec<&str>, Vec<&str>) = own.partition(|_| !has_effects);
    let built_in = dice::FUNCTIONS.iter().map(|function| function.name()).chain(PURE_FUNCTIONS);
    let pure = BTreeSet::from_iter(built_in.filter(|name| !harmful.contains(name)).chain(harmless));

    let loops = tokens.all().filter_map(|keyword| Loop::at(tokens, keyword));
    let edits = |found: Loop| {
        [
            SpanRewrite::around(tokens, found.keyword, "{ let tohit_try = (); ", ""),
            SpanRewrite::around(tokens, found.body, "", " tohit_try = tohit_begin_try(tohit_try);"),
            SpanRewrite::insert(tokens.span(found.last).end, " }"),
        ]
    };
    loops.filter(|found| found.only_retries(tokens, &pure)).flat_map(edits).collect()
}

/// The tokens of a `while`, `loop` or `do`.
struct Loop {
    keyword: usize,
    condition: Range<usize>,
    body: usize,
    last: usize,
}

impl Loop {
    fn at(tokens: &Tokens<'_>, keyword: usize) -> Option<Self> {
        let next = |from: usize, stops: &[&str]| {
            tokens.outermost(from..keyword + LONGEST_LOOP).find(|at| stops.contains(&&tokens[*at]))
        };
        let ends_do = || tokens.enclosing(keyword - 1).is_some_and(|open| tokens.before(open, 1) == "do");
        let (condition, body) = match &tokens[keyword] {
            _ if tokens.is_member(keyword) => return None,
            "while" if tokens.before(keyword, 1) == "}" && ends_do() => return None,
            "while" => next(keyword + 1, &["{"]).map(|body| (keyword + 1..body, body))?,
            "loop" => (keyword..keyword, keyword + 1),
            "do" => {
                let start = tokens.after(keyword + 1) + 1;
                (start..next(start, &[";", "}", ")", "]", ","])?, keyword + 1)
            }
            _ => return None,
        };
        let last = tokens.after(body).max(condition.end) - 1;
        let is_whole = tokens[body] == *"{" && tokens.after(body) > body + 1;
        (is_whole && last - keyword < LONGEST_LOOP).then_some(Self { keyword, condition, body, last })
    }

    /// Whether nothing is carried from one try to the next: the body begins by setting variables afresh, and then
    /// changes nothing unless it is sure to leave.
    fn only_retries(&self, tokens: &Tokens<'_>, pure: &BTreeSet<&str>) -> bool {
        let (mut at, end) = (self.body + 1, tokens.after(self.body) - 1);
        let mut read = Vec::new();
        loop {
            let name = at + usize::from(tokens[at] == *"let");
            if at >= end || tokens[name + 1] != *"=" {
                break;
            }
            let stop = tokens.outermost(name + 2..end).find(|at| tokens[*at] == *";").unwrap_or(end);
            read.extend((name + 2..stop).filter(|at| !tokens.is_member(*at)).map(|at| &tokens[at]));
            if read.contains(&&tokens[name]) || !is_plain(tokens, name + 2..stop, pure) {
                return false;
            }
            at = stop + 1;
        }
        while at < end {
            if is_exit_block(tokens, at) {
                at = tokens.after(at);
            } else if has_effect(tokens, at, pure) {
                return false;
            } else {
                at += 1;
            }
        }
        is_plain(tokens, self.condition.clone(), pure)
    }
}

/// Whether an expression changes nothing, and cannot jump.
fn is_plain(tokens: &Tokens<'_>, mut expression: Range<usize>, pure: &BTreeSet<&str>) -> bool {
    let jumps = |at: usize| matches!(&tokens[at], "if" | "switch" | "{" | "break" | "continue" | "return");
    expression.all(|at| !jumps(at) && !has_effect(tokens, at, pure))
}

fn has_effect(tokens: &Tokens<'_>, at: usize, pure: &BTreeSet<&str>) -> bool {
    let assigns = tokens.is_assignment(at) && tokens.before(at, 2) != "let";
    let is_keyword = matches!(&tokens[at], "if" | "switch" | "in" | "break" | "return") && !tokens.is_member(at);
    let is_call = tokens.is_word(at) && !is_keyword && tokens.opens_call(at + 1);
    let is_pure = !tokens.is_member(at) && pure.contains(&tokens[at]);
    let shares_scope = tokens[at] == *"!" && tokens.ends_value(at - 1);
    let is_loop = matches!(&tokens[at], "for" | "while" | "loop" | "do");
    assigns || (is_call && !is_pure) || shares_scope || is_loop
}

/// Whether it opens a block that always leaves the loop.
fn is_exit_block(tokens: &Tokens<'_>, open: usize) -> bool {
    let leaves =
        |at: usize| matches!(&tokens[at], "break" | "return") && matches!(tokens.before(at, 1), "{" | ";" | "}");
    tokens[open] == *"{"
        && tokens.outermost(tokens.inside(open)).any(leaves)
        && tokens.inside(open).all(|at| tokens[at] != *"continue")
}
