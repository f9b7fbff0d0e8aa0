//! A Pratt parser over the table of operators.

use crate::Operator;
use crate::lexer::{Kind, Lexer, MoreInput, Token};
use crate::operator::Role;
use crate::tree::*;

/// Later stages recurse over the tree, so its depth is bounded.
const MAX_NESTING: u32 = 10_000;
const MAX_CHAIN: u32 = 500_000;

const SEMICOLON: Operator = Operator::named(";");
const COMMA: Operator = Operator::named(",");
const STATEMENT: u8 = 8;
const CLAUSE: u8 = 12;
const HEADER: u8 = 16;
const ADJACENT: u8 = 61;

type Result<T> = std::result::Result<T, SyntaxError>;

pub struct Parser {
    lexer: Lexer,
}

impl Parser {
    pub fn new(text: &str) -> Parser {
        Parser { lexer: Lexer::new(text) }
    }

    /// Reads no further than the statement's end. After an error, the rest of the line is dropped.
    pub fn next_statement(&mut self, more: MoreInput) -> Result<Option<Statement>> {
        let statement = Reader::new(&mut self.lexer, more).statement();
        if statement.is_err() {
            self.drop_line();
        }
        statement
    }

    pub fn drop_line(&mut self) {
        self.lexer.tokens.clear();
    }

    /// Whether only blanks and comments are left of the text given so far.
    pub fn is_exhausted(&mut self) -> bool {
        let exhausted = Reader::new(&mut self.lexer, &mut || None).peek(false).kind == Kind::End;
        if exhausted {
            self.drop_line();
        }
        exhausted
    }
}

struct Reader<'a> {
    lexer: &'a mut Lexer,
    more: MoreInput<'a>,
    last_end: Position,
    nesting: u32,
    chain: u32,
    open_brackets: Vec<(Operator, Position)>,
}

