//! Edge cases: the smallest boards, and for each rule of a problem the smallest on which it matters.

use crate::board::{CellKind, FENCED, OPEN, fenced, fences_of};
use crate::{Board, Problem, Question};

/// The symbol of each kind of cell. The last door is `X`, and `]`, `_` and `J` show thin walls.
const SYMBOLS: &str = "#.SGFabcdefABCDEX]_J";

/// Boards separated by spaces, with `/` after a row, `|` after a layer and `F` for a source.
fn drawings(question: Question) -> &'static str {
    use Question::*;
    match question {
        Field => "F./.. F#/## F#/#. ../.F F../... F#./.#. F#./.#./...",
        Ripening => {
            "FF/FF F#/## F./.. F#/#. ../.. .#/## F../... F..F/.... \
             F#/##|.#/## .#/##|F#/## ##/F#|.#/## F#/##|##/##|.#/##"
        }
        Fire => {
            "S S. SF .../.S./... ###/#S#/### ###/#S./### ##F/#S./### ###/FS./### F##/#S./### \
             F#F/.S./###"
        }
        Flood => "SG S.G S#G SGF FS.G S.G/#F# FG./##./S.. S../##./FG. F#F/.S./G##",
        Maze => "../.. .#/.. .../... .#.../.#.#./...#.",
        Dungeon => "SG S.G S#G S|G G|S S#/#G S|#|G #/S|G/# S#G|...",
        Breaks => ". .. .#. .##. .###. .#/#. .../... .#.#./...#. .#..../.#.###/...##.",
        Jumps => ". .. .#. .#/#. .../... .##/##. .####/##.##/####. ....#/...##/####.",
        FewestBreaks => ". .. .#. .##. .#/#. .../... .#.../.#.#./...#.",
        Regions => ". # .# ## .#. #./.. .#/#. #........ #......... .../.#./...",
        Rooms => "]. ]]. ].. .]. ]./]. J./.. ]]./.]. J]../.]_. ]]J./..].",
        Mirrors => {
            "SG S.G S./.G S#G/... S../.#./..G S.#/#../#G. S..#/.#../.#.#/...G ..#/S../#.#/..G \
             S.../..#./#.../##.G"
        }
        Keys => {
            "SF S#F F.S.F. FS..F SAF SaAF aSAF SbAF SAaF SaAAF SaaAF SfXF bASaBF aSAF/#... a..SAF/###..."
        }
        Tour => "S SF S#F FS#F SFF FSF FS.F F.SF...F S#F/... F#F/.S./F#F",
        FallingWalls => {
            ". #/. .# ##/.. ##/.# #./.# .#/#./.# .#######/#......./........ \
             #......./.#######/#......./........ ##./.../... #######./......../........ \
             ########/......../......../......../......../......../......../........ \
             .......#/......../......../......../......../......../......../........"
        }
    }
}

/// Each drawing that is within the limits, both ways round, with the two least budgets.
/// The smallest come first.
pub fn boards(problem: &Problem) -> Vec<Board> {
    let mut boards: Vec<Board> = Vec::new();
    for budget in problem.limits.budget.clone().take(2) {
        for drawing in drawings(problem.question).split_whitespace() {
            let board = parse(drawing, budget);
            let variants = match problem.question {
                Question::FallingWalls => vec![in_corner(&board, *problem.limits.sides.start())],
                _ => vec![board.clone(), transposed(&board)],
            };
            for board in variants.into_iter().map(|board| problem.tidied(board)) {
                if problem.is_within_limits(&board) && !boards.contains(&board) {
                    boards.push(board);
                }
            }
        }
    }
    boards.sort_by_key(Board::cell_count);
    boards
}

fn parse(drawing: &str, budget: usize) -> Board {
    let layers: Vec<Vec<_>> = drawing
        .split('|')
        .map(|layer| layer.split('/').map(str::as_bytes).collect())
        .collect();
    let size = [layers.len(), layers[0].len(), layers[0][0].len()];
    Board::from_fn(size, budget, |[layer, row, col]| {
        let symbol = char::from(layers[layer][row][col]);
        SYMBOLS.find(symbol).expect("a drawing has known symbols") as CellKind
    })
}

fn transposed(board: &Board) -> Board {
    let [layers, rows, cols] = board.size;
    Board::from_fn([layers, cols, rows], board.budget, |[layer, row, col]| {
        let kind = board.cells[board.index_at([layer, col, row])];
        let [right, below] = fences_of(kind);
        if FENCED.contains(&kind) {
            fenced([below, right])
        } else {
            kind
        }
    })
}

/// An open square with a board in its bottom left corner.
fn in_corner(board: &Board, side: usize) -> Board {
    Board::from_fn([1, side, side], board.budget, |[_, row, col]| {
        let row = (row + board.size[1]).checked_sub(side);
        row.filter(|_| col < board.cols())
            .map_or(OPEN, |row| board.kind((row, col)))
    })
}
