//! The playground paints before it loads anything, so it has a generated copy of the palette.

use crate::palette::*;

const HEAD: &str = "// Generated: GRIDWAVE_UPDATE_DOCS=1 cargo test -p gridwave-picture playground";

#[test]
fn the_playground_has_the_current_palette() {
    let hex = |[red, green, blue]: Rgb| format!("\"#{red:02x}{green:02x}{blue:02x}\"");
    let stops = |ramp: Ramp| format!("[{}]", Vec::from_iter(ramp.colours(7).map(hex)).join(", "));
    macro_rules! object {
        ($object:literal, $write:ident: $($name:ident)*) => {{
            let entries = [$(format!("  {}: {},\n", stringify!($name), $write($name))),*];
            format!("\nexport const {} = {{\n{}}} as const;\n", $object, entries.concat())
        }};
    }
    let colours = object!("COLOURS", hex: PAPER FLOOR WALL SOLID CUT_OFF NEVER_BURNS ROUTE EXIT GOAL FLAME BREACH LINK);
    let scales = object!("SCALES", stops: DISTANCE COST FIRE TRAPPED SAFE);
    let text = format!("{HEAD}\n{colours}{scales}");
    let path = "../../playground/src/palette.ts";
    if std::env::var_os("GRIDWAVE_UPDATE_DOCS").is_some() {
        std::fs::write(path, &text).unwrap();
    }
    assert_eq!(std::fs::read_to_string(path).unwrap(), text, "{HEAD}");
}
