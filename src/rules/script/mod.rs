//! A designer's own rule, written in Rhai. To the engines it is one more [`Rule`].

mod arithmetic;
mod changes;
mod collections;
mod comparison;
mod dice;
mod doubts;
mod errors;
mod kind;
mod listing;
mod memory;
mod meter;
mod sandbox;
mod stats;
mod switch;
mod tokens;
mod undefined;

use std::sync::{Arc, OnceLock};

use changes::Changes;
use kind::Kind;
use listing::Listing;
use rhai::{AST, CallFnOptions, Dynamic, Engine, FuncArgs, Map, Module, Scope};
use stats::Stats;
use tokens::Tokens;

use super::{Memory, Rule, Setup, Workings};
use crate::dice::{Dice, Halt};
use crate::error::{Error, Result};
use crate::input::{Field, Place, Source, unknown};
use crate::outcome::Outcome;

pub(crate) const STARTER: &str = include_str!("starter.rhai");

pub(crate) struct Script {
    pub source: Arc<Source>,
    listing: Listing,
    engine: Engine,
    ast: AST,
    has_start: bool,
    notes: Vec<String>,
}

impl Script {
    pub fn compile(source: Arc<Source>) -> Result<Self> {
        let mut engine = sandbox::engine();
        begin_call();
        let tokens = Tokens::new(&source.text);
        let changes = Changes::new(&tokens);
        let mut edits = switch::register(&mut engine, &tokens);
        edits.extend(listing::free_reserved_names(&tokens).chain(listing::open_ranges(&tokens)));
        edits.extend(changes.mark_constants());
        let listing = Listing::new(source.clone(), edits);
        let ast = sandbox::compile(&engine, &listing.text).map_err(|error| errors::syntax(&listing, &error))?;
        doubts::refuse_negated_squares(&source, &tokens)?;
        let notes = doubts::notes(&source, &tokens, &changes);
        let defines =
            |name: &str, arity: usize| ast.iter_functions().any(|f| f.name == name && f.params.len() == arity);
        if !defines("attack", 2) {
            let error = Error::input(format!("{} has no function `attack(attacker, defender)`", source.name));
            return Err(error.help("`tohit new script` prints a starter"));
        }
        let has_start = defines("start", 0);
        if !has_start && ast.iter_functions().any(|function| function.name == "start") {
            return Err(errors::place_of(&source, "fn start")
                .error("`start` takes no parameters")
                .help("write `fn start()`"));
        }
        // Rhai's functions cannot see the top of their file, so its constants are worked out once and made global.
        let (mut top, mut constants) = (Scope::new(), Module::new());
        engine.run_ast_with_scope(&mut top, &ast).map_err(|error| errors::describe(&listing, &engine, &ast, &error))?;
        for (name, _, value) in top.iter() {
            constants.set_var(name, value);
        }
        engine.register_global_module(constants.into());
        Ok(Self { source, listing, engine, ast, has_start, notes })
    }

    /// The words that the script may be reading as stats: those after a dot or a quote, less methods and outcomes.
    pub fn likely_fields(&self) -> Vec<&str> {
        let text = &self.source.text;
        let mut words: Vec<&str> = (text.match_indices(['.', '"']))
            .filter_map(|(at, _)| {
                let rest = &text[at + 1..];
                let (word, after) = rest.split_at(rest.find(|c: char| !c.is_alphanumeric() && c != '_')?);
                let is_outcome =
                    text[at..].starts_with('"') && Outcome::ALL.iter().any(|outcome| outcome.name() == word);
                let is_field =
                    word.starts_with(char::is_alphabetic) && !after.starts_with('(') && !text[..at].ends_with("this");
                (is_field && !is_outcome).then_some(word)
            })
            .collect();
        words.sort_unstable();
        words.dedup();
        words
    }

