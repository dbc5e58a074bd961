//! Opens and blocks places on a map that has been read.

use gridwave::{Cell, Edit, Grid};

use crate::{Georef, Input, Map, Message, Place, ReadOptions, Result, text_of};

/// Finds the cells of a text of vectors, and any warnings, if it is such a text. This crate reads none itself.
pub type PickVectors =
    fn(&str, &Grid, Option<&Georef>) -> Result<Option<(Vec<Cell>, Vec<Message>)>>;

impl Map {
    /// Opens a place, or makes walls of its open cells.
    pub(crate) fn set_open(
        &mut self,
        place: &Place,
        open: bool,
        options: &ReadOptions,
    ) -> Result<()> {
        // On a map with no walls, a mask picks all its cells.
        let mut bare = Grid::open(self.grid.rows(), self.grid.cols())?;
        self.shape().cut(&mut bare)?;
        let grid = std::mem::replace(&mut self.grid, bare);
        let cells = self.pick(place, options);
        self.grid = grid;
        let mut cells = cells?;
        cells.retain(|&cell| self.grid.is_open(cell) != open);
        let (option, edit) = match open {
            true => ("open", Edit::Open),
            false => ("block", Edit::Wall),
        };
        if cells.is_empty() {
            let state = if open { "open" } else { "walls" };
            let warning = format!("{place} changes nothing, since its cells are {state} already");
            self.content.warnings.push(warning.into());
        } else if open && self.plan.drawn.is_none() {
            self.plan.drawn = Some(self.grid.clone());
        }
        self.plan.changes.push((option.into(), place.to_string()));
        Ok(self.grid.edit(cells.into_iter().map(|cell| (cell, edit)))?)
    }

    /// The cells of a place, whose files become inputs. Those of a mask are open.
    pub(crate) fn pick(&mut self, place: &Place, options: &ReadOptions) -> Result<Vec<Cell>> {
        let mut found = match place.file().map(Input::Path) {
            None => self.resolve(place)?,
            Some(input) => {
                let (bytes, in_file) = (input.bytes()?, |error: crate::Error| error.in_file(input));
                let vectors = (options.pick_vectors.zip(text_of(&bytes)))
                    .map(|(pick, text)| pick(&text, &self.grid, self.georef()).map_err(in_file));
                match vectors.transpose()?.flatten() {
                    None => self.resolve_bytes(input, &bytes, false)?,
                    Some((cells, warnings)) => crate::Located {
                        cells,
                        inputs: input.paths(),
                        warnings: (warnings.into_iter().map(|text| text.within(input.name())))
                            .collect(),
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
