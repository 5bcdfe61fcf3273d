package dev.larder.redis;

import dev.larder.internal.encoding.EntryId;
import dev.larder.redis.connection.Reply;
import dev.larder.redis.connection.Request;
import io.lettuce.core.protocol.CommandType;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.NoSuchElementException;

/** Walks a cache's entries on every node, a step at a time. It finds each stable entry, but may find one twice. */
final class EntryScan implements Iterator<List<EntryId>> {
    private static final String START = "0";
    private static final String KEYS_PER_STEP = "1000";

    private final Partitions partitions;
    private final String[] filter;
    private final List<Integer> routes;
    private int route;
    private String cursor = START;

    private EntryScan(Partitions partitions, String... filter) {
        this.partitions = partitions;
        this.filter = filter;
        this.routes = partitions.onePerNode();
    }

    static EntryScan ofValues(Partitions partitions) {
        return new EntryScan(partitions, "TYPE", "string");
    }

    /** Also finds the keys that have no value, but are locked, held or being loaded. */
    static EntryScan ofAll(Partitions partitions) {
        return new EntryScan(partitions);
    }

    @Override
    public boolean hasNext() {
        return route < routes.size();
    }

    /** The entries of the next step, which may be none. */
    @Override
    public List<EntryId> next() {
        if (!hasNext()) {
            throw new NoSuchElementException();
        }
        Request scan = Request.of(
                        CommandType.SCAN, cursor, "MATCH", partitions.names.entryPattern(), "COUNT", KEYS_PER_STEP)
                .addWords(filter);
        Reply reply = partitions.call(routes.get(route), scan);
        cursor = reply.text(0);
        if (cursor.equals(START)) {
            route++;
        }
        List<EntryId> ids = new ArrayList<>(reply.size());
        for (int i = 1; i < reply.size(); i++) {
            EntryId id = partitions.names.idIn(reply.bytes(i));
            if (id != null) {
                ids.add(id);
            }
        }
        return ids;
    }
}
