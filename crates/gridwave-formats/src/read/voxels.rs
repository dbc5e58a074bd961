//! Moving AI voxel maps: `voxel X Y Z`, and then `x y z` for each wall.

use super::{Content, Request};
use crate::error::{bail, quoted};
use crate::samples::Samples;
use crate::terrain::Terrain;
use crate::text::{Line, Lines, parse_count};
use crate::{Format, Result, memory};

/// Whether a line looks like the header. Variants such as "rev_voxel" count, so that `read` can refuse them clearly.
pub fn starts_header(line: &Line) -> bool {
    header(line).is_some_and(|(word, _)| word.to_ascii_lowercase().ends_with("voxel"))
}

fn header<'a>(line: &Line<'a>) -> Option<(&'a str, [usize; 3])> {
    let (word, sides) = line.text.trim_start().split_once([' ', '\t'])?;
    Some((word, three_counts(sides)?))
}

fn three_counts(text: &str) -> Option<[usize; 3]> {
    let mut counts = text.split_whitespace().map(parse_count);
    let three = [counts.next()??, counts.next()??, counts.next()??];
    counts.next().is_none().then_some(three)
}

pub fn read(mut lines: Lines, request: &Request) -> Result<Content> {
    lines.skip_all(|line| !starts_header(line) && three_counts(line.text).is_none());
    let first = lines.next().as_ref().and_then(header);
    let Some((_, [cols, rows, layers])) =
        first.filter(|(word, _)| word.eq_ignore_ascii_case("voxel"))
    else {
        bail!(
            Format,
            "a .3dmap starts with \"voxel X Y Z\" and lists its walls, but this file has no such line"
        );
    };
    let all_rows = rows.saturating_mul(layers);
    let cells = request.limit.check(all_rows, cols)?;
    let (mut listed, mut terrain) = (memory::zeroed(cells)?, memory::with_capacity(cells)?);
    terrain.resize(cells, Terrain::Open);
    for line in lines.filled() {
        let index = match three_counts(line.text) {
            Some([x, y, z]) if x < cols && y < rows && z < layers => (z * rows + y) * cols + x,
            Some([x, y, z]) => bail!(
                Format,
                line: line.number,
                "line {line}: the voxel {x} {y} {z} is outside the header's size of {cols} {rows} {layers}; x, y and z count from 0"
            ),
            None => bail!(
                Format,
                line: line.number,
                "line {line}: {} is not a voxel; write x y z, with whole numbers from 0",
                quoted(line.text)
            ),
        };
        (listed[index], terrain[index]) = (1, Terrain::Wall);
    }
    Ok(Content {
        layers: Some(layers),
        terrain: Some(terrain),
        ..Content::numbers(Format::Voxels, all_rows, cols, Samples::bytes(listed))
    })
}
