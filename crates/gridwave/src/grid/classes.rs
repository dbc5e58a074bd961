//! A map whose cells have classes, and the costs that a table gives them.

use std::sync::Arc;

use super::derived::Recipe;
use super::{Grid, Map};
use crate::error::short;
use crate::graph::{Classes, NO_CLASS};
use crate::memory::{collect, copied};
use crate::sorting::sort_by_key;
use crate::{Error, Result};

/// A cost for each of some classes, in their order.
#[derive(Clone, Debug, PartialEq)]
pub(super) struct CostTable(Arc<Vec<(i64, f64)>>);

impl CostTable {
    fn new(pairs: &[(i64, f64)]) -> Result<Self> {
        let mut sorted = copied(pairs)?;
        sort_by_key(&mut sorted, |pair| pair.0);
        if let Some(&(class, cost)) = sorted.iter().find(|pair| pair.1 < 0.0 || pair.1.is_nan()) {
            let complaint = format!(
                "gives class {class} the cost {}; give 0 or more, or infinity for a wall",
                short(cost)
            );
            return Err(Error::in_option("cost_table", complaint));
        }
        sorted.dedup();
        if let Some(pair) = sorted.windows(2).find(|pair| pair[0].0 == pair[1].0) {
            let complaint = format!("gives class {} two costs; keep one", pair[0].0);
            return Err(Error::in_option("cost_table", complaint));
        }
        Ok(Self(Arc::new(sorted)))
    }

    fn of(&self, class: i64) -> Option<f64> {
        let at = self.0.binary_search_by_key(&class, |pair| pair.0).ok();
        at.filter(|_| class != Grid::NO_CLASS)
            .map(|at| self.0[at].1)
    }
}

impl Grid {
    /// The class of a cell that has none.
    pub const NO_CLASS: i64 = NO_CLASS;

    /// Gives each cell a class, in row order, such as its kind of ground. It changes no cost, but lets a query price the
    /// cells by a [table](Grid::with_cost_table) of its own. There may be 65,535 different classes. An edit of a cell takes
    /// its class away, so that the edit holds for every walker.
    pub fn set_classes(
        &mut self,
        classes: impl IntoIterator<Item = i64, IntoIter: ExactSizeIterator>,
    ) -> Result<()> {
        let mut classes = classes.into_iter();
        (self.terrain().layout)
            .check_len(classes.len(), |error| error.then("the array of classes"))?;
        let classes = Classes::new(&mut classes)?;
        self.own_terrain()?.classes = Some(classes);
        Ok(())
    }

    /// Whether the cells were given classes.
    pub fn has_classes(&self) -> bool {
        self.terrain().classes.is_some()
    }

    /// Each cell's class, in row order, if the map has classes.
    pub fn classes(&self) -> Result<Option<Vec<i64>>> {
        let list = |all: &Classes| {
            collect(
                all.cells
                    .iter()
                    .map(|&number| all.values[usize::from(number)]),
            )
        };
        self.terrain().classes.as_ref().map(list).transpose()
    }

    /// This map as a cost map in which the listed classes have other costs. A cost is 0 or more, or +∞ for a wall, and
    /// may open a class that is a wall here. Other cells keep their costs.
    ///
    /// Queries do this themselves for their `cost_table` option. Results are kept as for [`Grid::with_clearance`].
    ///
    /// ```
    /// let mut grid = gridwave::Grid::from_rows(&[".#."])?;
    /// grid.set_classes([0, 7, 0])?;
    /// assert_eq!(grid.with_cost_table(&[(7, 3.0)])?.to_costs()?, [1.0, 3.0, 1.0]);
    /// # Ok::<(), gridwave::Error>(())
    /// ```
    pub fn with_cost_table(&self, table: &[(i64, f64)]) -> Result<Self> {
        let Some(classes) = &self.terrain().classes else {
            let complaint =
                "needs a map that was made from classes; give the classes, and a cost for each";
            return Err(Error::in_option("cost_table", complaint));
        };
        let table = CostTable::new(table)?;
        self.derived(Recipe::Priced(table.clone()), || {
            let costs = collect(classes.values.iter().map(|&class| table.of(class)))?;
            let terrain = self.rewritten(true, &mut |row, line| {
                for (cost, &number) in line.iter_mut().zip(&classes.cells[row * self.cols()..]) {
                    *cost = costs[usize::from(number)].unwrap_or(*cost);
                }
            })?;
            Ok(self.sharing(Map::new(terrain)))
        })
    }
}
