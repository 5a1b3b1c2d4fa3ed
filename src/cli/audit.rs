//! `gridply audit`.

use std::io::Read;
use std::path::{Path, PathBuf};

use clap::{Args, ValueHint};

use super::args::{EngineArgs, HintArgs, InputArgs, LimitArgs, OutputArgs, SearchArgs, WorkArgs};
use super::exit::{Abort, Exit};
use super::job::{Job, open_input};
use super::output::json_line;
use super::progress::StatusLine;
use super::random::{LevelSource, RandomArgs};
use super::style::{Colouring, Style, Tone};
use crate::diagnostic::{Error, ErrorKind};
use crate::lab::{self, Counterexample, Lab, Tightness, Verdict};
use crate::model::StopReason;
use crate::solve::puzzle::unreadable;
use crate::solve::{grouped, limit_name, plural, printable};

const EXAMPLES: &str = "\
Examples:
  gridply audit sokoban                                          its hints, on its own levels
  gridply audit former --random 100 --size 4x4 --seed 1          on levels made for the purpose
  gridply audit former --add 'bound mine = size(shape) / 3'      try an idea without editing the script
  gridply audit samegame a.txt --solutions best.json --strict    along known solutions; untested fails too";

/// The most that is read of a file of solutions.
const MOST_SOLUTION_BYTES: u64 = 256 << 20;

