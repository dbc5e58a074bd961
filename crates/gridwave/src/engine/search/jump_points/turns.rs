//! Which moves are worth making from a cell, given the move that led to it.
//!
//! Of equal routes the search takes the one that makes its diagonals first, or with four moves its
//! vertical ones. It turns from that order only where a wall forces it to.

use crate::graph::{Corners, OFFSETS, Offset, Stencil};

/// This stands for the way into the start or over a link, after which every move is worth making.
pub(super) const ANY_WAY: usize = OFFSETS.len();

/// A bit for each of [`OFFSETS`], by kind of stencil, by the way in, and by the walls around.
static TURNS: [[[u8; 512]; ANY_WAY + 1]; 3] = [
    tabulate(Stencil::Four),
    tabulate(Stencil::Eight(Corners::Never)),
    tabulate(Stencil::Eight(Corners::Always)),
];

/// Whether a diagonal may pass a wall. A route then turns beside the wall's end, not just past it.
#[inline(always)]
pub(super) const fn cuts_corners(stencil: Stencil) -> bool {
    stencil.stopped(1, 0) & 1 == 0
}

/// The legal moves that are worth making. `walls` are the 3 × 3 cells around, in row order. The low four bits are for
/// scans, and the high four for runs: along the diagonals, or with four moves along the column.
#[inline(always)]
pub(super) fn ways_on(stencil: Stencil, way_in: usize, walls: u32) -> u8 {
    let kind = stencil.has_diagonals() as usize + cuts_corners(stencil) as usize;
    let ways = TURNS[kind][way_in][walls as usize % 512] & stencil.open_moves(walls);
    if stencil.has_diagonals() {
        return ways;
    }
    // Between two walls there is nothing to scan to either side.
    let runs = ways & (u8::from(!walls & 0o005 != 0) | u8::from(!walls & 0o500 != 0) << 3);
    ways ^ runs | runs << 4
}

const fn tabulate(stencil: Stencil) -> [[u8; 512]; ANY_WAY + 1] {
    let (mut table, mut at) = ([[0; 512]; ANY_WAY + 1], 0);
    while at < ANY_WAY * 512 * 8 {
        let (way_in, walls, way) = (at / (512 * 8), at / 8 % 512, at % 8);
        table[way_in][walls] |=
            (is_worth(stencil, OFFSETS[way_in], OFFSETS[way], walls) as u8) << way;
        at += 1;
    }
    table[ANY_WAY] = [u8::MAX; 512];
    table
}

const fn is_worth(
    stencil: Stencil,
    [down, right]: Offset,
    [then_down, then_right]: Offset,
    walls: usize,
) -> bool {
    const fn wall(walls: usize, down: i8, right: i8) -> bool {
        walls >> (3 * down + right + 4) & 1 != 0
    }
    let ahead = down * then_down + right * then_right;
    if down != 0 && right != 0 {
        // A right angle is needed only around a wall whose corner the diagonal has just cut.
        let wall_behind = wall(walls, (then_down - down) / 2, (then_right - right) / 2);
        return ahead > 0 || ahead == 0 && cuts_corners(stencil) && wall_behind;
    }
    let (side_down, side_right) = (then_down - ahead * down, then_right - ahead * right);
    match stencil {
        _ if side_down == 0 && side_right == 0 => ahead > 0,
        Stencil::Four if down != 0 => true,
        _ if cuts_corners(stencil) => ahead > 0 && wall(walls, side_down, side_right),
        _ => ahead >= 0 && wall(walls, side_down - down, side_right - right),
    }
}
