use eyeline_math::glam::DVec2;
use eyeline_math::settings::{Checked, field, require};
use eyeline_math::{
    Angle, Axes, Follower, Orientation, Pose, SettingsError, Spring, Up, Validate, Vec2, Vec3,
    is_position, is_time_step, settings, sub_steps,
};

use crate::camera::{accessors, frame_time};
use crate::framing::{aim_off_centre, screen_position};
use crate::kind::{CameraKind, Common, Link, PartSettings, Role};

use crate::{Camera, Context, FramingSettings, Lens, Subject, View};

settings! {
    /// For a [`Tracking`] camera.
    #[serde(rename = "Tracking")]
    pub struct TrackingSettings {
        /// Where it stands, or where it sits on its mount.
        position: Vec3 = Vec3::ZERO, with_position;
        /// What it films on a stage.
        target: Option<String> = None, with_target(name);
        /// Its inertia: the time to turn half way to a new aim. 0 is a hard look-at.
        half_life: f64 = 0.1, with_half_life [non_negative];
        /// 1 stops without overshoot, less swings past the aim, more creeps up to it.
        damping: f64 = 1.0, with_damping [within(0.05, 20.0)];
        /// The fastest it turns, in degrees a second.
        max_speed: Option<f64> = None, with_max_speed [positive];
        /// Smoothing of the mount's motion.
        mount_half_life: f64 = 0.0, with_mount_half_life [non_negative];
        /// Where on the screen the subject is kept, if not in the middle.
        framing: Option<FramingSettings> = None, with_framing;
        /// The world's up direction. The horizon stays level however the mount tilts.
        up: Up = Up::Y, with_up;
        /// The lens.
        lens: Lens = Lens::default(), with_lens;
        /// Its mount on a stage.
        parent: Option<String> = None, with_parent(name);
    }
    checked by framing_has_perspective
}

