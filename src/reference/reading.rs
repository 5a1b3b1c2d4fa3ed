//! Reading a move as a player writes it.

use std::cmp::Reverse;
use std::ops::ControlFlow;

use super::moves::{Attempt, Legality, Screen};
use super::text::is_separator;
use super::{Game, Move, State, Text, TextPart, Value};
use crate::ir::{Objective, RuleId};
use crate::level::{expand_run_lengths, is_one_letter, letters};
use crate::model::{Halt, Stop};

/// The legal moves that a refusal lists.
const EXAMPLES: usize = 8;

/// The characters of an unknown move that a refusal quotes.
const QUOTED: usize = 40;

/// The most bytes of moves that run lengths may stand for.
const LONGEST_RUNS: usize = 1 << 22;

#[derive(Clone, Copy, PartialEq, Eq)]
enum LetterCase {
    Exact,
    Any,
}

#[derive(Debug)]
pub(crate) enum Reading<'t> {
    /// The move, and the text after it and its separators.
    Legal(Move, &'t str),
    Illegal(Refusal),
    /// The text holds nothing but separators.
    End,
}

/// Why the front of a text is no legal move.
#[derive(Clone, Debug)]
pub(crate) struct Refusal {
    /// The move as it was written.
    pub written: String,
    /// A whole message, which quotes the move and names the script's `FILE:LINE` if a statement refused it.
    pub reason: String,
    /// The rule and the choices that are written so, for `Game::trace`.
    pub attempt: Option<(RuleId, Vec<Value>)>,
}

/// The attempts whose spellings match the front of a text, each with the length that it matches.
#[derive(Default)]
struct Matches {
    legal: Vec<(usize, Move)>,
    longest_refused: Option<(usize, Refusal)>,
    examples: Vec<String>,
    /// Some move, legal or not, is written otherwise than as one letter or sign.
    has_words: bool,
}

