//! Values may be nested more deeply than the stack can follow.

use super::list::ListData;
use super::symbol::SymbolData;
use super::table::TableData;
use super::{Body, Function, MutableList, Value};
use std::any::Any;
use std::cell::{Cell, RefCell};

const RED_ZONE: usize = 256 << 10;
const NEW_STACK: usize = 64 << 20;

thread_local! {
    /// The lowest address of the native stack in use, which changes with the running fiber.
    pub(crate) static FLOOR: Cell<usize> = const { Cell::new(0) };
    static POSTPONED: RefCell<Vec<Box<dyn Any>>> = const { RefCell::new(Vec::new()) };
}

#[inline(always)]
pub(crate) fn native_position() -> usize {
    let marker = 0u8;
    (&raw const marker).addr()
}

#[inline(always)]
fn is_deep() -> bool {
    native_position() < FLOOR.get() + RED_ZONE
}

/// For hashing and comparing, which cannot fail.
#[inline(always)]
pub(super) fn descend<T>(work: impl FnOnce() -> T) -> T {
    #[cold]
    fn on_new_stack<T>(work: impl FnOnce() -> T) -> T {
        let outer = FLOOR.get();
        let result = stacker::grow(NEW_STACK, || {
            FLOOR.set(native_position() - NEW_STACK);
            work()
        });
        FLOOR.set(outer);
        result
    }
    if is_deep() { on_new_stack(work) } else { work() }
}

/// Near the end of the stack, what a dying value holds is kept for `drop_postponed`.
#[inline(always)]
fn postpone_if_deep<T: Any>(take: impl FnOnce() -> T) {
    #[cold]
    fn postpone(contents: Box<dyn Any>) {
        POSTPONED.with_borrow_mut(|postponed| postponed.push(contents));
    }
    if is_deep() {
        postpone(Box::new(take()));
    }
}

pub(crate) fn drop_postponed() {
    while let Some(contents) = POSTPONED.with_borrow_mut(Vec::pop) {
        drop(contents);
    }
}

impl Drop for ListData {
    #[inline]
    fn drop(&mut self) {
        if self.items.iter().all(Value::is_immediate) {
            // SAFETY: no length is smaller, and the items own nothing.
            return unsafe { self.items.set_len(0) };
        }
        postpone_if_deep(|| std::mem::take(&mut self.items));
    }
}

impl Drop for MutableList {
    fn drop(&mut self) {
        postpone_if_deep(|| self.items.take());
    }
}

impl Drop for TableData {
    fn drop(&mut self) {
        postpone_if_deep(|| (self.buckets.take(), self.parent.take()));
    }
}

impl Drop for SymbolData {
    #[inline]
    fn drop(&mut self) {
        postpone_if_deep(|| self.value.take());
    }
}

impl Drop for Function {
    fn drop(&mut self) {
        postpone_if_deep(|| std::mem::replace(&mut self.body, Body::Alias(Value::Null)));
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::{Classes, Symbol, SymbolBody, Table};
    use std::rc::Rc;

    #[test]
    fn values_far_deeper_than_the_stack_are_compared_hashed_and_freed() {
        FLOOR.set(native_position() - stacker::remaining_stack().unwrap());
        let classes = Classes::new();
        let wrappers: [&dyn Fn(Value) -> Value; 5] = [
            &|inner| Value::list([inner]),
            &|inner| Value::MutableList(MutableList::new(classes.mutable_list.clone(), vec![inner])),
            &|inner| Value::function(&classes.function_closure, Body::Alias(inner)),
            &|inner| Symbol::with_value(Rc::new(SymbolBody::new("x", true, None)), inner).into(),
            &|inner| {
                let table = Table::new(&classes.hash_table, &classes.nothing, false);
                table.insert(Value::Int(1), inner);
                table.into()
            },
        ];
        for (index, wrap) in wrappers.into_iter().enumerate() {
            let core = Value::list([]);
            let [left, right] = [(); 2].map(|()| (0..100_000).fold(core.clone(), |inner, _| wrap(inner)));
            let is_immutable = [0, 4].contains(&index);
            assert_eq!(left == right, is_immutable);
            assert!(!is_immutable || left.hash_code() == right.hash_code());
            drop((left, right));
            drop_postponed();
            crate::collect_cycles();
            assert_eq!(core.reference_count(), Some(1));
        }
    }
}
