//! What a GIS raster says about itself besides its cells, in its own header or in side files.

use crate::crs::Crs;
use crate::error::{bail, error, quoted};
use crate::samples::Samples;
use crate::text::parse_decimal;
use crate::{Error, Result, memory};

#[derive(Default)]
pub struct Metadata {
    pub transform: Option<[f64; 6]>,
    pub crs: Option<Crs>,
    pub no_data: Option<f64>,
    pub scale: Option<f64>,
    pub offset: Option<f64>,
    pub unit: Option<String>,
}

impl Metadata {
    /// Applies no-data, the mask, the scale and the offset. The no-data value is compared before scaling.
    pub fn interpret(
        &self,
        samples: &mut Samples,
        are_floats: bool,
        mask: Option<Samples>,
    ) -> Result<()> {
        match self.no_data {
            Some(no_data) if are_floats => samples.mark_no_data_near(no_data),
            // A fractional no-data value matches no integer.
            // It is ignored, since rounding it to f32 could make it match one.
            Some(no_data) if no_data.fract() == 0.0 => samples.mark_no_data(no_data),
            _ => {}
        }
        if let Some(mask) = mask {
            samples.keep_where(&mask)?;
        }
        let (scale, offset) = (self.scale.unwrap_or(1.0), self.offset.unwrap_or(0.0));
        if !(scale.is_finite() && offset.is_finite()) {
            return Err(error!(
                Format,
                "the band's scale or offset is not finite; set them with gdal_translate -a_scale and -a_offset"
            ));
        }
        if (scale, offset) == (1.0, 0.0) {
            return Ok(());
        }
        // Divide where possible: 3 / 10 equals the 0.3 that a user would give as a wall, but 3 * 0.1 does not.
        let divisor = scale.recip().round();
        let shift = (offset * divisor).round();
        let is_decimal = divisor.recip() == scale && shift / divisor == offset;
        let scaled = samples.iter().map(|stored| match is_decimal {
            true => (stored + shift) / divisor,
            false => stored * scale + offset,
        });
        *samples = Samples::Doubles(memory::collect(scaled)?);
        Ok(())
    }
}

/// The number that a piece of metadata holds, unless it is absent or blank.
pub fn optional_number(name: &str, text: Option<&str>) -> Result<Option<f64>> {
    let Some(text) = text.map(str::trim).filter(|text| !text.is_empty()) else {
        return Ok(None);
    };
    match parse_decimal(text) {
        None => bail!(
            Format,
            "the {name} {} is not a number; set it with gdal_edit",
            quoted(text)
        ),
        number => Ok(number),
    }
}

pub fn placed_by_control_points() -> Error {
    error!(
        Format,
        "the raster is placed by control points, so it has no cell size; resample it with gdalwarp"
    )
}