#[derive(Args)]
#[command(after_help = EXAMPLES)]
#[command(mut_arg("node_limit", |limit| limit.help("Sample a level that has more states than this [default: 250000]")))]
#[command(mut_arg("with", |with| with.hide(true)))]
pub(crate) struct AuditCommand {
    #[command(flatten)]
    input: InputArgs,
    #[command(flatten)]
    random: RandomArgs,
    /// Known solutions to test along: a file of moves, or an earlier `solve --json` output; repeatable
    #[arg(long, value_name = "FILE", value_hint = ValueHint::FilePath)]
    solutions: Vec<PathBuf>,
    /// Fail if a hint is untested, too
    #[arg(long)]
    strict: bool,
    /// The seed of the random levels and of the samples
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

impl AuditCommand {
    pub fn run(self, colouring: Colouring) -> Result<Exit, Abort> {
        let Self { input, random, solutions, strict, seed, limits, hints, engine, output } = self;
        let work = WorkArgs { limits, hints, engine, search: SearchArgs { seed, ..SearchArgs::default() } };
        let (job, levels, mut output) = Job::open(&input, &work, &output, colouring)?;
        let (lab, mut levels) = (Lab::new(&job.puzzle), LevelSource::open(&job, &input, levels, &random)?);
        let (mut audit, mut exit, mut count) = (lab::Auditor::new(&lab, &job.options)?, Exit::Done, 0);
        for path in &solutions {
            let ((name, file), mut bytes) = (open_input(path)?, Vec::new());
            file.take(MOST_SOLUTION_BYTES).read_to_end(&mut bytes).map_err(|error| unreadable(&name, &error))?;
            audit.known.read(&name, &crate::level::decode(&name, &bytes)?)?;
        }
        let progress = StatusLine::start(&job.puzzle, &mut job.options.clone(), false);
        for level in levels.by_ref().take_while(|_| !job.options.interrupt.is_triggered()) {
            let audited = level.and_then(|level| {
                let is_placed = |kind| matches!(kind, ErrorKind::Input | ErrorKind::Usage);
                let place = |error: Error| error.with_note(format!("in level {}", level.position));
                progress
                    .during(&level, || audit.add(&level))
                    .map_err(|error| if is_placed(error.kind()) { error } else { place(error) })
            });
            match audited {
                Ok(()) => count += 1,
                Err(error) if error.kind() == ErrorKind::Usage => return Err(error.into()),
                Err(error) => {
                    audit.note_gap(|_| true);
                    exit = exit.max(Exit::after_error(&error));
                    progress.aside(true, || job.errors.complain(&error));
                }
            }
        }
        drop(progress);
        levels.finish()?;
        if job.options.interrupt.is_triggered() {
            audit.stopped_by = Some(StopReason::Interrupt);
        }

        // A limit may have come before the level that a solution is for.
        if let (Err(error), None) = (audit.known.verify(), audit.stopped_by) {
            exit = exit.max(Exit::after_error(&error));
            job.errors.complain(&error);
        }
        let (sampled, unsolved, stopped_by, verdicts) =
            (audit.sampled, audit.unsolved, audit.stopped_by, audit.verdicts());
        let untested = verdicts.iter().filter(|verdict| verdict.verdict == "untested").count();
        let faults = verdicts.iter().filter(|verdict| !verdict.sound).count();
        if job.json {
            output.write(verdicts.iter().map(json_line).collect::<String>())?;
        } else {
            let replay = |found: &Counterexample| {
                random
                    .levels_for_replay(&input)
                    .map(|levels| replay_command(&input, levels, found.level, &found.moves.join(" ")))
            };
            let details = verdicts.iter().map(|verdict| counterexample(&job.style, verdict, replay));
            let mut parts = vec![plural(count, "level")];
            parts.extend((sampled > 0).then(|| format!("{} too large to exhaust, so sampled", grouped(sampled))));
            parts.extend(
                (unsolved > 0)
                    .then(|| format!("{} with no solution known, which `--solutions` can supply", grouped(unsolved))),
            );
            parts.extend(stopped_by.map(|reason| format!("stopped by {}", limit_name(reason))));
            let (tone, outcome) = match faults {
                _ if verdicts.is_empty() => (Tone::Doubtful, "No hint to audit".to_owned()),
                0 if untested == verdicts.len() => (Tone::Doubtful, "Nothing was tested".to_owned()),
                0 if untested > 0 => {
                    (Tone::Doubtful, format!("No counterexample, but {},", plural(untested, "untested hint")))
                }
                0 => (Tone::Good, "No counterexample".to_owned()),
                _ => (Tone::Bad, plural(faults, "unsound hint")),
            };
            let (table, details) = (table(&job.style, &verdicts), details.collect::<String>());
            output.write(format!("{table}{details}{} in {}\n", job.style.tone(tone, outcome), parts.join("; ")))?;
        }
        output.finish()?;
        Ok(exit.max(Exit::after(stopped_by)).max(if faults > 0 || strict && untested > 0 {
            Exit::Failed
        } else {
            Exit::Done
        }))
    }
}

fn table(style: &Style, verdicts: &[Verdict]) -> String {
    let mut rows = Vec::new();
    for verdict in verdicts {
        let states = plural(verdict.states, "state");
        let (tone, word, finding) = match verdict {
            Verdict { sound: false, violations, .. } => {
                (Tone::Bad, "UNSOUND", format!("wrong in {} of {states}", grouped(violations)))
            }
            Verdict { states: 0, kind: "symmetry", .. } => {
                (Tone::Doubtful, "untested", "no level allows it, or no state could be valued".into())
            }
            Verdict { states: 0, .. } => (Tone::Doubtful, "untested", "no state could be valued".into()),
            Verdict { verdict: "untested", applied: 0, .. } => {
                (Tone::Doubtful, "untested", format!("it never applied in {states}"))
            }
            Verdict { verdict: "untested", kind: "restrict", .. } => {
                (Tone::Doubtful, "untested", format!("in {states}, it skipped no move where a solution is known"))
            }
            Verdict { verdict: "untested", .. } => (
                Tone::Doubtful,
                "untested",
                format!("no solution is known from any of {states}, so it could not have failed"),
            ),
            Verdict { kind: "together", .. } => {
                (Tone::Good, "passed", format!("no wrong answer in searches from {states}"))
            }
            Verdict { exhaustive: true, .. } => {
                (Tone::Good, "passed", format!("no counterexample in all {states} of these levels"))
            }
            _ => (Tone::Good, "passed", format!("no counterexample in a sample of {states}")),
        };
        let kind = if verdict.kind == "together" { "" } else { verdict.kind };
        rows.push(vec![style.tone(tone, word), printable(&verdict.hint).into_owned(), kind.to_owned(), finding]);
        let remarks = remarks(verdict).into_iter().filter(|_| verdict.verdict == "passed");
        rows.extend(
            remarks.map(|remark| vec![String::new(), String::new(), String::new(), style.tone(Tone::Faint, remark)]),
        );
    }
    if rows.is_empty() { String::new() } else { style.table(&[], &rows, usize::MAX) + "\n" }
}

fn remarks(verdict: &Verdict) -> Vec<String> {
    let mut remarks = Vec::new();
    if let Some(tightness) = verdict.tightness {
        let Tightness { states, least_value, greatest_value, mean_bound, mean_value, .. } = tightness;
        let (share, gap, states) =
            (100 * tightness.exact / states, grouped(tightness.worst_gap), plural(states, "solvable state"));
        remarks.push(format!("exact in {share}% of {states}, and off by at most {gap}"));
        remarks.push(format!("{mean_bound:.1} on average, where the true value is {mean_value:.1}"));
        let range =
            format!("these are only the states whose values were proved, which are {least_value} to {greatest_value}");
        remarks.extend((tightness.covers == "sample").then_some(range));
    }
    if let Some(Tightness { states, mean_bound, mean_value, .. }) = verdict.along_solutions {
        let along = format!("along the best solutions found ({})", plural(states, "state"));
        remarks.push(format!("{mean_bound:.1} on average {along}, where those have {mean_value:.1} left"));
    }
    match verdict.kind {
        "prune" | "restrict" | "commute" => remarks.push(format!("it applied in {} of them", grouped(verdict.applied))),
        "order" | "estimate" => remarks.push("it claims nothing, and raised no error".into()),
        _ => {}
    }
    let consistency = |consistent| if consistent { "consistent" } else { "inconsistent, which is no fault" };
    remarks.extend(verdict.consistent.map(|consistent| consistency(consistent).to_owned()));
    remarks
}

/// The smallest counterexample, if there is one, and a blank line.
pub(super) fn counterexample(
    style: &Style,
    verdict: &Verdict,
    replay: impl Fn(&Counterexample) -> Option<String>,
) -> String {
    let Some(found) = &verdict.counterexample else { return String::new() };
    let picture = |caption: &str, rows: &[String]| {
        let rows: String = rows.iter().map(|row| format!("    {}\n", printable(row))).collect();
        format!("  {}\n{rows}", printable(caption))
    };
    let level = match (found.level, &found.title) {
        // A level that is in no file has only its title to say what it is.
        (0, Some(title)) => title.clone(),
        (position, Some(title)) => format!("level {position} \"{title}\""),
        (position, None) => format!("level {position}"),
    };
    let replay = replay(found);
    let board =
        found.state.as_ref().map_or_else(|| found.board.clone(), |state| state.lines().map(str::to_owned).collect());
    let mut text = format!("{}: {}\n", style.tone(Tone::Bad, printable(&verdict.hint)), printable(&found.reason));
    if found.level == 0 {
        text += &picture(&format!("in {level}:"), &board);
    } else if found.moves.is_empty() {
        text += &picture(&format!("at the start of {level}:"), &board);
    } else {
        text += &picture(&format!("in {level}, after `{}`:", found.moves.join(" ")), &board);
    }
    text.extend(found.image.iter().map(|image| picture("its image:", image)));
    if let Some(solution) = found.solution.as_ref().filter(|solution| !solution.is_empty()) {
        text += &format!("  {}\n", printable(&format!("a solution from there: `{}`", solution.join(" "))));
    }
    match replay {
        _ if found.moves.is_empty() || found.level == 0 => {}
        Some(command) => text += &format!("  {}\n", style.tone(Tone::Faint, printable(&command))),
        None => text += &picture("the level starts as:", &found.start),
    }
    text + "\n"
}

/// The command that plays some moves on a level of the file `levels`, or else of the script.
pub(super) fn replay_command(input: &InputArgs, levels: Option<&Path>, level: usize, moves: &str) -> String {
    let files = [&*input.puzzle].into_iter().chain(levels).map(|path| quoted(&path.to_string_lossy()));
    let set = input.set.iter().map(|(name, value)| format!("--set {}", quoted(&format!("{name}={value}"))));
    let words: Vec<String> = files.chain([format!("--level {level}")]).chain(set).collect();
    format!("gridply replay {} --moves {}", words.join(" "), quoted(moves))
}

/// One word for a POSIX shell.
fn quoted(text: &str) -> String {
    let is_plain = |letter: char| letter.is_alphanumeric() || "-_+=./:,".contains(letter);
    if !text.is_empty() && text.chars().all(is_plain) {
        text.into()
    } else {
        format!("'{}'", text.replace('\'', r"'\''"))
    }
}
