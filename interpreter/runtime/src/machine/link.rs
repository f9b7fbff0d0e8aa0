//! Gives the free names of a compiled statement their meaning, just before it runs.

use super::Vm;
use crate::{Closure, Code, Dictionary, Error, Handle, Result, Source, Symbol, SymbolBody, Value, bail};
use m2k_compiler::{Constant, Function, Link, LinkKind, Unit};
use m2k_syntax::{Literal, Span};
use rug::{Float, Integer};
use std::rc::Rc;

/// Stands in while `defaultPrecision` is spoilt, so that the statement which mends it can run.
const USUAL_PRECISION: u32 = 53;

impl Vm {
    /// Runs a statement of `source`, whose file-level locals are in `locals`.
    pub fn run(&mut self, unit: Unit, locals: &Dictionary, source: &Rc<Source>) -> Result {
        let path = self.dictionary_path()?;
        let links = unit.links.iter().map(|link| resolve(link, locals, &path, source)).collect::<Result<_>>()?;
        let precision = self.known.default_precision.get().to().unwrap_or(USUAL_PRECISION);
        let main = Closure::new(link_function(unit.main, &links, source, precision)?, Default::default());
        self.call(&Value::Closure(main), &[])
    }

    /// The dictionaries of `dictionaryPath`. A spoilt path would make every name unreachable, so it is refused
    /// on assignment.
    pub fn dictionary_path(&self) -> Result<Vec<Handle<Dictionary>>> {
        self.known.dictionary_path.get().to()
    }

    pub fn find_global(&self, name: &str) -> Result<Option<Symbol>> {
        Ok(self.dictionary_path()?.iter().find_map(|dictionary| dictionary.find(name)))
    }

    /// The global symbol that `name` means now, made if there is none.
    pub fn global_symbol(&self, name: &str) -> Result<Symbol> {
        global_symbol(name, &self.dictionary_path()?, None)
    }
}

fn global_symbol(name: &str, path: &[Handle<Dictionary>], origin: Option<(Rc<Source>, Span)>) -> Result<Symbol> {
    if let Some(symbol) = path.iter().find_map(|dictionary| dictionary.find(name)) {
        return Ok(symbol);
    }
    match path.iter().find(|dictionary| !dictionary.protected.get()) {
        Some(dictionary) => Ok(dictionary.declare(name, origin)),
        None => bail!("undefined symbol {name}, and every dictionary is protected"),
    }
}

fn resolve(link: &Link, locals: &Dictionary, path: &[Handle<Dictionary>], source: &Rc<Source>) -> Result<Symbol> {
    let origin = Some((source.clone(), link.span));
    match link.kind {
        LinkKind::Visible | LinkKind::Local if let Some(symbol) = locals.find(&link.name) => Ok(symbol),
        LinkKind::Visible | LinkKind::Global => global_symbol(&link.name, path, origin),
        LinkKind::Local | LinkKind::Declare => Ok(locals.declare(&link.name, origin)),
    }
}

/// `precision` is for the real literals that name none.
fn link_function(function: Function, links: &Rc<[Symbol]>, source: &Rc<Source>, precision: u32) -> Result<Rc<Code>> {
    let constant = |constant| match constant {
        Constant::Null => Ok(Value::Null),
        Constant::Symbol(link) => Ok(links[link as usize].clone().into()),
        Constant::Literal(literal) => literal_value(literal, precision),
    };
    let local = |local: &m2k_compiler::Local| {
        (Rc::new(SymbolBody::new(&local.name, true, Some((source.clone(), local.span)))), local.boxed)
    };
    Ok(Rc::new(Code {
        arity: function.arity,
        source: source.clone(),
        span: function.span,
        instructions: function.instructions,
        registers: function.registers as usize,
        positions: function.positions,
        restarts: function.restarts,
        constants: function.constants.into_iter().map(constant).collect::<Result<_>>()?,
        links: links.clone(),
        handlers: function.handlers,
        locals: function.locals.iter().map(local).collect(),
        captures: function.captures,
        functions: function
            .functions
            .into_iter()
            .map(|inner| link_function(inner, links, source, precision))
            .collect::<Result<_>>()?,
    }))
}

fn literal_value(literal: Literal, default_precision: u32) -> Result {
    const MAX_PRECISION: u32 = 1 << 30;
    Ok(match literal {
        Literal::Small(integer) => Value::Int(integer),
        Literal::Integer { digits, radix } => Integer::from_str_radix(&digits, radix.into())?.into(),
        Literal::String(bytes) => Value::String(bytes.into()),
        Literal::Float { decimal, precision } => match precision.unwrap_or(default_precision) {
            MAX_PRECISION.. => return Err(Error::new("precision too large")),
            precision => Float::with_val(precision.max(2), Float::parse(decimal)?).into(),
        },
    })
}
