//! Listing every cell of a route, from the nodes at which it turns.

use super::nodes::{Node, Nodes};
use super::turns::ANY_WAY;
use crate::engine::search::nodes::NONE;
use crate::engine::trace::Path;
use crate::graph::{Graph, MoveKind, OFFSETS, WallLines, shifted};
use crate::memory::{push, reserve};
use crate::workers::Workers;
use crate::{Cell, Result};

/// The work of listing a cell.
const CELL_WORK: u64 = 4;

/// The route up to a node. From each node to the next there is a link, a corridor, or a run and then a scan.
pub(super) fn path_to(graph: &Graph, last: u32, nodes: &Nodes, workers: &Workers) -> Result<Path> {
    let (mut path, mut node) = (Path::default(), nodes.get(last));
    let most_walks = (node.cost >> nodes.shift()) as usize;
    reserve(
        &mut path.cells,
        most_walks + 1 + 2 * graph.terrain.links.len(),
    )?;
    while node.parent != NONE {
        let (parent, listed) = (nodes.get(node.parent), path.cells.len());
        if usize::from(node.way_in) == ANY_WAY {
            push(&mut path.kinds, (listed, MoveKind::Link))?;
            path.cells.push(node.cell());
        } else if node.has_bends {
            list_corridor(
                graph.terrain.wall_lines()?,
                node,
                parent.cell(),
                &mut path.cells,
            );
        } else {
            let [down, right] = [0, 1].map(|axis| parent.point()[axis] - node.point()[axis]);
            let run = match graph.metric.stencil.has_diagonals() {
                true => [down, right].map(|way| way.signum() * down.abs().min(right.abs())),
                false => [down, 0],
            };
            let mut here = node.cell();
            for leg in [[down - run[0], right - run[1]], run] {
                let step = leg.map(|way| way.signum() as i8);
                path.cells
                    .extend((0..leg[0].abs().max(leg[1].abs())).map(|_| {
                        let next = shifted(here, step);
                        std::mem::replace(&mut here, next)
                    }));
            }
        }
        workers.count(CELL_WORK * (path.cells.len() - listed) as u64, 1.0)?;
        node = parent;
    }
    path.cells.push(node.cell());
    Ok(path.reversed())
}

/// Goes back from a node until just before `end`, and turns only where a wall is ahead.
fn list_corridor(lines: &WallLines, node: Node, end: Cell, cells: &mut Vec<Cell>) {
    let (mut here, mut step) = (
        node.cell(),
        OFFSETS[usize::from(node.way_in)].map(|way| -way),
    );
    while here != end {
        cells.push(here);
        let walls = lines.walls_around([here.0 as i32, here.1 as i32]);
        let is_wall = |[down, right]: [i8; 2]| walls >> (3 * down + right + 4) & 1 != 0;
        if is_wall(step) {
            let side = [step[1], step[0]];
            step = if is_wall(side) {
                side.map(|way| -way)
            } else {
                side
            };
        }
        here = shifted(here, step);
    }
}
