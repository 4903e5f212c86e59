//! Errors that name the place and the cause.

use std::fmt;
use std::io;
use std::ops::Range;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use eyeline_math::SettingsError;
use ron::error::{Error, Position, SpannedError};

use super::{Document, Node, suggestion};

/// What is wrong with a text, and where.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct LoadError {
    /// The cause, with a suggestion if there is one.
    pub message: String,
    /// The bytes at fault.
    pub span: Range<usize>,
    /// Their line, from 1.
    pub line: usize,
    /// Their column in characters, from 1.
    pub column: usize,
    /// For a program to act on; the wording of `message` may change.
    pub kind: LoadErrorKind,
}

/// The kind of a [`LoadError`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum LoadErrorKind {
    /// The text has a field that its block does not.
    UnknownField,
    /// The path given to [`with_field`](super::with_field) leads to no setting.
    UnknownPath,
    /// Anything else.
    Other,
}

impl LoadError {
    /// An error about the bytes `span` of `text`.
    #[must_use]
    pub fn new(text: &str, span: Range<usize>, message: impl Into<String>) -> Self {
        let before = text.get(..span.start).unwrap_or(text);
        let line_start = before.rfind('\n').map_or(0, |index| index + 1);
        Self::on_line(text, before.matches('\n').count() + 1, line_start, span, message.into())
    }

    pub(super) fn on_line(
        text: &str,
        line: usize,
        line_start: usize,
        span: Range<usize>,
        message: String,
    ) -> Self {
        let column =
            text.get(line_start..span.start).unwrap_or(&text[line_start..]).chars().count() + 1;
        Self { message: without_middle(message), span, line, column, kind: LoadErrorKind::Other }
    }

    /// The same cause, placed at the whole of another text.
    pub(super) fn about_all_of(self, text: &str) -> Self {
        Self { span: 0..text.len(), line: 1, column: 1, ..self }
    }

    /// Places a [`SettingsError`] in the RON text that the settings came from.
    pub(super) fn from_settings(text: &str, error: &SettingsError) -> Self {
        let span = Document::new(text).root().nearest(&error.path).0.first_line();
        Self::new(text, span, error.to_string())
    }

    pub(super) fn from_ron(text: &str, error: &SpannedError) -> Self {
        let (start, end) =
            (offset(text, error.span.start), offset(text, error.span.end).min(text.len()));
        let marked = &text[start.min(end)..end];
        let start = end - marked.trim_start().len();
        // ron starts a string's span after its opening quote.
        let span = start - usize::from(marked.ends_with('"') && text[..start].ends_with('"'))..end;
        let is_unclosed = matches!(error.code, Error::ExpectedStructLikeEnd);
        let surplus = if is_unclosed { too_many(&Document::new(text), end) } else { None };
        let message = match &error.code {
            Error::NoSuchStructField { expected, found, .. } => {
                format!("there is no field `{found}`{}", suggestion(found, expected))
            }
            Error::NoSuchEnumVariant { expected, found, .. } => {
                format!("`{found}` is not known here{}", suggestion(found, expected))
            }
            Error::MissingStructField { field, .. } => format!("the field `{field}` is missing"),
            Error::DuplicateStructField { field, .. } => {
                format!("the field `{field}` is given twice")
            }
            Error::Message(message) => message.clone(),
            // ron allows 128, and counts most levels twice.
            Error::ExceededRecursionLimit => "this is nested beyond the limit of 64 levels".into(),
            _ if text.trim().is_empty() => "the file is empty".into(),
            Error::Eof => "the text ends before every bracket is closed".into(),
            Error::ExpectedIdentifier if text[start..].starts_with('"') => {
                "a name belongs here, without quotes".into()
            }
            Error::SuggestRawIdentifier(value) if is_lone_number(text, start, value) => {
                "a name belongs here, not a number. A kind has its numbers in brackets after its name".into()
            }
            Error::ExpectedIdentifier | Error::SuggestRawIdentifier(_)
                if text[..start].trim_end().ends_with('(') =>
            {
                "a field's name belongs here: this block is written `(name: value, ..)`".into()
            }
            Error::ExpectedIdentifier if text[start..].starts_with('(') => {
                "the name of a kind belongs before this bracket".into()
            }
            Error::ExpectedComma | Error::ExpectedStructLikeEnd
                if is_within_fraction(text, end) =>
            {
                "a whole number belongs here".into()
            }
            _ if starts_with_field(&text[start..]) && text[..start].trim_end().ends_with('(') => {
                "a value belongs here: these are written in order, without names".into()
            }
            Error::ExpectedDifferentLength { expected, found } => {
                match expected.strip_prefix("a tuple of size ") {
                    Some(wanted) => miscounted(
                        &around(&Document::new(text), end.saturating_sub(1)),
                        wanted,
                        *found,
                    ),
                    None => format!("this has {found} values, and must be {expected}"),
                }
            }
            Error::ExpectedStructLikeEnd if surplus.is_some() => surplus.unwrap_or_default(),
            other => match decimal_comma(text, end) {
                Some(number) => {
                    let message = format!(
                        "`{}` has a decimal comma; write `{}`",
                        &text[number.clone()],
                        text[number.clone()].replace(',', ".")
                    );
                    return Self::new(text, number, message);
                }
                None => lower_first(&other.to_string()),
            },
        };
        let kind = match error.code {
            Error::NoSuchStructField { .. } => LoadErrorKind::UnknownField,
            _ => LoadErrorKind::Other,
        };
        Self { kind, ..Self::new(text, span, message) }
    }
}

