//! Modules: immutable tables whose hidden slot holds the free module on their generators.

use std::hash::BuildHasher;

use m2k_poly::{Degree, FreeModule};
use m2k_runtime::{FromValue, Native, Result, Table, Value, Vm, bail};

use crate::matrix::Entries;
use crate::registry::{Names, Registry};
use crate::ring::Ring;

/// A bound that keeps a mistyped rank from exhausting the memory.
const LARGEST_RANK: usize = 1 << 25;

struct Cover(FreeModule);

impl Native for Cover {
    fn hash_code(&self) -> Option<u64> {
        Some(rustc_hash::FxBuildHasher.hash_one(self.0.degrees()))
    }

    fn equals(&self, other: &dyn Native) -> bool {
        other.downcast::<Self>().is_some_and(|other| self.0 == other.0)
    }
}

pub struct Module {
    pub table: Table,
    pub cover: FreeModule,
}

impl FromValue for Module {
    const EXPECTED: &'static str = "a module";

    fn from_value(value: &Value) -> Option<Self> {
        Some(Self { cover: value.native::<Cover>()?.0.clone(), table: value.as_table()?.clone() })
    }
}

impl Module {
    pub fn ring(&self, vm: &Vm) -> Result<Ring> {
        self.table.get(&vm.state::<Names>().ring).unwrap_or_default().to()
    }

    pub fn is_free(&self, names: &Names) -> bool {
        !self.table.contains(&names.generators) && !self.table.contains(&names.relations)
    }
}

pub fn degree_value(degree: &[i64]) -> Value {
    degree.iter().copied().collect()
}

/// A degree given as a list, or as an integer if the grading has rank one.
pub fn degree_of(value: &Value, rank: usize) -> Result<Degree> {
    let entries = value.items().unwrap_or(std::slice::from_ref(value));
    if entries.len() != rank {
        bail!("expected degree to be of length {rank}");
    }
    entries.iter().map(|entry| Ok(entry.to::<i32>()?.into())).collect()
}

pub fn degrees_of(list: &Value, rank: usize) -> Result<Vec<Degree>> {
    list.to::<Vec<Value>>()?.iter().map(|degree| degree_of(degree, rank)).collect()
}

fn table(vm: &Vm, ring: &Ring, cover: FreeModule, parts: [(&Value, Option<Value>); 2]) -> Value {
    let names = vm.state::<Names>();
    let table = Table::new(&names.module, &names.vector, false);
    table.insert(names.ring.clone(), ring.0.clone());
    table.insert(names.numgens.clone(), cover.rank().into());
    table.insert(names.cache.clone(), vm.new_table(&vm.classes.cache_table).into());
    parts.into_iter().for_each(|(key, part)| part.into_iter().for_each(|part| table.insert(key.clone(), part)));
    table.set_handle(Cover(cover));
    table.into()
}

pub fn free_module(vm: &Vm, ring: &Ring, module: FreeModule) -> Value {
    table(vm, ring, module, [(&Value::Null, None), (&Value::Null, None)])
}

pub fn register(vm: &mut Vm) {
    vm.primitive("engineFreeModule", |vm: &mut Vm, ring: Value, shape: Value| {
        let ring = Ring::of(vm, &ring)?;
        let module = match usize::from_value(&shape) {
            Some(rank @ ..LARGEST_RANK) => FreeModule::of_rank(ring.engine.monoid(), rank),
            None if !shape.is_integer() => FreeModule::new(degrees_of(&shape, ring.engine.monoid().degree_rank())?),
            _ => bail!("expected a rank that is non-negative and not huge"),
        };
        Ok(free_module(vm, &ring, module))
    });
    vm.primitive("engineSubquotient", subquotient);
    vm.primitive("engineDegrees", |module: Module| {
        module.cover.degrees().iter().map(|d| degree_value(d)).collect::<Value>()
    });
    vm.primitive("engineTensorModules", |vm: &mut Vm, left: Module, right: Module| {
        Result::Ok(free_module(vm, &left.ring(vm)?, left.cover.tensor(&right.cover)))
    });
    vm.primitive("engineSchreyerSource", schreyer_source);
    vm.primitive("engineSchreyerMonomials", |vm: &mut Vm, module: Module| {
        let (ring, monomials) = (module.ring(vm)?, module.cover.schreyer_order().map(|order| &order.monomials));
        let value = |monomial: &m2k_poly::MonomialBuf| ring.reduced(m2k_poly::Poly::term(1i64.into(), monomial));
        monomials.map(|monomials| monomials.iter().map(value).collect::<Result>()).transpose()
    });
}

/// The generators and relations, either of which may be null, are maps between free modules with target `ambient`.
fn subquotient(vm: &mut Vm, ambient: Module, generators: Option<Value>, relations: Option<Value>) -> Result {
    let names = vm.state::<Names>();
    let cover = match &generators {
        Some(generators) => generators.to::<Entries>()?.matrix.source().clone(),
        None => ambient.cover.clone(),
    };
    Ok(table(vm, &ambient.ring(vm)?, cover, [(&names.generators, generators), (&names.relations, relations)]))
}

/// The source of a matrix, with the order that its columns induce.
fn schreyer_source(vm: &mut Vm, Entries { ring, matrix }: Entries) -> Result {
    Ok(free_module(vm, &ring, matrix.source().clone().with_schreyer_order(matrix.induced_order()?)))
}
