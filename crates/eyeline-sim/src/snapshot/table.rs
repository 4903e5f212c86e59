use std::fmt::Write;

use eyeline_metrics::trace::{Sampler, Summary};

use super::{DIGEST, PACKED, TRAJECTORY, fixed, wrapped};
use crate::measure::channels::{Cell, NAME};
use crate::plan::Plan;

/// A dozen rows of the trace to read, as many as fit to compare, and a digest of them all.
pub struct Table {
    duration: f64,
    step: f64,
    rows: Vec<(f64, Vec<Cell>)>,
    frames: u64,
    summary: Summary,
    sampler: Sampler,
}

const WIDTH: usize = 118;

/// The limits of the packed motion, which are part of the format.
const PACKED_ROWS: usize = 4096;
const PACKED_CELLS: usize = 1 << 20;
const PACKED_CHARACTERS: usize = 16_000;

impl Table {
    pub fn new(plan: &Plan) -> Self {
        let duration = plan.file.duration;
        let steps = (-7..6).flat_map(|power| {
            [1.0, 2.0, 2.5, 5.0].map(|digit| digit * libm::pow(10.0, power.into()))
        });
        let step = steps.into_iter().find(|step| duration / step <= 12.5).unwrap_or(duration);
        Self {
            duration,
            step,
            rows: Vec::new(),
            frames: 0,
            summary: Summary::default(),
            sampler: plan.sampler(Vec::new(), PACKED_ROWS, PACKED_CELLS),
        }
    }

    pub fn add(&mut self, time: f64, row: &[Cell]) {
        let slot = |time: f64| (time / self.step + 1e-6) as u64;
        if self
            .rows
            .last()
            .is_none_or(|(last, _)| slot(time) > slot(*last) || time >= self.duration)
        {
            self.rows.push((time, row.to_vec()));
        }
        self.sampler.add(time, row, &mut std::iter::empty());
        self.summary.add(time, row);
        self.frames += u64::from(time > 0.0);
    }

    pub fn write(self, out: &mut String, plan: &Plan) {
        let channels = &plan.columns.list;
        let text = |column: usize, cell: Cell| match cell {
            Cell::Empty => "-".to_owned(),
            Cell::Number(number) => fixed(number, if channels[column].unit == "m" { 3 } else { 2 }),
            Cell::Part(index) => plan.columns.names[index].clone(),
        };
        let columns: Vec<usize> = (0..channels.len()).collect();
        let owners = || columns.chunk_by(|a, b| channels[*a].owner == channels[*b].owner);

        // Each part is a block of lines, and blocks stand side by side while they fit.
        let mut tables: Vec<Vec<String>> = Vec::new();
        for owned in owners() {
            let mut block = vec![String::new(); self.rows.len() + 3];
            for &column in owned.iter().filter(|column| self.summary.varies[**column]) {
                let (field, unit) = (channels[column].field, channels[column].unit);
                let heads =
                    [field.to_owned(), if unit == NAME { String::new() } else { unit.to_owned() }];
                let cells: Vec<_> = heads
                    .into_iter()
                    .chain(self.rows.iter().map(|(_, row)| text(column, row[column])))
                    .collect();
                let width = cells.iter().map(|cell| cell.chars().count()).fold(7, usize::max);
                block[1..]
                    .iter_mut()
                    .zip(cells)
                    .for_each(|(line, cell)| _ = write!(line, " {cell:>width$}"));
            }
            if block[1].is_empty() {
                continue;
            }
            block[0] = format!(" {}", channels[owned[0]].owner);
            let width = block.iter().map(|line| line.chars().count()).max().unwrap_or(0);
            if tables.last().is_none_or(|table| table[1].chars().count() + width > WIDTH) {
                let times = self.rows.iter().map(|(time, _)| fixed(*time, 3));
                tables.push(
                    ["", "t", "s"]
                        .map(String::from)
                        .into_iter()
                        .chain(times)
                        .map(|cell| format!("{cell:>8}"))
                        .collect(),
                );
            }
            let last = tables.len() - 1;
            tables[last]
                .iter_mut()
                .zip(block)
                .for_each(|(line, part)| _ = write!(line, " |{part:<width$}"));
        }

        _ = writeln!(out, "\n{TRAJECTORY}");
        tables.iter().for_each(|table| _ = writeln!(out, "{}\n", table.join("\n")));
        for owned in owners() {
            let constant = owned
                .iter()
                .map(|column| (*column, text(*column, self.rows[0].1[*column])))
                .filter(|(column, _)| !self.summary.varies[*column]);
            let shown = constant
                .filter(|(_, value)| value.bytes().any(|byte| !matches!(byte, b'-' | b'0' | b'.')));
            let prefix = format!("  {} stays at", channels[owned[0]].owner);
            out.push_str(&wrapped(
                &prefix,
                shown.map(|(column, value)| format!("{}={value}", channels[column].field)),
            ));
        }
        _ = writeln!(
            out,
            "  all else stays 0 or empty\n\n{DIGEST}{} frames: {:016x}",
            self.frames, self.summary.digest
        );
        let mut motion = self.sampler.finish();
        let packed = motion.pack_within(PACKED_CHARACTERS);
        _ = match motion.stride {
            1 => writeln!(out, "{PACKED}every frame\n{packed}"),
            stride => writeln!(out, "{PACKED}1 frame in {stride}\n{packed}"),
        };
    }
}
