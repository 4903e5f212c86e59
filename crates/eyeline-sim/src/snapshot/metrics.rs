use std::fmt::Write;

use eyeline_metrics::{Lifelikeness, Measure};

use super::{fixed, wrapped};
use crate::measure::figures::Figures;

/// Enough digits to see a change that matters.
pub fn figure(value: f64, unit: &str) -> String {
    let decimals = match value.abs() {
        _ if unit == "count" || unit == "of 15" => 0,
        100.0.. => 0,
        10.0.. => 1,
        1.0.. => 2,
        _ => 3,
    };
    fixed(value, decimals)
}

pub fn write(out: &mut String, figures: &Figures) {
    // Every camera has the same list, so they stand side by side.
    for cameras in figures.cameras.chunks(6) {
        let row = |label: &str, cell: &dyn Fn(&str, &[Measure]) -> String, unit: &str| {
            let cells: String = cameras
                .iter()
                .map(|(name, measures)| {
                    format!(
                        " {:>width$}",
                        cell(name, measures),
                        width = name.chars().count().max(9)
                    )
                })
                .collect();
            format!("{label:<30}{cells} {unit}\n")
        };
        out.push('\n');
        out.push_str(&row("camera metrics", &|name, _| name.to_owned(), ""));
        for (index, Measure { name, unit, .. }) in cameras[0].1.iter().enumerate() {
            // Without a pop this row would only repeat the one above it.
            let says_something = |value: f64| name != "largest_pop" || value > 0.0;
            if cameras.iter().any(|(_, measures)| measures[index].value.is_some_and(says_something))
            {
                out.push_str(&row(
                    &format!("  {name}"),
                    &|_, measures| {
                        measures[index].value.map_or("-".into(), |value| figure(value, unit))
                    },
                    unit,
                ));
            }
        }
    }
    for (name, measures) in &figures.characters {
        _ = writeln!(out, "\n{:<35}value           human band        n", format!("{name} metrics"));
        // Of the many features behind the lifelikeness, only those that give it away are shown.
        let is_shown = |measure: &&Measure| {
            measure.is_giveaway() || Lifelikeness::features().all(|it| it != measure.name)
        };
        let measures = || measures.iter().filter(is_shown);
        // A range of amplitude, whose name ends in a digit, is shown once it has enough events.
        let is_thin_range = |measure: &Measure| {
            measure.name.ends_with(char::is_numeric)
                && measure.band.is_some()
                && measure.measured().is_none()
        };
        for measure in measures().filter(|measure| !is_thin_range(measure)) {
            let Some(value) = measure.value else { continue };
            _ = write!(
                out,
                "  {:<29}{:>9} {:<9}",
                measure.name,
                figure(value, measure.unit),
                measure.unit
            );
            if let (Some((low, high)), Some(count), Some(verdict)) =
                (measure.band, measure.count, measure.verdict)
            {
                _ = write!(
                    out,
                    " {:<16}{count:>3}  {verdict}",
                    format!("{} to {}", figure(low, ""), figure(high, ""))
                );
            }
            out.push('\n');
        }
        out.push_str(&wrapped(
            "  not measured:",
            measures()
                .filter(|measure| measure.value.is_none())
                .map(|measure| measure.name.clone()),
        ));
    }
}
