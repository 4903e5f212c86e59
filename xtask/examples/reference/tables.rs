//! Which rows each table has.

use eyeline::StageSettings;
use eyeline::camera::{ImpulseSettings, ViewChange};
use eyeline::math::described::{Described, Field, Kind};
use eyeline::settings::{Document, from_str};
use eyeline::stage::WalkSettings;
use eyeline::tracking::{GazeSettings, Preset, Rig};
use eyeline_sim::tuning::{Ron, SCENARIO, UNTUNED};

use crate::cells::{contents, default_in_choice, meaning, shape, units, value_in, with_range};

const fn root<T: Described<Ron>>(name: &'static str) -> Field {
    Field::new(name, "", T::KIND)
}

/// Where a path can start, besides the fields of a scenario.
const ROOTS: [Field; 7] = [
    Field::new("Parts", "", SCENARIO),
    Field::new("Run", "", UNTUNED),
    root::<StageSettings>("Stage"),
    root::<ViewChange>("SetView"),
    root::<ImpulseSettings>("ImpulseAt"),
    root::<WalkSettings>("Walk"),
    root::<Rig>("Rig"),
];

/// The one table that is not of a block or a choice.
const PRESETS: &str = "presets";

/// The block or the choice that a field is or holds.
fn core(field: &Field) -> Option<Field> {
    match field.kind {
        Kind::Block { .. } | Kind::Choice(_) => Some(*field),
        _ => contents(field).iter().find_map(core),
    }
}

/// The fields of that block, or the options of that choice.
fn members(field: &Field) -> &'static [Field] {
    match core(field).map(|it| it.kind) {
        Some(Kind::Block { fields, .. }) => fields,
        Some(Kind::Choice(choices)) => choices(),
        _ => &[],
    }
}

/// Descriptions have no type names, so a type is known by its members.
fn same_type(one: &Field, other: &Field) -> bool {
    let words = |field| members(field).iter().map(|it| (it.name, it.doc));
    words(one).eq(words(other))
}

fn own_defaults(field: &Field) -> Option<String> {
    let Kind::Block { defaults, .. } = core(field)?.kind else { return None };
    defaults.map(|write| write())
}

/// Whether it chooses among kinds of part, each of which needs a table.
fn is_part(field: &Field) -> bool {
    matches!(field.kind, Kind::Choice(kinds) if kinds().iter().all(|it| own_defaults(it).is_some()))
}

fn find(path: &str) -> Result<Field, String> {
    let starts = ROOTS.iter().chain(ROOTS[..2].iter().flat_map(members));
    let (mut fields, mut found) = (Vec::from_iter(starts.copied()), None);
    for step in path.split('.') {
        found = fields.iter().find(|it| it.name == step).copied();
        fields = found.as_ref().map_or(&[][..], members).to_vec();
    }
    found.filter(|it| core(it).is_some()).ok_or(format!("{path} is no block or choice"))
}

/// The types that have a table, each with the heading that it is under.
pub struct Tables<'a>(Vec<(Field, &'a str)>);

