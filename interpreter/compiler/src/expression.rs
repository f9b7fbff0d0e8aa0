//! Expressions that compute a value: literals, names, lists and operators.

use crate::Result;
use crate::bytecode::*;
use crate::emitter::Compiler;
use crate::scope::Variable;
use m2k_syntax::{Bracket, Expr, New, Node, Operator, Position, Span, SyntaxError};

impl Compiler {
    /// Computes `expr` into the temporary `dst`.
    pub fn value(&mut self, expr: &Expr, dst: Register) -> Result {
        let at = expr.span.focus;
        self.scoped(|this| match &expr.node {
            Node::Empty | Node::Literal(_) => this.operand(expr).map(|src| this.copy(dst, src, at)),
            Node::Name(name) => {
                let variable = this.resolve(name, expr.span);
                this.load(variable, dst, at);
                Ok(())
            }
            Node::Quote(keyword, name) => {
                let column = expr.span.end.column.saturating_sub(name.chars().count() as u32);
                let start = Position { column, ..expr.span.end };
                this.quote(*keyword, name, Span { start, focus: start, ..expr.span }, dst);
                Ok(())
            }
            Node::Bracketed(Bracket::Round, inside) if !matches!(inside.node, Node::Empty) => this.value(inside, dst),
            Node::Bracketed(bracket, inside) => this.collect(*bracket, inside.items(), at, dst),
            Node::Commas(items) => this.collect(Bracket::Round, items, at, dst),
            Node::Semicolons(steps) => this.leading_steps(steps).and_then(|last| this.value(last, dst)),
            Node::Prefix(operator, operand) => this.prefix(*operator, operand, at, dst),
            Node::Postfix(operator, operand) => this.unary(*operator, operand, at, dst),
            Node::Binary(operator, left, right) => this.binary(*operator, left, right, expr.span, dst),
            Node::If(conditional) => this.conditional(conditional, at, Some(dst)),
            Node::Loop(repetition) => this.repetition(repetition, at, dst),
            Node::Try(attempt) => this.attempt(attempt, at, dst),
            Node::New(new) => this.new_object(new, None, at).map(|src| this.copy(dst, src, at)),
        })
    }

    /// Computes `expr` for its effects only.
    pub fn effect(&mut self, expr: &Expr) -> Result {
        self.scoped(|this| match &expr.node {
            Node::Empty => Ok(()),
            Node::Bracketed(Bracket::Round, inside) => this.effect(inside),
            Node::Semicolons(steps) => steps.iter().try_for_each(|step| this.effect(step)),
            Node::If(conditional) => this.conditional(conditional, expr.span.focus, None),
            Node::Binary(operator, left, right) if matches!(operator.name(), "=" | ":=") => {
                this.assignment(*operator, left, right, expr.span.focus).map(drop)
            }
            _ => this.operand(expr).map(drop),
        })
    }

