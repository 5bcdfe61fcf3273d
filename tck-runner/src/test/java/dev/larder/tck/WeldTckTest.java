package dev.larder.tck;

import jakarta.enterprise.inject.se.SeContainer;
import org.junit.AfterClass;
import org.junit.BeforeClass;
import org.junit.runner.RunWith;

/** The whole TCK, with the annotations on Weld. */
@RunWith(TckRunner.class)
@TckRun(tests = 490)
public class WeldTckTest {
    private static SeContainer weld;

    @BeforeClass
    public static void start() {
        weld = ContainerBeans.startWeld();
    }

    @AfterClass
    public static void stop() {
        if (weld != null) {
            weld.close();
        }
    }
}
