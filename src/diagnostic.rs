//! Errors as data: what went wrong, where, and what to try.

use std::fmt;
use std::sync::Arc;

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
    /// gridply caught itself in a contradiction.
    Internal,
}

/// Anything that can go wrong. Displaying it gives the whole message, with its place as `FILE:LINE`.
#[derive(Clone, Debug)]
pub struct Error(Box<Details>);

#[derive(Clone, Debug)]
struct Details {
    kind: ErrorKind,
    message: String,
    file: Option<String>,
    line: Option<usize>,
    excerpt: Option<(Arc<Source>, Span)>,
    notes: Vec<String>,
    help: Option<String>,
}

impl Error {
    pub(crate) fn new(kind: ErrorKind, message: impl Into<String>) -> Self {
        let message = message.into();
        Self(Box::new(Details { kind, message, file: None, line: None, excerpt: None, notes: Vec::new(), help: None }))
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

    /// Adds context, such as the board on which a rule failed.
    pub(crate) fn with_note(mut self, note: impl Into<String>) -> Self {
        self.0.notes.push(note.into());
        self
    }

    pub(crate) fn with_help(mut self, help: impl Into<String>) -> Self {
        self.0.help = Some(help.into());
        self
    }

    /// The broad cause.
    pub fn kind(&self) -> ErrorKind {
        self.0.kind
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
}

impl fmt::Display for Error {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        match (self.file(), self.line()) {
            (Some(file), Some(line)) => write!(out, "{file}:{line}: ")?,
            (Some(file), None) => write!(out, "{file}: ")?,
            _ => {}
        }
        write!(out, "{}", self.message())?;
        for note in &self.0.notes {
            write!(out, "\nnote: {note}")?;
        }
        self.0.help.iter().try_for_each(|help| write!(out, "\nhelp: {help}"))
    }
}

impl std::error::Error for Error {}
