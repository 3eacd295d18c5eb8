//! A Monte Carlo hit-chance simulator, with the exact answer beside each simulated one.
#![allow(dead_code, unused_imports)]

mod figures;
mod number;
mod outcome;
mod report;

pub use figures::*;
pub use outcome::Outcome;
