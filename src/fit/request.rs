//! What `fit` is asked: its options, and the log and the lucks that they name.

use std::io;
use std::path::Path;

use serde_json::json;

use super::candidate::Candidate;
use super::chain::Recording;
use crate::common::error::{Error, Result};
use crate::common::limits;
use crate::input::{Chance, Field, FieldType, LoadedFile, Loader, Node, Place};
use crate::log::{Chances, HitRule, Log, LogFile, LogLayout, OtherReading, read_tally};
use crate::luck::KINDS;
use crate::request::RunInputs;
use crate::scenario::{Files, for_shell, short_name, split_list};

/// What is known of a log beside its entries, and which lucks to hold against it.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct FitOptions {
    /// What the game showed, such as `"70%"`, where the log does not say. With neither, the chance is estimated.
    pub chance: Option<String>,
    /// The candidates, such as `"prd(cap=5)"` or `"karma.rhai"`. An option that is a range, as in
    /// `"pity(after=60..80)"`, or is `?`, is estimated. By default, the whole family of each kind that can apply.
    pub luck: Vec<String>,
    /// Whether the log began in the middle of play.
    pub midway: bool,
    /// The chance that an entry was written down wrongly, such as `"1%"`.
    pub errors: Option<String>,
    /// The header of a table's outcomes, if it is not `outcome`.
    pub column: Option<String>,
    /// The header of a table's shown chances, if it is none of the usual ones.
    pub chance_column: Option<String>,
    /// The header of a table's fights, if it is none of the usual ones.
    pub fight_column: Option<String>,
    /// `Some(true)` if each line of a text is a fight, and `Some(false)` if the whole log is one. With neither, a log
    /// whose verdict depends on it is refused.
    pub fight_per_line: Option<bool>,
    /// The sheet of a workbook.
    pub sheet: Option<String>,
    /// What counts as a hit among other entries, such as `"5"`, `"legendary,mythic"` or `">=11"`.
    pub hit: Option<String>,
    /// The headers of the columns whose values each have a luck of their own, or `"none"`. By default, those of
    /// players and banners.
    pub by: Vec<String>,
    /// Whether the newest attack comes first. By default it does only where a column of times shows it.
    pub newest_first: Option<bool>,
}

/// A log, and the lucks that may have made it.
pub(crate) struct FitRequest {
    pub(super) title: String,
    pub(super) log: Log,
    pub(super) other_reading: Option<OtherReading>,
    pub(super) candidates: Vec<Candidate>,
    pub(super) recording: Recording,
    pub(super) inputs: RunInputs,
}

impl FitRequest {
    /// `title` is what messages call the log's file. Scripts come from the loader.
    pub fn read(
        title: String,
        read: impl FnOnce(u64) -> io::Result<Vec<u8>>,
        loader: &dyn Loader,
        options: &FitOptions,
    ) -> Result<Self> {
        let (name, layout) = (short_name(&title), options.layout()?);
        let file = LoadedFile::within(limits::FILE_BYTES, title, read(limits::FILE_BYTES + 1))?;
        let LogFile { log, other, title: source, text, notices } = LogFile::read(file, &name, &layout)?;
        let mut files = Files::new(loader);
        files.record(&source, &text);
        notices.into_iter().for_each(|notice| files.notice(notice));
        let title = Path::new(&name).file_name().unwrap_or_default().display().to_string();
        Self::new(title, &name, log, other, files, options)
    }

    pub(super) fn of_tally(tally: &str, loader: &dyn Loader, options: &FitOptions) -> Result<Self> {
        if let Some(flag) = options.layout_flags().first() {
            return Err(Error::input(format!("{flag} is for a log's file, and a tally has none")).help("take it out"));
        }
        let log = read_tally(&argument("--tally", tally))?;
        let name = format!("{}/{}", log.hits(), log.attacks());
        Self::new(format!("the tally {name}"), &name, log, None, Files::new(loader), options)
    }

    /// `name` is the file's, or else the tally itself.
    fn new(
        title: String,
        name: &str,
        mut log: Log,
        mut other_reading: Option<OtherReading>,
        mut files: Files<'_>,
        options: &FitOptions,
    ) -> Result<Self> {
        let chance = chance_of("--chance", options.chance.as_deref())?;
        let errors = chance_of("--errors", options.errors.as_deref())?.unwrap_or(0.0);
        if errors >= 0.5 {
            let error = Error::input("--errors must be below 50%").note("at 50%, a log says nothing at all");
            return Err(error.help("give the share of entries that may be wrong, such as 1%"));
        }
        for log in [&mut log].into_iter().chain(other_reading.as_mut().map(|other| &mut other.log)) {
            log.chances = log.chances.take().or(chance.map(Chances::Fixed));
        }
        files.home = "the current folder";
        let candidates = candidates(&options.luck, &log, &mut files)?;
        let (source, lucks) = (if log.is_tally { "tally" } else { "log" }, candidates.iter().map(Candidate::to_json));
        let asked = json!({
            source: name, "chance": chance, "luck": Vec::from_iter(lucks), "midway": options.midway, "errors": errors
        });
        let inputs = files.finish(options.command(name, log.is_tally), asked);
        Ok(Self {
            title,
            log,
            other_reading,
            candidates,
            recording: Recording { midway: options.midway, errors },
            inputs,
        })
    }
}

