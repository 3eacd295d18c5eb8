//! The functions that the explorer calls. `web/build` generates their JavaScript and their TypeScript types.

mod balance;
mod catalogue;
mod explain;
mod fit;
mod grid;
mod problem;
mod progress;
mod project;
mod report;
mod run;
mod toml_layout;
mod toml_values;
