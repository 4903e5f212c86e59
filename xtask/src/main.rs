//! `cargo xtask`: the `eyeline` command on this repository's scenarios, and the project's chores.

mod bands;
mod bench;
mod build_time;
mod controllers;
mod groups;
mod people;
mod picture;
mod playground;
mod portability;
mod scores;
mod semver;
#[cfg(test)]
mod tests;

use std::ffi::OsString;
use std::path::Path;
use std::process::{Command, ExitCode};

const HELP: &str = "\
cargo xtask simulate [PATH..]   run the scenarios and compare their snapshots (--help for more)
cargo xtask new FILE            write a scenario to start from
cargo xtask hunt FILE           play a scenario's scene at random, and write down what fails
cargo xtask diff --base REV     sum up how the snapshots differ from a git revision
cargo xtask sweep FILE --set .. tabulate the metrics over a range of settings
cargo xtask tune FILE           drag a scenario's settings in a browser, and save them
cargo xtask trace FILE          write every frame of a scenario as CSV
cargo xtask score FILE..        score recordings, traces or TUM paths
cargo xtask rig FILE            print what was found in a model
cargo xtask bake FILE --out F   write a model with its simulated motion
cargo xtask playground [FILE]   walk about a training room in Bevy, or watch a scenario (--help for more)
cargo xtask bench [--check]     time eyeline beside its peers; with --check, fail on a missed ratio
cargo xtask build-time [--check] time a first build and a rebuild beside the first release's
cargo xtask semver              check that the public API keeps all of the first release's
cargo xtask portability         run the scenarios on aarch64 and wasm32, in debug and release
cargo xtask bands               derive the human bands from the recordings in EYELINE_DATA
cargo xtask fit [PERSON..]      fit the constants of Lifelike to those recordings, but for these people
cargo xtask scores              print the table of scores for people and controllers
cargo xtask picture             take the README's picture of a report, with Chromium and EYELINE_DATA
cargo xtask reference           write the tables of docs/settings.md from the declarations
cargo xtask plot                draw the plots in docs/gaze.md, one of them from the recordings";

/// The commit of the first release.
const RELEASE: &str = "d694421";

type Chore = Result<(), Box<dyn std::error::Error>>;

/// A check that ran and did not pass.
#[derive(Debug)]
struct Failed(String);

impl std::fmt::Display for Failed {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.write_str(&self.0)
    }
}

impl std::error::Error for Failed {}

fn root() -> &'static Path {
    Path::new(env!("CARGO_MANIFEST_DIR")).parent().expect("xtask is in the workspace")
}

/// Runs a program, whose own output says what went wrong.
fn succeed(command: &mut Command) -> Chore {
    let name = command.get_program().display().to_string();
    let status = command.status().map_err(|error| format!("{name} can't be run: {error}"))?;
    if status.success() { Ok(()) } else { Err(Failed(format!("{name} failed")).into()) }
}

/// Runs a chore that is a program of its own, so that `cargo xtask` need not build it.
fn example(name: &str, profile: &str, arguments: &[OsString]) -> Chore {
    let cargo = ["run", "-p", "xtask", "--profile", profile, "--example", name, "--"];
    succeed(Command::new("cargo").current_dir(root()).args(cargo).args(arguments))
}

fn wants_check(options: &[OsString]) -> Result<bool, Box<dyn std::error::Error>> {
    match options {
        [] => Ok(false),
        [flag] if flag == "--check" => Ok(true),
        _ => Err("the only option is --check".into()),
    }
}

fn main() -> ExitCode {
    let mut arguments: Vec<OsString> = std::env::args_os().collect();
    let chore = match arguments.get(1).and_then(|task| task.to_str()) {
        Some("bands") => bands::write().and_then(|()| groups::write()),
        Some("bench") => wants_check(&arguments[2..]).and_then(bench::run),
        Some("build-time") => wants_check(&arguments[2..]).and_then(build_time::run),
        Some("playground") => match playground::run(&arguments[2..]) {
            Ok(status) => return status,
            Err(error) => Err(error),
        },
        Some("portability") => portability::check(),
        Some("scores") => scores::print(),
        Some("picture") => picture::write(),
        Some("plot") => example("plot", "dev", &[]),
        Some("reference") => example("reference", "dev", &[]),
        Some("fit") => example("fit", "release", &arguments[2..]),
        Some("semver") => semver::check(),
        None | Some("help" | "-h" | "--help") => {
            println!("{HELP}");
            Ok(())
        }
        Some(task) => {
            // With no path of its own, `simulate` means this repository's scenarios from any folder.
            let names_a_path = arguments[1..].windows(2).any(|pair| {
                let is_output = ["--report", "--junit", "--json"].iter().any(|it| pair[0] == *it);
                !is_output
                    && (Path::new(&pair[1]).exists() || pair[1].to_string_lossy().ends_with(".ron"))
            });
            if task == "simulate" && !names_a_path {
                _ = std::env::set_current_dir(root());
            }
            arguments[0] = "eyeline".into();
            return eyeline_cli::run(arguments, &eyeline_sim::Simulator::default());
        }
    };
    chore.map_or_else(
        |error| {
            eprintln!("{error}");
            ExitCode::from(if error.is::<Failed>() { 1 } else { 2 })
        },
        |()| ExitCode::SUCCESS,
    )
}
