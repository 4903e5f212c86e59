//! Written by `cargo xtask fit` from the recordings of Ding, Lee, Zhu, Guan, Sun, Hsu and Liu 2025
//! (Apache-2.0).

use super::Constants;

/// Those that every character has.
pub const FITTED: Constants = Constants {
    fixation: 0.205,
    fixation_spread: 0.334,
    sweep: 72.36,
    sweep_slope: 1.13,
    stride: 10.35,
    stride_spread: 0.339,
    linger_odds: 0.607,
    linger: 1.41,
    scatter_yaw: 5.04,
    scatter_pitch: 3.52,
    scatter_memory: 1.66,
    head_follows: 0.325,
    head_inertia: 1.52,
    head_seconds: 0.588,
    head_spread: 0.148,
    head_foresight: 0.365,
    eyes_pitch: 0.151,
    sway: 1.88,
    sway_roll: 1.63,
    sway_seconds: 0.343,
    stray: 0.188,
    stray_roll: 0.094,
    twist: 0.407,
    lean: 0.054,
    pace_spread: 0.433,
    pitch_spread: 0.356,
    sway_spread: 0.730,
    scatter_spread: 0.299,
};
