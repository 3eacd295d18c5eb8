//! The rulesets, lucks, keys, metrics and functions that the form and the editor's completions are made from.

use serde::Serialize;
use tohit::{FieldEntry, KeyEntry, LuckEntry, MetricEntry, RulesetEntry, ScriptFunctionEntry, TableKind};
use tsify::{Ts, Tsify};
use wasm_bindgen::prelude::wasm_bindgen;

use crate::problem::Result;

#[derive(Serialize, Tsify)]
#[serde(rename_all = "camelCase")]
pub struct Catalogue {
    rulesets: Vec<Ruleset>,
    lucks: Vec<Luck>,
    /// What each side of a script takes, besides the stats that the script reads.
    scripted: SideFields,
    duellist: Vec<Field>,
    file_keys: Vec<Field>,
    matchup_keys: Vec<MatchupKey>,
    chart_keys: Vec<Field>,
    table_keys: Vec<Field>,
    metrics: Vec<Term>,
    measures: Vec<Term>,
    script_functions: Vec<Term>,
    /// Those of them that a luck script may call.
    luck_functions: Vec<Term>,
    tables: Vec<&'static str>,
}

#[derive(Serialize, Tsify)]
#[serde(rename_all = "camelCase")]
struct MatchupKey {
    #[serde(flatten)]
    field: Field,
    sweepable: bool,
    /// Whether it may stand at the top of the file.
    inherited: bool,
    /// Whether a matchup that is no battle takes it.
    one_way: bool,
    duel: bool,
}

/// A metric, a measure or a script's function.
#[derive(Serialize, Tsify)]
struct Term {
    /// Its name, and any arguments.
    signature: &'static str,
    help: &'static str,
}

#[derive(Serialize, Tsify)]
#[serde(rename_all = "camelCase")]
struct Ruleset {
    name: &'static str,
    game: &'static str,
    /// Each one's name, and what it follows.
    editions: Vec<(&'static str, &'static str)>,
    default_luck: &'static str,
    #[serde(flatten)]
    fields: SideFields,
}

#[derive(Serialize, Tsify)]
struct SideFields {
    attacker: Vec<Field>,
    defender: Vec<Field>,
}

#[derive(Serialize, Tsify)]
struct Luck {
    name: &'static str,
    about: &'static str,
    options: Vec<Field>,
}

#[derive(Serialize, Tsify)]
#[serde(rename_all = "camelCase")]
struct Field {
    name: &'static str,
    help: &'static str,
    default: Option<String>,
    required: bool,
    takes: Takes,
    takes_in_words: String,
}

#[derive(Serialize, Tsify)]
#[serde(tag = "kind", rename_all = "camelCase")]
enum Takes {
    Whole {
        min: i64,
        max: i64,
    },
    Number {
        min: i64,
        max: i64,
    },
    #[expect(dead_code, reason = "the form gives it to a script's stat that must stay a decimal")]
    Decimal {
        min: f64,
        max: f64,
    },
    OneOf {
        names: Vec<&'static str>,
    },
    AnyOf {
        names: Vec<&'static str>,
    },
    Flag,
    Chance,
    Dice,
    Text,
}

#[wasm_bindgen(js_name = loadCatalogue)]
pub fn load_catalogue() -> Result<Ts<Catalogue>> {
    let core = tohit::catalogue();
    let luck = |luck: LuckEntry| Luck { name: luck.name, about: luck.about, options: fields(luck.options) };
    let key = |KeyEntry { field: entry, sweepable, inherited, one_way, duel, .. }| MatchupKey {
        field: field(entry),
        sweepable,
        inherited,
        one_way,
        duel,
    };
    let metric = |entry: &MetricEntry| Term { signature: entry.name, help: entry.help };
    let function = |entry: &ScriptFunctionEntry| Term { signature: entry.signature, help: entry.help };
    let catalogue = Catalogue {
        rulesets: core.rulesets.into_iter().map(ruleset).collect(),
        lucks: core.lucks.into_iter().map(luck).collect(),
        scripted: SideFields { attacker: fields(core.script_attacker), defender: fields(core.script_defender) },
        duellist: fields(core.duellist),
        file_keys: fields(core.file_keys),
        matchup_keys: core.matchup_keys.into_iter().map(key).collect(),
        chart_keys: fields(core.chart_keys),
        table_keys: fields(core.table_keys),
        metrics: core.metrics.iter().map(metric).collect(),
        measures: core.measures.iter().map(metric).collect(),
        script_functions: core.script_functions.iter().map(function).collect(),
        luck_functions: core.script_functions.iter().filter(|entry| entry.in_luck).map(function).collect(),
        tables: TableKind::ALL.iter().map(|table| table.name()).collect(),
    };
    Ok(catalogue.into_ts()?)
}

/// The text that `tohit new` prints.
#[wasm_bindgen(js_name = starterText)]
pub fn starter_text(name: &str) -> Result<String> {
    Ok(tohit::starter(name)?)
}

fn ruleset(RulesetEntry { name, game, editions, default_luck, attacker, defender, .. }: RulesetEntry) -> Ruleset {
    let fields = SideFields { attacker: fields(attacker), defender: fields(defender) };
    Ruleset { name, game, editions, default_luck, fields }
}

fn fields(entries: Vec<FieldEntry>) -> Vec<Field> {
    entries.into_iter().map(field).collect()
}

fn field(FieldEntry { name, help, default, required, takes, takes_in_words, .. }: FieldEntry) -> Field {
    let takes = match takes {
        tohit::Takes::Whole(range) => Takes::Whole { min: *range.start(), max: *range.end() },
        tohit::Takes::Number(range) => Takes::Number { min: *range.start(), max: *range.end() },
        tohit::Takes::OneOf(names) => Takes::OneOf { names },
        tohit::Takes::AnyOf(names) => Takes::AnyOf { names },
        tohit::Takes::Flag => Takes::Flag,
        tohit::Takes::Chance => Takes::Chance,
        // Its box takes dice all the same, and its slider and sweep must not reach 0.
        tohit::Takes::Dice if name == "health" => Takes::Whole { min: 1, max: i32::MAX.into() },
        tohit::Takes::Dice => Takes::Dice,
        _ => Takes::Text,
    };
    Field { name, help, default, required, takes, takes_in_words }
}
