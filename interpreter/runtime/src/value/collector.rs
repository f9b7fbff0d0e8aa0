//! Frees reference cycles.
//!
//! A cycle can only be closed by a store into something that already exists: a mutable table or list, or a
//! local variable's symbol. Each becomes a suspect at its first such store. In `() -> (f := () -> f; 1)`, the
//! symbol `f` holds a closure that captures the symbol, so after the call both still have a count of one.
//! Starting from the suspects, we count the references that the objects found make to one another. An object
//! with more references than those is held from outside, and so is everything it reaches; here neither is.
//! Emptying the other suspects breaks their cycles. An edge that is not traced only makes its target look held.

use super::symbol::SymbolData;
use super::table::TableData;
use super::{Body, MutableList, Symbol, Table, Value};
use rustc_hash::FxHashMap;
use std::cell::{Cell, RefCell};
use std::rc::{Rc, Weak};

const LEAST_INTERVAL: usize = 10_000;

pub(super) enum Suspect {
    Table(Weak<TableData>),
    List(Weak<MutableList>),
    Symbol(Weak<SymbolData>),
}

thread_local! {
    static SUSPECTS: RefCell<Vec<Suspect>> = const { RefCell::new(Vec::new()) };
    /// They are roots until the session ends.
    static GLOBALS: RefCell<Vec<Weak<SymbolData>>> = const { RefCell::new(Vec::new()) };
    static NEXT_COLLECTION: Cell<usize> = const { Cell::new(LEAST_INTERVAL) };
}

impl Suspect {
    fn upgrade(&self) -> Option<Value> {
        match self {
            Suspect::Table(table) => table.upgrade().map(|table| Value::Table(Table(table))),
            Suspect::List(list) => list.upgrade().map(Value::MutableList),
            Suspect::Symbol(symbol) => symbol.upgrade().map(|symbol| Value::Symbol(Symbol(symbol))),
        }
    }
}

#[inline(always)]
pub(super) fn note_store(tracked: &Cell<bool>, stored: &Value, suspect: impl FnOnce() -> Suspect) {
    if !tracked.get() && !stored.is_immediate() && references(stored).is_some() {
        tracked.set(true);
        track(suspect());
    }
}

pub(super) fn note_global(symbol: Weak<SymbolData>) {
    GLOBALS.with_borrow_mut(|globals| globals.push(symbol));
}

fn track(suspect: Suspect) {
    let count = SUSPECTS.with_borrow_mut(|suspects| {
        suspects.push(suspect);
        suspects.len()
    });
    if count >= NEXT_COLLECTION.get() {
        collect_cycles();
    }
}

/// The address and reference count of a value that can be part of a cycle.
fn references(value: &Value) -> Option<(usize, usize)> {
    fn of<T>(pointer: &Rc<T>) -> Option<(usize, usize)> {
        Some((Rc::as_ptr(pointer).addr(), Rc::strong_count(pointer)))
    }
    match value {
        Value::Symbol(symbol) if symbol.body().local => of(&symbol.0),
        Value::List(list) | Value::Sequence(list) => of(&list.0),
        Value::MutableList(list) => of(list),
        Value::Table(table) => of(&table.0),
        Value::Closure(closure) => of(closure),
        Value::Function(function) => of(function),
        Value::Object(object) => of(object),
        _ => None,
    }
}

impl Value {
    /// How many values share this list, table, function or object.
    pub fn reference_count(&self) -> Option<usize> {
        references(self).map(|(_, count)| count)
    }
}

