//! Answers shell requests, one at a time, on the interpreter's thread.

use std::cell::RefCell;
use std::collections::VecDeque;
use std::rc::Rc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::mpsc::Receiver;
use std::sync::{Arc, Mutex};
use std::time::{Duration, Instant};

use anyhow::{Result, bail};
use jupyter_protocol::{
    CommInfoReply, CompleteReply, CompleteRequest, ErrorOutput, ExecuteInput, ExecuteReply, ExecuteRequest,
    ExpressionResult, InspectReply, InspectRequest, IsCompleteRequest, JupyterMessageContent, Media, MediaType,
    Payload, ReplyError, ReplyStatus,
};
use m2k_interpreter::{Failure, Options, Session, Stop, Stream};
use serde_json::json;

use super::debugger::{Adapter, CELL_NAME};
use super::directives::Directives;
use super::history::History;
use super::host::{Cell, NotebookHost};
use super::outbox::Outbox;
use super::output_area::{OutputArea, Outputs};
use super::replies;
use super::stopwatch::Stopwatch;
use super::suggestions::suggest;
use super::wire::Request;
use crate::completion::{name_at, trailing_name};
use crate::interpreter_thread;
use crate::progress::ProgressLine;

/// A cell can fail before the rest of a "run all" has arrived. So its reply is held back until no request has come
/// for this long, and no cell sent in answer to the reply is aborted.
const ABORT_QUIET_TIME: Duration = Duration::from_millis(30);
const ABORT_TIME_LIMIT: Duration = Duration::from_secs(1);

pub enum Job {
    Request(Arc<Request>),
    /// The debugger has requests about the session.
    Inspect,
    Finish,
}

/// What outlives a `restart`.
pub struct Shell {
    outbox: Arc<Outbox>,
    area: ProgressLine<OutputArea>,
    debugger: Arc<Adapter>,
    jobs: Receiver<Job>,
    /// Jobs that were waiting when a cell failed.
    aborted: VecDeque<Job>,
    answers: Arc<Mutex<Receiver<Request>>>,
    interrupt: Arc<AtomicBool>,
    history: History,
}

struct Interpreter {
    session: Session,
    cell: Rc<RefCell<Option<Cell>>>,
    cell_count: usize,
    /// Set by `exit` and `restart`.
    stop: Option<Stop>,
}

impl Shell {
    pub fn new(
        outbox: Arc<Outbox>,
        debugger: Arc<Adapter>,
        jobs: Receiver<Job>,
        answers: Receiver<Request>,
        interrupt: Arc<AtomicBool>,
    ) -> Self {
        let answers = Arc::new(Mutex::new(answers));
        let area = ProgressLine::new(OutputArea::default());
        Self { outbox, area, debugger, jobs, aborted: VecDeque::new(), answers, interrupt, history: History::default() }
    }

    pub fn run(&mut self, options: &Options) -> Result<()> {
        loop {
            match interpreter_thread::run(|| self.run_session(options.clone()))? {
                Stop::Restart => {}
                Stop::Exit(_) => return Ok(()),
                Stop::Error(failure) => bail!("the session did not start: {}", failure.message),
            }
        }
    }

