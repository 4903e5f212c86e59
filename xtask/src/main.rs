//! `cargo xtask`: the `eyeline` command on this repository's scenarios, and the project's chores.

mod bench;
mod build_time;
mod playground;
mod portability;
mod semver;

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

/// `cargo run` of a program in this workspace. Its own arguments can be added.
fn cargo_run(program: &[&str]) -> Command {
    let mut cargo = Command::new(env!("CARGO"));
    cargo.args(["run", "--manifest-path"]).arg(root().join("Cargo.toml")).args(program).arg("--");
    cargo
}

/// A chore that is a program of its own, since it needs eyeline or other crates.
fn example(name: &str, profile: &str) -> Command {
    let mut cargo = cargo_run(&["-p", "xtask", "--profile", profile, "--example", name]);
    cargo.current_dir(root());
    cargo
}

/// The `eyeline` command, of which `simulate` and `diff` build only what they use.
fn eyeline(task: &str, arguments: &[OsString]) -> Command {
    let package = if matches!(task, "simulate" | "diff") { "scenarios" } else { "eyeline-cli" };
    let profile = if cfg!(debug_assertions) { "dev" } else { "release" };
    let mut cargo = cargo_run(&["-p", package, "--profile", profile]);
    // With no path of its own, `simulate` means this repository's scenarios from any folder.
    let names_a_path = arguments.windows(2).any(|pair| {
        let is_output = ["--report", "--junit", "--json"].iter().any(|it| pair[0] == *it);
        !is_output && (Path::new(&pair[1]).exists() || pair[1].to_string_lossy().ends_with(".ron"))
    });
    if task == "simulate" && !names_a_path {
        cargo.current_dir(root());
    }
    cargo.args(arguments);
    cargo
}

/// Ends as the program does. On Unix it takes this process's place, so that signals reach it.
fn hand_over(command: &mut Command) -> Chore {
    #[cfg(unix)]
    let error = std::os::unix::process::CommandExt::exec(command);
    #[cfg(not(unix))]
    let error = match command.status() {
        Ok(status) => std::process::exit(status.code().unwrap_or(1)),
        Err(error) => error,
    };
    Err(format!("{} can't be run: {error}", command.get_program().display()).into())
}

fn wants_check(options: &[OsString]) -> Result<bool, Box<dyn std::error::Error>> {
    match options {
        [] => Ok(false),
        [flag] if flag == "--check" => Ok(true),
        _ => Err("the only option is --check".into()),
    }
}

fn main() -> ExitCode {
    let arguments: Vec<OsString> = std::env::args_os().collect();
    let chore = match arguments.get(1).and_then(|task| task.to_str()) {
        Some(task @ ("bands" | "scores")) => hand_over(example("people", "dev").arg(task)),
        Some("bench") => wants_check(&arguments[2..]).and_then(bench::run),
        Some("build-time") => wants_check(&arguments[2..]).and_then(build_time::run),
        Some("playground") => playground::run(&arguments[2..]),
        Some("portability") => portability::check(),
        Some(task @ ("picture" | "plot" | "reference")) => hand_over(&mut example(task, "dev")),
        Some("fit") => hand_over(example("fit", "release").args(&arguments[2..])),
        Some("semver") => semver::check(),
        None | Some("help" | "-h" | "--help") => {
            println!("{HELP}");
            Ok(())
        }
        Some(task) => hand_over(&mut eyeline(task, &arguments[1..])),
    };
    chore.map_or_else(
        |error| {
            eprintln!("{error}");
            ExitCode::from(if error.is::<Failed>() { 1 } else { 2 })
        },
        |()| ExitCode::SUCCESS,
    )
}
