//! A frame that turns after a vehicle. It has no angles of its own, so a loop has no pole to cross.

use eyeline_math::glam::{DQuat, DVec3};
use eyeline_math::{Angle, Decay, Orientation, Quat, Vec3, quat, settings};

use crate::free_flight::spin;
use crate::sprung::spring;

settings! {
    /// Which of its target's turns an orbit follows, each with a half-life or `None` to ignore it.
    /// A target faces as a camera at yaw 0 does.
    #[derive(Copy)]
    pub struct HeadingSettings {
        /// The half-life with which it follows turns to the left and right. `None` ignores them.
        yaw: Option<f64> = Some(0.2), with_yaw [non_negative] in "s";
        /// The half-life with which it follows slopes and loops. `None` ignores them.
        pitch: Option<f64> = None, with_pitch [non_negative] in "s" try "0.2";
        /// The half-life with which it follows leans. With `None` the horizon stays level, though upside
        /// down at the top of a loop.
        roll: Option<f64> = None, with_roll [non_negative] in "s" try "0.2";
        /// The furthest that it falls behind the target in yaw, pitch or roll.
        max_lag: Angle = Angle::degrees(60.0), with_max_lag [within(0.0, 80.0)];
    }
}

/// The half-life and the top speed, in degrees a second, at which a frame that ignores roll comes level.
const LEVELLING: (f64, f64) = (0.15, 180.0);
/// A vehicle whose top has less than this upward is on its side, on its nose or upside down.
const UPRIGHT: f64 = 0.3;
/// Degrees a second. No vehicle turns so fast, so it has been put there.
const JUMP: f64 = 1500.0;

/// Everything here is in +Y-up axes.
#[derive(Clone, Debug)]
pub(super) struct Heading {
    pub target: Quat,
    /// A game that puts its vehicle back on the track turns it in the frame after the teleport.
    pub was_cut: bool,
    frame: DQuat,
    /// Degrees a second of pitch, yaw and roll about its own axes.
    velocity: DVec3,
    /// Its angles, which only keep those of the view unwrapped.
    angles: Orientation,
}

impl Heading {
    /// At rest behind a target with this rotation.
    pub fn new(target: Quat, settings: &HeadingSettings) -> Self {
        let own = Orientation::from_rotation(target);
        let taken = |angle, half_life: Option<f64>| half_life.map_or(Angle::ZERO, |_| angle);
        let angles = Orientation::new(
            taken(own.yaw, settings.yaw),
            taken(own.pitch, settings.pitch),
            taken(own.roll, settings.roll),
        );
        Self {
            target,
            was_cut: true,
            frame: angles.rotation().as_dquat().normalize(),
            velocity: DVec3::ZERO,
            angles,
        }
    }

    pub fn carry(&self, vector: Vec3) -> Vec3 {
        (self.frame * vector.as_dvec3()).as_vec3()
    }

    pub fn yaw(&self) -> Angle {
        self.angles.yaw
    }

    /// About what the angles of a view are that has these in the frame.
    pub fn near(&self, own: Orientation) -> Orientation {
        Orientation { yaw: self.angles.yaw + own.yaw, ..self.angles }
    }

    /// One small step, in which the target turns steadily to `target`.
    pub fn follow(&mut self, dt: f64, target: Quat, settings: &HeadingSettings) {
        if self.was_cut && quat::angle_between(self.target, target).to_degrees() > JUMP * dt + 0.01
        {
            *self = Self::new(target, settings);
            return;
        }
        self.was_cut &= dt == 0.0;
        let ends = [std::mem::replace(&mut self.target, target), target];
        let ends = ends.map(|it| it.as_dquat().normalize());
        let tilt = self.tilt(ends[1], settings);
        let aims = ends.map(|end| self.way_to_face(end, settings));
        // A frame that ignores pitch has none, unless its settings have just changed.
        let pitch = self.turn(0, dt, aims.map(|it| it.0), settings.pitch.unwrap_or(0.2), settings);
        let yaw =
            settings.yaw.map_or(0.0, |it| self.turn(1, dt, aims.map(|it| it.1), it, settings));
        // Without pitch, it turns about the world's up however it leans.
        let up =
            if settings.pitch.is_some() { DVec3::Y } else { self.frame.conjugate() * DVec3::Y };
        let right = if settings.pitch.is_some() {
            DVec3::X
        } else {
            up.cross(DVec3::Z).normalize_or(DVec3::X)
        };
        self.frame = self.frame * spin(up * yaw) * spin(right * pitch);

        let roll = match settings.roll {
            Some(half_life) => {
                let leans = ends.map(|end| self.roll_to(end * DVec3::X));
                self.turn(2, dt, leans, half_life, settings)
            }
            None => self.levelling(dt, [tilt, self.tilt(ends[1], settings)]),
        };
        self.frame = (self.frame * spin(DVec3::Z * roll)).normalize();
        let basis = eyeline_math::Basis::from_rotation(self.frame.as_quat());
        self.angles = Orientation::from_basis(basis, self.angles);
    }

