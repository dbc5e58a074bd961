//! Round numbers, and how they are written.

/// The least of 1, 2 and 5 times a power of ten that is `at_least`.
pub fn round_step(at_least: f64) -> f64 {
    let decade = 10f64.powf(at_least.log10().floor());
    let mut steps = [1.0, 2.0, 5.0].into_iter().map(|digit| digit * decade);
    steps
        .find(|&step| step >= at_least)
        .unwrap_or(10.0 * decade)
}

/// Drops the noise of binary fractions, so that 3 × 0.1 is 0.3.
pub fn tidy(value: f64) -> f64 {
    significant(value, 12)
}

fn significant(value: f64, digits: usize) -> f64 {
    format!("{value:.*e}", digits - 1).parse().unwrap_or(value)
}

/// A number as a reader would write it.
pub fn number(value: f64) -> String {
    let size = tidy(value.abs());
    let sign = if value < 0.0 { "−" } else { "" };
    if size == 0.0 || (1e-4..1e7).contains(&size) {
        format!("{sign}{size}")
    } else {
        format!("{sign}{size:e}").replace('-', "−")
    }
}

/// A number to three digits, or to a whole number if that is longer.
pub fn short_number(value: f64) -> String {
    number(if (100.0..1e7).contains(&value.abs()) {
        value.round()
    } else {
        significant(value, 3)
    })
}

/// A number for an axis or a legend. From five digits on, thin spaces part its thousands.
pub fn grouped(value: f64) -> String {
    let text = number(value);
    if !(1e4..1e12).contains(&value.abs()) {
        return text;
    }
    let mut text = tidy(value).to_string();
    let mut end = text.find('.').unwrap_or(text.len());
    while end > 3 + usize::from(value < 0.0) {
        end -= 3;
        text.insert(end, '\u{2009}');
    }
    text.replace('-', "−")
}
