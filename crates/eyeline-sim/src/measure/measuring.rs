//! A run that is measured and checked as it goes.

use super::channels::Cell;
use super::checks::Check;
use super::columns::Columns;
use super::figures::Measurer;
use super::flaws::FlawCheck;
use crate::plan::Plan;
use crate::run::Run;

pub struct Measuring<'a> {
    pub run: Run<'a>,
    columns: Columns,
    /// The channels after the last frame.
    pub row: Vec<Cell>,
    pub measurer: Measurer,
    /// Both have a list for each expectation.
    pub checks: Vec<Vec<Check>>,
    pub flaws: Vec<Vec<FlawCheck>>,
}

impl<'a> Measuring<'a> {
    pub fn new(plan: &'a Plan) -> Self {
        let indices = || 0..plan.file.expect.len();
        Self {
            run: Run::new(plan),
            columns: plan.columns.clone(),
            row: Vec::new(),
            measurer: Measurer::new(plan),
            checks: indices().map(|it| Check::all(plan, it).unwrap_or_default()).collect(),
            flaws: indices().map(|it| FlawCheck::all(plan, it).unwrap_or_default()).collect(),
        }
    }

    /// Runs the frame that ends at `time`. The first call is for time 0.
    pub fn advance_to(&mut self, time: f64) {
        let Self { run, columns, row, measurer, checks, flaws } = self;
        if time > 0.0 {
            run.advance_sampled(time, |id, time, pose| measurer.sample(id, time, pose));
        }
        columns.read(&run.stage, row);
        measurer.frame(run, row);
        for (checks, flaws) in checks.iter_mut().zip(flaws) {
            for check in checks {
                check.see(time, row);
            }
            for check in flaws {
                check.see(time, run, row, measurer);
            }
        }
    }
}
