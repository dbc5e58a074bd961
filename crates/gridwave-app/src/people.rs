//! The people that a request has.

use gridwave::{Headcount, People};
use gridwave_formats::Group;

use crate::Basemap;
use crate::text::{measured, rounded};

#[derive(Clone)]
pub enum Population {
    Evenly(f64),
    PerCell(Vec<f64>),
    /// As they were given, and as the library takes them.
    Groups(Vec<Group>, Vec<gridwave::Group>),
}

impl Population {
    pub fn of_groups(given: Vec<Group>) -> Self {
        let built = |given: &Group| {
            let mut group = gridwave::Group::new(given.count);
            if let Some(cells) = &given.place {
                group = group.within(cells.iter().copied());
            }
            if let Some((low, high)) = given.speed {
                group = group.speed(low, high);
            }
            if let Some((low, high)) = given.delay {
                group = group.delay(low, high);
            }
            given.exit.into_iter().fold(group, gridwave::Group::exit)
        };
        let groups = given.iter().map(built).collect();
        Population::Groups(given, groups)
    }

    /// The groups that a map's building file lists, if there are any.
    pub fn of_building(map: &Basemap) -> Option<Self> {
        let groups = &map.plan().people;
        (!groups.is_empty()).then(|| Self::of_groups(groups.clone()))
    }

    pub(crate) fn lend(&self) -> People<'_> {
        match self {
            Population::Evenly(count) => People::Evenly(*count),
            Population::PerCell(counts) => People::PerCell(counts),
            Population::Groups(_, groups) => People::Groups(groups),
        }
    }

    /// Whether some are spread wherever there is a way out.
    pub(crate) fn is_spread(&self) -> bool {
        match self {
            Population::Evenly(_) => true,
            Population::PerCell(_) => false,
            Population::Groups(groups, _) => groups.iter().any(|group| group.place.is_none()),
        }
    }

    pub(crate) fn total(&self) -> f64 {
        match self {
            Population::Evenly(count) => *count,
            Population::PerCell(counts) => counts.iter().filter(|count| !count.is_nan()).sum(),
            Population::Groups(groups, _) => groups.iter().map(|group| group.count as f64).sum(),
        }
    }

    pub(crate) fn describe(&self) -> String {
        let how = match self {
            Population::Evenly(_) => "spread evenly over the counted cells that have a way out",
            Population::PerCell(_) => "with a number for each cell",
            Population::Groups(..) => "in the groups that the table lists",
        };
        format!("{}, {how}", rounded(self.total()))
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
