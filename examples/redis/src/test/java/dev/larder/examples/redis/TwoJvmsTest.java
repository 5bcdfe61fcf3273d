package dev.larder.examples.redis;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.abort;

import java.io.File;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class TwoJvmsTest {
    @Test
    void twoJvmsOnTheModulePathLoseNoSaleAndHearEachOne() throws Exception {
        boolean installed = Stream.of(System.getenv("PATH").split(File.pathSeparator))
                .anyMatch(directory -> new File(directory, "redis-server").canExecute());
        if (!installed && !Boolean.getBoolean("redis.required")) {
            String reason = "NOT RUN: the example with two JVMs needs redis-server on the PATH. Install it with"
                    + " 'apt-get install redis-server' or 'brew install redis'.";
            System.out.println(reason);
            abort(reason);
        }
        List<String> report = new ArrayList<>();

        TwoJvms.run(report::add);

        assertThat(TwoJvms.class.getModule().isNamed()).isTrue();
        assertThat(report)
                .containsExactly(
                        "In stock: 1000",
                        "The second JVM ended with status 0",
                        "Sales heard in this JVM: 500",
                        "In stock: 500");
    }
}
