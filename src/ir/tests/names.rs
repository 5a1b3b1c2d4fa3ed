//! No word is reserved, and editors know the ones that mean something.

use super::{PRELUDE, compiled};
use crate::ir::{ExprKind, StatementKind};

const GRAMMAR: &str = include_str!("../../../grammar/gridply.pest");

fn keywords() -> Vec<&'static str> {
    let rules = GRAMMAR.lines().filter(|line| line.starts_with("word_"));
    let words: Vec<&str> = rules.flat_map(|rule| rule.split('"').skip(1).step_by(2)).collect();
    assert!(words.len() > 60);
    words
}

fn words() -> impl Iterator<Item = &'static str> {
    keywords().into_iter().chain(["board", "size", "cells", "count", "far", "true"])
}

#[test]
fn any_word_can_name_a_tile() {
    for word in words() {
        compiled(&format!(
            "tile {word} = \"x\"\nmove {word}(c in {word} where c in {word}) {{\nput {word} at c\nremove {word} from main\n\
             fall {word} up_left\nshift {word}, up_left\nrewrite up_left: {word} _ -> _ {word}\n}}\n\
             goal none({word}) and nowhere in {word} or any({word})\nprune {word} = {word} == nothing"
        ));
    }
}

#[test]
fn any_word_can_name_a_variable() {
    for word in words() {
        let script = compiled(&format!(
            "var {word}: int 0..9 = 0\nmove m {{\n{word} = 1\n{word} += {word}\nif 1 < 2 {{}}\n{word} -= 1\n\
             var {word} = {word} * 2\n{word} = if {word} > 1 then {word} else {word}\n}}"
        ));
        let kinds: Vec<_> = script.rules[0].body.iter().map(|statement| &statement.kind).collect();
        let is_store = |index: usize| matches!(kinds[index], StatementKind::Store(..));
        assert!(is_store(0) && is_store(1) && is_store(3) && matches!(kinds[5], StatementKind::Assign(..)), "{word}");
    }
}

#[test]
fn any_word_can_name_a_procedure() {
    for word in words() {
        for (parameters, arguments) in [("", ""), ("a: int", "1"), ("a: int, b: int", "1, 2")] {
            let script = compiled(&format!("procedure {word}({parameters}) {{}}\nmove m {{\n{word}({arguments})\n}}"));
            assert!(matches!(script.rules[0].body[0].kind, StatementKind::Call(..)), "{word}({arguments})");
        }
    }
}

#[test]
fn any_word_but_an_operator_can_name_a_function() {
    for word in words().filter(|word| !["if", "not"].contains(word)) {
        let script = compiled(&format!("function {word}(a: int) = a\nmove m {{}}\nbound b = {word}(1)"));
        let crate::ir::HintBody::Bound(bound) = &script.hints[0].body else { panic!("{word}") };
        assert!(matches!(bound.kind, ExprKind::Call(..)), "{word}");
    }
}

#[test]
fn a_keyword_keeps_its_brackets_unless_a_procedure_has_its_name() {
    let script =
        compiled(&format!("{PRELUDE}procedure remove(s: set) {{ remove (s) }}\nmove m {{ remove (box) + gem }}"));
    assert!(matches!(script.functions[0].body[0].kind, StatementKind::Put { .. }));
    assert!(matches!(script.rules[1].body[0].kind, StatementKind::Put { .. }));
}

#[test]
fn the_editor_grammar_knows_every_keyword_and_built_in() {
    fn patterns(value: &serde_json::Value) -> Vec<&str> {
        match value {
            serde_json::Value::Array(items) => items.iter().flat_map(patterns).collect(),
            serde_json::Value::Object(fields) => {
                let own = ["match", "begin"].into_iter().filter_map(|key| fields.get(key)?.as_str());
                own.chain(fields.values().flat_map(patterns)).collect()
            }
            _ => Vec::new(),
        }
    }
    let text = include_str!("../../../grammar/gridply.tmLanguage.json");
    let editor: serde_json::Value = serde_json::from_str(text).unwrap();
    let known: Vec<&str> = patterns(&editor).iter().flat_map(|pattern| pattern.split(['(', '|', ')'])).collect();
    for word in keywords().into_iter().chain(crate::ir::check::built_in_names()) {
        assert!(known.contains(&word), "`{word}` is missing");
    }
    for include in text.split("\"include\": \"#").skip(1) {
        assert!(editor["repository"].get(include.split('"').next().unwrap()).is_some(), "{include:.20}");
    }
}

#[test]
fn the_manual_mentions_every_keyword_and_built_in() {
    let manual = include_str!("../../../docs/language.md");
    let code = manual.split("```").step_by(2).flat_map(|prose| prose.split('`').skip(1).step_by(2));
    let known: Vec<&str> = code.flat_map(|code| code.split(|c: char| !c.is_alphanumeric() && c != '_')).collect();
    for word in keywords().into_iter().chain(crate::ir::check::built_in_names()) {
        assert!(known.contains(&word), "`{word}` is missing");
    }
}
