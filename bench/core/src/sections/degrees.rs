//! Fields on maps in degrees.

use gridwave::{Distance, Moves};

use crate::Result;
use crate::maps::generate;
use crate::options::Options;
use crate::table::{Comparison, Unit};
use crate::timing::duel;

/// A cell's side, which is about 30 m.
const DEGREES: f64 = 1.0 / 3600.0;

/// At the equator, small cells in degrees are rectangles to within a millionth.
pub fn run(options: &Options) -> Result<()> {
    let side = options.side(1024);
    let (costs, source) = (generate::smooth(side), (side / 3, side * 2 / 5));
    let mut table = Comparison::new(
        "Degrees",
        "Smooth costs at the equator, in degrees and projected. The ratio is below 1 where degrees take longer.",
        ["projected", "in degrees"],
        Unit::NanosPerCell,
    );
    let (mut projected, mut round) = (costs.grid()?, costs.grid()?);
    round.set_degrees(costs.rows as f64 / 2.0 * DEGREES, DEGREES, DEGREES)?;
    projected.set_cell_size(round.cell_size().0, round.cell_size().1)?;
    for (name, moves) in [
        ("degrees, 8 moves", Moves::EIGHT),
        ("degrees, 16 moves", Moves::SIXTEEN),
    ] {
        if !options.wants(name) {
            continue;
        }
        let [flat, curved] = [&projected, &round].map(|grid| {
            Distance::new(grid)
                .sources([source])
                .moves(moves)
                .threads(1)
        });
        let [mut expected, mut values] = [(); 2].map(|()| vec![0.0; costs.cells.len()]);
        let (times, first, second) = duel(
            options.patience(500),
            || flat.run_into(&mut expected).map(drop),
            || curved.run_into(&mut values).map(drop),
        );
        first.and(second)?;
        if expected
            .iter()
            .zip(&values)
            .any(|(expected, value): (&f64, _)| (expected - value).abs() > 1e-5 * expected)
        {
            return Err(format!("{name}: the two fields differ").into());
        }
        table.row(name, times.per(values.len()));
    }
    Ok(())
}
