//! The command's flags as text, for programs that take them in another form.

use std::str::FromStr;

use super::overrides::Overrides;
use super::show;
use crate::common::error::Error;
use crate::input::{Named, Node, Place, Value, unknown};
use crate::metric::Metric;
use crate::request::Format;

const FLAGS: [&str; 10] =
    ["set", "luck", "seed", "fights", "attacks", "show", "precision", "format", "style", "engine"];

impl Overrides {
    /// Does what a flag of `tohit run` does, such as `fights` with `"1e6"`. Those that may be repeated add up.
    pub fn add_flag(&mut self, flag: &str, text: &str) -> Result<(), Error> {
        let place = Place::Described(format!("{flag}={text}").into());
        let node = Node::new(text, &place);
        match flag {
            "set" => self.set.push(text.to_owned()),
            "luck" => self.luck.push(text.to_owned()),
            "show" => self.show.push(text.to_owned()),
            "seed" => self.seed = Some(node.whole_number(flag)?),
            "fights" => self.fights = Some(node.whole_number(flag)?),
            "attacks" => self.attacks = Some(node.whole_number(flag)?),
            "precision" => {
                let value = Value::typed(text);
                let within = value.as_number_or_percent();
                self.precision = Some(within.ok_or_else(|| node.mismatch(flag, "a percent or a fraction"))?);
            }
            "format" => self.formats.extend(text.split(',').map(str::parse).collect::<Result<Vec<Format>, _>>()?),
            "style" => self.style = Some(Named::named(text, flag, &place)?),
            "engine" => self.engine = Some(Named::named(text, flag, &place)?),
            _ => return Err(unknown("option", flag, FLAGS, &place)),
        }
        Ok(())
    }

    /// The metrics among what [`show`](Self::show) names.
    pub fn shown_metrics(&self) -> Result<Vec<Metric>, Error> {
        let list = self.show.join(",");
        let named = Node::new(list.as_str(), &Place::Described(format!("--show {list}").into()));
        let shown = show::read(&named, |_| None)?;
        Ok(shown.metrics.iter().copied().chain(shown.autocorrelations()).collect())
    }
}

impl FromStr for Format {
    type Err = Error;

    fn from_str(name: &str) -> Result<Self, Error> {
        Self::named(name, "format", &Place::Described(name.into()))
    }
}
