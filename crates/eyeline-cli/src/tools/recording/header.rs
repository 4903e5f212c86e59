//! Finding the header, its separator, and which column is which.

use std::collections::BTreeMap;
use std::ops::Range;

use eyeline::settings::{LoadError, suggestion};
use eyeline_sim::TimeUnit;

use super::Options;

const OURS: [&str; 30] = [
    "t",
    "head_yaw",
    "head_pitch",
    "head_roll",
    "eye_yaw",
    "eye_pitch",
    "body_yaw",
    "body_pitch",
    "body_roll",
    "blink",
    "vergence",
    "target_yaw",
    "target_pitch",
    "target_distance",
    "head_qx",
    "head_qy",
    "head_qz",
    "head_qw",
    "eye_x",
    "eye_y",
    "eye_z",
    "left_eye_x",
    "left_eye_y",
    "left_eye_z",
    "right_eye_x",
    "right_eye_y",
    "right_eye_z",
    "gaze_x",
    "gaze_y",
    "gaze_z",
];

const NO_HEADER: &str = "no header names head_yaw and head_pitch, or eye_yaw and eye_pitch; \
    for other names give --column eye_yaw=NAME, or eye_x=NAME and so on for a vector";

/// How far down the header may be.
const TITLE_ROWS: usize = 200;

#[derive(Clone, Copy)]
pub struct Column {
    pub index: usize,
    /// To seconds or degrees, with any change of sign.
    pub factor: f64,
    /// Whether the header or a flag says its unit.
    pub has_unit: bool,
}

/// The columns of one person or character.
pub struct Columns {
    pub owner: Option<String>,
    pub head: [Option<Column>; 3],
    pub eye: [Option<Column>; 3],
    /// These two stand in where the angles are not given.
    pub head_quaternion: Option<[Column; 4]>,
    pub eye_vectors: Vec<[Column; 3]>,
    pub vectors_are_in_world: bool,
    pub body: [Option<Column>; 3],
    pub target: [Option<Column>; 3],
    pub blink: Option<Column>,
    pub vergence: Option<Column>,
    pub attending: Option<Column>,
}

pub struct Header {
    pub line: Range<usize>,
    pub delimiter: u8,
    pub names: Vec<String>,
    /// How many cells a row must have to reach every column in use.
    pub needed: usize,
    pub time: Column,
    pub subjects: Vec<Columns>,
    /// In a trace, the x, y and z of each part.
    pub positions: BTreeMap<String, [Column; 3]>,
}

pub fn renaming(text: &str) -> Result<(String, String), String> {
    let (ours, theirs) =
        text.split_once('=').ok_or("write it as OURS=YOURS, such as eye_yaw=GazeX")?;
    let known = OURS.iter().find(|name| key(name) == key(ours));
    known
        .map(|ours| (ours.to_string(), theirs.trim().to_owned()))
        .ok_or_else(|| format!("`{ours}` is not one of our columns{}", suggestion(ours, &OURS)))
}

pub fn reader(text: &str, delimiter: u8) -> csv::Reader<&[u8]> {
    csv::ReaderBuilder::new()
        .delimiter(delimiter)
        .has_headers(false)
        .flexible(true)
        .from_reader(text.as_bytes())
}

/// Trimmed; where spaces part the cells, several count as one.
pub fn cells(record: &csv::StringRecord, delimiter: u8) -> Vec<&str> {
    record
        .iter()
        .map(|cell| cell.trim().trim_matches('"'))
        .filter(|cell| delimiter != b' ' || !cell.is_empty())
        .collect()
}

/// A name without its case, spacing and punctuation, or any unit in brackets after it.
fn key(name: &str) -> String {
    let name = name.split(['(', '[']).next().unwrap_or(name);
    name.chars().filter(|c| c.is_alphanumeric()).flat_map(char::to_lowercase).collect()
}

fn unit_of(name: &str) -> String {
    name.split(['(', '[', ')', ']']).nth(1).unwrap_or("").trim().to_lowercase()
}

/// The names of a line, each split into a trace's owner and a field.
struct Names<'a> {
    options: &'a Options,
    whole: Vec<String>,
}

