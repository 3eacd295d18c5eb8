//! What there is to choose from: the rulesets, the lucks and their fields, and files to start with.

use crate::common::error::{Error, Result};
use crate::input::{Field, Fields, Place, Takes, listed, normalized, unknown};
use crate::luck::{KINDS, LUCK_STARTER, LuckKind};
use crate::metric::{FUNCTIONS, Measure, Metric};
use crate::rules::{RULESETS, Ruleset};
use crate::scenario::{BATTLE_STARTER, FileKeys, Game, Side, UnitFields, chart_fields, keys, table_fields};
use crate::script::{self, BATTLE_FUNCTIONS, DAMAGE_FUNCTIONS, DICE_FUNCTIONS, ScriptFunction};

const BATTLE: &str = "battle";
const SCRIPT: &str = "script";
const LUCK: &str = "luck";

/// The built-in rulesets and the kinds of luck.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Catalogue {
    /// The rulesets.
    pub rulesets: Vec<RulesetEntry>,
    /// The kinds of luck.
    pub lucks: Vec<LuckEntry>,
    /// The fields of a script's attacker, beside the stats that the script reads.
    pub script_attacker: Vec<FieldEntry>,
    /// Those of its defender.
    pub script_defender: Vec<FieldEntry>,
    /// The functions that tohit gives to scripts.
    pub script_functions: Vec<ScriptFunctionEntry>,
    /// The fields that each unit of a battle or a duel takes, beside those of both roles.
    pub duellist: Vec<FieldEntry>,
    /// The keys of a scenario's top, but for its lists of tables and those that matchups inherit.
    pub file_keys: Vec<FieldEntry>,
    /// The keys of a matchup.
    pub matchup_keys: Vec<KeyEntry>,
    /// The keys of a `[[chart]]`, but for `only`.
    pub chart_keys: Vec<FieldEntry>,
    /// The keys of a `[[table]]`.
    pub table_keys: Vec<FieldEntry>,
    /// The metrics, those with arguments last.
    pub metrics: Vec<MetricEntry>,
    /// The measures.
    pub measures: Vec<MetricEntry>,
}

/// A function of the [`Catalogue`], for scripts to call.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct ScriptFunctionEntry {
    /// Such as `uniform`.
    pub name: &'static str,
    /// Such as `uniform(low, high)`.
    pub signature: &'static str,
    /// What it does, in a line.
    pub help: &'static str,
    /// Whether a luck script may call it too.
    pub in_luck: bool,
}

impl ScriptFunctionEntry {
    fn of(function: &ScriptFunction, in_luck: bool) -> Self {
        Self { name: function.name(), signature: function.signature, help: function.help, in_luck }
    }
}

/// A matchup's key of the [`Catalogue`].
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct KeyEntry {
    /// Its name, help and values.
    pub field: FieldEntry,
    /// Whether it holds a table or a list of its own kind, as `sweep` does.
    pub nested: bool,
    /// Whether a sweep and `--set` can set it.
    pub sweepable: bool,
    /// Whether it may stand at the top of the file, for every matchup.
    pub inherited: bool,
    /// Whether a matchup that is no battle takes it.
    pub one_way: bool,
    /// Whether a battle or a duel takes it.
    pub duel: bool,
}

/// A metric or a measure of the [`Catalogue`].
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct MetricEntry {
    /// How it is written, such as `hit_rate` or `at_least(MEASURE, K)`.
    pub name: &'static str,
    /// What it means.
    pub help: &'static str,
}

/// A ruleset of the [`Catalogue`].
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct RulesetEntry {
    /// What `rules` calls it.
    pub name: &'static str,
    /// The game's full name.
    pub game: &'static str,
    /// Each edition's name and what it follows. The default comes first.
    pub editions: Vec<(&'static str, &'static str)>,
    /// The luck of a matchup that names none.
    pub default_luck: &'static str,
    /// An attacker's fields, those of every game last.
    pub attacker: Vec<FieldEntry>,
    /// The defender's, likewise.
    pub defender: Vec<FieldEntry>,
    /// What the model takes for granted or leaves out.
    pub assumptions: &'static [&'static str],
}

/// A kind of luck of the [`Catalogue`].
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct LuckEntry {
    /// What `luck` calls it.
    pub name: &'static str,
    /// What it does.
    pub about: &'static str,
    /// Its options.
    pub options: Vec<FieldEntry>,
}

/// A side's field or a luck's option, with all that a form needs to ask for it.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct FieldEntry {
    /// Its key.
    pub name: &'static str,
    /// What it means.
    pub help: &'static str,
    /// Its value where it is left out.
    pub default: Option<String>,
    /// Whether it must be given.
    pub required: bool,
    /// The values that it takes.
    pub takes: Takes,
    /// The same in words, such as "a whole number from 0 to 3".
    pub takes_in_words: String,
}

