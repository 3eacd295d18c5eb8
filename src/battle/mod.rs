//! A battle: two sides of units, which take turns until one side is dead.
//!
//! It is written once, as the steps of a [`Play`] on any [`Dice`](crate::dice::Dice). Real dice simulate it, tracing dice
//! narrate it, and an enumerator finds its states.

mod attack;
mod cache;
mod calls;
mod definition;
mod effect;
mod event;
mod first_attack;
mod min_tree;
mod pair_rules;
mod play;
mod profile;
mod scene;
mod stalemate;
mod state;
mod state_set;
mod turns;
mod values;

pub(crate) use cache::CallCache;
pub(crate) use definition::{Battle, BuiltCase, HeldLuck, Lineups, UnitKind};
pub(crate) use event::{Event, MadeAttack, Observer};
pub(crate) use pair_rules::PairRules;
pub(crate) use play::{PlayMethod, Player};
pub(crate) use profile::{Profile, ProfileReader};
pub(crate) use state::State;
pub(crate) use state_set::StateSet;
