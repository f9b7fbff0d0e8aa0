//! Turns the interpreter's output and input into messages.

use std::cell::RefCell;
use std::io::Write;
use std::rc::Rc;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::mpsc::{Receiver, RecvTimeoutError};
use std::sync::{Mutex, PoisonError};

use jupyter_protocol::{
    DisplayData, ExecuteResult, ExecutionCount, InputRequest, Media, MediaType, Transient, UpdateDisplayData,
};
use m2k_interpreter::{Host, Output, Rich, Stream};
use uuid::Uuid;

use super::outbox::Outbox;
use super::wire::{Channel, Request};
use crate::interpreter_thread::INTERRUPT_POLL;

/// The cell that is running.
pub struct Cell {
    pub request: Arc<Request>,
    pub number: ExecutionCount,
    pub silent: bool,
    pub allow_stdin: bool,
    /// The plain text of its result, for the history.
    pub result: Option<String>,
}

pub struct NotebookHost {
    pub cell: Rc<RefCell<Option<Cell>>>,
    pub outbox: Arc<Outbox>,
    pub answers: Arc<Mutex<Receiver<Request>>>,
    pub interrupt: Arc<AtomicBool>,
    /// The last request that showed progress, and the id of that display. Jupyter cannot remove one output, so a
    /// cell has one such display, which is emptied and used again.
    pub progress_display: Option<(Arc<Request>, String)>,
}

impl NotebookHost {
    /// The request of the running cell, unless it is silent.
    fn audience(&self) -> Option<Arc<Request>> {
        self.cell.borrow().as_ref().filter(|cell| !cell.silent).map(|cell| Arc::clone(&cell.request))
    }
}

fn display_data(data: Media, display_id: Option<String>) -> DisplayData {
    // The message schema does not allow `transient: null`.
    DisplayData { data, metadata: Default::default(), transient: Some(Transient { display_id }) }
}

impl Host for NotebookHost {
    fn write(&mut self, stream: Stream, bytes: &[u8]) {
        match &*self.cell.borrow() {
            Some(cell) if cell.silent || bytes.is_empty() => {}
            Some(cell) => self.outbox.print(&cell.request, stream, bytes),
            // What `init.m2` and the end hooks print belongs to no cell, and goes to the server's log.
            None => drop(std::io::stderr().write_all(bytes)),
        }
    }

    /// The outbox sends on a timer: obeying every flush would make a message of each line.
    fn flush(&mut self) {}

    fn read_line(&mut self, prompt: &str, _: &dyn Fn(&str) -> Vec<String>) -> Option<Vec<u8>> {
        let request = Arc::clone(&self.cell.borrow().as_ref().filter(|cell| cell.allow_stdin)?.request);
        let answers = self.answers.lock().unwrap_or_else(PoisonError::into_inner);
        // Late answers to a question that was interrupted.
        answers.try_iter().for_each(drop);
        self.outbox.send(Channel::Stdin, &request, InputRequest { prompt: prompt.into(), password: false });
        while !self.interrupt.load(Ordering::Relaxed) {
            match answers.recv_timeout(INTERRUPT_POLL) {
                Ok(answer) if answer.kind == "input_reply" => {
                    // Consoles report Ctrl-D as this character.
                    let line = answer.field::<String>("value").filter(|line| line != "\x04")?;
                    return Some((line + "\n").into_bytes());
                }
                Ok(_) | Err(RecvTimeoutError::Timeout) => {}
                Err(RecvTimeoutError::Disconnected) => break,
            }
        }
        None
    }

    fn show(&mut self, output: Output) {
        let mut cell = self.cell.borrow_mut();
        let Some(cell) = cell.as_mut().filter(|cell| !cell.silent) else { return };
        if output.last {
            cell.result = Some(output.plain.clone());
        }
        let forms = [
            Some(MediaType::Plain(output.plain)),
            output.latex.map(MediaType::Latex),
            output.html.map(MediaType::Html),
            output.svg.map(MediaType::Svg),
        ];
        let shown = display_data(Media::new(forms.into_iter().flatten().collect()), None);
        if output.last {
            let DisplayData { data, metadata, transient } = shown;
            self.outbox
                .publish(&cell.request, ExecuteResult { execution_count: cell.number, data, metadata, transient });
        } else {
            self.outbox.publish(&cell.request, shown);
        }
    }

    fn display(&mut self, content: Rich, plain: &str) -> bool {
        let Some(request) = self.audience() else { return false };
        let form = match content {
            Rich::Html(text) => MediaType::Html(text),
            Rich::Markdown(text) => MediaType::Markdown(text),
            Rich::Latex(text) => MediaType::Latex(text),
            Rich::Svg(text) => MediaType::Svg(text),
            Rich::Png(text) => MediaType::Png(text),
        };
        self.outbox.publish(&request, display_data(Media::new(vec![MediaType::Plain(plain.into()), form]), None));
        true
    }

    fn progress(&mut self, line: Option<&str>) {
        let Some(request) = self.audience() else { return };
        // nbconvert warns of an output without data, so an empty text stands for no line.
        let data = Media::new(vec![MediaType::Plain(line.unwrap_or_default().into())]);
        match &self.progress_display {
            Some((owner, id)) if Arc::ptr_eq(owner, &request) => {
                self.outbox.publish(&request, UpdateDisplayData::new(data, id));
            }
            _ if line.is_some() => {
                let id = Uuid::new_v4().to_string();
                self.outbox.publish(&request, display_data(data, Some(id.clone())));
                self.progress_display = Some((request, id));
            }
            _ => {}
        }
    }
}
