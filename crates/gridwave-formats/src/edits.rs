//! Opens and blocks places on a map that has been read.

use gridwave::{Cell, Edit, Grid};

use crate::error::bail;
use crate::{Georef, Input, Map, Message, Opening, Place, ReadOptions, Result};

/// Finds the cells that a GeoJSON or CSV text covers, and any warnings. It returns `None` for other text.
/// The caller supplies it, because gridwave-vector depends on this crate.
pub type PickVectors =
    fn(&str, &Grid, Option<&Georef>) -> Result<Option<(Vec<Cell>, Vec<Message>)>>;

impl Map {
    /// Opens a place. On a cost map the opening must give a cost, unless `may_cost_1` allows the default.
    pub(crate) fn open(
        &mut self,
        opening: &Opening,
        may_cost_1: bool,
        options: &ReadOptions,
    ) -> Result<()> {
        let mut cells = self.pick_with_walls(&opening.place, options)?;
        cells.retain(|&cell| match opening.cost {
            None => !self.grid.is_open(cell),
            cost => self.grid.cost(cell) != cost,
        });
        let edit = match (opening.cost, self.grid.has_costs()) {
            (None, true) if !may_cost_1 && !cells.is_empty() => bail!(
                Ambiguous,
                "this is a cost map, so the opened cells need a cost; write {}=COST",
                opening.place
            ),
            (None, _) | (Some(1.0), false) => Edit::Open,
            (Some(cost), _) => Edit::Cost(cost),
        };
        if !cells.is_empty() && self.plan.drawn.is_none() {
            self.plan.drawn = Some(self.grid.clone());
        }
        self.change(cells, edit, ["open", &opening.to_string(), "open"])
    }

    /// Makes walls of a place's open cells.
    pub(crate) fn block(&mut self, place: &Place, options: &ReadOptions) -> Result<()> {
        let mut cells = self.pick_with_walls(place, options)?;
        cells.retain(|&cell| self.grid.is_open(cell));
        self.change(cells, Edit::Wall, ["block", &place.to_string(), "walls"])
    }

    fn change(
        &mut self,
        cells: Vec<Cell>,
        edit: Edit,
        [option, place, state]: [&str; 3],
    ) -> Result<()> {
        if cells.is_empty() {
            let warning = format!("{place} changes nothing, since its cells are {state} already");
            self.content.warnings.push(warning.into());
        }
        self.plan.changes.push((option.into(), place.into()));
        Ok(self.grid.edit(cells.into_iter().map(|cell| (cell, edit)))?)
    }

    pub(crate) fn pick_with_walls(
        &mut self,
        place: &Place,
        options: &ReadOptions,
    ) -> Result<Vec<Cell>> {
        // A mask picks only open cells. To get its walls too, pick on a map that has none.
        let mut bare = Grid::open(self.grid.rows(), self.grid.cols())?;
        self.shape().cut(&mut bare)?;
        let grid = std::mem::replace(&mut self.grid, bare);
        let cells = self.pick(place, options);
        self.grid = grid;
        cells
    }

    /// The cells of a place, without the walls if it is a mask. Any file that this reads is added to the map's inputs.
    pub(crate) fn pick(&mut self, place: &Place, options: &ReadOptions) -> Result<Vec<Cell>> {
        let mut found = match place.file().map(Input::Path) {
            None => self.resolve(place)?,
            Some(input) => {
                let (bytes, in_file) = (input.bytes()?, |error: crate::Error| error.in_file(input));
                let vectors = (options.pick_vectors.zip(self.text_of(&bytes)))
                    .map(|(pick, text)| pick(&text, &self.grid, self.georef()).map_err(in_file));
                match vectors.transpose()?.flatten() {
                    None => self.resolve_bytes(input, &bytes, false)?,
                    Some((cells, warnings)) => crate::Located {
                        cells,
                        inputs: input.paths(),
                        warnings: input.name_in(warnings),
                        ..Default::default()
                    },
                }
            }
        };
        self.content.inputs.extend(found.inputs);
        self.content.warnings.extend(found.warnings);
        if found.is_mask {
            found.cells.retain(|&cell| self.grid.is_open(cell));
        }
        Ok(found.cells)
    }
}