impl<'a> Tables<'a> {
    /// From each table's path and heading.
    pub fn new(marks: &[(&str, &'a str)]) -> Result<Self, String> {
        let marks = marks.iter().filter(|(path, _)| *path != PRESETS);
        let found = marks.map(|(path, heading)| Ok((find(path)?, *heading)));
        let tables = Self(found.collect::<Result<_, String>>()?);
        let sections = ROOTS.iter().flat_map(members).filter_map(core);
        let kinds = sections.filter(is_part).flat_map(|it| members(&it));
        match ROOTS.iter().chain(kinds).find(|it| tables.link(it).is_none()) {
            Some(kind) => Err(format!("docs/settings.md needs a table of {}", kind.name)),
            None => Ok(tables),
        }
    }

    fn link(&self, field: &Field) -> Option<String> {
        let (_, heading) = self.0.iter().find(|(it, _)| same_type(it, field))?;
        Some(format!("[{heading}](#{})", heading.to_lowercase().replace(' ', "-")))
    }

    pub fn write(&self, path: &str) -> Result<String, String> {
        if path == PRESETS {
            return presets();
        }
        let field = find(path)?;
        let options = members(&field);
        if options.iter().all(|it| it.doc.is_empty()) {
            return Ok(format!("| values |\n| --- |\n| {} |\n", names(options).join(", ")));
        }
        let mut rows =
            "| field | unit | default | allowed | meaning |\n| --- | --- | --- | --- | --- |\n"
                .to_owned();
        self.add_members(&mut rows, "", &field, None);
        Ok(rows)
    }

    /// Adds the rows of what `holder` holds. `name` is its own row's, and `default` its default.
    fn add_members(&self, rows: &mut String, name: &str, holder: &Field, default: Option<&str>) {
        let is_choice = core(holder).is_some_and(|it| matches!(it.kind, Kind::Choice(_)));
        let defaults = own_defaults(holder).or(default.map(Into::into));
        for member in members(holder) {
            let within = |joint| match name {
                "" => member.name.to_owned(),
                _ => [name, member.name].join(joint),
            };
            if !is_choice {
                let default = defaults.as_deref().and_then(|text| value_in(text, member.name));
                self.add(rows, &within("."), member, default.as_deref());
            } else if !member.doc.is_empty() {
                self.add_option(rows, &within(": "), member);
            }
        }
    }

    /// Adds one option of a choice, and the fields that it has.
    fn add_option(&self, rows: &mut String, name: &str, option: &Field) {
        let brackets = if matches!(option.kind, Kind::Nothing) { "" } else { "(..)" };
        self.add_row(rows, &format!("{name}{brackets}"), option, "");
        for field in members(option) {
            let default = default_in_choice(option, field.name);
            self.add(rows, &format!("{name}({})", field.name), field, default.as_deref());
        }
    }

    /// Adds a field's row, and those of what it holds if that has no table of its own.
    fn add(&self, rows: &mut String, name: &str, field: &Field, default: Option<&str>) {
        let is_block = matches!(core(field).map(|it| it.kind), Some(Kind::Block { .. }));
        let cell = match (default, field.means) {
            (None | Some("\"\""), _) => "required".into(),
            (Some("None"), Some(means)) => format!("`{means}`"),
            // What is inside has rows of its own.
            (Some(text), _) if is_block && text.ends_with(')') => "`()`".into(),
            (Some(text), _) if text.starts_with("Orbit(") => "`Orbit()`".into(),
            (Some(text), _) => format!("`{text}`"),
        };
        self.add_row(rows, name, field, &cell);
        if core(field).is_some_and(|it| self.link(&it).is_none() && !is_part(&it)) {
            self.add_members(rows, name, field, default);
        }
    }

    fn add_row(&self, rows: &mut String, name: &str, field: &Field, default: &str) {
        let named = |field: &Field| match (self.link(field), field.kind) {
            (Some(link), _) => link,
            _ if is_part(field) => "part".into(),
            (_, Kind::Choice(choices)) => names(choices()).join(" or "),
            _ => "block".into(),
        };
        let (units, allowed) = (units(field).join(", "), with_range(field, shape(field, &named)));
        *rows += &format!("| `{name}` | {units} | {default} | {allowed} | {} |\n", meaning(field));
    }
}

fn names(choices: &[Field]) -> Vec<String> {
    choices.iter().map(|it| format!("`{}`", it.name)).collect()
}

/// The `manner` that each preset gives.
fn presets() -> Result<String, String> {
    let habits = members(&find("characters.gaze.manner")?);
    let mut rows = format!("| preset | {} |\n", names(habits).join(" | "));
    rows += &format!("{}|\n", "| --- ".repeat(habits.len() + 1));
    for choice in members(&find("characters.gaze.preset")?) {
        let preset: Preset = from_str(choice.name).map_err(|error| error.to_string())?;
        let manner = Document::of(&GazeSettings::default().with_preset(preset).resolved().manner);
        let values = habits.iter().filter_map(|it| value_in(manner.text(), it.name));
        rows += &format!("| `{}` | {} |\n", choice.name, Vec::from_iter(values).join(" | "));
    }
    Ok(rows)
}
