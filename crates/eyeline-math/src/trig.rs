//! Sines and arctangents in degrees, four at a time and good to an `f32`'s last bit or two.
//!
//! They use only arithmetic that IEEE 754 fixes lane by lane, so the bits are the same on every
//! target. The polynomials are minimax fits of what a straight line between the ends leaves over.
//!
//! Like the busiest functions of `quat`, they are inlined only in release builds. An unoptimised
//! caller would get an unoptimised copy, which is ten times as slow as a call to this crate's.

use glam::{DVec2, Vec4};

/// The sines of angles from -1 to 1 quarter turns.
#[cfg_attr(not(debug_assertions), inline)]
pub fn sin_quarters(u: Vec4) -> Vec4 {
    let square = u * u;
    let rest = (square * -0.075_167_36 + 0.570_796_3)
        + (square * square) * (square * -0.000_151_280_81 + 0.004_522_112_7);
    u + (u - u * square) * rest
}

/// The sine and cosine of `degrees.x`, and then of `degrees.y`; exact at every multiple of 90.
#[cfg_attr(not(debug_assertions), inline)]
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
    let quarters = Vec4::new(quarters.x, quarters.x, quarters.y, quarters.y);
    let size = quarters.abs();
    let (sines, cosines) = (size.min(2.0 - size).copysign(quarters), 1.0 - size);
    sin_quarters(Vec4::new(sines.x, cosines.y, sines.z, cosines.w))
}

/// The angles of the finite points (`x`, `y`) from the x axis, from -180 to 180 degrees.
#[cfg_attr(not(debug_assertions), inline)]
pub fn atan2(y: Vec4, x: Vec4) -> Vec4 {
    let (rise, run) = (y.abs(), x.abs());
    let u = rise.min(run) / rise.max(run).max(Vec4::splat(f32::MIN_POSITIVE));
    let square = u * u;
    let fourth = square * square;
    let low = (square * -6.802_659 + 12.295_778) + fourth * (square * -3.484_609_6 + 4.652_113);
    let high =
        (square * -1.679_767_5 + 2.606_337_8) + fourth * (square * -0.160_267_53 + 0.749_057_65);
    let angle = u * 45.0 + (u - u * square) * (low + (fourth * fourth) * high);
    let angle = Vec4::select(rise.cmpgt(run), 90.0 - angle, angle);
    Vec4::select(x.cmplt(Vec4::ZERO), 180.0 - angle, angle).copysign(y)
}
