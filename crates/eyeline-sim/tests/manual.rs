//! The manual's RON runs, its links lead somewhere, and its lists leave nothing out. Its Rust is
//! run as doctests, and `cargo xtask reference` has the test of the settings reference.

use std::collections::BTreeMap;
use std::fs;
use std::io::ErrorKind;
use std::path::{Path, PathBuf};

use eyeline::input::InputEvent;
use eyeline::math::Intent;
use eyeline::stage::Command;
use eyeline_sim::Simulator;
use serde::de::DeserializeOwned;

/// The tutorial's game, which `.ci/bevy` compiles.
const GAME: &str = "crates/eyeline-playground/examples/courtyard";

fn in_repository(path: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("../..").join(path)
}

fn read(path: &str) -> String {
    fs::read_to_string(in_repository(path)).unwrap().replace('\r', "")
}

fn pages() -> Vec<String> {
    let docs = fs::read_dir(in_repository("docs")).unwrap();
    let docs = docs.map(|entry| format!("docs/{}", entry.unwrap().file_name().display()));
    docs.filter(|name| name.ends_with(".md"))
        .chain(["README.md", "CONTRIBUTING.md"].map(Into::into))
        .collect()
}

/// The language and the text of each block of code.
fn blocks(page: &str) -> impl Iterator<Item = (&str, &str)> {
    page.split("```").skip(1).step_by(2).map(|block| block.split_once('\n').unwrap())
}

/// The file that a block names in its first line, and the rest of the block.
fn as_file(block: &str) -> Option<(&str, &str)> {
    block.strip_prefix("// ")?.split_once('\n').filter(|(name, _)| !name.contains(' '))
}

/// A glTF with the joints and the clips that the examples name.
const MODEL: &str = r#"{
    "asset": {"version": "2.0"}, "scenes": [{"nodes": [0]}], "skins": [{"joints": [0, 1, 2]}],
    "nodes": [
        {"name": "Chest", "translation": [0, 1.2, 0], "children": [1]},
        {"name": "Neck", "translation": [0, 0.2, 0], "children": [2]},
        {"name": "Skull", "translation": [0, 0.1, 0]}
    ],
    "animations": [
        {"name": "Idle", "channels": [], "samplers": []},
        {"name": "Wave", "channels": [], "samplers": []}
    ]
}"#;

#[test]
fn every_ron_block_runs_and_meets_its_expectations() {
    let mut count = 0;
    for page in pages() {
        let mut files = BTreeMap::from(
            [
                ("floor.obj", "v 0 0 -99\nv -99 0 99\nv 99 0 99\nf 1 2 3"),
                ("flight.txt", "0 0 0 0 0 0 0 1\n4 0 0 4 0 0 0 1"),
                ("hero.glb", MODEL),
            ]
            .map(|(name, text)| (name.to_owned(), text.to_owned())),
        );
        for (_, block) in blocks(&read(&page)).filter(|(language, _)| *language == "ron") {
            let text = block.replace("level.glb", "floor.obj").replace("castle.glb", "floor.obj");
            if let Some((name, _)) = as_file(block).filter(|it| it.0.starts_with("assets/")) {
                files.insert(name.to_owned(), text);
                continue;
            }
            let is_whole = text.contains("Scenario(");
            let text = if is_whole { text } else { format!("(duration: 4, {text})") };
            let files = files.clone();
            let simulator = Simulator::default().with_files(move |path| {
                let file = files.iter().find(|(name, _)| path.ends_with(name));
                Ok(file.ok_or(ErrorKind::NotFound)?.1.clone().into())
            });
            let scenario = simulator.parse("scenarios/example.ron", &text);
            let outcome = scenario.unwrap_or_else(|problem| panic!("{page}: {problem}")).run();
            assert_eq!(outcome.failures, [], "{page}");
            count += 1;
        }
    }
    assert!(count >= 35, "{count}");
}

