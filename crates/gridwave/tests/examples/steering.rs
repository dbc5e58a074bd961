//! `Field::next_steps` and `Field::steer`, by following them.

use gridwave::{Cell, Corners, Distance, Grid, Moves};

use super::sight::{cluttered, moved};
use super::{INF, plain};

/// Checks the cells that a straight step passes, and returns the one that it ends in.
fn slide(grid: &Grid, mut cell: Cell, within: &mut [f64; 2], step: [f64; 2]) -> Cell {
    let end = [0, 1].map(|axis| within[axis] + step[axis]);
    let ways = end.map(|at| (at + 0.5).floor());
    let when = [0, 1].map(|axis| (0.5 * ways[axis] - within[axis]) / step[axis]);
    let [down, right] = ways.map(|way| way as i64);
    let crossings = match down * right {
        0 => vec![[down, right]],
        _ if (when[0] - when[1]).abs() < 1e-7 => vec![[down, right]],
        _ if when[0] < when[1] => vec![[down, 0], [0, right]],
        _ => vec![[0, right], [down, 0]],
    };
    for offset in crossings.into_iter().filter(|&offset| offset != [0, 0]) {
        let next = moved(grid, cell, offset).expect("it left the map");
        assert!(grid.is_open(next), "{next:?} is a wall");
        assert!(!offset.contains(&0) || grid.fence_cost(cell, next) < INF);
        cell = next;
    }
    *within = [end[0] - ways[0], end[1] - ways[1]];
    cell
}

#[test]
fn steering_leads_to_the_source_through_no_wall_or_fence() {
    let cutting = [Corners::One, Corners::Always].map(|rule| Moves::EIGHT.corners(rule));
    let mut walks = 0;
    for seed in 0..400 {
        let mut rng = fastrand::Rng::with_seed(seed);
        let grid = cluttered(&mut rng, seed % 3 == 0);
        let mut moves = [
            Moves::FOUR,
            Moves::EIGHT,
            cutting[0],
            cutting[1],
            Moves::ANY,
        ][rng.usize(..5)];
        if moves == Moves::ANY && (grid.has_fences() || grid.wrap().is_some()) {
            moves = Moves::EIGHT;
        }
        let Some(source) = grid.snap((1, 1), 9.0).unwrap() else {
            continue;
        };
        let field = Distance::new(&grid)
            .sources([source])
            .moves(moves)
            .run()
            .unwrap();
        let all = (0..grid.rows()).flat_map(|row| (0..grid.cols()).map(move |col| (row, col)));
        let all = Vec::from_iter(all);
        for (&cell, next) in all.iter().zip(field.next_steps(&all).unwrap()) {
            assert_eq!(field.next_step(cell).unwrap().unwrap_or(cell), next);
        }
        for &start in all.iter().step_by(5) {
            let mut draw = || [-0.5, 0.0, rng.f64() - 0.5][rng.usize(..3)];
            let (mut cell, mut within) = (start, [draw(), draw()]);
            let stride = [0.49, 0.23][rng.usize(..2)];
            for left in (0..30 * all.len()).rev() {
                let point = [cell.0 as f64 + within[0], cell.1 as f64 + within[1]];
                let [down, right] = field.steer(&[point]).unwrap()[0];
                if cell == source || field.get(cell).is_none() {
                    assert_eq!((down, right), (0.0, 0.0));
                    assert_eq!(cell == source, field.get(start).is_some());
                    break;
                }
                assert!((down.hypot(right) - 1.0).abs() < 1e-12, "{seed}: {point:?}");
                assert!(left > 0, "{seed}: stuck at {point:?}");
                cell = slide(&grid, cell, &mut within, [down * stride, right * stride]);
            }
            walks += usize::from(cell == source);
        }
    }
    assert!(walks > 2000);
}

#[test]
fn steering_on_open_ground_is_smooth_and_nearly_straight() {
    let grid = Grid::open(60, 60).unwrap();
    let query = Distance::new(&grid).sources([(0, 0)]).moves(Moves::ANY);
    let angles = Vec::from_iter((100..1400).map(|step| f64::from(step) / 1000.0));
    let arc = Vec::from_iter(angles.iter().map(|at| [50.0 * at.sin(), 50.0 * at.cos()]));
    let vectors = query.run().unwrap().steer(&arc).unwrap();
    let headings = Vec::from_iter(vectors.iter().map(|[down, right]| (-down).atan2(-right)));
    assert!((headings.windows(2)).all(|pair| (pair[1] - pair[0]).abs() < 0.005));
    assert!((headings.iter().zip(angles)).all(|(heading, angle)| (heading - angle).abs() < 0.05));
}

#[test]
fn steering_refuses_knights_and_points_off_the_map() {
    let grid = plain("../..");
    let field = |moves| {
        Distance::new(&grid)
            .sources([(0, 0)])
            .moves(moves)
            .run()
            .unwrap()
    };
    let error = field(Moves::SIXTEEN).steer(&[]).unwrap_err();
    assert_eq!(error.option(), Some("moves"));
    for point in [[-0.51, 0.0], [0.0, 1.5], [f64::NAN, 0.0], [INF, 0.0]] {
        assert!(field(Moves::FOUR).steer(&[point]).is_err());
    }
}
