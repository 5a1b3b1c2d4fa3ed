//! What all the climbs of one order share, and running them side by side.

use std::sync::Mutex;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::time::Duration;

use fastrand::Rng;

use super::climb::{Aim, Climb};
use super::genre::{Canvas, Genre};
use super::identity::Identity;
use super::judge::{Flaw, Judge};
use super::tally::{Headway, Tally};
use super::{MadeLevel, MadePack, Order};
use crate::design::anatomy::{Anatomy, Footage};
use crate::design::sketch::Sketch;
use crate::diagnostic::{Error, ErrorKind};
use crate::ir::{Objective, Type};
use crate::level::Level;
use crate::model::threads::{fan_out, lock};
use crate::model::{Halt, Stop};
use crate::solve::{Options, Puzzle, Session};

/// The most given levels that are learnt from, and those of them that are also played and solved.
const MOST_MODELS: usize = 64;
const MOST_WATCHED: usize = 8;
/// What one core does in a second, in the units of [`Judge::work`], if it is on the slow side.
const WORK_A_SECOND: f64 = 400_000.0;

/// What one climb may spend. The work is meant to run out first, so that a seed gives the same level each time.
#[derive(Clone, Copy)]
pub(super) struct ClimbShare {
    work: f64,
    time: Duration,
}

impl ClimbShare {
    fn of(order: &Order, time_limit: Duration) -> Self {
        let climbs = if order.hardest { order.count.max(4) } else { (2 * order.count).max(8) };
        let time = time_limit.div_f64(climbs as f64).min(Duration::from_secs(1 << 20));
        Self { work: (time.as_secs_f64() * WORK_A_SECOND).max(1.0), time: 2 * time }
    }

    /// From 0 to 1.
    pub fn used(self, work: u64, time: Duration) -> f64 {
        (work as f64 / self.work).max(time.div_duration_f64(self.time))
    }
}

pub(super) struct Studio<'a> {
    pub puzzle: &'a Puzzle,
    pub order: &'a Order,
    /// For the searches of one candidate.
    pub options: Options,
    pub genre: Genre<'a>,
    /// No given level has anything that would fall or vanish by itself.
    pub rests: bool,
    pub share: ClimbShare,
    models: Vec<Canvas>,
    /// The least and the greatest optimum to aim at.
    aims: (i64, i64),
    threads: usize,
    stop: Stop,
}

/// Variables that hold cells belong to the given board.
fn sketch_of(session: &Session, level: &Level) -> Result<Sketch, Error> {
    let mut sketch = Sketch::of(&session.game, level, &session.options.set)?;
    for variable in &session.game.script.variables {
        let item = if let Type::List(item) = &variable.ty { item } else { &variable.ty };
        sketch.settings.retain(|setting| setting.name != variable.name || !matches!(item, Type::Cell | Type::Set));
    }
    Ok(sketch)
}

fn canvas_of(session: &Session, level: &Level, anatomy: &Anatomy) -> Result<Canvas, Halt> {
    let kept = session.game.kept_cells(&session.stop)?;
    Ok(Canvas::new(&session.game.script, anatomy, sketch_of(session, level)?, |cell| kept[cell]))
}

impl<'a> Studio<'a> {
    pub fn open(puzzle: &'a Puzzle, models: &[Level], order: &'a Order, options: &Options) -> Result<Self, Error> {
        let (script, share) = (&*puzzle.script, ClimbShare::of(order, options.time_limit.unwrap_or(Duration::MAX)));
        let (threads, stop) = (options.threads.max(1), options.stop());
        let options = Options {
            time_limit: Some(share.time / 4),
            node_limit: options.node_limit.or(Some(share.work as u64)),
            memory: options.memory / threads,
            threads: 1,
            any: false,
            weight: 1.0,
            cache: None,
            watcher: None,
            ..options.clone()
        };
        let models: Vec<_> = models.iter().step_by(models.len().div_ceil(MOST_MODELS)).collect();
        let open = |level: &Level, options: &Options| Session::open_until(puzzle, level, options, stop.with_grace());
        let sessions = models.iter().map(|level| open(level, &options)).collect::<Result<Vec<_>, _>>()?;
        for setting @ (name, value) in &order.needs {
            let changed =
                Options { set: [&options.set[..], std::slice::from_ref(setting)].concat(), ..options.clone() };
            let others =
                models.iter().map(|level| Ok(open(level, &changed)?.game)).collect::<Result<Vec<_>, Halt>>()?;
            let mut pairs = others.iter().zip(sessions.iter().map(|session| &session.game));
            if pairs.all(|(other, own)| (&other.constants, &other.start) == (&own.constants, &own.start)) {
                return Err(Error::new(ErrorKind::Usage, format!("the given levels have {name}={value} already"))
                    .with_help("name the setting under which a level is to have no solution"));
            }
        }
        let watched = || sessions.iter().step_by(sessions.len().div_ceil(MOST_WATCHED)).map(|it| it.with_share(0.02));
        let footage: Vec<_> = watched().map(|session| Footage::of(&session)).collect();
        let anatomy = Anatomy::learn(&sessions[0].with_share(0.1), &footage);
        let canvases = sessions.iter().zip(&models).map(|(session, level)| canvas_of(session, level, &anatomy));
        let models = canvases.collect::<Result<Vec<_>, _>>()?;
        let is_at_rest = |session: &Session| {
            session
                .game
                .start_at_rest(&stop)
                .is_ok_and(|rested| rested.is_some_and(|it| it.layers == session.start.layers))
        };
        let optima = watched().map(|session| Ok(session.solve()?.value)).collect::<Result<Vec<_>, Error>>()?;
        let studio = Self {
            puzzle,
            order,
            options: Options { set: Vec::new(), ..options },
            genre: Genre::learn(script, anatomy, &models, &footage, if order.hardest { 1.6 } else { 1.2 }),
            rests: sessions.iter().all(is_at_rest),
            share,
            models,
            aims: aims(order, &Vec::from_iter(optima.into_iter().flatten())),
            threads,
            stop,
        };
        match (order.size, studio.genre.anatomy.rooms) {
            (Some((columns, rows)), Some(_))
                if studio
                    .models
                    .iter()
                    .all(|model| (model.sketch.columns % 2, model.sketch.rows % 2) != (columns % 2, rows % 2)) =>
            {
                Err(Error::new(ErrorKind::Usage, format!("a maze like the given ones cannot be {columns}x{rows}"))
                    .with_help("its walls take up rows and columns too, so change their sizes by even numbers"))
            }
            _ => Ok(studio),
        }
    }