fn framing_has_perspective(settings: &TrackingSettings) -> Checked {
    let usable = settings.framing.is_none() || !settings.lens.is_orthographic();
    field("framing", require(usable, || "needs a perspective lens".into()))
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
    /// The vector from the eye to the subject with +Y up, and the aim that would centre the subject.
    sight: Vec3,
    centred: Orientation,
    /// Yaw and pitch in degrees, and their rates.
    aim: DVec2,
    velocity: DVec2,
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
            sight: Vec3::ZERO,
            centred: Orientation::ZERO,
            aim: DVec2::ZERO,
            velocity: DVec2::ZERO,
            view: View::default(),
            settings,
        };
        camera.view.lens = camera.settings.lens;
        camera.aim = camera.goal(camera.home());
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

    fn home(&self) -> Vec2 {
        self.settings.framing.as_ref().map_or(Vec2::ZERO, |framing| framing.screen)
    }

    #[inline]
    fn angles(&self) -> Orientation {
        Orientation::degrees(self.aim.x, self.aim.y, 0.0)
    }

    /// The aim that puts the subject at a screen position.
    #[inline(always)]
    fn goal(&self, screen: Vec2) -> DVec2 {
        let goal = match self.settings.framing {
            Some(_) => aim_off_centre(self.centred, screen, self.settings.lens.half_size_at(1.0)),
            None => self.centred,
        };
        DVec2::new(goal.yaw.to_degrees(), goal.pitch.to_degrees())
    }

    /// The point of a zone nearest to the subject, and along which axes the subject is outside it.
    fn zone_edge(&self, zone: Vec2) -> (Vec2, DVec2) {
        let screen =
            screen_position(self.angles(), self.sight, self.settings.lens.half_size_at(1.0));
        let edge = screen.clamp(self.home() - zone, self.home() + zone);
        let outside = |axis: usize| f64::from(edge[axis] != screen[axis] || zone[axis] == 0.0);
        (edge, DVec2::new(outside(0), outside(1)))
    }

    #[inline(always)]
    fn look_along(&mut self, sight: Vec3) {
        self.sight = sight;
        self.centred = self.centred.facing(sight);
    }

    fn keep_in_zone(&mut self, zone: Vec2) {
        let (edge, outside) = self.zone_edge(zone);
        if outside != DVec2::ZERO {
            self.aim = self.goal(edge);
        }
    }

    /// One step short enough for the goal to move in a straight line.
    #[inline(never)]
    fn swing(&mut self, dt: f64, sight: Vec3) {
        let TrackingSettings { half_life, damping, max_speed, .. } = self.settings;
        let zones =
            self.settings.framing.as_ref().map(|framing| (framing.dead_zone, framing.soft_zone));
        let before = self.aim;
        self.centred.yaw = self.centred.yaw.nearest_to(Angle::degrees(self.aim.x));
        if half_life == 0.0 {
            self.look_along(sight);
            match zones {
                Some((dead_zone, _)) => self.keep_in_zone(dead_zone),
                None => self.aim = self.goal(Vec2::ZERO),
            }
        } else if dt > 0.0 {
            let (edge, pulled) =
                zones.map_or((Vec2::ZERO, DVec2::ONE), |(dead_zone, _)| self.zone_edge(dead_zone));
            let start = self.goal(edge);
            self.look_along(sight);
            let (offset, step) = ((self.aim - start) * pulled, (self.goal(edge) - start) * pulled);
            let spring = Spring::new(half_life, damping, dt);
            let (new_offset, velocity) = spring.step_pair(offset, self.velocity, step);
            (self.aim, self.velocity) = (self.aim + step + new_offset - offset, velocity);
        } else {
            self.look_along(sight);
        }
        if let Some(speed) = max_speed {
            self.aim = before + (self.aim - before).clamp_length_max(speed * dt);
            self.velocity = self.velocity.clamp_length_max(speed);
        }
        if let Some((_, Some(soft_zone))) = zones {
            self.keep_in_zone(soft_zone);
        }
        self.aim.y = self.aim.y.clamp(-90.0, 90.0);
    }

    /// Whether the turn to `sight` is too curved or too conditional for one closed-form step.
    #[inline(always)]
    fn needs_sub_steps(&self, sight: Vec3) -> bool {
        let settings = &self.settings;
        // The two lines of sight are more than about half a degree apart.
        let along = self.sight.dot(sight);
        let swept =
            along * along.abs() < 0.9999 * self.sight.length_squared() * sight.length_squared();
        settings.max_speed.is_some()
            || settings.framing.is_some()
            || (settings.half_life > 0.0 && swept)
    }

    /// [`swing`](Self::swing) with inertia and no zone or speed limit.
    #[inline(always)]
    fn swing_freely(&mut self, dt: f64, sight: Vec3) {
        let centre = |aim: Orientation| DVec2::new(aim.yaw.to_degrees(), aim.pitch.to_degrees());
        self.centred.yaw = self.centred.yaw.nearest_to(Angle::degrees(self.aim.x));
        let start = centre(self.centred);
        self.look_along(sight);
        let (end, spring) =
            (centre(self.centred), Spring::new(self.settings.half_life, self.settings.damping, dt));
        let (offset, velocity) = spring.step_pair(self.aim - start, self.velocity, end - start);
        (self.aim, self.velocity) = (end + offset, velocity);
        if self.aim.y.abs() > 90.0 {
            self.aim.y = 90.0_f64.copysign(self.aim.y);
        }
    }

    #[inline(never)]
    fn swing_in_small_steps(&mut self, dt: f64, sight: Vec3) {
        let (steps, start) = (sub_steps(dt, 960.0), self.sight);
        for step in 1..=steps {
            let along = if step == steps {
                sight
            } else {
                start + (sight - start) * (step as f32 / steps as f32)
            };
            self.swing(dt / f64::from(steps), along);
        }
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
        if self.needs_sub_steps(sight) {
            self.swing_in_small_steps(dt, sight);
        } else if self.settings.half_life > 0.0 && dt > 0.0 {
            self.swing_freely(dt, sight);
        } else {
            self.swing(dt, sight);
        }
        self.subject = subject;
        let angles = self.angles();
        self.view.place(eye, angles, self.axes.basis(angles), Some(subject))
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
            let offset = self.aim - self.goal(self.home());
            self.look_along(self.axes.to_local(subject - self.eye.position()));
            self.aim = self.goal(self.home()) + offset;
        }
        self.film(dt, stand, subject)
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

impl Tracking {
    fn rebuild_after_loading(&mut self) -> Checked {
        self.axes = Axes::new(self.settings.up);
        Ok(())
    }
}

eyeline_math::saved! {
    stored struct SavedTracking("Tracking") for Tracking {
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
    } then Tracking::rebuild_after_loading;
}
