//! What moved between two runs.
//!
//! Each side's tables become a `Snapshot`, with a `Record` of measurements for each case. `pairing` matches the cases,
//! `compare` joins their figures and finds the changes, and `listing` sets them out.

mod case_place;
mod change;
mod compare;
mod distributions;
mod listing;
mod measurement;
mod pairing;
mod record;
mod renames;
mod snapshot;
#[cfg(test)]
mod tests;
mod upgrade;

pub use case_place::CasePlace;
pub use change::{Change, OtherChange};
pub use compare::Diff;
pub(crate) use listing::Listing;
pub(crate) use snapshot::Origin;
pub use snapshot::Snapshot;
pub(crate) use upgrade::figures_of_summary;
