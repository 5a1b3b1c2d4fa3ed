//! Testing `expect` clauses.

use super::{Coverage, Test};
use crate::diagnostic::{Error, ErrorKind, nearest};
use crate::engine::Evaluator;
use crate::ir::{Clause, Expectation, Objective, OwnLevel};
use crate::level::{GlyphId, Level, Picture};
use crate::model::{Halt, StopReason};
use crate::reference::{Move, Reading, State};
use crate::solve::play::contradiction;
use crate::solve::{Options, Puzzle, Replay, Session, Solution, Status, amount, grouped, plural, pruned_by};
use crate::space::Standing;

/// Why a clause does not hold.
struct Unmet {
    message: String,
    notes: Vec<String>,
    moves: Option<Vec<String>>,
}

fn fail(message: impl Into<String>, moves: Option<&[String]>) -> Option<Unmet> {
    Some(Unmet { message: message.into(), notes: Vec::new(), moves: moves.map(<[String]>::to_vec) })
}

impl Puzzle {
    /// Tests one of the script's levels, and adds it to the coverage.
    pub(crate) fn test(&self, own: &OwnLevel, options: &Options, coverage: &mut Coverage) -> Result<Vec<Test>, Error> {
        let plain: Vec<_> = own.clauses.iter().filter(|clause| clause.settings.is_empty()).collect();
        let mut plain = self.test_together(&own.level, &plain, options, coverage)?.into_iter();
        let mut tests = Vec::new();
        for clause in &own.clauses {
            if clause.settings.is_empty() {
                tests.extend(plain.next());
                continue;
            }
            let (mut level, mut options) = (own.level.clone(), options.clone());
            level.settings.extend(clause.settings.iter().cloned());
            options.set.retain(|(name, _)| clause.settings.iter().all(|setting| setting.name != *name));
            tests.extend(self.test_together(&level, &[clause], &options, coverage)?);
        }
        Ok(tests)
    }

    /// The level has the clauses' settings.
    fn test_together(
        &self,
        level: &Level,
        clauses: &[&Clause],
        options: &Options,
        coverage: &mut Coverage,
    ) -> Result<Vec<Test>, Error> {
        let needs_search = clauses.iter().any(|clause| !matches!(clause.expectation, Expectation::After { .. }));
        let session = Session::open(self, level, options)?;
        let (solution, evaluator) = needs_search.then(|| self.solve_twice(&session, level)).transpose()?.unzip();
        let is_solved = solution.as_ref().is_some_and(|solution| solution.value.is_some());
        let mut tests = Vec::new();
        for Clause { expectation, settings, span } in clauses {
            let (source, span) = self.script.locate(*span);
            let (failure, stopped_by) = match judge(&session, level, expectation, solution.as_ref()) {
                Ok(failure) => (failure, None),
                Err(Halt::Stopped(reason)) => (None, Some(reason)),
                Err(Halt::Failed(error)) => return Err(error),
            };
            let set: Vec<_> = settings
                .iter()
                .filter_map(|setting| Some((setting.name.clone(), setting.text()?.to_owned())))
                .collect();
            let provisos: String = set.iter().map(|(name, value)| format!(" with {name} = {value}")).collect();
            let counterexample = failure.as_ref().and_then(|failure| Some(failure.moves.as_ref()?.join(" ")));
            let unmet = failure.map(|Unmet { message, notes, .. }| {
                notes.into_iter().fold(Error::new(ErrorKind::Script, message).at(source, span), Error::with_note)
            });
            tests.push(Test {
                level: level.position,
                line: source.line(span),
                expect: describe(self.script.objective, expectation) + &provisos,
                set,
                passed: unmet.is_none() && stopped_by.is_none(),
                counterexample,
                failure: unmet.as_ref().map(Error::to_string),
                unmet,
                stopped_by,
                on_reference: match expectation {
                    Expectation::After { .. } => true,
                    Expectation::Uses(_) if is_solved => true,
                    _ => evaluator == Some(Evaluator::Reference),
                },
            });
        }
        coverage.add(&session, solution.as_ref().map_or(&[], |solution| &solution.states))?;
        Ok(tests)
    }

    /// Solves on the engine and on the reference evaluator, which must agree. Says whose result it gives.
    fn solve_twice(&self, session: &Session, level: &Level) -> Result<(Solution, Evaluator), Error> {
        let (fast, evaluator) = (session.solve()?, session.options.evaluator);
        if !fast.status.is_proved() || evaluator == Evaluator::Reference {
            return Ok((fast, evaluator));
        }
        let mut options = session.options.clone();
        options.evaluator = Evaluator::Reference;
        let plain = self.solve(level, &options)?;
        if plain.status.is_proved() && plain.value != fast.value {
            let shown = |value: Option<i64>| value.map_or("no solution".into(), |value| value.to_string());
            let what =
                format!("the engine finds {}, the reference evaluator {}", shown(fast.value), shown(plain.value));
            return Err(contradiction(&session.game, &session.start, &what));
        }
        Ok(if plain.status.is_proved() { (fast, evaluator) } else { (plain, Evaluator::Reference) })
    }
}

fn describe(objective: Objective, clause: &Expectation) -> String {
    match clause {
        Expectation::Solvable => "solvable".into(),
        Expectation::Unsolvable => "unsolvable".into(),
        Expectation::Optimum(value) if objective == Objective::FewestMoves => format!("moves {value}"),
        Expectation::Optimum(value) => amount(objective, *value),
        Expectation::Unique => "unique".into(),
        Expectation::Uses(notation) => format!("uses \"{notation}\""),
        Expectation::After { moves, .. } => format!("after \"{moves}\""),
    }
}

