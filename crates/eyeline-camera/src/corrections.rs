//! What a view carries besides its pose, so that its corrections survive a parent, a shake and a blend.

use eyeline_math::saved::check;
use eyeline_math::settings::Checked;
use eyeline_math::{Angle, Pose, Scene, Solid, Vec3};
use serde::{Deserialize, Serialize};

use crate::View;

/// What a camera hangs from. Collision shortens the way from the anchor to the hinge, and on to the eye.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Arm {
    pub anchor: Vec3,
    pub hinge: Vec3,
}

impl Arm {
    pub fn straight(anchor: Vec3) -> Self {
        Self { anchor, hinge: anchor }
    }

    pub fn map(self, change: impl Fn(Vec3) -> Vec3) -> Self {
        Self { anchor: change(self.anchor), hinge: change(self.hinge) }
    }
}

/// How a view was kept clear of geometry.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub(crate) struct Cleared {
    pub avoids: bool,
    pub min_distance: f32,
    /// The yaw that this added.
    pub turn: Angle,
    pub hidden_by: Option<Vec3>,
}

/// Metres. What a subject stands on or is fixed to does not hide it.
const ON_SURFACE: f32 = 0.05;

impl View {
    /// Metres from the eye to what it films.
    #[must_use]
    pub fn distance(&self) -> Option<f32> {
        self.focus.map(|focus| focus.distance(self.position))
    }

    /// How much to fade out the subject that the camera hangs from: 1 at its `min_distance`, and 0
    /// from twice that. Without a `min_distance` it goes by 0.5 m.
    #[must_use]
    pub fn closeness(&self) -> f32 {
        let least = self.cleared.map(|it| it.min_distance).filter(|it| *it > 0.0).unwrap_or(0.5);
        let closeness =
            |arm: Arm| (2.0 - arm.anchor.distance(self.position) / least).clamp(0.0, 1.0);
        self.arm_or_focus().map_or(0.0, closeness)
    }

    /// For a view that collides, the nearest point of whatever hides its focus. A game can ask its
    /// physics what is there, and fade that out.
    #[must_use]
    pub fn hidden_by(&self) -> Option<Vec3> {
        self.cleared?.hidden_by
    }

    /// The yaw that is "forward" for the stick: that of the view, less any turn round an obstacle.
    /// While it is locked on, that is toward the target.
    #[must_use]
    #[inline]
    pub fn heading(&self) -> Angle {
        self.cleared.map_or(self.angles.yaw, |cleared| self.angles.yaw - cleared.turn) - self.aside
    }

    /// Whether it goes round things, as a camera with `avoid` does.
    #[must_use]
    pub fn avoids(&self) -> bool {
        self.cleared.is_some_and(|cleared| cleared.avoids)
    }

    pub(crate) fn arm_or_focus(&self) -> Option<Arm> {
        self.arm.or(self.focus.map(Arm::straight))
    }

    pub(crate) fn note_what_hides(&mut self, scene: &dyn Scene) {
        if let Some((cleared, focus)) = self.cleared.as_mut().zip(self.focus) {
            let (direction, length) = (focus - self.position).normalize_and_length();
            let free =
                scene.sweep(self.position, focus, 0.0).filter(|free| *free < length - ON_SURFACE);
            cleared.hidden_by = free.map(|free| self.position + direction * free);
        }
    }

    /// Keeps it within a box of its own frame, now and through whatever is done to it later.
    pub(crate) fn confine(&mut self, min: Vec3, max: Vec3) {
        self.position = self.position.clamp(min, max);
        self.confines = Some(Solid::cuboid(min, max));
    }

    /// The way from its confines out to `point`, which is zero within them.
    pub(crate) fn beyond_confines(&self, point: Vec3) -> Vec3 {
        let contact = self.confines.map(|confines| confines.contact(point));
        contact.map_or(Vec3::ZERO, |contact| contact.normal * contact.distance.max(0.0))
    }

    /// Takes the confines of the view that it was made from.
    pub(crate) fn confine_as(&mut self, source: &Self) {
        self.confines = source.confines;
        if self.position != source.position {
            self.return_to_confines(source.beyond_confines(source.position).length());
        }
    }

    /// Collision wins over confines, so it may stay as far outside them as that has `allowed`.
    fn return_to_confines(&mut self, allowed: f32) {
        let (way_out, beyond) = self.beyond_confines(self.position).normalize_and_length();
        if beyond > allowed + 1e-5 {
            self.position -= way_out * (beyond - allowed);
        }
    }

    /// For a view that is a share `t` of the way between two others.
    pub(crate) fn blend_corrections(&mut self, ends: [&Self; 2], t: f32) {
        let mix = |[from, to]: [f32; 2]| from + (to - from) * t;
        let mix_points = |from: Vec3, to: Vec3| from + (to - from) * t;
        if let [Some(from), Some(to)] = ends.map(Self::arm_or_focus) {
            self.arm = Some(Arm {
                anchor: mix_points(from.anchor, to.anchor),
                hinge: mix_points(from.hinge, to.hinge),
            });
        }
        self.aside = ends[0].aside + (ends[1].aside - ends[0].aside) * f64::from(t);
        if ends.iter().any(|view| view.shaken_by.is_some()) {
            let [from, to] = ends.map(|view| view.shaken_by.unwrap_or_default());
            self.shaken_by = Some([0, 1].map(|part| mix_points(from[part], to[part])));
        }
        if let [Some(from), Some(to)] =
            ends.map(|view| view.confines.map(|confines| confines.shape()))
        {
            let half = mix_points(from.1, to.1);
            self.confines = Some(Solid::cuboid(-half, half).carried_by(from.0.lerp(to.0, t)));
            self.return_to_confines(mix(
                ends.map(|view| view.beyond_confines(view.position).length())
            ));
        }
        if ends.iter().any(|view| view.collision_radius.is_some()) {
            self.collision_radius =
                Some(mix(ends.map(|view| view.collision_radius.unwrap_or(0.0))));
            let [from, to] = ends.map(|view| view.cleared.unwrap_or_default());
            self.cleared = Some(Cleared {
                avoids: from.avoids || to.avoids,
                min_distance: mix([from.min_distance, to.min_distance]),
                turn: from.turn + (to.turn - from.turn) * f64::from(t),
                hidden_by: None,
            });
        }
    }

    /// Moves every point that it holds, because the whole world has moved.
    #[doc(hidden)]
    pub fn shift_origin(&mut self, offset: Vec3) {
        self.position += offset;
        self.focus = self.focus.map(|focus| focus + offset);
        self.arm = self.arm.map(|arm| arm.map(|point| point + offset));
        self.confines = self.confines.map(|confines| confines.carried_by(Pose::at(offset)));
    }

    pub(crate) fn check_corrections(&self) -> Checked {
        check("arm", self.arm.map(|arm| [arm.anchor, arm.hinge]))?;
        check("confines", self.confines)?;
        check("shaken_by", self.shaken_by)?;
        check("aside", self.aside)?;
        check("cleared", self.cleared.map(|it| (it.min_distance, it.turn, it.hidden_by)))
    }
}
