//! The chart of `docs/performance.md`.

const LEFT: f64 = 205.0;
const WIDTH: f64 = 425.0;
const ROW: usize = 24;

/// An SVG with a bar for each title and ratio, and a mark at its target.
pub fn draw(bars: &[(String, f64, f64)]) -> String {
    let longest = bars
        .iter()
        .map(|(_, ratio, target)| ratio.max(*target))
        .fold(1.0, f64::max);
    let height = 50 + bars.len() * ROW;
    let mut svg = format!(
        r##"<svg xmlns="http://www.w3.org/2000/svg" width="700" height="{height}" font-family="sans-serif" font-size="13" fill="#222">
<rect width="700" height="{height}" fill="#fff"/>
<text x="12" y="22" font-weight="bold">Plain Godot's time or bytes, divided by Flank's. The line is the target.</text>
"##
    );
    for (row, (title, ratio, target)) in bars.iter().enumerate() {
        let top = 38 + row * ROW;
        let length = WIDTH * ratio / longest;
        let mark = LEFT + WIDTH * target / longest;
        let line = top + 13;
        let end = mark.max(LEFT + length) + 8.0;
        svg += &format!(
            r##"<text x="12" y="{line}">{title}</text><rect x="{LEFT}" y="{top}" width="{length:.0}" height="17" fill="#6aa9dc"/>
<path d="M{mark:.0} {top}v17" stroke="#222" stroke-width="2"/><text x="{end:.0}" y="{line}">{ratio:.1}x</text>
"##
        );
    }
    svg + "</svg>\n"
}
