//! From the cells of one row to a sample.

use eyeline::math::glam::{DVec3, DVec4};
use eyeline::math::{Angle, Basis, Orientation, Quat, Turn, Vec3, quat};
use eyeline::tracking::Rig;
use eyeline_metrics::GazeSample;
use eyeline_sim::FileAxes;

use super::doubts::Spread;
use super::header::{Column, Columns, Header};

pub struct Row<'a> {
    pub cells: &'a [&'a str],
    pub header: &'a Header,
    pub axes: FileAxes,
}

impl Row<'_> {
    /// `None` for a lost sample, or where there is no such column.
    pub fn number(&self, column: Option<Column>) -> Result<Option<f64>, String> {
        let Some(Column { index, factor, .. }) = column else { return Ok(None) };
        let cell = self.cells.get(index).copied().unwrap_or("");
        if ["", "nan", "-nan", "na", "n/a", "#n/a", "null", "none", "-", "."]
            .iter()
            .any(|lost| cell.eq_ignore_ascii_case(lost))
        {
            return Ok(None);
        }
        let number = cell
            .parse::<f64>()
            .or_else(|_| cell.replace(',', ".").replace('\u{2212}', "-").parse());
        let number = number.ok().filter(|number| number.is_finite());
        number.map(|number| Some(number * factor)).ok_or_else(|| {
            format!("`{cell}` under `{}` is not a finite number", self.header.names[index])
        })
    }

    /// A column that is not there counts as 0, and so does an empty roll. Any other lost cell loses all three.
    fn triple(&self, columns: [Option<Column>; 3]) -> Result<Option<DVec3>, String> {
        let [x, y, z] = columns.map(|column| column.map_or(Ok(Some(0.0)), |_| self.number(column)));
        let z = z?.unwrap_or(0.0);
        Ok(x?.zip(y?).map(|(x, y)| DVec3::new(x, y, z)))
    }

    /// The cells of a vector or a quaternion; `None` if one is lost.
    fn all<const N: usize>(&self, columns: [Column; N]) -> Result<Option<[f64; N]>, String> {
        let mut numbers = [0.0; N];
        for (number, column) in numbers.iter_mut().zip(columns) {
            let Some(found) = self.number(Some(column))? else { return Ok(None) };
            *number = found;
        }
        // Trackers write a lost sample as all zeros, or as all -1.
        Ok(Some(numbers).filter(|it| *it != [0.0; N] && *it != [-1.0; N]))
    }

    fn head_of_quaternion(&self, columns: [Column; 4]) -> Result<Option<Quat>, String> {
        let Some(parts) = self.all(columns)?.map(DVec4::from) else { return Ok(None) };
        if (parts.length() - 1.0).abs() > 0.05 {
            return Err(format!(
                "the head's quaternion must have a length of 1, and it has {:.3}",
                parts.length()
            ));
        }
        let turned = Basis::from_rotation(Quat::from_vec4(parts.normalize().as_vec4()));
        Ok(Some(self.axes.rotation(turned)))
    }

    /// The direction of the eyes in a head that is turned like this. Of two eyes, it is the mean.
    fn eye_of_vectors(
        &self,
        columns: &Columns,
        head: Option<Quat>,
    ) -> Result<Option<Vec3>, String> {
        let mut sum = Vec3::ZERO;
        for vector in &columns.eye_vectors {
            let Some(direction) = self.all(*vector)? else { return Ok(None) };
            let direction = DVec3::from(direction).normalize_or_zero();
            sum += match (columns.vectors_are_in_world, head) {
                (false, _) => self.axes.in_head(direction.as_vec3()),
                (true, Some(head)) => quat::unrotate(head, self.axes.in_world(direction).as_vec3()),
                (true, None) => return Ok(None),
            };
        }
        Ok(sum.try_normalize())
    }

    pub fn sample(
        &self,
        time: f64,
        columns: &Columns,
        spread: &mut Spread,
    ) -> Result<GazeSample, String> {
        let rotation = |it: DVec3| Orientation::degrees(it.x, it.y, it.z).rotation();
        let head = match columns.head_quaternion {
            Some(parts) => self.head_of_quaternion(parts)?,
            // A head's yaw may count whole turns.
            None => self
                .triple(columns.head)?
                .filter(|it| spread.head.admit(*it, f64::MAX))
                .map(rotation),
        };
        let head = self
            .triple(columns.body)?
            .zip(head)
            .map(|(body, head)| quat::mul(rotation(body), head));
        let eye = if columns.eye[0].is_some() {
            self.triple(columns.eye)?
                .filter(|it| spread.eye.admit(*it, 360.0))
                .map(|it| Turn::degrees(it.x, it.y))
        } else {
            let direction =
                self.eye_of_vectors(columns, head)?.inspect(|it| spread.direction += *it);
            direction
                .map(|it| Orientation::ZERO.facing(it))
                .map(|it| Turn { yaw: it.yaw, pitch: it.pitch })
        };
        let mut sample = GazeSample::new(time, None, eye);
        sample.head = head;
        let sample = match columns.head {
            _ if columns.head_quaternion.is_some() => sample,
            [None, ..] => sample.without_head_motion(),
            [.., roll] if self.number(roll)?.is_none() => sample.without_roll(),
            _ => sample,
        };
        let blink = self.number(columns.blink)?;
        if let Some(blink) = blink.filter(|blink| !(-0.01..=1.01).contains(blink)) {
            return Err(format!("a blink of {blink} is outside 0 (open) to 1 (shut)"));
        }
        let target = self.target(columns)?;
        let sample = sample.with_blink(blink).with_target(target.map(DVec3::as_vec3));
        Ok(sample.with_vergence(
            self.number(columns.vergence)?.map(Angle::degrees),
            Rig::default().eye_separation,
        ))
    }

    fn target(&self, columns: &Columns) -> Result<Option<DVec3>, String> {
        if let Some(attending) = columns.attending {
            let position = |owner: &str| {
                self.header
                    .positions
                    .get(owner)
                    .map_or(Ok(None), |columns| self.triple(columns.map(Some)))
            };
            let (name, own) = (
                self.cells.get(attending.index).copied().unwrap_or(""),
                columns.owner.as_deref().unwrap_or(""),
            );
            return Ok(position(name)?.zip(position(own)?).map(|(target, own)| target - own));
        }
        let [yaw, pitch, distance] = columns.target.map(|column| self.number(column));
        let direction = yaw?
            .zip(pitch?)
            .map(|(yaw, pitch)| Orientation::degrees(yaw, pitch, 0.0).forward().as_dvec3());
        // Without a distance it counts as far away, where vergence is not judged.
        Ok(distance?
            .or(Some(100.0))
            .zip(direction)
            .map(|(distance, direction)| direction * distance))
    }
}
