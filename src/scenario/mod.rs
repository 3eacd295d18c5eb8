//! From a file and the command line to checked cases.

mod address;
mod appearance;
mod assign;
mod bad_rows;
mod battle;
mod build;
mod builder;
mod changes;
mod chart;
mod draft;
mod encounter;
mod file_keys;
mod files;
mod flags;
mod formulas;
mod game;
mod groups;
mod inherited;
pub mod keys;
mod known_keys;
mod lineup;
mod luck;
mod matchup;
mod outline;
mod overrides;
mod pairing;
mod range;
mod read_names;
mod record;
mod roster;
mod selection;
mod setting;
mod show;
mod sides;
mod single_lucks;
mod sources;
mod sweep;
mod table;
mod unit;
mod unit_roster;
mod written_values;

use std::collections::BTreeSet;
use std::path::Path;
use std::sync::Arc;
use std::{fmt, io};

pub use builder::{InputValue, MatchupBuilder, ScenarioBuilder};
pub(crate) use chart::chart_fields;
pub(crate) use file_keys::FileKeys;
pub(crate) use files::{Files, short_name};
pub(crate) use game::Game;
pub(crate) use groups::Group;
use inherited::Inherited;
pub(crate) use luck::{LuckChoice, split_list};
pub(crate) use matchup::Matchup;
pub use overrides::Overrides;
pub(crate) use overrides::{assignment, for_shell};
pub(crate) use setting::{KeyAddress, Setting};
pub(crate) use sides::{Side, UnitFields};
pub(crate) use sources::Sources;
pub(crate) use table::table_fields;
pub(crate) use written_values::WrittenValue;

use crate::battle::BuiltCase;
use crate::case::CaseName;
use crate::common::error::{Error, Result};
use crate::common::limits;
use crate::common::number::grouped;
use crate::input::{DefaultLoader, LoadedFile, Loader, Node, Place, Source, Table, Value};
use crate::metric::Grouping;
use crate::model::label::SweepColumn;
use crate::request::{ChartRequest, FORMAT, Format, Precision, RunInputs, Show, TableRequest};

pub(crate) const BATTLE_STARTER: &str = include_str!("battle_starter.toml");

/// Matchups to play, checked and ready to [`run`](Self::run).
pub struct Scenario {
    pub(crate) title: String,
    pub(crate) seed: u64,
    pub(crate) matchups: Vec<Matchup>,
    pub(crate) columns: Vec<SweepColumn>,
    pub(crate) charts: Vec<ChartRequest>,
    pub(crate) tables: Vec<TableRequest>,
    pub(crate) show: Show,
    pub(crate) precision: Option<Precision>,
    pub(crate) inputs: RunInputs,
    pub(crate) hash_of_scripts: u64,
    /// What `tune` varies unless it is told.
    pub(crate) vary: Vec<Node>,
    pub(crate) sources: Sources,
    formats: Vec<Format>,
}

impl fmt::Debug for Scenario {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Scenario")
            .field("title", &self.title)
            .field("cases", &self.case_count())
            .finish_non_exhaustive()
    }
}

impl Scenario {
    /// Reads the scenario file of this name. It, its scripts and its rosters all come from the loader.
    pub fn load_from(loader: &dyn Loader, name: &str, overrides: &Overrides) -> Result<Self, Error> {
        Self::of_file(loader.title(name), |most| loader.read(name, most), name, loader, overrides)
    }

    pub(crate) fn of_file(
        title: String,
        read: impl FnOnce(u64) -> io::Result<Vec<u8>>,
        name: &str,
        loader: &dyn Loader,
        overrides: &Overrides,
    ) -> Result<Self> {
        let file = LoadedFile::within(limits::SCENARIO_BYTES, title, read(limits::SCENARIO_BYTES + 1))?;
        let mut scenario = Self::of_source(&file.clone().text()?, name, loader, overrides)?;
        scenario.sources.scenario = Some(file);
        Ok(scenario)
    }

    /// Loads it again, from its sources with some changes.
    pub(crate) fn reloaded(&self, sources: &Sources) -> Result<Self> {
        let top = sources.scenario.clone().map(|file| Table::parse(&file.text()?)).transpose()?;
        let (top, command) = (top.as_ref().unwrap_or(&sources.top), self.inputs.command.clone());
        Self::of_table(top, &self.title, Files::new(sources), command, &sources.overrides)
    }

    /// Reads the text of a scenario file. Its scripts and rosters are looked for in the current folder, or, without
    /// the `system` feature, nowhere.
    pub fn parse(text: &str, overrides: &Overrides) -> Result<Self, Error> {
        const NAME: &str = "scenario.toml";
        Self::of_source(&Source::new(NAME.to_owned(), text), NAME, &DefaultLoader::default(), overrides)
    }

