//! Checking a building with no fire: how far its exits are, and how long its people take to leave.

mod doorway;
mod exits;
mod indoors;
mod inside;
mod leak;
mod losses;
mod results;
mod rooms;
mod survey;
mod views;

use std::sync::Arc;

pub(super) use doorway::fit_to_doorways;
pub use exits::Exit;
use inside::Outside;
pub use results::{EgressCheck, ExitLoad};
pub use rooms::Room;
pub(super) use survey::in_floats;

use super::crowd::{Population, Rules, Site, Stage, crowd_options, evacuate, one_way_out};
use super::options::{Settings, missing, shared_options};
use crate::error::{LARGEST, check_positive, check_range};
use crate::grid::Bitmap;
use crate::memory::ItemList;
use crate::plan::{Features, Plan};
use crate::workers::Progress;
use crate::{Cell, Crowd, Error, Field, Grid, Moves, People, Result};

/// A query for the travel distances of a plan, and the time that its people take to leave.
///
/// Lengths are metres, and the moves are [`Moves::ANY`] by default. People leave as a [`Crowd`]. The model
/// certifies no building.
///
/// ```
/// use gridwave::{Egress, Grid, People};
///
/// let plan = Grid::from_rows(&["######", "#.....", "######"])?;
/// let query = Egress::new(&plan).exits([(1, 5)]).max_travel(3.0);
/// let check = query.people(People::Evenly(13.0)).run()?;
/// assert_eq!((check.farthest(), check.farthest_cell()), (4.0, (1, 1)));
/// assert_eq!((check.passed(), check.area_over()), (Some(false), Some(1.0)));
/// assert_eq!(check.time().map(f64::round), Some(14.0));
/// # Ok::<(), gridwave::Error>(())
/// ```
#[derive(Clone, Debug)]
#[must_use = "a query does nothing until it is run"]
pub struct Egress<'a> {
    settings: Settings<'a>,
    exits: ItemList<Cell>,
    edge: Option<&'a [Cell]>,
    max_travel: Option<f64>,
    min_gap: f64,
    ignores_sealed: bool,
    people: Option<People<'a>>,
    speed: f64,
    delay: f64,
    rules: Rules,
    loses_each_exit: bool,
}

/// The inside of a plan.
struct Floors {
    inside: Grid,
    /// The same with the gaps below `min_gap` shut, as a walker of no width sees it.
    floor: Grid,
}

impl<'a> Egress<'a> {
    /// The default walking speed, in metres a second.
    pub const SPEED: f64 = 1.19;

    /// The default flow, in people a second through each metre of a narrowing's width.
    pub const FLOW: f64 = 1.3;

    /// The default boundary: the metres on each side of a narrowing that no one uses.
    pub const BOUNDARY: f64 = 0.15;

    /// The default width, in metres, below which an opening is a crack in the drawing.
    pub const MIN_GAP: f64 = 0.4;

    /// A query with no exits yet. It needs at least one.
    pub fn new(grid: &'a Grid) -> Self {
        let query = Self {
            settings: Settings::new(grid),
            exits: ItemList::new([]),
            edge: None,
            max_travel: None,
            min_gap: Self::MIN_GAP,
            ignores_sealed: false,
            people: None,
            speed: Self::SPEED,
            rules: Rules::default(),
            loses_each_exit: false,
            delay: 0.0,
        };
        query.moves(Moves::ANY)
    }

    /// Adds open cells in which people are out. Those that touch are one [`Exit`]. Give a door's whole width,
    /// even where the clearance blocks it. An exit in which the walker doesn't fit at all serves no one.
    pub fn exits(mut self, cells: impl IntoIterator<Item = Cell>) -> Self {
        self.exits = self.exits.and(cells);
        self
    }

    /// The cells from which the outside is found, as for [`Grid::inside`]. The default is the map's border.
    /// With none, every open cell counts.
    pub fn outside(mut self, edge: &'a [Cell]) -> Self {
        self.edge = Some(edge);
        self
    }

    /// The longest way to an exit that passes the check.
    pub fn max_travel(mut self, length: f64) -> Self {
        self.max_travel = Some(length);
        self
    }

    /// No way out leads through an opening narrower than this: 0 or more, and [`Egress::MIN_GAP`] by
    /// default. See [`Grid::with_min_gap`].
    pub fn min_gap(mut self, width: f64) -> Self {
        self.min_gap = width;
        self
    }

    /// Takes the rooms that are drawn with no way out for shafts and hollow walls, which
    /// [fail](Room::fails) nothing unless they have people or a stair.
    pub fn ignore_sealed(mut self, ignore: bool) -> Self {
        self.ignores_sealed = ignore;
        self
    }

