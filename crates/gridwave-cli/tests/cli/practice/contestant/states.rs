//! Brute force for the problems with thin walls, turns, keys, errands and time, with a place for each mistake.

use std::collections::VecDeque;

use super::input::Map;
use super::search::{NEVER, Search};

/// The steps across the walls that count 1, 2, 4 and 8.
const SIDES: [[isize; 3]; 4] = [[0, 0, -1], [0, -1, 0], [0, 0, 1], [0, 1, 0]];

/// Whether the castle's edge is wall, and both cells have each wall between them.
pub fn walls_agree(map: &Map) -> bool {
    let search = Search { map, mistake: "" };
    let has = |cell: usize, side: usize| map.cells[cell] >> (side % 4) & 1 == 1;
    let agrees = |cell, side| {
        has(cell, side)
            == search
                .across(cell, side)
                .is_none_or(|next| has(next, side + 2))
    };
    (0..map.cells.len()).all(|cell| (0..4).all(|side| agrees(cell, side)))
}

impl Search<'_> {
    fn across(&self, cell: usize, side: usize) -> Option<usize> {
        self.moved(cell, [SIDES[side]].into_iter()).next()
    }

    /// The cells that can be reached from some, if the walls stay.
    fn room(&self, mut stack: Vec<usize>) -> Vec<usize> {
        let (mut is_seen, mut room) = (vec![false; self.map.cells.len()], Vec::new());
        while let Some(cell) = stack.pop() {
            if !std::mem::replace(&mut is_seen[cell], true) {
                room.push(cell);
                let open = (0..4).filter(|side| self.map.cells[cell] >> side & 1 == 0);
                stack.extend(open.filter_map(|side| self.across(cell, side)));
            }
        }
        room
    }

    /// Floods from each cell, and from both sides of each wall.
    pub fn castle(&self) -> [usize; 3] {
        let (mut sizes, mut count) = (vec![0; self.map.cells.len()], 0);
        for cell in 0..sizes.len() {
            if sizes[cell] == 0 {
                let room = self.room(vec![cell]);
                room.iter().for_each(|&cell| sizes[cell] = room.len());
                count += 1;
            }
        }
        let sides = if self.mistake == "only-side-walls" {
            2..3
        } else {
            2..4
        };
        let walls = (0..sizes.len()).flat_map(|cell| sides.clone().map(move |side| (cell, side)));
        let walls = walls.filter(|&(cell, side)| self.map.cells[cell] >> side & 1 == 1);
        let pairs = walls.filter_map(|(cell, side)| Some((cell, self.across(cell, side)?)));
        let joined = pairs.map(|(one, other)| match self.mistake {
            "counts-twice" => sizes[one] + sizes[other],
            "tells-rooms-by-size" if sizes[one] == sizes[other] => 0,
            _ => self.room(vec![one, other]).len(),
        });
        let joined = joined.max().unwrap_or(0);
        [count, sizes.into_iter().max().unwrap(), joined]
    }

    /// Sends a beam each way from every cell that one more mirror lights.
    pub fn mirrors(&self) -> usize {
        let (ends, mut beams) = (self.map.find(b'F'), vec![NEVER; self.map.cells.len()]);
        let mut queue = VecDeque::from([ends[0]]);
        beams[ends[0]] = 0;
        while let Some(from) = self.take(&mut queue) {
            for side in 0..4 {
                let mut cell = from;
                while let Some(next) = self.across(cell, side).filter(|&next| !self.is_wall(next)) {
                    if beams[next] == NEVER {
                        beams[next] = beams[from] + 1;
                        queue.push_back(next);
                    } else if self.mistake == "one-visited-flag" {
                        break;
                    }
                    cell = next;
                }
            }
        }
        if beams[ends[1]] == NEVER {
            NEVER
        } else {
            beams[ends[1]] - 1
        }
    }

    /// The fewest moves over pairs of a cell and a set. `enter` gives the set after a step, if that is allowed.
    fn with_sets(
        &self,
        start: usize,
        enter: impl Fn(usize, usize) -> Option<usize>,
        is_done: impl Fn(usize, usize) -> bool,
    ) -> usize {
        let mut is_seen = vec![false; self.map.cells.len() << 10];
        let mut queue = VecDeque::from([(start, 0, 0)]);
        while let Some((cell, set, moves)) = self.take(&mut queue) {
            let flag = if self.mistake == "one-visited-flag" {
                0
            } else {
                set
            };
            if is_done(cell, set) {
                return moves;
            } else if !std::mem::replace(&mut is_seen[cell << 10 | flag], true) {
                let open = self.beside(cell).filter(|&next| !self.is_wall(next));
                queue.extend(open.filter_map(|next| Some((next, enter(next, set)?, moves + 1))));
            }
        }
        NEVER
    }

    pub fn keys(&self) -> usize {
        let enter = |cell: usize, keys: usize| match (self.map.cells[cell], self.mistake) {
            (key @ b'a'..=b'f', "toggles-keys") => Some(keys ^ 1 << (key - b'a')),
            (b'f', "five-keys") => Some(keys),
            (key @ b'a'..=b'f', _) => Some(keys | 1 << (key - b'a')),
            (b'A'..=b'F', "any-key") => (keys != 0).then_some(keys),
            (door @ b'A'..=b'F', _) => (keys >> (door - b'A') & 1 == 1).then_some(keys),
            _ => Some(keys),
        };
        let mut exits = self.map.find(b'1');
        if self.mistake == "only-one-exit" {
            exits.truncate(1);
        }
        self.with_sets(self.map.find(b'0')[0], enter, |cell, _| {
            exits.contains(&cell)
        })
    }

    pub fn tour(&self) -> usize {
        let (mut cell, mut dirt) = (self.map.find(b'S')[0], self.map.find(b'F'));
        if self.mistake != "nearest-first" {
            let bit = |cell| {
                dirt.iter()
                    .position(|&dirty| dirty == cell)
                    .map_or(0, |at| 1 << at)
            };
            return self.with_sets(
                cell,
                |cell, set| Some(set | bit(cell)),
                |_, set| set + 1 == 1 << dirt.len(),
            );
        }
        let mut moves = 0_usize;
        while !dirt.is_empty() {
            let steps = self.steps(&[cell], |_, _| true);
            cell = dirt.remove((0..dirt.len()).min_by_key(|&at| steps[dirt[at]]).unwrap());
            moves = moves.saturating_add(steps[cell]);
        }
        moves
    }

    /// Plays all moves at once, second by second, for long after the last wall has gone.
    pub fn outlives_the_walls(&self) -> bool {
        let (mut walls, mut places) = (self.map.cells.clone(), vec![56]);
        for _ in 0..30 {
            let steps =
                (0..9)
                    .map(|step| [0, step / 3 - 1, step % 3 - 1])
                    .filter(|&[_, down, right]| match self.mistake {
                        "never-stays" => (down, right) != (0, 0),
                        "no-diagonals" => down * right == 0,
                        _ => true,
                    });
            places = Vec::from_iter(
                places
                    .iter()
                    .flat_map(|&cell| self.moved(cell, steps.clone())),
            );
            places.retain(|&cell| walls[cell] == b'.' || self.mistake == "swaps-with-a-wall");
            walls = [&[b'.'; 8], &walls[..56]].concat();
            places.retain(|&cell| walls[cell] == b'.');
            places.sort_unstable();
            places.dedup();
            if places.contains(&7) {
                return true;
            }
        }
        false
    }
}
