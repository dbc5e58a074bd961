//! Deflate blocks with Huffman codes and runs of one byte, but no search for other repeats.
//!
//! That is all that the high bytes of a field need, and no library at hand does it as quickly.

const END_OF_BLOCK: usize = 256;

/// There is a symbol for each byte, one for the end, and 29 for the lengths of runs.
const SYMBOLS: usize = 286;

/// A header has fewer than 8 bits for each symbol, with a few bytes around them.
const MOST_HEADER_BYTES: usize = SYMBOLS + 16;

const LONGEST_RUN: usize = 258;

/// Runs are looked for in words of this many bytes.
const WORD: usize = 8;

/// The order in which a block's header lists the code for its codes' lengths.
const HEADER_ORDER: [usize; 19] = [
    16, 17, 18, 0, 8, 7, 9, 6, 10, 5, 11, 4, 12, 3, 13, 2, 14, 1, 15,
];

/// Some bits, of which the lowest is written first.
#[derive(Clone, Copy, Default)]
struct Code {
    bits: u16,
    length: u8,
}

/// Writes bits into room that is a word longer than they need.
struct Bits<'a> {
    room: &'a mut [u8],
    /// The whole bytes so far, and the bits after them.
    bytes: usize,
    waiting: u64,
    count: u32,
}

impl Bits<'_> {
    /// It takes up to 56 bits. Storing a whole word each time spares a branch that can't be predicted.
    #[inline(always)]
    fn put(&mut self, bits: u64, length: u32) {
        self.waiting |= bits << self.count;
        self.count += length;
        self.room[self.bytes..][..WORD].copy_from_slice(&self.waiting.to_le_bytes());
        self.bytes += self.count as usize / 8;
        (self.waiting, self.count) = (self.waiting >> (self.count / 8 * 8), self.count % 8);
    }

    #[inline(always)]
    fn put_codes<const N: usize>(&mut self, codes: [Code; N]) {
        let (mut bits, mut length) = (0, 0);
        for code in codes {
            bits |= u64::from(code.bits) << length;
            length += u32::from(code.length);
        }
        self.put(bits, length);
    }
}

/// Adds a block that is not the stream's last, and then the three bits that start the `next` block.
/// Zeros fill the last byte.
pub fn add_block(bytes: &[u8], next: u8, stream: &mut Vec<u8>) {
    let stretches: Vec<_> = stretches(bytes).collect();
    let counts = count_symbols(&stretches);
    let codes = codes_for(&counts, 15);
    // A run's symbol has up to six more bits after it.
    let bits =
        |symbol: usize| usize::from(codes[symbol].length) + 6 * usize::from(symbol > END_OF_BLOCK);
    let most_bits: usize = (0..SYMBOLS)
        .map(|symbol| counts[symbol] * bits(symbol))
        .sum();
    let start = stream.len();
    stream.resize(start + most_bits / 8 + MOST_HEADER_BYTES + WORD, 0);
    let mut out = Bits {
        room: stream,
        bytes: start,
        waiting: 0,
        count: 0,
    };
    put_header(&codes, &mut out);
    let code = |byte: u8| codes[usize::from(byte)];
    for (literals, run) in stretches {
        let (triples, rest) = literals.as_chunks();
        for &[first, second, third] in triples {
            out.put_codes([code(first), code(second), code(third)]);
        }
        for &byte in rest {
            out.put_codes([code(byte)]);
        }
        if run > 0 {
            let (symbol, extra, length) = run_symbol(run);
            out.put_codes([codes[symbol]]);
            // The distance of 1 follows as a single 0.
            out.put(extra, length + 1);
        }
    }
    out.put_codes([codes[END_OF_BLOCK]]);
    out.put(next.into(), 3);
    let end = out.bytes + usize::from(out.count > 0);
    stream.truncate(end);
}

fn count_symbols(stretches: &[(&[u8], usize)]) -> [usize; SYMBOLS] {
    // With two tables, a byte that repeats does not wait for its last count to be stored.
    let [mut counts, mut others] = [[0; SYMBOLS]; 2];
    counts[END_OF_BLOCK] = 1;
    for &(literals, run) in stretches {
        let (pairs, rest) = literals.as_chunks();
        for &[one, other] in pairs {
            counts[usize::from(one)] += 1;
            others[usize::from(other)] += 1;
        }
        if let &[byte] = rest {
            counts[usize::from(byte)] += 1;
        }
        if run > 0 {
            counts[run_symbol(run).0] += 1;
        }
    }
    std::array::from_fn(|symbol| counts[symbol] + others[symbol])
}

