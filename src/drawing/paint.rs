//! Colours on the screen.

use std::fmt;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Paint(pub [u8; 3]);

pub(super) const WHITE: Paint = Paint::hex(0xffffff);
pub(super) const BLACK: Paint = Paint::hex(0x11141f);
pub(super) const MIST: Paint = Paint::hex(0x8f9bb8);
pub(super) const STONE: Paint = Paint::hex(0x6b7280);

/// For tiles that the script does not paint. Neighbours differ in lightness too.
pub(super) const PALETTE: [Paint; 12] = [
    Paint::hex(0xec5a5f),
    Paint::hex(0x4c8df0),
    Paint::hex(0xf5c142),
    Paint::hex(0x35b87d),
    Paint::hex(0xa678ee),
    Paint::hex(0xf58c3c),
    Paint::hex(0x36c0d4),
    Paint::hex(0xf28cc0),
    Paint::hex(0xa5ca45),
    Paint::hex(0x5c5fc9),
    Paint::hex(0xb38b66),
    Paint::hex(0x2d8a8c),
];

/// A tile written as the initial of a colour has that colour, by its place in the palette.
pub(super) const INITIALS: [&str; 6] = ["R", "B", "Y", "G", "P", "O"];

/// For numbered tiles, so that a sorted board looks sorted.
const RAMP: [Paint; 5] = [PALETTE[6], PALETTE[1], PALETTE[4], Paint::hex(0xee6a8f), Paint::hex(0xf7a940)];

impl Paint {
    const fn hex(rgb: u32) -> Self {
        Self([(rgb >> 16) as u8, (rgb >> 8) as u8, rgb as u8])
    }

    /// `place` runs from 0 to 1.
    pub(super) fn ramp(place: f64) -> Self {
        let along = place.clamp(0.0, 0.999) * (RAMP.len() - 1) as f64;
        RAMP[along as usize].mix(RAMP[along as usize + 1], along.fract())
    }

    pub(super) fn mix(self, other: Self, share: f64) -> Self {
        Self(
            [0, 1, 2].map(|index| {
                (f64::from(self.0[index]) * (1.0 - share) + f64::from(other.0[index]) * share).round() as u8
            }),
        )
    }

    /// From 0 to 255.
    pub(super) fn lightness(self) -> u32 {
        let [red, green, blue] = self.0.map(u32::from);
        (3 * red + 6 * green + blue) / 10
    }

    pub(super) fn is_like(self, other: Self) -> bool {
        self.0.iter().zip(other.0).map(|(ours, theirs)| u32::from(ours.abs_diff(theirs)).pow(2)).sum::<u32>() < 52 * 52
    }
}

impl fmt::Display for Paint {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(out, "#{:02x}{:02x}{:02x}", self.0[0], self.0[1], self.0[2])
    }
}

impl serde::Serialize for Paint {
    fn serialize<S: serde::Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_str(self)
    }
}
