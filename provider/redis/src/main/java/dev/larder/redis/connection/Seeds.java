package dev.larder.redis.connection;

import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/**
 * The addresses in a URI, of which one is chosen when the first answers. All are tried at once, so a bad one costs
 * nothing. Any member of a cluster will do. Of servers that are not in a cluster, the first in the URI that answers is
 * chosen, so that all JVMs choose alike.
 */
final class Seeds implements Node.Locator {
    private final Dialer dialer;
    private final List<Address> addresses;
    private volatile @Nullable Address chosen;

    Seeds(Dialer dialer, List<Address> addresses) {
        this.dialer = dialer;
        this.addresses = addresses;
    }

    @Override
    public String name() {
        Address address = chosen;
        return address != null ? address.toString() : Address.join(addresses);
    }

    @Override
    @SuppressWarnings("FutureReturnValueIgnored")
    public CompletableFuture<Link> dial() {
        Address address = chosen;
        if (address != null) {
            return dialer.dial(address);
        }
        List<CompletableFuture<Link>> dialled =
                addresses.stream().map(dialer::dial).toList();
        List<CompletableFuture<Link>> eligible = new ArrayList<>();
        for (int i = 0; i < dialled.size(); i++) {
            CompletableFuture<Link> attempt = dialled.get(i);
            CompletableFuture<Link> firstInOrder =
                    Futures.inTurn(dialled.subList(0, i + 1), each -> each, failure -> true);
            eligible.add(attempt.thenCompose(link -> link.isCluster() ? attempt : firstInOrder));
        }
        return Futures.any(eligible).thenApply(winner -> {
            chosen = winner.address;
            dialled.forEach(attempt -> attempt.thenAccept(link -> {
                if (!link.equals(winner)) {
                    link.close();
                }
            }));
            return winner;
        });
    }
}
