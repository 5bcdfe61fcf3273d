package dev.larder.internal.footprint;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Estimates what stores retain by walking a sample of their entries together, so that what entries share counts once.
 *
 * <p>An object that one sampled entry reaches stands for others like it in the entries that were left out. One that
 * several reach stands for itself. Sharing that the sample is too thin to see is inferred as biologists infer unseen
 * species: the more objects were reached exactly twice, against those reached once, the fewer remain to be found
 * (Chao's lower bound). That is worked out apart for objects of different classes and sizes.
 *
 * <p>Where it is unsure a census errs low. Too low an estimate is corrected by the {@link Backstop}, whereas too high a
 * one would evict while there is room.
 */
final class Census extends HeapWalk {
    /**
     * @param footprints one for each store, in their order
     * @param commonBytes what the entries of several stores refer to, which is in none of the footprints
     */
    record Result(List<Footprint> footprints, long commonBytes) {}

    private static final int CONTAINER_SAMPLE = 32;
    private static final int STRATA = 64;
    private static final int NO_PARENT = -1;

    /** A store's allowance is spread over at least so many entries, however large they are. */
    private static final int LEAST_ENTRIES = 8;

    /** Reached by three entries or more. */
    private static final byte OFTEN = 3;

    /** An estimate this many times all that the heap holds has counted something many times over. */
    private static final double IMPOSSIBLE = 1.5;

    /** One census at a time bounds their memory. */
    private static final Object TURN = new Object();

    private final ObjectTable table = new ObjectTable();

    // By an object's number in the table. A parent comes before its children.
    private final int[] parents;
    private final int[] lastEntries;
    private final byte[] reaches;
    private final boolean[] common;
    private final float[] sizes;

    /** The number of objects like it that each stands for: in the sample, and in the whole store. */
    private final float[] seen;

    private final float[] represented;

    private int expanding = NO_PARENT;
    private int entry;
    private int firstOfStore;
    private int firstOfEntry;
    private int endOfEntry;
    private boolean cutShort;

    /** Goes through the entries that were cut short, one after the other, so that it too counts shared objects once. */
    private ValueWalk longWalk = ValueWalk.ofMany(this::isOfEarlierEntry);

    /** Whether an entry of this store has been too large even for that. */
    private boolean endless;

    /** A store's part of the sample. The objects that its entry {@code i} was first to reach end at {@code ends[i]}. */
    @SuppressWarnings("ArrayRecordComponent") // Parts are never compared.
    private record Part(long entries, long overhead, int start, int[] ends, boolean opaque) {
        int startOf(int entry) {
            return entry == 0 ? start : ends[entry - 1];
        }
    }

    private Census(int objects) {
        parents = new int[objects];
        lastEntries = new int[objects];
        reaches = new byte[objects];
        common = new boolean[objects];
        sizes = new float[objects];
        seen = new float[objects];
        represented = new float[objects];
    }

    /** Walks at most so many objects, at some 50 bytes each. */
    static Result of(List<? extends Sampled> stores, int objects) {
        synchronized (TURN) {
            return new Census(objects).take(stores);
        }
    }

    private Result take(List<? extends Sampled> stores) {
        long[] counts = stores.stream().mapToLong(Sampled::entries).toArray();
        double all = Math.max(1, Arrays.stream(counts).map(Math::abs).sum());
        List<Part> parts = new ArrayList<>();
        for (int i = 0; i < counts.length; i++) {
            // Half the objects are shared out equally, and half by the number of entries.
            double share = (1.0 / counts.length + (double) Math.max(0, counts[i]) / all) / 2;
            parts.add(walk(stores.get(i), counts[i], (int) (sizes.length * share)));
        }
        parts.forEach(this::spreadSharing);
        double[] discounts = discountsForSharing();
        double commonBytes = 0;
        for (int object = 0; object < table.size(); object++) {
            commonBytes += common[object] ? sizes[object] * (double) seen[object] : 0;
        }
        return new Result(parts.stream().map(part -> footprint(part, discounts)).toList(), (long) commonBytes);
    }

    private Part walk(Sampled store, long count, int allowance) {
        firstOfStore = table.size();
        sawOpaque = false;
        endless = false;
        List<Map.Entry<Object, Object>> sample = store.sample(allowance / 2);
        int end = firstOfStore + allowance;
        int forEachEntry = allowance / Math.max(1, Math.min(sample.size(), LEAST_ENTRIES));
        int[] ends = new int[sample.size()];
        int walked = 0;
        for (; walked < sample.size() && table.size() + forEachEntry <= end; walked++) {
            walk(sample.get(walked).getKey(), sample.get(walked).getValue(), forEachEntry);
            ends[walked] = table.size();
        }
        return new Part(
                Math.max(count, walked),
                store.overheadPerEntry(),
                firstOfStore,
                Arrays.copyOf(ends, walked),
                sawOpaque);
    }

    private void walk(Object key, Object value, int allowance) {
        firstOfEntry = table.size();
        entry++;
        endOfEntry = firstOfEntry + allowance;
        cutShort = false;
        expanding = NO_PARENT;
        add(key, 1);
        add(value, 1);
        double bytes = 0;
        for (expanding = firstOfEntry; expanding < table.size(); expanding++) {
            float weight = table.weight(expanding);
            sizes[expanding] = (float) expand(table.object(expanding), weight, parents[expanding] == NO_PARENT);
            bytes += sizes[expanding] * (double) weight;
        }
        if (cutShort) {
            standInForWholeEntry(key, value, bytes);
        }
    }

    /** Scales the objects that were reached to the size that a longer walk finds. */
    private void standInForWholeEntry(Object key, Object value, double bytesReached) {
        sawOpaque = true;
        long whole = endless ? -1 : sizeAdded(key, value);
        if (whole < 0 && !endless) {
            // Earlier entries may have used the walk up.
            longWalk = ValueWalk.ofMany(this::isOfEarlierEntry);
            whole = sizeAdded(key, value);
            endless = whole < 0;
        }
        for (int object = firstOfEntry; object < table.size(); object++) {
            if (endless) {
                // More likely the application's own graph than one that each entry has to itself.
                reaches[object] = OFTEN;
            } else {
                sizes[object] = (float) ((double) sizes[object] * (double) whole / Math.max(1, bytesReached));
            }
        }
    }

    private long sizeAdded(Object key, Object value) {
        long ofKey = longWalk.sizeAdded(key);
        long ofValue = ofKey < 0 ? -1 : longWalk.sizeAdded(value);
        return ofValue < 0 ? -1 : ofKey + ofValue;
    }

    private boolean isOfEarlierEntry(Object object) {
        int number = table.find(object);
        return number >= 0 && number < firstOfEntry;
    }

    @Override
    int sampleSize() {
        return CONTAINER_SAMPLE;
    }

    @Override
    void add(@Nullable Object object, float weight) {
        if (object == null) {
            return;
        }
        int number = table.find(object);
        if (number < 0 && table.size() >= endOfEntry) {
            cutShort = true;
        } else if (number < 0) {
            number = table.addWithWeight(object, weight);
            parents[number] = expanding;
            lastEntries[number] = entry;
            reaches[number] = 1;
        } else if (lastEntries[number] != entry) {
            lastEntries[number] = entry;
            reaches[number] = (byte) Math.min(OFTEN, reaches[number] + 1);
            common[number] |= number < firstOfStore;
        } else if (reaches[number] == 1 && number > expanding) {
            table.dropWeight(number);
        }
    }

    /** A later entry stops at the first shared object, but reaches all that lies behind it too. */
    private void spreadSharing(Part part) {
        float entriesForEach = (float) part.entries() / part.ends().length;
        for (int object = part.start(); object < part.startOf(part.ends().length); object++) {
            int parent = parents[object];
            seen[object] = 1;
            represented[object] = table.weight(object) * entriesForEach;
            if (parent != NO_PARENT && reaches[parent] > 1) {
                if (reaches[object] == 1) {
                    seen[object] = seen[parent] * Math.max(1, table.weight(object) / table.weight(parent));
                    represented[object] = represented[parent];
                }
                reaches[object] = (byte) Math.max(reaches[object], reaches[parent]);
                common[object] |= common[parent];
            }
        }
    }

    /** For each stratum, the part of what was reached once that truly has its like in every other entry. */
    private double[] discountsForSharing() {
        double[] once = new double[STRATA];
        double[] twice = new double[STRATA];
        for (int object = 0; object < table.size(); object++) {
            double others = represented[object] - 1;
            if (reaches[object] == 1) {
                once[stratumOf(object)] += sizes[object] * others;
            } else if (reaches[object] == 2) {
                twice[stratumOf(object)] += sizes[object] * (double) seen[object] * others * others;
            }
        }
        double[] discounts = new double[STRATA];
        Arrays.setAll(discounts, i -> once[i] == 0 ? 1 : once[i] / (once[i] + 2 * twice[i]));
        return discounts;
    }

    private int stratumOf(int object) {
        return (table.object(object).getClass().getName().hashCode() + Math.getExponent(sizes[object])) & (STRATA - 1);
    }

    private Footprint footprint(Part part, double[] discounts) {
        int sampled = part.ends().length;
        if (sampled == 0) {
            return Footprint.UNMEASURED;
        }
        double shared = 0;
        double own = 0;
        double[] unseen = new double[sampled];
        for (int i = 0; i < sampled; i++) {
            for (int object = part.startOf(i); object < part.ends()[i]; object++) {
                if (reaches[object] == 1) {
                    own += sizes[object];
                    unseen[i] += sizes[object] * (represented[object] - 1.0) * discounts[stratumOf(object)];
                } else if (!common[object]) {
                    shared += sizes[object] * (double) seen[object];
                }
            }
        }
        double extrapolated = lowSum(unseen, (double) sampled / (double) part.entries());
        boolean possible = own + extrapolated < IMPOSSIBLE * (double) HeapGauge.used();
        return new Footprint(
                part.entries(),
                (long) shared,
                (double) part.overhead() + (possible ? own + extrapolated : 0) / (double) part.entries(),
                part.opaque() || !possible);
    }

    /** The sum less two standard errors, so that a few huge entries that happen to be sampled stand for no others. */
    private static double lowSum(double[] amounts, double sampledFraction) {
        double sum = Arrays.stream(amounts).sum();
        double mean = sum / amounts.length;
        double squares = Arrays.stream(amounts)
                .map(each -> (each - mean) * (each - mean))
                .sum();
        return Math.max(0, sum - 2 * Math.sqrt(squares * (1 - sampledFraction)));
    }
}
