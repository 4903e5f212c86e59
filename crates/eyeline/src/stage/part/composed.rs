//! A camera that is a line of stages.

use std::mem::discriminant;

use eyeline_camera::kind::{Common, Name, PartSettings, Placement, Role};
use eyeline_camera::{CameraChannel, CameraMessage, Director, MessageError, OrbitSettings};
use eyeline_math::settings::{Checked, require};
use eyeline_math::{Random, SettingsError, Up, Vec3, settings};

use super::{CameraKinds, LivePart, Message, Part, Placed, SavedState, State, Step};

settings! {
    /// For a camera that is made of stages. Each edits the view of the one before, which never sees that.
    ///
    /// ```
    /// use eyeline::prelude::*;
    /// use eyeline::stage::ComposedSettings;
    ///
    /// let in_rust = ComposedSettings::new(OrbitSettings::default().with_target("hero"))
    ///     .aimed_by(FrameSettings::default().with_target("enemy"))
    ///     .followed_by(CollisionSettings::default().with_avoid(AvoidSettings::default()));
    /// let in_ron = r#"Composed(body: Orbit(target: "hero"), aim: Frame(target: "enemy"), then: [Collide(avoid: ())])"#;
    /// assert_eq!(in_rust, eyeline::settings::from_str(in_ron)?);
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub struct ComposedSettings("Composed") {
        /// Any camera that makes its own view. Its parent, lens and up direction are those of the whole.
        body: Box<Part> = Box::new(OrbitSettings::default().into()), with_body;
        /// A `Frame` or a `Custom` stage that turns the body's view.
        aim: Option<Box<Part>> = None, with_aim try "Frame()";
        /// Stages that correct the view, in order: `Frame`, `Confine`, `Collide`, `Shake`, `PixelSnap` or
        /// `Custom`.
        then: Vec<Part> = vec![], with_then;
    }
    checked by stages_fit
}

impl ComposedSettings {
    /// With this body and nothing after it.
    #[must_use]
    pub fn new(body: impl Into<Part>) -> Self {
        Self { body: Box::new(body.into()), aim: None, then: Vec::new() }
    }

    /// With this aim.
    #[must_use]
    pub fn aimed_by(self, aim: impl Into<Part>) -> Self {
        Self { aim: Some(Box::new(aim.into())), ..self }
    }

    /// With one more correction.
    #[must_use]
    pub fn followed_by(mut self, stage: impl Into<Part>) -> Self {
        self.then.push(stage.into());
        self
    }

    /// The body and then each stage, in the order in which they run.
    pub fn line(&self) -> impl Iterator<Item = &Part> {
        [&*self.body].into_iter().chain(self.aim.as_deref()).chain(&self.then)
    }

    /// The path with dots to a place in the [`line`](Self::line), such as `then.0`.
    #[must_use]
    pub fn path(&self, place: usize) -> String {
        match place.checked_sub(1 + usize::from(self.aim.is_some())) {
            Some(index) => format!("then.{index}"),
            None => ["body", "aim"][place].into(),
        }
    }

    fn blame<T>(&self, place: usize, result: Result<T, SettingsError>) -> Result<T, SettingsError> {
        result.map_err(|error| self.path(place).rsplit('.').fold(error, SettingsError::within))
    }
}

fn stages_fit(settings: &ComposedSettings) -> Checked {
    let body = &*settings.body;
    let places_itself = body.is_camera()
        && !body.is_stage()
        && !matches!(body, Part::Headset(_) | Part::Composed(_));
    settings.blame(
        0,
        require(places_itself, || {
            "must be a camera that makes its own view, such as `Orbit` or `Rail`".into()
        }),
    )?;
    for (place, stage) in settings.line().enumerate().skip(1) {
        let problem = match stage {
            _ if place == 1
                && settings.aim.is_some()
                && !matches!(stage, Part::Frame(_) | Part::Custom(_)) =>
            {
                "must be a `Frame` or a `Custom` stage"
            }
            Part::Shake(shake) if shake.camera.is_some() => {
                "shakes the stages before it, so it takes no `camera`"
            }
            Part::Shake(shake) if shake.up != body.up() => "must have the same `up` as the body",
            Part::Custom(custom) if custom.parent.is_some() => {
                "rides what the body does, so it takes no `parent`"
            }
            Part::Shake(_) | Part::Custom(_) => continue,
            _ if stage.is_stage() => continue,
            _ => "must be a stage: `Frame`, `Confine`, `Collide`, `Shake`, `PixelSnap` or `Custom`",
        };
        return settings.blame(place, Err(SettingsError::new(problem)));
    }
    Ok(())
}

/// What the part at a place in the line has in common with others. A stage gets its view from the line.
fn common_at(place: usize, part: &mut Part) -> Common<'_> {
    let mut common = part.common();
    common.links.retain(|link| place == 0 || link.role != Role::Camera);
    common
}

impl PartSettings for ComposedSettings {
    fn up(&self) -> Up {
        self.body.up()
    }

    fn common(&mut self) -> Common<'_> {
        let paths: Vec<_> = (0..self.line().count()).map(|place| self.path(place)).collect();
        let line =
            [&mut *self.body].into_iter().chain(self.aim.as_deref_mut()).chain(&mut self.then);
        let mut whole = Common::default();
        for (place, part) in line.enumerate() {
            let mut own = common_at(place, part);
            own.links
                .iter_mut()
                .for_each(|link| link.field = format!("{}.{}", paths[place], link.field));
            if place == 0 { whole = own } else { whole.links.append(&mut own.links) }
        }
        whole
    }
}

