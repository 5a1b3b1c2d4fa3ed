//! Random levels, made of the same stuff as some given ones.

use std::collections::{BTreeMap, BTreeSet};

use fastrand::Rng;

use super::audit::is_plainly_hopeless;
use crate::diagnostic::{Error, ErrorKind};
use crate::ir::Script;
use crate::level::{GlyphId, Level, MAX_SIDE, Picture, Setting, SettingValue};
use crate::model::{Halt, Stop};
use crate::reference::GameStatus;
use crate::solve::{Options, Puzzle, Session};

const ATTEMPTS: usize = 3000;
/// How often a level that plainly has no solution is made again.
const SECOND_CHANCES: usize = 40;
/// Up to this many of a glyph are a cast of characters, such as a player and two boxes, and not a density.
const FEW: usize = 3;
const EMPTY: GlyphId = GlyphId(0);

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
struct BoardSize {
    columns: usize,
    rows: usize,
}

impl Puzzle {
    /// Endless levels with the tiles of the `models`, about as densely, which the script accepts and in which there is a
    /// move to make. `size` is their width and height, by default those of a model. [`Options::seed`] decides them.
    ///
    /// ```
    /// use gridply::{Level, Options, Puzzle};
    ///
    /// let puzzle = Puzzle::bundled("former")?;
    /// let models: Vec<Level> = puzzle.levels().cloned().collect();
    /// for level in puzzle.random_levels(&models, Some((5, 3)), &Options::default()).take(2) {
    ///     let text = puzzle.level_text(&level?)?;
    ///     assert_eq!(text.lines().map(str::len).collect::<Vec<_>>(), [5, 5, 5]);
    /// }
    /// # Ok::<(), gridply::Error>(())
    /// ```
    pub fn random_levels(
        &self,
        models: &[Level],
        size: Option<(usize, usize)>,
        options: &Options,
    ) -> impl Iterator<Item = Result<Level, Error>> + use<> {
        self.random_levels_until(models, size, options, Stop::new(None, options.interrupt.clone()))
    }

    pub(crate) fn random_levels_until(
        &self,
        models: &[Level],
        size: Option<(usize, usize)>,
        options: &Options,
        stop: Stop,
    ) -> impl Iterator<Item = Result<Level, Error>> + use<> {
        // No limit, hint or evaluator may have a say in which levels a seed gives.
        let plain = Options { set: options.set.clone(), interrupt: options.interrupt.clone(), ..Options::default() };
        let (size, random) = (size.map(|(columns, rows)| BoardSize { columns, rows }), Rng::with_seed(options.seed));
        // A board with no tile would give the same level each time.
        let has_tile = |model: &&Level| model.picture.cells.iter().flatten().any(|&glyph| glyph != EMPTY);
        let models = Some(Vec::from_iter(models.iter().filter(has_tile).cloned()))
            .filter(|some| !some.is_empty())
            .unwrap_or_else(|| models.to_vec());
        let mut maker = LevelMaker { puzzle: self.clone(), models, size, options: plain, stop, random };
        (1..).map(move |position| maker.level(position))
    }
}

struct LevelMaker {
    puzzle: Puzzle,
    models: Vec<Level>,
    size: Option<BoardSize>,
    options: Options,
    stop: Stop,
    random: Rng,
}

impl LevelMaker {
    /// A level with no solution tests no bound, but one in four is taken as it comes, for the sake of the prunes.
    fn level(&mut self, position: usize) -> Result<Level, Error> {
        let mut level = self.playable(position)?;
        for _ in 0..if position.is_multiple_of(4) { 0 } else { SECOND_CHANCES } {
            let options = Options { time_limit: self.stop.remaining(), ..self.options.clone() };
            match Session::open(&self.puzzle, &level, &options).and_then(|session| is_plainly_hopeless(&session)) {
                Ok(true) => level = self.playable(position)?,
                // An error in the rules is for the command to report.
                Ok(false) | Err(_) => break,
            }
        }
        Ok(level)
    }

    fn playable(&mut self, position: usize) -> Result<Level, Error> {
        if self.size.is_some_and(|size| [size.columns, size.rows].iter().any(|side| !(1..=MAX_SIDE).contains(side))) {
            return Err(Error::new(ErrorKind::Usage, format!("a board has from 1 to {MAX_SIDE} rows and columns")));
        }
        let (mut refusal, stop) = ("there is no level to take as a model".to_owned(), self.stop.clone());
        for attempt in 0..2 * ATTEMPTS {
            stop.check().map_err(Halt::from)?;
            let Some(model) = self.random.choice(&self.models) else { break };
            self.puzzle.check_is_own(model)?;
            let fill = if attempt < ATTEMPTS { fill } else { redeal };
            let level = imitate(&self.puzzle.script, model, self.size, position, fill, &mut self.random);
            let game = self.puzzle.load(&level, &self.options, &stop);
            match game.and_then(|game| {
                Ok(game.status(&game.start, &stop)? == GameStatus::Open && !game.moves(&game.start, &stop)?.is_empty())
            }) {
                Ok(true) => return Ok(level),
                Ok(false) => refusal = "the game is over before it begins".into(),
                Err(Halt::Failed(error)) if error.kind() != ErrorKind::Usage => refusal = error.message().into(),
                Err(halt) => return Err(halt.into()),
            }
        }
        let size = self.size.map(|size| format!(" of {}x{}", size.columns, size.rows)).unwrap_or_default();
        Err(Error::new(ErrorKind::Usage, format!("cannot make a random level{size} that this script accepts"))
            .with_note(format!("the last try failed because {refusal}"))
            .with_help("try another `--size`, or name a file of levels to imitate or to use as they are"))
    }
}