impl Names<'_> {
    fn split(name: &str) -> (Option<&str>, &str) {
        name.rsplit_once('.').map_or((None, name), |(owner, field)| (Some(owner), field))
    }

    /// The column that holds `ours` for this owner.
    fn find(&self, owner: Option<&str>, ours: &str) -> Result<Option<Column>, String> {
        let renamed = self
            .options
            .columns
            .iter()
            .rfind(|(name, _)| name == ours && owner.is_none())
            .map(|(_, theirs)| theirs.as_str());
        let (sign, theirs) = renamed
            .and_then(|theirs| theirs.strip_prefix('-'))
            .map_or((1.0, renamed), |theirs| (-1.0, Some(theirs)));
        let matching = |test: &dyn Fn(&str) -> bool| {
            (0..self.whole.len()).filter(|index| test(&self.whole[*index])).collect::<Vec<_>>()
        };
        let wanted: &[&str] =
            if ours == "t" { &["t", "time", "timestamp", "seconds"] } else { &[ours] };
        let mut tries = match (theirs, owner) {
            (Some(theirs), _) => {
                vec![matching(&|name| name == theirs), matching(&|name| key(name) == key(theirs))]
            }
            (None, None) => {
                wanted.iter().map(|wanted| matching(&|name| key(name) == key(wanted))).collect()
            }
            (None, Some(_)) => vec![matching(&|name| {
                Self::split(name).0 == owner && key(Self::split(name).1) == key(ours)
            })],
        };
        tries.retain(|found| !found.is_empty());
        // Of several clocks, the one that says its unit is the one to read.
        let has_unit = |index: &usize| unit_of(&self.whole[*index]).parse::<TimeUnit>().is_ok();
        if let Some(clocks) = tries.first_mut().filter(|it| ours == "t" && it.iter().any(has_unit))
        {
            clocks.retain(has_unit);
        }
        match tries.first().map_or(&[][..], Vec::as_slice) {
            [] => theirs.map_or(Ok(None), |theirs| {
                Err(format!("there is no column `{theirs}`{}", suggestion(theirs, &self.whole)))
            }),
            [index] => {
                let factor = self.factor(ours, &unit_of(&self.whole[*index]));
                let has_unit = factor.is_some();
                Ok(Some(Column { index: *index, factor: sign * factor.unwrap_or(1.0), has_unit }))
            }
            [first, second, ..] => {
                Err(format!("columns {} and {} could both be `{ours}`", first + 1, second + 1))
            }
        }
    }

    /// `None` if no unit is stated.
    fn factor(&self, ours: &str, unit: &str) -> Option<f64> {
        let Options { time_unit, radians, degrees, .. } = *self.options;
        let is_angle = ["yaw", "pitch", "roll", "vergence"].iter().any(|end| ours.ends_with(end));
        if ours == "t" {
            time_unit.or(unit.parse().ok()).map(TimeUnit::seconds)
        } else if is_angle && (radians || unit.starts_with("rad")) {
            Some(1.0_f64.to_degrees())
        } else {
            (degrees || unit.starts_with("deg") || unit == "\u{b0}").then_some(1.0)
        }
    }

    fn is_renamed(&self, start: &str) -> bool {
        self.options.columns.iter().any(|(ours, _)| ours.starts_with(start))
    }

    /// The columns of a vector or a quaternion. A file may have some by chance, such as the x and
    /// y of a screen, so a missing one is an error only if three are there or the user named one.
    fn parts<const N: usize>(&self, start: &str) -> Result<Option<[Column; N]>, String> {
        let names = ['x', 'y', 'z', 'w'].map(|part| format!("{start}{part}"));
        let found: Result<Vec<_>, _> =
            names[..N].iter().map(|name| self.find(None, name)).collect();
        let is_named = |name: &String| self.options.columns.iter().any(|(ours, _)| ours == name);
        if !names.iter().any(is_named) && found.iter().flatten().flatten().count() < 3 {
            return Ok(None);
        }
        let found: Vec<_> = found?.into_iter().flatten().collect();
        found
            .try_into()
            .map(Some)
            .map_err(|_| format!("it takes a column for each of {}", names[..N].join(", ")))
    }

    /// The eyes' direction vectors, and whether they are in the world.
    fn eye_vectors(&self) -> Result<(Vec<[Column; 3]>, bool), String> {
        let mut kinds = [&["eye_"][..], &["left_eye_", "right_eye_"], &["gaze_"]];
        kinds.sort_by_key(|starts| !starts.iter().any(|start| self.is_renamed(start)));
        for starts in kinds {
            let found: Result<Vec<_>, _> =
                starts.iter().filter_map(|it| self.parts(it).transpose()).collect();
            if let Some(found) = Some(found?).filter(|found| !found.is_empty()) {
                return Ok((found, starts == ["gaze_"]));
            }
        }
        Ok((Vec::new(), false))
    }

    fn columns(&self, owner: Option<&str>) -> Result<Option<Columns>, String> {
        let group = |names: [&str; 3]| {
            let [first, second, third] =
                names.map(|name| if name.is_empty() { Ok(None) } else { self.find(owner, name) });
            match (first?, second?, third?) {
                (Some(_), None, _) => {
                    Err(format!("there is a column for `{}` but none for `{}`", names[0], names[1]))
                }
                (None, Some(_), _) => {
                    Err(format!("there is a column for `{}` but none for `{}`", names[1], names[0]))
                }
                columns => Ok(<[_; 3]>::from(columns)),
            }
        };
        let (head, eye) =
            (group(["head_yaw", "head_pitch", "head_roll"])?, group(["eye_yaw", "eye_pitch", ""])?);
        let is_lacking = |angles: [Option<Column>; 3]| owner.is_none() && angles[0].is_none();
        let head_quaternion = if is_lacking(head) { self.parts("head_q")? } else { None };
        let (eye_vectors, vectors_are_in_world) =
            if is_lacking(eye) { self.eye_vectors()? } else { Default::default() };
        if head[0].or(eye[0]).is_none() && head_quaternion.is_none() && eye_vectors.is_empty() {
            return Ok(None);
        }
        Ok(Some(Columns {
            owner: owner.map(str::to_owned),
            head,
            eye,
            // With no head there is only one frame, and the user's axes are the head's.
            vectors_are_in_world: vectors_are_in_world
                && (head[0].is_some() || head_quaternion.is_some()),
            head_quaternion,
            eye_vectors,
            body: group(["body_yaw", "body_pitch", "body_roll"])?,
            target: group(["target_yaw", "target_pitch", "target_distance"])?,
            blink: self.find(owner, "blink")?,
            vergence: self.find(owner, "vergence")?,
            attending: owner.map_or(Ok(None), |_| self.find(owner, "attending"))?,
        }))
    }

    /// `None` if these names have no head or eye among them.
    fn header(self, line: Range<usize>, delimiter: u8) -> Result<Option<Header>, String> {
        let mut owners: Vec<_> = self.whole.iter().filter_map(|name| Self::split(name).0).collect();
        owners.dedup();
        let mut subjects = Vec::from_iter(self.columns(None)?);
        let mut positions = BTreeMap::new();
        for owner in owners.into_iter().filter(|_| subjects.is_empty()).collect::<Vec<_>>() {
            subjects.extend(self.columns(Some(owner))?);
            if let [Ok(Some(x)), Ok(Some(y)), Ok(Some(z))] =
                ["x", "y", "z"].map(|axis| self.find(Some(owner), axis))
            {
                positions.insert(owner.to_owned(), [x, y, z]);
            }
        }
        if subjects.is_empty() {
            return Ok(None);
        }
        let time = self
            .find(None, "t")?
            .ok_or("there is no column of times; name it `t`, or give --column t=NAME")?;
        let used = subjects.iter().flat_map(|columns| {
            let angles = columns.head.into_iter().chain(columns.eye).flatten();
            angles
                .chain(columns.head_quaternion.into_iter().flatten())
                .chain(columns.eye_vectors.concat())
        });
        let needed = used.chain([time]).map(|column| column.index + 1).max().unwrap_or(0);
        Ok(Some(Header { line, delimiter, needed, time, subjects, positions, names: self.whole }))
    }
}

