//! The rarer constructs of the language, and what happens when evaluation unwinds.

use super::Vm;
use crate::{Closure, Error, Failure, FromValue, List, Reason, Result, Table, Unwind, Value, bail};
use m2k_compiler::{Catches, Instruction, Register, Special};
use m2k_syntax::Operator;
use std::sync::atomic::Ordering;

/// Past this many calls, a trace is cut off.
const LONGEST_TRACE: usize = 1000;

impl Vm {
    pub(super) fn special(&mut self, special: Special, arguments: &[Value]) -> Result {
        let first = || arguments.first().cloned();
        match (special, arguments) {
            (Special::InstallMethod(operator), [operands @ .., function]) => {
                self.install_operator(operator, operands, function)
            }
            (Special::AssignThrough(operator), _) => self.assign_through(operator, arguments),
            (Special::AssignIndirectly, [target, value]) => self.assign_indirectly(target, value),
            (Special::New { parent, from, install: true }, [classes @ .., function]) => {
                let key = self.known.new_methods[2 * usize::from(parent) + usize::from(from)].clone();
                self.install_checked(&key, classes.iter().flat_map(Value::spread), function)
            }
            (Special::New { parent, from, .. }, [class, rest @ ..]) => {
                self.construct(class, rest.first().filter(|_| parent), rest.last().filter(|_| from))
            }
            (Special::CheckLength, [value, Value::Int(length)]) => match List::from_value(value) {
                Some(items) if items.len() as i64 == *length => Ok(value.clone()),
                _ if *length == 1 => Ok(Value::sequence([value.clone()])),
                _ => bail!("parallel assignment expected a sequence of length {length}"),
            },
            (Special::ExpectSmallInteger, [value]) => match value {
                Value::Int(i64::MAX) | Value::Big(_) => bail!("expected a small integer"),
                Value::Int(_) => Ok(value.clone()),
                _ => bail!("expected an integer"),
            },
            (Special::StartIteration, [value]) => self.start_iteration(value),
            (Special::Coalesce, [value]) => {
                const COALESCE: Operator = Operator::named("??");
                match self.lookup(self.operator_key(COALESCE), &[self.class_of(value)]) {
                    Some(method) => self.apply(&method, value),
                    None => Ok(value.clone()),
                }
            }
            (Special::StartWatching(keyword), _) => self.call_named(&format!("before {keyword:?}"), &[]),
            (Special::StopWatching(keyword), _) => self.call_named(&format!("after {keyword:?}"), arguments),
            (Special::Shield(shielded), _) => {
                self.shielded = shielded;
                Ok(Value::Null)
            }
            (Special::MakeThreadLocal, [Value::Symbol(symbol)]) => {
                if !self.thread_locals.contains(symbol) {
                    self.thread_locals.push(symbol.clone());
                    self.assign(symbol, Value::Null)?;
                }
                Ok(Value::Null)
            }
            (Special::Escape(keyword), _) => Err(match keyword.name() {
                "break" => Unwind::Break(first().into()),
                "continue" => Unwind::Continue(first()),
                "throw" => Unwind::Throw(first().into()),
                "return" => Unwind::Return(first().into()),
                "step" => Unwind::Step(first().or(Some(Value::Int(1)))),
                _ => Unwind::Step(None),
            }
            .into()),
            _ => unreachable!("the compiler gave {special:?} other arguments"),
        }
    }

    /// `X op Y := f`. With a function on the left it installs a method for that function.
    fn install_operator(&mut self, operator: Operator, operands: &[Value], function: &Value) -> Result {
        match operands {
            [key, classes] if operator == Operator::SPACE && key.as_table().is_none() => {
                if !key.is_function() {
                    self.refuse_missing(key)?;
                    bail!("expected left hand parameter to be a function, type, or a hash table");
                }
                self.install_checked(key, classes.spread(), function)
            }
            [Value::Table(functor), classes] if operator == Operator::SPACE && !self.is_type(functor) => {
                self.install_checked(&operands[0], classes.spread(), function)
            }
            _ => self.install_checked(&self.operator_key(operator).clone(), operands, function),
        }
    }

    fn is_type(&self, table: &Table) -> bool {
        !table.parent().is(&self.classes.nothing) || table.class().descends_from(&self.classes.type_)
    }

    /// `x op y = z`, which installs the assignment method if `x` and `y` are types and `z` is a function.
    fn assign_through(&mut self, operator: Operator, arguments: &[Value]) -> Result {
        let (value, operands) = arguments.split_last().expect("the value comes last");
        let key = (self.operator_key(operator).clone(), self.key("=")).into();
        let classes: Vec<&Table> = operands.iter().map(|operand| self.class_of(operand)).collect();
        let all_types = operands.iter().all(|operand| operand.as_table().is_some_and(|table| self.is_type(table)));
        match self.lookup(&key, &classes) {
            _ if all_types && value.is_function() => self.install_checked(&key, operands, value),
            Some(method) => self.call(&method, arguments),
            None => Err(Reason::NoOperatorMethod { operator, operands: operands.to_vec(), assignment: true }.into()),
        }
    }

