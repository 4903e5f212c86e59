//! Expectations about channels and metrics, checked as the rows go by.

use std::sync::Arc;

use eyeline::settings::{suggestion, unknown_name};
use eyeline_math::SettingsError;
use eyeline_math::settings::field;
use eyeline_metrics::Measure;

use super::channels::{Cell, NAME, part};
use super::names::NameIndex;
use crate::plan::Plan;
use crate::read::format::{Bounds, Expectation, Expected};

/// How near `is` must be when `within` is left out.
const TOLERANCE: f64 = 1e-3;

/// Frame times are not round, so a row this near to a time is at it.
const SAME_TIME: f64 = 1e-9;

/// What an expectation asks of each channel that it matches.
struct Demand {
    test: Test,
    rule: Rule,
    from: f64,
    to: f64,
}

/// One expectation about one channel. Every frame goes through all of them, so they are kept small.
pub struct Check {
    column: usize,
    demand: Arc<Demand>,
    last: Option<(f64, Cell)>,
    /// Seconds looked at, and seconds in which the test held.
    seconds: (f64, f64),
    /// For `At` the value; for `Always` the worst row, and for `Eventually` the best.
    kept: Option<(f64, Cell, f64)>,
}

#[derive(Clone, Copy)]
enum Rule {
    At,
    Always,
    Eventually,
    Share(f64, f64),
}

struct Test {
    range: Result<(f64, f64), Cell>,
    words: String,
}

fn range_words(min: Option<f64>, max: Option<f64>) -> String {
    match (min, max) {
        (Some(min), Some(max)) => format!("from {min} to {max}"),
        (Some(min), None) => format!("at least {min}"),
        (None, max) => format!("at most {}", max.unwrap_or(f64::INFINITY)),
    }
}

impl Test {
    fn between(min: Option<f64>, max: Option<f64>) -> Self {
        Self {
            range: Ok((min.unwrap_or(f64::NEG_INFINITY), max.unwrap_or(f64::INFINITY))),
            words: range_words(min, max),
        }
    }

    fn equal(plan: &Plan, is: &Expected, within: Option<f64>) -> Result<Self, SettingsError> {
        Ok(match is {
            Expected::Number(is) => {
                let within = within.unwrap_or(TOLERANCE);
                Self {
                    range: Ok((is - within, is + within)),
                    words: format!("{is} within {within}"),
                }
            }
            Expected::Name(name) if name.is_empty() => {
                Self { range: Err(Cell::Empty), words: "empty".into() }
            }
            Expected::Name(name) => {
                let unknown = || {
                    unknown_name(name, &Vec::from_iter(plan.file.names().map(|(_, name)| name)))
                        .within("is")
                };
                Self {
                    range: Err(part(plan.stage.id(name).ok_or_else(unknown)?)),
                    words: format!("{name:?}"),
                }
            }
        })
    }

    /// By how much a cell misses: 0 if it passes, and `None` if it has no number to test.
    fn miss(&self, cell: Cell) -> Option<f64> {
        match (self.range, cell) {
            (Ok(_), Cell::Number(value)) if value.is_nan() => Some(f64::INFINITY),
            // Metres are f32, in which 1.7 is a little more than 1.7.
            (Ok((min, max)), Cell::Number(value))
                if [min as f32, max as f32].contains(&(value as f32)) =>
            {
                Some(0.0)
            }
            (Ok((min, max)), Cell::Number(value)) => Some((min - value).max(value - max).max(0.0)),
            (Ok(_), _) => None,
            (Err(expected), _) => Some(f64::from(cell != expected)),
        }
    }
}

/// The message for a `value` that matches none of `names`.
pub fn nothing_matches(value: &str, what: &str, names: &[&str]) -> String {
    format!("finds nothing to check: no {what} matches {value:?}{}", suggestion(value, names))
}

impl Check {
    /// The checks of an expectation, one for each channel that it matches; none if it is not about channels.
    pub fn all(plan: &Plan, index: usize) -> Result<Vec<Self>, SettingsError> {
        let test_of = |is: &Option<Expected>, within, min, max| match is {
            Some(is) => Test::equal(plan, is, within),
            None => Ok(Test::between(min, max)),
        };
        let of_bounds = |bounds: &Bounds, rule| {
            let test = test_of(&bounds.is, bounds.within, bounds.min, bounds.max);
            (
                bounds.value.clone(),
                test,
                rule,
                bounds.from.unwrap_or(0.0),
                bounds.to.unwrap_or(f64::INFINITY),
            )
        };
        let (value, test, rule, from, to) = match &plan.file.expect[index] {
            Expectation::At { time, value, is, within, min, max } => {
                (value.clone(), test_of(is, *within, *min, *max), Rule::At, *time, *time)
            }
            Expectation::Always(bounds) => of_bounds(bounds, Rule::Always),
            Expectation::Eventually(bounds) => of_bounds(bounds, Rule::Eventually),
            Expectation::Share(bounds) => of_bounds(
                bounds,
                Rule::Share(bounds.at_least.unwrap_or(0.0), bounds.at_most.unwrap_or(1.0)),
            ),
            Expectation::Metric { .. }
            | Expectation::Never { .. }
            | Expectation::SameAtRates(_) => return Ok(Vec::new()),
        };
        let demand =
            Arc::new(Demand { test: field("expect", field(index, test))?, rule, from, to });
        let suits = |unit: &str| {
            demand
                .test
                .range
                .map_or_else(|cell| cell == Cell::Empty || unit == NAME, |_| unit != NAME)
        };
        let columns = plan
            .columns
            .index
            .matching(&value)
            .into_iter()
            .filter(|column| suits(plan.columns.list[*column].unit));
        let checks: Vec<_> = columns
            .map(|column| Self {
                column,
                demand: Arc::clone(&demand),
                last: None,
                seconds: (0.0, 0.0),
                kept: None,
            })
            .collect();
        if checks.is_empty() && !value.contains('*') {
            let names: Vec<_> =
                plan.columns.list.iter().map(|channel| channel.name.as_str()).collect();
            let problem = if names.contains(&value.as_str()) {
                "can't be compared with that: `attending` and `live` hold names, and the other channels numbers".into()
            } else {
                nothing_matches(&value, "channel", &names)
            };
            return field("expect", field(index, field("value", Err(SettingsError::new(problem)))));
        }
        Ok(checks)
    }

