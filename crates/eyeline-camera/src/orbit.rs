mod pivot;
mod settings;

use eyeline_math::settings::Checked;
use eyeline_math::settings::{field, within};
use eyeline_math::{
    Angle, Axes, Follower, Intent, Orientation, Scene, SettingsError, Validate, Vec2, Vec3,
    is_position, is_time_step, sub_steps,
};

use self::pivot::{Pivot, SavedPivot};
pub use self::settings::{LookAheadSettings, OrbitSettings, RecenterSettings};
use crate::axis::{SavedAxis, SmoothedAxis};
use crate::camera::accessors;
use crate::collision::{Collider, SavedCollider};
use crate::corrections::Arm;
use crate::kind::rounded_copy;
use crate::kind::{CameraKind, Placement};
use crate::view::{MountTurn, SavedMountTurn};
use crate::{Camera, CameraMessage, Context, FieldOfView, MessageError, Subject, View};

/// A camera that circles a centre: a model viewer, or with a moving target a third-person camera.
///
/// ```
/// use eyeline_camera::{CollisionSettings, Orbit, OrbitSettings};
/// use eyeline_math::{Intent, Solid, Vec3};
///
/// let (hero, wall) = (Vec3::new(0.0, 1.5, 0.0), Solid::cuboid([-5.0, 0.0, 2.0], [5.0, 3.0, 3.0]));
/// let mut chase = Orbit::new(OrbitSettings::default().with_collision(CollisionSettings::default()), hero)?;
/// // It would be 4 m behind the hero, but stops 0.2 m short of the wall.
/// let view = chase.update(1.0 / 60.0, hero, Intent::default(), &wall);
/// assert!((view.position.z - 1.8).abs() < 0.01);
/// # Ok::<(), eyeline_math::SettingsError>(())
/// ```
#[derive(Clone, Debug)]
pub struct Orbit {
    settings: OrbitSettings,
    axes: Axes,
    pivot: Pivot,
    pan: Vec3,
    yaw: SmoothedAxis,
    pitch: SmoothedAxis,
    /// The logarithm of the radius, so that notches add.
    zoom: SmoothedAxis,
    /// The exponential of `zoom`, kept so that it is not worked out in every frame.
    radius: f32,
    shoulder: Follower,
    swapped: bool,
    /// Seconds since the player last looked around.
    idle: f64,
    collider: Collider,
    mount_turn: MountTurn,
    view: View,
}

impl Orbit {
    /// About `target`. A radius or angle outside its limits starts at the limit.
    pub fn new(settings: OrbitSettings, target: impl Into<Vec3>) -> Result<Self, SettingsError> {
        settings.validate()?;
        let mut camera = Self {
            axes: Axes::new(settings.up),
            pivot: Pivot::new(settings.center),
            pan: Vec3::ZERO,
            yaw: SmoothedAxis::new(settings.yaw.to_degrees(), settings.yaw_rules()),
            pitch: SmoothedAxis::new(settings.pitch.to_degrees(), settings.pitch_rules()),
            zoom: SmoothedAxis::new(libm::log(settings.radius.into()), settings.zoom_rules()),
            radius: settings.radius,
            shoulder: Follower::new(settings.shoulder.extend(0.0)),
            swapped: false,
            idle: 0.0,
            collider: Collider::default(),
            mount_turn: MountTurn::default(),
            view: View::default(),
            settings,
        };
        camera.set_zoom(camera.zoom);
        camera.teleport(target);
        Ok(camera)
    }

    accessors!(OrbitSettings);

