//! Which fields the unread columns hold, for the line of `columns` that a message offers. Nothing is read on a guess.
//!
//! A column is offered only if its whole header names the field, no other column's does, and its cells suit the field.

use std::collections::BTreeSet;

use super::headers::{ColumnRole, KnownHeaders};
use crate::dice::Die;
use crate::input::{Node, Place, Value, nearest};
use crate::scenario::known_keys::UNITS;
use crate::scenario::setting::{Key, KeyAddress};
use crate::sheet::{Cell, Sheet, header_words, spelling};

/// Each line holds names for one thing, with their words run together.
const SYNONYMS: &[&str] = &[
    "health hp hitpoints life maxhp maxhealth maxlife wounds",
    "damage dmg dam d damagedice damageroll basedamage",
    "hitchance accuracy hitrate hitpercent chancetohit",
    "critchance critrate critpercent criticalchance",
    "critmultiplier critmult criticalmultiplier",
    "critdamage critdmg criticaldamage",
    "dodgechance dodgerate dodgepercent",
    "blockchance blockrate blockpercent",
    "units unit monsters enemies foes creatures members",
    "initiative init",
    "soak damagereduction",
    "regen regeneration",
    "seconds attacktime swingtime",
    "armorclass ac",
    "evasion ev eva",
    "accuracy acc",
    "attack atk",
    "defense defence def",
    "speed spd",
    "level lvl lv",
    "strength str",
    "dexterity dex",
    "constitution con",
    "intelligence int",
    "wisdom wis",
    "charisma cha",
    "agility agi",
];

/// So many rows are looked at.
const SAMPLE: usize = 100;
/// A longer text would crowd a chart.
const LONGEST_NAME: usize = 60;

/// A key of `columns`, and its value.
pub(super) struct Suggestion {
    pub field: String,
    pub template: String,
    pub columns: Vec<usize>,
    /// Whether the header is the field's own name, misspelt or with a unit.
    pub is_near_miss: bool,
}

/// `free` are the roles that nothing sets yet.
pub(super) fn suggestions(
    sheet: &Sheet,
    headers: &KnownHeaders<'_>,
    unread: &[usize],
    free: &[&ColumnRole],
) -> Vec<Suggestion> {
    let mut all = Vec::<Suggestion>::new();
    let mut add = |role: &ColumnRole, template: String, columns: Vec<usize>, is_near_miss: bool| {
        let field = headers.name_of(role);
        if all.iter().all(|other| other.field != field && other.columns.iter().all(|used| !columns.contains(used))) {
            all.push(Suggestion { field, template, columns, is_near_miss });
        }
    };
    let fields =
        free.iter().filter_map(|role| if let ColumnRole::Sets(address) = role { Some((*role, address)) } else { None });
    let fields = Vec::from_iter(fields.filter(|(_, address)| is_wanted(headers, address)));

    if let Some((role, _)) = fields.iter().find(|(_, address)| stat_name(&address.key) == "damage")
        && let Some([count, sides]) = dice_columns(sheet, unread)
    {
        add(role, format!("{{{}}}d{{{}}}", sheet.name_of(count), sheet.name_of(sides)), vec![count, sides], false);
    }
    let texts = Vec::from_iter(unread.iter().map(|column| (*column, sheet.header_text(*column))));
    for (names_it, is_near_miss) in [(is_near_miss as fn(&str, &Key) -> bool, true), (is_synonym, false)] {
        for (role, address) in &fields {
            let named = texts.iter().filter(|(_, header)| names_it(header, &address.key)).map(|(column, _)| *column);
            if let [column] = Vec::from_iter(named.filter(|column| suits(sheet, headers, *column, address)))[..] {
                add(role, template(sheet, column, role), vec![column], is_near_miss);
            }
        }
    }
    if let Some(role) = free.iter().find(|role| matches!(role, ColumnRole::Name))
        && let Some(column) = unread.iter().find(|column| holds_names(sheet, **column))
    {
        add(role, sheet.name_of(*column), vec![*column], false);
    }
    all.sort_by_key(|suggestion| suggestion.columns[0]);
    all
}

fn stat_name(key: &Key) -> String {
    match key {
        Key::Stat(_, name) => spelling(name),
        Key::Units(_) => UNITS.to_owned(),
        _ => spelling(&key.to_string()),
    }
}

/// A script does not say whose stat a word is, but one that only the other side is given is that side's.
fn is_wanted(headers: &KnownHeaders<'_>, address: &KeyAddress) -> bool {
    let Key::Stat(side, name) = &address.key else { return true };
    if headers.keys.vars.has(name) && address.field.is_none() {
        return false;
    }
    let is_others = headers.given(side.other(), name).is_some() && headers.given(*side, name).is_none();
    &**name != "name" && (address.field.is_some() || headers.keys.is_battle || !is_others)
}

/// The field's name with a slip in it, with a unit after it, or under `rows` without its side.
fn is_near_miss(header: &str, key: &Key) -> bool {
    let (stem, name) = (spelling(header.split(['(', '[', '%']).next().unwrap_or(header)), stat_name(key));
    let Key::Stat(side, _) = key else { return stem == name };
    let stem = stem.strip_prefix(side.name()).unwrap_or(&stem);
    // Short words that differ by a letter are different words, and so are `wealth` and `health`.
    let can_be_misspelt = name.len() > 4 && name.chars().next() == stem.chars().next();
    stem == name || (can_be_misspelt && nearest(stem, [name.as_str()]).is_some())
}

