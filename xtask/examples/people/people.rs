//! The recordings of people, which are not part of the repository.

use std::collections::BTreeMap;
use std::error::Error;
use std::path::PathBuf;

use eyeline_cli::recording::{self, Recording};
use eyeline_metrics::Observations;
use eyeline_metrics::lifelikeness::Window;
use eyeline_sim::{Problem, Simulator};

pub const SETS: [&str; 3] = ["irf", "navgs", "schuetz2024"];

/// A head that sweeps more degrees than this in a window is being carried round by its body.
#[allow(dead_code, reason = "the fit and the plot use it")]
pub const NECK: f64 = 120.0;

pub fn data() -> Result<PathBuf, &'static str> {
    std::env::var_os("EYELINE_DATA").map(PathBuf::from).ok_or(
        "error: set EYELINE_DATA to the folder that holds people/; docs/metrics.md describes it",
    )
}

pub struct Person {
    pub set: &'static str,
    pub name: String,
    pub recordings: Vec<Recording>,
    /// For each recording, the time and the head's place on the floor in each row that has them.
    places: Vec<Vec<[f64; 3]>>,
}

/// The people of the sets that the bands of `naturalness` come from.
pub fn everyone() -> Result<Vec<Person>, Box<dyn Error>> {
    let mut people = Vec::new();
    for set in SETS {
        people.extend(read(&format!("people/{set}"))?.into_iter().map(|it| Person { set, ..it }));
    }
    Ok(people)
}

/// The people in a folder of the data. A file's name starts with its person's, up to any underscore.
pub fn read(folder: &str) -> Result<Vec<Person>, Box<dyn Error>> {
    let (folder, mut people) = (data()?.join(folder), BTreeMap::<String, Person>::new());
    let entries = std::fs::read_dir(&folder).map_err(|error| Problem::new(&folder, error))?;
    let mut paths =
        entries.map(|entry| entry.map(|entry| entry.path())).collect::<Result<Vec<_>, _>>()?;
    paths.sort();
    for path in paths {
        let text = Simulator::default().read(&path)?;
        let stem = path.file_stem().unwrap_or_default().to_string_lossy();
        let name = stem.split('_').next().unwrap_or("").to_owned();
        let person = people.entry(name.clone()).or_insert(Person {
            set: "",
            name,
            recordings: Vec::new(),
            places: Vec::new(),
        });
        for recording in recording::parse(&text, &Default::default())
            .map_err(|error| Problem::at(&path, &text, error))?
        {
            person.recordings.push(recording);
            person.places.push(places(&text));
        }
    }
    Ok(people.into_values().collect())
}

fn places(csv: &str) -> Vec<[f64; 3]> {
    let header: Vec<_> = csv.lines().next().unwrap_or("").split(',').collect();
    let columns = ["t", "x", "z"].map(|name| header.iter().position(|it| *it == name));
    let row = |line: &str| {
        let [t, x, z] = columns.map(|column| line.split(',').nth(column?)?.parse().ok());
        Some([t?, x?, z?])
    };
    csv.lines().skip(1).filter_map(row).collect()
}

impl Person {
    /// Each window, with its recording and whether the head travels no more than a metre in it.
    pub fn windows(&self) -> impl Iterator<Item = (&Recording, Window, bool)> {
        self.recordings.iter().zip(&self.places).flat_map(|(recording, places)| {
            recording.observe().windows().to_vec().into_iter().map(move |window| {
                let during = window.start..window.start + Window::SECONDS;
                let [x, z] = [1, 2].map(|axis| {
                    let values =
                        places.iter().filter(|it| during.contains(&it[0])).map(|it| it[axis]);
                    values.clone().fold(f64::MIN, f64::max) - values.fold(f64::MAX, f64::min)
                });
                (recording, window, x * x + z * z <= 1.0)
            })
        })
    }

    /// Walking bobs the head, so its windows are kept apart.
    pub fn standing_and_walking(&self) -> (Vec<Window>, Vec<Window>) {
        let (mut standing, mut walking) = (Vec::new(), Vec::new());
        for (_, window, stands) in self.windows() {
            if stands { &mut standing } else { &mut walking }.push(window);
        }
        (standing, walking)
    }

    /// From every `stride`th sample.
    pub fn observe(&self, stride: usize) -> Observations {
        pool(self.recordings.iter().map(|recording| {
            let mut thinned = recording.clone();
            thinned.samples = recording.samples.iter().copied().step_by(stride).collect();
            thinned.observe()
        }))
    }
}

pub fn pool(recordings: impl IntoIterator<Item = Observations>) -> Observations {
    let mut pool = Observations::default();
    recordings.into_iter().for_each(|seen| pool.merge(seen));
    pool
}
