//! Writes the tables of docs/settings.md from the declarations of the settings.
//!
//! The page's headings and sentences are written by hand. A line such as
//! `<!-- table cameras.Orbit -->` names a block or a choice by its path, and the table under it is
//! replaced. Any other field of the same type links to that table. A block with no table of its own
//! is listed in the table of the block that holds it, so no field can be left out.

mod cells;
mod tables;

use std::path::Path;

use self::tables::Tables;

const PAGE: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/../docs/settings.md");

fn marked_path(line: &str) -> Option<&str> {
    line.strip_prefix("<!-- table ")?.strip_suffix(" -->")
}

/// The page with every table written anew.
fn refreshed(page: &str) -> Result<String, String> {
    let (mut marks, mut heading) = (Vec::new(), "");
    for line in page.lines() {
        if line.starts_with('#') {
            heading = line.trim_start_matches(['#', ' ']);
        }
        marks.extend(marked_path(line).map(|path| (path, heading)));
    }
    let tables = Tables::new(&marks)?;
    let (mut text, mut lines) = (String::new(), page.lines().peekable());
    while let Some(line) = lines.next() {
        text += line;
        text += "\n";
        if let Some(path) = marked_path(line) {
            while lines.next_if(|line| line.is_empty() || line.starts_with('|')).is_some() {}
            text += &format!("\n{}\n", tables.write(path)?);
        }
    }
    Ok(format!("{}\n", text.trim_end()))
}

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let page = Path::new(PAGE);
    Ok(std::fs::write(page, refreshed(&std::fs::read_to_string(page)?)?)?)
}

#[cfg(test)]
mod tests {
    use super::*;

    fn page() -> String {
        std::fs::read_to_string(PAGE).unwrap()
    }

    #[test]
    fn the_page_is_up_to_date() {
        let (old, new) = (page(), refreshed(&page()).unwrap());
        let change = old.lines().zip(new.lines()).find(|(old, new)| old != new);
        assert!(old.lines().eq(new.lines()), "run `cargo xtask reference`: {change:#?}");
    }

    #[test]
    fn a_kind_of_camera_cannot_be_left_out() {
        let error = refreshed(&page().replace("<!-- table cameras.Mixer -->", "")).unwrap_err();
        assert!(error.contains("Mixer"), "{error}");
    }

    #[test]
    fn a_block_without_a_table_is_listed_where_it_is_used() {
        let page = refreshed(&page().replace("<!-- table cameras.Orbit.lens -->", "")).unwrap();
        assert!(page.matches("| `lens.near` | m | `0.1` | more than 0 |").count() > 5);
    }
}
