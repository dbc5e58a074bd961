//! The flags whose values are places, and so can be read only with the map.

use gridwave::Cell;
use gridwave_app::options::{Form, Row, Value};
use gridwave_app::{Locator, Timetable};
use gridwave_formats::Place;

use crate::error::{Result, bail, flag};
use crate::schedule::Booking;
use crate::values;

/// One use of such a flag.
#[derive(Clone)]
pub enum Typed {
    Place(Place),
    Named(String, Place),
    Booking(Booking),
}

impl Typed {
    pub fn parse(form: Form, text: &str) -> Result<Typed> {
        Ok(match (form, text.split_once('=')) {
            (Form::Schedule, _) => Typed::Booking(Booking::parse(text)?),
            (Form::Named, Some((name, place))) if !name.is_empty() => {
                Typed::Named(name.into(), values::parsed(place)?)
            }
            (Form::Named, _) => bail!("it must be a name, = and a place, such as red=3,4"),
            _ => Typed::Place(values::parsed(text)?),
        })
    }

    pub fn places(&self) -> Vec<&Place> {
        match self {
            Typed::Place(place) | Typed::Named(_, place) => vec![place],
            Typed::Booking(booking) => booking.places(),
        }
    }
}

/// The value of an option, from all the uses of its flag.
pub fn locate(row: &Row, uses: &[Typed], locator: &mut Locator) -> Result<Value> {
    let (mut cells, mut named, mut timetable) =
        (Vec::<Cell>::new(), Vec::new(), Timetable::default());
    for typed in uses {
        match typed {
            Typed::Place(place) => {
                let found = locator.for_option(row, place)?;
                if row.form == Form::Stops && found.len() > 1 && place.file().is_none() {
                    let (flag, count) = (flag(row.name), found.len());
                    bail!(
                        "{flag} {place} names {count} cells, which have no order; give one at a time"
                    );
                }
                cells.try_reserve(found.len())?;
                cells.extend(found);
            }
            Typed::Named(name, place) => {
                named.push((name.clone(), locator.for_option(row, place)?))
            }
            Typed::Booking(booking) => booking.add_to(&mut timetable, row, locator)?,
        }
    }
    Ok(match row.form {
        Form::Named => Value::Named(named),
        Form::Schedule => Value::Schedule(timetable),
        _ => Value::Cells(cells),
    })
}
