//! Which neighbours a cell has, and when walls beside a move stop it.

use super::Corners;

/// A move as `[down, right]`.
pub(crate) type Offset = [i8; 2];

/// Every walking move, straight ones first. Ties are broken in this order.
pub(crate) const OFFSETS: [Offset; 8] = [
    [-1, 0],
    [0, -1],
    [0, 1],
    [1, 0],
    [-1, -1],
    [-1, 1],
    [1, -1],
    [1, 1],
];

#[rustfmt::skip]
pub(super) const KNIGHT_JUMPS: [Offset; 8] =
    [[-2, -1], [-2, 1], [-1, -2], [-1, 2], [1, -2], [1, 2], [2, -1], [2, 1]];

/// The walking moves of a query.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Stencil {
    Four,
    Eight(Corners),
}

/// For each stencil and each set of walls around a cell, the moves that the corner rule lets pass
/// in the low byte, and those that also end in an open cell in the high byte.
static MOVES_BY_WALLS: [[u16; 512]; 4] = [
    Stencil::Four.tabulate(),
    Stencil::Eight(Corners::Never).tabulate(),
    Stencil::Eight(Corners::One).tabulate(),
    Stencil::Eight(Corners::Always).tabulate(),
];

impl Stencil {
    #[inline(always)]
    pub const fn has_diagonals(self) -> bool {
        matches!(self, Self::Eight(_))
    }

    #[inline(always)]
    pub const fn offsets(self) -> &'static [Offset] {
        OFFSETS.split_at(if self.has_diagonals() { 8 } else { 4 }).0
    }

    /// The corner rule. Each bit stands for one diagonal, and is set where it has a wall on that side.
    #[inline(always)]
    pub const fn stopped(self, one_side: u16, other_side: u16) -> u16 {
        match self {
            Self::Four => u16::MAX,
            Self::Eight(Corners::Never) => one_side | other_side,
            Self::Eight(Corners::One) => one_side & other_side,
            Self::Eight(Corners::Always) => 0,
        }
    }

    /// Whether a diagonal can join cells that straight moves don't.
    pub fn slips_between_walls(self) -> bool {
        self.stopped(1, 1) & 1 == 0
    }

    /// A bit for each of [`OFFSETS`] that the corner rule lets pass. `walls` are the 3 × 3 cells
    /// around the move's start, in row order.
    #[inline(always)]
    pub(super) fn passing_moves(self, walls: u32) -> u8 {
        self.moves_among(walls)[0]
    }

    /// Those of [`Stencil::passing_moves`] that end in an open cell.
    #[inline(always)]
    pub fn open_moves(self, walls: u32) -> u8 {
        self.moves_among(walls)[1]
    }

    #[inline(always)]
    fn moves_among(self, walls: u32) -> [u8; 2] {
        let table = match self {
            Self::Four => 0,
            Self::Eight(corners) => 1 + corners as usize,
        };
        MOVES_BY_WALLS[table][walls as usize % 512].to_le_bytes()
    }

    const fn tabulate(self) -> [u16; 512] {
        const fn wall(walls: usize, down: i8, right: i8) -> u16 {
            (walls >> (3 * down + right + 4)) as u16 & 1
        }
        let (mut table, count, mut at) = ([0; 512], self.offsets().len(), 0);
        while at < 512 * count {
            let (walls, way) = (at / count, at % count);
            let [down, right] = OFFSETS[way];
            let stopped = self.stopped(wall(walls, down, 0), wall(walls, 0, right)) & 1;
            if down == 0 || right == 0 || stopped == 0 {
                table[walls] |= (1 | (1 - wall(walls, down, right)) << 8) << way;
            }
            at += 1;
        }
        table
    }
}
