package dev.larder.features;

import static dev.larder.RequestOptions.defaults;
import static java.time.Duration.ofMinutes;
import static java.time.Duration.ofSeconds;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatExceptionOfType;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;
import static org.junit.jupiter.api.Named.named;

import dev.larder.CacheView;
import dev.larder.Consistency;
import dev.larder.LarderCache;
import dev.larder.Page;
import dev.larder.RequestOptions;
import dev.larder.Session;
import dev.larder.testing.FakeTicker;
import dev.larder.testing.Gate;
import dev.larder.testing.Race;
import dev.larder.testing.Task;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Consumer;
import java.util.stream.Stream;
import javax.cache.integration.CacheWriterException;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Named;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** The clocks stand still unless a test moves them, so no order of events here can come from time. */
class SessionTest extends FeatureFixture {
    private final Session session = Session.start();
    private LarderCache<String, String> east;
    private LarderCache<String, String> west;

    @BeforeEach
    void createTwoNodesWhoseClocksDisagree() {
        east = cacheOverSource();
        west = caches.create(source.readAndWriteThrough(plain()).setTicker(new FakeTicker(Long.MAX_VALUE / 2)));
        source.with("k", "old");
    }

    private static CacheView<String, String> in(Session session, LarderCache<String, String> node) {
        return node.with(defaults().withSession(session));
    }

    static Stream<Named<Consumer<CacheView<String, String>>>> writes() {
        return Stream.of(
                named("put", view -> view.put("k", "new")),
                named("putAll", view -> view.putAll(Map.of("k", "new"))),
                named("remove", view -> view.remove("k")));
    }

    @ParameterizedTest
    @MethodSource("writes")
    void sessionReadsItsOwnWriteThroughAnotherNode(Consumer<CacheView<String, String>> write) {
        CacheView<String, String> reader = in(session, west);
        assertThat(reader.get("k")).isEqualTo("old");

        write.accept(in(session, east));

        assertThat(west.get("k")).as("outside the session").isEqualTo("old");
        assertThat(reader.get("k")).isEqualTo(source.data().get("k")).isNotEqualTo("old");
    }

    @ParameterizedTest
    @MethodSource("writes")
    void sessionSeesItsOwnWriteInQueriesOnEveryNode(Consumer<CacheView<String, String>> write) {
        in(session, east).page(NAMES, null, rows);
        in(session, west).page(NAMES, null, rows);
        source.onChange(key -> rows.set(0, "new"));

        write.accept(in(session, east));

        for (var node : List.of(east, west)) {
            assertThat(node.with(defaults()).page(NAMES, null, rows).items()).startsWith("a");
            assertThat(in(session, node).page(NAMES, null, rows).items()).startsWith("new");
            assertThat(in(session, node).page(NAMES, null, rows).items()).startsWith("new");
        }
        assertThat(rows.fetchedOffsets()).hasSize(4);
    }

    @Test
    void bypassedAndStrongWritesCountForTheSession() {
        RequestOptions options = defaults().withSession(session);
        for (RequestOptions writing : List.of(options.withBypass(true), options.withConsistency(Consistency.STRONG))) {
            String value = in(session, west).get("k") + "+";

            east.with(writing).put("k", value);

            assertThat(in(session, west).getAll(Set.of("k"))).containsEntry("k", value);
        }
    }

    @Test
    void writeThatFailsHalfWayStillCountsForTheSession() {
        source.with("other", "old");
        in(session, west).getAll(Set.of("k", "other"));
        AtomicInteger changes = new AtomicInteger();
        source.onChange(key -> {
            if (changes.incrementAndGet() == 2) {
                throw new IllegalStateException("down");
            }
        });

        assertThatExceptionOfType(CacheWriterException.class)
                .isThrownBy(() -> in(session, east).putAll(Map.of("k", "new", "other", "new")));

        assertThat(in(session, west).getAll(Set.of("k", "other"))).isEqualTo(source.data());
    }

    @Test
    void newSessionsFirstReadGoesToTheSourceAndItsSecondDoesNot() {
        east.get("k");
        source.with("k", "new").forgetCalls();

        assertThat(in(session, east).get("k")).isEqualTo("new");
        assertThat(in(session, east).get("k")).isEqualTo("new");

        assertThat(source.loadedKeys()).containsExactly("k");
    }

