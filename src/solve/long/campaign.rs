//! One run of a long proof: it gathers what is known, searches stage by stage, and saves.

use std::sync::Mutex;

use sha2::{Digest, Sha256};

use super::checkpoint::Checkpoint;
use super::{LongProof, PartRecord};
use crate::diagnostic::Error;
use crate::level::Level;
use crate::model::threads::lock;
use crate::model::{Cost, Halt, Problem, StopReason, UNBOUNDED, UNREACHABLE};
use crate::reference::State;
use crate::search::{
    self, BulkWriter, FoundPath, Keeper, Resumed, SearchProgress, SearchReport, SearchStats, Settings, Share, Snapshot,
    Split,
};
use crate::solve::session::explain;
use crate::solve::stages::Staged;
use crate::solve::subject::hexadecimal;
use crate::solve::{PlayedGame, Replay, Session, Solution, Stats};

pub(super) struct Campaign<'a> {
    session: &'a Session,
    /// For a part, the cost and the states of the way to each of its own.
    lines: Option<Vec<(Cost, Vec<State>)>>,
    /// The work of the runs before this one.
    earlier: Stats,
    ledger: Mutex<Ledger<'a>>,
}

/// What is known from earlier runs, and from this one's finished stages.
struct Ledger<'a> {
    best: Option<PlayedGame>,
    bound: Cost,
    /// Of this run.
    stats: SearchStats,
    checkpoint: Option<Checkpoint<'a>>,
}

impl Ledger<'_> {
    fn to_beat(&self) -> Cost {
        self.best.as_ref().map_or(UNREACHABLE, |best| best.total)
    }

    fn offer(&mut self, solution: Option<PlayedGame>) {
        self.best = self.best.take().into_iter().chain(solution).min_by_key(|solution| solution.total);
    }
}

impl<'a> Campaign<'a> {
    pub fn run(
        session: &'a Session,
        level: &Level,
        proof: &'a LongProof,
        part: &mut Option<PartRecord>,
    ) -> Result<Solution, Error> {
        let open = |path| Checkpoint::open(path, session, level, proof.part);
        let checkpoint = proof.checkpoint.as_deref().map(open).transpose()?;
        let (mut searched, saved) = (session.to_be_searched()?, checkpoint.as_ref().map(|saved| &saved.contents));
        searched.stage = saved.map_or(searched.stage, |saved| saved.stage);
        let (earlier, bound) = saved.map_or((Stats::default(), UNBOUNDED), |saved| (saved.stats.clone(), saved.bound));
        let ledger = Mutex::new(Ledger { best: None, bound, stats: SearchStats::default(), checkpoint });
        let mut campaign = Self { session, lines: None, earlier, ledger };
        let prepared = campaign.gather(level, proof).and_then(|()| match part {
            Some(part) => campaign.split(&searched, part),
            None => Ok(()),
        });
        match prepared {
            Ok(()) => campaign.finish(&searched),
            Err(Halt::Failed(error)) => Err(error),
            Err(Halt::Stopped(reason)) => {
                let Ledger { best, stats, .. } = &mut *lock(&campaign.ledger);
                let (algorithm, stats) = (session.options.algorithm, std::mem::take(stats));
                let report = SearchReport { best: None, bound: UNBOUNDED, stopped_by: Some(reason), algorithm, stats };
                session.conclude(Staged::after(None, report, searched), best.take())
            }
        }
    }

    /// Replays the checkpoint's solution, and the one to beat.
    fn gather(&self, level: &Level, proof: &LongProof) -> Result<(), Halt> {
        let (Session { game, stop, .. }, mut ledger) = (self.session, lock(&self.ledger));
        ledger.best = ledger.checkpoint.as_ref().map(|saved| saved.solution(self.session)).transpose()?.flatten();
        let Some(moves) = &proof.beat else { return Ok(()) };
        let replay = Replay::play(game, level, moves, &stop.with_grace())?;
        if !replay.solved {
            return Err(replay.unsolved().into());
        }
        ledger.offer(PlayedGame::best_through(game, &Vec::from_iter(replay.states().cloned()), &stop.with_grace())?);
        Ok(())
    }

    fn split(&mut self, searched: &Session, part: &mut PartRecord) -> Result<(), Halt> {
        // After a stop, the session may not be the one that goes by the shortcut.
        searched.stop.check()?;
        let (engine, settings) =
            (&*searched.engine, Settings { memory: searched.options.memory, ..Settings::default() });
        let name = |words: &[u64]| {
            let text = serde_json::to_vec(&engine.decode(words).numbers()).unwrap_or_default();
            u128::from_le_bytes(Sha256::digest(text).as_chunks().0[0])
        };
        let Split { lines, digest, report } = search::split(engine, &settings, &searched.stop, part.place(), &name)
            .map_err(|failure| explain(engine, failure))?;
        let mut ledger = lock(&self.ledger);
        ledger.stats = report.stats.clone();
        let is_noted = self.note_solution(&mut ledger, searched, &report)?;
        let Some(digest) = digest.filter(|_| is_noted) else {
            return Err(report.stopped_by.or(searched.stop.check().err()).unwrap_or(StopReason::Time).into());
        };
        let split = part.split.insert(hexadecimal(&digest));
        ledger.checkpoint.as_mut().map_or(Ok(()), |checkpoint| checkpoint.belongs_to(split))?;
        let decoded = |line: FoundPath| (line.cost, line.states.iter().map(|words| engine.decode(words)).collect());
        self.lines = Some(lines.into_iter().map(decoded).collect());
        Ok(())
    }

