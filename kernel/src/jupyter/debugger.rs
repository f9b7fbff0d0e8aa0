//! The Debug Adapter Protocol, with the requests that Jupyter's messaging specification adds to it.
//!
//! Requests come on the control channel. Those that look at the session wait until the interpreter's thread is idle
//! or stopped.

use std::collections::{BTreeMap, HashMap, VecDeque};
use std::path::Path;
use std::sync::atomic::{AtomicBool, AtomicU64, Ordering};
use std::sync::{Arc, Condvar, Mutex, MutexGuard, PoisonError};

use jupyter_protocol::{DebugReply, JupyterMessageContent, UnknownMessage};
use m2k_interpreter::Source;
use m2k_interpreter::debugger::{Call, Cause, Debugger, Inspector, Resumption, Variable};
use serde_json::{Value, json};

use super::outbox::Outbox;
use super::wire::Request;
use crate::interpreter_thread::INTERRUPT_POLL;

/// Front ends name a cell by these around the hash of its text. No such file is written.
const CELL_PREFIX: &str = "/m2k/cell-";
const CELL_SUFFIX: &str = ".m2";
/// The session knows a cell by this and its number.
pub const CELL_NAME: &str = "cell ";
const HASH_SEED: u32 = 0xc70f_6907;
const THREAD: u32 = 1;
const ERROR_FILTER: &str = "uncaught";

pub struct Adapter {
    outbox: Arc<Outbox>,
    interrupt: Arc<AtomicBool>,
    wants_pause: AtomicBool,
    messages_sent: AtomicU64,
    state: Mutex<State>,
    has_work: Condvar,
}

#[derive(Default)]
struct State {
    is_started: bool,
    stops_at_errors: bool,
    /// Lines, by path.
    breakpoints: BTreeMap<String, Vec<u32>>,
    /// Of every cell of the session, since a function can be debugged long after its cell has run.
    cell_hashes: Vec<u32>,
    /// What `source` gives for the paths that are no files.
    texts: HashMap<String, String>,
    inspections: VecDeque<Request>,
    is_stopped: bool,
    resumption: Option<Resumption>,
}

fn hash(code: &str) -> u32 {
    murmur2::murmur2(code.as_bytes(), HASH_SEED)
}

fn cell_path(hash: u32) -> String {
    format!("{CELL_PREFIX}{hash}{CELL_SUFFIX}")
}

impl State {
    fn path_of(&self, source: &Source) -> String {
        let number = source.name.strip_prefix(CELL_NAME).and_then(|number| number.parse::<usize>().ok());
        match (
            number.and_then(|number| self.cell_hashes.get(number.checked_sub(1)?)),
            std::path::absolute(&source.name),
        ) {
            (Some(&hash), _) => cell_path(hash),
            (None, Ok(file)) if file.is_file() => file.display().to_string(),
            (None, _) => cell_path(hash(&source.text.borrow())),
        }
    }

    fn info(&self) -> Value {
        let lines = |lines: &[u32]| Value::from_iter(lines.iter().map(|line| json!({"line": line})));
        let breakpoints = self.breakpoints.iter().map(|(path, at)| json!({"source": path, "breakpoints": lines(at)}));
        json!({
            "isStarted": self.is_started,
            "hashMethod": "Murmur2",
            "hashSeed": HASH_SEED,
            "tmpFilePrefix": CELL_PREFIX,
            "tmpFileSuffix": CELL_SUFFIX,
            "breakpoints": Value::from_iter(breakpoints),
            "stoppedThreads": Value::from_iter(self.is_stopped.then_some(THREAD)),
            "richRendering": true,
            "exceptionPaths": [],
        })
    }

    fn set_breakpoints(&mut self, arguments: &Value) -> Result<Value, String> {
        let path = text(&arguments["source"], "path")?;
        let points = arguments["breakpoints"].as_array().into_iter().flatten();
        let lines: Vec<u32> = points.filter_map(|point| point["line"].as_u64()?.try_into().ok()).collect();
        let confirmed = lines.iter().map(|line| json!({"verified": true, "line": line, "source": {"path": path}}));
        let body = json!({"breakpoints": Value::from_iter(confirmed)});
        self.breakpoints.insert(path.into(), lines);
        self.breakpoints.retain(|_, lines| !lines.is_empty());
        Ok(body)
    }

    fn resume(&mut self, resumption: Resumption) -> Result<Value, String> {
        if !std::mem::take(&mut self.is_stopped) {
            return Err("no cell is stopped".into());
        }
        self.resumption = Some(resumption);
        Ok(json!({"allThreadsContinued": true}))
    }

    fn frame(&mut self, index: usize, Call { name, location }: Call) -> Value {
        let (source, path) = (&location.source, self.path_of(&location.source));
        self.texts.entry(path.clone()).or_insert_with(|| source.text.borrow().to_string());
        json!({
            "id": index + 1,
            "name": name.as_ref().unwrap_or(&source.name),
            "source": {"name": source.name, "path": path},
            "line": location.position.line,
            "column": location.position.column + 1,
        })
    }
}

