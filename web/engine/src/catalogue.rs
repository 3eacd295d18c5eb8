//! The rulesets, lucks and fields that the forms are made from.

use serde_json::{Value, json};
use tohit::{FieldEntry, LuckEntry, RulesetEntry, TableKind, Takes};

pub fn describe() -> Value {
    let catalogue = tohit::catalogue();
    let luck = |luck: &LuckEntry| json!({ "name": luck.name, "about": luck.about, "options": fields(&luck.options) });
    json!({
        "rulesets": Vec::from_iter(catalogue.rulesets.iter().map(ruleset)),
        "lucks": Vec::from_iter(catalogue.lucks.iter().map(luck)),
        "scripted": { "attacker": fields(&catalogue.script_attacker), "defender": fields(&catalogue.script_defender) },
        "duellist": fields(&catalogue.duellist),
        "tables": Vec::from_iter(TableKind::ALL.iter().map(|table| table.name())),
    })
}

fn ruleset(ruleset: &RulesetEntry) -> Value {
    json!({
        "name": ruleset.name,
        "game": ruleset.game,
        "editions": ruleset.editions,
        "defaultLuck": ruleset.default_luck,
        "attacker": fields(&ruleset.attacker),
        "defender": fields(&ruleset.defender),
    })
}

fn fields(fields: &[FieldEntry]) -> Value {
    let field = |field: &FieldEntry| {
        json!({
            "name": field.name,
            "help": field.help,
            "default": field.default,
            "required": field.required,
            "takes": takes(&field.takes),
            "takesInWords": field.takes_in_words,
        })
    };
    fields.iter().map(field).collect()
}

fn takes(takes: &Takes) -> Value {
    match takes {
        Takes::Whole(range) => json!({ "kind": "whole", "min": range.start(), "max": range.end() }),
        Takes::Number(range) => json!({ "kind": "number", "min": range.start(), "max": range.end() }),
        Takes::Chance => json!({ "kind": "chance" }),
        Takes::Flag => json!({ "kind": "flag" }),
        Takes::Dice => json!({ "kind": "dice" }),
        Takes::OneOf(names) => json!({ "kind": "oneOf", "names": names }),
        Takes::AnyOf(names) => json!({ "kind": "anyOf", "names": names }),
        _ => json!({ "kind": "text" }),
    }
}
