//! A square walker's escape, put as that of its top left cell.

/// Gives each cell the earliest of the times in the square that has it at the top left. What cells
/// get whose square leaves the map means nothing.
pub(super) fn spread_over_squares(times: &mut [f64], cols: usize, side: usize) {
    for (stride, side) in [(1, side.min(cols)), (cols, side.min(times.len() / cols))] {
        let mut covered = 1;
        while covered < side {
            let more = covered.min(side - covered);
            for at in 0..times.len() - more * stride {
                times[at] = times[at].min(times[at + more * stride]);
            }
            covered += more;
        }
    }
}
