//! Targets and cameras that the game moves.

use std::marker::PhantomData;

use eyeline_camera::kind::{Common, PartSettings, Placement};
use eyeline_camera::{Lens, MessageError, Subject, View};
use eyeline_math::saved::SavedAs;
use eyeline_math::settings::Checked;
use eyeline_math::{Axes, Orientation, Pose, SettingsError, Up, Vec3, settings};

use super::motion::{Motion, SavedMotion};
use super::{CameraKinds, LivePart, Message, Placed, Step};

settings! {
    /// For a target that the game moves with [`Stage::move_to`](crate::Stage::move_to).
    pub struct MovedSettings {
        /// Where it starts.
        position: Vec3 = Vec3::ZERO, with_position in "m";
        /// How it starts turned, with +Y up.
        angles: Orientation = Orientation::ZERO, with_angles;
        /// A part that it moves and turns with. Its own positions and angles are then relative to that
        /// part.
        parent: Option<String> = None, with_parent(name) names Part;
    }
}

settings! {
    /// For a camera whose pose is read and never written: a headset, or a recording of one.
    pub struct HeadsetSettings {
        /// Where it starts.
        position: Vec3 = Vec3::ZERO, with_position in "m";
        /// How it starts turned.
        angles: Orientation = Orientation::ZERO, with_angles;
        /// The up direction that its angles are given and reported in.
        up: Up = Up::Y, with_up;
        /// The lens.
        lens: Lens = Lens::default(), with_lens;
        /// A part that it moves and turns with. Its own positions and angles are then relative to that
        /// part.
        parent: Option<String> = None, with_parent(name) names Part;
    }
}

/// What sets a moved target and a headset apart.
pub(crate) trait MovedKind: PartSettings + Send + Sync {
    const IS_CAMERA: bool;

    fn starting_pose(&self) -> Pose;

    /// What others see of it at a `pose` in the world.
    fn subject(&self, pose: Pose, last_view: Option<&View>) -> Subject;
}

impl PartSettings for MovedSettings {
    fn up(&self) -> Up {
        Up::Y
    }

    fn common(&mut self) -> Common<'_> {
        let Orientation { yaw, pitch, roll } = &mut self.angles;
        Common {
            parent: Some(&mut self.parent),
            position: Some(&mut self.position),
            angles: Some([yaw, pitch, roll]),
            ..Common::default()
        }
    }
}

impl MovedKind for MovedSettings {
    const IS_CAMERA: bool = false;

    fn starting_pose(&self) -> Pose {
        Pose::new(self.position, self.angles.rotation())
    }

    fn subject(&self, pose: Pose, _: Option<&View>) -> Subject {
        Subject::at(pose)
    }
}

impl PartSettings for HeadsetSettings {
    fn up(&self) -> Up {
        self.up
    }

    fn common(&mut self) -> Common<'_> {
        let Orientation { yaw, pitch, roll } = &mut self.angles;
        Common {
            position: Some(&mut self.position),
            angles: Some([yaw, pitch, roll]),
            ..Common::of_camera(&mut self.parent, &mut self.lens)
        }
    }
}

impl MovedKind for HeadsetSettings {
    const IS_CAMERA: bool = true;

    fn starting_pose(&self) -> Pose {
        Pose::new(self.position, Axes::new(self.up).basis(self.angles).rotation())
    }

    fn subject(&self, pose: Pose, last_view: Option<&View>) -> Subject {
        let near = last_view.map_or(self.angles, |view| view.angles);
        View::from_pose(pose, near, &Axes::new(self.up), self.lens).into()
    }
}

/// A part with settings of the kind `S`, which is wherever the game says.
#[derive(Clone, Debug)]
pub(crate) struct Moved<S>(Motion, PhantomData<S>);

impl<S: MovedKind> LivePart for Moved<S> {
    type Settings = S;

    fn is_camera() -> bool {
        S::IS_CAMERA
    }

    fn start(settings: S, _: u64, _: &CameraKinds) -> Result<Self, SettingsError> {
        Ok(Self(Motion::new(settings.starting_pose()), PhantomData))
    }

    fn configure(&mut self, old: &S, new: &S) -> Checked {
        let (old, new, pose) = (old.starting_pose(), new.starting_pose(), &mut self.0.pose);
        if new.position != old.position {
            pose.position = new.position;
        }
        if new.rotation != old.rotation {
            pose.rotation = new.rotation;
        }
        Ok(())
    }

    fn runs_on(&self, _: &S) -> bool {
        true
    }

    fn start_here(&self, settings: &mut S, here: &Placement) {
        if let Common { position: Some(position), angles: Some(angles), .. } = settings.common() {
            here.copy_position(position);
            here.copy_angles(angles);
        }
    }

    fn step(&mut self, settings: &S, step: &Step<'_>) -> Placed {
        let subject =
            settings.subject(step.to_world(self.0.advance(step.interval)), step.last_view);
        Placed::new(subject, subject.pose, settings.up())
    }

    fn handle(&mut self, message: Message<'_>) -> Result<(), MessageError> {
        self.0.handle(message)
    }

    fn shift_origin(&mut self, offset: Vec3) {
        self.0.shift_origin(offset);
    }

    fn motion(&self) -> Option<&Motion> {
        Some(&self.0)
    }

    fn motion_mut(&mut self) -> Option<&mut Motion> {
        Some(&mut self.0)
    }
}

impl<S> SavedAs<SavedMotion> for Moved<S> {
    fn save(&self) -> SavedMotion {
        self.0.save()
    }

    fn restore(form: SavedMotion) -> Result<Self, SettingsError> {
        Ok(Self(Motion::restore(form)?, PhantomData))
    }
}
