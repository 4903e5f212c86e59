use eyeline_math::glam::{DQuat, DVec3};
use eyeline_math::settings::Checked;
use eyeline_math::{
    Angle, Axes, Decay, Intent, Orientation, Pose, SettingsError, Up, Validate, Vec3, is_position,
    settings, sub_steps,
};

use crate::camera::{accessors, frame_time};
use crate::collision::{Collider, SavedCollider};
use crate::kind::{CameraKind, Common, PartSettings, Placement};
use crate::view::{MountTurn, SavedMountTurn};
use crate::{
    Camera, CameraMessage, CollisionSettings, Context, Lens, MessageError, View, ViewChange,
};

settings! {
    /// For a [`FreeFlight`] camera.
    pub struct FreeFlightSettings("FreeFlight") {
        /// Where it starts.
        position: Vec3 = Vec3::ZERO, with_position in "m";
        /// The yaw it starts with.
        yaw: Angle = Angle::ZERO, with_yaw;
        /// The pitch it starts with.
        pitch: Angle = Angle::ZERO, with_pitch;
        /// The roll it starts with.
        roll: Angle = Angle::ZERO, with_roll;
        /// Its flying speed.
        speed: f32 = 5.0, with_speed(f32) [non_negative] in "m/s";
        /// The half-life with which it speeds up and slows down.
        move_half_life: f64 = 0.0, with_move_half_life [non_negative] in "s";
        /// The up direction that its angles are given and reported in. This does not limit how it flies.
        up: Up = Up::Y, with_up;
        /// The lens.
        lens: Lens = Lens::default(), with_lens;
        /// A part that it moves and turns with. Its own positions and angles are then relative to that
        /// part.
        parent: Option<String> = None, with_parent(name) names Part;
        /// Makes the camera slide along the scene's geometry. Off a stage, only [`Camera::step`] gives it a
        /// scene.
        collision: Option<CollisionSettings> = None, with_collision;
    }
}

/// A camera with six degrees of freedom: it moves and turns about its own axes, and can loop.
///
/// ```
/// use eyeline_camera::{FreeFlight, FreeFlightSettings};
/// use eyeline_math::{Intent, TurnRate, Vec3};
///
/// let mut ship = FreeFlight::new(FreeFlightSettings::default())?;
/// // Half a loop leaves it upside down.
/// let pulling_up = Intent::default().with_look_rate(TurnRate::degrees_per_second(0.0, 90.0, 0.0));
/// assert!(ship.update(2.0, pulling_up).basis.up.abs_diff_eq(Vec3::NEG_Y, 1e-4));
/// # Ok::<(), eyeline_math::SettingsError>(())
/// ```
#[derive(Clone, Debug)]
pub struct FreeFlight {
    settings: FreeFlightSettings,
    position: DVec3,
    /// The one camera whose state is not angles, since it has no up to measure them from.
    rotation: DQuat,
    /// Along its own axes.
    velocity: Vec3,
    angles: Orientation,
    mount_turn: MountTurn,
    collider: Collider,
    view: View,
}

impl FreeFlight {
    /// At rest.
    pub fn new(settings: FreeFlightSettings) -> Result<Self, SettingsError> {
        settings.validate()?;
        let angles = Orientation::new(settings.yaw, settings.pitch, settings.roll);
        let view = View::new(settings.position, angles, &Axes::new(settings.up), settings.lens);
        let (position, rotation) = (settings.position.into(), view.basis.rotation().as_dquat());
        Ok(Self {
            settings,
            position,
            rotation,
            velocity: Vec3::ZERO,
            angles,
            mount_turn: MountTurn::default(),
            collider: Collider::default(),
            view,
        })
    }

    accessors!(FreeFlightSettings);

    /// Replaces the settings and keeps the state, but a changed starting position or angle is jumped to.
    pub fn set_settings(&mut self, settings: FreeFlightSettings) -> Result<(), SettingsError> {
        let fresh = Self::new(settings)?;
        let (new, old) = (&fresh.settings, &self.settings);
        if new.position != old.position {
            self.position = fresh.position;
        }
        if (new.yaw, new.pitch, new.roll) != (old.yaw, old.pitch, old.roll) {
            self.rotation = fresh.rotation;
        }
        self.settings = fresh.settings;
        Ok(())
    }

    /// Flies as `intent` asks for `dt` seconds.
    pub fn update(&mut self, dt: f64, intent: Intent) -> View {
        self.step(frame_time(dt), &Context::new(&[]).with_intent(intent))
    }

    /// Puts it somewhere else from the next update, keeping its direction and speed.
    pub fn teleport(&mut self, position: impl Into<Vec3>) {
        self.position = Some(position.into())
            .filter(|point| is_position(*point))
            .map_or(self.position, DVec3::from);
    }

