//! Turning and mirroring a rectangle.

use crate::ir::Transform;

/// A symmetry of the square, as the matrix that takes a step down and right to its image.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) struct Motion([[i64; 2]; 2]);

impl Motion {
    pub const IDENTITY: Self = Self([[1, 0], [0, 1]]);

    pub fn of(transform: Transform) -> Self {
        Self(match transform {
            Transform::Mirror => [[1, 0], [0, -1]],
            Transform::Flip => [[-1, 0], [0, 1]],
            Transform::Transpose => [[0, 1], [1, 0]],
            Transform::Rotate => [[0, 1], [-1, 0]],
            Transform::HalfTurn => [[-1, 0], [0, -1]],
        })
    }

    /// The eight of them.
    pub fn all() -> impl Iterator<Item = Self> {
        let turns =
            |first| std::iter::successors(Some(first), |motion: &Self| Some(motion.then(Self::of(Transform::Rotate))));
        [Self::IDENTITY, Self::of(Transform::Mirror)].into_iter().flat_map(move |first| turns(first).take(4))
    }

    pub fn apply(self, step: [i64; 2]) -> [i64; 2] {
        self.0.map(|row| row[0] * step[0] + row[1] * step[1])
    }

    pub fn then(self, next: Self) -> Self {
        let [down, right] = [[1, 0], [0, 1]].map(|step| next.apply(self.apply(step)));
        Self([[down[0], right[0]], [down[1], right[1]]])
    }

    /// The rows and columns of a rectangle's image, and the image of each of its cells in reading order.
    pub fn images(self, rows: usize, columns: usize) -> ([usize; 2], impl Iterator<Item = usize>) {
        let size = self.apply([rows as i64, columns as i64]);
        let image = move |cell: usize| {
            let turned = self.apply([(cell / columns) as i64, (cell % columns) as i64]);
            let [row, column] = [0, 1].map(|axis| turned[axis] - (size[axis] + 1).min(0));
            (row * size[1].abs() + column) as usize
        };
        (size.map(|side| side.unsigned_abs() as usize), (0..rows * columns).map(image))
    }
}
