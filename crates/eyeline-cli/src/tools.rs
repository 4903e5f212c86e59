//! Every command but `simulate` and `diff`, which are run after each edit and build without these.

mod hunt;
mod new;
#[doc(hidden)]
pub mod recording;
mod rig;
mod score;
mod sweep;
#[doc(hidden)]
pub mod tune;

use std::io::{self, StdoutLock, Write};
use std::path::PathBuf;

use eyeline_sim::{Problem, Simulator};

use crate::{Status, complain, or_wrong, replace, say_notes};

#[derive(clap::Subcommand)]
pub(crate) enum Command {
    /// Runs a scenario with its settings varied over ranges, and tabulates the metrics
    Sweep(sweep::Arguments),
    /// Serves a page on which to tune a scenario by eye, and save the values
    Tune(tune::Arguments),
    /// Plays a scenario's scene with random input, and writes a short scenario for each failure
    Hunt(hunt::Arguments),
    /// Writes a commented scenario that runs as it is, or one of recorded play; it never overwrites
    New(new::Arguments),
    /// Writes every frame of a scenario as CSV
    Trace {
        /// The scenario
        file: PathBuf,
        /// Frames a second, in place of the scenario's own frames
        #[arg(long, value_name = "HZ", allow_negative_numbers = true)]
        rate: Option<f64>,
    },
    /// Scores the naturalness of CSV recordings or traces, and the comfort of camera paths
    Score(score::Arguments),
    /// Prints what was found in a glTF, GLB or VRM file, and a block to paste into a scenario
    Rig(rig::Arguments),
    /// Writes a rigged character's model with its simulated motion as an animation named "eyeline"
    Bake {
        /// The scenario
        file: PathBuf,
        /// The GLB file to write
        #[arg(long, value_name = "OUT.glb")]
        out: PathBuf,
        /// Whose model, if several characters have one
        #[arg(long, value_name = "NAME")]
        character: Option<String>,
    },
}

pub(crate) fn run(
    command: Command,
    simulator: &Simulator,
    out: &mut StdoutLock<'_>,
) -> io::Result<Status> {
    match command {
        Command::Sweep(arguments) => or_wrong(sweep::run(&arguments, simulator, out)),
        Command::Tune(arguments) => or_wrong(tune::run(&arguments, simulator, out)),
        Command::Hunt(arguments) => {
            or_wrong(hunt::run(&arguments, simulator, &mut anstream::stdout()))
        }
        Command::New(arguments) => new::run(&arguments, simulator, out),
        Command::Score(arguments) => score::run(&arguments, simulator, out),
        Command::Rig(arguments) => match rig::run(&arguments, simulator) {
            Ok(text) => out.write_all(text.as_bytes()).map(|()| Status::Well),
            Err(problem) => Ok(complain(&problem, Status::Wrong)),
        },
        Command::Bake { out, .. } if replace::is_kept_by_users(&out) => {
            or_wrong(Err(Problem::new(out, "can't take the model; name a .glb file")))
        }
        Command::Bake { file, out, character } => {
            let baked = simulator
                .load(file)
                .inspect(say_notes)
                .and_then(|scenario| scenario.bake(character.as_deref()));
            Ok(baked
                .and_then(|bytes| replace::replace(&out, &bytes))
                .map_or_else(|problem| complain(&problem, Status::Wrong), |()| Status::Well))
        }
        Command::Trace { file, rate } => {
            match simulator.load(file).inspect(say_notes).and_then(|scenario| {
                rate.into_iter().try_fold(scenario, |scenario, rate| scenario.at_rate(rate))
            }) {
                Ok(scenario) => scenario.write_trace(out).map(|()| Status::Well),
                Err(problem) => Ok(complain(&problem, Status::Wrong)),
            }
        }
    }
}