    /// Builds a scenario of one matchup from a ruleset's name or a script's path, with its stats in
    /// [`Overrides::set`].
    pub fn of_rules(rules: &str, overrides: &Overrides) -> Result<Self, Error> {
        let place = Place::Described("the command line, where stats go as attacker.FIELD=VALUE".into());
        let (mut top, mut matchup) = (Table::new(&place), Table::new(&place));
        matchup.set("rules", Node::new(rules, &Place::Described(rules.into())));
        top.set("matchup", Node::new(Value::Table(matchup), &place));
        let name = files::short_name(rules);
        Self::of_table(&top, &name, Files::new(&DefaultLoader::default()), overrides.try_command(&name), overrides)
    }

    /// How many cases it has.
    pub fn case_count(&self) -> usize {
        self.matchups.last().map_or(0, |last| last.cases.end)
    }

    /// The kinds of file that it asks to be written as.
    pub fn formats(&self) -> &[Format] {
        &self.formats
    }

    /// What loading remarked on, such as a roster's column that was left out.
    pub fn notices(&self) -> &[String] {
        &self.inputs.notices
    }

    /// For each matchup, its fields such as `attacker.accuracy` that change no case, since every row or unit has its own.
    pub fn overridden_keys(&self) -> Vec<Vec<String>> {
        self.matchups.iter().map(Matchup::overridden_keys).collect()
    }

    fn of_source(source: &Arc<Source>, name: &str, loader: &dyn Loader, overrides: &Overrides) -> Result<Self> {
        let mut files = Files::new(loader);
        files.record(name, &source.text);
        let stem = Path::new(name).file_stem().unwrap_or_default().to_string_lossy();
        Self::of_table(&Table::parse(source)?, &stem, files, overrides.run_command(name), overrides)
    }

    fn of_table(top: &Table, name: &str, mut files: Files<'_>, command: String, overrides: &Overrides) -> Result<Self> {
        files.functions.clone_from(&overrides.functions);
        let file_keys = FileKeys::checked(top)?;
        let seed = file_keys.seed.map_or(Ok(1), |seed| seed.whole_number("seed"))?;
        let formats = [&overrides.formats, &file_keys.formats].into_iter().find(|formats| !formats.is_empty());
        let matchups = read_matchups(top, &mut files, overrides)?;
        let mut scenario = Self {
            title: file_keys.title.unwrap_or_else(|| name.to_owned()),
            seed: overrides.seed.unwrap_or(seed),
            columns: sweep::columns(matchups.iter().map(|matchup| &matchup.sweep))?,
            matchups,
            charts: Vec::new(),
            tables: Vec::new(),
            show: Show::default(),
            precision: None,
            inputs: RunInputs::default(),
            hash_of_scripts: files.hash_of_scripts(),
            vary: file_keys.vary.as_ref().map_or(&[][..], Node::items).to_vec(),
            sources: Sources { top: top.clone(), overrides: overrides.clone(), scenario: None, files: files.loaded() },
            formats: formats.map_or(Format::USUAL.into(), Vec::clone),
        };
        // A fault in the last case must not wait until all the others have run.
        for index in 0..scenario.case_count() {
            scenario.case(index).map_err(|error| bad_rows::refusal(scenario.matchup_of(index)).unwrap_or(error))?;
        }
        for matchup in &scenario.matchups {
            let mut grouped = matchup.targets.iter().filter(|target| target.grouping != Grouping::EachCase);
            grouped.try_for_each(|target| matchup.groups(target).map(drop))?;
        }
        if let Some(charts) = top.get("chart").filter(|_| overrides.varied.is_none()) {
            scenario.charts =
                chart::read_all(&with_style(charts, top), &scenario.matchups, &scenario.columns, overrides.style)?;
        }
        if let Some(tables) = top.get("table").filter(|_| overrides.varied.is_none()) {
            scenario.tables = table::read_all(tables, &scenario.matchups, &scenario.columns, overrides)?;
        }
        let forced = Some(overrides.show.join(",")).filter(|show| !show.is_empty());
        let forced = forced.map(|show| Node::new(show.as_str(), &Place::Described(format!("--show {show}").into())));
        if let Some(show) = forced.as_ref().or(file_keys.show.as_ref()).filter(|_| overrides.varied.is_none()) {
            let lacking = |needs: &[_]| {
                scenario.matchups.iter().map(|matchup| matchup.unmet_need(needs)).reduce(|a, b| b.and(a))?
            };
            scenario.show = show::read(show, lacking)?;
        }
        scenario.precision = show::precision(overrides, &scenario.show)?;
        scenario.inputs = files.finish(command, scenario.to_json(top));
        scenario.inputs.style = overrides.style.or(file_keys.style).unwrap_or_default();
        scenario.inputs.engine = overrides.engine.unwrap_or(file_keys.engine);
        Ok(scenario)
    }

    /// In place of the error of one case that was played, that of all the bad rows, if a roster has any.
    pub(crate) fn with_bad_rows(&self, error: Error) -> Error {
        self.matchups.iter().filter(|_| error.is_bad_input()).find_map(bad_rows::refusal).unwrap_or(error)
    }

