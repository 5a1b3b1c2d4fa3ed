//! A language server: it turns the protocol's messages into questions to the checker and the solver.

mod document;
mod findings;
mod glossary;
mod requests;
mod text;

use std::collections::HashMap;
use std::io::{self, ErrorKind};
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::mpsc::{RecvTimeoutError, Sender, channel};
use std::thread::Builder;
use std::time::Duration;

use lsp_server::{ErrorCode, Message, Notification, Request, Response};
use serde_json::{Value, json};

use crate::model::Interrupt;
use crate::model::threads::STACK_BYTES;
use document::Document;
use findings::Findings;

/// How soon a signal is noticed.
const POLL: Duration = Duration::from_millis(100);

enum Event {
    Received(Message),
    Unreadable(io::Error),
    InputEnded,
    /// For a document, by its URI and the number of its text.
    Found(String, u64, Findings),
}

struct Server {
    documents: HashMap<String, Document>,
    events: Sender<Event>,
    /// Numbers each text, and each request of the server's own.
    serial: u64,
    refreshes_hints: bool,
    is_shut_down: bool,
}

/// Serves standard input and output until the editor leaves. Says whether it asked for a shutdown first.
pub(crate) fn serve(interrupt: &Interrupt) -> io::Result<bool> {
    let (events, inbox) = channel();
    let reader = events.clone();
    Builder::new().spawn(move || read_messages(&reader))?;
    let mut server =
        Server { documents: HashMap::new(), events, serial: 0, refreshes_hints: false, is_shut_down: false };
    while !interrupt.is_triggered() {
        match inbox.recv_timeout(POLL) {
            Err(RecvTimeoutError::Timeout) => {}
            Ok(Event::InputEnded) | Err(RecvTimeoutError::Disconnected) => break,
            Ok(Event::Received(Message::Notification(note))) if note.method == "exit" => break,
            Ok(Event::Received(Message::Notification(note))) => match guarded(|| server.take_note(&note)) {
                Ok(sent) => sent?,
                Err(fault) => complain(&fault)?,
            },
            Ok(Event::Received(Message::Request(request))) => send(server.respond(request))?,
            Ok(Event::Received(Message::Response(_))) => {}
            Ok(Event::Unreadable(error)) => complain(&format!("a message is not valid JSON in Unicode: {error:.200}"))?,
            Ok(Event::Found(uri, serial, findings)) => server.take_findings(&uri, serial, findings)?,
        }
    }
    Ok(server.is_shut_down)
}

/// The library's own reader gives up at the first bad message, which any text with half a surrogate pair makes.
fn read_messages(events: &Sender<Event>) {
    loop {
        let event = match Message::read(&mut io::stdin().lock()) {
            Ok(Some(message)) => Event::Received(message),
            Err(error) if error.kind() == ErrorKind::InvalidData => Event::Unreadable(error),
            Ok(None) | Err(_) => return drop(events.send(Event::InputEnded)),
        };
        if events.send(event).is_err() {
            return;
        }
    }
}

/// One fault should not cost the editor its server.
fn guarded<T>(work: impl FnOnce() -> T) -> Result<T, String> {
    catch_unwind(AssertUnwindSafe(work)).map_err(|_| "gridply has a bug: please report it, with this script".into())
}

fn send(message: impl Into<Message>) -> io::Result<()> {
    message.into().write(&mut io::stdout().lock())
}

fn complain(message: &str) -> io::Result<()> {
    send(Notification::new("window/showMessage".into(), json!({"type": 1, "message": message})))
}

fn publish(uri: &str, version: &Value, diagnostics: &[Value]) -> io::Result<()> {
    let params = json!({"uri": uri, "version": version, "diagnostics": diagnostics});
    send(Notification::new("textDocument/publishDiagnostics".into(), params))
}

impl Server {
    fn respond(&mut self, Request { id, method, params }: Request) -> Response {
        let refuse = |code: ErrorCode, why: String| Response::new_err(id.clone(), code as i32, why);
        let document = params["textDocument"]["uri"].as_str().and_then(|uri| self.documents.get(uri));
        match (method.as_str(), requests::handler(&method)) {
            _ if self.is_shut_down => refuse(ErrorCode::InvalidRequest, "the server has shut down".into()),
            ("initialize", _) => {
                self.refreshes_hints = params["capabilities"]["workspace"]["inlayHint"]["refreshSupport"] == true;
                let about = json!({"name": "gridply", "version": env!("CARGO_PKG_VERSION")});
                Response::new_ok(id, json!({"capabilities": requests::capabilities(), "serverInfo": about}))
            }
            ("shutdown", _) => {
                self.is_shut_down = true;
                self.documents.clear();
                Response::new_ok(id, ())
            }
            (_, Some(handle)) => match guarded(|| document.map(|it| handle(it, &params)).transpose()).flatten() {
                Ok(result) => Response::new_ok(id, result),
                Err(why) => refuse(ErrorCode::RequestFailed, why),
            },
            (_, None) => refuse(ErrorCode::MethodNotFound, format!("gridply does not answer `{method}`")),
        }
    }

    fn take_note(&mut self, Notification { method, params }: &Notification) -> io::Result<()> {
        let about = &params["textDocument"];
        let Some(uri) = about["uri"].as_str() else { return Ok(()) };
        let text = match method.as_str() {
            "textDocument/didOpen" => &about["text"],
            "textDocument/didChange" => params["contentChanges"]
                .as_array()
                .and_then(|all| all.last())
                .map_or(&Value::Null, |change| &change["text"]),
            "textDocument/didClose" => {
                self.documents.remove(uri);
                return publish(uri, &Value::Null, &[]);
            }
            _ => &Value::Null,
        };
        let Some(text) = text.as_str() else { return Ok(()) };
        self.serial += 1;
        let (document, puzzle) = Document::new(uri, text, about["version"].clone(), self.serial);
        publish(uri, &document.version, &document.diagnostics())?;
        if let Some(puzzle) = puzzle {
            let (uri, serial, events, interrupt) =
                (uri.to_owned(), self.serial, self.events.clone(), document.obsolete.clone());
            let report =
                move |findings: &Findings| drop(events.send(Event::Found(uri.clone(), serial, findings.clone())));
            Builder::new().stack_size(STACK_BYTES).spawn(move || findings::gather(&puzzle, interrupt, &report))?;
        }
        self.documents.insert(uri.to_owned(), document);
        Ok(())
    }

    fn take_findings(&mut self, uri: &str, serial: u64, findings: Findings) -> io::Result<()> {
        let Some(document) = self.documents.get_mut(uri).filter(|it| it.serial == serial) else { return Ok(()) };
        let before = std::mem::replace(&mut document.findings, findings);
        if before.diagnostics.len() != document.findings.diagnostics.len() {
            publish(uri, &document.version, &document.diagnostics())?;
        }
        self.serial += 1;
        let refresh = Request::new(self.serial.to_string().into(), "workspace/inlayHint/refresh".into(), ());
        if self.refreshes_hints { send(refresh) } else { Ok(()) }
    }
}
