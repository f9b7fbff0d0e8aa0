//! Calls that can be paused. Each has registers and a native stack of its own, on the interpreter's thread.

use super::Vm;
use super::stack::Stack;
use crate::value::depth::FLOOR;
use crate::{Error, Result};
use corosensei::stack::{DefaultStack, Stack as _};
use corosensei::{Coroutine, CoroutineResult, Yielder};
use std::mem::swap;

/// Address space only.
const NATIVE_BYTES: usize = 64 << 20;
const REGISTERS: usize = 1 << 20;

/// The machine is handed over at each switch, so that one side at a time holds it.
pub(super) type Exit = Yielder<*mut Vm, *mut Vm>;

/// What a fiber runs on. It can serve one after another.
pub struct FiberStacks {
    native: DefaultStack,
    registers: Stack,
}

impl FiberStacks {
    pub fn new() -> Result<Self> {
        let native = DefaultStack::new(NATIVE_BYTES).map_err(|_| Error::circumstance("no memory for another task"))?;
        let registers = Stack::new(REGISTERS, native.base().get() - NATIVE_BYTES);
        Ok(Self { native, registers })
    }
}

pub struct Fiber {
    coroutine: Abandonable,
    /// Its calls refer to the machine, which therefore must not move.
    machine: *const Vm,
    /// Its share of the machine's state while it is paused, and the resumer's while it runs.
    context: Context,
}

struct Context {
    stack: Stack,
    exit: *const Exit,
    shielded: bool,
    cleaning_from: Option<usize>,
}

struct Abandonable(Option<Coroutine<*mut Vm, *mut Vm, Result>>);

impl Drop for Abandonable {
    fn drop(&mut self) {
        // SAFETY: nothing outside points into the stack. Unwinding it would need the machine, so its values leak.
        self.0.iter_mut().for_each(|coroutine| unsafe { coroutine.force_reset() });
    }
}

pub enum Resumed {
    Paused(Fiber),
    Ended(Result, FiberStacks),
}

impl Fiber {
    pub fn new(vm: &Vm, stacks: FiberStacks, body: impl FnOnce(&mut Vm) -> Result + 'static) -> Self {
        let coroutine = Coroutine::with_stack(stacks.native, |exit: &Exit, vm: *mut Vm| {
            // SAFETY: `resume` has lent the machine.
            let vm = unsafe { &mut *vm };
            vm.exit = exit;
            vm.catch_panics(body)
        });
        let context = Context { stack: stacks.registers, exit: std::ptr::null(), shielded: false, cleaning_from: None };
        Self { coroutine: Abandonable(Some(coroutine)), machine: vm, context }
    }

    /// Runs until the body ends or calls [`Vm::pause_fiber`].
    pub fn resume(mut self, vm: &mut Vm) -> Resumed {
        assert!(std::ptr::eq(self.machine, vm), "the machine has moved");
        let mut coroutine = self.coroutine.0.take().expect("a fiber that has ended is not given back");
        let floor = FLOOR.replace(self.context.stack.native_end);
        self.context.exchange(vm);
        let outcome = coroutine.resume(vm);
        self.context.exchange(vm);
        FLOOR.set(floor);
        match outcome {
            CoroutineResult::Yield(_) => Resumed::Paused(Self { coroutine: Abandonable(Some(coroutine)), ..self }),
            CoroutineResult::Return(result) => {
                Resumed::Ended(result, FiberStacks { native: coroutine.into_stack(), registers: self.context.stack })
            }
        }
    }
}

impl Context {
    fn exchange(&mut self, vm: &mut Vm) {
        swap(&mut self.stack, &mut vm.stack);
        swap(&mut self.exit, &mut vm.exit);
        swap(&mut self.shielded, &mut vm.shielded);
        swap(&mut self.cleaning_from, &mut vm.cleaning_from);
    }
}

impl Vm {
    /// Returns when the running fiber is resumed, or at once outside a fiber.
    pub fn pause_fiber(&mut self) {
        // SAFETY: the pointer is set only while its coroutine runs.
        if let Some(exit) = unsafe { self.exit.as_ref() } {
            exit.suspend(self);
        }
    }
}
