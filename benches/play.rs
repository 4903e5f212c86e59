//! Twelve seconds of play at 60 Hz that end as they began, worked out beforehand.

use std::f32::consts::TAU;

use eyeline_math::{Intent, Orientation, Pose, Turn, TurnRate, Vec2, Vec3};

pub const DT: f64 = 1.0 / 60.0;
const FRAMES: u16 = 720;

/// What a game knows in one frame.
pub struct Moment {
    /// Seconds since the start.
    pub time: f32,
    /// The hero, or the car.
    pub pose: Pose,
    pub velocity: Vec3,
    /// Another target, which strolls about.
    pub foe: Vec3,
    pub intent: Intent,
}

impl Moment {
    /// The degrees of yaw and pitch that the player asks for in this frame.
    pub fn turn(&self) -> (f32, f32) {
        let (look, rate) = (self.intent.look, self.intent.look_rate);
        let (yaw, pitch) = (look.yaw + rate.yaw * DT, look.pitch + rate.pitch * DT);
        (yaw.to_degrees() as f32, pitch.to_degrees() as f32)
    }
}

/// `path` takes the share of the play that has passed as an angle, and `input` takes seconds.
pub fn play(path: fn(f32) -> Vec3, input: fn(f32) -> Intent) -> Vec<Moment> {
    let moment = |frame: u16| {
        let (time, step) = (f32::from(frame) * DT as f32, TAU / f32::from(FRAMES));
        let lap = f32::from(frame) * step;
        let velocity = (path(lap + step) - path(lap - step)) / (2.0 * DT as f32);
        let pose = Pose::new(path(lap), Orientation::ZERO.facing(velocity).rotation());
        let foe = Vec3::new(2.0 * lap.cos(), 0.0, -8.0 + 2.0 * lap.sin());
        Moment { time, pose, velocity, foe, intent: input(time) }
    };
    (0..FRAMES).map(moment).collect()
}

/// A figure of eight over rising ground, at 5 m/s on average.
pub fn runner(lap: f32) -> Vec3 {
    Vec3::new(10.0 * lap.sin(), 0.5 * (3.0 * lap).sin(), 4.7 * (2.0 * lap).sin())
}

/// A hilly track with bends each way, at 25 m/s on average.
pub fn car(lap: f32) -> Vec3 {
    runner(lap) * Vec3::new(5.0, 3.0, 5.0)
}

/// To and fro past the origin, from where it seems to move at 43 degrees a second on average.
pub fn passer_by(lap: f32) -> Vec3 {
    Vec3::new(7.0 * (3.0 * lap).sin(), 1.0 + 0.3 * (6.0 * lap).sin(), -7.6 + (3.0 * lap).cos())
}

/// From end to end of a level that is seen from the side, with jumps.
pub fn jumper(lap: f32) -> Vec3 {
    Vec3::new(22.0 - 19.0 * lap.cos(), 2.0 * (6.0 * lap).sin().max(0.0), 0.0)
}

/// Degrees a second of a look that swings about, and goes once round in the play.
fn swing(time: f32) -> (f64, f64) {
    let wave = |seconds: f32| f64::from((time * TAU / seconds).sin());
    (30.0 + 120.0 * wave(3.0), 30.0 * wave(2.0))
}

pub fn no_input(_: f32) -> Intent {
    Intent::default()
}

/// Walks and looks about with the mouse.
pub fn mouse(time: f32) -> Intent {
    let (yaw, pitch) = swing(time);
    Intent::default().with_look(Turn::degrees(yaw * DT, pitch * DT)).with_movement([0.6, 0.7])
}

/// The same with a stick.
pub fn stick(time: f32) -> Intent {
    let (yaw, pitch) = swing(time);
    let rate = TurnRate::degrees_per_second(yaw, pitch, 0.0);
    Intent::default().with_look_rate(rate).with_movement([0.6, 0.7])
}

/// Looks about for two seconds in six, so that a camera recentres in between.
pub fn stick_at_times(time: f32) -> Intent {
    if time % 6.0 < 2.0 { stick(time) } else { Intent::default() }
}

/// Scrolls all the time, turns for two seconds in six, and rolls the wheel in and out in between.
pub fn map_input(time: f32) -> Intent {
    let (way, cursor) = (Vec2::from_angle(time * TAU / 4.0), Vec2::from_angle(time) * 0.4);
    let intent = if time % 6.0 < 2.0 { mouse(time) } else { Intent::default() };
    let is_notch = (3.0..3.5).contains(&(time % 6.0)) && (time * 60.0).round() % 6.0 == 0.0;
    let notches = f64::from(is_notch) * if time < 6.0 { 1.0 } else { -1.0 };
    intent.with_movement(way).with_cursor(cursor).with_zoom(notches)
}
