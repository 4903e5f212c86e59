//! What changed between two snapshots of a scenario.

use std::collections::{BTreeMap, BTreeSet};
use std::fmt;

use super::{Divergence, Metric, Stored, divergence};

/// The differences that a reviewer cares about.
#[derive(Clone, Debug, Default)]
pub struct Change {
    /// The likely causes.
    pub settings: Vec<SettingChange>,
    /// Those that left or entered their band come first, then those that moved most for their size.
    pub metrics: Vec<MetricChange>,
    /// Largest first.
    pub channels: Vec<Divergence>,
    /// What else differs, and how far the channels' figures can be trusted.
    pub notes: Vec<String>,
    /// One frame in this many was compared.
    pub stride: u64,
    /// Nothing differs in the metrics, the events or any stored row, beyond rounding.
    pub is_digest_only: bool,
}

/// A setting, or a whole block that came or went.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct SettingChange {
    /// The part that has it, or nothing for the scenario's own.
    pub part: String,
    /// Such as `collision.radius`.
    pub name: String,
    /// Such as `0.1 -> 0.2` or `added`.
    pub how: String,
}

/// A metric whose printed value changed.
#[derive(Clone, Debug, PartialEq)]
pub struct MetricChange {
    /// Such as `chase.lag`.
    pub name: String,
    /// `None` if it was not measured.
    pub before: Option<Metric>,
    /// `None` if it is not measured.
    pub after: Option<Metric>,
}

impl SettingChange {
    /// With its part.
    #[must_use]
    pub fn full_name(&self) -> String {
        let dot = if self.part.is_empty() || self.name.is_empty() { "" } else { "." };
        format!("{}{dot}{}", self.part, self.name)
    }
}

impl MetricChange {
    /// Before and after.
    #[must_use]
    pub fn values(&self) -> [Option<f64>; 2] {
        [&self.before, &self.after].map(|metric| metric.as_ref()?.value.parse().ok())
    }

    fn size(&self) -> f64 {
        let verdicts = self.before.as_ref().zip(self.after.as_ref());
        let turned = verdicts.is_some_and(|(was, is)| {
            was.verdict != is.verdict && [was, is].iter().any(|it| it.verdict.starts_with("too "))
        });
        // A change in the last digit of a tiny value is no news.
        let [Some(was), Some(is)] = self.values() else { return 0.0 };
        (is - was).abs() / (was.abs().max(is.abs()) + 0.05) + 2.0 * f64::from(turned)
    }

    /// Such as `0.142 -> 0.284 s (+100%)`.
    #[must_use]
    pub fn how(&self) -> String {
        let [was, is] = [&self.before, &self.after].map(Option::as_ref);
        let value = |metric: Option<&Metric>| metric.map_or("none".into(), |it| it.value.clone());
        let unit = is.or(was).map_or("", |it| &it.unit);
        let mut notes = Vec::new();
        if let [Some(was), Some(is)] = self.values()
            && was.abs() >= 0.01
            && was != is
        {
            let percent = (is - was) / was.abs() * 100.0;
            notes.push(format!("{percent:+.0$}%", usize::from(percent.abs() < 10.0)));
        }
        let turned = was.zip(is).filter(|(was, is)| was.verdict != is.verdict);
        notes.extend(turned.map(|(_, is)| format!("now {}", is.verdict)));
        let notes =
            if notes.is_empty() { String::new() } else { format!(" ({})", notes.join(", ")) };
        format!("{} -> {} {unit}{notes}", value(was), value(is))
    }
}

impl Change {
    /// From the stored snapshot to the new one.
    #[must_use]
    pub fn between(before: &Stored, after: &Stored) -> Self {
        let mut change = Self {
            settings: settings(before, after),
            metrics: metrics(before, after),
            ..Self::default()
        };
        let mut note =
            |applies: bool, text: &str| change.notes.extend(applies.then(|| text.into()));
        let same_events = before.events().eq(after.events());
        let Some((old, new)) = before.motion.as_ref().zip(after.motion.as_ref()) else {
            note(
                true,
                "A snapshot's packed motion is missing or damaged, so no channel was compared.",
            );
            change.is_digest_only = before.reads_like(after);
            return change;
        };
        let same_parts = old.names == new.names && old.tracks.len() == new.tracks.len();
        note(!same_parts, "Only the channels that both runs have were compared.");
        let same_end = old.times.last() == new.times.last();
        note(!same_end, "Only the time that both runs cover was compared.");
        let (channels, is_interpolated) = divergence::compare(old, new);
        note(
            is_interpolated,
            "The frames differ, so one run was interpolated; small amounts may come from that alone.",
        );
        note(!same_events && channels.is_empty(), "The snapshot's list of events differs.");
        let stride = old.stride.max(new.stride);
        note(
            stride > 1,
            &format!(
                "The snapshots keep 1 frame in {stride}, so a channel may have parted sooner and by more."
            ),
        );
        change.is_digest_only = same_events
            && same_parts
            && same_end
            && channels.is_empty()
            && before.reads_like(after);
        (change.channels, change.stride) = (channels, stride);
        change
    }

    /// When the first channel diverged.
    #[must_use]
    pub fn first(&self) -> Option<f64> {
        self.channels.iter().map(|channel| channel.first).reduce(f64::min)
    }

