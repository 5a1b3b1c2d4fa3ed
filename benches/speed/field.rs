//! Random levels of falling tiles.

/// Columns from the left, each a stack of colours from the bottom.
pub struct Field(pub Vec<Vec<u8>>);

pub type Place = (usize, usize);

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

    fn at(&self, (x, y): Place) -> Option<u8> {
        self.0.get(x)?.get(y).copied()
    }

    pub fn places(&self) -> impl Iterator<Item = Place> {
        self.0.iter().enumerate().flat_map(|(x, column)| (0..column.len()).map(move |y| (x, y)))
    }

    /// The places in lines of three, some more than once.
    fn lines(&self) -> Vec<Place> {
        let lines =
            self.places().flat_map(|(x, y)| [[(x, y), (x + 1, y), (x + 2, y)], [(x, y), (x, y + 1), (x, y + 2)]]);
        lines.filter(|&[a, b, c]| self.at(a) == self.at(b) && self.at(a) == self.at(c)).flatten().collect()
    }
}
