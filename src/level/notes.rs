//! What the lines around a board say about it: its title and its settings.

use super::board::{Setting, SettingValue};
use super::format::Format;
use super::prose::{Prose, field};
use super::words::{excerpt, fault};
use crate::diagnostic::{Error, nearest};

#[derive(Default)]
pub(super) struct Notes {
    pub title: Option<String>,
    /// The title came from a `Title:` line, which no other text replaces.
    pub title_is_declared: bool,
    /// Another title has come since, so that line may have named the whole pack.
    pub title_is_far: bool,
    /// The warning to give if the last text above the board is the name of a grid.
    pub label: Option<Error>,
    /// The paragraph being read has given a title already.
    paragraph_has_title: bool,
    pub settings: Vec<Setting>,
    /// The first fault in the level.
    pub error: Option<Error>,
    /// A `word = value` line like no setting's name: a fault if its paragraph holds a board, and otherwise just text.
    unknown: Option<Error>,
}

impl Notes {
    pub fn fail(&mut self, error: Error) {
        self.error.get_or_insert(error);
    }

    pub fn end_paragraph(&mut self) {
        self.paragraph_has_title = false;
        self.unknown = None;
    }

    /// Says that the paragraph being read holds the board.
    pub fn touch_board(&mut self) {
        if let Some(error) = self.unknown.take() {
            self.fail(error);
        }
    }

    /// The title is the first line of the last paragraph before the board.
    pub fn text_before(&mut self, prose: &Prose) {
        if self.declare_title(prose) {
            self.paragraph_has_title = true;
        } else if !self.paragraph_has_title && is_title(prose) {
            (self.paragraph_has_title, self.title_is_far) = (true, self.title_is_declared);
            if !self.title_is_declared {
                self.title = Some(prose.content.clone());
            }
        }
    }

    pub fn text_after(&mut self, prose: &Prose) {
        if !self.declare_title(prose) && self.title.is_none() && prose.is_comment && is_title(prose) {
            self.title = Some(prose.content.clone());
        }
    }

    fn declare_title(&mut self, prose: &Prose) -> bool {
        let Some(title) = declared_title(prose) else { return false };
        self.title = Some(title.to_owned());
        (self.title_is_declared, self.title_is_far) = (true, false);
        true
    }

    pub fn has(&self, name: &str) -> bool {
        self.settings.iter().any(|setting| setting.name == name)
    }

    pub fn add(&mut self, setting: Setting) {
        let Some(earlier) = self.settings.iter().find(|earlier| earlier.name == setting.name) else {
            return self.settings.push(setting);
        };
        let (first, second) = (earlier.line.min(setting.line), earlier.line.max(setting.line));
        self.fail(fault(second, format!("`{}` is given for this level on line {first} too", setting.name)));
    }

    /// Takes a line `name = value`.
    pub fn assign(&mut self, format: &Format, line: usize, name: String, value: String) {
        match format.settings.iter().find(|setting| setting.name == name) {
            Some(setting) if setting.is_grid => {
                let help = format!("write `{name}:` on a line of its own, and the rows below it");
                self.fail(fault(line, format!("`{name}` is a grid")).with_help(help));
            }
            Some(_) if value.is_empty() => self.fail(fault(line, format!("`{name}` has no value"))),
            Some(_) => self.add(Setting { name, value: SettingValue::Text(value), line }),
            None => {
                let error = fault(line, format!("this puzzle has no setting `{}`", excerpt(&name)));
                let names: Vec<&str> = format.settings.iter().map(|setting| setting.name.as_str()).collect();
                if let Some(meant) = nearest(&name, names.iter().copied()) {
                    return self.fail(error.with_help(format!("did you mean `{meant}`?")));
                }
                let known =
                    if names.is_empty() { "it has none".to_owned() } else { format!("it has {}", names.join(", ")) };
                self.unknown
                    .get_or_insert(error.with_help(format!("{known}; if this line is a title, start it with `// `")));
            }
        }
    }
}

pub(super) fn declared_title(prose: &Prose) -> Option<&str> {
    field(&prose.content)
        .filter(|(key, title)| key.eq_ignore_ascii_case("title") && !title.is_empty())
        .map(|(_, title)| title)
}

/// Whether the text could name a level, unlike `Author: Someone` or a rule of dashes.
pub(super) fn is_title(prose: &Prose) -> bool {
    field(&prose.content).is_none() && prose.content.contains(char::is_alphanumeric)
}
