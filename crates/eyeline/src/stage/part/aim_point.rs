//! The point that a camera aims at, as a part that others can look at and follow.

use eyeline_camera::kind::{Common, Link, PartSettings, Placement, Role};
use eyeline_camera::{MessageError, Subject};
use eyeline_math::settings::Checked;
use eyeline_math::{Pose, SettingsError, Up, Validate, Vec3, settings};

use super::{CameraKinds, LivePart, Message, Placed, Step};

settings! {
    /// For a part that is at a camera's [`aim_point`](eyeline_camera::View::aim_point), which no shake moves.
    pub struct AimPointSettings("AimPoint") {
        /// The camera whose line of sight it marks. This is required.
        camera: Option<String> = None, with_camera(name) names Camera;
        /// How far along that line the point is when nothing is hit.
        reach: f32 = 100.0, with_reach(f32) [positive] in "m";
    }
}

impl PartSettings for AimPointSettings {
    fn up(&self) -> Up {
        Up::Y
    }

    fn common(&mut self) -> Common<'_> {
        Common::default().with(Link::required("camera", &mut self.camera, Role::Camera))
    }
}

#[derive(Clone, Debug, Default)]
pub(crate) struct AimPoint {
    point: Vec3,
}

impl LivePart for AimPoint {
    type Settings = AimPointSettings;

    fn is_camera() -> bool {
        false
    }

    fn start(settings: AimPointSettings, _: u64, _: &CameraKinds) -> Result<Self, SettingsError> {
        settings.validate().map(|()| Self::default())
    }

    fn configure(&mut self, _: &AimPointSettings, new: &AimPointSettings) -> Checked {
        new.validate()
    }

    fn runs_on(&self, _: &AimPointSettings) -> bool {
        true
    }

    fn start_here(&self, _: &mut AimPointSettings, _: &Placement) {}

    fn step(&mut self, settings: &AimPointSettings, step: &Step<'_>) -> Placed {
        if let Some(view) = step.context.subjects.first().and_then(|camera| camera.view) {
            self.point = view.aim_point(step.context.scene, settings.reach);
        }
        Placed { subject: Subject::at(self.point), frame: Pose::at(self.point) }
    }

    fn handle(&mut self, _: Message<'_>) -> Result<(), MessageError> {
        Err(MessageError::NotTaken)
    }

    fn shift_origin(&mut self, offset: Vec3) {
        self.point += offset;
    }
}

eyeline_math::saved! {
    struct SavedAimPoint("AimPoint") for AimPoint {
        point: Vec3,
    }
}
