use std::cell::RefCell;

use m2k_linalg::{Line, MutableMatrix};
use m2k_runtime::{Error, Native, Result, Table, Value, Vm};

use crate::matrix::{Entries, entry_place, place};
use crate::registry::Registry;
use crate::ring::Ring;

struct Mutable {
    ring: Ring,
    entries: RefCell<MutableMatrix>,
    /// Two mutable matrices are `===` only if they are one.
    serial: u64,
}

impl Native for Mutable {
    fn hash_code(&self) -> Option<u64> {
        Some(self.serial)
    }

    fn equals(&self, other: &dyn Native) -> bool {
        other.downcast::<Self>().is_some_and(|other| other.serial == self.serial)
    }

    fn trace(&self, visit: &mut dyn FnMut(&Value)) {
        visit(&self.ring.0);
    }
}

/// The present entries of a mutable matrix.
pub fn snapshot(value: &Value) -> Option<Entries> {
    let Mutable { ring, entries, .. } = value.native()?;
    Some(Entries { ring: ring.clone(), matrix: entries.borrow().snapshot() })
}

fn mutable(value: &Value) -> Result<&Mutable> {
    value.native().ok_or_else(|| Error::new("expected a mutable matrix"))
}

fn line(is_row: bool) -> Line {
    if is_row { Line::Row } else { Line::Column }
}

impl Mutable {
    fn index(&self, kind: Line, index: i64) -> Result<usize> {
        place(index, self.entries.borrow().count(kind))
    }

    fn place(&self, (row, column): (i64, i64)) -> Result<(usize, usize)> {
        let entries = self.entries.borrow();
        Ok((entry_place(row, entries.count(Line::Row))?, entry_place(column, entries.count(Line::Column))?))
    }
}

pub fn register(vm: &mut Vm) {
    vm.primitive("engineOverwrite", |target: Value, Entries { matrix, .. }: Entries| {
        mutable(&target)?.entries.replace(MutableMatrix::new(&matrix)?);
        Result::Ok(())
    });
    vm.primitive("engineMutableMatrix", |vm: &mut Vm, Entries { ring, matrix }: Entries| {
        let cache: Table = vm.new_table(&vm.classes.cache_table);
        let table = vm.table_from(
            &vm.type_named("MutableMatrix"),
            [(vm.key("Ring"), ring.0.clone()), (vm.key("cache"), cache.into())],
        );
        table.set_handle(Mutable {
            ring,
            entries: MutableMatrix::new(&matrix)?.into(),
            serial: m2k_runtime::next_serial(),
        });
        Result::Ok(table)
    });
    vm.primitive("engineMutableRank", |matrix: Value| Result::Ok(mutable(&matrix)?.entries.borrow().rank()?));
    vm.primitive("engineShape", |matrix: Value| mutable(&matrix).map(|matrix| matrix.entries.borrow().shape()));
    vm.engine_method("_", "MutableMatrix Sequence", |matrix: Value, indices: (i64, i64)| {
        let matrix = mutable(&matrix)?;
        let (row, column) = matrix.place(indices)?;
        Result::Ok(matrix.ring.value(matrix.entries.borrow().get(row, column)))
    });
    vm.engine_method(
        "_ =",
        "MutableMatrix Sequence",
        |vm: &mut Vm, matrix: Value, indices: (i64, i64), entry: Value| {
            let matrix = mutable(&matrix)?;
            let (poly, (row, column)) = (matrix.ring.coerce(vm, &entry)?, matrix.place(indices)?);
            matrix.entries.borrow_mut().set(row, column, poly);
            Result::Ok(entry)
        },
    );
    vm.primitive("enginePermuteLines", |value: Value, is_row: bool, to: Vec<i64>, from: Vec<i64>| {
        let (matrix, kind) = (mutable(&value)?, line(is_row));
        let [to, from] =
            [to, from].map(|lines| lines.into_iter().map(|i| matrix.index(kind, i)).collect::<Result<Vec<_>>>());
        matrix.entries.borrow_mut().permute(kind, &to?, &from?);
        Result::Ok(value.clone())
    });
    vm.primitive("engineCombineLines", combine_lines);
}

fn combine_lines(vm: &mut Vm, value: Value, is_row: bool, to: i64, factor: Value, from: i64, add: bool) -> Result {
    let (matrix, kind) = (mutable(&value)?, line(is_row));
    let (factor, to, from) = (matrix.ring.coerce(vm, &factor)?, matrix.index(kind, to)?, matrix.index(kind, from)?);
    matrix.entries.borrow_mut().combine(kind, to, &factor, from, add)?;
    Ok(value.clone())
}
