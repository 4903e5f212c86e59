//! Every benchmark, in one run that ends with a table of ratios. `cargo xtask bench` runs it.
#![allow(clippy::disallowed_methods, reason = "the peers are used as anyone would use them")]

mod cameras;
mod gaze;
mod levels;
mod look_at;
mod people;
mod play;
mod race;
mod scaling;
mod stage;

use std::process::ExitCode;

fn main() -> ExitCode {
    let mut races = race::Races::new();
    for group in [cameras::all, gaze::all, levels::all, scaling::all] {
        group(&mut races);
    }
    let missed = races.finish();
    if missed > 0 && std::env::var_os("EYELINE_CHECK_RATIOS").is_some() {
        eprintln!("{missed} targets were missed");
        return ExitCode::FAILURE;
    }
    ExitCode::SUCCESS
}
