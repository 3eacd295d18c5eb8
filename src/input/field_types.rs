//! How numbers, flags, text and chances are read into a field.

use super::{Field, FieldType, Node, Takes, Value, normalized};
use crate::common::error::Result;
use crate::common::limits;
use crate::common::number::{exact_percent, significant};

impl FieldType for i64 {
    fn read(node: &Node, field: &Field) -> Result<Self> {
        let number = field.in_range(node)?;
        if number.fract() == 0.0 { Ok(number as Self) } else { Err(node.mismatch(field.name, &field.describe())) }
    }

    fn takes(field: &Field) -> Takes {
        Takes::Whole(field.min..=field.max)
    }

    fn describe(field: &Field) -> String {
        field.describe_range("a whole number")
    }

    fn normalize(&self) -> Option<Value> {
        Some(Value::Whole(*self))
    }
}

impl FieldType for f64 {
    fn read(node: &Node, field: &Field) -> Result<Self> {
        field.in_range(node)
    }

    fn takes(field: &Field) -> Takes {
        Takes::Number(field.min..=field.max)
    }

    fn describe(field: &Field) -> String {
        field.describe_range("a number")
    }

    fn normalize(&self) -> Option<Value> {
        Some(Value::number(*self))
    }
}

impl FieldType for bool {
    fn read(node: &Node, field: &Field) -> Result<Self> {
        // Spreadsheets write TRUE and FALSE in their own language.
        const TRUE: &str =
            "true yes y 1 wahr vrai verdadero verdadeiro vero waar sant sand sann tosi prawda pravda igaz истина";
        const FALSE: &str =
            "false no n 0 falsch faux falso onwaar falskt falsk usann epätosi fałsz nepravda hamis ложь";
        let word = normalized(&node.value.to_string());
        match [TRUE, FALSE].map(|words| words.split(' ').any(|known| known == word)) {
            [false, false] => Err(node.mismatch(field.name, &field.describe())),
            [flag, _] => Ok(flag),
        }
    }

    fn takes(_: &Field) -> Takes {
        Takes::Flag
    }

    fn describe(_: &Field) -> String {
        "true or false".to_owned()
    }

    fn normalize(&self) -> Option<Value> {
        Some(Value::Flag(*self))
    }
}

impl FieldType for String {
    fn read(node: &Node, field: &Field) -> Result<Self> {
        let text = node.value.to_string().trim().to_owned();
        if matches!(node.value, Value::List(_) | Value::Table(_)) || text.is_empty() {
            Err(node.mismatch(field.name, "some text"))
        } else if text.chars().count() > limits::NAME_CHARS {
            Err(node.place.error(format!("`{}` is over the limit of {} characters", field.name, limits::NAME_CHARS)))
        } else {
            Ok(text)
        }
    }

    fn takes(_: &Field) -> Takes {
        Takes::Text
    }

    fn describe(_: &Field) -> String {
        "text".to_owned()
    }
}

/// Any value, for a reader of its own to check.
impl FieldType for Node {
    fn read(node: &Node, _: &Field) -> Result<Self> {
        Ok(node.clone())
    }

    fn takes(_: &Field) -> Takes {
        Takes::Text
    }

    fn describe(_: &Field) -> String {
        "any value".to_owned()
    }
}

/// A fraction from 0 to 1.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Chance(pub f64);

impl FieldType for Chance {
    fn read(node: &Node, field: &Field) -> Result<Self> {
        let error = || node.mismatch(field.name, "a chance from 0 to 1, or from \"0%\" to \"100%\"");
        match (node.value.as_percent().or_else(|| node.value.as_ratio()), node.value.as_number()) {
            (Some(chance), _) | (_, Some(chance)) if (0.0..=1.0).contains(&chance) => Ok(Self(chance.abs())),
            (_, Some(bare)) if (1.0..=100.0).contains(&bare) => {
                Err(error().help(format!("write \"{bare}%\" or {}", significant(bare / 100.0))))
            }
            _ => Err(error()),
        }
    }

    fn takes(_: &Field) -> Takes {
        Takes::Chance
    }

    fn describe(_: &Field) -> String {
        "a chance".to_owned()
    }

    fn normalize(&self) -> Option<Value> {
        Some(Value::Text(exact_percent(self.0)))
    }
}

/// A factor, written `1.5` or `"150%"`, in billionths so that products are exact in decimal.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Multiplier(i64);

impl Multiplier {
    const ONE: i64 = 1_000_000_000;

    /// The product, rounded down.
    pub fn times(self, amount: i64) -> i64 {
        (i128::from(amount) * i128::from(self.0) / i128::from(Self::ONE)).try_into().unwrap_or(i64::MAX)
    }

    pub fn factor(self) -> f64 {
        self.0 as f64 / Self::ONE as f64
    }
}

impl FieldType for Multiplier {
    fn read(node: &Node, field: &Field) -> Result<Self> {
        node.check_commas()?;
        let value = node.value.as_percent().map_or_else(|| node.value.clone(), Value::Decimal);
        Ok(Self((field.in_range(&Node::new(value, &node.place))? * Self::ONE as f64).round() as i64))
    }

    fn takes(field: &Field) -> Takes {
        f64::takes(field)
    }

    fn describe(field: &Field) -> String {
        field.describe_range("a number")
    }

    fn normalize(&self) -> Option<Value> {
        Some(Value::number(self.factor()))
    }
}

impl<T: FieldType> FieldType for Option<T> {
    const OPTIONAL: bool = true;

    fn read(node: &Node, field: &Field) -> Result<Self> {
        T::read(node, field).map(Some)
    }

    fn takes(field: &Field) -> Takes {
        T::takes(field)
    }

    fn describe(field: &Field) -> String {
        T::describe(field)
    }

    fn normalize(&self) -> Option<Value> {
        self.as_ref()?.normalize()
    }

    fn absent() -> Option<Self> {
        Some(None)
    }
}
