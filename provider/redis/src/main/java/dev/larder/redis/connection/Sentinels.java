package dev.larder.redis.connection;

import io.lettuce.core.protocol.CommandType;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ThreadLocalRandom;
import org.jspecify.annotations.Nullable;

/**
 * Finds the primary that most Sentinels name. They are all asked again and again, because a primary that was replaced
 * goes on serving until it hears of that. If none answers, the last choice stands.
 */
@SuppressWarnings("FutureReturnValueIgnored")
final class Sentinels implements Node.Locator {
    private final Dialer dialer;
    private final String primaryName;
    private final List<Node> sentinels;
    private final Map<Node, Address> votes = new ConcurrentHashMap<>();
    private volatile @Nullable Address primary;

    Sentinels(Dialer dialer, String primaryName) {
        this.dialer = dialer;
        this.primaryName = primaryName;
        sentinels = dialer.uri.seeds().stream()
                .map(address -> new Node(new Sentinel(dialer, address), dialer, null))
                .toList();
    }

    private record Sentinel(Dialer dialer, Address address) implements Node.Locator {
        @Override
        public CompletableFuture<Link> dial() {
            return dialer.dialSentinel(address);
        }

        @Override
        public String name() {
            return "Sentinel " + address;
        }
    }

    @Override
    public String name() {
        return "Sentinel " + Address.join(dialer.uri.seeds()) + " (" + primaryName + ")";
    }

    @Override
    public CompletableFuture<Link> dial() {
        List<Address> leaders = leaders();
        Address known = leaders.isEmpty()
                ? primary
                : leaders.get(ThreadLocalRandom.current().nextInt(leaders.size()));
        CompletableFuture<Address> found =
                known != null ? CompletableFuture.completedFuture(known) : Futures.any(askAll());
        return found.thenCompose(address -> {
            primary = address;
            return dialer.dial(address);
        });
    }

    /** The addresses with the most votes. */
    private List<Address> leaders() {
        List<Address> cast = List.copyOf(votes.values());
        int most = cast.stream()
                .mapToInt(address -> Collections.frequency(cast, address))
                .max()
                .orElse(0);
        return cast.stream()
                .distinct()
                .filter(address -> Collections.frequency(cast, address) == most)
                .toList();
    }

    private List<CompletableFuture<Address>> askAll() {
        return sentinels.stream().map(this::ask).toList();
    }

    private CompletableFuture<Address> ask(Node sentinel) {
        Request request = Request.of(CommandType.SENTINEL, "get-master-addr-by-name", primaryName);
        return sentinel.linked(false)
                .thenCompose(link -> link.send(request, false))
                .thenApply(reply -> {
                    if (reply.isError() || reply.size() < 2) {
                        throw Failures.misconfigured(
                                sentinel.name(),
                                "it names no primary \"" + primaryName + "\". Check the name in redis.uri, and that"
                                        + " the user may run SENTINEL GET-MASTER-ADDR-BY-NAME.");
                    }
                    return new Address(reply.text(0), Integer.parseInt(reply.text(1)));
                })
                .whenComplete((address, failure) -> votes.compute(sentinel, (unused, before) -> address));
    }

    void tick() {
        sentinels.forEach(Node::tick);
    }

    /** Asks again, and ends the node's links if they go to a primary that has been replaced. */
    void follow(Node node) {
        askAll().forEach(answer -> answer.thenRun(() -> {
            List<Address> leaders = leaders();
            node.openLinks().stream()
                    .filter(link -> !leaders.isEmpty() && !leaders.contains(link.address))
                    .forEach(Link::end);
        }));
    }

    void close() {
        sentinels.forEach(sentinel -> sentinel.close(null));
    }
}
