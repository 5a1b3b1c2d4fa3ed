//! What a running script holds, and the ways in which it can end early.

use std::borrow::Cow;

use super::{Game, State, Text, TraceStep, Value};
use crate::diagnostic::{Error, ErrorKind, Span};
use crate::ir::{LocalId, MAX_INT};
use crate::model::{Halt, Stop, StopReason};

/// The cell visits between two readings of the clock: well under a millisecond's worth.
const WORK_BETWEEN_CHECKS: u64 = 1 << 15;

/// The cell visits of a loop that is worth naming if a limit ends it: some 50,000 rounds of a bare counter.
const LONG_LOOP: u64 = 1 << 20;

/// The most steps in a trace.
const MAX_TRACE: usize = 2000;

pub(super) struct Evaluation<'a> {
    pub game: &'a Game,
    /// Borrowed until a statement changes it.
    pub state: Cow<'a, State>,
    pub locals: Vec<Value>,
    pub gain: i64,
    pub notation: Option<Text>,
    /// Kept only when a move is traced.
    pub trace: Option<Vec<TraceStep>>,
    /// Whether a `require` that refuses leaves its message in `message`.
    pub explains: bool,
    pub message: Option<String>,
    pub stop: &'a Stop,
    /// The cell visits so far, and the number at which the stop is next heeded.
    pub work: u64,
    next_check: u64,
    /// The work after which it gives up.
    pub allowance: u64,
}

/// Why a statement or an expression did not come to its end.
#[derive(Debug)]
pub(super) enum Escape {
    /// The statement here refused the move, for this reason.
    Refused(Span, &'static str),
    /// By `win` or `lose`.
    Ended,
    /// The script failed here.
    Fault(Span, String),
    Stopped(StopReason),
    /// No table holds the value that an abstraction was asked for.
    Unanswered,
}

pub(super) fn fault<T>(span: Span, message: impl Into<String>) -> Result<T, Escape> {
    Err(Escape::Fault(span, message.into()))
}

/// Passes a result that is within the range of integers.
pub(super) fn in_range(result: Option<i64>, span: Span) -> Result<i64, Escape> {
    match result {
        Some(number) if (-MAX_INT..=MAX_INT).contains(&number) => Ok(number),
        _ => fault(span, format!("overflow: integers run from -{MAX_INT} to {MAX_INT}")),
    }
}

impl<'a> Evaluation<'a> {
    pub fn new(game: &'a Game, state: &'a State, stop: &'a Stop) -> Self {
        let locals = vec![Value::UNSET; game.script.locals.len()];
        Self {
            game,
            state: Cow::Borrowed(state),
            locals,
            gain: 0,
            notation: None,
            trace: None,
            explains: false,
            message: None,
            stop,
            work: 0,
            next_check: WORK_BETWEEN_CHECKS,
            allowance: u64::MAX,
        }
    }

    pub fn with_locals(mut self, bindings: &[(LocalId, Value)]) -> Self {
        bindings.iter().for_each(|(local, value)| self.locals[local.index()] = value.clone());
        self
    }

    /// Accounts for about `amount` cell visits, and heeds the stop now and then.
    pub fn spend(&mut self, amount: usize) -> Result<(), Escape> {
        self.work += amount as u64;
        if self.work >= self.next_check {
            self.next_check = self.work + WORK_BETWEEN_CHECKS;
            if self.work > self.allowance {
                return Err(Escape::Stopped(StopReason::Nodes));
            }
            self.stop.check().map_err(Escape::Stopped)?;
        }
        Ok(())
    }

    /// Runs the loop at `span`. If time runs out after it has run for long, it may be why, so the stop is told of it.
    #[inline(never)]
    pub fn looping<T>(&mut self, span: Span, run: impl FnOnce(&mut Self) -> Result<T, Escape>) -> Result<T, Escape> {
        let began = self.work;
        let result = run(self);
        if matches!(result, Err(Escape::Stopped(StopReason::Time | StopReason::Interrupt)))
            && self.work - began > LONG_LOOP
        {
            self.note_stall(span);
        }
        result
    }

    #[cold]
    fn note_stall(&self, span: Span) {
        let message = "the work was stopped inside this loop, which had run for long on one state";
        let warning = self.game.rule_error(span, message.into(), &self.state).into_warning();
        self.stop.note_stall(warning.with_help("a loop that does not end looks like a hard level"));
    }

    /// Notes that the statement at `span` has changed the state. A full trace keeps its last step current.
    pub fn record(&mut self, span: Span) {
        if let Some(trace) = &mut self.trace {
            trace.truncate(MAX_TRACE - 1);
            trace.push(TraceStep { span, state: self.state.as_ref().clone() });
        }
    }

    /// Words an exit that nothing has caught.
    pub fn halt(&self, exit: Escape) -> Halt {
        match exit {
            Escape::Stopped(reason) => Halt::Stopped(reason),
            Escape::Fault(span, message) => self.game.rule_error(span, message, &self.state).into(),
            Escape::Refused(..) | Escape::Ended | Escape::Unanswered => {
                Error::new(ErrorKind::Internal, "an expression ended a move").into()
            }
        }
    }
}

impl Game {
    pub(super) fn rule_error(&self, span: Span, message: String, state: &State) -> Error {
        let (file, line) = &self.place;
        let note = format!("in the level at {file}:{line}, on this board:{}", self.board_note(state));
        self.script.error(ErrorKind::Rule, span, message).with_note(note)
    }

    /// The board's rows, each on a new line.
    pub(super) fn board_note(&self, state: &State) -> String {
        self.board_rows(state).iter().map(|row| format!("\n  |{row}")).collect()
    }

    /// The first line of what the script says at a place.
    pub(super) fn script_text(&self, span: Span) -> &str {
        let (source, span) = self.script.locate(span);
        let text = source.text.get(span.start as usize..span.end as usize).unwrap_or_default();
        text.lines().next().unwrap_or_default().trim()
    }

    /// A place in the script as `FILE:LINE`.
    pub(super) fn script_line(&self, span: Span) -> String {
        let (source, span) = self.script.locate(span);
        format!("{}:{}", source.name, source.line(span))
    }
}
