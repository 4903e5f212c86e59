//! The chores that go by the recordings of people: `cargo xtask bands` and `cargo xtask scores`.

mod bands;
mod controllers;
mod groups;
mod people;
mod scores;
#[cfg(test)]
mod tests;

use std::path::Path;
use std::process::ExitCode;

type Chore = Result<(), Box<dyn std::error::Error>>;

fn root() -> &'static Path {
    Path::new(env!("CARGO_MANIFEST_DIR")).parent().expect("xtask is in the workspace")
}

fn main() -> ExitCode {
    let chore = match std::env::args().nth(1).as_deref() {
        Some("bands") => bands::write().and_then(|()| groups::write()),
        _ => scores::print(),
    };
    chore
        .inspect_err(|error| eprintln!("{error}"))
        .map_or(ExitCode::from(2), |()| ExitCode::SUCCESS)
}
