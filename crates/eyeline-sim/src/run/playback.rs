//! A scenario run a frame at a time, for whatever shows it.

use std::path::PathBuf;

use eyeline::Stage;
use eyeline::stage::PartId;
use eyeline::tracking::Armature;
use eyeline_gltf::{Model, ModelPose};

use crate::Scenario;
use crate::run::Run;

/// A scenario that runs one frame at a time, for a viewer or a test. It goes through the scenario's
/// own frames, so it shows what the trace holds.
///
/// ```
/// let text = r#"(duration: 1, rate: 10, targets: { "cart": Circle(radius: 2) })"#;
/// let scenario = eyeline_sim::Simulator::default().parse("cart.ron", text)?;
/// let mut playback = scenario.play();
/// while playback.step() {
///     let stage = playback.stage();
///     assert!((stage.pose(stage.id("cart").unwrap()).position.length() - 2.0).abs() < 1e-5);
/// }
/// assert_eq!(playback.time(), 1.0);
/// # Ok::<(), eyeline_sim::Problem>(())
/// ```
pub struct Playback<'a> {
    scenario: &'a Scenario,
    run: Run<'a>,
    ends: std::iter::Peekable<Box<dyn Iterator<Item = f64> + Send + Sync + 'a>>,
    time: f64,
}

impl Scenario {
    /// Starts it at time 0, to be run a frame at a time.
    #[must_use]
    pub fn play(&self) -> Playback<'_> {
        let ends: Box<dyn Iterator<Item = f64> + Send + Sync> = Box::new(self.frame_ends());
        Playback { scenario: self, run: Run::new(&self.plan), ends: ends.peekable(), time: 0.0 }
    }
}

impl Playback<'_> {
    /// Runs the next frame if it ends by `time`, and says whether it did.
    pub fn step_before(&mut self, time: f64) -> bool {
        let Some(end) = self.ends.next_if(|end| *end <= time) else { return false };
        self.run.advance_to(end);
        self.time = end;
        true
    }

    /// Runs the next frame, and says whether there was one.
    pub fn step(&mut self) -> bool {
        self.step_before(f64::INFINITY)
    }

    /// The end of the last frame that was run.
    #[must_use]
    pub fn time(&self) -> f64 {
        self.time
    }

    /// The seconds that the scenario lasts.
    #[must_use]
    pub fn duration(&self) -> f64 {
        self.scenario.plan.file.duration
    }

    /// The stage, as of the last frame.
    #[must_use]
    pub fn stage(&self) -> &Stage {
        &self.run.stage
    }

    /// Goes on with a copy of the stage, as a saved game does. It gets the scenario's meshes.
    pub fn replace_stage(&mut self, stage: Stage) {
        self.run.stage = stage;
        self.scenario.plan.meshes.iter().for_each(|mesh| self.run.stage.restore_mesh(mesh));
    }

    /// The file of a character's `rig`, and what was found in it.
    #[must_use]
    pub fn model(&self, id: PartId) -> Option<(PathBuf, &Model, &Armature)> {
        let plan = &self.scenario.plan;
        let (_, actor) = plan.actors.iter().find(|(other, _)| *other == id)?;
        let rig = plan.file.characters.get(plan.stage.name(id))?.rig.as_ref()?;
        Some((
            crate::simulator::beside(&self.scenario.path, &rig.file),
            &actor.model,
            &actor.armature,
        ))
    }

    /// That model now, with its clip and its gaze.
    #[must_use]
    pub fn model_pose(&self, id: PartId) -> Option<ModelPose> {
        let (_, actor) = self.scenario.plan.actors.iter().find(|(other, _)| *other == id)?;
        Some(actor.posed(self.time, &self.stage().gaze(id)?))
    }
}