impl Game {
    /// Reads the move at the front of `text`: the longest spelling of a legal move.
    pub fn read_move<'t>(&self, state: &State, text: &'t str, stop: &Stop) -> Result<Reading<'t>, Halt> {
        self.read_move_in(LetterCase::Exact, state, text, stop)
    }

    /// For moves that are all in one letter case, which then tells nothing. The exact spelling still comes first.
    pub fn read_move_in_any_case<'t>(&self, state: &State, text: &'t str, stop: &Stop) -> Result<Reading<'t>, Halt> {
        let exact = self.read_move(state, text, stop)?;
        if !matches!(exact, Reading::Illegal(Refusal { attempt: None, .. })) {
            return Ok(exact);
        }
        self.read_move_in(LetterCase::Any, state, text, stop)
    }

    /// The moves that a text such as `3r2(uL)` stands for, if it starts with a run and each move here is one letter.
    pub fn expand_runs(&self, state: &State, text: &str, stop: &Stop) -> Result<Option<String>, Halt> {
        let starts_run =
            text.trim_start_matches(is_separator).starts_with(|first: char| first.is_ascii_digit() || first == '(');
        if !starts_run || self.matches(LetterCase::Exact, state, "", None, stop)?.has_words {
            return Ok(None);
        }
        // A wrapped line may end between a count and its move.
        Ok(expand_run_lengths(&text.replace(is_separator, ""), LONGEST_RUNS).ok().flatten())
    }

    fn read_move_in<'t>(
        &self,
        case: LetterCase,
        state: &State,
        text: &'t str,
        stop: &Stop,
    ) -> Result<Reading<'t>, Halt> {
        let text = text.trim_start_matches(is_separator);
        if text.is_empty() {
            return Ok(Reading::End);
        }
        let is_spelled = |rule, choices: &[Value], notation: Option<&Text>, _: &State| {
            self.matched_length(case, &self.spelling(rule, choices, notation), text).is_some()
        };
        let Matches { mut legal, longest_refused, .. } = self.matches(case, state, text, Some(&is_spelled), stop)?;
        // Where sets overlap, the move that is printed this way comes before one that may only be read so.
        let rank = |(length, found): &(usize, Move)| Reverse((*length, self.notation(found) == text[..*length]));
        legal.sort_by_cached_key(rank);

        // A word that spells a refused move in full is not taken for shorter moves run together.
        let ends_word = |length: usize| text[length..].chars().next().is_none_or(is_separator);
        if let Some((length, refusal)) = longest_refused
            && legal.first().is_none_or(|best| best.0 < length && ends_word(length))
        {
            return Ok(Reading::Illegal(refusal));
        }
        let unknown = |written: String, reason: &str| {
            let reason = format!("`{written}` {reason}");
            Ok(Reading::Illegal(Refusal { written, reason, attempt: None }))
        };
        let Some(best) = legal.first() else {
            let Matches { examples, has_words, .. } = self.matches(case, state, text, None, stop)?;
            let most = if has_words || examples.is_empty() { QUOTED } else { 1 };
            let word = letters(text).take_while(|letter| !letter.starts_with(is_separator)).take(most).collect();
            return unknown(word, &no_such_move(state, examples));
        };
        let mut equals = legal.iter().take_while(|other| rank(other) == rank(best));
        if equals.any(|other| other.1.state != best.1.state) {
            return unknown(text[..best.0].to_owned(), "is ambiguous: the script writes several moves that way");
        }
        let equals = legal.iter().take_while(|other| rank(other) == rank(best));
        let sign = if self.script.objective == Objective::BestScore { -1 } else { 1 };
        let (length, found) = equals.min_by_key(|(_, found)| sign * found.gain).unwrap_or(best);
        Ok(Reading::Legal(found.clone(), text[*length..].trim_start_matches(is_separator)))
    }

    fn matches(
        &self,
        case: LetterCase,
        state: &State,
        text: &str,
        screen: Option<&Screen>,
        stop: &Stop,
    ) -> Result<Matches, Halt> {
        let mut matches = Matches::default();
        self.attempts(state, screen, stop, |attempt| {
            let is_legal = matches!(attempt.legality, Legality::Legal { .. });
            let all_chosen = attempt.choices.len() == self.script.rules[attempt.rule.index()].choices.len();
            if !is_legal && !all_chosen && attempt.text.is_none() {
                return ControlFlow::Continue(());
            }
            let spelling = self.spelling(attempt.rule, attempt.choices, attempt.text);
            if is_legal && matches.examples.len() <= EXAMPLES {
                matches.examples.push(self.written(&spelling));
            }
            let is_word = |written: String| !is_one_letter(&written) || written.starts_with(char::is_numeric);
            matches.has_words = matches.has_words || is_word(self.written(&spelling));
            if let Some(length) = self.matched_length(case, &spelling, text) {
                if let Some(found) = attempt.to_move() {
                    matches.legal.push((length, found));
                } else if matches.longest_refused.as_ref().is_none_or(|longest| longest.0 < length) {
                    matches.longest_refused = Some((length, self.refusal(&attempt, &text[..length])));
                }
            }
            ControlFlow::Continue(())
        })?;
        Ok(matches)
    }

    fn refusal(&self, attempt: &Attempt, written: &str) -> Refusal {
        let reason = match attempt.legality {
            Legality::Refused(span, reason) => {
                let (statement, line) = (self.script_text(span), self.script_line(span));
                format!("`{written}` is refused by `{statement}` at {line}: {reason}")
            }
            Legality::Explained(span, message) => {
                format!("`{written}` is refused at {}: {message}", self.script_line(span))
            }
            _ => format!("`{written}` changes nothing"),
        };
        Refusal { written: written.to_owned(), reason, attempt: Some((attempt.rule, attempt.choices.to_vec())) }
    }

    /// The bytes at the front of `text` that spell this, unless that would cut a number in two.
    fn matched_length(&self, case: LetterCase, spelling: &Text, text: &str) -> Option<usize> {
        let mut rest = text;
        for part in &spelling.0 {
            rest = match part {
                TextPart::Literal(literal) if case == LetterCase::Exact => rest.strip_prefix(literal.as_str())?,
                TextPart::Literal(literal) => {
                    rest.split_at_checked(literal.len()).filter(|(front, _)| front.eq_ignore_ascii_case(literal))?.1
                }
                TextPart::AnyOf(set) => self.read_cell(rest).filter(|&(cell, _)| set[cell])?.1,
            };
        }
        let matched = &text[..text.len() - rest.len()];
        let is_digit = |character: char| character.is_ascii_digit();
        let cuts_number = matched.ends_with(is_digit) && rest.starts_with(is_digit);
        (!cuts_number || self.is_lone_glyph(matched)).then_some(matched.len())
    }

    /// Whether this is a glyph of a script in which every glyph is one character, so that glyphs may run together.
    fn is_lone_glyph(&self, text: &str) -> bool {
        let mut glyphs = self.script.colours.iter().map(|colour| &colour.glyph);
        glyphs.clone().any(|glyph| glyph == text) && glyphs.all(|glyph| is_one_letter(glyph))
    }
}

fn no_such_move(state: &State, mut examples: Vec<String>) -> String {
    if state.ended.is_some() {
        return "comes after the end of the game".to_owned();
    }
    if state.moves_left == Some(0) {
        return "comes after the last move that the limit allows".to_owned();
    }
    if examples.is_empty() {
        return "is not a legal move; there is none here".to_owned();
    }
    if let Some(extra) = examples.get_mut(EXAMPLES) {
        *extra = "...".to_owned();
    }
    format!("is not a legal move; here you can play {}", examples.join(" "))
}
