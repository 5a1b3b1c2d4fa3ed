//! Wording that results, trees and checks share.

use std::borrow::Cow;
use std::fmt::Display;

use crate::ir::Objective;
use crate::model::StopReason;

/// Text from a user's file, without the control characters that would steer a terminal.
pub(crate) fn printable(text: &str) -> Cow<'_, str> {
    if text.contains(steers_a_terminal) { text.replace(steers_a_terminal, " ").into() } else { text.into() }
}

/// Controls, line separators, and the marks that turn text round or hide it. The joiners of emoji and scripts are not.
pub(crate) fn steers_a_terminal(letter: char) -> bool {
    let is_directional = matches!(letter, '\u{61c}' | '\u{200e}' | '\u{200f}' | '\u{2066}'..='\u{206f}');
    letter.is_control() || is_directional || matches!(letter, '\u{2028}'..='\u{202e}' | '\u{fff9}'..='\u{fffb}')
}

/// A user's text, safe in HTML and XML, between tags or in a quoted attribute.
pub(crate) fn escaped(text: &str) -> String {
    // XML has no way at all to write these two.
    quick_xml::escape::escape(printable(text).replace(['\u{fffe}', '\u{ffff}'], " ")).into_owned()
}

/// `1234567` as `1,234,567`.
pub(crate) fn grouped(number: impl Display) -> String {
    let plain = number.to_string();
    let digits = plain.trim_start_matches('-');
    let mut text = plain[..plain.len() - digits.len()].to_owned();
    for (index, digit) in digits.chars().enumerate() {
        if index > 0 && (digits.len() - index).is_multiple_of(3) {
            text.push(',');
        }
        text.push(digit);
    }
    text
}

/// `1 move`, `2 moves`.
pub(crate) fn plural(count: impl Display, noun: &str) -> String {
    let count = grouped(count);
    format!("{count} {noun}{}", if count == "1" { "" } else { "s" })
}

/// `3 moves`, `cost 3` or `score 3`.
pub(crate) fn amount(objective: Objective, value: i64) -> String {
    match objective {
        Objective::FewestMoves => plural(value, "move"),
        Objective::LeastCost => format!("cost {value}"),
        Objective::BestScore => format!("score {value}"),
    }
}

/// What follows "stopped by".
pub(crate) fn limit_name(reason: StopReason) -> &'static str {
    match reason {
        StopReason::Time => "the time limit",
        StopReason::Nodes => "the node limit",
        StopReason::Memory => "the memory limit",
        StopReason::Interrupt => "an interrupt",
    }
}
