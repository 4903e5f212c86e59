//! Updating separate `Gaze`s side by side in vector lanes, for a stage.

use std::fmt;

use eyeline_math::Pose;
use eyeline_math::lanes::{LANES, Upcoming};

use super::Gaze;
use crate::state::{Batch, Job, Samples, Update, Workspace};
use crate::{GazePose, Posture, Surroundings};

/// The arguments of one [`Gaze::update_among`].
pub struct GazeInput<'a> {
    pub gaze: &'a mut Gaze,
    pub root: Pose,
    pub animated: Posture,
    pub surroundings: Surroundings<'a>,
    /// The gaze that comes [`LANES`] later.
    pub upcoming: Upcoming,
}

/// Asks for the pose at every multiple of `1 / rate` seconds within the step. `report` is told which of
/// the inputs it is of, and the time.
pub struct Sampler<'a> {
    pub rate: f64,
    pub report: &'a mut dyn FnMut(usize, f64, &GazePose),
}

/// The memory that lanes work in, which is allocated when there first are enough gazes for them.
#[derive(Default)]
pub struct Together(Option<Box<Workspace>>);

/// Nothing in it lasts from one update to the next.
impl Clone for Together {
    fn clone(&self) -> Self {
        Self(self.0.as_ref().map(|_| Box::default()))
    }
}

impl fmt::Debug for Together {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("Together")
    }
}

impl Together {
    /// Gives the same bits as updating each in turn. A step of no length is a [`Gaze::teleport`].
    pub fn update(
        &mut self,
        step: [f64; 2],
        inputs: &mut dyn Iterator<Item = GazeInput<'_>>,
        mut sampler: Option<Sampler<'_>>,
    ) {
        // A batch takes longer to set up than a few characters gain from it.
        if self.0.is_none() && inputs.size_hint().1.is_some_and(|most| most <= LANES / 2) {
            for (place, input) in inputs.enumerate() {
                begin(&mut None, place, input, step, &mut sampler).finish_alone();
            }
            return;
        }
        for first in (0..).step_by(LANES) {
            let mut batch: Batch<'_> = Default::default();
            for (lane, (job, input)) in batch.iter_mut().zip(&mut *inputs).enumerate() {
                begin(job, first + lane, input, step, &mut sampler);
            }
            self.0.get_or_insert_default().finish(&mut batch);
            if batch[LANES - 1].is_none() {
                return;
            }
        }
    }
}

/// Makes the `job` of the input at this `place`, and samples it.
#[inline(always)]
fn begin<'a, 'job>(
    job: &'job mut Option<Job<'a>>,
    place: usize,
    input: GazeInput<'a>,
    [start, end]: [f64; 2],
    sampler: &mut Option<Sampler<'_>>,
) -> &'job mut Job<'a> {
    let GazeInput { gaze, root, ref animated, ref surroundings, upcoming } = input;
    gaze.take_targets(surroundings.targets);
    let Gaze { resolved, state, targets, pose, dropped_inputs, .. } = gaze;
    let dt = (end - start).max(0.0);
    let update = Update { dt, root, animated, targets, people: &[], surroundings };
    let frame = state.frame(resolved, &update, dropped_inputs);
    let job = job.insert(Job { state, frame, pose, upcoming });
    job.state.begin(&mut job.frame, surroundings);
    if let Some(Sampler { rate, report }) = sampler {
        let times = ((start * *rate) as u64..).map(|tick| tick as f64 / *rate);
        let times = times.skip_while(|time| *time <= start).take_while(|time| *time <= end);
        let instants = &mut times.map(|time| time - start);
        let report = &mut |at, pose: &_| report(place, start + at, pose);
        job.state.sample(&job.frame, Samples { instants, report, dt });
    }
    job
}
