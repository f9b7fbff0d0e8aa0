//! The instruction set, and the compiled form of a statement.

use m2k_syntax::{Bracket, Literal, Operator, Position, Span};
use serde::{Deserialize, Serialize};

pub type Register = u32;
/// An index into a function's instructions.
pub type Address = u32;

/// A register, or with the top bit set a constant.
#[derive(Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
pub struct Operand(u32);

impl Operand {
    const CONSTANT: u32 = 1 << 31;

    pub(crate) fn register(register: Register) -> Operand {
        Operand(register)
    }

    pub(crate) fn constant(index: usize) -> Operand {
        Operand(index as u32 | Self::CONSTANT)
    }

    #[inline(always)]
    pub fn is_constant(self) -> bool {
        self.0 & Self::CONSTANT != 0
    }

    #[inline(always)]
    pub fn index(self) -> usize {
        (self.0 & !Self::CONSTANT) as usize
    }
}

impl std::fmt::Debug for Operand {
    fn fmt(&self, formatter: &mut std::fmt::Formatter) -> std::fmt::Result {
        write!(formatter, "{}{}", if self.is_constant() { "k" } else { "r" }, self.index())
    }
}

/// A variable that lives in a symbol rather than in a register.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Cell {
    /// One of the statement's [`Link`]s.
    Linked(u32),
    /// A local that is captured or quoted; the register holds its symbol.
    Boxed(Register),
    Captured(u32),
}

/// A comparison. On two small integers it holds if `orderings` has the bit for less (1), equal (2) or greater (4).
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub struct Comparison {
    pub operator: Operator,
    pub orderings: u8,
}

/// Calls and the like take their `count` arguments out of the registers from `dst + 1` on.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub enum Instruction {
    Move {
        dst: Register,
        src: Operand,
    },
    GetLinked {
        dst: Register,
        link: u32,
    },
    GetBoxed {
        dst: Register,
        register: Register,
    },
    GetCaptured {
        dst: Register,
        index: u32,
    },
    Set {
        cell: Cell,
        src: Operand,
    },
    Quote {
        dst: Register,
        cell: Cell,
    },
    /// Replaces a register's value with a new symbol that holds it.
    Box {
        register: Register,
    },
    Closure {
        dst: Register,
        function: u32,
    },

    Add {
        dst: Register,
        left: Operand,
        right: Operand,
    },
    Subtract {
        dst: Register,
        left: Operand,
        right: Operand,
    },
    Multiply {
        dst: Register,
        left: Operand,
        right: Operand,
    },
    Quotient {
        dst: Register,
        left: Operand,
        right: Operand,
    },
    Remainder {
        dst: Register,
        left: Operand,
        right: Operand,
    },
    Compare {
        test: Comparison,
        dst: Register,
        left: Operand,
        right: Operand,
    },
    Binary {
        operator: Operator,
        dst: Register,
        left: Operand,
        right: Operand,
    },
    Unary {
        operator: Operator,
        dst: Register,
        src: Operand,
    },
    Length {
        dst: Register,
        src: Operand,
    },
    Index {
        dst: Register,
        container: Operand,
        key: Operand,
    },
    Has {
        dst: Register,
        container: Operand,
        key: Operand,
    },
    Store {
        container: Operand,
        key: Operand,
        src: Operand,
    },
    /// Applies the method for an augmented assignment, or skips the next instruction if there is none.
    Augment {
        operator: Operator,
        dst: Register,
        left: Operand,
        right: Operand,
    },

    Collect {
        bracket: Bracket,
        dst: Register,
        count: u32,
    },
    Push {
        list: Register,
        src: Operand,
    },
    Call {
        dst: Register,
        function: Operand,
        count: u32,
    },
    TailCall {
        dst: Register,
        function: Operand,
        count: u32,
    },
    Special {
        special: Special,
        dst: Register,
        count: u32,
    },
    Return {
        src: Operand,
    },

    Jump {
        target: Address,
    },
    /// Jumps if the value, which must be true or false, is `when`.
    Branch {
        when: bool,
        src: Operand,
        target: Address,
    },
    /// Jumps if the value is `when`; any other value falls through.
    BranchIfIs {
        when: bool,
        src: Operand,
        target: Address,
    },
    BranchIfNull {
        src: Operand,
        target: Address,
    },
    BranchOnCompare {
        when: bool,
        test: Comparison,
        left: Operand,
        right: Operand,
        target: Address,
    },
    /// Unless `state` has passed `state + 1`, copies it to `dst`, adds one and jumps.
    NextInteger {
        state: Register,
        dst: Register,
        target: Address,
    },
    /// Unless the list or iterator in `state` is used up, puts its next item in `dst` and jumps.
    NextItem {
        state: Register,
        dst: Register,
        target: Address,
    },
}

