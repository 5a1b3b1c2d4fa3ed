//! Trying every choice of every move.

use std::borrow::Cow;
use std::ops::ControlFlow;

use super::evaluation::{Escape, Evaluation, in_range};
use super::statement::Flow;
use super::{CellSet, Game, State, Text, Value};
use crate::diagnostic::Span;
use crate::ir::{ColourId, LocalId, MovePattern, Objective, RuleId, Statement, StatementKind};
use crate::model::{Halt, Stop};

/// A legal move and the state that it leads to.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Move {
    pub rule: RuleId,
    pub choices: Vec<Value>,
    /// From the last `notation` that ran.
    pub text: Option<Text>,
    /// 1 under `minimize moves`, otherwise the cost or the score. Never the bonus.
    pub gain: i64,
    pub state: State,
}

impl Move {
    /// Its choices, by the names that a pattern gives them.
    pub fn bound_to(&self, pattern: &MovePattern) -> Vec<(LocalId, Value)> {
        pattern.bindings.iter().copied().zip(self.choices.iter().cloned()).collect()
    }
}

/// The state after a statement that changed it.
#[derive(Clone, Debug)]
pub(crate) struct TraceStep {
    pub span: Span,
    pub state: State,
}

/// One way through a rule, to its end or to a refusal.
pub(super) struct Attempt<'a> {
    pub rule: RuleId,
    /// Those made so far.
    pub choices: &'a [Value],
    pub text: Option<&'a Text>,
    pub legality: Legality<'a>,
}

#[derive(Clone, Copy)]
pub(super) enum Legality<'a> {
    Legal {
        gain: i64,
        state: &'a State,
    },
    Unchanged,
    Refused(Span, &'static str),
    /// Refused by a `require` with this message.
    Explained(Span, &'a str),
}

impl Attempt<'_> {
    pub fn to_move(&self) -> Option<Move> {
        let Legality::Legal { gain, state } = self.legality else { return None };
        let text = self.text.cloned();
        Some(Move { rule: self.rule, choices: self.choices.to_vec(), text, gain, state: state.clone() })
    }
}

/// Says whether a move is still of interest when all that is left of it is to rearrange the tiles.
pub(super) type Screen<'a> = dyn Fn(RuleId, &[Value], Option<&Text>, &State) -> bool + 'a;

/// A depth-first walk through the choices of the rules.
struct Chooser<'a, Visit> {
    evaluation: Evaluation<'a>,
    before: &'a State,
    rule: RuleId,
    choices: Vec<Value>,
    /// Only these first choices are tried.
    wanted: &'a [Value],
    screen: Option<&'a Screen<'a>>,
    /// A choice of a cell or a set is tried only if it meets these cells.
    near: Option<CellSet>,
    visit: Visit,
}

/// A number that stays the same however the tiles are rearranged.
fn census(state: &State) -> u32 {
    let square = |colour: &ColourId| u32::from(colour.0).pow(2);
    state.layers.iter().flatten().map(square).fold(0, u32::wrapping_add)
}

/// Passes the moves that may lead to `next`.
fn same_tiles_as(next: &State) -> impl Fn(RuleId, &[Value], Option<&Text>, &State) -> bool {
    let wanted = census(next);
    move |_, _, _, state| census(state) == wanted
}

/// Whether a statement surely adds and removes no tile, and leaves the notation alone.
fn keeps_census(statement: &Statement) -> bool {
    use StatementKind::{Exchange, Fall, Gain, Pack, Shift};
    matches!(statement.kind, Exchange { .. } | Fall { .. } | Gain(_) | Pack(_) | Shift { .. })
}

fn misses(choice: &Value, cells: &CellSet) -> bool {
    match choice {
        Value::Cell(Some(cell)) => !cells[*cell],
        Value::Set(set) => set.iter_ones().all(|cell| !cells[cell]),
        _ => false,
    }
}

impl<'a, Visit: FnMut(Attempt) -> ControlFlow<()>> Chooser<'a, Visit> {
    fn new(game: &'a Game, before: &'a State, wanted: &'a [Value], stop: &'a Stop, visit: Visit) -> Self {
        let evaluation = Evaluation::new(game, before, stop);
        Self { evaluation, before, rule: RuleId(0), choices: Vec::new(), wanted, screen: None, near: None, visit }
    }

