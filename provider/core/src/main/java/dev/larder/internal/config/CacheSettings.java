package dev.larder.internal.config;

import dev.larder.Expiry;
import dev.larder.LarderConfiguration;
import dev.larder.Ticker;
import dev.larder.internal.config.model.Declarations;
import dev.larder.internal.config.model.Layer;
import dev.larder.internal.config.model.Setting;
import dev.larder.internal.config.source.ConfigNode;
import dev.larder.internal.config.source.Warnings;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import javax.cache.CacheException;
import javax.cache.configuration.CacheEntryListenerConfiguration;
import javax.cache.configuration.Factory;
import javax.cache.configuration.FactoryBuilder;
import javax.cache.expiry.EternalExpiryPolicy;
import javax.cache.expiry.ExpiryPolicy;
import org.jspecify.annotations.Nullable;

/**
 * What all files and properties together say about one cache. The code's own choices come first, then the cache's
 * entry, then defaults.
 */
final class CacheSettings {
    private static final Duration DEFAULT_EXPIRY_TIME = Duration.ofMinutes(10);

    private final String name;
    private final Warnings warnings;

    /** The settings in the cache's own entries. */
    private final Layer own = new Layer();

    /** The cache's own settings, laid over the defaults. */
    private final Layer all = new Layer();

    private final StorageSettings storage = new StorageSettings(this, own, all);

    CacheSettings(String name, List<Declarations> weakestFirst, Warnings warnings) {
        this.name = name;
        this.warnings = warnings;
        for (Declarations source : weakestFirst) {
            all.overlay(source.inheritedBy(name));
            own.overlay(source.ownedBy(name));
        }
        all.overlay(own);
        if (TimestampsRegion.isNamed(name)) {
            keepEveryEntry();
        }
    }

    private void keepEveryEntry() {
        List<Setting<?>> risks = new ArrayList<>(Setting.BOUNDS);
        if (own.get(Setting.EXPIRY_KIND) != Expiry.Kind.NEVER || own.get(Setting.EXPIRY_TIME) != null) {
            risks.addAll(Setting.EXPIRY);
        }
        risks.addAll(List.of(Setting.LOCAL_CACHE, Setting.DISK, Setting.ENTRY_TIMEOUT, Setting.UNSTATED_CAPACITY));
        for (Setting<?> risk : risks) {
            ConfigNode source = own.source(risk);
            if (source != null) {
                warnings.about(
                        source,
                        "is ignored: Hibernate serves stale rows if its timestamps region loses an entry or lags."
                                + " Remove the setting.");
            }
        }
        own.forget(risks);
        all.forget(risks);
    }

    /** Refuses an entry that contradicts itself, or that lacks what one of its settings needs. */
    void check() {
        if (all.get(Setting.LOADER) == null) {
            own.refuseIf(Setting.READ_THROUGH, true, "needs a loader. Name its class, or switch this off.");
        }
        if (all.get(Setting.WRITER) == null) {
            own.refuseIf(Setting.WRITE_THROUGH, true, "needs a writer. Name its class, or switch this off.");
        }
        storage.check();
    }

    String quotedName() {
        return '"' + ConfigNode.forMessage(name) + '"';
    }

    /** Warns about the setting if it has a value. The cache's name takes the place of {@code %s}. */
    void warn(Setting<?> setting, String predicate) {
        ConfigNode source = all.source(setting);
        if (source != null) {
            warn(source, predicate);
        }
    }

    void warn(ConfigNode source, String predicate) {
        warnings.about(source, predicate.replace("%s", quotedName()));
    }

    boolean isCappedByBudget() {
        return all.is(Setting.CAPPED_BY_BUDGET);
    }

    /** Fills in whatever the code left at its default. */
    void applyTo(LarderConfiguration<Object, Object> target, boolean copiesByDefault) {
        CacheException deferred = all.get(Setting.DEFERRED_ERROR);
        if (deferred != null) {
            throw new CacheException("Cache " + quotedName() + " cannot be created. " + deferred.getMessage());
        }
        applyTypes(target);
        storage.applyTo(target, copiesByDefault);
        applyExpiry(target);
        applyLoadTimes(target);
        applyIntegration(target);
        target.setStatisticsEnabled(target.isStatisticsEnabled() || all.is(Setting.STATISTICS));
        target.setManagementEnabled(target.isManagementEnabled() || all.is(Setting.MANAGEMENT));
        if (target.getTicker().equals(Ticker.system())) {
            all.ifSet(Setting.TICKER, ticker -> target.setTicker(ticker.create()));
        }
    }