/// Constructs that are too rare for an instruction of their own.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Special {
    /// `X op Y := f`, from the operands and the function.
    InstallMethod(Operator),
    /// `x op y = z`, from the operands and the value.
    AssignThrough(Operator),
    /// `x <- y`.
    AssignIndirectly,
    /// `new A of B from c`, or with `install` the same followed by `:= f`.
    New {
        parent: bool,
        from: bool,
        install: bool,
    },
    /// Checks that a value is a list of the given length.
    CheckLength,
    ExpectSmallInteger,
    StartIteration,
    /// The left side of `??`, after its class's method has had its say.
    Coalesce,
    /// Before and after the operand of `time`, `profile`, `breakpoint` and their kin.
    StartWatching(Operator),
    StopWatching(Operator),
    Shield(bool),
    MakeThreadLocal,
    /// `break`, `continue`, `throw` and the like, out of the function.
    Escape(Operator),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Catches {
    Error,
    /// An error that would happen again, unlike an alarm or a lack of stack.
    LastingError,
    /// The failure of `#` or `.` in this very function.
    MissingEntry,
    Throw,
    Break,
    Continue,
    ContinueWithValue,
}

/// What unwinds out of the instructions `start..end` resumes at `target`, with its value in `dst`.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub struct Handler {
    pub catches: Catches,
    pub start: Address,
    pub end: Address,
    pub target: Address,
    pub dst: Register,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum Constant {
    Null,
    Literal(Literal),
    /// The symbol of a link.
    Symbol(u32),
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Local {
    pub name: String,
    pub span: Span,
    pub boxed: bool,
}

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Function {
    /// `None` for `x -> …`, which takes any number of arguments as one value.
    pub arity: Option<u32>,
    pub registers: u32,
    pub instructions: Vec<Instruction>,
    /// Where each instruction reports its errors.
    pub positions: Vec<Position>,
    /// Where the code for the expression around each instruction starts, so that the break loop can run it again.
    pub restarts: Vec<Address>,
    pub constants: Vec<Constant>,
    /// Inner ones come first.
    pub handlers: Vec<Handler>,
    /// They occupy the first registers, in order.
    pub locals: Vec<Local>,
    /// Where the enclosing function holds each variable that this one captures.
    pub captures: Vec<Cell>,
    pub functions: Vec<Packed>,
    pub span: Span,
}

/// An inner function. Most are never called, so all that only a call needs stays encoded until then.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Packed {
    pub arity: Option<u32>,
    pub registers: u32,
    pub captures: Vec<Cell>,
    pub span: Span,
    #[serde(with = "serde_bytes")]
    encoded: Vec<u8>,
}

impl Packed {
    pub(crate) fn new(function: Function) -> Packed {
        let encoded = postcard::to_vec(&function).expect("a function can be encoded");
        let Function { arity, registers, captures, span, .. } = function;
        Packed { arity, registers, captures, span, encoded }
    }

    pub fn unpack(&self) -> Function {
        postcard::from_bytes(&self.encoded).expect("encoded by `new`")
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub enum LinkKind {
    /// The file's local of that name if there is one, else the global.
    Visible,
    Global,
    /// The file's local of that name, made if there is none.
    Local,
    /// A new local of the file.
    Declare,
}

/// A name that is looked up when the statement is about to run.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Link {
    pub name: String,
    pub kind: LinkKind,
    pub span: Span,
}

/// A compiled statement: a function of no arguments, and its free names in order of first use.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Unit {
    pub links: Vec<Link>,
    pub main: Function,
    /// Each local that hides one of the same function.
    pub redeclared: Vec<Link>,
}
