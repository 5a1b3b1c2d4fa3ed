//! Measuring sets of candidates, by proofs on one thread that all have the same limit.

use std::collections::HashMap;

use super::candidate::CandidateHint;
use super::collection::in_level;
use super::findings::Saving;
use super::specimen::Specimen;
use super::workshop::Workshop;
use crate::diagnostic::Error;
use crate::ir::Objective;
use crate::lab::Lab;
use crate::model::{Cost, Stop, StopReason, UNREACHABLE};
use crate::search::Algorithm;
use crate::solve::{Options, cost_of};

/// The moves that a proof may try while hints are compared, and all the proofs together that give the last figures.
const TRIAL_MOVES: u64 = 1_500_000;
const FINAL_MOVES: u64 = 150_000_000;
const MOST_LEVELS: usize = 8;
/// So many levels may turn out to be too hard before the rest are taken to be.
const MOST_FAILURES: usize = 4;
/// A hint must not make proofs slower by this factor and by these seconds, which allow for compiling.
const SLOWER: (f64, f64) = (1.5, 0.3);

#[derive(Clone, Copy, Default)]
struct ProofWork {
    expanded: u64,
    generated: u64,
    seconds: f64,
    /// The least cost, if the proof was finished.
    proved: Option<Cost>,
}

/// One set of hints against a smaller one.
#[derive(Clone, Copy, Default)]
pub(super) struct Weighing {
    pub saving: Saving,
    /// On some level neither finished, so the difference may yet show beside other hints.
    pub is_blind: bool,
    pub is_slower: bool,
    /// Its proof is beaten by a solution that some search found.
    pub is_wrong: bool,
}

pub(super) struct Scales<'a> {
    shop: &'a Workshop<'a>,
    specimens: &'a [Specimen],
    /// The specimens that are searched.
    levels: Vec<usize>,
    /// By the candidates in order, whether it was iterative deepening, and the specimen.
    done: HashMap<(Vec<usize>, bool, usize), ProofWork>,
    /// By specimen, the best that any search has found.
    solutions: Vec<Option<(Cost, String)>>,
}

fn sorted(set: &[usize]) -> Vec<usize> {
    let mut set = set.to_vec();
    set.sort_unstable();
    set
}

impl<'a> Scales<'a> {
    /// Picks levels that can be proved with the `hopeful` hints: given ones, or failing that the largest made ones.
    pub fn new(
        shop: &'a Workshop<'a>,
        specimens: &'a [Specimen],
        candidates: &[CandidateHint],
        hopeful: &[usize],
        stop: &Stop,
    ) -> Result<Self, Error> {
        let solutions = vec![None; specimens.len()];
        let mut scales = Self { shop, specimens, levels: Vec::new(), done: HashMap::new(), solutions };
        let (mut given, mut made): (Vec<_>, Vec<_>) = (0..specimens.len()).partition(|&at| specimens[at].is_given());
        // Levels that take some work say most, and the smallest of those are the likeliest to be in reach.
        given.sort_by_key(|&place| (specimens[place].states.is_some(), specimens[place].area()));
        made.retain(|&place| specimens[place].states.is_none() || specimens[place].is_known_solvable);
        made.sort_by_key(|&place| (specimens[place].states.is_some(), specimens[place].area()));
        let (deepens, hopeful) = (scales.deepens(None), sorted(hopeful));
        let lab = shop.lab_with(hopeful.iter().map(|&place| &*candidates[place].text))?;
        for (places, stop) in [(given, stop.share(0.6)), (made, stop.clone())] {
            let (mut failures, mut moves) = (0, 0);
            for place in places {
                if scales.levels.len() == MOST_LEVELS || moves >= 2 * TRIAL_MOVES || !shop.goes_on(&stop) {
                    break;
                } else if failures >= MOST_FAILURES && specimens[place].states.is_none() {
                    continue;
                }
                let stop = stop.share(0.5);
                let best = scales.prove(&lab, &hopeful, deepens, place, TRIAL_MOVES, &stop).unwrap_or_default();
                if best.proved.is_none() {
                    failures += 1;
                    continue;
                }
                match scales.prove(&shop.lab_with([])?, &[], deepens, place, TRIAL_MOVES, &stop) {
                    Ok(bare) => moves += bare.generated,
                    Err(error) if specimens[place].is_given() => return Err(in_level(error, &specimens[place].level)),
                    Err(_) => continue,
                }
                scales.levels.push(place);
            }
            if !scales.levels.is_empty() {
                break;
            }
        }
        Ok(scales)
    }