    /// Replaces the settings and keeps the state, but heads for a changed centre, radius or angle.
    pub fn set_settings(&mut self, settings: OrbitSettings) -> Result<(), SettingsError> {
        settings.validate()?;
        let old = std::mem::replace(&mut self.settings, settings);
        let new = &self.settings;
        let steer = |axis: &mut SmoothedAxis, changed: bool, goal: f64, rules| {
            axis.jump_by(if changed { goal - axis.goal } else { 0.0 }, rules)
        };
        let here = Angle::degrees(self.yaw.goal);
        let yaw = if new.yaw_limits.is_some() { new.yaw } else { new.yaw.nearest_to(here) };
        steer(&mut self.yaw, new.yaw != old.yaw, yaw.to_degrees(), new.yaw_rules());
        steer(&mut self.pitch, new.pitch != old.pitch, new.pitch.to_degrees(), new.pitch_rules());
        steer(
            &mut self.zoom,
            new.radius != old.radius,
            libm::log(new.radius.into()),
            new.zoom_rules(),
        );
        self.axes = Axes::new(new.up);
        if new.center != old.center {
            self.pivot.follow(0.0, new.center, new, &self.axes, self.yaw.angle());
        }
        self.set_zoom(self.zoom);
        Ok(())
    }

    /// Follows `target` and turns, zooms and pans as `intent` asks for `dt` seconds.
    #[inline]
    pub fn update(
        &mut self,
        dt: f64,
        target: impl Into<Vec3>,
        intent: Intent,
        scene: &(impl Scene + ?Sized),
    ) -> View {
        if !is_time_step(dt) {
            return self.view;
        }
        let target = Some(target.into()).filter(|point| is_position(*point));
        let view = self.swing(dt, target.unwrap_or(self.pivot.target), intent.or_idle());
        if self.settings.collision.is_none() {
            return view;
        }
        let context = Context::new(&[]).with_intent(intent).with_scene(&scene);
        self.collider.apply(dt, self.settings.collision.as_ref(), &mut self.view, &context);
        self.view
    }

    /// The target was warped here: the camera keeps its place relative to it.
    pub fn teleport(&mut self, target: impl Into<Vec3>) {
        self.step(0.0, &Context::new(&[Subject::teleported_to(target.into())]));
    }

    /// Changes to another target, which is approached with the usual smoothing.
    pub fn retarget(&mut self, target: impl Into<Vec3>) {
        self.step(0.0, &Context::new(&[Subject::at(target.into())]));
    }

    /// Zooms in by wheel notches, from the next update.
    pub fn zoom(&mut self, notches: f64) {
        if notches.is_finite() {
            self.zoom
                .jump_by(-notches * libm::log(self.settings.zoom_step), self.settings.zoom_rules());
            self.set_zoom(self.zoom);
        }
    }

    /// Slides the centre by metres along the view's right and up, from the next update.
    pub fn pan(&mut self, right: f32, up: f32) {
        let offset = Vec3::new(right, up, 0.0);
        if offset != Vec3::ZERO && is_position(offset) {
            self.pan += self.axes.basis(self.angles()).to_world(offset);
        }
    }

    /// Moves over to the other shoulder.
    pub fn swap_shoulder(&mut self) {
        self.swapped = !self.swapped;
    }

    /// The distance from the centre, before any collision.
    #[must_use]
    pub fn radius(&self) -> f32 {
        self.radius
    }

    fn set_zoom(&mut self, zoom: SmoothedAxis) {
        (self.zoom, self.radius) = (zoom, libm::exp(zoom.value()) as f32);
    }

    #[inline]
    fn angles(&self) -> Orientation {
        Orientation::new(self.yaw.angle(), self.pitch.angle(), Angle::ZERO)
    }

    /// An orthographic view looks the same from any distance, so zooming scales its lens.
    #[inline]
    fn lens(&self, radius: f32) -> crate::Lens {
        match self.settings.lens.fov {
            FieldOfView::Orthographic(height) => self
                .settings
                .lens
                .with_fov(FieldOfView::Orthographic(height * radius / self.settings.radius)),
            _ => self.settings.lens,
        }
    }

    fn half_size(&self) -> Vec2 {
        let radius = self.radius();
        self.lens(radius).half_size_at(radius)
    }

