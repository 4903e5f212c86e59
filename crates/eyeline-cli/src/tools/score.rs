use std::io::{self, Write};
use std::path::{Path, PathBuf};

use eyeline::math::Vec3;
use eyeline::settings::LoadError;
use eyeline_metrics::{
    CameraSample, Comfort, Lifelikeness, Measure, Naturalness, Observations, Verdict,
};
use eyeline_sim::{Problem, Simulator, Trajectory, has_extension};
use serde_json::{Value, json};

use super::recording;
use crate::{Status, complain};

#[derive(clap::Args)]
pub struct Arguments {
    /// CSV with t, head_yaw, head_pitch, eye_yaw and eye_pitch; a trace; or a TUM, EuRoC or KITTI path
    #[arg(required = true)]
    files: Vec<PathBuf>,
    /// Prints JSON instead of tables
    #[arg(long)]
    json: bool,
    /// Scores all the CSV files together, as one person
    #[arg(long)]
    pool: bool,
    #[command(flatten)]
    reading: recording::Options,
}

/// One person, character or camera.
struct Subject {
    file: String,
    name: Option<String>,
    found: Found,
}

enum Found {
    Gaze(Box<Observations>),
    Camera { seconds: f64, measures: Vec<Measure> },
}

pub fn run(
    arguments: &Arguments,
    simulator: &Simulator,
    out: &mut dyn Write,
) -> io::Result<Status> {
    let (mut status, mut subjects) = (Status::Well, Vec::<Subject>::new());
    for path in &arguments.files {
        match read(path, arguments, simulator) {
            Ok(found) => subjects.extend(found),
            Err(problem) => status = complain(&problem, Status::Wrong),
        }
    }
    if arguments.pool {
        subjects = pooled(subjects);
    }
    if arguments.json {
        writeln!(out, "{:#}", Value::from_iter(subjects.iter().map(Subject::to_json)))?;
    } else {
        subjects.iter().try_for_each(|subject| subject.write_table(out))?;
    }
    Ok(status)
}

fn read(
    path: &Path,
    arguments: &Arguments,
    simulator: &Simulator,
) -> Result<Vec<Subject>, Problem> {
    let (text, file) = (simulator.read(path)?, path.display().to_string());
    let (options, in_file) = (&arguments.reading, |error| Problem::at(path, &text, error));
    let note = |note: &str| _ = writeln!(io::stderr(), "note: {file}: {note}");
    if let Some(trajectory) = read_path(path, &text, options) {
        let trajectory = trajectory.map_err(in_file)?;
        let (poses, mut comfort) = (trajectory.poses(), Comfort::new(Vec3::Y));
        poses.iter().for_each(|(time, pose)| comfort.push(CameraSample::new(*time, *pose)));
        trajectory.note().into_iter().for_each(note);
        if options.speaks_of_gaze() {
            note("it is read as a camera path, so --column, --radians and --degrees do not apply");
        }
        let found = Found::Camera { seconds: trajectory.duration(), measures: comfort.finish() };
        return Ok(vec![Subject { file, name: None, found }]);
    }
    let recordings = recording::parse(&text, options).map_err(in_file)?;
    recordings.iter().flat_map(|recording| &recording.notes).for_each(|it| note(it));
    Ok(recordings
        .into_iter()
        .map(|recording| Subject {
            file: file.clone(),
            found: Found::Gaze(recording.observe().into()),
            name: recording.name,
        })
        .collect())
}

/// `None` if the file is better taken for a recording of gaze.
fn read_path(
    path: &Path,
    text: &str,
    options: &recording::Options,
) -> Option<Result<Trajectory, LoadError>> {
    if recording::has_header(text, options) {
        return None;
    }
    let read = Trajectory::read(text, &options.path_settings());
    let (is_likely, mentions_gaze) =
        (Trajectory::is_likely(text), recording::mentions_gaze(text, options));
    // A wide table with a head's pose among its columns may be either.
    let is_meant =
        if read.is_ok() { is_likely || !mentions_gaze } else { is_likely && !mentions_gaze };
    (is_meant || has_extension(path, "tum")).then_some(read)
}

fn pooled(subjects: Vec<Subject>) -> Vec<Subject> {
    let (mut pool, mut count, mut rest) = (Observations::default(), 0, Vec::new());
    for subject in subjects {
        if let Found::Gaze(seen) = subject.found {
            pool.merge(*seen);
            count += 1;
        } else {
            rest.push(subject);
        }
    }
    rest.extend((count > 0).then(|| Subject {
        file: format!("{count} recordings"),
        name: None,
        found: Found::Gaze(pool.into()),
    }));
    rest
}

fn figure(value: f64) -> String {
    let decimals = [100.0, 10.0, 1.0].iter().take_while(|power| value.abs() < **power).count();
    format!("{value:.decimals$}")
}

