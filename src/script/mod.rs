//! Rules and lucks that a designer writes in Rhai: compiling a script, and calling it.

mod attack;
mod battle;
mod cache;
mod errors;
mod formula;
mod one_way;
mod role;
mod rule;
mod runtime;
mod syntax;
mod this;
mod vars;

use std::sync::{Arc, OnceLock};

pub(crate) use battle::ScriptBattleRule;
use cache::DistributionCache;
pub(crate) use formula::{Formula, FormulaInput, FormulaName};
pub(crate) use rhai::is_valid_identifier as is_name;
use rhai::{AST, CallFnOptions, Dynamic, Engine, FuncArgs, Map, Module, Scope};
pub(crate) use role::Role;
pub(crate) use rule::ScriptRule;
pub(crate) use runtime::ScriptFunction;
pub(crate) use runtime::battle::FUNCTIONS as BATTLE_FUNCTIONS;
pub(crate) use runtime::damage::FUNCTIONS as DAMAGE_FUNCTIONS;
pub(crate) use runtime::dice::FUNCTIONS as DICE_FUNCTIONS;
use runtime::quotient::{OPERATORS, OperatorPlaces};
use runtime::scene::{self, Function};
pub(crate) use runtime::stats::Stats;
use runtime::{ValueKind, stats, work_limit};
use syntax::mutations::{ChangedStats, LostChange, Mutations};
use syntax::rewrite::{self, RewrittenSource};
use syntax::stat_names::StatNames;
use syntax::tokens::Tokens;
use syntax::turn::TurnUses;
use syntax::{health_caps, indexing, precedence, retry_loops, switch, tree};
use vars::{ScriptVars, VARS};

use crate::common::error::Result;
use crate::dice::{Dice, Halt};
use crate::input::{Place, Source, Table};
use crate::rules::{Memory, OPTIONAL_FIELDS, Scene};

pub(crate) const STARTER: &str = include_str!("starter.rhai");

pub(crate) struct Script {
    pub source: Arc<Source>,
    rewritten: RewrittenSource,
    engine: Engine,
    ast: AST,
    operators: OperatorPlaces,
    /// How many parameters `start` takes, if there is one.
    start_parameters: Option<usize>,
    /// Whether its text calls `deal`, `double_dice` and `health_left`, and speaks of `this`.
    pub deals: bool,
    doubles_dice: bool,
    reads_health: bool,
    uses_this: bool,
    stat_names: StatNames,
    changed_stats: ChangedStats,
    lost_changes: Vec<LostChange>,
    has_attack: bool,
    has_enter: bool,
    /// It is there if the script has a `turn`.
    turn: Option<TurnUses>,
    /// Whether it calls `hurt` or `heal`, or asks about any health but the defender's.
    links_units: bool,
    reads_round: bool,
    ranks_units: bool,
    pub vars: ScriptVars,
    cache: DistributionCache,
}

