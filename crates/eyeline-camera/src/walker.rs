mod solid;

use eyeline_math::glam::DVec3;
use eyeline_math::{
    Angle, Axes, Decay, Intent, Orientation, Pose, Scene, SettingsError, Up, Validate, Vec2, Vec3,
    is_position, is_time_step, quat, settings,
};

pub use self::solid::SolidSettings;
use self::solid::{Body, Gait, SavedGait};
use crate::first_person::on_ground;
use crate::kind::{Common, Link, PartSettings, Role};

settings! {
    /// For a [`Walker`].
    pub struct WalkerSettings("Walker") {
        /// Where its feet start.
        position: Vec3 = Vec3::ZERO, with_position in "m";
        /// Its speed with the stick pushed all the way.
        speed: f32 = 1.4, with_speed(f32) [non_negative] in "m/s";
        /// The camera whose heading counts as forward. Without one, forward is yaw 0.
        camera: Option<String> = None, with_camera(name) names Camera;
        /// The half-life with which it turns to face where it is going.
        turn_half_life: f64 = 0.1, with_turn_half_life [non_negative] in "s";
        /// The world's up direction.
        up: Up = Up::Y, with_up;
        /// A part that it moves and turns with. Its own positions and angles are then relative to that
        /// part.
        parent: Option<String> = None, with_parent(name) names Part;
        /// Gives it a body that walls stop and floors carry. With no floor, it falls. Without this block it
        /// passes through obstacles.
        solid: Option<SolidSettings> = None, with_solid;
        /// Makes it a car: forward is the throttle, sideways steers, and `speed` is its top speed.
        drive: Option<DriveSettings> = None, with_drive;
    }
}

settings! {
    /// How a [`Walker`] drives. It is a stand-in for a game's vehicle, and never skids.
    #[derive(Copy)]
    pub struct DriveSettings {
        /// The radius of its tightest turn.
        turn_radius: f64 = 12.0, with_turn_radius [positive] in "m";
        /// The half-life with which it gains and loses speed.
        half_life: f64 = 0.8, with_half_life [non_negative] in "s";
    }
}

/// The stick must turn by this much before a walker that keeps its heading takes the camera's again.
/// One more key is 45 degrees, and must not turn her back.
const STICK_MOVED: Angle = Angle::degrees(50.0);

/// A third-person hero: it walks on the ground plane, relative to a camera's heading.
///
/// ```
/// use eyeline_camera::{Walker, WalkerSettings};
/// use eyeline_math::{Angle, Intent, Vec3};
///
/// let mut hero = Walker::new(WalkerSettings::default().with_speed(2.0))?;
/// // The camera faces -X and does not turn, so that is forward.
/// let forward = Intent::default().with_movement([0.0, 1.0]);
/// let pose = hero.update(1.0, forward, Angle::degrees(90.0), Angle::ZERO);
/// assert!(pose.position.abs_diff_eq(Vec3::NEG_X * 2.0, 1e-5));
/// # Ok::<(), eyeline_math::SettingsError>(())
/// ```
#[derive(Clone, Debug)]
pub struct Walker {
    settings: WalkerSettings,
    position: DVec3,
    facing: Angle,
    gait: Gait,
    /// The yaw that was forward in the last step, and the stick.
    steering: (Angle, Vec2),
    keeps_heading: bool,
    /// Metres a second, if it drives.
    speed: f64,
}

impl Walker {
    /// Standing at its starting position and facing yaw 0.
    pub fn new(settings: WalkerSettings) -> Result<Self, SettingsError> {
        settings.validate()?;
        Ok(Self {
            position: settings.position.into(),
            facing: Angle::ZERO,
            gait: Gait::default(),
            steering: Default::default(),
            keeps_heading: false,
            speed: 0.0,
            settings,
        })
    }

    /// The settings in use.
    #[must_use]
    pub fn settings(&self) -> &WalkerSettings {
        &self.settings
    }

    /// Replaces the settings and keeps the state, but a changed starting position is jumped to.
    pub fn set_settings(&mut self, settings: WalkerSettings) -> Result<(), SettingsError> {
        settings.validate()?;
        if settings.position != self.settings.position {
            self.teleport(settings.position);
        }
        if settings.solid.is_none() {
            self.gait = Gait::default();
        }
        self.settings = settings;
        Ok(())
    }

    /// As [`update`](Self::update), but a [`solid`](WalkerSettings::solid) walker meets `scene`. Its own
    /// positions are in the frame of `ground`, which is [`Pose::IDENTITY`] unless it rides something.
    pub fn update_in(
        &mut self,
        dt: f64,
        intent: Intent,
        (yaw, turn): (Angle, Angle),
        ground: Pose,
        scene: &(impl Scene + ?Sized),
    ) -> Pose {
        let Some(settings) = self.settings.solid.filter(|_| is_time_step(dt) && ground.is_valid())
        else {
            return self.update(dt, intent, yaw, turn);
        };
        let up = Axes::new(self.settings.up).up();
        let climb_speed = (2.0 * self.settings.speed).max(2.0);
        let (body, mut done) = (Body { settings, scene: &scene, ground, up, climb_speed }, 0.0);
        while done < dt {
            let (before, piece) = (self.position, self.gait.next_piece(dt - done, dt));
            self.update(piece, intent, yaw + turn * (done / dt), turn * (piece / dt));
            let stride = (self.position - before).as_vec3();
            // Only what the scene changed is added, so that free walking keeps all its digits.
            self.position += self.gait.correct(piece, before.as_vec3(), stride, &body).as_dvec3();
            done = if piece < dt - done { done + piece } else { dt };
        }
        self.pose()
    }

