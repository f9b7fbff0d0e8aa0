//! Gives tasks their turns on the interpreter's thread, whenever the program waits.
//!
//! A task is paused when it waits in its turn, or between two instructions of the user's code once its time is up.

use crate::tasks::TaskHandle;
use crate::waiting::pass_on_output;
use m2k_builtins::{flush_console, statements_under_way};
use m2k_runtime::{Error, Fiber, FiberStacks, Result, Resumed, Symbol, Unwind, Value, Vm};
use std::cell::{Cell, RefCell};
use std::collections::VecDeque;
use std::time::{Duration, Instant};

const TURN: Duration = Duration::from_millis(20);
const INSTRUCTIONS_PER_LOOK: u32 = 32;
/// Each holds the memory of a computation, so no more start while this many are at work.
const MOST_AT_WORK: usize = 16;
/// The rest that is taken when every task sleeps.
const NAP: Duration = Duration::from_millis(1);

/// What a task did in its last turn, from the least to the most.
#[derive(Clone, Copy, PartialEq, PartialOrd)]
enum Activity {
    Blocked,
    Slept,
    Worked,
}

struct Started {
    task: TaskHandle,
    fiber: Fiber,
    thread_locals: Vec<(Symbol, Value)>,
    activity: Activity,
}

#[derive(Clone)]
struct Turn {
    task: TaskHandle,
    end: Instant,
    /// Statements nest, so a task cannot be paused inside one of its own, as in `value` or `load`.
    statements: usize,
}

pub struct Scheduler {
    scheduled: RefCell<VecDeque<TaskHandle>>,
    started: RefCell<VecDeque<Started>>,
    spare: Cell<Option<FiberStacks>>,
    turn: RefCell<Option<Turn>>,
    activity: Cell<Activity>,
}

pub fn register(vm: &mut Vm) {
    vm.set_state(Scheduler {
        scheduled: RefCell::default(),
        started: RefCell::default(),
        spare: Cell::default(),
        turn: RefCell::default(),
        activity: Activity::Worked.into(),
    });
}

/// A task with obstacles is passed over in the queue, and comes back when one is removed.
pub fn enqueue(vm: &Vm, task: TaskHandle) {
    task.is_scheduled.set(true);
    vm.state::<Scheduler>().scheduled.borrow_mut().push_back(task);
}

/// Lets tasks run until `is_over`, the deadline, or until none can go on. Gives `is_over`.
pub fn run_until(vm: &mut Vm, deadline: Option<Instant>, is_over: impl Fn() -> bool) -> Result<bool> {
    let scheduler = vm.state::<Scheduler>();
    let mut activity = Activity::Worked;
    while !is_over() && deadline.is_none_or(|deadline| Instant::now() < deadline) {
        vm.poll()?;
        if let Some(turn) = scheduler.pausable_turn(vm) {
            pause(vm, &turn, activity)?;
            activity = if deadline.is_some() { Activity::Slept } else { Activity::Blocked };
            continue;
        }
        match scheduler.round(vm, deadline.is_some(), &is_over)? {
            Activity::Blocked => break,
            Activity::Slept => flush_console(vm).map(|()| std::thread::sleep(NAP))?,
            Activity::Worked => {}
        }
        pass_on_output(vm)?;
    }
    Ok(is_over())
}

/// A task that needs one that could start runs it in its own turn, so that a recursion of tasks takes one stack.
pub fn run_in_this_turn(vm: &mut Vm, task: &TaskHandle) -> Result<()> {
    let Some(turn) = vm.state::<Scheduler>().turn.borrow().clone().filter(|_| task.can_start()) else { return Ok(()) };
    let outer = exchange_thread_locals(vm, Vec::new());
    turn.task.guests.borrow_mut().push(task.clone());
    let outcome = task.run(vm);
    turn.task.guests.borrow_mut().pop();
    exchange_thread_locals(vm, outer);
    settle(vm, task, outcome)
}

impl Scheduler {
    fn pausable_turn(&self, vm: &Vm) -> Option<Turn> {
        self.turn.borrow().clone().filter(|turn| turn.statements == statements_under_way(vm))
    }

    /// A turn for each task that has started, and for one more. Gives the most that any of them did.
    fn round(&self, vm: &mut Vm, has_deadline: bool, is_over: &impl Fn() -> bool) -> Result<Activity> {
        self.start_next(vm)?;
        let (count, mut most) = (self.started.borrow().len(), Activity::Blocked);
        for _ in 0..count {
            let Some(next) = self.started.borrow_mut().pop_front() else { break };
            let has_rivals = has_deadline || count > 1 || !self.scheduled.borrow().is_empty();
            let activity = self.give_turn(vm, next, has_rivals)?;
            most = if activity > most { activity } else { most };
            if is_over() {
                break;
            }
        }
        Ok(most)
    }