impl fmt::Display for LoadError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "line {}, column {}: {}", self.line, self.column, self.message)
    }
}

impl std::error::Error for LoadError {}

/// What is wrong with a settings file, or with one that it starts from.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct FileError {
    /// The file that holds the fault.
    pub path: PathBuf,
    /// The cause.
    pub message: String,
    place: Option<Box<(Arc<str>, LoadError)>>,
}

impl FileError {
    pub(super) fn unreadable(path: &Path, error: &io::Error) -> Self {
        Self { path: path.to_owned(), message: format!("can't be read: {error}"), place: None }
    }

    pub(super) fn placed(path: &Path, text: Arc<str>, error: LoadError) -> Self {
        Self {
            path: path.to_owned(),
            message: error.message.clone(),
            place: Some(Box::new((text, error))),
        }
    }

    /// The file's text and the fault's place in it, unless it could not be read.
    #[must_use]
    pub fn place(&self) -> Option<(&str, &LoadError)> {
        self.place.as_deref().map(|(text, error)| (&**text, error))
    }
}

impl fmt::Display for FileError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}", self.path.display())?;
        if let Some((_, error)) = self.place() {
            write!(f, ":{}:{}", error.line, error.column)?;
        }
        write!(f, ": {}", self.message)
    }
}

impl std::error::Error for FileError {}

/// A message may quote the user's text, which can be of any length.
fn without_middle(mut message: String) -> String {
    const KEPT: usize = 1000;
    if message.len() > 2 * KEPT {
        let middle =
            message.floor_char_boundary(KEPT)..message.ceil_char_boundary(message.len() - KEPT);
        message.replace_range(middle, "...");
    }
    message
}

/// The innermost value in brackets that has the byte `at`.
fn around(document: &Document, at: usize) -> Node<'_> {
    let holds = |it: &Node<'_>| it.item.value.contains(&at) && it.text().ends_with([')', ']', '}']);
    let mut node = document.root();
    // ron gives up at this depth, and each level here reads the rest of the text again.
    for _ in 0..64 {
        let Some(child) = node.children().into_iter().find(holds) else { break };
        node = child;
    }
    node
}

fn miscounted(list: &Node<'_>, wanted: impl fmt::Display, found: usize) -> String {
    match list.name() {
        "" => format!("{wanted} values belong in these brackets, not {found}"),
        name => format!("`{name}` takes {wanted} values, not {found}"),
    }
}

/// If a value starts where a bracket should have closed, and no decimal comma explains it.
fn too_many(document: &Document, failed_at: usize) -> Option<String> {
    let list = around(document, failed_at.checked_sub(1)?);
    let values = list.children();
    let wanted = values.iter().position(|it| it.item.value.start == failed_at)?;
    let is_own =
        |number: Range<usize>| around(document, number.start).item.value == list.item.value;
    let has_comma = decimal_comma(document.text(), failed_at).is_some_and(is_own);
    (wanted > 1 && !has_comma).then(|| miscounted(&list, wanted, values.len()))
}

/// Whether the `value` at `start` is a number, and neither the first of several in round brackets nor the
/// end of one with a decimal comma. Those have messages of their own.
fn is_lone_number(text: &str, start: usize, value: &str) -> bool {
    let after = text.get(start + value.len()..).unwrap_or_default();
    let is_first = text[..start].trim_end().ends_with('(') && !after.trim_start().starts_with(')');
    let is_decimals = decimal_comma(text, start).is_some_and(|number| number.contains(&start));
    value.parse::<f64>().is_ok() && !is_first && !is_decimals
}

/// Whether reading stopped at the decimal point of a number such as `1.5`.
fn is_within_fraction(text: &str, failed_at: usize) -> bool {
    let (before, after) = text.split_at(failed_at);
    let digits_start = before.trim_end_matches(|it: char| it.is_ascii_digit());
    after.starts_with('.') && digits_start.len() < before.len() && !digits_start.ends_with('.')
}

fn starts_with_field(text: &str) -> bool {
    let rest = text.trim_start_matches(|letter: char| letter.is_ascii_lowercase() || letter == '_');
    rest.len() < text.len() && rest.starts_with(':')
}

fn lower_first(message: &str) -> String {
    let mut letters = message.chars();
    letters.next().into_iter().flat_map(char::to_lowercase).chain(letters).collect()
}

fn offset(text: &str, Position { line, col }: Position) -> usize {
    let start: usize = text.split_inclusive('\n').take(line.saturating_sub(1)).map(str::len).sum();
    text[start..]
        .char_indices()
        .nth(col.saturating_sub(1))
        .map_or(text.len(), |(index, _)| start + index)
}

/// A number such as `1,5` just before where reading failed, in a value that otherwise spaces its commas.
fn decimal_comma(text: &str, failed_at: usize) -> Option<Range<usize>> {
    let bytes = text.as_bytes();
    let start = text[..failed_at].rfind([':', '\n']).map_or(0, |index| index + 1);
    let digit = |index: usize| bytes.get(index).is_some_and(u8::is_ascii_digit);
    let comma = (start.max(1)..(failed_at + 1).min(bytes.len()))
        .rfind(|&at| bytes[at] == b',' && digit(at - 1) && digit(at + 1))?;
    let first = (0..comma).rev().take_while(|index| digit(*index)).last()?;
    let end = (comma + 1..).find(|index| !digit(*index))?;
    let is_in_tight_list =
        text[..first].trim_end_matches('-').ends_with([',', '.']) || bytes.get(end) == Some(&b'.');
    (!is_in_tight_list).then_some(first..end)
}
