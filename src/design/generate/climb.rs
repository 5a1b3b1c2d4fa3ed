//! One level, by simulated annealing: a change for the worse is kept too, the more seldom the later it comes.

use fastrand::Rng;
use web_time::Instant;

use super::judge::{Flaw, Judge};
use super::roaming::Valued;
use crate::design::sketch::Sketch;

/// At the start and at the end of a climb, in units of merit.
const HOTTEST: f64 = 1.2;
const COLDEST: f64 = 0.25;
/// A level of few states has a graph grown for it; this many are always few.
const LEAST_ROOM: usize = 4000;
const MOST_ROOM: usize = 100_000;
/// Where the last graph was too large, only so many candidates later is another tried.
const GRAPH_INTERVAL: u64 = 16;
/// The candidates with no gain after which a climb that meets the order settles for less than its aim.
const PATIENCE: u64 = 250;
/// The most changes that take a climb away from its model, before anything that it finds counts.
const MOST_SCRAMBLES: usize = 30;

/// The optimum that a climb is after.
#[derive(Clone, Copy)]
pub(super) struct Aim {
    pub value: i64,
    /// The difference in value that is one unit of merit.
    pub scale: f64,
}

impl Aim {
    /// 0 at the aim, and less elsewhere.
    pub fn merit(self, value: i64) -> f64 {
        -(value.abs_diff(self.value) as f64) / self.scale
    }

    /// What it costs in merit to have so many optimal solutions, where one is wanted.
    pub fn doubt(solutions: f64) -> f64 {
        if solutions > 1.0 { 1.0 + solutions.log2().min(40.0) / 2.0 } else { 0.0 }
    }
}

#[derive(Clone)]
struct Foothold {
    sketch: Sketch,
    /// Minus infinity for a level that has no known optimum.
    merit: f64,
    states: Option<usize>,
}

pub(super) struct Climb<'a> {
    pub judge: Judge<'a>,
    pub aim: Aim,
    pub random: Rng,
}

impl Climb<'_> {
    /// The best level that it meets which fills the order, idle pieces aside. `note` hears of each candidate's
    /// optimum, and of its first flaw.
    pub fn run(&mut self, note: &impl Fn(Option<i64>, Option<&Flaw>)) -> Option<Sketch> {
        let (studio, canvas, began) = (self.judge.studio, self.judge.canvas, Instant::now());
        let pieces = |sketch: &Sketch| studio.genre.tile_pieces(sketch, canvas).len();
        let sketch = studio.genre.rearrange(canvas, &mut self.random);
        let mut scrambles = (2 * pieces(&sketch)).clamp(4, MOST_SCRAMBLES);
        let mut here = Foothold { sketch, merit: f64::NEG_INFINITY, states: Some(0) };
        let (mut best, mut last_gain): (Option<Foothold>, _) = (None, 0);
        for step in 0.. {
            let progress = studio.share.used(self.judge.work, began.elapsed());
            let is_content =
                |best: &Foothold| best.merit > -0.5 || !studio.order.hardest && step > last_gain + PATIENCE;
            if progress >= 1.0 || self.judge.stop.check().is_err() || best.as_ref().is_some_and(is_content) {
                break;
            }
            let changed = || studio.genre.mutate(&here.sketch, canvas, &mut self.random);
            let Some(sketch) = (step == 0).then(|| here.sketch.clone()).or_else(changed) else {
                note(None, Some(&Flaw::Unlike));
                break;
            };
            let is_scrambling = scrambles > 0 && progress < 0.25;
            let heat = HOTTEST * (COLDEST / HOTTEST).powf(progress) * if is_scrambling { 4.0 } else { 1.0 };
            let floor = here.merit + heat * self.random.f64().ln();
            let room = here.states.or((step % GRAPH_INTERVAL == 0).then_some(0)).filter(|_| studio.genre.roams);
            let room = room.map(|states| (LEAST_ROOM + 2 * states).min(MOST_ROOM));
            match self.appraise(sketch.clone(), room, floor, note) {
                Ok(None) => {}
                Ok(Some((there, is_met))) => {
                    scrambles = scrambles.saturating_sub(1);
                    if is_met && !is_scrambling && best.as_ref().is_none_or(|best| there.merit > best.merit) {
                        (best, last_gain) = (Some(there.clone()), step);
                    }
                    here = there;
                }
                Err(flaw) => {
                    note(None, Some(&flaw));
                    // Until it has a solution it drifts, and mostly toward fewer pieces, which makes one likelier.
                    let may_drift = here.merit == f64::NEG_INFINITY && !matches!(flaw, Flaw::Script(_) | Flaw::Unlike);
                    if may_drift && (pieces(&sketch) <= pieces(&here.sketch) || self.random.u8(..4) == 0) {
                        here.sketch = sketch;
                    }
                }
            }
        }
        best.map(|best| best.sketch)
    }

    /// The candidate and whether it meets the order, unless its merit is below `floor`. A graph may have `room` states.
    fn appraise(
        &mut self,
        mut sketch: Sketch,
        room: Option<usize>,
        floor: f64,
        note: &impl Fn(Option<i64>, Option<&Flaw>),
    ) -> Result<Option<(Foothold, bool)>, Flaw> {
        let (studio, judge) = (self.judge.studio, &mut self.judge);
        let session = judge.open_at_rest(&mut sketch)?;
        if studio.rests && !studio.genre.admits(&sketch, judge.canvas) {
            return Err(Flaw::Unlike);
        }
        let roamed = room.map(|room| judge.roam(&sketch, &session, room, self.aim)).transpose()?.flatten();
        let Valued { sketch, session, value, states } = match roamed {
            Some(valued) => valued,
            None => judge.search_towards(sketch, session, self.aim)?,
        };
        let (mut merit, mut flaws) = (self.aim.merit(value), Vec::from_iter(studio.order.range_flaw(value)));
        if merit >= floor {
            flaws.extend(judge.flaws(&session, &sketch.to_level(studio.genre.script), value, true)?);
            merit -= flaws.iter().map(penalty).sum::<f64>();
        }
        note(Some(value), flaws.first());
        Ok((merit >= floor).then(|| (Foothold { sketch, merit, states }, flaws.is_empty())))
    }
}

fn penalty(flaw: &Flaw) -> f64 {
    match *flaw {
        Flaw::Ambiguous(solutions) => Aim::doubt(solutions),
        Flaw::Needless(_, true) => 2.0,
        Flaw::Needless(_, false) | Flaw::Avoidable(_) => 4.0,
        _ => 0.0,
    }
}