impl FitOptions {
    fn layout(&self) -> Result<LogLayout<'_>> {
        let by = self.by.iter().flat_map(|headers| headers.split(',')).map(str::trim).filter(|it| *it != "none");
        Ok(LogLayout {
            column: self.column.as_deref(),
            chance_column: self.chance_column.as_deref(),
            fight_column: self.fight_column.as_deref(),
            by: (!self.by.is_empty()).then(|| by.collect()),
            sheet: self.sheet.as_deref().map(|sheet| argument("--sheet", sheet)),
            hit: self.hit.as_deref().map(|hit| HitRule::read(&argument("--hit", hit))).transpose()?,
            chance: chance_of("--chance", self.chance.as_deref())?,
            fight_per_line: self.fight_per_line,
            newest_first: self.newest_first,
        })
    }

    /// The flags that say how to read a file, with their values.
    fn layout_flags(&self) -> Vec<String> {
        let by = (!self.by.is_empty()).then(|| self.by.join(","));
        let mut words = given([
            ("--hit", &self.hit),
            ("--column", &self.column),
            ("--chance-column", &self.chance_column),
            ("--fight-column", &self.fight_column),
            ("--by", &by),
            ("--sheet", &self.sheet),
        ]);
        let fights = self.fight_per_line.map(|per_line| if per_line { "--fight-per-line" } else { "--one-fight" });
        let order = self.newest_first.map(|is_newest| if is_newest { "--newest-first" } else { "--oldest-first" });
        words.extend(fights.into_iter().chain(order).map(str::to_owned));
        words
    }

    /// The shell command that asks the same.
    fn command(&self, log: &str, is_tally: bool) -> String {
        let luck = (!self.luck.is_empty()).then(|| self.luck.join(","));
        let flags = given([("--chance", &self.chance), ("--luck", &luck), ("--errors", &self.errors)]);
        let flags = [flags, self.layout_flags()].concat();
        let start = ["tohit", "fit"].into_iter().chain(is_tally.then_some("--tally")).chain([log]);
        let words = start.chain(flags.iter().map(String::as_str)).chain(self.midway.then_some("--midway"));
        Vec::from_iter(words.map(for_shell)).join(" ")
    }
}

/// Each flag that has a value, followed by it.
fn given<const N: usize>(flags: [(&str, &Option<String>); N]) -> Vec<String> {
    flags.into_iter().filter_map(|(flag, value)| Some([flag.to_owned(), value.clone()?])).flatten().collect()
}

fn argument(flag: &str, text: &str) -> Node {
    Node::new(text, &Place::Described(format!("{flag} {text}").into()))
}

fn chance_of(flag: &'static str, text: Option<&str>) -> Result<Option<f64>> {
    text.map(|text| Ok(Chance::read(&argument(flag, text), &Field::of::<Chance>(flag, ""))?.0)).transpose()
}

fn candidates(named: &[String], log: &Log, files: &mut Files<'_>) -> Result<Vec<Candidate>> {
    let list = named.join(",");
    let place = argument("--luck", &list).place;
    if named.is_empty() {
        // Any luck gives any number of hits, at the right chance.
        let tells_lucks_apart = !log.is_tally || log.chances.is_some();
        let kinds = KINDS.iter().take(if tells_lucks_apart { KINDS.len() } else { 1 });
        if !tells_lucks_apart {
            files.notice(
                "With no --chance, a tally cannot tell lucks apart, so only independent rolls are tried.".to_owned(),
            );
        }
        return kinds.map(|kind| Candidate::family(kind, &place, files, log)).collect();
    } else if split_list(&list).count() > limits::CANDIDATES {
        return Err(Error::input(format!("--luck names more lucks than the limit of {}", limits::CANDIDATES)));
    }
    let mut candidates = Vec::<Candidate>::new();
    for text in split_list(&list) {
        let candidate = Candidate::named(text, &place, files, log)?;
        if candidates.iter().any(|earlier| earlier.label == candidate.label) {
            return Err(Error::input(format!("--luck names `{}` twice", candidate.label)).help("take one out"));
        }
        candidates.push(candidate);
    }
    Ok(candidates)
}
