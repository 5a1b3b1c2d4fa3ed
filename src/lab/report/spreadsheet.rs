//! A comparison as CSV, a row for each run.

use serde_json::Value;

use super::Comparison;
use crate::lab::Run;

/// Each column's name, and where in a run's JSON it stands.
const COLUMNS: [(&str, &str); 43] = [
    ("config", "/config"),
    ("level", "/level"),
    ("title", "/title"),
    ("status", "/status"),
    ("value", "/value"),
    ("bound", "/bound"),
    ("algorithm", "/algorithm"),
    ("stopped_by", "/stopped_by"),
    ("expanded", "/stats/expanded"),
    ("generated", "/stats/generated"),
    ("branching", "/branching"),
    ("seconds", "/stats/seconds"),
    ("peak_bytes", "/stats/peak_bytes"),
    ("table_probes", "/stats/table/probes"),
    ("table_hits", "/stats/table/hits"),
    ("table_stores", "/stats/table/stores"),
    ("table_evictions", "/stats/table/evictions"),
    ("by_pass", "/stats/passes"),
    ("by_depth", "/stats/by_depth"),
    ("hints", "/hints"),
    ("version", "/repeat/version"),
    ("puzzle", "/repeat/puzzle"),
    ("script_digest", "/repeat/script_digest"),
    ("level_digest", "/repeat/level_digest"),
    ("seed", "/repeat/seed"),
    ("asked_algorithm", "/repeat/algorithm"),
    ("with", "/repeat/with"),
    ("without", "/repeat/without"),
    ("add", "/repeat/add"),
    ("set", "/repeat/set"),
    ("table_size", "/repeat/table_size"),
    ("replacement", "/repeat/replacement"),
    ("memory", "/repeat/memory"),
    ("threads", "/repeat/threads"),
    ("time_limit_ms", "/repeat/time_limit_ms"),
    ("node_limit", "/repeat/node_limit"),
    ("evaluator", "/repeat/evaluator"),
    ("disable", "/repeat/disable"),
    ("cpu_seconds", "/stats/cpu_seconds"),
    ("by_phase", "/stats/phases"),
    ("weight", "/repeat/weight"),
    ("random", "/repeat/random"),
    ("size", "/repeat/size"),
];

impl Comparison {
    /// A row for each run. Text that a spreadsheet might interpret starts with an apostrophe.
    pub fn to_csv(&self) -> String {
        let hints = self.totals().hints;
        let headings =
            COLUMNS.iter().map(|(name, _)| (*name).to_owned()).chain(hints.iter().map(|hint| format!("cuts_{hint}")));
        let row = |run: &Run| {
            let json = serde_json::to_value(run).unwrap_or_default();
            let cells = COLUMNS.iter().map(|&(name, pointer)| match json.pointer(pointer).unwrap_or(&Value::Null) {
                Value::String(title) if name == "title" => as_text(title, is_mistakable(title)),
                value => cell(value),
            });
            cells
                .chain(hints.iter().map(|hint| run.stats.cuts.get(hint).map(u64::to_string).unwrap_or_default()))
                .collect()
        };
        let mut writer = csv::Writer::from_writer(Vec::new());
        for record in std::iter::once(headings.collect::<Vec<String>>()).chain(self.runs().map(row)) {
            writer.write_record(record).expect("all rows have one length, and go to memory");
        }
        String::from_utf8_lossy(&writer.into_inner().expect("the rows go to memory")).into_owned()
    }
}

fn cell(value: &Value) -> String {
    match value {
        Value::Null => String::new(),
        Value::String(text) => as_text(text, !text.starts_with(char::is_alphanumeric)),
        Value::Array(items) => items.iter().map(cell).collect::<Vec<_>>().join(" "),
        Value::Object(work) => {
            ["name", "expanded"].iter().filter_map(|&field| work.get(field)).map(cell).collect::<Vec<_>>().join(":")
        }
        number => number.to_string(),
    }
}

/// Whether a spreadsheet might take a title for a formula, a number, a date or a truth value.
fn is_mistakable(title: &str) -> bool {
    const MONTHS: [&str; 12] = ["jan", "feb", "mar", "apr", "may", "jun", "jul", "aug", "sep", "oct", "nov", "dec"];
    let title = title.to_lowercase();
    let is_date =
        MONTHS.iter().any(|month| title.starts_with(month)) && title.contains(|letter: char| letter.is_ascii_digit());
    !title.starts_with(char::is_alphabetic) || is_date || title == "true" || title == "false"
}

/// Quotes do not keep a spreadsheet from interpreting a cell, but a leading apostrophe does.
fn as_text(text: &str, is_at_risk: bool) -> String {
    if is_at_risk && !text.is_empty() { format!("'{text}") } else { text.to_owned() }
}