/// Lists the rulesets and the kinds of luck.
pub fn catalogue() -> Catalogue {
    let luck =
        |kind: &LuckKind| LuckEntry { name: kind.name, about: kind.about, options: entries(kind.options.iter()) };
    let [script_attacker, script_defender] = Side::BOTH.map(|side| entries(side.common_fields()));
    let metrics = Metric::all_in_summary().map(Metric::declaration).map(|metric| (metric.name, metric.help));
    let key = |(field, scope): (&Field, keys::KeyScope)| KeyEntry {
        field: entry(field),
        nested: scope.is_nested,
        sweepable: scope.is_sweepable,
        inherited: scope.is_inherited,
        one_way: scope.fits(false),
        duel: scope.fits(true),
    };
    let dice_functions = DICE_FUNCTIONS.iter().map(|function| ScriptFunctionEntry::of(function, true));
    let damage_functions =
        DAMAGE_FUNCTIONS.iter().chain(BATTLE_FUNCTIONS).map(|function| ScriptFunctionEntry::of(function, false));
    Catalogue {
        rulesets: RULESETS.iter().map(RulesetEntry::of).collect(),
        lucks: KINDS.iter().map(luck).collect(),
        script_attacker,
        script_defender,
        script_functions: dice_functions.chain(damage_functions).collect(),
        duellist: entries(UnitFields::FIELDS.iter()),
        file_keys: entries(FileKeys::FIELDS.iter()),
        matchup_keys: keys::all().map(key).collect(),
        chart_keys: entries(chart_fields()),
        table_keys: entries(table_fields()),
        metrics: metrics.chain(FUNCTIONS).map(|(name, help)| MetricEntry { name, help }).collect(),
        measures: Measure::ALL.map(|measure| MetricEntry { name: measure.name(), help: measure.help() }).into(),
    }
}

impl RulesetEntry {
    pub(crate) fn of(ruleset: &'static Ruleset) -> Self {
        let Ruleset { name, game, default_luck, assumptions, .. } = *ruleset;
        let [attacker, defender] = Side::BOTH.map(|side| entries(Game::BuiltIn(ruleset).fields(side)));
        Self { name, game, editions: ruleset.editions.to_vec(), default_luck, attacker, defender, assumptions }
    }
}

fn entries<'a>(fields: impl Iterator<Item = &'a Field>) -> Vec<FieldEntry> {
    fields.map(entry).collect()
}

fn entry(field: &Field) -> FieldEntry {
    FieldEntry {
        name: field.name,
        help: field.help,
        default: field.default.map(|default| default().to_string()),
        required: field.default.is_none() && !field.optional,
        takes: field.takes(),
        takes_in_words: field.describe(),
    }
}

/// The ruleset of this name. An error offers the other choices too.
pub(crate) fn ruleset(name: &str, other_choices: impl Iterator<Item = &'static str>) -> Result<&'static Ruleset> {
    Ruleset::named(name).ok_or_else(|| {
        let choices = RULESETS.iter().map(|ruleset| ruleset.name).chain(other_choices);
        unknown("ruleset", name, choices, &Place::Described("the command line".into()))
    })
}

/// The text of a scenario to start from for a ruleset or for `"battle"`, of a rule script for `"script"`, or of a luck
/// script for `"luck"`.
pub fn starter(name: &str) -> Result<String, Error> {
    match normalized(name).as_str() {
        BATTLE => return Ok(BATTLE_STARTER.to_owned()),
        SCRIPT => return Ok(script::STARTER.to_owned()),
        LUCK => return Ok(LUCK_STARTER.to_owned()),
        _ => {}
    }
    let ruleset = ruleset(name, [BATTLE, SCRIPT, LUCK].into_iter())?;
    let Ruleset { name, game, starter, .. } = ruleset;
    let edition = match ruleset.edition_names().split_first() {
        Some((default, others)) => format!("edition = \"{default}\"  # or {}\n", listed(others, "or")),
        None => String::new(),
    };
    Ok(format!(
        r#"# Save this as {name}.toml, and play it with: tohit run {name}.toml --open
title = "Plain dice and entropy: {game}"
seed = 1
fights = 100_000  # of each case
attacks = 100     # in each fight

[[matchup]]
name = "My matchup"
rules = "{name}"
{edition}luck = ["independent", "entropy"]  # a case for each; `tohit rules` lists all seven

# `tohit rules {name}` lists every field. For the chance of death, give the
# attacker such as damage = "2d10+5", and the defender health = 500.
{starter}

# Targets: a run that misses one exits with status 1.
# expect = ["hit_rate <= 95%", "miss_streak_chance(50) < 1%"]

# A case for each value, and charts across them. Any attacker.FIELD or defender.FIELD can be swept.
# [matchup.sweep]
# attacks = [10, 30, 100]
"#
    ))
}
