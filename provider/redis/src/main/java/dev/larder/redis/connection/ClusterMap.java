package dev.larder.redis.connection;

import io.netty.util.NetUtil;
import java.net.InetSocketAddress;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.ThreadLocalRandom;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Which member of a cluster serves which slot. It is learnt from {@code MOVED} errors alone, so the user needs no
 * {@code CLUSTER} command.
 *
 * <p>A new slot starts at any member that is up. The slots of a member that is down stay with it, so that calls fail at
 * once, until another member names their new owner. The monitor guards the members and all changes of owner.
 */
@SuppressWarnings("FutureReturnValueIgnored") // A question that fails is asked again at the next beat.
final class ClusterMap {
    private static final int MOST_FORMER_MEMBERS = 32;

    private static final class Member {
        final Address address;
        final Node node;
        final AtomicBoolean beingReplaced = new AtomicBoolean();

        /** A seed is known by its name, but other members give its IP address. */
        @Nullable
        InetSocketAddress remote;

        long lastNeeded = System.nanoTime();

        Member(Address address, Node node) {
            this.address = address;
            this.node = node;
        }

        boolean isAt(Address other) {
            Link link = node.openLink(false);
            remote = link == null ? remote : link.remote();
            return address.equals(other)
                    || (remote != null
                            && other.equals(
                                    new Address(NetUtil.toAddressString(remote.getAddress()), remote.getPort())));
        }
    }

    private final Dialer dialer;
    private final Watchers watchers;
    private final Map<Integer, Route> routes = new ConcurrentHashMap<>();
    private final List<Member> members = new CopyOnWriteArrayList<>();

    /** When no member is up, these and the URI's seeds are asked who serves the slots now. */
    private final Deque<Address> formerMembers = new ArrayDeque<>();

    private int turn;
    private boolean closed;

    ClusterMap(Dialer dialer, Watchers watchers, Address address, Node first) {
        this.dialer = dialer;
        this.watchers = watchers;
        members.add(new Member(address, first));
    }

    List<Node> nodes() {
        return members.stream().map(member -> member.node).toList();
    }

    Route routeOf(int slot) {
        Route route = routes.get(slot);
        return route == null || (route.isGuessed() && route.owner().isDown()) ? guess(slot) : route;
    }

    private synchronized Route guess(int slot) {
        Node guide = members.stream()
                .map(member -> member.node)
                .filter(node -> !node.isDown())
                .findFirst()
                .orElse(members.get(0).node);
        Route route = routes.computeIfAbsent(slot, unused -> new Route(guide));
        if (route.isGuessed() && route.owner().isDown() && !guide.isDown()) {
            route.guess(guide);
        }
        return route;
    }

    /** Follows a {@code MOVED} error, and gives whether that changed the route. */
    boolean moved(Route route, Link from, Reply error) {
        Address owner = from.address.resolve(error.errorWord(2));
        return owner != null && assign(route, owner);
    }

    private synchronized boolean assign(Route route, Address address) {
        if (closed) {
            return false;
        }
        Member member = members.stream()
                .filter(known -> known.isAt(address))
                .findFirst()
                .orElse(null);
        if (member == null) {
            member = new Member(address, new Node(new Seeds(dialer, List.of(address)), dialer, watchers));
            members.add(member);
            member.node.linked(false);
        }
        boolean changes = !route.owner().equals(member.node);
        boolean wasServed = !route.isGuessed();
        if (changes || !wasServed) {
            route.assign(member.node);
        }
        if (changes && wasServed) {

            watchers.lostTrack();
        }
        return changes;
    }

    /** Checks that each member still serves its slots, and who has taken over from those that do not. */
    void beat() {
        for (Member member : members) {
            List<Route> owned = ownedBy(member);
            Link link = member.node.openLink(false);
            if (owned.isEmpty()) {
                retireIfDue(member);
                continue;
            }
            if (link != null) {
                askAbout(owned, link, member.node);
            }
            if ((member.node.isDown() || owned.stream().anyMatch(Route::isDisowned))
                    && member.beingReplaced.compareAndSet(false, true)) {
                findSuccessor(member, owned).whenComplete((unused, failure) -> member.beingReplaced.set(false));
            }
        }
    }

    private synchronized List<Route> ownedBy(Member member) {
        List<Route> owned = routes.values().stream()
                .filter(route -> route.owner().equals(member.node))
                .toList();
        if (!owned.isEmpty()) {
            member.lastNeeded = System.nanoTime();
        }
        return owned;
    }

    /**
     * Drops a member that serves none of the slots in use. If it is up, that waits until calls to it must have ended.
     */
    private void retireIfDue(Member member) {
        synchronized (this) {
            boolean idle = System.nanoTime() - member.lastNeeded > 2 * dialer.timeout.toNanos();
            if (members.size() == 1
                    || !(idle || member.node.isDown())
                    || !ownedBy(member).isEmpty()) {
                return;
            }
            members.remove(member);
            formerMembers.remove(member.address);
            formerMembers.addFirst(member.address);
            if (formerMembers.size() > MOST_FORMER_MEMBERS) {
                formerMembers.removeLast();
            }
        }
        member.node.close("no longer serves any of this JVM's keys.");
    }

    private CompletableFuture<?> findSuccessor(Member lost, List<Route> owned) {
        List<Node> up = nodes().stream()
                .filter(node -> !node.isDown() && !node.equals(lost.node))
                .toList();
        if (!up.isEmpty()) {
            Node guide = anyOf(up);
            return guide.linked(false).thenCompose(link -> askAbout(owned, link, guide));
        }
        Address stranger = nextStranger();
        return stranger == null
                ? CompletableFuture.completedFuture(null)
                : dialer.dial(stranger)
                        .thenCompose(link ->
                                askAbout(owned, link, lost.node).whenComplete((unused, failure) -> link.close()));
    }

    private synchronized @Nullable Address nextStranger() {
        List<Address> strangers = Stream.concat(dialer.uri.seeds().stream(), formerMembers.stream())
                .distinct()
                .filter(address -> members.stream().noneMatch(member -> member.address.equals(address)))
                .toList();
        return strangers.isEmpty() ? null : strangers.get(Math.floorMod(turn++, strangers.size()));
    }

    /** Slots mostly move together, so this asks about one, and about the rest only if that has moved. */
    private CompletableFuture<?> askAbout(List<Route> owned, Link link, Node asked) {
        return ask(anyOf(owned), link, asked)
                .thenCompose(moved -> CompletableFuture.allOf(owned.stream()
                        .filter(route -> moved)
                        .map(route -> ask(route, link, asked))
                        .toArray(CompletableFuture<?>[]::new)));
    }

    private CompletableFuture<Boolean> ask(Route route, Link link, Node asked) {
        Request probe = route.probe();
        if (probe == null) {
            return CompletableFuture.completedFuture(false);
        }
        return link.send(probe, false).thenApply(reply -> {
            if (reply.meansOutage()) {
                asked.fail(link, Failures.outOfService(link.address, reply.errorCode()));
            }
            if (asked.equals(route.owner())) {
                route.setDisowned(reply.errorCode().equals("CLUSTERDOWN"));
            }
            return reply.errorCode().equals("MOVED")
                    ? moved(route, link, reply)
                    : !reply.isError() && assign(route, link.address);
        });
    }

    private static <T> T anyOf(List<T> choices) {
        return choices.get(ThreadLocalRandom.current().nextInt(choices.size()));
    }

    void close() {
        synchronized (this) {
            closed = true;
        }
        nodes().forEach(node -> node.close(null));
    }
}
