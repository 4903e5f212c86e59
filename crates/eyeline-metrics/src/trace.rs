//! Keeping a run's channels in little space, so that two runs can be compared.

mod motion;
mod packing;

use eyeline_math::hash_name;

pub use self::motion::{FEWEST_ROWS, Motion, Sampler, Track};

/// One channel in one frame.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Cell {
    Empty,
    Number(f64),
    /// The part with this index.
    Part(usize),
}

/// The unit of a channel that holds the name of a part.
pub const NAME: &str = "name";

/// What is noted of every frame, even of those that a [`Motion`] leaves out.
pub struct Summary {
    /// Of the exact bits of every time and cell.
    pub digest: u64,
    /// Whether each channel ever visibly left its first value.
    pub varies: Vec<bool>,
    first: Vec<Cell>,
}

impl Default for Summary {
    fn default() -> Self {
        Self { digest: hash_name(""), varies: Vec::new(), first: Vec::new() }
    }
}

impl Summary {
    pub fn add(&mut self, time: f64, row: &[Cell]) {
        if self.first.is_empty() {
            (self.first, self.varies) = (row.to_vec(), vec![false; row.len()]);
        }
        for ((varies, cell), first) in self.varies.iter_mut().zip(row).zip(&self.first) {
            *varies |= if let (Cell::Number(now), Cell::Number(first)) = (cell, first) {
                (now - first).abs() >= 5e-4
            } else {
                cell != first
            };
        }
        for cell in [Cell::Number(time)].iter().chain(row) {
            let bits = match cell {
                Cell::Empty => u64::MAX,
                Cell::Number(number) => number.to_bits(),
                Cell::Part(index) => *index as u64,
            };
            let mixed = (self.digest ^ bits).wrapping_mul(0x9e37_79b9_7f4a_7c15);
            self.digest = mixed ^ (mixed >> 29);
        }
    }
}