fn text<'a>(arguments: &'a Value, name: &str) -> Result<&'a str, String> {
    arguments[name].as_str().ok_or_else(|| format!("the request has no {name}"))
}

fn number(arguments: &Value, name: &str) -> Result<usize, String> {
    arguments[name].as_u64().map(|number| number as usize).ok_or_else(|| format!("the request has no {name}"))
}

fn command(request: &Request) -> (String, Value) {
    (request.field("command").unwrap_or_default(), request.field("arguments").unwrap_or_default())
}

fn variables(inspector: &mut Inspector, group: usize) -> Result<Value, String> {
    let describe = |Variable { name, class, summary, parts }| match parts {
        Some(group) => json!({"name": name, "type": class, "value": summary, "variablesReference": group}),
        // JupyterLab's tree shows the type in place of the value, if there is one.
        None => json!({"name": name, "value": summary, "variablesReference": 0}),
    };
    Ok(json!({"variables": Value::from_iter(inspector.variables(group)?.into_iter().map(describe))}))
}

impl Adapter {
    pub fn new(outbox: Arc<Outbox>, interrupt: Arc<AtomicBool>) -> Self {
        let (wants_pause, messages_sent, state, has_work) = Default::default();
        Self { outbox, interrupt, wants_pause, messages_sent, state, has_work }
    }

    fn state(&self) -> MutexGuard<'_, State> {
        self.state.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// Gives whether the request now waits for [`Adapter::inspect`].
    pub fn receive(&self, request: Request) -> bool {
        let (command, arguments) = command(&request);
        let mut state = self.state();
        self.has_work.notify_one();
        let outcome = match command.as_str() {
            "stackTrace"
            | "scopes"
            | "variables"
            | "evaluate"
            | "inspectVariables"
            | "richInspectVariables"
            | "modules" => {
                state.inspections.push_back(request);
                return true;
            }
            _ => self.perform(&mut state, &command, &arguments),
        };
        self.outbox.answer(&request, self.response(&request, outcome));
        if command == "initialize" {
            self.announce(&request, "initialized", json!({}));
        }
        false
    }

    fn perform(&self, state: &mut State, command: &str, arguments: &Value) -> Result<Value, String> {
        match command {
            "debugInfo" => return Ok(state.info()),
            "initialize" => {
                state.is_started = true;
                let filter = json!({"filter": ERROR_FILTER, "label": "Uncaught errors", "default": false});
                return Ok(json!({"supportsConfigurationDoneRequest": true, "supportsModulesRequest": true,
                                 "exceptionBreakpointFilters": [filter]}));
            }
            "attach" | "configurationDone" => {}
            "disconnect" => {
                let _ = state.resume(Resumption::Continue);
                (state.is_started, state.stops_at_errors) = (false, false);
                state.breakpoints.clear();
                state.texts.clear();
            }
            "dumpCell" => {
                let code = text(arguments, "code")?;
                let path = cell_path(hash(code));
                state.texts.insert(path.clone(), code.into());
                return Ok(json!({"sourcePath": path}));
            }
            "source" => {
                let path = text(&arguments["source"], "path")?;
                let read = || std::fs::read_to_string(path).map_err(|error| format!("cannot read {path}: {error}"));
                let content = state.texts.get(path).cloned().map_or_else(read, Ok)?;
                return Ok(json!({"content": content, "mimeType": "text/x-macaulay2"}));
            }
            "setBreakpoints" => return state.set_breakpoints(arguments),
            "setExceptionBreakpoints" => {
                state.stops_at_errors =
                    arguments["filters"].as_array().is_some_and(|f| f.contains(&ERROR_FILTER.into()));
            }
            "threads" => return Ok(json!({"threads": [{"id": THREAD, "name": "interpreter"}]})),
            "pause" => self.wants_pause.store(!state.is_stopped, Ordering::Relaxed),
            "continue" => return state.resume(Resumption::Continue),
            "next" => return state.resume(Resumption::StepOver),
            "stepIn" => return state.resume(Resumption::StepIn),
            "stepOut" => return state.resume(Resumption::StepOut),
            _ => return Err(format!("this debugger does not implement {command:?}")),
        }
        Ok(json!({}))
    }

    /// Answers the requests that wait for the session.
    pub fn inspect(&self, inspector: &mut Inspector) {
        let next = || self.state().inspections.pop_front();
        while let Some(request) = next() {
            self.outbox.answer_with(&request, || Some(self.response(&request, self.look(inspector, &request)).into()));
        }
    }

