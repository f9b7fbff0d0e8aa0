//! `AtomicInt` and `Mutex`. Tasks take turns on one thread, so plain cells serve.

use crate::scheduler;
use m2k_runtime::{Handle, Native, Result, Table, Value, Vm, bail};
use std::cell::Cell;

struct AtomicInt(Cell<i32>);

impl Native for AtomicInt {}

/// Whether it is locked.
struct Mutex(Cell<bool>);

impl Native for Mutex {}

pub fn register(vm: &mut Vm) {
    type Atomic = Handle<AtomicInt>;
    vm.define_type("AtomicInt", "Thing");
    vm.install("NewMethod", "AtomicInt", |class: Table| Handle::new(&class, AtomicInt(0.into())));
    vm.install("NewFromMethod", "AtomicInt ZZ", |class: Table, n: i32| Handle::new(&class, AtomicInt(n.into())));
    vm.install("NewFromMethod", "ZZ AtomicInt", |_: Table, x: Atomic| x.0.get());
    for (operator, update) in [
        ("+=", i32::wrapping_add as fn(i32, i32) -> i32),
        ("-=", i32::wrapping_sub),
        ("&=", |a, b| a & b),
        ("|=", |a, b| a | b),
        ("^^=", |a, b| a ^ b),
    ] {
        vm.install(operator, "AtomicInt", move |x: Atomic, n: i32| x.0.replace(update(x.0.get(), n)));
    }
    vm.install("store", "AtomicInt ZZ", |x: Atomic, n: i32| x.0.set(n));
    vm.install("exchange", "AtomicInt ZZ", |x: Atomic, n: i32| x.0.replace(n));
    vm.install("compareExchange", "AtomicInt ZZ ZZ", |x: Atomic, expected: i32, n: i32| {
        (x.0.get() == expected).then(|| x.0.set(n)).is_some()
    });

    vm.define_type("Mutex", "Thing");
    vm.install("NewMethod", "Mutex", |class: Table| Handle::new(&class, Mutex(false.into())));
    vm.install("lock", "Mutex", |vm: &mut Vm, mutex: Handle<Mutex>| lock(vm, &mutex));
    vm.install("tryLock", "Mutex", |mutex: Handle<Mutex>| try_lock(&mutex));
    vm.install("unlock", "Mutex", |mutex: Handle<Mutex>| mutex.0.set(false));
    vm.install("lock", "Mutex Function", |vm: &mut Vm, mutex: Value, function: Value| {
        vm.bound([mutex, function], call_locked)
    });
    vm.install("lock", "Function", |vm: &mut Vm, function: Value| {
        vm.bound([Value::object(&vm.type_named("Mutex"), Mutex(false.into())), function], call_locked)
    });
    for name in ["toString", "net"] {
        vm.install(name, "AtomicInt", |x: Atomic| x.0.get().to_string());
        vm.install(name, "Mutex", |mutex: Value| {
            mutex.name().map_or("<<a mutex>>".into(), |name| name.name().to_owned())
        });
    }
}

/// Fails rather than wait for a holder that cannot go on.
fn lock(vm: &mut Vm, mutex: &Mutex) -> Result<()> {
    scheduler::run_until(vm, None, || !mutex.0.get())?;
    try_lock(mutex)
}

fn try_lock(mutex: &Mutex) -> Result<()> {
    if mutex.0.replace(true) { bail!("the mutex is already locked") } else { Ok(()) }
}

fn call_locked(vm: &mut Vm, bound: &[Value], arguments: &[Value]) -> Result {
    let mutex: Handle<Mutex> = bound[0].to()?;
    lock(vm, &mutex)?;
    let result = vm.call(&bound[1], arguments);
    mutex.0.set(false);
    result
}
