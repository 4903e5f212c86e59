//! Serving the tuning page.

mod http;
mod revision;
mod session;

use std::hash::{BuildHasher, RandomState};
use std::io::{self, Read, Write};
use std::net::{Ipv4Addr, Shutdown, TcpListener, TcpStream};
use std::path::PathBuf;
use std::process::{Command, Stdio};
use std::thread;
use std::time::{Duration, Instant};

use eyeline_sim::{Problem, Simulator};

pub use self::http::{Door, Response};
pub use self::session::Session;
use crate::Status;

#[derive(clap::Args)]
pub(crate) struct Arguments {
    /// The scenario
    file: PathBuf,
    /// The port on 127.0.0.1 [default: a free one]
    #[arg(long, value_name = "N")]
    port: Option<u16>,
    /// Only prints the page's address, and opens no browser
    #[arg(long)]
    no_open: bool,
}

/// How many connections are served at once. A browser opens up to six.
const THREADS: usize = 16;
/// How long a request may take to arrive, or an answer may go unread.
const PATIENCE: Duration = Duration::from_secs(10);

/// It goes on until it is interrupted.
pub(crate) fn run(
    arguments: &Arguments,
    simulator: &Simulator,
    out: &mut dyn Write,
) -> Result<Status, Problem> {
    let wanted = arguments.port.unwrap_or(0);
    let unusable = |error| {
        let message = format!("can't be listened on: {error}; choose another `--port`, or none");
        Problem::new(format!("127.0.0.1:{wanted}"), message)
    };
    let listener = TcpListener::bind((Ipv4Addr::LOCALHOST, wanted)).map_err(unusable)?;
    // The keys of std's hashers come from the system's secure source of randomness.
    let token = [0, 1].map(|half| format!("{:016x}", RandomState::new().hash_one(half))).concat();
    let door = Door { port: listener.local_addr().map_err(unusable)?.port(), token };
    let address = door.address();
    let session = Session::open(&arguments.file, simulator, door)?;

    _ = writeln!(out, "{address}").and_then(|()| out.flush());
    _ = writeln!(
        io::stderr(),
        "Tuning {} at that address. Ctrl+C stops.",
        arguments.file.display()
    );
    thread::scope(|scope| {
        for _ in 0..THREADS {
            // Reading settings recurses, so each gets as much stack as a main thread has.
            _ = thread::Builder::new().stack_size(8 << 20).spawn_scoped(scope, || {
                listener.incoming().flatten().for_each(|stream| _ = serve(&stream, &session));
            });
        }
        if !arguments.no_open && !open_browser(&address) {
            _ = writeln!(
                io::stderr(),
                "No browser could be opened, so paste the address into one."
            );
        }
    });
    Err(Problem::new(&arguments.file, "can't be served: no thread could be started"))
}

fn serve(mut stream: &TcpStream, session: &Session) -> io::Result<()> {
    stream.set_nodelay(true)?;
    stream.set_write_timeout(Some(PATIENCE))?;
    let mut input = Timed { stream, deadline: Instant::now() + PATIENCE };
    // A browser opens connections in case it needs them. One that it never uses gets no answer.
    stream.set_read_timeout(Some(PATIENCE))?;
    stream.peek(&mut [0])?;
    stream.write_all(&session.answer(&mut input).to_bytes())?;
    // Closing with some of a refused request unread could lose the answer on its way.
    stream.shutdown(Shutdown::Write)?;
    io::copy(&mut input.take(16 << 20), &mut io::sink()).map(drop)
}

/// A connection that can't be kept by sending a byte now and then.
struct Timed<'a> {
    stream: &'a TcpStream,
    deadline: Instant,
}

impl Read for Timed<'_> {
    fn read(&mut self, bytes: &mut [u8]) -> io::Result<usize> {
        let left = self.deadline.checked_duration_since(Instant::now());
        self.stream.set_read_timeout(Some(left.ok_or(io::ErrorKind::TimedOut)?))?;
        self.stream.read(bytes)
    }
}

fn open_browser(address: &str) -> bool {
    let (program, before): (_, &[&str]) = match std::env::consts::OS {
        "macos" => ("open", &[]),
        "windows" => ("rundll32", &["url.dll,FileProtocolHandler"]),
        _ => ("xdg-open", &[]),
    };
    let mut command = Command::new(program);
    command
        .args(before)
        .arg(address)
        .stdin(Stdio::null())
        .stdout(Stdio::null())
        .stderr(Stdio::null());
    command.status().is_ok_and(|status| status.success())
}
