package dev.larder.tck;

import org.junit.runner.RunWith;

/** The TCK without its annotation tests, which need a container. */
@RunWith(TckRunner.class)
@TckRun(
        tests = 478,
        notApplicable = {
            "org.jsr107.tck.annotation.InterceptionCacheNameOnEachMethodTest",
            "org.jsr107.tck.annotation.InterceptionUsingCacheConfigTest",
            "org.jsr107.tck.annotation.InterceptionUsingDefaultCacheNameTest"
        })
public class CoreTckTest {}
