//! The questions that an editor asks about a document.

use std::collections::HashSet;

use serde_json::{Value, json};

use super::document::Document;
use super::glossary::explain;
use crate::diagnostic::Span;
use crate::ir::{NameKind, Symbol, built_in_functions, built_in_names};
use crate::solve::printable;
use crate::syntax::{DECLARATIONS, STATEMENTS, is_statement};

type Handler = fn(&Document, &Value) -> Result<Value, String>;

/// The most lines of comment that are shown from above a declaration.
const MOST_COMMENTS: usize = 12;

/// The protocol's numbers for the kinds of completion.
const FUNCTION: u8 = 3;
const VARIABLE: u8 = 6;
const KEYWORD: u8 = 14;
const CONSTANT: u8 = 21;

pub(super) fn capabilities() -> Value {
    // Each change brings the whole text.
    json!({
        "textDocumentSync": {"openClose": true, "change": 1}, "hoverProvider": true, "definitionProvider": true,
        "referencesProvider": true, "completionProvider": {}, "renameProvider": true, "inlayHintProvider": true,
    })
}

pub(super) fn handler(method: &str) -> Option<Handler> {
    Some(match method.strip_prefix("textDocument/")? {
        "hover" => |document, params| Ok(json!(document.hover(document.word(params)))),
        "definition" => |document, params| Ok(json!(document.symbol(params).map(|it| document.location(it.span)))),
        "references" => |document, params| Ok(json!(document.references(params))),
        "completion" => |document, params| Ok(json!(document.completions(document.word(params)))),
        "rename" => Document::rename,
        "inlayHint" => |document, params| Ok(json!(document.hints(&params["range"]))),
        _ => return None,
    })
}

impl Document {
    fn word(&self, params: &Value) -> Span {
        self.text.word(&params["position"])
    }

    fn location(&self, span: Span) -> Value {
        json!({"uri": self.uri, "range": self.text.range_of(span)})
    }

    fn symbol(&self, params: &Value) -> Option<&Symbol> {
        self.meaning(self.word(params))
    }

    /// Where a mistake has kept the checker from a name, it is taken for the nearest of that spelling.
    fn meaning(&self, word: Span) -> Option<&Symbol> {
        let is_unchecked = self.outline.type_at(word.start).is_none() && !self.findings.diagnostics.is_empty();
        let is_it = |symbol: &&Symbol| {
            self.text.at(symbol.span) == self.text.at(word) && (symbol.kind == NameKind::Call) == self.is_call(word)
        };
        let guess =
            || self.outline.symbols_near(word.start).rfind(is_it).filter(|_| is_unchecked && self.is_code(word));
        self.outline.symbol(word.start).or_else(guess)
    }

    fn is_call(&self, word: Span) -> bool {
        self.text.whole[word.end as usize..].starts_with('(')
    }

    fn line_before(&self, word: Span) -> &str {
        &self.text.whole[self.text.line(self.text.line_of(word.start as usize)).start..word.start as usize]
    }

    /// Not in a comment, a text or a level's row.
    fn is_code(&self, word: Span) -> bool {
        let before = self.line_before(word);
        let is_quoted = before.matches('"').count() % 2 == 1 && before.rfind('{') <= before.rfind(['}', '"']);
        !is_quoted && !before.trim_start().starts_with('|') && !before.split('"').step_by(2).any(|it| it.contains('#'))
    }

    fn hover(&self, word: Span) -> Option<Value> {
        let (name, symbol) = (self.text.at(word), self.meaning(word));
        let ty = symbol.and_then(|it| self.outline.type_at(it.span.start)).or(self.outline.type_at(word.start));
        let brackets = if self.is_call(word) { "(…)" } else { "" };
        let heading = ty.map(|ty| format!("`{name}{brackets}: {ty}`\n\n")).unwrap_or_default();
        let body = match symbol {
            Some(symbol) => self.declaration(symbol),
            None => explain(name, self.is_call(word))
                .filter(|_| self.is_code(word) && (ty.is_some() || is_built_in(name)))?,
        };
        let line = self.text.line(self.text.line_of(word.start as usize));
        let level = self.findings.levels.iter().find(|(at, _)| name == "level" && self.text.numbered_line(*at) == line);
        let (kind, value) =
            level.map_or(("markdown", heading + &body), |(_, label)| ("plaintext", printable(label).into()));
        Some(json!({"contents": {"kind": kind, "value": value}, "range": self.text.range_of(word)}))
    }

