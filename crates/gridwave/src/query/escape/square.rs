//! A square walker's escape, put as that of its top left cell.

use crate::memory::copied;
use crate::{Grid, Result};

/// Gives each cell the earliest of the times in the square that has it at the top left, or in that cube. What cells
/// get whose square leaves the map means nothing.
pub(super) fn spread_over_squares(
    times: &mut [f64],
    grid: &Grid,
    side: usize,
    is_cube: bool,
) -> Result<()> {
    let (terrain, cols, rows) = (grid.terrain(), grid.cols(), grid.layer_rows());
    let [row_period, col_period] = terrain.layout.periods();
    let col_period = (terrain.degrees.as_ref()).map_or(col_period, |earth| earth.period(cols));
    let layers = if is_cube { grid.layers() } else { 1 };
    for (stride, len, period) in [
        (1, cols, col_period),
        (cols, rows, row_period),
        (rows * cols, layers, None),
    ] {
        let mut covered = 1;
        while covered < side.min(len) {
            let more = covered.min(side.min(len) - covered);
            if let Some(period) = period {
                let before = copied(times)?;
                for (at, time) in times.iter_mut().enumerate() {
                    let place = at / stride % len;
                    *time =
                        time.min(before[at - place * stride + (place + more) % period * stride]);
                }
            } else {
                for at in 0..times.len() - more * stride {
                    times[at] = times[at].min(times[at + more * stride]);
                }
            }
            covered += more;
        }
    }
    Ok(())
}
