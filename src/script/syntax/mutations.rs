//! What a script changes: stats, and what Rhai would change in a copy and so lose, such as a constant or an argument.

use std::collections::BTreeSet;
use std::ops::Range;

use indexmap::IndexMap;
use rustc_hash::FxHashSet;

use super::rewrite::SpanRewrite;
use super::tokens::Tokens;

/// Put before the name of a constant where it is changed, so that the line fails if it is ever reached.
pub const CONSTANT_MARK: &str = "tohit_constant_";

/// Rhai's functions that change their first argument.
const MUTATING_FUNCTIONS: &str = "append chop clear crop dedup drain fill_with insert make_lower make_upper mixin pad pop push \
    remove replace retain reverse set set_bit set_bits shift sort sort_by sort_desc splice take trim truncate";

pub struct Mutations<'a> {
    tokens: &'a Tokens<'a>,
    functions: Vec<FunctionTokens>,
    /// The functions that change what they are called on, as methods.
    mutating_methods: FxHashSet<&'a str>,
    /// Those that also do so when they are called plainly.
    mutating_functions: FxHashSet<&'a str>,
}

/// The stats that a script's text may be changing.
#[derive(Default)]
pub struct ChangedStats {
    pub names: BTreeSet<String>,
    /// Whether it makes up such a name as it runs, as in `defender[kind] -= 1`.
    pub are_computed: bool,
}

/// A change to a variable that nothing reads afterwards.
pub struct LostChange {
    /// The key that is changed, unless it is the variable itself. If that is a stat, the change lasts after all.
    pub key: Option<String>,
    pub note: String,
}

/// Where each of its parts begins.
struct FunctionTokens {
    name: usize,
    parameters: usize,
    body: usize,
}

impl<'a> Mutations<'a> {
    pub fn new(tokens: &'a Tokens<'a>) -> Self {
        let is_definition = |at: &usize| {
            let follows_name = tokens.before(*at, 2) == "fn" || tokens.before(*at, 4) == "fn";
            follows_name && tokens.opens_call(*at) && tokens[tokens.after(*at)] == *"{"
        };
        let functions: Vec<FunctionTokens> = (tokens.outermost(tokens.all()).filter(is_definition))
            .map(|parameters| FunctionTokens { name: parameters - 1, parameters, body: tokens.after(parameters) })
            .collect();
        let mut built_in: FxHashSet<&str> = MUTATING_FUNCTIONS.split_whitespace().collect();
        for function in &functions {
            built_in.remove(&tokens[function.name]);
        }
        let mut mutations =
            Self { tokens, functions, mutating_methods: built_in.clone(), mutating_functions: built_in };
        let changes_this = |function: &&FunctionTokens| {
            mutations.variables(function).any(|at| tokens[at] == *"this" && mutations.is_changed(at))
        };
        let own: Vec<&str> =
            mutations.functions.iter().filter(changes_this).map(|function| &tokens[function.name]).collect();
        mutations.mutating_methods.extend(own);
        mutations
    }

    /// Marks each place where a function changes what the top of the file defines.
    pub fn mark_constants(&self) -> Vec<SpanRewrite> {
        let tokens = self.tokens;
        let constants: FxHashSet<&str> = (tokens.outermost(tokens.all()))
            .filter(|at| matches!(tokens.before(*at, 1), "let" | "const"))
            .map(|at| &tokens[at])
            .chain(["vars"])
            .collect();
        // Called as `fill!()`, a function has its caller's variables.
        let scope_sharers: FxHashSet<&str> = tokens
            .all()
            .filter(|at| tokens[at + 1] == *"!" && tokens.opens_call(at + 2))
            .map(|at| &tokens[at])
            .collect();
        let mut edits = Vec::new();
        for function in self.functions.iter().filter(|function| !scope_sharers.contains(&tokens[function.name])) {
            let locals: FxHashSet<&str> = (tokens.inside(function.parameters))
                .chain(self.variables(function).filter(|at| self.is_declared(*at)))
                .map(|at| &tokens[at])
                .collect();
            let changed = self.variables(function).filter(|at| {
                constants.contains(&tokens[*at]) && !locals.contains(&tokens[*at]) && self.is_changed(*at)
            });
            edits.extend(changed.map(|at| SpanRewrite::insert(tokens.span(at).start, CONSTANT_MARK)));
        }
        edits
    }

    /// Each place where a function changes what may be a copy, and never looks at it again.
    pub fn lost_changes(&self, text: &str) -> Vec<LostChange> {
        const MOST: usize = 100;
        let lost = |at: usize| {
            let line = 1 + text[..self.tokens.span(at).start].matches('\n').count();
            let note = format!(
                "Line {line} of the script changes `{}`, which is not read again. Arguments and variables are copies, \
                so make a change that should last to `this` itself.",
                &self.tokens[at]
            );
            LostChange { key: self.keys_after(at).into_iter().flatten().next().map(str::to_owned), note }
        };
        self.functions.iter().flat_map(|function| self.lost_in(function)).take(MOST).map(lost).collect()
    }

