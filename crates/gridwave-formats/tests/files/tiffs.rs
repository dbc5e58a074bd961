//! TIFF files that are built here byte by byte, and the side files of rasters.

use gridwave_formats::{ErrorKind, Input, Place, ReadOptions, read_map};

use crate::setters::Setters;
use crate::support::*;

const BITS: u16 = 258;
const COMPRESSION: u16 = 259;
const BANDS: u16 = 277;

/// A TIFF of one strip. Each of `tags` has LONG values, and replaces a usual one.
fn tiff(rows: u32, cols: u32, tags: &[(u16, &[u32])], data: &[u8]) -> Vec<u8> {
    with_image(b"II*\0\0\0\0\0", rows, cols, tags, data)
}

/// Adds an image to a file that ends in the offset of its next one.
fn with_image(file: &[u8], rows: u32, cols: u32, tags: &[(u16, &[u32])], data: &[u8]) -> Vec<u8> {
    let (start, length) = (file.len(), [data.len() as u32]);
    let usual: [(u16, &[u32]); 5] = [
        (256, &[cols]),
        (257, &[rows]),
        (BITS, &[8]),
        (273, &[start as u32]),
        (279, &length),
    ];
    let tags = std::collections::BTreeMap::from_iter(usual.into_iter().chain(tags.iter().copied()));
    let mut file = [file, data].concat();
    let mut directory = (tags.len() as u16).to_le_bytes().to_vec();
    for (tag, values) in tags {
        let value = if let [only] = values {
            *only
        } else {
            file.len() as u32
        };
        file.extend(values.iter().flat_map(|value| value.to_le_bytes()));
        directory.extend(
            [4 << 16 | u32::from(tag), values.len() as u32, value]
                .map(u32::to_le_bytes)
                .concat(),
        );
    }
    let position = file.len() as u32;
    file[start - 4..start].copy_from_slice(&position.to_le_bytes());
    [file, directory, vec![0; 4]].concat()
}

#[test]
fn bits_follow_the_fill_order() {
    let file = tiff(1, 8, &[(BITS, &[1]), (266, &[2])], &[0b1001_1101]);
    assert_eq!(numbers(file), [1., 0., 1., 1., 1., 0., 0., 1.]);
}

#[test]
fn a_predictor_is_idle_without_a_codec_that_takes_one() {
    for (compression, data) in [(1, &[1, 2, 3, 4][..]), (32773, &[3, 1, 2, 3, 4])] {
        let file = tiff(1, 4, &[(COMPRESSION, &[compression]), (317, &[2])], data);
        assert_eq!(numbers(file), [1., 2., 3., 4.]);
    }
}

#[test]
fn samples_may_straddle_bytes() {
    assert_eq!(
        numbers(tiff(1, 3, &[(BITS, &[3])], &[0b1010_1111, 0])),
        [5., 3., 6.]
    );
    assert_eq!(
        numbers(tiff(1, 2, &[(BITS, &[12])], &[0x12, 0x3a, 0xbc])),
        [291., 2748.]
    );
}

#[test]
fn one_band_of_several_must_be_named() {
    let file = tiff(1, 2, &[(BANDS, &[2])], &[1, 2, 3, 0]);
    assert_eq!(read(&file).unwrap_err().options(), ["band", "format"]);
    assert_reads(&file, &costs().band(2), "2 0");
    for band in [0, 3] {
        assert_refused(read_with(&file, &costs().band(band)), "from 1 to 2");
    }
    assert_refused(read_with("1 2", &costs().band(1)), "`band` is for GeoTIFF");
    let with_alpha = tiff(1, 2, &[(BANDS, &[2]), (338, &[2])], &[1, 2, 3, 0]);
    assert_reads(with_alpha, &costs(), "1 X");
}

#[test]
fn a_band_that_gdal_notes_as_data_is_no_alpha_band() {
    let note =
        "<GDALMetadata><Item sample=\"3\" role=\"colorinterp\">Undefined</Item></GDALMetadata>";
    let words: Vec<u32> = note
        .as_bytes()
        .chunks(4)
        .map(|four| {
            four.iter()
                .rev()
                .fold(0, |word, &byte| word << 8 | u32::from(byte))
        })
        .collect();
    let rgba = |note: &[u32]| {
        tiff(
            1,
            1,
            &[(BANDS, &[4]), (338, &[2]), (42112, note)],
            &[7, 7, 7, 0],
        )
    };
    assert_reads(rgba(&[]), &costs().band(1), "X");
    assert_reads(rgba(&words), &costs().band(1), "7");
}