    /// Also checks the building [with each exit and each stair shut](EgressCheck::without), and finds how far
    /// people have only [one way out](EgressCheck::one_way_out).
    pub fn lose_each_exit(mut self, lose: bool) -> Self {
        self.loses_each_exit = lose;
        self
    }

    /// The length that everyone walks in a second: above 0, and [`Egress::SPEED`] by default.
    pub fn speed(mut self, speed: f64) -> Self {
        self.speed = speed;
        self
    }

    /// When everyone sets off: 0 or more, and 0 by default.
    pub fn delay(mut self, delay: f64) -> Self {
        self.delay = delay;
        self
    }

    crowd_options!();
    shared_options!();

    /// Checks the options, and says how the field of travel distances would be solved.
    pub fn plan(&self) -> Result<Plan> {
        self.check_options()?;
        self.settings.field_plan()
    }

    /// Checks the building.
    pub fn run(&self) -> Result<EgressCheck> {
        self.check_options()?;
        let stage = Stage::whole(self.settings.progress);
        let standing = stage.standing();
        // The first field is nearly all of a plain check, and little of any other.
        let is_long = self.people.is_some() || self.loses_each_exit;
        let progress: Option<Progress> = match self.settings.progress {
            Some(_) if is_long => Some(&standing),
            progress => progress,
        };
        let (site, floors) = self.site(progress)?;
        let field = (site.distances(progress)?).ok_or_else(|| self.too_narrow(&site.exits[0]))?;
        let population = (self.people)
            .map(|people| Population::new(&site, people, None, Some(&field)).map(Arc::new))
            .transpose()?;
        if let Some(population) = &population {
            let (height, width) = floors.inside.cell_size();
            population.check_density(floors.inside.open_count() as f64 * height * width)?;
        }
        let population = population.as_ref();
        let mut check = self.survey(Arc::clone(&field), &site, &floors, population, progress)?;
        let losses = if self.loses_each_exit {
            site.passages()?.len()
        } else {
            0
        };
        check.set_crowd(self.crowd(&site, population, Some(field), stage.part(0, losses + 1))?);
        if self.loses_each_exit {
            let standing = stage.part(1, losses + 1).standing();
            check.one_way_out = Some(one_way_out(&site, Some(&standing))?);
            check.without = self.losses(&site, &floors, population, stage)?;
        }
        Ok(check)
    }

    fn crowd(
        &self,
        site: &Site,
        population: Option<&Arc<Population>>,
        field: Option<Arc<Field<'static>>>,
        stage: Stage,
    ) -> Result<Option<Crowd>> {
        let crowd = population.map(|all| evacuate(site.clone(), self.rules, all, field, stage));
        crowd.transpose()
    }

    /// Finds the exits, and the cells that count.
    fn site(&self, progress: Option<Progress>) -> Result<(Site, Floors)> {
        let (mut settings, grid) = (
            Settings {
                progress,
                ..self.settings.clone()
            },
            self.settings.grid,
        );
        settings.options.shun_gaps(self.min_gap)?;
        let (walkable, workers) = (settings.walkable()?, settings.workers()?);
        let place = |exit| settings.place(grid, "exit", exit);
        let mut exits =
            grid.group_exits(&settings.place_all(self.exits.get()?, &workers, place)?)?;
        if exits.is_empty() {
            return Err(missing("exit"));
        }
        let border = grid.border();
        let plan = grid.with_min_gap(self.min_gap)?;
        let outside = Outside::new(&plan, &exits, self.edge.unwrap_or(&border))?;
        outside.check_leaks(&exits)?;
        outside.fit_to_doorways(&mut exits)?;
        let inside = grid.with_all(false, &outside.cells)?;
        let floor = inside.with_all(false, &Bitmap::of_walls(plan.terrain())?)?;
        let counted = walkable.with_all(false, &Bitmap::of_walls(floor.terrain())?)?;

        settings.options.clearance = None;
        let site = Site {
            walkable: counted,
            plan,
            options: settings.options,
            exits,
            steps_off: false,
            hazard: None,
            speed: self.speed,
            delay: self.delay,
            shut: None,
        };
        Ok((site, Floors { inside, floor }))
    }

    fn check_options(&self) -> Result<()> {
        self.settings.check(Features::EGRESS)?;
        check_positive("speed", self.speed)?;
        self.rules.check(self.people)?;
        check_range("delay", self.delay, 0.0, LARGEST)?;
        check_range("max_travel", self.max_travel.unwrap_or(0.0), 0.0, LARGEST)
    }

    fn too_narrow(&self, exit: &Exit) -> Error {
        let grid = self.settings.grid;
        let option = (self.settings.options.radius()).map_or("min_gap", |_| "clearance");
        let message = format!(
            "the walker fits in no exit, such as the one at {}; give each door's whole width, or lower ",
            grid.terrain().layout.name(exit.cell())
        );
        grid.bad_place(exit.cell(), message).naming(option, "")
    }
}
