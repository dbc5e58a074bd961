//! What can be added to a picture.

use gridwave::{Cell, Field, Grid, Moves, Route, Slack};
use gridwave_formats::{Floor, Georef, progress::Progress};

use super::{Picture, Subject, Wave};

impl<'a> Picture<'a> {
    /// Adds a route, and the time at each of its cells. Only an escape needs the times.
    pub fn walker(self, cells: &'a [Cell], times: &'a [f64]) -> Self {
        Self {
            route: cells,
            times,
            ..self
        }
    }

    /// Says which steps of the route are links or jumps. Without this, every long step is a jump.
    pub fn steps_of(self, route: &'a Route) -> Self {
        Self {
            links_taken: route.links(),
            may_jump: route.jumps() > 0,
            ..self
        }
    }

    /// Makes the GIF of a field show it spreading.
    pub fn animate(self) -> Self {
        let animated = matches!(self.subject, Subject::Field(_) | Subject::Wave(_));
        Self { animated, ..self }
    }

    /// Shows a route over the wave that found it, with a panel for each budget level. The GIF is animated.
    pub fn wave(self, wave: &'a Wave) -> Self {
        let subject = Subject::Wave(wave);
        Self { subject, ..self }.animate()
    }

    /// The walker's moves, which say whether the cells are hexagons.
    pub fn moves(self, moves: Moves) -> Self {
        Self { moves, ..self }
    }

    /// Puts the map's coordinates on the axes, and adds a scale bar.
    pub fn georef(self, georef: &'a Georef) -> Self {
        let georef = Some(georef);
        Self { georef, ..self }
    }

    /// Names the unit of the coordinates and the cell size, and adds a scale bar.
    pub fn length_unit(mut self, unit: &'a str) -> Self {
        self.length_unit = unit;
        self
    }

    /// Sets the edges of the bands. A value on an edge then belongs to the band below it.
    pub fn levels(self, levels: &'a [f64]) -> Self {
        Self { levels, ..self }
    }

    /// Names what the scale measures.
    pub fn quantity(self, quantity: &'a str) -> Self {
        Self { quantity, ..self }
    }

    /// Marks the start. The default is the route's first cell.
    pub fn start(self, cell: Cell) -> Self {
        let start = Some(cell);
        Self { start, ..self }
    }

    /// Marks the sources of a field.
    pub fn sources(self, sources: &'a [Cell]) -> Self {
        Self { sources, ..self }
    }

    /// Marks the goals. The default is the route's last cell.
    pub fn goals(self, goals: &'a [Cell]) -> Self {
        Self { goals, ..self }
    }

    /// Marks the exits, once for all cells that touch. The default is the last cell of the walker's route.
    pub fn exits(self, exits: &'a [Cell]) -> Self {
        Self { exits, ..self }
    }

    /// Marks where the fire starts.
    pub fn fires(self, fires: &'a [Cell]) -> Self {
        Self { fires, ..self }
    }

    /// Tints the open cells that are blocked in `seen`, the map as an agent with a radius sees it.
    pub fn clearance(self, seen: &'a Grid) -> Self {
        let walkable = Some(seen);
        Self { walkable, ..self }
    }

    /// Leaves blank the open cells that are walls in `inside`.
    pub fn inside(self, inside: &'a Grid) -> Self {
        let inside = Some(inside);
        Self { inside, ..self }
    }

    /// Tints the open cells that are walls in `drawn`, the map before thin walls were removed.
    pub fn as_drawn(self, drawn: &'a Grid) -> Self {
        let drawn = Some(drawn);
        Self { drawn, ..self }
    }

    /// Names the layers, and leaves their padding blank.
    pub fn floors(self, floors: &'a [Floor]) -> Self {
        Self { floors, ..self }
    }

    /// Names what spreads, if it is no fire.
    pub fn hazard(self, hazard: &'a str) -> Self {
        Self { hazard, ..self }
    }

    /// Uses the library's verdict on which cells are safe. Without this, a cell whose slack equals
    /// the delay up to rounding is drawn as trapped, since the fire wins a tie.
    pub fn verdicts(self, slack: &'a Slack) -> Self {
        let verdicts = Some(slack);
        Self { verdicts, ..self }
    }

    /// Draws cells that are only past the field's limit differently from those that are sealed off.
    /// `unlimited` is the same field without its limit.
    pub fn past_limit(self, unlimited: &'a Field<'a>) -> Self {
        let reachable = Some(unlimited);
        Self { reachable, ..self }
    }

    /// Reports the progress of drawing to a callback, which may stop it.
    pub fn progress(self, progress: Progress<'a>) -> Self {
        Self { progress, ..self }
    }

    /// Names the unit of the legend's numbers.
    pub fn unit(self, unit: &'a str) -> Self {
        Self { unit, ..self }
    }

    /// Puts a title above the map. A terminal picture leaves it out.
    pub fn title(self, title: &'a str) -> Self {
        Self { title, ..self }
    }
}
