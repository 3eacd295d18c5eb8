//! What every stage uses, and which knows nothing of games: errors, limits, threads, and numbers as text.

pub mod budget;
pub mod error;
pub mod limits;
pub mod number;
pub mod parallel;
pub mod printable;
pub mod serde_pointer;
pub mod source;
