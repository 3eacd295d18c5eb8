//! A scenario's keys and values, as the form reads them.

use serde::Serialize;
use serde_json::{Value as Json, json};
use toml::de::{DeTable, DeValue};
use tsify::{Ts, Tsify};
use wasm_bindgen::prelude::wasm_bindgen;

use crate::problem::Result;

#[wasm_bindgen(typescript_custom_section)]
const TOML_TYPES: &str = "
export type Toml = string | number | boolean | Toml[] | TomlTable;
export interface TomlTable { [key: string]: Toml }";

/// `null` if the text is not TOML.
#[derive(Serialize, Tsify)]
pub struct ParsedToml(#[tsify(type = "TomlTable | null")] Option<Json>);

/// The largest whole number that JavaScript holds exactly. A larger one, such as a seed, goes as text.
const MAX_SAFE_INTEGER: u64 = (1 << 53) - 1;

/// JavaScript cannot tell 60.0 from 60, and a script can. Such a decimal goes as a table of this one key.
const DECIMAL: &str = "$decimal";

#[wasm_bindgen(js_name = parseToml)]
pub fn parse_toml(text: &str) -> Result<Ts<ParsedToml>> {
    let table = DeTable::parse(text).ok().map(|table| DeValue::Table(table.into_inner()));
    Ok(ParsedToml(table.as_ref().map(to_json)).into_ts()?)
}

fn to_json(value: &DeValue) -> Json {
    match value {
        DeValue::String(text) => text.as_ref().into(),
        DeValue::Integer(whole) => match i64::from_str_radix(whole.as_str(), whole.radix()) {
            Ok(whole) if whole.unsigned_abs() <= MAX_SAFE_INTEGER => whole.into(),
            _ => whole.to_string().into(),
        },
        DeValue::Float(written) => match written.as_str().parse::<f64>() {
            Ok(number) if number.fract() == 0.0 => json!({ DECIMAL: number }),
            Ok(number) if number.is_finite() => number.into(),
            _ => written.as_str().into(),
        },
        DeValue::Boolean(flag) => (*flag).into(),
        DeValue::Datetime(date) => date.to_string().into(),
        DeValue::Array(items) => items.iter().map(|item| to_json(item.get_ref())).collect(),
        DeValue::Table(table) => {
            table.iter().map(|(key, value)| (key.get_ref().as_ref(), to_json(value.get_ref()))).collect()
        }
    }
}
