//! `rules` and `new`: what there is to choose from, and files to start with.

use super::terminal::{table, wrapped};
use crate::error::Result;
use crate::input::{Field, Place, listed, plain, unknown};
use crate::luck::{KINDS, LuckKind};
use crate::rules::{RULESETS, Ruleset, SCRIPT_STARTER};
use crate::scenario::{Game, Side};

const SCRIPT: &str = "script";

pub(super) fn describe(name: Option<&str>) -> Result<String> {
    let Some(name) = name else { return Ok(overview()) };
    if let Some(kind) = KINDS.iter().find(|kind| kind.name == plain(name)) {
        return Ok(describe_luck(kind));
    }
    Ok(describe_ruleset(ruleset(name, KINDS.iter().map(|kind| kind.name))?))
}

fn ruleset(name: &str, other_choices: impl Iterator<Item = &'static str>) -> Result<&'static Ruleset> {
    Ruleset::named(name).ok_or_else(|| {
        let choices = RULESETS.iter().map(|ruleset| ruleset.name).chain(other_choices);
        unknown("ruleset", name, choices, &Place::Described("the command line".into()))
    })
}

fn text_table<const N: usize>(header: [&str; N], rows: impl Iterator<Item = [String; N]>) -> String {
    table(header.map(str::to_owned).into(), rows.map(Vec::from).collect(), |_| false)
}

fn overview() -> String {
    let rulesets =
        RULESETS.iter().map(|ruleset| [ruleset.name.into(), ruleset.game.into(), ruleset.edition_names().join(", ")]);
    let options = |kind: &LuckKind| kind.options.iter().map(|option| option.name).collect::<Vec<_>>().join(", ");
    let lucks = KINDS.iter().map(|kind| [kind.name.into(), kind.about.into(), options(kind)]);
    format!(
        "{}\n\n{}\n\n`tohit rules NAME` lists the fields of one. `tohit new script` starts a rule of your own.",
        text_table(["RULESET", "GAME", "EDITIONS"], rulesets),
        text_table(["LUCK", "WHAT IT DOES", "OPTIONS"], lucks),
    )
}

fn fields<'a>(title: &str, fields: impl Iterator<Item = &'a Field>) -> String {
    let row = |field: &Field| {
        let absent = if field.optional { "" } else { "required" };
        let default = field.default.map_or_else(|| absent.to_owned(), |default| default().to_string());
        [field.name.to_owned(), default, format!("{} Takes {}.", field.help, field.describe())]
    };
    text_table([title, "DEFAULT", "MEANING"], fields.map(row))
}

fn describe_luck(kind: &LuckKind) -> String {
    let options =
        if kind.options.is_empty() { "It has no options.".to_owned() } else { fields("OPTION", kind.options.iter()) };
    format!("{}\n\n{options}", wrapped(&format!("{}: ", kind.name), kind.about))
}

fn describe_ruleset(ruleset: &'static Ruleset) -> String {
    let mut parts = vec![format!("{}: {}. The default luck is {}.", ruleset.name, ruleset.game, ruleset.default_luck)];
    if !ruleset.editions.is_empty() {
        let rows = ruleset.editions.iter().enumerate().map(|(index, (name, about))| {
            [format!("{name}{}", if index == 0 { " (default)" } else { "" }), (*about).to_owned()]
        });
        parts.push(text_table(["EDITION", "FOLLOWS"], rows));
    }
    parts.extend(Side::BOTH.map(|side| fields(&side.name().to_uppercase(), Game::BuiltIn(ruleset).fields(side))));
    parts.push(ruleset.assumptions.iter().map(|assumption| wrapped("- ", assumption) + "\n").collect());
    parts.join("\n\n")
}

pub(super) fn starter(name: &str) -> Result<String> {
    if plain(name) == SCRIPT {
        return Ok(SCRIPT_STARTER.to_owned());
    }
    let ruleset = ruleset(name, [SCRIPT].into_iter())?;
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
