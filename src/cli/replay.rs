//! `gridply replay`.

use std::path::PathBuf;
use std::sync::OnceLock;
use std::time::Duration;

use clap::Args;
use serde::Serialize;

use super::args::{InputArgs, LimitArgs, OutputArgs, WorkArgs};
use super::board::{Panel, strip};
use super::exit::{Abort, Exit};
use super::job::{Job, open_output};
use super::output::json_line;
use super::pack::{self, Layout, Report};
use super::style::{Colouring, Style, Tone};
use super::values;
use crate::diagnostic::{Error, ErrorKind};
use crate::drawing::{self, Scene};
use crate::ir::Objective;
use crate::model::{Halt, Stop};
use crate::reference::{Game, State};
use crate::solve::{self, Frame, Turn, amount, plural, printable};

const EXAMPLES: &str = "\
Examples:
  gridply replay sokoban pack.xsb --level 1 --moves dlUrrrdLullddrUluRuulDrddrruLdlUU
  gridply replay gem-prince --level 1 --moves \"r1c1 r2c2\" --trace     the board after each statement";

#[derive(Args)]
#[command(after_help = EXAMPLES)]
pub(crate) struct Replay {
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

#[derive(Serialize)]
struct Traced<'a> {
    #[serde(flatten)]
    replay: &'a solve::Replay,
    #[serde(skip_serializing_if = "Option::is_none")]
    trace: Option<Vec<TracedMove<'a>>>,
}

#[derive(Serialize)]
struct TracedMove<'a> {
    #[serde(rename = "move")]
    notation: &'a str,
    legal: bool,
    steps: Vec<Frame>,
}

impl Replay {
    pub fn run(self, colouring: Colouring) -> Result<Exit, Abort> {
        let limits = LimitArgs { time_limit: self.time_limit, threads: Some(1), ..LimitArgs::default() };
        let work = WorkArgs { limits, ..WorkArgs::default() };
        let (job, levels, output) = Job::open(&self.input, &work, &self.output, colouring)?;
        let layout = Layout { separator: if job.json { "" } else { "\n" }, ..Layout::default() };
        if self.svg.is_some() && job.is_pack {
            return Err(Error::new(ErrorKind::Usage, "`--svg` draws one level")
                .with_help("choose it with `--level`")
                .into());
        }
        let inputs = [Some(&*self.input.puzzle), self.input.levels.as_deref()];
        let (svg, drawn) =
            (self.svg.as_deref().map(|path| open_output(Some(path), inputs)).transpose()?, OnceLock::new());
        let exit = pack::run(&job, levels, output, layout, |level, options| {
            let stop = options.stop();
            let game = job.puzzle.load(level, options, &stop)?;
            let replay = solve::Replay::play(&game, level, &self.moves, &stop)?;
            if self.svg.is_some() {
                drawn.get_or_init(|| picture(job.puzzle.title(), &game, &replay));
            }
            let trace = self.trace.then(|| trace(&game, &replay, &stop)).transpose()?;
            let text = match trace {
                _ if job.json => json_line(&Traced { replay: &replay, trace }),
                Some(trace) => framed(&job.style, &game, &replay, &statements(&job.style, &game, &replay, &trace)),
                None => framed(&job.style, &game, &replay, &boards(&job.style, &game, &replay)),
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

fn picture(puzzle: &str, game: &Game, replay: &solve::Replay) -> String {
    let level = replay.title.clone().unwrap_or_else(|| format!("level {}", replay.level));
    let heading = if puzzle.is_empty() { level } else { format!("{puzzle}: {level}") };
    let captions = replay.turns.iter().zip(1..).map(|(turn, number)| caption(game, number, turn));
    let boards =
        replay.states(game).map(|state| &state.layers[..]).zip(std::iter::once("start".into()).chain(captions));
    drawing::strip(&Scene::of(game), &heading, &boards.collect::<Vec<_>>())
}

fn trace<'a>(game: &Game, replay: &'a solve::Replay, stop: &Stop) -> Result<Vec<TracedMove<'a>>, Halt> {
    let traced = |(turn, before): (&'a Turn, &State)| {
        Ok(TracedMove {
            notation: &turn.notation,
            legal: turn.result.is_some(),
            steps: turn.frames(game, before, stop)?,
        })
    };
    replay.turns.iter().zip(replay.states(game)).map(traced).collect()
}

/// `3. r2c5 (+16)`.
fn caption(game: &Game, number: usize, turn: &Turn) -> String {
    let gain = match (game.script.objective, turn.result.as_ref().map(|(gain, _)| *gain)) {
        (_, None) => " (illegal)".into(),
        (Objective::BestScore, Some(gain)) => format!(" ({gain:+})"),
        (_, Some(1)) => String::new(),
        (_, Some(cost)) => format!(" (costs {cost})"),
    };
    format!("{number}. {}{gain}", turn.notation)
}

fn boards(style: &Style, game: &Game, replay: &solve::Replay) -> String {
    let captions = replay.turns.iter().zip(1..).map(|(turn, number)| caption(game, number, turn));
    let steps = replay.states(game).zip(std::iter::once("start".into()).chain(captions));
    strip(style, &steps.map(|(state, caption)| Panel::new(style, game, state, &[caption])).collect::<Vec<_>>())
}

fn statements(style: &Style, game: &Game, replay: &solve::Replay, trace: &[TracedMove]) -> String {
    if trace.is_empty() {
        return boards(style, game, replay);
    }
    let moves =
        replay.turns.iter().zip(replay.states(game)).zip(trace).zip(1..).map(|(((turn, before), traced), number)| {
            let mut panels = vec![Panel::new(style, game, before, &["before".into()])];
            panels.extend(traced.steps.iter().map(|frame| {
                let captions = [format!("line {}", frame.line), frame.statement.clone()];
                Panel::new(style, game, &frame.state, &captions).with_footnotes(style, &frame.variables)
            }));
            format!("{}\n{}", style.tone(Tone::Strong, printable(&caption(game, number, turn))), strip(style, &panels))
        });
    moves.collect::<Vec<_>>().join("\n")
}

/// The boards between the level's heading and the verdict.
fn framed(style: &Style, game: &Game, replay: &solve::Replay, boards: &str) -> String {
    let played = match game.script.objective {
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
