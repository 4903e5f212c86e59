//! A frame that turns after a vehicle. It has no angles of its own, so a loop has no pole to cross.

use eyeline_math::glam::{DMat3, DQuat, DVec2, DVec3, Vec4};
use eyeline_math::{Angle, Basis, Decay, Orientation, Quat, Vec2, quat, settings, sub_steps, trig};

use crate::free_flight::spin;
use crate::sprung::{FINE_RATE, SpringStep};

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
/// The fewest long steps a second.
const LONG_RATE: f64 = 50.0;
/// A long step is good if taking it in halves changes the frame by less than these degrees, and its
/// turn by less than these degrees a second.
const AGREEMENT: (f64, f64) = (0.008, 0.25);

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

    #[inline(always)]
    pub fn axes(&self) -> Basis {
        let DMat3 { x_axis, y_axis, z_axis } = DMat3::from_quat(self.frame);
        Basis { right: x_axis.as_vec3(), up: y_axis.as_vec3(), back: z_axis.as_vec3() }
    }

    pub fn yaw(&self) -> Angle {
        self.angles.yaw
    }

    /// About what the angles of a view are that has these in the frame.
    pub fn near(&self, own: Orientation) -> Orientation {
        Orientation { yaw: self.angles.yaw + own.yaw, ..self.angles }
    }

    /// Follows for `dt` seconds, in which the target turns steadily to `target`.
    pub fn follow(&mut self, dt: f64, target: Quat, settings: &HeadingSettings) {
        let long_steps = sub_steps(dt, LONG_RATE);
        let (dt, small_steps) =
            (dt / f64::from(long_steps), sub_steps(dt, FINE_RATE).div_ceil(long_steps));
        for left in (1..=long_steps).rev() {
            let end = self.toward(target, left);
            if self.was_cut || small_steps <= 3 || !self.long_step(dt, small_steps, end, settings) {
                for left in (1..=small_steps).rev() {
                    self.step(dt / f64::from(small_steps), self.toward(end, left), settings);
                }
            }
            self.angles = Orientation::from_basis(self.axes(), self.angles);
        }
    }

    /// The target after the next of `left` equal steps.
    #[inline]
    pub fn toward(&self, end: Quat, left: u32) -> Quat {
        if left == 1 { end } else { quat::slerp(self.target, end, 1.0 / left as f32) }
    }

    /// Does the work of many small steps in three. The error of a step goes with its length, so a
    /// whole one and two halves tell where the small ones would lead. If those disagree, something
    /// abrupt has happened, and it returns false and changes nothing.
    fn long_step(
        &mut self,
        dt: f64,
        small_steps: u32,
        end: Quat,
        settings: &HeadingSettings,
    ) -> bool {
        let (mut whole, mut halves) = (self.clone(), self.clone());
        let (first, last) = (unit(self.target.as_dquat()), unit(end.as_dquat()));
        let middle = DMat3::from_quat(unit((first + last * first.dot(last).signum()) * 0.5));
        let (start, last) = (DMat3::from_quat(first), DMat3::from_quat(last));
        // The whole step and the first half take turns, so that the processor can overlap them.
        let before = DMat3::from_quat(self.frame);
        let (all, half) =
            (gaps(&before, &start, &last, settings), gaps(&before, &start, &middle, settings));
        whole.face(dt, &before, all, settings);
        halves.face(dt / 2.0, &before, half, settings);
        whole.roll(dt, &before, [&start, &last], settings);
        halves.roll(dt / 2.0, &before, [&start, &middle], settings);
        halves.turn_with(dt / 2.0, [&middle, &last], settings);
        halves.target = end;
        let (turned, hastened) = (halves.frame - whole.frame, halves.velocity - whole.velocity);
        let agree =
            2.0 * turned.length() < AGREEMENT.0.to_radians() && hastened.length() < AGREEMENT.1;
        if agree {
            let further = 1.0 - 2.0 / f64::from(small_steps);
            (halves.frame, halves.velocity) =
                (halves.frame + turned * further, halves.velocity + hastened * further);
            *self = halves;
        }
        agree
    }

    /// One step that turns about each axis as if the others stood still.
    fn step(&mut self, dt: f64, target: Quat, settings: &HeadingSettings) {
        if self.was_cut && quat::angle_between(self.target, target).to_degrees() > JUMP * dt + 0.01
        {
            *self = Self::new(target, settings);
            return;
        }
        self.was_cut &= dt == 0.0;
        let start = std::mem::replace(&mut self.target, target);
        self.turn_with(dt, [&axes_of(start), &axes_of(target)], settings);
    }

    #[inline(always)]
    fn turn_with(&mut self, dt: f64, [start, end]: [&DMat3; 2], settings: &HeadingSettings) {
        let before = DMat3::from_quat(self.frame);
        self.face(dt, &before, gaps(&before, start, end, settings), settings);
        self.roll(dt, &before, [start, end], settings);
    }

    /// The pitch and the yaw of a step.
    #[inline(always)]
    fn face(&mut self, dt: f64, before: &DMat3, gaps: [[f64; 2]; 2], settings: &HeadingSettings) {
        // A frame that ignores pitch has none, unless its settings have just changed.
        let pitch = self.turn(0, dt, gaps[0], settings.pitch.unwrap_or(0.2), settings);
        let yaw = match settings.yaw {
            Some(half_life) => self.turn(1, dt, gaps[1], half_life, settings),
            None => 0.0,
        };
        // Without pitch, it turns about the world's up however it leans.
        let (up, right) = match settings.pitch {
            Some(_) => (DVec3::Y, DVec3::X),
            None => (before.row(1), before.row(1).cross(DVec3::Z).normalize_or(DVec3::X)),
        };
        self.frame *= small_spin(up * yaw) * small_spin(right * pitch);
    }

    /// The roll of a step, which comes after those.
    #[inline(always)]
    fn roll(
        &mut self,
        dt: f64,
        before: &DMat3,
        [start, end]: [&DMat3; 2],
        settings: &HeadingSettings,
    ) {
        let after = DMat3::from_quat(self.frame);
        let roll = match settings.roll {
            Some(half_life) => {
                let lean = |it: &DMat3| {
                    degrees_of(after.x_axis.dot(it.x_axis), after.y_axis.dot(it.x_axis))
                };
                self.turn(2, dt, [lean(start), lean(end)], half_life, settings)
            }
            None => {
                levelling(dt, &after, [tilt(before, end, settings), tilt(&after, end, settings)])
            }
        };
        self.frame = unit(self.frame) * small_spin(DVec3::Z * roll);
    }

    /// How far it turns about one axis, given how far its goal is before and after the step.
    #[inline(always)]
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
            SpringStep::new(half_life, dt).take((-before, self.velocity[axis]), after - before);
        let most = settings.max_lag.to_degrees().max(before.abs());
        self.velocity[axis] = velocity;
        after + offset.clamp(-most, most)
    }
}

