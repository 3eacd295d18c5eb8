//! What a log is held against: one luck, a luck with free options, or a kind's whole family.

use std::sync::Arc;

use serde_json::json;

use super::free_option::{FreeOption, is_free};
use crate::common::error::Result;
use crate::common::limits;
use crate::input::{Node, Place, Value, listed};
use crate::log::Log;
use crate::luck::{LuckKind, NamedLuck};
use crate::scenario::{Files, LuckChoice};

pub(super) struct Candidate {
    pub label: Arc<str>,
    /// All are equally likely before the log. The first is the usual one.
    pub forms: Vec<LuckForm>,
    /// Whether it was asked for by name, and is no whole family.
    pub is_named: bool,
}

/// A luck with some of its options free, or none.
pub(super) struct LuckForm {
    luck: LuckChoice,
    /// In the order of the spelling.
    pub free: Vec<FreeOption>,
}

/// The spellings that make up a kind's family. For a kind that is not here, every option that has a default is free.
fn spellings(kind: &LuckKind) -> Vec<String> {
    let options: &[&str] = match kind.name {
        "entropy" => &["", "steps=?", "reset_chance=?", "reset_every=?"],
        "prd" => &["steady=?", "cap=?, steady=?"],
        "pity" => &["after=?, bonus=?", "cap=?, after=?, bonus=?", "bonus=0, cap=?"],
        _ => {
            let free = kind.options.iter().filter(|field| !field.optional).map(|field| format!("{}=?", field.name));
            &[&Vec::from_iter(free).join(", ")]
        }
    };
    options.iter().map(|options| format!("{}({options})", kind.name)).collect()
}

impl Candidate {
    pub fn family(kind: &LuckKind, place: &Place, files: &mut Files<'_>, log: &Log) -> Result<Self> {
        let forms =
            spellings(kind).iter().map(|text| LuckForm::read(text, place, files, log)).collect::<Result<_>>()?;
        Ok(Self { label: kind.name.into(), forms, is_named: false })
    }

    pub fn named(text: &str, place: &Place, files: &mut Files<'_>, log: &Log) -> Result<Self> {
        let form = LuckForm::read(text, place, files, log)?;
        Ok(Self { label: form.luck.full_label(), forms: vec![form], is_named: true })
    }

    pub fn has_free_options(&self) -> bool {
        self.forms.iter().any(|form| !form.free.is_empty())
    }

    /// For `run.json`.
    pub fn to_json(&self) -> serde_json::Value {
        let first = self.forms[0].luck.to_json(&self.label);
        let family = Vec::from_iter(self.forms.iter().map(|form| form.luck.full_label().to_string()));
        if self.is_named { first } else { json!({ "kind": first["kind"], "label": first["label"], "family": family }) }
    }
}

impl LuckForm {
    fn read(text: &str, place: &Place, files: &mut Files<'_>, log: &Log) -> Result<Self> {
        let (luck, names) = LuckChoice::parse_with_free_options(text, place, files, is_free)?;
        if names.len() > limits::FREE_OPTIONS {
            let message = format!("`{text}` has more free options than the limit of {}", limits::FREE_OPTIONS);
            return Err(place.error(message).help("give some of them a value"));
        }
        let option = |name: &String| {
            let field = luck.kind().and_then(|kind| kind.options.iter().find(|field| field.name == name));
            luck.options.get(name).map(|node| FreeOption::read(name, node, field, log))
        };
        let form = Self { free: names.iter().filter_map(option).collect::<Result<_>>()?, luck };
        // Options may clash at some values, as a start does with a cap below it, but must not at all the extremes.
        let corner = |bits: usize| {
            let ends = form.free.iter().enumerate().map(|(at, option)| (bits >> at & 1) * (option.values.len() - 1));
            form.member(&Vec::from_iter(ends)).map(drop)
        };
        let middle =
            || form.member(&Vec::from_iter(form.free.iter().map(|it| it.median(0, it.values.len())))).map(drop);
        (0..1 << form.free.len()).fold(middle(), |found, bits| found.or_else(|_| corner(bits)))?;
        Ok(form)
    }

    /// How many lucks it stands for.
    pub fn members(&self) -> u64 {
        self.free.iter().fold(1, |members, option| members.saturating_mul(option.values.len() as u64))
    }

    /// The luck with the value at each of these places for its free options.
    pub fn member(&self, places: &[usize]) -> Result<NamedLuck> {
        self.with(places, Value::clone).build(Arc::default())
    }

    /// That luck as a scenario names it.
    pub fn spelling(&self, places: &[usize]) -> Arc<str> {
        // A script divides 60.0 as it does not divide 60.
        let keep_point = |value: &Value| match value {
            Value::Decimal(number) => Value::Text(format!("{number:?}")),
            other => other.clone(),
        };
        self.with(places, keep_point).full_label()
    }

    fn with(&self, places: &[usize], value: impl Fn(&Value) -> Value) -> LuckChoice {
        let mut luck = self.luck.clone();
        for (option, place) in self.free.iter().zip(places) {
            luck.options.set(&option.name, Node::new(value(&option.values[*place]), &self.luck.options.place));
        }
        luck
    }

    pub fn kind(&self) -> Option<&'static str> {
        self.luck.kind().map(|kind| kind.name)
    }

    /// Its options, with defaults and ranges: `bonus=10% and after from 60 to 80`. A script's label has its own.
    pub fn options_in_words(&self) -> Option<String> {
        self.kind().and_then(|_| self.lowest_in_words(usize::MAX))
    }

    /// The same, with only so many of each free option's lowest values.
    pub fn lowest_in_words(&self, count: usize) -> Option<String> {
        let options = self.luck.options.filled(self.luck.kind().map_or(&[][..], |kind| kind.options));
        let words = self.luck.known_options().into_iter().filter_map(|(name, _)| {
            let value = &options.get(name)?.value;
            let free = self.free.iter().find(|option| option.name == name);
            Some(free.map_or_else(|| format!("{name}={value}"), |option| option.lowest_in_words(count)))
        });
        Some(listed(&Vec::from_iter(words), "and")).filter(|words| !words.is_empty())
    }
}
