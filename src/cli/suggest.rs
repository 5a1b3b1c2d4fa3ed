//! `gridply suggest`.

use std::collections::BTreeMap;
use std::time::Duration;

use clap::Args;

use super::args::{EngineArgs, HintArgs, InputArgs, LimitArgs, OutputArgs, SearchArgs, WorkArgs};
use super::audit::{counterexample, replay_command};
use super::exit::{Abort, Exit};
use super::job::Job;
use super::output::json_line;
use super::progress::StatusLine;
use super::style::{Colouring, Style, Tone};
use crate::lab::suggest::{AuditReach, Saving, Suggestion, Suggestions};
use crate::lab::{Counterexample, Lab};
use crate::solve::{grouped, limit_name, plural, printable};

const EXAMPLES: &str = "\
Examples:
  gridply suggest mine.puzzle                            from its own levels
  gridply suggest mine.puzzle pack.txt --time-limit 5m   from a pack, with more time
  gridply suggest mine.puzzle pack.txt --json            a line for each hint that passed";

const USUAL_TIME: Duration = Duration::from_secs(60);
/// The most levels that are read of a file.
const MOST_LEVELS: usize = 10_000;
/// The most false hints that are shown with their counterexamples.
const MOST_SHOWN: usize = 4;

#[derive(Args)]
#[command(after_help = EXAMPLES)]
#[command(mut_arg("time_limit", |limit| limit.help("The time for the whole run: 30s, 5m [default: 60s]")))]
#[command(mut_arg("node_limit", |limit| limit.help("The most states of any one search or audit: 5000, 20M")))]
pub(crate) struct SuggestCommand {
    #[command(flatten)]
    input: InputArgs,
    /// The seed of the levels that are made for the audit, and of the samples
    #[arg(long, value_name = "N", default_value_t = 0)]
    seed: u64,
    #[command(flatten)]
    limits: LimitArgs,
    #[command(flatten)]
    hints: HintArgs,
    #[command(flatten)]
    engine: EngineArgs,
    #[command(flatten)]
    output: OutputArgs,
}

impl SuggestCommand {
    pub fn run(self, colouring: Colouring) -> Result<Exit, Abort> {
        let Self { input, seed, mut limits, hints, engine, output } = self;
        limits.time_limit.get_or_insert(USUAL_TIME);
        let work = WorkArgs { limits, hints, engine, search: SearchArgs { seed, ..SearchArgs::default() } };
        let (mut job, mut source, mut output) = Job::open(&input, &work, &output, colouring)?;
        let (mut levels, mut exit) = (Vec::new(), Exit::Done);
        for level in source.by_ref().take(MOST_LEVELS) {
            match level {
                Ok(level) => levels.push(level),
                Err(bad) => {
                    exit = exit.max(Exit::after_error(&bad.error));
                    job.errors.complain(&bad.error);
                }
            }
        }
        if source.look_ahead(1) == 0 {
            source.finish()?;
        }
        if levels.is_empty() {
            return Ok(if job.options.interrupt.is_triggered() { Exit::Interrupted } else { exit });
        }

        let progress = StatusLine::start(&job.puzzle, &mut job.options, false);
        let lab = Lab::new(&job.puzzle);
        let found =
            lab.suggest_showing(&Vec::from_iter(&levels), &job.options, &|level, work| progress.during(level, work));
        drop(progress);
        let found = found?;
        if job.json {
            output.write(found.passed.iter().map(json_line).collect::<String>())?;
            found.notes.iter().for_each(|note| job.errors.complain(format!("note: {note}")));
        } else {
            let levels = input.levels.as_deref();
            let replay = |found: &Counterexample| {
                let can_replay = found.level > 0 && levels.is_none_or(|path| path.as_os_str() != "-");
                can_replay.then(|| replay_command(&input, levels, found.level, &found.moves.join(" ")))
            };
            let style = &job.style;
            let sections = [advice(style, &found), failures(style, &found, replay), rest(style, &found)];
            output.write(sections.concat() + &outcome(style, &found))?;
        }
        output.finish()?;
        Ok(exit.max(Exit::after(found.stopped_by)))
    }
}

/// Each line of a text, safe for a terminal.
fn lines(text: &str, each: impl Fn(&str) -> String) -> String {
    text.lines().map(|line| each(&printable(line)) + "\n").collect()
}

/// `3.4 times fewer states`, rounded down so as to promise no more than was measured.
fn factor(saving: &Saving) -> String {
    let number = match saving.factor() {
        factor @ ..10.0 => format!("{:.1}", (factor * 10.0).floor() / 10.0),
        factor => grouped(factor as u64),
    };
    let what = if saving.counter == "expanded" { "states" } else { "moves tried" };
    format!("{}{number} times fewer {what}", if saving.at_least { "over " } else { "" })
}

