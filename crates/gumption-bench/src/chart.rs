//! The ratios as a bar chart.

use std::fmt::Write;

use crate::Row;

const WIDTH: f64 = 820.0;
const LINE: f64 = 26.0;
/// Where a ratio of 1 is, and how wide a factor of ten is.
const LEVEL: f64 = 290.0;
const DECADE: f64 = 90.0;

/// The limits and a workload's parts are left out.
pub fn draw(rows: &[Row]) -> String {
    let rows: Vec<_> = rows.iter().filter(|row| row.peer != "limit" && !row.workload.contains('/')).collect();
    let bottom = 40.0 + LINE * rows.len() as f64;
    let mut svg = format!(
        r##"<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 {WIDTH} {}" font-family="sans-serif" font-size="13" fill="#222">
<rect width="100%" height="100%" fill="#fff"/>
<text x="12" y="22" font-weight="bold">How many times as fast as its peer Gumption is (log scale)</text>
"##,
        bottom + 28.0
    );
    for power in 0..=4 {
        let (x, shade) = (LEVEL + DECADE * f64::from(power), if power == 0 { "#222" } else { "#ddd" });
        let _ = writeln!(svg, r#"<path d="M{x} 36V{bottom}" stroke="{shade}"/>"#);
        let _ =
            writeln!(svg, r#"<text x="{x}" y="{}" text-anchor="middle">{}×</text>"#, bottom + 18.0, 10u32.pow(power));
    }
    for (line, row) in rows.iter().enumerate() {
        let (ratio, y) = (row.peer_ns / row.ours_ns, 44.0 + LINE * line as f64);
        let (end, colour) = (LEVEL + DECADE * ratio.log10(), if ratio >= 1.0 { "#1f8a70" } else { "#c4513b" });
        let (left, right, digits) = (end.min(LEVEL), end.max(LEVEL), usize::from(ratio < 10.0));
        let _ = writeln!(svg, r#"<text x="12" y="{}">{} against {}</text>"#, y + 13.0, row.workload, row.peer);
        let _ =
            writeln!(svg, r#"<rect x="{left:.1}" y="{y}" width="{:.1}" height="17" fill="{colour}"/>"#, right - left);
        let _ = writeln!(svg, r#"<text x="{:.1}" y="{}">{ratio:.digits$}×</text>"#, right + 6.0, y + 13.0);
    }
    svg + "</svg>\n"
}
