//! The files that a scenario names, and what there is to say about them.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use indexmap::{IndexMap, IndexSet};

use crate::error::Result;
use crate::input::{Place, Source};
use crate::limits;
use crate::rules::Script;

pub(super) struct Files {
    folder: PathBuf,
    scripts: BTreeMap<String, Arc<Script>>,
    texts: IndexMap<String, String>,
    notices: IndexSet<String>,
}

impl Files {
    pub fn new(folder: Option<&Path>) -> Self {
        let folder = folder.map(Path::to_owned).unwrap_or_default();
        Self { folder, scripts: BTreeMap::new(), texts: IndexMap::new(), notices: IndexSet::new() }
    }

    /// The path of a file that is named at `place`.
    pub fn find(&self, name: &str, place: &Place) -> Result<PathBuf> {
        let path = self.folder.join(name);
        if path.is_file() {
            return Ok(path);
        }
        Err(place
            .error(format!("there is no file {}", path.display()))
            .help("a path starts from the scenario's folder"))
    }

    pub fn script(&mut self, name: &str, place: &Place) -> Result<Arc<Script>> {
        if !self.scripts.contains_key(name) {
            let source = Source::read(&self.find(name, place)?, limits::SCRIPT_BYTES)?;
            self.record(&short_name(name), &source.text);
            self.scripts.insert(name.to_owned(), Arc::new(Script::compile(source)?));
        }
        Ok(self.scripts[name].clone())
    }

    /// Keeps a file's text for `run.json`.
    pub fn record(&mut self, name: &str, text: &str) {
        self.texts.insert(name.to_owned(), text.to_owned());
    }

    pub fn notice(&mut self, notice: String) {
        self.notices.insert(notice);
    }

    /// The texts and the notices.
    pub fn finish(self) -> (Vec<(String, String)>, Vec<String>) {
        (self.texts.into_iter().collect(), self.notices.into_iter().collect())
    }
}

/// A file's name as results show it: they hold no absolute paths.
pub(super) fn short_name(name: &str) -> String {
    let path = Path::new(name);
    path.file_name().filter(|_| path.is_absolute()).map_or_else(|| name.to_owned(), |name| name.display().to_string())
}