    /// Compiles all but the last step, which it returns.
    pub fn leading_steps<'a>(&mut self, steps: &'a [Expr]) -> Result<&'a Expr> {
        let (last, leading) = steps.split_last().expect("a semicolon has two sides");
        leading.iter().try_for_each(|step| self.effect(step))?;
        Ok(last)
    }

    /// Where the value of `expr` is: a constant, a local's own register, or a new temporary.
    pub fn operand(&mut self, expr: &Expr) -> Result<Operand> {
        self.operand_before(expr, &Expr { node: Node::Empty, span: expr.span })
    }

    /// Like `operand`, for a value that must survive the evaluation of `later`.
    pub fn operand_before(&mut self, expr: &Expr, later: &Expr) -> Result<Operand> {
        self.in_place(expr, later).map_or_else(|| self.computed(expr), Ok)
    }

    pub fn computed(&mut self, expr: &Expr) -> Result<Operand> {
        let register = self.temporary();
        self.value(expr, register)?;
        Ok(Operand::register(register))
    }

    /// The operand for `expr` if it takes no code, and `later` cannot change it.
    pub fn in_place(&mut self, expr: &Expr, later: &Expr) -> Option<Operand> {
        match &expr.node {
            Node::Empty => Some(self.null()),
            Node::Literal(literal) => Some(self.constant(Constant::Literal(literal.clone()))),
            Node::Name(name) => match self.resolve(name, expr.span) {
                Variable::Register(register) if !may_assign(later, &mut 40) => Some(Operand::register(register)),
                _ => None,
            },
            _ => None,
        }
    }

    /// Computes each of `items` into the next free register.
    pub fn consecutive(&mut self, items: &[Expr]) -> Result<u32> {
        items.iter().try_for_each(|item| self.computed(item).map(drop))?;
        Ok(items.len() as u32)
    }

    /// For instructions that want their arguments right after their destination.
    pub fn on_top(
        &mut self,
        dst: Register,
        at: Position,
        compile: impl FnOnce(&mut Self, Register) -> Result,
    ) -> Result {
        let top = if dst + 1 == self.frame().next_register { dst } else { self.temporary() };
        compile(self, top)?;
        self.copy(dst, Operand::register(top), at);
        Ok(())
    }

    fn collect(&mut self, bracket: Bracket, items: &[Expr], at: Position, dst: Register) -> Result {
        // Data files hold very long lists, which would otherwise take a register an item.
        let (first, rest) = items.split_at(items.len().min(64));
        self.on_top(dst, at, |this, dst| {
            let count = this.scoped(|this| this.consecutive(first))?;
            this.emit(Instruction::Collect { bracket, dst, count }, at);
            rest.iter().try_for_each(|item| this.push(dst, item))
        })
    }

    pub fn push(&mut self, list: Register, item: &Expr) -> Result {
        let src = self.scoped(|this| this.operand(item))?;
        self.emit(Instruction::Push { list, src }, item.span.focus);
        Ok(())
    }

    fn quote(&mut self, keyword: Operator, name: &str, span: Span, dst: Register) {
        let cell = match keyword.name() {
            "symbol" => self.resolve_symbol(name, span),
            "local" => self.local_symbol(name, span),
            _ => Cell::Linked(self.link(name, LinkKind::Global, span)),
        };
        self.emit(Instruction::Quote { dst, cell }, span.focus);
        if keyword.name() == "threadLocal" {
            self.special(Special::MakeThreadLocal, &[Operand::register(dst)], span.focus);
        }
    }

    pub fn unary(&mut self, operator: Operator, operand: &Expr, at: Position, dst: Register) -> Result {
        let src = self.operand(operand)?;
        let instruction = match operator.name() {
            "#" => Instruction::Length { dst, src },
            _ => Instruction::Unary { operator, dst, src },
        };
        self.emit(instruction, at);
        Ok(())
    }

    fn binary(&mut self, operator: Operator, left: &Expr, right: &Expr, span: Span, dst: Register) -> Result {
        let at = span.focus;
        let src = match operator.name() {
            "SPACE" => return self.call(left, right, span, dst),
            "->" => return self.arrow(left, right, span, dst),
            "and" | "or" => return self.short_circuit(operator, left, right, at, dst),
            "??" => return self.coalesce(left, at, dst, |this| this.value(right, dst)),
            "=" | ":=" => self.assignment(operator, left, right, at)?,
            "<-" => {
                let (target, value) = self.operands(operator, left, right)?;
                self.special(Special::AssignIndirectly, &[target, value], at)
            }
            _ if operator.augments().is_some() => return self.augmented(operator, left, right, at, dst),
            _ => {
                // Reusing `dst` keeps a long chain such as a + b + c + … within two registers.
                let left = match self.in_place(left, right) {
                    Some(operand) => operand,
                    None => self.value(left, dst).map(|()| Operand::register(dst))?,
                };
                let right = self.right_operand(operator, right)?;
                self.operate(operator, dst, left, right, at);
                return Ok(());
            }
        };
        self.copy(dst, src, at);
        Ok(())
    }

    pub fn operands(&mut self, operator: Operator, left: &Expr, right: &Expr) -> Result<(Operand, Operand)> {
        Ok((self.operand_before(left, right)?, self.right_operand(operator, right)?))
    }

    /// The name after a dot is a global symbol, whatever its value.
    pub fn right_operand(&mut self, operator: Operator, right: &Expr) -> Result<Operand> {
        if !matches!(operator.name(), "." | ".?") {
            return self.operand(right);
        }
        let name = right.name().ok_or_else(|| SyntaxError::new("expected a symbol", right.span.focus))?;
        let link = self.link(name, LinkKind::Global, right.span);
        Ok(self.constant(Constant::Symbol(link)))
    }

    pub fn operate(&mut self, operator: Operator, dst: Register, left: Operand, right: Operand, at: Position) {
        let instruction = match (operator.name(), comparison(operator)) {
            (_, Some(test)) => Instruction::Compare { test, dst, left, right },
            ("+", _) => Instruction::Add { dst, left, right },
            ("-", _) => Instruction::Subtract { dst, left, right },
            ("*", _) => Instruction::Multiply { dst, left, right },
            ("//", _) => Instruction::Quotient { dst, left, right },
            ("%", _) => Instruction::Remainder { dst, left, right },
            ("#" | ".", _) => Instruction::Index { dst, container: left, key: right },
            ("#?" | ".?", _) => Instruction::Has { dst, container: left, key: right },
            _ => Instruction::Binary { operator, dst, left, right },
        };
        self.emit(instruction, at);
    }

    pub fn new_object(&mut self, new: &New, method: Option<&Expr>, at: Position) -> Result<Operand> {
        let parts = [Some(&new.class), new.parent.as_ref(), new.from.as_ref(), method];
        let parts = parts.into_iter().flatten().map(|part| self.computed(part)).collect::<Result<Vec<_>>>()?;
        let special =
            Special::New { parent: new.parent.is_some(), from: new.from.is_some(), install: method.is_some() };
        Ok(self.special(special, &parts, at))
    }
}

pub(crate) fn comparison(operator: Operator) -> Option<Comparison> {
    let orderings = match operator.name() {
        "<" => 0b001,
        "<=" => 0b011,
        "==" | "===" => 0b010,
        ">=" => 0b110,
        ">" => 0b100,
        "!=" | "=!=" => 0b101,
        _ => return None,
    };
    Some(Comparison { operator, orderings })
}

/// Errs towards yes, and gives up after `budget` nodes.
fn may_assign(expr: &Expr, budget: &mut u32) -> bool {
    if *budget == 0 {
        return true;
    }
    *budget -= 1;
    match &expr.node {
        Node::Empty | Node::Literal(_) | Node::Name(_) | Node::Quote(..) => false,
        Node::Bracketed(_, inner) | Node::Prefix(_, inner) | Node::Postfix(_, inner) => may_assign(inner, budget),
        Node::Commas(items) => items.iter().any(|item| may_assign(item, budget)),
        Node::Binary(operator, ..) if matches!(operator.name(), "=" | ":=") || operator.augments().is_some() => true,
        Node::Binary(_, left, right) => may_assign(left, budget) || may_assign(right, budget),
        _ => true,
    }
}
