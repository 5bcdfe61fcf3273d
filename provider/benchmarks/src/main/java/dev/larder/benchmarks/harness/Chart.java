package dev.larder.benchmarks.harness;

import java.util.List;
import java.util.Locale;
import java.util.stream.DoubleStream;

/** Ratios as bars on a logarithmic scale, which grow from 1x to the right where Larder leads and else to the left. */
public record Chart(String title, List<Bar> bars) {
    private static final int WIDTH = 960;
    private static final int LEFT = 440;
    private static final int RIGHT = WIDTH - 60;
    private static final int TOP = 64;
    private static final int BAR_HEIGHT = 18;

    public record Bar(String label, double ratio) {}

    public Chart {
        bars = bars.stream()
                .filter(bar -> Double.isFinite(bar.ratio()) && bar.ratio() > 0)
                .toList();
    }

    String svg() {
        int lowest = (int) Math.floor(doublings().reduce(-1, Math::min));
        int highest = (int) Math.ceil(doublings().reduce(2, Math::max));
        double doubling = (double) (RIGHT - LEFT) / (highest - lowest);
        double even = LEFT - lowest * doubling;
        int bottom = TOP + bars.size() * BAR_HEIGHT;
        StringBuilder svg = new StringBuilder();
        add(
                svg,
                "<svg xmlns='http://www.w3.org/2000/svg' viewBox='0 0 %d %d' font-family='sans-serif' font-size='12'>",
                WIDTH,
                bottom + 16);
        add(svg, "<rect width='100%%' height='100%%' fill='#fff'/>");
        add(svg, "<text x='16' y='26' font-size='16' font-weight='bold'>%s</text>", escape(title));
        for (int power = lowest; power <= highest; power++) {
            double x = even + power * doubling;
            add(svg, "<path d='M%.1f %dV%d' stroke='%s'/>", x, TOP - 4, bottom, power == 0 ? "#333" : "#ddd");
            String label = power < 0 ? "1/" + (1L << -power) : (1L << power) + "x";
            add(svg, "<text x='%.1f' y='%d' text-anchor='middle'>%s</text>", x, TOP - 10, label);
        }
        int y = TOP;
        for (Bar bar : bars) {
            double end = even + doublings(bar) * doubling;
            add(svg, "<text x='%d' y='%d' text-anchor='end'>%s</text>", LEFT - 8, y + 12, escape(bar.label()));
            add(
                    svg,
                    "<rect x='%.1f' y='%d' width='%.1f' height='13' fill='%s'/>",
                    Math.min(even, end),
                    y + 1,
                    Math.abs(end - even),
                    bar.ratio() < 1 ? "#d55e00" : "#0072b2");
            add(svg, "<text x='%.1f' y='%d'>%s</text>", Math.max(even, end) + 5, y + 12, Figures.ratio(bar.ratio()));
            y += BAR_HEIGHT;
        }
        return svg.append("</svg>\n").toString();
    }

    private DoubleStream doublings() {
        return bars.stream().mapToDouble(Chart::doublings);
    }

    private static double doublings(Bar bar) {
        return Math.log(bar.ratio()) / Math.log(2);
    }

    @SuppressWarnings("AnnotateFormatMethod") // The annotation would be the module's only use of its library.
    private static void add(StringBuilder svg, String element, Object... values) {
        svg.append(String.format(Locale.ROOT, element, values)).append('\n');
    }

    private static String escape(String text) {
        return text.replace("&", "&amp;").replace("<", "&lt;");
    }
}
