//! Playing through levels to see which moves apply, and whether their notation tells them apart.

use std::collections::HashMap;

use crate::diagnostic::{Error, ErrorKind, Span};
use crate::engine::CliffSite;
use crate::ir::{ColourId, DirectionId, RuleId, Setup, unused_tiles};
use crate::model::Halt;
use crate::reference::{GameStatus, Move, State};
use crate::solve::{Puzzle, Session, grouped};

/// A level's states nearest to the start that are looked at: a small level in full, a large one in a moment.
const STATES: usize = 300;
/// The same while some move has yet to apply.
const STATES_FOR_A_MISSING_MOVE: usize = 5_000;

pub(crate) struct Coverage<'a> {
    puzzle: &'a Puzzle,
    /// By colour: some level holds it.
    held: Vec<bool>,
    /// By rule.
    applied: Vec<bool>,
    /// By rule: the first case of two moves with one notation.
    clashes: Vec<Option<String>>,
    /// By direction: it leads somewhere on some level.
    leads: Vec<bool>,
    /// Those that cost much on some level.
    cliffs: Vec<CliffSite>,
    /// Of the levels themselves: the first at each place in the script.
    doubts: Vec<Error>,
    levels: usize,
    exhaustive: bool,
    /// A limit cut the look at some level short, so a move that has not applied yet may well do so.
    stopped: bool,
}

impl<'a> Coverage<'a> {
    pub fn new(puzzle: &'a Puzzle) -> Self {
        let rules = puzzle.script.rules.len();
        let held = vec![false; puzzle.script.colours.len()];
        let leads = vec![false; puzzle.script.directions.len()];
        Self {
            puzzle,
            held,
            leads,
            applied: vec![false; rules],
            clashes: vec![None; rules],
            cliffs: Vec::new(),
            doubts: Vec::new(),
            levels: 0,
            exhaustive: true,
            stopped: false,
        }
    }

    /// Looks at the states near a level's start, and at those of a solution.
    pub fn add(&mut self, session: &Session, solution: &[State]) -> Result<(), Error> {
        self.levels += 1;
        session.start.layers.iter().flatten().for_each(|colour| self.held[colour.index()] = true);
        let game = &session.game;
        for (leads, id) in self.leads.iter_mut().zip((0..).map(DirectionId)) {
            *leads = *leads || game.board.iter_ones().any(|cell| game.step(cell, id).is_some());
        }
        self.note_cliffs(session);
        match self.play(session, solution) {
            Ok(exhaustive) => self.exhaustive &= exhaustive,
            Err(Halt::Stopped(_)) => self.stopped = true,
            Err(Halt::Failed(error)) => return Err(error),
        }
        for warning in session.warnings() {
            if self.doubts.iter().all(|other| other.span() != warning.span()) {
                self.doubts.push(warning);
            }
        }
        Ok(())
    }

    fn note_cliffs(&mut self, session: &Session) {
        let by_shortcut = session.shortcut().and_then(|(_, shortcut)| session.by_shortcut(shortcut).ok());
        for site in [session].into_iter().chain(&by_shortcut).flat_map(|it| it.engine.costly_cliffs(&it.stop)) {
            if self.cliffs.iter().all(|known| (known.cliff, known.span) != (site.cliff, site.span)) {
                self.cliffs.push(site);
            }
        }
    }

    fn play(&mut self, session: &Session, solution: &[State]) -> Result<bool, Halt> {
        for state in solution {
            self.visit(session, state)?;
        }
        let mut visited = 0;
        let cut_at = session.walk(|state| {
            let most = if self.applied.contains(&false) { STATES_FOR_A_MISSING_MOVE } else { STATES };
            visited += 1;
            (visited <= most).then(|| self.visit(session, state)).transpose()
        })?;
        Ok(cut_at.is_none())
    }

    fn visit(&mut self, session: &Session, state: &State) -> Result<Vec<Move>, Halt> {
        let game = &session.game;
        if game.status(state, &session.stop)? != GameStatus::Open {
            return Ok(Vec::new());
        }
        let moves = game.moves(state, &session.stop)?;
        let mut written: HashMap<String, &State> = HashMap::new();
        for played in &moves {
            self.applied[played.rule.index()] = true;
            let notation = game.notation(played);
            if *written.entry(notation.clone()).or_insert(&played.state) != &played.state {
                let board = game.board_rows(state).join("\n    ");
                let note = format!("`{notation}` has two meanings on this board:\n    {board}");
                self.clashes[played.rule.index()].get_or_insert(note);
            }
        }
        Ok(moves)
    }

    pub fn warnings(&self) -> Vec<Error> {
        let script = &self.puzzle.script;
        let warning = |span: Span, message: String| {
            let (source, span) = script.locate(span);
            Error::new(ErrorKind::Script, message).at(source, span)
        };
        let mut warnings = self.doubts.clone();
        let is_held = |colour: &ColourId| self.held[colour.index()];
        let unnamed = unused_tiles(script).into_iter().map(|tile| &script.tiles[tile.index()]);
        for tile in unnamed.filter(|tile| !tile.colours.iter().any(is_held)) {
            let message = format!("the tile `{}` is unused: no rule names it and no level holds it", tile.name);
            warnings.push(warning(tile.span, message));
        }
        for step in &script.setup {
            if let Setup::Direction { id, to, .. } = step
                && self.levels > 0
                && !self.leads[id.index()]
            {
                let name = &script.directions[id.index()].name;
                let message = format!("the direction `{name}` leads nowhere from every cell of every level");
                let help = "`next` cannot pass through a cell outside the board, but `cell(row, column)` can name one beyond it";
                warnings.push(warning(to.span, message).with_help(help));
            }
        }
        for (rule, id) in script.rules.iter().zip((0..).map(RuleId)) {
            if self.levels > 0 && !self.stopped && !self.applied[id.index()] {
                let never = warning(rule.span, format!("the move `{}` never applies in any level", rule.name));
                let most = grouped(STATES_FOR_A_MISSING_MOVE);
                let note = format!("of a large level, only a solution and the first {most} states are tried");
                warnings.push(if self.exhaustive { never } else { never.with_note(note) });
            }
            if let Some(note) = &self.clashes[id.index()] {
                let clash = warning(rule.span, "two different moves are written the same way".into());
                warnings.push(
                    clash.with_note(note).with_help("`replay` cannot read them; tell them apart with `notation`"),
                );
            }
        }
        warnings.extend(self.cliffs.iter().map(|site| match site.penalty.declines() {
            false => site.warning(script).with_note("on some level, slow lines take over half of a search's work"),
            true => site.warning(script),
        }));
        warnings.into_iter().map(Error::into_warning).collect()
    }
}
