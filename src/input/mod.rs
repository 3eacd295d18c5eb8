//! What users write, in files, cells and arguments, as values that remember where they were written.

mod fields;
mod names;
mod source;
mod value;

pub(crate) use fields::{Chance, Field, FieldType, Fields, Multiplier, Named, fields, named};
pub(crate) use names::{listed, nearest, plain, unknown};
pub(crate) use source::{Place, Source, read_bytes};
pub(crate) use value::{Entry, Node, Table, Value};
