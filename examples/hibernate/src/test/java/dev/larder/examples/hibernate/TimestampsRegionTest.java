package dev.larder.examples.hibernate;

import static dev.larder.examples.hibernate.Library.QUERY;
import static dev.larder.examples.hibernate.Library.read;
import static org.assertj.core.api.Assertions.assertThat;

import dev.larder.LarderCache;
import java.util.Map;
import org.hibernate.SessionFactory;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Hibernate trusts a cached query unless the timestamps region says that one of its tables has changed since. */
class TimestampsRegionTest {
    @ParameterizedTest
    @CsvSource({"tiny.conf,", "tiny.conf, library", "ehcache.xml,", "caffeine.conf,"})
    void aDefaultBoundOfOneEntryServesNoStaleRows(String file, String prefix) {
        Map<String, String> settings = prefix == null
                ? Map.of(Regions.URI, file)
                : Map.of(Regions.URI, file, "hibernate.cache.region_prefix", prefix);
        String qualifier = prefix == null ? "" : prefix + ".";
        try (SessionFactory factory = Library.open(settings)) {
            cacheTheQueryThenChangeTwoTables(factory);

            assertThat(read(factory, QUERY).result()).startsWith("Emma, revised");
            Regions regions = Regions.of(factory);
            assertThat(regions.configuration(qualifier + Author.class.getName()).getMaxEntries())
                    .hasValue(1);
            LarderCache<Object, Object> timestamps = regions.cache(qualifier + Regions.TIMESTAMPS);
            assertThat(timestamps)
                    .hasSizeGreaterThan(1)
                    .allSatisfy(entry -> assertThat(
                                    timestamps.getEntry(entry.getKey()).timeLeft())
                            .isEmpty());
        }
    }

    /** Shows that the test above would notice a loss. */
    @Test
    void aLostTimestampServesStaleRows() {
        try (SessionFactory factory = Library.open(Map.of())) {
            cacheTheQueryThenChangeTwoTables(factory);

            Regions.of(factory).cache(Regions.TIMESTAMPS).clear();

            assertThat(read(factory, QUERY).result()).startsWith("Emma");
        }
    }

    private static void cacheTheQueryThenChangeTwoTables(SessionFactory factory) {
        read(factory, QUERY);
        assertThat(read(factory, QUERY).statements()).isZero();
        factory.inTransaction(session -> session.find(Book.class, 1L).setTitle("Emma, revised"));
        factory.inTransaction(session -> session.find(Author.class, 2L).setName("H. Melville"));
    }
}
