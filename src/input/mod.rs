//! What users write, in files, cells and arguments, as values that remember where they were written.

mod choices;
mod field_types;
mod fields;
#[cfg(feature = "system")]
mod folder;
mod loader;
mod names;
mod toml_error;
mod value;

pub(crate) use choices::{Named, named};
pub(crate) use field_types::{Chance, Multiplier};
pub use fields::Takes;
pub(crate) use fields::{Field, FieldType, Fields, fields};
#[cfg(feature = "system")]
pub use folder::FolderLoader;
#[cfg(feature = "system")]
pub(crate) use folder::{FolderLoader as DefaultLoader, read_file};
pub(crate) use loader::LoadedFile;
#[cfg(not(feature = "system"))]
pub(crate) use loader::MemoryLoader as DefaultLoader;
pub use loader::{Loader, MemoryLoader};
pub(crate) use names::{listed, nearest, normalized, quoted, unknown};
pub(crate) use value::{Entry, Node, Table, Value};

pub(crate) use crate::common::source::{Place, Source};