fn counts(saving: &Saving) -> String {
    let (without, with) = (grouped(saving.without), grouped(saving.with));
    format!("{with} in place of {}{without}", if saving.at_least { "over " } else { "" })
}

/// The lines to paste, with all else as comments.
fn advice(style: &Style, found: &Suggestions) -> String {
    let entry = |Suggestion { text, claim, measured, audit, .. }: &Suggestion| {
        let AuditReach { states, levels, exhausted_levels, given_levels, .. } = *audit;
        let (states, levels) = (plural(states, "state"), plural(levels, "level"));
        let by = if measured.counter == "expanded" { String::new() } else { format!(" by {}", measured.algorithm) };
        let saving = style.tone(Tone::Good, format!("# {}{by}", factor(measured)));
        let audit =
            format!("No counterexample in {states} of {levels} ({given_levels} given, {exhausted_levels} exhausted).");
        let comments = lines(&format!("{claim}\n{audit}"), |line| style.tone(Tone::Faint, format!("# {line}")));
        format!("{saving}: {}\n{comments}{}\n", counts(measured), lines(text, |line| style.tone(Tone::Strong, line)))
    };
    found.passed.iter().map(entry).collect()
}

fn failures(style: &Style, found: &Suggestions, replay: impl Fn(&Counterexample) -> Option<String>) -> String {
    if found.refuted.is_empty() {
        return String::new();
    }
    // One of each kind comes before a second of any.
    let is_repeat =
        |place: usize| found.refuted[..place].iter().any(|other| other.1.kind == found.refuted[place].1.kind);
    let mut places = Vec::from_iter(0..found.refuted.len());
    places.sort_by_key(|&place| is_repeat(place));
    let (shown, others) = places.split_at(places.len().min(MOST_SHOWN));
    let mut text = style.tone(Tone::Bad, "Tempting, but false") + "\n\n";
    for (hint, verdict) in shown.iter().map(|&place| &found.refuted[place]) {
        text += &lines(hint, |line| format!("  {}", style.tone(Tone::Faint, line)));
        let details = counterexample(style, verdict, &replay);
        text.extend(details.lines().map(|line| format!("{}{line}\n", if line.is_empty() { "" } else { "  " })));
    }
    for (hint, verdict) in others.iter().map(|&place| &found.refuted[place]) {
        let reason = verdict.counterexample.as_ref().map_or("", |found| &found.reason);
        let line = hint.lines().last().unwrap_or_default();
        text += &format!("  {}\n    {}\n", style.tone(Tone::Faint, printable(line)), printable(reason));
    }
    text + if others.is_empty() { "" } else { "\n" }
}

/// By reason.
fn rest(style: &Style, found: &Suggestions) -> String {
    let mut groups: BTreeMap<&str, String> = BTreeMap::new();
    for (line, reason) in &found.set_aside {
        *groups.entry(reason).or_default() += &lines(line, |line| format!("  {}", style.tone(Tone::Faint, line)));
    }
    let group = |(reason, hints)| {
        format!("{}: {}\n{hints}\n", style.tone(Tone::Doubtful, "Not refuted, but left out"), printable(reason))
    };
    groups.into_iter().map(group).collect()
}

fn outcome(style: &Style, found: &Suggestions) -> String {
    let tried = format!("of {} tried", grouped(found.tried));
    let stopped = found.stopped_by.map(|reason| format!("; cut short by {}", limit_name(reason))).unwrap_or_default();
    let mut text = match found.passed.len() {
        0 => format!("{}, {tried}{stopped}\n", style.tone(Tone::Doubtful, "No hint to suggest")),
        count => {
            format!("{}, {tried}{stopped}\n", style.tone(Tone::Good, format!("{} to paste", plural(count, "hint"))))
        }
    };
    if let Some(first) = found.passed.first() {
        if let Some(saving) = found.together.filter(|saving| saving.without > saving.with) {
            let levels = plural(saving.levels, if saving.made_levels { "made level" } else { "level" });
            let (factor, counts) = (style.tone(Tone::Good, factor(&saving)), counts(&saving));
            text += &format!("In all, {factor}: {counts}, by {} on {levels}.\n", saving.algorithm);
        }
        if first.measured.made_levels {
            text += "The given levels were too hard to measure on.\n";
        }
        if !first.audit.together {
            text += "The audit did not get as far as searches with all of them together.\n";
        }
        text +=
            "No hint is proved. Paste those whose claims you believe, and run `gridply audit` on your other levels.\n";
    }
    text + &lines(&found.notes.join("\n"), str::to_owned)
}
