//! Recorded camera paths.

mod header;
mod table;

use eyeline::settings::LoadError;
use eyeline_math::glam::DVec3;
use eyeline_math::settings::{Checked, field, require};
use eyeline_math::{Basis, Pose, Up, Validate, is_position, settings};
use serde::{Deserialize, Serialize};

use self::table::{Format, Table};
use super::axes::{Axis, FileAxes};
use super::time_unit::TimeUnit;

/// Which way a recorded camera looks in its own axes.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub enum LooksAlong {
    /// With +Y on top, as in graphics.
    MinusZ,
    /// With -Y on top, as in robotics.
    PlusZ,
}

impl Validate for LooksAlong {}

settings! {
    /// How to read a path. What is left out is as its format has it.
    pub struct PathSettings {
        /// The world's up.
        up: Option<Axis> = None, with_up;
        /// The camera's own axis that it looks along.
        looks_along: Option<Axis> = None, with_looks_along;
        /// The camera's own axis that is up in its picture.
        top: Option<Axis> = None, with_top;
        /// Whether the axes are left-handed, as Unity's and Unreal's are.
        left_handed: bool = false, with_left_handed;
        /// What the times count. In a file without times, it is the time from line to line.
        time_unit: Option<TimeUnit> = None, with_time_unit;
        /// Metres in each of the file's units, such as 0.01 for Unreal's. A header may say it too.
        scale: Option<f64> = None, with_scale in "m";
        /// Whether positions count from the first. By default they do if that is over 100 km out.
        recentre: Option<bool> = None, with_recentre;
    }
    checked by is_possible
}

const SAME_LINE: &str = "must be at right angles to the axis that it looks along";

fn is_possible(settings: &PathSettings) -> Checked {
    field("scale", settings::positive(&settings.scale))?;
    let are_apart = settings.top.zip(settings.looks_along).is_none_or(|(a, b)| a.is_across(b));
    field("top", require(are_apart, || SAME_LINE.into()))
}

impl PathSettings {
    fn axes(&self, format: Format) -> Option<FileAxes> {
        let up = self.up.unwrap_or(match format {
            Format::Tum => Axis::Y,
            Format::Euroc => Axis::Z,
            Format::Kitti => Axis::MinusY,
        });
        let looks_along = self.looks_along.unwrap_or(match up {
            Axis::Y if !self.left_handed && format == Format::Tum => Axis::MinusZ,
            // Unreal's axes, and those of aircraft.
            Axis::Z if self.left_handed => Axis::X,
            Axis::MinusZ => Axis::X,
            _ => Axis::Z,
        });
        let top = self.top.unwrap_or(match looks_along {
            // EuRoC follows the drone's inertial sensor, which is mounted on its side.
            Axis::Z if format == Format::Euroc => Axis::X,
            Axis::Z if !self.left_handed => Axis::MinusY,
            Axis::MinusZ => Axis::Y,
            _ => FileAxes::upright(up, looks_along),
        });
        FileAxes::new(up, looks_along, top, self.left_handed)
    }
}

/// Metres from the origin beyond which an `f32` moves in steps of 8 mm or more.
pub(crate) const FAR: f64 = 1e5;

/// The poses of a recorded path, with +Y up, looking along -Z, and timed from the first.
#[derive(Clone, Debug, PartialEq)]
pub struct Trajectory {
    poses: Vec<(f64, Pose)>,
    origin: DVec3,
}

impl Trajectory {
    /// As [`read`](Self::read). Unless told, a file with +Z `up` is taken to look along +Z and any
    /// other along -Z.
    pub fn parse(text: &str, up: Up, looks_along: Option<LooksAlong>) -> Result<Self, LoadError> {
        let mut settings =
            PathSettings::default().with_up(if up == Up::Z { Axis::Z } else { Axis::Y });
        settings.looks_along =
            looks_along.map(|way| if way == LooksAlong::PlusZ { Axis::Z } else { Axis::MinusZ });
        Self::read(text, &settings)
    }

