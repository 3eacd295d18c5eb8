//! What a matchup's `rules` names: a built-in ruleset, a script or a function.

use std::sync::Arc;

use super::files::{Files, short_name};
use super::sides::{Side, UnitFields};
use crate::common::error::Result;
use crate::function::{FunctionRule, RuleFunction};
use crate::input::{Field, Fields, Node, Place, Table, Value, normalized, unknown};
use crate::rules::{Derivation, RULESETS, Rule, Ruleset, Setup};
use crate::script::{Role, Script, ScriptRule};

#[derive(Clone)]
pub(crate) enum Game {
    BuiltIn(&'static Ruleset),
    Script { name: Arc<str>, stem: Arc<str>, script: Arc<Script> },
    Function(RuleFunction),
}

impl Game {
    pub(super) fn named(name: &str, place: &Place, files: &mut Files<'_>) -> Result<Self> {
        if let Some(function) = files.function(name) {
            return Ok(Self::Function(function));
        } else if name.to_lowercase().ends_with(".rhai") {
            let (script, name) = (files.script(name, Role::Rule, place)?, short_name(name));
            return Ok(Self::Script { stem: name.trim_end_matches(".rhai").into(), name: name.into(), script });
        }
        Ruleset::named(name).map(Self::BuiltIn).ok_or_else(|| {
            let error = unknown("ruleset", name, RULESETS.iter().map(|ruleset| ruleset.name), place);
            error.note("a rule script's name ends in .rhai")
        })
    }

    /// With a script in which `vars` has these values.
    pub(super) fn with_vars(&self, vars: &Table) -> Result<Self> {
        let mut game = self.clone();
        if let Self::Script { script, .. } = &mut game {
            *script = script.with_vars(vars)?;
        }
        Ok(game)
    }

    pub fn name(&self) -> &str {
        match self {
            Self::BuiltIn(ruleset) => ruleset.name,
            Self::Script { name, .. } => name,
            Self::Function(function) => &function.name,
        }
    }

    /// The name, less a script's ending.
    pub(super) fn stem(&self) -> &str {
        match self {
            Self::Script { stem, .. } => stem,
            _ => self.name(),
        }
    }

    pub fn ruleset(&self) -> Option<&'static Ruleset> {
        match self {
            Self::BuiltIn(ruleset) => Some(ruleset),
            _ => None,
        }
    }

    pub(super) fn script(&self) -> Option<&Script> {
        match self {
            Self::Script { script, .. } => Some(script),
            _ => None,
        }
    }

    pub(super) fn function(&self) -> Option<&RuleFunction> {
        if let Self::Function(function) = self { Some(function) } else { None }
    }

    /// Whether a script or a function may deal damage of its own.
    pub(super) fn deals(&self) -> bool {
        self.script().is_some_and(|script| script.deals) || self.function().is_some_and(|own| own.uses("deal"))
    }

    /// Whether a script or a function has a stat's name in its text.
    pub(super) fn names_stat(&self, name: &str) -> bool {
        self.script().is_some_and(|script| script.names_stat(name)) || self.function().is_some_and(|own| own.uses(name))
    }

    /// Whether it may read a stat that it does not name.
    pub(super) fn may_read_any_stat(&self) -> bool {
        self.function().is_some() || self.script().is_some_and(Script::computes_stat_names)
    }

    /// Whether a script or a function applies a field such as `soak` itself.
    pub(super) fn takes_over(&self, field: &str) -> bool {
        self.script().is_some_and(|own| own.takes_over(field))
            || self.function().is_some_and(|own| own.takes_over(field))
    }

