//! Deriving the human bands.

use std::fmt::Write;

use eyeline_metrics::Observations;
use eyeline_metrics::bands::{Band, Bands};

use crate::people::{Person, everyone, pool};
use crate::{Chore, root};

const CREDIT: &str = "\
//! Written by `cargo xtask bands` from these recordings:
//!
//! - Zemblys, Niehorster, Komogortsev and Holmqvist 2018 (MIT licence): eyes at 1000 Hz.
//! - Ding, Lee, Zhu, Guan, Sun, Hsu and Liu 2025 (Apache-2.0): exploring VR scenes, at 72 Hz.
//! - Schuetz, Baltaretu and Fiehler 2024 (MIT licence): searching a VR room, at 90 Hz.
";

/// The 1000 Hz set is also thinned to 125 and 62.5 Hz, to learn how slow trackers read saccades.
const SAMPLINGS: [(&str, usize); 5] =
    [("irf", 1), ("irf", 8), ("irf", 16), ("navgs", 1), ("schuetz2024", 1)];

/// What each person adds to each of the sets that the bands come from.
pub struct Calibration(Vec<[Option<Observations>; SAMPLINGS.len()]>);

impl Calibration {
    pub fn new(people: &[Person]) -> Self {
        Self(
            people
                .iter()
                .map(|person| {
                    SAMPLINGS
                        .map(|(set, stride)| (person.set == set).then(|| person.observe(stride)))
                })
                .collect(),
        )
    }

    pub fn bands(&self, left_out: Option<usize>) -> Bands {
        let people = || self.0.iter().enumerate().filter(|(index, _)| Some(*index) != left_out);
        let sets: Vec<_> = (0..SAMPLINGS.len())
            .map(|set| pool(people().filter_map(|(_, seen)| seen[set].clone())))
            .collect();
        Bands::derive(&sets)
    }
}

pub fn write() -> Chore {
    let mut code = format!(
        "{CREDIT}\nuse std::borrow::Cow;\n\nuse super::Band;\nuse super::Quantity::*;\n\n#[rustfmt::skip]\npub(super) const BANDS: &[Band] = &[\n"
    );
    for Band { quantity, fast, low, high, curve } in
        Calibration::new(&everyone()?).bands(None).0.iter()
    {
        writeln!(
            code,
            "    Band {{ quantity: {quantity:?}, fast: {fast:?}, low: {low:?}, high: {high:?}, curve: Cow::Borrowed(&{curve:?}) }},"
        )?;
    }
    let path = root().join("crates/eyeline-metrics/src/bands/human.rs");
    std::fs::write(&path, code + "];\n")?;
    println!("wrote {}", path.display());
    Ok(())
}
