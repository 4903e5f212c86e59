use eyeline_math::glam::{DVec2, DVec3};
use eyeline_math::settings::Checked;
use eyeline_math::{
    Angle, Axes, Intent, Mat4, Orientation, SettingsError, Turn, Up, Validate, Vec2, Vec3,
    is_position, is_time_step, settings,
};

use crate::axis::{AxisRules, POLES, SavedAxis, SmoothedAxis};
use crate::camera::accessors;
use crate::collision::{Collider, SavedCollider};
use crate::kind::{CameraKind, Common, PartSettings, Placement};
use crate::view::{MountTurn, SavedMountTurn};
use crate::{
    Camera, CameraMessage, CollisionSettings, Context, Lens, MessageError, View, ViewChange,
};

settings! {
    /// For a [`FirstPerson`] camera.
    pub struct FirstPersonSettings("FirstPerson") {
        /// Where the eye starts.
        position: Vec3 = Vec3::ZERO, with_position in "m";
        /// The yaw it starts with.
        yaw: Angle = Angle::ZERO, with_yaw;
        /// The pitch it starts with.
        pitch: Angle = Angle::ZERO, with_pitch;
        /// The roll it starts with.
        roll: Angle = Angle::ZERO, with_roll;
        /// Its walking speed.
        speed: f32 = 1.4, with_speed(f32) [non_negative] in "m/s";
        /// The half-life with which it follows the player's look input.
        look_half_life: f64 = 0.0, with_look_half_life [non_negative] in "s";
        /// The lowest and highest pitch.
        pitch_limits: (Angle, Angle) = POLES, with_pitch_limits [ordered, within(-90.0, 90.0)];
        /// The lowest and highest yaw, if it may not turn all the way round.
        yaw_limits: Option<(Angle, Angle)> = None, with_yaw_limits [ordered] try "(-90, 90)";
        /// The world's up direction.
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

impl FirstPersonSettings {
    #[inline]
    fn axis_rules(&self) -> (AxisRules, AxisRules) {
        (
            AxisRules::of_angle(self.look_half_life, self.yaw_limits),
            AxisRules::of_angle(self.look_half_life, Some(self.pitch_limits)),
        )
    }
}

/// An eye that looks around and walks on the ground plane.
///
/// ```
/// use eyeline_camera::{FirstPerson, FirstPersonSettings};
/// use eyeline_math::{Intent, Turn, Vec3};
///
/// let mut player = FirstPerson::new(FirstPersonSettings::default().with_speed(2.0))?;
/// // Turn left at once, and then walk forward for a second.
/// let intent = Intent::default().with_look(Turn::degrees(90.0, 0.0)).with_movement([0.0, 1.0]);
/// assert!(player.update(1.0, intent).position.abs_diff_eq(Vec3::NEG_X * 2.0, 1e-5));
/// # Ok::<(), eyeline_math::SettingsError>(())
/// ```
#[derive(Clone, Debug)]
pub struct FirstPerson {
    settings: FirstPersonSettings,
    axes: Axes,
    /// In f64, so that small steps still add up far from the origin.
    position: DVec3,
    yaw: SmoothedAxis,
    pitch: SmoothedAxis,
    roll: Angle,
    mount_turn: MountTurn,
    collider: Collider,
    view: View,
}

impl FirstPerson {
    /// From a position and angles. Angles outside their limits start at the limit.
    pub fn new(settings: FirstPersonSettings) -> Result<Self, SettingsError> {
        settings.validate()?;
        let (yaw, pitch) = settings.axis_rules();
        let mut camera = Self {
            axes: Axes::new(settings.up),
            position: settings.position.into(),
            yaw: SmoothedAxis::new(settings.yaw.to_degrees(), yaw),
            pitch: SmoothedAxis::new(settings.pitch.to_degrees(), pitch),
            roll: settings.roll,
            mount_turn: MountTurn::default(),
            collider: Collider::default(),
            view: View::default(),
            settings,
        };
        camera.view = camera.local_view();
        Ok(camera)
    }

    /// At `position` and facing `target`, with default settings otherwise.
    pub fn looking_at(
        position: impl Into<Vec3>,
        target: impl Into<Vec3>,
        up: impl Into<Up>,
    ) -> Result<Self, SettingsError> {
        let (position, up) = (position.into(), up.into());
        let Orientation { yaw, pitch, .. } =
            Orientation::ZERO.facing(Axes::new(up).to_local(target.into() - position));
        Self::new(FirstPersonSettings {
            position,
            yaw,
            pitch,
            up,
            ..FirstPersonSettings::default()
        })
    }

    accessors!(FirstPersonSettings);

    /// Replaces the settings and keeps the state, but a changed starting position or angle is jumped to.
    pub fn set_settings(&mut self, settings: FirstPersonSettings) -> Result<(), SettingsError> {
        // A game may give them in every frame, and checking them takes far longer than an update.
        if settings == self.settings {
            return Ok(());
        }
        let (fresh, old) = (Self::new(settings)?, self.settings.clone());
        let new = &fresh.settings;
        *self = Self {
            position: if new.position == old.position { self.position } else { fresh.position },
            yaw: if new.yaw == old.yaw { self.yaw } else { fresh.yaw },
            pitch: if new.pitch == old.pitch { self.pitch } else { fresh.pitch },
            roll: if new.roll == old.roll { self.roll } else { fresh.roll },
            mount_turn: self.mount_turn,
            ..fresh
        };
        self.turn(Angle::ZERO, Angle::ZERO);
        Ok(())
    }

    /// Looks and walks as `intent` asks for `dt` seconds.
    #[inline]
    pub fn update(&mut self, dt: f64, intent: Intent) -> View {
        if is_time_step(dt) && intent.is_finite() {
            self.look_and_walk(dt, &intent)
        } else {
            self.idle(dt)
        }
    }

    /// An update whose `dt` or intent is of no use.
    #[cold]
    fn idle(&mut self, dt: f64) -> View {
        if is_time_step(dt) { self.look_and_walk(dt, &Intent::default()) } else { self.view }
    }

    /// Moves along its right vector.
    pub fn strafe(&mut self, metres: f32) {
        self.move_by(self.local_view().basis.right * metres);
    }

    /// Moves along the line of sight.
    pub fn advance(&mut self, metres: f32) {
        self.move_by(self.local_view().forward() * metres);
    }

    /// Moves right and forward on the ground plane, the full distance whatever the pitch.
    pub fn walk(&mut self, right: f32, forward: f32) {
        self.move_by(
            self.axes
                .to_world(on_ground(Vec2::new(right, forward), self.yaw.angle().sin_cos().into())),
        );
    }

    /// Sets the height along the up axis.
    pub fn elevate(&mut self, height: f32) {
        let up = self.axes.up();
        self.move_by(up * (height - self.position.as_vec3().dot(up)));
    }

    /// Puts the eye somewhere else, keeping the angles.
    pub fn teleport(&mut self, position: impl Into<Vec3>) {
        self.position = Some(position.into())
            .filter(|point| is_position(*point))
            .map_or(self.position, DVec3::from);
        self.view = self.local_view();
    }

    /// Turns to a yaw or a pitch, from the next update. A `radius` or a `center` is an error.
    pub fn set_view(&mut self, change: ViewChange) -> Result<(), SettingsError> {
        change.validate().and(change.check_only_turns())?;
        let rules = self.settings.axis_rules();
        if let Some(yaw) = change.yaw {
            self.yaw.set_yaw(yaw, change.cut, rules.0);
        }
        if let Some(pitch) = change.pitch {
            self.pitch.set(pitch.to_degrees(), change.cut, rules.1);
        }
        Ok(())
    }

    /// Turns left about the world's up.
    pub fn yaw(&mut self, angle: Angle) {
        self.turn(angle, Angle::ZERO);
    }

    /// Turns upward about its right vector, as far as the limits allow.
    pub fn pitch(&mut self, angle: Angle) {
        self.turn(Angle::ZERO, angle);
    }

    /// Lifts its right side.
    pub fn roll(&mut self, angle: Angle) {
        if angle.validate().is_ok() {
            self.roll += angle;
            self.view = self.local_view();
        }
    }

    /// The eye.
    #[must_use]
    pub fn position(&self) -> Vec3 {
        self.view.position
    }

    /// The unit vector along the line of sight.
    #[must_use]
    pub fn forward(&self) -> Vec3 {
        self.view.forward()
    }

    /// The unit vector to its right.
    #[must_use]
    pub fn right(&self) -> Vec3 {
        self.view.basis.right
    }

    /// The eye-from-world matrix.
    #[must_use]
    pub fn view_matrix(&self) -> Mat4 {
        self.view.view_matrix()
    }

    fn move_by(&mut self, offset: Vec3) {
        if is_position(offset) {
            self.position += offset.as_dvec3();
            self.view = self.local_view();
        }
    }

    fn turn(&mut self, yaw: Angle, pitch: Angle) {
        if (yaw, pitch).validate().is_ok() {
            let axis_rules = self.settings.axis_rules();
            self.yaw.jump_by(yaw.to_degrees(), axis_rules.0);
            self.pitch.jump_by(pitch.to_degrees(), axis_rules.1);
            self.view = self.local_view();
        }
    }

    #[inline]
    fn angles(&self) -> Orientation {
        Orientation::new(self.yaw.angle(), self.pitch.angle(), self.roll)
    }

    fn local_view(&self) -> View {
        View::new(self.position.as_vec3(), self.angles(), &self.axes, self.settings.lens)
    }

    /// Takes one step. The view that it stores is in the mount's frame, for the caller to convert.
    #[inline(always)]
    fn look_and_walk(&mut self, dt: f64, intent: &Intent) -> View {
        let is_long = intent.movement.length_squared() > 1.0;
        let movement = if is_long { shortened(intent.movement) } else { intent.movement };
        let (Intent { look, look_rate: rate, .. }, settings) = (*intent, &self.settings);
        let turn = rate.yaw * dt;
        // Most steps have no smoothing, no roll and no limit to their yaw, and so need only this.
        let is_direct = settings.look_half_life + self.roll.abs().to_degrees() == 0.0;
        if !(is_direct && settings.yaw_limits.is_none() && turn.abs() < WIDEST_ARC) {
            self.walk_along_turn(dt, movement, look, rate.yaw, rate.pitch);
            return self.view;
        }
        let (any_yaw, pitch) = (AxisRules::of_angle(0.0, None), settings.axis_rules().1);
        let yaw = self.yaw.goal + look.yaw.to_degrees() + turn.to_degrees();
        let nudged = pitch.clamp(self.pitch.goal + look.pitch.to_degrees());
        self.yaw = SmoothedAxis::new(yaw, any_yaw);
        self.pitch = SmoothedAxis::new(nudged + rate.pitch.to_degrees() * dt, pitch);
        let movement = if turn == Angle::ZERO { movement } else { along_arc(movement, turn) };
        let angles = Orientation::degrees(yaw, self.pitch.goal, 0.0);
        let basis = self.axes.basis(angles);
        self.stride(dt, self.straight(basis.right, movement));
        self.view.place(self.position.as_vec3(), angles, basis, None, None)
    }

    /// The direction of walking, for a view with no roll.
    #[inline(always)]
    fn straight(&self, right: Vec3, movement: Vec2) -> Vec3 {
        right * movement.x + self.axes.turned_left(right) * movement.y
    }

    #[inline(always)]
    fn stride(&mut self, dt: f64, direction: Vec3) {
        self.position += direction.as_dvec3() * (f64::from(self.settings.speed) * dt);
    }

    /// Any step.
    #[inline(never)]
    fn walk_along_turn(
        &mut self,
        dt: f64,
        movement: Vec2,
        look: Turn,
        yaw_rate: Angle,
        pitch_rate: Angle,
    ) {
        let ((yaw, pitch), rate) = (self.settings.axis_rules(), yaw_rate.to_degrees());
        let before = self.yaw.nudged(look.yaw.to_degrees(), yaw);
        self.pitch = self.pitch.nudged(look.pitch.to_degrees(), pitch);
        self.yaw = before.turned(dt, rate, yaw);
        self.pitch = self.pitch.turned(dt, pitch_rate.to_degrees(), pitch);
        let basis = self.axes.basis(self.angles());
        if movement != Vec2::ZERO {
            let direction = if before.is_still(rate) && self.roll == Angle::ZERO {
                self.straight(basis.right, movement)
            } else {
                self.axes.to_world(on_ground(movement, before.mean_sin_cos(dt, rate, yaw)))
            };
            self.stride(dt, direction);
        }
        self.view.place(self.position.as_vec3(), self.angles(), basis, None, None);
    }
}

/// Within this turn, the series of [`along_arc`] are good to the last bit or two.
const WIDEST_ARC: Angle = Angle::degrees(15.0);

/// The mean of `movement` during a steady `turn`, as the camera faces at the end of it.
#[inline(always)]
fn along_arc(movement: Vec2, turn: Angle) -> Vec2 {
    let turn = turn.to_radians() as f32;
    let square = turn * turn;
    // These are sin(turn) / turn and (1 - cos(turn)) / turn.
    let along = 1.0 + square * (square * (1.0 / 120.0) - 1.0 / 6.0);
    let across = turn * (0.5 + square * (square * (1.0 / 720.0) - 1.0 / 24.0));
    movement * along - movement.perp() * across
}

#[inline(never)]
fn shortened(movement: Vec2) -> Vec2 {
    movement.normalize()
}

/// Right and forward as a +Y-up vector, for a heading with this (sine, cosine).
pub(crate) fn on_ground(movement: Vec2, heading: DVec2) -> Vec3 {
    let Vec2 { x: sin, y: cos } = heading.as_vec2();
    Vec3::new(movement.x * cos - movement.y * sin, 0.0, -movement.x * sin - movement.y * cos)
}

impl Camera for FirstPerson {
    fn step(&mut self, dt: f64, context: &Context<'_>) -> View {
        if context.allows(dt) {
            let from = self.position.as_vec3();
            // Collision may have shortened the near plane.
            self.view.lens = self.settings.lens;
            self.look_and_walk(dt, context.intent.or_idle());
            self.view.mount(context, &self.axes, &mut self.mount_turn);
            match &self.settings.collision {
                Some(collision) => {
                    let short = self.collider.stop_at_walls(
                        collision,
                        from,
                        Some(self.axes.up()),
                        &mut self.view,
                        context,
                    );
                    self.position -= short.as_dvec3();
                }
                None => self.collider.apply(dt, None, &mut self.view, context),
            }
        }
        self.view
    }

    fn handle(&mut self, message: CameraMessage<'_>) -> Result<(), MessageError> {
        match message {
            CameraMessage::MoveTo(position) => self.teleport(position),
            CameraMessage::SetView(change) => self.set_view(change)?,
            CameraMessage::TakeHeading(yaw, pitch) => {
                let own = Orientation::new(self.yaw.angle(), self.pitch.angle(), self.roll);
                self.set_view(ViewChange::to_heading(own, &self.view, yaw, pitch))?;
            }
            CameraMessage::StopTurning => {
                [&mut self.yaw, &mut self.pitch].into_iter().for_each(SmoothedAxis::stop)
            }
            CameraMessage::HeldBack(overshoot) => self.position -= overshoot.as_dvec3(),
            _ => return Err(MessageError::NotTaken),
        }
        Ok(())
    }

    fn shift_origin(&mut self, offset: Vec3) {
        self.move_by(offset);
    }
}

impl PartSettings for FirstPersonSettings {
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

impl CameraKind for FirstPerson {
    type Settings = FirstPersonSettings;
    const IS_STEERED: bool = true;

    fn start(settings: FirstPersonSettings, _: u64) -> Result<Self, SettingsError> {
        Self::new(settings)
    }

    fn configure(&mut self, _: &FirstPersonSettings, new: FirstPersonSettings) -> Checked {
        self.set_settings(new)
    }

    fn runs_on(&self, settings: &FirstPersonSettings) -> bool {
        self.settings == *settings
    }

    fn start_here(&self, settings: &mut Self::Settings, here: &Placement) {
        here.copy_position(&mut settings.position);
        here.copy_angles([&mut settings.yaw, &mut settings.pitch, &mut settings.roll]);
    }
}

impl FirstPerson {
    fn rebuild_after_loading(&mut self) -> Checked {
        self.axes = Axes::new(self.settings.up);
        Ok(())
    }
}

eyeline_math::saved! {
    stored struct SavedFirstPerson("FirstPerson") for FirstPerson {
        settings: FirstPersonSettings,
        axes: Axes,
        position: DVec3,
        yaw: SavedAxis,
        pitch: SavedAxis,
        roll: Angle,
        winding as mount_turn: SavedMountTurn,
        view: View,
        #[optional]
        collider: SavedCollider,
    } then FirstPerson::rebuild_after_loading;
}
