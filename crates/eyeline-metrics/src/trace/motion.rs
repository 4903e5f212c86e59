//! A trace at a fixed precision, thinned until it fits.

use std::collections::HashMap;

use super::packing::{EMPTY, Reader, Writer};
use super::{Cell, NAME};

/// Rows of a trace. Each is a real frame: nothing is averaged or interpolated.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Motion {
    /// It holds one frame in this many, and the last.
    pub stride: u64,
    /// Each row's time in microseconds.
    pub times: Vec<i64>,
    /// The parts, which the tracks of names count from 0.
    pub names: Vec<String>,
    /// The channels.
    pub tracks: Vec<Track>,
}

/// One channel.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Track {
    /// Whose it is.
    pub owner: String,
    /// Such as `yaw`.
    pub field: String,
    /// `m`, `deg`, `name` or nothing.
    pub unit: String,
    steps: Vec<i64>,
}

/// No motion is thinned further than this.
pub const FEWEST_ROWS: usize = 16;
/// More cells than a snapshot or a report ever holds.
const MOST_CELLS: usize = 8 << 20;

impl Track {
    pub fn new(owner: &str, field: &str, unit: &str) -> Self {
        Self { owner: owner.into(), field: field.into(), unit: unit.into(), steps: Vec::new() }
    }

    /// Its values are whole numbers of steps, and this many steps make one of its unit.
    pub fn steps_per_unit(&self) -> f64 {
        match self.unit.as_str() {
            "m" => 1e4,
            "deg" => 1e2,
            NAME => 1.0,
            _ => 1e3,
        }
    }

    pub fn push(&mut self, cell: Cell) {
        self.steps.push(in_steps(cell, self.steps_per_unit()));
    }

    /// `None` for an empty cell.
    #[must_use]
    pub fn at(&self, row: usize) -> Option<f64> {
        let steps = self.steps.get(row).filter(|steps| **steps != EMPTY)?;
        Some(*steps as f64 / self.steps_per_unit())
    }
}

fn in_steps(cell: Cell, steps_per_unit: f64) -> i64 {
    match cell {
        Cell::Number(number) if !number.is_nan() => {
            (number * steps_per_unit).round().clamp(-1e14, 1e14) as i64
        }
        Cell::Part(index) => index as i64,
        _ => EMPTY,
    }
}

/// Keeps every second row, and the last.
fn thin<Row>(series: &mut Vec<Row>) {
    let (count, mut rows) = (series.len(), 0..);
    series.retain(|_| rows.next().is_some_and(|row| row % 2 == 0 || row + 1 == count));
}

impl Motion {
    fn thin(&mut self) {
        self.tracks.iter_mut().for_each(|track| thin(&mut track.steps));
        thin(&mut self.times);
        self.stride *= 2;
    }

    /// As Base64, thinned until that has no more than `most` characters.
    pub fn pack_within(&mut self, most: usize) -> String {
        while self.times.len() > FEWEST_ROWS + 1 {
            match self.pack_if_within(most) {
                Some(packed) => return packed,
                None => self.thin(),
            }
        }
        self.pack()
    }

    /// As Base64. The report's script reads this too.
    #[must_use]
    pub fn pack(&self) -> String {
        self.pack_if_within(usize::MAX).unwrap_or_default()
    }

    /// It gives up as soon as it has more than `most` characters.
    fn pack_if_within(&self, most: usize) -> Option<String> {
        let is_within = |out: &Writer| (out.characters() <= most).then_some(());
        let (mut out, mut known) = (Writer::default(), HashMap::new());
        out.number(self.stride);
        [self.times.len(), self.names.len(), self.tracks.len()]
            .into_iter()
            .for_each(|count| out.number(count as u64));
        let labels = self.tracks.iter().flat_map(|track| [&track.owner, &track.field, &track.unit]);
        // A word is spelled out once, and counted from 1 after that.
        for word in self.names.iter().chain(labels) {
            let next = known.len() as u64 + 1;
            let number = *known.entry(word).or_insert(next);
            out.number(if number == next { 0 } else { number });
            if number == next {
                out.text(word);
            }
            is_within(&out)?;
        }
        out.series(&self.times);
        for track in &self.tracks {
            is_within(&out)?;
            out.series(&track.steps);
        }
        is_within(&out).map(|()| out.finish())
    }

    /// `None` if it is damaged.
    pub fn unpack(packed: &str) -> Option<Self> {
        let mut from = Reader::new(packed);
        let stride = from.number()?;
        let mut count = || usize::try_from(from.number()?).ok();
        let (rows, names, tracks) = (count()?, count()?, count()?);
        if rows == 0 || rows.checked_mul(tracks.checked_add(1)?)? > MOST_CELLS {
            return None;
        }
        let mut known: Vec<String> = Vec::new();
        let mut room = MOST_CELLS;
        let mut word = || {
            let number = usize::try_from(from.number()?).ok()?;
            if number == 0 {
                known.push(from.text()?);
            }
            let word = if number == 0 { known.last() } else { known.get(number - 1) }?;
            room = room.checked_sub(word.len())?;
            Some(word.clone())
        };
        let names = (0..names).map(|_| word()).collect::<Option<_>>()?;
        let mut tracks: Vec<_> = (0..tracks)
            .map(|_| Some(Track::new(&word()?, &word()?, &word()?)))
            .collect::<Option<_>>()?;
        let times = from.series(rows)?;
        for track in &mut tracks {
            track.steps = from.series(rows)?;
        }
        (times[0] == 0 && times.is_sorted()).then_some(Self { stride, times, names, tracks })
    }
}

/// Collects a [`Motion`] in bounded memory, however long the run.
pub struct Sampler {
    /// Its tracks stay empty until the end. Adding to thousands of them in every frame would miss the
    /// processor's cache each time.
    motion: Motion,
    rows: Vec<Vec<i64>>,
    /// That of each track.
    steps_per_unit: Vec<f64>,
    most_rows: usize,
    frame: u64,
    duration: f64,
}

impl Sampler {
    /// For a run of `duration` seconds. `names` are those of its parts.
    pub fn new(
        names: Vec<String>,
        tracks: Vec<Track>,
        duration: f64,
        most_rows: usize,
        most_cells: usize,
    ) -> Self {
        Self {
            // With an even limit, the row that passes it stays on the coarser grid.
            most_rows: (most_cells / tracks.len().max(1)).clamp(FEWEST_ROWS, most_rows) & !1,
            rows: Vec::new(),
            steps_per_unit: tracks.iter().map(Track::steps_per_unit).collect(),
            motion: Motion { stride: 1, times: Vec::new(), names, tracks },
            frame: 0,
            duration,
        }
    }

    /// Call it once for each frame. The `extra` cells come after the row's, and are asked for only if it is kept.
    pub fn add(&mut self, time: f64, row: &[Cell], extra: &mut dyn Iterator<Item = Cell>) {
        let motion = &mut self.motion;
        self.frame += 1;
        if !(self.frame - 1).is_multiple_of(motion.stride) && time < self.duration {
            return;
        }
        motion.times.push((time * 1e6).round() as i64);
        let cells = row.iter().copied().chain(extra);
        let row = cells.zip(&self.steps_per_unit).map(|(cell, scale)| in_steps(cell, *scale));
        self.rows.push(row.collect());
        if motion.times.len() > self.most_rows {
            motion.thin();
            thin(&mut self.rows);
        }
    }

    pub fn finish(mut self) -> Motion {
        for (column, track) in self.motion.tracks.iter_mut().enumerate() {
            track.steps = self.rows.iter().map(|row| row[column]).collect();
        }
        self.motion
    }
}