    #[inline(never)]
    fn zoom_and_pan(&mut self, dt: f64, intent: &Intent) {
        if intent.pan != Vec2::ZERO {
            let metres = intent.pan * 2.0 * self.half_size().y;
            self.pan(metres.x, metres.y);
        }
        let before = self.half_size();
        self.zoom(intent.zoom);
        let rate = -intent.zoom_rate * libm::log(self.settings.zoom_step);
        self.set_zoom(self.zoom.after(dt, rate, self.settings.zoom_rules()));
        if self.settings.zoom_to_cursor {
            let metres = intent.cursor * (before - self.half_size());
            self.pan(metres.x, metres.y);
        }
    }

    /// One step short enough for the turn and the following not to affect each other much.
    fn turn_and_follow(&mut self, dt: f64, target: Vec3, intent: &Intent) {
        let (settings, rate) = (&self.settings, intent.look_rate);
        let (yaw_before, course_before) = (self.yaw.angle(), self.pivot.trail());
        let turned = self.yaw.turned(dt, rate.yaw.to_degrees(), settings.yaw_rules());
        self.pivot.follow(dt, target, settings, &self.axes, (yaw_before + turned.angle()) * 0.5);

        self.idle =
            if rate.yaw == Angle::ZERO && rate.pitch == Angle::ZERO { self.idle + dt } else { 0.0 };
        self.yaw = match &settings.recenter {
            Some(recenter) if self.idle > recenter.delay && dt > 0.0 => {
                let velocity =
                    self.pivot.velocity((course_before + self.pivot.trail()) * 0.5, settings);
                let turn = recenter.turn(
                    dt.min(self.idle - recenter.delay),
                    Angle::degrees(self.yaw.goal),
                    self.axes.to_local(velocity),
                );
                self.yaw.after(dt, turn.to_degrees() / dt, settings.yaw_rules())
            }
            _ => turned,
        };
        self.pitch = self.pitch.turned(dt, rate.pitch.to_degrees(), settings.pitch_rules());
    }

    /// Recentring and half-lives for each axis make the turn and the following depend on each other.
    /// That has no closed form, so it takes small steps.
    #[inline(never)]
    fn follow_in_small_steps(&mut self, dt: f64, target: Vec3, intent: &Intent) {
        let (steps, start) = (sub_steps(dt, 480.0), self.pivot.target);
        for step in 1..=steps {
            let there = if step == steps {
                target
            } else {
                start + (target - start) * (step as f32 / steps as f32)
            };
            self.turn_and_follow(dt / f64::from(steps), there, intent);
        }
    }

    /// Leaves the view in the mount's frame.
    #[inline(always)]
    fn swing(&mut self, dt: f64, target: Vec3, intent: &Intent) -> View {
        if intent.look != Intent::default().look {
            self.idle = 0.0;
            self.yaw = self.yaw.nudged(intent.look.yaw.to_degrees(), self.settings.yaw_rules());
            self.pitch =
                self.pitch.nudged(intent.look.pitch.to_degrees(), self.settings.pitch_rules());
        }
        let is_zooming =
            intent.zoom != 0.0 || intent.zoom_rate != 0.0 || self.zoom.value() != self.zoom.goal;
        if is_zooming || intent.pan != Vec2::ZERO {
            self.zoom_and_pan(dt, intent);
        }
        let (settings, rate) = (&self.settings, intent.look_rate);
        let is_still = self.yaw.is_still(rate.yaw.to_degrees())
            && self.pitch.is_still(rate.pitch.to_degrees());
        if settings.recenter.is_some() || settings.follow_half_lives.is_some() {
            self.follow_in_small_steps(dt, target, intent);
        } else if is_still {
            self.pivot.follow_evenly(dt, target, settings);
            self.idle += dt;
        } else {
            self.turn_and_follow(dt, target, intent);
        }

        let settings = &self.settings;
        let shoulder =
            (settings.shoulder * Vec2::new(if self.swapped { -1.0 } else { 1.0 }, 1.0)).extend(0.0);
        if shoulder != self.shoulder.position() {
            self.shoulder.update(0.0, shoulder, settings.shoulder_half_life);
            self.shoulder.update(dt, shoulder, settings.shoulder_half_life);
        }

        let anchor = target + self.pan + self.axes.up() * settings.height;
        let angles = self.angles();
        let basis = self.axes.basis(angles);
        let mut hinge = self.pivot.offset(settings, &self.axes);
        if self.shoulder.position() != Vec3::ZERO {
            hinge += basis.to_world(self.shoulder.position());
        }
        let position = anchor + (hinge + basis.back * self.radius);
        // Collision may have shortened the near plane.
        let lens = self.lens(self.radius);
        self.view.lens = lens;
        let arm = Arm { anchor, hinge: anchor + hinge };
        let view = self.view.place(position, angles, basis, Some(anchor), Some(arm));
        if let Some((min, max)) = settings.bounds {
            self.view.confine(min + self.pivot.origin, max + self.pivot.origin);
            return self.view;
        }
        // The same lens, but not read back from where it was just written; see `View::place`.
        View { lens, ..view }
    }
}

