use glam::{DVec2, Vec2, Vec3};
use serde::{Deserialize, Serialize};

use crate::Angle;

/// A turn that is over, such as mouse motion. It is never multiplied by time.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Turn {
    /// Positive to the left.
    pub yaw: Angle,
    /// Positive upward.
    pub pitch: Angle,
}

impl Turn {
    /// From degrees to the left and upward.
    #[must_use]
    pub const fn degrees(yaw: f64, pitch: f64) -> Self {
        Self { yaw: Angle::degrees(yaw), pitch: Angle::degrees(pitch) }
    }
}

/// A speed of turning, such as a stick asks for, as the angles turned in one second.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct TurnRate {
    /// Positive to the left.
    pub yaw: Angle,
    /// Positive upward.
    pub pitch: Angle,
    /// Positive lifts the right side.
    pub roll: Angle,
}

impl TurnRate {
    /// From degrees a second.
    #[must_use]
    pub const fn degrees_per_second(yaw: f64, pitch: f64, roll: f64) -> Self {
        Self { yaw: Angle::degrees(yaw), pitch: Angle::degrees(pitch), roll: Angle::degrees(roll) }
    }
}

/// What the player asks for during one step, whatever the device.
///
/// Displacements (`look`, `zoom`, `pan`, `drag`) happen at the start of the step; rates last all through it.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
#[non_exhaustive]
pub struct Intent {
    /// A turn made at once.
    pub look: Turn,
    /// A steady turn.
    pub look_rate: TurnRate,
    /// Right and forward, as a share of full speed.
    pub movement: Vec2,
    /// Upward, as a share of full speed. Only flying cameras use it.
    pub rise: f32,
    /// Wheel notches; positive zooms in.
    pub zoom: f64,
    /// Wheel notches a second.
    pub zoom_rate: f64,
    /// How far to slide the view right and up, in screen heights.
    pub pan: Vec2,
    /// Where the cursor is on the screen, from -1 to 1 rightward and upward.
    pub cursor: Vec2,
    /// How far the cursor has dragged the scene to get there, in the same units.
    pub drag: Vec2,
}

impl Intent {
    /// With a turn made at once.
    #[must_use]
    #[inline]
    pub fn with_look(self, look: Turn) -> Self {
        Self { look, ..self }
    }

    /// With a steady turn.
    #[must_use]
    pub fn with_look_rate(self, look_rate: TurnRate) -> Self {
        Self { look_rate, ..self }
    }

    /// With movement right and forward.
    #[must_use]
    pub fn with_movement(self, movement: impl Into<Vec2>) -> Self {
        Self { movement: movement.into(), ..self }
    }

    /// With upward movement, for a flying camera.
    #[must_use]
    pub fn with_rise(self, rise: f32) -> Self {
        Self { rise, ..self }
    }

    /// With a slide of the view, right and up.
    #[must_use]
    pub fn with_pan(self, pan: impl Into<Vec2>) -> Self {
        Self { pan: pan.into(), ..self }
    }

    /// With the cursor at a screen position.
    #[must_use]
    pub fn with_cursor(self, cursor: impl Into<Vec2>) -> Self {
        Self { cursor: cursor.into(), ..self }
    }

    /// With the scene dragged from one screen position to another.
    #[must_use]
    pub fn with_drag(self, from: impl Into<Vec2>, to: impl Into<Vec2>) -> Self {
        let cursor = to.into();
        Self { cursor, drag: cursor - from.into(), ..self }
    }

    /// With wheel notches.
    #[must_use]
    pub fn with_zoom(self, zoom: f64) -> Self {
        Self { zoom, ..self }
    }

    /// The displacements alone.
    #[must_use]
    pub fn displacements(self) -> Self {
        Self {
            look: self.look,
            zoom: self.zoom,
            pan: self.pan,
            cursor: self.cursor,
            drag: self.drag,
            ..Self::default()
        }
    }

    /// The rates alone.
    #[must_use]
    #[inline]
    pub fn rates(self) -> Self {
        Self { look: Turn::default(), zoom: 0.0, pan: Vec2::ZERO, drag: Vec2::ZERO, ..self }
    }

    /// Itself, or no intent at all if any part is NaN or absurdly large.
    #[must_use]
    #[inline]
    #[doc(hidden)]
    pub fn or_idle(&self) -> &Self {
        const IDLE: &Intent = &Intent {
            look: Turn::degrees(0.0, 0.0),
            look_rate: TurnRate::degrees_per_second(0.0, 0.0, 0.0),
            movement: Vec2::ZERO,
            rise: 0.0,
            zoom: 0.0,
            zoom_rate: 0.0,
            pan: Vec2::ZERO,
            cursor: Vec2::ZERO,
            drag: Vec2::ZERO,
        };
        if self.is_finite() { self } else { IDLE }
    }

    /// Whether all its numbers are finite, and small enough to add up.
    #[must_use]
    #[inline(always)]
    #[doc(hidden)]
    pub fn is_finite(&self) -> bool {
        let pair = |a: Angle, b: Angle| DVec2::new(a.to_degrees(), b.to_degrees()).abs();
        let (look, rate) = (self.look, self.look_rate);
        let turns = pair(look.yaw, look.pitch)
            + pair(rate.yaw, rate.pitch)
            + DVec2::new(self.zoom, self.zoom_rate).abs();
        let rest = self.movement.abs() + self.pan.abs() + self.cursor.abs() + self.drag.abs();
        let size = turns.x + turns.y + rate.roll.abs().to_degrees();
        size < 1e15 && rest.x + rest.y + self.rise.abs() < 1e12
    }

    /// Movement and rise along right, up and back, no longer than 1.
    #[must_use]
    #[doc(hidden)]
    pub fn flight(&self) -> Vec3 {
        Vec3::new(self.movement.x, self.rise, -self.movement.y).clamp_length_max(1.0)
    }
}