    /// For ranking: about the largest difference in degrees.
    #[must_use]
    pub fn size(&self) -> f64 {
        let of_metrics = || self.metrics.first().map_or(0.0, |metric| metric.size() * 0.01);
        self.channels.first().map_or_else(of_metrics, Divergence::size)
    }
}

/// Another seed moves a hundred metrics, which would bury the rest.
const MOST_METRICS: usize = 20;

/// An indented summary for a terminal.
impl fmt::Display for Change {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut list = |heading: &str, rows: Vec<(String, String)>| {
            let width = rows.iter().map(|row| row.0.chars().count()).max().unwrap_or(0);
            rows.iter().enumerate().try_for_each(|(index, (name, how))| {
                writeln!(f, "  {:<9}{name:<width$}  {how}", if index == 0 { heading } else { "" })
            })
        };
        list("setting", self.settings.iter().map(|it| (it.full_name(), it.how.clone())).collect())?;
        let metrics = self.metrics.iter().take(MOST_METRICS).map(|it| (it.name.clone(), it.how()));
        let more = self.metrics.len().checked_sub(MOST_METRICS).filter(|more| *more > 0);
        let more = more.map(|more| (format!("and {more} more"), "in the diff".into()));
        list("metric", metrics.chain(more).collect())?;
        let parted = |it: &Divergence| {
            let most = if it.largest.is_some() { "peak " } else { "" };
            (it.channel.clone(), format!("from {:.3} s, {most}{}", it.first, it.amount()))
        };
        list("channel", self.channels.iter().map(parted).collect())?;
        if self.is_digest_only {
            writeln!(
                f,
                "  Only the digest changed: nothing else differs by more than its rounding."
            )?;
        } else if self.settings.is_empty() {
            writeln!(f, "  No setting changed, so the cause is in the code.")?;
        }
        self.notes.iter().try_for_each(|note| writeln!(f, "  {note}"))
    }
}

fn metrics(before: &Stored, after: &Stored) -> Vec<MetricChange> {
    let mut pairs: BTreeMap<_, [Option<&Metric>; 2]> = BTreeMap::new();
    for (side, stored) in [before, after].into_iter().enumerate() {
        for metric in &stored.metrics {
            pairs.entry((&metric.part, &metric.name)).or_default()[side] = Some(metric);
        }
    }
    let printed = |metric: Option<&Metric>| {
        metric.map(|it| (it.value.parse::<f64>().ok(), it.verdict.clone()))
    };
    let mut moved: Vec<_> = (pairs.into_iter())
        .filter(|(_, [was, is])| printed(*was) != printed(*is))
        .map(|((part, name), [was, is])| MetricChange {
            name: format!("{part}.{name}"),
            before: was.cloned(),
            after: is.cloned(),
        })
        .collect();
    moved.sort_by(|a, b| b.size().total_cmp(&a.size()));
    moved
}

/// The settings that an older snapshot's header lacks, each with the default that it then stood for.
const LATER_SETTINGS: [(&str, &str); 10] = [
    ("ease", "0"),
    ("ease_changes", "false"),
    ("hand_over", "false"),
    ("life", "1"),
    ("modifiers_first", "false"),
    ("pans_by_cursor", "false"),
    ("repeat", "false"),
    ("starts_when_live", "false"),
    ("turn_about_cursor", "false"),
    ("zone_margin", "0.3"),
];

fn settings(before: &Stored, after: &Stored) -> Vec<SettingChange> {
    let mut blocks: BTreeMap<&str, BTreeMap<&str, [Option<&str>; 2]>> = BTreeMap::new();
    for (side, stored) in [before, after].into_iter().enumerate() {
        for [block, key, value] in &stored.settings {
            blocks.entry(block).or_default().entry(key).or_default()[side] = Some(value);
        }
    }
    let motions = [before, after].into_iter().flat_map(|stored| &stored.motion);
    let parts: BTreeSet<&str> = motions.flat_map(|it| &it.names).map(String::as_str).collect();
    let (mut changes, mut whole) = (Vec::new(), Vec::<&str>::new());
    for (block, keys) in blocks {
        let mut add = |path: &str, how: String| {
            // A name may hold dots itself, so the longest one wins.
            let ends = [path.len()].into_iter().chain(path.rmatch_indices('.').map(|(at, _)| at));
            let part = ends.map(|end| &path[..end]).find(|it| parts.contains(it)).unwrap_or("");
            let name = path[part.len()..].trim_start_matches('.');
            changes.push(SettingChange { part: part.into(), name: name.into(), how });
        };
        if let Some(side) = (0..2).find(|side| keys.values().all(|it| it[*side].is_none())) {
            let inside =
                |outer: &&str| block.strip_prefix(outer).is_some_and(|it| it.starts_with('.'));
            if !whole.iter().any(inside) {
                add(block, ["added", "removed"][side].into());
            }
            whole.push(block);
            continue;
        }
        for (key, [was, is]) in keys.into_iter().filter(|(_, [was, is])| was != is) {
            if was.is_none() && is.is_some_and(|value| LATER_SETTINGS.contains(&(key, value))) {
                continue;
            }
            let how = if was.or(is).is_some_and(|value| value.starts_with('#')) {
                "edited".into()
            } else {
                format!("{} -> {}", was.unwrap_or("None"), is.unwrap_or("None"))
            };
            add(&format!("{block}.{key}"), how);
        }
    }
    changes
}
