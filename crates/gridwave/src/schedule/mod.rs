//! When cells are shut.

mod timeline;

use std::sync::Arc;

pub(crate) use timeline::{Span, Timeline};

use crate::error::{LARGEST, check_positive, check_range, short};
use crate::hashing::{Table, slot};
use crate::memory::{collect, push};
use crate::sorting::sort;
use crate::{Cell, Error, ErrorKind, Grid, Result, Route};

/// Says when cells are shut, as by a gate, a patrol or another walker. A query that has one finds the earliest arrival,
/// and its walker may wait.
///
/// A walker is in a cell from its arrival there until its arrival in the next, and the cell must be open all that time.
/// A schedule belongs to no map. Cloning is free, and a query takes no time for the cells that it does not meet.
///
/// ```
/// use gridwave::{Grid, RouteQuery, Schedule};
///
/// let crossing = Grid::from_rows(&["#.#", "...", "#.#"])?;
/// let mut schedule = Schedule::new();
/// schedule.reserve(&RouteQuery::new(&crossing, (0, 1), (2, 1)).run()?.unwrap())?;
///
/// let second = RouteQuery::new(&crossing, (1, 0), (1, 2)).schedule(&schedule).run()?.unwrap();
/// assert_eq!(*second.times().unwrap(), [0.0, 2.0, 3.0]);
/// assert_eq!(second.waits(), [1.0, 0.0, 0.0]);
/// # Ok::<(), gridwave::Error>(())
/// ```
#[derive(Clone, Default)]
pub struct Schedule(Arc<Contents>);

/// Timelines are kept in square patches with this side.
const PATCH: usize = 8;

/// Each part is shared with a clone until one of them changes it. So a change costs little even while a query lives that
/// has the schedule.
#[derive(Clone, Default)]
struct Contents {
    bookings: Vec<Booking>,
    patches: Table<Cell, Arc<Patch>>,
    /// A cell in the last row that is named, and one in the last column.
    farthest: [Cell; 2],
    has_period: bool,
}

type Patch = [[Option<Arc<Timeline>>; PATCH]; PATCH];

/// One thing that was put in a [`Schedule`].
#[derive(Clone, Debug, PartialEq)]
pub enum Booking {
    /// The arguments of [`Schedule::block`].
    Block {
        /// The cells that are shut.
        cells: Arc<[Cell]>,
        /// When they shut.
        start: f64,
        /// When they open again.
        end: f64,
        /// The period with which that repeats.
        every: Option<f64>,
    },
    /// A reserved route.
    Route {
        /// Its cells, in order.
        cells: Arc<[Cell]>,
        /// When it arrives in each.
        times: Arc<[f64]>,
    },
}

impl Schedule {
    /// A schedule in which nothing is shut.
    pub fn new() -> Self {
        Self::default()
    }

    /// Shuts cells from `start` up to but not including `end`, which may be +∞. With `every`, that happens again and
    /// again with this period, and a query then needs a `limit`.
    pub fn block(
        &mut self,
        cells: impl IntoIterator<Item = Cell>,
        start: f64,
        end: f64,
        every: Option<f64>,
    ) -> Result<()> {
        self.block_all(collect(cells)?.into(), Span { start, end }, every)
    }

    fn block_all(&mut self, cells: Arc<[Cell]>, span: Span, every: Option<f64>) -> Result<()> {
        let Span { start, end } = span;
        check_range("start", start, -LARGEST, LARGEST)?;
        if end != f64::INFINITY {
            check_range("end", end, start, LARGEST)?;
        }
        every.map_or(Ok(()), |period| check_positive("every", period))?;
        if every.is_some() && end == f64::INFINITY {
            let complaint = "repeats a span that never ends; give an ";
            return Err(Error::in_option("every", complaint).naming("end", ""));
        }
        let contents = Arc::make_mut(&mut self.0);
        contents.has_period |= every.is_some();
        for &cell in cells.iter() {
            let timeline = contents.timeline(cell)?;
            match every {
                _ if start == end => {}
                Some(period) if end - start < period => timeline.shut_every(span, period)?,
                Some(_) => timeline.shut(from_then_on(start))?,
                None => timeline.shut(span)?,
            }
        }
        push(
            &mut contents.bookings,
            Booking::Block {
                cells,
                start,
                end,
                every,
            },
        )
    }