    pub fn has_levels(&self) -> bool {
        !self.levels.is_empty()
    }

    pub fn solutions(&self) -> Vec<Option<&str>> {
        self.solutions.iter().map(|best| best.as_ref().map(|(_, moves)| moves.as_str())).collect()
    }

    /// Only iterative deepening heeds a `commute`, and it suits a game of best score.
    fn deepens(&self, judged: Option<&CandidateHint>) -> bool {
        self.shop.lab.puzzle.script.objective == Objective::BestScore
            || judged.is_some_and(|candidate| candidate.kind.skips_detours())
    }

    /// A set against the same without one of them, or without any. `None` if time ran out before it was measured.
    pub fn weigh(
        &mut self,
        candidates: &[CandidateHint],
        set: &[usize],
        judged: Option<usize>,
        stop: &Stop,
    ) -> Option<Weighing> {
        self.weighed(candidates, set, judged, Some(stop))
    }

    fn weighed(
        &mut self,
        candidates: &[CandidateHint],
        set: &[usize],
        judged: Option<usize>,
        stop: Option<&Stop>,
    ) -> Option<Weighing> {
        let rest = Vec::from_iter(set.iter().copied().filter(|&place| judged.is_some_and(|judged| judged != place)));
        let judged = judged.map(|place| &candidates[place]);
        let (deepens, skips_moves) = (self.deepens(judged), judged.is_some_and(|hint| hint.kind.skips_detours()));
        let count = |work: ProofWork| if skips_moves { work.generated } else { work.expanded };
        let saving = Saving {
            algorithm: if deepens { Algorithm::Ida } else { Algorithm::AStar }.name(),
            counter: if skips_moves { "generated" } else { "expanded" },
            made_levels: self.levels.iter().any(|&place| !self.specimens[place].is_given()),
            ..Saving::default()
        };
        let (mut weighing, mut seconds) = (Weighing { saving, ..Weighing::default() }, (0.0, 0.0));
        let (fewer, more) =
            (self.works(candidates, &rest, deepens, stop)?, self.works(candidates, set, deepens, stop)?);
        for ((without, with), &place) in fewer.into_iter().zip(more).zip(&self.levels) {
            let best = self.solutions[place].as_ref().map_or(UNREACHABLE, |best| best.0);
            weighing.is_wrong |= with.proved.is_some_and(|proved| proved > best);
            weighing.is_blind |= with.proved.or(without.proved).is_none();
            weighing.is_slower |= with.proved.is_none() && without.proved.is_some();
            if with.proved.is_some() {
                let saving = &mut weighing.saving;
                (saving.without, saving.with) = (saving.without + count(without), saving.with + count(with));
                saving.levels += 1;
                saving.at_least |= without.proved.is_none();
                seconds = (seconds.0 + without.seconds, seconds.1 + with.seconds);
            }
        }
        weighing.is_slower |= !weighing.saving.at_least && seconds.1 > SLOWER.0 * seconds.0 + SLOWER.1;
        Some(weighing)
    }

    /// The same, from searches that have been run.
    pub fn recall(&mut self, candidates: &[CandidateHint], set: &[usize], judged: Option<usize>) -> Option<Weighing> {
        self.weighed(candidates, set, judged, None)
    }