    /// Where to go on after `error` at the instruction before `next`: the address, and a value for a register.
    #[cold]
    pub(super) fn recover(
        &mut self,
        error: Error,
        closure: &Closure,
        next: usize,
    ) -> Result<(usize, Option<Register>, Value)> {
        let mut error = self.settle_alarm(error);
        let code = &closure.code;
        // The library catches errors as a matter of course, also inside a program's `shield`.
        self.shielded &= code.source.library;
        if let Unwind::Failure(failure) = &mut *error.0
            && !code.source.library
            && failure.trace.len() < LONGEST_TRACE
        {
            failure.trace.extend(self.call_locations().next());
        }
        let catches = match &*error.0 {
            Unwind::Failure(_) => Catches::Error,
            Unwind::Break(_) => Catches::Break,
            Unwind::Continue(None) => Catches::Continue,
            Unwind::Continue(Some(_)) => Catches::ContinueWithValue,
            Unwind::Throw(_) => Catches::Throw,
            _ => return Err(error),
        };
        let is_lasting = matches!(&*error.0, Unwind::Failure(failure) if failure.is_lasting());
        let applies = |kind| match kind {
            Catches::LastingError => is_lasting,
            Catches::MissingEntry => is_lasting && matches!(code.instructions[next - 1], Instruction::Index { .. }),
            kind => kind == catches,
        };
        if let Some(handler) = handler_at(closure, next, applies) {
            let value = match *error.0 {
                Unwind::Failure(failure) => self.error_value(failure),
                Unwind::Break(value) | Unwind::Throw(value) | Unwind::Continue(Some(value)) => value,
                _ => Value::Null,
            };
            return Ok((handler.target as usize, Some(handler.dst), value));
        }
        match self.debugger {
            Some(debugger) if catches == Catches::Error && !code.source.library => Ok(match debugger(self, error)? {
                Some(value) => (next, destination(code.instructions[next - 1]), value),
                None => (code.restarts[next - 1] as usize, None, Value::Null),
            }),
            _ => Err(error),
        }
    }

    /// Whether some call under way is inside `try` or the like.
    pub fn errors_are_caught(&self) -> bool {
        let applies = |kind| matches!(kind, Catches::Error | Catches::LastingError);
        self.stack.frames.iter().any(|frame| handler_at(frame.closure(), frame.next, applies).is_some())
    }

    /// An interrupt that an alarm raised is an ordinary error.
    pub fn settle_alarm(&self, error: Error) -> Error {
        if matches!(*error.0, Unwind::Interrupt) && self.alarm.swap(false, Ordering::Relaxed) {
            self.interrupt.store(false, Ordering::Relaxed);
            return Error::circumstance("alarm occurred");
        }
        error
    }

    /// So is one that the limit on memory raised, but only once it has ended the statement: were `try` to catch it,
    /// an answer would depend on the machine.
    pub fn settle_interrupt(&self, error: Error) -> Error {
        if !(matches!(*error.0, Unwind::Interrupt) && m2k_resources::memory::take_exceeded()) {
            return self.settle_alarm(error);
        }
        crate::collect_cycles();
        m2k_resources::memory::release_free_pages();
        m2k_resources::memory::take_exceeded();
        self.interrupt.store(false, Ordering::Relaxed);
        Error::out_of_memory()
    }

    /// The instance of `Error` that `except` and `trap` give.
    pub fn error_value(&self, failure: Failure) -> Value {
        match &failure.reason {
            Reason::Raised(value) => value.clone(),
            _ => Value::object(&self.classes.error, failure),
        }
    }
}

fn handler_at(closure: &Closure, next: usize, applies: impl Fn(Catches) -> bool) -> Option<&m2k_compiler::Handler> {
    let covers = |start, end| (start as usize) < next && next <= end as usize;
    closure.code.handlers.iter().find(|handler| applies(handler.catches) && covers(handler.start, handler.end))
}

fn destination(instruction: Instruction) -> Option<Register> {
    use Instruction::*;
    match instruction {
        Add { dst, .. }
        | Subtract { dst, .. }
        | Multiply { dst, .. }
        | Quotient { dst, .. }
        | Remainder { dst, .. }
        | Compare { dst, .. }
        | Binary { dst, .. }
        | Unary { dst, .. }
        | Length { dst, .. }
        | Index { dst, .. }
        | Has { dst, .. }
        | Call { dst, .. }
        | TailCall { dst, .. }
        | Special { dst, .. } => Some(dst),
        _ => None,
    }
}