fn imitate(
    script: &Script,
    model: &Level,
    size: Option<BoardSize>,
    position: usize,
    fill: fn(&Script, &Picture, BoardSize, &mut Rng) -> Picture,
    random: &mut Rng,
) -> Level {
    let old = &model.picture;
    let size = size.unwrap_or(BoardSize { columns: old.columns, rows: old.rows });
    let picture = match wall(script, old).filter(|_| size.columns > 2 && size.rows > 2) {
        Some(wall) => {
            let inside = BoardSize { columns: size.columns - 2, rows: size.rows - 2 };
            framed(&fill(script, &unframed(old), inside, random), wall)
        }
        None => fill(script, old, size, random),
    };
    // Variables and layers belong to the old board, and a picture of its size is a target: the same tiles, elsewhere.
    let is_input = |setting: &&Setting| script.constants.iter().any(|constant| constant.name == setting.name);
    let settings = model.settings.iter().filter(is_input).map(|setting| match &setting.value {
        SettingValue::Picture(grid) if (grid.rows, grid.columns) == (old.rows, old.columns) => {
            let mut target = picture.clone();
            target.cells.sort_by_key(|cell| cell.map(|glyph| glyph.0));
            Setting { value: SettingValue::Picture(target), ..setting.clone() }
        }
        _ => setting.clone(),
    });
    let (file, settings) = ("<random>".into(), settings.collect());
    Level { position, title: None, file, line: position, settings, picture, warnings: Vec::new() }
}

fn is_fixed(script: &Script, glyph: GlyphId) -> bool {
    let tiles = &script.legend[usize::from(glyph.0)];
    !tiles.is_empty() && tiles.iter().all(|tile| script.colours[tile.index()].fixed)
}

fn is_rim(picture: &Picture, cell: usize) -> bool {
    let (row, column) = (cell / picture.columns, cell % picture.columns);
    row == 0 || column == 0 || row + 1 == picture.rows || column + 1 == picture.columns
}

/// The fixed tile that makes up most of the picture's rim.
fn wall(script: &Script, picture: &Picture) -> Option<GlyphId> {
    let rim: Vec<_> =
        (0..picture.cells.len()).filter(|&cell| is_rim(picture, cell)).map(|cell| picture.cells[cell]).collect();
    let wall = rim.iter().flatten().copied().find(|&glyph| is_fixed(script, glyph))?;
    let is_most = 2 * rim.iter().filter(|&&cell| cell == Some(wall)).count() > rim.len();
    (is_most && picture.rows > 2 && picture.columns > 2).then_some(wall)
}

fn unframed(picture: &Picture) -> Picture {
    let cells =
        (0..picture.cells.len()).filter(|&cell| !is_rim(picture, cell)).map(|cell| picture.cells[cell]).collect();
    Picture { rows: picture.rows - 2, columns: picture.columns - 2, cells }
}

fn framed(inside: &Picture, wall: GlyphId) -> Picture {
    let (mut picture, mut cells) =
        (Picture { rows: inside.rows + 2, columns: inside.columns + 2, cells: Vec::new() }, inside.cells.iter());
    let cell = |cell| if is_rim(&picture, cell) { Some(wall) } else { cells.next().copied().flatten() };
    picture.cells = (0..picture.rows * picture.columns).map(cell).collect();
    picture
}

