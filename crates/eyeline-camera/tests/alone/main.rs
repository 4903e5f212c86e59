//! Cameras used alone, against values worked out by hand. `scenarios/` covers them on a stage.

mod avoiding;
mod blending;
mod colliding;
mod confining;
mod filming;
mod locking;
mod long_steps;
mod maps;
mod motion;
mod steering;
mod vehicles;
mod walking;

use eyeline_math::{Angle, Intent, Vec3};

const IDLE: fn() -> Intent = Intent::default;

#[track_caller]
fn near(actual: Vec3, expected: [f32; 3]) {
    assert!(actual.abs_diff_eq(expected.into(), 1e-4), "{actual} is not {expected:?}");
}

#[track_caller]
fn near_degrees(actual: Angle, expected: f64) {
    assert!((actual.to_degrees() - expected).abs() < 1e-3, "{actual:?} is not {expected}");
}
