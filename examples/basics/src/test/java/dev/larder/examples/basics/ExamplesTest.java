package dev.larder.examples.basics;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.ByteArrayOutputStream;
import java.io.PrintStream;
import java.util.List;
import org.junit.jupiter.api.Test;

class ExamplesTest {
    @Test
    void quickStartReadsWhatItWrote() throws Exception {
        assertThat(outputOf(QuickStart::main)).containsExactly("Oslo");
    }

    @Test
    void racingBuyersReserveExactlyTheStock() throws Exception {
        assertThat(outputOf(StockReservation::main))
                .containsExactly(
                        "250 buyers reserved 100 of 100 units",
                        "In the database: Product[id=1, name=Product 1, priceInCents=1000, stock=0]");
    }

    @Test
    void theStricterCallerRefreshesThePriceForBoth() throws Exception {
        assertThat(outputOf(Catalogue::main))
                .containsExactly(
                        "At 0 s browsing reads 1000 from the database",
                        "At 5 s checkout reads 1000 from the cache",
                        "The price rises to 1200 in the database",
                        "At 60 s browsing reads 1000 from the cache",
                        "At 60 s checkout reads 1200 from the database",
                        "At 61 s browsing reads 1200 from the cache");
    }

    @Test
    void onlyTheRefreshingCacheRidesOutAnOutage() throws Exception {
        assertThat(outputOf(Outage::main))
                .containsExactly(
                        "While the database is up: expiry alone served 20 of 20 reads, and refresh-after 20",
                        "In ten minutes without it: expiry alone served 0 of 20 reads, and refresh-after 20");
    }

    @Test
    void onlyPagesThatNobodyHasReadReachTheDatabase() throws Exception {
        assertThat(outputOf(PagedQuery::main))
                .containsExactly(
                        "Read 20 products; database calls: 1",
                        "Read 60 products; database calls: 2",
                        "Read 40 products; database calls: 0",
                        "Read 90 products; database calls: 2",
                        "Read 90 products; database calls: 0",
                        "Database calls saved: 11");
    }

    @Test
    void bucket4jGrantsExactlyTheTokensThatExist() throws Exception {
        assertThat(outputOf(RateLimit::main))
                .containsExactly(
                        "Granted 10000 of 20000 requests, with 1 x 10000 tokens",
                        "Granted 20000 of 40000 requests, with 5000 x 4 tokens");
    }

    private static List<String> outputOf(Program program) throws Exception {
        PrintStream console = System.out;
        ByteArrayOutputStream output = new ByteArrayOutputStream();
        System.setOut(new PrintStream(output, true, UTF_8));
        try {
            program.run(new String[0]);
        } finally {
            System.setOut(console);
        }
        return output.toString(UTF_8).lines().toList();
    }

    private interface Program {
        void run(String[] args) throws Exception;
    }
}