/// Cuts bytes into literals, each with the number of times that the byte before then repeats.
#[inline(always)]
fn stretches(bytes: &[u8]) -> impl Iterator<Item = (&[u8], usize)> {
    let repeats = |at: usize| bytes[at..].first_chunk() == Some(&[bytes[at - 1]; WORD]);
    let mut next = 0;
    std::iter::from_fn(move || {
        let first = Some(next).filter(|&next| next < bytes.len())?;
        let mut places = (first.max(1)..bytes.len()).step_by(WORD);
        let Some(mut start) = places.find(|&at| repeats(at)) else {
            next = bytes.len();
            return Some((&bytes[first..], 0));
        };
        next = start + WORD;
        while start > first.max(1) && bytes[start - 2] == bytes[start] {
            start -= 1;
        }
        let last = bytes.len().min(start + LONGEST_RUN);
        while next + WORD <= last && repeats(next) {
            next += WORD;
        }
        while next < last && bytes[next] == bytes[start] {
            next += 1;
        }
        Some((&bytes[first..start], next - start))
    })
}

/// The symbol for a run's length, the extra bits that follow it, and how many those are.
fn run_symbol(run: usize) -> (usize, u64, u32) {
    if run == LONGEST_RUN {
        return (SYMBOLS - 1, 0, 0);
    }
    let beyond = run - 3;
    let length = beyond.ilog2().saturating_sub(2);
    let symbol = END_OF_BLOCK + 1 + 4 * length as usize + (beyond >> length);
    (symbol, beyond as u64 % (1 << length), length)
}

#[inline(always)]
fn put_header(codes: &[Code; SYMBOLS], out: &mut Bits) {
    // A reader may insist on two distances, though only the first is used.
    let lengths = || (codes.iter().map(|code| usize::from(code.length))).chain([1, 1]);
    let mut counts = [0; HEADER_ORDER.len()];
    lengths().for_each(|length| counts[length] += 1);
    let header = codes_for(&counts, 7);
    out.put(0b100, 3);
    out.put(SYMBOLS as u64 - 257, 5);
    out.put(1, 5);
    out.put(HEADER_ORDER.len() as u64 - 4, 4);
    for symbol in HEADER_ORDER {
        out.put(header[symbol].length.into(), 3);
    }
    for length in lengths() {
        out.put_codes([header[length]]);
    }
}

/// Canonical codes of at most `longest` bits. At least two symbols must occur.
fn codes_for<const N: usize>(counts: &[usize; N], longest: u8) -> [Code; N] {
    let mut used: Vec<(usize, usize)> = (counts.iter().copied().zip(0..))
        .filter(|&(count, _)| count > 0)
        .collect();
    used.sort_unstable();
    // Counts that are more alike give a shallower tree.
    let depths = (0..usize::BITS)
        .map(|shift| depths_of(used.iter().map(|&(count, _)| (count >> shift).max(1))))
        .find(|depths| depths.iter().all(|&depth| depth <= longest))
        .expect("equal counts give short codes");
    let (mut codes, mut next) = ([Code::default(); N], [0_u32; 16]);
    for (&(_, symbol), &depth) in used.iter().zip(&depths) {
        codes[symbol].length = depth;
        next[usize::from(depth)] += 1;
    }
    let mut first = 0;
    for slot in &mut next {
        (*slot, first) = (first, 2 * (first + *slot));
    }
    for code in codes.iter_mut().filter(|code| code.length > 0) {
        let next = &mut next[usize::from(code.length)];
        code.bits = (*next as u16).reverse_bits() >> (16 - code.length);
        *next += 1;
    }
    codes
}

/// The depth of each leaf in Huffman's tree, for counts in rising order.
fn depths_of(counts: impl Iterator<Item = usize>) -> Vec<u8> {
    let mut weights: Vec<usize> = counts.collect();
    let leaves = weights.len();
    let mut parents = vec![0; 2 * leaves - 1];
    // Inner nodes are made in rising order too, so the lightest node heads one of the two lists.
    let (mut leaf, mut inner) = (0, leaves);
    for node in leaves..parents.len() {
        let mut weight = 0;
        for _ in 0..2 {
            let takes_leaf = leaf < leaves && (inner == node || weights[leaf] <= weights[inner]);
            let child = if takes_leaf { &mut leaf } else { &mut inner };
            (parents[*child], weight) = (node, weight + weights[*child]);
            *child += 1;
        }
        weights.push(weight);
    }
    let mut depths = vec![0; parents.len()];
    for node in (0..parents.len() - 1).rev() {
        depths[node] = depths[parents[node]] + 1;
    }
    depths.truncate(leaves);
    depths
}
