//! A matchup, and the cases that it stands for.

use std::collections::BTreeSet;
use std::ops::Range;
use std::sync::Arc;

use super::address::UnitNames;
use super::assign::Assigner;
use super::build;
use super::draft::Draft;
use super::file_keys::FileKeys;
use super::files::Files;
use super::game::Game;
use super::inherited::Inherited;
use super::keys::{self, MatchupKeys, Order};
use super::known_keys::{Keys, UNITS};
use super::luck::LuckChoice;
use super::outline::{Outline, set_field};
use super::read_names::ReadNames;
use super::roster::{self, RosterOptions};
use super::setting::{Key, NamedUnit, Setting};
use super::sides::Side;
use super::single_lucks::SingleLucks;
use super::sweep::Sweep;
use super::unit::MatchupUnit;
use super::unit_roster::UnitRoster;
use crate::battle::{Battle, BuiltCase};
use crate::case::CaseName;
use crate::common::error::{Error, Result};
use crate::common::number::spread;
use crate::input::{Fields, Node, Table};
use crate::metric::{Condition, Need};
use crate::model::side::PerSide;

pub(crate) struct Matchup {
    pub name: Arc<str>,
    pub game: Game,
    /// Its cases' places in the scenario, from 0.
    pub cases: Range<usize>,
    pub targets: Vec<Condition>,
    pub(super) sweep: Sweep,
    pub(super) outline: Outline,
    pub(super) units: Option<UnitRoster>,
    pub(super) read_names: ReadNames,
    pub(super) defender_lucks: Vec<LuckChoice>,
    pub(super) unit_names: UnitNames,
    /// The fields that some unit has in some case.
    given_fields: PerSide<BTreeSet<String>>,
    pub(super) luck_labels: Vec<Arc<str>>,
    pub(super) single_lucks: SingleLucks,
    /// The keys that the command line set.
    pub(super) assigned: Vec<Key>,
    /// The keys that `run.json` records as they are written.
    pub(super) written: Table,
}

impl Matchup {
    pub(super) fn read(
        table: &Table,
        number: usize,
        first_case: usize,
        inherited: &mut Inherited<'_>,
        files: &mut Files<'_>,
    ) -> Result<Self> {
        if let Some(key) = FileKeys::names().find(|key| table.has(key)) {
            let error = table.error(key, format!("`{key}` belongs to the whole scenario"));
            return Err(error.help("move it above the first [[matchup]]"));
        }
        table.allow("matchup key", keys::names(|_| true))?;
        RosterOptions::check_all(table)?;
        let MatchupKeys { name, rules, order, .. } = MatchupKeys::read(table)?;
        let game = Game::named(&rules, table.place_of("rules"), files)?;
        let (is_battle, own_keys) = (inherited.is_battle(table, files)?, inherited.keys(table, &game)?);
        let (lucks, vars) = (inherited.lucks(table, &game, files)?, inherited.vars(table)?);
        let mut single_lucks = SingleLucks::default();
        let [crit_lucks, defender_lucks] = single_lucks.add_named(table, &inherited.assignments, files)?;
        let mut read_names = inherited.formula_names(table);
        let luck_scripts = lucks.iter().chain(&crit_lucks).chain(&defender_lucks).filter_map(LuckChoice::script);
        luck_scripts.chain(game.script()).for_each(|script| read_names.add_script(script));

        let (names, units) = (&read_names, None);
        let keys =
            Keys { game: &game, lucks: &lucks, defender_lucks: &defender_lucks, is_battle, names, vars: &vars, units };
        let random_order = (order == Order::Random).then(|| table.place_of("order").clone());
        let mut outline = Outline::new(table, &keys, own_keys, random_order)?;
        let units = roster::read_units(table, &keys, &outline, files)?;
        let keys = Keys { units: units.as_ref(), ..keys };
        outline.read_sides(table, &keys)?;
        let mut sweep = Sweep::read(table, &keys, &outline, first_case, files)?;
        for key in sweep.keys().filter(|key| inherited.is_forced(&key.to_string())) {
            files.notice(format!("{key} is swept, and a sweep overrides --{key}; take it out of [matchup.sweep]"));
        }
        let (mut varied, mut assigned) = (Vec::new(), Vec::new());
        let mut assigner =
            Assigner { keys: &keys, names: sweep.unit_names(&outline), outline: &mut outline, sweep: &mut sweep };
        for assignment in &mut inherited.assignments {
            let Some(key) = assigner.assign(assignment, files)? else { continue };
            assigned.push(key.clone());
            varied.extend(assignment.replaces_sweep.then_some(key));
        }
        sweep.relabel_encounters(&assigned);
        let unit_names = sweep.unit_names(&outline);
        sweep.drop_unused_health(&keys, &outline, files);

        let is_swept =
            |option: &str| sweep.keys().chain(&varied).any(|key| matches!(key, Key::Luck(swept) if **swept == *option));
        let luck_labels: Vec<_> = outline.lucks.iter().map(|luck| luck.label(is_swept)).collect();
        let mut seen = BTreeSet::new();
        if let Some((label, luck)) = luck_labels.iter().zip(&lucks).find(|(label, _)| !seen.insert(*label)) {
            let error = luck.options.place.error(format!("two lucks of one matchup have the label `{label}`"));
            return Err(error.help("take one out, or give it a `label`"));
        }
        for Setting { key, node, .. } in sweep.axes().flatten().flat_map(|row| &row.settings) {
            if let Key::Matchup(key @ ("crit_luck" | "defender_luck")) = key {
                single_lucks.add(key, node, files)?;
            }
        }
        let given_fields = Side::BOTH.map(|side| {
            let own = outline.sides[side].iter().flat_map(|unit| unit.values.names());
            BTreeSet::from_iter(own.chain(sweep.fields(side))).into_iter().map(str::to_owned).collect()
        });
        let mut written = table.clone();
        written.entries.retain(|entry| ["roster", UNITS].contains(&entry.key.as_str()));
        let targets = table.get("expect").map_or(&[][..], Node::items).iter().map(Condition::read);
        let matchup = Self {
            name: name.unwrap_or_else(|| format!("{} {number}", game.stem())).into(),
            cases: first_case..first_case + sweep.points() * lucks.len(),
            targets: targets.collect::<Result<_>>()?,
            assigned,
            written,
            game,
            sweep,
            outline,
            units,
            read_names,
            defender_lucks,
            unit_names,
            given_fields,
            luck_labels,
            single_lucks,
        };
        matchup.targets.iter().try_for_each(|target| matchup.check_measurable(target))?;
        Ok(matchup)
    }

