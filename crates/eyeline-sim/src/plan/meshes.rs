//! Giving a scenario's stage the triangles of its files.

use std::collections::BTreeSet;

use eyeline::Stage;
use eyeline::journal::Journal;
use eyeline_math::settings::field;
use eyeline_math::{Mesh, SettingsError};

use crate::read::format::File;

/// Reads each file once, and returns the meshes.
pub fn give(
    stage: &mut Stage,
    file: &File,
    journal: Option<&Journal>,
    read: &dyn Fn(&str) -> Result<Mesh, SettingsError>,
) -> Result<Vec<Mesh>, SettingsError> {
    let (mut meshes, mut names) = (Vec::new(), BTreeSet::new());
    for (index, obstacle) in file.obstacles.iter().enumerate() {
        if let Some(name) = obstacle.file().filter(|name| names.insert(*name)) {
            let mesh = field("obstacles", field(index, read(name)))?;
            stage.set_mesh(name, &mesh).map_err(|mut error| {
                error.message += "; delete `content` to run in the level as it is now";
                error
            })?;
            meshes.push(mesh);
        }
    }
    for (index, name) in file.recording.iter().flat_map(|it| &it.levels).enumerate() {
        let mesh = read(name).map_err(|error| SettingsError::new(error.message));
        let mesh = field("recording", field("levels", field(index, mesh)))?;
        stage.restore_mesh(&mesh);
        meshes.push(mesh);
    }
    let mut recorded = journal.into_iter().flat_map(Journal::scenery_meshes);
    match recorded.find(|(_, it)| !meshes.iter().any(|mesh| it.accepts(mesh))) {
        None => Ok(meshes),
        Some((_, lacking)) => Err(SettingsError::new(format!(
            "has no file with the triangles that {:?} had when it was played ({})",
            lacking.file, lacking.content
        ))
        .within("levels")
        .within("recording")),
    }
}