#[inline(always)]
fn axes_of(target: Quat) -> DMat3 {
    DMat3::from_quat(unit(target.as_dquat()))
}

/// The degrees of pitch, and then of yaw, from a frame to the target at the start and the end of a step.
#[inline(always)]
fn gaps(frame: &DMat3, start: &DMat3, end: &DMat3, settings: &HeadingSettings) -> [[f64; 2]; 2] {
    let ((a, c), (b, d)) = (way_to_face(frame, start, settings), way_to_face(frame, end, settings));
    let angles =
        trig::four_atan2(Vec4::new(a.y, b.y, c.y, d.y), Vec4::new(a.x, b.x, c.x, d.x)).as_dvec4();
    [[angles.x, angles.y], [angles.z, angles.w]]
}

/// The angle of a point from the x axis, by a series if that is small, as a roll mostly is.
#[inline(always)]
fn degrees_of(x: f64, y: f64) -> f64 {
    let slope = y / x;
    if y.abs() < 0.01 * x {
        (slope - slope * slope * (slope * (1.0 / 3.0))).to_degrees()
    } else {
        Angle::atan2(y, x).to_degrees()
    }
}

/// Scales a rotation to unit length, without a square root if it nearly has that.
#[inline(always)]
fn unit(rotation: DQuat) -> DQuat {
    let excess = rotation.length_squared() - 1.0;
    if excess.abs() < 1e-5 { rotation * (1.0 - 0.5 * excess) } else { rotation.normalize() }
}

