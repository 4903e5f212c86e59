//! Head and eye recordings in CSV, from any engine, eye tracker or spreadsheet.

mod doubts;
mod header;
mod options;
mod row;
mod timing;

use eyeline::settings::LoadError;
use eyeline_metrics::{GazeAnalyzer, GazeSample, Observations};

use self::doubts::Spread;
use self::header::Header;
pub use self::options::Options;
use self::row::Row;
use self::timing::Timing;

/// One person or character of a file.
#[derive(Clone)]
pub struct Recording {
    /// For a trace, the character's name.
    pub name: Option<String>,
    /// As the file times them.
    pub samples: Vec<GazeSample>,
    /// What may have been misread.
    pub(crate) notes: Vec<String>,
}

impl Recording {
    #[must_use]
    pub fn rate(&self) -> f64 {
        Timing::of(&self.samples).rate
    }

    #[must_use]
    pub fn observe(&self) -> Observations {
        let timing = Timing::of(&self.samples);
        let mut analyzer = GazeAnalyzer::new(timing.rate);
        timing.evenly(&self.samples, &mut |sample| analyzer.push(sample));
        analyzer.finish()
    }
}

pub(crate) fn has_header(text: &str, options: &Options) -> bool {
    Header::find(text, options).is_ok()
}

/// Whether the call or the top of the file speaks of eyes or a head, although no header was found.
pub(crate) fn mentions_gaze(text: &str, options: &Options) -> bool {
    let top = text.lines().take(20).collect::<String>().to_lowercase();
    !options.columns.is_empty()
        || ["eye", "gaze", "head", "yaw"].iter().any(|word| top.contains(word))
}

pub fn parse(text: &str, options: &Options) -> Result<Vec<Recording>, LoadError> {
    let header = Header::find(text, options)?;
    let axes = options.head_axes().ok_or_else(|| {
        LoadError::new(text, header.line.clone(), "--top must be at right angles to --looks-along")
    })?;
    let new = |name: &Option<String>| Recording {
        name: name.clone(),
        samples: Vec::new(),
        notes: Vec::new(),
    };
    let mut recordings: Vec<_> = header.subjects.iter().map(|it| new(&it.owner)).collect();
    let (mut spread, mut last_time) = (Spread::default(), f64::NEG_INFINITY);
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
        let row = Row { cells: &cells, header: &header, axes };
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
                recording.samples.push(row.sample(time, columns, &mut spread).map_err(&fail)?);
            }
        }
    }
    let fail = |message: String| Err(LoadError::new(text, header.line.clone(), message));
    if recordings[0].samples.len() < 2 {
        return fail("there are fewer than two rows with different times under this header".into());
    }
    if let Some(doubt) = doubts::about_rate(recordings[0].rate(), options) {
        return fail(doubt);
    }
    // A trace is our own, so its units are known.
    if let ([recording], None) = (&mut recordings[..], &header.subjects[0].owner) {
        match spread.judge(&header.subjects[0]) {
            Ok(notes) => recording.notes = notes,
            Err(doubt) => return fail(doubt),
        }
        recording.notes.extend(doubts::about_samples(&recording.samples, recording.rate()));
    }
    Ok(recordings)
}
