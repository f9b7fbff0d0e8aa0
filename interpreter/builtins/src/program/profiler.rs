//! `profile`: how often each line outside the library is reached, and the time that it takes.

use m2k_runtime::{Location, Result, Value, Vm};
use std::cell::RefCell;
use std::collections::BTreeMap;
use std::time::{Duration, Instant};

#[derive(Default)]
struct Profile {
    /// By file and line. The time of a built-in counts towards the line that calls it.
    lines: BTreeMap<(String, u32), (u64, Duration)>,
    running: Option<(Location, Instant)>,
}

pub fn register(vm: &mut Vm) {
    vm.set_state(RefCell::new(Profile::default()));
    vm.private_function("before profile", |vm: &mut Vm| {
        vm.state::<RefCell<Profile>>().borrow_mut().running = None;
        vm.tracer.replace(trace).is_some()
    });
    vm.private_function("after profile", |vm: &mut Vm, nested: bool, value: Value| {
        vm.state::<RefCell<Profile>>().borrow_mut().close_line();
        vm.tracer = vm.tracer.filter(|_| nested);
        value
    });
    vm.private_function("profiledLines", |vm: &mut Vm| {
        let row = |((file, line), (runs, time)): (&(String, u32), &(u64, Duration))| {
            Value::sequence([(*runs).into(), time.as_secs_f64().into(), format!("{file}:{line}").into()])
        };
        vm.state::<RefCell<Profile>>().borrow().lines.iter().map(row).collect::<Value>()
    });
}

impl Profile {
    fn close_line(&mut self) {
        if let Some((location, since)) = self.running.take() {
            let (runs, time) = self.lines.entry((location.source.name.clone(), location.position.line)).or_default();
            (*runs, *time) = (*runs + 1, *time + since.elapsed());
        }
    }
}

fn trace(vm: &mut Vm) -> Result<()> {
    let (profile, Some(here)) = (vm.state::<RefCell<Profile>>(), vm.call_locations().next()) else { return Ok(()) };
    let profile = &mut *profile.borrow_mut();
    let same_line =
        |last: &Location| last.position.line == here.position.line && std::rc::Rc::ptr_eq(&last.source, &here.source);
    if !profile.running.as_ref().is_some_and(|(last, _)| same_line(last)) {
        profile.close_line();
        profile.running = Some((here, Instant::now()));
    }
    Ok(())
}
