//! Following matchups, lucks and rows through a change of their names.

use std::sync::Arc;

use indexmap::{IndexMap, IndexSet};

use super::case_place::CasePlace;
use super::snapshot::Snapshot;
use crate::model::label::Label;

/// A part of a case's place that is a name.
#[derive(Clone, PartialEq, Eq, Hash)]
enum NamedPart {
    Matchup,
    Luck { matchup: Arc<str> },
    Sweep { matchup: Arc<str>, key: Arc<str> },
}

type NamesByPart = IndexMap<NamedPart, IndexSet<Arc<str>>>;

impl Snapshot {
    /// Gives its matchups, lucks and rows the names that took their place in a new run, with a note on each. Otherwise
    /// a [comparison](Self::compare) has their cases as removed and added.
    pub fn follow_renames(&mut self, new: &Self) {
        // The other parts are found by their matchup's name, so that comes first.
        for of_matchups in [true, false] {
            let new_names = new.names_by_part();
            let mut renames = IndexMap::new();
            for (part, old) in self.names_by_part() {
                let Some(new) = new_names.get(&part).filter(|_| (part == NamedPart::Matchup) == of_matchups) else {
                    continue;
                };
                let (gone, came) = (&old - new, new - &old);
                if gone.len() == came.len() {
                    renames.extend(gone.into_iter().map(|old| (part.clone(), old)).zip(came));
                }
            }
            for (part, name) in self.cases.iter_mut().flat_map(|case| names_of(&mut case.place)) {
                if let Some(new) = renames.get(&(part, name.clone())) {
                    *name = Arc::clone(new);
                }
            }
            let notes = renames.iter().map(|((_, old), new)| format!("“{new}” is compared with “{old}”."));
            self.notes.extend(IndexSet::<_>::from_iter(notes).into_iter().take(MOST_NOTES));
        }
    }

    fn names_by_part(&self) -> NamesByPart {
        let mut names = NamesByPart::new();
        for case in &self.cases {
            for (part, name) in names_of(&mut case.place.clone()) {
                names.entry(part).or_default().insert(name.clone());
            }
        }
        names
    }
}

const MOST_NOTES: usize = 5;

fn names_of(CasePlace { matchup, luck, point, .. }: &mut CasePlace) -> Vec<(NamedPart, &mut Arc<str>)> {
    let mut names = vec![(NamedPart::Luck { matchup: matchup.clone() }, luck)];
    for (key, label) in point {
        if let Label::Text(name) = label {
            names.push((NamedPart::Sweep { matchup: matchup.clone(), key: key.clone() }, name));
        }
    }
    names.push((NamedPart::Matchup, matchup));
    names
}
