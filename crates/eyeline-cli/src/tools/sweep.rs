//! One scenario with many settings, and the metrics of each.

mod table;
mod values;

use std::io::Write;
use std::num::NonZeroUsize;
use std::path::PathBuf;

use eyeline_sim::{Problem, Simulator};

use self::table::{Row, Table};
use self::values::Varied;
use crate::Status;
use crate::terminal::in_parallel;

#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  eyeline sweep chase.ron --set chase.follow_half_life=0.05..0.3:0.05
  eyeline sweep talk.ron --set guide.gaze.style=Smooth,Natural --set seed=1..3:1 --metric '*.naturalness'")]
pub struct Arguments {
    /// The scenario
    file: PathBuf,
    /// A setting, and FROM..TO:STEP, FROM..TO for five values, or a list with commas; several are combined in every way
    #[arg(long, value_name = "SETTING=VALUES", required = true, value_parser = Varied::parse)]
    set: Vec<Varied>,
    /// A metric to show, which may hold `*` [default: those that differ]
    #[arg(long, value_name = "NAME")]
    metric: Vec<String>,
    /// Writes CSV at full precision
    #[arg(long)]
    csv: bool,
    /// How many to run at once [default: one for each core]
    #[arg(long, value_name = "N")]
    threads: Option<NonZeroUsize>,
}

const MOST_RUNS: usize = 10_000;

/// A failed expectation is a finding here, and does not change the status.
pub fn run(
    arguments: &Arguments,
    simulator: &Simulator,
    out: &mut dyn Write,
) -> Result<Status, Problem> {
    let wrong = |message: String| Problem::new(&arguments.file, message);
    let settings: Vec<_> = arguments.set.iter().map(|varied| varied.setting.as_str()).collect();
    let mut combinations: Vec<Vec<&str>> = vec![Vec::new()];
    for (index, Varied { setting, values }) in arguments.set.iter().enumerate() {
        if settings[..index].contains(&setting.as_str()) {
            return Err(wrong(format!("`{setting}` is varied twice")));
        } else if combinations.len() * values.len() > MOST_RUNS {
            return Err(wrong(format!("that is more than the limit of {MOST_RUNS} runs")));
        }
        combinations = (combinations.iter())
            .flat_map(|so_far| values.iter().map(|value| [&so_far[..], &[value]].concat()))
            .collect();
    }

    let (base, threads) =
        (simulator.load(&arguments.file)?, arguments.threads.map_or(0, usize::from));
    let varied =
        |values: &[&str]| base.with_settings(settings.iter().copied().zip(values.iter().copied()));
    // A wrong value is found before the long part begins.
    in_parallel(&combinations, threads, |values, _| varied(values).map(drop))
        .into_iter()
        .collect::<Result<(), _>>()?;
    let rows = in_parallel(&combinations, threads, |values, progress| {
        let (outcome, _) = varied(values)?.run_watched(false, progress);
        Ok(Row { values: values.clone(), metrics: outcome.metrics, failures: outcome.failures })
    });
    let rows = rows.into_iter().collect::<Result<_, Problem>>()?;
    let table = Table::new(settings, rows, &arguments.metric, arguments.csv).map_err(wrong)?;
    let text = if arguments.csv { table.csv() } else { table.text() };
    _ = out.write_all(text.as_bytes());
    Ok(Status::Well)
}