    /// Walks through open space for `dt` seconds, while the camera turns steadily from `yaw` by `turn`.
    pub fn update(&mut self, dt: f64, intent: Intent, yaw: Angle, turn: Angle) -> Pose {
        let movement = intent.or_idle().movement.clamp_length_max(1.0);
        if !is_time_step(dt) || (yaw, turn).validate().is_err() {
            return self.pose();
        }
        if let Some(drive) = self.settings.drive {
            self.drive(dt, movement, drive);
            return self.pose();
        }
        let (yaw, turn) = self.forward(movement, yaw, turn);
        if movement != Vec2::ZERO {
            self.follow_arc(movement, f64::from(self.settings.speed) * dt, yaw, turn);

            let goal = (yaw + Angle::atan2(-movement.x, movement.y)).nearest_to(self.facing);
            let decay = Decay::new(self.settings.turn_half_life, dt);
            self.facing = goal
                + turn
                + Angle::degrees(
                    decay.offset((self.facing - goal).to_degrees(), turn.to_degrees()),
                );
        }
        self.pose()
    }

    /// Goes on in the direction that it has, whatever the camera does, until the stick moves. Call it
    /// at a cut, so that the hero does not turn back.
    pub fn keep_heading(&mut self, keeps: bool) {
        self.keeps_heading = keeps;
    }

    /// The yaw that is forward for it, while that is not the camera's.
    #[must_use]
    pub fn kept_heading(&self) -> Option<Angle> {
        self.keeps_heading.then_some(self.steering.0)
    }

    /// The yaw that is forward and its turn: the camera's, unless it keeps its own.
    fn forward(&mut self, stick: Vec2, yaw: Angle, turn: Angle) -> (Angle, Angle) {
        let (kept, held) = self.steering;
        self.keeps_heading = self.keeps_heading
            && stick.dot(held) > 0.0
            && Angle::between(stick.extend(0.0), held.extend(0.0)) < STICK_MOVED;
        if self.keeps_heading {
            return (kept, Angle::ZERO);
        }
        self.steering = (yaw + turn, stick);
        (yaw, turn)
    }

    fn drive(&mut self, dt: f64, stick: Vec2, drive: DriveSettings) {
        let goal = f64::from(self.settings.speed * stick.y);
        let (decay, excess) = (Decay::new(drive.half_life, dt), self.speed - goal);
        let metres = (goal + excess * decay.lag) * dt;
        let turn = Angle::radians(-f64::from(stick.x) * metres / drive.turn_radius);
        self.follow_arc(Vec2::Y, metres, self.facing, turn);
        (self.speed, self.facing) = (goal + decay.offset(excess, 0.0), self.facing + turn);
    }

    fn follow_arc(&mut self, stick: Vec2, metres: f64, yaw: Angle, turn: Angle) {
        // An arc's chord points along its middle and is shorter by sin(x) / x.
        let half = turn * 0.5;
        let chord = if half == Angle::ZERO { 1.0 } else { half.sin_cos().0 / half.to_radians() };
        let direction =
            Axes::new(self.settings.up).to_world(on_ground(stick, (yaw + half).sin_cos().into()));
        self.position += direction.as_dvec3() * (metres * chord);
    }

    /// Puts it somewhere else.
    pub fn teleport(&mut self, position: impl Into<Vec3>) {
        self.gait = Gait::default();
        self.position = Some(position.into())
            .filter(|point| is_position(*point))
            .map_or(self.position, DVec3::from);
    }

    /// Moves it by `offset`, because the whole world has moved.
    pub fn shift_origin(&mut self, offset: Vec3) {
        let gait = self.gait;
        self.teleport(self.pose().position + offset);
        self.gait = gait;
    }

    /// Where it is, and its turn about the up axis.
    #[must_use]
    pub fn pose(&self) -> Pose {
        let rotation = match self.settings.up {
            Up::Y => Orientation { yaw: self.facing, ..Orientation::ZERO }.rotation(),
            up => quat::about(Axes::new(up).up(), self.facing),
        };
        Pose::new(self.position.as_vec3(), rotation)
    }
}

impl PartSettings for WalkerSettings {
    fn up(&self) -> Up {
        self.up
    }

    fn common(&mut self) -> Common<'_> {
        Common {
            parent: Some(&mut self.parent),
            position: Some(&mut self.position),
            ..Common::default()
        }
        .with(Link::optional("camera", &mut self.camera, Role::Heading))
    }
}

eyeline_math::saved! {
    stored struct SavedWalker("Walker") for Walker {
        settings: WalkerSettings,
        position: DVec3,
        facing: Angle,
        #[optional]
        gait: SavedGait,
        #[optional]
        steering: (Angle, Vec2),
        #[optional]
        keeps_heading: bool,
        #[optional]
        speed: f64,
    }
}
