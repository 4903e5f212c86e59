//! `eyeline new`: a scenario to start from, or one made of recorded play.

use std::fs;
use std::io::{self, Write};
use std::path::{Path, PathBuf};

use clap::ValueEnum;
use eyeline_sim::{Problem, Simulator, has_extension};

use crate::replace::{self, folder_of};
use crate::{Status, complain};

#[derive(clap::Args)]
pub struct Arguments {
    /// The scenario to write; `.ron` is added if it is left out
    path: PathBuf,
    /// What it starts with
    #[arg(long, value_enum, default_value_t = Template::FirstPerson)]
    template: Template,
    /// Makes it of recorded play, and keeps what it needs of the journal beside it
    #[arg(long, value_name = "JOURNAL", conflicts_with = "template")]
    from: Option<PathBuf>,
    /// Where in the journal it begins; below 0 counts from the end
    #[arg(long, value_name = "SECONDS", requires = "from", allow_negative_numbers = true, value_parser = seconds)]
    start: Option<f64>,
    /// Where it ends
    #[arg(long, value_name = "SECONDS", requires = "from", allow_negative_numbers = true, value_parser = seconds)]
    end: Option<f64>,
    /// The file of a mesh that was in play, if it is not where the game had it; may be repeated
    #[arg(long, value_name = "FILE", requires = "from")]
    level: Vec<PathBuf>,
}

fn seconds(text: &str) -> Result<f64, &'static str> {
    text.parse().ok().filter(|seconds: &f64| seconds.is_finite()).ok_or("it must be a number")
}

#[derive(Clone, Copy, ValueEnum)]
enum Template {
    /// A player walks up to a guide and looks round
    #[value(alias = "first_person")]
    FirstPerson,
    /// A camera follows a hero through a doorway
    #[value(alias = "third_person")]
    ThirdPerson,
    /// Two characters take turns to speak, and the shot cuts between them
    Conversation,
    /// A third-person shooter raises her sights and fires
    Aim,
    /// A duel, with a camera that frames both fighters
    #[value(alias = "lock_on")]
    LockOn,
    /// A chase camera behind a car
    Vehicle,
    /// A side view that stays within its level's outline
    #[value(alias = "side_scroller")]
    SideScroller,
    /// A map that is dragged, zoomed and scrolled
    Strategy,
    /// Fixed cameras in the rooms that a hero runs through
    Zones,
    /// A sequence of shots in the middle of play
    Cutscene,
    /// An instructor greets a trainee, explains, walks, turns and joins a group
    Lesson,
}

impl Template {
    fn text(self) -> &'static str {
        match self {
            Self::FirstPerson => include_str!("../../templates/first_person.ron"),
            Self::ThirdPerson => include_str!("../../templates/third_person.ron"),
            Self::Conversation => include_str!("../../templates/conversation.ron"),
            Self::Aim => include_str!("../../templates/aim.ron"),
            Self::LockOn => include_str!("../../templates/lock_on.ron"),
            Self::Vehicle => include_str!("../../templates/vehicle.ron"),
            Self::SideScroller => include_str!("../../templates/side_scroller.ron"),
            Self::Strategy => include_str!("../../templates/strategy.ron"),
            Self::Zones => include_str!("../../templates/zones.ron"),
            Self::Cutscene => include_str!("../../templates/cutscene.ron"),
            Self::Lesson => include_str!("../../templates/lesson.ron"),
        }
    }
}

pub fn run(
    arguments: &Arguments,
    simulator: &Simulator,
    out: &mut dyn Write,
) -> io::Result<Status> {
    let written = scenario_path(&arguments.path).and_then(|path| match &arguments.from {
        Some(journal) => {
            transcribe(&path, journal, arguments, simulator).map(|journal| (path, Some(journal)))
        }
        None => create(&path, arguments.template.text().as_bytes()).map(|()| (path, None)),
    });
    match written {
        Ok((path, journal)) => {
            let path = path.display();
            let needs =
                journal.map_or(String::new(), |file| format!(", which needs {}", file.display()));
            writeln!(out, "Wrote {path}{needs}. Take its first snapshot with:")?;
            writeln!(out, "  eyeline simulate {path} --accept").map(|()| Status::Well)
        }
        Err(problem) => Ok(complain(&problem, Status::Wrong)),
    }
}

/// Writes the scenario and its journal, and returns the journal's path.
fn transcribe(
    path: &Path,
    source: &Path,
    arguments: &Arguments,
    simulator: &Simulator,
) -> Result<PathBuf, Problem> {
    if path.symlink_metadata().is_ok() {
        return Err(Problem::new(path, TAKEN));
    }
    let simulator = simulator.clone().with_levels(arguments.level.clone(), folder_of(path).into());
    let (journal, mut warnings) = simulator.span(source, arguments.start, arguments.end)?;
    let bytes = journal.to_bytes().map_err(|error| Problem::new(source, error))?;

    // The very same journal may be there already, as when it is the one that was given.
    let (mut beside, mut number) = (path.with_extension("journal"), 1);
    while beside.symlink_metadata().is_ok()
        && !(beside.is_file() && fs::read(&beside).is_ok_and(|there| there == bytes))
    {
        number += 1;
        beside = path.with_extension(format!("{number}.journal"));
    }
    let name = beside.file_name().unwrap_or_default().to_string_lossy();
    let transcript = simulator.transcribe(&journal, &name, source)?;
    let is_new = !beside.exists();
    if is_new {
        create(&beside, &bytes)?;
    }
    create(path, transcript.text.as_bytes())
        .inspect_err(|_| _ = is_new.then(|| fs::remove_file(&beside)))?;

    warnings.extend(transcript.warnings);
    warnings.iter().for_each(|warning| _ = writeln!(io::stderr(), "warning: {warning}"));
    Ok(beside)
}

const TAKEN: &str = "is already there, and `eyeline new` never overwrites";

/// Only `.ron` files are found in a folder of scenarios.
fn scenario_path(path: &Path) -> Result<PathBuf, Problem> {
    if path.is_dir() || path.file_name().is_none() || path.to_string_lossy().ends_with(['/', '\\'])
    {
        return Err(Problem::new(path, "is a folder; name the file to write"));
    }
    Ok(if has_extension(path, "ron") { path.to_owned() } else { path.with_added_extension("ron") })
}

/// The file appears whole or not at all, and never in place of another.
fn create(path: &Path, bytes: &[u8]) -> Result<(), Problem> {
    let write = || -> io::Result<()> {
        fs::create_dir_all(folder_of(path))?;
        replace::create(path, bytes)
    };
    write().map_err(|error| match path.symlink_metadata() {
        Ok(_) => Problem::new(path, TAKEN),
        Err(_) => Problem::new(path, format!("can't be written: {error}")),
    })
}