    /// Turns to a yaw or a pitch at once, from the next update. A `radius` or a `center` is an error.
    pub fn set_view(&mut self, change: ViewChange) -> Result<(), SettingsError> {
        change.validate().and(change.check_only_turns())?;
        self.angles.yaw = change.yaw.unwrap_or(self.angles.yaw);
        self.angles.pitch = change.pitch.unwrap_or(self.angles.pitch);
        self.rotation = Axes::new(self.settings.up).basis(self.angles).rotation().as_dquat();
        Ok(())
    }
}

/// The rotation by `|degrees|` about `degrees`.
pub(crate) fn spin(degrees: DVec3) -> DQuat {
    let (sin, cos) = Angle::degrees(degrees.length() / 2.0).sin_cos();
    DQuat::from_vec4((degrees.normalize_or_zero() * sin).extend(cos))
}

impl Camera for FreeFlight {
    fn step(&mut self, dt: f64, context: &Context<'_>) -> View {
        if !context.allows(dt) {
            return self.view;
        }
        let (intent, from) = (context.intent.or_idle(), self.position.as_vec3());
        let (look, rate) = (intent.look, intent.look_rate);
        self.rotation *= spin(DVec3::new(look.pitch.to_degrees(), look.yaw.to_degrees(), 0.0));

        let steps = sub_steps(dt, 480.0);
        let dt = dt / f64::from(steps);
        let half_turn = spin(
            DVec3::new(rate.pitch.to_degrees(), rate.yaw.to_degrees(), rate.roll.to_degrees()) * dt
                / 2.0,
        );
        let (goal, decay) =
            (intent.flight() * self.settings.speed, Decay::new(self.settings.move_half_life, dt));
        for _ in 0..if dt > 0.0 { steps } else { 0 } {
            let mean_velocity = goal + (self.velocity - goal) * decay.lag as f32;
            self.velocity = goal + decay.vector(self.velocity - goal, Vec3::ZERO);
            self.rotation *= half_turn;
            self.position += self.rotation * mean_velocity.as_dvec3() * dt;
            self.rotation *= half_turn;
        }
        self.rotation = self.rotation.normalize();

        let (axes, pose) = (
            Axes::new(self.settings.up),
            Pose::new(self.position.as_vec3(), self.rotation.as_quat()),
        );
        let view = View::from_pose(pose, self.angles, &axes, self.settings.lens);
        self.angles = view.angles;
        self.view = view.mounted(context, &axes, &mut self.mount_turn);
        match &self.settings.collision {
            Some(collision) => {
                let short =
                    self.collider.stop_at_walls(collision, from, None, &mut self.view, context);
                self.position -= short.as_dvec3();
            }
            None => self.collider.apply(dt, None, &mut self.view, context),
        }

        self.view
    }

    fn handle(&mut self, message: CameraMessage<'_>) -> Result<(), MessageError> {
        match message {
            CameraMessage::MoveTo(position) => self.teleport(position),
            CameraMessage::SetView(change) => self.set_view(change)?,
            CameraMessage::TakeHeading(yaw, pitch) => {
                self.set_view(ViewChange::to_heading(self.angles, &self.view, yaw, pitch))?
            }
            CameraMessage::HeldBack(overshoot) => self.position -= overshoot.as_dvec3(),
            _ => return Err(MessageError::NotTaken),
        }
        Ok(())
    }

    fn shift_origin(&mut self, offset: Vec3) {
        self.position += offset.as_dvec3();
    }
}

impl PartSettings for FreeFlightSettings {
    fn up(&self) -> Up {
        self.up
    }

    fn common(&mut self) -> Common<'_> {
        let angles = Some([&mut self.yaw, &mut self.pitch, &mut self.roll]);
        Common {
            position: Some(&mut self.position),
            angles,
            ..Common::of_camera(&mut self.parent, &mut self.lens)
        }
    }
}

impl CameraKind for FreeFlight {
    type Settings = FreeFlightSettings;
    const IS_STEERED: bool = true;

    fn start(settings: FreeFlightSettings, _: u64) -> Result<Self, SettingsError> {
        Self::new(settings)
    }

    fn configure(&mut self, _: &FreeFlightSettings, new: FreeFlightSettings) -> Checked {
        self.set_settings(new)
    }

    fn runs_on(&self, settings: &FreeFlightSettings) -> bool {
        self.settings == *settings
    }

    fn start_here(&self, settings: &mut Self::Settings, here: &Placement) {
        here.copy_position(&mut settings.position);
        here.copy_angles([&mut settings.yaw, &mut settings.pitch, &mut settings.roll]);
    }
}

eyeline_math::saved! {
    stored struct SavedFreeFlight("FreeFlight") for FreeFlight {
        settings: FreeFlightSettings,
        position: DVec3,
        rotation: DQuat,
        velocity: Vec3,
        angles: Orientation,
        winding as mount_turn: SavedMountTurn,
        view: View,
        #[optional]
        collider: SavedCollider,
    }
}
