//! What an avoiding camera is asked for, at the end of a frame and at moments within it.

use eyeline_math::glam::DVec2;
use eyeline_math::{Angle, Axes, Orientation, Scene, Vec3};

use super::forecast::backward;
use super::room::{SKIN, back_away, leave_solids, sees};
use super::{AvoidSettings, CollisionSettings, aim};
use crate::View;

/// Degrees and metres. A jump of more than this changes the whole picture, so it is taken as a cut.
const CUT: (f64, f32) = (30.0, 1.0);
/// Degrees and metres a second, beyond which a motion counts toward such a jump.
const FASTEST: (f64, f32) = (1000.0, 400.0);

/// What an avoiding camera is asked for at one moment.
#[derive(Clone, Copy)]
pub(crate) struct Task<'a> {
    pub settings: &'a CollisionSettings,
    pub avoid: AvoidSettings,
    /// As it would be with nothing in the way.
    pub view: View,
    pub anchor: Vec3,
    pub axes: Axes,
    pub scene: &'a dyn Scene,
    pub is_steered: bool,
    pub is_letting_go: bool,
}

impl<'a> Task<'a> {
    pub fn new(
        settings: &'a CollisionSettings,
        view: &View,
        anchor: Vec3,
        scene: &'a dyn Scene,
    ) -> Self {
        let (avoid, axes) = (settings.avoid.unwrap_or_default(), Axes::of(view.basis, view.angles));
        Self {
            settings,
            avoid,
            view: *view,
            anchor,
            axes,
            scene,
            is_steered: false,
            is_letting_go: false,
        }
    }

    /// With whether the player is looking around.
    pub fn steered(self, is_steered: bool) -> Self {
        Self { is_steered, ..self }
    }

    /// With whether the view is clear as it is, so that all that is left is to get back to it.
    pub fn letting_go(self, is_letting_go: bool) -> Self {
        let hold_seconds = if is_letting_go { 0.0 } else { self.avoid.hold_seconds };
        Self { is_letting_go, avoid: AvoidSettings { hold_seconds, ..self.avoid }, ..self }
    }

    pub fn arm(&self) -> Vec3 {
        self.view.position - self.anchor
    }

    pub fn up(&self) -> Vec3 {
        self.axes.up()
    }

    pub fn speed(&self) -> f32 {
        self.avoid.max_speed * (self.arm().length() / 4.5).max(1.0)
    }

    /// The end of the whole arm, which has these angles and is turned further.
    pub fn end(&self, angles: Orientation, by: DVec2) -> Vec3 {
        if by == DVec2::ZERO {
            return self.view.position;
        }
        self.anchor + self.axes.to_world(backward(angles, by)) * self.arm().length()
    }

    pub fn angles(&self, near: Orientation) -> Orientation {
        near.facing(self.axes.to_local(-self.arm()))
    }

    /// Where the arm starts: off any surface that the anchor is close to, but never in front of it.
    pub fn start(&self) -> Vec3 {
        let outside = leave_solids(self.anchor, self.scene);
        let shift = back_away(outside, self.settings.radius + SKIN, self.scene).0 - outside;
        let behind = self.arm().reject_from_normalized(self.axes.up()).normalize_or_zero();
        let kept = outside + shift - behind * shift.dot(behind).min(0.0);
        if shift == Vec3::ZERO || sees(outside, kept, self.scene) { kept } else { outside }
    }
}

/// The parts of a [`Task`] that change steadily through a frame.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) struct Wanted {
    pub anchor: Vec3,
    pub position: Vec3,
    focus: Option<Vec3>,
    pub angles: Orientation,
}

impl Wanted {
    pub fn of(task: &Task<'_>) -> Self {
        let View { position, focus, angles, .. } = task.view;
        Self { anchor: task.anchor, position, focus, angles }
    }

    /// Degrees of yaw and pitch by which the arm has turned.
    pub fn turn_to(&self, task: &Task<'_>) -> DVec2 {
        let angles = self.angles.facing(task.axes.to_local(self.anchor - self.position));
        aim::degrees(task.angles(angles)) - aim::degrees(angles)
    }

    /// Whether so much has changed in `dt` that a camera at this `share` of its arm should cut.
    pub fn is_cut_from(&self, task: &Task<'_>, dt: f64, share: f32) -> bool {
        let (arm, seconds) = (self.position - self.anchor, dt as f32);
        let jump = self
            .anchor
            .distance(task.anchor)
            .max((arm.length() - task.arm().length()).abs() * share);
        let turn = Angle::between(arm, task.arm()).to_degrees();
        turn > CUT.0 + FASTEST.0 * dt || jump > CUT.1 + FASTEST.1 * seconds
    }

    /// The task at a `share` of the way from here to `end`.
    pub fn toward<'a>(&self, end: &Task<'a>, share: f64) -> Task<'a> {
        let mix = |from: Vec3, to: Vec3| from + (to - from) * share as f32;
        let (anchor, from, to) =
            (mix(self.anchor, end.anchor), self.position - self.anchor, end.arm());
        // The arm turns, and does not cut the corner.
        let length = from.length() + (to.length() - from.length()) * share as f32;
        let angles = self.angles.lerp(end.view.angles, share);
        let view = View {
            position: anchor + mix(from, to).normalize_or_zero() * length,
            focus: end.view.focus.map(|focus| mix(self.focus.unwrap_or(focus), focus)),
            angles,
            basis: end.axes.basis(angles),
            ..end.view
        };
        Task { view, anchor, ..*end }
    }
}

eyeline_math::saved! {
    struct SavedWanted("Wanted") for Wanted {
        anchor: Vec3,
        position: Vec3,
        focus: Option<Vec3>,
        angles: Orientation,
    }
}
