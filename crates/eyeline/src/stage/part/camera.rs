//! Any built-in camera as a part.

use eyeline_camera::kind::{CameraKind, PartSettings, Placement};
use eyeline_camera::{Camera, CameraChannel, Director, MessageError, Subject};
use eyeline_math::settings::Checked;
use eyeline_math::{SettingsError, Up, Vec3};

use super::{CameraKinds, LivePart, Message, Placed, Step};

impl<C: CameraKind> LivePart for C {
    type Settings = C::Settings;

    fn is_camera() -> bool {
        true
    }

    fn is_stage() -> bool {
        C::IS_STAGE
    }

    fn start(settings: C::Settings, seed: u64, _: &CameraKinds) -> Result<Self, SettingsError> {
        CameraKind::start(settings, seed)
    }

    fn configure(&mut self, old: &C::Settings, new: &C::Settings) -> Checked {
        CameraKind::configure(self, old, new.clone())
    }

    fn runs_on(&self, settings: &C::Settings) -> bool {
        CameraKind::runs_on(self, settings)
    }

    fn start_here(&self, settings: &mut C::Settings, here: &Placement) {
        CameraKind::start_here(self, settings, here);
    }

    fn step(&mut self, settings: &C::Settings, step: &Step<'_>) -> Placed {
        film(Some(self), settings.up(), step)
    }

    fn handle(&mut self, message: Message<'_>) -> Result<(), MessageError> {
        tell(self, message)
    }

    fn shift_origin(&mut self, offset: Vec3) {
        Camera::shift_origin(self, offset);
    }

    fn channels(&self, report: &mut dyn FnMut(CameraChannel)) {
        Camera::channels(self, report);
    }

    fn as_director(&self) -> Option<&Director> {
        CameraKind::as_director(self)
    }

    fn is_steered(&self) -> bool {
        C::IS_STEERED
    }

    fn overshoot(&self) -> Option<Vec3> {
        Camera::overshoot(self)
    }

    fn is_random(&self) -> bool {
        C::IS_RANDOM
    }
}

/// The view holds still if there is no camera, or if its pose is not finite: a custom camera's NaN
/// must not reach what follows it.
pub(super) fn film(camera: Option<&mut dyn Camera>, up: Up, step: &Step<'_>) -> Placed {
    let seen = camera.map(|camera| Subject::from(camera.step(step.interval.dt, step.context)));
    let subject = match seen {
        Some(seen) if seen.pose.is_valid() => seen,
        _ => step.last_view.copied().unwrap_or_default().into(),
    };
    Placed::new(subject, subject.pose, up)
}

pub(super) fn tell(camera: &mut dyn Camera, message: Message<'_>) -> Result<(), MessageError> {
    match message {
        Message::Camera(message) => camera.handle(message),
        _ => Err(MessageError::NotTaken),
    }
}
