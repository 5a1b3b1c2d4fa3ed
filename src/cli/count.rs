//! `gridply count`.

use clap::Args;

use super::args::{EngineArgs, HintArgs, InputArgs, LimitArgs, OutputArgs, WorkArgs};
use super::exit::{Abort, Exit};
use super::job::Job;
use super::output::json_line;
use super::pack::{self, PackLayout, Report};
use super::style::{Colouring, Style, Tone, duration};
use super::summary::{Summary, SummaryRow};
use crate::solve::{self, Counting, grouped, limit_name, plural};

const EXAMPLES: &str = "\
Examples:
  gridply count rush-hour                                   every state that can be reached
  gridply count peg-solitaire english.txt --symmetry        mirrored and turned boards count once
  gridply count samegame boards.txt --sequences --depth 4   every way to play four moves";

const BAR_WIDTH: u128 = 40;

#[derive(Args)]
#[command(after_help = EXAMPLES)]
pub(crate) struct CountCommand {
    #[command(flatten)]
    input: InputArgs,
    /// Go no further than this many moves from the start
    #[arg(long, value_name = "D")]
    depth: Option<usize>,
    /// Count as one the states that the script's `symmetry` hints turn into each other
    #[arg(long)]
    symmetry: bool,
    /// Count sequences of moves in place of distinct states
    #[arg(long, requires = "depth", conflicts_with = "symmetry")]
    sequences: bool,
    #[command(flatten)]
    limits: LimitArgs,
    #[command(flatten)]
    hints: HintArgs,
    #[command(flatten)]
    engine: EngineArgs,
    #[command(flatten)]
    output: OutputArgs,
}

impl CountCommand {
    pub fn run(self, colouring: Colouring) -> Result<Exit, Abort> {
        let Self { input, depth, symmetry, sequences, limits, hints, engine, output } = self;
        let work = WorkArgs { limits, hints, engine, ..WorkArgs::default() };
        let (job, levels, output) = Job::open(&input, &work, &output, colouring)?;
        let (what, noun, nouns) = match (sequences, symmetry) {
            (true, _) => (Counting::Sequences, "sequence", "sequences"),
            (false, true) => (Counting::SymmetricStates, "state", "states"),
            (false, false) => (Counting::States, "state", "states"),
        };
        let summary = Some(Summary::new(vec![nouns, "depth", "time"], "total"));
        let layout =
            if job.json { PackLayout::default() } else { PackLayout { separator: "\n", placeholder: "", summary } };
        pack::run(&job, levels, output, layout, |level, options| {
            let count = job.puzzle.count(level, what, depth, options)?;
            let no_symmetry = symmetry && count.hints.is_empty() && !count.by_depth.is_empty();
            let remark = no_symmetry.then(|| format!("warning: no symmetry hint applies to level {}", level.position));
            let (text, row) = match job.json {
                true => (json_line(&count), None),
                false => (for_people(&job.style, &count, noun, nouns), Some(row(&count))),
            };
            Ok(Report { document: None, text, remark, stopped_by: count.stopped_by, failed: false, row })
        })
    }
}

fn for_people(style: &Style, count: &solve::Count, noun: &str, nouns: &str) -> String {
    let largest = count.by_depth.iter().copied().max().unwrap_or(1);
    let rows: Vec<_> =
        count.by_depth.iter().enumerate().map(|(depth, &n)| vec![depth.to_string(), grouped(n)]).collect();
    let table = style.table(&["depth", nouns], &rows, 0);
    let bars = count.by_depth.iter().map(|&n| "█".repeat((u128::from(n) * BAR_WIDTH / u128::from(largest)) as usize));
    let lines = table.lines().zip(std::iter::once(String::new()).chain(bars)).map(|(line, bar)| match bar.is_empty() {
        true => format!("{line}\n"),
        false => format!("{line}  {}\n", style.tone(Tone::Faint, bar)),
    });
    let mut parts = vec![format!("{} to depth {}", plural(count.total, noun), count.by_depth.len().saturating_sub(1))];
    parts.extend((!count.hints.is_empty()).then(|| format!("up to symmetry ({})", count.hints.join(", "))));
    parts.push(format!("in {} ({})", duration(count.seconds), count.evaluator.name()));
    let stopped = count.stopped_by.map(|reason| format!("; stopped by {}", limit_name(reason))).unwrap_or_default();
    let SummaryRow { verdict, tone, .. } = row(count);
    let heading = style.heading(count.level, count.title.as_deref());
    format!("{heading}{}{}: {}{stopped}\n", lines.collect::<String>(), style.tone(tone, verdict), parts.join(", "))
}

fn row(count: &solve::Count) -> SummaryRow {
    let (verdict, tone) = if count.complete { ("complete", Tone::Good) } else { ("incomplete", Tone::Doubtful) };
    let cells = vec![grouped(count.total), count.by_depth.len().saturating_sub(1).to_string(), duration(count.seconds)];
    SummaryRow { verdict, tone, value: i64::try_from(count.total).ok(), cells }
}
