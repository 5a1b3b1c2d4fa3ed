//! Auditing candidates: briefly, to be rid of the false ones, and then at length, together.

use super::candidate::CandidateHint;
use super::specimen::{SMALL, Specimen};
use super::workshop::Workshop;
use crate::diagnostic::Error;
use crate::lab::{Auditor, Lab, Verdict};
use crate::model::Stop;

/// The states of the small levels that every candidate meets, and how many large given ones it meets.
const SCREENED_STATES: usize = 8000;
const SCREENED_LARGE: usize = 2;
/// The states that the last audit has room for: over all large given levels, at least for one, and for a made one.
const GIVEN_ROOM: u64 = 80_000;
const LEAST_ROOM: u64 = 8000;
const MADE_LARGE: usize = 6;

pub(super) struct Vetting<'a> {
    pub shop: &'a Workshop<'a>,
    pub specimens: &'a [Specimen],
}

/// The audit of one specimen.
#[derive(Clone, Copy)]
struct Hearing<'a> {
    specimen: usize,
    room: u64,
    /// Searches are run with all the hints, the script's own too.
    is_joint: bool,
    solution: Option<&'a str>,
}

impl Vetting<'_> {
    fn picked(&self, pick: impl Fn(&Specimen) -> bool) -> Vec<usize> {
        (0..self.specimens.len()).filter(|&place| pick(&self.specimens[place])).collect()
    }

    /// The given ones first, since a counterexample there says most; then the smallest, which are read at a glance.
    fn small(&self) -> Vec<usize> {
        let mut small = self.picked(|specimen| specimen.states.is_some() && specimen.is_known_solvable);
        small.sort_by_key(|&place| (!self.specimens[place].is_given(), self.specimens[place].states));
        small
    }

    /// A candidate with tables has a script of its own, since its declarations may switch a symmetry off.
    pub fn screen(&self, candidates: &mut [CandidateHint], stop: &Stop) {
        let (mut order, mut states) = (self.small(), 0);
        order.retain(|&place| {
            states += self.specimens[place].states.unwrap_or(0).min(SCREENED_STATES / 8);
            states <= SCREENED_STATES
        });
        let large = self.picked(|specimen| specimen.is_given() && specimen.states.is_none());
        order.extend(large.into_iter().take(SCREENED_LARGE));
        let (apart, plain): (Vec<_>, Vec<_>) = (0..candidates.len()).partition(|&place| candidates[place].has_tables);
        let groups: Vec<Vec<usize>> = [plain].into_iter().chain(apart.into_iter().map(|place| vec![place])).collect();
        for (turn, group) in groups.iter().enumerate() {
            let is_generous = turn == 0 && groups.len() > 1;
            let stop = stop.share(if is_generous { 0.6 } else { 1.5 / (groups.len() - turn) as f64 });
            let Ok(lab) = self.shop.lab_with(group.iter().map(|&place| &*candidates[place].text)) else { continue };
            for &specimen in &order {
                let is_open = |&place: &usize| candidates[place].refutation.is_none();
                let open: Vec<usize> = group.iter().copied().filter(is_open).collect();
                if open.is_empty() || !self.shop.goes_on(&stop) {
                    break;
                }
                let hearing = Hearing { specimen, room: SMALL, is_joint: false, solution: None };
                if let (Err(error), true) = (self.hear(&lab, candidates, &open, hearing, &stop.share(0.5)), turn > 0) {
                    candidates[open[0]].doubt = Some(format!("it fails: {}", error.message()));
                    break;
                }
            }
        }
    }

    /// Audits the script with just these pasted in, until something speaks against one of them. Says whether searches
    /// with all of them were tested. `solutions` are by specimen.
    pub fn confirm(
        &self,
        candidates: &mut [CandidateHint],
        chosen: &[usize],
        solutions: &[Option<&str>],
        stop: &Stop,
    ) -> Result<bool, Error> {
        let lab = self.shop.lab_with(chosen.iter().map(|&place| &*candidates[place].text))?;
        let given = self.picked(|specimen| specimen.is_given() && specimen.states.is_none());
        let mut made = self.picked(|specimen| !specimen.is_given() && specimen.states.is_none());
        made.sort_by_key(|&place| (!self.specimens[place].is_known_solvable, self.specimens[place].area()));
        let hopeless = self.picked(|specimen| specimen.is_given() && specimen.is_hopeless());
        let room = (GIVEN_ROOM / given.len().max(1) as u64).max(LEAST_ROOM);
        let small = self.small().into_iter().chain(hopeless).map(|place| (place, SMALL));
        let plan = small.chain(given.into_iter().map(|place| (place, room)));
        let plan = Vec::from_iter(plan.chain(made.into_iter().take(MADE_LARGE).map(|place| (place, LEAST_ROOM))));

        let (mut rooms_left, mut were_joined) = (plan.iter().map(|&(_, room)| room).sum::<u64>(), false);
        for (turn, (place, room)) in plan.into_iter().enumerate().take_while(|_| self.shop.goes_on(stop)) {
            let specimen = &self.specimens[place];
            let is_joint = specimen.is_given() || turn % 4 == 0;
            let hearing = Hearing { specimen: place, room, is_joint, solution: solutions[place] };
            let stop = stop.share((2.0 * room as f64 / rooms_left as f64).max(0.1));
            rooms_left -= room;
            let with_tables = chosen.iter().copied().find(|&place| candidates[place].has_tables);
            match (self.hear(&lab, candidates, chosen, hearing, &stop), with_tables) {
                (Ok(Some(joint)), _) if !joint.sound && chosen.iter().all(|&place| candidates[place].stands()) => {
                    let last = &mut candidates[chosen[chosen.len() - 1]];
                    last.doubt = Some("a search with it and the other hints got a wrong value".into());
                }
                (Ok(joint), _) => were_joined |= joint.is_some_and(|joint| joint.verdict == "passed"),
                (Err(error), Some(place)) => candidates[place].doubt = Some(format!("it fails: {}", error.message())),
                (Err(error), None) if specimen.is_given() => {
                    return Err(super::collection::in_level(error, &specimen.level));
                }
                (Err(_), None) => {}
            }
            if !chosen.iter().all(|&place| candidates[place].stands()) {
                break;
            }
        }
        Ok(were_joined)
    }

    /// Records what the audit of one level shows, and gives its verdict on the hints together.
    fn hear(
        &self,
        lab: &Lab,
        candidates: &mut [CandidateHint],
        heard: &[usize],
        hearing: Hearing,
        stop: &Stop,
    ) -> Result<Option<Verdict>, Error> {
        let (specimen, own) = (&self.specimens[hearing.specimen], &self.shop.lab.puzzle.script);
        let mut options = self.shop.options_for(specimen, hearing.room, stop);
        let at_work = if hearing.is_joint { options.hints(own)? } else { Vec::new() };
        let is_heard = |name: &String| {
            heard.iter().any(|&place| candidates[place].name == *name)
                || at_work.iter().any(|hint| own.hints[hint.index()].name == *name)
        };
        let names = lab.puzzle.script.hints.iter().map(|hint| hint.name.clone());
        options.without.extend(names.filter(|name| !is_heard(name)));
        options.with.clear();
        let mut audit = Auditor::new(lab, &options)?;
        audit.skips_together = !hearing.is_joint;
        if let Some(moves) = hearing.solution.filter(|moves| !moves.trim().is_empty()) {
            audit.known.read("a solution", moves)?;
        }
        self.shop.during(Some(&specimen.level), || audit.add(&specimen.level))?;
        self.shop.note(audit.stopped_by);

        let mut joint = None;
        for verdict in audit.verdicts() {
            match heard.iter().find(|&&place| candidates[place].name == verdict.hint) {
                Some(&place) => record(&mut candidates[place], verdict, hearing.specimen, specimen),
                None if verdict.kind == "together" => joint = Some(verdict),
                None => {}
            }
        }
        Ok(joint)
    }
}

fn record(candidate: &mut CandidateHint, verdict: Verdict, place: usize, specimen: &Specimen) {
    let (columns, rows) = candidate.least_size;
    let counts = specimen.game.columns >= columns && specimen.game.rows >= rows && !specimen.is_hopeless();
    if !verdict.sound {
        candidate.refutation = Some(verdict);
    } else if verdict.consistent == Some(false) {
        // Each proposed bound rests on an argument about single moves. A level may break that and not yet the bound.
        candidate.doubt.get_or_insert_with(|| "some move changes it by more than its claim allows".into());
    } else if verdict.verdict == "passed" && counts {
        let pass = candidate.passes.entry(place).or_default();
        *pass = (pass.0.max(verdict.states), pass.1 || verdict.exhaustive);
    }
}
