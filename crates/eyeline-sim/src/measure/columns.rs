//! The columns of one scenario's trace, and reading a row of them off its stage.

use std::ops::Range;

use eyeline::Stage;
use eyeline::stage::{Command, Notice, PartId};
use eyeline_math::SettingsError;
use eyeline_metrics::clearance::Clearances;
use eyeline_metrics::trace::{Sampler, Track};

use super::channels::{
    ACTION, Action, CAMERA, CHARACTER, Camera, Cell, Character, DIRECTOR, NAME, POSITION, Row,
    optional,
};
use super::names::NameIndex;
use crate::plan::Plan;
use crate::read::format::{Event, File};

#[derive(Clone, Debug)]
pub struct Column {
    /// `owner.field`.
    pub name: String,
    pub owner: String,
    pub field: &'static str,
    pub unit: &'static str,
}

/// It counts the edges of actions, so each run needs its own copy.
#[derive(Clone, Debug)]
pub struct Columns {
    pub list: Vec<Column>,
    pub index: NameIndex,
    pub parts: Vec<PartId>,
    /// The name that each [`Cell::Part`] stands for.
    pub names: Vec<String>,
    /// How many columns each of the parts has.
    widths: Vec<usize>,
    /// Each with its player, if it is not of the scenario's own controls.
    actions: Vec<(Option<PartId>, String, Action)>,
    clearances: Clearances,
    /// Whether a clearance can be out of date by the next frame.
    level_moves: bool,
}

/// Takes a channel's name, its unit and its cell.
type Sink<'a> = dyn FnMut(&'static str, &'static str, Cell) + 'a;

fn read_rows<Owner>(rows: &[Row<Owner>], owner: Option<&Owner>, sink: &mut Sink<'_>) {
    if let Some(owner) = owner {
        for (name, unit, read) in rows {
            sink(name, unit, read(owner));
        }
    }
}

fn read_part(stage: &Stage, id: PartId, clearances: &mut Clearances, sink: &mut Sink<'_>) {
    read_rows(POSITION, Some(&stage.pose(id).position), sink);
    let camera = stage.view(id).map(|view| Camera::new(view, stage.level(), clearances));
    read_rows(CAMERA, camera.as_ref(), sink);
    read_rows(DIRECTOR, stage.live_camera(id).as_ref(), sink);
    read_rows(CHARACTER, Character::of(stage, id).as_ref(), sink);
    stage.channels(id, &mut |own| sink(own.name, own.unit, optional(own.value)));
}

impl Columns {
    pub fn new(file: &File, stage: &Stage) -> Result<Self, SettingsError> {
        let (mut list, mut parts, mut widths) = (Vec::new(), Vec::new(), Vec::new());
        let column = |owner: &str, field, unit| Column {
            name: format!("{owner}.{field}"),
            owner: owner.to_owned(),
            field,
            unit,
        };
        // A player is nowhere, and has only actions.
        let placed = file.names().filter(|(section, _)| *section != "players");
        for id in placed.filter_map(|(_, name)| stage.id(name)) {
            let start = list.len();
            read_part(stage, id, &mut Clearances::default(), &mut |field, unit, _| {
                list.push(column(stage.name(id), field, unit))
            });
            parts.push(id);
            widths.push(list.len() - start);
            check_own_channels(stage, id)?;
        }
        let players = file.players.iter().map(|(name, player)| (stage.id(name), &player.controls));
        let mut actions = Vec::new();
        for (player, controls) in [(None, &file.controls)].into_iter().chain(players) {
            let contexts = controls.contexts.values().map(|context| &context.actions);
            for name in [&controls.actions].into_iter().chain(contexts).flat_map(|it| it.keys()) {
                let owner = format!("{}.{name}", player.map_or("actions", |id| stage.name(id)));
                list.extend(ACTION.iter().map(|(field, unit, _)| column(&owner, field, unit)));
                actions.push((player, name.clone(), Action::default()));
            }
        }
        let index = NameIndex::new(list.iter().map(|column| column.name.clone()).collect());
        if let Some(Column { owner, field, .. }) = index.repeated().map(|place| &list[place]) {
            return Err(wrong_channel(owner, field, "has the name of another"));
        }
        let shifts =
            |(_, event): &(f64, Event)| matches!(event, Event::Command(Command::ShiftOrigin(_)));
        let level_moves = file.recording.is_some()
            || file.obstacles.iter().any(|obstacle| obstacle.parent().is_some())
            || file.events.iter().any(shifts);
        let mut names =
            vec![String::new(); stage.ids().map(|id| id.index() + 1).max().unwrap_or(0)];
        stage.ids().for_each(|id| names[id.index()] = stage.name(id).to_owned());
        Ok(Self {
            names,
            list,
            index,
            parts,
            widths,
            actions,
            clearances: Clearances::default(),
            level_moves,
        })
    }

