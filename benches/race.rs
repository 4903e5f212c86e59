//! Timing two pieces of work against each other.
//!
//! A shared machine changes its speed from one second to the next. So the two take turns of about a
//! millisecond, and the result is the median of the ratios of those turns.

use std::fmt::Write as _;
use std::hint::black_box;
use std::time::{Duration, Instant};

use criterion::{Criterion, SamplingMode};

/// A bound on the first one's time over the second's.
#[derive(Clone, Copy)]
pub enum Goal {
    AtLeast(f64),
    AtMost(f64),
    None,
}

/// The races of one criterion run, and the table of their results.
pub struct Races {
    criterion: Criterion,
    table: String,
    missed: usize,
}

/// One side of a race.
struct Runner<F> {
    work: F,
    /// How many calls make up a turn.
    calls: u32,
}

impl<T, F: FnMut() -> T> Runner<F> {
    fn new(work: F) -> Self {
        let mut runner = Self { work, calls: 1 };
        while runner.turn() * f64::from(runner.calls) < 1e-3 {
            runner.calls *= 2;
        }
        runner
    }

    /// Takes a turn, and returns the seconds of one call.
    fn turn(&mut self) -> f64 {
        let start = Instant::now();
        (0..self.calls).for_each(|_| _ = black_box((self.work)()));
        start.elapsed().as_secs_f64() / f64::from(self.calls)
    }
}

impl Races {
    pub fn new() -> Self {
        let criterion = Criterion::default()
            .warm_up_time(Duration::from_secs(1))
            .measurement_time(Duration::from_secs(3))
            .sample_size(10)
            .configure_from_args();
        Self { criterion, table: String::new(), missed: 0 }
    }

    /// Times `first` against `second`. A call of either does `count` of whatever is being timed.
    /// Returns the seconds that `first` takes for one, unless a filter left the race out.
    pub fn run<A, B>(
        &mut self,
        name: &str,
        goal: Goal,
        count: usize,
        first: impl FnMut() -> A,
        second: impl FnMut() -> B,
    ) -> Option<f64> {
        let (mut waiting, mut runners, mut turns) = (Some((first, second)), None, Vec::new());
        let mut group = self.criterion.benchmark_group("race");
        group.sampling_mode(SamplingMode::Flat).bench_function(name, |bencher| {
            if let Some((first, second)) = waiting.take() {
                runners = Some((Runner::new(first), Runner::new(second)));
            }
            let Some((first, second)) = &mut runners else { return };
            bencher.iter(|| turns.push((first.turn(), second.turn())));
        });
        group.finish();
        // The first quarter is the warm-up.
        let turns = turns.get(turns.len() / 4..).filter(|turns| !turns.is_empty())?;
        let median = |of: fn(&(f64, f64)) -> f64| {
            let mut values = Vec::from_iter(turns.iter().map(of));
            values.sort_by(f64::total_cmp);
            values[values.len() / 2]
        };
        let [first, second] = [median(|it| it.0), median(|it| it.1)].map(|it| it / count as f64);
        self.row(
            name,
            &format!("{} | {}", time(first), time(second)),
            median(|it| it.0 / it.1),
            goal,
        );
        Some(first)
    }

    /// Adds a figure that is not a race.
    pub fn note(&mut self, name: &str, value: f64, goal: Goal) {
        self.row(name, " | ", value, goal);
    }

    fn row(&mut self, name: &str, times: &str, value: f64, goal: Goal) {
        let (target, is_met) = match goal {
            Goal::AtLeast(least) => (format!("at least {least}"), value >= least),
            Goal::AtMost(most) => (format!("at most {most}"), value <= most),
            Goal::None => (String::new(), true),
        };
        self.missed += usize::from(!is_met);
        let verdict = if is_met { "" } else { ", missed" };
        _ = writeln!(self.table, "| {name} | {times} | {value:.2} | {target}{verdict} |");
    }

    /// Prints the table, and returns how many targets were missed.
    pub fn finish(self) -> usize {
        println!("\n| race | first | second | ratio | target |\n| --- | --- | --- | --- | --- |");
        print!("{}", self.table);
        self.missed
    }
}

fn time(seconds: f64) -> String {
    match seconds {
        _ if seconds < 2e-6 => format!("{:.0} ns", seconds * 1e9),
        _ if seconds < 2e-3 => format!("{:.1} µs", seconds * 1e6),
        _ => format!("{:.1} ms", seconds * 1e3),
    }
}
