//! The language server, over its real protocol.

use std::io::{BufReader, Write};
use std::process::{Child, ChildStdout};

use lsp_server::Message;
use serde_json::{Value, json};

use crate::harness::command;

const URI: &str = "file:///gems.puzzle";
const GEMS: &str = "# Worth a point each.
tile gem = \"💎\" \"🍀\"; tile rock = \"🪨\"
move take(c in gem) {
    remove c
}
goal none(gem)
level expect moves 2
    |💎🍀🪨
";

struct Editor {
    server: Child,
    replies: BufReader<ChildStdout>,
}

impl Editor {
    /// Also gives the first diagnostics.
    fn open(text: &str) -> (Self, Value) {
        let mut server = command(&["lsp"]).spawn().unwrap();
        let mut editor = Self { replies: BufReader::new(server.stdout.take().unwrap()), server };
        editor.request("initialize", json!({"capabilities": {"workspace": {"inlayHint": {"refreshSupport": true}}}}));
        editor.notify("textDocument/didOpen", json!({"textDocument": {"uri": URI, "version": 1, "text": text}}));
        let diagnostics = editor.diagnostics();
        (editor, diagnostics)
    }

    fn send(&mut self, body: &str) {
        write!(self.server.stdin.as_mut().unwrap(), "Content-Length: {}\r\n\r\n{body}", body.len()).unwrap();
    }

    fn notify(&mut self, method: &str, params: Value) {
        self.send(&json!({"jsonrpc": "2.0", "method": method, "params": params}).to_string());
    }

    fn await_message(&mut self, field: &str, value: Value) -> Value {
        let mut messages = std::iter::repeat_with(|| json!(Message::read(&mut self.replies).unwrap().unwrap()));
        messages.find(|message| message[field] == value).unwrap()
    }

    fn request(&mut self, method: &str, params: Value) -> Value {
        self.send(&json!({"jsonrpc": "2.0", "id": 7, "method": method, "params": params}).to_string());
        self.await_message("id", json!(7))
    }

    fn diagnostics(&mut self) -> Value {
        self.await_message("method", json!("textDocument/publishDiagnostics"))["params"]["diagnostics"].take()
    }

    fn change(&mut self, text: &str) -> Value {
        self.notify(
            "textDocument/didChange",
            json!({"textDocument": {"uri": URI}, "contentChanges": [{"text": text}]}),
        );
        self.diagnostics()
    }

    fn ask(&mut self, about: &str, line: usize, character: usize) -> Value {
        let (position, whole) =
            (json!({"line": line, "character": character}), json!({"start": {}, "end": {"line": 99}}));
        let params = json!({"textDocument": {"uri": URI}, "position": position, "newName": "stone", "range": whole});
        let mut reply = self.request(&format!("textDocument/{about}"), params);
        assert!(!reply["error"]["message"].as_str().is_some_and(|it| it.contains("bug")), "{reply}");
        reply["result"].take()
    }

    fn hover(&mut self, line: usize, character: usize) -> String {
        self.ask("hover", line, character)["contents"]["value"].as_str().unwrap_or_default().into()
    }

    fn first_label(&mut self) -> Value {
        self.await_message("method", json!("workspace/inlayHint/refresh"));
        self.ask("inlayHint", 0, 0)[0]["label"].take()
    }
}

impl Drop for Editor {
    fn drop(&mut self) {
        self.server.kill().and_then(|()| self.server.wait()).unwrap();
    }
}

fn range(line: usize, from: usize, to: usize) -> Value {
    json!({"start": {"line": line, "character": from}, "end": {"line": line, "character": to}})
}

#[test]
fn positions_count_utf16_with_any_line_ends() {
    for text in [GEMS.to_owned(), format!("\u{feff}{}", GEMS.replace('\n', "\r\n"))] {
        let (mut editor, diagnostics) =
            Editor::open(&text.replace("\"🪨\"", "\"🪨\" on flor").replace("none(gem)", "none(gen)"));
        assert_eq!([&diagnostics[0]["range"], &diagnostics[1]["range"]], [&range(1, 42, 46), &range(5, 10, 13)]);
        assert_eq!(diagnostics[1]["message"], "unknown name `gen`\nhelp: did you mean `gem`?");
        assert_eq!(editor.change(&text), json!([]));
        assert_eq!(
            editor.ask("rename", 1, 28)["changes"][URI],
            json!([{"range": range(1, 27, 31), "newText": "stone"}])
        );
        assert_eq!(editor.ask("definition", 3, 11), json!({"uri": URI, "range": range(2, 10, 11)}));
        assert_eq!(editor.ask("references", 5, 11).as_array().unwrap().len(), 3);
    }
}

