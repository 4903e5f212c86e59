//! Written by `cargo xtask fit` from the recordings of Ding, Lee, Zhu, Guan, Sun, Hsu and Liu 2025
//! (Apache-2.0).

use super::Constants;

/// Those that every character has.
pub const FITTED: Constants = Constants {
    fixation: 0.205,
    fixation_spread: 0.280,
    sweep: 78.93,
    sweep_slope: 0.768,
    stride: 10.36,
    stride_spread: 0.390,
    taper: 0.232,
    veer: 0.386,
    linger_odds: 0.767,
    linger: 1.32,
    scatter_yaw: 4.69,
    scatter_pitch: 3.63,
    scatter_memory: 1.52,
    head_follows: 0.378,
    head_inertia: 1.78,
    head_seconds: 0.583,
    head_patience: 0.336,
    head_foresight: 0.463,
    foresight_spread: 0.831,
    eyes_pitch: 0.150,
    sway: 1.99,
    sway_pitch: 1.92,
    sway_roll: 1.30,
    sway_seconds: 0.249,
    stray: 0.096,
    stray_pitch: 0.063,
    stray_roll: 0.080,
    twist: 0.370,
    lean: 0.060,
    pace_spread: 0.394,
    pitch_spread: 0.216,
    sway_spread: 1.01,
    scatter_spread: 0.344,
};
