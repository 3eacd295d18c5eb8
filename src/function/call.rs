//! One call of a function: it is led along the throws that are known, and then goes on with the dice.

use serde_json::Value;

use super::attack::Attack;
use super::definition::RuleFunction;
use super::memory::{from_memory, to_memory};
use super::paths::{CallSituation, End};
use super::stats::FunctionStats;
use super::throw::{Throw, ThrowResult, ThrowStep};
use crate::common::error::{Error, Result};
use crate::common::limits;
use crate::common::number::{grouped, significant};
use crate::dice::{Dice, Die, Halt, Operator};
use crate::rules::{AttackResult, OPTIONAL_FIELDS};

struct FunctionCall<'a> {
    function: &'a RuleFunction,
    sides: [&'a FunctionStats; 2],
    health_left: Option<i64>,
    memory: Value,
    dealt: Option<Die>,
    steps: &'a mut Vec<ThrowStep>,
    taken: usize,
    /// `None` if the steps are the whole path.
    dice: Option<&'a mut dyn Dice>,
    /// Why it must end, whatever the function makes of the error.
    halt: Option<Halt>,
}

/// Adds the new throws to `steps`.
pub(super) fn call<'a>(
    function: &'a RuleFunction,
    sides: [&'a FunctionStats; 2],
    (_, health_left, memory): &CallSituation,
    steps: &'a mut Vec<ThrowStep>,
    dice: Option<&'a mut dyn Dice>,
) -> Result<End, Halt> {
    let (health_left, memory) = (*health_left, from_memory(memory));
    let mut call =
        FunctionCall { function, sides, health_left, memory, dealt: None, steps, taken: 0, dice, halt: None };
    let outcome = (function.play)(&mut call);
    if let Some(halt) = call.halt {
        return Err(halt);
    }
    let (outcome, memory) = (outcome?, to_memory(&call.memory));
    if call.taken < call.steps.len() {
        return Err(inconsistent(function).into());
    } else if memory.size() > MOST_MEMORY {
        let message = format!("the memory of `{}` is past its limit of {} values", function.name, grouped(MOST_MEMORY));
        return Err(Error::input(message).help("keep only what later attacks depend on").into());
    }
    Ok((AttackResult { outcome, dealt: call.dealt }, memory))
}

const MOST_MEMORY: usize = 10_000;
const MOST_THROWS: usize = 100_000;

pub(super) fn inconsistent(function: &RuleFunction) -> Error {
    Error::input(format!("`{}` gave different answers to the same throws", function.name))
        .note("a rule runs only to find its odds, so it can depend on nothing but its stats, its dice and its memory")
        .help("take all randomness from its dice, and keep what changes during a fight in its memory")
}

fn parsed(method: &str, dice: &str) -> Result<Die> {
    dice.parse().map_err(|help: String| Error::input(format!("`{method}` cannot take \"{dice}\"")).help(help))
}

impl FunctionCall<'_> {
    fn throw(&mut self, throw: Throw) -> Result<ThrowResult> {
        if self.halt.is_none() {
            match self.next_answer(throw) {
                Ok(answer) => return Ok(answer),
                Err(halt) => self.halt = Some(halt),
            }
        }
        Err(Error::cancelled())
    }

    fn next_answer(&mut self, throw: Throw) -> Result<ThrowResult, Halt> {
        if self.taken == MOST_THROWS {
            let message = format!("`{}` makes over {} throws in one attack", self.function.name, grouped(MOST_THROWS));
            return Err(Error::input(message).help("look for a loop that never ends").into());
        }
        match (self.steps.get(self.taken), &mut self.dice) {
            (Some((known, _)), _) if *known == throw => {}
            (None, Some(dice)) => self.steps.push((throw.clone(), throw.answer(*dice)?)),
            _ => return Err(inconsistent(self.function).into()),
        }
        self.taken += 1;
        Ok(self.steps[self.taken - 1].1.clone())
    }

    fn stat<'s>(&self, stats: &'s FunctionStats, name: &str) -> Result<&'s Value> {
        let value = stats.read(name).ok_or_else(|| stats.missing(name))?;
        if OPTIONAL_FIELDS.contains(&name) {
            self.check_declared(name)?;
        }
        Ok(value)
    }

    fn check_declared(&self, name: &str) -> Result<()> {
        if self.function.uses(name) {
            return Ok(());
        }
        Err(Error::input(format!("`{}` uses `{name}`, which tohit must know before it runs", self.function.name))
            .help(format!("in Rust, declare it with `using`; in Python, write `{name}` in the function itself")))
    }
}

impl Attack for FunctionCall<'_> {
    fn attacker(&self, stat: &str) -> Result<&Value> {
        self.stat(self.sides[0], stat)
    }

    fn defender(&self, stat: &str) -> Result<&Value> {
        self.stat(self.sides[1], stat)
    }

    fn roll(&mut self, dice: &str) -> Result<i64> {
        Ok(self.throw(Throw::Roll(parsed("roll", dice)?))?[0])
    }

    fn chance(&mut self, p: f64) -> Result<bool> {
        // A sum such as 0.7 + 3 * 0.1 should be certain, and no error.
        let rounded = significant(p);
        if !(0.0..=1.0).contains(&rounded) {
            let error = Error::input(format!("`chance` cannot take {p}"));
            return Err(error.help("a chance is from 0 to 1, such as 0.25; cap a sum with min(p, 1)"));
        }
        Ok(self.throw(Throw::Chance(rounded))? == [1])
    }

    fn at_least(&mut self, a: &str, b: &str) -> Result<bool> {
        Ok(self.throw(Throw::AtLeast(parsed("at_least", a)?, parsed("at_least", b)?))? == [1])
    }

    fn pool(&mut self, count: i64, die: &str) -> Result<Vec<i64>> {
        if !(0..=limits::DICE as i64).contains(&count) {
            return Err(Error::input(format!("a pool has from 0 to {} dice, not {count}", grouped(limits::DICE))));
        } else if die.parse::<i64>().is_ok() {
            return Err(Error::input(format!("`pool` throws a die, not {die}")).help(format!("write \"d{die}\"")));
        }
        self.throw(Throw::Pool(count as usize, parsed("pool", die)?))
    }

    fn deal(&mut self, dice: &str) -> Result<()> {
        self.check_declared("deal")?;
        let amount = parsed("deal", dice)?.at_least_zero();
        self.dealt = Some(match self.dealt.clone() {
            Some(earlier) => earlier.try_combine(Operator::Add, amount).map_err(Error::input)?,
            None => amount,
        });
        Ok(())
    }

    fn health_left(&self) -> Result<i64> {
        self.check_declared("health_left")?;
        self.health_left.ok_or_else(|| {
            Error::input("`health_left` needs a defender with `health`").help("give one, such as defender.health=100")
        })
    }

    fn memory(&mut self) -> &mut Value {
        &mut self.memory
    }
}
