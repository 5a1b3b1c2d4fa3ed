//! Work that one copy of a level does for another. The two share no graph, so a state travels as its numbers.
//!
//! The page carries errands and findings as text: JavaScript's numbers would round a cost.

use std::time::Duration;

use serde::{Deserialize, Serialize};
use web_time::Instant;

use super::{parsed, usage, written};
use crate::diagnostic::Error;
use crate::explorer::solver::{EFFORTS, PlannedSearch, SearchOutcome, Urgency};
use crate::explorer::wire::Figures;
use crate::explorer::{OpenLevel, lock};
use crate::model::{Cost, Halt, Interrupt};
use crate::reference::State;
use crate::space::{Interval, Phase};

/// A move may have to wait for this much growth.
const SLICE: Duration = Duration::from_millis(15);

#[derive(Serialize, Deserialize)]
struct SearchErrand {
    state: Vec<i64>,
    effort: usize,
}

/// What the other workers should be doing. Short searches have a worker of their own, which is never in the way.
#[derive(Serialize)]
pub(super) struct Agenda {
    short: Option<String>,
    long: Option<String>,
    /// There is more to [`tend`] to, even if no errand comes back.
    again: bool,
}

#[derive(Deserialize)]
pub(super) struct ErrandRequest {
    /// From an [`Agenda`]. Without one, the errand is to work out the figures.
    search: Option<String>,
}

#[derive(Serialize)]
pub(super) struct ErrandReply {
    findings: String,
    figures: Option<Figures>,
}

#[derive(Deserialize)]
pub(super) struct LearnRequest {
    search: Option<String>,
    /// `None` if the errand failed.
    findings: Option<String>,
}

#[derive(Serialize, Deserialize)]
enum Findings {
    Searched {
        least: Cost,
        most: Cost,
        is_proved: bool,
        states: Vec<Vec<i64>>,
    },
    /// The states on optimal lines, each after one that leads to it, with the least and the most of their values.
    Lines(Vec<(Vec<i64>, Cost, Cost)>),
}

/// Does a slice of the work that needs the graph.
pub(super) fn tend(level: &OpenLevel) -> Agenda {
    if !level.is_watched() {
        return Agenda { short: None, long: None, again: false };
    }
    let mut shared = lock(&level.shared);
    let is_growth_next =
        shared.growth.is_some() && shared.next_search(..1).is_none_or(|search| search.urgency > Urgency::PendingGrowth);
    // Propagating values takes longer as the graph grows, so it is done less often.
    let until = Instant::now() + SLICE + Duration::from_micros(shared.graph.states.len() as u64);
    let grown = if is_growth_next { shared.grow(&level.brief(), until) } else { Ok(()) };
    let is_growing = shared.growth.is_some();
    drop(shared);
    level.conclude(grown.map(|()| is_growing));

    let shared = lock(&level.shared);
    let errand = |PlannedSearch { id, effort, .. }| {
        written(&SearchErrand { state: level.session.state(&shared.graph.states, id).numbers(), effort })
    };
    Agenda {
        short: shared.next_search(..1).map(errand),
        long: shared.next_search(1..).map(errand),
        again: is_growth_next && shared.growth.is_some(),
    }
}

pub(super) fn run(level: &OpenLevel, request: ErrandRequest) -> Result<ErrandReply, Error> {
    let Some(search) = request.search else { return figures(level) };
    let (state, effort) = read_search(level, &search)?;
    let SearchOutcome { value: Interval { least, most }, is_proved, states } =
        level.find(&state, effort, &Interrupt::new())?;
    let findings = Findings::Searched { least, most, is_proved, states: states.iter().map(State::numbers).collect() };
    Ok(ErrandReply { findings: written(&findings), figures: None })
}

fn figures(level: &OpenLevel) -> Result<ErrandReply, Error> {
    level.work_out_figures();
    let mut shared = lock(&level.shared);
    shared.fault.take().map_or(Ok(()), Err)?;
    let states = &shared.graph.states;
    let lines = states.ids().filter(|&id| states.phase(id) != Phase::Frontier).map(|id| {
        let Interval { least, most } = states.value(id);
        (level.session.state(states, id).numbers(), least, most)
    });
    Ok(ErrandReply { findings: written(&Findings::Lines(lines.collect())), figures: Some(shared.figures.clone()) })
}

/// Adds what an errand has found to the graph. Any error shows in the level's news.
pub(super) fn learn(level: &OpenLevel, request: &LearnRequest) {
    level.conclude(record(level, request).map(|()| true));
}

fn record(level: &OpenLevel, LearnRequest { search, findings }: &LearnRequest) -> Result<(), Halt> {
    let search = search.as_ref().map(|search| read_search(level, search)).transpose()?;
    // The level may have been closed and opened again meanwhile, without that state.
    let place = |(state, effort)| Some((level.session.find(&lock(&level.shared).graph.states, &state)?, effort));
    match (search.and_then(place), findings.as_ref().map(|text| parsed(text.as_bytes())).transpose()?) {
        (Some((id, _)), None) => level.give_up(id),
        (Some((id, effort)), Some(Findings::Searched { least, most, is_proved, states })) => {
            let states = states.iter().map(|numbers| state_of(level, numbers)).collect::<Result<_, _>>()?;
            level.record(id, effort, &SearchOutcome { value: Interval { least, most }, is_proved, states }, false)?;
        }
        (_, Some(Findings::Lines(lines))) => {
            let (session, mut shared) = (level.brief(), lock(&level.shared));
            for (numbers, least, most) in lines {
                for id in shared.add_line(&session, &[state_of(level, &numbers)?])? {
                    shared.graph.narrow(id, Interval { least, most });
                }
            }
        }
        (None, _) => {}
    }
    Ok(())
}

fn read_search(level: &OpenLevel, text: &str) -> Result<(State, usize), Error> {
    let SearchErrand { state, effort } = parsed(text.as_bytes())?;
    Ok((state_of(level, &state)?, effort.min(EFFORTS.len() - 1)))
}

fn state_of(level: &OpenLevel, numbers: &[i64]) -> Result<State, Error> {
    level.session.game.state_of(numbers).ok_or_else(|| usage("bad request: that is no state of this level"))
}