    fn try_rule(&mut self, rule: RuleId) -> Result<ControlFlow<()>, Halt> {
        let game = self.evaluation.game;
        self.rule = rule;
        self.evaluation.state = Cow::Borrowed(self.before);
        self.evaluation.gain = 0;
        self.evaluation.notation = None;
        self.resume(&game.script.rules[rule.index()].body, 0).map_err(|exit| match self.evaluation.halt(exit) {
            Halt::Failed(error) => {
                let name = &game.script.rules[rule.index()].name;
                let choices: Vec<_> = self.choices.iter().map(|choice| game.value_text(choice)).collect();
                let mut note = format!("in the move `{name}({})`", choices.join(", "));
                if self.evaluation.state.layers != self.before.layers {
                    note = format!("{note}, which began on this board:{}", game.board_note(self.before));
                }
                Halt::Failed(error.with_note(note))
            }
            stopped => stopped,
        })
    }

    fn try_rules(&mut self) -> Result<(), Halt> {
        for rule in 0..self.evaluation.game.script.rules.len() {
            if self.before.is_final() || self.try_rule(RuleId(rule as u32))?.is_break() {
                break;
            }
        }
        Ok(())
    }

    /// Runs the rule's body from the statement at `from`.
    fn resume(&mut self, body: &[Statement], from: usize) -> Result<ControlFlow<()>, Escape> {
        let is_choice = |&index: &usize| matches!(body[index].kind, StatementKind::Choose(..));
        let until = (from..body.len()).find(is_choice).unwrap_or(body.len());
        let (mut head, mut tail) = (&body[from..until], &body[..0]);
        if self.screen.is_some() && until == body.len() {
            (head, tail) = head.split_at(head.iter().rposition(|last| !keeps_census(last)).map_or(0, |last| last + 1));
        }
        let mut outcome = self.evaluation.run(head);
        if matches!(outcome, Ok(Flow::Next)) && !tail.is_empty() {
            // Falling and packing are most of a replay's work, and cannot mend the wrong tiles or the wrong notation.
            let Evaluation { notation, state, .. } = &self.evaluation;
            if self.screen.is_some_and(|screen| !screen(self.rule, &self.choices, notation.as_ref(), state)) {
                return Ok(ControlFlow::Continue(()));
            }
            outcome = self.evaluation.run(tail);
        }
        match (outcome, body.get(until).map(|statement| &statement.kind)) {
            (Ok(Flow::Next), Some(StatementKind::Choose(local, generator))) => {
                let items = self.evaluation.items(generator)?;
                let evaluation = &self.evaluation;
                let (state, gain, notation) = (evaluation.state.clone(), evaluation.gain, evaluation.notation.clone());
                // What follows may assign to the locals that are in scope.
                let in_scope = body[..until].iter().filter_map(|statement| match statement.kind {
                    StatementKind::Let(local, _) => Some((local.index(), evaluation.locals[local.index()].clone())),
                    _ => None,
                });
                let saved: Vec<_> = in_scope.collect();
                for item in items {
                    if self.wanted.get(self.choices.len()).is_some_and(|wanted| *wanted != item)
                        || self.near.as_ref().is_some_and(|near| misses(&item, near))
                    {
                        continue;
                    }
                    let evaluation = &mut self.evaluation;
                    (evaluation.state, evaluation.gain, evaluation.notation) = (state.clone(), gain, notation.clone());
                    saved.iter().for_each(|(index, value)| evaluation.locals[*index] = value.clone());
                    evaluation.locals[local.index()] = item.clone();
                    self.choices.push(item);
                    let flow = self.resume(body, until + 1)?;
                    self.choices.pop();
                    if flow.is_break() {
                        return Ok(flow);
                    }
                }
                Ok(ControlFlow::Continue(()))
            }
            (Ok(_) | Err(Escape::Ended), _) => self.conclude(None),
            (Err(Escape::Refused(span, reason)), _) => match self.evaluation.message.take() {
                Some(message) => self.conclude(Some(Legality::Explained(span, &message))),
                None => self.conclude(Some(Legality::Refused(span, reason))),
            },
            (Err(exit), _) => Err(exit),
        }
    }

    fn conclude(&mut self, refusal: Option<Legality>) -> Result<ControlFlow<()>, Escape> {
        let evaluation = &mut self.evaluation;
        let legality = match refusal {
            Some(refusal) => refusal,
            None if evaluation.state.ended.is_none() && evaluation.state.same_position(self.before) => {
                Legality::Unchanged
            }
            None => {
                let script = &evaluation.game.script;
                let gain = if script.objective == Objective::FewestMoves { 1 } else { evaluation.gain };
                let mut gain = in_range(Some(gain), script.rules[self.rule.index()].span)?;
                if let Some(charge) = &script.charge {
                    let after = std::mem::replace(&mut evaluation.state, Cow::Borrowed(self.before));
                    let watched = evaluation.value(charge)?;
                    evaluation.state = after;
                    gain *= i64::from(evaluation.value(charge)? != watched);
                }
                evaluation.state.to_mut().moves_left = self.before.moves_left.map(|left| left.saturating_sub(1));
                Legality::Legal { gain, state: &evaluation.state }
            }
        };
        Ok((self.visit)(Attempt {
            rule: self.rule,
            choices: &self.choices,
            text: evaluation.notation.as_ref(),
            legality,
        }))
    }
}

