package dev.larder.redis.partition;

import dev.larder.internal.encoding.EntryId;
import dev.larder.redis.connection.Reply;
import dev.larder.redis.connection.Request;
import io.lettuce.core.protocol.CommandType;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.NoSuchElementException;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.IntStream;

/**
 * Walks a cache's entries on every server, a step at a time. It finds each stable entry, but may find one twice.
 *
 * <p>A cursor means something only to the process that gave it, and only for the partitions that this process had all
 * along. So a partition counts as scanned only if one connection answered every step of a pass, and a probe of the
 * partition before and after each step. Any other partition waits for another pass.
 */
public final class EntryScan implements Iterator<List<EntryId>> {
    private static final String START = "0";
    private static final String KEYS_PER_STEP = "1000";

    private final Partitions partitions;
    private final String[] filter;
    private final TreeSet<Integer> unscanned;

    /** The partitions that the running pass is still good for; empty between passes. */
    private final TreeSet<Integer> passing = new TreeSet<>();

    private Object connection = this;
    private String cursor = START;

    private EntryScan(Partitions partitions, Collection<Integer> some, String... filter) {
        this.partitions = partitions;
        this.filter = filter;
        this.unscanned = new TreeSet<>(some);
    }

    public static EntryScan ofValues(Partitions partitions) {
        return new EntryScan(
                partitions, IntStream.range(0, partitions.count()).boxed().toList(), "TYPE", "string");
    }

    /** Also finds the keys that have no value, but are locked, held or being loaded. */
    public static EntryScan ofAll(Partitions partitions, Collection<Integer> some) {
        return new EntryScan(partitions, some);
    }

    /** The partitions that may still have entries which were not given. */
    public Set<Integer> unscanned() {
        return Set.copyOf(unscanned);
    }

    @Override
    public boolean hasNext() {
        return !unscanned.isEmpty();
    }

    /** The entries of the next step, which may be none. */
    @Override
    public List<EntryId> next() {
        if (!hasNext()) {
            throw new NoSuchElementException();
        }
        if (passing.isEmpty()) {
            beginPass();
        }
        Request scan = Request.of(
                        CommandType.SCAN, cursor, "MATCH", partitions.names().entryPattern())
                .addWords("COUNT", KEYS_PER_STEP)
                .addWords(filter);
        Reply reply = partitions.call(passing.first(), scan);
        cursor = reply.text(0);
        if (!reply.origin().equals(connection)) {
            passing.clear();
        } else if (partitions.count() > 1) {
            keepThoseOnTheConnection(partitions.askEach(passing, partitions::probe));
        }
        List<EntryId> ids = new ArrayList<>(reply.size());
        for (int i = 1; i < reply.size(); i++) {
            EntryId id = partitions.names().idIn(reply.bytes(i));
            if (id != null && passing.contains(partitions.of(id))) {
                ids.add(id);
            }
        }
        if (cursor.equals(START)) {
            unscanned.removeAll(passing);
            passing.clear();
        }
        return ids;
    }

    /** Takes a server that answers, so that one that does not comes last. */
    private void beginPass() {
        Map<Integer, Reply> probes =
                unscanned.size() == 1 ? Map.of() : partitions.askEach(unscanned, partitions::probe);
        if (probes.isEmpty()) {
            int first = unscanned.first();
            probes = Map.of(first, partitions.call(first, partitions.probe(first)));
        }
        connection = probes.values().iterator().next().origin();
        cursor = START;
        passing.addAll(unscanned);
        keepThoseOnTheConnection(probes);
    }

    private void keepThoseOnTheConnection(Map<Integer, Reply> probes) {
        passing.removeIf(partition -> {
            Reply probe = probes.get(partition);
            return probe == null || !probe.origin().equals(connection);
        });
    }
}
