//! Reading, compiling and running the statements of a source.

use super::symbols::with_setting;
use super::write_error;
use m2k_cache::Compiled;
use m2k_runtime::{Dictionary, Error, Handle, Location, Result, Source, Text, Unwind, Value, Vm};
use m2k_syntax::{MoreInput, Parser, Position, Statement};
use std::rc::Rc;

/// A source that is being run, with the locals that its statements share.
pub struct Reader {
    pub source: Rc<Source>,
    pub parser: Parser,
    pub locals: Handle<Dictionary>,
}

/// For each statement that is running, innermost last: the locals of its source, and where reading will go on.
#[derive(Default)]
pub(super) struct OpenScopes(pub std::cell::RefCell<Vec<(Handle<Dictionary>, Location)>>);

pub fn statements_under_way(vm: &Vm) -> usize {
    vm.state::<OpenScopes>().0.borrow().len()
}

impl Reader {
    pub fn new(vm: &Vm, source: Rc<Source>) -> Reader {
        let parser = Parser::new(&source.text.borrow());
        Reader { source, parser, locals: Handle::new(&vm.classes.local_dictionary, Dictionary::local()) }
    }

    pub fn read(&mut self, more: MoreInput) -> Result<Option<Statement>> {
        self.parser.next_statement(more).map_err(|error| Error::syntax(error, &self.source))
    }

    fn compile(&self, statement: &Statement) -> Result<Compiled> {
        let unit = m2k_compiler::compile(&statement.expr).map_err(|error| Error::syntax(error, &self.source))?;
        Ok(Compiled { unit, end: statement.expr.span.end, silent: statement.silent })
    }

    pub fn next_compiled(&mut self) -> Result<Option<Compiled>> {
        self.read(&mut || None)?.map(|statement| self.compile(&statement)).transpose()
    }

    /// Gives `None` for `end`.
    pub fn run(&self, vm: &mut Vm, statement: &Statement) -> Result<Option<Value>> {
        self.run_compiled(vm, self.compile(statement)?)
    }

    pub fn run_compiled(&self, vm: &mut Vm, Compiled { unit, end, silent }: Compiled) -> Result<Option<Value>> {
        for local in &unit.redeclared {
            let (file, at, name) = (&self.source.name, local.span.start, &local.name);
            let warning = format!("warning: local declaration of {name} shields variable with same name");
            write_error(vm, &format!("{file}:{}:{}:(3):[1]: {warning}\n", at.line, at.column))?;
        }
        let position = if silent {
            Position { column: end.column + 1, ..end }
        } else {
            Position { line: end.line + 1, column: 0 }
        };
        let scopes = vm.state::<OpenScopes>();
        scopes.0.borrow_mut().push((self.locals.clone(), Location { source: self.source.clone(), position }));
        let value = vm.catch_panics(|vm| vm.run(unit, &self.locals, &self.source));
        scopes.0.borrow_mut().pop();
        value.map(|value| Some(value).filter(|value| *value != vm.key("end")))
    }

    /// Runs every statement without printing, and gives the value of the last.
    pub fn run_all(&mut self, vm: &mut Vm) -> Result {
        let mut last = Value::Null;
        while let Some(statement) = self.read(&mut || None)?
            && let Some(value) = self.run(vm, &statement)?
        {
            last = value;
        }
        Ok(last)
    }
}

pub fn register(vm: &mut Vm) {
    vm.set_state(OpenScopes::default());
    vm.export("end");
    vm.define("currentString", ());
    vm.install("value", "String", |vm: &mut Vm, code: Text| evaluate(vm, &code.as_str()));
}

/// `value` of a string.
pub fn evaluate(vm: &mut Vm, code: &str) -> Result {
    let mut reader = Reader::new(vm, Source::new("currentString", code.to_owned()));
    with_setting(vm, "currentString", code.into(), |vm| reader.run_all(vm)).or_else(|error| match *error.0 {
        Unwind::Break(value) | Unwind::Return(value) => Ok(value),
        _ => Err(error),
    })
}
