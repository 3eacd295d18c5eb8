//! Finds where a script cannot tell large healths apart, as in `health_left(unit) == 0` or `min(health_left(unit), 3)`.
//!
//! There it is given the health up to a cap, so that what it does is worked out once for all the larger ones.

use rhai::Token;

use super::rewrite::SpanRewrite;
use super::tokens::Tokens;

const COMPARISONS: [&str; 6] = ["==", "!=", "<", "<=", ">", ">="];
/// What can stand before and after a comparison without taking a part of it.
const BEFORE: [&str; 10] = ["if", "while", "until", "return", "(", "{", ";", "=", "&&", "||"];
const AFTER: [&str; 6] = [")", "{", "}", ";", "&&", "||"];

pub fn edits(tokens: &Tokens<'_>) -> Vec<SpanRewrite> {
    let has_own_min = tokens.defines("min");
    let capped = |name: usize| {
        let end = tokens.after(name + 1);
        let cap = compared_with(tokens, name, end).or(least_of(tokens, name, end).filter(|_| !has_own_min))?;
        Some([
            SpanRewrite { span: tokens.span(name), text: "tohit_health_up_to".to_owned() },
            SpanRewrite::around(tokens, end - 1, &format!(", {cap}"), ""),
        ])
    };
    calls_with_a_unit(tokens).filter(|name| !tokens.is_member(*name)).filter_map(capped).flatten().collect()
}

/// Whether it calls `health_left` for any unit but by default.
pub fn names_a_unit(tokens: &Tokens<'_>) -> bool {
    let is_method = |at: usize| tokens[at] == *"health_left" && tokens.is_member(at);
    calls_with_a_unit(tokens).next().is_some() || tokens.all().any(is_method)
}

fn calls_with_a_unit(tokens: &Tokens<'_>) -> impl Iterator<Item = usize> {
    let has_one_argument = |open: usize| {
        !tokens.inside(open).is_empty() && tokens.outermost(tokens.inside(open)).all(|at| tokens[at] != *",")
    };
    tokens.all().filter(move |at| tokens[*at] == *"health_left" && tokens.is_call(*at) && has_one_argument(at + 1))
}

fn written_whole(tokens: &Tokens<'_>, at: usize) -> Option<i64> {
    if let Token::IntegerConstant(whole @ 0..) = tokens.kind(at) { Some(*whole) } else { None }
}

fn compared_with(tokens: &Tokens<'_>, name: usize, end: usize) -> Option<i64> {
    let stands_alone = BEFORE.contains(&tokens.before(name, 1)) && AFTER.contains(&&tokens[end + 2]);
    let is_compared = stands_alone && COMPARISONS.contains(&&tokens[end]);
    written_whole(tokens, end + 1).filter(|_| is_compared)?.checked_add(1)
}

fn least_of(tokens: &Tokens<'_>, name: usize, end: usize) -> Option<i64> {
    let open = tokens.enclosing(name).filter(|open| tokens.before(*open, 1) == "min" && !tokens.is_member(open - 1))?;
    let arguments = tokens.inside(open);
    match (name - arguments.start, arguments.end.checked_sub(end)?) {
        (0, 2) if tokens[end] == *"," => written_whole(tokens, end + 1),
        (2, 0) if tokens[name - 1] == *"," => written_whole(tokens, name - 2),
        _ => None,
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_cap_is_put_only_where_it_changes_nothing() {
        let cap = |text: &str| edits(&Tokens::new(text)).get(1).map(|edit| edit.text.clone());
        assert_eq!(cap("if health_left(foes[0]) <= 5 { }").unwrap(), ", 6)");
        assert_eq!(cap("pool(min(health_left(unit), 3), d(6))").unwrap(), ", 3)");
        assert_eq!(cap("x = min(2, health_left(unit));").unwrap(), ", 2)");
        for text in [
            "if 2 * health_left(unit) < 9 { }",
            "if health_left(unit) < 9 + n { }",
            "x = min(health_left(unit), 3 * n);",
            "x = min(2 - health_left(unit));",
            "x = max(health_left(unit), 3);",
            "fn min(a, b) { a } x = min(health_left(unit), 3);",
        ] {
            assert_eq!(cap(text), None, "{text}");
        }
    }
}
