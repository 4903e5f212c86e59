//! Every frame as CSV.

use std::io;

use super::Run;
use crate::Scenario;
use crate::measure::channels::Cell;

impl Scenario {
    /// Writes every frame as CSV, as it is simulated.
    pub fn write_trace(&self, out: impl io::Write) -> io::Result<()> {
        let (mut csv, mut run, mut row) =
            (csv::Writer::from_writer(out), Run::new(&self.plan), Vec::new());
        let mut columns = self.plan.columns.clone();
        let unwrapped = |error: csv::Error| match error.into_kind() {
            csv::ErrorKind::Io(error) => error,
            other => io::Error::other(format!("{other:?}")),
        };
        csv.write_record(
            ["t".to_owned()]
                .into_iter()
                .chain(columns.list.iter().map(|column| as_text(&column.name))),
        )
        .map_err(unwrapped)?;
        for time in [0.0].into_iter().chain(self.frame_ends()) {
            if time > 0.0 {
                run.advance_to(time);
            }
            columns.read(&run.stage, &mut row);
            let cells = row.iter().map(|cell| match *cell {
                Cell::Empty => String::new(),
                // A number that began as an f32 has no more digits than that.
                Cell::Number(number) if f64::from(number as f32) == number => {
                    (number as f32).to_string()
                }
                Cell::Number(number) => number.to_string(),
                Cell::Part(index) => as_text(&columns.names[index]),
            });
            csv.write_record([time.to_string()].into_iter().chain(cells)).map_err(unwrapped)?;
        }
        csv.flush()
    }
}

/// Keeps a spreadsheet from running a name as a formula.
pub fn as_text(name: &str) -> String {
    if name.trim_start().starts_with(['=', '+', '-', '@']) {
        format!("'{name}")
    } else {
        name.to_owned()
    }
}