impl Camera for Orbit {
    fn step(&mut self, dt: f64, context: &Context<'_>) -> View {
        if !context.allows(dt) {
            return self.view;
        }
        let target = context.local_position(0).unwrap_or(self.pivot.target);
        if context.teleported() {
            self.pivot.target = target;
        }
        self.swing(dt, target, context.intent.or_idle());
        self.view.mount(context, &self.axes, &mut self.mount_turn);
        self.collider.apply(dt, self.settings.collision.as_ref(), &mut self.view, context);
        self.view
    }

    fn handle(&mut self, message: CameraMessage<'_>) -> Result<(), MessageError> {
        match message {
            CameraMessage::SwapShoulder => self.swap_shoulder(),
            _ => return Err(MessageError::NotTaken),
        }
        Ok(())
    }

    fn shift_origin(&mut self, offset: Vec3) {
        self.pivot.target += offset;
        self.pivot.origin += offset;
    }
}

impl CameraKind for Orbit {
    type Settings = OrbitSettings;

    fn start(settings: OrbitSettings, _: u64) -> Result<Self, SettingsError> {
        let center = settings.center;
        Self::new(settings, center)
    }

    fn configure(&mut self, _: &OrbitSettings, new: OrbitSettings) -> Checked {
        self.set_settings(new)
    }

    fn runs_on(&self, settings: &OrbitSettings) -> bool {
        self.settings == *settings
    }

    fn start_here(&self, settings: &mut OrbitSettings, here: &Placement) {
        here.copy_angles([&mut settings.yaw, &mut settings.pitch]);
        // An orthographic lens is measured at the radius of the settings.
        if !settings.lens.is_orthographic() {
            settings.radius =
                rounded_copy(settings.radius.into(), self.radius.into()).max(1e-4) as f32;
        }
    }
}

impl Orbit {
    fn rebuild_after_loading(&mut self) -> Checked {
        // The radius of any settings has a logarithm well within this.
        field("zoom", within(&(self.zoom.goal, self.zoom.value()), -40.0, 40.0))?;
        self.axes = Axes::new(self.settings.up);
        self.set_zoom(self.zoom);
        Ok(())
    }
}

eyeline_math::saved! {
    stored struct SavedOrbit("Orbit") for Orbit {
        settings: OrbitSettings,
        axes: Axes,
        pivot: SavedPivot,
        pan: Vec3,
        yaw: SavedAxis,
        pitch: SavedAxis,
        zoom: SavedAxis,
        radius: f32,
        shoulder: Follower,
        swapped: bool,
        idle: f64,
        boom as collider: SavedCollider,
        winding as mount_turn: SavedMountTurn,
        view: View,
    } then Orbit::rebuild_after_loading;
}