    fn run_session(&mut self, options: Options) -> Stop {
        let cell = Rc::default();
        let host = NotebookHost {
            area: self.area.clone(),
            cell: Rc::clone(&cell),
            outbox: Arc::clone(&self.outbox),
            answers: Arc::clone(&self.answers),
            interrupt: Arc::clone(&self.interrupt),
        };
        let mut interpreter = match Session::new(options, Box::new(host), Arc::clone(&self.interrupt)) {
            Ok(session) => Interpreter { session, cell, cell_count: 0, stop: None },
            Err(stop) => return stop,
        };
        while interpreter.stop.is_none() {
            // An interrupt that came between requests, or for the previous one, is not meant for the next.
            let is_aborted = !self.aborted.is_empty();
            let job = self.aborted.pop_front().or_else(|| self.jobs.recv().ok());
            self.interrupt.store(false, Ordering::Relaxed);
            let request = match job {
                Some(Job::Request(request)) => request,
                Some(Job::Inspect) => {
                    self.debugger.inspect(&mut interpreter.session.inspector());
                    continue;
                }
                Some(Job::Finish) | None => break,
            };
            Arc::clone(&self.outbox).answer_with(&request, || {
                // Comms need no reply, and this kernel has no targets for them.
                request.kind.ends_with("_request").then(|| {
                    let reply = self.reply(&mut interpreter, &request, is_aborted);
                    reply.unwrap_or_else(|reason| {
                        replies::refusal(&request, &format!("the request is malformed: {reason}"), self.history.count())
                    })
                })
            });
        }
        interpreter.session.finish(matches!(interpreter.stop, Some(Stop::Restart)));
        interpreter.stop.unwrap_or(Stop::Exit(0))
    }

    fn reply(
        &mut self,
        interpreter: &mut Interpreter,
        request: &Arc<Request>,
        is_aborted: bool,
    ) -> Result<JupyterMessageContent, String> {
        Ok(match request.kind.as_str() {
            "execute_request" if is_aborted => replies::executed(ReplyStatus::Aborted, self.history.count()).into(),
            "execute_request" => {
                let content = request.content(json!({"silent": false, "store_history": true}))?;
                self.execute(interpreter, request, content).into()
            }
            "kernel_info_request" => replies::kernel_info().into(),
            "complete_request" => complete(&mut interpreter.session, &request.content(json!({}))?).into(),
            "is_complete_request" => {
                replies::is_complete(&request.content::<IsCompleteRequest>(json!({}))?.code).into()
            }
            "history_request" => {
                let defaults = json!({"output": false, "raw": true, "start": 0, "stop": i32::MAX, "n": i32::MAX,
                                      "pattern": "*", "unique": false});
                self.history.reply(&request.content(defaults)?).into()
            }
            "inspect_request" => inspect(&mut interpreter.session, &request.content(json!({}))?).into(),
            "comm_info_request" => CommInfoReply::default().into(),
            _ => replies::unsupported(request),
        })
    }

    fn execute(
        &mut self,
        interpreter: &mut Interpreter,
        request: &Arc<Request>,
        content: ExecuteRequest,
    ) -> ExecuteReply {
        let ExecuteRequest { code, silent, store_history, user_expressions, allow_stdin, stop_on_error } = content;
        let is_recorded = store_history && !silent;
        let mut number = self.history.count();
        if is_recorded {
            number.increment();
        }
        if !silent {
            self.outbox.publish(request, ExecuteInput { code: code.clone(), execution_count: number });
        }
        interpreter.cell.replace(Some(Cell { request: Arc::clone(request), number, allow_stdin, result: None }));
        let outputs = (!silent).then(|| Outputs::new(Arc::clone(&self.outbox), Arc::clone(request), allow_stdin));
        self.area.reset();
        self.area.with_screen(|area| area.0 = outputs);
        let outcome = self.run_cell(interpreter, &code, request);
        self.area.reset();
        self.area.with_screen(|area| area.0.take().map(Outputs::close));
        let result = interpreter.cell.take().and_then(|cell| cell.result);

        let mut reply = replies::executed(ReplyStatus::Ok, number);
        match outcome {
            Ok(page) => {
                reply.payload.extend(page);
                let expressions = user_expressions.into_iter().flatten();
                let results = expressions.map(|(name, code)| (name, user_expression(&mut interpreter.session, &code)));
                reply.user_expressions = Some(results.collect());
            }
            Err(Stop::Error(failure)) => {
                let error = replies::error(failure, &code);
                if !silent {
                    let ReplyError { ename, evalue, traceback } = error.clone();
                    self.outbox.publish(request, ErrorOutput { ename, evalue, traceback });
                    if stop_on_error {
                        self.abort_waiting_cells();
                    }
                }
                (reply.status, reply.error) = (ReplyStatus::Error, Some(Box::new(error)));
            }
            Err(stop) => {
                if matches!(stop, Stop::Exit(_)) {
                    reply.payload.push(Payload::AskExit { keepkernel: false });
                }
                interpreter.stop = Some(stop);
            }
        }
        if is_recorded {
            self.history.record(&code, &result.unwrap_or_default());
        }
        reply
    }