#[derive(Clone, Debug)]
pub(crate) struct Composed {
    /// Each with how many of the camera's subjects are its own.
    line: Vec<(State, usize)>,
    seed: u64,
}

fn subject_count(place: usize, part: &Part) -> usize {
    let mut copy = part.clone();
    common_at(place, &mut copy)
        .links
        .iter()
        .filter(|link| !matches!(link.name, Name::Optional(None)))
        .count()
}

impl Composed {
    pub fn restore_kinds(&mut self, kinds: &CameraKinds) -> Checked {
        self.line.iter_mut().try_for_each(|(state, _)| state.restore_kind(kinds))
    }

    fn start_at(
        &self,
        place: usize,
        part: &Part,
        kinds: &CameraKinds,
    ) -> Result<State, SettingsError> {
        State::start(
            part.clone(),
            Random::new(self.seed, "stages").skipped(place as u64).bits(),
            kinds,
        )
    }
}

impl LivePart for Composed {
    type Settings = ComposedSettings;

    fn is_camera() -> bool {
        true
    }

    fn start(
        settings: ComposedSettings,
        seed: u64,
        kinds: &CameraKinds,
    ) -> Result<Self, SettingsError> {
        let mut new = Self { line: Vec::new(), seed };
        for (place, part) in settings.line().enumerate() {
            new.line.push((
                settings.blame(place, new.start_at(place, part, kinds))?,
                subject_count(place, part),
            ));
        }
        Ok(new)
    }

    /// Each stage keeps the state of the first old one of its kind, so stages can come and go.
    fn configure(&mut self, old: &ComposedSettings, new: &ComposedSettings) -> Checked {
        let mut left: Vec<_> = old.line().zip(&self.line).map(Some).collect();
        let mut line = Vec::new();
        for (place, part) in new.line().enumerate() {
            let is_same_kind = |(old, _): &mut (&Part, _)| match (*old, part) {
                (Part::Custom(old), Part::Custom(new)) => old.kind == new.kind,
                (old, new) => discriminant(old) == discriminant(new),
            };
            let peers = if place == 0 { &mut left[..1] } else { &mut left[1..] };
            let state = match peers.iter_mut().find_map(|it| it.take_if(is_same_kind)) {
                Some((old, (state, _))) => {
                    let mut state = state.clone();
                    state.configure(old, part).map(|()| state)
                }
                None if place == 0 => Err(super::other_kind()),
                None if matches!(part, Part::Custom(_)) => Err(SettingsError::new(
                    "is a new custom stage; add the camera again to give it one",
                )),
                None => self.start_at(place, part, &CameraKinds::default()),
            };
            line.push((new.blame(place, state)?, subject_count(place, part)));
        }
        self.line = line;
        Ok(())
    }

    fn runs_on(&self, settings: &ComposedSettings) -> bool {
        let agrees = |((place, part), (state, count)): ((usize, &Part), &(State, usize))| {
            state.runs_on(part) && *count == subject_count(place, part)
        };
        settings.line().count() == self.line.len()
            && settings.line().enumerate().zip(&self.line).all(agrees)
    }

    fn start_here(&self, settings: &mut ComposedSettings, here: &Placement) {
        // With an aim, the view's angles are not the body's.
        if settings.aim.is_none() {
            self.line[0].0.start_here(&mut settings.body, here);
        }
    }

    fn step(&mut self, settings: &ComposedSettings, step: &Step<'_>) -> Placed {
        let (mut context, mut subjects) = (*step.context, step.context.subjects);
        for (part, (state, count)) in settings.line().zip(&mut self.line) {
            (context.subjects, subjects) = subjects.split_at_checked(*count).unwrap_or_default();
            let mut shot = state.step(part, &Step { context: &context, ..*step }).subject;
            shot.teleported = step.teleported;
            context.shot = Some(shot);
        }
        let overshoots = self.line.iter().filter_map(|(state, _)| state.part().overshoot());
        if let Some(overshoot) = overshoots.reduce(|a, b| a + b) {
            _ = self.line[0]
                .0
                .part_mut()
                .handle(Message::Camera(CameraMessage::HeldBack(overshoot)));
        }
        let shot = context.shot.unwrap_or_default();
        Placed::new(shot, shot.pose, settings.up())
    }

    fn handle(&mut self, message: Message<'_>) -> Result<(), MessageError> {
        let mut answers = self.line.iter_mut().map(|(state, _)| state.part_mut().handle(message));
        if matches!(message, Message::Camera(it) if it.is_for_every_stage()) {
            return answers.fold(Err(MessageError::NotTaken), Result::or);
        }
        answers
            .find(|answer| *answer != Err(MessageError::NotTaken))
            .unwrap_or(Err(MessageError::NotTaken))
    }

    fn shift_origin(&mut self, offset: Vec3) {
        self.line.iter_mut().for_each(|(state, _)| state.part_mut().shift_origin(offset));
    }

    fn channels(&self, report: &mut dyn FnMut(CameraChannel)) {
        self.line.iter().for_each(|(state, _)| state.part().channels(report));
    }

    fn as_director(&self) -> Option<&Director> {
        self.line[0].0.part().as_director()
    }

    fn is_steered(&self) -> bool {
        self.line[0].0.part().is_steered()
    }

    fn is_random(&self) -> bool {
        self.line.iter().any(|(state, _)| state.part().is_random())
    }
}

eyeline_math::saved! {
    struct SavedComposed("Composed") for Composed {
        line: Vec<(SavedState, usize)>,
        seed: u64,
    }
}