    /// Its line and the comments above that, in a fence that none of them can close.
    fn declaration(&self, symbol: &Symbol) -> String {
        let line = |number| printable(self.text.whole[self.text.line(number)].trim()).into_owned();
        let last = self.text.line_of(symbol.span.start as usize);
        let comments = (0..last).rev().take(MOST_COMMENTS).take_while(|&above| line(above).starts_with('#')).count();
        format!("```gridply\n{}\n```", Vec::from_iter((last - comments..=last).map(line)).join("\n"))
    }

    fn references(&self, params: &Value) -> Option<Vec<Value>> {
        let (symbol, is_all) = (self.symbol(params)?, params["context"]["includeDeclaration"] != false);
        let mentions = self.outline.mentions_of(symbol).filter(|&span| is_all || span != symbol.span);
        Some(mentions.map(|span| self.location(span)).collect())
    }

    fn completions(&self, word: Span) -> Vec<Value> {
        let keywords = match self.line_before(word) {
            _ if !self.is_code(word) => return Vec::new(),
            "" => return DECLARATIONS.split(' ').map(built_in_completion).collect(),
            before if before.trim().is_empty() || before.trim_end().ends_with(['{', ';']) => STATEMENTS,
            _ => "",
        };
        let mut offered = HashSet::new();
        let own = self.outline.symbols_near(word.start).rev().filter(|it| it.kind != NameKind::Hint && it.span != word);
        let own = own.map(|symbol| {
            let kind = if symbol.kind == NameKind::Call { FUNCTION } else { VARIABLE };
            json!({"label": self.text.at(symbol.span), "kind": kind, "detail": self.outline.type_at(symbol.span.start)})
        });
        let built_in = keywords.split_terminator(' ').chain(built_in_names()).map(built_in_completion);
        own.chain(built_in).filter(|item| offered.insert(item["label"].to_string())).collect()
    }

    fn rename(&self, params: &Value) -> Result<Value, String> {
        let symbol = self.symbol(params).ok_or("only a name that the script declares can be renamed")?;
        let name = params["newName"].as_str().unwrap_or_default();
        self.outline.check_renaming(&self.text.whole, symbol, name)?;
        let edit = |span| json!({"range": self.text.range_of(span), "newText": name});
        Ok(json!({"changes": {&self.uri: Vec::from_iter(self.outline.mentions_of(symbol).map(edit))}}))
    }

    fn hints(&self, range: &Value) -> Vec<Value> {
        let shown = self.text.offset(&range["start"])..=self.text.offset(&range["end"]);
        let ends = self.findings.levels.iter().map(|(line, label)| (self.text.numbered_line(*line).end, label));
        let hint = |(end, label): (_, &String)| json!({"position": self.text.position(end), "label": printable(label), "paddingLeft": true});
        ends.filter(|(end, _)| shown.contains(end)).map(hint).collect()
    }
}

fn is_keyword(word: &str) -> bool {
    is_statement(word) || DECLARATIONS.split(' ').any(|keyword| keyword == word)
}

fn is_built_in(word: &str) -> bool {
    is_keyword(word) || built_in_names().any(|name| name == word)
}

fn built_in_completion(word: &str) -> Value {
    let is_function = !is_keyword(word) && built_in_functions().any(|name| name == word);
    let kind = match is_keyword(word) {
        true => KEYWORD,
        false if is_function => FUNCTION,
        false => CONSTANT,
    };
    let meaning = explain(word, is_function).map(|text| json!({"kind": "markdown", "value": text}));
    json!({"label": word, "kind": kind, "documentation": meaning})
}