#[test]
fn tiles_that_dwarf_the_raster_are_refused_before_decoding() {
    let (offsets, lengths) = ([8; 2000], [70_000; 2000]);
    let tags: [(u16, &[u32]); 6] = [
        (BITS, &[64]),
        (COMPRESSION, &[8]),
        (322, &[1 << 19]),
        (323, &[16]),
        (324, &offsets),
        (325, &lengths),
    ];
    assert_refused(
        read(tiff(32_000, 1, &tags, &[0; 70_000])),
        "hold far more than its 32000 x 1 cells",
    );
}

#[test]
fn damage_is_told_in_plain_words() {
    let mut file = tiff(1, 1, &[(33550, &[1, 1, 0])], &[1]);
    let count = file.len() - 12;
    file[count..count + 4].fill(0xff);
    assert_eq!(
        read(file).unwrap_err().to_string(),
        "map: the TIFF is truncated or damaged (tag 33550 lies past its end); copy or save it again"
    );

    let mut file = tiff(1, 1, &[], &[1]);
    let next = file.len() - 4;
    file.copy_within(4..8, next);
    assert_eq!(
        read(&file).unwrap().warnings(),
        [""; 0],
        "a loop of images ends"
    );
    file[next..].fill(0x7f);
    assert_refused(read(&file), "where its mask of no-data would be");
}

#[test]
fn a_world_file_places_a_tiff_or_an_image() {
    let (raster, image) = (tiff(1, 2, &[], &[1, 1]), b"P2 2 1 1 1 1".to_vec());
    for (name, content, side) in [
        ("a.tif", &raster, "a.tfw"),
        ("a.TIF", &raster, "a.TFW"),
        ("a.tiff", &raster, "a.tiffw"),
        ("a.pgm", &image, "a.wld"),
    ] {
        let folder = Folder::new();
        let (path, world) = (
            folder.file(name, content),
            folder.file(side, "30\r\n0\r\n0\r\n-30,0\r\n115\r\n185\r\n"),
        );
        let map = load(&path, &ReadOptions::default());
        assert_eq!(
            map.georef().unwrap().transform(),
            [100., 30., 0., 200., 0., -30.]
        );
        assert_eq!(
            (map.grid().cell_size(), map.inputs().len()),
            ((30., 30.), 2)
        );

        let refusal = || read_map(Input::Path(&path), &ReadOptions::default());
        folder.file("a.prj", "GEOGCS[\"WGS 84\"]");
        assert_refused(refusal(), "cannot lie on the earth");
        folder.file(side, "30\n0\n");
        assert_eq!(refusal().unwrap_err().file(), Some(&*world));
    }
}

#[test]
fn a_sheared_world_file_stops_an_image_until_a_cell_size_is_given() {
    let folder = Folder::new();
    folder.file("a.wld", "1 0 0.5 -1 0 0");
    let raster = folder.file("a.tif", tiff(1, 1, &[], &[1]));
    assert_refused(read_map(Input::Path(&raster), &costs()), "sheared");
    let image = folder.file("a.pgm", "P2 1 1 1 1");
    assert_refused(
        read_map(Input::Path(&image), &ReadOptions::default()),
        "`cell_size`",
    );
    assert!(
        load(&image, &ReadOptions::default().cell_size(1.0, 1.0))
            .georef()
            .is_none()
    );
}

#[test]
fn no_data_refers_to_stored_numbers_and_walls_to_scaled_ones() {
    let folder = Folder::new();
    let path = folder.file("a.tif", tiff(1, 4, &[], &[3, 10, 100, 20]));
    let band =
        "<NoDataValue>10</NoDataValue><Metadata><Scale>9</Scale></Metadata><Scale>0.1</Scale>";
    folder.file(
        "a.tif.aux.xml",
        format!("<PAMDataset>\n<PAMRasterBand band='1'>{band}</PAMRasterBand></PAMDataset>"),
    );
    assert_eq!(sketch(&load(&path, &costs().wall(0.3))), "# X 10 2");

    let read_beside = |xml: String| {
        folder.file("a.tif.aux.xml", xml);
        read_map(Input::Path(&path), &costs())
    };
    let (open, close) = ("<a>".repeat(100_000), "</a>".repeat(100_000));
    assert!(read_beside(format!("<PAMDataset>{open}{close}</PAMDataset>")).is_ok());
    for damaged in [
        &open,
        "<PAMDataset><SRS></Scale></PAMDataset>",
        "<!DOCTYPE a [<!ENTITY b 'c'>]><PAMDataset>&b;</PAMDataset>",
        "<Other/>",
    ] {
        assert_refused(read_beside(damaged.into()), "a.tif.aux.xml: it is damaged");
    }
}