fn measure_to_json(measure: &Measure) -> Value {
    let (band, verdict) =
        (measure.band.map(<[f64; 2]>::from), measure.verdict.map(|verdict| verdict.to_string()));
    json!({
        "name": measure.name, "value": measure.value, "unit": measure.unit,
        "band": band, "count": measure.count, "verdict": verdict,
    })
}

impl Subject {
    fn to_json(&self) -> Value {
        let list = |measures: &[Measure]| Value::from_iter(measures.iter().map(measure_to_json));
        match &self.found {
            Found::Camera { seconds, measures } => {
                json!({ "file": self.file, "kind": "comfort", "seconds": seconds, "measures": list(measures) })
            }
            Found::Gaze(seen) => {
                let (naturalness, lifelikeness) = (seen.naturalness(), seen.lifelikeness());
                let names = |measures: &[Measure]| {
                    Value::from_iter(giveaways(measures).map(|it| it.name.as_str()))
                };
                json!({
                    "file": self.file, "name": self.name, "kind": "naturalness", "seconds": seen.seconds(), "rate": seen.rate(),
                    "score": naturalness.score, "giveaways": names(&naturalness.measures), "measures_taken": naturalness.taken(),
                    "measures": list(&naturalness.measures), "by_amplitude": list(&naturalness.by_amplitude),
                    "lifelikeness": {
                        "score": lifelikeness.score, "people": lifelikeness.score.map(|_| lifelikeness.people),
                        "giveaways": names(&lifelikeness.measures), "measures": list(&lifelikeness.measures),
                    },
                })
            }
        }
    }

    fn write_table(&self, out: &mut dyn Write) -> io::Result<()> {
        let title =
            self.name.as_ref().map_or(self.file.clone(), |name| format!("{}, {name}", self.file));
        match &self.found {
            Found::Camera { seconds, measures } => {
                writeln!(out, "{title}: comfort over {seconds:.1} s")?;
                measures
                    .iter()
                    .filter(|measure| measure.value.is_some())
                    .try_for_each(|measure| write_row(out, measure))?;
            }
            Found::Gaze(seen) => {
                let naturalness = seen.naturalness();
                writeln!(
                    out,
                    "{title}: {:.1} s at {:.0} Hz\n{:<35}value           human band          n",
                    seen.seconds(),
                    seen.rate(),
                    ""
                )?;
                naturalness
                    .measures
                    .iter()
                    .chain(&naturalness.by_amplitude)
                    .try_for_each(|measure| write_row(out, measure))?;
                writeln!(out, "  {}", naturalness_summary(&naturalness, seen.rate()))?;
                let lifelikeness = seen.lifelikeness();
                lifelikeness.giveaways().try_for_each(|measure| write_row(out, measure))?;
                writeln!(out, "  {}", lifelikeness_summary(&lifelikeness))?;
            }
        }
        writeln!(out)
    }
}

fn write_row(out: &mut dyn Write, measure: &Measure) -> io::Result<()> {
    let value = measure.value.map_or("-".into(), |value| {
        if measure.unit == "count" { value.to_string() } else { figure(value) }
    });
    let start = format!("  {:<29}{value:>9} {:<9}", measure.name, measure.unit);
    match (measure.band, measure.count, measure.verdict) {
        (Some((low, high)), Some(count), Some(verdict)) => writeln!(
            out,
            "{start} {:<16}{count:>5}  {verdict}",
            format!("{} to {}", figure(low), figure(high))
        ),
        _ => writeln!(out, "{}", start.trim_end()),
    }
}

fn giveaways(measures: &[Measure]) -> impl Iterator<Item = &Measure> {
    measures.iter().filter(|measure| measure.is_giveaway())
}

/// A score, and how many of its measures it rests on.
fn score_of(score: f64, measures: &[Measure]) -> String {
    let taken = measures.iter().filter(|measure| measure.measured().is_some()).count();
    format!("{score:.0} of 100, from {taken} of {} measures", measures.len())
}

fn reason(measures: &[Measure]) -> String {
    let named = |measure: &Measure| {
        format!("{} {}", measure.name, measure.verdict.unwrap_or(Verdict::NotMeasured))
    };
    let names: Vec<_> = giveaways(measures).map(named).collect();
    if names.is_empty() { String::new() } else { format!("; given away by {}", names.join(", ")) }
}

fn naturalness_summary(Naturalness { score, measures, .. }: &Naturalness, rate: f64) -> String {
    let cause = if rate < 55.0 {
        "eyes need 55 Hz or more, and a head 25"
    } else {
        "there are too few events"
    };
    score.map_or(format!("naturalness: not measured; {cause}"), |score| {
        format!("naturalness: {}{}", score_of(score, measures), reason(measures))
    })
}

fn lifelikeness_summary(Lifelikeness { score, people, measures, .. }: &Lifelikeness) -> String {
    let Some(score) = *score else {
        return "lifelikeness: not measured; it needs 20 s of the head at 25 Hz or more".into();
    };
    let (score, reason) = (score_of(score, measures), reason(measures));
    format!("lifelikeness: {score}, beside people who are {people}{reason}")
}
