//! The grammar as data: `parse`, and the table of operators.

use m2k_runtime::{Error, Operator, Result, Source, Value, Vm};
use m2k_syntax::{Bracket, Expr, Node, Parser, Position};

pub fn register(vm: &mut Vm) {
    vm.function("parse", parse);
    vm.private_function("isValidName", |name: String| {
matches!(Parser::new(&name).next_statement(&mut || None), Ok(Some(statement)) if statement.expr.name() == Some(&name))
});
    vm.private_function("operatorTable", |vm: &mut Vm| {
        let row = |operator: Operator| {
            let strengths = [Some(operator.precedence()), operator.binary_strength(), operator.unary_strength()];
            let [precedence, binary, unary] = strengths.map(|strength| strength.map(u32::from).into());
            Value::sequence([
                vm.operator_key(operator).clone(),
                precedence,
                binary,
                unary,
                operator.is_postfix().into(),
            ])
        };
        Operator::all().map(row).collect::<Value>()
    });
}

fn parse(code: String) -> Result {
    let (mut parser, writer) =
        (Parser::new(&code), Writer { lines: code.lines().map(|line| line.chars().collect()).collect() });
    let statements = std::iter::from_fn(|| parser.next_statement(&mut || None).transpose());
    let trees = statements.map(|statement| statement.map(|statement| writer.tree(&statement.expr)));
    trees
        .collect::<std::result::Result<_, _>>()
        .map_err(|error| Error::syntax(error, &Source::new("currentString", code.clone())))
}

/// Writes each node as a list of its kind and its parts.
struct Writer {
    lines: Vec<Vec<char>>,
}

fn node(kind: &str, parts: impl IntoIterator<Item = Value>) -> Value {
    std::iter::once(kind.into()).chain(parts).collect()
}

fn token(text: &str) -> Value {
    node("Token", [text.into()])
}

impl Writer {
    fn text(&self, start: Position, end: Position) -> String {
        let part = |number: u32| {
            let line = self.lines[number as usize - 1].iter();
            let line = line.take(if number == end.line { end.column as usize } else { usize::MAX });
            line.skip(if number == start.line { start.column as usize } else { 0 }).collect::<String>()
        };
        (start.line..=end.line).map(part).collect::<Vec<_>>().join("\n")
    }

    fn optional(&self, expr: &Option<Expr>) -> Value {
        expr.as_ref().map_or_else(|| node("dummy", []), |expr| self.tree(expr))
    }

    /// The kind is named after the clauses that are there.
    fn clauses(&self, clauses: &[(&str, Option<&Expr>)]) -> Value {
        let present = clauses.iter().filter_map(|(name, expr)| Some((*name, self.tree((*expr)?))));
        let (kind, parts): (String, Vec<Value>) = present.unzip();
        node(&kind, parts)
    }

    fn tree(&self, expr: &Expr) -> Value {
        let binary = |left, operator: &str, right| node("Binary", [left, token(operator), right]);
        match &expr.node {
            Node::Empty => node("dummy", []),
            Node::Name(name) => token(name),
            Node::Literal(_) => token(&self.text(expr.span.start, expr.span.end)),
            Node::Quote(keyword, name) => match keyword.name() {
                "symbol" => node("Quote", [token(name)]),
                "global" => node("GlobalQuote", [token(name)]),
                "local" => node("LocalQuote", [token(name)]),
                _ => node("ThreadQuote", [token(name)]),
            },
            Node::Bracketed(bracket, inside) => {
                let [open, close] = match bracket {
                    Bracket::Round => ["(", ")"],
                    Bracket::Curly => ["{", "}"],
                    Bracket::Square => ["[", "]"],
                    Bracket::Angle => ["<|", "|>"],
                }
                .map(token);
                match inside.node {
                    Node::Empty => node("EmptyParentheses", [open, close]),
                    _ => node("Parentheses", [open, self.tree(inside), close]),
                }
            }
            Node::Commas(items) => {
                items.iter().map(|item| self.tree(item)).reduce(|left, right| binary(left, ",", right)).into()
            }
            Node::Semicolons(steps) => {
                steps.iter().map(|step| self.tree(step)).rev().reduce(|right, left| binary(left, ";", right)).into()
            }
            Node::Prefix(keyword, operand) if keyword.name() == "catch" => node("Catch", [self.tree(operand)]),
            Node::Prefix(operator, operand) => node("Unary", [token(operator.name()), self.tree(operand)]),
            Node::Postfix(operator, operand) => node("Postfix", [self.tree(operand), token(operator.name())]),
            Node::Binary(operator, left, right) => match (operator.name(), [self.tree(left), self.tree(right)]) {
                ("SPACE", sides) => node("Adjacent", sides),
                ("->", sides) => node("Arrow", sides),
                (name, [left, right]) => binary(left, name, right),
            },
            Node::If(it) => {
                self.clauses(&[("If", Some(&it.condition)), ("Then", Some(&it.then)), ("Else", it.otherwise.as_ref())])
            }
            Node::Loop(it) if it.variable.is_none() => {
                self.clauses(&[("While", it.when.as_ref()), ("List", it.list.as_ref()), ("Do", it.body.as_ref())])
            }
            Node::Loop(it) => node(
                "For",
                [&it.variable, &it.within, &it.from, &it.to, &it.when, &it.list, &it.body]
                    .map(|part| self.optional(part)),
            ),
            Node::Try(it) => {
                let last = (if it.variable.is_some() { "Do" } else { "Else" }, it.otherwise.as_ref());
                self.clauses(&[("Try", Some(&it.body)), ("Then", it.then.as_ref()), ("", it.variable.as_ref()), last])
            }
            Node::New(it) => node("New", [self.tree(&it.class), self.optional(&it.parent), self.optional(&it.from)]),
        }
    }
}
