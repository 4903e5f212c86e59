use eyeline_math::{Intent, OpenSpace, Pose, Scene, Vec3, is_position, is_time_step};

use crate::{CameraMessage, MessageError, Then, View};

/// What a stage asks of a camera. Implement it to have your own blended and simulated.
///
/// ```
/// use eyeline_camera::{Camera, Context, Lens, Subject, View};
/// use eyeline_math::{Axes, Orientation, Vec3};
///
/// /// Looks straight down from 10 m above its subject.
/// struct Overhead;
///
/// impl Camera for Overhead {
///     fn step(&mut self, _dt: f64, context: &Context<'_>) -> View {
///         let subject = context.subjects.first().map_or(Vec3::ZERO, |it| it.pose.position);
///         let down = Orientation::degrees(0.0, -90.0, 0.0);
///         View::new(subject + Vec3::Y * 10.0, down, &Axes::default(), Lens::default())
///     }
/// }
///
/// let view = Overhead.step(0.1, &Context::new(&[Subject::at([3.0, 0.0, 0.0])]));
/// assert_eq!(view.position, Vec3::new(3.0, 10.0, 0.0));
/// ```
pub trait Camera {
    /// Advances by `dt` seconds, during which the mount and the subjects moved steadily to where
    /// `context` has them.
    ///
    /// A `dt` of 0 is an instant: whatever changed has jumped. The first call is an instant in
    /// which every subject is `teleported`.
    fn step(&mut self, dt: f64, context: &Context<'_>) -> View;

    /// Moves every world position that it holds by `offset`, because the whole world has moved.
    /// An instant with `teleported` subjects follows.
    fn shift_origin(&mut self, offset: Vec3) {
        let _ = offset;
    }

    /// Acts on a command that was addressed to it, and changes nothing if it returns an error.
    ///
    /// A stage also calls this on a copy, to refuse a wrong command as soon as it is queued.
    fn handle(&mut self, message: CameraMessage<'_>) -> Result<(), MessageError> {
        let _ = message;
        Err(MessageError::NotTaken)
    }

    /// Reports values of its own, which become columns of a trace that expectations can check. It
    /// must report the same names in the same order every time.
    fn channels(&self, report: &mut dyn FnMut(CameraChannel)) {
        let _ = report;
    }

    /// For a stage that confines a view, how far outside that view was in the last step, in the
    /// mount's frame. The camera at the start of the line gets it as [`CameraMessage::HeldBack`].
    fn overshoot(&self) -> Option<Vec3> {
        None
    }

    /// This camera with a stage after it, which finds its view in [`Context::shot`] and edits it.
    fn then<S: Camera>(self, stage: S) -> Then<Self, S>
    where
        Self: Sized,
    {
        Then::new(self, stage)
    }
}

/// A value that a camera reports besides its view.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct CameraChannel {
    /// What follows the camera's name and a dot, such as `tension`.
    pub name: &'static str,
    /// Such as `m` or `deg`, or empty.
    pub unit: &'static str,
    /// `None` leaves the cell empty.
    pub value: Option<f64>,
}

impl CameraChannel {
    /// From its name, its unit and its value now.
    #[must_use]
    pub fn new(name: &'static str, unit: &'static str, value: impl Into<Option<f64>>) -> Self {
        Self { name, unit, value: value.into() }
    }
}

/// What surrounds a camera during one step.
#[derive(Clone, Copy)]
#[non_exhaustive]
pub struct Context<'a> {
    /// What the player asks for.
    pub intent: Intent,
    /// The parent, in whose frame the camera is placed.
    pub mount: Option<Subject>,
    /// What its settings name, in the order in which they name them.
    pub subjects: &'a [Subject],
    /// What it may collide with.
    pub scene: &'a dyn Scene,
    /// For a stage of a camera, what the stages before it have made, with the view that it is to edit.
    pub shot: Option<Subject>,
    /// Where in the world the thing is that it has locked on to.
    pub lock: Option<Vec3>,
    /// False while it is among a director's cameras and is not on the screen.
    pub is_shown: bool,
    /// That, under a director that hands over. The intent then holds only movement, for a camera
    /// that is the player's body.
    pub is_muted: bool,
}

impl<'a> Context<'a> {
    /// With these subjects, and no intent, mount or geometry.
    #[must_use]
    #[inline]
    pub fn new(subjects: &'a [Subject]) -> Self {
        Self {
            intent: Intent::default(),
            mount: None,
            subjects,
            scene: &OpenSpace,
            shot: None,
            lock: None,
            is_shown: true,
            is_muted: false,
        }
    }

