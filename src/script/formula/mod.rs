//! Formulas: a field or a variable that is one expression of the script language, such as `= base + 6 * level`.

mod arithmetic;
mod notation;

use std::sync::LazyLock;

use notation::DiceNotation;
use rhai::{AST, Dynamic, Engine, Map, Scope, Token};

use super::errors;
use super::runtime::stats::from_input;
use super::runtime::{self, ValueKind, work_limit};
use super::syntax::rewrite::{self, RewrittenSource};
use super::syntax::tokens::Tokens;
use super::syntax::{indexing, precedence};
use super::vars::VARS;
use crate::common::error::{Error, Result};
use crate::common::limits;
use crate::common::number::grouped;
use crate::common::parallel::with_deep_stack;
use crate::input::{Node, Source, Value};

const RANDOM_FUNCTIONS: [&str; 5] = ["roll", "pool", "chance", "at_least", "successes"];

static ENGINE: LazyLock<Engine> = LazyLock::new(|| {
    let mut engine = runtime::engine();
    indexing::register(&mut engine, &Tokens::new(""));
    arithmetic::register(&mut engine);
    notation::register(&mut engine);
    engine
});

pub(crate) struct Formula {
    /// As it was written, with its `=`.
    pub node: Node,
    pub names: Vec<FormulaName>,
    rewritten: RewrittenSource,
    ast: AST,
}

/// A name that a formula reads.
#[derive(PartialEq)]
pub(crate) struct FormulaName {
    pub name: String,
    /// Whether it is written as `vars.NAME`.
    pub is_variable: bool,
    /// Whether it is written as `dice(NAME)`.
    pub is_thrown: bool,
}

/// What a [`FormulaName`] stands for.
pub(crate) struct FormulaInput {
    pub node: Node,
    /// Whether its field takes dice.
    pub is_dice: bool,
}

impl Formula {
    /// The expression, if the value is a formula.
    pub fn expression(value: &Value) -> Option<&str> {
        if let Value::Text(text) = value { text.trim_start().strip_prefix('=').map(str::trim) } else { None }
    }

    pub fn names_in(expression: &str) -> Vec<FormulaName> {
        let (tokens, mut names) = (Tokens::new(expression), Vec::new());
        for at in tokens.all().take(limits::FORMULA_BYTES) {
            let is_key_of_map = tokens[at + 1] == *":";
            let is_identifier = matches!(tokens.kind(at), Token::Identifier(_));
            if !is_identifier || tokens.is_member(at) || tokens.opens_call(at + 1) || is_key_of_map {
                continue;
            }
            let is_variable = tokens[at] == *VARS && tokens.is_member(at + 2);
            let name = FormulaName {
                name: tokens[if is_variable { at + 2 } else { at }].to_owned(),
                is_variable,
                is_thrown: tokens.before(at, 2) == "dice" && tokens[at + 1] == *")",
            };
            if !names.contains(&name) {
                names.push(name);
            }
        }
        names
    }

    /// `None` if the value is no formula.
    pub fn read(node: &Node) -> Result<Option<Self>> {
        let compile = |expression| with_deep_stack(|| Self::compile(expression, node));
        Self::expression(&node.value).map(compile).transpose()
    }

