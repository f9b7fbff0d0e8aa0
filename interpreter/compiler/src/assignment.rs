//! Assignment in all its forms, and the installation of methods.

use crate::Result;
use crate::bytecode::*;
use crate::emitter::Compiler;
use crate::scope::Variable;
use m2k_syntax::{Expr, Literal, Node, Operator, Position, SyntaxError};

/// The left side of an assignment, with its parts evaluated.
enum Place {
    Variable(Variable),
    Entry {
        container: Operand,
        key: Operand,
    },
    /// An operator with its operands, for which a method is installed or an assignment method is called.
    Operation(Operator, Vec<Operand>),
    Several(Vec<Place>),
    Nowhere,
}

impl Compiler {
    /// `left = right` or `left := right`. Gives the operand with the assignment's own value.
    pub fn assignment(&mut self, operator: Operator, left: &Expr, right: &Expr, at: Position) -> Result<Operand> {
        let declares = operator.name() == ":=";
        if let (Node::New(new), true) = (&left.node, declares) {
            return self.new_object(new, Some(right), at);
        }
        let place = self.place(left, right, declares)?;
        let value = self.operand(right)?;
        if let Place::Variable(Variable::Register(register)) = place
            && self.redirect_last(right, value, register)
        {
            return Ok(Operand::register(register));
        }
        Ok(self.assign(&place, value, declares, at))
    }

    /// Lets the arithmetic that has just computed `value` write straight to `register`.
    fn redirect_last(&mut self, source: &Expr, value: Operand, register: Register) -> bool {
        use Instruction::*;
        let plain = matches!(&source.node, Node::Binary(operator, ..) if ["+", "-", "*", "//", "%", "#"].contains(&operator.name()));
        match self.frame().code.instructions.last_mut() {
            Some(
                Add { dst, .. }
                | Subtract { dst, .. }
                | Multiply { dst, .. }
                | Quotient { dst, .. }
                | Remainder { dst, .. }
                | Index { dst, .. },
            ) if plain && Operand::register(*dst) == value => {
                *dst = register;
                true
            }
            _ => false,
        }
    }

    fn place(&mut self, left: &Expr, later: &Expr, declares: bool) -> Result<Place> {
        Ok(match &left.node {
            Node::Name(name) if declares => Place::Variable(self.declare(name, left.span)),
            Node::Name(name) => Place::Variable(self.resolve(name, left.span)),
            Node::Empty => Place::Nowhere,
            Node::Bracketed(_, inside) => {
                // Any part may be assigned before another is used, as in (i, L#i) = …, so none stays in place.
                let unknown = Expr { node: Node::Semicolons(Vec::new()), span: left.span };
                let places = inside.items().iter().map(|item| self.place(item, &unknown, declares));
                Place::Several(places.collect::<Result<_>>()?)
            }
            Node::Binary(operator, first, second) if is_assignable(*operator) => {
                let first = match self.in_place(first, second).and(self.in_place(first, later)) {
                    Some(operand) => operand,
                    None => self.computed(first)?,
                };
                match operator.name() {
                    "." => Place::Entry { container: first, key: self.right_operand(*operator, second)? },
                    "#" => Place::Entry { container: first, key: self.operand_before(second, later)? },
                    _ => Place::Operation(*operator, vec![first, self.operand_before(second, later)?]),
                }
            }
            Node::Prefix(operator, operand) | Node::Postfix(operator, operand) => {
                Place::Operation(*operator, vec![self.operand_before(operand, later)?])
            }
            _ => return Err(SyntaxError::new("left hand side of assignment inappropriate", left.span.focus)),
        })
    }

