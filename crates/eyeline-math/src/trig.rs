//! Sines and arctangents in degrees, good to an `f32`'s last bit or two.
//!
//! They use only arithmetic that IEEE 754 fixes, so the bits are the same on every target and in
//! vector lanes. The polynomials are minimax fits of what a straight line between the ends leaves over.
//!
//! Like the busiest functions of `quat`, they are inlined only in release builds. An unoptimised
//! caller would get an unoptimised copy, which is ten times as slow as a call to this crate's.

use std::hint::select_unpredictable;

use glam::{DVec2, Vec4};

/// The sine of an angle from -1 to 1 quarter turns.
#[cfg_attr(not(debug_assertions), inline(always))]
pub fn sin_quarters(u: f32) -> f32 {
    let square = u * u;
    let rest = (square * -0.075_167_36 + 0.570_796_3)
        + (square * square) * (square * -0.000_151_280_81 + 0.004_522_112_7);
    u + (u - u * square) * rest
}

/// The sine and cosine of `degrees.x`, and then of `degrees.y`; exact at every multiple of 90.
#[cfg_attr(not(debug_assertions), inline(always))]
pub fn sin_cos(degrees: DVec2) -> Vec4 {
    // Adding this rounds to a whole number, with no call.
    const ROUNDER: f64 = 1.5 * (1_u64 << 52) as f64;
    // The bits are the same either way, but everything after would wait for the five steps.
    let wrapped = if degrees.x.abs() < 180.0 && degrees.y.abs() < 180.0 {
        degrees
    } else {
        degrees - ((degrees * (1.0 / 360.0) + ROUNDER) - ROUNDER) * 360.0
    };
    let quarters = (wrapped * (1.0 / 90.0)).as_vec2();
    let (x, y) = (quarters.x.abs(), quarters.y.abs());
    Vec4::new(
        sin_quarters(lesser(x, 2.0 - x).copysign(quarters.x)),
        sin_quarters(1.0 - x),
        sin_quarters(lesser(y, 2.0 - y).copysign(quarters.y)),
        sin_quarters(1.0 - y),
    )
}

/// The angle of the finite point (`x`, `y`) from the x axis, from -180 to 180 degrees.
#[cfg_attr(not(debug_assertions), inline(always))]
pub fn atan2(y: f32, x: f32) -> f32 {
    let (rise, run) = (y.abs(), x.abs());
    let u = lesser(rise, run) / greater(greater(rise, run), f32::MIN_POSITIVE);
    let square = u * u;
    let fourth = square * square;
    let low = (square * -6.802_659 + 12.295_778) + fourth * (square * -3.484_609_6 + 4.652_113);
    let high =
        (square * -1.679_767_5 + 2.606_337_8) + fourth * (square * -0.160_267_53 + 0.749_057_65);
    let angle = u * 45.0 + (u - u * square) * (low + (fourth * fourth) * high);
    let angle = select_unpredictable(rise > run, 90.0 - angle, angle);
    select_unpredictable(x < 0.0, 180.0 - angle, angle).copysign(y)
}

/// Four of those, which the compiler works out side by side.
#[cfg_attr(not(debug_assertions), inline(always))]
pub fn four_atan2(y: Vec4, x: Vec4) -> Vec4 {
    Vec4::new(atan2(y.x, x.x), atan2(y.y, x.y), atan2(y.z, x.z), atan2(y.w, x.w))
}

// Each of these is one instruction, where `min` and `max` take three to mind NaN.
#[inline(always)]
fn lesser(a: f32, b: f32) -> f32 {
    if a < b { a } else { b }
}

#[inline(always)]
fn greater(a: f32, b: f32) -> f32 {
    if a > b { a } else { b }
}
