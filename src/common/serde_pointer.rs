//! For `#[serde(with = "serde_pointer")]`: a field that is shared or static is sent as a copy of what it points at.

use std::collections::BTreeSet;
use std::sync::{Arc, Mutex, PoisonError};

use serde::de::DeserializeOwned;
use serde::{Deserialize, Deserializer, Serialize, Serializer};

/// Under its own name, serde would borrow it from the input.
pub(crate) type StaticStr = &'static str;

pub(crate) trait Pointer {
    type Owned: DeserializeOwned;

    fn target(&self) -> impl Serialize;

    fn from_owned(owned: Self::Owned) -> Self;
}

pub(crate) fn serialize<S: Serializer>(field: &impl Pointer, serializer: S) -> Result<S::Ok, S::Error> {
    field.target().serialize(serializer)
}

pub(crate) fn deserialize<'de, D: Deserializer<'de>, P: Pointer>(deserializer: D) -> Result<P, D::Error> {
    P::Owned::deserialize(deserializer).map(P::from_owned)
}

impl<T: ?Sized + Serialize> Pointer for Arc<T>
where
    Box<T>: DeserializeOwned,
{
    type Owned = Box<T>;

    fn target(&self) -> impl Serialize {
        &**self
    }

    fn from_owned(owned: Box<T>) -> Self {
        owned.into()
    }
}

impl Pointer for StaticStr {
    type Owned = String;

    fn target(&self) -> impl Serialize {
        *self
    }

    /// They are the program's own few words, so each is kept once and for good.
    fn from_owned(owned: String) -> Self {
        static KEPT: Mutex<BTreeSet<StaticStr>> = Mutex::new(BTreeSet::new());
        let mut kept = KEPT.lock().unwrap_or_else(PoisonError::into_inner);
        let text = kept.get(owned.as_str()).copied().unwrap_or_else(|| owned.leak());
        kept.insert(text);
        text
    }
}

impl<P: Pointer> Pointer for Option<P> {
    type Owned = Option<P::Owned>;

    fn target(&self) -> impl Serialize {
        self.as_ref().map(P::target)
    }

    fn from_owned(owned: Self::Owned) -> Self {
        owned.map(P::from_owned)
    }
}
