//! The words for a field's unit, default, allowed values and meaning.

use eyeline::camera::FieldOfView;
use eyeline::math::described::{Field, Kind, Names, Rule};
use eyeline::settings::{Document, from_str};
use eyeline::stage::Obstacle;

/// What an option, a list or a map holds, or each item of a tuple.
pub fn contents(field: &Field) -> Vec<Field> {
    match field.kind {
        Kind::Optional(kind) | Kind::List(kind) | Kind::Map(kind) => {
            vec![Field { kind: *kind, ..*field }]
        }
        Kind::Items(items) => items.iter().enumerate().map(|(at, it)| field.item(at, it)).collect(),
        _ => Vec::new(),
    }
}

/// The units of its numbers in order. Plain numbers have none.
pub fn units(field: &Field) -> Vec<&'static str> {
    let mut units = match field.kind {
        Kind::Integer | Kind::Number | Kind::Angle => Vec::from_iter(field.unit()),
        _ => contents(field).iter().flat_map(units).collect(),
    };
    units.retain(|unit| !["ratio", "count"].contains(unit));
    units.dedup();
    units
}

/// Every paragraph of its doc, on one line.
pub fn meaning(field: &Field) -> String {
    let paragraphs = field.doc.split("\n\n").map(|doc| Field { doc, ..*field }.about());
    paragraphs.collect::<Vec<_>>().join(" ").replace('|', "\\|")
}

/// How a value is written. `named` gives the words for a block or a choice.
pub fn shape(field: &Field, named: &dyn Fn(&Field) -> String) -> String {
    let inner = || Vec::from_iter(contents(field).iter().map(|it| shape(it, named))).join(", ");
    match field.kind {
        Kind::Nothing => String::new(),
        Kind::Switch => "`true` or `false`".into(),
        Kind::Integer => "whole number".into(),
        Kind::Number | Kind::Angle => "number".into(),
        Kind::Text => match field.names {
            Some(Names::Part) => "part's name",
            Some(Names::Camera) => "camera's name",
            Some(Names::Clip) => "clip's name",
            Some(Names::File) => "file's path",
            None => "text",
        }
        .into(),
        Kind::Raw => "any RON".into(),
        Kind::Optional(_) => inner(),
        Kind::List(_) => format!("\\[{}, ..\\]", inner()),
        Kind::Map(_) => format!("{{\"name\": {}, ..}}", inner()),
        Kind::Items(_) if field.rules.contains(&Rule::Ordered) => "(min, max)".into(),
        Kind::Items(items) if items.iter().all(|it| !it.name.is_empty()) => {
            format!("({})", Vec::from_iter(items.iter().map(|it| it.name)).join(", "))
        }
        Kind::Items(_) => format!("({})", inner()),
        Kind::Block { .. } | Kind::Choice(_) => named(field),
    }
}

/// Its shape with the range of its numbers.
pub fn with_range(field: &Field, shape: String) -> String {
    let is_positive = field.rules.contains(&Rule::positive());
    let range = match field.range() {
        (_, f64::INFINITY) if is_positive => "more than 0".into(),
        (_, max) if is_positive => format!("more than 0, up to {max}"),
        (f64::NEG_INFINITY, f64::INFINITY) => return shape,
        (min, f64::INFINITY) => format!("{min} or more"),
        (min, max) if min == max => return min.to_string(),
        (min, max) => format!("{min} to {max}"),
    };
    if ["number", "(number)"].contains(&&*shape) { range } else { format!("{shape}, {range}") }
}

/// The value of one field of the block that `text` is, with whole numbers written plainly.
pub fn value_in(text: &str, name: &str) -> Option<String> {
    let document = Document::new(text);
    let value = document.root().get(&[name])?.text();
    let plain = value.strip_suffix(".0").unwrap_or(value).replace(".0,", ",").replace(".0)", ")");
    Some(plain)
}

/// The default of a field of a choice such as `Mesh`, or `None` if it is required. Only serde knows
/// that, so this reads the choice's example without the field.
pub fn default_in_choice(choice: &Field, name: &str) -> Option<String> {
    let example = Document::new(choice.start?);
    let others = example.root().children().into_iter().filter_map(|it| {
        it.key().filter(|key| key != name).map(|key| format!("{key}: {}", it.text()))
    });
    let text = format!("{}({})", choice.name, Vec::from_iter(others).join(", "));
    let obstacle = from_str::<Obstacle>(&text).map(|it| Document::of(&it));
    let whole = obstacle.or_else(|_| from_str::<FieldOfView>(&text).map(|it| Document::of(&it)));
    value_in(whole.ok()?.text(), name)
}