    pub fn see(&mut self, time: f64, row: &[Cell]) {
        let (cell, &Demand { ref test, rule, from, to }) = (row[self.column], &*self.demand);
        let (then, before) = self.last.replace((time, cell)).unwrap_or((time, cell));
        if let Rule::At = rule {
            if self.kept.is_none() && time >= from - SAME_TIME {
                let cell = match (before, cell) {
                    _ if time <= from + SAME_TIME => cell,
                    (Cell::Number(before), Cell::Number(now)) => {
                        Cell::Number(before + (now - before) * (from - then) / (time - then))
                    }
                    _ => before,
                };
                self.kept = Some((from, cell, test.miss(cell).unwrap_or(f64::INFINITY)));
            }
            return;
        }
        let miss = test.miss(cell);
        let covered = (time.min(to) - then.max(from)).max(0.0);
        self.seconds = (
            self.seconds.0 + covered,
            self.seconds.1 + if miss == Some(0.0) { covered } else { 0.0 },
        );
        if let Some(miss) = miss.filter(|_| (from - SAME_TIME..=to + SAME_TIME).contains(&time))
            && self.kept.is_none_or(|(_, _, kept)| {
                if matches!(rule, Rule::Always) { miss > kept } else { miss < kept }
            })
        {
            self.kept = Some((time, cell, miss));
        }
    }

    pub fn found_something(&self) -> bool {
        self.kept.is_some()
    }

    pub fn column(&self) -> usize {
        self.column
    }

    /// Whether a row so far has missed an `Always`.
    pub fn is_broken(&self) -> bool {
        matches!(self.demand.rule, Rule::Always)
            && self.kept.is_some_and(|(_, _, miss)| miss != 0.0)
    }

    /// What is wrong, once every row has been seen.
    pub fn failure(&self, plan: &Plan) -> Option<String> {
        let (name, words, (time, cell, miss)) =
            (&plan.columns.list[self.column].name, &self.demand.test.words, self.kept?);
        let was = match cell {
            Cell::Empty => "empty".into(),
            Cell::Number(number) => (number as f32).to_string(),
            Cell::Part(index) => format!("{:?}", plan.columns.names[index]),
        };
        let time = time as f32;
        match self.demand.rule {
            Rule::Share(least, most) => {
                let share = if self.seconds.0 > 0.0 {
                    self.seconds.1 / self.seconds.0
                } else {
                    f64::from(miss == 0.0)
                };
                let wanted = range_words(
                    Some(least).filter(|least| *least > 0.0),
                    Some(most).filter(|most| *most < 1.0),
                );
                (share < least - 1e-9 || share > most + 1e-9).then(|| {
                    format!("{name} is {words} for {share:.3} of the time, expected {wanted}")
                })
            }
            _ if miss == 0.0 => None,
            Rule::At => Some(format!("{name} is {was} at {time} s, expected {words}")),
            Rule::Always => Some(format!("{name} is {was} at {time} s, expected always {words}")),
            Rule::Eventually => {
                Some(format!("{name} is never {words}; its nearest is {was} at {time} s"))
            }
        }
    }
}

/// Every metric of a run, by its `part.metric` name.
pub struct Metrics {
    pub list: Vec<(String, Measure)>,
    index: NameIndex,
}

impl Metrics {
    pub fn new(list: Vec<(String, Measure)>) -> Self {
        Self { index: NameIndex::new(list.iter().map(|(name, _)| name.clone()).collect()), list }
    }

    /// Those that match `value`, were measured and are out of bounds, each with a message.
    pub fn misses(&self, value: &str, min: Option<f64>, max: Option<f64>) -> Vec<(&str, String)> {
        self.misses_among(self.index.matching(value), min, max)
    }

    fn misses_among(
        &self,
        places: Vec<usize>,
        min: Option<f64>,
        max: Option<f64>,
    ) -> Vec<(&str, String)> {
        let test = Test::between(min, max);
        let miss = |place: usize| {
            let (name, measure) = &self.list[place];
            let number = measure.measured()?;
            (test.miss(Cell::Number(number)) != Some(0.0)).then(|| {
                (name.as_str(), format!("{name} is {}, expected {}", number as f32, test.words))
            })
        };
        places.into_iter().filter_map(miss).collect()
    }

    /// What is wrong with those that match `value`. It is wrong too if none was measured.
    pub fn failures(&self, value: &str, min: Option<f64>, max: Option<f64>) -> Vec<String> {
        let matching = self.index.matching(value);
        if matching.is_empty() {
            let names: Vec<_> = self.list.iter().map(|(name, _)| name.as_str()).collect();
            return vec![format!("it {}", nothing_matches(value, "metric", &names))];
        }
        if matching.iter().all(|place| self.list[*place].1.measured().is_none()) {
            return vec![format!(
                "{value} was not measured: the run has too little of what it needs"
            )];
        }
        self.misses_among(matching, min, max).into_iter().map(|(_, message)| message).collect()
    }
}
