//! The lengths that a map's coordinates give its cells.

use gridwave::Grid;

use super::{Formula, wrap_longitude};
use crate::crs::{Crs, METHOD};
use crate::error::{bail, error};
use crate::{Georef, Result, memory, message};

/// If lengths on the map and on the ground differ by no more than this ratio, the map's are used, as in GIS tools.
const MAX_STRETCH: f64 = 1.05;

/// The stretch is measured at so many places down the map, and as many across.
const SAMPLES: usize = 5;

/// Projections of the whole world or of a hemisphere, which stretch much of what they are used for.
const WIDE_CODES: [u16; 21] = [
    3031, 3395, 3408, 3409, 3410, 3411, 3412, 3413, 3832, 3975, 3976, 3994, 3995, 4087, 6931, 6932,
    6933, 8857, 8858, 8859, 32662,
];

/// The GeoTIFF methods and the WKT names of such projections, for systems that have no code.
const WIDE_METHODS: [u16; 8] = [7, 15, 17, 20, 23, 24, 25, 28];

const WIDE_NAMES: [&str; 16] = [
    "PROJECTIONMERCATOR",
    "POLARSTEREOGRAPHIC",
    "WORLDMERCATOR",
    "ROBINSON",
    "MOLLWEIDE",
    "EQUALEARTH",
    "SINUSOIDAL",
    "CYLINDRICAL",
    "PLATECARREE",
    "EQUIRECTANGULAR",
    "ECKERT",
    "WINKEL",
    "GOODE",
    "GRINTEN",
    "NATURALEARTH",
    "AITOFF",
];

/// A step down the map and a step across it, each as metres east and north on the ground.
type Steps = [[f64; 2]; 2];

/// A map and the formula of its projection.
struct Projected<'a>(&'a Georef, Formula);

impl Projected<'_> {
    fn degrees(&self, row: f64, col: f64) -> Option<[f64; 2]> {
        self.1.to_degrees(self.0.point(row, col).into())
    }

    /// The centres of cells all over the map.
    fn samples(&self) -> impl Iterator<Item = (f64, f64)> {
        let (rows, cols) = self.0.shape();
        let at = |count: usize, sample: usize| {
            ((count - 1) as f64 * sample as f64 / (SAMPLES - 1) as f64).round() + 0.5
        };
        (0..SAMPLES * SAMPLES)
            .map(move |index| (at(rows, index / SAMPLES), at(cols, index % SAMPLES)))
    }

    /// The sides of the cells at those of the samples that have any.
    fn sampled_steps(&self) -> impl Iterator<Item = Steps> {
        self.samples().filter_map(|place| self.steps(place))
    }

    /// The sides of the cell at a place, unless that is off the Earth or so near a pole that east has no meaning.
    fn steps(&self, (row, col): (f64, f64)) -> Option<Steps> {
        const AXIS: f64 = 6_378_137.0;
        const ECCENTRICITY_SQUARED: f64 = 0.006_694_38;
        const PART: f64 = 0.01;
        let [lon, lat] = self.degrees(row, col).filter(|[_, lat]| lat.abs() < 89.0)?;
        let (sin, cos) = lat.to_radians().sin_cos();
        let squash = 1.0 - ECCENTRICITY_SQUARED * sin * sin;
        let radii =
            [cos, (1.0 - ECCENTRICITY_SQUARED) / squash].map(|share| share * AXIS / squash.sqrt());
        let step = |[east, north]: [f64; 2]| {
            [
                wrap_longitude(east - lon, 0.0).to_radians() * radii[0] / PART,
                (north - lat).to_radians() * radii[1] / PART,
            ]
        };
        let down = step(self.degrees(row + PART, col)?);
        Some([down, step(self.degrees(row, col + PART)?)])
    }

    /// The greatest ratio, either way, between a length on the map and the same on the ground.
    fn stretch(&self) -> f64 {
        let (height, width) = self.0.cell_size();
        let [height, width] = [height, width].map(|side| side * self.1.metres_per_unit());
        let ratio = |[down, across]: Steps| {
            let [a, b] = down.map(|part| part / height);
            let [c, d] = across.map(|part| part / width);
            // The axes of Tissot's ellipse.
            let [sum, difference] = [(a + d).hypot(b - c), (a - d).hypot(b + c)];
            ((sum + difference) / 2.0).max(2.0 / (sum - difference).abs())
        };
        self.sampled_steps().map(ratio).fold(1.0, f64::max)
    }

    /// The latitude of each row and the degrees in a column, if rows are parallels and columns meridians.
    fn graticule(&self) -> Option<(Vec<f64>, f64)> {
        let [lon, _] = self.degrees(0.5, 0.5)?;
        let width = wrap_longitude(self.degrees(0.5, 0.75)?[0] - lon, 0.0) * 4.0;
        let is_in_line = |(row, col): (f64, f64)| {
            let ([east, north], [_, lat]) = (self.degrees(row, col)?, self.degrees(row, 0.5)?);
            let miss = wrap_longitude(east - lon - width * (col - 0.5), 0.0);
            let is_small = |miss: f64| miss.abs() < 0.01 * width.abs();
            (is_small(miss) && is_small(north - lat)).then_some(())
        };
        self.samples().try_for_each(is_in_line)?;
        let latitude = |row: usize| {
            self.degrees(row as f64 + 0.5, 0.5)
                .map_or(f64::NAN, |[_, lat]| lat)
        };
        let latitudes = memory::collect((0..self.0.shape().0).map(latitude)).ok()?;
        (!latitudes.iter().any(|lat| lat.is_nan())).then_some((latitudes, width.abs()))
    }

    /// The height and width of a cell on the ground, if all are the same rectangle to 1%.
    fn uniform_cell_size(&self) -> Option<[f64; 2]> {
        let (rows, cols) = self.0.shape();
        let sides = |steps: Steps| steps.map(|[east, north]| east.hypot(north));
        let size = sides(self.steps((rows as f64 / 2.0, cols as f64 / 2.0))?);
        let is_alike = |steps @ [[a, b], [c, d]]: Steps| {
            let is_near = |side: usize| (sides(steps)[side] / size[side] - 1.0).abs() < 0.01;
            is_near(0) && is_near(1) && (a * c + b * d).abs() < 0.01 * size[0] * size[1]
        };
        self.sampled_steps().all(is_alike).then_some(size)
    }
}

