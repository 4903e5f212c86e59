use eyeline::settings::LoadError;
use eyeline_math::glam::DVec3;
use eyeline_math::{Axes, Basis, Pose, Quat, Up, Validate, is_position, quat};
use serde::{Deserialize, Serialize};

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

/// The poses of a TUM file, with +Y up, looking along -Z, and timed from the first.
#[derive(Clone, Debug, PartialEq)]
pub struct Trajectory(Vec<(f64, Pose)>);

impl Trajectory {
    /// Reads lines of `t x y z qx qy qz qw`. Unless told, a file with +Z `up` is taken to look along
    /// +Z and any other along -Z.
    pub fn parse(text: &str, up: Up, looks_along: Option<LooksAlong>) -> Result<Self, LoadError> {
        let (axes, flipped) =
            (Axes::new(up), looks_along.map_or(up == Up::Z, |way| way == LooksAlong::PlusZ));
        let (mut poses, mut first_time, mut end) = (Vec::<(f64, Pose)>::new(), None, 0);
        for line in text.split_inclusive('\n') {
            end += line.len();
            let fail = |message: String| LoadError::new(text, end - line.len()..end, message);
            let fields = split(line.split('#').next().unwrap_or(""));
            let numbers: Vec<Option<f64>> =
                fields.iter().map(|field| field.replace(',', ".").parse().ok()).collect();
            // Before the data there may be a title or a row of column names.
            if fields.is_empty()
                || (poses.is_empty() && numbers.iter().flatten().count() * 2 <= fields.len())
            {
                continue;
            }
            if let Some(index) =
                numbers.iter().position(|number| !number.is_some_and(f64::is_finite))
            {
                return Err(fail(format!("`{}` is not a finite number", fields[index])));
            }
            let Ok([time, x, y, z, qx, qy, qz, qw]) =
                <[f64; 8]>::try_from(numbers.into_iter().flatten().collect::<Vec<_>>())
            else {
                return Err(fail(format!(
                    "this line has {} numbers, and TUM has 8: t x y z qx qy qz qw",
                    fields.len()
                )));
            };
            let length = (qx * qx + qy * qy + qz * qz + qw * qw).sqrt();
            if (length - 1.0).abs() > 0.05 {
                return Err(fail(format!(
                    "the last four numbers must be a unit quaternion, and their length is {length:.3}"
                )));
            }
            let position = DVec3::new(x, y, z).as_vec3();
            if !is_position(position) {
                return Err(fail("the position is beyond the limit of 1e12 m".into()));
            }
            let own = Basis::from_rotation(quat::normalize(Quat::from_array(
                [qx, qy, qz, qw].map(|part| part as f32),
            )));
            let basis = if flipped { Basis { up: -own.up, back: -own.back, ..own } } else { own };
            let pose = Pose::new(
                axes.to_local(position),
                basis.map(|axis| axes.to_local(axis)).rotation(),
            );
            let time = time - *first_time.get_or_insert(time);
            match poses.last() {
                Some((last, _)) if time < *last => {
                    return Err(fail("this line's time is earlier than the one before it".into()));
                }
                Some((last, _)) if time == *last => {}
                _ => poses.push((time, pose)),
            }
        }
        if poses.is_empty() {
            return Err(LoadError::new(
                text,
                0..0,
                "there is no pose in the file; TUM has lines of t x y z qx qy qz qw",
            ));
        }
        Ok(Self(poses))
    }

    /// Each pose with its time. There is at least one.
    #[must_use]
    pub fn poses(&self) -> &[(f64, Pose)] {
        &self.0
    }

    /// The time of the last pose.
    #[must_use]
    pub fn duration(&self) -> f64 {
        self.0[self.0.len() - 1].0
    }

    /// Interpolated, and still before the first pose and after the last.
    #[must_use]
    pub fn at(&self, time: f64) -> Pose {
        let next = self.0.partition_point(|(then, _)| *then < time);
        let ((before, from), (after, to)) =
            (self.0[next.saturating_sub(1)], self.0[next.min(self.0.len() - 1)]);
        from.lerp(
            to,
            if after > before { ((time - before) / (after - before)) as f32 } else { 1.0 },
        )
    }
}

/// Commas part the fields only where nothing else does; elsewhere they are decimal commas.
fn split(line: &str) -> Vec<&str> {
    let by = |is_separator: fn(char) -> bool| -> Vec<&str> {
        line.split(is_separator)
            .map(|field| field.trim_matches([',', '"']))
            .filter(|field| !field.is_empty())
            .collect()
    };
    let spaced = by(|c| c.is_whitespace() || c == ';');
    if spaced.len() > 1 { spaced } else { by(|c| c.is_whitespace() || c == ',') }
}
