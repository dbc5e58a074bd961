//! `matrix` and `corridor`.

use gridwave::Grid;
use gridwave_app::{CorridorRequest, MatrixRequest, Patches, UNWATCHED};

use crate::error::Result;
use crate::options::Options;
use crate::places::places;
use crate::reply::Reply;
use crate::value::Call;

pub fn solve(mut grid: Grid, call: &Call) -> Result<Reply> {
    let mut given = Options::at(call, 2)?;
    let options = given.search(&mut grid)?;
    given.finish()?;
    let cells = |index, name| -> Result<_> {
        Ok(places(call.argument(index), name, &grid)?.on(&grid, &options)?)
    };
    let map = grid.clone().into();
    let costs = if call.name == "matrix" {
        let request = MatrixRequest {
            map,
            options,
            origins: Patches::of_cells(cells(0, "origins")?)?,
            destinations: Patches::of_cells(cells(1, "destinations")?)?,
        };
        request.query(UNWATCHED)?.run()?
    } else {
        let request = CorridorRequest {
            map,
            options,
            starts: cells(0, "starts")?,
            goals: cells(1, "goals")?,
        };
        request.query(UNWATCHED)?.run()?
    };
    Ok(Reply::Floats(costs))
}
