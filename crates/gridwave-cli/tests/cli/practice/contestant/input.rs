//! Reads only what a judge could give: every blank in its place, and every number within its limits.

use std::ops::RangeInclusive;
use std::str::SplitTerminator;

/// Cells are `#`, `.`, `F` for what spreads, `S` and `G`. In 1194 they are as written, and in 2234 the sums.
pub struct Map {
    /// Layers, rows and columns.
    pub size: [usize; 3],
    pub budget: usize,
    pub cells: Vec<u8>,
}

impl Map {
    pub fn position(&self, cell: usize) -> [usize; 3] {
        let [_, rows, cols] = self.size;
        [cell / cols / rows, cell / cols % rows, cell % cols]
    }

    pub fn find(&self, symbol: u8) -> Vec<usize> {
        let all = 0..self.cells.len();
        all.filter(|&cell| self.cells[cell] == symbol).collect()
    }
}

type Lines<'a> = SplitTerminator<'a, char>;

/// A letter for each number of the header, the limits of the sides and of K, and the words for `#.FSG`.
type Format = (
    &'static str,
    RangeInclusive<usize>,
    RangeInclusive<usize>,
    &'static str,
);

fn format(problem: &str) -> Format {
    match problem {
        "2178" => ("rc", 2..=100, 0..=0, "01"),
        "14940" => ("rc", 2..=1000, 0..=0, "0 1 2"),
        "7576" => ("cr", 2..=1000, 0..=0, "-1 0 1"),
        "7569" => ("crl", 2..=100, 0..=0, "-1 0 1"),
        "6593" => ("lrc", 1..=30, 0..=0, "#.\0SE"),
        "4179" => ("rc", 1..=1000, 0..=0, "#.FJ"),
        "5427" => ("cr", 1..=1000, 0..=0, "#.*@"),
        "3055" => ("rc", 1..=50, 0..=0, "X.*SD"),
        "2206" | "16946" => ("rc", 1..=1000, 0..=0, "10"),
        "14442" => ("rck", 1..=1000, 1..=10, "10"),
        "1600" => ("k/cr", 1..=200, 0..=30, "1 0"),
        "1261" => ("cr", 1..=100, 0..=0, "10"),
        "2234" => ("cr", 1..=50, 0..=0, "0 1 2 3 4 5 6 7 8 9 10 11 12 13 14 15"),
        "6087" => ("cr", 1..=100, 0..=0, "*.C"),
        "1194" => ("rc", 1..=50, 0..=0, "#.01abcdefABCDEF"),
        "4991" => ("cr", 1..=20, 0..=0, "x.*o"),
        "16954" => ("", 8..=8, 0..=0, "#."),
        _ => panic!("no problem {problem}"),
    }
}

pub fn read(problem: &str, text: &str) -> Option<Vec<Map>> {
    let (mut lines, mut maps) = (text.split_terminator('\n'), Vec::new());
    if let "6593" | "4991" = problem {
        while lines.clone().next()? != if problem == "6593" { "0 0 0" } else { "0 0" } {
            maps.push(map(problem, &mut lines)?);
        }
        lines.next();
    } else {
        let count = match problem {
            "5427" => lines.next()?.parse().ok()?,
            _ => 1,
        };
        for _ in 0..count {
            maps.push(map(problem, &mut lines)?);
        }
    }
    let is_whole = text.ends_with('\n') && lines.next().is_none();
    (is_whole && (1..=100).contains(&maps.len())).then_some(maps)
}

fn map(problem: &str, lines: &mut Lines) -> Option<Map> {
    let (header, sides, budgets, symbols) = format(problem);
    let mut numbers = [1, 8, 8, 0];
    for letters in header.split_terminator('/') {
        let words: Vec<_> = lines.next()?.split(' ').collect();
        require(words.len() == letters.len())?;
        for (letter, word) in letters.chars().zip(words) {
            numbers["lrck".find(letter)?] = word.parse().ok()?;
        }
    }
    let [layers, rows, cols, budget] = numbers;
    require(sides.contains(&rows) && sides.contains(&cols) && budgets.contains(&budget))?;
    require((1..=*sides.end()).contains(&layers))?;
    let is_spaced = symbols.contains(' ');
    let (symbols, mut cells) = (words(symbols, is_spaced), Vec::new());
    for row in 1..=layers * rows {
        for word in words(lines.next()?, is_spaced) {
            let index = symbols.iter().position(|&symbol| symbol == word)?;
            cells.push(match problem {
                "2234" => index as u8,
                "1194" => word.as_bytes()[0],
                _ => b"#.FSG"[index],
            });
        }
        require(cells.len() == row * cols)?;
        if problem == "6593" && row % rows == 0 {
            require(lines.next()?.is_empty())?;
        }
    }
    Some(Map {
        size: [layers, rows, cols],
        budget,
        cells,
    })
}

fn words(line: &str, is_spaced: bool) -> Vec<&str> {
    match is_spaced {
        true => line.split(' ').collect(),
        false => line.matches(|_| true).collect(),
    }
}

fn require(holds: bool) -> Option<()> {
    holds.then_some(())
}
