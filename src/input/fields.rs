//! Typed fields. One declaration gives the struct, its checks, its defaults and its entry in `tohit rules`.

use std::ops::RangeInclusive;

use super::{Node, Table, Value};
use crate::common::error::Result;
use crate::common::limits;
use crate::common::number::grouped;

/// Declares a struct that is read from a table. Each line is `name: Type [range] = default`, the last two optional.
macro_rules! fields {
    ($(#[$meta:meta])* $vis:vis struct $name:ident {
        $($(#[doc = $help:literal])+
        $field:ident: $type:ty $([$min:literal $(..)? $(..= $max:expr)?])? $(= $default:literal)?,)*
    }) => {
        $(#[$meta])*
        $vis struct $name {
            $($(#[doc = $help])+ $vis $field: $type,)*
        }

        impl $crate::input::Fields for $name {
            const FIELDS: &[$crate::input::Field] = &[$(
                $crate::input::Field::of::<$type>(stringify!($field), concat!($($help),+))
                    $(.at_least($min) $(.at_most($max))?)?
                    $(.or(|| $crate::input::Value::from($default)))?,
            )*];

            fn read(table: &$crate::input::Table) -> $crate::common::error::Result<Self> {
                let [$($field),*] = Self::FIELDS else { unreachable!("one declaration made both lists") };
                Ok(Self { $($field: $field.read(table)?,)* })
            }
        }
    };
}
pub(crate) use fields;

pub(crate) trait Fields: Sized {
    const FIELDS: &[Field];

    /// Reads its own fields, and leaves the table's other keys alone.
    fn read(table: &Table) -> Result<Self>;
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct Field {
    pub name: &'static str,
    pub help: &'static str,
    pub default: Option<fn() -> Value>,
    pub optional: bool,
    pub(super) min: i64,
    pub(super) max: i64,
    takes: fn(&Self) -> Takes,
    describe: fn(&Self) -> String,
    normalize: fn(&Node, &Self) -> Result<Value>,
}

/// The values that a field takes.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Takes {
    /// A whole number in this range.
    Whole(RangeInclusive<i64>),
    /// Any number in this range.
    Number(RangeInclusive<i64>),
    /// A fraction from 0 to 1, a percent, or a ratio such as `4/6`.
    Chance,
    /// True or false.
    Flag,
    /// Any text.
    Text,
    /// A whole number, or dice such as `2d10+5`.
    Dice,
    /// One of these names. Some such fields also take a number.
    OneOf(Vec<&'static str>),
    /// A list of any of these names.
    AnyOf(Vec<&'static str>),
}

impl Field {
    pub const fn of<T: FieldType>(name: &'static str, help: &'static str) -> Self {
        Self {
            name,
            help: help.trim_ascii(),
            default: None,
            optional: T::OPTIONAL,
            min: -limits::STAT,
            max: limits::STAT,
            takes: T::takes,
            describe: T::describe,
            normalize: |node, field| Ok(T::read(node, field)?.normalize().unwrap_or_else(|| node.value.clone())),
        }
    }

    pub const fn at_least(self, min: i64) -> Self {
        Self { min, ..self }
    }

    pub const fn at_most(self, max: i64) -> Self {
        Self { max, ..self }
    }

    pub const fn or(self, default: fn() -> Value) -> Self {
        Self { default: Some(default), ..self }
    }

    pub fn takes(&self) -> Takes {
        (self.takes)(self)
    }

    pub fn is_chance(&self) -> bool {
        self.takes() == Takes::Chance
    }

    /// What the field takes, such as "a whole number from 0 to 3".
    pub fn describe(&self) -> String {
        (self.describe)(self)
    }

    /// Checks a value and gives it in one spelling, so that `"20%"` and `0.2` label the same case.
    pub fn normalize(&self, node: &Node) -> Result<Value> {
        (self.normalize)(node, self)
    }

    pub fn read<T: FieldType>(&self, table: &Table) -> Result<T> {
        match (table.get(self.name), self.default) {
            (Some(node), _) => T::read(node, self),
            (None, Some(default)) => T::read(&Node::new(default(), &table.place), self),
            (None, None) => T::absent().ok_or_else(|| {
                let error = table.place.error(format!("`{}` is missing", self.name));
                error.note(self.help).help(format!("add it, as {}", self.describe()))
            }),
        }
    }

    pub(super) fn describe_range(&self, noun: &str) -> String {
        match (self.min, self.max) {
            (min, limits::STAT) if min == -limits::STAT => noun.to_owned(),
            (min, limits::STAT) => format!("{noun} of at least {min}"),
            (min, max) => format!("{noun} from {} to {}", grouped(min), grouped(max)),
        }
    }

    pub(super) fn in_range(&self, node: &Node) -> Result<f64> {
        let mismatch = || node.mismatch(self.name, &self.describe());
        match node.value.as_number().ok_or_else(mismatch)? {
            number if (self.min as f64..=self.max as f64).contains(&number) => Ok(number),
            number if number.abs() > self.max as f64 => {
                let message = format!("`{}` is {}, and its limit is {}", self.name, node.value, grouped(self.max));
                Err(node.place.error(message).help(format!("give {}", self.describe())))
            }
            _ => Err(mismatch()),
        }
    }
}

impl Table {
    /// The table with the defaults of these fields filled in.
    pub fn filled<'a>(&self, fields: impl IntoIterator<Item = &'a Field>) -> Self {
        let mut filled = self.clone();
        for field in fields.into_iter().filter(|field| !self.has(field.name)) {
            field.default.into_iter().for_each(|default| filled.set(field.name, Node::new(default(), &self.place)));
        }
        filled
    }
}

/// What a field can hold.
pub(crate) trait FieldType: Sized {
    const OPTIONAL: bool = false;

    fn read(node: &Node, field: &Field) -> Result<Self>;

    fn takes(field: &Field) -> Takes;

    fn describe(field: &Field) -> String;

    /// Its one spelling, where it has several.
    fn normalize(&self) -> Option<Value> {
        None
    }

    /// What an optional field holds when it is left out.
    fn absent() -> Option<Self> {
        None
    }
}
