//! `gridply analyse`.

use std::time::Duration;

use clap::Args;

use super::args::{EngineArgs, HintArgs, InputArgs, LimitArgs, OutputArgs, WorkArgs};
use super::board::{Panel, strip};
use super::exit::{Abort, Exit};
use super::job::Job;
use super::output::json_line;
use super::pack::{self, PackLayout, Report};
use super::style::{Colouring, Style, Tone};
use super::summary::{Summary, SummaryRow};
use super::verdict::{tone, verdict};
use crate::design::LevelAnalysis;
use crate::reference::Game;
use crate::solve::{Status, grouped, limit_name, plural, printable};

const EXAMPLES: &str = "\
Examples:
  gridply analyse rush-hour                         the script's own levels
  gridply analyse mine.puzzle pack.txt --level 3    one level of a file
  gridply analyse sokoban pack.xsb --json           a line for each level

These are measures of a level, not of how hard people find it.";

const USUAL_TIME: Duration = Duration::from_secs(30);
/// Of a list, for people.
const MOST_ITEMS: usize = 12;

#[derive(Args)]
#[command(after_help = EXAMPLES)]
#[command(mut_arg("time_limit", |limit| limit.help("The time for all the figures of a level: 5s, 2m [default: 30s]")))]
#[command(mut_arg("node_limit", |limit| limit.help("The most states to count, and of any one search [default: count 2M]")))]
pub(crate) struct AnalyseCommand {
    #[command(flatten)]
    input: InputArgs,
    #[command(flatten)]
    limits: LimitArgs,
    #[command(flatten)]
    hints: HintArgs,
    #[command(flatten)]
    engine: EngineArgs,
    #[command(flatten)]
    output: OutputArgs,
}

impl AnalyseCommand {
    pub fn run(self, colouring: Colouring) -> Result<Exit, Abort> {
        let Self { input, mut limits, hints, engine, output } = self;
        limits.time_limit.get_or_insert(USUAL_TIME);
        let work = WorkArgs { limits, hints, engine, ..WorkArgs::default() };
        let (job, levels, output) = Job::open(&input, &work, &output, colouring)?;
        let summary = Some(Summary::new(vec!["value", "solutions", "states", "lost", "idle"], "total"));
        let layout =
            if job.json { PackLayout::default() } else { PackLayout { separator: "\n", placeholder: "", summary } };
        pack::run(&job, levels, output, layout, |level, options| {
            let analysis = job.puzzle.analyse(level, options)?;
            let (text, row) = match job.json {
                true => (json_line(&analysis), None),
                false => (for_people(&job, &analysis), Some(row(&analysis))),
            };
            Ok(Report { text, stopped_by: analysis.solution.stopped_by, row, ..Report::default() })
        })
    }
}

fn for_people(job: &Job, analysis: &LevelAnalysis) -> String {
    let (style, solution) = (&job.style, &analysis.solution);
    let within = solution.game.as_ref().and_then(|game| game.start.moves_left);
    let mut text = style.heading(solution.level, solution.title.as_deref());
    text += &verdict(style, job.puzzle.script.objective, within, true, solution);
    text += &style.table(&[], &figures(style, analysis), 2);
    if let Some(reason) = solution.stopped_by.filter(|_| solution.status.is_proved()) {
        text += &format!("The level is too large for every figure: stopped by {}.\n", limit_name(reason));
    }
    solution.game.iter().for_each(|game| text += &format!("\n{}", maps(style, game, analysis)));
    text
}

fn figures(style: &Style, analysis: &LevelAnalysis) -> Vec<Vec<String>> {
    let LevelAnalysis { at_least, .. } = analysis;
    let unknown = |least: String| match &*least {
        "0" | "none" => style.tone(Tone::Doubtful, "unknown"),
        _ => format!("{}; at least {least}", style.tone(Tone::Doubtful, "unknown")),
    };
    let list =
        |all: &Option<Vec<String>>, least: &[String]| all.as_deref().map_or_else(|| unknown(listed(least)), listed);
    let lost =
        analysis.lost.zip(analysis.lost_share).map(|(lost, share)| format!("{} ({})", grouped(lost), percent(share)));
    let mistake = analysis.mistake.as_ref().map(|moves| match moves.len() {
        0 => "none: every state has a solution".into(),
        length => format!("at move {length}: {}", printable(&moves.join(" "))),
    });
    let mut rows = vec![
        ("states", analysis.states.map_or_else(|| unknown(grouped(at_least.states)), grouped)),
        ("lost states", lost.unwrap_or_else(|| unknown(grouped(at_least.lost)))),
    ];
    if analysis.solution.status != Status::Unsolvable {
        rows.extend([
            ("optimal solutions", analysis.count.as_ref().map_or_else(|| unknown(grouped(&at_least.count)), grouped)),
            ("first mistake", mistake.unwrap_or_else(|| list(&None, &[]))),
            ("needed moves", list(&analysis.needed, &at_least.needed)),
            ("  by optimal solutions", list(&analysis.needed_by_optimal, &[])),
            ("idle pieces", list(&analysis.idle, &at_least.idle)),
            ("unused cells", list(&analysis.unused, &[])),
            ("  by optimal solutions", list(&analysis.unused_by_optimal, &[])),
        ]);
    }
    rows.into_iter().map(|(name, figure)| vec![style.tone(Tone::Faint, name), figure]).collect()
}

fn listed(items: &[String]) -> String {
    match items.split_at_checked(MOST_ITEMS) {
        Some((shown, rest)) if rest.len() > 1 => format!("{} and {}", listed(shown), plural(rest.len(), "other")),
        _ if items.is_empty() => "none".into(),
        _ => printable(&items.join(" ")).into_owned(),
    }
}

/// Only all and none are 100% and 0%.
fn percent(share: f64) -> String {
    let is_extreme = share == 0.0 || share == 1.0;
    if is_extreme { format!("{}%", 100.0 * share) } else { format!("{:.1}%", (100.0 * share).clamp(0.1, 99.9)) }
}

fn maps(style: &Style, game: &Game, analysis: &LevelAnalysis) -> String {
    let mut panels = vec![Panel::new(style, game, &game.start, &["start".into()])];
    if !analysis.idle_cells.is_empty() {
        panels.push(Panel::marking(style, game, |cell| analysis.idle_cells.contains(&cell), "idle"));
    }
    for (cells, caption) in [(&analysis.unused, "unused"), (&analysis.unused_by_optimal, "unused by optimal")] {
        let cells = cells.as_ref().filter(|cells| !cells.is_empty());
        panels.extend(
            cells.map(|cells| Panel::marking(style, game, |cell| cells.contains(&game.cell_name(cell)), caption)),
        );
    }
    strip(style, &panels)
}

fn row(analysis: &LevelAnalysis) -> SummaryRow {
    let LevelAnalysis { solution, count, states, lost_share, idle, .. } = analysis;
    let value = Some(solution.value.map_or("-".into(), grouped));
    let idle = idle.as_ref().map(|idle| grouped(idle.len()));
    let cells = [value, count.as_ref().map(grouped), states.map(grouped), lost_share.map(percent), idle];
    let cells = cells.into_iter().map(|cell| cell.unwrap_or_else(|| "?".into())).collect();
    SummaryRow { verdict: solution.status.name(), tone: tone(solution.status), value: solution.value, cells }
}
