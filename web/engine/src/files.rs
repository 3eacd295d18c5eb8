//! A scenario and the files beside it, as the page holds them.

use std::io::{self, ErrorKind};

use base64::prelude::{BASE64_STANDARD, Engine};
use serde::Deserialize;
use tohit::{Error, Loader, Overrides, Scenario};

#[derive(Clone, Deserialize, PartialEq)]
pub struct Project {
    scenario: File,
    files: Vec<File>,
}

#[derive(Clone, Deserialize, PartialEq)]
pub struct File {
    pub name: String,
    #[serde(flatten)]
    content: Content,
}

#[derive(Clone, Deserialize, PartialEq)]
#[serde(rename_all = "snake_case")]
enum Content {
    Text(String),
    Base64(String),
}

impl Project {
    pub fn load(&self) -> Result<Scenario, Error> {
        let folder = Folder([&self.scenario].into_iter().chain(&self.files).collect());
        Scenario::load_from(&folder, &self.scenario.name, &Overrides::default())
    }
}

pub struct Folder<'a>(pub Vec<&'a File>);

impl Loader for Folder<'_> {
    fn read(&self, name: &str, _: u64) -> io::Result<Vec<u8>> {
        match &self.0.iter().find(|file| file.name == name).ok_or(ErrorKind::NotFound)?.content {
            Content::Text(text) => Ok(text.clone().into_bytes()),
            Content::Base64(text) => BASE64_STANDARD.decode(text).map_err(io::Error::other),
        }
    }
}