impl Georef {
    /// The projection, if it distorts this map's lengths too much to ignore.
    /// A projection of the world or a hemisphere that we have no formula for is an error, since it probably does.
    fn distorting_projection(&self) -> Result<Option<Projected<'_>>> {
        let Some(crs) = self.crs.as_ref().filter(|crs| crs.is_defined()) else {
            return Ok(None);
        };
        let is_wide = || {
            let method = crs.key(METHOD);
            crs.is_among(&WIDE_CODES, &WIDE_NAMES)
                || method.is_some_and(|code| WIDE_METHODS.contains(&code))
        };
        match Formula::of_map(self) {
            Ok(formula) if formula.is_on_earth() => {
                Ok(Some(Projected(self, formula)).filter(|map| map.stretch() > MAX_STRETCH))
            }
            Err(_) if is_wide() => bail!(
                Format,
                "the raster is in a projection of the whole world or of a hemisphere, whose lengths may be far from the ground's; reproject it with gdalwarp, or give a `cell_size`"
            ),
            _ => Ok(None),
        }
    }

    /// Whether the coordinates are lengths on the ground, near enough.
    pub fn is_true_to_scale(&self) -> bool {
        !self.in_degrees() && matches!(self.distorting_projection(), Ok(None))
    }

    /// Gives a grid the lengths that these coordinates imply: its cell size, or its place on the Earth.
    pub fn measure(&self, grid: &mut Grid) -> Result<()> {
        let (height, width) = self.cell_size();
        if self.in_degrees() {
            return self.measure_in_degrees(grid);
        }
        let Some(map) = self.distorting_projection()? else {
            return Ok(grid.set_cell_size(height, width)?);
        };
        if let Some((latitudes, width)) = map.graticule() {
            return Ok(grid.set_latitudes(&latitudes, width)?);
        }
        let error = error!(
            Format,
            "the raster's projection makes lengths here up to {:.0}% off those on the ground; reproject it with gdalwarp, to its UTM zone for example, or give a `cell_size`",
            100.0 * (map.stretch() - 1.0)
        );
        Err(match map.uniform_cell_size() {
            Some([height, width]) => error.advising(message!(" of {height:.3},{width:.3}")),
            None => error,
        })
    }

    fn measure_in_degrees(&self, grid: &mut Grid) -> Result<()> {
        if self.is_rotated() {
            bail!(
                Format,
                "the raster is in degrees and is rotated; resample it with gdalwarp, or give a `cell_size`"
            );
        }
        if !self.crs.as_ref().is_some_and(Crs::is_terrestrial) {
            bail!(
                Format,
                "the raster's angles are not degrees on the Earth; reproject it with gdalwarp, or give a `cell_size`"
            );
        }
        let [.., top, _, down] = self.transform();
        Ok(grid.set_degrees(top, -down, self.cell_size().1)?)
    }
}
