//! Turns the interpreter's output and input into messages.

use std::cell::RefCell;
use std::io::Write;
use std::rc::Rc;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::mpsc::{Receiver, RecvTimeoutError};
use std::sync::{Mutex, PoisonError};

use jupyter_protocol::{DisplayData, ExecuteResult, ExecutionCount, InputRequest, Media, MediaType, Transient};
use m2k_interpreter::{Host, Output, Stream};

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
        ];
        let data = Media::new(forms.into_iter().flatten().collect());
        // The message schema does not allow `transient: null`.
        let (metadata, transient) = (Default::default(), Some(Transient { display_id: None }));
        if output.last {
            self.outbox
                .publish(&cell.request, ExecuteResult { execution_count: cell.number, data, metadata, transient });
        } else {
            self.outbox.publish(&cell.request, DisplayData { data, metadata, transient });
        }
    }
}