    /// The first of these that none of its cases can have.
    pub(super) fn unmet_need(&self, needs: &[Need]) -> Option<Need> {
        let gives = |side: Side, name: &str| self.given_fields[side].contains(name);
        let deals = match &self.game {
            game if game.deals() => true,
            game if game.takes_over("crit_damage") => false,
            _ => gives(Side::Attacker, "crit_damage"),
        };
        needs.iter().copied().find(|need| !match need {
            Need::Damage => deals || gives(Side::Attacker, "damage") || gives(Side::Defender, "health"),
            Need::Health => gives(Side::Defender, "health"),
            Need::Battle => self.outline.is_battle,
            Need::Seconds | Need::Speed => gives(Side::Attacker, "seconds"),
            Need::Defenders => self.outline.keys.has("defenders") || self.sweep.sets(&Key::Matchup("defenders")),
        })
    }

    /// The places of `most` cases at most, from sweep points that are evenly spread, with their lucks together.
    pub fn sample_of_cases(&self, most: usize) -> impl Iterator<Item = usize> {
        let lucks = self.luck_labels.len();
        let points = spread(self.cases.len() / lucks, (most / lucks).max(1));
        points.flat_map(move |point| self.cases.clone().skip(point * lucks).take(lucks)).take(most)
    }

    pub fn check_measurable(&self, condition: &Condition) -> Result<()> {
        self.unmet_need(condition.metric.needs()).map_or(Ok(()), |need| {
            let message = format!("`{}` needs `{}` in \"{}\"", condition.metric, need.key(), self.name);
            Err(condition.place.error(message).help(need.remedy()))
        })
    }

    pub(super) fn is_named(
        &self,
        point: usize,
        side: Side,
        unit: &MatchupUnit,
        named: &NamedUnit,
        field: &str,
    ) -> bool {
        match self.unit_names.is_row(side, named) {
            true => self.sweep.has_row(point, side, named),
            false => unit.is_named(&named.canonical_name, field),
        }
    }

    /// A case's sweep point and luck.
    pub(super) fn coordinates(&self, index: usize) -> (usize, usize) {
        let (own, lucks) = (index - self.cases.start, self.luck_labels.len());
        (own / lucks, own % lucks)
    }

    /// The length of each axis of the sweep, and last the number of lucks.
    pub(super) fn shape(&self) -> impl Iterator<Item = usize> {
        self.sweep.axes().map(<[_]>::len).chain([self.luck_labels.len()])
    }

    /// Where a case lies in that shape.
    pub(super) fn positions(&self, index: usize) -> impl Iterator<Item = usize> {
        let (point, luck) = self.coordinates(index);
        self.sweep.positions(point).chain([luck])
    }

