//! Fields that hold one of a fixed set of names, or a list of them.

use super::{Field, FieldType, Node, Place, Takes, Value, listed, normalized, unknown};
use crate::common::error::Result;

/// One of a fixed set of names.
pub(crate) trait Named: Copy + PartialEq + 'static {
    /// The first of several names for one value is its usual one.
    const NAMES: &[(&str, Self)];

    fn name(self) -> &'static str {
        Self::NAMES.iter().find(|(_, known)| *known == self).map_or("", |(name, _)| name)
    }

    fn usual_names() -> Vec<&'static str> {
        let mut names: Vec<&str> = Self::NAMES.iter().map(|(_, value)| value.name()).collect();
        names.dedup();
        names
    }

    fn named(name: &str, what: &str, place: &Place) -> Result<Self> {
        let spelling = normalized(name);
        let exact = Self::NAMES.iter().find(|(known, _)| *known == name);
        let found = exact.or_else(|| Self::NAMES.iter().find(|(known, _)| normalized(known) == spelling));
        found
            .map(|(_, value)| *value)
            .ok_or_else(|| unknown(what, name, Self::NAMES.iter().map(|(name, _)| *name), place))
    }
}

/// Declares an enum that is [`Named`]. Further spellings follow a `|`.
macro_rules! named {
    ($vis:vis enum $name:ident { $($variant:ident = $($text:literal)|+),* }) => {
        #[derive(Clone, Copy, Debug, PartialEq)]
        $vis enum $name { $($variant),* }

        impl $crate::input::Named for $name {
            const NAMES: &[(&str, Self)] = &[$($(($text, Self::$variant),)+)*];
        }
    };
}
pub(crate) use named;

impl<T: Named> FieldType for T {
    fn read(node: &Node, field: &Field) -> Result<Self> {
        T::named(&String::read(node, field)?, field.name, &node.place)
    }

    fn takes(_: &Field) -> Takes {
        Takes::OneOf(T::usual_names())
    }

    fn describe(_: &Field) -> String {
        listed(&T::usual_names(), "or")
    }

    fn normalize(&self) -> Option<Value> {
        Some(self.name().into())
    }
}

/// A list of names, or the same in one text with commas between.
impl<T: Named> FieldType for Vec<T> {
    const OPTIONAL: bool = true;

    fn read(node: &Node, field: &Field) -> Result<Self> {
        let mut list = Self::new();
        for item in node.items() {
            let names = item.value.to_string();
            for name in
                names.split([',', ';']).map(str::trim).filter(|name| !["", "none"].contains(&&*normalized(name)))
            {
                list.push(T::named(name, field.name, &item.place)?);
            }
        }
        Ok(list)
    }

    fn takes(_: &Field) -> Takes {
        Takes::AnyOf(T::usual_names())
    }

    fn describe(field: &Field) -> String {
        format!("a list of {}", T::describe(field))
    }

    fn normalize(&self) -> Option<Value> {
        let names: Vec<&str> = self.iter().map(|item| item.name()).collect();
        Some(Value::Text(if names.is_empty() { "none".to_owned() } else { names.join(", ") }))
    }

    fn absent() -> Option<Self> {
        Some(Self::new())
    }
}
