//! A scenario and the files beside it, as the page holds them.

use std::io::{self, ErrorKind};

use base64::prelude::{BASE64_STANDARD, Engine};
use serde::Deserialize;
use tohit::{Error, Loader, Overrides, Scenario};
use tsify::Tsify;

#[derive(Clone, Deserialize, PartialEq, Tsify)]
pub struct Project {
    scenario: TextFile,
    files: Vec<ProjectFile>,
}

#[derive(Clone, Deserialize, PartialEq, Tsify)]
pub struct TextFile {
    name: String,
    text: String,
}

#[derive(Clone, Deserialize, PartialEq, Tsify)]
#[serde(untagged)]
pub enum ProjectFile {
    Text(TextFile),
    Binary { name: String, base64: String },
}

impl ProjectFile {
    pub fn name(&self) -> &str {
        let (Self::Text(TextFile { name, .. }) | Self::Binary { name, .. }) = self;
        name
    }

    pub fn bytes(&self) -> io::Result<Vec<u8>> {
        match self {
            Self::Text(file) => Ok(file.text.clone().into_bytes()),
            Self::Binary { base64, .. } => BASE64_STANDARD.decode(base64).map_err(io::Error::other),
        }
    }
}

impl Project {
    pub fn load(&self) -> Result<Scenario, Error> {
        self.load_with(&Overrides::default())
    }

    pub fn load_with(&self, overrides: &Overrides) -> Result<Scenario, Error> {
        let loader = ProjectLoader { main: &ProjectFile::Text(self.scenario.clone()), others: &self.files };
        Scenario::load_from(&loader, &self.scenario.name, overrides)
    }
}

pub struct ProjectLoader<'a> {
    pub main: &'a ProjectFile,
    pub others: &'a [ProjectFile],
}

impl Loader for ProjectLoader<'_> {
    fn read(&self, name: &str, _: u64) -> io::Result<Vec<u8>> {
        let mut files = [self.main].into_iter().chain(self.others);
        files.find(|file| file.name() == name).ok_or(ErrorKind::NotFound)?.bytes()
    }
}