    fn compile(expression: &str, node: &Node) -> Result<Self> {
        if expression.len() > limits::FORMULA_BYTES {
            let error = node.place.error(format!("a formula has a limit of {} bytes", grouped(limits::FORMULA_BYTES)));
            return Err(error.help("work a part of it out in a variable, or in a field of its own"));
        }
        let tokens = Tokens::new(expression);
        if tokens.all().is_empty() {
            return Err(node.place.error("this formula is empty").help("write such as \"= 20 + 6 * level\""));
        } else if let Some(function) = RANDOM_FUNCTIONS.into_iter().find(|function| tokens.calls(function)) {
            let error = node.place.error(format!("a formula has no randomness, so it cannot call `{function}`"));
            return Err(
                error.help("give a field of dice the die itself, as in \"= d(8) + level\", or throw it in a script")
            );
        }
        let mut edits = indexing::register(&mut Engine::new_raw(), &tokens);
        edits.extend(rewrite::free_reserved_names(&tokens).chain(rewrite::open_ranges(&tokens)));
        let rewritten = RewrittenSource::new(Source::new("the formula".to_owned(), expression), edits);
        let ast = ENGINE.compile_expression(&rewritten.text).map_err(|error| {
            let error = node.place.error(format!("syntax error in this formula: {}", error.err_type()));
            error.help("write one expression, such as \"= round(base * 1.1) + level\"; dice go in it as dice(\"2d6\")")
        })?;
        precedence::check(&ast, &rewritten, &tokens).map_err(|error| error.at(&node.place))?;
        Ok(Self { node: node.clone(), names: Self::names_in(expression), rewritten, ast })
    }

    /// Whether it reads this name, other than as `vars.NAME`.
    pub fn reads(&self, name: &str) -> bool {
        self.names.iter().any(|own| !own.is_variable && own.name == name)
    }

    /// Its value, given an input for each of its [`names`](Self::names).
    pub fn evaluate(&self, inputs: &[FormulaInput]) -> Result<Value> {
        let (mut scope, mut vars) = (Scope::new(), Map::new());
        for (FormulaName { name, is_variable, .. }, input) in self.names.iter().zip(inputs) {
            let value = input.to_dynamic(name)?;
            if *is_variable {
                vars.insert(name.into(), value);
            } else {
                scope.push_constant_dynamic(name, value);
            }
        }
        scope.push_constant(VARS, vars);
        let result = work_limit::counted_apart(|| ENGINE.eval_ast_with_scope::<Dynamic>(&mut scope, &self.ast));
        let result = result.map_err(|error| self.own(errors::describe(&self.rewritten, &ENGINE, &self.ast, &error)))?;
        self.to_value(result)
    }

    /// A script's error, at this formula's place and with no advice to throw dice.
    fn own(&self, error: Error) -> Error {
        let error = error.at(&self.node.place);
        match error.diagnostic().help {
            Some(help) if help.contains("roll(") => {
                error.help("a formula never throws a die, and makes another of it with + - * /, highest or lowest")
            }
            _ => error,
        }
    }

    fn to_value(&self, result: Dynamic) -> Result<Value> {
        let place = &self.node.place;
        if let Some(dice) = result.read_lock::<DiceNotation>() {
            return Ok(dice.to_value());
        }
        Ok(match ValueKind::of(&result) {
            ValueKind::Whole => Value::Whole(result.cast()),
            ValueKind::Decimal => arithmetic::to_value(result.cast()).map_err(|problem| place.error(problem))?,
            ValueKind::Flag => Value::Flag(result.cast()),
            ValueKind::Text => Value::Text(result.to_string()),
            ValueKind::Array => {
                let items = result.cast::<rhai::Array>().into_iter();
                Value::List(items.map(|item| Ok(Node::new(self.to_value(item)?, place))).collect::<Result<_>>()?)
            }
            kind => {
                let error = place.error(format!("this formula gives {}", kind.noun()));
                return Err(error.help("let every path give a number, a die, a flag, text or a list"));
            }
        })
    }
}

impl FormulaInput {
    fn to_dynamic(&self, name: &str) -> Result<Dynamic> {
        let Node { value, place } = &self.node;
        let number = value.as_number_or_percent().or_else(|| value.as_ratio());
        match (value, number) {
            (Value::Whole(whole), _) => Ok((*whole).into()),
            (_, Some(number)) => arithmetic::number(number).map_err(|_| self.node.mismatch(name, "a finite number")),
            (Value::Text(text), _) if self.is_dice => match DiceNotation::parse(text) {
                Ok(dice) => Ok(Dynamic::from(dice)),
                Err(help) => Err(place.error(format!("cannot read the dice of `{name}`")).help(help)),
            },
            _ => from_input(name, &self.node),
        }
    }
}
