package dev.larder.examples.guice;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.ByteArrayOutputStream;
import java.io.PrintStream;
import org.junit.jupiter.api.Test;

class BookshopTest {
    @Test
    void onlyMissesReachTheTable() {
        ByteArrayOutputStream output = new ByteArrayOutputStream();
        Bookshop.run(new PrintStream(output, true, UTF_8));
        assertThat(output.toString(UTF_8).lines())
                .containsExactly(
                        "first call: 1200 cents, table reads: 1",
                        "second call: 1200 cents, table reads: 1",
                        "after save: 1500 cents, table reads: 1",
                        "after discountAll: 1400 cents, table reads: 2",
                        "after delete: none, table reads: 3");
    }
}
