//! Files on a disk.

use std::fs::File;
use std::io::{self, ErrorKind, Read};
use std::path::{Path, PathBuf};

use super::loader::Loader;

/// The files in and around a folder; by default, the current one.
#[derive(Clone, Debug, Default)]
pub struct FolderLoader(PathBuf);

impl FolderLoader {
    /// Names are paths that start from this folder.
    pub fn new(folder: impl Into<PathBuf>) -> Self {
        Self(folder.into())
    }
}

impl Loader for FolderLoader {
    fn read(&self, name: &str, most: u64) -> io::Result<Vec<u8>> {
        // A pipe or a device might never answer.
        let path = Some(self.0.join(name)).filter(|path| path.is_file());
        read_file(&path.ok_or(ErrorKind::NotFound)?, most)
    }

    fn title(&self, name: &str) -> String {
        self.0.join(name).display().to_string()
    }
}

pub(crate) fn read_file(path: &Path, most: u64) -> io::Result<Vec<u8>> {
    let mut bytes = Vec::new();
    File::open(path)?.take(most).read_to_end(&mut bytes)?;
    Ok(bytes)
}
