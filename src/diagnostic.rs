//! Errors as data: what went wrong, where, and what to try.

use std::borrow::Cow;
use std::fmt;
use std::ops::Range;
use std::sync::Arc;

use annotate_snippets::{AnnotationKind, Level, Renderer, Snippet};
use serde::{Serialize, Serializer};

/// A script's text and the name that errors call it by.
#[derive(Debug)]
pub(crate) struct Source {
    pub name: String,
    pub text: String,
}

impl Source {
    /// The line, from 1, on which `span` starts.
    pub fn line(&self, span: Span) -> usize {
        1 + self.text.bytes().take(span.start as usize).filter(|&byte| byte == b'\n').count()
    }
}

/// A range of bytes in a [`Source`].
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub(crate) struct Span {
    pub start: u32,
    pub end: u32,
}

impl Span {
    /// From the start of this span to the end of another.
    pub fn to(self, last: Self) -> Self {
        Self { start: self.start, end: last.end }
    }
}

/// The broad cause of an [`Error`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum ErrorKind {
    /// The script does not compile.
    Script,
    /// A level or another input file is malformed, or the script refuses it.
    Input,
    /// The script failed while it ran, as by dividing by zero.
    Rule,
    /// An option is wrong, such as the name of a hint.
    Usage,
    /// A file could not be read or written.
    Io,
    /// A limit or an interrupt ended the work before it had any result.
    Stopped,
    /// gridply caught itself in a contradiction.
    Internal,
}

/// Whether an [`Error`] stops the work.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Severity {
    /// It does.
    Error,
    /// It does not, but something is probably not as its author meant.
    Warning,
}

/// Anything that can go wrong, or a warning of it. Displaying it gives the whole message, from `error: ` or `warning: `
/// on, with its place as `FILE:LINE`.
///
/// A script may have several mistakes. Its error displays them all, lists them in [`all`](Self::all), and otherwise
/// speaks of the first.
#[derive(Clone, Debug)]
pub struct Error(Box<Details>);

#[derive(Clone, Debug)]
struct Details {
    kind: ErrorKind,
    severity: Severity,
    message: String,
    file: Option<String>,
    line: Option<usize>,
    excerpt: Option<(Arc<Source>, Span)>,
    level: Option<(usize, Option<String>)>,
    notes: Vec<String>,
    help: Option<String>,
    /// Empty unless there are several.
    all: Vec<Error>,
}

impl Error {
    pub(crate) fn new(kind: ErrorKind, message: impl Into<String>) -> Self {
        let (severity, message, notes, all) = (Severity::Error, message.into(), Vec::new(), Vec::new());
        let (file, line, excerpt, level, help) = (None, None, None, None, None);
        Self(Box::new(Details { kind, severity, message, file, line, excerpt, level, notes, help, all }))
    }

    /// One error that stands for all of these, if there are any.
    pub(crate) fn gather(all: Vec<Self>) -> Option<Self> {
        let mut first = all.first()?.clone();
        if all.len() > 1 {
            first.0.all = all;
        }
        Some(first)
    }

    pub(crate) fn into_warning(mut self) -> Self {
        self.0.severity = Severity::Warning;
        self
    }

    /// Places the error in a script, to be shown with a caret.
    pub(crate) fn at(self, source: &Arc<Source>, span: Span) -> Self {
        let mut error = self.in_file(&source.name, Some(source.line(span)));
        error.0.excerpt = Some((source.clone(), span));
        error
    }

    pub(crate) fn in_file(mut self, file: &str, line: Option<usize>) -> Self {
        self.0.file = Some(file.to_owned());
        self.0.line = line;
        self
    }

    pub(crate) fn in_level(mut self, position: usize, title: Option<String>) -> Self {
        self.0.level = Some((position, title));
        self
    }

    /// Adds context, such as the board on which a rule failed.
    pub(crate) fn with_note(mut self, note: impl Into<String>) -> Self {
        self.0.notes.push(note.into());
        self
    }

    pub(crate) fn with_help(mut self, help: impl Into<String>) -> Self {
        self.0.help = Some(help.into());
        self
    }

    /// Each mistake by itself, in the script's order. None follows from another.
    ///
    /// ```
    /// let script = "tile gem = \"o\"\nmove take(c in gem) { remove d }\ngoal none(gemm)\n";
    /// let error = gridply::Puzzle::compile("gems.puzzle", script).unwrap_err();
    /// let [first, second] = error.all() else { panic!("{error}") };
    /// assert_eq!((first.line(), first.message()), (Some(2), "unknown name `d`"));
    /// assert_eq!((&script[second.span().unwrap()], second.help()), ("gemm", Some("did you mean `gem`?")));
    /// ```
    pub fn all(&self) -> &[Self] {
        if self.0.all.is_empty() { std::slice::from_ref(self) } else { &self.0.all }
    }

    /// The broad cause.
    pub fn kind(&self) -> ErrorKind {
        self.0.kind
    }

    /// Whether it is only a warning.
    pub fn severity(&self) -> Severity {
        self.0.severity
    }

    /// What went wrong, without its place.
    pub fn message(&self) -> &str {
        &self.0.message
    }

    /// The file at fault, if there is one.
    pub fn file(&self) -> Option<&str> {
        self.0.file.as_deref()
    }

