//! A row for each run, and a column for each metric.

use std::fmt::Write;

use eyeline::settings::suggestion;
use eyeline_metrics::{Measure, Verdict};
use eyeline_sim::Problem;
use eyeline_sim::review::{as_text, figure, fits};

pub struct Row<'a> {
    pub values: Vec<&'a str>,
    pub metrics: Vec<(String, Measure)>,
    pub failures: Vec<Problem>,
}

impl Row<'_> {
    fn measure(&self, name: &str) -> Option<&Measure> {
        self.metrics.iter().find(|(other, _)| other == name).map(|(_, measure)| measure)
    }

    fn cell(&self, name: &str) -> String {
        let Some((value, measure)) = self.measure(name).and_then(|it| Some((it.measured()?, it)))
        else {
            return "-".into();
        };
        let outside = matches!(measure.verdict, Some(Verdict::TooLow | Verdict::TooHigh));
        format!("{}{}", if outside { "!" } else { "" }, figure(value, measure.unit))
    }
}

pub struct Table<'a> {
    settings: Vec<&'a str>,
    rows: Vec<Row<'a>>,
    metrics: Vec<String>,
}

const WIDTH: usize = 118;

impl<'a> Table<'a> {
    /// With no `patterns`, it has `every` metric or else those that differ.
    pub fn new(
        settings: Vec<&'a str>,
        rows: Vec<Row<'a>>,
        patterns: &[String],
        every: bool,
    ) -> Result<Self, String> {
        let mut all: Vec<&String> = Vec::new();
        for (name, _) in rows.iter().flat_map(|row| &row.metrics) {
            all.extend((!all.contains(&name)).then_some(name));
        }
        let mut metrics = Vec::new();
        for pattern in patterns {
            let any_part = format!("*.{pattern}");
            let matching = all.iter().filter(|name| fits(pattern, name) || fits(&any_part, name));
            if matching.clone().next().is_none() {
                return Err(format!("no metric matches {pattern:?}{}", suggestion(pattern, &all)));
            }
            matching.for_each(|name| {
                metrics.extend((!metrics.contains(*name)).then(|| (*name).clone()))
            });
        }
        if patterns.is_empty() {
            let differs = |name: &str| {
                rows.len() == 1 || rows.iter().any(|it| it.cell(name) != rows[0].cell(name))
            };
            metrics.extend(all.into_iter().filter(|name| every || differs(name)).cloned());
        }
        Ok(Self { settings, rows, metrics })
    }

    pub fn csv(&self) -> String {
        let mut csv = csv::Writer::from_writer(Vec::new());
        let names = self
            .settings
            .iter()
            .copied()
            .chain(["failures"])
            .chain(self.metrics.iter().map(String::as_str));
        _ = csv.write_record(names.map(as_text));
        for row in &self.rows {
            let number = |name: &String| row.measure(name)?.measured().map(|it| it.to_string());
            let values =
                row.values.iter().map(ToString::to_string).chain([row.failures.len().to_string()]);
            _ = csv.write_record(
                values.chain(self.metrics.iter().map(|it| number(it).unwrap_or_default())),
            );
        }
        String::from_utf8_lossy(&csv.into_inner().unwrap_or_default()).into_owned()
    }

    /// The three lines of its heading and then its cells, all of one width.
    fn column(&self, name: &str, unit: &str, cell: impl Fn(&Row<'_>) -> String) -> Vec<String> {
        let (part, name) = name.rsplit_once('.').unwrap_or(("", name));
        let cells: Vec<_> = [part, name, unit]
            .map(String::from)
            .into_iter()
            .chain(self.rows.iter().map(cell))
            .collect();
        let width = cells.iter().map(|cell| cell.chars().count()).max().unwrap_or(0);
        cells.iter().map(|cell| format!("  {cell:>width$}")).collect()
    }

    /// As several tables, if one would be too wide.
    pub fn text(&self) -> String {
        let join = |lines: &mut Vec<String>, column: Vec<String>| {
            lines.iter_mut().zip(column).for_each(|(line, cell)| line.push_str(&cell));
        };
        let mut start = vec![String::new(); self.rows.len() + 3];
        for (index, setting) in self.settings.iter().enumerate() {
            join(&mut start, self.column(setting, "", |row| row.values[index].to_owned()));
        }
        start.iter_mut().for_each(|line| line.push_str(" |"));
        let mut tables = vec![start.clone()];
        let verdict = |row: &Row<'_>| if row.failures.is_empty() { "ok" } else { "fails" }.into();
        join(&mut tables[0], self.column("expect", "", verdict));
        for name in &self.metrics {
            let unit = self.rows.iter().find_map(|row| row.measure(name)).map_or("", |it| it.unit);
            let column = self.column(name, unit, |row| row.cell(name));
            if tables[tables.len() - 1][0].chars().count() + column[0].chars().count() > WIDTH {
                tables.push(start.clone());
            }
            tables.last_mut().into_iter().for_each(|table| join(table, column.clone()));
        }

        let lines = |table: &Vec<String>| {
            table.iter().map(|line| line.trim_end().to_owned() + "\n").collect()
        };
        let mut out = tables.iter().map(lines).collect::<Vec<String>>().join("\n");
        if self.metrics.is_empty() {
            out.push_str("\nNo metric differs between these runs.\n");
        } else if self
            .rows
            .iter()
            .any(|row| self.metrics.iter().any(|it| row.cell(it).starts_with('!')))
        {
            out.push_str("\n! is outside the human band.\n");
        }
        let failed = self.rows.iter().filter_map(|row| Some((row, row.failures.first()?)));
        for (index, (row, failure)) in failed.take(20).enumerate() {
            let gap = if index == 0 { "\n" } else { "" };
            _ = writeln!(out, "{gap}{} fails: {}", row.values.join(", "), failure.message);
        }
        out
    }
}
