//! Sines and arctangents in degrees, good to an `f32`'s last bit or two.
//!
//! They use only arithmetic that IEEE 754 fixes, so the bits are the same on every target and in
//! vector lanes. The polynomials are minimax fits of what a straight line between the ends leaves over.
//!
//! Each is written once, for an `f32` or a `Vec4`. Four at once are faster for a lone camera or
//! character, but [lanes](crate::lanes) can't take a vector type.
//!
//! Like the busiest functions of `quat`, they are inlined only in release builds. An unoptimised
//! caller would get an unoptimised copy, which is ten times as slow as a call to this crate's.

use std::hint::select_unpredictable;
use std::ops::{Add, Div, Mul, Sub};

use glam::{DVec2, Vec4};

/// One number, or four side by side.
trait Numbers:
    Copy
    + Add<Output = Self>
    + Sub<Output = Self>
    + Mul<Output = Self>
    + Div<Output = Self>
    + Add<f32, Output = Self>
    + Mul<f32, Output = Self>
{
    fn splat(value: f32) -> Self;
    fn abs(self) -> Self;
    fn copysign(self, sign: Self) -> Self;
    /// `yes` where this is less than `other`, and `no` elsewhere.
    fn if_below(self, other: Self, yes: Self, no: Self) -> Self;

    // Each of these is one instruction, where `f32`'s own take three to mind NaN.
    #[inline(always)]
    fn lesser(self, other: Self) -> Self {
        self.if_below(other, self, other)
    }

    #[inline(always)]
    fn greater(self, other: Self) -> Self {
        other.if_below(self, self, other)
    }
}

impl Numbers for f32 {
    #[inline(always)]
    fn splat(value: f32) -> Self {
        value
    }

    #[inline(always)]
    fn abs(self) -> Self {
        self.abs()
    }

    #[inline(always)]
    fn copysign(self, sign: Self) -> Self {
        self.copysign(sign)
    }

    #[inline(always)]
    fn if_below(self, other: Self, yes: Self, no: Self) -> Self {
        select_unpredictable(self < other, yes, no)
    }
}

impl Numbers for Vec4 {
    #[inline(always)]
    fn splat(value: f32) -> Self {
        Self::splat(value)
    }

    #[inline(always)]
    fn abs(self) -> Self {
        self.abs()
    }

    #[inline(always)]
    fn copysign(self, sign: Self) -> Self {
        self.copysign(sign)
    }

    #[inline(always)]
    fn if_below(self, other: Self, yes: Self, no: Self) -> Self {
        Self::select(self.cmplt(other), yes, no)
    }

    #[inline(always)]
    fn lesser(self, other: Self) -> Self {
        self.min(other)
    }

    #[inline(always)]
    fn greater(self, other: Self) -> Self {
        self.max(other)
    }
}

#[inline(always)]
fn sine<T: Numbers>(u: T) -> T {
    let square = u * u;
    let rest = (square * -0.075_167_36 + 0.570_796_3)
        + (square * square) * (square * -0.000_151_280_81 + 0.004_522_112_7);
    u + (u - u * square) * rest
}

/// The sine of an angle from -1 to 1 quarter turns.
#[cfg_attr(not(debug_assertions), inline(always))]
pub fn sin_quarters(u: f32) -> f32 {
    sine(u)
}

/// Two angles as quarter turns from -2 to 2.
#[inline(always)]
fn quarters(degrees: DVec2) -> [f32; 2] {
    // Adding this rounds to a whole number, with no call.
    const ROUNDER: f64 = 1.5 * (1_u64 << 52) as f64;
    // The bits are the same either way, but everything after would wait for the five steps.
    let wrapped = if degrees.x.abs() < 180.0 && degrees.y.abs() < 180.0 {
        degrees
    } else {
        degrees - ((degrees * (1.0 / 360.0) + ROUNDER) - ROUNDER) * 360.0
    };
    (wrapped * (1.0 / 90.0)).as_vec2().to_array()
}

/// The quarter turns from -1 to 1 whose sines are the sine and the cosine of these.
#[inline(always)]
fn folded<T: Numbers>(quarters: T) -> [T; 2] {
    let size = quarters.abs();
    [size.lesser(T::splat(2.0) - size).copysign(quarters), T::splat(1.0) - size]
}

/// The sine and cosine of `degrees.x`, and then of `degrees.y`; exact at every multiple of 90.
#[cfg_attr(not(debug_assertions), inline(always))]
pub fn sin_cos(degrees: DVec2) -> Vec4 {
    let [x, y] = quarters(degrees);
    let [sines, cosines] = folded(Vec4::new(x, x, y, y));
    sine(Vec4::new(sines.x, cosines.y, sines.z, cosines.w))
}

/// The same, for code that lanes may run.
#[cfg_attr(not(debug_assertions), inline(always))]
pub(crate) fn sin_cos_singly(degrees: DVec2) -> [f32; 4] {
    let [x, y] = quarters(degrees);
    let ([a, b], [c, d]) = (folded(x), folded(y));
    [sine(a), sine(b), sine(c), sine(d)]
}

#[inline(always)]
fn arctangent<T: Numbers>(y: T, x: T) -> T {
    let (rise, run) = (y.abs(), x.abs());
    let u = rise.lesser(run) / rise.greater(run).greater(T::splat(f32::MIN_POSITIVE));
    let square = u * u;
    let fourth = square * square;
    let low = (square * -6.802_659 + 12.295_778) + fourth * (square * -3.484_609_6 + 4.652_113);
    let high =
        (square * -1.679_767_5 + 2.606_337_8) + fourth * (square * -0.160_267_53 + 0.749_057_65);
    let angle = u * 45.0 + (u - u * square) * (low + (fourth * fourth) * high);
    let angle = run.if_below(rise, T::splat(90.0) - angle, angle);
    x.if_below(T::splat(0.0), T::splat(180.0) - angle, angle).copysign(y)
}

/// The angle of the finite point (`x`, `y`) from the x axis, from -180 to 180 degrees.
#[cfg_attr(not(debug_assertions), inline(always))]
pub fn atan2(y: f32, x: f32) -> f32 {
    arctangent(y, x)
}

/// The same for four points.
#[cfg_attr(not(debug_assertions), inline(always))]
pub fn four_atan2(y: Vec4, x: Vec4) -> Vec4 {
    arctangent(y, x)
}