    /// A notice on each `--set` that no script ever read, given what each case left unread.
    pub(crate) fn unread_sets<'a>(&self, unread: impl Fn(usize) -> &'a Vec<String>) -> impl Iterator<Item = String> {
        let keys = indexmap::IndexSet::<_>::from_iter(self.matchups.iter().flat_map(|matchup| &matchup.assigned));
        let is_unread = move |key: &&setting::Key| {
            let takers = self.matchups.iter().filter(|matchup| matchup.assigned.contains(key));
            let mut cases = takers.flat_map(|matchup| matchup.cases_with(key)).peekable();
            cases.peek().is_some() && cases.all(|index| key.is_unread(unread(index)))
        };
        keys.into_iter().filter(is_unread).map(|key| format!("--set {key} changes no case: the script never read it"))
    }

    /// Cases are counted from 0 here, and from 1 wherever users see them.
    pub(crate) fn matchup_of(&self, index: usize) -> &Matchup {
        &self.matchups[self.matchups.partition_point(|matchup| matchup.cases.end <= index)]
    }

    /// The index of a case by the number that users know it by.
    pub(crate) fn case_index(&self, number: u64) -> Result<usize> {
        match self.case_count() {
            count if (1..=count as u64).contains(&number) => Ok(number as usize - 1),
            count => {
                Err(Error::input(format!("there is no case {number}")).help(format!("give --case from 1 to {count}")))
            }
        }
    }

    pub(crate) fn case_name(&self, index: usize) -> CaseName {
        self.matchup_of(index).case_name(index)
    }

    pub(crate) fn case(&self, index: usize) -> Result<BuiltCase> {
        self.matchup_of(index).case(index, self.seed, &[])
    }

    fn to_json(&self, top: &Table) -> serde_json::Value {
        let section =
            |name| Vec::from_iter(top.get(name).into_iter().flat_map(Node::items).map(|it| it.value.to_json()));
        let given = |key| top.get(key).map(|node| node.value.to_json());
        serde_json::json!({
            "format": FORMAT,
            "title": self.title,
            "seed": self.seed,
            "formats": given("formats"),
            "engine": given("engine"),
            "style": given("style"),
            "vary": given("vary"),
            "show": self.show.names(),
            "matchup": self.matchups.iter().map(Matchup::to_json).collect::<Vec<_>>(),
            "chart": section("chart"),
            "table": section("table"),
        })
    }
}

fn read_matchups(top: &Table, files: &mut Files<'_>, overrides: &Overrides) -> Result<Vec<Matchup>> {
    let Some(list) = top.get("matchup") else {
        return Err(top.place.error("the scenario has no [[matchup]]").help("`tohit new flat` prints a starter"));
    };
    let tables = list.some_items("matchup")?;
    if let Some(extra) = tables.get(limits::MATCHUPS) {
        return Err(extra
            .place
            .error(format!("there are more matchups than the limit of {}", grouped(limits::MATCHUPS))));
    }
    let mut inherited = Inherited::read(top, overrides, files)?;
    let (mut matchups, mut names) = (Vec::<Matchup>::new(), BTreeSet::new());
    for node in tables {
        let table = node.table("matchup")?;
        let first_case = matchups.last().map_or(0, |last| last.cases.end);
        let mut matchup = Matchup::read(table, matchups.len() + 1, first_case, &mut inherited, files)?;
        bad_rows::skip(&mut matchup, files)?;
        matchup.notices_on_both().for_each(|notice| files.notice(notice));
        if !names.insert(matchup.name.clone()) {
            let error = table.error("name", format!("two matchups are named \"{}\"", matchup.name));
            return Err(error.help("give each its own name"));
        }
        matchups.push(matchup);
    }
    inherited.finish(files)?;
    Ok(matchups)
}

/// The charts, with the file's `style` in each that has none.
fn with_style(charts: &Node, top: &Table) -> Node {
    let mut items = charts.items().to_vec();
    for item in &mut items {
        if let (Value::Table(chart), Some(style)) = (&mut item.value, top.get("style"))
            && !chart.has("style")
        {
            chart.set("style", style.clone());
        }
    }
    Node::new(Value::List(items), &charts.place)
}

/// The first case of a matchup's text.
#[cfg(test)]
pub(crate) fn built_case(matchup: &str) -> BuiltCase {
    let scenario = Scenario::parse(&format!("[[matchup]]\n{matchup}"), &Overrides::default());
    scenario.and_then(|scenario| scenario.case(0)).unwrap_or_else(|error| panic!("{error}"))
}

/// The same, of a one-way fight.
#[cfg(test)]
pub(crate) fn test_case(matchup: &str) -> crate::case::Case {
    let BuiltCase::OneWay(case) = built_case(matchup) else { panic!("it is a battle") };
    case
}
