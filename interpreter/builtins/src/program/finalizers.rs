//! `collectGarbage`, and the messages that `registerFinalizer` asks for.

use super::write_error;
use m2k_runtime::{Result, Value, Vm, bail, collect_cycles};
use std::cell::RefCell;

/// Each value with its message. A value is garbage once only this list holds it.
#[derive(Default)]
struct Finalizers(RefCell<Vec<(Value, String)>>);

pub fn register(vm: &mut Vm) {
    vm.set_state(Finalizers::default());
    vm.install("registerFinalizer", "Thing String", |vm: &mut Vm, value: Value, message: String| {
        if value.reference_count().is_none() {
            bail!("expected a list, hash table, function or other object that can be finalized");
        }
        vm.state::<Finalizers>().0.borrow_mut().push((value, message));
        Ok(())
    });
    vm.function("collectGarbage", collect_garbage);
}

fn collect_garbage(vm: &mut Vm) -> Result<()> {
    collect_cycles();
    let finalizers = vm.state::<Finalizers>();
    let (garbage, alive): (Vec<_>, _) =
        finalizers.0.take().into_iter().partition(|(value, _)| value.reference_count() == Some(1));
    finalizers.0.replace(alive);
    garbage.iter().try_for_each(|(_, message)| write_error(vm, &format!("--finalization: {message}\n")))
}
