use std::fmt;
use std::path::{Path, PathBuf};

use annotate_snippets::renderer::{DEFAULT_ERROR_STYLE, Style};
use annotate_snippets::{AnnotationKind, Level, Renderer, Snippet};
use eyeline::settings::{FileError, LoadError};

/// Something wrong with a file or with what it expects. It displays as a compiler's error does,
/// and with `{:#}` in colour.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Problem {
    /// The file.
    pub path: PathBuf,
    /// The cause.
    pub message: String,
    /// The line, from 1, if the fault has a place.
    pub line: Option<usize>,
    /// That line's text, and the bytes of it to mark.
    excerpt: Option<Box<(String, std::ops::Range<usize>)>>,
}

impl Problem {
    /// About a file as a whole.
    #[must_use]
    pub fn new(path: impl AsRef<Path>, message: impl fmt::Display) -> Self {
        Self {
            path: path.as_ref().to_owned(),
            message: message.to_string(),
            line: None,
            excerpt: None,
        }
    }

    /// About a place in the file's `text`.
    #[must_use]
    pub fn at(path: impl AsRef<Path>, text: &str, error: LoadError) -> Self {
        let from = text.floor_char_boundary(error.span.start);
        let start = text[..from].rfind('\n').map_or(0, |index| index + 1);
        let line = text[start..].lines().next().unwrap_or("");
        let marked = (from - start).min(line.len())
            ..line.floor_char_boundary(error.span.end.max(from) - start);
        // Nothing further on is shown, and a line may be a whole file.
        let line = &line[..line.floor_char_boundary(marked.start + 1000)];
        let marked = marked.start..marked.end.min(line.len());
        Self {
            line: Some(error.line),
            excerpt: Some(Box::new((line.to_owned(), marked))),
            ..Self::new(path, error.message)
        }
    }
}

impl From<FileError> for Problem {
    fn from(error: FileError) -> Self {
        match error.place() {
            Some((text, place)) => Self::at(&error.path, text, place.clone()),
            None => Self::new(&error.path, &error.message),
        }
    }
}

impl fmt::Display for Problem {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let path = self.path.display().to_string();
        let Some((line, (text, marked))) = self.line.zip(self.excerpt.as_deref()) else {
            let style = if f.alternate() { DEFAULT_ERROR_STYLE } else { Style::new() };
            return write!(f, "{style}error{style:#}: {path}: {}", self.message);
        };
        let snippet = Snippet::source(text)
            .path(&path)
            .line_start(line)
            .annotation(AnnotationKind::Primary.span(marked.clone()));
        let renderer = if f.alternate() { Renderer::styled() } else { Renderer::plain() };
        f.write_str(&renderer.render(&[Level::ERROR.primary_title(&self.message).element(snippet)]))
    }
}

impl std::error::Error for Problem {}