impl Script {
    fn compile_with(source: Arc<Source>, role: Role, values_of_vars: Option<Map>) -> Result<Self> {
        let mut engine = runtime::engine();
        let tokens = Tokens::new(&source.text);
        let mutations = Mutations::new(&tokens);
        let mut edits = switch::register(&mut engine, &tokens);
        edits.extend(indexing::register(&mut engine, &tokens));
        let changed_stats = mutations.changed_stats();
        let has_effects = ["deal", "double_dice", "hurt", "heal", "strike"].into_iter().any(|name| tokens.calls(name))
            || changed_stats.are_computed
            || !changed_stats.names.is_empty();
        edits.extend(retry_loops::register(&mut engine, &tokens, has_effects));
        edits.extend(health_caps::edits(&tokens));
        edits.extend(rewrite::free_reserved_names(&tokens).chain(rewrite::open_ranges(&tokens)));
        edits.extend(mutations.mark_constants());
        let rewritten = RewrittenSource::new(source.clone(), edits);
        let ast = engine.compile(&rewritten.text).map_err(|error| {
            // The error should speak of what was written, and not of the calls that were added.
            let plain = RewrittenSource::new(source.clone(), rewrite::free_reserved_names(&tokens).collect());
            match engine.compile(&plain.text) {
                Err(error) => errors::syntax(&plain, &tokens, &error),
                Ok(_) => errors::syntax(&rewritten, &tokens, &error),
            }
        })?;
        precedence::check(&ast, &rewritten, &tokens)?;
        let start_parameters = role.check(&source, &ast, &tokens)?;
        let defines = |name: &str, arity| ast.iter_functions().any(|own| own.name == name && own.params.len() == arity);
        let (has_attack, has_enter) = (defines("attack", 2), defines("enter", 1));
        let turn = TurnUses::of(&tokens);
        let operators = tree::operator_places(&ast);
        let ast = runtime::optimise(ast);
        // Rhai's functions cannot see the top of their file, so its constants are worked out once and made global.
        let (mut top, mut constants) = (Scope::new(), Module::new());
        let vars = ScriptVars::of(&tokens, role);
        values_of_vars.into_iter().for_each(|values| _ = top.push_constant(VARS, values));
        if top.contains(VARS) || !vars.are_read() {
            let ran =
                work_limit::counted_apart(|| OPERATORS.set(&operators, || engine.run_ast_with_scope(&mut top, &ast)));
            ran.map_err(|error| errors::describe(&rewritten, &engine, &ast, &error))?;
        }
        for (name, _, value) in top.iter() {
            constants.set_var(name, value);
        }
        engine.register_global_module(constants.into());
        Ok(Self {
            deals: tokens.calls("deal"),
            doubles_dice: tokens.calls("double_dice"),
            reads_health: tokens.calls("health_left"),
            uses_this: tokens.all().any(|at| tokens[at] == *"this"),
            stat_names: StatNames::of(&tokens),
            changed_stats,
            lost_changes: mutations.lost_changes(&source.text),
            has_attack,
            has_enter,
            turn,
            links_units: tokens.calls("hurt") || tokens.calls("heal") || health_caps::names_a_unit(&tokens),
            reads_round: tokens.calls("this_round"),
            ranks_units: tokens.calls("weakest") || tokens.calls("strongest"),
            cache: DistributionCache::default(),
            source,
            rewritten,
            engine,
            ast,
            operators,
            start_parameters,
            vars,
        })
    }

    /// The words that the script may be reading as stats, in alphabetical order.
    pub fn likely_fields(&self) -> Vec<&str> {
        self.stat_names.written.union(&self.stat_names.quoted).map(String::as_str).collect()
    }

    pub fn names_stat(&self, name: &str) -> bool {
        self.stat_names.written.contains(name) || self.stat_names.quoted.contains(name)
    }

    /// Whether it makes up a stat's name as it runs, and so may read any.
    pub fn computes_stat_names(&self) -> bool {
        self.stat_names.are_computed
    }

    /// Whether this is a field that tohit would apply, and leaves to the script because it names it. To change it, as
    /// in wearing armour down, is not to apply it.
    pub fn takes_over(&self, field: &str) -> bool {
        let StatNames { written, quoted, worked_with, are_computed } = &self.stat_names;
        let named = if self.changed_stats.names.contains(field) { worked_with } else { written };
        let is_named = named.contains(field) || (*are_computed && quoted.contains(field));
        is_named && OPTIONAL_FIELDS.contains(&field)
    }

    /// The stats of these units that it may change or add. A stat's place here is its slot in a [`Scene`].
    pub fn changeable(&self, units: &[&Table]) -> Vec<String> {
        let given = || units.iter().flat_map(|table| &table.entries).map(|entry| &entry.key);
        let mut names = self.changed_stats.names.clone();
        if self.changed_stats.are_computed {
            names.extend(given().chain(&self.stat_names.written).chain(&self.stat_names.quoted).cloned());
        }
        names.retain(|name| !stats::FIXED.contains(&name.as_str()));
        names.retain(|name| self.has_enter || units.iter().any(|table| table.has(name)));
        names.into_iter().collect()
    }

