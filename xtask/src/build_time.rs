//! The cost of the README's loop: the first `cargo xtask simulate`, and the next after a change of feel.
//!
//! It times the last commit and the first release in scratch clones, so that the ratios hold on any
//! machine. The times are CPU seconds, which depend little on the number of cores.

use std::error::Error;
use std::fs;
use std::path::Path;
use std::process::{Command, Stdio};

use crate::{Chore, Failed, RELEASE, root, succeed};

/// The README's edit: a file and a default in it, and the values that this is given in turn.
const EDIT: [&str; 2] = ["crates/eyeline-tracking/src/settings.rs", "half_life: f64 = 0.12,"];
/// Each has another length than the last, as in the README. That shifts the text after it, and costs
/// the release ten times as much as an edit that does not, such as the one after them.
const VALUES: [&str; 3] = ["0.1", "0.11", "0.1"];
const SAME_LENGTH: &str = "0.2";

/// Each run, and the most that it may take as a share of the release's.
const TARGETS: [(&str, Option<f64>); 3] = [
    ("The first run", Some(0.4)),
    ("The run after the edit", Some(0.125)),
    ("The run after an edit of the same length", None),
];

pub fn run(check: bool) -> Chore {
    // Outside the repository, or cargo would take this workspace's configuration too.
    let folder = std::env::temp_dir().join(format!("eyeline-build-time-{}", std::process::id()));
    let measured = measure(&folder);
    _ = fs::remove_dir_all(&folder);
    let measured = measured?;

    println!("| `cargo xtask simulate` | CPU seconds | the first release | ratio | target |");
    println!("| --- | --- | --- | --- | --- |");
    let mut is_missed = false;
    for ((name, target), [now, release]) in TARGETS.into_iter().zip(measured) {
        let ratio = now / release;
        let verdict = match target {
            Some(most) if ratio > most => format!("{most}, missed"),
            Some(most) => most.to_string(),
            None => "none".into(),
        };
        println!("| {name} | {now:.1} | {release:.1} | {ratio:.3} | {verdict} |");
        is_missed |= target.is_some_and(|most| ratio > most);
    }
    if check && is_missed { Err(Failed("a target is missed".into()).into()) } else { Ok(()) }
}

/// For each of the runs, the seconds of the last commit and of the release.
fn measure(folder: &Path) -> Result<[[f64; 2]; 3], Box<dyn Error>> {
    let (now, release) = (folder.join("now"), folder.join("release"));
    let first = [first_run("HEAD", &now)?, first_run(RELEASE, &release)?];

    // A shared machine's speed drifts by a third from one minute to the next. So the two take turns,
    // and this keeps the pair whose ratio is the median.
    let edited = |value| -> Result<_, Box<dyn Error>> {
        let pair = [run_after_edit(&now, value)?, run_after_edit(&release, value)?];
        eprintln!("With {value}, the two took {pair:.1?} CPU seconds");
        Ok(pair)
    };
    let mut pairs = VALUES.into_iter().map(edited).collect::<Result<Vec<_>, _>>()?;
    pairs.sort_by(|a, b| f64::total_cmp(&(a[0] / a[1]), &(b[0] / b[1])));
    Ok([first, pairs[VALUES.len() / 2], edited(SAME_LENGTH)?])
}

fn first_run(revision: &str, clone: &Path) -> Result<f64, Box<dyn Error>> {
    eprintln!("Timing {revision} in {}", clone.display());
    succeed(
        Command::new("git").args(["clone", "--quiet", "--no-checkout"]).arg(root()).arg(clone),
    )?;
    succeed(
        Command::new("git").current_dir(clone).args(["checkout", "--quiet", "--detach", revision]),
    )?;
    succeed(Command::new("cargo").current_dir(clone).args(["fetch", "--quiet", "--locked"]))?;
    simulate(clone, 0)
}

fn run_after_edit(clone: &Path, value: &str) -> Result<f64, Box<dyn Error>> {
    let [file, before] = EDIT;
    succeed(Command::new("git").current_dir(clone).args(["checkout", "--quiet", "--", file]))?;
    let text = fs::read_to_string(clone.join(file))?;
    if !text.contains(before) {
        return Err(format!("{file} no longer has `{before}`, which the README changes").into());
    }
    fs::write(clone.join(file), text.replace(before, &before.replace("0.12", value)))?;
    // The edit moves some snapshots, so this run must fail.
    simulate(clone, 1)
}

/// The CPU seconds of cargo and of all that it starts. std can't ask for them, but a POSIX shell can.
fn simulate(clone: &Path, expected_status: i32) -> Result<f64, Box<dyn Error>> {
    let script = "cargo xtask simulate >/dev/null; status=$?; times; exit $status";
    let mut shell = Command::new("sh");
    shell.current_dir(clone).args(["-c", script]).stderr(Stdio::inherit());
    // A cache of builds or a profile of the caller's would hide the cost.
    shell.env("CARGO_TARGET_DIR", clone.join("target")).env("RUSTC_WRAPPER", "");
    for (name, _) in std::env::vars_os() {
        if name
            .to_str()
            .is_some_and(|it| it.starts_with("CARGO_PROFILE_") || it == "CARGO_INCREMENTAL")
        {
            shell.env_remove(name);
        }
    }
    let output = shell.output().map_err(|error| format!("this needs a POSIX `sh`: {error}"))?;
    if output.status.code() != Some(expected_status) {
        return Err(format!(
            "`cargo xtask simulate` ended with {}, not {expected_status}",
            output.status
        )
        .into());
    }
    let times = String::from_utf8_lossy(&output.stdout);
    cpu_seconds(&times).ok_or_else(|| format!("the shell's times can't be read: {times}").into())
}

/// The sum of what `times` prints: user and system time, for the shell and then for its children.
fn cpu_seconds(times: &str) -> Option<f64> {
    let seconds = |time: &str| {
        let (minutes, seconds) = time.strip_suffix('s')?.split_once('m')?;
        Some(60.0 * minutes.parse::<f64>().ok()? + seconds.replace(',', ".").parse::<f64>().ok()?)
    };
    let times: Vec<_> = times.split_whitespace().map(seconds).collect::<Option<_>>()?;
    (times.len() == 4).then(|| times.iter().sum())
}

#[test]
fn it_sums_the_four_times_of_any_shell() {
    assert_eq!(cpu_seconds("0m0.000000s 0m0.250000s\n1m10.500000s 0m4,250s\n"), Some(75.0));
    assert_eq!([cpu_seconds(""), cpu_seconds("1s 2s 3s 4s")], [None, None]);
}

#[test]
fn the_edit_still_applies() {
    assert_eq!(fs::read_to_string(root().join(EDIT[0])).unwrap().matches(EDIT[1]).count(), 1);
}
