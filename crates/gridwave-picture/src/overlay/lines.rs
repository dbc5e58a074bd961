//! The lines of links and of the route.

use gridwave::Cell;
use tiny_skia::Transform;

use super::Overlay;
use crate::canvas::{Canvas, Point};
use crate::line::{Arc, Line, between, length};
use crate::marks::polygon;
use crate::timeline::Walker;
use crate::trail::{self, Leg, Step};
use crate::{key, palette};

/// A longer route is painted as cells: stroking it anew for every frame would take minutes.
const LONGEST_LINE: usize = 20_000;
/// With more links than this, their letters alone tell which ends belong together.
const MOST_ARCS: usize = 8;

impl Overlay<'_> {
    /// The points of two cells at a stage, if both are shown.
    fn ends(&self, stage: usize, from: Cell, to: Cell) -> Option<(Point, Point)> {
        let point = |cell| Some(self.centre(self.scene.panels.find(stage, cell)?));
        point(from).zip(point(to))
    }

    /// A thin arc along each link that the route leaves alone, with an arrowhead if it is one-way.
    pub(super) fn draw_arcs(&self, canvas: &mut Canvas) {
        let links = &self.scene.badges.distinct;
        let taken: Vec<Step> = self
            .places
            .steps()
            .filter(|step| step.leg == Leg::Link)
            .collect();
        let stages = self
            .scene
            .panels
            .stages
            .iter()
            .filter(|_| links.len() <= MOST_ARCS);
        for (&stage, link) in stages.flat_map(|stage| links.iter().map(move |link| (stage, link))) {
            let joins = |step: &Step| {
                let ends = [step.from, step.to];
                step.stage == stage && ends.contains(&link.from()) && ends.contains(&link.to())
            };
            let ends = self.ends(stage, link.from(), link.to());
            let Some((from, to)) = ends.filter(|_| !taken.iter().any(joins)) else {
                continue;
            };
            let mut line = Line::default();
            line.add(from, to, Leg::Link);
            line.draw_faintly(canvas, palette::LINK_ARC);
            if link.is_one_way() && length(from, to) > 3.0 * self.radius {
                let short_of_end = |pixels: f32| Arc(from, to).at(1.0 - pixels / length(from, to));
                let [(x, y), ahead] = [self.radius + 9.0, self.radius].map(short_of_end);
                let turn = Transform::from_rotate((ahead.1 - y).atan2(ahead.0 - x).to_degrees());
                let head = polygon([(-6.0, -5.5), (7.0, 0.0), (-6.0, 5.5)]);
                canvas.stroke(&head, palette::PAPER, 2.0, None, turn.post_translate(x, y));
                canvas.fill_path(&head, palette::LINK, turn.post_translate(x, y));
            }
        }
    }

    /// Returns where the walker is, if it is on its way.
    pub(super) fn draw_route(&self, canvas: &mut Canvas) -> Option<Point> {
        let (scene, walker) = (self.scene, self.walker());
        let colours @ [_, core] = key::line_colours(scene);
        if scene.picture.route.len() > LONGEST_LINE {
            let spots = self.places.trodden(&scene.panels);
            spots.for_each(|spot| self.paint_cell(canvas, spot, core, 0));
            return walker.map(|(point, _)| point);
        }
        if key::has_shadow(&self.places) {
            self.draw_shadows(canvas);
        }
        let mut line = Line::default();
        for step in self.places.steps() {
            if let Some((from, to)) = self.ends(step.stage, step.from, step.to) {
                line.add(from, to, step.leg);
            }
        }
        if let Some((point, Some(from))) = walker {
            line.add(from, point, Leg::Walk);
        }
        line.draw(
            canvas,
            (scene.view.cell_side() * 0.3).clamp(3.0, 5.5),
            colours,
        );
        walker.map(|(point, _)| point)
    }

    /// The walker's point, and where it comes from if that is a walk.
    fn walker(&self) -> Option<(Point, Option<Point>)> {
        let Some(Walker::Running(moves)) = self.moment.walker else {
            return None;
        };
        let step = trail::steps(self.scene.picture).nth(moves as usize)?;
        let share = moves.fract() as f32;
        Some(match (step.leg, self.ends(0, step.from, step.to)) {
            (Leg::Walk, Some((from, to))) => (between(from, to, share), Some(from)),
            (Leg::Link, Some((from, to))) if from != to => (Arc(from, to).at(share), None),
            _ => {
                let cell = if share < 0.5 { step.from } else { step.to };
                (self.centre(self.scene.panels.find(0, cell)?), None)
            }
        })
    }

    /// The route as seen through all stages, and through the layers of a volume.
    fn draw_shadows(&self, canvas: &mut Canvas) {
        let (picture, panels) = (self.scene.picture, &self.scene.panels);
        let is_volume = self.places.steps().any(|step| step.leg == Leg::Climb);
        for panel in 0..self.corners.len() {
            let mut line = Line::default();
            for step in self.places.steps().filter(|step| step.leg != Leg::Link) {
                if is_volume || panels.find_all(step.to).any(|spot| spot.0 == panel) {
                    let [from, to] = [step.from, step.to].map(|cell| {
                        let (_, row, col) = picture.grid.position(cell);
                        self.centre((panel, (row, col)))
                    });
                    line.add(
                        from,
                        to,
                        if step.leg == Leg::Climb {
                            Leg::Walk
                        } else {
                            step.leg
                        },
                    );
                }
            }
            line.draw_faintly(canvas, palette::SHADOW);
        }
    }
}
