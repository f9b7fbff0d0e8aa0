//! The text of values and of errors, by way of the language's own `net` and `toString`.

use super::Vm;
use crate::{Failure, Net, Reason, Result, Value};
use m2k_syntax::Operator;

const OPERAND_WIDTH: usize = 60;
const OPERAND_ROWS: usize = 5;

impl Vm {
    pub fn to_string(&mut self, value: &Value) -> Result<String> {
        self.call_named("toString", std::slice::from_ref(value))?.to()
    }

    pub fn net(&mut self, value: &Value) -> Result<Net> {
        self.call_named("net", std::slice::from_ref(value))?.to()
    }

    pub fn message(&mut self, reason: &Reason) -> String {
        match reason {
            Reason::Message(message) | Reason::Circumstance(message) => message.clone(),
            Reason::Raised(value) => {
                value.native::<Failure>().map(|inner| self.message(&inner.reason)).unwrap_or_default()
            }
            Reason::MissingKey(key) => format!(
                "key not found in hash table:{}",
                self.describe_operands([" ".repeat(8)], std::slice::from_ref(key))
            ),
            Reason::NoOperatorMethod { operator, operands, assignment } => {
                let to = if *assignment { "assignment to " } else { "" };
                let heading = match (operands.len(), operator.name()) {
                    _ if *operator == Operator::SPACE => "adjacent objects".into(),
                    (2, name) => format!("binary operator {name} applied to objects"),
                    (_, name) if operator.is_postfix() => format!("postfix operator {name} applied to object"),
                    (_, name) => format!("prefix operator {name} applied to object"),
                };
                let labels = [" ".repeat(12), format!(" {:^11}", operator.name())];
                let missing = (*operator == Operator::SPACE).then(|| self.explain_missing(&operands[0])).flatten();
                missing.or_else(|| pasted_prompt(*operator, &operands[0])).unwrap_or_else(|| {
                    format!("no method for {to}{heading}:{}", self.describe_operands(labels, operands))
                })
            }
            Reason::NoMethod { function, arguments } => {
                let name = self.to_string(function).unwrap_or_else(|_| "a function".into());
                let listing = match arguments.len() {
                    0 => "\n     argument   :  ()".into(),
                    2..=4 => self.describe_operands((1..).map(|index| format!("     argument {index} :  ")), arguments),
                    _ => self.describe_operands(["     argument   :  ".into()], &[Value::pack(arguments)]),
                };
                format!("no method found for applying {name} to:{listing}")
            }
        }
    }

    /// For a bare symbol whose name Macaulay2 defines, a message that says that it is missing here.
    fn explain_missing(&mut self, value: &Value) -> Option<String> {
        let Value::Symbol(_) = value else { return None };
        self.call_named("explainMissing", std::slice::from_ref(value)).and_then(|text| text.to()).ok()
    }

    pub(super) fn refuse_missing(&mut self, value: &Value) -> Result<()> {
        self.explain_missing(value).map_or(Ok(()), |message| Err(crate::Error::new(message)))
    }

    fn describe_operands(&mut self, labels: impl IntoIterator<Item = String>, operands: &[Value]) -> String {
        let lines = labels.into_iter().zip(operands).map(|(label, operand)| {
            let class = self.class_of(operand).into();
            let class = Net::from_text(format!(" (of class {})", self.to_string(&class).unwrap_or_default()));
            format!("\n{}", Net::join(&[Net::from_text(label), self.excerpt(operand), class]))
        });
        lines.collect()
    }

    /// A value's net, cut down to a size that suits a message.
    fn excerpt(&mut self, value: &Value) -> Net {
        let net = match value {
            Value::String(_) => self.call_named("format", std::slice::from_ref(value)).and_then(|text| text.to()),
            _ => self.net(value),
        };
        let net = net.unwrap_or_else(|_| "-*an error occurred in printing*-".into());
        let rows = net.rows.iter().take(OPERAND_ROWS).map(|row| {
            let mut shown: String = String::from_utf8_lossy(row).chars().take(OPERAND_WIDTH).collect();
            if net.width > OPERAND_WIDTH {
                shown = format!("{shown:OPERAND_WIDTH$}.");
            }
            shown.into_bytes()
        });
        Net::from_rows(rows.collect(), net.height.min(OPERAND_ROWS as i64))
    }
}

/// `i1 : …` is valid syntax, so only its failure shows that a prompt was copied along with the statement.
fn pasted_prompt(operator: Operator, left: &Value) -> Option<String> {
    let Value::Symbol(name) = left else { return None };
    let is_prompt = operator.name() == ":" && name.name().strip_prefix('i')?.parse::<u32>().is_ok();
    is_prompt.then(|| format!("the statement starts with a copied prompt; remove \"{} :\"", name.name()))
}
