//! The text that a reviewer reads, in insta's file format.

mod header;
mod metrics;
mod suite;
mod table;

use std::fmt::Write;

pub(crate) use self::header::fingerprint;
pub use self::metrics::figure;
pub use self::suite::assert_each;
pub(crate) use self::table::Table;
use crate::Scenario;
use crate::measure::figures::Figures;

/// The first words of a snapshot, and the version of its format.
pub(crate) const TITLE: &str = "eyeline snapshot";
const VERSION: u32 = 1;

/// How its later sections start.
pub(crate) const EVENTS: &str = "events";
pub(crate) const TRAJECTORY: &str = "trajectory";
pub(crate) const DIGEST: &str = "digest of ";
pub(crate) const PACKED: &str = "packed for comparison: ";

/// The record of one run.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Snapshot {
    /// The settings with their defaults filled in. They stand in the header as insta's `info`, and
    /// are not compared.
    pub settings: Vec<String>,
    /// Metrics, events, trajectory, digest and packed motion. This is what is compared.
    pub body: String,
}

impl Snapshot {
    pub(crate) fn new(
        scenario: &Scenario,
        figures: &Figures,
        across_rates: &[String],
        events: &(Vec<(f64, String)>, usize),
        table: Table,
    ) -> Self {
        let (plan, file) = (&scenario.plan, &scenario.plan.file);
        let mut body = format!(
            "{TITLE} {VERSION}: {} s, {}, seed {}\n",
            file.duration,
            file.frames(),
            file.seed
        );
        metrics::write(&mut body, figures);
        if !across_rates.is_empty() {
            _ = writeln!(body, "\n{}", across_rates.join("\n"));
        }
        let (shown, count) = events;
        if *count > 0 {
            _ = writeln!(body, "\n{EVENTS}");
            shown.iter().for_each(|(time, text)| _ = writeln!(body, "{time:>8.3} s  {text}"));
        }
        if *count > shown.len() {
            _ = writeln!(body, "            and {} more", count - shown.len());
        }
        table.write(&mut body, plan);
        Self {
            settings: header::lines(scenario),
            body: body.lines().map(|line| line.trim_end().to_owned() + "\n").collect(),
        }
    }

    /// Whether the text of a `.snap` file records this motion. A newer format is an error, and so
    /// is a file that is empty or has merge conflict markers.
    pub fn matches(&self, stored: &str) -> Result<bool, String> {
        damage(stored).map_or(Ok(()), Err)?;
        check_version(stored).map(|()| split(stored).1.trim() == self.body.trim())
    }

    /// The text of its `.snap` file. What else insta put in the header of the `stored` one is kept.
    #[must_use]
    pub fn to_file(&self, stored: Option<&str>) -> String {
        let header = stored.map_or("", |stored| split(stored).0);
        let kept = |key: &str| header.lines().find(|line| line.starts_with(key));
        // cargo-insta takes a file for one of its own only if the header starts with a `source`.
        let source = kept("source:").unwrap_or("source: eyeline");
        let input = kept("input_file:").map_or(String::new(), |line| format!("{line}\n"));
        let quoted = |line: &String| {
            format!("  - \"{}\"\n", line.replace('\\', "\\\\").replace('"', "\\\""))
        };
        let info = if self.settings.is_empty() {
            " []\n".to_owned()
        } else {
            "\n".to_owned() + &self.settings.iter().map(quoted).collect::<String>()
        };
        format!("---\n{source}\ninfo:{info}{input}---\n{}", self.body)
    }
}

/// What is wrong with a file that is not a whole snapshot of any version.
pub(crate) fn damage(file: &str) -> Option<String> {
    // The heading of a character's metrics starts with its name, which can be any text.
    let is_marker = |line: &str| {
        let first_word = line.split(' ').next().unwrap_or_default();
        ["<<<<<<<", "|||||||", "=======", ">>>>>>>"].contains(&first_word)
            && !line.contains(" metrics ")
    };
    let cause = if let Some(index) = file.lines().position(is_marker) {
        format!("has a merge conflict marker on line {}", index + 1)
    } else if file.trim().is_empty() {
        "is empty".into()
    } else if !split(file).1.trim_start().starts_with(TITLE) {
        format!("has no line `{TITLE}` after its header, so it is cut short or is not a snapshot")
    } else if check_version(file).is_ok() && !file.contains(&format!("\n{DIGEST}")) {
        "ends before its digest, so it is cut short".into()
    } else {
        return None;
    };
    Some(format!("{cause}; `simulate --accept` writes it anew"))
}

pub(crate) fn check_version(file: &str) -> Result<(), String> {
    let rest = split(file).1.trim_start().strip_prefix(TITLE);
    match rest.and_then(|rest| rest.split(':').next()?.trim().parse::<u32>().ok()) {
        Some(version) if version > VERSION => Err(format!(
            "has format {version}, which is newer than this eyeline reads ({VERSION}); upgrade eyeline"
        )),
        _ => Ok(()),
    }
}

/// The header and the body.
pub(crate) fn split(file: &str) -> (&str, &str) {
    file.strip_prefix("---").and_then(|rest| rest.split_once("\n---\n")).unwrap_or(("", file))
}

/// With so many decimals, and never `-0.000`.
fn fixed(value: f64, decimals: usize) -> String {
    let text = format!("{value:.decimals$}");
    if text.bytes().all(|byte| matches!(byte, b'-' | b'0' | b'.')) {
        text.replace('-', "")
    } else {
        text
    }
}

/// Joins `items` with spaces into lines that start with `prefix`.
fn wrapped(prefix: &str, items: impl IntoIterator<Item = String>) -> String {
    let mut lines: Vec<String> = Vec::new();
    for item in items {
        match lines.last_mut() {
            Some(line) if line.len() + item.len() < 110 => _ = write!(line, " {item}"),
            _ => lines.push(format!("{prefix} {item}")),
        }
    }
    lines.into_iter().map(|line| line + "\n").collect()
}
