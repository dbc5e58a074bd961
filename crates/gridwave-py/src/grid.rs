//! `gridwave.Grid`.

use crate::arrays::{floats, per_cell};
use crate::edit;
use crate::error::{Result, bad_value, value_error};
use crate::files;
use crate::keywords::{Dict, Keywords, Object, cell_size, count, flag, items, number, text};
use crate::map::{ArrayOptions, LabelledMap};
use crate::pickle;
use crate::places::{Tuple, cell, cell_list, cells, shown};
use crate::terrain::{heights, set_elevation};
use gridwave::{Cell, Fence, Link, Wrap};
use gridwave_app::options::Words;
use gridwave_app::options::scope::MOVES;
use gridwave_app::{MARKERS, MapAnswer};
use gridwave_formats::{CellSize, Georef, Input, Shape, counted, memory, paired, unfence_all};
use pyo3::IntoPyObjectExt;
use pyo3::prelude::*;
use pyo3::types::{PyBytes, PyDict, PyList, PyString, PyTuple};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

/// A map, prepared once for many searches. It can be edited in place, and it pickles.
///
/// `array` is boolean (True is open) or holds costs. With `wall`, a value or a list of values,
/// it is a plain map on which every other value is open. `solid` gives the values, or a boolean
/// mask, of walls that never break. NaN and masked cells are solid walls, and +inf is a wall.
/// `cell_size` is a cell's side, or its (height, width). An array of three dimensions is a stack
/// of layers, whose cells are (layer, row, col), and have a depth first. `transform` and `crs` give
/// a flat map coordinates: an Affine or GDAL's six numbers, and an EPSG code, WKT, a CRS, or a Grid
/// that has one. In degrees, lengths are metres. `elevation` gives each cell a height, as an array or
/// the path of a raster. `wrap` joins opposite edges: "cols", "rows" or "both". The arrays are copied.
///
///     >>> grid = gw.Grid([[1, 1, 1], [1, 0, 1]], wall=0)
///     >>> gw.route(grid, (1, 0), (1, 2)).cost
///     4.0
///     >>> grid[1, 1] = True
///     >>> gw.route(grid, (1, 0), (1, 2)).cost
///     2.0
#[pyclass(module = "gridwave", frozen, mapping)]
pub struct Grid(Mutex<LabelledMap>);

impl From<LabelledMap> for Grid {
    fn from(map: LabelledMap) -> Self {
        Self(Mutex::new(map))
    }
}

impl Grid {
    fn from_array(
        array: Object,
        costs: bool,
        [table, wall, solid]: [Option<Object>; 3],
        [cell_size, transform, crs, elevation, wrap]: [Option<Object>; 5],
    ) -> Result<Self> {
        let reading = ArrayOptions {
            costs,
            table,
            wall,
            solid,
            cell_size,
            transform,
            crs,
        };
        let mut map = LabelledMap::read(array, &reading)?;
        elevation.map_or(Ok(()), |heights| set_elevation(&mut map, heights))?;
        let grid = Self::from(map);
        wrap.map_or(Ok(()), |_| grid.set_wrap(wrap)).map(|()| grid)
    }

    /// Makes a change that may run Python code. So it works on a clone, and locks the map only to swap that in.
    fn change(&self, change: impl FnOnce(&mut LabelledMap) -> Result<()>) -> Result<()> {
        let mut map = self.current();
        change(&mut map)?;
        let old = std::mem::replace(&mut *self.lock(), map);
        // Dropping it may run Python code, so the lock goes first.
        drop(old);
        Ok(())
    }

    /// The map as it is now.
    pub fn current(&self) -> LabelledMap {
        self.lock().clone()
    }

    /// The same without its coordinates and labels.
    fn cells(&self) -> gridwave::Grid {
        self.lock().base.grid.clone()
    }

    /// No Python code may run while this is held, so that it is free whenever the GIL changes hands.
    pub fn lock(&self) -> MutexGuard<'_, LabelledMap> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }

