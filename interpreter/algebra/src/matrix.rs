//! Matrices: immutable tables whose hidden slot holds their entries. Primitives return bare entries, which
//! `mapBetween` or `freeMap` make into a matrix.

use std::hash::BuildHasher;

use m2k_poly::{FreeModule, Matrix, Poly, Vector};
use m2k_runtime::{FromValue, List, Native, Result, Table, Value, Vm, bail, resolve_index};

use crate::element::Element;
use crate::module::{Module, degree_of, degree_value, free_module};
use crate::registry::{Names, Registry};
use crate::ring::Ring;

/// The engine's matrix, and its ring in the language.
#[derive(Clone)]
pub struct Entries {
    pub ring: Ring,
    pub matrix: Matrix,
}

impl Native for Entries {
    fn hash_code(&self) -> Option<u64> {
        Some(rustc_hash::FxBuildHasher.hash_one(self.matrix.columns()))
    }

    fn equals(&self, other: &dyn Native) -> bool {
        let same = |other: &Self| {
            self.matrix.degree() == other.matrix.degree() && self.matrix.columns() == other.matrix.columns()
        };
        other.downcast().is_some_and(same)
    }

    fn trace(&self, visit: &mut dyn FnMut(&Value)) {
        visit(&self.ring.0);
    }
}

impl FromValue for Entries {
    const EXPECTED: &'static str = "a matrix";

    fn from_value(value: &Value) -> Option<Self> {
        value.native::<Self>().cloned().or_else(|| crate::mutable_matrix::snapshot(value))
    }
}

impl Entries {
    /// The other matrix, which must be over the same ring.
    pub fn alike<'a>(&self, other: &'a Entries) -> Result<&'a Matrix> {
        if self.ring != other.ring {
            bail!("expected matrices over the same ring");
        }
        Ok(&other.matrix)
    }
}

impl Ring {
    pub fn entries(&self, vm: &Vm, matrix: Matrix) -> Value {
        Value::object(&vm.state::<Names>().engine_matrix, Entries { ring: self.clone(), matrix })
    }

    /// The matrix as a map between new free modules.
    pub fn matrix(&self, vm: &Vm, matrix: Matrix) -> Value {
        let [target, source] = [matrix.target(), matrix.source()].map(|module| free_module(vm, self, module.clone()));
        table(vm, target, source, Entries { ring: self.clone(), matrix })
    }

    /// Checks indices of variables.
    pub fn variables(&self, indices: &[usize]) -> Result<()> {
        indices.iter().try_for_each(|&index| resolve_index(index as i64, self.engine.variables()).map(drop))
    }
}

fn table(vm: &Vm, target: Value, source: Value, entries: Entries) -> Value {
    let names = vm.state::<Names>();
    let cache = vm.new_table(&vm.classes.cache_table).into();
    let pairs = [
        (&names.target, target),
        (&names.source, source),
        (&names.ring, entries.ring.0.clone()),
        (&names.cache, cache),
    ];
    let table: Table = vm.table_from(&names.matrix, pairs.map(|(key, value)| (key.clone(), value)));
    table.set_handle(entries);
    table.into()
}

pub fn register(vm: &mut Vm) {
    vm.primitive("mapBetween", |vm: &mut Vm, target: Module, source: Module, entries: Entries| {
        map_between(vm, target, source, entries)
    });
    vm.primitive("freeMap", |vm: &mut Vm, entries: Entries| entries.ring.matrix(vm, entries.matrix));
    vm.primitive("engineRetarget", |vm: &mut Vm, f: Value, source: Value, ring_map: Value| {
        let matrix = table(vm, f.index(&vm.key("target"))?, source, f.to()?);
        matrix.to::<Table>()?.insert(vm.key("RingMap"), ring_map);
        Result::Ok(matrix)
    });
    vm.primitive("engineFromRows", from_rows);
    vm.primitive("engineScalarMatrix", scalar_matrix);
    vm.primitive("engineWithDegree", |vm: &mut Vm, Entries { ring, matrix }: Entries, degree: Value| {
        let degree = degree_of(&degree, ring.engine.monoid().degree_rank())?;
        Result::Ok(ring.entries(vm, matrix.with_degree(degree)))
    });
    vm.primitive("engineInferSource", infer_source);
    vm.primitive("engineMapDegree", |entries: Entries| degree_value(entries.matrix.degree()));
    vm.primitive("engineIsZero", |entries: Entries| entries.matrix.is_zero());
    vm.primitive("engineIsHomogeneous", |entries: Entries| entries.matrix.is_homogeneous());
    vm.primitive("engineSameEntries", |a: Entries, b: Entries| {
        a.ring == b.ring && a.matrix.columns() == b.matrix.columns()
    });
    vm.primitive("engineNonzeroColumns", |entries: Entries| {
        (0..entries.matrix.column_count())
            .filter(|&index| !entries.matrix.columns()[index].is_zero())
            .collect::<Value>()
    });
    vm.engine_method("entries", "Matrix|MutableMatrix", |Entries { ring, matrix }: Entries| {
        let zero = ring.value(Poly::ZERO);
        let entry = |f: Poly| if f.is_zero() { zero.clone() } else { ring.value(f) };
        matrix.rows().into_iter().map(|row| row.into_iter().map(entry).collect::<Value>()).collect::<Value>()
    });
    vm.engine_method("_", "Matrix Sequence", |Entries { ring, matrix }: Entries, (row, column): (i64, i64)| {
        let (row, column) = (entry_place(row, matrix.row_count())?, entry_place(column, matrix.column_count())?);
        Result::Ok(ring.value(matrix.entry(row, column)))
    });
    vm.primitive("enginePromoteEntries", |vm: &mut Vm, entries: Entries, ring: Value| {
        move_entries(vm, &entries, &ring, Ring::promote)
    });
    vm.primitive("engineLiftEntries", |vm: &mut Vm, entries: Entries, ring: Value| {
        move_entries(vm, &entries, &ring, Ring::lift)
    });
}

