//! Tasks. One thread interprets, so a scheduled task runs, to its end, when the program waits: in `taskResult`,
//! `isReady` or `sleep`.

use m2k_runtime::{Arguments, Handle, Native, Result, Unwind, Value, Vm, bail};
use std::cell::{Cell, RefCell};
use std::collections::VecDeque;

type TaskHandle = Handle<Task>;

#[derive(Clone)]
enum State {
    Created,
    Running,
    /// A failed task has shown its message, and has no result.
    Done(Option<Value>),
    Delivered,
    Canceled,
}

struct Task {
    function: Value,
    argument: Value,
    state: RefCell<State>,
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

#[derive(Default)]
struct Queue(RefCell<VecDeque<TaskHandle>>);

pub fn register(vm: &mut Vm) {
    vm.set_state(Queue::default());
    vm.define_type("Task", "Thing");
    let cores = std::thread::available_parallelism().map_or(1, usize::from);
    vm.define("maxAllowableThreads", cores);
    vm.define_variable("allowableThreads", cores);
    vm.function("createTask", create);
    vm.function("schedule", |vm: &mut Vm, arguments: Arguments| {
        let task = Value::pack(&arguments.0).to().or_else(|_| create(vm, arguments))?;
        Ok(schedule(vm, task))
    });
    vm.compiled_methods("taskResult cancelTask isCanceled addStartTask addCancelTask addDependencyTask");
    vm.install("taskResult", "Task", result);
    vm.install("isReady", "Task", |vm: &mut Vm, task: TaskHandle| {
        finish(vm, &task).map(|()| matches!(task.state(), State::Done(_)))
    });
    vm.install("cancelTask", "Task", |task: TaskHandle| task.cancel());
    vm.install("isCanceled", "Task", |task: TaskHandle| matches!(task.state(), State::Canceled));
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

    fn cancel(&self) {
        if matches!(self.state(), State::Created | State::Running) {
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
        obstacles: 0.into(),
        consequences: RefCell::default(),
    };
    Ok(Handle::new(&vm.type_named("Task"), task))
}

/// A task with obstacles is passed over in the queue, and comes back when one is removed.
fn schedule(vm: &Vm, task: TaskHandle) -> TaskHandle {
    vm.state::<Queue>().0.borrow_mut().push_back(task.clone());
    task
}

fn after(vm: &Vm, first: &Task, consequence: Consequence, other: TaskHandle) {
    match (first.state(), consequence) {
        (State::Created | State::Running | State::Canceled, _) => {
            first.consequences.borrow_mut().push((consequence, other))
        }
        (_, Consequence::Cancel) => other.cancel(),
        (_, Consequence::Start) => drop(schedule(vm, other)),
        (_, Consequence::Release) => {
            other.obstacles.set(other.obstacles.get() - 1);
            schedule(vm, other);
        }
    }
}

/// Gives whether there was a task in the queue.
fn run_next(vm: &mut Vm) -> Result<bool> {
    let Some(task) = vm.state::<Queue>().0.borrow_mut().pop_front() else { return Ok(false) };
    if !matches!(task.state(), State::Created) || task.obstacles.get() > 0 {
        return Ok(true);
    }
    task.state.replace(State::Running);
    let outer: Vec<_> = vm.thread_locals.iter().map(|symbol| (symbol.clone(), symbol.get())).collect();
    outer.iter().for_each(|(symbol, _)| symbol.set(Value::Null));
    let outcome = vm.apply(&task.function, &task.argument);
    outer.into_iter().for_each(|(symbol, value)| symbol.set(value));
    let result = match outcome {
        Ok(value) => Some(value),
        Err(error) if matches!(*error.0, Unwind::Failure(_)) => m2k_builtins::report(vm, error).map(|_| None)?,
        Err(error) => {
            task.cancel();
            return Err(error);
        }
    };
    if matches!(task.state(), State::Running) {
        task.state.replace(State::Done(result));
        task.consequences.take().into_iter().for_each(|(consequence, other)| after(vm, &task, consequence, other));
    }
    Ok(true)
}

pub fn run_scheduled(vm: &mut Vm) -> Result<()> {
    while run_next(vm)? {}
    Ok(())
}

/// Runs scheduled tasks until this one has run or none is left.
fn finish(vm: &mut Vm, task: &Task) -> Result<()> {
    while matches!(task.state(), State::Created) && run_next(vm)? {}
    Ok(())
}

fn result(vm: &mut Vm, task: TaskHandle) -> Result {
    finish(vm, &task)?;
    match task.state() {
        State::Done(Some(value)) => {
            task.state.replace(State::Delivered);
            Ok(value)
        }
        State::Done(None) => bail!("the task ended with an error"),
        State::Delivered => bail!("task result already retrieved"),
        State::Canceled => bail!("task canceled"),
        State::Created => bail!("the task cannot start: it, or a task that it depends on, was never scheduled"),
        State::Running => bail!("the task is waiting for the one that asks for its result"),
    }
}
