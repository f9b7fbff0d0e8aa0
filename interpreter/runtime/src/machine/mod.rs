//! The virtual machine.

mod call;
mod construct;
mod container;
mod dispatch;
mod doubles;
mod execute;
mod fiber;
mod link;
mod message;
mod method;
mod operator;
mod special;
mod stack;
mod variable;

pub use container::{Items, MAX_LENGTH, check_room, checked_length, checked_size, resolve_index};
pub use fiber::{Fiber, FiberStacks, Resumed};
pub use method::{Dispatch, Method, MethodOptions};
pub use operator::{floor_quotient, floor_remainder, operators};
pub use stack::Place;

use crate::{Classes, Dictionary, Error, Handle, Host, Result, Symbol, SymbolBody, Table, Value};
use m2k_syntax::{Operator, SYNONYMS};
use rustc_hash::FxHashMap;
use std::any::{Any, TypeId};
use std::rc::Rc;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};

/// May run the break loop for a failure that the failing call does not catch. `Ok` is a value for the expression that failed,
/// or `None` to evaluate it again.
pub type Debugger = fn(&mut Vm, Error) -> Result<Option<Value>>;

/// Runs before each instruction outside the library, for stepping, profiling and the turns of tasks.
pub type Tracer = fn(&mut Vm) -> Result<()>;

pub struct Vm {
    pub classes: Classes,
    pub host: Box<dyn Host>,
    /// Core's exported names, and all its names.
    pub core: Handle<Dictionary>,
    pub core_private: Handle<Dictionary>,
    /// Core's exported names that stay unprotected.
    pub assignable: Vec<Symbol>,
    /// The symbols declared `threadLocal`.
    pub thread_locals: Vec<Symbol>,
    /// Stops the computation at its next poll. It stays set until the interrupt is caught.
    pub interrupt: Arc<AtomicBool>,
    /// Set before `interrupt` by an alarm, whose error `try` may catch.
    pub alarm: Arc<AtomicBool>,
    /// When the alarm is due. Dropping the sender cancels it.
    pub pending_alarm: Option<(std::time::Instant, std::sync::mpsc::Sender<()>)>,
    pub debugger: Option<Debugger>,
    pub tracer: Option<Tracer>,
    pub(crate) state: FxHashMap<TypeId, Rc<dyn Any>>,
    pub(crate) known: Known,
    operators: Vec<Value>,
    stack: stack::Stack,
    /// The way out of the running fiber, or null.
    exit: *const fiber::Exit,
    cache: dispatch::Cache,
    shielded: bool,
    /// The number of calls that were under way when `cleaning_up` began.
    cleaning_from: Option<usize>,
}

/// What the machine uses too often to look up by name.
pub(crate) struct Known {
    recursion_limit: Symbol,
    dictionary_path: Symbol,
    default_precision: Symbol,
    assign_hook: Value,
    release_hook: Value,
    /// Indexed by two bits: whether there is an `of` clause, and whether there is a `from` clause.
    new_methods: [Value; 4],
    /// For less, equal, greater and incomparable.
    orderings: [Value; 4],
    assignment_hooks: Table,
    nullary_methods: Table,
}

impl Vm {
    pub fn new(host: Box<dyn Host>, interrupt: Arc<AtomicBool>) -> Vm {
        m2k_resources::memory::interrupt_with(&interrupt);
        let classes = Classes::new();
        let dictionary = || Handle::new(&classes.global_dictionary, Dictionary::default());
        let (core, core_private) = (dictionary(), dictionary());
        let constant = |name: &str, keyword: bool| {
            let mut body = SymbolBody::new(name, false, None);
            body.keyword = keyword;
            let symbol = Symbol::new(body);
            symbol.protect();
            core.insert(name, &symbol);
            core_private.insert(name, &symbol);
            Value::Symbol(symbol)
        };
        let operators = Operator::all().map(|operator| constant(operator.name(), true)).collect();
        let table = || Table::new(&classes.mutable_hash_table, &classes.nothing, true);
        constant("incomparable", false);
        let known = Known {
            recursion_limit: core_private.find_or_declare("recursionLimit"),
            dictionary_path: core_private.find_or_declare("dictionaryPath"),
            default_precision: core_private.find_or_declare("defaultPrecision"),
            assign_hook: constant("GlobalAssignHook", false),
            release_hook: constant("GlobalReleaseHook", false),
            new_methods: ["NewMethod", "NewFromMethod", "NewOfMethod", "NewOfFromMethod"]
                .map(|name| constant(name, false)),
            orderings: ["<", "==", ">", "incomparable"].map(|name| core_private.find_or_declare(name).into()),
            assignment_hooks: table(),
            nullary_methods: table(),
        };
        let mut vm = Vm {
            classes,
            host,
            core,
            core_private,
            assignable: Vec::new(),
            thread_locals: Vec::new(),
            interrupt,
            alarm: Arc::default(),
            pending_alarm: None,
            debugger: None,
            tracer: None,
            state: FxHashMap::default(),
            known,
            operators,
            stack: stack::Stack::of_this_thread(),
            exit: std::ptr::null(),
            cache: dispatch::Cache::new(),
            shielded: false,
            cleaning_from: None,
        };
        vm.define_own_names();
        vm
    }

    fn define_own_names(&mut self) {
        for (name, class) in self.classes.named() {
            self.define(name, class);
        }
        for (synonym, name) in SYNONYMS {
            self.define_synonym(synonym, name);
        }
        self.define("null", ());
        self.define("true", true);
        self.define("false", false);
        self.define("globalAssignmentHooks", &self.known.assignment_hooks);
        self.define("nullaryMethods", &self.known.nullary_methods);
        self.define_variable("recursionLimit", 300);
        self.define_variable("dictionaryPath", vec![self.core_private.clone()]);
    }

    #[inline]
    pub fn class_of<'a>(&'a self, value: &'a Value) -> &'a Table {
        self.classes.of(value)
    }

    pub fn is_instance(&self, value: &Value, class: &Table) -> bool {
        self.class_of(value).descends_from(class)
    }

    /// For a call that does not poll, as into GMP.
    pub fn stoppably<T: Send>(&self, work: impl FnOnce() -> T + Send) -> Result<T> {
        let result = m2k_resources::run_stoppably(|| self.poll().is_err(), work);
        result.or_else(|_| self.poll().and(Err(Error::new("a call into a library failed"))))
    }

    /// Fails if the user has interrupted. Every loop that can run long calls it.
    #[inline(always)]
    pub fn poll(&self) -> Result<()> {
        if self.interrupt.load(Ordering::Relaxed) && !self.defers_interrupts() {
            Err(Error::interrupt())
        } else {
            Ok(())
        }
    }
}