/// Checks the index of a row or column.
pub fn place(index: i64, count: usize) -> Result<usize> {
    match usize::try_from(index) {
        Ok(index) if index < count => Ok(index),
        _ => bail!("matrix index {index} out of range 0 .. {}", count as i64 - 1),
    }
}

/// The same for an entry, where a negative index counts from the end.
pub fn entry_place(index: i64, count: usize) -> Result<usize> {
    place(if index < 0 { index + count as i64 } else { index }, count)
}

/// The map with these entries and their degree, in normal form modulo the relations among the target's generators.
fn map_between(vm: &mut Vm, target: Module, source: Module, mut entries: Entries) -> Result {
    if target.ring(vm)? != entries.ring || source.ring(vm)? != entries.ring {
        bail!("expected modules and entries over the same ring");
    }
    if (target.cover.rank(), source.cover.rank()) != (entries.matrix.row_count(), entries.matrix.column_count()) {
        bail!("expected a matrix with {} rows and {} columns", target.cover.rank(), source.cover.rank());
    }
    let degree = entries.matrix.degree().clone();
    entries.matrix = entries.matrix.with_modules(target.cover.clone(), source.cover.clone());
    if !target.is_free(&vm.state::<Names>()) && !entries.matrix.is_zero() {
        let arguments = [entries.ring.entries(vm, entries.matrix), (&target.table).into()];
        let reduced = vm.call_named("reduceInModule", &arguments)?.to::<Entries>()?.matrix;
        entries.matrix = reduced.with_modules(target.cover, source.cover).with_degree(degree);
    }
    Ok(table(vm, target.table.into(), source.table.into(), entries))
}

/// Entries in `target`, from a list of rows. The source has the degrees of the columns.
fn from_rows(vm: &mut Vm, target: Module, rows: Vec<List>, width: usize) -> Result {
    if rows.len() != target.cover.rank() || rows.iter().any(|row| row.len() != width) {
        bail!("expected a table with {} rows of length {width}", target.cover.rank());
    }
    let (ring, mut columns) = (target.ring(vm)?, vec![Vec::new(); width]);
    for (index, row) in rows.iter().enumerate() {
        vm.poll()?;
        for (column, item) in columns.iter_mut().zip(row.iter()).filter(|(_, item)| !matches!(item, Value::Int(0))) {
            column.push((index, ring.coerce(vm, item)?));
        }
    }
    let columns = columns.into_iter().map(Vector::from_iter).collect();
    Ok(ring.entries(vm, Matrix::from_columns(ring.engine.clone(), target.cover, columns)))
}

/// Entries with `scalar` on the diagonal.
fn scalar_matrix(vm: &mut Vm, target: Module, source: Module, scalar: Value) -> Result {
    let ring = target.ring(vm)?;
    let f = ring.coerce(vm, &scalar)?;
    let column = |index| if index < target.cover.rank() { Vector::single(index, f.clone()) } else { Vector::default() };
    let columns = (0..source.cover.rank()).map(column).collect();
    Ok(ring.entries(vm, Matrix::new(ring.engine.clone(), target.cover.clone(), source.cover, columns)))
}

/// The same entries in another target, with the degrees of the columns for the source.
fn infer_source(vm: &mut Vm, target: Module, Entries { ring, matrix }: Entries) -> Result {
    if target.ring(vm)? != ring || target.cover.rank() != matrix.row_count() {
        bail!("expected a matrix over the module's ring with {} rows", target.cover.rank());
    }
    Ok(ring.entries(vm, Matrix::from_columns(ring.engine.clone(), target.cover, matrix.columns().to_vec())))
}

/// Columns over another ring, as entries between modules generated in degree zero.
pub fn ungraded(vm: &Vm, ring: &Ring, rows: usize, columns: Vec<Vector>) -> Value {
    let [target, source] = [rows, columns.len()].map(|rank| FreeModule::of_rank(ring.engine.monoid(), rank));
    ring.entries(vm, Matrix::new(ring.engine.clone(), target, source, columns))
}

/// Null if an entry has no image.
fn move_entries(
    vm: &mut Vm,
    entries: &Entries,
    ring: &Value,
    carry: fn(&Ring, &Element) -> Result<Option<Poly>>,
) -> Result {
    let (ring, mut columns) = (Ring::of(vm, ring)?, Vec::new());
    for column in entries.matrix.columns() {
        vm.poll()?;
        let carried = |(row, f): &(usize, Poly)| {
            Ok(carry(&ring, &Element { ring: entries.ring.clone(), poly: f.clone() })?.map(|f| (*row, f)))
        };
        let Some(column) = column.entries().iter().map(carried).collect::<Result<Option<Vector>>>()? else {
            return Ok(Value::Null);
        };
        columns.push(column);
    }
    Ok(ungraded(vm, &ring, entries.matrix.row_count(), columns))
}