    fn start_next(&self, vm: &Vm) -> Result<()> {
        if self.started.borrow().iter().filter(|started| started.activity == Activity::Worked).count() >= MOST_AT_WORK {
            return Ok(());
        }
        let mut scheduled = self.scheduled.borrow_mut();
        while scheduled.pop_front_if(|task| !task.can_start()).is_some() {}
        let Some(task) = scheduled.front().cloned() else { return Ok(()) };
        let (stacks, own) = (self.spare.take().map_or_else(FiberStacks::new, Ok)?, task.clone());
        scheduled.pop_front();
        let fiber = Fiber::new(vm, stacks, move |vm| own.run(vm));
        let started = Started { task, fiber, thread_locals: Vec::new(), activity: Activity::Worked };
        self.started.borrow_mut().push_front(started);
        Ok(())
    }

    /// Watching the clock slows the interpreter, so a task without rivals goes on until it waits or ends.
    fn give_turn(&self, vm: &mut Vm, started: Started, has_rivals: bool) -> Result<Activity> {
        let Started { task, fiber, thread_locals, .. } = started;
        let turn = Turn { task: task.clone(), end: Instant::now() + TURN, statements: statements_under_way(vm) };
        let (outer_turn, outer_tracer) = (self.turn.replace(Some(turn)), vm.tracer);
        vm.tracer = outer_tracer.or(has_rivals.then_some(watch_clock));
        let outer_locals = exchange_thread_locals(vm, thread_locals);
        let resumed = fiber.resume(vm);
        let thread_locals = exchange_thread_locals(vm, outer_locals);
        (vm.tracer, *self.turn.borrow_mut()) = (outer_tracer, outer_turn);
        match resumed {
            Resumed::Paused(fiber) => {
                let activity = self.activity.get();
                self.started.borrow_mut().push_back(Started { task, fiber, thread_locals, activity });
                Ok(activity)
            }
            Resumed::Ended(outcome, stacks) => {
                self.spare.set(Some(stacks));
                settle(vm, &task, outcome).map(|()| Activity::Worked)
            }
        }
    }
}

/// Gives the old values. A variable that `values` does not mention becomes null.
fn exchange_thread_locals(vm: &Vm, values: Vec<(Symbol, Value)>) -> Vec<(Symbol, Value)> {
    let old = vm.thread_locals.iter().map(|symbol| (symbol.clone(), symbol.get())).collect();
    vm.thread_locals.iter().for_each(|symbol| symbol.set(Value::Null));
    values.into_iter().for_each(|(symbol, value)| symbol.set(value));
    old
}

/// A task's failure is shown and ends only that task. The user's interrupt, and `exit`, go on to the program.
fn settle(vm: &mut Vm, task: &TaskHandle, outcome: Result) -> Result<()> {
    let was_canceled = task.is_canceled() && vm.poll().is_ok();
    let result = match outcome {
        Ok(value) => Some(value),
        Err(error) if was_canceled || matches!(*error.0, Unwind::Failure(_)) => {
            m2k_builtins::report(vm, error).map(|_| None)?
        }
        Err(error) => {
            task.cancel();
            return Err(error);
        }
    };
    task.finish(vm, result);
    Ok(())
}

fn pause(vm: &mut Vm, turn: &Turn, activity: Activity) -> Result<()> {
    vm.state::<Scheduler>().activity.set(activity);
    vm.pause_fiber();
    let must_stop = turn.task.is_canceled() || turn.task.guests.borrow().iter().any(|guest| guest.is_canceled());
    if must_stop { Err(Error::interrupt()) } else { Ok(()) }
}

fn watch_clock(vm: &mut Vm) -> Result<()> {
    thread_local!(static INSTRUCTIONS: Cell<u32> = const { Cell::new(0) });
    INSTRUCTIONS.set((INSTRUCTIONS.get() + 1) % INSTRUCTIONS_PER_LOOK);
    if INSTRUCTIONS.get() != 0 {
        return Ok(());
    }
    let overdue = vm.state::<Scheduler>().pausable_turn(vm).filter(|turn| Instant::now() >= turn.end);
    overdue.map_or(Ok(()), |turn| pause(vm, &turn, Activity::Worked))
}
