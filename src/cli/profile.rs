//! `gridply profile`.

use clap::Args;

use super::args::{InputArgs, OutputArgs, WorkArgs};
use super::exit::{Abort, Exit};
use super::job::Job;
use super::output::json_line;
use super::pack::{self, PackLayout, Report};
use super::style::{Colouring, Style, Tone, duration};
use crate::solve::{Options, Profile, ProfiledLine, grouped, limit_name, plural, printable};

const EXAMPLES: &str = "\
Examples:
  gridply profile mine.puzzle pack.txt --level 3       up to five seconds of one level's search
  gridply profile sokoban pack.xsb --time-limit 1s     a second of each level";

/// Lines that take less are left out of the table.
const LEAST_SHARE: f64 = 0.005;
/// Or get no advice, which could not gain much.
const LEAST_SHARE_FOR_ADVICE: f64 = 0.03;
/// The columns before a line's text.
const MARGIN: usize = 16;

#[derive(Args)]
#[command(after_help = EXAMPLES)]
pub(crate) struct ProfileCommand {
    #[command(flatten)]
    input: InputArgs,
    #[command(flatten)]
    work: WorkArgs,
    #[command(flatten)]
    output: OutputArgs,
}

impl ProfileCommand {
    pub fn run(self, colouring: Colouring) -> Result<Exit, Abort> {
        let (mut job, levels, output) = Job::open(&self.input, &self.work, &self.output, colouring)?;
        // Levels side by side would disturb each other's times.
        let threads = std::mem::replace(&mut job.options.threads, 1);
        let layout = PackLayout { separator: if job.json { "" } else { "\n" }, ..PackLayout::default() };
        pack::run(&job, levels, output, layout, |level, options| {
            let profile = job.puzzle.profile(level, &Options { threads, ..options.clone() })?;
            let text = if job.json { json_line(&profile) } else { for_people(&job.style, job.puzzle.file(), &profile) };
            Ok(Report { text, stopped_by: profile.stopped_by, ..Report::default() })
        })
    }
}

fn for_people(style: &Style, file: &str, profile: &Profile) -> String {
    let shown = || profile.lines.iter().filter(|line| line.share >= LEAST_SHARE);
    let row = |share, line: &str, text: &str| vec![format!("{:>5}", percent(share)), format!("{line:>5}"), text.into()];
    let of_line = |line: &ProfiledLine| {
        let number = if line.file == file { line.line.to_string() } else { "added".into() };
        let text = printable(&line.text);
        row(line.share, &number, &console::truncate_str(&text, style.width.saturating_sub(MARGIN).max(MARGIN), "..."))
    };
    let others = [(profile.search, "the search itself"), (profile.tables, "building the tables of abstractions")];
    let others = others.into_iter().filter(|&(share, _)| share >= LEAST_SHARE);
    let others = others.map(|(share, what)| row(share, "", &style.tone(Tone::Faint, format!("({what})"))));
    let rows: Vec<_> = shown().map(of_line).chain(others).collect();

    let mut text = style.heading(profile.level, profile.title.as_deref());
    text += &if rows.is_empty() { "no samples\n".into() } else { style.table(&["share", " line"], &rows, usize::MAX) };
    let hints = profile.hints.iter().filter(|(_, share)| **share >= LEAST_SHARE);
    let hints: Vec<_> = hints.map(|(name, &share)| format!("{name} {}", percent(share))).collect();
    if !hints.is_empty() {
        text += &format!("hints, with what they call: {}\n", hints.join(", "));
    }
    text += &format!("{}\n", style.tone(Tone::Faint, work(profile)));
    let fallback = profile.fallback.iter().map(|reason| format!("warning: native code cannot run: {reason}"));
    let slow = shown().filter(|line| line.share >= LEAST_SHARE_FOR_ADVICE);
    let advice = slow.flat_map(|line| &line.diagnostics).map(ToString::to_string);
    fallback.chain(advice).fold(text, |text, warning| format!("{text}\n{}\n", style.message(warning)))
}

fn work(Profile { stats, evaluator, samples, stopped_by, .. }: &Profile) -> String {
    let (states, moves) = (plural(stats.expanded, "state"), plural(stats.generated, "move"));
    let mut parts = vec![format!("{states} and {moves} in {} ({})", duration(stats.seconds), evaluator.name())];
    parts.extend((stats.declined > 0).then(|| format!("{} left to the reference evaluator", grouped(stats.declined))));
    parts.push(plural(samples, "sample"));
    parts.extend(stopped_by.map(|reason| format!("stopped by {}", limit_name(reason))));
    parts.join("; ")
}

fn percent(share: f64) -> String {
    format!("{:.0}%", 100.0 * share)
}
