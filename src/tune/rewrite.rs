//! A scenario's files with tuned values where the old ones stood.
//!
//! A place may serve more than its key, as a cell serves both sides and a matchup's field all its rows. So an edit is
//! kept only if the edited files load as the same cases that `--set` gives.

use indexmap::IndexMap;

use super::amount::{Amount, written};
use super::edit::{Edit, FileText};
use super::stat;
use super::tuning::StatChange;
use crate::common::error::{Error, Result};
use crate::input::{LoadedFile, Place, Takes, Value};
use crate::scenario::{Scenario, Sources, short_name};

/// One of a scenario's files, with [new values](Scenario::files_with) in it.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct EditedFile {
    /// What messages call it, which for a file on a disk is its path.
    pub title: String,
    /// All of it.
    pub bytes: Vec<u8>,
}

/// A cell may hold the old number several times, as `2 Goblin, 2 Ogre` does.
const MOST_CANDIDATES: usize = 8;

/// A change, and which of its candidate edits to make.
type Choice<'a> = (&'a StatChange, usize);

impl Scenario {
    /// Puts each value where its key's present one is written. Gives the files that change, and the changes that have
    /// no place of their own in any. Nothing is written.
    pub fn files_with(&self, values: &[(String, String)]) -> Result<(Vec<EditedFile>, Vec<StatChange>), Error> {
        let change = |(key, new): &(String, String)| {
            let (_, present) = stat::find(self, key, &Place::Described(key.as_str().into()))?;
            let (old, places) = (written(&present[0].value), present.into_iter().map(|node| node.place).collect());
            Ok(StatChange { key: key.clone(), old, new: new.clone(), places })
        };
        Ok(self.edited_files(&values.iter().map(change).collect::<Result<Vec<_>>>()?))
    }

    pub(crate) fn edited_files(&self, changes: &[StatChange]) -> (Vec<EditedFile>, Vec<StatChange>) {
        let mut choices = Vec::from_iter(changes.iter().map(|change| (change, 0)));
        let sources = self.checked_sources(&choices).or_else(|| {
            let works = |choice: &Choice<'_>| self.checked_sources(&[*choice]).is_some();
            let chosen = |change| (0..MOST_CANDIDATES).map(|candidate| (change, candidate)).find(works);
            choices = changes.iter().filter_map(chosen).collect();
            self.checked_sources(&choices)
        });
        let is_placed = |change: &StatChange| sources.is_some() && choices.iter().any(|(own, _)| own.key == change.key);
        let pairs = sources.iter().flat_map(Sources::all).zip(self.sources.all());
        let changed = pairs.filter(|(new, old)| new.bytes != old.bytes);
        let files =
            changed.map(|(LoadedFile { title, bytes }, _)| EditedFile { title: title.clone(), bytes: bytes.clone() });
        (files.collect(), changes.iter().filter(|change| !is_placed(change)).cloned().collect())
    }

    /// The sources with these edits, if they make these changes and no other.
    fn checked_sources(&self, choices: &[Choice<'_>]) -> Option<Sources> {
        let sources = self.edited_sources(choices)?;
        let edited = self.reloaded(&sources).ok()?;
        let with_flags = |mut sources: Sources| {
            sources.overrides.set.extend(choices.iter().map(|(change, _)| change.assignment()));
            self.reloaded(&sources).ok()
        };
        let [wanted, got] = [with_flags(self.sources.clone())?, with_flags(sources.clone())?];
        let inputs = |scenario: &Self, index: usize| scenario.matchup_of(index).fingerprint(index, &[]).ok();
        let is_same = wanted.case_count() == got.case_count()
            && (0..wanted.case_count()).all(|index| inputs(&wanted, index) == inputs(&got, index));
        (is_same && choices.iter().all(|(change, _)| edited.has_new_value(change))).then_some(sources)
    }

    fn has_new_value(&self, change: &StatChange) -> bool {
        let is_new =
            |value: &Value| amount(&change.new).zip(amount(&value.to_string())).is_some_and(|(a, b)| a.is_same(&b));
        (0..self.case_count()).all(|index| {
            let matchup = self.matchup_of(index);
            let values = matchup.address(index, &change.key, &change.places[0]).map(|own| matchup.values(index, &own));
            values.iter().flatten().all(|node| is_new(&node.value))
        })
    }

    fn edited_sources(&self, choices: &[Choice<'_>]) -> Option<Sources> {
        let mut edits = IndexMap::<usize, (FileText, Vec<Edit>)>::new();
        for (change, candidate) in choices {
            let (old, new) = (amount(&change.old)?, amount(&change.new)?);
            for place in &change.places {
                let (number, file) = self.file_at(place)?;
                if !edits.contains_key(&number) {
                    edits.insert(number, (FileText::decode(&file.bytes)?, Vec::new()));
                }
                let (text, own) = &mut edits[&number];
                let candidates = text.edits(place, &old, &new);
                own.push(candidates.get(*candidate).or(candidates.last().filter(|_| change.places.len() > 1))?.clone());
            }
        }
        let mut sources = self.sources.clone();
        for (number, (text, edits)) in edits {
            sources.all_mut().nth(number)?.bytes = text.edited(edits)?;
        }
        Some(sources)
    }

    /// The file that a place is in, with its number among the sources.
    fn file_at(&self, place: &Place) -> Option<(usize, &LoadedFile)> {
        let title = match place {
            Place::Span(source, _) => &source.name,
            Place::Cell { file, .. } => {
                &self.sources.files.iter().find(|(name, _)| short_name(name) == **file)?.1.title
            }
            Place::Described(_) => return None,
        };
        self.sources.all().enumerate().find(|(_, file)| file.title == *title)
    }
}

/// Of a value that was tuned, and so is a chance if it is a ratio.
fn amount(text: &str) -> Option<Amount> {
    Amount::of(&Value::typed(text), Some(&Takes::Chance))
}
