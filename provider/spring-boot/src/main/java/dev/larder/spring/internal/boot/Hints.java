package dev.larder.spring.internal.boot;

import java.util.List;
import org.jspecify.annotations.Nullable;
import org.springframework.aot.hint.MemberCategory;
import org.springframework.aot.hint.RuntimeHints;
import org.springframework.aot.hint.RuntimeHintsRegistrar;

/** Tells ahead-of-time builds of the files that Larder looks for, and of the types that the starter uses by name. */
public final class Hints implements RuntimeHintsRegistrar {
    @Override
    public void registerHints(RuntimeHints hints, @Nullable ClassLoader loader) {
        for (String file : List.of("larder.conf", "application.conf", "cache2k.xml")) {
            hints.resources().registerPattern(file);
        }
        for (BootTypes type : BootTypes.values()) {
            type.find(loader)
                    .ifPresent(found -> hints.reflection().registerType(found, MemberCategory.INVOKE_PUBLIC_METHODS));
        }
        BootTypes.HEALTH_INDICATOR
                .find(loader)
                .ifPresent(type -> hints.proxies().registerJdkProxy(type));
        hints.reflection().registerTypeIfPresent(loader, BootTypes.METER_REGISTRY);
        hints.reflection().registerTypeIfPresent(loader, "reactor.core.publisher.Flux");
    }
}
