use std::path::PathBuf;

use eyeline::settings::Document;

use crate::plan::Plan;
use crate::read::format::{Frames, check_rate};
use crate::{Problem, Simulator};

/// A scenario that is known to be runnable.
#[derive(Clone, Debug)]
pub struct Scenario {
    pub(crate) path: PathBuf,
    pub(crate) document: Document,
    /// A fingerprint of its models and recordings, if it has any.
    pub(crate) files: Option<u32>,
    pub(crate) plan: Plan,
    pub(crate) simulator: Simulator,
}

impl Scenario {
    /// At an even `rate` instead of its own frames.
    pub fn at_rate(mut self, rate: f64) -> Result<Self, Problem> {
        check_rate(rate, self.plan.file.duration)
            .map_err(|error| Problem::new(&self.path, format!("the rate {}", error.message)))?;
        self.plan.file.frames = Some(Frames::Even { rate });
        Ok(self)
    }

    pub(crate) fn frame_ends(&self) -> impl Iterator<Item = f64> {
        self.plan.file.frames().ends(self.plan.file.duration, self.plan.file.seed)
    }
}
