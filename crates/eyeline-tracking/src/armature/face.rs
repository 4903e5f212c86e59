//! Eyelids, and eyes that are morph targets.

use eyeline_math::Angle;

use super::Armature;
use crate::GazePose;

/// How far an eye is shown to turn for a gaze, as a VRM says it.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct RangeMap {
    /// The gaze angle at which the output stops growing.
    pub input_max: Angle,
    /// The output there: degrees for a bone, a weight for an expression.
    pub output: f64,
}

impl RangeMap {
    /// The output for an angle toward this map's side; 0 for one away from it.
    #[must_use]
    pub fn map(&self, angle: Angle) -> f64 {
        // Rounding must not set off a map that is all or nothing.
        if angle < Angle::degrees(1e-3) {
            0.0
        } else if angle >= self.input_max {
            self.output
        } else {
            angle.to_degrees() / self.input_max.to_degrees() * self.output
        }
    }
}

/// A [`RangeMap`] for each way that an eye turns.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct RangeMaps {
    /// Toward the nose.
    pub inner: RangeMap,
    /// Away from it.
    pub outer: RangeMap,
    /// Upward.
    pub up: RangeMap,
    /// Downward.
    pub down: RangeMap,
}

/// The weights of a face from 0 to 1, each for the left and the right eye.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct FaceWeights {
    /// ARKit's `eyeBlink`.
    pub blink: [f32; 2],
    /// The same, with the lids also following the eyes downward.
    pub lid: [f32; 2],
    /// ARKit's `eyeLookUp`.
    pub look_up: [f32; 2],
    /// ARKit's `eyeLookDown`.
    pub look_down: [f32; 2],
    /// ARKit's `eyeLookIn`.
    pub look_in: [f32; 2],
    /// ARKit's `eyeLookOut`.
    pub look_out: [f32; 2],
}

/// One of the [`FaceWeights`]. The number is 0 for the left eye and 1 for the right.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
#[allow(missing_docs, reason = "each is the field of that name")]
pub enum Drive {
    Blink(usize),
    Lid(usize),
    LookUp(usize),
    LookDown(usize),
    LookIn(usize),
    LookOut(usize),
}

impl Drive {
    /// Whether it shuts an eye rather than turning it.
    #[must_use]
    #[doc(hidden)]
    pub fn is_lid(self) -> bool {
        matches!(self, Self::Blink(_) | Self::Lid(_))
    }
}

/// A morph target that the face drives.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct MorphBinding {
    /// Its place in the skeleton's list.
    pub morph: usize,
    /// What drives it.
    pub drive: Drive,
    /// Its weight when that is 1.
    pub weight: f32,
}

/// The rules of one of a VRM's expressions.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Expression {
    /// The weight that they apply to.
    pub drive: Drive,
    /// Its weight is 1 above a half, and otherwise 0.
    pub is_binary: bool,
    /// What a blink does to the looks while it shows, or a look to the blinks.
    pub overrides: Override,
}

impl Expression {
    /// From its three fields.
    #[must_use]
    pub fn new(drive: Drive, is_binary: bool, overrides: Override) -> Self {
        Self { drive, is_binary, overrides }
    }
}

/// How one expression holds others back.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Override {
    /// It does not.
    #[default]
    None,
    /// By as much as its own weight.
    Blend,
    /// Wholly, at any weight above 0.
    Block,
}

impl FaceWeights {
    /// What one binding adds to its morph target.
    #[must_use]
    pub fn of(&self, binding: &MorphBinding) -> f32 {
        *{ *self }.weight(binding.drive) * binding.weight
    }

    fn weight(&mut self, drive: Drive) -> &mut f32 {
        let (pair, eye) = match drive {
            Drive::Blink(eye) => (&mut self.blink, eye),
            Drive::Lid(eye) => (&mut self.lid, eye),
            Drive::LookUp(eye) => (&mut self.look_up, eye),
            Drive::LookDown(eye) => (&mut self.look_down, eye),
            Drive::LookIn(eye) => (&mut self.look_in, eye),
            Drive::LookOut(eye) => (&mut self.look_out, eye),
        };
        &mut pair[eye.min(1)]
    }

