//! Conditions, and the keywords that catch, escape or measure.

use crate::Result;
use crate::bytecode::*;
use crate::emitter::{Compiler, Jumps};
use crate::expression::comparison;
use m2k_syntax::{Bracket, Expr, If, Node, Operator, Position, Try};

impl Compiler {
    pub fn conditional(&mut self, conditional: &If, at: Position, dst: Option<Register>) -> Result {
        let arm = |this: &mut Self, expr: Option<&Expr>| match dst {
            Some(dst) => this.optional_value(expr, at, dst),
            None => expr.map_or(Ok(()), |expr| this.effect(expr)),
        };
        let otherwise = self.branch(&conditional.condition, false)?;
        arm(self, Some(&conditional.then))?;
        let done = (dst.is_some() || conditional.otherwise.is_some()).then(|| self.jump(at));
        self.land(otherwise);
        arm(self, conditional.otherwise.as_ref())?;
        self.land(done);
        Ok(())
    }

    pub fn optional_value(&mut self, expr: Option<&Expr>, at: Position, dst: Register) -> Result {
        let Some(expr) = expr else {
            let null = self.null();
            self.copy(dst, null, at);
            return Ok(());
        };
        self.value(expr, dst)
    }

    /// Gives the jumps that are taken if `condition` is `when`; otherwise control falls through.
    pub fn branch(&mut self, condition: &Expr, when: bool) -> Result<Jumps> {
        let at = condition.span.focus;
        self.scoped(|this| match &condition.node {
            Node::Bracketed(Bracket::Round, inside) if is_test(inside) => this.branch(inside, when),
            Node::Prefix(operator, operand) if operator.name() == "not" && is_test(operand) => {
                this.branch(operand, !when)
            }
            Node::Binary(operator, left, right) if is_connective(*operator) && is_test(left) => {
                let decisive = operator.name() == "or";
                let decided = this.branch(left, decisive)?;
                let jumps = this.branch(right, when)?;
                if decisive == when {
                    return Ok([decided, jumps].concat());
                }
                this.land(decided);
                Ok(jumps)
            }
            Node::Binary(operator, left, right) if let Some(test) = comparison(*operator) => {
                let (left, right) = this.operands(*operator, left, right)?;
                Ok(vec![this.emit(Instruction::BranchOnCompare { when, test, left, right, target: 0 }, at)])
            }
            _ => {
                let src = this.operand(condition)?;
                Ok(vec![this.emit(Instruction::Branch { when, src, target: 0 }, at)])
            }
        })
    }

    pub fn short_circuit(
        &mut self,
        operator: Operator,
        left: &Expr,
        right: &Expr,
        at: Position,
        dst: Register,
    ) -> Result {
        self.value(left, dst)?;
        let src = Operand::register(dst);
        let decided = self.emit(Instruction::BranchIfIs { when: operator.name() == "or", src, target: 0 }, at);
        let right = self.operand(right)?;
        self.operate(operator, dst, src, right, at);
        self.land([decided]);
        Ok(())
    }

    pub fn prefix(&mut self, operator: Operator, operand: &Expr, at: Position, dst: Register) -> Result {
        match operator.name() {
            "return" if self.frames.len() > 1 => self.tail(operand),
            "break" | "continue" => self.loop_exit(operator, operand, at),
            "return" | "throw" | "step" | "finish" => self.escape(operator, operand, at),
            "catch" => {
                let handler = self.guarded(Catches::Throw, dst, |this| this.value(operand, dst))?;
                self.handle(handler);
                Ok(())
            }
            "trap" => self.trap(operand, at, dst),
            "??" => self.coalesce(operand, at, dst, |this| this.optional_value(None, at, dst)),
            "time" | "timing" | "elapsedTime" | "elapsedTiming" | "profile" | "breakpoint" => {
                let start = self.special(Special::StartWatching(operator), &[], at);
                self.value(operand, dst)?;
                let result = self.special(Special::StopWatching(operator), &[start, Operand::register(dst)], at);
                self.copy(dst, result, at);
                Ok(())
            }
            "shield" => {
                self.special(Special::Shield(true), &[], at);
                let outer = std::mem::replace(&mut self.frame().shielded, true);
                self.frame().guards += 1;
                self.value(operand, dst)?;
                self.frame().guards -= 1;
                self.leave_shield(at);
                self.frame().shielded = outer;
                Ok(())
            }
            _ => self.unary(operator, operand, at, dst),
        }
    }

