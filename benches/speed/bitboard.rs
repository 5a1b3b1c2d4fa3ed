//! Bitboards for the baselines: a lane of bits for each column, bottom cell lowest.

use std::array::from_fn;
use std::ops::{BitAnd, BitOr, Not};

use crate::field::Field;

pub trait Cells: Copy + Eq + BitAnd<Output = Self> + BitOr<Output = Self> + Not<Output = Self> {
    const NONE: Self;
    fn single(x: usize, y: usize) -> Self;
    fn up(self) -> Self;
    fn down(self) -> Self;
    fn left(self) -> Self;
    fn right(self) -> Self;
    fn first(self) -> Self;
    /// In each column, the cells under its lowest one, or all if it has none.
    fn under(self) -> Self;
    /// The columns left of the first empty one, if any to its right is not empty. The cells must have fallen.
    fn before_gap(self) -> Option<Self>;

    #[inline(always)]
    fn beside(self) -> Self {
        self.up() | self.down() | self.left() | self.right()
    }

    #[inline(always)]
    fn around(self) -> Self {
        let tall = self | self.up() | self.down();
        self.up() | self.down() | tall.left() | tall.right()
    }

    /// Grows the first cell within `self`.
    #[inline(always)]
    fn first_group(self, neighbours: impl Fn(Self) -> Self) -> Self {
        let mut group = self.first();
        loop {
            let grown = group | neighbours(group) & self;
            if grown == std::mem::replace(&mut group, grown) {
                return group;
            }
        }
    }
}

pub const FLOOR: u64 = u64::MAX / 255;
pub const CEILING: u64 = FLOOR << 7;

/// Up to 8x8.
impl Cells for u64 {
    const NONE: Self = 0;

    fn single(x: usize, y: usize) -> Self {
        1 << (8 * x + y)
    }

    #[inline(always)]
    fn up(self) -> Self {
        self << 1 & !FLOOR
    }

    #[inline(always)]
    fn down(self) -> Self {
        self >> 1 & !CEILING
    }

    #[inline(always)]
    fn left(self) -> Self {
        self >> 8
    }

    #[inline(always)]
    fn right(self) -> Self {
        self << 8
    }

    #[inline(always)]
    fn first(self) -> Self {
        self & self.wrapping_neg()
    }

    #[inline(always)]
    fn under(self) -> Self {
        (((self | CEILING) - FLOOR) ^ (!self & CEILING)) & !self
    }

    #[inline(always)]
    fn before_gap(self) -> Option<Self> {
        let before = (!self & FLOOR).first().wrapping_sub(1);
        (self & !before != 0).then_some(before)
    }
}

/// Arrays that the compiler turns into vectors.
macro_rules! square {
    ($name:ident, $lane:ty, $side:literal) => {
        #[derive(Clone, Copy, Eq)]
        #[repr(align(32))]
        pub struct $name([$lane; $side]);

        impl PartialEq for $name {
            #[inline(always)]
            fn eq(&self, other: &Self) -> bool {
                self.0.iter().zip(other.0).fold(0, |differing, (own, other)| differing | own ^ other) == 0
            }
        }

        impl BitAnd for $name {
            type Output = Self;
            #[inline(always)]
            fn bitand(self, other: Self) -> Self {
                Self(from_fn(|x| self.0[x] & other.0[x]))
            }
        }

        impl BitOr for $name {
            type Output = Self;
            #[inline(always)]
            fn bitor(self, other: Self) -> Self {
                Self(from_fn(|x| self.0[x] | other.0[x]))
            }
        }

        impl Not for $name {
            type Output = Self;
            #[inline(always)]
            fn not(self) -> Self {
                Self(from_fn(|x| !self.0[x]))
            }
        }

        impl $name {
            #[inline(always)]
            fn columns_in_use(self) -> u32 {
                (0..$side).fold(0, |columns, x| columns | u32::from(self.0[x] != 0) << x)
            }
        }

        impl Cells for $name {
            const NONE: Self = Self([0; $side]);

            #[inline(always)]
            fn single(x: usize, y: usize) -> Self {
                Self(from_fn(|column| if column as $lane == x as $lane { 1 << y } else { 0 }))
            }

            #[inline(always)]
            fn up(self) -> Self {
                Self(from_fn(|x| self.0[x] << 1))
            }

            #[inline(always)]
            fn down(self) -> Self {
                Self(from_fn(|x| self.0[x] >> 1))
            }

            #[inline(always)]
            fn left(self) -> Self {
                Self(from_fn(|x| if x + 1 < $side { self.0[x + 1] } else { 0 }))
            }

            #[inline(always)]
            fn right(self) -> Self {
                Self(from_fn(|x| if x > 0 { self.0[x - 1] } else { 0 }))
            }

            #[inline(always)]
            fn first(self) -> Self {
                let x = self.0.iter().position(|&lane| lane != 0).unwrap_or(0);
                Self::single(x, self.0[x].trailing_zeros() as usize % $side)
            }

            #[inline(always)]
            fn under(self) -> Self {
                Self(from_fn(|x| self.0[x].wrapping_sub(1) & !self.0[x]))
            }

            #[inline(always)]
            fn before_gap(self) -> Option<Self> {
                let columns = self.columns_in_use();
                let before = || Self(from_fn(|x| if x < columns.trailing_ones() as usize { !0 } else { 0 }));
                (columns & columns.wrapping_add(1) != 0).then(before)
            }
        }
    };
}

square!(Square16, u16, 16);
square!(Square32, u32, 32);

/// Up to seven colours, from 1, as the bits of their numbers.
#[derive(Clone, Copy, PartialEq, Eq)]
pub struct Planes<C>(pub [C; 3]);

impl<C: Cells> Planes<C> {
    pub const EMPTY: Self = Self([C::NONE; 3]);

    pub fn of(field: &Field) -> Self {
        let plane = |bit: usize| {
            let places = field.places().filter(|&(x, y)| (field.0[x][y] + 1) >> bit & 1 == 1);
            places.fold(C::NONE, |plane, (x, y)| plane | C::single(x, y))
        };
        Self(from_fn(plane))
    }

    #[inline(always)]
    pub fn colour(&self, colour: usize) -> C {
        let plane = |bit: usize| if colour >> bit & 1 == 1 { self.0[bit] } else { !self.0[bit] };
        plane(0) & plane(1) & plane(2)
    }

    #[inline(always)]
    pub fn occupied(&self) -> C {
        self.0[0] | self.0[1] | self.0[2]
    }

    /// Closes the lowest hole of every column at once, until none is left.
    #[inline(always)]
    pub fn without(mut self, mut holes: C) -> Self {
        while holes != C::NONE {
            let stays = holes.under();
            self.0.iter_mut().for_each(|plane| *plane = *plane & stays | plane.down() & !stays);
            holes = holes.down() & !stays;
        }
        self
    }

    #[inline(always)]
    pub fn packed(mut self) -> Self {
        while let Some(stays) = self.occupied().before_gap() {
            self.0.iter_mut().for_each(|plane| *plane = *plane & stays | plane.left() & !stays);
        }
        self
    }
}
