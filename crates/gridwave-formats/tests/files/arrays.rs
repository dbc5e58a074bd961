//! .npy files.

use gridwave_formats::ReadOptions;

use crate::support::*;

#[test]
fn every_numeric_dtype_reads_in_both_byte_orders_and_layouts() {
    type Encode = fn(u8) -> Vec<u8>;
    let dtypes: [(&str, Encode); 11] = [
        ("u1", |n| vec![n]),
        ("i1", |n| vec![n]),
        ("u2", |n| u16::from(n).to_le_bytes().into()),
        ("i2", |n| i16::from(n).to_le_bytes().into()),
        ("u4", |n| u32::from(n).to_le_bytes().into()),
        ("i4", |n| i32::from(n).to_le_bytes().into()),
        ("u8", |n| u64::from(n).to_le_bytes().into()),
        ("i8", |n| i64::from(n).to_le_bytes().into()),
        ("f2", |n| half::f16::from(n).to_le_bytes().into()),
        ("f4", |n| f32::from(n).to_le_bytes().into()),
        ("f8", |n| f64::from(n).to_le_bytes().into()),
    ];
    for (name, encode) in dtypes {
        for (fortran, numbers) in [(false, [1, 9, 2, 3, 4, 5]), (true, [1, 3, 9, 4, 2, 5])] {
            let little: Vec<u8> = numbers.into_iter().flat_map(encode).collect();
            let big: Vec<u8> = numbers
                .into_iter()
                .flat_map(|n| encode(n).into_iter().rev())
                .collect();
            for (order, data) in [('<', little), ('>', big)] {
                assert_reads(
                    npy(&format!("'{order}{name}'"), fortran, "(2, 3)", &data),
                    &costs(),
                    "1 9 2/3 4 5",
                );
            }
        }
    }
}

#[test]
fn a_tall_fortran_array_is_transposed_whole() {
    let (rows, cols) = (150, 3);
    let data: Vec<u8> = (0..cols)
        .flat_map(|col| (0..rows).flat_map(move |row: u16| (row * cols + col).to_le_bytes()))
        .collect();
    let map = read_with(npy("'<u2'", true, "(150, 3)", &data), &costs()).unwrap();
    assert_eq!(
        map.grid().to_costs().unwrap(),
        (0..rows * cols).map(f64::from).collect::<Vec<_>>()
    );
}

#[test]
fn values_keep_their_sign_and_their_type() {
    assert_reads(
        npy("'|u1'", false, "(1, 4)", &[1, 200, 200, 1]),
        &costs(),
        "1 200 200 1",
    );
    assert_refused(
        read(npy("'|i1'", false, "(1, 2)", &[1, 251])),
        "cell (0, 1) holds -5",
    );
    assert_reads(
        npy("'|b1'", false, "(1, 3)", &[1, 0, 1]),
        &ReadOptions::default(),
        ".#.",
    );
    let tenths = [0.1_f32.to_le_bytes(), 0.2_f32.to_le_bytes()].concat();
    assert_reads(
        npy("'<f4'", false, "(1, 2)", &tenths),
        &walls(&["0.1"]),
        "#.",
    );
}

#[test]
fn other_arrays_are_refused_by_name() {
    for (descr, shape, words) in [
        ("'|O'", "(1, 2)", "pickled"),
        ("'<c16'", "(1, 2)", "dtype '<c16'"),
        ("'<U1'", "(1, 2)", "dtype '<U1'"),
        ("[('a', '<i4')]", "(1, 2)", "records"),
        ("'|u1'", "(4,)", "shape [4]"),
        ("'|u1'", "(2, 2, 3, 1)", "shape [2, 2, 3, 1]"),
        ("'|u1'", "(0, 3)", "no cells"),
        ("'|u1'", "(4294967296, 4294967296)", "no file could hold"),
        ("'<f8'", "(3, 3)", "truncated"),
    ] {
        assert_refused(read(npy(descr, false, shape, &[1; 64])), words);
    }
}

#[test]
fn every_16_bit_float_keeps_its_value() {
    let data: Vec<u8> = (0..=u16::MAX).flat_map(u16::to_le_bytes).collect();
    let ours = numbers(npy("'<f2'", false, "(256, 256)", &data));
    for (bits, ours) in (0..=u16::MAX).zip(ours) {
        let theirs = f64::from(half::f16::from_bits(bits));
        assert!(ours == theirs || ours.is_nan() && theirs.is_nan(), "{bits}");
    }
}

#[test]
fn python_2_wrote_long_integers_in_the_shape() {
    let file = npy("'|b1'", false, "(2L, 3L)", &[1, 0, 1, 1, 1, 0]);
    assert_reads(file, &ReadOptions::default(), ".#./..#");
}
