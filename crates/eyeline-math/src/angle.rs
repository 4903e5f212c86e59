use std::ops::{Add, AddAssign, Div, Mul, Neg, Sub, SubAssign};

use glam::Vec3;
use serde::{Deserialize, Serialize};

use crate::lanes::{All, Cases};

/// An angle that never wraps by itself. Files hold it in degrees.
///
/// ```
/// use eyeline_math::Angle;
///
/// let turned = Angle::degrees(350.0) + Angle::degrees(20.0);
/// assert_eq!((turned.to_degrees(), turned.wrapped().to_degrees()), (370.0, 10.0));
/// ```
#[derive(Clone, Copy, Debug, Default, PartialEq, PartialOrd, Serialize, Deserialize)]
#[serde(transparent)]
pub struct Angle(f64);

impl Angle {
    /// No turn.
    pub const ZERO: Self = Self(0.0);

    /// From degrees.
    #[must_use]
    pub const fn degrees(degrees: f64) -> Self {
        Self(degrees)
    }

    /// From radians.
    #[must_use]
    pub const fn radians(radians: f64) -> Self {
        Self(radians.to_degrees())
    }

    /// The angle of the point (`x`, `y`) from the x axis, from -180 to 180 degrees.
    #[must_use]
    pub fn atan2(y: impl Into<f64>, x: impl Into<f64>) -> Self {
        Self::radians(libm::atan2(y.into(), x.into()))
    }

    /// The angle between two vectors of any length; accurate near 0 and 180 degrees too.
    #[must_use]
    pub fn between(a: Vec3, b: Vec3) -> Self {
        let (a, b) = (a.as_dvec3(), b.as_dvec3());
        Self::atan2(a.cross(b).length(), a.dot(b))
    }

    /// In degrees.
    #[must_use]
    pub const fn to_degrees(self) -> f64 {
        self.0
    }

    /// In radians.
    #[must_use]
    pub const fn to_radians(self) -> f64 {
        self.0.to_radians()
    }

    /// Sine and cosine, exact at every multiple of 90 degrees.
    #[must_use]
    #[inline]
    pub fn sin_cos(self) -> (f64, f64) {
        let quarters = (self.0 * (1.0 / 90.0) + 0.5_f64.copysign(self.0)) as i64;
        let (sin, cos) = libm::sincos((self.0 - quarters as f64 * 90.0).to_radians());
        match quarters & 3 {
            0 => (sin, cos),
            1 => (cos, -sin),
            2 => (-sin, -cos),
            _ => (-cos, sin),
        }
    }

    /// The tangent.
    #[must_use]
    pub fn tan(self) -> f64 {
        let (sin, cos) = self.sin_cos();
        sin / cos
    }

    /// The same direction, from -180 to 180 degrees.
    #[must_use]
    #[inline]
    pub fn wrapped(self) -> Self {
        if self.0.abs() <= 180.0 {
            return self;
        }
        // Taking off whole turns is exact, so this is the remainder, found several times as fast.
        let turns = (self.0 * (1.0 / 360.0) + 0.5_f64.copysign(self.0)) as i32;
        let rest = self.0 - f64::from(turns) * 360.0;
        Self(if rest.abs() < 180.0 && rest != 0.0 { rest } else { libm::remainder(self.0, 360.0) })
    }

    /// The same direction, within half a turn of `reference`.
    #[must_use]
    #[inline]
    pub fn nearest_to(self, reference: Self) -> Self {
        self.nearest_in(reference, &mut All)
    }

    #[inline(always)]
    pub(crate) fn nearest_in(self, reference: Self, cases: &mut impl Cases) -> Self {
        let is_near = (self - reference).0.abs() <= 180.0;
        if cases.is_rare(!is_near) { reference + (self - reference).wrapped() } else { self }
    }

    /// The size, without its sign.
    #[must_use]
    #[inline]
    pub fn abs(self) -> Self {
        Self(self.0.abs())
    }

    /// Kept between `min` and `max`.
    #[must_use]
    #[inline]
    pub fn clamp(self, min: Self, max: Self) -> Self {
        if self < min {
            min
        } else if self > max {
            max
        } else {
            self
        }
    }

    /// Neither infinite nor NaN.
    #[must_use]
    pub fn is_finite(self) -> bool {
        self.0.is_finite()
    }
}

impl Add for Angle {
    type Output = Self;
    #[inline]
    fn add(self, other: Self) -> Self {
        Self(self.0 + other.0)
    }
}

impl Sub for Angle {
    type Output = Self;
    #[inline]
    fn sub(self, other: Self) -> Self {
        Self(self.0 - other.0)
    }
}

impl AddAssign for Angle {
    #[inline]
    fn add_assign(&mut self, other: Self) {
        self.0 += other.0;
    }
}

impl SubAssign for Angle {
    fn sub_assign(&mut self, other: Self) {
        self.0 -= other.0;
    }
}

impl Neg for Angle {
    type Output = Self;
    #[inline]
    fn neg(self) -> Self {
        Self(-self.0)
    }
}

impl Mul<f64> for Angle {
    type Output = Self;
    #[inline]
    fn mul(self, factor: f64) -> Self {
        Self(self.0 * factor)
    }
}

impl Div<f64> for Angle {
    type Output = Self;
    fn div(self, divisor: f64) -> Self {
        Self(self.0 / divisor)
    }
}
