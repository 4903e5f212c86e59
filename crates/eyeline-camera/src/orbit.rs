mod extras;
mod heading;
mod lock_on;
mod panning;
mod pivot;
mod settings;
mod swing;

use eyeline_math::settings::Checked;
use eyeline_math::settings::{field, within};
use eyeline_math::{
    Angle, Axes, Follower, Intent, Orientation, Scene, SettingsError, Validate, Vec3, is_position,
    is_time_step,
};

pub use self::extras::ShotChange;
use self::extras::{Extras, SavedExtras};
pub use self::heading::HeadingSettings;
pub use self::lock_on::LockOnSettings;
pub use self::panning::GroundPanSettings;
use self::pivot::{Pace, Pivot, SavedPivot};
pub use self::settings::{LookAheadSettings, OrbitSettings, RecenterSettings};
use self::swing::Shot;
use crate::axis::{SavedAxis, SmoothedAxis};
use crate::camera::accessors;
use crate::collision::{Collider, SavedCollider};
use crate::kind::rounded_copy;
use crate::kind::{CameraKind, Placement};
use crate::view::{MountTurn, SavedMountTurn};
use crate::{Camera, CameraMessage, Context, FieldOfView, MessageError, Subject, View, ViewChange};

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
    extras: Extras,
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
            extras: Extras::default(),
            collider: Collider::default(),
            mount_turn: MountTurn::default(),
            view: View::default(),
            settings,
        };
        camera.set_zoom(camera.zoom);
        camera.note_extras();
        camera.teleport(target);
        Ok(camera)
    }

    accessors!(OrbitSettings);

    /// Replaces the settings and keeps the state, but heads for a changed centre, radius or angle.
    pub fn set_settings(&mut self, settings: OrbitSettings) -> Result<(), SettingsError> {
        settings.validate()?;
        let old_lens = self.lens(self.radius);
        let old = std::mem::replace(&mut self.settings, settings);
        self.ease_from(old.height, old_lens);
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
            self.pivot.follow(new.center, &Pace::new(0.0, new), &self.axes, self.yaw.angle());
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
        let target = target.unwrap_or(self.pivot.target);
        let intent = intent.or_idle();
        if self.settings.collision.is_none() && self.is_plain(intent) {
            return self.swing_plainly(dt, target, intent);
        }
        self.update_fully(dt, target, intent, &scene)
    }

    #[inline(never)]
    fn update_fully(&mut self, dt: f64, target: Vec3, intent: &Intent, scene: &dyn Scene) -> View {
        let context = Context::new(&[]).with_intent(*intent).with_scene(scene);
        self.swing(dt, target, &context);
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

    /// Turns or zooms to what is given, from the next update, whatever was set before.
    pub fn set_view(&mut self, change: ViewChange) -> Result<(), SettingsError> {
        change.validate()?;
        if change.cut {
            self.extras.snap_to_heading();
        }
        self.change_view(change);
        Ok(())
    }

    fn change_view(&mut self, change: ViewChange) {
        if let Some(center) = change.center {
            self.center_on(center, change.cut);
        }
        let (settings, cut) = (&self.settings, change.cut);
        if let Some(yaw) = change.yaw {
            self.yaw.set_yaw(yaw, cut, settings.yaw_rules());
        }
        if let Some(pitch) = change.pitch {
            self.pitch.set(pitch.to_degrees(), cut, settings.pitch_rules());
        }
        if let Some(radius) = change.radius {
            self.zoom.set(libm::log(radius.into()), cut, settings.zoom_rules());
        }
        if cut || settings.look_half_life == 0.0 && change.yaw.is_some() {
            self.collider.cut();
        }
        (self.idle, self.extras.picked) = (0.0, None);
        self.set_zoom(self.zoom);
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
            self.pan += self.basis().to_world(offset);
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
        self.swing(dt, target, context);
        self.view.mount(context, &self.axes, &mut self.mount_turn);
        // A wall that moves the view turns it to keep its focus, and a lock must keep its target too.
        let hero = self.view.focus;
        if let Some((lock, anchor)) = self.extras.lock.as_ref().zip(hero) {
            self.view.focus = Some(context.to_world(context.local(anchor) + lock.between()));
        }
        self.collider.apply(dt, self.settings.collision.as_ref(), &mut self.view, context);
        if self.view.focus != hero {
            self.view.focus = hero;
            self.view.note_what_hides(context.scene);
        }
        self.view
    }

    fn handle(&mut self, message: CameraMessage<'_>) -> Result<(), MessageError> {
        match message {
            CameraMessage::SwapShoulder => self.swap_shoulder(),
            CameraMessage::SetView(change) => self.set_view(change)?,
            CameraMessage::TakeHeading(yaw, pitch) => {
                self.change_view(ViewChange::to_heading(self.angles(), &self.view, yaw, pitch))
            }
            CameraMessage::Fit(one, other) => self.fit(one, other),
            CameraMessage::StopTurning => {
                [&mut self.yaw, &mut self.pitch].into_iter().for_each(SmoothedAxis::stop)
            }
            CameraMessage::HeldBack(overshoot) => self.hold_back(overshoot),
            CameraMessage::LockOn => {}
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
    const IS_STEERED: bool = true;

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
        // With `heading`, the view's angles are not its own.
        if settings.heading.is_none() {
            here.copy_angles([&mut settings.yaw, &mut settings.pitch]);
        }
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
        field("extras", self.extras.check())?;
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
        #[optional]
        extras: SavedExtras,
    } then Orbit::rebuild_after_loading;
}
