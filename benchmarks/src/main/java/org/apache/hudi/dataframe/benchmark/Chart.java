package org.apache.hudi.dataframe.benchmark;

import java.util.Locale;

/** The median times as an SVG: one panel of bars per workload, each scaled to its slowest engine. */
final class Chart {
    private static final int COLUMNS = 2;
    private static final int PANEL_WIDTH = 440;
    private static final int LABEL_WIDTH = 150;
    private static final int BAR_WIDTH = 220;
    private static final int LINE_HEIGHT = 19;
    private static final int MARGIN = 16;

    private Chart() {}

    static String svg(Results results) {
        StringBuilder panels = new StringBuilder();
        int top = MARGIN + 2 * LINE_HEIGHT;
        int bottom = top;
        for (int i = 0; i < results.workloads().size(); i++) {
            if (i % COLUMNS == 0) {
                top = bottom;
            }
            Result result = results.workloads().get(i);
            panels.append(panel(result, MARGIN + i % COLUMNS * PANEL_WIDTH, top));
            bottom = Math.max(bottom, top + (result.rounds().size() + 2) * LINE_HEIGHT);
        }
        return """
                <svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 %d %d" font-family="sans-serif" font-size="12" fill="#1f2328">
                <rect width="100%%" height="100%%" fill="#ffffff"/>
                <text x="%d" y="%d" font-size="14">Median seconds per write; shorter is better. Each workload has its own scale.</text>
                %s</svg>
                """.formatted(2 * MARGIN + COLUMNS * PANEL_WIDTH, bottom, MARGIN, MARGIN + 8, panels);
    }

    private static String panel(Result result, int left, int top) {
        double slowest = result.rounds().keySet().stream()
                .mapToDouble(engine -> result.seconds(engine).orElseThrow())
                .max()
                .orElseThrow();
        StringBuilder panel = new StringBuilder(String.format(
                Locale.ROOT,
                "<text x=\"%d\" y=\"%d\"><tspan font-weight=\"bold\">%s</tspan>%s</text>\n",
                left,
                top,
                result.workload(),
                headline(result)));
        int y = top;
        for (Engine engine : result.rounds().keySet()) {
            y += LINE_HEIGHT;
            double seconds = result.seconds(engine).orElseThrow();
            double width = BAR_WIDTH * seconds / slowest;
            int barLeft = left + LABEL_WIDTH;
            panel.append(String.format(
                    Locale.ROOT,
                    """
                    <text x="%d" y="%d" text-anchor="end">%s</text>\
                    <rect x="%d" y="%d" width="%.1f" height="13" fill="%s"/>\
                    <text x="%.1f" y="%d">%.1f</text>
                    """,
                    barLeft - 6,
                    y,
                    engine.label(),
                    barLeft,
                    y - 11,
                    width,
                    colour(engine),
                    barLeft + width + 5,
                    y,
                    seconds));
        }
        return panel.toString();
    }

    private static String headline(Result result) {
        return result.speedUp(Engine.NATIVE, Engine.LEGACY).stream()
                .mapToObj(ratio -> String.format(Locale.ROOT, ": native is %.1fx as fast as legacy", ratio))
                .findFirst()
                .orElse("");
    }

    private static String colour(Engine engine) {
        if (engine.isNative()) {
            return "#0969da";
        }
        return engine.isHudi() ? "#d4820a" : "#8c959f";
    }
}
