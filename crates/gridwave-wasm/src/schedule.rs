//! Adding to a schedule.

use gridwave_app::{Entry, Spots, Timetable};
use gridwave_formats::{Position, memory};

use crate::error::{Error, Result};
use crate::reply::Reply;
use crate::value::{Call, Value, each};

pub fn add(timetable: &mut Timetable, call: &Call) -> Result<Reply> {
    let time = |index, name| match call.argument(index) {
        Value::Missing => Ok(None),
        time => time.number(name).map(Some),
    };
    let entries = match (call.name, call.argument(0)) {
        ("reserve", _) if matches!(call.argument(1), Value::Missing) => {
            let complaint = "must be one with `times`; find it with route(), and not at any angle";
            return Err(Error::bad_value("route", complaint));
        }
        ("reserve", cells) => {
            let times = call.argument(1).numbers("route")?.into();
            vec![Entry::Route(positions(cells, "route")?, times)]
        }
        (_, place) => {
            let (start, every) = (call.argument(1).number("start")?, time(3, "every")?);
            let end = time(2, "end")?.unwrap_or(f64::INFINITY);
            let block = |spots| {
                Ok(Entry::Block {
                    spots,
                    start,
                    end,
                    every,
                })
            };
            match (place, place.items().first()) {
                (Value::Bytes(mask), _) => {
                    let picked = memory::collect((0..mask.len()).filter(|&at| mask[at] != 0))?;
                    vec![block(Spots::Mask(picked, vec![mask.len()]))?]
                }
                (_, Some(Value::Text(_))) => each(place.items(), |text| {
                    block(Spots::named(text.text("place")?)?)
                })?,
                _ => vec![block(Spots::Listed(positions(place, "place")?))?],
            }
        }
    };
    timetable.add(entries)?;
    Ok(Reply::Null)
}

fn positions(cells: &Value, name: &str) -> Result<Vec<Position>> {
    let cells = match cells.items().first() {
        Some(Value::Number(_)) => std::slice::from_ref(cells),
        _ => cells.items(),
    };
    each(cells, |cell| {
        let position = Position::new(&each(cell.items(), |index| index.size(name))?);
        position
            .ok_or_else(|| Error::bad_value(name, "must be [row, col] or [layer, row, col] cells"))
    })
}
