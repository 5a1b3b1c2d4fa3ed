//! One version of a script that is open in the editor.

use serde_json::{Value, json};

use super::findings::Findings;
use super::text::EditedText;
use crate::diagnostic::{Error, Severity};
use crate::ir::{self, Outline};
use crate::model::Interrupt;
use crate::solve::Puzzle;

pub(super) struct Document {
    pub uri: String,
    /// As the editor numbers it, and as the server does.
    pub version: Value,
    pub serial: u64,
    pub text: EditedText,
    pub outline: Outline,
    pub findings: Findings,
    /// Triggered when the document is dropped.
    pub obsolete: Interrupt,
}

impl Document {
    /// Also gives the puzzle, if the script compiles.
    pub fn new(uri: &str, text: &str, version: Value, serial: u64) -> (Self, Option<Puzzle>) {
        let text = EditedText::new(text);
        let compiled = Puzzle::compile(uri.rsplit('/').next().unwrap_or(uri), &text.whole);
        let diagnostics = compiled.as_ref().err().map(|error| error.all().to_vec()).unwrap_or_default();
        let (outline, findings) = (ir::outline(&text.whole), Findings { diagnostics, levels: Vec::new() });
        (Self { uri: uri.into(), version, serial, text, outline, findings, obsolete: Interrupt::new() }, compiled.ok())
    }

    pub fn diagnostics(&self) -> Vec<Value> {
        let diagnostic = |error: &Error| {
            let bytes = error.span().unwrap_or_else(|| self.text.numbered_line(error.line().unwrap_or(1)));
            let mut message = error.message().to_owned();
            message.extend(error.notes().iter().map(|note| format!("\nnote: {note}")));
            message.extend(error.help().map(|help| format!("\nhelp: {help}")));
            message.retain(|letter| letter == '\n' || !letter.is_control());
            let severity = if error.severity() == Severity::Error { 1 } else { 2 };
            json!({"range": self.text.range(bytes), "severity": severity, "source": "gridply", "message": message})
        };
        self.findings.diagnostics.iter().map(diagnostic).collect()
    }
}

impl Drop for Document {
    fn drop(&mut self) {
        self.obsolete.trigger();
    }
}