    fn look(&self, inspector: &mut Inspector, request: &Request) -> Result<Value, String> {
        let (command, arguments) = command(request);
        let call = number(&arguments, "frameId").map(|id| id.wrapping_sub(1));
        Ok(match command.as_str() {
            "stackTrace" => {
                let (calls, mut state) = (inspector.calls(), self.state());
                let frames: Vec<_> = calls.into_iter().enumerate().map(|(at, call)| state.frame(at, call)).collect();
                json!({"totalFrames": frames.len(), "stackFrames": frames})
            }
            "scopes" => {
                let scope = |name, group| json!({"name": name, "variablesReference": group, "expensive": false});
                let (locals, globals) = (inspector.locals(call?), inspector.globals());
                // JupyterLab opens the first scope.
                let locals = locals.map(|group| scope("Locals", group));
                json!({"scopes": Value::from_iter(locals.into_iter().chain([scope("Globals", globals)]))})
            }
            "variables" => variables(inspector, number(&arguments, "variablesReference")?)?,
            "inspectVariables" => variables(inspector, inspector.globals())?,
            "evaluate" => {
                let found = inspector.evaluate(text(&arguments, "expression")?, call.ok())?;
                json!({"result": found.plain, "type": found.variable.class,
                       "variablesReference": found.variable.parts.unwrap_or(0)})
            }
            "richInspectVariables" => {
                let found = inspector.evaluate(text(&arguments, "variableName")?, call.ok())?;
                let latex = found.latex.map(|latex| ("text/latex", latex));
                json!({"data": Value::from_iter(latex.into_iter().chain([("text/plain", found.plain)])), "metadata": {}})
            }
            _ => {
                let module = |path: String| json!({"id": path, "name": Path::new(&path).file_name().map(|name| name.to_string_lossy()), "path": path});
                json!({"modules": Value::from_iter(inspector.loaded_files().into_iter().map(module))})
            }
        })
    }

    fn next_number(&self) -> u64 {
        self.messages_sent.fetch_add(1, Ordering::Relaxed) + 1
    }

    fn response(&self, request: &Request, outcome: Result<Value, String>) -> DebugReply {
        let mut content = json!({
            "seq": self.next_number(),
            "type": "response",
            "request_seq": request.field::<Value>("seq"),
            "command": request.field::<Value>("command"),
            "success": outcome.is_ok(),
            "body": {},
        });
        match outcome {
            Ok(body) => content["body"] = body,
            Err(message) => content["message"] = message.into(),
        }
        DebugReply { content }
    }

    fn announce(&self, parent: &Request, event: &str, body: Value) {
        let content = json!({"seq": self.next_number(), "type": "event", "event": event, "body": body});
        let message = UnknownMessage { msg_type: "debug_event".into(), content };
        self.outbox.publish(parent, JupyterMessageContent::UnknownMessage(message));
    }

    /// Notes a cell that is about to run, and gives its debugger if a front end has started one.
    pub fn follow(self: &Arc<Self>, number: usize, code: &str, request: &Arc<Request>) -> Option<CellDebugger> {
        let mut state = self.state();
        state.cell_hashes.resize(number - 1, 0);
        state.cell_hashes.push(hash(code));
        self.wants_pause.store(false, Ordering::Relaxed);
        state.is_started.then(|| CellDebugger { adapter: Arc::clone(self), request: Arc::clone(request) })
    }
}

pub struct CellDebugger {
    adapter: Arc<Adapter>,
    request: Arc<Request>,
}

impl Debugger for CellDebugger {
    fn has_breakpoint(&self, source: &Source, line: u32) -> bool {
        let state = self.adapter.state();
        state.breakpoints.iter().any(|(path, lines)| lines.contains(&line) && *path == state.path_of(source))
    }

    fn wants_pause(&self) -> bool {
        self.adapter.wants_pause.load(Ordering::Relaxed)
    }

    fn stops_at_errors(&self) -> bool {
        self.adapter.state().stops_at_errors
    }

    fn stop(&self, cause: Cause, inspector: &mut Inspector) -> Resumption {
        let adapter = &self.adapter;
        let (reason, text) = match cause {
            Cause::Breakpoint => ("breakpoint", String::new()),
            Cause::Step => ("step", String::new()),
            Cause::Pause => ("pause", String::new()),
            Cause::Error(message) => ("exception", message),
        };
        let mut state = adapter.state();
        adapter.wants_pause.store(false, Ordering::Relaxed);
        if !state.is_started {
            return Resumption::Continue;
        }
        state.is_stopped = true;
        let body = json!({"reason": reason, "text": text, "threadId": THREAD, "allThreadsStopped": true});
        adapter.announce(&self.request, "stopped", body);
        while state.is_stopped && !adapter.interrupt.load(Ordering::Relaxed) {
            if state.inspections.is_empty() {
                state = adapter.has_work.wait_timeout(state, INTERRUPT_POLL).unwrap_or_else(PoisonError::into_inner).0;
            } else {
                drop(state);
                adapter.inspect(inspector);
                state = adapter.state();
            }
        }
        state.is_stopped = false;
        adapter.announce(&self.request, "continued", json!({"threadId": THREAD, "allThreadsContinued": true}));
        state.resumption.take().unwrap_or(Resumption::Continue)
    }
}
