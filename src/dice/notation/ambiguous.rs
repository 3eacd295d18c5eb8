//! Text that would parse as dice, but was likely meant as something else.

use super::parser::Parsed;

pub(super) fn refuse(text: &str) -> Parsed<()> {
    refuse_date(text)?;
    refuse_dashed_range(text)?;
    refuse_thousands(text)
}

/// `2025-01-06` and `1/6/2025` are no sums.
fn refuse_date(text: &str) -> Parsed<()> {
    let day = text.trim().split([' ', 't']).next().unwrap_or_default();
    let is_date = |separator: char| {
        let parts: Option<Vec<u32>> = day.split(separator).map(|part| part.parse().ok()).collect();
        matches!(parts.as_deref(), Some([1900..=2199, 1..=12, 1..=31] | [1..=31, 1..=31, 1900..=2199]))
    };
    if ['-', '/', '.'].into_iter().any(is_date) {
        return Err("this is a date, as a spreadsheet makes of such as 1-6; write a range as \"1..6\"".to_owned());
    }
    Ok(())
}

/// `61-73` is a range to a person and a subtraction to dice. Only in a spaced sum with dice is it taken for the latter.
fn refuse_dashed_range(text: &str) -> Parsed<()> {
    let ends = |part: &str| {
        let (low, rest) = part.split_once('-')?;
        let high = if rest.contains('d') { rest } else { rest.split(['+', '-', '*', '/']).next()? };
        low.trim().parse::<u64>().ok().zip(high.trim().parse::<u64>().ok())
    };
    // `10-20+d4` is a range with a bonus, where `10 - 20 + d4` is a sum.
    let leading = text.split('+').next().filter(|first| !first.trim().contains(' ')).and_then(ends);
    let rising = text.split(['(', ',', ')']).filter_map(ends).find(|(low, high)| low < high);
    match rising.or(leading.filter(|(low, high)| low <= high)) {
        Some((low, high)) => Err(format!("for any whole number from {low} to {high}, write \"{low}..{high}\"")),
        None => Ok(()),
    }
}

/// `{1,200, 1,500}` is not four faces.
fn refuse_thousands(text: &str) -> Parsed<()> {
    let is_thousands = |(comma, _): (usize, &str)| {
        let digits = text[comma + 1..].bytes().take_while(u8::is_ascii_digit).count();
        text[..comma].ends_with(|last: char| last.is_ascii_digit())
            && digits == 3
            && (text.contains(", ") || text[comma..].starts_with(",0"))
    };
    match text.match_indices(',').any(is_thousands) {
        true => Err("write a number with no comma in it, and a space after each comma between two".to_owned()),
        false => Ok(()),
    }
}