    /// `own` are the attacker's and the defender's fields that tohit reads itself, so that the script need not.
    pub fn rule(
        self: &Arc<Self>,
        setup: &Setup<'_>,
        own: [&'static [Field]; 2],
        workings: &mut Workings,
    ) -> Result<Box<dyn Rule>> {
        self.notes.iter().for_each(|note| workings.note(note));
        let defender = Stats::new("defender", setup.defender, own[1], workings)?;
        let attackers = setup.attackers.iter().map(|table| {
            workings.next_attacker();
            Stats::new("attacker", table, own[0], workings)
        });
        let attackers = attackers.collect::<Result<_>>()?;
        Ok(Box::new(ScriptRule { script: self.clone(), attackers, defender, own, misspelling: OnceLock::new() }))
    }

    fn call(&self, name: &str, args: impl FuncArgs, this: &mut Dynamic, dice: &mut dyn Dice) -> Result<Dynamic, Halt> {
        begin_call();
        let options = CallFnOptions::new().eval_ast(false).bind_this_ptr(this);
        let result =
            dice::lend(dice, || self.engine.call_fn_with_options(options, &mut Scope::new(), &self.ast, name, args));
        result.map_err(|error| {
            // A die that explodes by recursion passes every limit on some path, though no real throw ever will.
            if errors::is_limit(&error) && dice.is_far_fetched() {
                Halt::Branches
            } else {
                errors::describe(&self.listing, &self.engine, &self.ast, &error).into()
            }
        })
    }

    fn remember(&self, this: &Dynamic) -> Result<Memory> {
        memory::to_memory(this).map_err(|problem| self.place_of("this").error(problem))
    }

    fn outcome(&self, returned: &Dynamic) -> Result<Outcome> {
        let names = Outcome::ALL.map(Outcome::name);
        let Ok(name) = returned.as_immutable_string_ref() else {
            let found = Kind::of(returned).noun();
            let error =
                self.place_of("fn attack").error(format!("`attack` must return an outcome's name, but gave {found}"));
            return Err(error.help("end every path with such as \"hit\" or \"miss\""));
        };
        let known = Outcome::ALL.into_iter().find(|outcome| outcome.name().eq_ignore_ascii_case(&name));
        known.ok_or_else(|| unknown("outcome", &name, names, &self.place_of(&format!("\"{}\"", *name))))
    }

    fn place_of(&self, text: &str) -> Place {
        errors::place_of(&self.source, text)
    }
}

/// What one call leaves on its thread must not touch the next.
fn begin_call() {
    meter::reset();
    arithmetic::forget_remainders();
}

struct ScriptRule {
    script: Arc<Script>,
    attackers: Vec<Stats>,
    defender: Stats,
    own: [&'static [Field]; 2],
    misspelling: OnceLock<String>,
}

impl Rule for ScriptRule {
    fn start(&self, dice: &mut dyn Dice) -> Result<Memory, Halt> {
        let mut this = Dynamic::from_map(Map::new());
        if self.script.has_start {
            let returned = self.script.call("start", (), &mut this, dice)?;
            if !returned.is_unit() {
                this = returned;
            }
        }
        Ok(self.script.remember(&this)?)
    }

    fn attack(&self, attacker: usize, memory: &mut Memory, dice: &mut dyn Dice) -> Result<Outcome, Halt> {
        let mut this = memory::from_memory(memory);
        let sides = (self.attackers[attacker].clone(), self.defender.clone());
        let returned = self.script.call("attack", sides, &mut this, dice)?;
        let before = std::mem::replace(memory, self.script.remember(&this)?);
        if let Some((key, meant)) = memory::misspelt_key(&before, memory).filter(|_| self.script.has_start) {
            self.misspelling.get_or_init(|| format!("The script adds `{key}` to `this`; did you mean `{meant}`?"));
        }
        Ok(self.script.outcome(&returned)?)
    }

    fn unread(&self) -> Vec<String> {
        stats::unread(self.attackers.iter().chain([&self.defender]))
    }

    fn afterthoughts(&self) -> Vec<String> {
        let unread = self.unread().into_iter().map(|key| stats::unread_note(&key, self.own));
        unread.chain(self.misspelling.get().cloned()).collect()
    }
}