#[test]
fn a_mask_band_is_found_after_overviews_and_their_masks() {
    let file = with_image(&tiff(1, 3, &[], &[1, 2, 3]), 1, 2, &[(254, &[1])], &[9, 9]);
    let file = with_image(&file, 1, 2, &[(254, &[5]), (BITS, &[1])], &[0]);
    let file = with_image(&file, 1, 3, &[(254, &[4]), (BITS, &[1])], &[0b1010_0000]);
    assert_reads(file, &costs(), "1 X 3");
}

#[test]
fn a_mask_file_must_fit_its_raster() {
    let folder = Folder::new();
    let path = folder.file("a.tif", tiff(1, 3, &[], &[1, 2, 3]));
    folder.file("a.tif.msk", tiff(1, 3, &[], &[255, 0, 1]));
    assert_eq!(sketch(&load(&path, &costs())), "1 X 3");
    let picked = read("...").unwrap().resolve(&Place::File(path.clone()));
    assert_eq!(picked.unwrap().cells, [(0, 0), (0, 2)]);

    folder.file("a.tif.msk", tiff(3, 1, &[], &[255, 0, 1]));
    let error = read_map(Input::Path(&path), &costs()).unwrap_err();
    assert!(error.kind() == ErrorKind::Format && error.to_string().contains("stale"));
}

#[test]
fn mercator_lengths_are_those_on_the_ground() {
    let at = |y| {
        tiff(
            1,
            1,
            &[
                (33550, &[100, 100, 0]),
                (33922, &[0, 0, 0, 0, y, 0]),
                (34735, &[1, 1, 0, 1, 3072, 0, 1, 3857]),
            ],
            &[1],
        )
    };
    let width = |map: gridwave_formats::Map| map.grid().cell_size().1.round();
    assert_eq!(width(read(at(8_399_738)).unwrap()), 50.0);
    assert_eq!(read(at(1000)).unwrap().grid().cell_size(), (100.0, 100.0));
    assert_eq!(
        width(read_with(at(8_399_738), &costs().cell_size(7., 7.)).unwrap()),
        7.0
    );
    let folder = Folder::new();
    folder.file(
        "a.prj",
        "PROJCS[\"WGS_1984_Web_Mercator_Auxiliary_Sphere\"]",
    );
    let path = folder.file("a.asc", asc(1, 1, "1").replace("200", "-8399738"));
    assert_eq!(width(load(&path, &costs())), 5.0);
}

#[test]
fn a_tiff_that_may_be_a_picture_is_read_as_one_only_when_asked() {
    let (scan, none) = (tiff(1, 3, &[], &[250, 20, 250]), ReadOptions::default);
    assert_eq!(read(&scan).unwrap_err().options(), ["format", "costs"]);
    assert_reads(&scan, &costs(), "250 20 250");
    assert_reads(
        &scan,
        &none().format(gridwave_formats::Format::Image),
        ".#.",
    );
    assert_reads(&scan, &none().threshold(0.5), ".#.");
    let image = none().format(gridwave_formats::Format::Image);
    let white_is_zero = tiff(1, 3, &[(262, &[0])], &[250, 20, 250]);
    assert_reads(white_is_zero, &image, "#.#");
    // Each orientation of the rows "#.." and "##.".
    let shown = [
        "#../##.", "..#/.##", ".##/..#", "##./#..", "##/.#/..", "##/#./..", "../#./##", "../.#/##",
    ];
    for (orientation, expected) in (1..).zip(shown) {
        assert_reads(
            tiff(2, 3, &[(274, &[orientation])], &[0, 255, 255, 0, 0, 255]),
            &image,
            expected,
        );
    }
}

#[test]
fn a_scale_in_damaged_metadata_is_refused_not_skipped() {
    let read_tagged = |xml: &str| {
        let padded = format!("{xml}\0\0\0");
        let words = padded.as_bytes().as_chunks().0.iter();
        let words: Vec<_> = words.map(|&word| u32::from_le_bytes(word)).collect();
        read_with(tiff(1, 2, &[(42112, &words)], &[1, 2]), &costs())
    };
    let xml = "<GDALMetadata><Item sample='0' role='scale'>&#51;</Item></GDALMetadata>";
    assert_eq!(sketch(&read_tagged(xml).unwrap()), "3 6");
    assert_refused(read_tagged(&xml[..60]), "GDAL_METADATA tag is damaged");
    assert_eq!(sketch(&read_tagged("<Item>scale & more").unwrap()), "1 2");
}