impl State {
    /// No move follows, whatever the rules say.
    pub(super) fn is_final(&self) -> bool {
        self.ended.is_some() || self.moves_left == Some(0)
    }
}

impl Game {
    /// Shows `visit` every way through every rule, in the order of moves, until it breaks. Refusals are explained.
    pub(super) fn attempts(
        &self,
        state: &State,
        screen: Option<&Screen>,
        stop: &Stop,
        visit: impl FnMut(Attempt) -> ControlFlow<()>,
    ) -> Result<(), Halt> {
        let mut walk = Chooser::new(self, state, &[], stop, visit);
        walk.screen = screen;
        walk.evaluation.explains = true;
        walk.try_rules()
    }

    /// Every legal move, in order. Whether the goal or the loss holds makes no difference.
    pub fn moves(&self, state: &State, stop: &Stop) -> Result<Vec<Move>, Halt> {
        self.first_moves(state, usize::MAX, stop)
    }

    /// The same, up to `most` of them, which is at least one.
    pub fn first_moves(&self, state: &State, most: usize, stop: &Stop) -> Result<Vec<Move>, Halt> {
        let (mut moves, mut room) = (Vec::new(), Ok(()));
        let layers: usize = state.layers.iter().map(|layer| size_of::<Value>() + size_of_val(&layer[..])).sum();
        Chooser::new(self, state, &[], stop, |attempt| {
            moves.extend(attempt.to_move());
            // The list of moves may have as much room again to spare.
            let values = (state.variables.len() + attempt.choices.len()) * size_of::<Value>();
            room = stop.check_room(moves.len() * (2 * size_of::<Move>() + layers + values));
            if moves.len() < most && room.is_ok() { ControlFlow::Continue(()) } else { ControlFlow::Break(()) }
        })
        .try_rules()?;
        Ok(room.map(|()| moves)?)
    }

    /// Of the moves that lead to `next`, the first with the best gain.
    pub fn find_move(&self, state: &State, next: &State, stop: &Stop) -> Result<Option<Move>, Halt> {
        let objective = self.script.objective;
        let is_better = |gain, than| if objective == Objective::BestScore { gain > than } else { gain < than };
        let mut best: Option<Move> = None;
        self.attempts(state, Some(&same_tiles_as(next)), stop, |attempt| {
            if let Legality::Legal { gain, state } = attempt.legality
                && state == next
                && best.as_ref().is_none_or(|best| is_better(gain, best.gain))
            {
                best = attempt.to_move();
                if objective == Objective::FewestMoves {
                    return ControlFlow::Break(());
                }
            }
            ControlFlow::Continue(())
        })?;
        Ok(best)
    }

    /// Some move that leads to `next`, of those whose choices meet the cells that change. On a large board this is far
    /// quicker than [`find_move`](Self::find_move), but it may miss a move, or find one with a worse gain.
    pub fn guess_move(&self, state: &State, next: &State, stop: &Stop) -> Result<Option<Move>, Halt> {
        let (mut found, screen) = (None, same_tiles_as(next));
        let mut walk = Chooser::new(self, state, &[], stop, |attempt| {
            if !matches!(attempt.legality, Legality::Legal { state, .. } if state == next) {
                return ControlFlow::Continue(());
            }
            found = attempt.to_move();
            ControlFlow::Break(())
        });
        let layers = state.layers.iter().zip(&next.layers);
        let changed = layers.flat_map(|(was, is)| (0..was.len()).filter(|&cell| was[cell] != is[cell]));
        walk.screen = Some(&screen);
        walk.near = Some(self.set_of(changed));
        walk.try_rules()?;
        drop(walk);
        Ok(found)
    }

    /// The state after each statement that changed it, up to the move's end or its refusal.
    pub fn trace(&self, state: &State, rule: RuleId, choices: &[Value], stop: &Stop) -> Result<Vec<TraceStep>, Halt> {
        let mut walk = Chooser::new(self, state, choices, stop, |_| ControlFlow::Break(()));
        walk.evaluation.trace = Some(Vec::new());
        let _ = walk.try_rule(rule)?;
        Ok(walk.evaluation.trace.unwrap_or_default())
    }
}
