//! `loadContest`, which reads a contest's input as `gridwave judge` does.

use gridwave_judge::{Board, Problem};

use crate::error::{Error, Result};
use crate::grid;
use crate::reply::Reply;
use crate::value::{Call, Value};

/// Reads the input as the first of the problems that it fits.
pub fn read(call: &Call) -> Result<Reply> {
    let &Value::Bytes(bytes) = call.argument(0) else {
        let wanted = "a Blob, an ArrayBuffer or a Uint8Array";
        return Err(Error::expected("file", wanted, call.argument(0)));
    };
    let mut complaint = "has no map for these problems".to_owned();
    for number in call.argument(1).numbers("problems")?.iter() {
        let Some(problem) = Problem::find(&number.to_string()) else {
            let unknown = format_args!("has {number}, which `gridwave judge` does not list");
            return Err(Error::bad_value("problems", unknown));
        };
        if !problem.has_plain_boards() {
            let complaint = format_args!(
                "has {number}, whose keys or moving walls a grid can't hold; leave it out"
            );
            return Err(Error::bad_value("problems", complaint));
        }
        match problem.read(&mut { bytes }) {
            Ok(boards) if boards.is_empty() => {}
            Ok(boards) => return describe(*number, &boards),
            Err(cause) => complaint = format!("does not fit problem {number}: {cause}"),
        }
    }
    Err(Error::bad_value("file", complaint))
}

fn describe(problem: f64, boards: &[Board]) -> Result<Reply> {
    let board = &boards[0];
    let grid = (board.grid()).map_err(|cause| Error::bad_value("file", cause))?;
    let sources = Vec::from_iter(board.sources());
    Ok(Reply::record([
        ("problem", Reply::Number(problem)),
        ("maps", Reply::Number(boards.len() as f64)),
        ("grid", grid::to_data(&grid)?),
        ("start", Reply::cell(&grid, board.start())),
        ("goal", Reply::cell(&grid, board.goal())),
        ("sources", Reply::cells(&grid, &sources)?),
        ("budget", Reply::Number(board.budget as f64)),
    ]))
}