    fn finish(self, searched: &Session) -> Result<Solution, Error> {
        let spare = self.session.spare_game();
        let mut staged = searched.in_stages(&|stage| self.search(stage))?;
        let mut ledger = lock(&self.ledger);
        staged.report.stats = SearchStats { peak_bytes: staged.report.stats.peak_bytes, ..ledger.stats.clone() };
        let (bound, is_proved) = (ledger.bound, ledger.bound >= ledger.to_beat());
        ledger.offer(spare);
        let mut solution = self.session.conclude(staged, ledger.best.clone())?;
        solution.stats = self.after_earlier_runs(solution.stats);
        if let Ledger { checkpoint: Some(checkpoint), best, .. } = &mut *ledger
            && (is_proved || !checkpoint.has_work())
        {
            (checkpoint.contents.bound, checkpoint.contents.stats) = (bound, solution.stats.clone());
            // A proof must not be lost for want of room on a disk.
            checkpoint
                .save(best.as_ref(), None, &|_| {})
                .or_else(|error| if is_proved { Ok(()) } else { Err(error) })?;
        }
        Ok(solution)
    }

    fn search(&self, stage: &Session) -> Result<SearchReport, Error> {
        let engine = &*stage.engine;
        let encoded = |(cost, states): &(Cost, Vec<State>)| FoundPath {
            cost: *cost,
            states: states.iter().map(|state| engine.encode(state)).collect(),
        };
        let share =
            self.lines.as_ref().map(|lines| Share::new(engine, lines.iter().map(encoded).collect(), &stage.stop));
        let share = match share.transpose() {
            Ok(share) => share,
            Err(Halt::Failed(error)) => return Err(error),
            Err(Halt::Stopped(reason)) => {
                let (bound, algorithm) = (lock(&self.ledger).bound, stage.options.algorithm);
                return Ok(SearchReport {
                    best: None,
                    bound,
                    stopped_by: Some(reason),
                    algorithm,
                    stats: <_>::default(),
                });
            }
        };
        let keeper = StageKeeper { campaign: self, stage, share: share.as_ref() };
        let (discount, relay) =
            (share.as_ref().map_or(0, |share| share.discount), stage.options.relay(stage.position, &stage.game));
        let relay = |progress: SearchProgress| {
            let (best, bound) = (progress.best.map(|best| best + discount), progress.bound + discount);
            relay(SearchProgress { best, bound, ..progress });
        };
        let settings = {
            let ledger = lock(&self.ledger);
            let less = |cost: Cost| if cost.abs() == UNREACHABLE { cost } else { cost - discount };
            let keeper = ledger.checkpoint.is_some().then_some(&keeper as &dyn Keeper);
            Settings {
                to_beat: less(ledger.to_beat()),
                proved: less(ledger.bound),
                keeper,
                ..stage.options.search_settings(&relay)
            }
        };
        let problem = share.as_ref().map_or(engine as &dyn Problem, |share| share);
        let report = search::solve(problem, &settings, &stage.stop).map_err(|failure| explain(engine, failure))?;
        let (report, mut ledger) = (keeper.in_full(report)?, lock(&self.ledger));
        self.note_solution(&mut ledger, stage, &report)?;
        (ledger.bound, ledger.stats) = (report.bound, std::mem::take(&mut ledger.stats).then(report.stats.clone()));
        Ok(report)
    }

    /// Replays the report's solution if it is the best. Returns false if there was no time for that.
    fn note_solution(&self, ledger: &mut Ledger, stage: &Session, report: &SearchReport) -> Result<bool, Error> {
        let Some(best) = report.best.as_ref().filter(|best| best.cost < ledger.to_beat()) else { return Ok(true) };
        let states: Vec<State> = best.states.iter().map(|words| stage.engine.decode(words)).collect();
        ledger.offer(self.session.verify(stage, &states, best.cost)?.0);
        Ok(ledger.to_beat() <= best.cost)
    }

    fn after_earlier_runs(&self, stats: Stats) -> Stats {
        let mut all = self.earlier.clone();
        all.add(stats, self.session.engine.traits().maximising);
        all
    }
}

struct StageKeeper<'s, 'a> {
    campaign: &'s Campaign<'a>,
    stage: &'s Session,
    share: Option<&'s Share<'s>>,
}

impl StageKeeper<'_, '_> {
    fn in_full(&self, report: SearchReport) -> Result<SearchReport, Error> {
        let Some(share) = self.share else { return Ok(report) };
        share.in_full(report).map_err(|failure| explain(&self.stage.engine, failure))
    }
}

impl Keeper for StageKeeper<'_, '_> {
    fn take_saved(&self) -> Option<Resumed> {
        lock(&self.campaign.ledger).checkpoint.as_mut()?.take_work(&self.stage.engine)
    }

    fn is_due(&self) -> bool {
        lock(&self.campaign.ledger).checkpoint.as_ref().is_some_and(Checkpoint::is_due)
    }

    fn save(&self, so_far: SearchReport, snapshot: Snapshot, bulk: &dyn Fn(BulkWriter)) -> Result<(), Error> {
        let (Self { campaign, stage, .. }, mut so_far) = (self, self.in_full(so_far)?);
        let mut ledger = lock(&campaign.ledger);
        // The work has dropped all that is no better than the solution, so it is worthless without it.
        let is_noted = campaign.note_solution(&mut ledger, stage, &so_far)?;
        let (Ledger { checkpoint: Some(checkpoint), best, stats, .. }, true) = (&mut *ledger, is_noted) else {
            return Ok(());
        };
        let contents = &mut checkpoint.contents;
        (contents.bound, contents.stage) = (so_far.bound, stage.stage);
        contents.stage.done += so_far.stats.expanded;
        so_far.stats = stats.clone().then(so_far.stats);
        contents.stats = campaign.after_earlier_runs(Staged::after(None, so_far, (*stage).clone()).stats());
        checkpoint.save(best.as_ref(), Some((&stage.engine, snapshot)), bulk)
    }
}
