//! Which neighbours a cell has, and when walls beside a move stop it.

use super::{Corners, Hex};

/// A move as `[down, right]`.
pub(crate) type Offset = [i8; 2];

/// A move as `[deep, down, right]`, where `deep` counts layers.
pub(crate) type Offset3 = [i8; 3];

/// How many rows or columns a walk or a jump can cross.
pub(crate) const REACH: usize = 2;

/// The moves to a square's eight neighbours, straight ones first. Ties are broken in this order.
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

/// The walks within a layer. Each stencil has the first so many, and breaks ties in this order.
#[rustfmt::skip]
const FLAT_WALKS: [Offset3; 16] = [
    [0, -1, 0], [0, 0, -1], [0, 0, 1], [0, 1, 0],
    [0, -1, -1], [0, -1, 1], [0, 1, -1], [0, 1, 1],
    [0, -2, -1], [0, -2, 1], [0, -1, -2], [0, -1, 2], [0, 1, -2], [0, 1, 2], [0, 2, -1], [0, 2, 1],
];

pub(super) const KNIGHT_WALKS: &[Offset3] = FLAT_WALKS.split_at(8).1;

/// The same for voxels.
#[rustfmt::skip]
const VOXEL_WALKS: [Offset3; 26] = [
    [0, -1, 0], [0, 0, -1], [0, 0, 1], [0, 1, 0], [-1, 0, 0], [1, 0, 0],
    [0, -1, -1], [0, -1, 1], [0, 1, -1], [0, 1, 1],
    [-1, -1, 0], [-1, 0, -1], [-1, 0, 1], [-1, 1, 0], [1, -1, 0], [1, 0, -1], [1, 0, 1], [1, 1, 0],
    [-1, -1, -1], [-1, -1, 1], [-1, 1, -1], [-1, 1, 1], [1, -1, -1], [1, -1, 1], [1, 1, -1], [1, 1, 1],
];

/// The walking moves of a query.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Stencil {
    Four,
    Eight(Corners),
    Sixteen(Corners),
    /// Eight moves, of which each cell lacks two diagonals.
    Hex(Hex),
    Six,
    Eighteen(Corners),
    TwentySix(Corners),
}

/// The cells beside a move, as offsets from its start.
#[derive(Clone, Copy)]
pub(crate) enum Flanks {
    None,
    /// A wall in either stops the move.
    Either([Offset3; 2]),
    /// One cell on each side, to which the corner rule applies.
    Sides([Offset3; 2]),
    /// The same with three cells on each side, for a move along all three axes.
    Triples([Offset3; 6]),
}

