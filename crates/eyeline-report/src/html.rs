//! A report that opens from disk: an index, and a page for each scenario.

mod glossary;
mod index;
#[cfg(feature = "authoring")]
mod map;
mod metrics;
mod page;
mod problem;
mod scene;

pub use self::index::index;
#[cfg(feature = "authoring")]
pub use self::map::map;
pub use self::page::Page;
use crate::Entry;

/// Every page has this, so a report can tell its own files from anyone else's.
pub const GENERATOR: &str = r#"<meta name="generator" content="eyeline">"#;

/// The text of these modules of `web/src`.
macro_rules! sources {
    ($($name:literal)*) => {
        [$(include_str!(concat!(env!("CARGO_MANIFEST_DIR"), "/web/src/", $name, ".js"))),*]
    };
}
pub(crate) use sources;

/// One script: the modules that draw and play a run, and then `last`, which start the page.
pub(crate) fn script(last: &[&str]) -> String {
    // A browser loads no modules from disk, so they are joined in an order that needs no imports.
    let player = sources!("explain" "address" "gestures" "timeline" "chart" "plot" "plots" "shortcuts" "player");
    let modules = scene::MODULES.iter().chain(&player).chain(last);
    let lines = modules.flat_map(|module| module.lines()).filter(|it| !it.starts_with("import "));
    let lines: Vec<_> = lines.map(|line| line.strip_prefix("export ").unwrap_or(line)).collect();
    format!("(() => {{\n'use strict';\n{}\n}})();\n", lines.join("\n"))
}

/// The path and the text of each file that the pages share.
#[must_use]
pub fn assets() -> [(&'static str, String); 2] {
    [
        ("eyeline/report.js", script(&sources!("filter" "main"))),
        ("eyeline/report.css", include_str!("../web/report.css").into()),
    ]
}

/// Where an entry's page goes. The hash keeps apart names that differ only in odd characters or case.
#[must_use]
pub fn page_path(entry: &Entry) -> String {
    let hash = entry.name.bytes().fold(0xcbf2_9ce4_8422_2325_u64, |hash, byte| {
        (hash ^ u64::from(byte)).wrapping_mul(0x0100_0000_01b3)
    });
    let file = entry.name.rsplit('/').next().unwrap_or_default().trim_end_matches(".ron");
    let plain = file.chars().take(40).map(|c| if c.is_ascii_alphanumeric() { c } else { '_' });
    format!("eyeline/{}-{:010x}.html", plain.collect::<String>(), hash & 0xff_ffff_ffff)
}

/// For the text and the attributes of HTML and XML.
pub fn escape(text: &str) -> String {
    let mut safe = String::with_capacity(text.len());
    for c in text.chars() {
        match c {
            '&' => safe.push_str("&amp;"),
            '<' => safe.push_str("&lt;"),
            '>' => safe.push_str("&gt;"),
            '"' => safe.push_str("&quot;"),
            '\n' | '\t' => safe.push(c),
            // XML has no way to write these.
            '\0'..' ' | '\u{fffe}' | '\u{ffff}' => safe.push('\u{fffd}'),
            _ => safe.push(c),
        }
    }
    safe
}

fn words(text: &str) -> String {
    escape(&text.replace(" -> ", " → "))
}

fn code(name: &str) -> String {
    format!("<code>{}</code>", escape(name))
}

fn badge(entry: &Entry) -> String {
    format!(r#"<span class="badge {0}">{0}</span>"#, entry.verdict())
}

/// `assets` leads from the page to the shared files.
fn document(title: &str, assets: &str, body: &str) -> String {
    format!(
        r#"<!doctype html>
<html lang="en">
<meta charset="utf-8">
{GENERATOR}
<meta name="viewport" content="width=device-width, initial-scale=1">
<title>{} · eyeline</title>
<link rel="icon" href="data:,">
<link rel="stylesheet" href="{assets}report.css">
<main>
{body}
</main>
<script src="{assets}report.js"></script>
</html>
"#,
        escape(title)
    )
}

#[cfg(test)]
mod tests {
    /// Joined modules share one scope, where a second function of a name would replace the first.
    #[test]
    fn no_two_modules_declare_the_same_name() {
        let [(_, script), _] = super::assets();
        let mut names = std::collections::BTreeSet::new();
        for line in script.lines() {
            let starts = ["function ", "async function ", "class ", "const ", "let "];
            let rest = starts.iter().find_map(|start| line.strip_prefix(start)).unwrap_or_default();
            let name =
                rest.split([' ', '(']).next().filter(|it| it.starts_with(char::is_alphabetic));
            assert!(name.is_none_or(|name| names.insert(name)), "{line}");
        }
        assert!(names.contains("Player"));
    }
}