    /// With VRM's rules for binary expressions and overrides applied.
    #[inline]
    fn ruled_by(mut self, expressions: &[Expression]) -> Self {
        // How far the looks are held back, and how far the blinks are.
        let mut held = [0.0_f32; 2];
        for expression in expressions {
            let weight = self.weight(expression.drive);
            if expression.is_binary {
                *weight = f32::from(*weight > 0.5);
            }
            held[usize::from(!expression.drive.is_lid())] += match expression.overrides {
                Override::None => 0.0,
                Override::Blend => *weight,
                Override::Block => f32::from(*weight > 0.0),
            };
        }
        for expression in expressions {
            let held = held[usize::from(expression.drive.is_lid())].min(1.0);
            *self.weight(expression.drive) *=
                if expression.is_binary && held > 0.0 { 0.0 } else { 1.0 - held };
        }
        self
    }
}

/// ARKit leaves the angle of a full weight to the artist; this is a usual one.
const ARKIT: RangeMap = RangeMap { input_max: Angle::degrees(35.0), output: 1.0 };

impl Armature {
    /// Each morph target that it drives, once, with the weight that `face` gives it. Bindings to
    /// one target add up, to at most 1.
    pub fn morph_weights(&self, face: &FaceWeights) -> impl Iterator<Item = (usize, f32)> {
        // The bindings are in the order of their targets.
        self.morphs.chunk_by(|a, b| a.morph == b.morph).map(|bindings| {
            (bindings[0].morph, bindings.iter().map(|it| face.of(it)).sum::<f32>().min(1.0))
        })
    }

    /// Whether the model can show its eyes turning left, right, up and down.
    pub(super) fn ways_the_eyes_turn(&self) -> [bool; 4] {
        let has_bones = self.eyes.is_some();
        let maps = if has_bones { self.bone_maps } else { self.weight_maps };
        let shows = |drive: Drive, map: fn(&RangeMaps) -> RangeMap| {
            (has_bones || self.morphs.iter().any(|it| it.drive == drive && it.weight > 0.0))
                && maps.is_none_or(|maps| map(&maps).output != 0.0)
        };
        let sideways = |out: usize| {
            shows(Drive::LookOut(out), |maps| maps.outer)
                || shows(Drive::LookIn(1 - out), |maps| maps.inner)
        };
        let up = (0..2).any(|eye| shows(Drive::LookUp(eye), |maps| maps.up));
        let down = (0..2).any(|eye| shows(Drive::LookDown(eye), |maps| maps.down));
        [sideways(0), sideways(1), up, down]
    }

    /// The weights of eyelids and expressions for a gaze, which [`apply`](Self::apply) also returns.
    #[must_use]
    pub fn face(&self, gaze: &GazePose) -> FaceWeights {
        let declared = self.weight_maps;
        let maps =
            declared.unwrap_or(RangeMaps { inner: ARKIT, outer: ARKIT, up: ARKIT, down: ARKIT });
        let (yaw, pitch, inward) = (
            gaze.eye.yaw,
            gaze.eye.pitch,
            if declared.is_some() { Angle::ZERO } else { gaze.vergence() * 0.5 },
        );
        let weights = |map: RangeMap, angles: [Angle; 2]| {
            angles.map(|angle| map.map(angle).clamp(0.0, 1.0) as f32)
        };
        FaceWeights {
            blink: [gaze.blink; 2],
            lid: [gaze.lid().max(0.0); 2],
            look_up: weights(maps.up, [pitch; 2]),
            look_down: weights(maps.down, [-pitch; 2]),
            look_in: weights(maps.inner, [inward - yaw, inward + yaw]),
            look_out: weights(maps.outer, [yaw - inward, -yaw - inward]),
        }
        .ruled_by(&self.expressions)
    }
}
