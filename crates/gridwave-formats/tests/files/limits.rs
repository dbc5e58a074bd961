//! Truncated files, sizes that lie, and too little memory.

use std::io::Cursor;

use gridwave_formats::ReadOptions;
use tiff::encoder::{Compression, TiffEncoder, colortype::Gray8};

use crate::support::*;

fn tiff(compression: Compression) -> Vec<u8> {
    let mut bytes = Cursor::new(Vec::new());
    TiffEncoder::new(&mut bytes)
        .unwrap()
        .with_compression(compression)
        .write_image::<Gray8>(4, 3, &[200; 12])
        .unwrap();
    bytes.into_inner()
}

/// Maps of 3 x 4 in each format that states its size.
fn sized_files() -> Vec<Vec<u8>> {
    vec![
        b"type octile\nheight 3\nwidth 4\nmap\n....\n....\n....".to_vec(),
        asc(3, 4, "1 1 1 1\n1 1 1 1\n1 1 1 1").into_bytes(),
        npy("'|u1'", false, "(3, 4)", &[1; 12]),
        png(
            4,
            3,
            png::ColorType::Grayscale,
            png::BitDepth::Eight,
            &[200; 12],
        ),
        bmp(4, 3, image::ExtendedColorType::Rgb8, &[200; 36]),
        [&b"P5 4 3 255\n"[..], &[200; 12]].concat(),
        b"P2 4 3 1\n1 1 1 1\n1 1 1 1\n1 1 1 1".to_vec(),
        tiff(Compression::Uncompressed),
        tiff(Compression::Lzw),
    ]
}

#[test]
fn a_file_cut_anywhere_is_refused() {
    for file in sized_files() {
        let options = ReadOptions {
            format: Some(read(&file).unwrap().format()),
            ..ReadOptions::default()
        };
        for length in 0..file.len() {
            assert!(
                read_with(&file[..length], &options).is_err(),
                "{length} bytes of {:?}",
                String::from_utf8_lossy(&file)
            );
            // A few bytes are a character map in their own right.
            assert!(
                length < 11 || read(&file[..length]).is_err(),
                "{length} bytes of {:?}",
                String::from_utf8_lossy(&file)
            );
        }
    }
}

#[test]
fn max_cells_holds_for_every_format() {
    let unsized_files = [
        "....\n....\n....",
        "1111\n1111\n1111",
        "1 1 1 1\n1 1 1 1\n1 1 1 1",
    ]
    .map(Vec::from);
    let at_most = |cells| ReadOptions {
        max_cells: Some(cells),
        ..ReadOptions::default()
    };
    for file in sized_files().into_iter().chain(unsized_files) {
        assert_eq!(
            read_with(&file, &at_most(12)).unwrap().grid().open_count(),
            12
        );
        assert_refused(read_with(&file, &at_most(11)), "`max_cells`");
    }
}

#[cfg(target_os = "linux")]
mod under_a_memory_cap {
    use std::process::Command;

    use gridwave_formats::{ErrorKind, Input, read_map};

    use super::*;

    /// Runs the calling test again in a process capped at 1 GiB. True in that process.
    fn is_capped() -> bool {
        if std::env::var_os("GRIDWAVE_TEST_IS_CAPPED").is_some() {
            return true;
        }
        let output = Command::new("sh")
            .args(["-c", "ulimit -v 1048576 && exec \"$0\" --exact \"$1\""])
            .arg(std::env::current_exe().unwrap())
            .arg(std::thread::current().name().unwrap())
            .env("GRIDWAVE_TEST_IS_CAPPED", "1")
            // Otherwise glibc serves the test's thread from a reserve that the cap has counted already.
            .env("MALLOC_ARENA_MAX", "1")
            .env("MALLOC_MMAP_THRESHOLD_", "65536")
            .output()
            .unwrap();
        assert!(
            String::from_utf8_lossy(&output.stdout).contains("ok. 1 passed"),
            "{output:?}"
        );
        false
    }

    /// Small files whose headers claim `side` x `side` cells.
    fn liars(side: u32) -> Vec<Vec<u8>> {
        let mut png = Vec::new();
        png::Encoder::new(&mut png, side, side)
            .write_header()
            .unwrap()
            .write_chunk(png::chunk::IDAT, &[0; 16])
            .unwrap();
        let mut bmp = bmp(4, 3, image::ExtendedColorType::Rgb8, &[200; 36]);
        bmp[18..26].copy_from_slice(&[side.to_le_bytes(); 2].concat());
        let lying_tiff = |compression| {
            let mut bytes = tiff(compression);
            // The entries for the width, the height and the rows of a strip: one LONG each.
            for tag in [256_u16, 257, 278] {
                let entry = [
                    &tag.to_ne_bytes()[..],
                    &4_u16.to_ne_bytes(),
                    &1_u32.to_ne_bytes(),
                ]
                .concat();
                let at = bytes.windows(8).position(|window| window == entry).unwrap() + 8;
                bytes[at..at + 4].copy_from_slice(&side.to_ne_bytes());
            }
            bytes
        };
        vec![
            format!("type octile\nheight {side}\nwidth {side}\nmap\n....").into_bytes(),
            asc(side as usize, side as usize, "1 2 3 4").into_bytes(),
            npy("'<f8'", false, &format!("({side}, {side})"), &[0; 32]),
            format!("P5 {side} {side} 65535\n1234").into_bytes(),
            png,
            bmp,
            lying_tiff(Compression::Uncompressed),
            lying_tiff(Compression::Lzw),
        ]
    }

