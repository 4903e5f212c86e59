//! What each of the page's requests does.
//!
//! The page keeps the edits, and sends them all each time. Only saving and reloading change anything here.

use std::io::Read;
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use eyeline_report::tuning_assets;
use eyeline_sim::tuning::Edit;
use eyeline_sim::{Problem, Simulator};
use serde_json::{Value, json};

use super::http::{Door, Request, Response};
use super::revision::Revision;
use crate::replace::{folder_of, rewrite};
use crate::report::name_of;

/// One scenario that is being tuned.
pub struct Session {
    path: PathBuf,
    simulator: Simulator,
    door: Door,
    current: Mutex<Arc<Revision>>,
}

/// Far more than anyone makes before saving. Finding the wrong ones among many takes long.
const MOST_EDITS: usize = 500;

/// The page answers this status with an offer to reload.
fn out_of_date(what: &str) -> Response {
    Response::refusal(409, format!("{what} has changed since this page was loaded."))
}

fn unusable(problem: Problem) -> Response {
    Response::refusal(422, problem)
}

impl Session {
    /// Reads the scenario.
    pub fn open(path: &Path, simulator: &Simulator, door: Door) -> Result<Self, Problem> {
        let first = Revision::open(path, simulator, 1)?;
        crate::say_notes(first.tuning.saved());
        let current = Mutex::new(Arc::new(first));
        Ok(Self { path: path.to_owned(), simulator: simulator.clone(), door, current })
    }

    /// The answer to the bytes of one request.
    pub fn answer(&self, input: &mut dyn Read) -> Response {
        self.door.admit(input).and_then(|it| self.route(&it)).unwrap_or_else(|refusal| refusal)
    }

    fn route(&self, Request { method, path, body }: &Request) -> Result<Response, Response> {
        let unknown = || Response::refusal(404, "There is no such page.");
        let data = match (method.as_str(), path.strip_prefix('/').ok_or_else(unknown)?) {
            ("GET", "") => {
                // The page keeps its edits, so they are there again once the file is mended.
                self.reload(&mut self.current()).map_err(|problem| {
                    Response::refusal(422, format!("{problem}\n\nMend that, and reload this page."))
                })?;
                let revision = Arc::clone(&self.current());
                return Ok(Response::of("text/html", revision.page(&self.door.token)));
            }
            ("GET", name) => {
                let kind = if name.ends_with(".css") { "text/css" } else { "text/javascript" };
                let own = tuning_assets().into_iter().find(|it| it.0 == name).map(|it| it.1);
                let revision = Arc::clone(&self.current());
                return Ok(Response::of(
                    kind,
                    own.or_else(|| revision.file(name)).ok_or_else(unknown)?,
                ));
            }
            ("POST", "reload") => {
                self.reload(&mut self.current()).map(|()| json!({})).map_err(unusable)?
            }
            ("POST", "save") => self.save(body)?,
            ("POST", task @ ("settings" | "motion" | "outcome")) => {
                let revision = Arc::clone(&self.current());
                let edits = edits_in(body, &revision)?;
                match task {
                    "settings" => json!(revision.tuning.settings(&edits).map_err(unusable)?),
                    "motion" => revision.motion(&edits),
                    _ => revision.outcome(&edits),
                }
            }
            _ => return Err(unknown()),
        };
        Ok(Response::of("application/json", data.to_string()))
    }

    fn current(&self) -> MutexGuard<'_, Arc<Revision>> {
        self.current.lock().unwrap_or_else(PoisonError::into_inner)
    }

    fn reload(&self, current: &mut Arc<Revision>) -> Result<(), Problem> {
        if current.tuning.changed_file().is_some() {
            *current = Arc::new(Revision::open(&self.path, &self.simulator, current.number + 1)?);
        }
        Ok(())
    }

    fn save(&self, body: &[u8]) -> Result<Value, Response> {
        // Held to the end, so that two pages can't both save over the same files.
        let mut current = self.current();
        let old = Arc::clone(&current);
        let edits = edits_in(body, &old)?;
        let trial = old.tuning.with(&edits);
        if let Some((index, why)) = trial.faults.first() {
            return Err(Response::refusal(422, format!("{}: {why}", edits[*index].path.join("."))));
        }
        if let Some(file) = current.tuning.changed_file() {
            return Err(out_of_date(&name_of(file)));
        }
        let changed = old.tuning.to_save(&trial);
        let files = changed.iter().map(|(old, new)| (&*old.real, &*old.bytes, *new));
        rewrite(&Vec::from_iter(files)).map_err(unusable)?;
        let names = Vec::from_iter(changed.iter().map(|(file, _)| name_of(&file.name)));
        // If this fails, someone has broken a file since, and the next save says that it has changed.
        _ = self.reload(&mut current);
        // A change to the scene of a finding moves that scene's other findings too.
        let is_shared = changed.iter().any(|(file, _)| file.name != self.path);
        let others = changed.iter().map(|(file, _)| &file.name).filter(|it| **it != self.path);
        let mut scenes =
            others.filter(|it| self.simulator.load(it).is_ok()).map(|it| folder_of(it));
        let scenario = name_of(scenes.next().unwrap_or(&self.path));
        let scenario = if scenario.is_empty() { ".".into() } else { scenario };
        let is_plain = scenario.chars().all(|it| it.is_alphanumeric() || "/._-".contains(it));
        let scenario = if is_plain { scenario } else { format!("\"{scenario}\"") };
        let accept = format!("eyeline simulate {scenario} --accept");
        Ok(
            json!({ "files": names, "accept": accept, "is_shared": is_shared, "revision": current.number }),
        )
    }
}

/// Reads `{"revision": 1, "edits": [{"path": ["seed"], "value": "2"}]}`.
fn edits_in(body: &[u8], revision: &Revision) -> Result<Vec<Edit>, Response> {
    let wrong =
        || Response::refusal(400, "The request must be JSON with a revision and a list of edits.");
    let body: Value = serde_json::from_slice(body).map_err(|_| wrong())?;
    if body["revision"].as_u64().ok_or_else(wrong)? != revision.number {
        return Err(out_of_date("The scenario"));
    }
    let edits = body["edits"].as_array().ok_or_else(wrong)?;
    if edits.len() > MOST_EDITS {
        return Err(Response::refusal(
            413,
            format!("The limit is {MOST_EDITS} changes at a time."),
        ));
    }
    let text = |value: &Value| value.as_str().map(str::to_owned);
    let edit = |edit: &Value| {
        let path = edit["path"].as_array()?.iter().map(text).collect::<Option<_>>()?;
        Some(Edit { path, value: text(&edit["value"])? })
    };
    edits.iter().map(edit).collect::<Option<_>>().ok_or_else(wrong)
}