impl Header {
    pub fn find(text: &str, options: &Options) -> Result<Self, LoadError> {
        let (mut end, mut nearest) = (0, None::<(usize, LoadError)>);
        for line in text.split_inclusive('\n').take(TITLE_ROWS) {
            end += line.len();
            let range = end - line.len()..end;
            for delimiter in *b",;\t| " {
                let Some(Ok(record)) =
                    reader(line.trim_start_matches(['#', ' ']), delimiter).into_records().next()
                else {
                    continue;
                };
                let whole: Vec<String> =
                    cells(&record, delimiter).into_iter().map(str::to_owned).collect();
                // Of the lines that fail, the one with the most words is likeliest to be the header.
                let words =
                    whole.iter().filter(|name| name.starts_with(char::is_alphabetic)).count()
                        * if delimiter == b' ' { 1 } else { 100 };
                let message = match (Names { options, whole }).header(range.clone(), delimiter) {
                    Ok(Some(header)) => return Ok(header),
                    Ok(None) => NO_HEADER.into(),
                    Err(message) => message,
                };
                if nearest.as_ref().is_none_or(|(most, _)| words > *most) {
                    nearest = Some((words, LoadError::new(text, range.clone(), message)));
                }
            }
        }
        Err(nearest
            .map_or_else(|| LoadError::new(text, 0..0, "the file is empty"), |(_, error)| error))
    }
}
