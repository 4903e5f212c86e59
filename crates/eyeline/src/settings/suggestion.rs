//! Messages about a word that is not known.

use eyeline_math::SettingsError;

/// The error for a setting that has this `name` in place of one of the `known` ones.
#[must_use]
pub fn unknown_name(name: &str, known: &[impl AsRef<str>]) -> SettingsError {
    SettingsError::new(format!("names {name:?}, which is not there{}", suggestion(name, known)))
}

/// The end of a message about the unknown word `found`: the likeliest of `known`, or a list of them.
#[must_use]
pub fn suggestion(found: &str, known: &[impl AsRef<str>]) -> String {
    suggest(found, &known.iter().map(AsRef::as_ref).collect::<Vec<_>>())
}

fn suggest(found: &str, known: &[&str]) -> String {
    // Comparing takes the product of two lengths.
    let start_of = |word: &str| word[..word.floor_char_boundary(100)].to_lowercase();
    let found = start_of(found);
    let likeness = |word: &str| {
        let word = start_of(word);
        let is_part = word.ends_with(&found)
            || word.starts_with(&found)
            || found.starts_with(&word) && word.len() > 2;
        strsim::normalized_damerau_levenshtein(&found, &word) + if is_part { 0.5 } else { 0.0 }
    };
    let words = || known.iter().copied();
    match words().rev().max_by(|a, b| likeness(a).total_cmp(&likeness(b))) {
        Some(best) if likeness(best) >= 0.55 => format!("; did you mean `{best}`?"),
        Some(_) if known.len() <= 30 => format!(
            "; the choices are {}",
            words().map(|word| format!("`{word}`")).collect::<Vec<_>>().join(", ")
        ),
        _ => String::new(),
    }
}
