//! Binding: what each name refers to.

use crate::bytecode::*;
use crate::emitter::Compiler;
use m2k_syntax::{Position, Span};

#[derive(Clone, Copy)]
pub(crate) enum Variable {
    Register(Register),
    Cell(Cell),
}

impl Compiler {
    /// Outside functions and `for` loops, locals belong to the file and outlive the statement.
    fn at_file_level(&mut self) -> bool {
        self.frames.len() == 1 && self.frame().inner_scopes == 0
    }

    /// Starts the scope of a `for` loop or an `except` clause.
    pub fn open_scope(&mut self) -> usize {
        self.frame().inner_scopes += 1;
        self.frame().visible.len()
    }

    pub fn close_scope(&mut self, scope: usize) {
        self.frame().inner_scopes -= 1;
        self.frame().visible.truncate(scope);
    }

    pub fn link(&mut self, name: &str, kind: LinkKind, span: Span) -> u32 {
        let next = self.links.len() as u32;
        let index = match kind {
            LinkKind::Declare => next,
            _ => *self.link_indices.entry((name.into(), kind)).or_insert(next),
        };
        if index == next {
            self.links.push(Link { name: name.into(), kind, span });
        }
        if matches!(kind, LinkKind::Declare | LinkKind::Local) {
            self.link_indices.insert((name.into(), LinkKind::Visible), index);
            self.link_indices.insert((name.into(), LinkKind::Local), index);
        }
        index
    }

    pub fn declare(&mut self, name: &str, span: Span) -> Variable {
        if self.at_file_level() {
            return Variable::Cell(Cell::Linked(self.link(name, LinkKind::Declare, span)));
        }
        let depth = self.frames.len() - 1;
        if self.frame().inner_scopes == 0 && self.find_local(depth, name).is_some() {
            self.redeclared.push(Link { name: name.into(), kind: LinkKind::Declare, span });
        }
        let index = self.add_local(name, span);
        self.local_variable(depth, index)
    }

    pub fn add_local(&mut self, name: &str, span: Span) -> usize {
        let (id, index) = (self.frame().id, self.frame().code.locals.len());
        let boxed = self.known.boxed.contains(&(id, index));
        let frame = self.frame();
        frame.code.locals.push(Local { name: name.into(), span, boxed });
        frame.visible.push(index);
        index
    }

    fn find_local(&self, depth: usize, name: &str) -> Option<usize> {
        let frame = &self.frames[depth];
        frame.visible.iter().rev().copied().find(|index| frame.code.locals[*index].name == name)
    }

    fn local_variable(&self, depth: usize, index: usize) -> Variable {
        let register = index as Register;
        if self.frames[depth].code.locals[index].boxed {
            Variable::Cell(Cell::Boxed(register))
        } else {
            Variable::Register(register)
        }
    }

    pub fn resolve(&mut self, name: &str, span: Span) -> Variable {
        let depth = self.frames.len() - 1;
        match self.find_local(depth, name) {
            Some(index) => self.local_variable(depth, index),
            None => Variable::Cell(self.resolve_symbol(name, span)),
        }
    }

    /// Like `resolve`, but a local is given a symbol.
    pub fn resolve_symbol(&mut self, name: &str, span: Span) -> Cell {
        self.capture(self.frames.len() - 1, name)
            .unwrap_or_else(|| Cell::Linked(self.link(name, LinkKind::Visible, span)))
    }

    /// `local x`.
    pub fn local_symbol(&mut self, name: &str, span: Span) -> Cell {
        if self.at_file_level() {
            return Cell::Linked(self.link(name, LinkKind::Local, span));
        }
        if self.find_local(self.frames.len() - 1, name).is_none() {
            self.add_local(name, span);
        }
        self.resolve_symbol(name, span)
    }

    fn capture(&mut self, depth: usize, name: &str) -> Option<Cell> {
        if let Some(index) = self.find_local(depth, name) {
            self.found.boxed.insert((self.frames[depth].id, index));
            return Some(Cell::Boxed(index as Register));
        }
        let outer = self.capture(depth.checked_sub(1)?, name)?;
        let captures = &mut self.frames[depth].code.captures;
        let index = captures.iter().position(|known| *known == outer).unwrap_or_else(|| {
            captures.push(outer);
            captures.len() - 1
        });
        Some(Cell::Captured(index as u32))
    }

    pub fn load(&mut self, variable: Variable, dst: Register, at: Position) {
        let instruction = match variable {
            Variable::Register(register) => return self.copy(dst, Operand::register(register), at),
            Variable::Cell(Cell::Linked(link)) => Instruction::GetLinked { dst, link },
            Variable::Cell(Cell::Boxed(register)) => Instruction::GetBoxed { dst, register },
            Variable::Cell(Cell::Captured(index)) => Instruction::GetCaptured { dst, index },
        };
        self.emit(instruction, at);
    }

    pub fn store(&mut self, variable: Variable, src: Operand, at: Position) {
        match variable {
            Variable::Register(register) => self.copy(register, src, at),
            Variable::Cell(cell) => drop(self.emit(Instruction::Set { cell, src }, at)),
        }
    }
}