#[test]
fn the_tutorial_shows_every_line_of_its_game() {
    let page = read("docs/tutorial.md");
    let mut shown = BTreeMap::<_, Vec<_>>::new();
    for (name, text) in blocks(&page).filter_map(|(_, block)| as_file(block)) {
        shown.entry(name).or_default().push(text);
    }
    // This one is a test in a package of its own.
    assert!(shown.remove("checks/src/lib.rs").is_some());
    assert_eq!(shown.len(), 6);
    for (name, steps) in shown {
        // A later step adds lines anywhere in the file.
        let added = Vec::from_iter(steps[1..].iter().flat_map(|step| step.lines()));
        let file = read(&format!("{GAME}/{name}"));
        let (later, first): (Vec<_>, Vec<_>) = file.lines().partition(|it| added.contains(it));
        assert_eq!((first.join("\n").trim(), later), (steps[0].trim(), added), "{name}");
    }
}

#[test]
fn the_tutorials_test_fails_without_avoidance() {
    let simulator = Simulator::default()
        .with_files(|path| Ok(fs::read_to_string(path)?.replace("(avoid: ())", "()").into()));
    let path = in_repository(GAME).join("scenarios/past_the_wall.ron");
    let failures = simulator.load(path).unwrap().run().failures;
    assert_eq!(failures.len(), 1);
    assert!(failures[0].message.starts_with("chase.largest_pop is 1.0"), "{}", failures[0]);
}

#[test]
fn every_link_leads_to_a_file_and_a_heading() {
    let anchor = |heading: &str| -> String {
        let heading = heading.trim_start_matches('#').trim().to_lowercase().replace(' ', "-");
        heading.chars().filter(|&it| it.is_alphanumeric() || "-_".contains(it)).collect()
    };
    let mut broken = Vec::new();
    for page in pages() {
        let text = read(&page);
        let links = text.split("](").skip(1).map(|rest| rest.split(')').next().unwrap());
        for link in links.filter(|link| !link.starts_with("https:")) {
            let (file, heading) = link.split_once('#').unwrap_or((link, ""));
            let here = in_repository(&page);
            let path = if file.is_empty() { here } else { here.with_file_name(file) };
            let has_heading = || {
                let text = fs::read_to_string(&path).unwrap();
                text.lines().any(|line| line.starts_with('#') && anchor(line) == heading)
            };
            if !(path.exists() && (heading.is_empty() || has_heading())) {
                broken.push(format!("{page}: {link}"));
            }
        }
    }
    assert_eq!(broken, [""; 0]);
}

/// The variants or fields of a type, which ron lists when `text` names another.
fn names_of<T: DeserializeOwned>(text: &str) -> &'static [&'static str] {
    match ron::from_str::<T>(text).err().unwrap().code {
        ron::Error::NoSuchEnumVariant { expected, .. }
        | ron::Error::NoSuchStructField { expected, .. } => expected,
        other => panic!("{other}"),
    }
}

#[test]
fn the_lists_that_are_written_by_hand_are_whole() {
    let check = |page: &str, names: &[&str]| {
        let text = read(page);
        let rows: String = text.lines().filter(|line| line.starts_with("| `")).collect();
        for name in names {
            let is_listed =
                ["`", "(", ":"].iter().any(|end| rows.contains(&format!("`{name}{end}")));
            assert!(is_listed, "{page} does not list {name}");
        }
    };
    // A file writes these three as a bare event or as a `Set`.
    let mut commands = names_of::<Command>("Other").to_vec();
    commands.retain(|name| !["Input", "Configure", "ConfigureControls"].contains(name));
    check("docs/scenarios.md", &commands);
    check("docs/scenarios.md", names_of::<InputEvent>("Other"));
    check("docs/input.md", names_of::<Intent>("(other: 1)"));

    // The simulator's own types are private, but its errors list their choices.
    for (page, field) in [
        ("docs/settings.md", "zzzzzz: 1"),
        ("docs/scenarios.md", "expect: [Zzzzzz()]"),
        ("docs/scenarios.md", "expect: [At(zzzzzz: 1)]"),
        ("docs/scenarios.md", "expect: [Always(zzzzzz: 1)]"),
        ("docs/scenarios.md", "expect: [SameAtRates(zzzzzz: 1)]"),
        ("docs/hunting.md", "expect: [Never(fault: Zzzzzz)]"),
    ] {
        let problem = Simulator::default().parse("wrong.ron", &format!("({field})")).err().unwrap();
        let choices = problem.message.split_once("the choices are ").unwrap().1;
        check(page, &Vec::from_iter(choices.split('`').skip(1).step_by(2)));
    }
}
