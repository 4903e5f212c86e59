//! Runs the benchmarks, and measures the simulator's memory.

use std::process::Command;

use crate::{Chore, example, root, succeed};

pub fn run(check: bool) -> Chore {
    let mut cargo = Command::new("cargo");
    cargo.current_dir(root()).args(["bench", "-p", "benches", "--", "--quiet"]);
    let races = succeed(cargo.envs(check.then_some(("EYELINE_CHECK_RATIOS", "1"))));
    let memory = succeed(example("memory", "dev").args(check.then_some("--check")));
    races.and(memory)
}
