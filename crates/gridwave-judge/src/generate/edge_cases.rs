//! Edge cases: the smallest boards, and for each rule of a problem the smallest on which it matters.

use crate::board::CellKind;
use crate::{Board, Problem, Question};

/// The symbol of each kind of cell.
const SYMBOLS: &str = "#.SGF";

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
    }
}

/// Each drawing that is within the limits, both ways round, with the two least budgets.
/// The smallest come first.
pub fn boards(problem: &Problem) -> Vec<Board> {
    let mut boards: Vec<Board> = Vec::new();
    for budget in problem.limits.budget.clone().take(2) {
        for drawing in drawings(problem.question).split_whitespace() {
            let board = parse(drawing, budget);
            for board in [board.clone(), transposed(&board)] {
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
        board.cells[board.index_at([layer, col, row])]
    })
}