    /// The cases in which a key has a value.
    pub(super) fn cases_with(&self, key: &Key) -> impl Iterator<Item = usize> {
        let fields = Vec::from_iter(Side::BOTH.into_iter().filter_map(|side| Some((side, key.field_on(side)?))));
        self.cases.clone().filter(move |index| {
            let outline = self.outline_of(self.coordinates(*index).0, &[]);
            fields.is_empty() || fields.iter().any(|(side, field)| outline.gives(*side, field))
        })
    }

    pub(super) fn retain_rows(&mut self, keep: impl Fn(usize, usize) -> bool) {
        self.sweep.retain_rows(keep);
        self.cases.end = self.cases.start + self.shape().product::<usize>();
    }

    pub(super) fn case_name(&self, index: usize) -> CaseName {
        let (point, luck) = self.coordinates(index);
        CaseName {
            number: index + 1,
            matchup: self.name.clone(),
            point: self.sweep.rows(point).map(|(column, row)| (column.clone(), row.label.clone())).collect(),
            luck: self.luck_labels[luck].clone(),
        }
    }

    /// With the settings of a sweep point applied, and then the changes.
    pub(super) fn outline_of(&self, point: usize, changes: &[Setting]) -> Outline {
        let swept = self.sweep.rows(point).flat_map(|(_, row)| &row.settings).map(|it| (it.key.rank(), it));
        let changes = changes.iter().map(|it| (if it.key.rank() == 0 { 0 } else { u8::MAX }, it));
        let mut settings = Vec::from_iter(swept.chain(changes));
        settings.sort_by_key(|(rank, _)| *rank);
        let mut outline = self.outline.clone();
        for (_, setting) in settings {
            let Key::OfUnit(named, field) = &setting.key else {
                outline.apply(setting);
                continue;
            };
            for side in named.sides() {
                let units =
                    outline.sides[side].iter_mut().filter(|unit| self.is_named(point, side, unit, named, field));
                units.for_each(|unit| set_field(unit, field, setting));
            }
        }
        outline
    }

    fn draft_of(&self, index: usize, changes: &[Setting]) -> Result<Draft> {
        let (point, luck) = self.coordinates(index);
        if let Some(fault) = self.sweep.rows(point).find_map(|(_, row)| row.faults.first()) {
            return Err(fault.error.clone());
        }
        Draft::of(self.outline_of(point, changes), luck, &self.game, &self.single_lucks)
            .map_err(|error| self.in_case(index, error))
    }

    pub fn case(&self, index: usize, seed: u64, changes: &[Setting]) -> Result<BuiltCase> {
        let draft = self.draft_of(index, changes)?;
        build::case(&draft, self.case_name(index), seed).map_err(|error| self.in_case(index, error))
    }

    /// All that a case is built from, but for the seed and the text of its scripts.
    pub fn fingerprint(&self, index: usize, changes: &[Setting]) -> Result<String> {
        let CaseName { matchup, point, luck, .. } = self.case_name(index);
        Ok(format!("{matchup:?} {point:?} {luck:?} {}", self.draft_of(index, changes)?.fingerprint()))
    }

    /// Each formula of a case, with its value.
    pub fn formulas(&self, index: usize) -> Result<Vec<String>> {
        self.outline_of(self.coordinates(index).0, &[]).formulas()
    }

    /// Says in which case an error came up, and with which rows.
    pub(super) fn in_case(&self, index: usize, error: Error) -> Error {
        let (name, rows) = (self.case_name(index), self.sweep.rows(self.coordinates(index).0));
        let origins =
            indexmap::IndexSet::<_>::from_iter(rows.filter_map(|(_, row)| Some(row.origin.as_ref()?.to_string())));
        let error = origins.iter().fold(error, |error, origin| error.note(format!("with {origin}")));
        if name.point.is_empty() { error } else { error.note(format!("in {name}")) }
    }

    /// The attacks that all its cases play. A battle counts for as many as a fight has by default.
    pub fn attacks_in_all(&self) -> f64 {
        let attacks = (0..self.sweep.points()).map(|point| {
            let swept = self.sweep.rows(point).flat_map(|(_, row)| &row.settings).find(|set| set.key == Key::ATTACKS);
            swept.and_then(|setting| setting.node.value.as_number())
        });
        let length = MatchupKeys::read(&self.outline.keys).map_or([0.0; 2], |keys| {
            [
                keys.fights as f64,
                if self.outline.is_battle { Battle::NOMINAL_ATTACKS as f64 } else { keys.attacks as f64 },
            ]
        });
        attacks.map(|swept| swept.unwrap_or(length[1])).sum::<f64>() * length[0] * self.luck_labels.len() as f64
    }
}