    /// With what the player asks for.
    #[must_use]
    #[inline]
    pub fn with_intent(self, intent: Intent) -> Self {
        Self { intent, ..self }
    }

    /// On a parent.
    #[must_use]
    #[inline]
    pub fn with_mount(self, mount: impl Into<Option<Subject>>) -> Self {
        Self { mount: mount.into(), ..self }
    }

    /// Among geometry.
    #[must_use]
    #[inline]
    pub fn with_scene(self, scene: &'a dyn Scene) -> Self {
        Self { scene, ..self }
    }

    /// For a stage that edits this view.
    #[must_use]
    #[inline]
    pub fn with_shot(self, shot: impl Into<Subject>) -> Self {
        Self { shot: Some(shot.into()), ..self }
    }

    /// Locked on to something that is here.
    #[must_use]
    #[inline]
    pub fn with_lock(self, lock: impl Into<Option<Vec3>>) -> Self {
        Self { lock: lock.into(), ..self }
    }

    /// Whether the mount, the shot or any subject was teleported.
    #[must_use]
    #[inline]
    pub fn teleported(&self) -> bool {
        self.subjects.iter().chain(&self.mount).chain(&self.shot).any(|subject| subject.teleported)
    }

    /// Whether a step can be taken at all.
    #[inline]
    pub(crate) fn allows(&self, dt: f64) -> bool {
        (dt == 0.0 || is_time_step(dt))
            && self.mount.as_ref().is_none_or(|mount| mount.pose.is_valid())
    }

    /// The view that a stage is to edit, if it has a sound one and can take this step.
    #[inline]
    pub(crate) fn view_to_edit(&self, dt: f64) -> Option<&View> {
        self.shot.as_ref().filter(|shot| shot.pose.is_valid() && self.allows(dt))?.view.as_ref()
    }

    /// Where subject number `index` is in the world, if it is given and finite.
    #[inline]
    pub(crate) fn position(&self, index: usize) -> Option<Vec3> {
        self.subjects
            .get(index)
            .map(|subject| subject.pose.position)
            .filter(|point| is_position(*point))
    }

    /// The same in the mount's frame.
    #[inline]
    pub(crate) fn local_position(&self, index: usize) -> Option<Vec3> {
        self.position(index).map(|point| self.local(point))
    }

    /// A point of the world in the mount's frame.
    #[inline]
    pub(crate) fn local(&self, point: Vec3) -> Vec3 {
        self.mount.as_ref().map_or(point, |mount| mount.pose.to_local(point))
    }

    #[inline]
    pub(crate) fn to_world(self, point: Vec3) -> Vec3 {
        self.mount.as_ref().map_or(point, |mount| mount.pose.to_world(point))
    }
}

/// Something that a camera films, follows or rides.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Subject {
    /// Where it is at the end of the step.
    pub pose: Pose,
    /// It did not travel there, so followers should keep their place relative to it.
    pub teleported: bool,
    /// Its view, if it is a camera.
    pub view: Option<View>,
    /// It has been removed, and its pose is where it last was.
    pub absent: bool,
}

impl Subject {
    /// One that has moved to a position or pose.
    #[must_use]
    #[inline]
    pub fn at(pose: impl Into<Pose>) -> Self {
        Self { pose: pose.into(), ..Self::default() }
    }

    /// One that has been teleported to a position or pose.
    #[must_use]
    pub fn teleported_to(pose: impl Into<Pose>) -> Self {
        Self { teleported: true, ..Self::at(pose) }
    }
}

impl From<View> for Subject {
    #[inline]
    fn from(view: View) -> Self {
        Self { pose: view.pose(), view: Some(view), ..Self::default() }
    }
}

/// The `dt` that an `update` hands to [`Camera::step`]. There 0 means an instant, but here it means
/// a paused game, so it becomes a NaN, which `step` ignores.
pub(crate) fn frame_time(dt: f64) -> f64 {
    if dt == 0.0 { f64::NAN } else { dt }
}

/// The accessors that every camera has.
macro_rules! accessors {
    ($settings:ty) => {
        /// The settings in use.
        #[must_use]
        pub fn settings(&self) -> &$settings {
            &self.settings
        }

        /// The view as of the last update.
        #[must_use]
        pub fn view(&self) -> $crate::View {
            self.view
        }
    };
}
pub(crate) use accessors;
