package dev.larder.features;

import dev.larder.Page;
import dev.larder.Query;
import dev.larder.QuerySource;
import java.util.ArrayList;
import java.util.List;

/** A query source over a list, whose continuations are offsets. */
final class Rows implements QuerySource<String> {
    private final List<String> data;
    private final List<Integer> fetchedOffsets = new ArrayList<>();

    Rows(String... rows) {
        data = new ArrayList<>(List.of(rows));
    }

    synchronized void set(int index, String row) {
        data.set(index, row);
    }

    synchronized List<Integer> fetchedOffsets() {
        return List.copyOf(fetchedOffsets);
    }

    @Override
    public synchronized Page<String> fetch(Query<String> query, String continuation) {
        int start = continuation == null ? 0 : Integer.parseInt(continuation);
        int end = Math.min(data.size(), start + query.pageSize());
        fetchedOffsets.add(start);
        return new Page<>(data.subList(start, end), end == data.size() ? null : Integer.toString(end));
    }
}
