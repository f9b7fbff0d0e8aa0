//! Gröbner basis computations as values.

use std::cell::RefCell;

use m2k_groebner::{Algorithm, Computation, Limits, Options};
use m2k_poly::Matrix;
use m2k_runtime::{Handle, Native, Result, Table, Value, Vm, bail};

use crate::matrix::Entries;
use crate::registry::Registry;
use crate::ring::Ring;

struct Basis {
    ring: Ring,
    rows: usize,
    computation: RefCell<Computation>,
}

impl Native for Basis {
    fn trace(&self, visit: &mut dyn FnMut(&Value)) {
        visit(&self.ring.0);
    }
}

impl Basis {
    fn value(vm: &Vm, of: &Entries, computation: Computation) -> Value {
        let basis = Self { ring: of.ring.clone(), rows: of.matrix.row_count(), computation: computation.into() };
        Value::object(&vm.classes.thing, basis)
    }

    fn accept<'a>(&self, entries: &'a Entries) -> Result<&'a Matrix> {
        if entries.ring != self.ring || entries.matrix.row_count() != self.rows {
            bail!("expected a matrix over the ring of the Gröbner basis, with the same number of rows");
        }
        Ok(&entries.matrix)
    }
}

fn reader(vm: &Vm, name: &str, read: fn(&mut Computation) -> m2k_arith::Result<Matrix>) {
    vm.primitive(name, move |vm: &mut Vm, basis: Handle<Basis>| {
        Result::Ok(basis.ring.entries(vm, read(&mut basis.computation.borrow_mut())?))
    });
}

pub fn register(vm: &mut Vm) {
    vm.primitive("engineStartBasis", start);
    vm.primitive("engineForceBasis", force);
    vm.primitive("engineRunBasis", run);
    vm.primitive("engineIsComplete", |basis: Handle<Basis>| basis.computation.borrow().is_complete());
    reader(vm, "engineBasis", Computation::basis);
    reader(vm, "engineSubringBasis", Computation::subring_basis);
    reader(vm, "engineLeadMonomials", Computation::lead_monomials);
    reader(vm, "engineChangeMatrix", Computation::change_matrix);
    reader(vm, "engineMinimalGenerators", Computation::minimal_generators);
    reader(vm, "engineSyzygies", Computation::syzygies);
    vm.primitive("engineKernel", |vm: &mut Vm, entries: Entries, rows: usize| {
        Result::Ok(entries.ring.entries(vm, m2k_groebner::syzygies(&entries.matrix, Some(rows))?))
    });
    vm.primitive("engineRemainder", |vm: &mut Vm, entries: Entries, basis: Handle<Basis>| {
        Result::Ok(basis.ring.entries(vm, basis.computation.borrow_mut().remainder(basis.accept(&entries)?)?))
    });
    vm.primitive("engineContains", |entries: Entries, basis: Handle<Basis>| {
        Result::Ok(basis.computation.borrow_mut().contains(basis.accept(&entries)?)?)
    });
    vm.primitive("engineQuotientRemainder", |vm: &mut Vm, entries: Entries, basis: Handle<Basis>| {
        let (quotient, remainder) = basis.computation.borrow_mut().quotient_remainder(basis.accept(&entries)?)?;
        Result::Ok((basis.ring.entries(vm, quotient), basis.ring.entries(vm, remainder)))
    });
}

/// Minimal generators are chosen among the first `counted` columns.
fn start(
    vm: &mut Vm,
    generators: Entries,
    counted: usize,
    wanted: (bool, bool),
    rows: Option<usize>,
    proved: bool,
) -> Result {
    let (change_matrix, syzygies) = wanted;
    let algorithm = if proved { Algorithm::Buchberger } else { Algorithm::Automatic };
    let options = Options { change_matrix, syzygies, syzygy_rows: rows, algorithm, ..Options::default() };
    Ok(Basis::value(vm, &generators, Computation::modulo(&generators.matrix, counted, options)?))
}

fn force(
    vm: &mut Vm,
    basis: Entries,
    minimal: Option<Entries>,
    change: Option<Entries>,
    syzygies: Option<Entries>,
) -> Result {
    let [minimal, change, syzygies] =
        [&minimal, &change, &syzygies].map(|part| part.as_ref().map(|part| basis.alike(part)).transpose());
    Ok(Basis::value(vm, &basis, Computation::forced(&basis.matrix, change?, minimal?, syzygies?)?))
}

/// `limits` has those of the options of `gb` that are in force, with the degree as one integer.
fn run(vm: &mut Vm, basis: Handle<Basis>, limits: Table) -> Result<()> {
    let option = |name: &str| limits.get(&vm.key(name)).unwrap_or_default();
    let limits = Limits {
        degree: option("DegreeLimit").to()?,
        minimal_generators: option("StopWithMinimalGenerators") == Value::True,
        basis_elements: option("BasisElementLimit").to()?,
        pairs: option("PairLimit").to()?,
        syzygies: option("SyzygyLimit").to()?,
        codimension: option("CodimensionLimit").to()?,
        subring_elements: option("SubringLimit").to()?,
    };
    Ok(basis.computation.borrow_mut().run(&limits)?)
}