    #[test]
    fn a_header_that_lies_is_refused_before_any_allocation() {
        if is_capped() {
            liars(32_768)
                .into_iter()
                .for_each(|file| assert_refused(read(file), "too short to hold them"));
            liars(65_535)
                .into_iter()
                .for_each(|file| assert_refused(read(file), "`max_cells`"));
            assert_refused(
                read("type octile\nheight 65536\nwidth 65536\nmap\n...."),
                "`max_cells`",
            );
            assert_refused(read("65536 65536\n..\n.."), "header");
        }
    }

    /// Reserves all the memory that the cap allows, except for about `spared` bytes.
    fn ballast(spared: usize) -> Vec<u8> {
        let fits = |bytes: usize| {
            std::hint::black_box(&mut Vec::<u8>::new())
                .try_reserve_exact(bytes)
                .is_ok()
        };
        let bits = (12..31).rev().map(|power| 1 << power);
        let most = bits.fold(0, |sum, bit| if fits(sum + bit) { sum + bit } else { sum });
        Vec::with_capacity(most - spared)
    }

    /// A map of about 2^18 cells in each format. The wide ones strain the decoders' row buffers.
    fn large_files(folder: &Folder) -> Vec<std::path::PathBuf> {
        const SIDE: usize = 512;
        let (side, greys) = (SIDE as u32, vec![200; SIDE * SIDE]);
        let table = |cell: &str| (cell.repeat(SIDE) + "\n").repeat(SIDE);
        let mut jpeg = Vec::new();
        image::codecs::jpeg::JpegEncoder::new(&mut jpeg)
            .encode(&greys, 32_768, 8, image::ExtendedColorType::L8)
            .unwrap();
        let mut lzw = Cursor::new(Vec::new());
        let mut encoder = TiffEncoder::new(&mut lzw)
            .unwrap()
            .with_compression(Compression::Lzw);
        encoder.write_image::<Gray8>(side, side, &greys).unwrap();
        folder.file(
            "0.aux.xml",
            "<PAMDataset><PAMRasterBand band='1'><Scale>2</Scale></PAMRasterBand></PAMDataset>",
        );
        let files = [
            lzw.into_inner(),
            jpeg,
            png(
                side * side,
                1,
                png::ColorType::Rgba,
                png::BitDepth::Eight,
                &greys.repeat(4),
            ),
            bmp(side, side, image::ExtendedColorType::L8, &greys),
            npy("'<u2'", true, "(512, 512)", &greys.repeat(2)),
            table("F").into(),
            table("F,").into(),
            format!("\u{feff}{}", table("2.5 "))
                .encode_utf16()
                .flat_map(u16::to_le_bytes)
                .collect(),
            asc(SIDE, SIDE, &table("2.5 ")).into(),
        ];
        let paths = files
            .iter()
            .enumerate()
            .map(|(index, file)| folder.file(&index.to_string(), file));
        let yaml = format!("notes: [{}]", "a,".repeat(10_000));
        paths
            .chain([ros(folder, format!("P2 512 512 9 {}", table("9 ")), &yaml)])
            .collect()
    }

    #[test]
    fn every_cap_gives_a_map_or_an_error() {
        if !is_capped() {
            return;
        }
        let folder = Folder::new();
        for path in large_files(&folder) {
            let attempt = |spared| {
                let _ballast = std::hint::black_box(ballast(spared));
                let map = read_map(Input::Path(&path), &ReadOptions::default())?;
                map.marked(gridwave_formats::Marker::Fire)
                    .map(|_| map.grid().open_count())
            };
            let mut results = (1..100).map(|step| attempt(step * 400_000));
            assert_eq!(
                results.next().unwrap().unwrap_err().kind(),
                ErrorKind::OutOfMemory
            );
            let last = results.find(
                |result| !matches!(result, Err(error) if error.kind() == ErrorKind::OutOfMemory),
            );
            assert_eq!(last.unwrap().unwrap(), 1 << 18, "{path:?}");
        }
    }

    #[test]
    fn a_refused_allocation_is_an_error() {
        if is_capped() {
            // Short rows are padded, so this small file is a true map of 2^30 cells.
            let padded = format!("#{}#\n{}", " ".repeat(32_766), "#\n".repeat(32_767));
            assert_eq!(read(padded).unwrap_err().kind(), ErrorKind::OutOfMemory);

            let folder = Folder::new();
            for (shape, kind) in [
                ("(32768, 32768)", ErrorKind::OutOfMemory),
                ("(32768, 65536)", ErrorKind::TooLarge),
            ] {
                let path = folder.file("sparse.npy", npy("'|u1'", false, shape, &[]));
                std::fs::File::options()
                    .write(true)
                    .open(&path)
                    .unwrap()
                    .set_len(3 << 30)
                    .unwrap();
                assert_eq!(
                    read_map(Input::Path(&path), &costs()).unwrap_err().kind(),
                    kind
                );
            }
        }
    }
}