    /// Obeys the cell's directives and runs the rest. `?name` gives a page for the front end's pager.
    fn run_cell(
        &self,
        interpreter: &mut Interpreter,
        cell: &str,
        request: &Arc<Request>,
    ) -> Result<Option<Payload>, Stop> {
        let session = &mut interpreter.session;
        let Directives { typeset, timed, code } = Directives::read(cell).map_err(Stop::Error)?;
        if let Some(typeset) = typeset {
            session.set_typesetting(typeset);
        }
        if let Some(name) = code.trim().strip_prefix('?').map(str::trim_start)
            && !name.is_empty()
            && name == trailing_name(name)
        {
            let unknown = || Stop::Error(Failure { message: format!("{name} is not defined"), ..Failure::default() });
            return Ok(Some(Payload::Page { data: description(session, name).ok_or_else(unknown)?, start: 0 }));
        }
        let stopwatch = timed.then(Stopwatch::start);
        interpreter.cell_count += 1;
        let name = format!("{CELL_NAME}{}", interpreter.cell_count);
        let debugger =
            self.debugger.follow(interpreter.cell_count, cell, request).map(|debugger| Rc::new(debugger) as _);
        let outcome = session.execute_cell(&name, &code, debugger);
        if let Some(report) = stopwatch.map(|stopwatch| stopwatch.report()) {
            self.area
                .with_screen(|area| area.0.as_mut().map(|outputs| outputs.print(Stream::Stdout, report.as_bytes())));
        }
        outcome.map(|()| None)
    }

    fn abort_waiting_cells(&mut self) {
        let start = Instant::now();
        while start.elapsed() < ABORT_TIME_LIMIT
            && let Ok(job) = self.jobs.recv_timeout(ABORT_QUIET_TIME)
        {
            self.aborted.push_back(job);
        }
    }
}

fn user_expression(session: &mut Session, code: &str) -> ExpressionResult {
    let failure = match session.text_of(code) {
        Ok(text) => {
            return ExpressionResult::Ok {
                data: Media::new(vec![MediaType::Plain(text)]),
                metadata: Default::default(),
            };
        }
        Err(Stop::Error(failure)) => failure,
        Err(_) => Failure { message: "a user expression cannot end the session".into(), ..Failure::default() },
    };
    let ReplyError { ename, evalue, traceback } = replies::error(failure, code);
    ExpressionResult::Error { ename, evalue, traceback }
}

/// The protocol counts positions in code points.
fn complete(session: &mut Session, request: &CompleteRequest) -> CompleteReply {
    let before: String = request.code.chars().take(request.cursor_pos).collect();
    let (replaced, matches) = suggest(session, &before);
    let cursor_end = before.chars().count();
    CompleteReply {
        matches,
        cursor_start: cursor_end - replaced.chars().count(),
        cursor_end,
        ..CompleteReply::default()
    }
}

fn inspect(session: &mut Session, request: &InspectRequest) -> InspectReply {
    let data = description(session, name_at(&request.code, request.cursor_pos));
    InspectReply { found: data.is_some(), data: data.unwrap_or_default(), ..InspectReply::default() }
}

fn description(session: &mut Session, name: &str) -> Option<Media> {
    let text = session.inspect(name)?;
    // A heading of the first level would fill the tooltip.
    let markdown = text.strip_prefix("# ").map_or_else(|| text.clone(), |page| format!("#### {page}"));
    Some(Media::new(vec![MediaType::Plain(text), MediaType::Markdown(markdown)]))
}
