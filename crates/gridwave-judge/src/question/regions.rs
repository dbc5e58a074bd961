//! The question of how much room each wall would open up.

use std::io::Write;

use gridwave::Cell;

use super::page::{Page, counted};
use crate::error::filled;
use crate::{Board, Result};

/// The walls count as region 0, whose size is 0, so that a wall's neighbours need no test.
struct Regions {
    cols: usize,
    /// The library's labels. A cell's region is its label plus one.
    labels: Vec<i32>,
    sizes: Vec<usize>,
}

impl Regions {
    fn of(board: &Board) -> Result<Self> {
        let labels = board.grid()?.region_labels(board.moves())?;
        let last = labels.iter().copied().max().unwrap_or(-1);
        let mut sizes = filled((last + 1) as usize + 1, 0)?;
        for &label in &labels {
            sizes[(label + 1) as usize] += usize::from(label >= 0);
        }
        Ok(Regions {
            cols: board.cols(),
            labels,
            sizes,
        })
    }

    /// The region of a cell, which may be off the map.
    fn at(&self, (row, col): Cell) -> usize {
        let label = self
            .labels
            .get(row.saturating_mul(self.cols).saturating_add(col));
        label
            .filter(|_| col < self.cols)
            .map_or(0, |label| (label + 1) as usize)
    }

    /// The size of a wall's region once it is opened. A region on several sides counts once.
    fn opened(&self, (row, col): Cell) -> usize {
        let [a, b] = [row.wrapping_sub(1), row + 1].map(|row| self.at((row, col)));
        let [c, d] = [col.wrapping_sub(1), col + 1].map(|col| self.at((row, col)));
        let size = |region: usize, is_new: bool| self.sizes[region] * usize::from(is_new);
        1 + self.sizes[a]
            + size(b, b != a)
            + size(c, (c != a) & (c != b))
            + size(d, (d != a) & (d != b) & (d != c))
    }
}

pub fn write(board: &Board, out: &mut dyn Write) -> Result<()> {
    let regions = Regions::of(board)?;
    let mut line = filled(board.cols() + 1, b'\n')?;
    for (row, labels) in regions.labels.chunks(board.cols()).enumerate() {
        for (col, (digit, &label)) in line.iter_mut().zip(labels).enumerate() {
            *digit = b'0' + (regions.opened((row, col)) % 10) as u8 * u8::from(label < 0);
        }
        out.write_all(&line)?;
    }
    Ok(())
}

pub fn explain(page: &mut Page) -> Result<()> {
    let regions = Regions::of(page.board)?;
    page.say(format_args!(
        "The open cells form {}. A wall counts itself, and each region beside it once.",
        counted(regions.sizes.len() - 1, "region")
    ))?;
    let caption = "The size of each open cell's region, and after # each wall's count";
    page.draw(caption, &|cell| {
        Some(match regions.at(cell) {
            0 => format!("#{}", regions.opened(cell)),
            region => regions.sizes[region].to_string(),
        })
    })
}
