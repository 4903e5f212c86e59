//! The `eyeline` command as a library, so that a game can offer it with its own kinds of camera.
#![cfg_attr(not(feature = "all-commands"), allow(unused, reason = "some code serves only those"))]

mod diff;
mod replace;
mod report;
mod simulate;
mod terminal;
#[cfg(feature = "all-commands")]
mod tools;

use std::ffi::OsString;
use std::io::{self, Write};
use std::process::ExitCode;

use clap::Parser;
use eyeline_sim::{Problem, Scenario, Simulator};

#[cfg(feature = "all-commands")]
#[doc(hidden)]
pub use self::tools::{recording, tune};

/// Simulates game cameras and gaze, and scores how they move.
///
/// Exit status: 0 all is well, 1 a check failed, 2 the input or the call is wrong.
#[derive(Parser)]
#[command(name = "eyeline", version)]
enum Command {
    /// Runs scenarios, checks what they expect, and compares each with the snapshot beside it
    Simulate(simulate::Arguments),
    /// Prints a Markdown summary of how the snapshots differ from a git revision
    Diff(diff::Arguments),
    #[cfg(feature = "all-commands")]
    #[command(flatten)]
    Tool(tools::Command),
}

/// The exit status. Of several, the last one here wins.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
enum Status {
    Well,
    Failed,
    Wrong,
}

/// Runs a command line, whose first item is the program's name.
pub fn run(
    arguments: impl IntoIterator<Item = impl Into<OsString> + Clone>,
    simulator: &Simulator,
) -> ExitCode {
    let command = match Command::try_parse_from(arguments) {
        Ok(command) => command,
        Err(error) => {
            _ = error.print();
            return ExitCode::from(if error.use_stderr() { 2 } else { 0 });
        }
    };
    let out = &mut io::stdout().lock();
    let result = match command {
        Command::Simulate(arguments) => {
            or_wrong(simulate::run(&arguments, simulator, &mut anstream::stdout()))
        }
        Command::Diff(arguments) => or_wrong(diff::run(&arguments, simulator, out)),
        #[cfg(feature = "all-commands")]
        Command::Tool(command) => tools::run(command, simulator, out),
    };
    ExitCode::from(result.unwrap_or_else(|error| match error.kind() {
        io::ErrorKind::BrokenPipe => Status::Well,
        _ => complain(
            &Problem::new("standard output", format!("can't be written: {error}")),
            Status::Wrong,
        ),
    }) as u8)
}

fn or_wrong(result: Result<Status, Problem>) -> io::Result<Status> {
    Ok(result.unwrap_or_else(|problem| complain(&problem, Status::Wrong)))
}

fn say_notes(scenario: &Scenario) {
    scenario.notes().iter().for_each(|note| _ = writeln!(io::stderr(), "note: {note}"));
}

fn complain(problem: &Problem, status: Status) -> Status {
    _ = writeln!(anstream::stderr(), "{problem:#}\n");
    status
}