    fn assign(&mut self, place: &Place, src: Operand, declares: bool, at: Position) -> Operand {
        match *place {
            Place::Nowhere => {}
            Place::Variable(variable) => self.store(variable, src, at),
            Place::Entry { container, key } => drop(self.emit(Instruction::Store { container, key, src }, at)),
            Place::Operation(operator, ref operands) => {
                let special =
                    if declares { Special::InstallMethod(operator) } else { Special::AssignThrough(operator) };
                return self.special(special, &[operands.as_slice(), &[src]].concat(), at);
            }
            Place::Several(ref places) => {
                let length = self.integer(places.len() as i64);
                let container = self.special(Special::CheckLength, &[src, length], at);
                let item = self.temporary();
                for (index, place) in places.iter().enumerate() {
                    let key = self.integer(index as i64);
                    self.emit(Instruction::Index { dst: item, container, key }, at);
                    self.assign(place, Operand::register(item), declares, at);
                }
                return container;
            }
        }
        src
    }

    pub fn integer(&mut self, integer: i64) -> Operand {
        self.constant(Constant::Literal(Literal::Small(integer)))
    }

    fn fetch(&mut self, place: &Place, dst: Register, at: Position) {
        match *place {
            Place::Variable(variable) => self.load(variable, dst, at),
            Place::Entry { container, key } => drop(self.emit(Instruction::Index { dst, container, key }, at)),
            Place::Operation(operator, ref operands) => match operands[..] {
                [left, right] => self.operate(operator, dst, left, right, at),
                _ => drop(self.emit(Instruction::Unary { operator, dst, src: operands[0] }, at)),
            },
            Place::Several(ref places) => {
                let list = self.temporary();
                let items: Vec<_> = places.iter().map(|_| self.temporary()).collect();
                places.iter().zip(items).for_each(|(place, item)| self.fetch(place, item, at));
                let (bracket, count) = (m2k_syntax::Bracket::Round, places.len() as u32);
                self.emit(Instruction::Collect { bracket, dst: list, count }, at);
                self.copy(dst, Operand::register(list), at);
            }
            Place::Nowhere => {
                let null = self.null();
                self.copy(dst, null, at);
            }
        }
    }

    /// `left += right` and its kin.
    pub fn augmented(&mut self, operator: Operator, left: &Expr, right: &Expr, at: Position, dst: Register) -> Result {
        let place = self.place(left, right, false)?;
        if operator.name() == "??=" {
            let read = |this: &mut Self| {
                this.fetch(&place, dst, at);
                Ok(())
            };
            return self.coalesce_with(read, at, dst, |this| {
                this.value(right, dst)?;
                let value = this.assign(&place, Operand::register(dst), false, at);
                this.copy(dst, value, at);
                Ok(())
            });
        }
        self.fetch(&place, dst, at);
        let value = self.operand(right)?;
        self.update(operator, &place, value, at, dst);
        Ok(())
    }

    /// Combines the old value of `place`, in `dst`, with `right`, and stores the result in both.
    fn update(&mut self, operator: Operator, place: &Place, right: Operand, at: Position, dst: Register) {
        let left = Operand::register(dst);
        if let Place::Several(places) = place {
            let length = self.integer(places.len() as i64);
            let container = self.special(Special::CheckLength, &[right, length], at);
            let (old, item) = (self.temporary(), self.temporary());
            for (index, place) in places.iter().enumerate() {
                let key = self.integer(index as i64);
                self.emit(Instruction::Index { dst: old, container: left, key }, at);
                self.emit(Instruction::Index { dst: item, container, key }, at);
                self.update(operator, place, Operand::register(item), at, old);
            }
            return self.fetch(place, dst, at);
        }
        self.emit(Instruction::Augment { operator, dst, left, right }, at);
        let overridden = self.jump(at);
        self.operate(operator.augments().expect("an augmented operator"), dst, left, right, at);
        let value = self.assign(place, left, false, at);
        self.copy(dst, value, at);
        self.land([overridden]);
    }
}

fn is_assignable(operator: Operator) -> bool {
    !matches!(operator.name(), "=" | ":=" | "->" | "=>" | ".?" | "#?" | "===" | "=!=")
}