    pub fn changed_stats(&self) -> ChangedStats {
        let (tokens, mut changed) = (self.tokens, ChangedStats::default());
        let collections = tokens.collections();
        let methods_of_others: FxHashSet<&str> = (tokens.all())
            .filter(|at| tokens.is_member(*at) && tokens.is_call(*at) && tokens.before(*at, 2) != "this")
            .map(|at| &tokens[at])
            .collect();
        for function in &self.functions {
            let may_hold_units =
                |at: &usize| tokens[*at] != *"this" || methods_of_others.contains(&tokens[function.name]);
            for at in self.variables(function).filter(|at| may_hold_units(at) && self.is_changed(*at)) {
                let keys = self.keys_after(at);
                // Of a map or an array that the script made, only the items may be units.
                let of_units = keys.get(usize::from(collections.contains(&tokens[at]))..).unwrap_or_default();
                changed.names.extend(of_units.iter().flatten().map(|key| (*key).to_owned()));
                changed.are_computed |= !of_units.is_empty() && of_units.iter().all(Option::is_none);
            }
        }
        changed
    }

    /// The keys and indices that follow a variable, as in `foes[0].armour`, each with its name if that is written out.
    fn keys_after(&self, variable: usize) -> Vec<Option<&'a str>> {
        let tokens = self.tokens;
        let key = |at: usize| match &tokens[at] {
            "[" | "?[" => {
                let written = Some(tokens.text(tokens.inside(at))).filter(|_| tokens.inside(at).len() == 1);
                Some(written.and_then(|text| text.strip_prefix('"')?.strip_suffix('"')))
            }
            _ => tokens.is_member(at).then(|| Some(&tokens[at])),
        };
        tokens.outermost(variable + 1..self.end_of_place(variable)).filter_map(key).collect()
    }

    /// The names of all the variables and parameters.
    pub fn declared_names(&self) -> Vec<&'a str> {
        let tokens = self.tokens;
        let parameters = self.functions.iter().flat_map(|function| tokens.inside(function.parameters));
        let variables = tokens.all().filter(|at| self.is_declared(*at));
        parameters.chain(variables).filter(|at| tokens.is_word(*at)).map(|at| &tokens[at]).collect()
    }

    fn lost_in(&self, function: &FunctionTokens) -> Vec<usize> {
        #[derive(Default)]
        struct VariableUse {
            is_own: bool,
            is_ever_read: bool,
            /// The statement of a change that nothing has read since.
            unread: Option<Range<usize>>,
        }
        let tokens = self.tokens;
        let mut usages: IndexMap<&str, VariableUse> = IndexMap::new();
        for at in self.variables(function).filter(|at| tokens[*at] != *"this") {
            let usage = usages.entry(&tokens[at]).or_default();
            let end = self.end_of_place(at);
            let is_assigned = tokens.is_assignment(end);
            if usage.unread.as_ref().is_some_and(|statement| statement.contains(&at)) {
                continue;
            } else if self.is_declared(at) {
                usage.is_own = tokens.before(at, 1) == "let";
            } else if (is_assigned && (end > at + 1 || !usage.is_own)) || self.method(end) == Some("push") {
                let stop = tokens.outermost(end..tokens.all().end).find(|at| matches!(&tokens[*at], ";" | "," | "}"));
                usage.unread = Some(at..stop.unwrap_or(end));
            } else {
                (usage.is_ever_read, usage.unread) = (true, None);
            }
        }
        // In a loop, a line may read what a later one wrote.
        let loops = tokens.inside(function.body).any(|at| matches!(&tokens[at], "for" | "while" | "loop" | "do"));
        let lost = usages.into_values().filter(|usage| !(loops && usage.is_ever_read));
        lost.filter_map(|usage| Some(usage.unread?.start)).collect()
    }

    /// The words of its body that may be variables.
    fn variables(&self, function: &FunctionTokens) -> impl Iterator<Item = usize> {
        let tokens = self.tokens;
        let is_variable = |at: &usize| tokens.is_word(*at) && !tokens.is_member(*at) && tokens[at + 1] != *":";
        tokens.inside(function.body).filter(is_variable)
    }

    fn is_declared(&self, at: usize) -> bool {
        let before = |steps| self.tokens.before(at, steps);
        matches!(before(1), "let" | "const" | "for")
            || (matches!(before(2), "for" | "catch") && before(1) == "(")
            || (before(4) == "for" && before(1) == ",")
            || (before(1) == "|" && matches!(&self.tokens[at + 1], "," | "|"))
            || (before(1) == "," && self.tokens[at + 1] == *"|")
    }

    fn is_changed(&self, at: usize) -> bool {
        let (tokens, end) = (self.tokens, self.end_of_place(at));
        let is_first_argument = tokens.before(at, 1) == "(" && end == at + 1 && matches!(&tokens[end], "," | ")");
        let is_passed = is_first_argument && self.mutating_functions.contains(tokens.before(at, 2));
        tokens.is_assignment(end)
            || self.method(end).is_some_and(|method| self.mutating_methods.contains(method))
            || (is_passed && !tokens.is_member(at - 2))
    }

    /// The token after such as `seen.misses[0]`.
    fn end_of_place(&self, variable: usize) -> usize {
        let (tokens, mut end) = (self.tokens, variable + 1);
        loop {
            end = match &tokens[end] {
                "[" | "?[" => tokens.after(end),
                _ if tokens.is_member(end + 1) && self.method(end).is_none() => end + 2,
                _ => return end,
            };
        }
    }

    fn method(&self, dot: usize) -> Option<&str> {
        (self.tokens.is_member(dot + 1) && self.tokens.opens_call(dot + 2)).then(|| &self.tokens[dot + 1])
    }
}
