//! `eyeline hunt`: playing a scene at random, and writing a scenario for each fault.

use std::collections::BTreeMap;
use std::io::{self, Write};
use std::num::NonZeroUsize;
use std::path::{Path, PathBuf};

use eyeline_report::{Entry, Page, State, map};
use eyeline_sim::hunt::{Finding, Group, Hunt, Outline, Played, Scene};
use eyeline_sim::review::Stored;
use eyeline_sim::{Problem, Simulator};

use crate::Status;
use crate::replace::folder_of;
use crate::report::{self, Report, name_of};
use crate::simulate::shard;
use crate::terminal::{BAD, GOOD, QUIET, in_parallel};

#[derive(clap::Args)]
pub struct Arguments {
    /// The scenario whose level, cameras, characters and controls are played
    file: PathBuf,
    /// How many times to play it
    #[arg(long, value_name = "N", default_value_t = 100, value_parser = clap::value_parser!(u32).range(1..=100_000))]
    runs: u32,
    /// Decides all of the input
    #[arg(long, value_name = "N", default_value_t = 0)]
    seed: u64,
    /// Where the findings go [default: `findings`, beside the scenario]
    #[arg(long, value_name = "DIR")]
    out: Option<PathBuf>,
    /// Writes DIR/index.html, with a map of the hunt and a page for each finding
    #[arg(long, value_name = "DIR")]
    report: Option<PathBuf>,
    /// The most places to write a finding for, of each kind of failure
    #[arg(long, value_name = "N", default_value = "5")]
    places: NonZeroUsize,
    /// How many runs to play at once [default: one for each core]
    #[arg(long, value_name = "N")]
    threads: Option<NonZeroUsize>,
    /// Plays only the Ith of N equal shares of the runs, counting from 1
    #[arg(long, value_name = "I/N", value_parser = shard, default_value = "1/1", hide_default_value = true)]
    shard: (usize, usize),
}

pub fn run(
    arguments: &Arguments,
    simulator: &Simulator,
    out: &mut dyn Write,
) -> Result<Status, Problem> {
    let scene = Scene::open(&arguments.file, simulator)?;
    let is_a_finding = folder_of(&arguments.file).ends_with("findings");
    let beside = arguments.file.with_file_name(if is_a_finding { "" } else { "findings" });
    let folder = arguments.out.clone().unwrap_or(beside);
    if folder.exists() && !folder.is_dir() {
        return Err(Problem::new(folder, "is not a folder, so it can't take the findings"));
    }
    let report = arguments.report.as_deref().map(Report::start).transpose()?;
    let threads = arguments.threads.map_or(0, NonZeroUsize::get);
    scene.notes.iter().for_each(|note| _ = writeln!(io::stderr(), "note: {note}"));

    let runs = play(&scene, arguments, threads, out)?;
    let kinds = Group::by_kind(&runs);
    let groups: Vec<_> =
        kinds.iter().flat_map(|it| it.iter().take(arguments.places.get())).collect();
    if !groups.is_empty() {
        _ = writeln!(out, "Shrinking {}.", count(groups.len(), "failure"));
    }
    let findings = in_parallel(&groups, threads, |group, _| group.shrink(&scene));
    let mut entries = Vec::new();
    for (number, finding) in (1..).zip(&findings) {
        let (events, seconds) = finding.size();
        let place = finding.place().map_or(String::new(), |it| format!(" near {it}"));
        let how_often = format!("{}{place}", count(finding.runs, "run"));
        let path = folder.join(finding.file_name(&scene));
        let kept = if path.exists() { " (already there, and left as it is)" } else { "" };
        let mut entry = write(finding, &path, &scene, simulator, report.as_ref())?;
        _ = writeln!(
            out,
            "\n{BAD}{number}. {}{BAD:#}\n   {}{kept}\n   {QUIET}{how_often}, shrunk to {} in {seconds} s{QUIET:#}",
            finding.failure.message,
            entry.name,
            count(events, "event"),
        );
        entry
            .problems
            .iter_mut()
            .take(1)
            .for_each(|it| it.message += &format!(". Number {number}, in {how_often}."));
        entries.push(entry);
    }
    _ = sum_up(&scene, &runs, &kinds, arguments, out);
    if let Some(report) = report {
        let outline = Outline::new(&scene, &runs);
        let place = |it: &Finding| it.failure.place.map(|it| outline.on_page(it).to_array());
        let marks =
            entries.iter().zip(&findings).map(|(entry, it)| (entry, it.failure.time, place(it)));
        let lead = map(&outline, &runs, &marks.collect::<Vec<_>>());
        report.finish(&format!("Hunt in {}", name_of(&arguments.file)), &lead, &entries)?;
    }
    Ok(if findings.is_empty() { Status::Well } else { Status::Failed })
}

fn count(number: usize, thing: &str) -> String {
    format!("{number} {thing}{}", if number == 1 { "" } else { "s" })
}