fn judge(
    session: &Session,
    level: &Level,
    clause: &Expectation,
    solution: Option<&Solution>,
) -> Result<Option<Unmet>, Halt> {
    if let Expectation::After { moves, board } = clause {
        return after(session, level, moves, board);
    }
    let solution = solution.expect("every other clause has the level searched");
    let amount = |value| amount(session.game.script.objective, value);
    let moves = Some(&solution.moves[..]);
    Ok(match (clause, solution.status, solution.value) {
        (Expectation::Solvable, _, Some(_)) | (Expectation::Unsolvable, Status::Unsolvable, _) => None,
        (Expectation::Unsolvable, _, Some(_)) => fail("the level has a solution", moves),
        (_, Status::Unsolvable, _) => {
            let notes = vec![format!("the search expanded {}", plural(solution.stats.expanded, "state"))];
            Some(Unmet { message: "the level has no solution".into(), notes, moves: None })
        }
        (Expectation::Uses(notation), _, Some(_)) => {
            let rules = session.game.script.rules.iter().map(|rule| rule.name.as_str());
            let slip = nearest(notation, rules).filter(|name| name != notation);
            solution_without(session, notation)?.map(|moves| Unmet {
                message: format!("there is a solution without `{notation}`"),
                notes: Vec::from_iter(
                    slip.map(|name| format!("no move is called `{notation}`, but one is called `{name}`")),
                ),
                moves: Some(moves),
            })
        }
        (Expectation::Optimum(wanted), Status::Optimal, Some(value)) if value == *wanted => None,
        (Expectation::Optimum(wanted), Status::Optimal, Some(value)) => {
            fail(format!("expected {}, but the optimum is {}", amount(*wanted), amount(value)), moves)
        }
        (Expectation::Unique, Status::Optimal, _) => unique(session)?,
        _ => return Err(solution.stopped_by.unwrap_or(StopReason::Nodes).into()),
    })
}

fn unique(session: &Session) -> Result<Option<Unmet>, Halt> {
    let all = session.solve_all(2)?;
    let [first, second] = &all.solutions[..] else {
        return all.solution.stopped_by.map_or(Ok(None), |reason| Err(reason.into()));
    };
    let count = format!("{}{}", if all.count_exact { "" } else { "at least " }, grouped(&all.count));
    let notes = vec![format!("one is `{}`, and another `{}`", first.join(" "), second.join(" "))];
    Ok(Some(Unmet { message: format!("the level has {count} optimal solutions"), notes, moves: Some(second.clone()) }))
}

/// A solution, optimal or not, in which no move has this name or can be written so.
pub(crate) fn solution_without(session: &Session, notation: &str) -> Result<Option<Vec<String>>, Halt> {
    let (game, stop) = (&*session.game, &session.stop);
    let allowed = |state: &State| -> Result<Vec<Move>, Halt> {
        let (read, mut moves) = (game.read_move(state, notation, stop)?, game.moves(state, stop)?);
        let is_named = |played: &Move| matches!(&read, Reading::Legal(named, "") if named == played);
        moves.retain(|played| game.script.rules[played.rule.index()].name != notation);
        moves.retain(|played| !is_named(played) && game.notation(played) != notation);
        Ok(moves)
    };
    let way = session.walk(|state| match game.standing(state, stop)? {
        Standing::Solved(_) => Ok(None),
        Standing::Open if pruned_by(game, session.engine.hints(), state, stop)?.is_none() => allowed(state).map(Some),
        Standing::Open | Standing::Dead(_) => Ok(Some(Vec::new())),
    })?;
    let Some(way) = way else { return Ok(None) };
    let mut moves = Vec::new();
    for pair in way.windows(2) {
        moves.extend(
            allowed(&pair[0])?.iter().find(|played| played.state == pair[1]).map(|played| game.notation(played)),
        );
    }
    Ok(Some(moves))
}

fn after(session: &Session, level: &Level, moves: &str, wanted: &Picture) -> Result<Option<Unmet>, Halt> {
    let (game, script) = (&*session.game, &*session.game.script);
    let replay = Replay::play(&session.game, level, moves, &session.stop)?;
    if let Some(refusal) = &replay.refusal {
        return Ok(fail(format!("move {}: {refusal}", replay.moves.len() + 1), Some(&replay.moves)));
    }
    let got = game.picture(&replay.states().last().unwrap_or(&game.start).layers);
    // Two spellings of one thing are the same, and so are a ragged row's missing cells and the outside.
    let tiles = |picture: &Picture, row: usize, column: usize| {
        let inside = row < picture.rows && column < picture.columns;
        let glyph: Option<GlyphId> = inside.then(|| picture.cells[row * picture.columns + column]).flatten();
        let mut tiles = glyph.map(|glyph| script.legend[usize::from(glyph.0)].clone()).unwrap_or_default();
        tiles.sort();
        tiles
    };
    let (rows, columns) = (got.rows.max(wanted.rows), got.columns.max(wanted.columns));
    let mut cells = (0..rows).flat_map(|row| (0..columns).map(move |column| (row, column)));
    let Some((row, column)) = cells.find(|&(row, column)| tiles(&got, row, column) != tiles(wanted, row, column))
    else {
        return Ok(None);
    };
    let wanted: Vec<String> =
        wanted.cells.chunks(wanted.columns.max(1)).map(|row| script.format.row_text(row)).collect();
    let notes = [("expected", &wanted), ("got", &replay.board)];
    Ok(Some(Unmet {
        message: format!("the board differs at r{}c{}", row + 1, column + 1),
        notes: notes.iter().map(|(label, rows)| format!("{label}\n    |{}", rows.join("\n    |"))).collect(),
        moves: Some(replay.moves),
    }))
}