    @SuppressWarnings("unchecked") // The cache checks keys and values against these classes.
    private void applyTypes(LarderConfiguration<Object, Object> target) {
        target.setTypes((Class<Object>) type(target.getKeyType(), Setting.KEY_TYPE), (Class<Object>)
                type(target.getValueType(), Setting.VALUE_TYPE));
    }

    private Class<?> type(Class<?> fromCode, Setting<Class<?>> setting) {
        return fromCode == Object.class ? all.get(setting, fromCode) : fromCode;
    }

    private void applyExpiry(LarderConfiguration<Object, Object> target) {
        if (target.getEntryTimeout().isEmpty()) {
            all.ifSet(Setting.ENTRY_TIMEOUT, timeout -> target.setEntryTimeout(timeout.create()));
        }
        Factory<? extends ExpiryPolicy> policy = expiry();
        if (policy == null) {
            return;
        }
        if (!target.isExpirySet()
                || EternalExpiryPolicy.factoryOf().equals(target.getExpiryPolicyFactory())
                || all.get(Setting.EXPIRY_PRECEDENCE) == Setting.Precedence.FILE_WINS) {
            target.setExpiryPolicyFactory(policy);
        } else {
            warn(
                    Setting.EXPIRY_PRECEDENCE,
                    "does not apply to the cache %s, whose code sets an expiry policy. Larder applies one policy to a"
                            + " cache; keep the one that you want.");
        }
    }

    private @Nullable Factory<? extends ExpiryPolicy> expiry() {
        Expiry.Kind kind = all.get(Setting.EXPIRY_KIND);
        Duration time = all.get(Setting.EXPIRY_TIME);
        Duration maxAge = all.get(Setting.EXPIRY_MAX_AGE);
        if (kind == null && time == null && maxAge == null) {
            return all.get(Setting.EXPIRY_POLICY);
        }
        // "Never" clears the time in the layers below it, so a time that is left overrides "never".
        Expiry expiry = Expiry.never();
        if (time != null || (kind != null && kind != Expiry.Kind.NEVER)) {
            Duration lifetime = time == null ? DEFAULT_EXPIRY_TIME : time;
            expiry = kind == Expiry.Kind.SLIDING ? Expiry.sliding(lifetime) : Expiry.absolute(lifetime);
        }
        return FactoryBuilder.factoryOf(maxAge == null ? expiry : expiry.atMost(maxAge));
    }

    /** Needs the expiry, to tell whether a refresh would ever come due. */
    private void applyLoadTimes(LarderConfiguration<Object, Object> target) {
        if (!target.isLoadTimeoutSet()) {
            all.ifSet(Setting.LOAD_TIMEOUT, target::setLoadTimeout);
        }
        if (target.getNotFoundTimeout().isEmpty()) {
            all.ifSet(Setting.NOT_FOUND_TIMEOUT, target::setNotFoundTimeout);
        }
        if (target.getRefreshAfter().isPresent()) {
            return;
        }
        String late = Conflicts.lateRefresh(target, all.get(Setting.REFRESH_AFTER));
        if (late == null) {
            all.ifSet(Setting.REFRESH_AFTER, target::setRefreshAfter);
            return;
        }
        if (!all.is(Setting.REFRESH_FROM_PEER)) {
            own.refuse(List.of(Setting.REFRESH_AFTER), late);
        }
        warn(Setting.REFRESH_AFTER, "is ignored for the cache %s. It " + late);
    }

    private void applyIntegration(LarderConfiguration<Object, Object> target) {
        boolean loaderFromFile = target.getCacheLoaderFactory() == null;
        if (loaderFromFile) {
            target.setCacheLoaderFactory(all.get(Setting.LOADER));
        }
        if (target.getCacheLoaderFactory() != null && all.get(Setting.READ_THROUGH, loaderFromFile)) {
            target.setReadThrough(true);
        }
        boolean writerFromFile = target.getCacheWriterFactory() == null;
        if (writerFromFile) {
            target.setCacheWriterFactory(all.get(Setting.WRITER));
        }
        if (target.getCacheWriterFactory() != null && all.get(Setting.WRITE_THROUGH, writerFromFile)) {
            target.setWriteThrough(true);
        }
        List<CacheEntryListenerConfiguration<Object, Object>> registered = new ArrayList<>();
        target.getCacheEntryListenerConfigurations().forEach(registered::add);
        all.get(Setting.LISTENERS, List.of()).stream()
                .distinct()
                .filter(listener -> !registered.contains(listener))
                .forEach(target::addCacheEntryListenerConfiguration);
    }
}