    /// Goes further with the searches that were cut off without all of a set, or without one. That only sharpens the
    /// figures, so a limit here does not cut the run short.
    pub fn lengthen(&mut self, candidates: &[CandidateHint], set: &[usize], stop: &Stop) {
        let mut unfinished = Vec::new();
        for judged in [None].into_iter().chain(set.iter().map(Some)) {
            let rest = Vec::from_iter(sorted(set).into_iter().filter(|place| judged.is_some_and(|out| out != place)));
            let deepens = self.deepens(judged.map(|&place| &candidates[place]));
            for &place in &self.levels {
                let is_proved = |set| self.done.get(&(set, deepens, place)).is_some_and(|work| work.proved.is_some());
                let key = (rest.clone(), deepens, place);
                unfinished.extend(
                    (is_proved(sorted(set)) && !is_proved(rest.clone()) && !unfinished.contains(&key)).then_some(key),
                );
            }
        }
        let moves = FINAL_MOVES / unfinished.len().max(2) as u64;
        for (turn, (rest, deepens, place)) in unfinished.iter().enumerate().take_while(|_| stop.check().is_ok()) {
            let stop = stop.share(1.3 / (unfinished.len() - turn) as f64);
            let lab = self.shop.lab_with(rest.iter().map(|&place| &*candidates[place].text));
            // After an error, the figure of the shorter search stands.
            let _ = lab.and_then(|lab| self.prove(&lab, rest, *deepens, *place, moves, &stop));
        }
    }

    /// By level. A search that fails counts as unfinished.
    fn works(
        &mut self,
        candidates: &[CandidateHint],
        set: &[usize],
        deepens: bool,
        stop: Option<&Stop>,
    ) -> Option<Vec<ProofWork>> {
        let (set, mut lab, mut works) = (sorted(set), None, Vec::new());
        for place in self.levels.clone() {
            let key = (set.clone(), deepens, place);
            if !self.done.contains_key(&key) {
                let stop = stop.filter(|stop| self.shop.goes_on(stop))?;
                if lab.is_none() {
                    lab = self.shop.lab_with(set.iter().map(|&place| &*candidates[place].text)).ok();
                }
                let work = self.prove(lab.as_ref()?, &set, deepens, place, TRIAL_MOVES, &stop.share(0.3));
                self.done.insert(key.clone(), work.unwrap_or_default());
            }
            works.push(self.done[&key]);
        }
        Some(works)
    }

    /// Keeps the work, unless an earlier try got further.
    fn prove(
        &mut self,
        lab: &Lab,
        set: &[usize],
        deepens: bool,
        place: usize,
        moves: u64,
        stop: &Stop,
    ) -> Result<ProofWork, Error> {
        let (shop, specimen) = (self.shop, &self.specimens[place]);
        let algorithm = if deepens { Algorithm::Ida } else { Algorithm::AStar };
        let options = Options { algorithm, threads: 1, ..shop.options_for(specimen, moves / specimen.branching, stop) };
        let solution = shop.during(Some(&specimen.level), || lab.solve(&specimen.level, &options))?;
        shop.note(solution.stopped_by.filter(|&reason| moves == TRIAL_MOVES || reason == StopReason::Interrupt));
        let (stats, cost) = (&solution.stats, solution.value.map(|value| cost_of(&specimen.game, value)));
        if let Some(cost) = cost.filter(|&cost| self.solutions[place].as_ref().is_none_or(|best| cost < best.0)) {
            self.solutions[place] = Some((cost, solution.moves.join(" ")));
        }
        let proved = solution.status.is_proved().then(|| cost.unwrap_or(UNREACHABLE));
        let work =
            ProofWork { expanded: stats.expanded, generated: stats.generated, seconds: stats.cpu_seconds, proved };
        let kept = self.done.entry((set.to_vec(), deepens, place)).or_insert(work);
        if work.expanded >= kept.expanded {
            *kept = work;
        }
        Ok(*kept)
    }
}
