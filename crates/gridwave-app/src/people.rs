//! The people that a request has.

use gridwave::{Headcount, People};

use crate::text::{measured, rounded};

#[derive(Clone)]
pub enum Population {
    Evenly(f64),
    PerCell(Vec<f64>),
}

impl Population {
    pub(crate) fn lend(&self) -> People<'_> {
        match self {
            Population::Evenly(count) => People::Evenly(*count),
            Population::PerCell(counts) => People::PerCell(counts),
        }
    }

    pub(crate) fn describe(&self) -> String {
        match self {
            Population::Evenly(count) => {
                format!(
                    "{}, spread evenly over the counted cells that have a way out",
                    rounded(*count)
                )
            }
            Population::PerCell(counts) => {
                let all = counts.iter().filter(|count| !count.is_nan()).sum();
                format!("{}, with a number for each cell", measured(all))
            }
        }
    }
}

pub(crate) fn people(count: f64) -> String {
    match measured(count) {
        one if one == "1" => "1 person".into(),
        count => format!("{count} people"),
    }
}

/// A sentence on those who are in no count, if there are any.
pub(crate) fn left_out(count: &Headcount) -> Option<String> {
    (count.left_out > 0.0).then(|| {
        format!(
            "Left out: {} in a wall, too near one, or outside",
            people(count.left_out)
        )
    })
}
