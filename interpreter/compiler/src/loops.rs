//! `for` and `while`, with `break` and `continue`.

use crate::Result;
use crate::bytecode::*;
use crate::emitter::{Compiler, OpenLoop};
use crate::scope::Variable;
use m2k_syntax::{Bracket, Expr, Loop, Node, Operator, Position, SyntaxError};

impl Compiler {
    /// The test that starts a round stands at the bottom, so that a round takes one jump.
    pub fn repetition(&mut self, repetition: &Loop, at: Position, dst: Register) -> Result {
        let state = repetition.variable.as_ref().map(|_| self.loop_state(repetition, at)).transpose()?;
        let scope = state.map(|_| self.open_scope());
        let variable = repetition.variable.as_ref().map(|variable| self.declare_named(variable)).transpose()?;
        let item = match variable {
            Some(Variable::Register(register)) => register,
            _ => self.temporary(),
        };
        let list = repetition.list.as_ref().map(|_| self.temporary());
        if let Some(dst) = list {
            self.emit(Instruction::Collect { bracket: Bracket::Curly, dst, count: 0 }, at);
        }
        let entry = state.map(|_| self.jump(at));
        let top = self.here();
        if let Some(variable) = variable {
            self.store(variable, Operand::register(item), at);
        }

        self.frame().loops.push(OpenLoop { dst, list: None, breaks: Vec::new(), continues: Vec::new() });
        let mut finished = Vec::new();
        let breaks = self.guarded(Catches::Break, dst, |this| {
            finished = repetition.when.as_ref().map_or(Ok(Vec::new()), |when| this.branch(when, false))?;
            if let (Some(expr), Some(list)) = (&repetition.list, list) {
                this.list_clause(expr, list, dst)?;
            }
            let Some(body) = &repetition.body else { return Ok(()) };
            let continues = this.guarded(Catches::Continue, dst, |this| this.effect(body))?;
            this.handle(continues);
            Ok(())
        })?;
        let open = self.frame().loops.pop().expect("pushed above");
        self.land(open.continues.into_iter().chain(entry));
        let next = match state {
            None => Instruction::Jump { target: top },
            Some(state) if repetition.within.is_some() => Instruction::NextItem { state, dst: item, target: top },
            Some(state) => Instruction::NextInteger { state, dst: item, target: top },
        };
        self.emit(next, at);
        self.land(finished);
        let result = list.map_or_else(|| self.null(), Operand::register);
        self.copy(dst, result, at);

        // `break` without a value leaves null in `dst`, and gives the list so far.
        let done = self.jump(at);
        self.handle(breaks);
        self.land(open.breaks);
        if list.is_some() {
            let no_value = self.emit(Instruction::BranchIfNull { src: Operand::register(dst), target: 0 }, at);
            self.aim([no_value], done as Address - 1);
        }
        self.land([done]);
        scope.into_iter().for_each(|scope| self.close_scope(scope));
        Ok(())
    }

    /// Two registers: the next integer and the last, or the container and the next index.
    fn loop_state(&mut self, repetition: &Loop, at: Position) -> Result<Register> {
        let (state, second) = (self.temporary(), self.temporary());
        let (first, check, default) = match &repetition.within {
            Some(within) => (Some(within), Special::StartIteration, 0),
            None => (repetition.from.as_ref(), Special::ExpectSmallInteger, i64::MAX - 1),
        };
        for (register, expr, default) in [(state, first, 0), (second, repetition.to.as_ref(), default)] {
            let src = self.scoped(|this| match expr {
                Some(expr) => this.operand(expr).map(|value| this.special(check, &[value], expr.span.focus)),
                None => Ok(this.integer(default)),
            })?;
            self.copy(register, src, at);
        }
        Ok(state)
    }

    pub fn declare_named(&mut self, variable: &Expr) -> Result<Variable> {
        let name = variable.name().ok_or_else(|| SyntaxError::new("expected a symbol", variable.span.focus))?;
        Ok(self.declare(name, variable.span))
    }

    fn list_clause(&mut self, expr: &Expr, list: Register, dst: Register) -> Result {
        self.innermost().list = Some(list);
        let with_value = self.guarded(Catches::ContinueWithValue, dst, |this| this.value(expr, dst))?;
        self.handle(with_value);
        self.emit(Instruction::Push { list, src: Operand::register(dst) }, expr.span.focus);
        self.handle(Handler { catches: Catches::Continue, ..with_value });
        self.innermost().list = None;
        let continues = std::mem::take(&mut self.innermost().continues);
        self.land(continues);
        Ok(())
    }

    fn innermost(&mut self) -> &mut OpenLoop {
        self.frame().loops.last_mut().expect("inside a loop")
    }

    pub fn loop_exit(&mut self, keyword: Operator, operand: &Expr, at: Position) -> Result {
        let Some(&OpenLoop { dst, list, .. }) = self.frame().loops.last() else {
            return self.escape(keyword, operand, at);
        };
        let breaks = keyword.name() == "break";
        match list {
            _ if breaks => self.operand(operand).map(|value| self.copy(dst, value, at))?,
            _ if matches!(operand.node, Node::Empty) => {}
            Some(list) => self.push(list, operand)?,
            None => return self.escape(keyword, operand, at),
        }
        self.leave_shield(at);
        let jump = self.jump(at);
        let open = self.innermost();
        if breaks {
            open.breaks.push(jump)
        } else {
            open.continues.push(jump)
        }
        Ok(())
    }
}