/// Another word for the field, or its own at the end of a nested key such as `skills.guard`.
fn is_synonym(header: &str, key: &Key) -> bool {
    let is_in_key = |c: char| c.is_alphanumeric() || c == '_' || c == '.';
    let is_nested = header.chars().all(is_in_key) && header.starts_with(char::is_lowercase);
    let last = if is_nested { header.rsplit('.').next().unwrap_or(header) } else { header };
    let (name, spelt) = (stat_name(key), header_words(last).concat());
    let has_both = |line: &&str| [&name, &spelt].iter().all(|word| line.split(' ').any(|known| known == *word));
    name == spelt || SYNONYMS.iter().any(has_both)
}

/// Whether most of a column's cells are values that the field takes. A script's stat takes numbers and dice.
fn suits(sheet: &Sheet, headers: &KnownHeaders<'_>, column: usize, address: &KeyAddress) -> bool {
    let (notation, place) = (headers.notation(address), Place::Described("".into()));
    let unit = if address.is_chance() && is_in_percent(sheet, column) { "%" } else { "" };
    is_mostly(sheet, column, |cell| {
        let text = notation.strip(&cell.to_string()).replace(',', ".");
        let value = Value::typed(&if text.ends_with('%') { text } else { text + unit });
        match (address.field, &value) {
            _ if matches!(address.key, Key::Units(_)) => {
                headers.keys.cell(address.clone(), Node::new(cell.to_string().as_str(), &place)).is_ok()
            }
            (Some(field), _) => field.normalize(&Node::new(value, &place)).is_ok(),
            (None, Value::Text(text)) => value.is_decimal() || text.parse::<Die>().is_ok(),
            (None, _) => true,
        }
    })
}

fn is_mostly(sheet: &Sheet, column: usize, passes: impl Fn(&Cell) -> bool) -> bool {
    let cells = Vec::from_iter(sheet.cells(column).take(SAMPLE));
    cells.iter().filter(|cell| passes(cell)).count() * 2 > cells.len()
}

/// The columns of a number of dice and of their sides.
fn dice_columns(sheet: &Sheet, unread: &[usize]) -> Option<[usize; 2]> {
    let find = |names: &str| {
        unread.iter().copied().find(|column| {
            let mut words = header_words(&sheet.header_text(*column));
            words.retain(|word| !["damage", "dmg", "of"].contains(&word.as_str()));
            let is_named = names.split(' ').any(|name| name == words.concat().replace("die", "dice"));
            is_named && is_mostly(sheet, *column, |cell| matches!(Value::typed(&cell.to_string()), Value::Whole(0..)))
        })
    };
    let count = find("dicecount dicenumber dicenum dicemultiplier diceamount numberdice numdice");
    match (count, find("dicesides dicefaces dicesize dicetype sides faces")) {
        (Some(count), Some(sides)) => Some([count, sides]),
        (Some(count), None) => Some([count, find("dice")?]),
        (None, sides) => Some([sides.and_then(|_| find("dice"))?, sides?]),
    }
}

/// Whether a column's bare numbers run from 0 to 100 and not to 1.
fn is_in_percent(sheet: &Sheet, column: usize) -> bool {
    let number = |cell: &Cell| Value::typed(&cell.to_string().replace(',', ".")).as_number();
    is_mostly(sheet, column, |cell| number(cell).is_some_and(|it| it == 0.0 || (1.0..=100.0).contains(&it)))
        && sheet.cells(column).filter_map(number).any(|number| number > 1.0)
}

/// The value of `columns` that reads a column, with a percent sign if it holds chances from 0 to 100.
pub(super) fn template(sheet: &Sheet, column: usize, role: &ColumnRole) -> String {
    let is_chance = matches!(role, ColumnRole::Sets(address) if address.is_chance());
    let name = sheet.name_of(column);
    if is_chance && is_in_percent(sheet, column) { format!("{{{name}}}%") } else { name }
}

fn is_name(cell: &Cell) -> bool {
    let text = cell.to_string();
    cell.is_words() && text.chars().count() <= LONGEST_NAME && !text.contains("://")
}

/// Whether most rows have words of their own here.
fn holds_names(sheet: &Sheet, column: usize) -> bool {
    let cells = sheet.body.iter().take(SAMPLE).filter_map(|row| row.cell(column));
    let names = BTreeSet::from_iter(cells.filter(|cell| is_name(cell)).map(Cell::to_string));
    names.len() * 2 > sheet.body.len().min(SAMPLE)
}

/// A template of the name and of the column that tells most rows of one name apart, if any does.
pub(super) fn longer_name(sheet: &Sheet, name: usize) -> Option<String> {
    const MOST_TRIED: usize = 30;
    let distinct = |other: usize| {
        let pairs = sheet.body.iter().filter(|row| row.cell(name).is_some());
        BTreeSet::from_iter(pairs.map(|row| [name, other].map(|column| row.cell(column).map(Cell::to_string)))).len()
    };
    let is_short = |cell: &Cell| {
        is_name(cell)
            || (!cell.is_words() && cell.name(&Place::Described("".into())).is_ok() && cell.to_string().len() < 20)
    };
    let others = sheet.header.cells.iter().map(|cell| cell.0).take(MOST_TRIED);
    let others = others.filter(|other| sheet.cells(*other).all(is_short)).map(|other| (distinct(other), other));
    let (count, other) = others.min_by_key(|(count, _)| std::cmp::Reverse(*count))?;
    (count > distinct(name)).then(|| format!("{{{}}} {{{}}}", sheet.name_of(name), sheet.name_of(other)))
}
