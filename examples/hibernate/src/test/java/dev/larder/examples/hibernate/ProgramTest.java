package dev.larder.examples.hibernate;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.ByteArrayOutputStream;
import java.io.PrintStream;
import org.junit.jupiter.api.Test;

class ProgramTest {
    @Test
    void theProgramReportsOneStatementAndThenNone() {
        PrintStream console = System.out;
        ByteArrayOutputStream output = new ByteArrayOutputStream();
        System.setOut(new PrintStream(output, true, UTF_8));
        try {
            Library.main(new String[0]);
        } finally {
            System.setOut(console);
        }

        assertThat(output.toString(UTF_8).lines()).hasSize(4).allMatch(line -> line.endsWith("statements 1, then 0"));
    }
}
