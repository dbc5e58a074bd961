//! Deflate blocks with Huffman codes and runs of one byte, but no search for other repeats.
//!
//! That is all that the high bytes of a field need, and no library at hand does it as quickly.

const END_OF_BLOCK: usize = 256;

/// There is a symbol for each byte, one for the end, and 29 for the lengths of runs.
const SYMBOLS: usize = 286;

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

/// Adds bits to a stream.
pub struct Bits<'a> {
    stream: &'a mut Vec<u8>,
    waiting: u64,
    count: u32,
}

impl<'a> Bits<'a> {
    pub fn after(stream: &'a mut Vec<u8>) -> Bits<'a> {
        Bits {
            stream,
            waiting: 0,
            count: 0,
        }
    }

    /// It takes up to 32 bits.
    #[inline(always)]
    pub fn put(&mut self, bits: u64, length: u32) {
        self.waiting |= bits << self.count;
        self.count += length;
        if self.count >= 32 {
            self.stream.extend((self.waiting as u32).to_le_bytes());
            (self.waiting, self.count) = (self.waiting >> 32, self.count - 32);
        }
    }

    #[inline(always)]
    fn put_code(&mut self, code: Code) {
        self.put(code.bits.into(), code.length.into());
    }

    /// Fills the last byte with zeros.
    pub fn finish(self) {
        let bytes = self.count.div_ceil(8) as usize;
        self.stream.extend(&self.waiting.to_le_bytes()[..bytes]);
    }
}

/// Adds a block that is not the stream's last.
#[inline(always)]
pub fn put_block(bytes: &[u8], out: &mut Bits) {
    let mut counts = [0; SYMBOLS];
    counts[END_OF_BLOCK] = 1;
    for (literals, run) in stretches(bytes) {
        for &byte in literals {
            counts[usize::from(byte)] += 1;
        }
        if run > 0 {
            counts[run_symbol(run).0] += 1;
        }
    }
    let codes = codes_for(&counts, 15);
    put_header(&codes, out);
    for (literals, run) in stretches(bytes) {
        let (pairs, rest) = literals.as_chunks::<2>();
        for pair in pairs {
            let [one, other] = pair.map(|byte| codes[usize::from(byte)]);
            let bits = u64::from(one.bits) | u64::from(other.bits) << one.length;
            out.put(bits, (one.length + other.length).into());
        }
        if let &[byte] = rest {
            out.put_code(codes[usize::from(byte)]);
        }
        if run > 0 {
            let (symbol, extra, length) = run_symbol(run);
            out.put_code(codes[symbol]);
            // The distance of 1 follows as a single 0.
            out.put(extra, length + 1);
        }
    }
    out.put_code(codes[END_OF_BLOCK]);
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
        out.put_code(header[length]);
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
