//! Values and moves as text.

use super::evaluation::{Escape, fault};
use super::{Cell, Game, Move, Text, TextPart, Value};
use crate::diagnostic::Span;
use crate::ir::RuleId;

/// The most bytes in a text: room for the longest list of cells.
const MAX_TEXT: usize = 1 << 16;

impl From<String> for Text {
    fn from(literal: String) -> Self {
        Self(vec![TextPart::Literal(literal)])
    }
}

impl Text {
    fn push(&mut self, literal: &str) {
        match self.0.last_mut() {
            Some(TextPart::Literal(last)) => last.push_str(literal),
            _ => self.0.push(TextPart::Literal(literal.to_owned())),
        }
    }

    /// The most bytes that it can take to write, if that is within the limit.
    pub(super) fn check_length(&self, span: Span) -> Result<usize, Escape> {
        let length = |part: &TextPart| match part {
            TextPart::Literal(literal) => literal.len(),
            TextPart::AnyOf(_) => "nowhere".len(),
        };
        match self.0.iter().map(length).sum() {
            length @ ..=MAX_TEXT => Ok(length),
            _ => fault(span, format!("a text holds at most {MAX_TEXT} bytes")),
        }
    }
}

/// What stands between moves, and between the items of a setting.
pub(crate) fn is_separator(character: char) -> bool {
    character.is_whitespace() || character == ','
}

/// 1 is `a`, 26 is `z`, 27 is `aa`.
pub(super) fn letters(mut number: i64) -> String {
    let mut letters = String::new();
    while number > 0 {
        letters.insert(0, char::from(b'a' + ((number - 1) % 26) as u8));
        number = (number - 1) / 26;
    }
    letters
}

impl Game {
    pub fn cell_name(&self, cell: Cell) -> String {
        format!("r{}c{}", cell / self.columns + 1, cell % self.columns + 1)
    }

    /// Reads a cell's name from the front of `text`, in either case, and gives the rest.
    pub(super) fn read_cell<'t>(&self, text: &'t str) -> Option<(Cell, &'t str)> {
        let number = |text: &'t str, letter: [char; 2]| {
            let text = text.strip_prefix(letter)?;
            let (digits, rest) = text.split_at(text.bytes().take_while(u8::is_ascii_digit).count());
            Some((digits.parse::<i64>().ok()?, rest))
        };
        let (row, rest) = number(text, ['r', 'R'])?;
        let (column, rest) = number(rest, ['c', 'C'])?;
        Some((self.cell_at(row - 1, column - 1)?, rest))
    }

    /// The text that `{EXPR}` gives.
    pub fn value_text(&self, value: &Value) -> String {
        match value {
            Value::Int(number) => number.to_string(),
            Value::Bool(truth) => truth.to_string(),
            Value::Cell(cell) => cell.map_or_else(|| "nowhere".to_owned(), |cell| self.cell_name(cell)),
            Value::Set(set) => self.value_text(&Value::Cell(set.first_one())),
            Value::Direction(direction) => self.script.directions[direction.index()].name.clone(),
            Value::Colour(colour) => self.script.colours[colour.index()].glyph.clone(),
            Value::List(items) => items.iter().map(|item| self.value_text(item)).collect::<Vec<_>>().join(","),
            Value::Text(text) => self.written(text),
            Value::Grid(grid) => self.grid_rows(grid).join("/"),
        }
    }

    pub(super) fn written(&self, text: &Text) -> String {
        let mut written = String::new();
        for part in &text.0 {
            match part {
                TextPart::Literal(literal) => written.push_str(literal),
                TextPart::AnyOf(set) => written.push_str(&self.value_text(&Value::Cell(set.first_one()))),
            }
        }
        written
    }

    pub(super) fn append_text(&self, text: &mut Text, value: &Value) {
        match value {
            Value::Set(set) if set.any() => text.0.push(TextPart::AnyOf(set.clone())),
            Value::List(items) => {
                for (index, item) in items.iter().enumerate() {
                    if index > 0 {
                        text.push(",");
                    }
                    self.append_text(text, item);
                }
            }
            Value::Text(other) => other.0.iter().for_each(|part| match part {
                TextPart::Literal(literal) => text.push(literal),
                TextPart::AnyOf(_) => text.0.push(part.clone()),
            }),
            _ => text.push(&self.value_text(value)),
        }
    }

    pub fn notation(&self, mv: &Move) -> String {
        self.written(&self.spelling(mv.rule, &mv.choices, mv.text.as_ref()))
    }

    /// How a move is written. Separators at its ends could not be read back, so they are dropped.
    pub(super) fn spelling(&self, rule: RuleId, choices: &[Value], notation: Option<&Text>) -> Text {
        let name = &self.script.rules[rule.index()].name;
        let by_choices = || {
            let mut text = Text::default();
            if self.script.rules.len() > 1 {
                text.push(name);
            }
            for choice in choices {
                if !text.0.is_empty() {
                    text.push(":");
                }
                self.append_text(&mut text, choice);
            }
            trimmed(text)
        };
        notation.cloned().and_then(trimmed).or_else(by_choices).unwrap_or_else(|| Text::from(name.clone()))
    }
}

/// Without separators at its ends, unless that leaves nothing.
fn trimmed(mut text: Text) -> Option<Text> {
    if let Some(TextPart::Literal(first)) = text.0.first_mut() {
        first.drain(..first.len() - first.trim_start_matches(is_separator).len());
    }
    if let Some(TextPart::Literal(last)) = text.0.last_mut() {
        last.truncate(last.trim_end_matches(is_separator).len());
    }
    text.0.retain(|part| !matches!(part, TextPart::Literal(literal) if literal.is_empty()));
    (!text.0.is_empty()).then_some(text)
}