impl<'a> Reader<'a> {
    fn new(lexer: &'a mut Lexer, more: MoreInput<'a>) -> Reader<'a> {
        Reader { lexer, more, last_end: Position::default(), nesting: 0, chain: 0, open_brackets: Vec::new() }
    }

    fn statement(&mut self) -> Result<Option<Statement>> {
        if self.peek(false).kind == Kind::End {
            self.take(false);
            return Ok(None);
        }
        let expr = self.expr(STATEMENT, true)?;
        let token = self.take(true);
        match token.kind {
            Kind::Operator(SEMICOLON) => Ok(Some(Statement { expr, silent: true })),
            Kind::Newline | Kind::End => Ok(Some(Statement { expr, silent: false })),
            _ => Err(self.unexpected(&token)),
        }
    }

    /// With `obey_lines`, a newline is a token; without, it is a blank.
    fn peek(&mut self, obey_lines: bool) -> &Token {
        loop {
            match self.lexer.tokens.front() {
                None => self.lexer.read_line(self.more),
                Some(Token { kind: Kind::Newline, .. }) if !obey_lines => drop(self.lexer.tokens.pop_front()),
                Some(_) => return &self.lexer.tokens[0],
            }
        }
    }

    fn take(&mut self, obey_lines: bool) -> Token {
        self.last_end = self.peek(obey_lines).end;
        self.lexer.tokens.pop_front().expect("peek leaves a token")
    }

    fn accept(&mut self, name: &str, obey_lines: bool) -> bool {
        let found = matches!(self.peek(obey_lines).kind, Kind::Operator(operator) if operator.name() == name);
        if found {
            self.take(obey_lines);
        }
        found
    }

    fn unexpected(&self, token: &Token) -> SyntaxError {
        match (&token.kind, self.open_brackets.last()) {
            (Kind::Invalid(error), _) => error.clone(),
            (Kind::Operator(operator), _) => SyntaxError::new(format!("syntax error at '{operator:?}'"), token.start),
            (Kind::End, Some((bracket, position))) => {
                SyntaxError { incomplete: true, ..SyntaxError::new(unmatched(*bracket), *position) }
            }
            (Kind::End, None) => {
                SyntaxError { incomplete: true, ..SyntaxError::new("syntax error at end of input", token.start) }
            }
            _ => SyntaxError::new("syntax error", token.start),
        }
    }

    fn missing(&mut self, expected: &str, keyword: &str, at: Position) -> SyntaxError {
        let token = self.take(false);
        match token.kind {
            Kind::Invalid(error) => error,
            kind => {
                let message = format!("syntax error : expected {expected} to match this '{keyword}'");
                SyntaxError { message, position: at, incomplete: kind == Kind::End }
            }
        }
    }

    fn finish(&self, node: Node, start: Position, focus: Position) -> Expr {
        Expr { node, span: Span { start, end: self.last_end, focus } }
    }

    /// An expression whose operators all bind more tightly than `strength`.
    fn expr(&mut self, strength: u8, obey_lines: bool) -> Result<Expr> {
        self.nesting += 1;
        if self.nesting > MAX_NESTING {
            let message = format!("expression nested more than {MAX_NESTING} levels deep");
            return Err(SyntaxError::new(message, self.last_end));
        }
        let outer_chain = self.chain;
        let mut left = self.operand(strength, obey_lines)?;
        while self.precedence_ahead(obey_lines) > strength {
            self.chain += 1;
            if self.chain > MAX_CHAIN {
                return Err(SyntaxError::new(format!("more than {MAX_CHAIN} operators in a row"), self.last_end));
            }
            left = self.extend(left, obey_lines)?;
        }
        (self.nesting, self.chain) = (self.nesting - 1, outer_chain);
        Ok(left)
    }

    fn precedence_ahead(&mut self, obey_lines: bool) -> u8 {
        match self.peek(obey_lines).kind {
            Kind::Operator(operator) => operator.precedence(),
            Kind::Newline | Kind::End => 0,
            _ => Operator::SPACE.precedence(),
        }
    }

    fn optional_expr(&mut self, strength: u8, obey_lines: bool) -> Result<Expr> {
        if self.precedence_ahead(obey_lines) > strength {
            return self.expr(strength, obey_lines);
        }
        Ok(self.finish(Node::Empty, self.last_end, self.last_end))
    }

    fn clause(&mut self, keyword: &str, strength: u8, obey_lines: bool) -> Result<Option<Expr>> {
        self.accept(keyword, obey_lines).then(|| self.expr(strength, obey_lines)).transpose()
    }

    fn extend(&mut self, left: Expr, obey_lines: bool) -> Result<Expr> {
        let Token { kind, start: focus, .. } = self.peek(obey_lines);
        let (start, focus) = (left.span.start, *focus);
        let node = match *kind {
            Kind::Operator(COMMA) => Node::Commas(self.separated(left, COMMA, obey_lines)?),
            Kind::Operator(SEMICOLON) => Node::Semicolons(self.separated(left, SEMICOLON, obey_lines)?),
            Kind::Operator(operator) if operator.role() != Role::Prefix => {
                let token = self.take(obey_lines);
                match operator.binary_strength() {
                    Some(strength) => Node::Binary(operator, left.into(), self.expr(strength, obey_lines)?.into()),
                    None if operator.is_postfix() => Node::Postfix(operator, left.into()),
                    None => return Err(self.unexpected(&token)),
                }
            }
            Kind::Invalid(ref error) => return Err(error.clone()),
            _ if focus.line > left.span.end.line => {
                return Err(self.missing_separator(focus));
            }
            _ => {
                let right = self.expr(ADJACENT, obey_lines)?;
                let focus = left.span.end;
                return Ok(self.finish(Node::Binary(Operator::SPACE, left.into(), right.into()), start, focus));
            }
        };
        Ok(self.finish(node, start, focus))
    }

    /// A forgotten closing bracket looks like a forgotten separator on the next line, so look ahead for it.
    fn missing_separator(&mut self, at: Position) -> SyntaxError {
        let mut open = self.open_brackets.clone();
        loop {
            let token = Reader::new(self.lexer, &mut || None).take(false);
            match token.kind {
                Kind::Operator(operator) if closer(operator).is_some() => open.push((operator, token.start)),
                Kind::Operator(operator) if open.last().is_some_and(|last| closer(last.0) == Some(operator.name())) => {
                    open.pop();
                }
                Kind::End => break,
                _ => {}
            }
            if open.is_empty() {
                break;
            }
        }
        match open.last() {
            Some((bracket, position)) => SyntaxError::new(unmatched(*bracket), *position),
            None => SyntaxError::new("missing semicolon or comma on previous line?", at),
        }
    }

    fn separated(&mut self, first: Expr, separator: Operator, obey_lines: bool) -> Result<Vec<Expr>> {
        let mut items = vec![first];
        while self.accept(separator.name(), obey_lines) {
            items.push(self.optional_expr(separator.precedence(), obey_lines)?);
        }
        Ok(items)
    }

    fn operand(&mut self, strength: u8, obey_lines: bool) -> Result<Expr> {
        if self.peek(false).kind == Kind::Operator(COMMA) && strength < COMMA.precedence() {
            return Ok(self.finish(Node::Empty, self.last_end, self.last_end));
        }
        let token = self.take(false);
        let node = match token.kind {
            Kind::Name(name) => Node::Name(name),
            Kind::Literal(literal) => Node::Literal(literal),
            Kind::Operator(operator) if operator != COMMA && operator.unary_strength().is_some() => {
                self.prefixed(operator, token.start, strength, obey_lines)?
            }
            _ => return Err(self.unexpected(&token)),
        };
        Ok(self.finish(node, token.start, token.start))
    }

    fn prefixed(&mut self, operator: Operator, at: Position, strength: u8, obey_lines: bool) -> Result<Node> {
        let own = operator.unary_strength().unwrap_or_default();
        Ok(match operator.name() {
            "(" => self.bracketed(Bracket::Round, operator, at)?,
            "{" => self.bracketed(Bracket::Curly, operator, at)?,
            "[" => self.bracketed(Bracket::Square, operator, at)?,
            "<|" => self.bracketed(Bracket::Angle, operator, at)?,
            "if" => self.conditional(at, obey_lines)?,
            "for" => self.for_loop(at, obey_lines)?,
            "while" => {
                let header = Loop { when: Some(self.expr(CLAUSE, false)?), ..Loop::default() };
                self.loop_body(header, "while", at, obey_lines)?
            }
            "try" => self.attempt(at, obey_lines)?,
            "new" => Node::New(Box::new(New {
                class: self.expr(HEADER, obey_lines)?,
                parent: self.clause("of", HEADER, obey_lines)?,
                from: self.clause("from", HEADER, obey_lines)?,
            })),
            "symbol" | "global" | "local" | "threadLocal" => match self.take(false) {
                Token { kind: Kind::Name(name), .. } => Node::Quote(operator, name),
                Token { kind: Kind::Operator(quoted), .. } => Node::Quote(operator, quoted.name().into()),
                token => return Err(self.unexpected(&token)),
            },
            "break" | "continue" | "return" | "throw" | "catch" | "step" | "finish" | "breakpoint" => {
                Node::Prefix(operator, self.optional_expr(own, obey_lines)?.into())
            }
            _ => Node::Prefix(operator, self.expr(own.max(strength), obey_lines)?.into()),
        })
    }

    fn bracketed(&mut self, bracket: Bracket, opener: Operator, at: Position) -> Result<Node> {
        self.open_brackets.push((opener, at));
        let inside = self.optional_expr(opener.unary_strength().unwrap_or_default(), false)?;
        if !self.accept(closer(opener).unwrap_or_default(), false) {
            let incomplete = self.peek(false).kind == Kind::End;
            return Err(SyntaxError { incomplete, ..SyntaxError::new(unmatched(opener), at) });
        }
        self.open_brackets.pop();
        Ok(Node::Bracketed(bracket, inside.into()))
    }

    fn conditional(&mut self, at: Position, obey_lines: bool) -> Result<Node> {
        let condition = self.expr(CLAUSE, false)?;
        let then = self.clause("then", CLAUSE, obey_lines)?.ok_or_else(|| self.missing("'then'", "if", at))?;
        Ok(Node::If(Box::new(If { condition, then, otherwise: self.clause("else", CLAUSE, obey_lines)? })))
    }

    fn for_loop(&mut self, at: Position, obey_lines: bool) -> Result<Node> {
        let mut header = Loop { variable: Some(self.expr(HEADER, false)?), ..Loop::default() };
        header.within = self.clause("in", HEADER, false)?;
        if header.within.is_none() {
            header.from = self.clause("from", HEADER, false)?;
            header.to = self.clause("to", HEADER, false)?;
        }
        header.when = self.clause("when", HEADER, false)?;
        self.loop_body(header, "for", at, obey_lines)
    }

    fn loop_body(&mut self, header: Loop, keyword: &str, at: Position, obey_lines: bool) -> Result<Node> {
        let list = self.clause("list", CLAUSE, obey_lines)?;
        let body = self.clause("do", CLAUSE, obey_lines)?;
        if list.is_none() && body.is_none() {
            return Err(self.missing("'do' or 'list'", keyword, at));
        }
        Ok(Node::Loop(Box::new(Loop { list, body, ..header })))
    }

    fn attempt(&mut self, at: Position, obey_lines: bool) -> Result<Node> {
        let body = self.expr(CLAUSE, obey_lines)?;
        let then = self.clause("then", CLAUSE, obey_lines)?;
        let variable = self.accept("except", obey_lines).then(|| self.expr(CLAUSE, false)).transpose()?;
        let otherwise = match variable {
            Some(_) => Some(self.clause("do", CLAUSE, obey_lines)?.ok_or_else(|| self.missing("'do'", "try", at))?),
            None => self.clause("else", CLAUSE, obey_lines)?,
        };
        Ok(Node::Try(Box::new(Try { body, then, variable, otherwise })))
    }
}

fn closer(opener: Operator) -> Option<&'static str> {
    match opener.name() {
        "(" => Some(")"),
        "{" => Some("}"),
        "[" => Some("]"),
        "<|" => Some("|>"),
        _ => None,
    }
}

fn unmatched(opener: Operator) -> String {
    format!("expected \"{}\" to match this \"{opener:?}\"", closer(opener).unwrap_or_default())
}
