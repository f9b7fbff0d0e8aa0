//! Tasks, and what follows when one ends.

use crate::scheduler::{self, enqueue};
use m2k_runtime::{Arguments, Handle, Native, Result, Value, Vm, bail};
use std::cell::{Cell, RefCell};
use std::time::{Duration, Instant};

/// How long tasks get when the program asks whether one is ready.
const PATIENCE: Duration = Duration::from_millis(100);

pub type TaskHandle = Handle<Task>;

#[derive(Clone)]
enum State {
    Created,
    Running,
    /// A failed task has shown its message, and has no result.
    Done(Option<Value>),
    Delivered,
    Canceled,
}

pub struct Task {
    function: Value,
    argument: Value,
    state: RefCell<State>,
    pub is_scheduled: Cell<bool>,
    /// The tasks that are running inside its turns.
    pub guests: RefCell<Vec<TaskHandle>>,
    /// The unfinished tasks that it depends on.
    obstacles: Cell<usize>,
    consequences: RefCell<Vec<(Consequence, TaskHandle)>>,
}

#[derive(Clone, Copy)]
enum Consequence {
    Start,
    Cancel,
    Release,
}

impl Native for Task {}

pub fn register(vm: &mut Vm) {
    scheduler::register(vm);
    vm.define_type("Task", "Thing");
    let cores = std::thread::available_parallelism().map_or(1, usize::from);
    vm.define("maxAllowableThreads", cores);
    vm.define_variable("allowableThreads", cores);
    vm.function("createTask", create);
    vm.function("schedule", |vm: &mut Vm, arguments: Arguments| {
        let task: TaskHandle = Value::pack(&arguments.0).to().or_else(|_| create(vm, arguments))?;
        enqueue(vm, task.clone());
        Ok(task)
    });
    vm.compiled_methods("taskResult cancelTask isCanceled addStartTask addCancelTask addDependencyTask");
    vm.install("taskResult", "Task", result);
    vm.install("isReady", "Task", is_ready);
    vm.install("cancelTask", "Task", |task: TaskHandle| task.cancel());
    vm.install("isCanceled", "Task", |task: TaskHandle| task.is_canceled());
    for (name, consequence) in [("addStartTask", Consequence::Start), ("addCancelTask", Consequence::Cancel)] {
        vm.install(name, "Task Task", move |vm: &mut Vm, first: TaskHandle, other: TaskHandle| {
            after(vm, &first, consequence, other)
        });
    }
    vm.install("addDependencyTask", "Task Task", |vm: &mut Vm, task: TaskHandle, first: TaskHandle| {
        task.obstacles.set(task.obstacles.get() + 1);
        after(vm, &first, Consequence::Release, task)
    });
    for name in ["toString", "net"] {
        vm.install(name, "Task", |task: TaskHandle| match task.state() {
            State::Created => "<<task, created>>",
            State::Running => "<<task, running>>",
            State::Done(_) => "<<task, result available, task done>>",
            State::Delivered => "<<task, result delivered, task terminated>>",
            State::Canceled => "<<task, canceled>>",
        });
    }
}

impl Task {
    fn state(&self) -> State {
        self.state.borrow().clone()
    }

    pub fn can_start(&self) -> bool {
        matches!(self.state(), State::Created) && self.is_scheduled.get() && self.obstacles.get() == 0
    }

    pub fn is_canceled(&self) -> bool {
        matches!(self.state(), State::Canceled)
    }

    fn has_ended(&self) -> bool {
        !matches!(self.state(), State::Created | State::Running)
    }

    pub fn run(&self, vm: &mut Vm) -> Result {
        self.state.replace(State::Running);
        vm.apply(&self.function, &self.argument)
    }

    pub fn finish(&self, vm: &Vm, result: Option<Value>) {
        if !self.has_ended() {
            self.state.replace(State::Done(result));
            self.consequences.take().into_iter().for_each(|(consequence, other)| after(vm, self, consequence, other));
        }
    }

    pub fn cancel(&self) {
        if !self.has_ended() {
            self.state.replace(State::Canceled);
        }
    }
}

fn create(vm: &mut Vm, Arguments(arguments): Arguments) -> Result<TaskHandle> {
    let (function, argument) = match &arguments[..] {
        [function] if function.is_function() => (function.clone(), Value::sequence([])),
        [function, argument] if function.is_function() => (function.clone(), argument.clone()),
        _ => bail!("expected a function, or a function and its argument"),
    };
    let task = Task {
        function,
        argument,
        state: State::Created.into(),
        is_scheduled: false.into(),
        guests: RefCell::default(),
        obstacles: 0.into(),
        consequences: RefCell::default(),
    };
    Ok(Handle::new(&vm.type_named("Task"), task))
}

fn after(vm: &Vm, first: &Task, consequence: Consequence, other: TaskHandle) {
    match (first.state(), consequence) {
        (State::Created | State::Running | State::Canceled, _) => {
            first.consequences.borrow_mut().push((consequence, other))
        }
        (_, Consequence::Cancel) => other.cancel(),
        (_, Consequence::Start) => enqueue(vm, other),
        (_, Consequence::Release) => {
            other.obstacles.set(other.obstacles.get() - 1);
            enqueue(vm, other);
        }
    }
}

fn is_ready(vm: &mut Vm, task: TaskHandle) -> Result<bool> {
    scheduler::run_until(vm, Some(Instant::now() + PATIENCE), || task.has_ended())?;
    Ok(matches!(task.state(), State::Done(_)))
}

fn result(vm: &mut Vm, task: TaskHandle) -> Result {
    scheduler::run_in_this_turn(vm, &task)?;
    scheduler::run_until(vm, None, || task.has_ended())?;
    match task.state() {
        State::Done(Some(value)) => {
            task.state.replace(State::Delivered);
            Ok(value)
        }
        State::Done(None) => bail!("the task ended with an error"),
        State::Delivered => bail!("task result already retrieved"),
        State::Canceled => bail!("task canceled"),
        State::Created => bail!("the task cannot start: it, or a task that it depends on, was never scheduled"),
        State::Running => bail!("the task is waiting for something that cannot happen"),
    }
}
