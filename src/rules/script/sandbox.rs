//! An engine in which a stranger's script can do nothing but roll dice, within limits.

use rhai::{Dynamic, Engine, EvalAltResult};

use super::{dice, values};
use crate::limits;

/// Modules and clocks are compiled out of Rhai by its features, and it has no files or network to begin with.
pub(super) fn engine() -> Engine {
    let mut engine = Engine::new();
    engine
        .set_max_operations(limits::SCRIPT_OPERATIONS)
        .set_max_call_levels(limits::SCRIPT_DEPTH)
        .set_max_expr_depths(limits::SCRIPT_DEPTH, limits::SCRIPT_DEPTH)
        .set_max_string_size(limits::SCRIPT_STRING_BYTES)
        .set_max_array_size(limits::SCRIPT_ITEMS)
        .set_max_map_size(limits::SCRIPT_ITEMS)
        .set_max_variables(limits::SCRIPT_ITEMS)
        .set_fail_on_invalid_map_property(true)
        // The fast ones pass over the comparisons that `values` refuses.
        .set_fast_operators(false)
        .disable_symbol("eval")
        // Curried arguments escape the limits on size.
        .disable_symbol("curry");
    engine.register_fn("sleep", |_: i64| no_clock()).register_fn("sleep", |_: f64| no_clock());
    engine.on_print(dice::remark).on_debug(|text, _, _| dice::remark(text));
    engine.on_progress(|_| (!dice::afford_operation()).then_some(Dynamic::UNIT));
    dice::register(&mut engine);
    values::register(&mut engine);
    engine
}

fn no_clock() -> Result<(), Box<EvalAltResult>> {
    Err("a rule script has no clock, so it cannot sleep".into())
}
