//! The registers and frames of the calls under way.

use super::Vm;
use crate::value::depth::{FLOOR, native_position};
use crate::{Closure, Code, Error, Location, Result, Symbol, Value, bail};
use std::alloc::{Layout, alloc_zeroed, dealloc, handle_alloc_error};
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::rc::Rc;

const REGISTERS: usize = 1 << 23;
/// Room on the native stack for whatever a built-in does at the deepest call.
const NATIVE_RESERVE: usize = 1 << 20;

/// One allocation that never moves, so that built-ins can borrow their arguments from it.
/// Every register from `top` on is null, except for the arguments of a call that is about to start.
pub(super) struct Stack {
    bottom: *mut Value,
    pub top: *mut Value,
    ceiling: *mut Value,
    pub frames: Vec<Frame>,
    /// The lowest address of the native stack that these calls run on.
    pub native_end: usize,
}

/// The closure is kept alive by its caller, or after a tail call by the running loop.
pub(super) struct Frame {
    pub closure: *const Closure,
    pub registers: *mut Value,
    /// The index after the instruction that is calling out.
    pub next: usize,
}

impl Frame {
    pub fn closure(&self) -> &Closure {
        // SAFETY: see the type's comment; a frame is popped before its closure can be dropped.
        unsafe { &*self.closure }
    }

    pub fn location(&self) -> Location {
        let code = &self.closure().code;
        Location { source: code.source.clone(), position: code.positions[self.next.saturating_sub(1)] }
    }
}

/// An instruction of a call under way.
#[derive(Clone)]
pub struct Place {
    pub code: Rc<Code>,
    pub address: usize,
    /// The number of calls under way, with this one.
    pub depth: usize,
}

impl Place {
    pub fn line(&self) -> u32 {
        self.code.positions[self.address].line
    }

    pub fn is_tail_call(&self) -> bool {
        matches!(self.code.instructions[self.address], m2k_compiler::Instruction::TailCall { .. })
    }
}

fn layout(registers: usize) -> Layout {
    Layout::array::<Value>(registers).expect("the number of registers is a small constant")
}

impl Stack {
    pub fn new(registers: usize, native_end: usize) -> Stack {
        // SAFETY: the layout is not empty, and a value of all zeros is null. Untouched pages cost nothing.
        let bottom = unsafe { alloc_zeroed(layout(registers)) }.cast::<Value>();
        if bottom.is_null() {
            handle_alloc_error(layout(registers));
        }
        Stack { bottom, top: bottom, ceiling: bottom.wrapping_add(registers), frames: Vec::new(), native_end }
    }

    pub fn of_this_thread() -> Stack {
        FLOOR.set(native_position() - stacker::remaining_stack().unwrap_or(0));
        Stack::new(REGISTERS, FLOOR.get())
    }

    #[inline(always)]
    pub fn has_room(&self, registers: usize) -> bool {
        self.top.wrapping_add(registers) <= self.ceiling && native_position() > self.native_end + NATIVE_RESERVE
    }

    /// Nulls the registers from `first` up to the top, and makes `first` the top.
    #[inline(always)]
    pub fn release(&mut self, first: *mut Value) {
        let mut register = std::mem::replace(&mut self.top, first);
        while register > first {
            // SAFETY: the registers below the old top are inside the allocation, and their frame has ended.
            unsafe {
                register = register.sub(1);
                (*register).set(Value::Null);
            }
        }
    }
}

impl Drop for Stack {
    fn drop(&mut self) {
        // SAFETY: allocated in `new` with this layout.
        unsafe { dealloc(self.bottom.cast(), layout(self.ceiling.offset_from_unsigned(self.bottom))) }
    }
}

impl Vm {
    /// For built-ins that recurse over a value, or call one another, without a call of the user's in between.
    /// It also polls.
    #[inline]
    pub fn check_stack(&self) -> Result<()> {
        self.poll()?;
        self.check_stack_for(0)
    }

    #[inline]
    pub(super) fn check_stack_for(&self, registers: usize) -> Result<()> {
        if self.stack.has_room(registers) {
            Ok(())
        } else {
            Err(Error::circumstance("recursion too deep for the stack"))
        }
    }

