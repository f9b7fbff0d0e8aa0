//! What stands behind an open file: a file on disk, pipes to a program, or a socket.

use crate::Attempt;
use crate::processes::wait_for_child;
use crate::waiting::{CHUNK, is_ready, wait_until_ready};
use m2k_builtins::Channel;
use m2k_runtime::{Error, Result, Vm, bail};
use rustix::event::PollFlags;
use std::cell::{Cell, RefCell};
use std::collections::VecDeque;
use std::fs;
use std::io::{Read, Write};
use std::net::{Shutdown, TcpListener, TcpStream};
use std::os::fd::OwnedFd;
use std::process::Child;

/// A write of this size does not block on a pipe that is ready.
const ATOMIC_WRITE: usize = 4096;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Direction {
    In,
    Out,
    Append,
    InOut,
}

impl Direction {
    pub fn reads(self) -> bool {
        matches!(self, Direction::In | Direction::InOut)
    }

    pub fn writes(self) -> bool {
        self != Direction::In
    }
}

#[derive(Default)]
pub struct Stream {
    pub input: RefCell<Option<fs::File>>,
    pub output: RefCell<Option<fs::File>>,
    /// Read from the system, but not yet by the program.
    pub unread: RefCell<VecDeque<u8>>,
    pub at_end: Cell<bool>,
    unwritten: RefCell<Vec<u8>>,
    pub written: Cell<usize>,
    pub child: RefCell<Option<Child>>,
    pub is_socket: bool,
    pub listener: RefCell<Option<TcpListener>>,
    pub connections: Cell<usize>,
}

impl Stream {
    pub fn new(input: Option<OwnedFd>, output: Option<OwnedFd>) -> Stream {
        Stream { input: input.map(Into::into).into(), output: output.map(Into::into).into(), ..Stream::default() }
    }

    pub fn on(descriptor: impl Into<OwnedFd>, direction: Direction) -> Result<Stream> {
        let descriptor = descriptor.into();
        Ok(match direction {
            Direction::In => Stream::new(Some(descriptor), None),
            Direction::Out | Direction::Append => Stream::new(None, Some(descriptor)),
            Direction::InOut => Stream::new(Some(descriptor.try_clone().attempt("opening a file")?), Some(descriptor)),
        })
    }

    pub fn is_open(&self) -> bool {
        self.input.borrow().is_some() || self.output.borrow().is_some() || self.listener.borrow().is_some()
    }

    /// Whether input, its end, or a connection has arrived.
    pub fn is_ready(&self) -> bool {
        !self.unread.borrow().is_empty()
            || self.input.borrow().as_ref().is_some_and(|input| is_ready(input, PollFlags::IN))
            || self.listener.borrow().as_ref().is_some_and(|listener| is_ready(listener, PollFlags::IN))
    }

    /// Waits for more input, or for its end.
    pub fn fill(&self, vm: &mut Vm) -> Result<()> {
        let input = self.input.borrow();
        let mut input = input.as_ref().ok_or_else(|| Error::new("expected an open input file"))?;
        vm.poll()?;
        wait_until_ready(vm, input, PollFlags::IN)?;
        let mut bytes = vec![0; CHUNK];
        let count = input.read(&mut bytes).attempt("read")?;
        self.at_end.set(count == 0);
        self.unread.borrow_mut().extend(&bytes[..count]);
        Ok(())
    }

    pub fn close_input(&self) {
        self.input.take();
        self.listener.take();
        self.unread.take();
    }

    pub fn close_output(&self) {
        if let Some(output) = self.output.take().filter(|_| self.is_socket) {
            // The other side may have left already.
            let _ = TcpStream::from(OwnedFd::from(output)).shutdown(Shutdown::Write);
        }
        self.unwritten.take();
    }

    /// Once both directions are closed, waits for the program at the other end.
    pub fn reap(&self, vm: &mut Vm) -> Result<()> {
        let Some(mut child) = self.child.borrow_mut().take_if(|_| !self.is_open()) else { return Ok(()) };
        match wait_for_child(vm, &mut child)? {
            0 => Ok(()),
            status => bail!("close: process exited with code {status}"),
        }
    }
}

impl Channel for Stream {
    fn check_writable(&self) -> Result<()> {
        if self.output.borrow().is_some() { Ok(()) } else { bail!("expected an open output file") }
    }

    fn write(&self, vm: &mut Vm, bytes: &[u8]) -> Result<()> {
        self.check_writable()?;
        self.unwritten.borrow_mut().extend_from_slice(bytes);
        self.written.set(self.written.get() + bytes.len());
        // A program or a peer may be waiting for the line.
        let has_reader = self.is_socket || self.child.borrow().is_some();
        if has_reader || self.unwritten.borrow().len() >= CHUNK { self.flush(vm) } else { Ok(()) }
    }

    fn flush(&self, vm: &mut Vm) -> Result<()> {
        let (output, mut unwritten) = (self.output.borrow(), self.unwritten.borrow_mut());
        let Some(mut output) = output.as_ref() else { return Ok(()) };
        let mut done = 0;
        let result = unwritten.chunks(ATOMIC_WRITE).try_for_each(|piece| {
            wait_until_ready(vm, output, PollFlags::OUT)?;
            output.write_all(piece).attempt("writing").map(|()| done += piece.len())
        });
        unwritten.drain(..done);
        result
    }
}
