//! Head and eye recordings in CSV, from any engine, eye tracker or spreadsheet.

mod header;

use eyeline::math::glam::DVec3;
use eyeline::math::{Angle, Orientation, Turn};
use eyeline::settings::LoadError;
use eyeline::tracking::Rig;
use eyeline_metrics::{GazeAnalyzer, GazeSample, Observations};

use self::header::{Column, Columns, Header};

#[derive(clap::Args, Default)]
pub struct Options {
    /// Reads one of our columns from one of yours, as in eye_yaw=GazeX; eye_yaw=-GazeX flips its sign
    #[arg(long = "column", value_name = "OURS=YOURS", value_parser = header::renaming)]
    columns: Vec<(String, String)>,
    /// The angles are radians
    #[arg(long)]
    radians: bool,
    /// The unit of the times [default: s]
    #[arg(long, value_parser = ["s", "ms", "us", "ns"], value_name = "UNIT")]
    time_unit: Option<String>,
}

/// One person or character of a file.
#[derive(Clone)]
pub struct Recording {
    /// For a trace, the character's name.
    pub name: Option<String>,
    pub samples: Vec<GazeSample>,
    largest_angle: f64,
}

impl Recording {
    #[must_use]
    pub fn rate(&self) -> f64 {
        // The mean of the usual steps, because times are often rounded to the millisecond.
        let mut steps: Vec<f64> =
            self.samples.windows(2).map(|pair| pair[1].time - pair[0].time).collect();
        steps.sort_by(f64::total_cmp);
        let median = steps.get(steps.len() / 2).copied().unwrap_or(1.0);
        steps.retain(|step| *step < 1.75 * median);
        steps.len() as f64 / steps.iter().sum::<f64>()
    }

    #[must_use]
    pub fn observe(&self) -> Observations {
        let mut analyzer = GazeAnalyzer::new(self.rate());
        self.samples.iter().for_each(|sample| analyzer.push(*sample));
        analyzer.finish()
    }

    pub(crate) fn looks_like_radians(&self) -> bool {
        self.name.is_none() && (0.05..3.2).contains(&self.largest_angle)
    }
}

pub(crate) fn has_header(text: &str, options: &Options) -> bool {
    Header::find(text, options).is_ok()
}

pub fn parse(text: &str, options: &Options) -> Result<Vec<Recording>, LoadError> {
    let header = Header::find(text, options)?;
    let new = |columns: &Columns| Recording {
        name: columns.owner.clone(),
        samples: Vec::new(),
        largest_angle: 0.0,
    };
    let (mut recordings, mut last_time): (Vec<_>, _) =
        (header.subjects.iter().map(new).collect(), f64::NEG_INFINITY);
    let body = &text[header.line.end..];
    let (mut reader, mut record) =
        (header::reader(body, header.delimiter), csv::StringRecord::new());
    loop {
        let start = reader.position().byte() as usize;
        let start = header.line.end
            + start
            + body[start..].bytes().take_while(|byte| *byte == b'\n').count();
        let fail = |message: String| {
            LoadError::new(
                text,
                start..start + text[start..].lines().next().map_or(0, str::len),
                message,
            )
        };
        if !reader.read_record(&mut record).map_err(|error| fail(error.to_string()))? {
            break;
        }
        let cells = header::cells(&record, header.delimiter);
        // A spreadsheet's #VALUE! in a full row is no comment.
        if cells.iter().all(|cell| cell.is_empty())
            || (cells[0].starts_with('#') && cells.len() != header.names.len())
        {
            continue;
        }
        if recordings[0].samples.is_empty()
            && !cells.concat().contains(|c: char| c.is_ascii_digit())
        {
            return Err(fail("this row has no numbers; if it holds units, move them into the header, as in `t (ms)`".into()));
        }
        if cells.len() < header.needed
            || cells.iter().skip(header.names.len()).any(|cell| !cell.is_empty())
        {
            let hint = if header.delimiter == b',' && cells.len() > header.names.len() {
                "; numbers with decimal commas need quotes or another separator"
            } else {
                ""
            };
            return Err(fail(format!(
                "this row has {} cells and the header has {}{hint}",
                cells.len(),
                header.names.len()
            )));
        }
        let row = Row { cells: &cells, header: &header };
        let time = row
            .number(Some(header.time))
            .map_err(&fail)?
            .ok_or_else(|| fail("this row has no time".into()))?;
        if time < last_time {
            return Err(fail(format!(
                "the time goes back, from {last_time} s to {time} s; score each recording as its own file"
            )));
        }
        if time > std::mem::replace(&mut last_time, time) {
            for (recording, columns) in recordings.iter_mut().zip(&header.subjects) {
                recording
                    .samples
                    .push(row.sample(time, columns, &mut recording.largest_angle).map_err(&fail)?);
            }
        }
    }
    let fail = |message: String| Err(LoadError::new(text, header.line.clone(), message));
    match recordings[0].rate() {
        _ if recordings[0].samples.len() < 2 => {
            fail("there are fewer than two rows with different times under this header".into())
        }
        rate if rate < 2.1 && options.time_unit.is_none() => fail(format!(
            "rows are {:.3} s apart; if the times are not seconds, give --time-unit",
            1.0 / rate
        )),
        _ => Ok(recordings),
    }
}

struct Row<'a> {
    cells: &'a [&'a str],
    header: &'a Header,
}

impl Row<'_> {
    /// `None` for a lost sample, or where there is no such column.
    fn number(&self, column: Option<Column>) -> Result<Option<f64>, String> {
        let Some(Column { index, factor }) = column else { return Ok(None) };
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

    fn sample(
        &self,
        time: f64,
        columns: &Columns,
        largest_angle: &mut f64,
    ) -> Result<GazeSample, String> {
        let angles = |degrees: DVec3| Orientation::degrees(degrees.x, degrees.y, degrees.z);
        let (head, eye) = (
            self.triple(columns.head)?,
            self.triple(columns.eye)?.filter(|_| columns.eye[0].is_some()),
        );
        *largest_angle = head
            .into_iter()
            .chain(eye)
            .map(|degrees| degrees.abs().max_element())
            .fold(*largest_angle, f64::max);
        let body = self.triple(columns.body)?;
        let sample = GazeSample::new(
            time,
            body.and(head).map(angles),
            eye.map(|eye| Turn::degrees(eye.x, eye.y)),
        );
        let sample = match columns.head {
            [None, ..] => sample.without_head_motion(),
            [.., roll] if self.number(roll)?.is_none() => sample.without_roll(),
            _ => sample,
        };
        let blink = self.number(columns.blink)?;
        if let Some(blink) = blink.filter(|blink| !(-0.01..=1.01).contains(blink)) {
            return Err(format!("a blink of {blink} is outside 0 (open) to 1 (shut)"));
        }
        let target = self.target(columns)?;
        let sample = sample
            .on_body(angles(body.unwrap_or_default()).rotation())
            .with_blink(blink)
            .with_target(target.map(DVec3::as_vec3));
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
