//! What moved between two runs.
//!
//! Each side becomes a `Snapshot`: a `Record` for each case, whose figures know their `Noise`. `pairing` matches the
//! cases, `compare` finds the changes, and `listing` sets them out.

mod change;
mod compare;
mod derived;
mod listing;
mod noise;
mod pairing;
mod place;
mod record;
mod snapshot;
#[cfg(test)]
mod tests;

pub use change::Change;
pub use compare::Diff;
pub(crate) use listing::Grid;
pub use place::CasePlace;
pub use snapshot::Snapshot;
pub(crate) use snapshot::number;
