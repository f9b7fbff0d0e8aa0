//! The compiler's state, and the bookkeeping of registers, constants and jumps.

use crate::Result;
use crate::bytecode::*;
use m2k_syntax::{Expr, Position};
use rustc_hash::{FxHashMap, FxHashSet};

/// What one pass learns for the next. Functions and locals are numbered in the order they are met.
#[derive(Default)]
pub(crate) struct Survey {
    /// The number of locals of each function that has any beyond its parameters.
    pub locals: FxHashMap<u32, usize>,
    /// Pairs of a function and the index of its local.
    pub boxed: FxHashSet<(u32, usize)>,
}

impl Survey {
    pub fn is_empty(&self) -> bool {
        self.locals.is_empty() && self.boxed.is_empty()
    }
}

/// Jumps that wait for their target.
pub(crate) type Jumps = Vec<usize>;

pub(crate) struct OpenLoop {
    pub dst: Register,
    /// Where `continue x` adds its value, while a `list` clause is compiled.
    pub list: Option<Register>,
    pub breaks: Jumps,
    pub continues: Jumps,
}

/// A function under construction.
#[derive(Default)]
pub(crate) struct Frame {
    pub id: u32,
    pub code: Function,
    /// Indices into `code.locals`, innermost last.
    pub visible: Vec<usize>,
    pub inner_scopes: u32,
    pub next_register: Register,
    pub expression_start: Address,
    pub loops: Vec<OpenLoop>,
    /// How many handlers enclose the code at hand; a tail call would escape them.
    pub guards: u32,
    pub shielded: bool,
}

#[derive(Default)]
pub(crate) struct Compiler {
    pub is_library: bool,
    pub known: Survey,
    pub found: Survey,
    pub frames: Vec<Frame>,
    pub function_count: u32,
    pub links: Vec<Link>,
    pub link_indices: FxHashMap<(String, LinkKind), u32>,
    pub redeclared: Vec<Link>,
}

impl Compiler {
    pub fn new(known: Survey, is_library: bool) -> Compiler {
        Compiler { is_library, known, ..Compiler::default() }
    }

    pub fn statement(mut self, expr: &Expr) -> Result<(Unit, Survey)> {
        let main = self.function_body(Some(0), &[], expr, expr.span)?;
        Ok((Unit { links: self.links, main, redeclared: self.redeclared }, self.found))
    }

    pub fn frame(&mut self) -> &mut Frame {
        self.frames.last_mut().expect("code is always inside a function")
    }

    pub fn emit(&mut self, instruction: Instruction, at: Position) -> usize {
        let Frame { code, expression_start, .. } = self.frame();
        code.restarts.push(*expression_start);
        code.instructions.push(instruction);
        code.positions.push(at);
        code.instructions.len() - 1
    }

    pub fn here(&mut self) -> Address {
        self.frame().code.instructions.len() as Address
    }

    pub fn jump(&mut self, at: Position) -> usize {
        self.emit(Instruction::Jump { target: 0 }, at)
    }

    pub fn land(&mut self, jumps: impl IntoIterator<Item = usize>) {
        let here = self.here();
        self.aim(jumps, here);
    }

    pub fn aim(&mut self, jumps: impl IntoIterator<Item = usize>, address: Address) {
        use Instruction::*;
        for jump in jumps {
            match &mut self.frame().code.instructions[jump] {
                Jump { target }
                | Branch { target, .. }
                | BranchIfIs { target, .. }
                | BranchIfNull { target, .. }
                | BranchOnCompare { target, .. } => *target = address,
                other => unreachable!("{other:?} is not a jump"),
            }
        }
    }

    pub fn temporary(&mut self) -> Register {
        let frame = self.frame();
        frame.next_register += 1;
        frame.code.registers = frame.code.registers.max(frame.next_register);
        frame.next_register - 1
    }

    /// Runs `compile` for one expression, then frees the temporaries that it took.
    pub fn scoped<T>(&mut self, compile: impl FnOnce(&mut Self) -> Result<T>) -> Result<T> {
        let (start, frame) = (self.here(), self.frame());
        let outer = (frame.next_register, std::mem::replace(&mut frame.expression_start, start));
        let result = compile(self);
        let frame = self.frame();
        (frame.next_register, frame.expression_start) = outer;
        result
    }

    pub fn constant(&mut self, constant: Constant) -> Operand {
        let constants = &mut self.frame().code.constants;
        let shared = constants.iter().take(16).position(|known| *known == constant);
        Operand::constant(shared.unwrap_or_else(|| {
            constants.push(constant);
            constants.len() - 1
        }))
    }

    pub fn null(&mut self) -> Operand {
        self.constant(Constant::Null)
    }

    pub fn copy(&mut self, dst: Register, src: Operand, at: Position) {
        if src != Operand::register(dst) {
            self.emit(Instruction::Move { dst, src }, at);
        }
    }

    /// Emits `special` on values that are already computed, and gives the temporary with its result.
    pub fn special(&mut self, special: Special, arguments: &[Operand], at: Position) -> Operand {
        let dst = self.temporary();
        for argument in arguments {
            let register = self.temporary();
            self.copy(register, *argument, at);
        }
        self.emit(Instruction::Special { special, dst, count: arguments.len() as u32 }, at);
        self.frame().next_register = dst + 1;
        Operand::register(dst)
    }
}