    fn with_georef<T>(&self, work: impl FnOnce(&Georef) -> Result<T>) -> Result<T> {
        let message = "this map has no coordinates: give gw.Grid a `transform`, or gw.load a ROS \
                       map, an Esri grid or a GeoTIFF";
        let missing = || value_error(message.into(), None, None);
        work(self.current().base.georef().ok_or_else(missing)?)
    }

    pub fn shape(&self) -> Shape {
        self.lock().base.shape()
    }

    /// The map as it is now, with the moves that a method's options describe.
    fn with_moves(&self, method: &str, options: Option<Dict>) -> Result<gridwave::Grid> {
        let (options, _) = Keywords::new(method, MOVES, options)?;
        Ok(options.moving_on(&self.cells())?)
    }

    fn ends(&self, a: Object, b: Object) -> PyResult<(Cell, Cell)> {
        Ok((cell(a, "a", self.shape())?, cell(b, "b", self.shape())?))
    }

    /// The same for arrays of cells, each pair with its cost.
    fn pairs(&self, [a, b]: [Object; 2], cost: Option<Object>) -> Result<Vec<(Cell, Cell, f64)>> {
        let map = self.current();
        let costs = match cost {
            None => vec![f64::INFINITY],
            Some(cost) if cost.len().is_err() || cost.is_instance_of::<PyString>() => {
                vec![number(cost, "cost")?]
            }
            Some(costs) => floats(costs, "cost", &map)?.0,
        };
        Ok(paired(
            [&cells(a, "a", &map)?, &cells(b, "b", &map)?],
            &costs,
        )?)
    }
}

// The arguments are Python's keywords.
#[allow(clippy::too_many_arguments)]
#[pymethods]
impl Grid {
    #[new]
    #[pyo3(signature = (array, wall=None, solid=None, cell_size=None, *, transform=None, crs=None, elevation=None, wrap=None))]
    fn new(
        array: Object,
        wall: Option<Object>,
        solid: Option<Object>,
        cell_size: Option<Object>,
        transform: Option<Object>,
        crs: Option<Object>,
        elevation: Option<Object>,
        wrap: Option<Object>,
    ) -> Result<Self> {
        let placing = [cell_size, transform, crs, elevation, wrap];
        Self::from_array(array, false, [None, wall, solid], placing)
    }

    /// A map of costs, on which 0 is free unless `wall` names it. The options are Grid's.
    ///
    ///     >>> grid = gw.Grid.from_costs([[0, 0, 0], [4, 9, 4]], wall=0)
    ///     >>> gw.route(grid, (1, 0), (1, 2), cost_model="enter").cost
    ///     13.0
    #[staticmethod]
    #[pyo3(signature = (array, wall=None, solid=None, cell_size=None, *, transform=None, crs=None, elevation=None, wrap=None))]
    fn from_costs(
        array: Object,
        wall: Option<Object>,
        solid: Option<Object>,
        cell_size: Option<Object>,
        transform: Option<Object>,
        crs: Option<Object>,
        elevation: Option<Object>,
        wrap: Option<Object>,
    ) -> Result<Self> {
        let placing = [cell_size, transform, crs, elevation, wrap];
        Self::from_array(array, true, [None, wall, solid], placing)
    }

    /// A map of classes, such as land cover. `table` gives each its cost, or "wall".
    ///
    /// It is a mapping, or the path of a CSV file of class,cost. The map keeps its classes, for the
    /// `cost_table` of a search. The options are Grid's.
    ///
    ///     >>> gw.Grid.from_classes([[21, 41, 11]], {21: 1, 41: 2.5, 11: "wall"}).to_costs()
    ///     array([[1. , 2.5, inf]])
    #[staticmethod]
    #[pyo3(signature = (array, table, *, cell_size=None, transform=None, crs=None, elevation=None, wrap=None))]
    fn from_classes(
        array: Object,
        table: Object,
        cell_size: Option<Object>,
        transform: Option<Object>,
        crs: Option<Object>,
        elevation: Option<Object>,
        wrap: Option<Object>,
    ) -> Result<Self> {
        let placing = [cell_size, transform, crs, elevation, wrap];
        Self::from_array(array, true, [Some(table), None, None], placing)
    }