    /// Each part, with the places of its columns.
    pub fn by_part(&self) -> impl Iterator<Item = (PartId, Range<usize>)> {
        self.parts.iter().zip(&self.widths).scan(0, |end, (id, width)| {
            *end += width;
            Some((*id, *end - width..*end))
        })
    }

    /// Call it once for each frame.
    pub fn read(&mut self, stage: &Stage, row: &mut Vec<Cell>) {
        row.clear();
        if self.level_moves {
            self.clearances = Clearances::default();
        }
        for (&id, width) in self.parts.iter().zip(&self.widths) {
            let start = row.len();
            if stage.is_present(id) {
                let (columns, mut is_same_kind) = (&self.list[start..start + width], true);
                read_part(stage, id, &mut self.clearances, &mut |field, _, cell| {
                    // It is nearly always the very same text, which is quicker to tell.
                    let place = row.len() - start;
                    is_same_kind &= place < columns.len()
                        && (std::ptr::eq(columns[place].field, field)
                            || columns[place].field == field);
                    row.push(cell);
                });
                // One that came back as another kind fills only the columns of its position.
                if !is_same_kind || row.len() != start + width {
                    row.truncate(start + POSITION.len());
                    // A character may gain or lose channels with its settings, and keeps the rest.
                    if stage.gaze(id).is_some() {
                        row.resize(start + width, Cell::Empty);
                        read_part(stage, id, &mut self.clearances, &mut |field, _, cell| {
                            if let Some(place) = columns.iter().position(|it| it.field == field) {
                                row[start + place] = cell;
                            }
                        });
                    }
                }
            }
            row.resize(start + width, Cell::Empty);
        }
        for (player, name, action) in &mut self.actions {
            let controls = player.and_then(|id| stage.controls_of(id)).unwrap_or(stage.controls());
            for notice in stage.notices() {
                let (owner, event) = match notice {
                    Notice::Action(event) => (None, event),
                    Notice::PlayerAction(id, event) => (Some(*id), event),
                    _ => continue,
                };
                if owner == *player && controls.action_name(event) == name {
                    action.note(event.edge);
                }
            }
            (action.is_held, action.is_toggled) =
                (controls.is_held(name), controls.is_toggled(name));
            read_rows(ACTION, Some(action), &mut |_, _, cell| row.push(cell));
        }
    }
}

impl Plan {
    /// A sampler of every channel, followed by the `extra` tracks.
    pub fn sampler(&self, extra: Vec<Track>, most_rows: usize, most_cells: usize) -> Sampler {
        let own = self.columns.list.iter().map(|it| Track::new(&it.owner, it.field, it.unit));
        let (names, tracks) = (self.columns.names.clone(), own.chain(extra).collect());
        Sampler::new(names, tracks, self.file.duration, most_rows, most_cells)
    }
}

/// A camera's own channels go into patterns, tables and snapshots as single words.
fn check_own_channels(stage: &Stage, id: PartId) -> Result<(), SettingsError> {
    let mut checked = Ok(());
    stage.channels(id, &mut |own| {
        let is_word =
            !own.name.is_empty() && own.name.chars().all(|it| it.is_alphanumeric() || it == '_');
        if !is_word {
            checked = Err(wrong_channel(
                stage.name(id),
                own.name,
                "needs a name of letters, digits and `_`",
            ));
        } else if own.unit == NAME || own.unit.contains(char::is_control) {
            checked = Err(wrong_channel(stage.name(id), own.name, "needs the unit of a number"));
        }
    });
    checked
}

fn wrong_channel(camera: &str, channel: &str, problem: &str) -> SettingsError {
    let message = format!("reports a channel {channel:?}, which {problem}");
    SettingsError::new(message).within(camera).within("cameras")
}
