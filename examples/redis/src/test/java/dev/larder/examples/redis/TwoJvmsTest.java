package dev.larder.examples.redis;

import static org.assertj.core.api.Assertions.assertThat;

import dev.larder.launcher.RedisProcess;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Assumptions;
import org.junit.jupiter.api.Test;

class TwoJvmsTest {
    @Test
    void twoJvmsOnTheModulePathLoseNoSaleAndHearEachOne() throws Exception {
        RedisProcess.reasonToSkip(TwoJvmsTest.class).ifPresent(Assumptions::abort);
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