    /// A map from the contents of a text file. The options are those of `load`.
    ///
    ///     >>> gw.Grid.from_text("S#\n.G").to_mask()
    ///     array([[ True, False],
    ///            [ True,  True]])
    #[staticmethod]
    #[pyo3(signature = (text, **options))]
    fn from_text(py: Python<'_>, text: &str, options: Option<Dict>) -> Result<Self> {
        let (bytes, name) = (text.as_bytes(), "the text");
        files::read(py, "from_text", Input::Bytes { bytes, name }, options)
    }

    /// (rows, cols), or (layers, rows, cols).
    #[getter(shape)]
    fn sides(&self) -> Tuple {
        Tuple(self.shape().sides())
    }

    /// Whether cells have costs of their own. On a plain map each costs 1.
    #[getter]
    pub fn has_costs(&self) -> bool {
        self.lock().base.grid.has_costs()
    }

    /// A cell's (height, width), or (depth, height, width).
    #[getter]
    fn cell_size<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyTuple>> {
        let size = CellSize::of(&self.lock().base.grid);
        PyTuple::new(py, size.sides(self.shape()))
    }

    #[setter]
    fn set_cell_size(&self, size: Object) -> Result<()> {
        let size = cell_size(size, "cell_size")?;
        let map = &mut self.lock().base;
        Ok(size.apply(&mut map.grid)?)
    }

    /// A new float64 array of the cells' heights in metres, or None. It can be set.
    #[getter]
    fn elevation(&self, py: Python<'_>) -> Result<Option<Py<PyAny>>> {
        heights(py, &self.cells())
    }

    #[setter]
    fn set_elevation(&self, heights: Object) -> Result<()> {
        self.change(|map| set_elevation(map, heights))
    }

    /// The same without warnings, for a part of a raster that has been checked as a whole.
    fn _set_heights(&self, heights: Object) -> Result<()> {
        let (numbers, _) = floats(heights, "elevation", &self.current())?;
        Ok(self.lock().base.grid.set_elevation(&numbers)?)
    }

    /// If lengths are measured on the Earth: the latitude of each row, and the degrees in a column.
    #[getter]
    fn _latitudes(&self) -> Option<(Vec<f64>, f64)> {
        (self.cells().latitudes()).map(|(latitudes, width)| (latitudes.to_vec(), width))
    }

    #[setter(_latitudes)]
    fn set_latitudes(&self, given: (Vec<f64>, f64)) -> Result<()> {
        Ok((self.lock().base.grid).set_latitudes(&given.0, given.1)?)
    }