    /// A note on the first change that it makes to a copy, given the stats that it may change.
    pub fn lost_change_note(&self, changeable: &[String]) -> Option<String> {
        let is_lost = |change: &&LostChange| change.key.as_ref().is_none_or(|key| !changeable.contains(key));
        self.lost_changes.iter().find(is_lost).map(|change| change.note.clone())
    }

    /// Calls `enter`, if there is one.
    fn enter(&self, unit: Stats, scene: &mut dyn Scene, dice: &mut dyn Dice) -> Result<(), Halt> {
        if !self.has_enter {
            return Ok(());
        }
        let call = || self.call("enter", (unit,), None, dice);
        scene::run(Function::Enter, scene, call).map(drop)
    }

    /// The first value of `this`. `start` is given as many of these tables as it takes.
    pub fn start(&self, tables: &[&Stats], dice: &mut dyn Dice) -> Result<Memory, Halt> {
        let mut this = Dynamic::from_map(Map::new());
        if let Some(parameters) = self.start_parameters {
            let arguments = Vec::from_iter(tables[..parameters].iter().copied().cloned());
            let returned = self.call("start", arguments, Some(&mut this), dice)?;
            if !returned.is_unit() {
                this = returned;
            }
        }
        Ok(self.to_memory(&this)?)
    }

    /// Calls a luck script's `check`.
    pub fn check(&self, p: f64, options: &Stats, memory: &mut Memory, dice: &mut dyn Dice) -> Result<bool, Halt> {
        let returned = self.call_on("check", (p, options.clone()), memory, dice)?;
        returned.as_bool().map_err(|_| {
            let message = format!("`check` must return true or false, but gave {}", ValueKind::of(&returned).noun());
            let error = self.place_of("fn check").error(message);
            error.help("end every path with whether the check passes, such as chance(p), and no semicolon").into()
        })
    }

    /// Sets `note` if a call added a key to `this` that looks like one that `start` gave it.
    pub fn note_misspelt_key(&self, before: &Memory, after: &Memory, note: &OnceLock<String>) {
        if let Some(found) = self.start_parameters.and_then(|_| this::misspelt_key_note(before, after)) {
            note.get_or_init(|| found);
        }
    }

    fn call_on(
        &self,
        name: &str,
        args: impl FuncArgs,
        this: &mut Memory,
        dice: &mut dyn Dice,
    ) -> Result<Dynamic, Halt> {
        let mut value = this::from_memory(this);
        let returned = self.call(name, args, Some(&mut value), dice)?;
        *this = self.to_memory(&value)?;
        Ok(returned)
    }

    fn call(
        &self,
        name: &str,
        args: impl FuncArgs,
        this: Option<&mut Dynamic>,
        dice: &mut dyn Dice,
    ) -> Result<Dynamic, Halt> {
        let mut options = CallFnOptions::new().eval_ast(false);
        options.this_ptr = this;
        let call = || self.engine.call_fn_with_options(options, &mut Scope::new(), &self.ast, name, args);
        let call = || OPERATORS.set(&self.operators, || runtime::dice::run_with_dice(dice, call));
        work_limit::counted_apart(call).map_err(|error| {
            if let Some(halt) = scene::take_halt() {
                return halt;
            }
            // A die that explodes by recursion passes every limit on some path, though no real throw ever will.
            if errors::is_limit(&error) {
                dice.drop_if_negligible();
            }
            // The error of a path that was given up is never shown, and describing it takes time.
            if dice.spend_work(0) {
                errors::describe(&self.rewritten, &self.engine, &self.ast, &error).into()
            } else {
                Halt::Branches
            }
        })
    }

    fn to_memory(&self, this: &Dynamic) -> Result<Memory> {
        this::to_memory(this).map_err(|problem| self.place_of("this").error(format!("`this` {problem}")))
    }

    fn place_of(&self, text: &str) -> Place {
        errors::place_of(&self.source, text)
    }
}