    pub fn recursion_depth(&self) -> usize {
        self.stack.frames.len()
    }

    /// Where the innermost call stands.
    pub fn place(&self) -> Option<Place> {
        let (frame, depth) = (self.stack.frames.last()?, self.stack.frames.len());
        Some(Place { code: frame.closure().code.clone(), address: frame.next.saturating_sub(1), depth })
    }

    /// The calls outside the library, innermost first.
    fn user_frames(&self) -> impl Iterator<Item = &Frame> {
        self.stack.frames.iter().rev().filter(|frame| !frame.closure().code.source.library)
    }

    /// Where each call outside the library stands, innermost first.
    pub fn call_locations(&self) -> impl Iterator<Item = Location> {
        self.user_frames().map(Frame::location)
    }

    /// The names of the functions of those calls.
    pub fn call_names(&self) -> impl Iterator<Item = Option<String>> {
        self.user_frames().map(|frame| frame.closure().name.borrow().as_ref().map(|name| name.name().to_owned()))
    }

    /// Runs `body` with the locals of the innermost call outside the library, and stores back what it changes.
    pub fn with_caller_locals<T>(&mut self, body: impl FnOnce(&mut Vm, &[Symbol]) -> T) -> T {
        self.with_locals_of_call(0, body)
    }

    /// The same for any call of `call_locations`.
    pub fn with_locals_of_call<T>(&mut self, index: usize, body: impl FnOnce(&mut Vm, &[Symbol]) -> T) -> T {
        let Some(frame) = self.user_frames().nth(index) else {
            return body(self, &[]);
        };
        let (code, registers) = (frame.closure().code.clone(), frame.registers);
        // SAFETY: locals are the first registers of a frame, which outlives this call.
        let register = |index: usize| unsafe { &mut *registers.add(index) };
        let own = code.locals.iter().enumerate().map(|(index, (body, boxed))| match register(index) {
            Value::Symbol(symbol) if *boxed => symbol.clone(),
            value => Symbol::with_value(body.clone(), value.clone()),
        });
        let captured = frame.closure().captures.len();
        let symbols: Vec<Symbol> = frame.closure().captures.iter().cloned().chain(own).collect();
        // The suspended instruction may be borrowing a register, so the old values stay alive for good.
        let result = body(self, &symbols);
        for (index, symbol) in symbols[captured..].iter().enumerate().filter(|(index, _)| !code.locals[*index].1) {
            if *register(index) != symbol.get() {
                std::mem::forget(std::mem::replace(register(index), symbol.get()));
            }
        }
        result
    }

    /// Runs what restores the session's state. An interrupt waits meanwhile, unless the user's own code is running.
    pub fn cleaning_up<T>(&mut self, cleanup: impl FnOnce(&mut Vm) -> T) -> T {
        let outer = self.cleaning_from.replace(self.stack.frames.len());
        let result = cleanup(self);
        self.cleaning_from = outer;
        result
    }

    #[cold]
    pub(super) fn defers_interrupts(&self) -> bool {
        let is_library = |frame: &Frame| frame.closure().code.source.library;
        self.shielded || self.cleaning_from.is_some_and(|depth| self.stack.frames[depth..].iter().all(is_library))
    }

    /// Turns a panic in `body` into an error, and leaves the machine fit for the next statement.
    pub fn catch_panics<T>(&mut self, body: impl FnOnce(&mut Vm) -> Result<T>) -> Result<T> {
        let (top, depth) = (self.stack.top, self.stack.frames.len());
        let (cleaning_from, floor) = (self.cleaning_from, FLOOR.get());
        catch_unwind(AssertUnwindSafe(|| body(self))).unwrap_or_else(|panic| {
            self.cleaning_from = cleaning_from;
            FLOOR.set(floor);
            self.stack.frames.truncate(depth);
            self.stack.release(top);
            let message = panic.downcast_ref::<String>().map(String::as_str).or(panic.downcast_ref::<&str>().copied());
            bail!("internal error: {}", message.unwrap_or("unknown cause"))
        })
    }
}