    @Test
    void sessionReadsItsOwnWriteFromTheCacheOfTheSameNodeEvenWithNoSource() {
        var alone = cache();

        in(session, alone).put("first", "v");
        in(session, alone).putAll(Map.of("second", "v"));

        assertThat(in(session, alone).getAll(Set.of("first", "second"))).hasSize(2);
    }

    @Test
    void copyThatOneSessionDistrustsIsNotLostToOthers() {
        var alone = cache();
        alone.put("k", "v");

        assertThat(in(session, alone).get("k")).isNull();

        assertThat(alone.get("k")).isEqualTo("v");
    }

    @Test
    void tokenCarriesBothTrustAndDistrust() {
        in(session, west).get("k");
        in(session, east).put("k", "new");
        source.forgetCalls();
        Session resumed = Session.resume(session.token());

        assertThat(in(resumed, east).get("k")).isEqualTo("new");
        assertThat(source.calls()).isEmpty();
        assertThat(in(resumed, west).get("k")).isEqualTo("new");
    }

    @Test
    void tokenDoesNotVouchForANewCacheOfTheSameName() {
        in(session, east).put("k", "first");
        east.close();
        var reborn = caches.create(east.getName(), source.readAndWriteThrough(plain()));
        advance(ofSeconds(1));
        reborn.get("k");
        source.with("k", "second");

        assertThat(in(Session.resume(session.token()), reborn).get("k")).isEqualTo("second");
    }

    @Test
    void sessionStillObeysTheStalenessBound() {
        in(session, east).put("k", "own");
        source.with("k", "newer");
        advance(ofMinutes(5));

        assertThat(in(session, east).get("k")).isEqualTo("newer");
    }

    @Test
    void loadThatBeganBeforeTheSessionsWriteDoesNotCountWhenItEnds() {
        Gate gate = new Gate();
        source.onLoad(key -> gate.pass());
        Task<String> slow = Task.call(() -> west.get("k"));
        gate.awaitArrival();
        in(session, east).put("k", "new");
        in(session, west).page(NAMES, null, rows);

        gate.open();
        assertThat(slow.join()).isEqualTo("old");

        assertThat(in(session, west).get("k")).isEqualTo("new");
    }

    @Test
    void fetchThatBeganBeforeTheSessionsWriteDoesNotCountWhenItEnds() {
        in(session, east).page(NAMES, null, (query, continuation) -> {
            Page<String> before = rows.fetch(query, continuation);
            rows.set(0, "new");
            in(session, east).put("k", "new");
            return before;
        });

        assertThat(in(session, east).page(NAMES, null, rows).items()).startsWith("new");
    }

    @Test
    void sessionsReadTheirOwnWritesWhileOthersLoadTheSameKeys() {
        List<LarderCache<String, String>> nodes = Stream.generate(
                        () -> caches.create(source.readAndWriteThrough(caches.configuration())))
                .limit(3)
                .toList();

        Race.run(4, thread -> {
            Random random = new Random(thread);
            Session own = Session.start();
            for (int i = 0; i < 3000; i++) {
                in(own, nodes.get(random.nextInt(3))).put("key-" + thread, "v" + i);
                own = Session.resume(own.token());
                nodes.get(random.nextInt(3)).get("key-" + random.nextInt(4), Duration.ZERO);

                assertThat(in(own, nodes.get(random.nextInt(3))).get("key-" + thread))
                        .isEqualTo("v" + i);
            }
        });
    }

    @Test
    void tokenStaysShortAndUrlSafeHoweverMuchTheSessionDoes() {
        for (int i = 0; i < 1000; i++) {
            in(session, east).put("key-" + i, "v");
        }
        assertThat(session.token()).matches("[\\w-]{1,64}");

        for (int i = 0; i < 40; i++) {
            in(session, cache()).get("k");
        }
        assertThat(session.token()).matches("[\\w-]{1,520}");
        assertThat(Session.resume(session.token()).token()).isEqualTo(session.token());
    }

    @Test
    void malformedTokenIsRefused() {
        in(session, east).put("k", "v");
        String token = session.token();
        String changed = token.substring(0, 9) + (token.charAt(9) == 'A' ? 'B' : 'A') + token.substring(10);

        assertThat(List.of("", "not a token", "AAAA", token.substring(4), token + "AAAA", changed, "A".repeat(100_000)))
                .allSatisfy(bad -> assertThatIllegalArgumentException()
                        .isThrownBy(() -> Session.resume(bad))
                        .withMessageContaining("token"));
    }
}
