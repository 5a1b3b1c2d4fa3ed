//! A board of falling tiles as plain arrays: what one would write without bitboards.

/// Columns from the left, each a stack of colours from the bottom.
#[derive(Clone, PartialEq, Eq, Hash)]
pub struct Field(pub Vec<Vec<u8>>);

pub type Place = (usize, usize);

pub const SIDES: &[(isize, isize)] = &[(0, 1), (0, -1), (1, 0), (-1, 0)];
pub const SIDES_AND_CORNERS: &[(isize, isize)] =
    &[(0, 1), (0, -1), (1, 0), (-1, 0), (1, 1), (1, -1), (-1, 1), (-1, -1)];

impl Field {
    pub fn random(rng: &mut fastrand::Rng, rows: usize, columns: usize, colours: u8) -> Self {
        Self((0..columns).map(|_| (0..rows).map(|_| rng.u8(..colours)).collect()).collect())
    }

    /// A full field with no line of three.
    pub fn at_rest(rng: &mut fastrand::Rng, side: usize, colours: u8) -> Self {
        let mut field = Self::random(rng, side, side, colours);
        while let lines @ [_, ..] = &field.lines()[..] {
            lines.iter().for_each(|&(x, y)| field.0[x][y] = rng.u8(..colours));
        }
        field
    }

    /// A full field as a level, with colour 0 written as `first`.
    pub fn text(&self, first: u8) -> String {
        let row = |y: usize| self.0.iter().map(move |column| char::from(first + column[y])).chain(['\n']);
        (0..self.0[0].len()).rev().flat_map(row).chain(['\n']).collect()
    }

    pub fn at(&self, (x, y): Place) -> Option<u8> {
        self.0.get(x)?.get(y).copied()
    }

    pub fn is_empty(&self) -> bool {
        self.0.iter().all(Vec::is_empty)
    }

    fn places(&self) -> impl Iterator<Item = Place> {
        self.0.iter().enumerate().flat_map(|(x, column)| (0..column.len()).map(move |y| (x, y)))
    }

    pub fn groups(&self, steps: &[(isize, isize)], least: usize) -> Vec<Vec<Place>> {
        let (mut seen, mut groups, mut group) = ([[false; 16]; 16], Vec::new(), Vec::new());
        for start in self.places() {
            if std::mem::replace(&mut seen[start.0][start.1], true) {
                continue;
            }
            group.clear();
            group.push(start);
            let mut done = 0;
            while let Some(&(x, y)) = group.get(done) {
                for (x, y) in steps.iter().map(|&(dx, dy)| (x.wrapping_add_signed(dx), y.wrapping_add_signed(dy))) {
                    if self.at((x, y)) == self.at(start) && !std::mem::replace(&mut seen[x][y], true) {
                        group.push((x, y));
                    }
                }
                done += 1;
            }
            if group.len() >= least {
                groups.push(group.clone());
            }
        }
        groups
    }

    /// The places in lines of three, some more than once.
    pub fn lines(&self) -> Vec<Place> {
        let lines =
            self.places().flat_map(|(x, y)| [[(x, y), (x + 1, y), (x + 2, y)], [(x, y), (x, y + 1), (x, y + 2)]]);
        lines.filter(|&[a, b, c]| self.at(a) == self.at(b) && self.at(a) == self.at(c)).flatten().collect()
    }

    pub fn without(&self, places: &[Place], pack: bool) -> Self {
        const GONE: u8 = u8::MAX;
        let mut columns = self.0.clone();
        places.iter().for_each(|&(x, y)| columns[x][y] = GONE);
        columns.iter_mut().for_each(|column| column.retain(|&colour| colour != GONE));
        columns.retain(|column| !pack || !column.is_empty());
        Self(columns)
    }
}