/// As [`spin`], but by a series for the few degrees of an ordinary step.
#[inline(always)]
fn small_spin(degrees: DVec3) -> DQuat {
    let half = degrees * 0.5_f64.to_radians();
    let square = half.length_squared();
    if square > 0.002 {
        return spin(degrees);
    }
    let sine = half * (1.0 + square * (square * (1.0 / 120.0) - 1.0 / 6.0));
    DQuat::from_vec4(sine.extend(1.0 + square * (square * (1.0 / 24.0) - 0.5)))
}

/// Points whose angles are the pitch and the yaw from where a frame faces to where it should.
#[inline(always)]
fn way_to_face(frame: &DMat3, target: &DMat3, settings: &HeadingSettings) -> (Vec2, Vec2) {
    let (ahead, own) = (-target.z_axis, -frame.z_axis);
    let rise_of =
        |way: DVec3| Vec2::new(((way.x * way.x + way.z * way.z) as f32).sqrt(), way.y as f32);
    if settings.pitch.is_some() {
        let way = frame.transpose() * ahead;
        return (rise_of(way), DVec2::new(-way.z, -way.x).as_vec2());
    }
    let mut way = ahead.with_y(0.0);
    if target.y_axis.y < UPRIGHT {
        // In a loop its nose points up and then back, but its axle still shows the way.
        let by_axle = DVec3::Y.cross(target.x_axis);
        way = way * way.dot(own).signum() + by_axle * by_axle.dot(own).signum();
    }
    (rise_of(-own), DVec2::new(own.dot(way), own.cross(way).y).as_vec2())
}

/// The degrees of roll that would make a frame level.
#[inline(always)]
fn tilt(frame: &DMat3, target: &DMat3, settings: &HeadingSettings) -> f64 {
    let is_behind = target.z_axis.dot(frame.z_axis) > 0.5;
    // Upside down is level too. It stays so until the vehicle is upright again.
    let side = match settings.pitch.and(settings.yaw) {
        Some(_) if target.y_axis.y > UPRIGHT && is_behind => {
            DVec3::Y.cross(frame.z_axis).dot(target.x_axis)
        }
        _ if settings.pitch.is_some() => frame.y_axis.y,
        _ => 1.0,
    };
    degrees_of(frame.y_axis.y * side.signum(), -frame.x_axis.y * side.signum())
}

/// How far a frame rolls, given its tilt before and after it turned.
#[inline(always)]
fn levelling(dt: f64, frame: &DMat3, [before, after]: [f64; 2]) -> f64 {
    // Toward straight up, keeping level would spin the view, so it lets go and comes back gently.
    let flatness = frame.z_axis.with_y(0.0).length_squared();
    let added = Angle::degrees(after - before).wrapped().to_degrees();
    // A change of the side that is up is no turn of its own.
    let added = if added.abs() > JUMP * dt { 0.0 } else { added };
    let kept_level = added * (4.0 * flatness - 1.5).clamp(0.0, 1.0);
    let regained = before * (1.0 - Decay::new(LEVELLING.0, dt * flatness).keep);
    kept_level + regained.clamp(-LEVELLING.1 * dt, LEVELLING.1 * dt)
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
