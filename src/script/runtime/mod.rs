//! The sandboxed engine that scripts run in, with tohit's functions, and its operators in place of Rhai's.

mod arithmetic;
pub mod battle;
mod collections;
mod comparison;
pub mod damage;
pub mod dice;
mod nan;
pub mod quotient;
mod register;
pub mod scene;
pub mod stats;
mod text;
mod value_kind;
pub mod work_limit;

pub use arithmetic::DECIMAL_OPERATORS;
pub use comparison::{equal, matches};
use rhai::{AST, Engine, OptimizationLevel, Scope};
pub use value_kind::{Fallible, ValueKind, number_in};

use crate::common::limits;

/// A function that tohit gives to scripts.
pub struct ScriptFunction {
    pub signature: &'static str,
    pub help: &'static str,
}

impl ScriptFunction {
    pub fn name(&self) -> &'static str {
        self.signature.split('(').next().unwrap_or(self.signature)
    }
}

/// Modules and clocks are compiled out of Rhai by its features, and it has no files or network to begin with.
pub fn engine() -> Engine {
    let mut engine = with_operators(Engine::new());
    engine
        .set_optimization_level(OptimizationLevel::None)
        .set_max_call_levels(limits::SCRIPT_DEPTH)
        .set_max_expr_depths(limits::SCRIPT_DEPTH, limits::SCRIPT_DEPTH)
        .set_max_variables(limits::SCRIPT_ITEMS)
        .set_fail_on_invalid_map_property(true)
        .disable_symbol("eval")
        // Curried arguments escape the limits on size.
        .disable_symbol("curry");
    let no_clock = || Fallible::<()>::Err("a rule script has no clock, so it cannot sleep".into());
    engine.register_fn("sleep", move |_: i64| no_clock()).register_fn("sleep", move |_: f64| no_clock());
    engine.on_print(dice::remark).on_debug(|text, _, _| dice::remark(text)).on_progress(work_limit::count);
    battle::register(&mut engine);
    collections::register(&mut engine);
    damage::register(&mut engine);
    dice::register(&mut engine);
    stats::register(&mut engine);
    engine
}

/// The simple optimiser folds constants with Rhai's operators, and so would pass `1 == "1"`. The full one uses ours,
/// but calls every function that it knows, so it is given an engine that knows no others.
pub fn optimise(ast: AST) -> AST {
    with_operators(Engine::new_raw()).optimize_ast(&Scope::new(), ast, OptimizationLevel::Full)
}

fn with_operators(mut engine: Engine) -> Engine {
    engine
        .set_max_string_size(limits::SCRIPT_STRING_BYTES)
        .set_max_array_size(limits::SCRIPT_ITEMS)
        .set_max_map_size(limits::SCRIPT_ITEMS)
        // The fast ones would pass over ours.
        .set_fast_operators(false);
    arithmetic::register(&mut engine);
    text::register(&mut engine);
    comparison::register(&mut engine);
    engine
}
