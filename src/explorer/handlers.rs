//! What each request gets, as plain functions from a request to a reply.

use serde::{Deserialize, Serialize};

use super::wire::{Bundle, Cursor};
use super::{Project, page, passes};
use crate::diagnostic::{Error, ErrorKind};

/// The most states that one request may ask the graph to grow to.
const MOST_GROWTH: usize = 200_000;
/// The most visits of a search that are drawn.
const VISITS: usize = 60_000;

const JSON: &str = "application/json";
const TEXT: &str = "text/plain; charset=utf-8";

pub(crate) enum Site {
    Live(Box<Project>),
    Saved(Box<Bundle>),
}

#[derive(Debug, Default)]
pub(crate) struct PageRequest {
    pub method: String,
    pub path: String,
    pub host: Option<String>,
    pub origin: Option<String>,
    pub content_type: Option<String>,
    pub body: Vec<u8>,
}

#[derive(Debug)]
pub(crate) struct Reply {
    pub status: u16,
    pub content_type: &'static str,
    pub body: String,
}

/// Each route reads the fields that it needs. A position is named by the moves that lead to it.
#[derive(Default, Deserialize)]
#[serde(default)]
struct Question {
    level: usize,
    path: Vec<String>,
    cursor: Cursor,
    nodes: usize,
    switched: Vec<String>,
}

impl Reply {
    pub fn refusal(status: u16, why: &str) -> Self {
        Self { status, content_type: TEXT, body: why.into() }
    }

    fn json(status: u16, value: &impl Serialize) -> Self {
        Self { status, content_type: JSON, body: serde_json::to_string(value).expect("replies are plain data") }
    }
}

pub(crate) fn handle(site: &Site, request: &PageRequest) -> Reply {
    // Another site can point its own name at this computer, but then that name is what the browser sends.
    let Some(host) = request.host.as_deref().filter(|host| is_loopback(host)) else {
        return Reply::refusal(403, "the explorer answers only as localhost");
    };
    if request.origin.as_ref().is_some_and(|origin| origin.strip_prefix("http://") != Some(host)) {
        return Reply::refusal(403, "the explorer answers only its own page");
    }
    match (request.method.as_str(), request.path.strip_prefix("/api/"), site) {
        ("GET" | "HEAD", None, _) => file(site, &request.path),
        ("POST", Some(_), _) if request.content_type.as_deref() != Some(JSON) => Reply::refusal(415, "send JSON"),
        ("POST", Some(route), Site::Live(project)) => {
            answer(project, route, &request.body).unwrap_or_else(|error| Reply::json(400, &project.problem(&error)))
        }
        _ => Reply::refusal(404, "there is no such page"),
    }
}

/// Any port will do, since a tunnel may change it.
fn is_loopback(host: &str) -> bool {
    let name = host.rsplit_once(':').filter(|(_, port)| port.parse::<u16>().is_ok()).map_or(host, |(name, _)| name);
    ["localhost", "127.0.0.1", "[::1]"].iter().any(|own| name.eq_ignore_ascii_case(own))
}

fn file(site: &Site, path: &str) -> Reply {
    let found = match (path, site) {
        ("/", Site::Live(_)) => Some((page::HTML, page::served(None))),
        ("/", Site::Saved(bundle)) => Some((page::HTML, page::served(Some(bundle)))),
        _ => page::asset(path).map(|(content_type, text)| (content_type, text.to_owned())),
    };
    found.map_or_else(
        || Reply::refusal(404, "there is no such page"),
        |(content_type, body)| Reply { status: 200, content_type, body },
    )
}

pub(super) fn answer(project: &Project, route: &str, body: &[u8]) -> Result<Reply, Error> {
    let question =
        serde_json::from_slice(body).map_err(|error| Error::new(ErrorKind::Usage, format!("bad request: {error}")));
    let Question { level, path, cursor, nodes, switched } = question?;
    let opened = || project.level(level);
    Ok(match route {
        "revision" => Reply::json(200, &project.revision()),
        "pack" => Reply::json(200, &project.describe()),
        "level" => Reply::json(200, &opened()?.level),
        "news" => Reply::json(200, &opened()?.news(cursor)),
        "visit" => Reply::json(200, &opened()?.visit(&path)?.index()),
        "grow" => Reply::json(200, &opened()?.grow(&path, nodes.min(MOST_GROWTH))?),
        "steps" => Reply::json(200, &opened()?.steps(&path)?),
        "search" => Reply::json(200, &passes::search(&opened()?.session, &switched, VISITS, &project.begin_search())?),
        "spell" => Reply::json(200, &passes::spell_out(&opened()?.session, &switched, &path)?),
        _ => Reply::refusal(404, "there is no such page"),
    })
}
