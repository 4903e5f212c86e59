//! One criterion run, as a table of ratios against their targets.

use std::error::Error;
use std::process::Command;

use eyeline_sim::Simulator;

use crate::{Chore, Failed, root};

/// A bound on one benchmark's time over another's.
enum Goal {
    AtLeast(f64),
    AtMost(f64),
    None,
}

const RATIOS: [(&str, &str, &str, Goal); 18] = [
    ("dolly over FirstPerson", "first-person-dolly", "first-person", Goal::AtLeast(2.0)),
    ("dolly over Orbit", "orbit-dolly", "orbit", Goal::AtLeast(2.0)),
    ("dolly over Tracking", "tracking-dolly", "tracking", Goal::AtLeast(2.0)),
    ("glam's look-to over the view matrix", "view-matrix-glam", "view-matrix", Goal::AtLeast(1.5)),
    ("Smooth over a plain look-at", "gaze-smooth", "gaze-baseline", Goal::AtMost(0.75)),
    ("Natural over a plain look-at", "gaze-natural", "gaze-baseline", Goal::None),
    ("Lifelike over Natural", "gaze-lifelike", "gaze-natural", Goal::None),
    (
        "the same with an Armature of four joints and two eyes",
        "gaze-rigged",
        "gaze-baseline",
        Goal::AtMost(1.5),
    ),
    ("Natural over HeadOnly", "gaze-natural", "gaze-head-only", Goal::AtLeast(1.0)),
    (
        "a crowd on one thread over all threads",
        "gaze-rigged",
        "gaze-rigged-parallel",
        Goal::AtLeast(1.7),
    ),
    ("a camera among 10,000 distant boxes over 10", "boxes-10000", "boxes-10", Goal::AtMost(2.0)),
    ("ten times the duration", "scale/duration-10", "scale/duration-1", Goal::AtMost(12.0)),
    ("ten times the events", "scale/events-10", "scale/events-1", Goal::AtMost(12.0)),
    ("ten times the characters", "scale/characters-10", "scale/characters-1", Goal::AtMost(12.0)),
    ("ten times the cameras, each with a Set", "scale/sets-10", "scale/sets-1", Goal::AtMost(12.0)),
    (
        "ten times the failing expectations",
        "scale/failures-10",
        "scale/failures-1",
        Goal::AtMost(12.0),
    ),
    (
        "ten times the wildcard expectations",
        "scale/wildcards-10",
        "scale/wildcards-1",
        Goal::AtMost(12.0),
    ),
    ("ten times the scenarios", "scale/scenarios-10", "scale/scenarios-1", Goal::AtMost(12.0)),
];

const HOUR: &str = r#"(
    duration: 3600,
    targets: { "hero": Circle(radius: 2, center: (0, 1.6, -5)) },
    cameras: { "chase": Orbit(target: "hero", follow_half_life: 0.1) },
    characters: { "guide": (look_at: "hero") },
)"#;
const MOST_MEGABYTES: f64 = 200.0;

pub fn run(check: bool) -> Chore {
    let results = root().join("target/criterion");
    let mut cargo = Command::new("cargo");
    cargo
        .current_dir(root())
        .env("CRITERION_HOME", &results)
        .args(["bench", "-p", "benches", "--", "--quiet"]);
    if !cargo.status()?.success() {
        return Err("the benchmarks did not run".into());
    }
    let nanoseconds = |name: &str| -> Result<f64, Box<dyn Error>> {
        let estimates: serde_json::Value =
            serde_json::from_slice(&std::fs::read(results.join(name).join("new/estimates.json"))?)?;
        Ok(estimates["median"]["point_estimate"].as_f64().ok_or("criterion gave no median")?)
    };

    let mut missed = 0;
    let mut row = |what: &str, value: f64, goal: Goal| {
        let (target, is_met) = match goal {
            Goal::AtLeast(least) => (format!("at least {least}"), value >= least),
            Goal::AtMost(most) => (format!("at most {most}"), value <= most),
            Goal::None => (String::new(), true),
        };
        missed += usize::from(!is_met);
        println!("| {what} | {value:.2} | {target}{} |", if is_met { "" } else { ", missed" });
    };
    println!("\n| time taken by | ratio | target |\n| --- | --- | --- |");
    for (what, over, under, goal) in RATIOS {
        row(what, nanoseconds(over)? / nanoseconds(under)?, goal);
    }
    if std::env::var_os("EYELINE_DATA").is_some() {
        let frame = nanoseconds("level-1")?;
        row(
            "an avoiding camera in a level, in percent of a 60 Hz frame",
            frame * 60.0 / 1e7,
            Goal::AtMost(1.0),
        );
        row("ten times the triangles", nanoseconds("level-10")? / frame, Goal::AtMost(2.0));
    }
    _ = Simulator::default().parse("hour.ron", HOUR)?.run();
    match peak_megabytes() {
        Some(peak) => row("megabytes for an hour at 60 Hz", peak, Goal::AtMost(MOST_MEGABYTES)),
        None => println!("Memory is measured only on Linux."),
    }
    if check && missed > 0 {
        Err(Failed(format!("{missed} targets were missed")).into())
    } else {
        Ok(())
    }
}

fn peak_megabytes() -> Option<f64> {
    let status = std::fs::read_to_string("/proc/self/status").ok()?;
    let kilobytes =
        status.lines().find_map(|line| line.strip_prefix("VmHWM:"))?.split_whitespace().next()?;
    Some(kilobytes.parse::<f64>().ok()? / 1024.0)
}