    /// Reads TUM's lines of `t x y z qx qy qz qw`, EuRoC's CSV or KITTI's matrices.
    ///
    /// ```
    /// use eyeline_sim::{Axis, PathSettings, Trajectory};
    ///
    /// // With Y down, as many SLAM systems write it: 1 m up and 2 m ahead.
    /// let settings = PathSettings::default().with_up(Axis::MinusY);
    /// let path = Trajectory::read("0 0 -1 2 0 0 0 1", &settings)?;
    /// assert_eq!(path.at(0.0).position.to_array(), [0.0, 1.0, -2.0]);
    /// # Ok::<(), eyeline::settings::LoadError>(())
    /// ```
    pub fn read(text: &str, settings: &PathSettings) -> Result<Self, LoadError> {
        let Table { format, time_unit, length_unit, mut rows } = Table::read(text)?;
        let scale = settings.scale.or(length_unit).unwrap_or(1.0);
        rows.iter_mut().for_each(|row| row.position *= scale);
        let first = &rows[0];
        let fail = |message: String| LoadError::new(text, first.line.clone(), message);
        let axes =
            settings.axes(format).ok_or_else(|| fail(format!("the camera's top {SAME_LINE}")))?;
        let time_unit = settings.time_unit.map(TimeUnit::seconds).or(time_unit);
        let recentres = settings.recentre.unwrap_or(first.position.length() > FAR);
        let origin = if recentres { first.position } else { DVec3::ZERO };

        let mut poses = Vec::<(f64, Pose)>::new();
        for row in &rows {
            let fail = |message: &str| Err(LoadError::new(text, row.line.clone(), message));
            let time = (row.time - first.time) * time_unit.unwrap_or(1.0);
            if !is_position(row.position.as_vec3()) {
                return fail("the position is beyond the limit of 1e12 m");
            }
            let position = axes.in_world(row.position - origin).as_vec3();
            match poses.last() {
                Some((last, _)) if time < *last => {
                    return fail("this line's time is earlier than the one before it");
                }
                Some((last, _)) if time == *last => {}
                _ => poses.push((time, Pose::new(position, axes.rotation(row.turned)))),
            }
        }
        let path = Self { poses, origin: axes.in_world(origin) };
        path.doubt_about_times(time_unit.is_some()).map_or(Ok(path), |doubt| Err(fail(doubt)))
    }

    /// Why its times can't be what they were taken for.
    fn doubt_about_times(&self, has_unit: bool) -> Option<String> {
        const YEAR: f64 = 31_557_600.0;
        let (count, seconds) = (self.poses.len(), self.duration());
        let step = seconds / (count - 1).max(1) as f64;
        // A few keys written by hand may be far apart. A long recording's poses are not.
        let is_sparse = step > 1000.0 || (step >= 4.0 && count >= 50);
        let symptom = if seconds > YEAR {
            format!("the path would last {:.0} years", seconds / YEAR)
        } else if (is_sparse && !has_unit) || (step < 1e-5 && count >= 50) {
            format!("the poses would be {step:.2e} s apart")
        } else {
            return None;
        };
        Some(format!(
            "{symptom}; say what the times count, such as ns or ms, with --time-unit or a scenario's `time_unit`"
        ))
    }

    /// A sentence for the user if the camera mostly lies on its side or upside down, as it does
    /// when the axes are mistaken.
    #[must_use]
    pub fn note(&self) -> Option<&'static str> {
        let is_toppled = |(_, pose): &&(f64, Pose)| {
            let Basis { right, up, .. } = Basis::from_rotation(pose.rotation);
            // Looking straight down leaves both level, and is no fault.
            right.y.abs() > 0.85 || up.y < -0.25
        };
        (2 * self.poses.iter().filter(is_toppled).count() > self.poses.len()).then_some(
            "the camera is mostly on its side or upside down in these axes; check its up and top",
        )
    }

    /// Whether a file starts as a path does, so that an error in it is best told as a path's.
    #[must_use]
    #[doc(hidden)]
    pub fn is_likely(text: &str) -> bool {
        table::is_likely(text)
    }

    /// The point of the file's world that positions count from, which is zero unless it was recentred.
    #[must_use]
    pub fn origin(&self) -> DVec3 {
        self.origin
    }

    /// Each pose with its time. There is at least one.
    #[must_use]
    pub fn poses(&self) -> &[(f64, Pose)] {
        &self.poses
    }

    /// The time of the last pose.
    #[must_use]
    pub fn duration(&self) -> f64 {
        self.poses[self.poses.len() - 1].0
    }

    /// Interpolated, and still before the first pose and after the last.
    #[must_use]
    pub fn at(&self, time: f64) -> Pose {
        let next = self.poses.partition_point(|(then, _)| *then < time);
        let ((before, from), (after, to)) =
            (self.poses[next.saturating_sub(1)], self.poses[next.min(self.poses.len() - 1)]);
        from.lerp(
            to,
            if after > before { ((time - before) / (after - before)) as f32 } else { 1.0 },
        )
    }
}