/// What is being changed right now is skipped, which keeps its contents alive.
fn trace(value: &Value, visit: &mut dyn FnMut(&Value)) {
    let mut visit_table = |table: &Table| visit(&Value::Table(table.clone()));
    match value {
        Value::Symbol(symbol) => symbol.0.value.try_borrow().iter().for_each(|value| visit(value)),
        Value::List(list) | Value::Sequence(list) => {
            list.special_class().into_iter().for_each(visit_table);
            list.iter().for_each(visit);
        }
        Value::MutableList(list) => {
            visit_table(&list.class);
            list.items.try_borrow().iter().flat_map(|items| items.iter()).for_each(visit);
        }
        Value::Table(table) => {
            table.0.class.get().into_iter().chain(table.0.parent.get()).for_each(visit_table);
            table.0.handle.get().inspect(|handle| handle.trace(visit));
            for entry in table.0.buckets.try_borrow().iter().flat_map(|buckets| &buckets.entries) {
                visit(&entry.key);
                visit(&entry.value);
            }
        }
        Value::Closure(closure) => closure.captures.iter().for_each(|symbol| visit(&Value::Symbol(symbol.clone()))),
        Value::Function(function) => match &function.body {
            Body::Bound(_, values) => values.iter().for_each(visit),
            Body::Alias(inner) | Body::WithOptions(_, inner) => visit(inner),
            _ => {}
        },
        Value::Object(object) => {
            visit_table(&object.class);
            object.data.trace(visit);
        }
        _ => {}
    }
}

#[derive(Default)]
struct Graph {
    /// Each holds one reference of its own.
    nodes: Vec<Value>,
    internal_references: Vec<usize>,
    indices: FxHashMap<usize, usize>,
}

impl Graph {
    fn add(&mut self, value: &Value) -> Option<usize> {
        Some(*self.indices.entry(references(value)?.0).or_insert_with(|| {
            self.nodes.push(value.clone());
            self.internal_references.push(1);
            self.nodes.len() - 1
        }))
    }

    /// Gives the number of edges seen.
    fn explore(&mut self) -> usize {
        let (mut next, mut work) = (0, 0);
        while let Some(node) = self.nodes.get(next).cloned() {
            trace(&node, &mut |target| {
                work += 1;
                if let Some(index) = self.add(target) {
                    self.internal_references[index] += 1;
                }
            });
            next += 1;
        }
        work
    }

    fn alive(&self) -> Vec<bool> {
        let held = |(node, internal): (&Value, &usize)| references(node).is_some_and(|(_, count)| count > *internal);
        let mut alive: Vec<bool> = self.nodes.iter().zip(&self.internal_references).map(held).collect();
        let mut pending: Vec<usize> = (0..alive.len()).filter(|index| alive[*index]).collect();
        while let Some(index) = pending.pop() {
            trace(&self.nodes[index], &mut |target| {
                let index = references(target).and_then(|(address, _)| self.indices.get(&address));
                pending.extend(index.filter(|index| !std::mem::replace(&mut alive[**index], true)));
            });
        }
        alive
    }
}

fn empty(node: &Value) {
    match node {
        Value::Symbol(symbol) => drop(symbol.0.value.take()),
        Value::MutableList(list) => drop(list.items.take()),
        Value::Table(table) => drop(table.0.buckets.take()),
        _ => {}
    }
}

/// Breaks every cycle on this thread, for when its session has ended.
pub fn free_all_values() {
    let suspects = SUSPECTS.take().into_iter().chain(GLOBALS.take().into_iter().map(Suspect::Symbol));
    suspects.filter_map(|suspect| suspect.upgrade()).for_each(|node| empty(&node));
    super::depth::drop_postponed();
}

pub fn collect_cycles() {
    let mut suspects = SUSPECTS.take();
    let mut graph = Graph::default();
    suspects.retain(|suspect| suspect.upgrade().and_then(|value| graph.add(&value)).is_some());
    let work = graph.explore();
    let alive = graph.alive();
    graph.nodes.iter().zip(&alive).filter(|(_, alive)| !**alive).for_each(|(node, _)| empty(node));
    // The wait is in proportion to the live data, so that collecting costs a constant for each suspect.
    let live_work = work * alive.iter().filter(|alive| **alive).count() / alive.len().max(1);
    drop(graph);
    suspects.retain(|suspect| suspect.upgrade().is_some());
    NEXT_COLLECTION.set(suspects.len() + LEAST_INTERVAL.max(live_work / 4));
    SUSPECTS.with_borrow_mut(|newer| newer.append(&mut suspects));
}
