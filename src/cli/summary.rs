//! The table after a pack.

use web_time::Instant;

use super::style::{Style, Tone, duration};
use crate::solve::{grouped, plural, printable};

/// A longer pack gets totals only, which keeps the memory constant and the table readable.
const MOST_ROWS: usize = 1000;
const TITLE_WIDTH: usize = 32;

/// A level's line in the table.
pub(crate) struct SummaryRow {
    pub verdict: &'static str,
    pub tone: Tone,
    /// Added up in the last line.
    pub value: Option<i64>,
    /// Under the summary's headings.
    pub cells: Vec<String>,
}

pub(crate) struct Summary {
    headings: Vec<&'static str>,
    /// What the sum of the values is called.
    total_name: &'static str,
    rows: Vec<(usize, Option<String>, SummaryRow)>,
    verdicts: Vec<(&'static str, usize)>,
    total: i128,
    began: Instant,
}

impl SummaryRow {
    pub fn error() -> Self {
        Self { verdict: "error", tone: Tone::Bad, value: None, cells: Vec::new() }
    }
}

impl Summary {
    pub fn new(headings: Vec<&'static str>, total_name: &'static str) -> Self {
        Self { headings, total_name, rows: Vec::new(), verdicts: Vec::new(), total: 0, began: Instant::now() }
    }

    pub fn add(&mut self, position: usize, title: Option<&str>, row: SummaryRow) {
        match self.verdicts.iter_mut().find(|(verdict, _)| *verdict == row.verdict) {
            Some((_, count)) => *count += 1,
            None => self.verdicts.push((row.verdict, 1)),
        }
        self.total += i128::from(row.value.unwrap_or(0));
        if self.rows.len() < MOST_ROWS {
            let title = title.map(|title| console::truncate_str(&printable(title), TITLE_WIDTH, "...").into_owned());
            self.rows.push((position, title, row));
        }
    }

    pub fn render(self, style: &Style) -> String {
        let levels: usize = self.verdicts.iter().map(|(_, count)| count).sum();
        let mut text = String::from("\n");
        if levels <= MOST_ROWS {
            let titled = self.rows.iter().any(|(_, title, _)| title.is_some());
            let words: Vec<&str> = ["level"].into_iter().chain(titled.then_some("title")).chain(["status"]).collect();
            let line = |(position, title, row): (usize, Option<String>, SummaryRow)| {
                let title = titled.then(|| title.unwrap_or_default());
                let words =
                    [format!("{position:>5}")].into_iter().chain(title).chain([style.tone(row.tone, row.verdict)]);
                words.chain(row.cells).collect()
            };
            let rows: Vec<Vec<String>> = self.rows.into_iter().map(line).collect();
            text += &style.table(&[&words[..], &self.headings].concat(), &rows, words.len());
        }
        let verdicts: Vec<String> =
            self.verdicts.iter().map(|(verdict, count)| format!("{} {verdict}", grouped(count))).collect();
        let (levels, time) = (plural(levels, "level"), duration(self.began.elapsed().as_secs_f64()));
        let line = format!("{levels} in {time}: {}; {} {}", verdicts.join(", "), self.total_name, grouped(self.total));
        text + &style.tone(Tone::Strong, line) + "\n"
    }
}
