//! TCP connections, named `$host:port`.

use crate::Attempt;
use crate::stream::{Direction, Stream};
use crate::waiting::{wait_for_call, wait_until_ready};
use m2k_runtime::{Error, Result, Vm};
use rustix::event::PollFlags;
use std::net::{TcpListener, TcpStream};

const DEFAULT_PORT: u16 = 2500;

fn host_and_port(address: &str) -> Result<(String, u16)> {
    let (host, port) = address.rsplit_once(':').unwrap_or((address, ""));
    let port = if port.is_empty() { Ok(DEFAULT_PORT) } else { port.parse() };
    Ok((host.into(), port.map_err(|_| Error::new("expected a port number; names of services are not implemented"))?))
}

/// Without a host, on every interface.
pub fn listen(address: &str) -> Result<Stream> {
    let (host, port) = host_and_port(address)?;
    let listener = TcpListener::bind((if host.is_empty() { "0.0.0.0" } else { &host }, port));
    let stream = Stream::default();
    stream.listener.replace(Some(listener.attempt(format_args!("listening on \"{address}\""))?));
    Ok(stream)
}

/// Without a host, waits for one incoming connection.
pub fn connect(vm: &mut Vm, address: &str, direction: Direction) -> Result<Stream> {
    match host_and_port(address)? {
        (host, _) if host.is_empty() => accept(vm, &listen(address)?, direction),
        peer => {
            let socket = wait_for_call(vm, move || TcpStream::connect(peer))?;
            over(socket.attempt(format_args!("connecting to \"{address}\""))?, direction)
        }
    }
}

pub fn accept(vm: &mut Vm, stream: &Stream, direction: Direction) -> Result<Stream> {
    let listener = stream.listener.borrow();
    let listener = listener.as_ref().ok_or_else(|| Error::new("expected an open listener"))?;
    wait_until_ready(vm, listener, PollFlags::IN)?;
    let (socket, _) = listener.accept().attempt("accepting a connection")?;
    stream.connections.set(stream.connections.get() + 1);
    over(socket, direction)
}

fn over(socket: TcpStream, direction: Direction) -> Result<Stream> {
    let mut stream = Stream::on(socket, direction)?;
    stream.is_socket = true;
    Ok(stream)
}
