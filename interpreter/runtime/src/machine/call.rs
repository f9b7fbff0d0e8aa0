//! Calling functions of every kind.

use super::Vm;
use super::stack::Frame;
use crate::{Body, Closure, Error, Function, Result, Value};
use m2k_syntax::Operator;
use smallvec::SmallVec;
use std::rc::Rc;
use std::slice::from_ref;

impl Vm {
    /// One argument is passed as it is, even a sequence; any other number stands for a sequence written out.
    #[inline]
    pub fn call(&mut self, function: &Value, arguments: &[Value]) -> Result {
        match function {
            Value::Closure(closure) => self.call_closure(closure, arguments),
            Value::Function(native) => self.call_native(function, native, arguments),
            _ => self.dispatch_operator(Operator::SPACE, &[function.clone(), Value::pack(arguments)]),
        }
    }

    #[inline]
    pub fn apply(&mut self, function: &Value, argument: &Value) -> Result {
        self.call(function, from_ref(argument))
    }

    pub fn test(&mut self, predicate: &Value, argument: &Value) -> Result<bool> {
        self.apply(predicate, argument)?.to()
    }

    fn call_native(&mut self, function: &Value, native: &Function, arguments: &[Value]) -> Result {
        self.check_stack()?;
        match &native.body {
            Body::Native(code) => code(self, arguments),
            Body::Method(method) => self.call_method(function, method, arguments),
            Body::Bound(code, values) => code(self, values, arguments),
            Body::Alias(inner) => self.call(inner, arguments),
            Body::WithOptions(defaults, inner) => {
                let (options, arguments) = self.split_options(defaults.as_ref(), arguments)?;
                self.call_with_options(inner, options.into(), &arguments)
            }
            Body::NativeWithOptions(_) => Ok(self
                .bound([function.clone(), Value::pack(arguments)], |vm, bound, arguments| {
                    vm.call_with_options(&bound[0], bound[1].clone(), arguments)
                })),
        }
    }

    /// Calls a function of the form `options -> arguments -> …`.
    pub fn call_with_options(&mut self, function: &Value, options: Value, arguments: &[Value]) -> Result {
        match function.function_body() {
            Some(Body::NativeWithOptions(code)) => {
                code(self, &std::iter::once(options).chain(arguments.iter().cloned()).collect::<SmallVec<_, 4>>())
            }
            // A method in Rust that has no use for the options need not mention them.
            Some(Body::Native(code)) => code(self, arguments),
            _ => {
                let inner = self.apply(function, &options)?;
                self.call(&inner, arguments)
            }
        }
    }

    fn call_closure(&mut self, closure: &Rc<Closure>, arguments: &[Value]) -> Result {
        self.admit(closure)?;
        let registers = self.stack.top;
        // SAFETY: `admit` has found room for the callee's registers, which are null and start with its parameters.
        let pass = |index: usize, value: Value| unsafe { registers.add(index).write(value) };
        match closure.code.arity {
            None if let [single] = arguments => pass(0, single.duplicate()),
            None => pass(0, Value::sequence(arguments)),
            Some(arity) => {
                let given = Value::unpack(arguments);
                if given.len() != arity as usize {
                    return Err(wrong_count(arity, given.len()));
                }
                given.iter().enumerate().for_each(|(index, value)| pass(index, value.duplicate()));
            }
        }
        self.enter(closure)
    }

    #[inline(always)]
    pub(super) fn admit(&self, closure: &Closure) -> Result<()> {
        self.poll()?;
        let within_limit = self.known.recursion_limit.exceeds(self.stack.frames.len());
        if within_limit && self.stack.has_room(closure.code.registers) { Ok(()) } else { self.admit_deep(closure) }
    }

    /// Only the user's own calls count towards the limit, and a statement can always start.
    #[cold]
    fn admit_deep(&self, closure: &Closure) -> Result<()> {
        const LIBRARY_ALLOWANCE: i64 = 200;
        let allowance = if closure.code.source.library { LIBRARY_ALLOWANCE } else { 0 };
        if let Value::Int(limit) = self.known.recursion_limit.get()
            && self.stack.frames.len() as i64 > limit.max(0).saturating_add(allowance)
        {
            return Err(Error::circumstance(format!("recursion limit of {limit} exceeded")));
        }
        self.check_stack_for(closure.code.registers)
    }

    /// Runs an admitted closure whose arguments are in place at the top of the stack.
    #[inline(always)]
    pub(super) fn enter(&mut self, closure: &Closure) -> Result {
        let registers = self.stack.top;
        self.stack.top = registers.wrapping_add(closure.code.registers);
        self.stack.frames.push(Frame { closure, registers, next: 0 });
        let result = match self.tracer {
            None => self.execute::<false>(closure, registers, 0),
            Some(_) => self.execute::<true>(closure, registers, 0),
        };
        self.stack.frames.pop();
        self.stack.release(registers);
        result
    }
}

#[cold]
fn wrong_count(expected: u32, given: usize) -> Error {
    let (plural, comma) = (if expected == 1 { "" } else { "s" }, if given == 1 { "" } else { "," });
    Error::new(format!("expected {expected} argument{plural}{comma} but got {given}"))
}
