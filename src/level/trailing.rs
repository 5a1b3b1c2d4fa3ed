//! Which of the lines between two boards belong to the upper one.

use std::io::Read;
use std::sync::Arc;

use super::board::REACH;
use super::doubts;
use super::format::Dialect;
use super::line::{Kind, Line};
use super::notes::{Notes, declared_title, is_title};
use super::prose::field;
use super::window::Window;

impl<R: Read> Window<R> {
    /// Whether the next line belongs to the board above it, whose first `leading` settings came before it.
    pub fn is_trailing(&mut self, notes: &Notes, leading: usize, titles_lead: bool) -> bool {
        let format = Arc::clone(&self.format);
        let Some(line) = self.peek(0) else { return false };
        // With no blank line between boards, a title or a repeated setting starts the next level.
        let could_lead = match &line.kind {
            Kind::Boundary | Kind::MisspeltGrid(_) => return true,
            Kind::Blank => return self.awaits_grid(notes) || (!titles_lead && self.awaits_title(notes)),
            Kind::Setting { name, .. } | Kind::GridSetting(name) => {
                notes.settings[..leading].iter().any(|setting| setting.name == *name)
            }
            Kind::Prose(prose) if !is_title(prose) && doubts::about_label(&format, line).is_some() => {
                let names_next =
                    self.peek(1).is_some_and(|next| next.starts_board() || matches!(next.kind, Kind::Boundary));
                return !names_next && !self.is_row(0, None);
            }
            Kind::Prose(prose) => is_title(prose) || (notes.title_is_declared && declared_title(prose).is_some()),
            _ => return false,
        };
        !(self.is_row(0, None) || (could_lead && self.touches_next_board(0)))
    }

    fn touches_next_board(&mut self, start: usize) -> bool {
        let is_note = |line: &Line| matches!(line.kind, Kind::Prose(_) | Kind::Setting { .. } | Kind::Boundary);
        let end = (start..start + REACH).find(|&index| !self.peek(index).is_some_and(is_note));
        end.and_then(|end| self.peek(end)).is_some_and(Line::starts_board)
    }

    /// Whether the blank lines ahead lead to a grid setting that the level still lacks.
    fn awaits_grid(&mut self, notes: &Notes) -> bool {
        if self.format.settings.iter().all(|setting| !setting.is_grid || notes.has(&setting.name)) {
            return false;
        }
        match self.past_blanks().and_then(|next| self.peek(next)).map(|line| &line.kind) {
            Some(Kind::GridSetting(name)) => !notes.has(name),
            kind => matches!(kind, Some(Kind::MisspeltGrid(_))),
        }
    }

    /// Whether the blank lines ahead lead to SOK notes with the title that the level still lacks.
    fn awaits_title(&mut self, notes: &Notes) -> bool {
        if !self.format.has(Dialect::Xsb) || (notes.title_is_declared && !notes.title_is_far) {
            return false;
        }
        let Some(start) = self.past_blanks() else { return false };
        let mut is_title = |index| {
            let note = self.peek(index)?.prose().filter(|prose| !prose.is_comment && field(&prose.content).is_some());
            Some(declared_title(note?).is_some())
        };
        (start..start + REACH).map_while(&mut is_title).any(|found| found) && !self.touches_next_board(start)
    }
}
