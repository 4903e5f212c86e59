use eyeline_math::glam::DVec2;
use eyeline_math::saved::{SavedAs, restore_field};
use eyeline_math::settings::{Checked, field, require};
use eyeline_math::{
    Axes, Follower, Orientation, Pose, SettingsError, Up, Validate, Vec3, is_position,
    is_time_step, settings,
};

use crate::aim::{Aim, AimRules};
use crate::camera::{accessors, frame_time};
use crate::kind::{CameraKind, Common, Link, PartSettings, Role};

use crate::collision::{Collider, SavedCollider};
use crate::{Camera, CollisionSettings, Context, FramingSettings, Lens, Subject, View};

settings! {
    /// For a [`Tracking`] camera.
    pub struct TrackingSettings("Tracking") {
        /// Where it stands, or where it sits on its `parent`.
        position: Vec3 = Vec3::ZERO, with_position in "m";
        /// The part that it films, which a stage requires.
        target: Option<String> = None, with_target(name) names Part;
        /// The half-life with which it turns to a new aim. With 0 it always points straight at the target.
        half_life: f64 = 0.1, with_half_life [non_negative] in "s";
        /// With 1 it stops without overshooting. With less it swings past the aim, and with more it creeps
        /// up to it.
        damping: f64 = 1.0, with_damping [within(0.05, 20.0)] in "ratio";
        /// The fastest that it turns.
        max_speed: Option<f64> = None, with_max_speed [positive] in "deg/s" try "180";
        /// The half-life that smooths the motion of its `parent`.
        mount_half_life: f64 = 0.0, with_mount_half_life [non_negative] in "s";
        /// Keeps the subject somewhere other than the middle of the screen. It needs a perspective lens.
        framing: Option<FramingSettings> = None, with_framing;
        /// The world's up direction. The horizon stays level however the mount tilts.
        up: Up = Up::Y, with_up;
        /// The lens.
        lens: Lens = Lens::default(), with_lens;
        /// The part that it is mounted on. Its position is then relative to that part.
        parent: Option<String> = None, with_parent(name) names Part;
        /// Keeps the camera out of the scene's geometry. Off a stage, only [`Camera::step`] gives it a
        /// scene.
        collision: Option<CollisionSettings> = None, with_collision;
    }
    checked by framing_has_perspective
}

fn framing_has_perspective(settings: &TrackingSettings) -> Checked {
    let usable = settings.framing.is_none() || !settings.lens.is_orthographic();
    field("framing", require(usable, || "needs a perspective lens".into()))
}

impl TrackingSettings {
    #[inline(always)]
    fn aim_rules(&self) -> AimRules<'_> {
        let Self { half_life, damping, max_speed, ref framing, ref lens, .. } = *self;
        AimRules::new((half_life, damping, max_speed), framing.as_ref(), lens)
    }
}

/// A camera that films something moving independently of it, as a helicopter films a car.
///
/// ```
/// use eyeline_camera::{Tracking, TrackingSettings};
///
/// let settings = TrackingSettings::default().with_position([0.0, 10.0, 0.0]);
/// let mut tower = Tracking::new(settings, [0.0, 0.0, -20.0])?;
/// // The car has moved to the right. The camera trails it at first, and then catches up.
/// let car = [5.0, 0.0, -20.0];
/// assert!(tower.update(0.1, car).world_to_screen(car).unwrap().x > 0.1);
/// assert!(tower.update(2.0, car).world_to_screen(car).unwrap().length() < 0.001);
/// # Ok::<(), eyeline_math::SettingsError>(())
/// ```
#[derive(Clone, Debug)]
pub struct Tracking {
    settings: TrackingSettings,
    axes: Axes,
    origin: Vec3,
    eye: Follower,
    subject: Vec3,
    aim: Aim,
    collider: Collider,
    view: View,
}

impl Tracking {
    /// Aimed at `subject`.
    pub fn new(
        settings: TrackingSettings,
        subject: impl Into<Vec3>,
    ) -> Result<Self, SettingsError> {
        settings.validate()?;
        let mut camera = Self {
            axes: Axes::new(settings.up),
            origin: Vec3::ZERO,
            eye: Follower::new(settings.position),
            subject: settings.position,
            aim: Aim::new(&settings.aim_rules(), Orientation::ZERO),
            collider: Collider::default(),
            view: View::default(),
            settings,
        };
        camera.view.lens = camera.settings.lens;

        camera.teleport(subject);
        Ok(camera)
    }

    accessors!(TrackingSettings);

    /// Replaces the settings and keeps the state.
    pub fn set_settings(&mut self, settings: TrackingSettings) -> Result<(), SettingsError> {
        settings.validate()?;
        self.axes = Axes::new(settings.up);
        if settings.mount_half_life == 0.0 {
            self.eye = Follower::new(self.eye.goal());
        }
        (self.view.lens, self.settings) = (settings.lens, settings);
        Ok(())
    }

