//! Words pest's failures.

use pest::error::{Error, ErrorVariant, InputLocation};

use super::{Mistake, Rule, alternatives};
use crate::diagnostic::Span;

pub(crate) const DECLARATIONS: &str = "puzzle tile fixed layer empty outside glyph paint draw header format param input \
    let var direction require start function procedure move goal loss bonus minimize maximize answer level expect \
    with optional bound prune symmetry commute restrict order estimate shortcut abstraction generate grid";
pub(crate) const STATEMENTS: &str = "let var require choose if while for break return settle put remove exchange \
    shift fall pack along rewrite score cost win lose notation keep forget recolour transform";

pub(super) fn explain(error: &Error<Rule>, text: &str, offset: u32, ending: &str) -> Box<Mistake> {
    let (InputLocation::Pos(at) | InputLocation::Span((at, _))) = error.location;
    let rules = match &error.variant {
        ErrorVariant::ParsingError { positives, .. } => positives.as_slice(),
        ErrorVariant::CustomError { message } => {
            return Mistake::new(Span { start: offset + at as u32, end: offset + at as u32 }, message);
        }
    };
    let token = token(&text[at..]);
    let (start, found) = match token {
        "" => (text.trim_end().len(), format!("the end of the {ending}")),
        "\n" => (text[..at].trim_end().len(), "the end of the line".to_owned()),
        "\"" => (at, "a text".to_owned()),
        "\\" | "'" => (at, format!("`{token}`")),
        _ => (at, format!("`{}`", token.escape_debug())),
    };
    let span = Span { start: offset + start as u32, end: offset + (start + token.trim_end().len()) as u32 };

    let phrases = phrases(rules);
    let mistake = Mistake::new(span, format!("expected {}, found {found}", alternatives(&phrases)));
    let words: Vec<&str> = if rules.contains(&Rule::declaration) {
        DECLARATIONS.split(' ').collect()
    } else if rules.contains(&Rule::statement) {
        STATEMENTS.split(' ').collect()
    } else {
        phrases.iter().filter_map(|phrase| phrase.strip_prefix('`')?.strip_suffix('`')).collect()
    };
    match advice(rules, token, &text[..at]) {
        Some(help) => mistake.help(help),
        None => mistake.suggest(token, words),
    }
}

/// The word or the character with which `text` starts.
fn token(text: &str) -> &str {
    let word = text.len() - text.trim_start_matches(|c: char| c.is_ascii_alphanumeric() || c == '_').len();
    &text[..if word > 0 { word.min(40) } else { text.chars().next().map_or(0, char::len_utf8) }]
}

/// Help with habits from other languages, and with things in the wrong place.
fn advice(rules: &[Rule], token: &str, before: &str) -> Option<&'static str> {
    let is_in = |words: &str| words.split(' ').any(|word| word == token);
    let after_value = rules.contains(&Rule::infix);
    let at_top = rules.contains(&Rule::declaration);
    let in_block = rules.contains(&Rule::statement);
    Some(match token {
        "=" if after_value => "`==` compares",
        "not" if after_value => "write `not x in y`",
        "|" if after_value => "`or` joins conditions, and `+` joins sets",
        "&" if before.ends_with('&') => "`and` joins conditions",
        "!" => "the operator is called `not`",
        "'" | "“" | "”" => "a text stands between plain double quotes",
        "/" if at_top || in_block || before.ends_with('/') => "a comment starts with `#`",
        "+" | "-" | "*" | "&" | "and" | "or" if at_top || in_block => "a line goes on after an operator, not before it",
        "|" | "expect" | "with" if at_top => "this belongs to a `level`",
        _ if at_top && is_in(STATEMENTS) => "a statement belongs in a `move`, a `procedure` or a `start` block",
        _ if in_block && is_in(DECLARATIONS) => "a declaration cannot stand in a block; is a `}` missing?",
        _ => return None,
    })
}

fn phrases(rules: &[Rule]) -> Vec<String> {
    let has = |rule| rules.contains(&rule);
    if has(Rule::declaration) {
        return vec!["a declaration".into()];
    }
    // Whatever else could start a value, or go on from one, would only bury the likely cause.
    let is_implied = |rule| match rule {
        Rule::open_round | Rule::open_square => has(Rule::infix) || has(Rule::prefix),
        Rule::number | Rule::text | Rule::name => has(Rule::prefix),
        Rule::word_where | Rule::colon => has(Rule::infix) && has(Rule::comma) && has(Rule::close_round),
        Rule::word_list | Rule::word_int => true,
        _ => false,
    };
    let mut phrases: Vec<String> = Vec::new();
    let mut rules: Vec<Rule> = rules.iter().copied().filter(|&rule| !is_implied(rule)).collect();
    rules.sort_by_key(|&rule| (rule == Rule::end, rule == Rule::infix));
    for phrase in rules.into_iter().map(phrase) {
        if !phrases.contains(&phrase) {
            phrases.push(phrase);
        }
    }
    phrases
}

fn phrase(rule: Rule) -> String {
    let phrase = match rule {
        Rule::statement => "a statement",
        Rule::expression | Rule::prefix | Rule::rest | Rule::short_value => "a value",
        Rule::infix => "an operator",
        Rule::type_name => "a type",
        Rule::pattern | Rule::pattern_row => "a pattern",
        Rule::name => "a name",
        Rule::number | Rule::signed => "a number",
        Rule::text => "a text in quotes",
        Rule::row => "a row",
        Rule::end | Rule::EOI => "the end of the line",
        Rule::because => "`because`",
        Rule::otherwise => "`else`",
        Rule::open_round => "`(`",
        Rule::close_round => "`)`",
        Rule::open_square => "`[`",
        Rule::close_square => "`]`",
        Rule::open_curly => "`{`",
        Rule::close_curly => "`}`",
        Rule::equals | Rule::assign | Rule::setting_equals => "`=`",
        Rule::comma => "`,`",
        Rule::colon => "`:`",
        Rule::plus => "`+`",
        Rule::slash => "`/`",
        Rule::dots => "`..`",
        Rule::arrow => "`->`",
        _ => {
            let name = format!("{rule:?}");
            return name.strip_prefix("word_").map_or_else(|| name.replace('_', " "), |word| format!("`{word}`"));
        }
    };
    phrase.to_owned()
}
