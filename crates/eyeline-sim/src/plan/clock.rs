//! A scenario's time and its stage's, which differ when a recording began in the middle of a game.

use eyeline::journal::{Entry, Journal};

/// A scenario counts from 0 in round microseconds. Its stage must meet the game's own instants to
/// the last bit, so each recorded one is kept beside the time that stands for it.
#[derive(Clone, Debug, Default)]
pub struct Clock(Vec<(f64, f64)>);

impl Clock {
    pub fn new(journal: &Journal) -> Self {
        let start = journal.start().time;
        let mut instants = vec![(0.0_f64, start)];
        for frame in journal.frames() {
            let within = frame.entries.iter().filter_map(|entry| match entry {
                Entry::At(time, _) => Some(*time),
                _ => None,
            });
            for time in within.chain([frame.end]) {
                let last = instants[instants.len() - 1];
                let rounded = ((time - start) * 1e6).round() / 1e6;
                instants.extend((time > last.1).then_some((rounded.max(last.0.next_up()), time)));
            }
        }
        Self(instants)
    }

    /// The stage's time when the scenario begins.
    pub fn start(&self) -> f64 {
        self.0.first().map_or(0.0, |instant| instant.1)
    }

    pub fn on_stage(&self, time: f64) -> f64 {
        let next = self.0.partition_point(|instant| instant.0 <= time);
        let Some((before, exact)) = self.0[..next].last() else { return time };
        (exact + (time - before)).min(self.0.get(next).map_or(f64::INFINITY, |instant| instant.1))
    }

    /// The scenario's time for one of the journal's own instants.
    pub fn in_scenario(&self, time: f64) -> f64 {
        self.0
            .get(self.0.partition_point(|instant| instant.1 < time))
            .map_or(time, |instant| instant.0)
    }
}
