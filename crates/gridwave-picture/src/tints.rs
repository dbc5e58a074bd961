//! Tints for areas, such as catchments, that tell neighbours apart.

use gridwave_formats::{Result, memory};

use super::block::{Block, Ground};
use super::{palette::TINTS, view::View};

/// Gives each area a tint that no neighbour has, if one is free. `blocks` holds every panel.
pub fn assign(blocks: &mut [Block], view: View) -> Result<()> {
    let borders = borders(blocks, view)?;
    let mut tints: Vec<(i32, u8)> = Vec::new();
    let tint_of = |tints: &[(i32, u8)], label: i32| {
        let place = tints.binary_search_by_key(&label, |&(label, _)| label);
        place.ok().map(|place| tints[place].1)
    };
    for touching in borders.chunk_by(|a, b| a.0 == b.0) {
        let mut uses = [0; TINTS];
        for tint in touching.iter().filter_map(|pair| tint_of(&tints, pair.1)) {
            uses[usize::from(tint)] += 1;
        }
        // Each area starts looking at a different tint. Otherwise most would get the first.
        let turn = (0..TINTS).map(|offset| (tints.len() + offset) % TINTS);
        let tint = turn.min_by_key(|&tint| uses[tint]).unwrap_or(0);
        memory::push(&mut tints, (touching[0].0, tint as u8))?;
    }
    for block in blocks {
        if let Ground::Area { label, tint } = &mut block.ground {
            *tint = tint_of(&tints, *label).unwrap_or(0);
        }
    }
    Ok(())
}

/// The pairs of areas that touch, sorted and with the higher label first. Each area is also paired
/// with itself, so that one without neighbours is listed too.
fn borders(blocks: &[Block], view: View) -> Result<Vec<(i32, i32)>> {
    let (width, mut pairs) = (view.x.blocks(), Vec::new());
    for panel in blocks.chunks(view.blocks()) {
        for (index, block) in panel.iter().enumerate() {
            let Some(label) = block.area() else { continue };
            let col = index % width;
            let below = index + width - col.min(1)..index + width + 1 + (width - 1 - col).min(1);
            for other in (index..index + 1 + (width - 1 - col).min(1)).chain(below) {
                if let Some(other) = panel.get(other).and_then(Block::area) {
                    let pair = (label.max(other), label.min(other));
                    if !pairs[pairs.len().saturating_sub(3)..].contains(&pair) {
                        memory::push(&mut pairs, pair)?;
                    }
                }
            }
        }
    }
    pairs.sort_unstable();
    pairs.dedup();
    Ok(pairs)
}