    /// Follows `subject` from a fixed place for `dt` seconds.
    #[inline]
    pub fn update(&mut self, dt: f64, subject: impl Into<Vec3>) -> View {
        if !is_time_step(dt) {
            return self.view;
        }
        let subject = Some(subject.into()).filter(|point| is_position(*point));
        self.film(dt, self.settings.position + self.origin, subject.unwrap_or(self.subject))
    }

    /// Follows `subject` from a moving mount for `dt` seconds.
    pub fn update_on(&mut self, dt: f64, mount: impl Into<Pose>, subject: impl Into<Vec3>) -> View {
        self.step(
            frame_time(dt),
            &Context::new(&[Subject::at(subject.into())]).with_mount(Subject::at(mount)),
        )
    }

    /// The subject was warped here: the camera cuts to it. On a mount, use [`Camera::step`].
    pub fn teleport(&mut self, subject: impl Into<Vec3>) {
        self.step(0.0, &Context::new(&[Subject::teleported_to(subject.into())]));
    }

    #[inline(always)]
    fn film(&mut self, dt: f64, stand: Vec3, subject: Vec3) -> View {
        let is_settled = stand == self.eye.goal() && self.settings.mount_half_life == 0.0;
        let eye = if is_settled {
            stand
        } else {
            self.eye.update(dt, stand, self.settings.mount_half_life)
        };
        let sight = self.axes.to_local(subject - eye);
        self.aim.follow(&self.settings.aim_rules(), dt, sight);
        self.subject = subject;
        let angles = self.aim.angles();
        self.view.place(eye, angles, self.axes.basis(angles), Some(subject), None)
    }
}

impl Camera for Tracking {
    fn step(&mut self, dt: f64, context: &Context<'_>) -> View {
        if !context.allows(dt) {
            return self.view;
        }
        let stand = context.to_world(self.settings.position + self.origin);
        let subject = context.position(0).unwrap_or(self.subject);
        if context.teleported() {
            self.eye.teleport(stand);
            self.aim.teleport(
                &self.settings.aim_rules(),
                self.axes.to_local(subject - self.eye.position()),
            );
        }
        // Collision may have shortened the near plane.
        self.view.lens = self.settings.lens;
        self.film(dt, stand, subject);
        self.collider.apply(dt, self.settings.collision.as_ref(), &mut self.view, context);
        self.view
    }

    fn shift_origin(&mut self, offset: Vec3) {
        self.origin += offset;
        self.subject += offset;
        self.eye.teleport(self.eye.goal() + offset);
    }
}

impl PartSettings for TrackingSettings {
    fn up(&self) -> Up {
        self.up
    }

    fn common(&mut self) -> Common<'_> {
        Common {
            position: Some(&mut self.position),
            ..Common::of_camera(&mut self.parent, &mut self.lens)
        }
        .with(Link::required("target", &mut self.target, Role::Subject))
    }
}

impl CameraKind for Tracking {
    type Settings = TrackingSettings;

    fn start(settings: TrackingSettings, _: u64) -> Result<Self, SettingsError> {
        let position = settings.position;
        Self::new(settings, position)
    }

    fn configure(&mut self, _: &TrackingSettings, new: TrackingSettings) -> Checked {
        self.set_settings(new)
    }

    fn runs_on(&self, settings: &TrackingSettings) -> bool {
        self.settings == *settings
    }
}

eyeline_math::saved! {
    // Saves have the fields of the aim among the camera's own.
    form SavedTracking("Tracking") with version {
        settings: TrackingSettings,
        axes: Axes,
        origin: Vec3,
        eye: Follower,
        subject: Vec3,
        sight: Vec3,
        centred: Orientation,
        aim: DVec2,
        velocity: DVec2,
        view: View,
        #[optional]
        collider: SavedCollider,
    }
}

eyeline_math::saved!(@serde SavedTracking for Tracking);

impl SavedAs<SavedTracking> for Tracking {
    #[inline]
    fn save(&self) -> SavedTracking {
        let Self {
            axes,
            origin,
            eye,
            subject,
            aim: Aim { sight, centred, aim, velocity },
            view,
            ..
        } = *self;
        let (settings, collider) = (self.settings.clone(), self.collider.save());
        SavedTracking {
            settings,
            axes,
            origin,
            eye,
            subject,
            sight,
            centred,
            aim,
            velocity,
            view,
            collider,
        }
    }

    #[inline]
    fn restore(saved: SavedTracking) -> Result<Self, SettingsError> {
        let settings: TrackingSettings = restore_field("settings", saved.settings)?;
        restore_field::<_, Axes>("axes", saved.axes)?;
        Ok(Self {
            axes: Axes::new(settings.up),
            settings,
            origin: restore_field("origin", saved.origin)?,
            eye: saved.eye,
            subject: restore_field("subject", saved.subject)?,
            aim: Aim {
                sight: restore_field("sight", saved.sight)?,
                centred: restore_field("centred", saved.centred)?,
                aim: restore_field("aim", saved.aim)?,
                velocity: restore_field("velocity", saved.velocity)?,
            },
            collider: restore_field("collider", saved.collider)?,
            view: restore_field("view", saved.view)?,
        })
    }
}
