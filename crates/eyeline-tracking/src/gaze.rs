mod taking_part;
#[doc(hidden)]
pub mod together;

use eyeline_math::{Pose, SettingsError, is_position, is_time_step};

use crate::frame::{MovingTarget, SavedMovingTarget};
use crate::resolved::{ResolvedSettings, SavedResolvedSettings};
use crate::state::{GazeState, Samples, SavedGazeState, Update};
use crate::{Conversation, Detail, GazePose, GazeSettings, Posture, Rig, Surroundings, Target};

/// One character's head and eyes.
///
/// A `dt` that is zero, negative or NaN changes nothing. A root, posture or target that is not
/// finite is replaced by the last good one and counted in [`dropped_inputs`](Self::dropped_inputs).
///
/// ```
/// use eyeline_math::Pose;
/// use eyeline_tracking::{Effort, Gaze, GazeSettings, Posture, Rig, Surroundings, Target};
///
/// let mut gaze = Gaze::new(GazeSettings::default(), Rig::default(), 7)?;
/// let things = [Target::point(1, [-2.0, 1.6, -2.0]), Target::point(2, [2.0, 1.0, -3.0])];
/// let surroundings = Surroundings::new(&things).with_focus(1, Effort::FullTurn);
/// let pose = gaze.update_among(2.0, Pose::IDENTITY, &Posture::default(), &surroundings);
/// // It faces the first, which is 45 degrees to its left.
/// assert!((pose.head_angles.yaw.to_degrees() - 45.0).abs() < 1.0);
/// # Ok::<(), eyeline_math::SettingsError>(())
/// ```
#[derive(Clone, Debug)]
pub struct Gaze {
    resolved: ResolvedSettings,
    state: GazeState,
    targets: Vec<MovingTarget>,
    /// What was given to `glance_at`, for as long as that glance lasts.
    glanced_at: Option<Target>,
    pose: GazePose,
    dropped_inputs: u64,
}

impl Gaze {
    /// At rest. Characters with different seeds differ in their habits and in every movement.
    pub fn new(settings: GazeSettings, rig: Rig, seed: u64) -> Result<Self, SettingsError> {
        let resolved = ResolvedSettings::new(settings, rig)?;
        Ok(Self {
            state: GazeState::new(&resolved, seed),
            resolved,
            targets: Vec::with_capacity(2),
            glanced_at: None,
            pose: GazePose::default(),
            dropped_inputs: 0,
        })
    }

    /// The settings in use. For a rig whose eyes don't move, the eye range is zero, and a seated
    /// character's head range has its twist in it.
    #[must_use]
    #[inline]
    pub fn settings(&self) -> &GazeSettings {
        &self.resolved.settings
    }

    /// Replaces the settings and keeps the state, even across a change of style.
    pub fn set_settings(&mut self, settings: GazeSettings) -> Result<(), SettingsError> {
        self.configure(settings, self.resolved.rig)
    }

    /// Replaces the rig, and keeps the state.
    pub fn set_rig(&mut self, rig: Rig) -> Result<(), SettingsError> {
        self.configure(self.settings().clone().with_eye_range(self.resolved.given_eye_range), rig)
    }

    /// Replaces the settings and the rig at once, so that an error changes neither.
    #[doc(hidden)]
    pub fn configure(&mut self, settings: GazeSettings, rig: Rig) -> Result<(), SettingsError> {
        self.resolved = ResolvedSettings::new(settings, rig)?;
        self.state.settings_changed();
        Ok(())
    }

    /// Says how much is worth working out from now on. The head goes on from where it is.
    pub fn set_detail(&mut self, detail: Detail) {
        self.state.set_detail(detail);
    }

    /// The result of the last update.
    #[must_use]
    #[inline]
    pub fn pose(&self) -> GazePose {
        self.pose
    }

    /// How many roots, postures and targets have been ignored because they were not finite, and how
    /// many glances because their target was not given.
    #[must_use]
    pub fn dropped_inputs(&self) -> u64 {
        self.dropped_inputs
    }

    /// Looks briefly at a target of the [`Surroundings`] with the eyes alone, and then back.
    ///
    /// If the next update has no such target, the glance counts among the
    /// [`dropped_inputs`](Self::dropped_inputs). With [`update`](Self::update), which knows only one
    /// target, use [`glance_at`](Self::glance_at).
    pub fn glance(&mut self, id: u64) {
        self.glanced_at = None;
        self.state.attention.glance(id, self.state.time, self.resolved.habits.reaction_time);
    }

    /// Looks briefly at something that the updates need not mention, and then back.
    ///
    /// ```
    /// # use eyeline_math::Pose;
    /// # use eyeline_tracking::{Gaze, GazeSettings, Posture, Rig, Target};
    /// let mut gaze = Gaze::new(GazeSettings::default(), Rig::default(), 7)?;
    /// let (board, clock) = (Target::point(1, [0.0, 1.6, -3.0]), Target::point(2, [-1.0, 2.0, -3.0]));
    /// gaze.glance_at(clock);
    /// assert_eq!(gaze.update(0.5, Pose::IDENTITY, &Posture::default(), Some(board)).attending, Some(2));
    /// assert_eq!(gaze.update(1.5, Pose::IDENTITY, &Posture::default(), Some(board)).attending, Some(1));
    /// # Ok::<(), eyeline_math::SettingsError>(())
    /// ```
    pub fn glance_at(&mut self, target: Target) {
        if is_position(target.position) {
            self.glance(target.id);
            self.glanced_at = Some(target.with_interest(0.0));
        } else {
            self.dropped_inputs = self.dropped_inputs.saturating_add(1);
        }
    }

