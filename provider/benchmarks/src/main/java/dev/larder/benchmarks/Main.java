package dev.larder.benchmarks;

import dev.larder.benchmarks.harness.Bench;
import dev.larder.benchmarks.harness.Options;

/** The benchmark command. It exits with 1 if a measurement failed, and with 2 for bad arguments. */
public final class Main {
    private Main() {}

    public static void main(String[] arguments) throws Exception {
        Options options;
        try {
            options = Options.parse(arguments);
        } catch (IllegalArgumentException e) {
            System.err.println(e.getMessage() + "\n\n" + Options.usage());
            System.exit(2);
            return;
        }
        System.exit(Bench.run(options) ? 0 : 1);
    }
}