    /// Join two open cells by one more move: a stair, a door, a ledge or a teleporter.
    ///
    /// It costs `cost`, whatever the cells cost and whatever their size. With `one_way` it leads
    /// from `a` to `b` only. Fire takes it too, unless `fire` is False. To a crowd it is a stair, which
    /// is `width` metres wide, or else 1.1. `a`, `b` and `cost` may be arrays, to make many at once.
    ///
    ///     >>> grid = gw.Grid.from_text("..#..")
    ///     >>> grid.link((0, 1), (0, 3), 5)
    ///     >>> route = gw.route(grid, (0, 0), (0, 4))
    ///     >>> route.cost, route.links
    ///     (7.0, [1])
    #[pyo3(
        signature = (a, b, cost, one_way=None, fire=None, width=None),
        text_signature = "($self, a, b, cost, one_way=False, fire=True, width=None)"
    )]
    fn link(
        &self,
        a: Object,
        b: Object,
        cost: Object,
        one_way: Option<Object>,
        fire: Option<Object>,
        width: Option<Object>,
    ) -> Result<()> {
        let one_way = one_way.map_or(Ok(false), |given| flag(given, "one_way"))?;
        let fire = fire.map_or(Ok(true), |given| flag(given, "fire"))?;
        let width = width.map(|width| number(width, "width")).transpose()?;
        let link = |(a, b, cost)| {
            let link = Link::new(a, b, cost).one_way(one_way).fire(fire);
            width.into_iter().fold(link, Link::width)
        };
        let links = memory::collect(self.pairs([a, b], Some(cost))?.into_iter().map(link))?;
        Ok(self.lock().base.grid.add_links(&links)?)
    }

    /// Put a thin wall between two cells that share a side. Crossing it adds `cost`.
    ///
    /// By default it can't be crossed. With `one_way` it charges only from `a` to `b`. `a`, `b` and
    /// `cost` may be arrays, to make many at once.
    ///
    ///     >>> grid = gw.Grid.from_text("..\n..")
    ///     >>> grid.fence((0, 0), (0, 1))
    ///     >>> gw.route(grid, (0, 0), (0, 1)).cost
    ///     3.0
    #[pyo3(signature = (a, b, cost=None, one_way=None), text_signature = "($self, a, b, cost=None, one_way=False)")]
    fn fence(
        &self,
        a: Object,
        b: Object,
        cost: Option<Object>,
        one_way: Option<Object>,
    ) -> Result<()> {
        let one_way = one_way.map_or(Ok(false), |given| flag(given, "one_way"))?;
        let fence = |(a, b, cost)| Fence::new(a, b).cost(cost).one_way(one_way);
        let fences = memory::collect(self.pairs([a, b], cost)?.into_iter().map(fence))?;
        Ok(self.lock().base.grid.add_fences(&fences)?)
    }

    /// Remove the fence between two cells, or between arrays of them, and return how many there were.
    fn unfence(&self, a: Object, b: Object) -> Result<usize> {
        let pairs = self.pairs([a, b], None)?;
        Ok(unfence_all(&mut self.lock().base.grid, &pairs)?)
    }

    /// A new list of every Fence.
    #[getter]
    fn fences<'py>(&self, py: Python<'py>) -> Result<Bound<'py, PyAny>> {
        let fences = pickle::fences(py, &self.current().base)?;
        Ok(py
            .import("gridwave._links")?
            .call_method1("fences", (fences,))?)
    }

    /// The opposite edges that join: "cols", "rows", "both" or None. It can be set.
    #[getter]
    fn wrap(&self) -> Option<&'static str> {
        Wrap::word(self.lock().base.grid.wrap()?)
    }

    #[setter]
    fn set_wrap(&self, edges: Option<Object>) -> Result<()> {
        let word = edges.map(|edges| text(edges, "wrap")).transpose()?;
        let wrap = word.map(|word| Wrap::meaning("wrap", &word)).transpose()?;
        Ok(self.lock().base.grid.set_wrap(wrap)?)
    }

    /// A boolean array of the cells that can be seen from an open `cell`, within `radius` in map units.
    ///
    /// Two open cells see each other or neither does. A wall is seen if any light falls on it. A
    /// fence blocks the view only if it is shut both ways.
    ///
    ///     >>> gw.Grid.from_text("..#.").visible((0, 0), 9)
    ///     array([[ True,  True,  True, False]])
    #[pyo3(signature = (cell, radius=None, **options), text_signature = "($self, cell, radius=None, *, moves=None, hex=None, diagonal=None, corners=None)")]
    fn visible(
        &self,
        cell: Object,
        radius: Option<Object>,
        options: Option<Dict>,
    ) -> Result<Py<PyAny>> {
        let radius = radius.map_or(Ok(f64::INFINITY), |radius| number(radius, "radius"))?;
        let moves = Keywords::new("visible", MOVES, options)?.0.moves;
        let (py, cell) = (cell.py(), self.on_map(cell, "cell")?);
        per_cell(py, &self.cells().with_moves(moves), |grid| {
            grid.visible(cell, radius)
        })
    }

    /// Remove the links between two cells, and return how many there were.
    fn unlink(&self, a: Object, b: Object) -> Result<usize> {
        let (a, b) = self.ends(a, b)?;
        Ok(self.lock().base.grid.unlink(a, b)?)
    }

    /// A new list of every Link, or Stair if it has a width, in the order in which they were made.
    #[getter]
    fn links<'py>(&self, py: Python<'py>) -> Result<Bound<'py, PyList>> {
        let describe = py.import("gridwave._links")?.getattr("described")?;
        let links = PyList::empty(py);
        for link in pickle::links(py, &self.current().base)?.try_iter()? {
            links.append(describe.call1((link?,))?)?;
        }
        Ok(links)
    }

    /// The cells that a character map marks as "start" (S, J), "goal" (G, E) and "fire" (F).
    /// A building file's exits are its goals.
    ///
    ///     >>> gw.Grid.from_text("S.G").markers
    ///     {'start': [(0, 0)], 'goal': [(0, 2)], 'fire': []}
    #[getter]
    fn markers<'py>(&self, py: Python<'py>) -> Result<Bound<'py, PyDict>> {
        let file = self.current().base.file.unwrap_or_default();
        let markers = PyDict::new(py);
        for ((_, name), cells) in MARKERS.iter().zip(&file.markers) {
            markers.set_item(name, cell_list(py, self.shape(), cells)?)?;
        }
        Ok(markers)
    }

    /// The six numbers that place the map, in GDAL's order, or None without coordinates.
    #[getter]
    fn transform(&self) -> Option<(f64, f64, f64, f64, f64, f64)> {
        Some(self.lock().base.georef()?.transform().into())
    }

    /// (min x, min y, max x, max y), or None without coordinates.
    #[getter]
    fn extent(&self) -> Option<(f64, f64, f64, f64)> {
        Some(self.lock().base.georef()?.extent().into())
    }

    /// The (x, y) of a cell's centre, in the map's own coordinates.
    ///
    ///     >>> header = "ncols 2\nnrows 2\nxllcorner 500\nyllcorner 0\ncellsize 10\n"
    ///     >>> grid = gw.Grid.from_text(header + "1 2\n3 4")
    ///     >>> grid.xy((0, 1))
    ///     (515.0, 15.0)
    ///     >>> grid.cell((515, 15))
    ///     (0, 1)
    fn xy(&self, cell: Object) -> Result<(f64, f64)> {
        let cell = self.on_map(cell, "cell")?;
        self.with_georef(|georef| Ok(georef.xy(cell)))
    }

    /// The (row, col) of the cell that holds the point (x, y).
    fn cell(&self, xy: Object) -> Result<Tuple> {
        let [x, y] =
            items(xy).ok_or_else(|| crate::error::wrong_type("xy", "an (x, y) pair", xy))?;
        let (x, y) = (number(&x, "xy")?, number(&y, "xy")?);
        self.with_georef(|georef| Ok(shown(self.shape(), georef.cell(x, y)?)))
    }

    /// A new boolean array, True where the map is open.
    fn to_mask(&self, py: Python<'_>) -> Result<Py<PyAny>> {
        per_cell(py, &self.cells(), gridwave::Grid::to_mask)
    }

    /// A new float64 array of costs, with +inf in walls and NaN in solid walls.
    fn to_costs(&self, py: Python<'_>) -> Result<Py<PyAny>> {
        per_cell(py, &self.cells(), gridwave::Grid::to_costs)
    }

    /// The map that an agent of this radius sees: cells that near a wall are walls too.
    /// Like `snap` and `wall_distance`, it needs the options of moves for hexagons and for a stack.
    ///
    ///     >>> gw.Grid.from_text("#...").with_clearance(1).to_mask()
    ///     array([[False, False,  True,  True]])
    #[pyo3(signature = (radius, **options), text_signature = "($self, radius, *, moves=None, hex=None, diagonal=None, corners=None)")]
    fn with_clearance(&self, radius: Object, options: Option<Dict>) -> Result<Self> {
        let (py, radius) = (radius.py(), number(radius, "radius")?);
        let (grid, mut map) = (self.with_moves("with_clearance", options)?, self.current());
        map.base.grid = py.detach(|| grid.with_clearance(radius))?.with_moves(None);
        Ok(map.into())
    }

    /// The map that a square of `side` x `side` cells sees, by its top left cell. With the
    /// `moves` of voxels it is a cube.
    ///
    ///     >>> gw.Grid.from_text("#..\n...").with_size(2).to_mask()[0]
    ///     array([False,  True, False])
    #[pyo3(signature = (side, **options))]
    fn with_size(&self, side: Object, options: Option<Dict>) -> Result<Self> {
        let moves = Keywords::new("with_size", MOVES, options)?.0.moves;
        let (py, side, mut map) = (side.py(), count(side, "side")?, self.current());
        let side = side.try_into().unwrap_or(usize::MAX);
        map.base.grid = py
            .detach(|| map.base.grid.with_moves(moves).with_size(side))?
            .with_moves(None);
        Ok(map.into())
    }

    /// The map without the walls that are thinner than `width`: door swings, labels and furniture.
    ///
    ///     >>> gw.Grid.from_text("##.#.\n##.#.").with_min_wall(2).to_mask()[0]
    ///     array([False, False,  True,  True,  True])
    fn with_min_wall(&self, width: Object) -> Result<Self> {
        let (py, width, mut map) = (width.py(), number(width, "width")?, self.current());
        map.base = py.detach(|| map.base.with_min_wall(width))?;
        Ok(map.into())
    }

    /// Whether a square one cell wide can slide straight from `a` to `b`, and overlap no wall.
    ///
    ///     >>> grid = gw.Grid.from_text("...\n..#")
    ///     >>> grid.is_clear((0, 0), (1, 1)), grid.is_clear((1, 0), (0, 2))
    ///     (True, False)
    fn is_clear(&self, a: Object, b: Object) -> Result<bool> {
        let (a, b) = (self.on_map(a, "a")?, self.on_map(b, "b")?);
        Ok(self.lock().base.grid.is_clear(a, b))
    }

    /// The names of a building file's floors, by layer. Any other map has none.
    #[getter]
    fn floors(&self) -> Vec<String> {
        let map = self.current().base;
        let floors = map.plan().floors.iter();
        floors.map(|floor| floor.name.clone()).collect()
    }

    /// The open cell nearest to `cell` in a straight line, or None if none is `within` that distance.
    ///
    ///     >>> gw.Grid.from_text("##..").snap((0, 0), 2)
    ///     (0, 2)
    #[pyo3(signature = (cell, within, **options), text_signature = "($self, cell, within, *, moves=None, hex=None, diagonal=None, corners=None)")]
    fn snap(&self, cell: Object, within: Object, options: Option<Dict>) -> Result<Option<Tuple>> {
        let (py, within) = (cell.py(), number(within, "within")?);
        let cell = self.on_map(cell, "cell")?;
        let grid = self.with_moves("snap", options)?;
        let open = py.detach(|| grid.snap(cell, within))?;
        Ok(open.map(|cell| shown(self.shape(), cell)))
    }

    /// A new float64 array of the straight distance from each cell's centre to the nearest wall's.
    ///
    ///     >>> gw.Grid.from_text("#...", cell_size=0.5).wall_distance()
    ///     array([[0. , 0.5, 1. , 1.5]])
    #[pyo3(signature = (**options), text_signature = "($self, *, moves=None, hex=None, diagonal=None, corners=None)")]
    fn wall_distance(&self, py: Python<'_>, options: Option<Dict>) -> Result<Py<PyAny>> {
        let grid = self.with_moves("wall_distance", options)?;
        per_cell(py, &grid, gridwave::Grid::wall_distance)
    }

    /// A new int32 array of each cell's region, from 0 in row order, with -1 in walls.
    ///
    ///     >>> gw.Grid.from_text("..#.").region_labels()
    ///     array([[ 0,  0, -1,  1]], dtype=int32)
    #[pyo3(signature = (**options), text_signature = "($self, *, moves=None, hex=None, diagonal=None, corners=None)")]
    fn region_labels(&self, py: Python<'_>, options: Option<Dict>) -> Result<Py<PyAny>> {
        let grid = self.with_moves("region_labels", options)?;
        per_cell(py, &grid, |grid| grid.region_labels(grid.default_moves()?))
    }

    /// The number of connected regions of open cells.
    ///
    ///     >>> grid = gw.Grid.from_text(".#\n#.")
    ///     >>> grid.regions(), grid.regions(moves=8, corners="always")
    ///     (2, 1)
    #[pyo3(signature = (**options), text_signature = "($self, *, moves=None, hex=None, diagonal=None, corners=None)")]
    fn regions(&self, py: Python<'_>, options: Option<Dict>) -> Result<usize> {
        let grid = self.with_moves("regions", options)?;
        Ok(py.detach(|| grid.regions(grid.default_moves()?))?)
    }

    /// A copy, made at once: the two share their cells until one is edited.
    fn copy(&self) -> Self {
        self.current().into()
    }

    fn __copy__(&self) -> Self {
        self.copy()
    }

    fn __getitem__<'py>(&self, key: Object<'_, 'py>) -> PyResult<Bound<'py, PyAny>> {
        let (cell, grid) = (self.on_map(key, "index")?, self.cells());
        match grid.cost(cell) {
            cost if !grid.has_costs() => cost.is_some().into_bound_py_any(key.py()),
            None if grid.is_solid(cell) => f64::NAN.into_bound_py_any(key.py()),
            cost => cost.unwrap_or(f64::INFINITY).into_bound_py_any(key.py()),
        }
    }

    fn __setitem__(&self, key: Object, value: Object) -> Result<()> {
        edit::assign(self, key, value)
    }

    #[pyo3(signature = (dtype=None, copy=None))]
    fn __array__<'py>(
        &self,
        py: Python<'py>,
        dtype: Option<Object<'_, 'py>>,
        copy: Option<bool>,
    ) -> Result<Bound<'py, PyAny>> {
        if copy == Some(false) {
            return Err(bad_value("copy", "can't be False: a Grid holds no array").into());
        }
        let array = match self.has_costs() {
            true => self.to_costs(py)?,
            false => self.to_mask(py)?,
        };
        Ok((py.import("numpy")?).call_method1("asarray", (array, dtype))?)
    }

    fn __reduce__<'py>(&self, py: Python<'py>) -> Result<Bound<'py, PyTuple>> {
        pickle::reduce(py, &self.current())
    }

    fn __setstate__(&self, state: Object) -> Result<()> {
        self.change(|map| pickle::restore(map, state))
    }

    /// If the map has a coordinate system: its text, where it has one, and whether it is in degrees.
    #[getter]
    fn _crs(&self) -> Option<(Option<String>, bool)> {
        let map = self.current().base;
        let georef = map.georef().filter(|georef| georef.has_crs())?;
        Some((georef.crs_text().map(str::to_owned), georef.in_degrees()))
    }

    /// The number of moves of a search that names none.
    #[getter]
    fn _moves(&self) -> Result<Option<usize>> {
        Ok(self.lock().base.grid.default_moves()?.count())
    }

    #[getter]
    fn _labels<'py>(&self, py: Python<'py>) -> Option<Bound<'py, PyAny>> {
        Some(self.current().labels?.bind(py).clone())
    }

    #[setter(_labels)]
    fn set_labels(&self, labels: Option<Bound<'_, PyAny>>) {
        let labels = labels.map(|labels| Arc::new(labels.unbind()));
        let old = std::mem::replace(&mut self.lock().labels, labels);
        // Dropping it may run Python code, so the lock goes first.
        drop(old);
    }

    fn __repr__(&self) -> String {
        let grid = self.cells();
        let (shape, open, has_costs) = (self.shape(), grid.open_count(), grid.has_costs());
        let kind = if has_costs { "with costs" } else { "plain" };
        let links = match grid.links().len() {
            0 => String::new(),
            count => format!(", {}", counted(count, "link")),
        };
        format!("<Grid {shape}, {kind}, {open} open{links}>")
    }

    fn _repr_png_(&self, py: Python<'_>) -> Result<Py<PyBytes>> {
        let map = &self.current().base;
        let answer = MapAnswer {
            map,
            walkable: &map.grid,
            moves: None,
        };
        files::png(py, &answer)
    }
}