fn play(
    scene: &Scene,
    arguments: &Arguments,
    threads: usize,
    out: &mut dyn Write,
) -> Result<Vec<Played>, Problem> {
    let (index, shares) = arguments.shard;
    let numbers: Vec<_> = (0..arguments.runs as usize).skip(index - 1).step_by(shares).collect();
    _ = writeln!(
        out,
        "Playing {} of {} s, against {} of the scenario's expectations and {} built in.",
        count(numbers.len(), "run"),
        scene.duration(),
        scene.own_expectations,
        scene.expectations.len() - scene.own_expectations,
    );
    let places = Vec::from_iter(0..numbers.len());
    let hunt = Hunt::new(scene, arguments.seed, numbers);
    in_parallel(&places, threads, |place, _| hunt.play(*place));
    let runs = hunt.finish();
    if let Some(problem) = runs.iter().find_map(|run| run.problem.clone()) {
        return Err(problem);
    }
    // Finding nothing in no time or no room would pass for a sound scene.
    let why = match runs.first().map(|run| &run.cut_short) {
        Some(Some(why)) if runs.iter().all(|run| run.seconds < 0.5) => {
            format!("every run ended at once, when {why}")
        }
        Some(_)
            if scene.has_player()
                && runs.iter().all(|run| run.reach() < 0.5 && run.failures.is_empty()) =>
        {
            "the player never got half a metre from its start".into()
        }
        _ => return Ok(runs),
    };
    Err(Problem::new(
        &arguments.file,
        format!("can't be hunted in: {why}; start it on a floor and clear of walls"),
    ))
}

/// Writes a finding, unless it is there already, and runs the file as `simulate` would.
fn write(
    finding: &Finding,
    path: &Path,
    scene: &Scene,
    simulator: &Simulator,
    report: Option<&Report<'_>>,
) -> Result<Entry, Problem> {
    let source = finding.text(scene, folder_of(path));
    if !path.exists() {
        report::write(path, &source)?;
    }
    let (outcome, replay) = simulator.parse(path, &source)?.run_watched(report.is_some(), &|_| {});
    let mut problems = outcome.failures;
    // The hunt also knows when a metric went out of bounds.
    let is_it = |it: &&mut Problem| finding.failure.message.starts_with(&it.message);
    problems
        .iter_mut()
        .filter(is_it)
        .for_each(|it| it.message.clone_from(&finding.failure.message));
    let entry = Entry { problems, ..Entry::new(name_of(path), State::New) };
    if let Some(report) = report {
        let after = Stored::parse(&outcome.snapshot.to_file(None)).ok();
        let (after, replay) = (after.as_ref(), replay.as_ref());
        report.add(&entry, &Page { after, replay, source: &source, ..Page::default() })?;
    }
    Ok(entry)
}

fn sum_up(
    scene: &Scene,
    runs: &[Played],
    kinds: &[Vec<Group<'_>>],
    arguments: &Arguments,
    out: &mut dyn Write,
) -> io::Result<()> {
    writeln!(out)?;
    let mut endings = BTreeMap::<_, usize>::new();
    runs.iter()
        .filter_map(|run| run.cut_short.as_ref())
        .for_each(|why| *endings.entry(why).or_default() += 1);
    for (why, number) in endings {
        writeln!(out, "{} ended early, when {why}.", count(number, "run"))?;
    }
    for groups in kinds {
        let (failure, failed) =
            (groups[0].first(), groups.iter().map(|it| it.members.len()).sum::<usize>());
        if let Some(more) = groups.len().checked_sub(arguments.places.get()).filter(|it| *it > 0) {
            let expectation = &scene.expectations[failure.expectation];
            writeln!(
                out,
                "{} fails {expectation} in {}; raise --places for those.",
                failure.name,
                count(more, "more place")
            )?;
        }
        // No input excuses these.
        let is_a_fault =
            ["clearance", "pop", "pops", "violations"].iter().any(|it| failure.name.ends_with(it));
        if failure.expectation < scene.own_expectations
            && !is_a_fault
            && runs.len() >= 4
            && failed * 4 >= runs.len() * 3
        {
            let advice = "If that is expected only of the scenario's own input, give the expectation `scripted: true`";
            writeln!(out, "{} fails in {failed} of {} runs. {advice}.", failure.name, runs.len())?;
        }
    }
    let seconds: f64 = runs.iter().map(|run| run.seconds).sum();
    let failed = runs.iter().filter(|run| !run.failures.is_empty()).count();
    let area = if scene.has_player() {
        format!(" over about {} square metres", Played::area(runs))
    } else {
        String::new()
    };
    let style = if failed == 0 { GOOD } else { BAD };
    writeln!(
        out,
        "{style}{failed} of {} failed{style:#}, in {seconds:.0} s of play{area}.",
        count(runs.len(), "run")
    )?;
    arguments
        .report
        .iter()
        .try_for_each(|it| writeln!(out, "The report is {}", it.join("index.html").display()))
}
