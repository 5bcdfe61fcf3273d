package dev.larder.redis;

import dev.larder.internal.encoding.Encoding;
import dev.larder.internal.encoding.EntryId;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.Iterator;
import java.util.List;
import java.util.NoSuchElementException;
import java.util.Queue;
import java.util.Set;

/** A cache's keys, each once. It remembers the ids it has met, since a scan repeats some when the server shrinks. */
final class KeyIterator implements Iterator<Object> {
    private final EntryScan scan;
    private final RemoteReader reader;
    private final Encoding encoding;
    private final Set<EntryId> met = new HashSet<>();
    private final Queue<Object> ready = new ArrayDeque<>();

    KeyIterator(EntryScan scan, RemoteReader reader, Encoding encoding) {
        this.scan = scan;
        this.reader = reader;
        this.encoding = encoding;
    }

    @Override
    public boolean hasNext() {
        while (ready.isEmpty() && scan.hasNext()) {
            List<EntryId> digests = new ArrayList<>();
            for (EntryId id : scan.next()) {
                if (!met.add(id)) {
                    continue;
                }
                if (id.isDigest()) {
                    digests.add(id);
                } else {
                    ready.add(encoding.decodeKey(id, null));
                }
            }
            reader.readAll(digests, ReadTerms.PEEK, false)
                    .forEach((id, hit) ->
                            ready.add(encoding.decodeKey(id, hit.record().payload())));
        }
        return !ready.isEmpty();
    }

    @Override
    public Object next() {
        if (!hasNext()) {
            throw new NoSuchElementException();
        }
        return ready.remove();
    }
}