fn fill(script: &Script, model: &Picture, size: BoardSize, random: &mut Rng) -> Picture {
    let area = size.rows * size.columns;
    let glyphs: Vec<GlyphId> = model.cells.iter().flatten().copied().collect();
    let mut places: BTreeMap<u16, Vec<(usize, usize)>> = BTreeMap::new();
    for (cell, glyph) in model.cells.iter().enumerate() {
        glyph
            .iter()
            .for_each(|glyph| places.entry(glyph.0).or_default().push((cell / model.columns, cell % model.columns)));
    }
    let is_blank = |glyph: GlyphId| script.legend[usize::from(glyph.0)].is_empty();
    let has_room = glyphs.iter().any(|&glyph| is_blank(glyph));
    let cells = if places.len() == glyphs.len() && script.format.numbered.len() >= area {
        // Every tile is different, as in a sliding puzzle.
        let numbers = script.format.numbered.iter().copied();
        let mut cells: Vec<_> = has_room.then_some(EMPTY).into_iter().chain(numbers).take(area).collect();
        random.shuffle(&mut cells);
        cells
    } else if has_room {
        places.retain(|&glyph, _| !is_blank(GlyphId(glyph)));
        scatter(&things(script, places, area as f64 / glyphs.len() as f64, random), size, random)
    } else {
        // A board full of one tile would give the same level each time.
        let glyphs = if places.len() == 1 { vec![glyphs[0], EMPTY] } else { glyphs };
        (0..area).map(|_| random.choice(&glyphs).copied().unwrap_or(EMPTY)).collect()
    };
    Picture { rows: size.rows, columns: size.columns, cells: cells.into_iter().map(Some).collect() }
}

/// For a script that refuses scattered tiles: the model, stretched, with its moving tiles dealt anew in equal shares.
fn redeal(script: &Script, model: &Picture, size: BoardSize, random: &mut Rng) -> Picture {
    let BoardSize { rows, columns } = size;
    let source = |cell| cell / columns * model.rows / rows * model.columns + cell % columns * model.columns / columns;
    let mut cells: Vec<_> = (0..rows * columns).map(|cell| model.cells[source(cell)]).collect();
    let moves = |&glyph: &GlyphId| !script.legend[usize::from(glyph.0)].is_empty() && !is_fixed(script, glyph);
    let glyphs = BTreeSet::from_iter(model.cells.iter().flatten().copied().filter(moves).map(|glyph| glyph.0));
    let mut places: Vec<_> = cells.iter_mut().flatten().filter(|glyph| moves(glyph)).collect();
    random.shuffle(&mut places);
    let hand = glyphs.iter().take(random.usize(glyphs.len().div_ceil(2)..=glyphs.len()));
    places.into_iter().zip(hand.cycle()).for_each(|(place, &glyph)| *place = GlyphId(glyph));
    Picture { rows, columns, cells }
}

/// A glyph, and the rows and columns that it covers from some corner.
type Thing = (GlyphId, Vec<(usize, usize)>);

/// What to put on a board `scale` times the model's size: whole pieces if that is what the model shows, or else cells.
fn things(script: &Script, places: BTreeMap<u16, Vec<(usize, usize)>>, scale: f64, random: &mut Rng) -> Vec<Thing> {
    let moving = || places.iter().filter(|(glyph, _)| !is_fixed(script, GlyphId(**glyph)));
    let has_pieces = moving().count() > 2 && moving().all(|(_, cells)| is_connected(cells));
    let mut things = Vec::new();
    for (glyph, cells) in places.iter().map(|(&glyph, cells)| (GlyphId(glyph), cells)) {
        if has_pieces && !is_fixed(script, glyph) {
            let corner = cells.iter().fold(cells[0], |corner, cell| (corner.0.min(cell.0), corner.1.min(cell.1)));
            let shape = cells.iter().map(|cell| (cell.0 - corner.0, cell.1 - corner.1)).collect();
            things.extend((cells.len() == 1 || random.f64() < scale).then_some((glyph, shape)));
        } else {
            let count =
                if cells.len() <= FEW { cells.len() } else { (cells.len() as f64 * scale + random.f64()) as usize };
            things.extend(std::iter::repeat_n((glyph, vec![(0, 0)]), count));
        }
    }
    random.shuffle(&mut things);
    things.sort_by_key(|(_, cells)| std::cmp::Reverse(cells.len()));
    things
}

pub(crate) fn is_connected(cells: &[(usize, usize)]) -> bool {
    let (mut reached, mut rest) = (vec![cells[0]], cells[1..].to_vec());
    while let Some((row, column)) = reached.pop() {
        reached.extend(rest.extract_if(.., |cell| cell.0.abs_diff(row) + cell.1.abs_diff(column) == 1));
    }
    rest.is_empty()
}

/// Puts each thing at a random free place, if there is one.
fn scatter(things: &[Thing], size: BoardSize, random: &mut Rng) -> Vec<GlyphId> {
    let mut cells = vec![EMPTY; size.rows * size.columns];
    for (glyph, shape) in things {
        let covered = |corner: usize| {
            let places =
                shape.iter().map(move |(row, column)| (corner / size.columns + row, corner % size.columns + column));
            places
                .map(|(row, column)| (row < size.rows && column < size.columns).then_some(row * size.columns + column))
        };
        let fits = |&corner: &usize| covered(corner).all(|cell| cell.is_some_and(|cell| cells[cell] == EMPTY));
        if let Some(corner) = random.choice((0..cells.len()).filter(fits).collect::<Vec<_>>()) {
            covered(corner).flatten().for_each(|cell| cells[cell] = *glyph);
        }
    }
    cells
}
