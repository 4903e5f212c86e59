//! Noticing values that can't be what they are said to be.

use eyeline::math::Vec3;
use eyeline::math::glam::DVec3;
use eyeline_metrics::GazeSample;

use super::Options;
use super::header::{Column, Columns};

const TIME_HINT: &str = "say what the times count, such as ms or 100ns, with --time-unit";

pub fn about_rate(rate: f64, options: &Options) -> Option<String> {
    // No tracker is as fast as this, and none that is slower than 2 Hz shows anything.
    let least = if options.time_unit.is_some() { 0.01 } else { 2.1 };
    (!(least..2e4).contains(&rate))
        .then(|| format!("rows would be {:.2e} s apart; {TIME_HINT}", 1.0 / rate))
}

/// A note for each thing that is unlikely in a run of samples at this rate.
pub fn about_samples(samples: &[GazeSample], rate: f64) -> Vec<String> {
    let mut notes = Vec::new();
    if rate > 2500.0 {
        notes.push(format!("few trackers give {rate:.0} samples a second; {TIME_HINT}"));
    }
    // A still gaze repeats itself for long. A slow tracker in a fast log does so between changes.
    let motion = |sample: &GazeSample| sample.eye.ok_or(sample.head);
    let runs = || samples.chunk_by(|a, b| motion(a) == motion(b)).map(<[_]>::len);
    let held = runs().filter(|length| (2..=12).contains(length)).count();
    if held >= 20 && 2 * held > runs().count() {
        let cure = "if the log is faster than the tracker, keep only the rows that are new";
        notes.push(format!("most values are repeated, which makes speeds too high; {cure}"));
    }
    let blinks = || samples.iter().filter_map(|sample| sample.blink);
    if 3 * blinks().filter(|blink| *blink > 0.5).count() > 2 * blinks().count() {
        notes.push("the eyes are mostly shut; `blink` is 0 when they are open".into());
    }
    notes
}

/// How far the angles of the head or of the eyes reach.
#[derive(Default)]
pub struct Angles {
    /// In degrees, as they were read.
    largest: f64,
    count: usize,
    impossible: usize,
}

impl Angles {
    /// Whether anything could turn to this yaw and pitch. Trackers mark a loss with such as -999.
    pub fn admit(&mut self, degrees: DVec3, most_yaw: f64) -> bool {
        // Some engines count from 0 to 360.
        let is_possible = degrees.x.abs() <= most_yaw
            && (degrees.y.abs() <= 90.0 || (270.0..=360.0).contains(&degrees.y));
        self.count += 1;
        if is_possible {
            self.largest = self.largest.max(degrees.abs().max_element());
        } else {
            self.impossible += 1;
        }
        is_possible
    }
}

/// How far the values of a recording reach.
#[derive(Default)]
pub struct Spread {
    pub head: Angles,
    pub eye: Angles,
    /// The sum of the eyes' directions in the head, where they are given as vectors.
    pub direction: Vec3,
}

impl Spread {
    /// An error for what can't be right, or a note for each thing that is only unlikely.
    pub fn judge(&self, columns: &Columns) -> Result<Vec<String>, String> {
        if self.direction.normalize_or(Vec3::NEG_Z).z > -0.6 {
            let cure = "say which axis that is with --looks-along, such as +z, and check --up";
            return Err(format!("the eyes mostly point away from the head's front; {cure}"));
        }
        let is_guessed = |column: Option<Column>| column.is_some_and(|it| !it.has_unit);
        let has_eyes = columns.eye[0].is_some() || !columns.eye_vectors.is_empty();
        let radians = "add (rad) to their names, or give --radians for all angles";
        let mut notes = Vec::new();
        for (part, column, angles, instead) in [
            ("eye", columns.eye[0], &self.eye, "a vector's parts as eye_x, eye_y and eye_z"),
            ("head", columns.head[0], &self.head, "a quaternion's parts as head_qx to head_qw"),
        ] {
            let Angles { largest, count, impossible } = *angles;
            let beyond = format!("of the {part} angles are beyond straight up or a full turn");
            if 4 * impossible > count {
                let causes = "pixels, degrees read as radians, or marks for lost samples";
                return Err(format!("{}% {beyond}; are they {causes}?", 100 * impossible / count));
            }
            if impossible > 0 {
                notes.push(format!("{impossible} {beyond}, and count as lost"));
            }
            // A head on a chin rest does move that little.
            let may_be_still = part == "head" && has_eyes;
            match largest {
                _ if !is_guessed(column) => {}
                0.05..=1.0 if !may_be_still => {
                    let cure = format!("{radians}; or read {instead}; or insist with --degrees");
                    return Err(format!(
                        "no {part} angle is beyond 1, as degrees would be; {cure}"
                    ));
                }
                0.05..3.2 => {
                    notes.push(format!("no {part} angle is beyond 3.2; if radians, {radians}"));
                }
                _ => {}
            }
        }
        Ok(notes)
    }
}