    /// The line at fault, from 1, if there is one.
    pub fn line(&self) -> Option<usize> {
        self.0.line
    }

    /// For a level of a pack that could not be read or solved, its place in the file, from 1, and its title.
    pub fn level(&self) -> Option<(usize, Option<&str>)> {
        self.0.level.as_ref().map(|(position, title)| (*position, title.as_deref()))
    }

    /// The bytes at fault, if it points into a script. A byte-order mark does not count.
    pub fn span(&self) -> Option<Range<usize>> {
        self.0.excerpt.as_ref().map(|(_, span)| span.start as usize..span.end as usize)
    }

    pub(crate) fn notes(&self) -> &[String] {
        &self.0.notes
    }

    /// What to try, if anything comes to mind.
    pub fn help(&self) -> Option<&str> {
        self.0.help.as_deref()
    }

    /// The whole of the text that [`span`](Self::span) points into: the script, or a hint that was added to it.
    pub fn source_text(&self) -> Option<&str> {
        self.0.excerpt.as_ref().map(|(source, _)| source.text.as_str())
    }
}

impl fmt::Display for Error {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        if let [_, _, ..] = self.all() {
            return out.write_str(&self.all().iter().map(Self::to_string).collect::<Vec<_>>().join("\n\n"));
        }
        let (label, level) = match self.severity() {
            Severity::Error => ("error", Level::ERROR),
            Severity::Warning => ("warning", Level::WARNING),
        };
        let message = shorten(self.message(), MAX_MESSAGE);
        let help = self.0.help.as_deref().map(|help| shorten(help, MAX_MESSAGE));
        let mut text = match (&self.0.excerpt, self.file(), self.line()) {
            (Some((source, span)), ..) => with_caret(level, &message, source, *span),
            (None, Some(file), Some(line)) => format!("{label}: {file}:{line}: {message}"),
            (None, Some(file), None) => format!("{label}: {file}: {message}"),
            (None, None, _) => format!("{label}: {message}"),
        };
        text.extend(self.0.notes.iter().map(|note| format!("\nnote: {note}")));
        text.extend(help.map(|help| format!("\nhelp: {help}")));
        out.write_str(&text)
    }
}

impl std::error::Error for Error {}

/// As in the `diagnostics` of `gridply check --json`.
impl Serialize for Error {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let Details { severity, message, file, line, notes, help, .. } = &*self.0;
        let fields = serde_json::json!({
            "severity": severity, "message": message, "file": file, "line": line, "span": self.span(), "notes": notes,
            "help": help,
        });
        fields.serialize(serializer)
    }
}

/// The most bytes shown of a message, which may quote its input.
const MAX_MESSAGE: usize = 600;
/// The most bytes of a line shown on either side of the caret's start.
const MAX_CONTEXT: usize = 120;

fn shorten(text: &str, most: usize) -> Cow<'_, str> {
    if text.len() <= most {
        return text.into();
    }
    let (head, tail) = (text.floor_char_boundary(most / 2), text.ceil_char_boundary(text.len() - most / 2));
    format!("{}...{}", &text[..head], &text[tail..]).into()
}

/// Shows the line on which `span` starts.
fn with_caret(level: Level<'static>, message: &str, source: &Source, span: Span) -> String {
    let text = source.text.as_str();
    let start = text.floor_char_boundary(span.start as usize);
    let line_start = text[..start].rfind('\n').map_or(0, |end| end + 1);
    let line_end = start + text[start..].lines().next().map_or(0, str::len);
    let from = text.ceil_char_boundary(start.saturating_sub(MAX_CONTEXT).max(line_start));
    let to = text.floor_char_boundary(line_end.min(start + MAX_CONTEXT));
    let end = text.floor_char_boundary((span.end as usize).clamp(start, to));
    let before = if from > line_start { "..." } else { "" };
    let shown = format!("{before}{}{}", &text[from..to], if to < line_end { "..." } else { " " });
    let caret = before.len() + start - from..before.len() + end - from;

    let line = source.line(span);
    let place = |before: &str| format!("{}:{line}:{}", source.name, before.chars().count() + 1);
    let (shown_place, true_place) = (place(&shown[..caret.start]), place(&text[line_start..start]));
    let snippet = Snippet::source(&shown).path(&source.name).line_start(line);
    let report = level.primary_title(message).element(snippet.annotation(AnnotationKind::Primary.span(caret)));
    let rendered = Renderer::plain().term_width(usize::from(u16::MAX)).render(&[report]);
    let lines: Vec<&str> = rendered.lines().map(str::trim_end).collect();
    lines.join("\n").replacen(&shown_place, &true_place, 1)
}

/// The candidate that `word` is most likely a slip for.
pub(crate) fn nearest<'a>(word: &str, candidates: impl IntoIterator<Item = &'a str>) -> Option<&'a str> {
    let (word, most) = (word.to_lowercase(), (word.len() / 3).clamp(1, 3));
    let near = candidates.into_iter().filter(|other| other.len().abs_diff(word.len()) <= most && other.len() < 64);
    near.map(|other| (strsim::osa_distance(&word, &other.to_lowercase()), other))
        .filter(|&(distance, _)| distance <= most && distance < word.len())
        .min()
        .map(|(_, other)| other)
}
