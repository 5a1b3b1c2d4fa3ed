//! The explorer inside a browser, where there are no files, and workers share no memory.
//!
//! Each worker holds a [`Playground`] with the same script open. One keeps the graph and answers the page. It leaves all
//! searching to the others, as [errands], so it stays quick to answer, and a search is stopped by ending its worker.

mod easel;
mod errands;
mod rewriting;
#[cfg(test)]
mod tests;

use std::fmt;
use std::sync::Arc;

use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

use super::wire::ErrorInfo;
use super::{Host, MOST_LEVELS, OpenLevel, Pack, Project, handlers, lock};
use crate::diagnostic::{Error, ErrorKind};
use crate::level::{self, Level};
use crate::solve::{Options, Puzzle};

/// The most warnings about a pack that are passed on.
const MOST_WARNINGS: usize = 10;

/// For one worker. A phone ends a page that takes much more.
const MEMORY: usize = 768 << 20;

/// What answers the playground's page in a browser. `web/engine` compiles it to WebAssembly.
///
/// ```
/// let mut playground = gridply::Playground::default();
/// assert!(playground.ask("bundled", b"{}").is_ok_and(|reply| reply.contains("sokoban")));
/// ```
#[derive(Default)]
pub struct Playground {
    /// The bytes of the last file that the page has sent.
    held: Vec<u8>,
    opened: Option<Opened>,
}

struct Opened {
    pack: Arc<Pack>,
    project: Project,
}

#[derive(Deserialize)]
struct OpenRequest {
    file: String,
    script: String,
    /// The name of the held file, if the levels are those in it.
    levels: Option<String>,
}

#[derive(Deserialize)]
struct LevelRequest<Rest> {
    level: usize,
    #[serde(flatten)]
    rest: Rest,
}

/// A pack that never changes, since each version of a script gets new workers.
struct WorkerHost(Arc<Pack>);

impl Host for WorkerHost {
    fn load(&self) -> Result<Pack, Error> {
        Ok(Pack::clone(&self.0))
    }

    fn has_changed(&self) -> bool {
        false
    }

    fn work_on(&self, level: &Arc<OpenLevel>) {
        // The page takes them straight from the worker that has that errand.
        lock(&level.shared).figures.finished = true;
    }
}

impl Playground {
    /// Answers one request of the page, or says what is wrong, in JSON either way.
    ///
    /// The routes and their fields belong to the page of the same release, and are no interface.
    pub fn ask(&mut self, route: &str, request: &[u8]) -> Result<String, String> {
        match route {
            "hold" => {
                self.held = request.into();
                Ok(written(&()))
            }
            "decode" => reply("", parsed(request).and_then(|name: String| level::decode(&name, &self.held))),
            "bundled" => reply("", Puzzle::bundled_names().map(bundled).collect::<Result<Vec<_>, _>>()),
            "open" => {
                let request: OpenRequest = parsed(request).map_err(|error| refusal("", &error))?;
                reply(&request.file, self.open(&request))
            }
            _ => {
                let opened = self.opened.as_ref().ok_or_else(|| refusal("", &usage("no script is open")))?;
                opened.answer(route, request).map_err(|error| refusal(opened.pack.puzzle.file(), &error))
            }
        }
    }

    /// Gives the warnings about the levels.
    fn open(&mut self, request: &OpenRequest) -> Result<Vec<String>, Error> {
        self.opened = None;
        let puzzle = Puzzle::compile(&request.file, &request.script)?;
        let mut levels: Vec<_> = match &request.levels {
            Some(name) => puzzle.reader(name, &self.held[..]).take(MOST_LEVELS + 1).collect(),
            None => puzzle.levels().cloned().map(Ok).take(MOST_LEVELS + 1).collect(),
        };
        let has_more = levels.len() > MOST_LEVELS;
        levels.truncate(MOST_LEVELS);
        match &levels[..] {
            [] => {
                let error = Error::new(ErrorKind::Input, "the script has no level").in_file(puzzle.file(), None);
                return Err(error.with_help("write `level`, and below it rows that start with `|`; or open a pack"));
            }
            [Err(bad)] => return Err(bad.error.clone()),
            _ => {}
        }
        let warnings = levels.iter().flatten().flat_map(Level::warnings).take(MOST_WARNINGS);
        let warnings = warnings.map(Error::to_string).collect();
        let pack = Arc::new(Pack { puzzle, levels, has_more });
        let options = Options { memory: MEMORY, ..Options::default() };
        self.opened = Some(Opened { project: Project::open(WorkerHost(pack.clone()), options)?, pack });
        Ok(warnings)
    }
}

impl Opened {
    fn answer(&self, route: &str, request: &[u8]) -> Result<String, Error> {
        let Self { pack, project } = self;
        let position = || parsed(request).map(|request: LevelRequest<Value>| request.level);
        Ok(match route {
            "tend" => written(&errands::tend(&*project.level(position()?)?)),
            "errand" => {
                let LevelRequest { level, rest } = parsed(request)?;
                written(&errands::run(&*project.level(level)?, rest)?)
            }
            "learn" => {
                let LevelRequest { level, rest } = parsed(request)?;
                written(&errands::learn(&*project.level(level)?, &rest))
            }
            "easel" => written(&easel::easel(&pack.puzzle, pack.level(position()?)?)),
            "paint" => {
                let LevelRequest { level, rest } = parsed(request)?;
                written(&rewriting::painted(&pack.puzzle, level, rest)?)
            }
            "copy" => written(&rewriting::with_level(&pack.puzzle, pack.level(position()?)?)),
            "fold" => written(&rewriting::with_pack(pack, parsed(request)?)),
            _ => match handlers::answer(project, route, request)? {
                reply if reply.status == 200 => reply.body,
                reply => return Err(usage(reply.body)),
            },
        })
    }
}

impl fmt::Debug for Playground {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        let puzzle = self.opened.as_ref().map(|opened| &opened.pack.puzzle);
        out.debug_struct("Playground").field("puzzle", &puzzle).finish_non_exhaustive()
    }
}

fn bundled(name: &str) -> Result<Value, Error> {
    Ok(json!({ "name": name, "script": Puzzle::bundled_text(name)? }))
}

fn usage(message: impl Into<String>) -> Error {
    Error::new(ErrorKind::Usage, message)
}

fn parsed<Request: DeserializeOwned>(request: &[u8]) -> Result<Request, Error> {
    serde_json::from_slice(request).map_err(|error| usage(format!("bad request: {error}")))
}

fn written(value: &impl Serialize) -> String {
    serde_json::to_string(value).expect("replies are plain data")
}

fn reply(script: &str, result: Result<impl Serialize, Error>) -> Result<String, String> {
    result.map(|value| written(&value)).map_err(|error| refusal(script, &error))
}

/// The explorer's form of an error, and each mistake in the script for the editor, which counts in UTF-16.
fn refusal(script: &str, error: &Error) -> String {
    let mistake = |mistake: &Error| {
        let offset = |text: &str, at: usize| text[..text.floor_char_boundary(at)].encode_utf16().count();
        let span = mistake.source_text().zip(mistake.span());
        let span = span.map(|(text, span)| [offset(text, span.start), offset(text, span.end)]);
        json!({ "message": mistake.message(), "help": mistake.help(), "line": mistake.line(), "span": span })
    };
    let mut problem = json!(ErrorInfo::new(error, script));
    problem["mistakes"] = error.all().iter().filter(|mistake| mistake.file() == Some(script)).map(mistake).collect();
    problem.to_string()
}
