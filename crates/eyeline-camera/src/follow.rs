use std::f64::consts::LN_2;

use eyeline_math::glam::DVec3;
use eyeline_math::settings::Checked;
use eyeline_math::{
    Angle, Axes, Basis, Decay, Orientation, SettingsError, Up, Validate, Vec2, Vec3, settings,
    sub_steps,
};

use crate::camera::{accessors, frame_time};
use crate::collision::{Collider, SavedCollider};
use crate::corrections::Arm;
use crate::kind::{CameraKind, Common, Link, PartSettings, Role};
use crate::sprung::{FINE_RATE, SavedSprung, SpringStep, Sprung, toward};
use crate::view::{MountTurn, SavedMountTurn};
use crate::{
    Camera, CollisionSettings, Context, FramingSettings, Lens, LookAheadSettings, Subject, View,
};

settings! {
    /// For a [`Follow`] camera. The screen runs from -1 to 1, rightward and upward.
    pub struct FollowSettings("Follow") {
        /// The part that it follows, which a stage requires.
        target: Option<String> = None, with_target(name) names Part;
        /// How far above the target it aims.
        height: f32 = 0.0, with_height(f32) in "m";
        /// How far it stays from that point, along its line of sight.
        distance: f32 = 10.0, with_distance(f32) [positive] in "m";
        /// The yaw that it always has.
        yaw: Angle = Angle::ZERO, with_yaw;
        /// The pitch that it always has. A negative pitch looks down from above.
        pitch: Angle = Angle::ZERO, with_pitch [within(-90.0, 90.0)];
        /// Where on the screen it keeps the target.
        screen: Vec2 = Vec2::ZERO, with_screen [within(-1.0, 1.0)] in "half screens";
        /// How far the target may stray from `screen`, sideways and vertically, before the camera moves at
        /// all.
        dead_zone: Vec2 = Vec2::ZERO, with_dead_zone [within(0.0, 2.0)] in "half screens";
        /// The furthest that the target may stray from `screen`, whatever the smoothing and the look-ahead.
        soft_zone: Option<Vec2> = None, with_soft_zone [within(0.0, 2.0)] in "half screens" try "(0.8, 0.8)";
        /// The half-life with which it moves to a new place.
        half_life: f64 = 0.15, with_half_life [non_negative] in "s";
        /// Replaces `half_life` with one half-life each for motion across, up and into the picture.
        half_lives: Option<Vec3> = None, with_half_lives [non_negative] in "s" try "(0.15, 0.15, 0.15)";
        /// Aims ahead of a moving target. It does not lead a jump or a fall.
        look_ahead: Option<LookAheadSettings> = None, with_look_ahead;
        /// The half-life that smooths the target's velocity for `look_ahead`.
        velocity_half_life: f64 = 0.2, with_velocity_half_life [within(0.01, 100.0)] in "s";
        /// Holds the camera at a fixed place on some axes, along which it then does not follow.
        lock: AxisLocks = AxisLocks::default(), with_lock;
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
    checked by zones_are_usable
}

fn zones_are_usable(settings: &FollowSettings) -> Checked {
    let FollowSettings { screen, dead_zone, soft_zone, .. } = *settings;
    FramingSettings { screen, dead_zone, soft_zone }.validate()
}

settings! {
    /// Where a camera stays along some axes of the world, or of its parent.
    #[derive(Copy)]
    pub struct AxisLocks {
        /// The x at which the camera is held.
        x: Option<f32> = None, with_x in "m" try "0";
        /// The y at which the camera is held.
        y: Option<f32> = None, with_y in "m" try "0";
        /// The z at which the camera is held.
        z: Option<f32> = None, with_z in "m" try "0";
    }
}

/// A camera that follows by moving and never turns, for a side view or a view from above.
///
/// ```
/// use eyeline_camera::{FieldOfView, Follow, FollowSettings, Lens};
///
/// let lens = Lens::default().with_fov(FieldOfView::Orthographic(10.0)).with_aspect(2.0);
/// let settings = FollowSettings::default().with_lens(lens).with_dead_zone([0.2, 0.2]);
/// let mut camera = Follow::new(settings, [0.0, 0.0, 0.0])?;
/// // The picture is 20 m wide, so the dead zone reaches 2 m each way.
/// assert_eq!(camera.update(1.0, [1.5, 0.0, 0.0]).position.x, 0.0);
/// camera.update(1.0, [5.0, 0.0, 0.0]);
/// assert!((camera.update(3.0, [5.0, 0.0, 0.0]).position.x - 3.0).abs() < 1e-4);
/// # Ok::<(), eyeline_math::SettingsError>(())
/// ```
#[derive(Clone, Debug)]
pub struct Follow {
    settings: FollowSettings,
    target: Vec3,
    /// How far the world's origin has been shifted.
    origin: Vec3,
    /// The lag of a follower, which is exactly the smoothed velocity times its time constant.
    trail: Vec3,
    lead: Sprung,
    /// The point that the zones are about, along the view's own axes. The dead zone drags its goal.
    middle: Sprung,
    mount_turn: MountTurn,
    collider: Collider,
    view: View,
}

/// Steps a second while the soft zone does not act. The error then goes with the square of the step.
const FREE_RATE: f64 = 240.0;

/// What all the small steps of a frame share.
struct SmallStep {
    dt: f64,
    basis: Basis,
    up: Vec3,
    half_size: Vec2,
    trail: Decay,
    lead: SpringStep,
    middle: [SpringStep; 3],
}

impl FollowSettings {
    #[inline(always)]
    fn small_step(&self, dt: f64, up: Vec3, basis: Basis, half_size: Vec2) -> SmallStep {
        let spring = |half_life| SpringStep::new(half_life, dt);
        SmallStep {
            dt,
            basis,
            up,
            half_size,
            trail: Decay::new(self.velocity_half_life, dt),
            lead: spring(self.look_ahead.as_ref().map_or(0.0, |it| it.ease)),
            middle: match self.half_lives {
                Some(half_lives) => half_lives.as_dvec3().to_array().map(spring),
                None => [spring(self.half_life); 3],
            },
        }
    }

    fn angles(&self) -> Orientation {
        Orientation::new(self.yaw, self.pitch, Angle::ZERO)
    }

    fn basis(&self) -> Basis {
        Axes::new(self.up).basis(self.angles())
    }

    /// A point along the view's own axes.
    fn in_view_axes(&self, point: Vec3) -> DVec3 {
        self.basis().to_local(point).as_dvec3()
    }
}

impl Follow {
    /// At rest on `target`.
    pub fn new(settings: FollowSettings, target: impl Into<Vec3>) -> Result<Self, SettingsError> {
        settings.validate()?;
        let (target_before, origin, trail, lead, middle, mount_turn, collider, view) =
            Default::default();
        let mut camera = Self {
            settings,
            target: target_before,
            origin,
            trail,
            lead,
            middle,
            mount_turn,
            collider,
            view,
        };
        camera.teleport(target);
        Ok(camera)
    }

    accessors!(FollowSettings);

    /// Replaces the settings and keeps the state.
    pub fn set_settings(&mut self, settings: FollowSettings) -> Result<(), SettingsError> {
        settings.validate()?;
        if settings.basis() != self.settings.basis() {
            self.middle =
                Sprung::at(settings.in_view_axes(self.target + self.lead.value().as_vec3()));
        }
        self.settings = settings;
        Ok(())
    }

    /// Follows `target` for `dt` seconds.
    pub fn update(&mut self, dt: f64, target: impl Into<Vec3>) -> View {
        self.step(frame_time(dt), &Context::new(&[Subject::at(target.into())]))
    }

    /// The target was warped here: the camera keeps its place relative to it.
    pub fn teleport(&mut self, target: impl Into<Vec3>) {
        self.step(0.0, &Context::new(&[Subject::teleported_to(target.into())]));
    }

    /// Whether the target stays inside the soft zone, even if it and the camera move straight apart.
    #[inline(always)]
    fn is_clear_of_soft_zone(&self, dt: f64, target: Vec3, basis: Basis, half_size: Vec2) -> bool {
        self.settings.soft_zone.is_none_or(|zone| {
            let (from, step) = (basis.to_local(self.target), basis.to_local(target - self.target));
            let moves = step.abs() + (self.middle.velocity * dt).as_vec3().abs();
            ((from - self.middle.value().as_vec3()).abs() + moves)
                .truncate()
                .cmplt(zone * half_size)
                .all()
        })
    }

    /// One step short enough for the target not to cross the edge of a zone and come back.
    #[inline(always)]
    fn follow(&mut self, target: Vec3, small_step: &SmallStep) {
        let SmallStep { dt, basis, up, half_size, ref trail, ref lead, ref middle } = *small_step;
        let (settings, step) =
            (&self.settings, target - std::mem::replace(&mut self.target, target));
        if dt > 0.0 {
            self.trail = trail.vector(self.trail, step);
        }
        let velocity = self.trail * (-LN_2 / settings.velocity_half_life) as f32;
        let ahead = settings.look_ahead.as_ref().map_or(Vec3::ZERO, |it| it.lead(velocity, up));
        self.lead.follow(ahead.as_dvec3(), [lead; 3]);

        let led = basis.to_local(target + self.lead.value().as_vec3()).as_dvec3();
        let slack = (settings.dead_zone * half_size).extend(0.0).as_dvec3();
        let before = self.middle.value();
        self.middle.follow(self.middle.goal.clamp(led - slack, led + slack), middle.each_ref());

        let Some(zone) = settings.soft_zone else { return };
        let (own, reach) = (basis.to_local(target).as_dvec3(), (zone * half_size).as_dvec2());
        for axis in 0..2 {
            let free = self.middle.value()[axis];
            let held = free.clamp(own[axis] - reach[axis], own[axis] + reach[axis]);
            if held != free {
                self.middle.offset[axis] += held - free;
                self.middle.velocity[axis] =
                    if dt > 1e-5 { (held - before[axis]) / dt } else { self.middle.velocity[axis] };
            }
        }
    }
}

impl Camera for Follow {
    fn step(&mut self, dt: f64, context: &Context<'_>) -> View {
        if !context.allows(dt) {
            return self.view;
        }
        let axes = Axes::new(self.settings.up);
        let lift = axes.up() * self.settings.height;
        let target = context.local_position(0).map_or(self.target, |point| point + lift);
        if context.teleported() {
            let [from, to] = [self.target, target].map(|it| self.settings.in_view_axes(it));
            (self.middle.goal, self.target) = (self.middle.goal + to - from, target);
        }
        let half_size = self.settings.lens.half_size_at(self.settings.distance);
        let basis = axes.basis(self.settings.angles());
        let is_free = self.is_clear_of_soft_zone(dt, target, basis, half_size);
        let steps = sub_steps(dt, if is_free { FREE_RATE } else { FINE_RATE });
        let small_step =
            self.settings.small_step(dt / f64::from(steps), axes.up(), basis, half_size);
        for left in (1..=steps).rev() {
            self.follow(toward(self.target, target, left), &small_step);
        }

        let FollowSettings { screen, distance, lock, lens, .. } = self.settings;
        let away = (-screen * half_size).extend(distance);
        let mut position = basis.to_world(self.middle.value().as_vec3() + away);
        for (axis, place) in [lock.x, lock.y, lock.z].into_iter().enumerate() {
            position[axis] = place.map_or(position[axis], |place| place + self.origin[axis]);
        }
        let arm = Arm { anchor: target, hinge: position - basis.back * distance };
        self.view.lens = lens;
        self.view.place(position, self.settings.angles(), basis, Some(target), Some(arm));
        self.view.mount(context, &axes, &mut self.mount_turn);
        self.collider.apply(dt, self.settings.collision.as_ref(), &mut self.view, context);
        self.view
    }

    fn shift_origin(&mut self, offset: Vec3) {
        self.origin += offset;
        self.target += offset;
        self.middle.goal += self.settings.in_view_axes(offset);
    }
}

impl PartSettings for FollowSettings {
    fn up(&self) -> Up {
        self.up
    }

    fn common(&mut self) -> Common<'_> {
        let target = Link::required("target", &mut self.target, Role::Subject);
        Common::of_camera(&mut self.parent, &mut self.lens).with(target)
    }
}

impl CameraKind for Follow {
    type Settings = FollowSettings;

    fn start(settings: FollowSettings, _: u64) -> Result<Self, SettingsError> {
        Self::new(settings, Vec3::ZERO)
    }

    fn configure(&mut self, _: &FollowSettings, new: FollowSettings) -> Checked {
        self.set_settings(new)
    }

    fn runs_on(&self, settings: &FollowSettings) -> bool {
        self.settings == *settings
    }
}

eyeline_math::saved! {
    stored struct SavedFollow("Follow") for Follow {
        settings: FollowSettings,
        target: Vec3,
        origin: Vec3,
        trail: Vec3,
        lead: SavedSprung,
        middle: SavedSprung,
        mount_turn: SavedMountTurn,
        collider: SavedCollider,
        view: View,
    }
}