    pub fn leave_shield(&mut self, at: Position) {
        if self.frame().shielded {
            self.special(Special::Shield(false), &[], at);
        }
    }

    pub fn escape(&mut self, keyword: Operator, operand: &Expr, at: Position) -> Result {
        let value = (!matches!(operand.node, Node::Empty)).then(|| self.operand(operand)).transpose()?;
        self.special(Special::Escape(keyword), value.as_slice(), at);
        Ok(())
    }

    /// Compiles `body`, and gives a handler for it that still lacks its target.
    pub fn guarded(
        &mut self,
        catches: Catches,
        dst: Register,
        body: impl FnOnce(&mut Self) -> Result,
    ) -> Result<Handler> {
        let start = self.here();
        self.frame().guards += 1;
        body(self)?;
        self.frame().guards -= 1;
        Ok(Handler { catches, start, end: self.here(), target: 0, dst })
    }

    /// Makes the next instruction the target of `handler`.
    pub fn handle(&mut self, handler: Handler) {
        let target = self.here();
        self.frame().code.handlers.push(Handler { target, ..handler });
    }

    pub fn attempt(&mut self, attempt: &Try, at: Position, dst: Register) -> Result {
        let catches =
            if self.is_library && attempt.variable.is_none() { Catches::LastingError } else { Catches::Error };
        let handler = self.guarded(catches, dst, |this| this.value(&attempt.body, dst))?;
        if let Some(then) = &attempt.then {
            self.value(then, dst)?;
        }
        let done = self.jump(at);
        self.handle(handler);
        let scope = attempt.variable.as_ref().map(|_| self.open_scope());
        if let Some(variable) = &attempt.variable {
            let variable = self.declare_named(variable)?;
            self.store(variable, Operand::register(dst), at);
        }
        self.optional_value(attempt.otherwise.as_ref(), at, dst)?;
        scope.into_iter().for_each(|scope| self.close_scope(scope));
        self.land([done]);
        Ok(())
    }

    /// `trap x` is `(x, null)` or `(null, error)`.
    fn trap(&mut self, operand: &Expr, at: Position, dst: Register) -> Result {
        self.on_top(dst, at, |this, dst| {
            let (value, error) = (this.temporary(), this.temporary());
            let handler = this.guarded(Catches::Error, error, |this| this.value(operand, value))?;
            this.optional_value(None, at, error)?;
            let done = this.jump(at);
            this.handle(handler);
            this.optional_value(None, at, value)?;
            this.land([done]);
            this.emit(Instruction::Collect { bracket: Bracket::Round, dst, count: 2 }, at);
            Ok(())
        })
    }

    pub fn coalesce(
        &mut self,
        left: &Expr,
        at: Position,
        dst: Register,
        fallback: impl FnOnce(&mut Self) -> Result,
    ) -> Result {
        self.coalesce_with(|this| this.value(left, dst), at, dst, fallback)
    }

    /// Runs `fallback` if `first` fails or leaves null in `dst`.
    pub fn coalesce_with(
        &mut self,
        first: impl FnOnce(&mut Self) -> Result,
        at: Position,
        dst: Register,
        fallback: impl FnOnce(&mut Self) -> Result,
    ) -> Result {
        let catches = if self.is_library { Catches::MissingEntry } else { Catches::Error };
        let handler = self.guarded(catches, dst, first)?;
        let src = self.special(Special::Coalesce, &[Operand::register(dst)], at);
        let missing = self.emit(Instruction::BranchIfNull { src, target: 0 }, at);
        self.copy(dst, src, at);
        let done = self.jump(at);
        self.handle(handler);
        self.land([missing]);
        fallback(self)?;
        self.land([done]);
        Ok(())
    }
}

fn is_connective(operator: Operator) -> bool {
    matches!(operator.name(), "and" | "or")
}

/// Whether `expr` is meant to be true or false, so that a method for `and` or `not` cannot apply to it.
fn is_test(expr: &Expr) -> bool {
    match &expr.node {
        Node::Bracketed(Bracket::Round, inside) => is_test(inside),
        Node::Prefix(operator, operand) => operator.name() == "not" && is_test(operand),
        Node::Binary(operator, left, _) if is_connective(*operator) => is_test(left),
        Node::Binary(operator, ..) => comparison(*operator).is_some() || matches!(operator.name(), "#?" | ".?"),
        _ => false,
    }
}
