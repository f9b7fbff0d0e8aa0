//! The types that Rust code makes instances of, and the boundary at which engine failures become errors.

use std::panic::{AssertUnwindSafe, catch_unwind, resume_unwind};
use std::rc::Rc;
use std::sync::atomic::Ordering::Relaxed;

use m2k_runtime::{Body, Builtin, Error, Table, Value, Vm};

/// Types and table keys, looked up once.
pub struct Names {
    pub module: Table,
    pub vector: Table,
    pub matrix: Table,
    /// The class of a matrix that has no modules of the language yet.
    pub engine_matrix: Table,
    pub ring: Value,
    pub cache: Value,
    pub numgens: Value,
    pub generators: Value,
    pub relations: Value,
    pub source: Value,
    pub target: Value,
}

const SYNONYMS: [(&str, &str); 13] = [
    ("ann", "annihilator"),
    ("ass", "associatedPrimes"),
    ("coker", "cokernel"),
    ("det", "determinant"),
    ("gens", "generators"),
    ("ker", "kernel"),
    ("minPres", "minimalPresentation"),
    ("minprimes", "minimalPrimes"),
    ("numcols", "numColumns"),
    ("numrows", "numRows"),
    ("res", "freeResolution"),
    ("resolution", "freeResolution"),
    ("sub", "substitute"),
];

pub fn define_types(vm: &mut Vm) {
    SYNONYMS.iter().for_each(|(synonym, name)| vm.define_synonym(synonym, name));
    let types = [
        ("ImmutableType", "HashTable"),
        ("Module", "ImmutableType"),
        ("Vector", "BasicList"),
        ("Matrix", "HashTable"),
        ("MutableMatrix", "HashTable"),
    ];
    for (name, parent) in types {
        vm.define_type(name, parent);
    }
    let engine_matrix = Table::new(&vm.classes.type_, &vm.classes.thing, true);
    vm.define_private("EngineMatrix", &engine_matrix);
    let [module, vector, matrix] = ["Module", "Vector", "Matrix"].map(|name| vm.type_named(name));
    let [ring, cache, numgens, generators, relations, source, target] =
        ["ring", "cache", "numgens", "generators", "relations", "source", "target"].map(|name| vm.key(name));
    vm.set_state(Names {
        module,
        vector,
        matrix,
        engine_matrix,
        ring,
        cache,
        numgens,
        generators,
        relations,
        source,
        target,
    });
}

/// Registers functions that call the engine.
pub trait Registry {
    /// A function that only the library sees.
    fn primitive<Shape>(&self, name: &str, function: impl Builtin<Shape>);
    fn engine_method<Shape>(&self, name: &str, signature: &str, function: impl Builtin<Shape>);
}

impl Registry for Vm {
    fn primitive<Shape>(&self, name: &str, function: impl Builtin<Shape>) {
        self.private_function(name, guard(function.into_body()));
    }

    fn engine_method<Shape>(&self, name: &str, signature: &str, function: impl Builtin<Shape>) {
        self.install(name, signature, guard(function.into_body()));
    }
}

/// A failure while the interrupt flag is set is the interrupt, which `try` must not catch. Operations of fraction
/// fields report an overflow by unwinding.
fn guard(body: Body) -> Body {
    let Body::Native(code) = body else { unreachable!("options are handled in the library") };
    Body::Native(Rc::new(move |vm, arguments| match catch_unwind(AssertUnwindSafe(|| code(vm, arguments))) {
        Ok(result) => result.map_err(|error| if vm.interrupt.load(Relaxed) { Error::interrupt() } else { error }),
        Err(payload) => Err(payload.downcast::<m2k_arith::Error>().unwrap_or_else(|other| resume_unwind(other)).into()),
    }))
}
