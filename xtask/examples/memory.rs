//! The simulator's memory in a long run, for `cargo xtask bench`. With `--check`, too much fails.

use std::error::Error;
use std::process::ExitCode;

use eyeline_sim::Simulator;

const HOUR: &str = r#"(
    duration: 3600,
    targets: { "hero": Circle(radius: 2, center: (0, 1.6, -5)) },
    cameras: { "chase": Orbit(target: "hero", follow_half_life: 0.1) },
    characters: { "guide": (look_at: "hero") },
)"#;
const MOST_MEGABYTES: f64 = 200.0;

fn main() -> Result<ExitCode, Box<dyn Error>> {
    _ = Simulator::default().parse("hour.ron", HOUR)?.run();
    let Some(peak) = peak_megabytes() else {
        println!("\nMemory is measured only on Linux.");
        return Ok(ExitCode::SUCCESS);
    };
    println!("\nAn hour at 60 Hz takes {peak:.0} MB; the target is at most {MOST_MEGABYTES}.");
    let is_missed = peak > MOST_MEGABYTES && std::env::args().any(|it| it == "--check");
    Ok(ExitCode::from(u8::from(is_missed)))
}

fn peak_megabytes() -> Option<f64> {
    let status = std::fs::read_to_string("/proc/self/status").ok()?;
    let kilobytes =
        status.lines().find_map(|line| line.strip_prefix("VmHWM:"))?.split_whitespace().next()?;
    Some(kilobytes.parse::<f64>().ok()? / 1024.0)
}
