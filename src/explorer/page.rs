//! The page's files, which are part of the binary: served one by one, or folded into one file.

use percent_encoding::{AsciiSet, CONTROLS, utf8_percent_encode};
use serde::Serialize;

use super::wire::{Bundle, PackInfo, Sheet};

pub(super) const HTML: &str = "text/html; charset=utf-8";
/// A served page runs no code but its own, and talks to nobody else.
pub(crate) const POLICY: &str = "default-src 'self'; img-src data:; base-uri 'none'; frame-ancestors 'none'";
const OFFLINE_POLICY: &str =
    "default-src 'none'; script-src 'unsafe-inline' data:; style-src 'unsafe-inline'; img-src data:";

/// What would end a `data:` address, or the element that holds it.
const ESCAPED: &AsciiSet = &CONTROLS.add(b'%').add(b'#').add(b'<').add(b'?');

const ASSETS: &str = "<!-- assets -->";
const DATA: &str = "\n<script type=\"application/json\" id=\"bundle\">";
const PAGE: &str = include_str!("../../web/index.html");
const STYLE: &str = concat!(
    include_str!("../../web/style/page.css"),
    include_str!("../../web/style/play.css"),
    include_str!("../../web/style/views.css"),
    include_str!("../../web/style/below.css"),
    include_str!("../../web/style/narrow.css")
);

macro_rules! modules {
    ($($name:literal)*) => {
        &[$((concat!($name, ".js"), include_str!(concat!("../../web/src/", $name, ".js")))),*]
    };
}

const MODULES: &[(&str, &str)] = modules![
    "address" "board-view" "camera" "cards" "cascade" "dom" "dragging" "explorer" "facts" "figures-view" "gestures" "graph" "heading"
    "icicle" "keys" "layout" "live" "main" "motion" "moves-view" "offline" "outline" "page" "painter" "script-view"
    "search-view" "standing" "storage" "theme" "tree-drawing" "tree-view" "verdict" "words"
];

/// The content type and the text of the file at a path.
pub(super) fn asset(path: &str) -> Option<(&'static str, &'static str)> {
    if path == "/style.css" {
        return Some(("text/css; charset=utf-8", STYLE));
    }
    let module = MODULES.iter().find(|(name, _)| path.strip_prefix("/src/") == Some(name));
    module.map(|(_, text)| ("text/javascript; charset=utf-8", *text))
}

/// With no bundle, the page asks the server.
pub(super) fn served(bundle: Option<&Bundle>) -> String {
    let assets = r#"<link rel="stylesheet" href="style.css"><script type="module" src="src/main.js"></script>"#;
    let data = bundle.map(|bundle| format!("{DATA}{}</script>", json(bundle)));
    PAGE.replacen(ASSETS, &format!("{assets}{}", data.unwrap_or_default()), 1)
}

/// One file that needs no other, in pieces, so that only one level is held at a time. An import map stands in for the
/// folder of modules.
pub(super) fn standalone<Sheets: Iterator<Item = (usize, Sheet)>>(
    pack: &PackInfo,
    sheets: Sheets,
) -> impl Iterator<Item = String> + use<Sheets> {
    let entry = |(name, text): &(&str, &str)| {
        let address = format!(
            "data:text/javascript;charset=utf-8,{}",
            utf8_percent_encode(&text.replace("from \"./", "from \"gridply/"), ESCAPED)
        );
        (format!("gridply/{name}"), address.into())
    };
    let map = serde_json::json!({ "imports": MODULES.iter().map(entry).collect::<serde_json::Map<_, _>>() });
    let assets = format!(
        "<meta http-equiv=\"Content-Security-Policy\" content=\"{OFFLINE_POLICY}\">\n<style>\n{STYLE}</style>\n\
         <script type=\"importmap\">{map}</script>\n<script type=\"module\">import \"gridply/main.js\";</script>"
    );
    let (before, after) = PAGE.split_once(ASSETS).expect("the page has a place for its assets");
    let head = format!("{before}{assets}{DATA}{{\"pack\":{},\"levels\":{{", json(pack));
    let level =
        |(place, (position, sheet))| [format!("{}\"{position}\":", if place > 0 { "," } else { "" }), json(&sheet)];
    [head].into_iter().chain(sheets.enumerate().flat_map(level)).chain([format!("}}}}</script>{after}")])
}

fn json(value: &impl Serialize) -> String {
    // In JSON a `<` can only stand in a string, where the escape means the same and cannot end the element.
    let text = serde_json::to_string(value).expect("a bundle is plain data");
    if text.contains('<') { text.replace('<', "\\u003c") } else { text }
}

impl Bundle {
    /// The pieces of one file that shows it.
    pub(crate) fn standalone(self) -> impl Iterator<Item = String> {
        standalone(&self.pack, self.levels.into_iter())
    }
}
