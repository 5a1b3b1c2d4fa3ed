//! `gridply replay`.

use std::path::PathBuf;
use std::sync::OnceLock;
use std::time::Duration;

use clap::Args;

use super::args::{InputArgs, LimitArgs, OutputArgs, WorkArgs};
use super::board::{Panel, strip};
use super::exit::{Abort, Exit};
use super::job::{Job, open_output};
use super::output::json_line;
use super::pack::{self, PackLayout, Report};
use super::style::{Colouring, Style, Tone};
use super::values;
use crate::diagnostic::{Error, ErrorKind};
use crate::ir::Objective;
use crate::solve::{Puzzle, Replay, TracedMove, amount, plural, printable};

const EXAMPLES: &str = "\
Examples:
  gridply replay sokoban pack.xsb --level 1 --moves dlUrrrdLullddrUluRuulDrddrruLdlUU
  gridply replay gem-prince --level 1 --moves \"r1c1 r2c2\" --trace     the board after each statement";

#[derive(Args)]
#[command(after_help = EXAMPLES)]
pub(crate) struct ReplayCommand {
    #[command(flatten)]
    input: InputArgs,
    /// The moves, as `solve` prints them; spaces or commas between them are optional
    #[arg(long, value_name = "MOVES", allow_hyphen_values = true)]
    moves: String,
    /// Show the board after each statement of a move, with its line in the script
    #[arg(long)]
    trace: bool,
    /// Also draw the boards as an SVG picture
    #[arg(long, value_name = "FILE", value_hint = clap::ValueHint::FilePath)]
    svg: Option<PathBuf>,
    /// Stop work on a level after this long: 500ms, 30s, 5m
    #[arg(long, value_name = "TIME", value_parser = values::duration)]
    time_limit: Option<Duration>,
    #[command(flatten)]
    output: OutputArgs,
}

impl ReplayCommand {
    pub fn run(self, colouring: Colouring) -> Result<Exit, Abort> {
        let limits = LimitArgs { time_limit: self.time_limit, threads: Some(1), ..LimitArgs::default() };
        let work = WorkArgs { limits, ..WorkArgs::default() };
        let (job, levels, output) = Job::open(&self.input, &work, &self.output, colouring)?;
        let layout = PackLayout { separator: if job.json { "" } else { "\n" }, ..PackLayout::default() };
        if self.svg.is_some() && job.is_pack {
            return Err(Error::new(ErrorKind::Usage, "`--svg` draws one level")
                .with_help("choose it with `--level`")
                .into());
        }
        let inputs = [Some(&*self.input.puzzle), self.input.levels.as_deref()];
        let (svg, drawn) =
            (self.svg.as_deref().map(|path| open_output(Some(path), inputs)).transpose()?, OnceLock::new());
        let exit = pack::run(&job, levels, output, layout, |level, options| {
            let play = if self.trace { Puzzle::trace } else { Puzzle::replay };
            let replay = play(&job.puzzle, level, &self.moves, options)?;
            if self.svg.is_some() {
                drawn.get_or_init(|| replay.to_svg());
            }
            let text = match replay.trace.as_deref() {
                _ if job.json => json_line(&replay),
                None | Some([]) => framed(&job.style, &replay, &boards(&job.style, &replay)),
                Some(trace) => framed(&job.style, &replay, &statements(&job.style, &replay, trace)),
            };
            Ok(Report { text, failed: !replay.legal, ..Report::default() })
        })?;
        if let (Some(mut svg), Some(drawn)) = (svg, drawn.get()) {
            svg.write(drawn)?;
            svg.finish()?;
        }
        Ok(exit)
    }
}

fn boards(style: &Style, replay: &Replay) -> String {
    let panel = |(state, caption)| Panel::new(style, &replay.game, state, &[caption]);
    strip(style, &replay.states().zip(replay.captions()).map(panel).collect::<Vec<_>>())
}

fn statements(style: &Style, replay: &Replay, trace: &[TracedMove]) -> String {
    let moves = trace.iter().zip(replay.states()).zip(replay.captions().skip(1)).map(|((traced, before), caption)| {
        let mut panels = vec![Panel::new(style, &replay.game, before, &["before".into()])];
        panels.extend(traced.steps.iter().map(|step| {
            let captions = [format!("line {}", step.line), step.statement.clone()];
            Panel::new(style, &replay.game, &step.state, &captions).with_footnotes(style, &step.variables)
        }));
        format!("{}\n{}", style.tone(Tone::Strong, printable(&caption)), strip(style, &panels))
    });
    moves.collect::<Vec<_>>().join("\n")
}

/// The boards between the level's heading and the verdict.
fn framed(style: &Style, replay: &Replay, boards: &str) -> String {
    let played = match replay.game.script.objective {
        Objective::FewestMoves => plural(replay.moves.len(), "move"),
        objective => format!("{} in {}", amount(objective, replay.value), plural(replay.moves.len(), "move")),
    };
    let bonus = replay.value - replay.turns.iter().filter_map(|turn| Some(turn.result.as_ref()?.0)).sum::<i64>();
    let (tone, verdict, detail) = match &replay.refusal {
        Some(refusal) => (Tone::Bad, "illegal", format!("move {}: {}", replay.turns.len(), printable(refusal))),
        None if replay.solved && bonus != 0 => {
            (Tone::Good, "solved", format!("{played}, with an end bonus of {bonus}"))
        }
        None if replay.solved => (Tone::Good, "solved", played),
        None if replay.lost => (Tone::Bad, "lost", played),
        None => (Tone::Doubtful, "not solved", played),
    };
    format!(
        "{}{boards}\n{}: {detail}\n",
        style.heading(replay.level, replay.title.as_deref()),
        style.tone(tone, verdict)
    )
}