    /// The degrees of pitch and yaw from where it faces to where it should.
    fn way_to_face(&self, target: DQuat, settings: &HeadingSettings) -> (f64, f64) {
        let (ahead, own) = (target * DVec3::NEG_Z, self.frame * DVec3::NEG_Z);
        let pitch_of = |way: DVec3| Angle::atan2(way.y, way.with_y(0.0).length()).to_degrees();
        if settings.pitch.is_some() {
            let way = self.frame.conjugate() * ahead;
            return (pitch_of(way), Angle::atan2(-way.x, -way.z).to_degrees());
        }
        let mut way = ahead.with_y(0.0);
        if (target * DVec3::Y).y < UPRIGHT {
            // In a loop its nose points up and then back, but its axle still shows the way.
            let by_axle = DVec3::Y.cross(target * DVec3::X);
            way = way * way.dot(own).signum() + by_axle * by_axle.dot(own).signum();
        }
        (-pitch_of(own), Angle::atan2(own.cross(way).y, own.dot(way)).to_degrees())
    }

    /// The degrees of roll that bring its right side nearest to `right`.
    fn roll_to(&self, right: DVec3) -> f64 {
        let local = self.frame.conjugate() * right;
        Angle::atan2(local.y, local.x).to_degrees()
    }

    /// How far it turns about one axis, given how far its goal is before and after the step.
    fn turn(
        &mut self,
        axis: usize,
        dt: f64,
        gaps: [f64; 2],
        half_life: f64,
        settings: &HeadingSettings,
    ) -> f64 {
        let [before, after] =
            if (gaps[1] - gaps[0]).abs() > JUMP * dt { [gaps[1]; 2] } else { gaps };
        let (offset, velocity) =
            spring(half_life, dt, (-before, self.velocity[axis]), after - before);
        let most = settings.max_lag.to_degrees().max(before.abs());
        self.velocity[axis] = velocity;
        after + offset.clamp(-most, most)
    }

    /// The degrees of roll that would make it level.
    fn tilt(&self, target: DQuat, settings: &HeadingSettings) -> f64 {
        let level = (self.frame * DVec3::NEG_Z).cross(DVec3::Y);
        let is_behind = (target * DVec3::Z).dot(self.frame * DVec3::Z) > 0.5;
        // Upside down is level too. It stays so until the vehicle is upright again.
        let side = match settings.pitch.and(settings.yaw) {
            Some(_) if (target * DVec3::Y).y > UPRIGHT && is_behind => level.dot(target * DVec3::X),
            _ if settings.pitch.is_some() => level.dot(self.frame * DVec3::X),
            _ => 1.0,
        };
        self.roll_to(level * side.signum())
    }

    /// How far it rolls, given its tilt before and after it turned.
    fn levelling(&self, dt: f64, [before, after]: [f64; 2]) -> f64 {
        // Toward straight up, keeping level would spin the view, so it lets go and comes back gently.
        let flatness = (self.frame * DVec3::NEG_Z).with_y(0.0).length_squared();
        let added = Angle::degrees(after - before).wrapped().to_degrees();
        // A change of the side that is up is no turn of its own.
        let added = if added.abs() > JUMP * dt { 0.0 } else { added };
        let kept_level = added * (4.0 * flatness - 1.5).clamp(0.0, 1.0);
        let regained = before * (1.0 - Decay::new(LEVELLING.0, dt * flatness).keep);
        kept_level + regained.clamp(-LEVELLING.1 * dt, LEVELLING.1 * dt)
    }
}

eyeline_math::saved! {
    struct SavedHeading("Heading") for Heading {
        target: Quat,
        was_cut: bool,
        frame: DQuat,
        velocity: DVec3,
        angles: Orientation,
    }
}