    /// The default comes first.
    pub(super) fn editions(&self) -> impl Iterator<Item = &'static str> + use<> {
        self.ruleset().into_iter().flat_map(Ruleset::edition_names)
    }

    pub(super) fn edition(&self, node: &Node) -> Result<&'static str> {
        let name = node.value.to_string();
        let found = self.editions().find(|edition| normalized(edition) == normalized(&name));
        let of_version = |version: &str| self.ruleset()?.edition_of_version(version);
        // Editions differ by a digit, so the nearest one would be a poor guess.
        found.or_else(|| of_version(&name)).ok_or_else(|| {
            let error = node.place.error(format!("`{}` has no edition `{name}`", self.name()));
            // The number 3.2 may have been written 3.20, a far later version.
            if let (Value::Decimal(_), Some(edition)) = (&node.value, of_version(&format!("{name}0"))) {
                let error = error.note(format!("without quotes, {name}0 is read as the number {name}"));
                return error.help(format!("for version {name}0, write \"{name}0\", or {edition}, which it follows"));
            }
            match self.editions().collect::<Vec<_>>() {
                editions if editions.is_empty() => error.help("it has no editions; take `edition` out"),
                editions => error.help(format!("choose from {}", crate::input::listed(&editions, "or"))),
            }
        })
    }

    /// The ruleset's own fields, then those that every game has, unless it has its own of that name.
    pub fn fields(&self, side: Side) -> impl Iterator<Item = &'static Field> + use<> {
        let own = self.ruleset().map_or(&[][..], |ruleset| match side {
            Side::Attacker => ruleset.attacker,
            Side::Defender => ruleset.defender,
        });
        let own = own.iter().copied().flatten();
        let is_replaced = |common: &Field| match self {
            Self::BuiltIn(_) => own.clone().any(|field| field.name == common.name),
            _ => self.takes_over(common.name),
        };
        let common = Vec::from_iter(side.common_fields().filter(|common| !is_replaced(common)));
        own.chain(common)
    }

    /// The fields that a side's table takes. In a battle, that is those of both roles.
    pub(super) fn table_fields(&self, side: Side, is_battle: bool) -> Vec<&'static Field> {
        let mut fields = Vec::from_iter(self.fields(side));
        if is_battle {
            let others = self.fields(side.other()).chain(UnitFields::FIELDS);
            fields.extend(Vec::from_iter(others.filter(|other| fields.iter().all(|own| own.name != other.name))));
            fields.retain(|field| field.name != "weight");
        }
        fields
    }

    /// The field, unless the two roles of a battle take different values for it, and so each must check its own.
    pub(super) fn field_to_check(&self, field: &'static Field, is_battle: bool) -> Option<&'static Field> {
        let mut both = Side::BOTH.into_iter().filter(|_| is_battle).flat_map(|role| self.fields(role));
        both.all(|other| other.name != field.name || other.takes() == field.takes()).then_some(field)
    }

    /// The field of this name. A script takes any name, and then there is no field to check its value.
    pub(super) fn field(
        &self,
        side: Side,
        is_battle: bool,
        name: &str,
        place: &Place,
    ) -> Result<Option<&'static Field>> {
        let all = self.table_fields(side, is_battle);
        let fields = || all.iter().copied();
        let spelling = |name: &str| name.replace("armour", "armor");
        let found = fields().find(|field| field.name == name);
        let found = found.or_else(|| fields().find(|field| spelling(field.name) == spelling(name)));
        if found.is_some() || self.ruleset().is_none() {
            return Ok(found);
        }
        let what = format!("{} {side} field", self.name());
        let error = unknown(&what, name, fields().map(|field| field.name), place);
        let other = side.other();
        Err(if is_battle {
            error
        } else if self.fields(other).any(|field| field.name == name) {
            error.help(format!("`{name}` belongs to the {other}, unless the matchup has battle = true"))
        } else if UnitFields::FIELDS.iter().any(|field| field.name == name) {
            error.help(format!("`{name}` is for a matchup with battle = true"))
        } else {
            error
        })
    }

    pub(super) fn rule(&self, setup: &Setup<'_>, derivation: &mut Derivation) -> Result<Box<dyn Rule>> {
        let own = |side| self.table_fields(side, setup.has_both_roles);
        match self {
            Self::BuiltIn(ruleset) => (ruleset.build)(setup, derivation),
            Self::Script { script, .. } => ScriptRule::build(script, setup, Side::BOTH.map(own), derivation),
            Self::Function(function) => {
                let names = |side| own(side).iter().map(|field| field.name).collect();
                FunctionRule::build(function, setup, Side::BOTH.map(names), derivation)
            }
        }
    }
}