#[test]
fn hover_gives_type_and_meaning() {
    let (mut editor, _) = Editor::open(GEMS);
    assert!(editor.hover(5, 11).starts_with("`gem: set`\n\n```gridply\n# Worth a point each.\ntile gem = "));
    assert!(editor.hover(3, 11).starts_with("`c: cell`"));
    assert!(editor.hover(5, 6).starts_with("`none(…): bool`\n\n`size(s)`, `any(s)`, `none(s)` — The number of cells"));
    assert!(editor.hover(3, 5).contains("Empties the cells"));
    assert_eq!([editor.hover(0, 3), editor.hover(99, 99)], ["", ""]);
}

#[test]
fn completion_works_in_a_half_typed_line_and_explains_every_built_in() {
    let (mut editor, _) = Editor::open(&GEMS.replace("    remove c", "    let twin = c\n    remove at(twi"));
    let items = editor.ask("completion", 4, 17).as_array().unwrap().clone();
    assert_eq!(
        (&items[0]["label"], &items[0]["detail"], &items[1]["label"]),
        (&json!("twin"), &json!("cell"), &json!("c"))
    );
    let others = [editor.ask("completion", 4, 4), editor.ask("completion", 6, 0)];
    for item in items.iter().chain(others.iter().flat_map(|list| list.as_array().unwrap())) {
        assert!(item.get("detail").is_some() || item["documentation"]["value"].is_string(), "{item}");
    }
    assert!(others[0].to_string().contains("\"settle\"") && others[1].to_string().contains("\"maximize\""));
    assert_eq!(editor.ask("completion", 0, 6), json!([]));
}

#[test]
fn levels_are_solved_and_tested_in_the_background() {
    assert_eq!(Editor::open(GEMS).0.first_label(), "optimal: 2 moves · ✓ 1 test passed");
    let (mut editor, _) = Editor::open(&GEMS.replace("moves 2", "moves 3"));
    assert_eq!(editor.diagnostics()[0]["message"], "expected 3 moves, but the optimum is 2 moves");
    assert_eq!(editor.first_label(), "optimal: 2 moves · ✗ 1 of 1 test failed");

    let (mut editor, _) = Editor::open(&format!("{GEMS}bound rash = 3 * size(gem)\n"));
    assert!(editor.diagnostics().as_array().unwrap().iter().any(|it| it["range"] == range(8, 6, 10)));
    assert!(editor.first_label().as_str().unwrap().starts_with("a hint is false here"));
    let warning = Editor::open(&format!("{GEMS}tile spare = \"x\"\n")).0.diagnostics()[0].take();
    assert_eq!((&warning["severity"], &warning["range"]), (&json!(2), &range(8, 5, 10)));
}

#[test]
fn it_stays_up_on_anything_and_ends_when_asked() {
    let endless = GEMS.replace("remove c", "for a in 1..999999 { for b in 1..999999 { remove c } }");
    let (mut editor, _) = Editor::open(&endless);
    let beginnings = GEMS.char_indices().map(|(end, _)| GEMS[..end].to_owned());
    for text in beginnings.chain(["(".repeat(100_000), "\0\r\u{202e}`".into(), "x".repeat(2 << 20), endless]) {
        editor.change(&text);
        for about in ["hover", "definition", "completion", "rename", "references", "inlayHint"] {
            editor.ask(about, text.lines().count().saturating_sub(1), 11);
        }
    }
    editor.send(r#"{"method": "textDocument/didChange", "params": {"text": "\ud83d"}}"#);
    editor.await_message("method", json!("window/showMessage"));
    assert_eq!(editor.request("textDocument/unheardOf", json!(3))["error"]["code"], -32601);
    editor.request("shutdown", Value::Null);
    editor.notify("exit", Value::Null);
    assert_eq!(editor.server.wait().unwrap().code(), Some(0));
}
