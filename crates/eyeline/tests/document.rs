//! Finding, setting, merging and comparing values in RON text, and reading its bytes.

use eyeline::prelude::*;
use eyeline::settings::{
    Document, LoadErrorKind, SetError, decode, from_str, with_changes, with_field,
};
use eyeline::stage::Part;

const AWKWARD: &str = r##"#![enable(implicit_some)]
// (a comment: with, brackets
Thing /* of /* two */ levels ) */ (
    plain: -1.5e3, // "quoted
    r#type: 'x',
    letters: [')', '\'', '"'],
    text: "a \" ), b: //",
    raw: r#"say "), " \"#,
    "größe": Some((inner: (1, 2))),
    map: { "a:b": [], "\u{e9}": Unit },
)"##;

#[test]
fn values_are_found_among_quotes_and_comments() {
    let document = Document::new(AWKWARD);
    let root = document.root();
    assert_eq!((root.name(), root.children().len()), ("Thing", 7));
    for (path, text) in [
        ("plain", "-1.5e3"),
        ("type", "'x'"),
        ("letters/1", r"'\''"),
        ("letters/2", "'\"'"),
        ("text", r#""a \" ), b: //""#),
        ("raw", r##"r#"say "), " \"#"##),
        ("größe/inner/1", "2"),
        ("map/a:b", "[]"),
        ("map/é", "Unit"),
    ] {
        assert_eq!(root.get(&Vec::from_iter(path.split('/'))).unwrap().text(), text, "{path}");
    }
    assert!(root.get(&["letters", "3"]).is_none() && root.get(&["plain", "x"]).is_none());
}

#[test]
fn text_that_is_cut_or_garbled_anywhere_has_no_panic() {
    for (at, letter) in AWKWARD.char_indices() {
        let (before, after) = (&AWKWARD[..at], &AWKWARD[at + letter.len_utf8()..]);
        for insert in ["", "\\", "\"", "/", ")", "é", "\u{2028}", ":", "\0"] {
            for text in [format!("{before}{insert}"), format!("{before}{insert}{after}")] {
                let mut document = Document::new(&text);
                let whole = Document::new(AWKWARD);
                _ = (whole.merge(&document), document.diff(&whole), document.root().error(""));
                _ = document.set(&["größe", "new"], "1");
            }
        }
    }
}

#[test]
fn setting_a_value_leaves_every_other_byte_alone() {
    let text = "Orbit( // ours\r\n\tradius : 4 /* m */ ,\r\n\tlens: (),\r\n\tcollision: None, // off\r\n)\r\n";
    for (path, value, old, new) in [
        (&["radius"][..], "2.5", ": 4 ", ": 2.5 "),
        (&["lens", "near"], "0.2", "()", "(near: 0.2)"),
        (&["collision", "radius"], "1", "None", "(radius: 1)"),
        (&["recenter", "delay"], "3", "None", "None, recenter: (delay: 3)"),
    ] {
        let mut document = Document::new(text);
        document.set(path, value).unwrap();
        assert_eq!(document.text(), text.replace(old, new));
        assert!(document.read::<OrbitSettings>().is_ok());
    }
    let mut document = Document::new(text);
    assert_eq!(document.set(&["radius", "x"], "1"), Err(SetError::NotABlock));
    assert_eq!(document.set(&["shoulder", "0"], "1"), Err(SetError::NoSuchItem));
    assert_eq!(document.text(), text);
}

#[test]
fn a_fault_is_placed_in_its_own_file_even_after_an_edit() {
    let mut shared = |_: &_| Ok("(\n  pitch: 5,\n  radius: -1,\n)".into());
    let mut document =
        Document::load("a.ron".as_ref(), r#"(from: "b.ron", pitch: 1)"#, &mut shared).unwrap();
    document.set(&["pitch"], "1234567").unwrap();
    let error = document.read::<OrbitSettings>().unwrap_err();
    assert!(error.to_string().starts_with("b.ron:3:11: `radius` must be more than 0"), "{error}");
}

#[test]
fn a_diff_names_only_what_changed_and_merging_brings_it_about() {
    let parts = [
        r#"Orbit(target: "a(b: 1), \"c\"")"#,
        "Orbit(lens: (near: 0.3, fov: Horizontal(90)), collision: (radius: 0.4))",
        "Orbit(lens: (near: 0.3, fov: FocalLength(millimetres: 35), far: None), collision: ())",
        "Character(gaze: (vision: (left: 10)), rig: (file: \"a\", clip: 2))",
        "Character(attention: [(\"a\", 1)])",
        "Custom(kind: \"crane\", settings: (a: 1, // why\n b: 2))",
        "Custom(kind: \"crane\", settings: (b: 2))",
    ]
    .map(|text| from_str::<Part>(text).unwrap());
    let diff = |old: &Part, new: &Part| {
        Some(Document::of(old).diff(&Document::of(new))?.text().to_owned())
    };
    for (old, new) in parts.iter().flat_map(|old| parts.iter().map(move |new| (old, new))) {
        match diff(old, new) {
            Some(changes) => {
                let result = with_changes(old, &changes).unwrap();
                assert_eq!(diff(&result, new).as_deref(), Some("()"), "{changes}");
            }
            None => assert_ne!(std::mem::discriminant(old), std::mem::discriminant(new)),
        }
    }
    let nearer = with_changes(&parts[1], "(lens: (near: 0.2))").unwrap();
    assert_eq!(diff(&parts[1], &nearer).unwrap(), "(lens: (near: 0.2))");
    assert!(with_changes(&parts[1], "(radus: 2)").unwrap_err().message.contains("radius"));
}

#[test]
fn a_change_to_a_map_can_take_an_entry_away() {
    let controls = ControlSettings::default().with_action("jump", Button::Space);
    let changed = with_changes(&controls, r#"(actions: { "duck": () })"#).unwrap();
    assert_eq!(Vec::from_iter(changed.actions.keys()), ["duck"]);
}

#[test]
fn an_error_has_a_kind_to_act_on() {
    let kind = |path, value| with_field(&OrbitSettings::default(), path, value).unwrap_err().kind;
    assert_eq!(kind("radus", "1"), LoadErrorKind::UnknownPath);
    assert_eq!(kind("lens", "(naer: 1)"), LoadErrorKind::UnknownField);
    assert_eq!(kind("radius", "-1"), LoadErrorKind::Other);
}

#[test]
fn every_encoding_that_the_release_read_gives_the_same_text() {
    let text = "(\"größe\u{85}\",\n2,\n3)";
    let saved = text.replacen('\n', "\r\n", 1).replace("2,\n", "2,\r");
    let mut files = vec![saved.chars().map(|letter| letter as u8).collect::<Vec<_>>()];
    for saved in [saved.clone(), format!("\u{feff}{saved}")] {
        files.push(saved.encode_utf16().flat_map(u16::to_le_bytes).collect());
        files.push(saved.encode_utf16().flat_map(u16::to_be_bytes).collect());
        files.push(saved.into_bytes());
    }
    files.iter().for_each(|bytes| assert_eq!(decode(bytes), text, "{bytes:?}"));
}
