//! Every built-in channel, as one row: its name, its unit and how it is read.
//!
//! A snapshot's digest covers the channels in this order, so a new row moves every digest that has
//! that kind of part.

use eyeline::Stage;
use eyeline::camera::View;
use eyeline::input::Edge;
use eyeline::stage::PartId;
use eyeline::tracking::GazePose;
use eyeline_math::{Angle, Axes, Basis, Level, Orientation, Vec2, Vec3};
use eyeline_metrics::clearance::{Clearances, NearPlane};
pub use eyeline_metrics::trace::{Cell, NAME};

pub fn number(value: impl Into<f64>) -> Cell {
    // The signs of zero and of NaN differ between targets, and the digest must not.
    let value = value.into();
    Cell::Number(if value.is_nan() { f64::NAN } else { value + 0.0 })
}

pub fn optional(value: Option<impl Into<f64>>) -> Cell {
    value.map_or(Cell::Empty, number)
}

pub fn part(id: PartId) -> Cell {
    Cell::Part(id.index())
}

fn angle(angle: Angle) -> Cell {
    number(angle.to_degrees())
}

/// A name, a unit, and a reader of what is known about its owner in this frame.
pub type Row<Owner> = (&'static str, &'static str, fn(&Owner) -> Cell);

pub const POSITION: &[Row<Vec3>] =
    &[("x", "m", |it| number(it.x)), ("y", "m", |it| number(it.y)), ("z", "m", |it| number(it.z))];

pub const CAMERA: &[Row<Camera>] = &[
    ("yaw", "deg", |it| angle(it.view.angles.yaw)),
    ("pitch", "deg", |it| angle(it.view.angles.pitch)),
    ("roll", "deg", |it| angle(it.view.angles.roll)),
    ("clearance", "m", |it| optional(it.clearance)),
    ("fov", "deg", |it| it.view.lens.vertical_fov().map_or(Cell::Empty, angle)),
    ("distance", "m", |it| optional(it.view.distance())),
    ("screen_x", "", |it| optional(it.screen.map(|screen| screen.x))),
    ("screen_y", "", |it| optional(it.screen.map(|screen| screen.y))),
];

pub const DIRECTOR: &[Row<PartId>] = &[("live", NAME, |live| part(*live))];

pub const CHARACTER: &[Row<Character>] = &[
    ("head_yaw", "deg", |it| angle(it.gaze.head_angles.yaw)),
    ("head_pitch", "deg", |it| angle(it.gaze.head_angles.pitch)),
    ("head_roll", "deg", |it| angle(it.gaze.head_angles.roll)),
    ("eye_yaw", "deg", |it| angle(it.gaze.eye.yaw)),
    ("eye_pitch", "deg", |it| angle(it.gaze.eye.pitch)),
    ("vergence", "deg", |it| angle(it.gaze.vergence())),
    ("blink", "", |it| number(it.gaze.blink)),
    ("attending", NAME, |it| it.attending.map_or(Cell::Empty, part)),
    ("gaze_error", "deg", |it| it.gaze.error().map_or(Cell::Empty, angle)),
    ("eye_contact", "", |it| number(it.gaze.eye_contact)),
    ("lid", "", |it| number(it.gaze.lid())),
    ("spine_yaw", "deg", |it| angle(it.gaze.spine.yaw)),
    ("body_yaw", "deg", |it| angle(it.body.yaw)),
    ("body_pitch", "deg", |it| angle(it.body.pitch)),
    ("body_roll", "deg", |it| angle(it.body.roll)),
];

pub const ACTION: &[Row<Action>] = &[
    ("held", "", |it| number(it.is_held)),
    ("toggled", "", |it| number(it.is_toggled)),
    ("presses", "", |it| it.count(Edge::Press)),
    ("releases", "", |it| it.count(Edge::Release)),
    ("taps", "", |it| it.count(Edge::Tap)),
    ("holds", "", |it| it.count(Edge::Hold)),
    ("double_taps", "", |it| it.count(Edge::DoubleTap)),
];

pub struct Camera {
    view: View,
    clearance: Option<f32>,
    /// Where on the screen its subject is.
    screen: Option<Vec2>,
}

impl Camera {
    pub fn new(view: View, level: &Level, clearances: &mut Clearances) -> Self {
        let plane = NearPlane {
            eye: view.position,
            basis: view.basis,
            size: view.lens.half_size_at(view.lens.near),
            middle: view.position + view.forward() * view.lens.near,
        };
        let clearance = clearances.of(&plane, level);
        let screen = view.focus.and_then(|focus| view.world_to_screen(focus));
        Self { view, clearance, screen }
    }
}

pub struct Character {
    gaze: GazePose,
    attending: Option<PartId>,
    /// Its root, about its own up axis.
    body: Orientation,
}

impl Character {
    pub fn of(stage: &Stage, id: PartId) -> Option<Self> {
        let (gaze, axes) = (stage.gaze(id)?, Axes::new(stage.settings(id)?.up()));
        let body = axes.angles(Basis::from_rotation(gaze.root), Orientation::ZERO);
        Some(Self { gaze, attending: stage.attending(id), body })
    }
}

#[derive(Clone, Debug, Default)]
pub struct Action {
    pub is_held: bool,
    pub is_toggled: bool,
    /// How often each edge has happened in the run so far.
    counts: Vec<(Edge, u32)>,
}

impl Action {
    pub fn note(&mut self, edge: Edge) {
        match self.counts.iter_mut().find(|(other, _)| *other == edge) {
            Some((_, count)) => *count += 1,
            None => self.counts.push((edge, 1)),
        }
    }

    fn count(&self, edge: Edge) -> Cell {
        number(self.counts.iter().find(|(other, _)| *other == edge).map_or(0, |(_, count)| *count))
    }
}