    pub fn make(&self, show: &(dyn Fn(Headway) + Sync)) -> Result<MadePack, Error> {
        let given = self.models.iter().map(|model| Identity::of(self.genre.script, &model.sketch));
        let (tally, next) = (Mutex::new(Tally::new(self.order, given.collect())), AtomicUsize::new(0));
        let enough = self.options.interrupt.child();
        // The rest of the time is for proving what the last climbs have found.
        let stop = Stop::new(self.stop.share(0.95).remaining(), enough.clone());
        fan_out(0..self.threads, |_| {
            while stop.check().is_ok() {
                let note = |value, flaw: Option<&Flaw>| show(lock(&tally).note(value, flaw));
                let number = next.fetch_add(1, Ordering::Relaxed);
                let found = self.climb(number, &stop, &note, &|| lock(&tally).is_done());
                let mut tally = lock(&tally);
                tally.end_climb(
                    number,
                    found.map(|found| found.map(|(sketch, made)| (Identity::of(self.genre.script, &sketch), made))),
                );
                if tally.is_done() {
                    enough.trigger();
                }
            }
        });
        lock(&tally).pack(self.puzzle, self.options.interrupt.is_triggered())
    }

    fn climb(
        &self,
        number: usize,
        stop: &Stop,
        note: &impl Fn(Option<i64>, Option<&Flaw>),
        is_needless: &dyn Fn() -> bool,
    ) -> Result<Option<(Sketch, MadeLevel)>, Error> {
        let mut random = Rng::with_seed(Rng::with_seed(self.options.seed).u64(..).wrapping_add(number as u64)).fork();
        let canvas = match self.canvas(number, stop, &mut random) {
            Err(error) if error.kind() == ErrorKind::Stopped => return Ok(None),
            canvas => canvas?,
        };
        let judge = Judge { studio: self, canvas: &canvas, stop: stop.clone(), work: 0 };
        let mut climb = Climb { judge, aim: self.aim(number), random };
        let Some(best) = climb.run(note).filter(|_| !is_needless()) else { return Ok(None) };
        climb.judge.stop = self.stop.with_grace();
        Ok(climb.judge.finish(best).inspect_err(|flaw| note(None, Some(flaw))).ok())
    }

    /// A given level, or a random one of its tiles if it has not the size that is wanted.
    fn canvas(&self, number: usize, stop: &Stop, random: &mut Rng) -> Result<Canvas, Error> {
        let (script, model) = (self.genre.script, &self.models[number % self.models.len()]);
        let Some(size) = self.order.size.filter(|&size| size != (model.sketch.columns, model.sketch.rows)) else {
            return Ok(model.clone());
        };
        let options = Options { seed: random.u64(..), ..self.options.clone() };
        let models: Vec<_> = self.models.iter().map(|model| model.sketch.to_level(script)).collect();
        let level = self.puzzle.random_levels_until(&models, Some(size), &options, stop.clone()).next();
        let level = level.expect("random levels never end")?;
        let session = Session::open_until(self.puzzle, &level, &options, stop.clone())?;
        Ok(canvas_of(&session, &level, &self.genre.anatomy)?)
    }

    /// The first climbs spread evenly over the range, and later ones fill the gaps.
    fn aim(&self, number: usize) -> Aim {
        const GOLDEN_RATIO: f64 = 1.618_033_988_749_895;
        let ((least, most), count) = (self.aims, self.order.count);
        let part =
            if number < count { (number as f64 + 0.5) / count as f64 } else { (number as f64 * GOLDEN_RATIO).fract() };
        let value = least.saturating_add(((most as f64 - least as f64 + 1.0) * part) as i64);
        // A move more is much in a short level, and little in a long one.
        let scale = |value: i64| (value.unsigned_abs() as f64 / 15.0).max(1.0);
        match self.order.hardest {
            true => Aim { value: self.order.most.unwrap_or(i32::MAX.into()), scale: 2.0 * scale(most) },
            false if self.genre.script.objective == Objective::BestScore => Aim { value, scale: scale(most) },
            false => Aim { value, scale: scale(value) },
        }
    }
}

/// Where the order leaves an end open, the levels range from half the easiest given one to a little past the hardest.
fn aims(order: &Order, given: &[i64]) -> (i64, i64) {
    let (easiest, hardest) = (given.iter().min().map_or(4, |value| value / 2), given.iter().max().map_or(16, |&it| it));
    let least = order.least.unwrap_or(easiest.max(2).min(order.most.unwrap_or(i64::MAX)));
    let beyond = |value: i64| value.saturating_add(value.saturating_abs() / 4 + 1);
    (least, order.most.unwrap_or(beyond(hardest.max(least))))
}
