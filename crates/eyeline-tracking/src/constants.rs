//! The constants of the `Lifelike` style that are fitted to recordings of people.

mod fitted;

pub use self::fitted::FITTED;

macro_rules! constants {
    ($($(#[$doc:meta])* $name:ident,)*) => {
        /// Angles are in degrees and times in seconds. A spread is the deviation of a logarithm.
        #[derive(Clone, Copy, Debug, PartialEq)]
        pub struct Constants {
            $($(#[$doc])* pub $name: f64,)*
        }

        impl Constants {
            /// Each with its name, for the program that fits them.
            pub fn each(&mut self) -> Vec<(&'static str, &mut f64)> {
                vec![$((stringify!($name), &mut self.$name),)*]
            }
        }
    };
}

constants! {
    /// How long an explorer's eyes stay on one place.
    fixation,
    /// How that varies.
    fixation_spread,
    /// How much longer they stay while it lingers.
    dwell,
    /// How far off the next region of interest is.
    sweep,
    /// How far above or below the horizon it is.
    sweep_height,
    /// How far one saccade takes it, with 30 degrees still to go.
    stride,
    /// How that varies from sweep to sweep.
    stride_spread,
    /// How it varies from saccade to saccade.
    stride_unevenness,
    /// What the strides of even the briskest stay under.
    longest_stride,
    /// The power of the remaining way that a stride goes with, so that a sweep starts fast and tails off.
    taper,
    /// How far a sweep sets off from the straight line, in radians.
    veer,
    /// The odds that it stays a while where it arrives.
    linger_odds,
    /// How long it stays.
    linger,
    /// How far the eyes scatter about the region, sideways.
    scatter_yaw,
    /// The same up and down.
    scatter_pitch,
    /// How that varies from saccade to saccade.
    scatter_unevenness,
    /// The odds that say how much of the scatter lasts into the next fixation.
    scatter_memory,
    /// The share of the scatter that the head follows during a sweep.
    head_follows,
    /// The least change for which a resting head moves.
    head_inertia,
    /// The odds that say how far short a movement of the head stops, leaving the rest to the next.
    head_shortfall,
    /// How long the head takes over a stride.
    head_seconds,
    /// How much longer it takes for each stride that it plans ahead.
    head_patience,
    /// How many strides it plans ahead. The more, the more they melt into one turn.
    head_foresight,
    /// How that varies from sweep to sweep.
    foresight_spread,
    /// How much further up or down the gaze is than the head.
    eyes_pitch,
    /// How far the head's posture wanders in yaw.
    sway,
    /// The same in pitch.
    sway_pitch,
    /// The same in roll.
    sway_roll,
    /// How long the posture of a resting head takes to forget where it was.
    posture_memory,
    /// How much faster it wanders while the head turns at 30 degrees a second.
    stir,
    /// The time between two corrections of posture.
    sway_seconds,
    /// How much more often it is corrected at that speed.
    hurry,
    /// How far each correction misses in yaw at that speed.
    stray,
    /// The same in pitch.
    stray_pitch,
    /// The same in roll.
    stray_roll,
    /// The roll that goes with a turn while looking up or down, as a share of yaw times sine of pitch.
    twist,
    /// How people differ in the roll that goes with any turn, as a share of its yaw.
    lean,
    /// How people and moods differ in pace.
    pace_spread,
    /// How they differ in looking up and down.
    pitch_spread,
    /// How they differ in the scatter of their eyes.
    scatter_spread,
    /// How they differ in the time that the head takes.
    head_spread,
    /// How they differ in the steadiness of their heads.
    stray_spread,
}
