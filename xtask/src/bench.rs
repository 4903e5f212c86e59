//! Runs the benchmarks, and measures the simulator's memory.

use std::process::Command;

use eyeline_sim::Simulator;

use crate::{Chore, Failed, root, succeed};

const HOUR: &str = r#"(
    duration: 3600,
    targets: { "hero": Circle(radius: 2, center: (0, 1.6, -5)) },
    cameras: { "chase": Orbit(target: "hero", follow_half_life: 0.1) },
    characters: { "guide": (look_at: "hero") },
)"#;
const MOST_MEGABYTES: f64 = 200.0;

pub fn run(check: bool) -> Chore {
    let mut cargo = Command::new("cargo");
    cargo.current_dir(root()).args(["bench", "-p", "benches", "--", "--quiet"]);
    let races = succeed(cargo.envs(check.then_some(("EYELINE_CHECK_RATIOS", "1"))));

    _ = Simulator::default().parse("hour.ron", HOUR)?.run();
    let Some(peak) = peak_megabytes() else {
        println!("\nMemory is measured only on Linux.");
        return races;
    };
    println!("\nAn hour at 60 Hz takes {peak:.0} MB; the target is at most {MOST_MEGABYTES}.");
    if check && peak > MOST_MEGABYTES {
        return Err(Failed("the target for memory was missed".into()).into());
    }
    races
}

fn peak_megabytes() -> Option<f64> {
    let status = std::fs::read_to_string("/proc/self/status").ok()?;
    let kilobytes =
        status.lines().find_map(|line| line.strip_prefix("VmHWM:"))?.split_whitespace().next()?;
    Some(kilobytes.parse::<f64>().ok()? / 1024.0)
}