/// For four or eight moves and each set of walls around a cell, the moves that the corner rule lets pass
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
        !matches!(self, Self::Four | Self::Six)
    }

    #[inline(always)]
    pub const fn joins_layers(self) -> bool {
        matches!(self, Self::Six | Self::Eighteen(_) | Self::TwentySix(_))
    }

    /// The moves to a cell's neighbours in its own layer.
    #[inline(always)]
    pub const fn offsets(self) -> &'static [Offset] {
        OFFSETS.split_at(if self.has_diagonals() { 8 } else { 4 }).0
    }

    /// All moves. The reverse of each is among them too.
    #[inline(always)]
    pub fn walks(self) -> &'static [Offset3] {
        match self {
            Self::Four => &FLAT_WALKS[..4],
            Self::Eight(_) | Self::Hex(_) => &FLAT_WALKS[..8],
            Self::Sixteen(_) => &FLAT_WALKS,
            Self::Six => &VOXEL_WALKS[..6],
            Self::Eighteen(_) => &VOXEL_WALKS[..18],
            Self::TwentySix(_) => &VOXEL_WALKS,
        }
    }

    /// The same moves, on a map whose rows and columns are swapped.
    #[inline(always)]
    pub fn transposed(self) -> Self {
        match self {
            Self::Hex(Hex::OddR) => Self::Hex(Hex::OddQ),
            Self::Hex(Hex::EvenR) => Self::Hex(Hex::EvenQ),
            Self::Hex(Hex::OddQ) => Self::Hex(Hex::OddR),
            Self::Hex(Hex::EvenQ) => Self::Hex(Hex::EvenR),
            _ => self,
        }
    }

    /// The corner rule. Each bit stands for one diagonal, and is set where it has a wall on that side.
    #[inline(always)]
    pub const fn stopped(self, one_side: u16, other_side: u16) -> u16 {
        let corners = match self {
            Self::Four | Self::Six => return u16::MAX,
            Self::Hex(_) => Corners::Always,
            Self::Eight(rule) | Self::Sixteen(rule) => rule,
            Self::Eighteen(rule) | Self::TwentySix(rule) => rule,
        };
        match corners {
            Corners::Never => one_side | other_side,
            Corners::One => one_side & other_side,
            Corners::Always => 0,
        }
    }

    /// The cells of row `row` of a tile from which one of [`Stencil::walks`] cannot be made, whatever
    /// its two ends are. `walls` gives those cells that have a wall at an offset.
    #[inline(always)]
    pub fn barred(self, offset: Offset3, row: usize, walls: impl Fn(Offset3) -> u16) -> u16 {
        match (self, offset, self.flanks(offset)) {
            (Self::Hex(hex), [_, down, right], _) if down != 0 && right != 0 => {
                hex.lacking([down, right], row)
            }
            (.., Flanks::None) => 0,
            (.., Flanks::Either([one, other])) => walls(one) | walls(other),
            (.., Flanks::Sides([one, other])) => self.stopped(walls(one), walls(other)),
            (.., Flanks::Triples([a, b, c, d, e, f])) => self.stopped(
                walls(a) | walls(b) | walls(c),
                walls(d) | walls(e) | walls(f),
            ),
        }
    }

    /// The cells beside a move whose walls can stop it.
    #[inline(always)]
    pub fn flanks(self, offset: Offset3) -> Flanks {
        match (offset, passed_over(offset)) {
            (_, Some(cells)) => Flanks::Either(cells),
            _ if self.stopped(1, 1) & 1 == 0 => Flanks::None,
            ([0, 0, _] | [0, _, 0] | [_, 0, 0], _) => Flanks::None,
            ([0, down, right], _) => Flanks::Sides([[0, down, 0], [0, 0, right]]),
            ([deep, 0, right], _) => Flanks::Sides([[deep, 0, 0], [0, 0, right]]),
            ([deep, down, 0], _) => Flanks::Sides([[deep, 0, 0], [0, down, 0]]),
            ([deep, down, right], _) => Flanks::Triples([
                [0, down, 0],
                [0, 0, right],
                [0, down, right],
                [deep, 0, 0],
                [deep, down, 0],
                [deep, 0, right],
            ]),
        }
    }

    /// Whether a wall on one side is enough to stop a diagonal.
    #[inline(always)]
    pub const fn needs_both_sides(self) -> bool {
        self.stopped(1, 0) & 1 != 0
    }

    /// The fewest moves that join the same cells as these do.
    pub fn least_joining(self) -> Self {
        let slips_between_walls = self.stopped(1, 1) & 1 == 0;
        match self {
            Self::Sixteen(corners) if slips_between_walls => Self::Eight(corners),
            _ if slips_between_walls => self,
            _ if self.joins_layers() => Self::Six,
            _ => Self::Four,
        }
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
            Self::Eight(corners) => 1 + corners as usize,
            _ => 0,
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

impl Hex {
    /// Whether it is rows that are shifted, not columns.
    #[inline(always)]
    pub(crate) fn shifts_rows(self) -> bool {
        matches!(self, Self::OddR | Self::EvenR)
    }

    /// Whether the row, or the column, with this number is shifted.
    #[inline(always)]
    pub(crate) fn shifts(self, line: usize) -> bool {
        (line % 2 == 1) == matches!(self, Self::OddR | Self::OddQ)
    }

    /// The cells of row `row` of a tile that do not have this diagonal.
    #[inline(always)]
    pub(crate) fn lacking(self, [down, right]: Offset, row: usize) -> u16 {
        match self.shifts_rows() {
            true if self.shifts(row) == (right > 0) => 0,
            true => u16::MAX,
            false if self.shifts(0) == (down > 0) => 0xAAAA,
            false => 0x5555,
        }
    }
}

/// The two cells that a knight's move passes over. `None` for any other move.
#[inline(always)]
pub(super) fn passed_over([_, down, right]: Offset3) -> Option<[Offset3; 2]> {
    (down.abs().max(right.abs()) == 2)
        .then(|| [[0, down / 2, right / 2], [0, down.signum(), right.signum()]])
}
