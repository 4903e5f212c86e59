use eyeline_math::settings::Checked;
use eyeline_math::{Angle, Axes, Orientation, SettingsError, Up, Validate, Vec3, settings};

use crate::camera::accessors;
use crate::collision::{Collider, SavedCollider};
use crate::kind::{CameraKind, Common, PartSettings};
use crate::view::{MountTurn, SavedMountTurn};
use crate::{Camera, CollisionSettings, Context, Lens, View};

settings! {
    /// For a [`LockedOff`] camera.
    pub struct LockedOffSettings("LockedOff") {
        /// Where it stands, or where it sits on its parent.
        position: Vec3 = Vec3::ZERO, with_position in "m";
        /// The yaw that it faces.
        yaw: Angle = Angle::ZERO, with_yaw;
        /// Its pitch. A negative pitch looks down.
        pitch: Angle = Angle::ZERO, with_pitch;
        /// Its roll. A positive roll lifts its right side.
        roll: Angle = Angle::ZERO, with_roll;
        /// A point to face, in place of `yaw` and `pitch`. Blends go round it.
        look_at: Option<Vec3> = None, with_look_at in "m" try "(0, 0, -1)";
        /// The world's up direction.
        up: Up = Up::Y, with_up;
        /// The lens.
        lens: Lens = Lens::default(), with_lens;
        /// A part that it moves and turns with. Its own positions and angles are then relative to that
        /// part.
        parent: Option<String> = None, with_parent(name) names Part;
        /// Keeps the camera out of the scene's geometry. Off a stage, only [`Camera::step`] gives it a
        /// scene.
        collision: Option<CollisionSettings> = None, with_collision;
    }
}

/// A camera on a tripod, which follows nothing and takes no input.
///
/// ```
/// use eyeline_camera::{LockedOff, LockedOffSettings};
/// use eyeline_math::Vec3;
///
/// let settings = LockedOffSettings::default().with_position([0.0, 3.0, 3.0]).with_look_at(Vec3::ZERO);
/// assert!((LockedOff::new(settings)?.view().angles.pitch.to_degrees() + 45.0).abs() < 1e-3);
/// # Ok::<(), eyeline_math::SettingsError>(())
/// ```
#[derive(Clone, Debug)]
pub struct LockedOff {
    settings: LockedOffSettings,
    /// How far the world's origin has been shifted.
    origin: Vec3,
    mount_turn: MountTurn,
    collider: Collider,
    view: View,
}

impl LockedOff {
    /// It has its view at once.
    pub fn new(settings: LockedOffSettings) -> Result<Self, SettingsError> {
        settings.validate()?;
        let (origin, mount_turn, collider, view) = Default::default();
        let mut camera = Self { settings, origin, mount_turn, collider, view };
        camera.step(0.0, &Context::new(&[]));
        Ok(camera)
    }

    accessors!(LockedOffSettings);

    /// Replaces the settings, from the next [`step`](Camera::step).
    pub fn set_settings(&mut self, settings: LockedOffSettings) -> Result<(), SettingsError> {
        settings.validate().map(|()| self.settings = settings)
    }
}

impl Camera for LockedOff {
    fn step(&mut self, dt: f64, context: &Context<'_>) -> View {
        if context.allows(dt) {
            let LockedOffSettings { position, yaw, pitch, roll, look_at, up, lens, .. } =
                self.settings;
            let (axes, own) = (Axes::new(up), Orientation::new(yaw, pitch, roll));
            let angles = look_at.map_or(own, |point| own.facing(axes.to_local(point - position)));
            let mut view = View { focus: look_at, ..View::new(position, angles, &axes, lens) };
            view.shift_origin(self.origin);
            self.view = view.mounted(context, &axes, &mut self.mount_turn);
            self.collider.apply(dt, self.settings.collision.as_ref(), &mut self.view, context);
        }
        self.view
    }

    fn shift_origin(&mut self, offset: Vec3) {
        self.origin += offset;
    }
}

impl PartSettings for LockedOffSettings {
    fn up(&self) -> Up {
        self.up
    }

    fn common(&mut self) -> Common<'_> {
        Common {
            position: Some(&mut self.position),
            angles: Some([&mut self.yaw, &mut self.pitch, &mut self.roll]),
            ..Common::of_camera(&mut self.parent, &mut self.lens)
        }
    }
}

impl CameraKind for LockedOff {
    type Settings = LockedOffSettings;

    fn start(settings: LockedOffSettings, _: u64) -> Result<Self, SettingsError> {
        Self::new(settings)
    }

    fn configure(&mut self, _: &LockedOffSettings, new: LockedOffSettings) -> Checked {
        self.set_settings(new)
    }

    fn runs_on(&self, settings: &LockedOffSettings) -> bool {
        self.settings == *settings
    }
}

eyeline_math::saved! {
    stored struct SavedLockedOff("LockedOff") for LockedOff {
        settings: LockedOffSettings,
        origin: Vec3,
        mount_turn: SavedMountTurn,
        collider: SavedCollider,
        view: View,
    }
}