    /// With other constants than the fitted ones, until the settings or the rig change.
    #[must_use]
    #[doc(hidden)]
    pub fn with_constants(mut self, constants: &'static crate::constants::Constants) -> Self {
        self.resolved.constants = constants;
        self
    }

    /// The target of a glance that is not over, which must stay among the surroundings.
    #[must_use]
    #[doc(hidden)]
    #[inline]
    pub fn glancing_at(&self) -> Option<u64> {
        self.state.attention.glancing_at()
    }

    /// Takes a part in a conversation with whoever it attends to, or with `None` ends it.
    pub fn converse(&mut self, role: impl Into<Option<Conversation>>) {
        self.state.attention.converse(role.into());
    }

    /// Its part in a conversation.
    #[must_use]
    #[inline]
    pub fn conversation(&self) -> Option<Conversation> {
        self.state.attention.conversation()
    }

    /// Looks at `target` for `dt` seconds, during which everything moved steadily to where it is now.
    pub fn update(
        &mut self,
        dt: f64,
        root: Pose,
        animated: &Posture,
        target: Option<Target>,
    ) -> GazePose {
        self.update_among(dt, root, animated, &Surroundings::singling_out(&target))
    }

    /// The same among several targets, or among geometry.
    pub fn update_among(
        &mut self,
        dt: f64,
        root: Pose,
        animated: &Posture,
        surroundings: &Surroundings<'_>,
    ) -> GazePose {
        self.update_with(dt, root, animated, surroundings, None)
    }

    /// The same, and also reports the pose at each of `instants`, in rising seconds from the start
    /// of the update. Sampling does not change the result.
    pub fn update_sampled(
        &mut self,
        dt: f64,
        root: Pose,
        animated: &Posture,
        surroundings: &Surroundings<'_>,
        instants: impl IntoIterator<Item = f64>,
        mut report: impl FnMut(f64, &GazePose),
    ) -> GazePose {
        let samples = Samples { instants: &mut instants.into_iter(), report: &mut report, dt };
        self.update_with(dt, root, animated, surroundings, Some(samples))
    }

    fn update_with(
        &mut self,
        dt: f64,
        root: Pose,
        animated: &Posture,
        surroundings: &Surroundings<'_>,
        samples: Option<Samples<'_>>,
    ) -> GazePose {
        self.pose.forget_news();
        if is_time_step(dt) {
            self.advance(dt, root, animated, surroundings, samples);
        }
        self.pose
    }

    /// Says that the character or its targets got where they are at once, as in a teleport or a
    /// shift of the origin, so that this is not taken for motion.
    pub fn teleport(
        &mut self,
        root: Pose,
        animated: &Posture,
        surroundings: &Surroundings<'_>,
    ) -> GazePose {
        self.advance(0.0, root, animated, surroundings, None);
        self.pose
    }

    fn advance(
        &mut self,
        dt: f64,
        root: Pose,
        animated: &Posture,
        surroundings: &Surroundings<'_>,
        samples: Option<Samples<'_>>,
    ) {
        self.take_targets(surroundings.targets);
        let update =
            Update { dt, root, animated, targets: &self.targets, people: &[], surroundings };
        self.pose = self.state.update(&self.resolved, &update, &mut self.dropped_inputs, samples);
    }

    /// Pairs each target with its last position, reusing the list. A glance whose target is missing ends.
    fn take_targets(&mut self, targets: &[Target]) {
        let glancing_at = self.glancing_at();
        self.glanced_at.take_if(|it| Some(it.id) != glancing_at);
        let glanced_at =
            self.glanced_at.as_ref().filter(|it| targets.iter().all(|other| other.id != it.id));
        let mut kept = 0;
        for target in targets.iter().chain(glanced_at) {
            let known = (kept..self.targets.len())
                .find(|index| self.targets[*index].target.id == target.id);
            let is_dropped = !is_position(target.position) || !target.interest.is_finite();
            self.dropped_inputs = self.dropped_inputs.saturating_add(is_dropped.into());
            let last = known.map(|index| self.targets[index].target.position);
            let Some(mut tracked) = MovingTarget::new(*target, last) else { continue };
            if self.state.conduct.is_some() {
                tracked.looked = known.and_then(|index| self.targets[index].target.look());
            }
            let index = known.unwrap_or(self.targets.len());
            if known.is_none() {
                self.targets.push(tracked);
            }
            if index != kept {
                self.targets[index] = self.targets[kept];
            }
            self.targets[kept] = tracked;
            kept += 1;
        }
        self.targets.truncate(kept);
        if glancing_at.is_some_and(|id| self.targets.iter().all(|it| it.target.id != id)) {
            self.state.attention.end_glance();
            self.dropped_inputs = self.dropped_inputs.saturating_add(1);
        }
    }
}

eyeline_math::saved! {
    stored struct SavedGaze("Gaze") for Gaze {
        nature as resolved: SavedResolvedSettings,
        looker as state: SavedGazeState,
        targets: Vec<SavedMovingTarget>,
        #[optional]
        glanced_at: Option<Target>,
        pose: GazePose,
        dropped_inputs: u64,
    }
}