    /// Shuts each cell while the route is in it, and its last cell for ever. Nor may a walker swap cells with it.
    /// The route must have [times](Route::times).
    pub fn reserve(&mut self, route: &Route) -> Result<()> {
        let Some(times) = route.times() else {
            let message = "this route has no times, so it cannot be reserved; ask for one from its start to its goal, with 4, 8 or 16 ";
            return Err(Error::new(ErrorKind::Option, message).naming("moves", ""));
        };
        self.reserve_cells(route.cells(), &times)
    }

    /// [`Schedule::reserve`] for any list of cells, with the time of arrival in each.
    pub fn reserve_cells(&mut self, cells: &[Cell], times: &[f64]) -> Result<()> {
        if cells.len() != times.len() {
            let (cells, times) = (cells.len(), times.len());
            let complaint =
                format!("must have one item for each of the {cells} cells, not {times}");
            return Err(Error::in_option("times", complaint));
        }
        (times.iter()).try_for_each(|&time| check_range("times", time, -LARGEST, LARGEST))?;
        if let Some(pair) = times.windows(2).find(|pair| pair[1] < pair[0]) {
            let [earlier, later] = [pair[0], pair[1]].map(short);
            let complaint = format!("must never fall, but {later} follows {earlier}");
            return Err(Error::in_option("times", complaint));
        }
        let contents = Arc::make_mut(&mut self.0);
        for (at, (&cell, &start)) in cells.iter().zip(times).enumerate() {
            let timeline = contents.timeline(cell)?;
            let end = times.get(at + 1).copied().unwrap_or(f64::INFINITY);
            // A route that passes in no time still cannot pass through a walker.
            let end = end.max(start.next_up());
            timeline.shut(Span { start, end })?;
            if at > 0 {
                timeline.enter(start, cells[at - 1])?;
            }
        }
        let (cells, times) = (cells.into(), times.into());
        push(&mut contents.bookings, Booking::Route { cells, times })
    }

    /// What was put in, in that order.
    pub fn bookings(&self) -> &[Booking] {
        &self.0.bookings
    }

    /// Whether nothing was put in.
    pub fn is_empty(&self) -> bool {
        self.0.bookings.is_empty()
    }

    /// Whether a cell is shut at a moment.
    pub fn is_shut(&self, cell: Cell, time: f64) -> bool {
        (self.timeline(cell)).is_some_and(|timeline| timeline.is_shut(time))
    }

    /// The cells that are shut at a moment, in row order.
    pub fn shut_at(&self, time: f64) -> Result<Vec<Cell>> {
        let named = (self.0.patches.keys()).flat_map(|&(row, col)| {
            (0..PATCH * PATCH).map(move |at| (row * PATCH + at / PATCH, col * PATCH + at % PATCH))
        });
        let mut cells = collect(named.filter(|&cell| self.is_shut(cell, time)))?;
        sort(&mut cells);
        Ok(cells)
    }

    #[inline]
    pub(crate) fn timeline(&self, (row, col): Cell) -> Option<&Timeline> {
        self.0.patches.get(&(row / PATCH, col / PATCH))?[row % PATCH][col % PATCH].as_deref()
    }

    pub(crate) fn has_period(&self) -> bool {
        self.0.has_period
    }

    pub(crate) fn check_on_map(&self, grid: &Grid) -> Result<()> {
        let mut farthest = self.0.farthest.iter();
        farthest.try_for_each(|&cell| grid.check_on_map("scheduled cell", cell))
    }
}

fn from_then_on(start: f64) -> Span {
    let end = f64::INFINITY;
    Span { start, end }
}

impl Contents {
    fn timeline(&mut self, cell: Cell) -> Result<&mut Timeline> {
        let [lowest, rightmost] = &mut self.farthest;
        *lowest = cell.max(*lowest);
        if cell.1 > rightmost.1 {
            *rightmost = cell;
        }
        let patch = Arc::make_mut(slot(&mut self.patches, (cell.0 / PATCH, cell.1 / PATCH))?);
        Ok(Arc::make_mut(
            patch[cell.0 % PATCH][cell.1 % PATCH].get_or_insert_default(),
        ))
    }
}

impl PartialEq for Schedule {
    fn eq(&self, other: &Self) -> bool {
        self.bookings() == other.bookings()
    }
}

impl std::fmt::Debug for Schedule {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_list().entries(self.bookings()).finish()
    }
}
